//! What a search is asked to do, and with what means.

use deosil_base::{Budget, Shard};

use super::recorder::Recorder;
use crate::model::{MAX_LENGTH, Metric, Puzzle};

/// The trees from the start get one part in so many of the memory, and the pruning table the rest. Larger trees remove
/// more repeats, but leave the filters more crowded.
const TREE_MEMORY_DIVISOR: usize = 8;

/// What to look for. A position's own file can override the metric, the slack and the length.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// How moves are counted.
    pub metric: Metric,
    /// Lists every solution up to so many moves longer than the shortest. With `None`, one is enough.
    pub slack: Option<usize>,
    /// Gives up beyond this length.
    pub max_length: Option<usize>,
    /// How many positions will be solved in all, if more than one. Tables then grow sooner.
    pub batch: usize,
    /// Finds any solution quickly, and shortens it until it is proved shortest or the time ends: 10 s, if the budget
    /// sets none. It has no effect on a list of solutions.
    pub is_anytime: bool,
    /// Searches only this shard's part of each position, and says what that proves in
    /// [`Answer::share`](crate::Answer::share). It has no effect on a list of solutions.
    pub shard: Option<Shard>,
    /// Lets nothing in the cache change which solution one thread finds, at some cost in speed.
    pub is_repeatable: bool,
    /// With [`is_anytime`](Self::is_anytime), stops at the first solution of at most so many moves. Its status is
    /// `Found`, unless it happens to be proved shortest.
    pub enough: Option<usize>,
}

impl SolveOptions {
    /// No longer solution is looked for.
    pub(crate) fn length_limit(self) -> usize {
        self.max_length.map_or(MAX_LENGTH, |most| most.min(MAX_LENGTH))
    }
}

/// One call on the search for one position.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) puzzle: &'a Puzzle,
    pub(crate) options: SolveOptions,
    /// The positions of the batch after this one.
    pub(crate) to_come: usize,
    pub(crate) budget: &'a Budget,
    /// The search pauses before a length that would take more than about this many nanoseconds.
    pub(crate) work: f64,
    pub(crate) recorder: &'a Recorder<'a>,
}

impl Request<'_> {
    /// What the trees from the start may take, beside a database of so many bytes.
    pub(super) fn tree_bytes(&self, database_bytes: usize) -> usize {
        self.budget.memory().saturating_sub(database_bytes) / TREE_MEMORY_DIVISOR
    }

    /// And the pruning table.
    pub(super) fn table_bytes(&self, database_bytes: usize) -> usize {
        self.budget.memory().saturating_sub(database_bytes) - self.tree_bytes(database_bytes)
    }

    /// The longest solution that is still of interest.
    pub(super) fn longest(&self) -> usize {
        let limit = self.options.length_limit();
        match self.recorder.progress().best_length() {
            Some(best) => limit.min(best.saturating_sub(1)),
            None => limit,
        }
    }
}
