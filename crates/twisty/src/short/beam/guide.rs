//! Guesses how far a state is from the goal, as a sum over small groups of slots.

use std::collections::VecDeque;

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use crate::compile::{Colouring, Space};
use crate::group::compose;

const SAMPLED_WALKS: usize = 400;
const MAX_WEIGHTS: usize = 1 << 21;

pub(crate) struct Guide {
    terms: Vec<Term>,
    weights: Vec<i16>,
}

/// The weight of colours `a` and `b` in `slots` stands at `offset + a * stride + b`.
#[derive(Clone, Copy)]
struct Term {
    slots: [u16; 2],
    stride: u32,
    offset: u32,
}

impl Term {
    #[inline]
    fn index(self, colour: impl Fn(usize) -> u16) -> usize {
        let [a, b] = self.slots.map(|slot| u32::from(colour(slot.into())));
        self.offset.wrapping_add(a * self.stride + b) as usize
    }
}

impl Guide {
    #[inline]
    pub(super) fn score(&self, colour: impl Fn(usize) -> u16 + Copy) -> i32 {
        self.terms.iter().map(|term| i32::from(self.weights[term.index(colour)])).sum()
    }

    pub(crate) fn terms(&self) -> usize {
        self.terms.len()
    }

    /// A term for each pair of slots, with weights of 0. `None` if they would be too many.
    fn over(space: &Space, pairs: impl Iterator<Item = [usize; 2]>) -> Option<Self> {
        let colours = |slot: usize| space.layout.orbits().find(|orbit| orbit.keys.contains(&slot)).map(|orbit| orbit.colours.clone());
        let (mut terms, mut size) = (Vec::new(), 0);
        for [a, b] in pairs {
            let (rows, columns) = (if a == b { 0..1 } else { colours(a)? }, colours(b)?);
            let stride = if a == b { 0 } else { columns.len() };
            let offset = (size as u32).wrapping_sub((rows.start * stride + columns.start) as u32);
            terms.push(Term { slots: [a as u16, b as u16], stride: stride as u32, offset });
            size += rows.len() * columns.len();
        }
        (size <= MAX_WEIGHTS).then(|| Self { terms, weights: vec![0; size] })
    }

    /// Each wrong piece counts 1, and `slope` more if it is as far from a home as a piece can be.
    pub(crate) fn by_distances(space: &Space, goals: &[Colouring], slope: f64) -> Option<Self> {
        let layout = &space.layout;
        let mut guide = Self::over(space, (0..layout.keys).map(|slot| [slot, slot]))?;
        for orbit in layout.orbits() {
            for colour in orbit.colours.start as u16..orbit.colours.end as u16 {
                let mut distances = vec![None; layout.stickers];
                let homes = orbit.stickers.iter().copied().filter(|&sticker| goals.iter().any(|goal| goal[sticker] == colour));
                let (mut queue, mut farthest): (VecDeque<(usize, f64)>, f64) = (homes.map(|home| (home, 0.0)).collect(), 1.0);
                while let Some((sticker, distance)) = queue.pop_front() {
                    if distances[sticker].is_none() {
                        (distances[sticker], farthest) = (Some(distance), farthest.max(distance));
                        queue.extend(space.turns.all.iter().map(|turn| (turn.shuffle[sticker].into(), distance + 1.0)));
                    }
                }
                for slot in orbit.keys.clone() {
                    let distance = distances[slot].unwrap_or(farthest);
                    let weight = if distance == 0.0 { 0.0 } else { 1.0 + slope * (distance / farthest).sqrt() };
                    guide.weights[guide.terms[slot].index(|_| colour)] = (256.0 * weight) as i16;
                }
            }
        }
        Some(guide)
    }

    /// Learns from random walks, for about `work` nanoseconds. Each slot is paired with those that tell most about it,
    /// and the weights are fitted to the lengths of the walks.
    pub(crate) fn learned(space: &Space, goals: &[Colouring], depth: usize, work: f64, rng: &mut Rng, budget: &Budget) -> Result<Option<Self>, Stop> {
        let (keys, colours) = (space.layout.keys, space.layout.colours.len());
        if keys > 128 || keys < 2 {
            return Ok(None);
        }
        let mut samples = Vec::new();
        (0..SAMPLED_WALKS).for_each(|_| walk(space, goals, depth / 2 + 1, rng, |state, _| samples.push(state[..keys].to_vec())));
        rng.shuffle(&mut samples);
        samples.truncate(4000);
        let (mut kinship, mut counts) = (vec![vec![0.0; keys]; keys], vec![0u16; colours * colours]);
        // The chance that two samples agree in both slots, against what it would be if the slots were independent.
        let mut agreement = |a: usize, b: usize| {
            let cell = |sample: &Colouring| usize::from(sample[a]) * colours + usize::from(sample[b]);
            let mut pairs = 0.0;
            for sample in &samples {
                pairs += f64::from(counts[cell(sample)]);
                counts[cell(sample)] += 1;
            }
            samples.iter().for_each(|sample| counts[cell(sample)] = 0);
            pairs + 1.0
        };
        let alone: Vec<f64> = (0..keys).map(|slot| agreement(slot, slot)).collect();
        for a in 0..keys {
            budget.check()?;
            for b in 0..a {
                kinship[a][b] = agreement(a, b) / (alone[a] * alone[b]);
                kinship[b][a] = kinship[a][b];
            }
        }
        let partners = std::env::var("PART").map_or(3, |v| v.parse().unwrap());
        let mut pairs = std::collections::BTreeSet::new();
        for (a, row) in kinship.iter().enumerate() {
            let mut others: Vec<usize> = (0..keys).filter(|&b| b != a).collect();
            others.sort_by(|&b, &c| row[c].total_cmp(&row[b]));
            pairs.extend(others.into_iter().take(partners).map(|b| [a.min(b), a.max(b)]));
        }
        let Some(mut guide) = Self::over(space, pairs.into_iter()) else { return Ok(None) };
        let (mut weights, count) = (vec![0.0f32; guide.weights.len()], guide.terms.len());
        let walks = (work / (depth * (100 + 4 * count)) as f64) as usize + 1;
        for done in 0..walks {
            budget.check()?;
            let rate = 0.1 * (1.0 - done as f32 / walks as f32).powi(2) / count as f32;
            walk(space, goals, depth, rng, |state, length| {
                let indices = || guide.terms.iter().map(|term| term.index(|slot| state[slot]));
                // Weights start at 0, so what the walks never meet counts as far.
                let error = length as f32 - depth as f32 - indices().map(|at| weights[at]).sum::<f32>();
                indices().for_each(|at| weights[at] += rate * error);
            });
        }
        let scale = 8000.0 / weights.iter().fold(1e-6, |most: f32, weight| most.max(weight.abs()));
        guide.weights = weights.into_iter().map(|weight| (weight * scale) as i16).collect();
        Ok(Some(guide))
    }
}

/// Shows `visit` each state of a random walk from a goal, and the turns so far.
fn walk(space: &Space, goals: &[Colouring], depth: usize, rng: &mut Rng, mut visit: impl FnMut(&[u16], usize)) {
    let (mut state, mut context) = (goals[rng.usize(..goals.len())].clone(), crate::compile::Context::START);
    for length in 0..=depth {
        visit(&state, length);
        let draws = std::iter::repeat_with(|| rng.usize(..space.turns.len())).take(100);
        let Some((turn, next)) = draws.filter_map(|turn| Some((turn, space.turns.next(context, turn)?))).next() else { return };
        (state, context) = (compose(&state, &space.turns.all[turn].shuffle), next);
    }
}
