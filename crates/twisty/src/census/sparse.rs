//! The census that stores states: for bandaged puzzles, and the first layers of large ones.

use std::io::{self, Read, Write};

use deosil_base::{Budget, Fingerprint, Stop};

use super::layers::{Halt, Layers};
use crate::compile::Colouring;
use crate::space::Space;
use crate::sphere::Sphere;

/// Growth slows as a census goes on, so a layer is given up unseen only if it seems to need so many times the memory.
/// With a lower factor, layers are refused that would fit. With a higher one, more time goes to layers that do not.
const HOPELESS_FACTOR: f64 = 2.0;
/// One part in so many of the memory is held back, since the allocator loses some of what is freed as the indexes grow.
/// With less held back the process can exceed its limit, and with more a last layer may not fit.
const RESERVE_DIVISOR: usize = 8;
/// A layer that did not fit is said to need so many times the estimate, so that a second try is likely to succeed.
const ADVICE_FACTOR: f64 = 1.3;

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
        let memory = budget.memory();
        let distance = sphere.depth() + 1;
        let needing = |bytes: f64| Halt::needing(&format!("distance {distance}"), bytes, budget);
        if bytes > HOPELESS_FACTOR * memory as f64 {
            return Err(needing(bytes));
        }
        match sphere.deepen(self.space, memory - memory / RESERVE_DIVISOR, budget) {
            Ok(()) => Ok(sphere.states_at(distance)),
            Err(Stop::Memory) => Err(needing(ADVICE_FACTOR * bytes.max(memory as f64))),
            Err(stop) => Err(stop.into()),
        }
    }

    fn examples(&mut self, most: usize) -> Vec<Colouring> {
        let last_depth = self.sphere.depth() - usize::from(self.sphere.is_exhausted());
        let mut examples = Vec::new();
        self.sphere.each_key(last_depth, |key| {
            if examples.len() < most {
                examples.extend(symmetric_class(self.space, key));
            }
        });
        examples.truncate(most);
        examples
    }

    fn describe(&self, print: &mut Fingerprint) {
        print.bytes("sparse");
        self.space.describe(print);
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.sphere.write(out)
    }

    fn read(&mut self, input: &mut dyn Read, counts: &[u64], most_bytes: usize) -> io::Result<()> {
        self.sphere.read(input, self.space, counts, most_bytes)
    }
}

/// The states that `key` stands for, in rising order.
fn symmetric_class(space: &Space, key: &[u8]) -> Vec<Colouring> {
    let Space { kernel, layout, symmetries, .. } = space;
    let mut state = Vec::new();
    kernel.unfold(key, &mut state);
    let colouring: Colouring = (0..layout.stickers).map(|sticker| kernel.colour(&state, sticker)).collect();
    let mut class: Vec<Colouring> = symmetries.iter().map(|symmetry| symmetry.image(&colouring)).collect();
    class.push(colouring);
    class.sort_unstable();
    class.dedup();
    class
}
