//! Solves a small core of the puzzle first, and mends all the rest with 3-cycles. The work and the length grow
//! only about as fast as the pieces, so this is what solves the largest puzzles.

mod core;
mod find;
mod insert;
mod table;

use std::sync::{Mutex, PoisonError};

use self::core::Core;
use deosil_base::{Budget, Stop};
use fastrand::Rng;
use insert::Inserter;
use table::Cycles;

use super::board::Board;
use super::ladder::{Ladder, Plan};
use super::sift;
use super::words::{Algebra, Word, after};

/// Cycles longer than this are worth a longer search for shorter ones.
const SHORT_ENOUGH: f64 = 11.0;
/// A cycle mends two pieces, and cancels in part.
const CYCLES_A_PIECE: f64 = 0.3;

/// What serves every position with one goal.
#[derive(Default)]
pub(super) struct Cycler {
    /// For each orbit.
    tables: Vec<Option<Cycles>>,
    searched: f64,
    /// The orbit with the shortest cycles, and much shorter ones for others if it is left for last.
    loose: Option<(usize, Vec<Option<Cycles>>)>,
    /// The core of the orbits that have no table, and its table of last resort.
    fallback: Option<(Core, sift::Table)>,
}

impl Cycler {
    /// A solution, and the length of the opening that the cycles were put into.
    pub(super) fn solve(&mut self, board: &Board, algebra: &Algebra, start: &[u16], work: f64, rng: &mut Rng, budget: &Budget) -> Result<Option<(Word, usize)>, Stop> {
        self.find_tables(board, algebra, work / 2.0, rng, budget)?;
        let mut is_cycled: Vec<bool> = self.tables.iter().map(Option::is_some).collect();
        let mut openings = Vec::new();
        let size = ((work / 1500.0) as usize).min(budget.memory() / 4096).clamp(1 << 10, 1 << 20);
        if self.widen_core(board, &mut is_cycled, (size as f64).log2() * (2.0 + 2.0 * rng.f64())) {
            openings = open(&Core::new(board, algebra, &is_cycled), algebra, start, size, rng, budget)?;
        }
        if openings.is_empty() {
            let (core, table) = fallback(&mut self.fallback, &self.tables, board, algebra);
            openings = open(core, algebra, start, size, rng, budget)?;
            if let Some(start) = core.encode(start).filter(|_| openings.is_empty()) {
                openings.extend(table.solve(&core.board, algebra, &start, work, rng, budget)?);
            }
        }
        Ok(self.complete(board, algebra, start, &openings, work, rng.u64(..), budget))
    }

    /// As [`Cycler::solve`], from the most promising of `openings` that leave nothing but 3-cycles to do.
    #[expect(clippy::too_many_arguments, reason = "they are the parts of one request")]
    pub(super) fn finish(&mut self, board: &Board, algebra: &Algebra, start: &[u16], openings: Vec<Word>, work: f64, rng: &mut Rng, budget: &Budget) -> Option<(Word, usize)> {
        self.tables.iter().flatten().next()?;
        let (core, _) = fallback(&mut self.fallback, &self.tables, board, algebra);
        let promise = |opening: Word| {
            let end = after(start, &board.turns, &opening);
            let cost = |table: &Cycles| {
                let wrong = table.orbit.points.clone().filter(|&point| end[point] != board.goal[point]).count();
                CYCLES_A_PIECE * table.mean_length * (wrong / table.orbit.twists) as f64
            };
            (core.encode(&end)? == core.board.goal).then(|| (opening.len() + self.tables.iter().flatten().map(cost).sum::<f64>() as usize, opening))
        };
        let mut openings: Vec<(usize, Word)> = openings.into_iter().filter_map(promise).collect();
        openings.sort_unstable();
        let openings: Vec<Word> = openings.into_iter().take(16).map(|(_, opening)| opening).collect();
        self.complete(board, algebra, start, &openings, work, rng.u64(..), budget)
    }

