//! Finds 3-cycles directly: if two sequences move just one piece in common, their commutator cycles three.
//!
//! One of the two is a turn. The other is a turn, or a conjugate of one by one or two more.

use deosil_base::Stop;
use fastrand::Rng;

use crate::board::{Board, Orbit};
use crate::perm::Perm;
use crate::short::job::Job;
use crate::short::words::{Algebra, Word, product};

/// The cycles that are kept for one orbit, and for all together. With more, fewer of the others need a setup, but
/// tables take longer to build. A table numbers them and their inverses in 15 bits.
const MAX_CYCLES_AN_ORBIT: usize = 4000;
const MAX_CYCLES: usize = 20 * MAX_CYCLES_AN_ORBIT;
/// The most pairs of turns that are listed for conjugates. More take memory, and fewer miss those of the later turns.
const MAX_PAIRS: usize = 1 << 20;

/// The work of trying one sequence: once, for each point, for each turn that it is compared with, and for each 64
/// pieces in that comparison. All are in these parts of a nanosecond.
const SEQUENCE_WORK: usize = 100;
const POINT_WORK: usize = 3;
const TURN_WORK: usize = 3;
const BLOCK_WORK: usize = 1;
const PARTS_A_NANOSECOND: f64 = 4.0;

/// A bit for each piece that matters, which is set if a sequence moves it.
struct Support(Vec<u64>);

impl Support {
    const BLOCK: usize = u64::BITS as usize;

    /// `pieces` has the first point of each piece that matters.
    fn new(perm: &[u16], pieces: &[usize]) -> Self {
        let block = |pieces: &[usize]| {
            let mut bits = 0;
            for (bit, &point) in pieces.iter().enumerate() {
                bits |= u64::from(usize::from(perm[point]) != point) << bit;
            }
            bits
        };
        Self(pieces.chunks(Self::BLOCK).map(block).collect())
    }

    /// The number of the piece that both move, if there is just one.
    #[inline]
    fn only_common_piece(&self, other: &Self) -> Option<usize> {
        let common = || self.0.iter().zip(&other.0).map(|(a, b)| a & b);
        if common().map(u64::count_ones).sum::<u32>() != 1 {
            return None;
        }
        let (block, bits) = common().enumerate().find(|&(_, bits)| bits != 0)?;
        Some(Self::BLOCK * block + bits.trailing_zeros() as usize)
    }
}

/// For each of `orbits`, some commutators that are 3-cycles there. They may disturb the orbits that are solved later.
pub(super) fn commutators(
    job: Job<'_>,
    is_later: &[bool],
    orbits: &[usize],
    rng: &mut Rng,
) -> Result<Vec<Vec<Word>>, Stop> {
    let Job { board, algebra, work, budget, .. } = job;
    let pieces: Vec<usize> = board.orbits_except(is_later).flat_map(Orbit::first_points).collect();
    let turn_supports: Vec<Support> = board.turns.iter().map(|turn| Support::new(turn, &pieces)).collect();
    let sequences = Sequences::new(algebra, rng);

    let comparison_work = TURN_WORK + BLOCK_WORK * (pieces.len() / Support::BLOCK);
    let try_work = SEQUENCE_WORK + POINT_WORK * board.points() + algebra.turns() * comparison_work;
    let affordable = (PARTS_A_NANOSECOND * work) as u64 / try_work as u64;
    let tries = affordable.clamp(algebra.turns() as u64, sequences.count() as u64) as usize;

    let most = MAX_CYCLES_AN_ORBIT.min(MAX_CYCLES / board.orbits.len());
    let mut found = vec![Vec::new(); board.orbits.len()];
    for number in 0..tries {
        let word = sequences.get(number, rng);
        budget.check()?;
        let support = Support::new(&product(&board.turns, &word), &pieces);
        for (turn, turn_support) in algebra.all_turns().zip(&turn_supports) {
            let Some(piece) = support.only_common_piece(turn_support) else { continue };
            let orbit = board.orbits.partition_point(|orbit| orbit.points.end <= pieces[piece]);
            if found[orbit].len() < most {
                found[orbit].push(algebra.commutator(&word, &[turn]));
            }
        }
    }
    let cycles = |&at: &usize| only_cycles(board, &board.orbits[at], std::mem::take(&mut found[at]));
    Ok(orbits.iter().map(cycles).collect())
}

/// If the common piece is only twisted, the commutator is no cycle.
fn only_cycles(board: &Board, orbit: &Orbit, mut commutators: Vec<Word>) -> Vec<Word> {
    if orbit.twists > 1 {
        let turns: Vec<Perm> = board.turns.iter().map(|turn| orbit.local(turn)).collect();
        commutators.retain(|word| moved_points(&product(&turns, word)) == 3 * orbit.twists);
    }
    commutators
}

fn moved_points(perm: &[u16]) -> usize {
    perm.iter().enumerate().filter(|&(point, &image)| usize::from(image) != point).count()
}

/// What is tried against each turn, shortest first: the turns, their conjugates by one turn, and as many random
/// conjugates by two.
struct Sequences<'a> {
    algebra: &'a Algebra,
    /// Turns that do not commute, in a random order.
    pairs: Vec<[u16; 2]>,
}

impl<'a> Sequences<'a> {
    fn new(algebra: &'a Algebra, rng: &mut Rng) -> Self {
        let all = algebra.all_turns().flat_map(|a| algebra.all_turns().map(move |b| [a, b]));
        let mut pairs: Vec<[u16; 2]> = all.filter(|&[a, b]| !algebra.commute(a, b)).take(MAX_PAIRS).collect();
        rng.shuffle(&mut pairs);
        Self { algebra, pairs }
    }

    fn count(&self) -> usize {
        self.algebra.turns() + 2 * self.pairs.len()
    }

    fn get(&self, number: usize, rng: &mut Rng) -> Word {
        let algebra = self.algebra;
        if number < algebra.turns() {
            vec![number as u16]
        } else if let Some(&[outer, inner]) = self.pairs.get(number - algebra.turns()) {
            algebra.conjugate(&[outer], &[inner])
        } else {
            let outer = [algebra.random_turn(rng), algebra.random_turn(rng)];
            algebra.conjugate(&outer, &[algebra.random_turn(rng)])
        }
    }
}
