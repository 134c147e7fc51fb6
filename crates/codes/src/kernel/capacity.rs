//! What a full tree can do.

use crate::model::Total;

/// A total that stands for "no strategy". The sum of two still fits, and every real total is less.
pub(crate) const INFEASIBLE: Total = 1 << 62;
/// The same among totals without weights, which fit 32 bits.
pub(crate) const BARRED: u32 = 1 << 30;

/// What any strategy below some node is limited by.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    /// The most classes that a guess makes, without the win.
    pub(crate) branching: u32,
    /// The guesses that may still be made. `u8::MAX` is any number.
    pub(crate) left: u8,
}

impl Capacity {
    pub(crate) fn after_a_guess(self) -> Self {
        Self { left: if self.left == u8::MAX { u8::MAX } else { self.left.saturating_sub(1) }, ..self }
    }

    /// The least total for so many candidates: that of a full tree.
    #[inline]
    pub(crate) fn least_total(self, candidates: usize) -> Total {
        let mut rest = candidates as u32;
        let mut at_depth = 1u32;
        let mut total = 0;
        let mut depth = 0;
        while rest > 0 {
            if depth == u32::from(self.left) && self.left < u8::MAX {
                return INFEASIBLE;
            }
            total += Total::from(rest);
            rest = rest.saturating_sub(at_depth);
            at_depth = at_depth.saturating_mul(self.branching.max(2));
            depth += 1;
        }
        total
    }

    /// The most candidates that so many guesses can tell apart.
    pub(super) fn most_candidates(self, guesses: u8) -> u32 {
        (0..guesses.min(32))
            .fold(0, |most: u32, _| most.saturating_mul(self.branching.max(2)).saturating_add(1))
    }
}