    fn find_tables(&mut self, board: &Board, algebra: &Algebra, work: f64, rng: &mut Rng, budget: &Budget) -> Result<(), Stop> {
        self.tables.resize_with(board.orbits.len(), || None);
        let is_wanting = |at: usize| board.orbits[at].pieces() > 3 && self.tables[at].as_ref().is_none_or(|table| table.mean_length > SHORT_ENOUGH);
        let wanting: Vec<usize> = (0..board.orbits.len()).filter(|&at| is_wanting(at)).collect();
        if work < 2.0 * self.searched || wanting.is_empty() {
            return Ok(());
        }
        budget.report(|| "looking for 3-cycles".to_owned());
        let (seeds, mut room) = (find::three_cycles(board, algebra, work, rng, budget)?, budget.memory());
        let fitting: Vec<usize> = wanting.into_iter().filter(|&at| room.checked_sub(Cycles::bytes(&board.orbits[at])).map(|left| room = left).is_some()).collect();
        let tables = Mutex::new((&mut self.tables, &mut self.fallback));
        let lock = || tables.lock().unwrap_or_else(PoisonError::into_inner);
        budget.share(fitting.len(), |task| {
            let at = fitting[task];
            let mut seeds = seeds[at].clone();
            let known = lock().0[at].as_ref().map(|table| table.seeds.iter().map(Vec::len).min());
            seeds.retain(|seed| known.flatten().is_none_or(|shortest| seed.len() < shortest));
            if let Some(table) = Cycles::new(board, algebra, &board.orbits[at], seeds, budget)? {
                let (tables, fallback) = &mut *lock();
                fallback.take_if(|_| tables[at].is_none());
                if tables[at].as_ref().is_none_or(|old| table.mean_length < old.mean_length) {
                    tables[at] = Some(table);
                }
            }
            Ok(())
        })?;
        self.searched = work;
        self.find_loose_tables(board, algebra, work, rng, budget)
    }

    fn find_loose_tables(&mut self, board: &Board, algebra: &Algebra, work: f64, rng: &mut Rng, budget: &Budget) -> Result<(), Stop> {
        let lengths = || self.tables.iter().enumerate().filter_map(|(at, table)| Some((at, table.as_ref()?.mean_length)));
        let Some((last, _)) = lengths().min_by(|a, b| a.1.total_cmp(&b.1)) else { return Ok(()) };
        let dear: Vec<(usize, f64)> = lengths().filter(|&(at, length)| at != last && length > SHORT_ENOUGH).take(4).collect();
        if dear.is_empty() || self.loose.as_ref().is_some_and(|(known, tables)| *known == last && tables.iter().any(Option::is_some)) {
            return Ok(());
        }
        let mut seeds = find::loose_cycles(board, algebra, last, work, rng, budget)?;
        let mut tables: Vec<Option<Cycles>> = board.orbits.iter().map(|_| None).collect();
        for (at, length) in dear {
            let table = Cycles::new(board, algebra, &board.orbits[at], std::mem::take(&mut seeds[at]), budget)?;
            tables[at] = table.filter(|table| table.mean_length < 0.85 * length);
        }
        self.loose = Some((last, tables));
        Ok(())
    }

    /// The tables in the order in which to use them.
    fn order(&self, is_loose: bool, rng: &mut Rng) -> Vec<&Cycles> {
        let loose = self.loose.as_ref().filter(|_| is_loose);
        let table = |at: usize| Some((at, loose.and_then(|(_, tables)| tables[at].as_ref()).or(self.tables[at].as_ref())?));
        let mut tables: Vec<(usize, &Cycles)> = (0..self.tables.len()).filter_map(table).collect();
        // The dearest cycles go late, when there are the most moments to choose from.
        tables.sort_by_cached_key(|(at, table)| (loose.is_some_and(|(last, _)| last == at), (table.mean_length * (4.0 + rng.f64())) as u64));
        tables.into_iter().map(|(_, table)| table).collect()
    }

