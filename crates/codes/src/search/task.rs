//! What is asked of a search, and what it answers.

use std::time::Duration;

use deosil_base::{Shard, Stop};

use crate::kernel::INFEASIBLE;
use crate::model::{Clue, Code, Total};
use crate::tree::Tree;

/// The first turns of a proof and a plan take so long together. Most proofs end within it, and so never wait for a plan.
const FIRST_TURNS: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// The least total, with nothing to show if it is stopped.
    Proof,
    /// The same, in turns with a plan, whose tree is there if it is stopped. The first two turns take so long.
    ProofAndPlan(Duration),
    /// Only a plan, with so many passes.
    Plan(usize),
    /// Any strategy within the guesses allowed.
    Any,
}

impl Aim {
    pub(crate) const ANYTIME: Self = Self::ProofAndPlan(FIRST_TURNS);
}

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// The game so far, and the secrets that fit it.
    pub(crate) clues: &'a [Clue],
    pub(crate) candidates: &'a [Code],
    /// If not empty, the next guess must be one of these.
    pub(crate) openers: &'a [Code],
    pub(crate) max_guesses: Option<usize>,
    /// If given, a secret need not be found within `max_guesses`. It then counts as those guesses and so many more,
    /// and the tree has no game for it. This times the weight of the candidates is well below [`INFEASIBLE`].
    pub(crate) penalty: Option<Total>,
    pub(crate) aim: Aim,
    /// Whether a search that is stopped before it has a tree should make one in a hurry.
    pub(crate) needs_tree: bool,
    /// Only totals below this are of interest.
    pub(crate) beat: Total,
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
            penalty: None,
            aim: Aim::Proof,
            needs_tree: false,
            beat: INFEASIBLE,
            shard: None,
        }
    }
}

pub(crate) struct Outcome {
    /// If the search was not stopped, the best tree, and `None` proves that there is none.
    pub(crate) tree: Option<Tree>,
    /// No tree has a lesser total.
    pub(crate) least: Total,
    /// A plan that has made its passes ends with [`Stop::Bound`].
    pub(crate) stop: Option<Stop>,
}
