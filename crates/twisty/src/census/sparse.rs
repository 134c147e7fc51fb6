//! The census that stores states: for bandaged puzzles, and the first layers of large ones.

use std::io::{self, Read, Write};

use deosil_base::{Budget, Fingerprint, Stop};

use super::{Halt, Layers};
use crate::compile::Colouring;
use crate::space::Space;
use crate::sphere::Sphere;

pub(super) struct Sparse<'a> {
    space: &'a Space,
    sphere: Sphere,
}

impl<'a> Sparse<'a> {
    pub(super) fn new(space: &'a Space, goals: &[Colouring]) -> Self {
        let goals: Vec<Vec<u8>> = goals.iter().map(|goal| space.kernel.pack(goal)).collect();
        Self { space, sphere: Sphere::new(space, &goals) }
    }
}

impl Layers for Sparse<'_> {
    fn advance(&mut self, budget: &Budget) -> Result<u64, Halt> {
        let sphere = &mut self.sphere;
        let expected = sphere.keys_at(sphere.depth()) as f64 * sphere.growth().unwrap_or(1.0);
        let bytes = sphere.bytes() as f64 + expected * Sphere::bytes_per_key(self.space);
        // Growth slows as a census goes on, so a layer is given up only if it is far too large.
        if bytes > 2.0 * budget.memory() as f64 {
            return Err(Halt::needing(&format!("distance {}", sphere.depth() + 1), bytes, budget));
        }
        // The allocator loses some of what is freed as the shards' indexes grow.
        let (distance, room) = (sphere.depth() + 1, budget.memory() - budget.memory() / 8);
        sphere.deepen(self.space, room, budget).map_err(|stop| match stop {
            Stop::Memory => Halt::needing(
                &format!("distance {distance}"),
                1.3 * bytes.max(budget.memory() as f64),
                budget,
            ),
            stop => stop.into(),
        })?;
        Ok(sphere.states_at(sphere.depth()))
    }

    fn examples(&mut self, most: usize) -> Vec<Colouring> {
        let Space { kernel, layout, symmetries, .. } = self.space;
        let (mut examples, mut state) = (Vec::new(), Vec::new());
        self.sphere.each_key(self.sphere.depth() - usize::from(self.sphere.is_exhausted()), |key| {
            if examples.len() < most {
                kernel.unfold(key, &mut state);
                let colouring: Colouring =
                    (0..layout.stickers).map(|sticker| kernel.colour(&state, sticker)).collect();
                let mut class: Vec<Colouring> =
                    symmetries.iter().map(|symmetry| symmetry.image(&colouring)).collect();
                class.push(colouring);
                class.sort_unstable();
                class.dedup();
                examples.extend(class);
            }
        });
        examples.truncate(most);
        examples
    }

    fn describe(&self, print: &mut Fingerprint) {
        self.space.describe(print.bytes("sparse"));
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.sphere.write(out)
    }

    fn read(&mut self, input: &mut dyn Read) -> io::Result<()> {
        self.sphere.read(input)
    }
}