    /// Moves the orbits whose cycles cost most into the core, as far as it stays within `bits`.
    fn widen_core(&self, board: &Board, is_cycled: &mut [bool], mut bits: f64) -> bool {
        let size = |at: usize| board.orbits[at].bits(&board.goal);
        bits -= (0..is_cycled.len()).filter(|&at| !is_cycled[at]).map(size).sum::<f64>();
        let cost = |at: usize, table: &Cycles| table.mean_length * table.orbit.pieces() as f64 / size(at);
        let mut orbits: Vec<(f64, usize)> = (self.tables.iter().enumerate()).filter_map(|(at, table)| Some((cost(at, table.as_ref()?), at))).collect();
        orbits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut is_wider = false;
        for (_, at) in orbits {
            if size(at) <= bits {
                (is_cycled[at], bits, is_wider) = (false, bits - size(at), true);
            }
        }
        is_wider
    }

    /// The shortest of as many completions as fit in `work`.
    #[expect(clippy::too_many_arguments, reason = "they are the parts of one request")]
    fn complete(&self, board: &Board, algebra: &Algebra, start: &[u16], openings: &[Word], work: f64, seed: u64, budget: &Budget) -> Option<(Word, usize)> {
        let tables: Vec<&Cycles> = self.tables.iter().flatten().collect();
        let cycles = tables.iter().map(|table| table.orbit.pieces() / 2).sum::<usize>() as f64 + 1.0;
        let length = openings.first()?.len() as f64 + tables.iter().map(|table| table.mean_length * table.orbit.pieces() as f64 / 6.0).sum::<f64>();
        // Trying one moment for one cycle takes a few microseconds.
        let moments = work / 3000.0 / cycles;
        let inserter = Inserter { algebra, span: moments as usize, budget };
        let best = Mutex::new(None);
        let _: Result<(), Stop> = budget.share((budget.threads() * (moments / length) as usize).clamp(2, 1 << 20), |attempt| {
            let (mut rng, opening) = (Rng::with_seed(seed.wrapping_add(attempt as u64)), &openings[attempt / 2 % openings.len()]);
            let (mut word, tables) = (opening.clone(), self.order((seed as usize).wrapping_add(attempt).is_multiple_of(2), &mut rng));
            let (mut end, count) = (after(start, &board.turns, opening), tables.len());
            for (at, table) in tables.into_iter().enumerate() {
                if at + 1 == count {
                    end = after(start, &board.turns, &word);
                }
                let points = table.orbit.points.clone();
                if !inserter.mend(table, &mut word, end[points.clone()].to_vec(), &board.goal[points], &mut rng)? {
                    return Ok(());
                }
            }
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            if best.as_ref().is_none_or(|(best, _): &(Word, usize)| word.len() < best.len()) {
                *best = Some((word, opening.len()));
            }
            Ok(())
        });
        best.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

fn fallback<'a>(slot: &'a mut Option<(Core, sift::Table)>, tables: &[Option<Cycles>], board: &Board, algebra: &Algebra) -> &'a mut (Core, sift::Table) {
    slot.get_or_insert_with(|| {
        let core = Core::new(board, algebra, &tables.iter().map(Option::is_some).collect::<Vec<bool>>());
        let table = sift::Table::new(&core.board);
        (core, table)
    })
}

/// Some short solutions of the core.
fn open(core: &Core, algebra: &Algebra, start: &[u16], size: usize, rng: &mut Rng, budget: &Budget) -> Result<Vec<Word>, Stop> {
    let Some(start) = core.encode(start).filter(|_| Ladder::entry_bytes(&core.board).is_some()) else { return Ok(Vec::new()) };
    if start == core.board.goal {
        return Ok(vec![Vec::new()]);
    }
    let plan = Plan::new(&core.board, algebra, rng, budget);
    let mut solutions = Vec::new();
    for daring in [0.95, 0.7, 0.5] {
        let size = size.min(1 << (core.board.bits(&core.board.goal) as usize / 2 + 6).min(30)) * 2 / Ladder::height(&plan, size, daring).max(2);
        if solutions.is_empty() {
            let ladder = Ladder::new(&core.board, algebra, &plan, size.max(4 * algebra.turns()), daring, budget)?;
            solutions = ladder.climb(&core.board, algebra, &start, 16, budget)?;
        }
    }
    Ok(solutions.into_iter().map(|phases| algebra.tidy(phases.concat())).collect())
}
