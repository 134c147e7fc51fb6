//! How far the search for one position has come: its bounds, its best solution, and its place in a sweep.
//!
//! This is what a checkpoint keeps. Shards also leave their solutions in the cache, for each other to find.

use std::sync::{Mutex, MutexGuard, PoisonError};

use deosil_base::{Budget, Error, Fingerprint, Result, Source};
use serde::{Deserialize, Serialize};

use super::phases::describe;
use super::side::Cursor;
use super::{Phase, SolveOptions};
use crate::model::{Position, Puzzle};
use crate::short::Stage;
use crate::space::Space;

/// A checkpoint follows a list only this far, since a list can be longer than memory.
const MOST_LISTED: usize = 100_000;

/// The notes of a checkpoint, field for field.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Progress {
    /// The search of everything.
    pub(super) whole: Frontline,
    /// The search of the shard's own part. It is never behind the whole.
    pub(super) share: Frontline,
    pub(super) best: Option<Solution>,
    pub(super) impossible: Option<String>,
    pub(super) list: List,
    /// The fingerprint of the tables' order, without which cursors, shares and turns mean nothing.
    pub(super) order: String,
}

/// Every length below this one is searched, and this one up to the cursor.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(super) struct Frontline {
    pub(super) length: usize,
    pub(super) cursor: Option<Cursor>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Solution {
    pub(super) moves: Vec<String>,
    /// The length, purpose and solved slots of each.
    pub(super) phases: Vec<(usize, String, usize)>,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct List {
    pub(super) line: Frontline,
    /// All that lie before `line`, as turns.
    pub(super) solutions: Vec<Vec<u16>>,
}

impl Progress {
    pub(super) fn best_length(&self) -> Option<usize> {
        self.best.as_ref().map(|best| best.moves.len())
    }

    /// Whether the shard, or a search that has none, can find nothing better than it has.
    pub(super) fn is_settled(&self) -> bool {
        self.impossible.is_some() || self.best_length().is_some_and(|best| best <= self.share.length)
    }

    pub(super) fn line(&mut self, is_share: bool) -> &mut Frontline {
        if is_share { &mut self.share } else { &mut self.whole }
    }

    /// Notes that all lengths below `length` are searched.
    pub(super) fn advance(&mut self, is_share: bool, length: usize) {
        for line in [is_share, true] {
            if self.line(line).length < length {
                *self.line(line) = Frontline { length, cursor: None };
            }
        }
    }

    /// Forgets what was said in terms of another order of the tables.
    pub(super) fn adopt_order(&mut self, order: &str) {
        if self.order != order {
            self.whole.cursor = None;
            (self.share, self.list, self.order) = (self.whole, List::default(), order.to_owned());
        }
    }
}

impl List {
    pub(super) fn has_room(&self, more: usize) -> bool {
        self.solutions.len() + more <= MOST_LISTED
    }
}

/// One position's progress, for all threads, and the places where it is kept.
pub(super) struct Journal<'a> {
    puzzle: &'a Puzzle,
    position: &'a Position,
    options: SolveOptions,
    budget: &'a Budget,
    progress: Mutex<Progress>,
    /// Where in the cache the shards of this position leave their solutions.
    board: Option<String>,
}

impl<'a> Journal<'a> {
    pub(super) fn open(
        puzzle: &'a Puzzle,
        position: &'a Position,
        options: SolveOptions,
        budget: &'a Budget,
    ) -> Result<Self> {
        let saved = budget.checkpoint().and_then(|checkpoint| checkpoint.open());
        let mut progress: Progress = saved
            .map_or_else(|| Ok(Progress::default()), |saved| serde_json::from_str(&saved.notes))
            .map_err(|error| Error::new(format!("the checkpoint is not that of a search: {error}")))?;
        let best = progress.best.take();
        let board = options.shard.filter(|_| !options.is_repeatable).map(|_| {
            let mut print = Fingerprint::of("solution");
            print.bytes(puzzle.fingerprint()).bytes(puzzle.position_fingerprint(position));
            print.bytes(options.metric.to_string()).finish()
        });
        let journal = Self { puzzle, position, options, budget, progress: progress.into(), board };
        // The checkpoint's own solution stays, even if this run would not look so far.
        journal.progress().best = best.and_then(|Solution { moves, phases }| {
            let moves = journal.verified(&moves.join(" "))?.moves;
            let is_cut_right = phases.iter().map(|phase| phase.0).sum::<usize>() == moves.len();
            Some(Solution { moves, phases: if is_cut_right { phases } else { Vec::new() } })
        });
        if let Some(known) = position.known_solution.as_ref().and_then(|moves| journal.verified(moves)) {
            // A search up to the limit can prove a solution of one move more shortest.
            journal.keep(known, options.slack.is_none().into());
        }
        Ok(journal)
    }

