//! Finds 3-cycles where short sequences overlap too much for a commutator to be one, as on deep-cut puzzles.
//!
//! It is an evolutionary search. Products, commutators and powers of known sequences give ones with an ever smaller
//! *support*, which here is the number of pieces that they move, leaving out the orbits that are solved later.

use std::collections::BTreeMap;

use deosil_base::Stop;
use fastrand::Rng;

use super::invariant::Invariant;
use crate::board::Orbit;
use crate::perm::{Perm, compose, cycle_lengths};
use crate::short::element::Element;
use crate::short::job::Job;
use crate::short::words::{Word, capped_lcm};

/// The cycles that are handed on. More add only longer ones, and fewer may not have every cycle as a conjugate.
const MAX_CYCLES: usize = 400;
/// Longer sequences are dropped. More solves harder puzzles, slowly and with solutions of little use. A table keeps
/// lengths in 16 bits.
const MAX_LENGTH: usize = 20_000;
/// The sequences that are kept for each support. More vary the parents, and fewer keep them short.
const KEPT_A_SUPPORT: usize = 4;
/// A sequence is dropped if it is so many times as long as one of smaller support. More keeps parents that lead
/// nowhere, and less loses those that might lead to a shorter cycle.
const DOMINANCE: usize = 2;
/// A random sequence is at most 1, 2, 4 or 8 turns, with equal chances. More scales reach further across a large
/// puzzle, and make children longer.
const LENGTH_SCALES: u32 = 4;
/// A child's order is divided by each of these, to give a power whose cycles all have that length. Larger primes would
/// leave cycles that are further from a 3-cycle.
const SMALL_PRIMES: [i64; 3] = [2, 3, 5];

/// The work of one child: once, for each point and for each of its turns.
const CHILD_WORK: usize = 600;
const POINT_WORK: usize = 20;
const TURN_WORK: usize = 12;

/// How a child is made from parents `a` and `b` and a random sequence `s`.
#[derive(Clone, Copy)]
enum Operator {
    /// `[a, s]`
    CommutatorWithRandom,
    /// `a s b s'`
    Product,
    /// `[a, s b s']`
    Commutator,
    /// `s`
    Random,
}

/// One is drawn for each child. Commutators shrink the support fastest but double the length, and random sequences
/// keep new short ones coming.
const OPERATORS: [Operator; 8] = [
    Operator::CommutatorWithRandom,
    Operator::CommutatorWithRandom,
    Operator::Product,
    Operator::Commutator,
    Operator::Commutator,
    Operator::Commutator,
    Operator::Random,
    Operator::Random,
];

/// Some 3-cycles of the orbit of this number, shortest first. They may disturb the orbits that are solved later, but
/// not their invariants.
pub(super) fn breed(job: Job<'_>, is_later: &[bool], orbit: usize, rng: &mut Rng) -> Result<Vec<Word>, Stop> {
    let Job { board, algebra, work, budget, .. } = job;
    let orbit = &board.orbits[orbit];
    let pieces: Vec<usize> = board.orbits_except(is_later).flat_map(Orbit::first_points).collect();
    let invariants = Invariant::all(board, is_later);
    let mut population = Population::default();
    let mut cycles = Vec::new();
    let mut spent = 0u64;
    while (spent as f64) < work {
        budget.check()?;
        let child = population.child(job, rng);
        spent += (CHILD_WORK + POINT_WORK * board.points() + TURN_WORK * child.word.len()) as u64;
        for exponent in exponents(&child.perm, rng) {
            let length = exponent * child.word.len();
            if length > MAX_LENGTH {
                continue;
            }
            let perm = power(&child.perm, exponent);
            if !displaces_a_piece(&perm, orbit) {
                continue;
            }
            let support = pieces.iter().filter(|&&point| usize::from(perm[point]) != point).count();
            let is_cycle = support == 3
                && has_three_cycle(&perm, orbit)
                && invariants.iter().all(|invariant| invariant.change(&perm, &board.goal) == 0);
            if !is_cycle && population.dominates(support, length) {
                continue;
            }
            let word = algebra.tidy(child.word.repeat(exponent));
            if is_cycle {
                cycles.push(word.clone());
            }
            population.insert(support, Element { word, perm });
        }
    }
    cycles.sort_by_key(Vec::len);
    cycles.truncate(MAX_CYCLES);
    Ok(cycles)
}

