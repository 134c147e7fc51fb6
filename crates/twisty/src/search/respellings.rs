//! Tells the solutions that only spell another one differently, so that a list can leave them out.
//!
//! Moves on one axis may be products of each other, as `r M` is `R`. Of all runs of commuting turns with one effect, a
//! list keeps the shortest, and of those the one with the earliest turns.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;

use crate::compile::Turns;
use crate::model::{Puzzle, Transform};

/// Runs are judged so many turns at a time. Longer ones would catch rarer respellings, and take far longer.
const LONGEST_RUN: usize = 4;
/// The most slots that the search for a better spelling of one run may move, and as many for finding what commutes.
const MOST_WORK: usize = 50_000_000;

pub(super) struct Respellings {
    /// For each turn: whether another generator has this same power of the same move, as `U` has that of `U2`.
    is_repeat: Vec<bool>,
    /// `None` if no two generators that commute share a slot, and so no run has another spelling.
    runs: Option<Runs>,
}

struct Runs {
    /// What each turn does to the whole puzzle, and its generator.
    turns: Vec<(Transform, usize)>,
    /// For each two generators.
    commute: Vec<Vec<bool>>,
    is_respelling: Mutex<HashMap<Vec<u16>, bool>>,
}

impl Respellings {
    pub(super) fn new(puzzle: &Puzzle, turns: &Turns) -> Self {
        Self { is_repeat: repeats(puzzle, turns), runs: Runs::new(puzzle, turns) }
    }

    /// Whether `solution` is one.
    pub(super) fn hold(&self, solution: &[u16]) -> bool {
        if solution.iter().any(|&turn| self.is_repeat[usize::from(turn)]) {
            return true;
        }
        let Some(runs) = &self.runs else { return false };
        (0..solution.len()).any(|first| runs.is_respelling(runs.run_at(&solution[first..]), &self.is_repeat))
    }
}

/// Of equal powers of one move, the generator with the most turns keeps its own, since it can merge the most.
fn repeats(puzzle: &Puzzle, turns: &Turns) -> Vec<bool> {
    let numbers: Vec<usize> = (0..turns.len()).collect();
    let mut by_generator: Vec<&[usize]> =
        numbers.chunk_by(|&a, &b| turns.all[a].generator == turns.all[b].generator).collect();
    by_generator.sort_by_key(|numbers| Reverse(numbers.len()));
    let mut seen = HashSet::new();
    let mut is_repeat = vec![false; turns.len()];
    for &number in by_generator.into_iter().flatten() {
        let turn = &turns.all[number];
        is_repeat[number] = !seen.insert((puzzle.generators[turn.generator].base, &turn.shuffle));
    }
    is_repeat
}

impl Runs {
    fn new(puzzle: &Puzzle, turns: &Turns) -> Option<Self> {
        // A bandage may bar one spelling and allow another.
        if puzzle.bandages.any() || puzzle.generators.len().pow(2) * puzzle.slots() > MOST_WORK {
            return None;
        }
        let generators = puzzle.generator_transforms();
        let commute: Vec<Vec<bool>> = generators
            .iter()
            .map(|own| generators.iter().map(|other| own.commutes_with(other)).collect())
            .collect();
        let share_a_slot = |a: usize, b: usize| {
            (0..puzzle.slots()).any(|slot| generators[a].changes(slot) && generators[b].changes(slot))
        };
        if !(0..generators.len()).any(|a| (0..a).any(|b| commute[a][b] && share_a_slot(a, b))) {
            return None;
        }
        let turns = turns
            .all
            .iter()
            .map(|turn| (generators[turn.generator].power(&turn.power.into()), turn.generator));
        Some(Self { turns: turns.collect(), commute, is_respelling: Mutex::default() })
    }

    fn commutes_with_all(&self, turn: u16, others: &[u16]) -> bool {
        let generator = |turn: u16| self.turns[usize::from(turn)].1;
        others.iter().all(|&other| self.commute[generator(turn)][generator(other)])
    }

    /// The first turns of `rest`, as long as all commute, in rising order.
    fn run_at(&self, rest: &[u16]) -> Vec<u16> {
        let mut run = Vec::new();
        for &turn in rest.iter().take(LONGEST_RUN) {
            if !self.commutes_with_all(turn, &run) {
                break;
            }
            run.push(turn);
        }
        run.sort_unstable();
        run
    }

    fn is_respelling(&self, run: Vec<u16>, is_repeat: &[bool]) -> bool {
        if let Some(&known) = self.is_respelling.lock().get(&run) {
            return known;
        }
        let candidates: Vec<u16> = (0..self.turns.len() as u16)
            .filter(|&turn| !is_repeat[usize::from(turn)] && self.commutes_with_all(turn, &run))
            .collect();
        let effect = run[1..].iter().fold(self.turns[usize::from(run[0])].0.clone(), |effect, &turn| {
            effect.then(&self.turns[usize::from(turn)].0)
        });
        let mut search = Speller { runs: self, run: &run, spelling: Vec::new(), work: 0 };
        let has_better = search.finds_better(&effect.inverse(), &candidates);
        self.is_respelling.lock().insert(run, has_better);
        has_better
    }
}

/// Looks for a spelling that comes before `run`.
struct Speller<'a> {
    runs: &'a Runs,
    run: &'a [u16],
    spelling: Vec<u16>,
    work: usize,
}

impl Speller<'_> {
    /// `difference` is the run undone, and then the spelling so far. That goes on with `candidates`, in their order.
    fn finds_better(&mut self, difference: &Transform, candidates: &[u16]) -> bool {
        let is_earlier = (self.spelling.len(), &self.spelling[..]) < (self.run.len(), self.run);
        if is_earlier && (0..difference.slots()).all(|slot| !difference.changes(slot)) {
            return true;
        }
        for (at, &turn) in candidates.iter().enumerate() {
            if self.spelling.len() == self.run.len() || self.work > MOST_WORK {
                break;
            }
            if self.runs.commutes_with_all(turn, &self.spelling) {
                self.work += difference.slots();
                self.spelling.push(turn);
                if self
                    .finds_better(&difference.then(&self.runs.turns[usize::from(turn)].0), &candidates[at..])
                {
                    return true;
                }
                self.spelling.pop();
            }
        }
        false
    }
}
