//! What 3-cycles cannot solve, as a smaller puzzle with the same turns.
//!
//! It has the orbits that are not cycled, and a ring of stickers for each invariant of those that are. A turn rotates
//! the ring by what it adds to the invariant, so a solver needs to know nothing of parity or twist.

use super::invariant::Invariant;
use crate::board::{Board, Orbit};
use crate::compile::Colouring;
use crate::perm::Perm;
use crate::short::words::Algebra;

pub(super) struct Core {
    pub(super) board: Board,
    parts: Parts,
}

/// What of the whole board the core's stickers stand for, in their order.
struct Parts {
    orbits: Vec<Orbit>,
    invariants: Vec<Invariant>,
}

impl Core {
    pub(super) fn new(whole: &Board, algebra: &Algebra, is_cycled: &[bool]) -> Self {
        let parts = Parts {
            orbits: whole.orbits_except(is_cycled).cloned().collect(),
            invariants: Invariant::all(whole, is_cycled),
        };
        let turns: Vec<Perm> = whole.turns.iter().map(|turn| parts.perm(turn, &whole.goal)).collect();
        let turns: Vec<&Perm> = turns.iter().collect();
        Self { board: algebra.board(&turns, &parts.stickers(&whole.goal)), parts }
    }

    /// The core's state in a `colouring` of the whole board.
    pub(super) fn encode(&self, colouring: &[u16]) -> Option<Colouring> {
        self.board.encode(&self.parts.stickers(colouring))
    }

    pub(super) fn is_solved_in(&self, colouring: &[u16]) -> bool {
        self.encode(colouring).is_some_and(|state| state == self.board.goal)
    }
}

impl Parts {
    /// What a `turn` of the whole board does to the core's stickers.
    fn perm(&self, turn: &[u16], goal: &[u16]) -> Perm {
        let mut perm = Perm::new();
        for orbit in &self.orbits {
            let first = perm.len() as u16;
            perm.extend(orbit.local(turn).into_iter().map(|point| first + point));
        }
        for invariant in &self.invariants {
            let first = perm.len() as u16;
            perm.extend(ring(invariant.modulus, invariant.change(turn, goal)).map(|place| first + place));
        }
        perm
    }

    fn stickers(&self, colouring: &[u16]) -> Colouring {
        let mut stickers = Colouring::new();
        for orbit in &self.orbits {
            stickers.extend(&colouring[orbit.points.clone()]);
        }
        // The rings' colours count down from the top, clear of the others.
        let mut top = u16::MAX;
        for invariant in &self.invariants {
            stickers.extend(ring(invariant.modulus, invariant.value(colouring)).map(|place| top - place));
            top -= invariant.modulus as u16;
        }
        stickers
    }
}

/// The numbers below `size`, rotated so that they begin with `first`.
fn ring(size: usize, first: usize) -> impl Iterator<Item = u16> {
    (0..size).map(move |place| ((place + first) % size) as u16)
}
