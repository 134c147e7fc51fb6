//! Solves in phases, each a meeting in the middle, and carries many candidates from one to the next.
//!
//! A *rung* is a coarser colouring of the goal. The goal's side holds short sequences that keep the rung below. Two
//! that look alike on the next rung give a sequence that keeps that one too, and one that looks like a state of the
//! start's side brings that state up to it. So lists of `n` entries climb about `2 log n` bits at a step, with no
//! pruning table and no knowledge of the puzzle. The goal's side serves a whole batch.

mod climber;
mod index;
mod plan;
mod pool;

pub(super) use climber::Climber;
use deosil_base::{Budget, Stop};
use index::Index;
pub(super) use plan::Plan;
use pool::{Entry, Filling, NO_TURN, Origin, Pool};

use super::board::Board;
use super::words::{Algebra, Word};
use crate::kernel::Picker;
use crate::perm::{compose, identity};

/// Of the entries that look alike, only the shortest few are matched.
const MATCHES: usize = 3;
/// Beyond this many bits of states, the late rungs have no short sequences left.
const MAX_BITS: f64 = 130.0;
const END: u32 = u32::MAX;

pub(super) struct Ladder {
    picker: Picker,
    pub(super) size: usize,
    steps: Vec<Step>,
}

/// The goal's side of the step up to one rung.
struct Step {
    /// The rung's class of each colour.
    classes: Vec<u8>,
    pool: Pool,
    /// By what they make of the goal's classes: the first entry, and after each entry the next.
    firsts: Index,
    nexts: Vec<u32>,
}

impl Ladder {
    /// The bytes that each entry of a pool takes, or `None` if the board is too large.
    pub(super) fn entry_bytes(board: &Board) -> Option<usize> {
        Picker::new(board.points())
            .filter(|_| board.bits(&board.goal) <= MAX_BITS)
            .map(|picker| picker.width() + size_of::<Entry>() + 20)
    }

    pub(super) fn height(plan: &Plan, size: usize, daring: f64) -> usize {
        plan.rungs((size as f64).log2(), daring).len()
    }

    pub(super) fn new(
        board: &Board,
        algebra: &Algebra,
        plan: &Plan,
        size: usize,
        daring: f64,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let picker = Picker::new(board.points()).ok_or(Stop::Memory)?;
        let root = Entry { origin: Origin::Root, length: 0, last: NO_TURN };
        let turns = (0..algebra.turns() as u16).map(|turn| Entry {
            origin: Origin::Turn(turn),
            length: 1,
            last: turn,
        });
        let (mut seeds, mut steps): (Vec<Entry>, Vec<Step>) = (turns.collect(), Vec::new());
        let rungs = plan.rungs((size as f64).log2(), daring);
        for rung in &rungs {
            seeds.push(root);
            let goal = picker.colouring(&compose(&rung.classes, &board.goal));
            let how = Filling { algebra, picker, size, view: &goal, macros: None, budget };
            let mut pool =
                Pool::fill(&how, std::mem::take(&mut seeds), |origin, bytes| match (origin, steps.last()) {
                    (Origin::Match(a, b), Some(below)) => divide(below.pool.get(a), below.pool.get(b), bytes),
                    (Origin::Turn(turn), _) => {
                        bytes.copy_from_slice(&picker.perm(&board.turns[usize::from(turn)]))
                    }
                    _ => bytes.copy_from_slice(&picker.perm(&identity(board.points()))),
                })?;
            let (count, keys) = (pool.entries.len(), std::mem::take(&mut pool.looks));
            let (mut firsts, mut nexts) = (Index::new(count), vec![END; count]);
            for entry in (0..count).rev() {
                firsts.prefetch(keys[entry.saturating_sub(16)]);
                nexts[entry] = firsts.insert(keys[entry], entry as u32).unwrap_or(END);
            }
            let step = Step { classes: picker.colouring(&rung.classes), pool, firsts, nexts };
            if steps.len() + 1 < rungs.len() {
                seeds = step.collisions(&keys, size, budget)?;
            }
            steps.push(step);
        }
        Ok(Self { picker, size, steps })
    }

