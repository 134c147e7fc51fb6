//! Learns a heuristic from random walks that start at the goal.
//!
//! The weights of pairs of slots are fitted to how far each walk has gone, by stochastic gradient descent.

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::heuristic::Heuristic;
use super::partners;
use super::walk::walk;
use crate::compile::Colouring;
use crate::space::Space;

/// No heuristic is learned for more slots than this. The time to choose partners grows with its square.
const MAX_SLOTS: usize = 256;

struct Design {
    /// How many others each slot is paired with. More see more of a state, and are slower to train and to score.
    partners: usize,
    /// How many times longer walks are than counting says a solution must be. Longer ones spend the training on
    /// states that are as good as random. Shorter ones leave the heuristic blind far from the goal.
    walk_factor: f64,
}

const FOR_PIECES: Design = Design { partners: 3, walk_factor: 2.3 };
/// Where slots are mere stickers, the first partners are on the same piece, and each pair tells less.
const FOR_STICKERS: Design = Design { partners: 10, walk_factor: 1.2 };
/// Added to every walk, so that even a tiny puzzle has some distances to tell apart.
const EXTRA_WALK_LENGTH: usize = 2;

/// What a state shows of the goal fades along a walk, by this power of e in all, and the score is fitted to that
/// curve. More spends the accuracy near the goal. Less asks for differences far out that the pairs cannot see.
const FADING: f32 = 2.5;
/// The learning rate at the start of a first, short training. More leaves the weights noisy, and less unconverged.
const LEARNING_RATE: f64 = 0.1;
/// A training with more work than this can afford a lower rate, which falls with this power of the excess. A rate
/// that falls sooner or faster averages over more walks, and may not converge.
const SHORT_TRAINING_WORK: f64 = 1e7;
const RATE_EXPONENT: f64 = 0.25;
/// Training is skipped if it would add less than this part to all so far. More leaves the heuristic as it is for
/// longer, and less spends a batch's time on changes that are too small to matter.
const LEAST_ADDED_TRAINING: f64 = 1.0 / 8.0;

/// The work of one state of a walk: once, and for each term.
const STATE_WORK: usize = 60;
const TERM_WORK: usize = 3;

/// The largest weight is scaled to this before all are rounded. Less loses the small ones, and it must fit in 16 bits.
const MAX_WEIGHT: f32 = 8000.0;
/// Keeps the scale finite if every weight is 0.
const TINY_WEIGHT: f32 = 1e-6;

pub(super) struct Learner {
    pub(super) heuristic: Heuristic,
    /// The heuristic's weights, before they are scaled and rounded.
    pub(super) weights: Vec<f32>,
    pub(super) walk_length: usize,
    /// The work of all training so far.
    pub(super) trained: f64,
}

impl Learner {
    /// Most positions need `counting_bound` turns or more. `None` if the puzzle is too large to learn. It goes on from
    /// an earlier run's training, if `cached` is a budget whose cache has that.
    pub(super) fn new(
        space: &Space,
        goals: &[Colouring],
        counting_bound: f64,
        are_stickers: bool,
        cached: Option<&Budget>,
        rng: &mut Rng,
    ) -> Option<Self> {
        let has_byte_colours = space.kernel.fits_vectors() && !space.kernel.has_wide_colours();
        if !has_byte_colours || !(2..=MAX_SLOTS).contains(&space.layout.keys) {
            return None;
        }
        let design = if are_stickers { FOR_STICKERS } else { FOR_PIECES };
        let walk_length = (design.walk_factor * counting_bound) as usize + EXTRA_WALK_LENGTH;
        if let Some(learner) = cached.and_then(|budget| Self::load(space, goals, walk_length, budget)) {
            return Some(learner);
        }
        let pairs = partners::pairs(space, goals, walk_length, design.partners, rng);
        let heuristic = Heuristic::over(space, pairs)?;
        Some(Self { weights: vec![0.0; heuristic.weights.len()], heuristic, walk_length, trained: 0.0 })
    }

    /// Goes on learning for about `work` nanoseconds, unless that would add little.
    pub(super) fn train(
        &mut self,
        space: &Space,
        goals: &[Colouring],
        work: f64,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if work < self.trained * LEAST_ADDED_TRAINING {
            return Ok(());
        }
        let first_rate = self.first_rate(work);
        let targets = self.targets();
        let terms = &self.heuristic.terms;
        let weights = &mut self.weights;
        let walk_work = self.walk_length * (STATE_WORK + TERM_WORK * terms.len());
        let walks = (work / walk_work as f64) as usize + 1;
        let mut indices = vec![0; terms.len()];
        for done in 0..walks {
            budget.check()?;
            // The rate falls to 0 by the last walk, and is divided among the terms.
            let part_left = 1.0 - done as f32 / walks as f32;
            let rate = first_rate * part_left.powi(2) / terms.len() as f32;
            walk(space, goals, self.walk_length, rng, |state, turns| {
                for (index, term) in indices.iter_mut().zip(terms) {
                    *index = term.index(|slot| state[slot].into());
                }
                let score: f32 = indices.iter().map(|&at| weights[at]).sum();
                let error = targets[turns] - score;
                for &at in &indices {
                    weights[at] += rate * error;
                }
            });
        }
        self.round_weights();
        self.trained += work;
        Ok(())
    }

    /// The rate for a training of `work`. It is lower after much training, so as not to undo that.
    fn first_rate(&self, work: f64) -> f32 {
        let slowing = (SHORT_TRAINING_WORK / work).powf(RATE_EXPONENT).min(1.0);
        (LEARNING_RATE * work / (work + self.trained) * slowing) as f32
    }

    /// The score to aim at after each number of turns. It rises to 0 at the end of a walk. Weights start at 0 too, so
    /// what the walks never meet counts as far.
    fn targets(&self) -> Vec<f32> {
        let nearness = |turns: usize| (-FADING * turns as f32 / self.walk_length as f32).exp();
        (0..=self.walk_length).map(|turns| (-FADING).exp() - nearness(turns)).collect()
    }

    pub(super) fn round_weights(&mut self) {
        let largest = self.weights.iter().map(|weight| weight.abs()).fold(TINY_WEIGHT, f32::max);
        let scale = MAX_WEIGHT / largest;
        self.heuristic.weights = self.weights.iter().map(|weight| (weight * scale) as i16).collect();
    }
}
