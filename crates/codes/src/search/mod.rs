//! The best strategy, by branch and bound over sets of candidates.
//!
//! Every guess starts with a bound from the sizes of its classes. One that could still beat the best so far
//! has its classes' bounds raised by ever dearer means, until it cannot, or its total is known. Nothing is
//! dropped on a heuristic: a guess is skipped only by a proved bound, or as equal to another that is tried.
//!
//! A proof that takes long takes turns with a [plan](plan), which only finds trees. Its total is the one to beat.
//!
//! Throughout, `least` is a proved lower bound on a total, and `beat` is the cutoff: only totals below it need be
//! known exactly.

mod audit;
mod checkpoint;
mod estimate;
mod extract;
mod guess;
mod memo;
mod node;
mod openers;
mod plan;
mod quick;
mod root;
mod solve;
mod task;
mod turns;
mod weighted;

use std::sync::atomic::AtomicUsize;

use deosil_base::Budget;

use crate::model::{Game, Total};
pub(crate) use audit::{audit, wrong_content};
pub(crate) use checkpoint::Saved;
use memo::Memo;
pub(crate) use root::{resume, run};
pub(crate) use task::{Aim, Outcome, Task};

struct Search<'a> {
    game: &'a Game,
    budget: Budget,
    memo: &'a Memo,
    /// Any strategy within the guesses left will do, whatever its total.
    takes_any: bool,
    /// As [`Task::penalty`].
    penalty: Option<Total>,
    /// What tables may still take.
    free_bytes: &'a AtomicUsize,
}

impl Search<'_> {
    /// The same search, with all that it has learned, on another budget.
    fn on(&self, budget: Budget) -> Self {
        Self { budget, ..*self }
    }
}
