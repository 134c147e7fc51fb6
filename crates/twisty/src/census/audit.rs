//! Tests the counts that a checkpoint holds for a component, before the census relies on them.

use std::collections::HashSet;
use std::time::Duration;

use deosil_base::{Budget, Error, Result};
use num_bigint::BigUint;

use super::CensusOptions;
use super::checkpoint::Tally;
use super::layers::{Layers, MAX_DEPTH};
use super::sparse::Sparse;
use crate::compile::Colouring;
use crate::space::Space;

/// The first layers are counted again within these limits. Wider ones test more, and delay every resumed run.
const RECOUNT_TIME: Duration = Duration::from_millis(50);
const RECOUNT_BYTES: usize = 4 << 20;
/// No census comes near so many positions in a layer. Below it, sums cannot overflow.
const MOST_IN_LAYER: u64 = 1 << 48;

pub(super) fn wrong_content(fault: &str) -> Error {
    Error::new(format!("the checkpoint is damaged: {fault}"))
}

/// What a saved tally must fit.
pub(super) struct Audit<'a> {
    pub(super) space: &'a Space,
    pub(super) goals: &'a [Colouring],
    /// The size of the component, if its group is known.
    pub(super) states: Option<&'a BigUint>,
    pub(super) options: CensusOptions,
}

impl Audit<'_> {
    pub(super) fn check(&self, tally: &Tally, is_finished: bool, budget: &Budget) -> Result<()> {
        if !self.are_counts_possible(tally, is_finished) || !self.recount_agrees(tally, budget) {
            return Err(wrong_content("its counts are not those of this puzzle"));
        }
        if !self.are_farthest_possible(tally) {
            return Err(wrong_content("its farthest positions are not those of this puzzle"));
        }
        Ok(())
    }

    fn are_counts_possible(&self, Tally { counts, is_complete, .. }: &Tally, is_finished: bool) -> bool {
        let turns = self.space.turns.len() as u64;
        let are_layers = counts.first() == Some(&(self.goals.len() as u64))
            && counts.len() - 1 <= self.options.max_depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH)
            && counts.iter().all(|count| (1..MOST_IN_LAYER).contains(count))
            && counts.windows(2).all(|pair| pair[1] <= pair[0].saturating_mul(turns));
        if !are_layers {
            return false;
        }
        let total = BigUint::from(counts.iter().sum::<u64>());
        if *is_complete {
            return is_finished && self.states.is_none_or(|states| total == *states);
        }
        let is_at_max_depth = self.options.max_depth == Some(counts.len() - 1);
        is_finished == is_at_max_depth && self.states.is_none_or(|states| total <= *states)
    }

    fn recount_agrees(&self, tally: &Tally, budget: &Budget) -> bool {
        let budget = budget.clone().within(RECOUNT_TIME).with_memory(RECOUNT_BYTES.min(budget.memory()));
        let mut layers = Sparse::new(self.space, self.goals);
        for &saved in tally.counts[1..].iter().chain(tally.is_complete.then_some(&0)) {
            match layers.advance(&budget) {
                Ok(count) if count == saved => {}
                Ok(_) => return false,
                Err(_) => break,
            }
        }
        true
    }

    fn are_farthest_possible(&self, Tally { counts, farthest, .. }: &Tally) -> bool {
        let layout = &self.space.layout;
        let mut seen = HashSet::new();
        counts.last().is_some_and(|&last| farthest.len() as u64 <= last)
            && farthest.iter().all(|colouring| {
                colouring.len() >= layout.keys
                    && layout.has_colours(|key| colouring[key])
                    && layout.mismatch(&layout.decode(colouring)).is_none()
                    && seen.insert(&colouring[..layout.keys])
            })
    }
}
