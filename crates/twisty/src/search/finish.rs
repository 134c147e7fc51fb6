//! The exact search's pruning table, lent to other searches as the last stretch of their way.

use std::sync::OnceLock;

use deosil_base::Budget;

use super::meeting::{End, Meeting};
use super::problem::Problem;
use super::pruning_table::PruningTable;
use crate::space::Space;
use crate::tables::hash;

#[derive(Clone, Copy)]
pub(crate) struct Finish<'a> {
    pub(crate) space: &'a Space,
    problem: &'a Problem,
    table: &'a PruningTable,
}

impl<'a> Finish<'a> {
    pub(super) fn new(problem: &'a Problem, table: &'a PruningTable) -> Self {
        Self { space: &problem.space, problem, table }
    }

    /// The hash by which the table knows `state`. It also prefetches what [`Self::way_home`] will read.
    #[inline]
    pub(crate) fn key(&self, state: &[u8]) -> u64 {
        let perimeter = self.table.perimeter();
        let key = if self.space.symmetries.is_empty() {
            hash(&state[..self.space.kernel.key_width])
        } else {
            hash(&self.space.key(state))
        };
        perimeter.view().prefetch(key);
        key
    }

    /// A shortest way to a goal, if the state with this hash lies on the perimeter.
    #[inline]
    pub(crate) fn way_home(&self, state: &[u8], key: u64, budget: &Budget) -> Option<Vec<u16>> {
        let target = &self.problem.target;
        if !target.is_exact() {
            return target.holds(self.space, state).then(Vec::new);
        }
        if !self.table.perimeter().view().may_hold(key) {
            return None;
        }
        let way = OnceLock::new();
        let meeting = Meeting::new(self.problem, self.table, budget, state, self.table.radius(), 0);
        // If the budget ends first, there is just no way.
        let _ = meeting.descend_from_start(&|turns| {
            way.get_or_init(|| turns.to_vec());
            Err(End::Satisfied)
        });
        way.into_inner()
    }

    pub(crate) fn is_goal(&self, colouring: &[u16]) -> bool {
        self.problem.target.holds(self.space, &self.space.kernel.pack(colouring))
    }
}
