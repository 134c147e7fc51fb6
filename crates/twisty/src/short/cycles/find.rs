//! Finds sequences that cycle three pieces and leave alone all others that matter.
//!
//! If two sequences have just one piece in common, their commutator is such a cycle. Where short conjugates are too
//! large for that, powers and commutators breed sequences that move ever fewer pieces.

use std::collections::BTreeMap;

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::core::Dial;
use crate::perm::{Perm, compose, cycle_lengths, inverse};
use crate::short::board::Board;
use crate::short::words::{Algebra, Word, product};

/// The cycles that are kept for each orbit. Their conjugates give all the others.
const MAX_SEEDS: usize = 4000;
const MAX_LENGTH: usize = 20_000;
/// The sequences that are kept for each number of pieces moved.
const LITTER: usize = 4;

#[derive(Clone)]
struct Sequence {
    word: Word,
    perm: Perm,
}

pub(super) struct Finder<'a> {
    board: &'a Board,
    algebra: &'a Algebra,
    /// The first point of each piece that matters.
    pieces: Vec<usize>,
    /// What must be kept of the other orbits.
    dials: Vec<Dial>,
    budget: &'a Budget,
}

impl<'a> Finder<'a> {
    /// Sequences may disturb the orbits that are mended later.
    pub(super) fn new(board: &'a Board, algebra: &'a Algebra, is_later: &[bool], budget: &'a Budget) -> Self {
        let orbits = board.orbits.iter().zip(is_later).filter(|(_, is_later)| !**is_later);
        let pieces = orbits.flat_map(|(orbit, _)| orbit.points.clone().step_by(orbit.twists)).collect();
        Self { board, algebra, pieces, dials: Dial::all(board, is_later), budget }
    }

    /// For each of `orbits`, the commutators of a turn with a conjugate of a turn that are 3-cycles there.
    pub(super) fn commutators(
        &self,
        orbits: &[usize],
        work: f64,
        rng: &mut Rng,
    ) -> Result<Vec<Vec<Word>>, Stop> {
        let Self { board, algebra, pieces, budget, .. } = self;
        let support = |perm: &Perm| -> Vec<u64> {
            let bits = |firsts: &[usize]| {
                firsts
                    .iter()
                    .rev()
                    .fold(0, |bits, &point| bits << 1 | u64::from(usize::from(perm[point]) != point))
            };
            pieces.chunks(64).map(bits).collect()
        };
        let turns = || 0..algebra.turns() as u16;
        let supports: Vec<Vec<u64>> = board.turns.iter().map(support).collect();
        let mut pairs: Vec<[u16; 2]> = turns()
            .flat_map(|a| turns().filter(move |&b| !algebra.commute(a, b)).map(move |b| [a, b]))
            .take(1 << 20)
            .collect();
        rng.shuffle(&mut pairs);
        let mut seeds = vec![Vec::new(); board.orbits.len()];
        let tries =
            (4.0 * work) as usize / (100 + 3 * board.points() + supports.len() * (3 + pieces.len() / 64));
        let singles = turns().map(|turn| vec![turn]);
        let conjugates = pairs.iter().map(|&[outer, inner]| algebra.conjugate(&[outer], &[inner]));
        let deeper = std::iter::repeat_with(|| {
            algebra.conjugate(&[(); 2].map(|()| rng.u16(turns())), &[rng.u16(turns())])
        });
        for word in singles.chain(conjugates).chain(deeper.take(pairs.len())).take(tries.max(supports.len()))
        {
            budget.check()?;
            let own = support(&product(&board.turns, &word));
            for (turn, other) in turns().zip(&supports) {
                let shared = || own.iter().zip(other).map(|(a, b)| a & b);
                if shared().map(u64::count_ones).sum::<u32>() != 1 {
                    continue;
                }
                let piece = shared()
                    .enumerate()
                    .map(|(at, bits)| if bits == 0 { 0 } else { 64 * at + bits.trailing_zeros() as usize })
                    .sum::<usize>();
                let found =
                    &mut seeds[board.orbits.partition_point(|orbit| orbit.points.end <= pieces[piece])];
                if found.len() < MAX_SEEDS.min(MAX_SEEDS * 20 / board.orbits.len()) {
                    found.push(algebra.commutator(&word, &[turn]));
                }
            }
        }
        // A piece that is only twisted gives no cycle.
        for (orbit, words) in board.orbits.iter().zip(&mut seeds).filter(|(orbit, _)| orbit.twists > 1) {
            let turns: Vec<Perm> = board.turns.iter().map(|turn| orbit.local(turn)).collect();
            words.retain(|word| moved(&product(&turns, word)) == 3 * orbit.twists);
        }
        Ok(orbits.iter().map(|&at| std::mem::take(&mut seeds[at])).collect())
    }

