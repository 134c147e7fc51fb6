//! Decides in what order orbits are solved. A *tier* is some orbits that can be solved in any order among themselves.
//!
//! The cycles of the last tier must leave everything else alone. Those of an earlier tier may disturb the later ones,
//! which makes them far shorter and easier to find: `[R, U]` cycles three edges of a cube whose corners can wait. So
//! the tiers are found from the last to the first.

use std::sync::Arc;

use deosil_base::Stop;
use fastrand::Rng;

use super::breed::breed;
use super::commutators::commutators;
use super::table::CycleTable;
use crate::board::Board;
use crate::short::job::{Job, in_parallel};
use crate::short::words::Word;

/// A cycle can usually be chosen to place two pieces, but seldom three.
pub(super) const PIECES_A_CYCLE: usize = 2;
/// Cycles of a greater mean length are worth another search. More settles for long ones, and less builds tables again
/// that cannot be bettered.
const SHORT_ENOUGH: f64 = 12.5;
/// An orbit is left for an earlier tier if its cycles are so many times as long as this tier's best. More accepts
/// long cycles, and less makes more tiers, each with a search of its own.
const MAX_LENGTH_RATIO: f64 = 1.3;
/// An orbit with fewer pieces stays in the core, where it costs only a few bits.
const LEAST_PIECES: usize = 4;

/// The turns that each bit of the core is taken to cost. More prefers long cycles to a larger core, and less the
/// reverse.
const TURNS_A_CORE_BIT: f64 = 0.5;
/// Beyond so many bits a ladder may fail, and each further bit costs about so many turns in Minkwitz's table. With
/// more bits or fewer turns, tiers are chosen whose core is hard. The other way, very long cycles replace a fair core.
const EASY_CORE_BITS: f64 = 45.0;
const TURNS_A_HARD_BIT: f64 = 200.0;

/// The cycles of each of its orbits. There is at least one.
pub(super) type Tier = Vec<Arc<CycleTable>>;

/// The tier that is solved last comes first.
#[derive(Default)]
pub(super) struct Tiers(pub(super) Vec<Tier>);

impl Tiers {
    /// Keeps the last tiers as far as they are good enough, and searches anew for the others, each with the job's work.
    pub(super) fn improved(&self, job: Job<'_>, rng: &mut Rng) -> Result<Self, Stop> {
        let board = job.board;
        let is_good = |tier: &&Tier| tier.iter().all(|table| table.mean_length <= SHORT_ENOUGH);
        let mut tiers = Self(self.0.iter().take_while(is_good).cloned().collect());
        let mut room = job.budget.memory();
        loop {
            let is_later = tiers.is_cycled(board);
            let orbits = orbits_to_search(board, &is_later, room);
            let mut tier = find_tables(job, &is_later, &orbits, rng)?;
            let Some(best) = tier.iter().map(|table| table.mean_length).min_by(f64::total_cmp) else {
                return Ok(tiers);
            };
            let longest = (MAX_LENGTH_RATIO * best).min(SHORT_ENOUGH.max(best));
            tier.retain(|table| table.mean_length <= longest);
            room -= tier.iter().map(|table| CycleTable::bytes(&table.orbit)).sum::<usize>();
            tiers.0.push(tier);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn in_solving_order(&self) -> impl Iterator<Item = &Tier> {
        self.0.iter().rev()
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = &CycleTable> {
        self.0.iter().flatten().map(AsRef::as_ref)
    }

    /// Whether each orbit is in a tier.
    pub(super) fn is_cycled(&self, board: &Board) -> Vec<bool> {
        let mut is_cycled = vec![false; board.orbits.len()];
        for table in self.tables() {
            is_cycled[table.orbit_number] = true;
        }
        is_cycled
    }

    /// Whether each orbit is still cycled, once the core has taken as many as keep it within `core_bits`. It takes
    /// those of the earliest tier first, and among them those whose cycles cost the most turns for each bit.
    pub(super) fn is_cycled_beside_core(&self, board: &Board, core_bits: f64) -> Vec<bool> {
        let mut is_cycled = self.is_cycled(board);
        let mut bits_left = core_bits - self.least_core_bits(board);
        let bits = |table: &CycleTable| table.orbit.bits(&board.goal);
        let turns_a_bit = |table: &CycleTable| table.turns_for_all_pieces() / bits(table);
        for tier in self.in_solving_order() {
            let mut tables = tier.clone();
            tables.sort_by(|a, b| turns_a_bit(b).total_cmp(&turns_a_bit(a)));
            for table in &tables {
                if bits(table) <= bits_left {
                    bits_left -= bits(table);
                    is_cycled[table.orbit_number] = false;
                }
            }
            // This tier's cycles would undo what the core did for later ones.
            if tier.iter().any(|table| is_cycled[table.orbit_number]) {
                break;
            }
        }
        is_cycled
    }

    /// About how long a solution would be.
    pub(super) fn cost(&self, board: &Board) -> f64 {
        let cycles: f64 =
            self.tables().map(|table| table.turns_for_all_pieces() / PIECES_A_CYCLE as f64).sum();
        let bits = self.least_core_bits(board);
        cycles + TURNS_A_CORE_BIT * bits + TURNS_A_HARD_BIT * (bits - EASY_CORE_BITS).max(0.0)
    }

    /// The size of the orbits that are in no tier.
    fn least_core_bits(&self, board: &Board) -> f64 {
        board.orbits_except(&self.is_cycled(board)).map(|orbit| orbit.bits(&board.goal)).sum()
    }
}

/// The numbers of the orbits that have no tier yet, as far as their tables fit in `room` bytes.
fn orbits_to_search(board: &Board, is_later: &[bool], mut room: usize) -> Vec<usize> {
    let mut numbers = Vec::new();
    for (number, orbit) in board.orbits.iter().enumerate() {
        let bytes = CycleTable::bytes(orbit);
        if !is_later[number] && orbit.pieces() >= LEAST_PIECES && bytes <= room {
            room -= bytes;
            numbers.push(number);
        }
    }
    numbers
}

/// The tables of those of `orbits` whose cycles are found. They are bred only if no orbit has plain commutators.
fn find_tables(job: Job<'_>, is_later: &[bool], orbits: &[usize], rng: &mut Rng) -> Result<Tier, Stop> {
    if !orbits.is_empty() {
        let tables = build_tables(job, orbits, &commutators(job, is_later, orbits, rng)?)?;
        if !tables.is_empty() {
            return Ok(tables);
        }
    }
    let seed = rng.u64(..);
    let cycles = in_parallel(orbits.len(), job.budget, |at| {
        let work = job.work * job.budget.threads() as f64 / orbits.len() as f64;
        let mut rng = Rng::with_seed(seed.wrapping_add(at as u64));
        breed(Job { work, ..job }, is_later, orbits[at], &mut rng)
    })?;
    build_tables(job, orbits, &cycles)
}

/// `cycles` has some for each of `orbits`.
pub(super) fn build_tables(job: Job<'_>, orbits: &[usize], cycles: &[Vec<Word>]) -> Result<Tier, Stop> {
    let Job { board, algebra, budget, .. } = job;
    let build = |at: usize| CycleTable::new(board, algebra, orbits[at], &cycles[at], budget);
    let tables = in_parallel(orbits.len(), budget, build)?;
    Ok(tables.into_iter().flatten().map(Arc::new).collect())
}
