//! The exact search's ball, lent to other searches as the last stretch of their way.

use std::sync::OnceLock;

use deosil_base::Budget;

use super::ball::Ball;
use super::meeting::{End, Meeting, Target};
use crate::compile::Space;

#[derive(Clone, Copy)]
pub(crate) struct Finish<'a> {
    pub(crate) space: &'a Space,
    pub(super) ball: &'a Ball,
    pub(super) target: &'a Target,
}

impl Finish<'_> {
    /// Appends the hash of what each turn makes of `state`.
    #[inline]
    pub(crate) fn child_keys(&self, state: &[u8], keys: &mut Vec<u64>) {
        let Space { kernel, shuffles, turns, .. } = self.space;
        kernel.hashes(state, shuffles, 0..turns.len(), &self.ball.filters[self.ball.radius()], keys);
    }

    /// A shortest way to a goal, if the state with this hash lies on the rim of the ball.
    #[inline]
    pub(crate) fn way_home(&self, state: &[u8], key: u64, budget: &Budget) -> Option<Vec<u16>> {
        let length = self.ball.radius();
        if !matches!(self.target, Target::Exact(_)) {
            return self.target.holds(self.space, state).then(Vec::new);
        }
        self.ball.filters[length].view().may_hold(key).then_some(())?;
        let (Self { space, ball, target }, way) = (*self, OnceLock::new());
        let meeting = Meeting { space, ball, target, budget, start: state, length, slack: 0, is_over: false.into() };
        let _ = meeting.descend_from_start(&|turns| {
 way.get_or_init(|| turns.to_vec());
 Err(End::Satisfied)
});
        way.into_inner()
    }

    pub(crate) fn is_goal(&self, colouring: &[u16]) -> bool {
        self.target.holds(self.space, &self.space.kernel.pack(colouring))
    }
}