    /// Up to `wanted` of the shortest solutions that it finds, each as a word for each phase.
    pub(super) fn climb(
        &self,
        board: &Board,
        algebra: &Algebra,
        start: &[u16],
        wanted: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<Word>>, Stop> {
        let mut seeds = vec![Entry { origin: Origin::Root, length: 0, last: NO_TURN }];
        let mut pools: Vec<Pool> = Vec::new();
        let mut history: Vec<Vec<Entry>> = Vec::new();
        for (at, step) in self.steps.iter().enumerate() {
            let how = Filling {
                algebra,
                picker: self.picker,
                size: self.size,
                view: &step.classes,
                macros: Some(&step.pool),
                budget,
            };
            let pool = Pool::fill(&how, seeds, |origin, bytes| match (origin, pools.last()) {
                (Origin::Match(state, way), Some(below)) => {
                    divide(below.get(state), self.steps[at - 1].pool.get(way), bytes)
                }
                _ => bytes.copy_from_slice(&self.picker.colouring(start)),
            })?;
            history.extend(pools.pop().map(Pool::into_entries));
            seeds = step.matches(&pool, self.size, budget)?;
            pools.push(pool);
        }
        history.extend(pools.pop().map(Pool::into_entries));
        seeds.sort_by_key(|seed| seed.length);
        // Turns often merge where the parts meet, so the order by length is only a guide.
        let phases = seeds.iter().take(wanted + 200).map(|seed| self.phases(algebra, &history, seed.origin));
        let mut solutions: Vec<(Word, Vec<Word>)> =
            phases.map(|phases| (algebra.tidy(phases.concat()), phases)).collect();
        solutions.sort_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
        solutions.dedup_by(|a, b| a.0 == b.0);
        // A match of hashes may be false.
        let is_valid = |(word, _): &(Word, _)| super::words::after(start, &board.turns, word) == board.goal;
        Ok(solutions.into_iter().filter(is_valid).take(wanted).map(|(_, phases)| phases).collect())
    }

    fn phases(&self, algebra: &Algebra, history: &[Vec<Entry>], mut origin: Origin) -> Vec<Word> {
        let mut phases = Vec::new();
        for (step, entries) in history.iter().enumerate().rev() {
            let Origin::Match(state, way) = origin else { break };
            let mut word = algebra.inverse(&self.word(algebra, step, way));
            origin = entries[state as usize].origin;
            while let Origin::Product(earlier, factor) = origin {
                word.splice(..0, self.word(algebra, step, factor));
                origin = entries[earlier as usize].origin;
            }
            phases.insert(0, word);
        }
        phases
    }

    fn word(&self, algebra: &Algebra, step: usize, entry: u32) -> Word {
        match self.steps[step].pool.entries[entry as usize].origin {
            Origin::Root => Vec::new(),
            Origin::Turn(turn) => vec![turn],
            Origin::Product(a, b) => [a, b].map(|factor| self.word(algebra, step, factor)).concat(),
            Origin::Match(a, b) => {
                [self.word(algebra, step - 1, a), algebra.inverse(&self.word(algebra, step - 1, b))].concat()
            }
        }
    }
}

impl Step {
    fn alike(&self, key: u64) -> impl Iterator<Item = u32> {
        std::iter::successors(self.firsts.get(key), |&entry| {
            Some(self.nexts[entry as usize]).filter(|&next| next != END)
        })
        .take(MATCHES)
    }

    /// Seeds for the goal's next pool.
    fn collisions(&self, keys: &[u64], size: usize, budget: &Budget) -> Result<Vec<Entry>, Stop> {
        let (entries, mut seeds) = (&self.pool.entries, Vec::new());
        for (a, &key) in (0u32..).zip(keys) {
            self.firsts.prefetch(keys.get(a as usize + 16).copied().unwrap_or(key));
            for b in self.alike(key).take_while(|&b| b < a) {
                let (one, other) = (entries[a as usize], entries[b as usize]);
                // With the same last factor, the entries before it collide too.
                if !matches!((one.origin, other.origin), (Origin::Product(_, x), Origin::Product(_, y)) if x == y)
                {
                    let (length, last) = (one.length + other.length, if b == 0 { one.last } else { NO_TURN });
                    seeds.push(Entry { origin: Origin::Match(a, b), length, last });
                    seeds.push(Entry { origin: Origin::Match(b, a), length, last: NO_TURN });
                }
            }
            thin_out(&mut seeds, a, size, budget)?;
        }
        Ok(seeds)
    }

    /// Seeds for the start's next pool.
    fn matches(&self, states: &Pool, size: usize, budget: &Budget) -> Result<Vec<Entry>, Stop> {
        let (keys, mut seeds) = (&states.looks, Vec::new());
        for (state, (&key, entry)) in (0u32..).zip(keys.iter().zip(&states.entries)) {
            self.firsts.prefetch(keys.get(state as usize + 16).copied().unwrap_or(key));
            seeds.extend(self.alike(key).map(|way| Entry {
                origin: Origin::Match(state, way),
                length: entry.length + self.pool.entries[way as usize].length,
                last: NO_TURN,
            }));
            thin_out(&mut seeds, state, size, budget)?;
        }
        Ok(seeds)
    }
}

/// Now and then, drops the longest seeds if there are far too many, and looks at the clock.
fn thin_out(seeds: &mut Vec<Entry>, step: u32, size: usize, budget: &Budget) -> Result<(), Stop> {
    if !step.is_multiple_of(1 << 14) {
        return Ok(());
    }
    if seeds.len() > 3 * size {
        seeds.select_nth_unstable_by_key(2 * size, |seed| seed.length);
        seeds.truncate(2 * size);
    }
    budget.check()
}

/// `a`, and then the inverse of `b`.
fn divide(a: &[u8], b: &[u8], quotient: &mut [u8]) {
    a.iter().zip(b).for_each(|(&value, &place)| quotient[usize::from(place)] = value);
}
