//! What a move or a sequence does to the slots.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use super::{Set, State};

/// How one slot is refilled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Arrival {
    source: u16,
    twist: u8,
    /// The twists of the slot's set.
    twists: u8,
}

/// Slot `i` receives the piece of slot `source(i)`, and twists it by `twist(i)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transform(Vec<Arrival>);

impl Transform {
    pub(crate) fn identity(sets: &[Set]) -> Self {
        let still = |set: &Set| {
            let twists = set.twists as u8;
            set.slots.clone().map(move |slot| Arrival { source: slot as u16, twist: 0, twists })
        };
        Self(sets.iter().flat_map(still).collect())
    }

    /// For a puzzle of one set without twists. `sources` is a permutation of its slots.
    pub(crate) fn untwisted(sources: &[usize]) -> Self {
        Self(sources.iter().map(|&source| Arrival { source: source as u16, twist: 0, twists: 1 }).collect())
    }

    /// Refills one slot. The caller sees to it that the whole stays a permutation within each set.
    pub(crate) fn set(&mut self, slot: usize, source: usize, twist: usize) {
        let twists = self.0[slot].twists;
        self.0[slot] = Arrival { source: source as u16, twist: (twist % usize::from(twists)) as u8, twists };
    }

    pub(crate) fn slots(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn commutes_with(&self, other: &Self) -> bool {
        self.then(other) == other.then(self)
    }

    pub(crate) fn source(&self, slot: usize) -> usize {
        self.0[slot].source.into()
    }

    pub(crate) fn twist(&self, slot: usize) -> usize {
        self.0[slot].twist.into()
    }

    pub(crate) fn changes(&self, slot: usize) -> bool {
        self.source(slot) != slot || self.twist(slot) != 0
    }

    pub(crate) fn apply(&self, state: &State) -> State {
        State((0..self.0.len()).map(|slot| state.0[self.source(slot)].twisted(self.twist(slot))).collect())
    }

    /// This, and after it `next`.
    pub(crate) fn then(&self, next: &Self) -> Self {
        let both = |second: &Arrival| {
            let first = self.0[usize::from(second.source)];
            let twist = (u16::from(first.twist) + u16::from(second.twist)) % u16::from(first.twists);
            Arrival { twist: twist as u8, ..first }
        };
        Self(next.0.iter().map(both).collect())
    }

    pub(crate) fn inverse(&self) -> Self {
        let mut inverse = self.clone();
        for (slot, arrival) in self.0.iter().enumerate() {
            inverse.set(arrival.source.into(), slot, usize::from(arrival.twists - arrival.twist));
        }
        inverse
    }

    pub(crate) fn power(&self, exponent: &BigInt) -> Self {
        let base = if exponent.sign() == Sign::Minus { self.inverse() } else { self.clone() };
        let times = exponent.magnitude();
        let Some(top_bit) = times.bits().checked_sub(1) else { return base.then(&base.inverse()) };
        let mut power = base.clone();
        for bit in (0..top_bit).rev() {
            power = power.then(&power);
            if times.bit(bit) {
                power = power.then(&base);
            }
        }
        power
    }

    /// The cycles of the slots that it changes. Each lists the slots in the order that a piece visits them.
    pub(crate) fn cycles(&self) -> Vec<Vec<usize>> {
        let onward = self.inverse();
        let mut seen = vec![false; self.0.len()];
        let mut cycles = Vec::new();
        for first in (0..self.0.len()).filter(|&slot| self.changes(slot)) {
            let mut cycle = Vec::new();
            let mut slot = first;
            while !seen[slot] {
                seen[slot] = true;
                cycle.push(slot);
                slot = onward.source(slot);
            }
            if !cycle.is_empty() {
                cycles.push(cycle);
            }
        }
        cycles
    }

    /// The least positive power that changes nothing.
    pub(crate) fn order(&self) -> BigUint {
        let mut order = BigUint::from(1u8);
        for cycle in self.cycles() {
            let twists = usize::from(self.0[cycle[0]].twists);
            let twist_per_lap: usize = cycle.iter().map(|&slot| self.twist(slot)).sum();
            let laps = twists / twists.gcd(&twist_per_lap);
            order = order.lcm(&(cycle.len() * laps).into());
        }
        order
    }
}