/// For each support, the shortest sequences that displace a piece of the orbit, in rising order. No list is empty.
#[derive(Default)]
struct Population(BTreeMap<usize, Vec<Element>>);

impl Population {
    fn child(&self, job: Job<'_>, rng: &mut Rng) -> Element {
        let algebra = job.algebra;
        let longest = 1 << rng.u32(..LENGTH_SCALES);
        let random = Element::random(algebra, &job.board.turns, longest, rng);
        let operator = OPERATORS[rng.u32(..OPERATORS.len() as u32) as usize];
        let a = self.parent(rng);
        let b = self.parent(rng);
        let (Some(a), Some(b)) = (a, b) else { return random };
        match operator {
            Operator::CommutatorWithRandom => a.commutator(&random, algebra),
            Operator::Product => a.then(&random.conjugate(b, algebra), algebra),
            Operator::Commutator => a.commutator(&random.conjugate(b, algebra), algebra),
            Operator::Random => random,
        }
    }

    /// A tournament of two: it has the smaller of two random supports.
    fn parent(&self, rng: &mut Rng) -> Option<&Element> {
        let supports = self.0.len().max(1);
        let one = rng.usize(..supports);
        let other = rng.usize(..supports);
        let members = self.0.values().nth(one.min(other))?;
        Some(&members[rng.usize(..members.len())])
    }

    /// Whether a member has a smaller `support`, and is much shorter than `length`.
    fn dominates(&self, support: usize, length: usize) -> bool {
        self.0.range(..support).any(|(_, members)| DOMINANCE * members[0].word.len() <= length)
    }

    /// Adds `element`, and drops what is then dominated.
    fn insert(&mut self, support: usize, element: Element) {
        let members = self.0.entry(support).or_default();
        let place = members.partition_point(|other| other.word.len() < element.word.len());
        members.insert(place, element);
        members.truncate(KEPT_A_SUPPORT);
        let shortest = members[0].word.len();
        self.0.retain(|&other, members| other <= support || members[0].word.len() < DOMINANCE * shortest);
    }
}

/// Whether some piece of `orbit` leaves its slot, and is not only twisted.
fn displaces_a_piece(perm: &[u16], orbit: &Orbit) -> bool {
    orbit.first_points().any(|first| !(first..first + orbit.twists).contains(&perm[first].into()))
}

/// Whether three pieces' worth of the points of `orbit` go round in threes, so that the pieces come back untwisted.
fn has_three_cycle(perm: &[u16], orbit: &Orbit) -> bool {
    cycle_lengths(&orbit.local(perm)).filter(|&length| length == 3).count() == orbit.twists
}

/// 1, and some powers that bring some of the cycles of `perm` back to rest.
fn exponents(perm: &[u16], rng: &mut Rng) -> Vec<usize> {
    let mut lengths: Vec<usize> = cycle_lengths(perm).filter(|&length| length > 1).collect();
    lengths.sort_unstable();
    lengths.dedup();
    let order = capped_lcm(lengths.iter().copied());
    let mut exponents = vec![1];
    for prime in SMALL_PRIMES {
        if order % prime == 0 && order / prime <= MAX_LENGTH as i64 {
            exponents.push((order / prime) as usize);
        }
    }
    if let Some(length) = rng.choice(lengths)
        && length <= MAX_LENGTH
    {
        exponents.push(length);
    }
    exponents.sort_unstable();
    exponents.dedup();
    exponents
}

/// By repeated squaring. The `exponent` is at least 1.
fn power(perm: &[u16], exponent: usize) -> Perm {
    let mut power = perm.to_vec();
    for bit in (0..exponent.ilog2()).rev() {
        power = compose(&power, &power);
        if (exponent >> bit) & 1 == 1 {
            power = compose(&power, perm);
        }
    }
    power
}
