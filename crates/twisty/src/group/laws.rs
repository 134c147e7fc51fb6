//! The laws that a person can check by counting: sums of twists, and parities.

use std::ops::Deref;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::compile::{SlotOrbit, slot_orbits};
use crate::model::{Label, Puzzle, State};
use crate::perm::{Perm, identity, is_odd};

/// Something that no move changes.
pub(crate) struct Law {
    pub(crate) sentence: String,
    /// One in so many arrangements obeys it: the index of the subgroup that it defines.
    pub(crate) index: usize,
}

/// `P` is a borrowed or an owned puzzle.
pub(crate) struct Laws<P> {
    puzzle: P,
    pub(crate) orbits: Vec<SlotOrbit>,
    /// For each orbit: every generator changes the sum of its twists by a multiple of this.
    twist_sums: Vec<usize>,
    /// For each orbit, the generators that permute it oddly, as bits.
    odd_generators: Vec<BigUint>,
}

impl<P: Deref<Target = Puzzle>> Laws<P> {
    pub(crate) fn new(puzzle: P) -> Self {
        let orbits = slot_orbits(&puzzle);
        let generators = puzzle.generator_transforms();
        let mut twist_sums = Vec::new();
        let mut odd_generators = Vec::new();
        for SlotOrbit { slots, .. } in &orbits {
            let sums = generators
                .iter()
                .map(|generator| slots.iter().map(|&slot| generator.twist(slot)).sum::<usize>());
            twist_sums.push(sums.fold(puzzle.set_of(slots[0]).twists, |all, sum| all.gcd(&sum)));
            let mut odd = BigUint::ZERO;
            for (bit, generator) in generators.iter().enumerate() {
                let shuffle: Perm = slots
                    .iter()
                    .map(|&slot| slots.partition_point(|&other| other < generator.source(slot)) as u16)
                    .collect();
                odd.set_bit(bit as u64, is_odd(&shuffle));
            }
            odd_generators.push(odd);
        }
        Self { puzzle, orbits, twist_sums, odd_generators }
    }

    pub(crate) fn in_words(&self) -> Vec<Law> {
        let mut laws = Vec::new();
        for (at, orbit) in self.orbits.iter().enumerate().filter(|(_, orbit)| orbit.slots.len() > 1) {
            let place = self.place(&[at]);
            let step = orbit.twist_step;
            if step > 1 {
                let is_fixed = step == self.puzzle.set_of(orbit.slots[0]).twists;
                let change = if is_fixed {
                    "as it left".to_owned()
                } else {
                    format!("twisted by a multiple of {step}")
                };
                let sentence = format!("In {place}, a piece always returns to its slot {change}.");
                // The twists of the orbit are counted with this in mind already.
                laws.push(Law { sentence, index: 1 });
            }
            let modulus = self.twist_sums[at];
            if modulus > step {
                let sentence = format!("In {place}, the sum of the twists never changes, modulo {modulus}.");
                laws.push(Law { sentence, index: modulus / step });
            }
        }
        for law in self.parity_laws(|orbit| self.orbits[orbit].slots.len() > 1) {
            let together = if law.len() > 1 { ", taken together," } else { "," };
            let place = self.place(&law);
            let sentence =
                format!("In {place}{together} the pieces are always an even number of swaps from the goal.");
            laws.push(Law { sentence, index: 2 });
        }
        laws
    }

    /// A law that keeps `state` from `goal`. Both have the same labels in each orbit.
    pub(crate) fn broken(&self, state: &State, goal: &State) -> Option<String> {
        for (at, SlotOrbit { slots, .. }) in self.orbits.iter().enumerate() {
            let modulus =
                slots.iter().fold(self.twist_sums[at], |all, &slot| all.gcd(&state.0[slot].modulus.into()));
            let [own, wanted] = [state, goal].map(|state| {
                slots.iter().map(|&slot| usize::from(state.0[slot].twist)).sum::<usize>() % modulus
            });
            if own != wanted {
                let place = self.puzzle.places_in_words(slots);
                return Some(format!(
                    "in {place}, the twists add up to {own} modulo {modulus} and the goal's to {wanted}, and no move changes that sum"
                ));
            }
        }
        let differences: Vec<Option<bool>> = (0..self.orbits.len())
            .map(|at| Some(self.parity(at, state)? != self.parity(at, goal)?))
            .collect();
        let is_broken =
            |law: &Vec<usize>| law.iter().filter(|&&at| differences[at] == Some(true)).count() % 2 == 1;
        let law = self.parity_laws(|at| differences[at].is_some()).into_iter().find(is_broken)?;
        let together = if law.len() > 1 { ", taken together," } else { "," };
        Some(format!(
            "in {}{together} the pieces are an odd number of swaps from the goal, and every move makes an even number",
            self.puzzle.places_in_words(&self.slots_of(&law))
        ))
    }

    /// If every generator is odd in some orbit of distinct pieces: whether solutions take an odd number of steps.
    pub(crate) fn has_odd_length(&self, state: &State, goal: &State) -> Option<bool> {
        let mut orbits = (0..self.orbits.len())
            .filter(|&at| self.odd_generators[at].count_ones() == self.puzzle.generators.len() as u64);
        orbits.find_map(|at| Some(self.parity(at, state)? != self.parity(at, goal)?))
    }

    /// Whether sorting an orbit's labels takes an odd number of swaps. With two alike it could take either.
    fn parity(&self, orbit: usize, state: &State) -> Option<bool> {
        let labels: Vec<Label> = self.orbits[orbit].slots.iter().map(|&slot| state.0[slot].label).collect();
        let mut order = identity(labels.len());
        order.sort_by_key(|&at| labels[usize::from(at)]);
        let has_alike =
            order.windows(2).any(|pair| labels[usize::from(pair[0])] == labels[usize::from(pair[1])]);
        if has_alike { None } else { Some(is_odd(&order)) }
    }

    /// Independent sets of `usable` orbits on which, taken together, every generator is even.
    fn parity_laws(&self, usable: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        /// A row of a Gaussian elimination modulo 2: some orbits, and the generators that are odd on them together.
        struct Row {
            orbits: BigUint,
            odd: BigUint,
        }
        let mut rows: Vec<Row> = Vec::new();
        let mut laws = Vec::new();
        for orbit in (0..self.orbits.len()).filter(|&orbit| usable(orbit)) {
            let mut sum =
                Row { orbits: BigUint::from(1u8) << orbit, odd: self.odd_generators[orbit].clone() };
            for row in &rows {
                let pivot = row.odd.bits() - 1;
                if sum.odd.bit(pivot) {
                    sum.odd ^= &row.odd;
                    sum.orbits ^= &row.orbits;
                }
            }
            if sum.odd == BigUint::ZERO {
                // Only an orbit that began a row can be in the sum, and it is that row's last.
                let earlier = rows.iter().map(|row| row.orbits.bits() as usize - 1);
                laws.push(earlier.chain([orbit]).filter(|&member| sum.orbits.bit(member as u64)).collect());
            } else {
                rows.push(sum);
            }
        }
        laws
    }

    fn place(&self, orbits: &[usize]) -> String {
        self.puzzle.slots_in_words(&self.slots_of(orbits))
    }

    fn slots_of(&self, orbits: &[usize]) -> Vec<usize> {
        let mut slots: Vec<usize> =
            orbits.iter().flat_map(|&orbit| self.orbits[orbit].slots.iter().copied()).collect();
        slots.sort_unstable();
        slots
    }
}
