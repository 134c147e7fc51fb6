//! The best strategy, by branch and bound over sets of candidates.
//!
//! Every guess starts with a bound from the sizes of its classes. One that could still beat the best so far
//! has its classes' bounds raised by ever dearer means, until it cannot, or its total is known. Nothing is
//! dropped on a heuristic: a guess is skipped only by a proved bound, or as equal to another that is tried.

mod checkpoint;
mod extract;
mod guess;
mod memo;
mod node;
mod openers;
mod quick;
mod solve;
mod symmetry;

use std::sync::atomic::AtomicUsize;

use deosil_base::Budget;

use crate::model::Game;
pub(crate) use checkpoint::Saved;
pub(crate) use extract::{Outcome, Task, resume, run};
use memo::Memo;

struct Search<'a> {
    game: &'a Game,
    budget: Budget,
    memo: &'a Memo,
    /// Any strategy within the guesses left will do, whatever its total.
    takes_any: bool,
    /// What tables may still take.
    free_bytes: AtomicUsize,
}

#[cfg(test)]
mod tests;
