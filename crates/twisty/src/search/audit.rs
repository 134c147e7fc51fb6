//! Tests what a checkpoint says of a position, before the search relies on it.
//!
//! Every stored solution is replayed. That there is no other cannot be tested but by searching again, so that is done
//! for a moment only.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use deosil_base::Result;

use super::deepening::Search;
use super::progress::{Progress, Scope, wrong_content};
use super::recorder::Recorder;
use super::request::{Request, SolveOptions};
use crate::compile::Context;
use crate::model::Position;

/// How long the positions of a batch are searched again, in all. A longer time tests more, and delays every resumed run.
const SEARCH_TIME: Duration = Duration::from_millis(200);
/// A list has fewer prefixes than this.
const MOST_PREFIXES: u64 = 1 << 24;

impl Search<'_> {
    /// Fails if the checkpoint is found to be wrong. Call it once the laws are applied.
    pub(crate) fn audit(&mut self, position: &Position, request: &Request<'_>) -> Result<()> {
        let recorder = request.recorder;
        if !recorder.is_resumed() || recorder.progress().impossible.is_some() {
            return Ok(());
        }
        self.check_list(&recorder.progress(), request.options)?;
        let time = SEARCH_TIME.div_f64(request.options.batch.max(1) as f64);
        let budget = request.budget.clone().within(time);
        if budget.check().is_ok() {
            self.search_again(position, &Request { budget: &budget, ..*request })?;
        }
        recorder.accept_impossible();
        Ok(())
    }

    fn check_list(&self, progress: &Progress, options: SolveOptions) -> Result<()> {
        let (reached, solutions) = (progress.list.reached, &progress.list.solutions);
        if reached.length == 0 && reached.cursor.is_none() && solutions.is_empty() {
            return Ok(());
        }
        let shortest = progress.best_length().filter(|&best| best == progress.whole.length);
        let Some((shortest, slack)) = shortest.zip(options.slack) else {
            return Err(wrong_content("it has a list, but no shortest solution"));
        };
        let longest = shortest.saturating_add(slack).min(options.length_limit());
        let is_in_order = (shortest..=longest + 1).contains(&reached.length)
            && reached.cursor.is_none_or(|cursor| cursor.below < MOST_PREFIXES)
            && solutions.is_sorted_by_key(Vec::len)
            && solutions.first().map_or(reached.length, Vec::len) == shortest
            && solutions.last().is_none_or(|last| {
                last.len() <= longest && last.len() < reached.length + usize::from(reached.cursor.is_some())
            });
        if !is_in_order {
            return Err(wrong_content("the lengths in its list do not fit"));
        }
        let mut seen = HashSet::new();
        if !solutions.iter().all(|turns| seen.insert(turns) && self.belongs_in_list(turns)) {
            return Err(wrong_content("its list has a sequence that is no solution, or has one twice"));
        }
        Ok(())
    }

    /// Whether `turns` are canonical and legal, and first meet a goal at their end.
    fn belongs_in_list(&self, turns: &[u16]) -> bool {
        let space = &self.problem.space;
        let is_goal = |state: &[u8]| self.problem.target.holds(space, state);
        let mut state = self.start.clone();
        let mut context = Context::START;
        for (at, turn) in turns.iter().map(|&turn| usize::from(turn)).enumerate() {
            if turn >= space.turns.len() || !space.allows(&state, turn) || (at > 0 && is_goal(&state)) {
                return false;
            }
            let Some(next) = space.turns.next(context, turn) else { return false };
            context = next;
            state = space.after(&state, turn);
        }
        is_goal(&state)
    }

    /// Looks for a solution that the checkpoint denies, until the request's budget ends.
    fn search_again(&mut self, position: &Position, request: &Request<'_>) -> Result<()> {
        let saved = request.recorder;
        // An anytime search reports no progress, and waits for no table.
        let options = SolveOptions { shard: None, is_anytime: true, ..request.options };
        let blank = Recorder::blank(request.puzzle, position, options, request.budget);
        let below = |length: usize| Request {
            options: SolveOptions { max_length: Some(length - 1), ..options },
            to_come: 0,
            recorder: &blank,
            ..*request
        };

        let bound = if saved.claims_impossible() { usize::MAX } else { saved.progress().whole.length };
        // The laws allow only lengths of one parity.
        blank.progress().advance(Scope::Whole, saved.progress().whole.length % self.length_step);
        if bound > 0 {
            let _ = self.deepen(&below(bound));
            if blank.progress().best_length().is_some_and(|length| length < bound) {
                return Err(wrong_content("it rules out a length that has a solution"));
            }
        }

        let reached = saved.progress().list.reached.length;
        if reached > 0 {
            let stored = saved.progress().list.solutions.partition_point(|turns| turns.len() < reached);
            let found = AtomicUsize::new(0);
            blank.progress().best = saved.progress().best.clone();
            let _ = self.list(&below(reached), &|_| {
                let is_stored = found.fetch_add(1, Relaxed) < stored;
                if is_stored { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            if found.into_inner() > stored {
                return Err(wrong_content("its list lacks a solution"));
            }
        }
        Ok(())
    }
}
