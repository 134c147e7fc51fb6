//! What is asked of a search, and what it answers.

use deosil_base::{Shard, Stop};

use crate::kernel::INFEASIBLE;
use crate::model::{Clue, Code};
use crate::tree::Tree;

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// The game so far, and the secrets that fit it.
    pub(crate) clues: &'a [Clue],
    pub(crate) candidates: &'a [Code],
    /// If not empty, the next guess must be one of these.
    pub(crate) openers: &'a [Code],
    pub(crate) max_guesses: Option<usize>,
    /// Any strategy within `max_guesses` will do.
    pub(crate) takes_any: bool,
    /// Whether a stopped search should still give a tree.
    pub(crate) wants_best_so_far: bool,
    /// Only totals below this are of interest.
    pub(crate) beat: u32,
    /// Only this shard's openers need be tried.
    pub(crate) shard: Option<Shard>,
}

impl<'a> Task<'a> {
    /// The least total from here on, with nothing to show if it is stopped.
    pub(crate) fn new(clues: &'a [Clue], candidates: &'a [Code], openers: &'a [Code]) -> Self {
        Self {
            clues,
            candidates,
            openers,
            max_guesses: None,
            takes_any: false,
            wants_best_so_far: false,
            beat: INFEASIBLE,
            shard: None,
        }
    }
}

pub(crate) struct Outcome {
    /// If the search was not stopped, the best tree, and `None` proves that there is none.
    pub(crate) tree: Option<Tree>,
    /// No tree has a lesser total.
    pub(crate) least: u32,
    pub(crate) stop: Option<Stop>,
}