    pub(super) fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Spells a solution, and has the plain model replay it.
    pub(super) fn checked(&self, space: &Space, turns: &[u16]) -> Vec<String> {
        let turns = turns.iter().map(|&turn| &space.turns.all[usize::from(turn)]);
        let moves: Vec<String> =
            turns.map(|turn| self.puzzle.spell(self.puzzle.generators[turn.generator], turn.power)).collect();
        let replay =
            self.puzzle.check(self.position, &Source::new("solution", moves.join(" ")), self.options.metric);
        assert!(
            replay.as_ref().is_ok_and(|replay| replay.fault.is_none()),
            "the solution {moves:?} failed its check: {replay:?}"
        );
        moves
    }

    /// Takes a solution of the race.
    pub(super) fn found_in_stages(&self, space: &Space, stages: &[Stage]) {
        let turns: Vec<u16> = stages.iter().flat_map(|stage| &stage.turns).copied().collect();
        if self.progress().best_length().is_none_or(|best| turns.len() < best) {
            self.found(space, &turns, describe(self.puzzle, self.position, space, stages));
        }
    }

    /// Takes a solution of this search.
    pub(super) fn found(&self, space: &Space, turns: &[u16], phases: Vec<Phase>) {
        let moves = self.checked(space, turns);
        let text = moves.join(" ");
        let phases = phases.into_iter().map(|phase| (phase.length, phase.purpose, phase.solved)).collect();
        self.read_board();
        if self.keep(Solution { moves, phases }, 0)
            && let Some((key, cache)) = self.board.as_ref().zip(self.budget.cache())
        {
            let title = format!("{}: a solution, for the other shards", self.puzzle.name());
            cache.save(key, &title, &serde_json::Value::from(text).to_string(), &[]);
        }
    }

    /// Moves from elsewhere, if they prove to be a solution.
    fn verified(&self, moves: &str) -> Option<Solution> {
        let moves =
            self.puzzle.plain_solution(self.position, &Source::new("moves", moves), self.options.metric);
        Some(Solution { moves: moves.ok()?, phases: Vec::new() })
    }

    /// Keeps a solution that is the best so far, and at most `excess` beyond the limit on the length.
    fn keep(&self, solution: Solution, excess: usize) -> bool {
        let (mut progress, length) = (self.progress(), solution.moves.len());
        let is_better = progress.best_length().is_none_or(|best| length < best)
            && self.options.max_length.is_none_or(|most| length <= most.saturating_add(excess));
        if is_better {
            progress.best = Some(solution);
        }
        is_better
    }

    fn read_board(&self) {
        let posted = self.board.as_ref().zip(self.budget.cache()).and_then(|(key, cache)| cache.open(key));
        if let Some(moves) = posted.and_then(|posted| serde_json::from_str::<String>(&posted.notes).ok())
            && self.progress().best_length().is_none_or(|best| moves.split(' ').count() < best)
            && let Some(solution) = self.verified(&moves)
        {
            self.keep(solution, 0);
        }
    }

    /// To be called every moment or so: it hears from other shards, and saves if that is due.
    pub(super) fn keep_in_touch(&self) {
        self.read_board();
        if self.budget.checkpoint().is_some_and(|checkpoint| checkpoint.due_in().is_zero()) {
            self.save();
        }
    }

    pub(super) fn save(&self) {
        if let Some(checkpoint) = self.budget.checkpoint() {
            // Holding the lock keeps the saves of two threads in order.
            let progress = self.progress();
            let notes = serde_json::to_string(&*progress).expect("plain data can be written");
            checkpoint.save(&notes, &mut |_| Ok(()));
        }
    }
}