    /// Keeps the shortest sequences that move a piece of `orbit`, for each number of pieces that they move in all.
    pub(super) fn breed(&self, orbit: usize, work: f64, rng: &mut Rng) -> Result<Vec<Word>, Stop> {
        let Self { board, algebra, pieces, dials, budget } = self;
        let orbit = &board.orbits[orbit];
        let mut litters: BTreeMap<usize, Vec<Sequence>> = BTreeMap::new();
        let (mut spent, mut cycles) = (0, Vec::new());
        let random = |longest: usize, rng: &mut Rng| {
            let word = algebra.tidy(
                (0..rng.usize(1..=longest)).map(|_| rng.u16(..algebra.turns() as u16)).collect::<Word>(),
            );
            Sequence { perm: product(&board.turns, &word), word }
        };
        let conjugate =
            |outer: &Sequence, inner: &Perm| compose(&compose(&outer.perm, inner), &inverse(&outer.perm));
        while (spent as f64) < work {
            budget.check()?;
            let parent = |rng: &mut Rng| {
                let litter = litters
                    .values()
                    .nth(rng.usize(..litters.len().max(1)).min(rng.usize(..litters.len().max(1))));
                litter.map(|litter| &litter[rng.usize(..litter.len())])
            };
            let setup = random(1 << rng.u32(..4), rng);
            let child = match (rng.u32(..8), parent(rng), parent(rng)) {
                (0 | 1, Some(a), _) => Sequence {
                    word: algebra.commutator(&a.word, &setup.word),
                    perm: compose(&conjugate(a, &setup.perm), &inverse(&setup.perm)),
                },
                (kind @ 2..=5, Some(a), Some(b)) => {
                    let (word, perm) = (algebra.conjugate(&setup.word, &b.word), conjugate(&setup, &b.perm));
                    match kind {
                        2 => Sequence {
                            word: algebra.tidy([&a.word[..], &word].concat()),
                            perm: compose(&a.perm, &perm),
                        },
                        _ => Sequence {
                            word: algebra.commutator(&a.word, &word),
                            perm: compose(&conjugate(a, &perm), &inverse(&perm)),
                        },
                    }
                }
                _ => setup,
            };
            spent += 600 + 20 * board.points() + 12 * child.word.len();
            for exponent in exponents(&child.perm, rng) {
                let (perm, length) = (power(&child.perm, exponent), exponent * child.word.len());
                let size = pieces.iter().filter(|&&point| usize::from(perm[point]) != point).count();
                let travels = orbit
                    .points
                    .clone()
                    .step_by(orbit.twists)
                    .any(|point| !(point..point + orbit.twists).contains(&perm[point].into()));
                // Something is gained only if no sequence that moves as few pieces is much shorter.
                let is_beaten = litters.range(..size).any(|(_, litter)| 2 * litter[0].word.len() <= length);
                let is_cycle = size == 3
                    && cycle_lengths(&orbit.local(&perm)).filter(|&length| length == 3).count()
                        == orbit.twists
                    && dials.iter().all(|dial| dial.turned_by(&perm, &board.goal) == 0);
                if !travels || length > MAX_LENGTH || (is_beaten && !is_cycle) {
                    continue;
                }
                let word = algebra.tidy(child.word.repeat(exponent));
                if is_cycle {
                    cycles.push(word.clone());
                }
                let litter = litters.entry(size).or_default();
                litter.insert(
                    litter.partition_point(|other| other.word.len() < word.len()),
                    Sequence { word, perm },
                );
                litter.truncate(LITTER);
                let shortest = litter[0].word.len();
                litters.retain(|&other, litter| other <= size || litter[0].word.len() < 2 * shortest);
            }
        }
        cycles.sort_by_key(Vec::len);
        cycles.truncate(MAX_SEEDS / 10);
        Ok(cycles)
    }
}

fn moved(perm: &[u16]) -> usize {
    (0..).zip(perm).filter(|(point, image)| point != *image).count()
}

/// Powers that put some of the cycles to rest.
fn exponents(perm: &[u16], rng: &mut Rng) -> Vec<usize> {
    let mut lengths: Vec<usize> = cycle_lengths(perm).filter(|&length| length > 1).collect();
    lengths.sort_unstable();
    lengths.dedup();
    let order = lengths.iter().fold(1, |order, &length| num_integer::lcm(order, length).min(1 << 40));
    let mut exponents: Vec<usize> = [2, 3, 5]
        .into_iter()
        .filter(|prime| order % prime == 0)
        .map(|prime| order / prime)
        .chain([1])
        .chain(rng.choice(lengths))
        .collect();
    exponents.sort_unstable();
    exponents.dedup();
    exponents.retain(|&exponent| exponent <= MAX_LENGTH);
    exponents
}

fn power(perm: &[u16], exponent: usize) -> Perm {
    (0..exponent.ilog2()).rev().fold(perm.to_vec(), |power, bit| {
        let square = compose(&power, &power);
        if exponent >> bit & 1 == 1 { compose(&square, perm) } else { square }
    })
}
