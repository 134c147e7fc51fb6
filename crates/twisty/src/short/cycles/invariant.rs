//! What no 3-cycle changes in an orbit: the parity of its pieces, and their total twist.

use std::collections::BTreeSet;

use num_integer::Integer;

use crate::board::{Board, Orbit, period, twist, untwisted};
use crate::perm::{compose, identity, is_odd};

#[derive(Clone, Copy)]
enum Kind {
    Parity,
    TotalTwist,
}

/// A number that is read from a colouring. Each turn adds a fixed amount to it, whatever the colouring is.
pub(super) struct Invariant {
    orbit: Orbit,
    kind: Kind,
    pub(super) modulus: usize,
}

impl Invariant {
    /// Those of the orbits that are cycled, as far as the goal shows them.
    pub(super) fn all(board: &Board, is_cycled: &[bool]) -> Vec<Self> {
        let mut invariants = Vec::new();
        for (orbit, &is_cycled) in board.orbits.iter().zip(is_cycled) {
            if !is_cycled {
                continue;
            }
            // Swapping two identical pieces changes the parity unseen.
            let kinds: BTreeSet<Vec<u16>> = orbit.colours_by_piece(&board.goal).map(untwisted).collect();
            if kinds.len() == orbit.pieces() {
                invariants.push(Self { orbit: orbit.clone(), kind: Kind::Parity, modulus: 2 });
            }
            // A piece that looks the same when it is twisted hides that much twist.
            let periods = orbit.colours_by_piece(&board.goal).map(period);
            let modulus = periods.fold(0, |all, own| own.gcd(&all));
            if modulus > 1 {
                invariants.push(Self { orbit: orbit.clone(), kind: Kind::TotalTwist, modulus });
            }
        }
        invariants
    }

    /// What `perm` adds to it.
    pub(super) fn change(&self, perm: &[u16], goal: &[u16]) -> usize {
        (self.modulus + self.value(&compose(goal, perm)) - self.value(goal)) % self.modulus
    }

    pub(super) fn value(&self, colouring: &[u16]) -> usize {
        let pieces = self.orbit.colours_by_piece(colouring);
        match self.kind {
            Kind::Parity => {
                let names: Vec<Vec<u16>> = pieces.map(untwisted).collect();
                let mut order = identity(names.len());
                order.sort_by_key(|&piece| &names[usize::from(piece)]);
                is_odd(&order).into()
            }
            Kind::TotalTwist => pieces.map(twist).sum::<usize>() % self.modulus,
        }
    }
}
