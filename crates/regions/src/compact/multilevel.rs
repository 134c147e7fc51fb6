//! Coarsens a division level by level, and anneals it on the way back down: a V-cycle.

use fastrand::Rng;

use super::anneal::{Annealer, Schedule};
use super::coarsen::Level;
use crate::model::{GoOn, Problem};

/// A cluster may weigh so many times the average of the coarsest level. Heavier ones cannot move without upsetting the
/// weights, and a lower cap stalls the coarsening.
const HEAVIEST_CLUSTER: u64 = 3;
/// Coarsening ends once a level keeps more than so many tenths of the cells. Going on adds levels that are nearly alike,
/// and ending sooner leaves the clusters small.
const STALLED_TENTHS: usize = 9;
/// Only the coarsest level starts hotter than this. Hotter, the finer ones would forget what it found, and colder, they
/// could not smooth its borders.
const REFINING_TEMPERATURE: f64 = 0.5;
/// The last penalty on clusters. A higher one would freeze them, as they are too coarse to get the weights right, and
/// a lower one leaves the cells too much to put right.
const LAST_PENALTY_ON_CLUSTERS: f64 = 1.0;

pub(super) struct Hierarchy<'a> {
    problem: &'a Problem<'a>,
    /// From the finest to the coarsest.
    levels: Vec<Level>,
    /// The division on the coarsest.
    parts: Vec<u32>,
}

impl<'a> Hierarchy<'a> {
    /// No cluster crosses a border of `parts` or of `other_parent`, so the borders of both are within easy reach.
    pub(super) fn new(
        problem: &'a Problem<'a>,
        is_pinned: &[bool],
        mut parts: Vec<u32>,
        other_parent: Option<&[u32]>,
        fewest_clusters: usize,
        rng: &mut Rng,
        go_on: GoOn<'_>,
    ) -> Self {
        let total: u64 = problem.bounds.iter().map(|bounds| bounds.middle()).sum();
        let heaviest = HEAVIEST_CLUSTER * total / fewest_clusters as u64;
        let mut other_parts = other_parent.map(<[u32]>::to_vec);
        let mut levels: Vec<Level> = Vec::new();
        loop {
            let fine = levels.last().map_or(problem.graph, |level| &level.graph);
            let is_pinned = levels.last().map_or(is_pinned, |level| &level.is_pinned);
            if fine.cells() <= fewest_clusters || !go_on() {
                break;
            }
            let are_alike = |a: usize, b: usize| {
                parts[a] == parts[b] && other_parts.as_ref().is_none_or(|other| other[a] == other[b])
            };
            let level = Level::new(fine, is_pinned, heaviest, are_alike, rng);
            if 10 * level.graph.cells() > STALLED_TENTHS * fine.cells() {
                break;
            }
            parts = level.coarsened(&parts);
            other_parts = other_parts.map(|other| level.coarsened(&other));
            levels.push(level);
        }
        Self { problem, levels, parts }
    }

    /// Anneals each level from the coarsest down, and gives the division of the cells. It leaves `schedule` as they need it.
    pub(super) fn anneal_down(self, schedule: &mut Schedule, rng: &mut Rng, go_on: GoOn<'_>) -> Vec<u32> {
        let mut parts = self.parts;
        for level in self.levels.into_iter().rev() {
            let mut annealer = Annealer::new(&level.graph, self.problem, &level.is_pinned, parts);
            let on_clusters = Schedule { last_penalty: LAST_PENALTY_ON_CLUSTERS, ..*schedule };
            annealer.run(on_clusters, rng, go_on, |_, _, _| {});
            parts = level.projected(&annealer.parts);
            schedule.first_temperature = schedule.first_temperature.min(REFINING_TEMPERATURE);
        }
        parts
    }
}
