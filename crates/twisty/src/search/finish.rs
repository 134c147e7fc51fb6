//! The exact search's ball, lent to other searches as the last stretch of their way.

use std::sync::OnceLock;

use deosil_base::Budget;

use super::ball::Ball;
use super::meeting::{End, Meeting, Target};
use crate::space::Space;
use crate::tables::hash;

#[derive(Clone, Copy)]
pub(crate) struct Finish<'a> {
    pub(crate) space: &'a Space,
    pub(super) ball: &'a Ball,
    pub(super) target: &'a Target,
}

impl Finish<'_> {
    /// The hash by which the ball knows `state`. Its word of the ball is then on its way to the cache.
    #[inline]
    pub(crate) fn key(&self, state: &[u8]) -> u64 {
        let rim = &self.ball.filters[self.ball.radius()];
        let key = match self.space.symmetries.is_empty() {
            true => hash(&state[..self.space.kernel.key_width]),
            false => hash(&self.space.key(state)),
        };
        rim.view().prefetch(key);
        key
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
        let meeting =
            Meeting { space, ball, target, budget, start: state, length, slack: 0, is_over: false.into() };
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
