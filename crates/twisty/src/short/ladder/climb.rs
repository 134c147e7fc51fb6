//! Builds the goal's pool of every phase, and takes a position up through them.
//!
//! Each phase begins from the *matches* of the one below: two entries that look alike on that phase's rung. If `a` and `b`
//! do, then `a` followed by the inverse of `b` keeps the rung. On the goal's side both are sequences, and the result is a
//! new sequence to build on. On the start's side `a` is a state, and the result is a state that has reached the rung.

use deosil_base::{Budget, Stop};

use super::phase::Phase;
use super::plan::Plan;
use super::pool::{Entry, Filling, Origin, Pool};
use crate::board::Board;
use crate::kernel::Picker;
use crate::perm::{compose, identity};
use crate::short::words::{Algebra, Word, after};

/// A larger puzzle gets no ladder, since the late rungs have no short sequences left. More wastes the race's work on
/// ladders that fail, and less leaves puzzles to the longer solutions of 3-cycles.
const MAX_BITS: f64 = 130.0;
/// About what an entry takes in the index of its phase.
const INDEX_BYTES: usize = 20;
/// Turns often merge where phases meet, so this many solutions beyond those wanted are written out and compared. More
/// find the luckiest, and take longer.
const SPARE_SOLUTIONS: usize = 200;

pub(in crate::short) struct Ladder {
    picker: Picker,
    /// The most entries of each pool.
    pub(super) pool_size: usize,
    phases: Vec<Phase>,
}

struct Solution {
    phases: Vec<Word>,
    /// The phases joined and tidied.
    whole: Word,
}

impl Ladder {
    /// The bytes that each entry of a pool takes, or `None` if the board is too large.
    pub(in crate::short) fn entry_bytes(board: &Board) -> Option<usize> {
        let picker = Picker::new(board.points())?;
        (board.goal_bits() <= MAX_BITS).then_some(picker.width() + size_of::<Entry>() + INDEX_BYTES)
    }

    /// Fills the goal's pools, for the rungs that [`Plan::rungs`] chooses.
    pub(in crate::short) fn new(
        board: &Board,
        algebra: &Algebra,
        plan: &Plan,
        pool_size: usize,
        spacing: f64,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let picker = Picker::new(board.points()).ok_or(Stop::Memory)?;
        let rungs = plan.rungs(pool_size, spacing);
        let mut starters: Vec<Entry> = algebra.all_turns().map(Entry::turn).collect();
        let mut phases: Vec<Phase> = Vec::new();
        for rung in &rungs {
            starters.push(Entry::ROOT);
            let goal = picker.colouring(&compose(&rung.classes, &board.goal));
            let how = Filling { algebra, picker, size: pool_size, view: &goal, goal_pool: None, budget };
            let write = |origin: Origin, bytes: &mut [u8]| match (origin, phases.last()) {
                (Origin::Match(a, b), Some(below)) => divide(below.pool.get(a), below.pool.get(b), bytes),
                (Origin::Turn(turn), _) => {
                    bytes.copy_from_slice(&picker.perm(&board.turns[usize::from(turn)]));
                }
                _ => bytes.copy_from_slice(&picker.perm(&identity(board.points()))),
            };
            let mut pool = Pool::fill(&how, starters, write)?;
            let cosets = std::mem::take(&mut pool.cosets);
            let phase = Phase::new(picker.colouring(&rung.classes), pool, &cosets);
            let is_last = phases.len() + 1 == rungs.len();
            starters = if is_last { Vec::new() } else { phase.collisions(&cosets, pool_size, budget)? };
            phases.push(phase);
        }
        Ok(Self { picker, pool_size, phases })
    }

