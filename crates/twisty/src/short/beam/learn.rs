//! Learns a guide from random walks that start at the goal.
//!
//! Each slot is paired with those that tell most about it, such as its neighbours on a ring. The weights of the
//! pairs' colours are then fitted, by gradient steps, to how far each walk has gone.

use std::collections::BTreeSet;

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::Guide;
use crate::compile::{Colouring, Context};
use crate::space::Space;

const MAX_KEYS: usize = 256;
const SAMPLES: usize = 1500;
/// The partners of each slot, and how many times longer walks are than counting says a solution must be.
const FOR_PIECES: (usize, f64) = (3, 2.3);
/// Where slots are mere stickers, the first partners are on the same piece, and each pair tells less.
const FOR_STICKERS: (usize, f64) = (10, 1.2);
/// What a state shows of the goal fades along a walk, by this power of e in all. The guide is fitted to that.
const FADING: f32 = 2.5;
/// With more colours than this a pair is seldom seen, and single slots learn sooner.
const MANY_COLOURS: usize = 50;

pub(super) struct Learner {
    pub(super) guide: Guide,
    weights: Vec<f32>,
    depth: usize,
    /// The nanoseconds of all lessons so far.
    lesson: f64,
}

impl Learner {
    /// Most positions need `least` turns or more. `None` if the puzzle is too large to learn.
    pub(super) fn new(
        space: &Space,
        goals: &[Colouring],
        least: f64,
        are_stickers: bool,
        rng: &mut Rng,
    ) -> Option<Self> {
        let (partners, reach) = if are_stickers { FOR_STICKERS } else { FOR_PIECES };
        let depth = (reach * least) as usize + 2;
        let is_learnable = (2..=MAX_KEYS).contains(&space.layout.keys)
            && space.kernel.fits_vectors()
            && !space.kernel.has_wide_colours();
        let guide = Guide::over(
            space,
            is_learnable.then(|| kindred_pairs(space, goals, depth, partners, rng))?.into_iter(),
        )?;
        Some(Self { weights: vec![0.0; guide.weights.len()], guide, depth, lesson: 0.0 })
    }

    /// Goes on learning for about `work` nanoseconds, unless that would add little.
    pub(super) fn study(
        &mut self,
        space: &Space,
        goals: &[Colouring],
        work: f64,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if work < self.lesson / 8.0 {
            return Ok(());
        }
        let (terms, weights, depth) = (&self.guide.terms, &mut self.weights, self.depth);
        let walks = (work / (depth * (60 + 3 * terms.len())) as f64) as usize + 1;
        let top = (0.1 * work / (work + self.lesson) * (1e7 / work).powf(0.25).min(1.0)) as f32;
        let targets: Vec<f32> = (0..=depth)
            .map(|length| (-FADING).exp() - (-FADING * length as f32 / depth as f32).exp())
            .collect();
        let mut indices = vec![0; terms.len()];
        for done in 0..walks {
            budget.check()?;
            let rate = top * (1.0 - done as f32 / walks as f32).powi(2) / terms.len() as f32;
            walk(space, goals, depth, rng, |state, length| {
                indices
                    .iter_mut()
                    .zip(terms)
                    .for_each(|(index, term)| *index = term.index(|slot| state[slot].into()));
                // Weights start at 0, so what the walks never meet counts as far.
                let error = targets[length] - indices.iter().map(|&at| weights[at]).sum::<f32>();
                indices.iter().for_each(|&at| weights[at] += rate * error);
            });
        }
        let scale = 8000.0 / weights.iter().fold(1e-6, |most: f32, weight| most.max(weight.abs()));
        self.guide.weights = weights.iter().map(|weight| (weight * scale) as i16).collect();
        self.lesson += work;
        Ok(())
    }
}

fn kindred_pairs(
    space: &Space,
    goals: &[Colouring],
    depth: usize,
    partners: usize,
    rng: &mut Rng,
) -> BTreeSet<[usize; 2]> {
    let keys = space.layout.keys;
    let mut columns = vec![Vec::new(); keys];
    for _ in 0..SAMPLES {
        let end = rng.usize(1..=depth * 2 / 3 + 1);
        walk(space, goals, end, rng, |state, length| {
            columns
                .iter_mut()
                .zip(state)
                .filter(|_| length == end)
                .for_each(|(column, &colour)| column.push(colour));
        });
    }
    let mut counts = vec![0u32; 1 << 16];
    // How many pairs of samples agree in both slots.
    let mut agreement = |a: usize, b: usize| {
        let cells =
            || columns[a].iter().zip(&columns[b]).map(|(&a, &b)| usize::from(a) << 8 | usize::from(b));
        let pairs: u32 = cells().map(|cell| (counts[cell], counts[cell] += 1).0).sum();
        cells().for_each(|cell| counts[cell] = 0);
        f64::from(pairs + 1)
    };
    let alone: Vec<f64> = (0..keys).map(|slot| agreement(slot, slot)).collect();
    let mut kinship = vec![vec![0.0; keys]; keys];
    for (a, b) in (0..keys).flat_map(|a| (0..a).map(move |b| (a, b))) {
        kinship[a][b] = agreement(a, b) / (alone[a] * alone[b]);
        kinship[b][a] = kinship[a][b];
    }
    let mut pairs: BTreeSet<[usize; 2]> =
        (0..keys).filter(|_| space.layout.colours.len() > MANY_COLOURS).map(|slot| [slot, slot]).collect();
    for (a, row) in kinship.iter().enumerate() {
        let mut others: Vec<usize> = (0..keys).filter(|&b| b != a).collect();
        others.sort_by(|&b, &c| row[c].total_cmp(&row[b]));
        pairs.extend(others.into_iter().take(partners).map(|b| [a.min(b), a.max(b)]));
    }
    pairs
}

/// Shows `visit` each state of a random walk from a goal, and the turns so far.
fn walk(
    space: &Space,
    goals: &[Colouring],
    depth: usize,
    rng: &mut Rng,
    mut visit: impl FnMut(&[u8], usize),
) {
    let (mut state, mut context) = (space.kernel.pack(&goals[rng.usize(..goals.len())]), Context::START);
    let mut child = state.clone();
    // Steps that go either way at random hardly turn a long ring, so each move tends to keep its direction.
    let mut is_forward: Vec<bool> = space.layout.generators.iter().map(|_| rng.bool()).collect();
    let steadiness = if space.turns.are_steps() { 1.0 - 0.0025f64.powf(rng.f64()) } else { 0.0 };
    for length in 0..=depth {
        visit(&state, length);
        let draw = |_| {
            let turn = rng.usize(..space.turns.len());
            let (way, own) =
                (&mut is_forward[space.turns.all[turn].generator], space.turns.all[turn].power > 0);
            let next = space.turns.next(context, turn).filter(|_| *way == own || rng.f64() >= steadiness)?;
            *way = own;
            Some((turn, next))
        };
        let Some((turn, next)) = (0..100).find_map(draw) else { return };
        space.kernel.child(&state, &space.shuffles, turn, &mut child);
        std::mem::swap(&mut state, &mut child);
        context = next;
    }
}
