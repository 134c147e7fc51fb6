//! How near each combination of some coordinates is to the next subgroup.
//!
//! An entry is not a distance, but the logarithm of the chance that a random walk gets there before it is cut off. That
//! also counts how many ways there are, and the entries of several tables can be added as independent evidence.

use deosil_base::{Budget, Stop};

use super::coordinate::Coordinate;
use super::subgroup::Move;
use crate::projection::{MoveSet, members};

/// The chance that a walk goes on after each turn. With less, scores come closer to plain distances.
const SURVIVAL: f32 = 0.7;
/// A score counts in so many steps to a factor of e. With more, far entries do not fit in a byte.
const SCALE: f32 = 8.0;
/// The score of a combination from which there is no way.
const UNREACHED: u8 = u8::MAX;
/// The budget is checked after so many entries.
const CHECK_INTERVAL: usize = 1 << 14;

pub(super) struct Table {
    /// The numbers of its coordinates, each with what its value is multiplied by.
    pub(super) parts: Vec<(usize, u32)>,
    /// 0 in the subgroup, and more for less promising states.
    pub(super) scores: Vec<u8>,
}

impl Table {
    /// `kept` are those of the `moves` that generate the subgroup.
    pub(super) fn new(
        numbers: &[usize],
        coordinates: &[Coordinate],
        moves: &[Move],
        kept: MoveSet,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut len = 1;
        let mut parts = Vec::new();
        for &number in numbers {
            parts.push((number, len as u32));
            len *= coordinates[number].len();
        }
        let mut table = Self { parts, scores: vec![UNREACHED; len] };
        let mut images = vec![0; moves.len()];
        table.scores[0] = 0;
        let mut layer = vec![(0, 1.0)];
        let mut done = 0;
        while let Some(&(index, _)) = layer.get(done) {
            done += 1;
            table.neighbours(index, coordinates, &mut images);
            for image in members(kept).map(|at| images[at]) {
                if std::mem::replace(&mut table.scores[image as usize], 0) != 0 {
                    layer.push((image, 1.0));
                }
            }
        }
        table.spread(layer, coordinates, moves, budget)?;
        Ok(table)
    }

    /// Scores the entries outwards from a `layer` of those in the subgroup, each with its chance.
    fn spread(
        &mut self,
        mut layer: Vec<(u32, f32)>,
        coordinates: &[Coordinate],
        moves: &[Move],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let turns = moves.iter().filter(|own| own.word.len() == 1).count().max(moves.len() / 2);
        let weight = |own: &Move| (SURVIVAL / turns as f32).powi(own.word.len() as i32);
        let weights: Vec<f32> = moves.iter().map(weight).collect();
        let mut images = vec![0; moves.len()];
        let mut chances = vec![0.0; self.scores.len()];
        while !layer.is_empty() {
            for entries in layer.chunks(CHECK_INTERVAL) {
                budget.check()?;
                for &(index, chance) in entries {
                    self.neighbours(index, coordinates, &mut images);
                    for (&image, weight) in images.iter().zip(&weights) {
                        chances[image as usize] += weight * chance;
                    }
                }
            }
            // By now a layer's chances include the walks that take one step within it.
            for (index, _) in layer.drain(..) {
                let score = &mut self.scores[index as usize];
                if *score != 0 {
                    *score = ((-SCALE * chances[index as usize].ln()) as u8).clamp(1, UNREACHED - 1);
                }
            }
            let entries = self.scores.iter().zip(&chances).enumerate();
            let reached = entries.filter(|&(_, (&score, &chance))| score == UNREACHED && chance > 0.0);
            layer.extend(reached.map(|(index, (_, &chance))| (index as u32, chance)));
        }
        Ok(())
    }

    /// The entry that each move leads to.
    #[inline]
    fn neighbours(&self, mut index: u32, coordinates: &[Coordinate], images: &mut [u32]) {
        images.fill(0);
        for &(number, stride) in self.parts.iter().rev() {
            coordinates[number].add_row(index / stride, stride, images);
            index %= stride;
        }
    }

    pub(super) fn score(&self, values: &[u32]) -> u8 {
        let index: u32 = self.parts.iter().map(|&(number, stride)| values[number] * stride).sum();
        self.scores[index as usize]
    }
}