    /// Up to `wanted` of the shortest solutions that it finds, each as a word for each phase.
    pub(in crate::short) fn climb(
        &self,
        board: &Board,
        algebra: &Algebra,
        start: &[u16],
        wanted: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<Word>>, Stop> {
        let Self { picker, pool_size, .. } = *self;
        let mut starters = vec![Entry::ROOT];
        // The start's pool of the phase before. Of earlier ones only the entries are kept, which tell the words.
        let mut below: Option<Pool> = None;
        let mut history: Vec<Vec<Entry>> = Vec::new();
        for (at, phase) in self.phases.iter().enumerate() {
            let goal_pool = Some(&phase.pool);
            let how = Filling { algebra, picker, size: pool_size, view: &phase.classes, goal_pool, budget };
            let write = |origin: Origin, bytes: &mut [u8]| match (origin, &below) {
                (Origin::Match(state, sequence), Some(below)) => {
                    divide(below.get(state), self.phases[at - 1].pool.get(sequence), bytes);
                }
                _ => bytes.copy_from_slice(&picker.colouring(start)),
            };
            let pool = Pool::fill(&how, starters, write)?;
            history.extend(below.take().map(Pool::into_entries));
            starters = phase.matches(&pool, pool_size, budget)?;
            below = Some(pool);
        }
        history.extend(below.map(Pool::into_entries));

        // What has come up to the last rung is solved.
        let mut solutions = self.write_out(algebra, &history, starters, wanted + SPARE_SOLUTIONS).into_iter();
        let mut valid = Vec::new();
        while valid.len() < wanted
            && let Some(Solution { phases, whole }) = solutions.next()
        {
            // A match of hashes may be false.
            if after(start, &board.turns, &whole) == board.goal {
                valid.push(phases);
            }
        }
        Ok(valid)
    }

    /// The distinct solutions among the `count` shortest of `matches`, shortest first.
    fn write_out(
        &self,
        algebra: &Algebra,
        history: &[Vec<Entry>],
        mut matches: Vec<Entry>,
        count: usize,
    ) -> Vec<Solution> {
        matches.sort_by_key(|entry| entry.length);
        let mut solutions = Vec::new();
        for entry in matches.iter().take(count) {
            let phases = self.trace(algebra, history, entry.origin);
            solutions.push(Solution { whole: algebra.tidy(phases.concat()), phases });
        }
        solutions.sort_by(|a, b| a.whole.len().cmp(&b.whole.len()).then_with(|| a.whole.cmp(&b.whole)));
        solutions.dedup_by(|a, b| a.whole == b.whole);
        solutions
    }

    /// The word of each phase, traced back through the start's pools from a match in the last.
    fn trace(&self, algebra: &Algebra, history: &[Vec<Entry>], mut origin: Origin) -> Vec<Word> {
        let mut words = Vec::new();
        for (phase, entries) in history.iter().enumerate().rev() {
            let Origin::Match(state, sequence) = origin else { break };
            let mut word = algebra.inverse(&self.word(algebra, phase, sequence));
            origin = entries[state as usize].origin;
            while let Origin::Product(earlier, factor) = origin {
                word.splice(..0, self.word(algebra, phase, factor));
                origin = entries[earlier as usize].origin;
            }
            words.push(word);
        }
        words.reverse();
        words
    }

    /// The turns of an entry of the goal's pool in this `phase`.
    fn word(&self, algebra: &Algebra, phase: usize, entry: u32) -> Word {
        match self.phases[phase].pool.entries[entry as usize].origin {
            Origin::Root => Vec::new(),
            Origin::Turn(turn) => vec![turn],
            Origin::Product(a, b) => [self.word(algebra, phase, a), self.word(algebra, phase, b)].concat(),
            Origin::Match(a, b) => {
                let mut word = self.word(algebra, phase - 1, a);
                word.extend(algebra.inverse(&self.word(algebra, phase - 1, b)));
                word
            }
        }
    }
}

/// `a`, and then the inverse of `b`.
fn divide(a: &[u8], b: &[u8], quotient: &mut [u8]) {
    for (&value, &place) in a.iter().zip(b) {
        quotient[usize::from(place)] = value;
    }
}
