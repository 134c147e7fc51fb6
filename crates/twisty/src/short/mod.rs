//! Short solutions for puzzles of any size, from the definition alone.
//!
//! No one method suits every puzzle, so several race. Each round gives them more work than the last, and most of
//! it to the method whose solution is shortest. The exact search takes part too: it raises the lower bound, and
//! ends the race if it finds a solution or reaches the best one's length. Work is counted and not timed, so the clock
//! matters only when the limit draws near.

mod beam;
mod board;
mod cycles;
mod ladder;
mod methods;
mod race;
mod sift;
#[cfg(test)]
mod tests;
mod words;

use std::sync::{Mutex, PoisonError};

use board::Board;
use deosil_base::{Budget, Stop};
pub(crate) use race::{Race, Stage};
use words::Algebra;

use crate::search::Finish;

/// One try by one method, from a colouring of stickers.
struct Attempt<'a> {
    finish: &'a Finish<'a>,
    start: &'a [u16],
    /// About how many nanoseconds it should take.
    work: f64,
    /// The length of the best solution so far.
    best: Option<usize>,
    budget: &'a Budget,
}

/// One position on a board, and about the nanoseconds to spend on it.
#[derive(Clone, Copy)]
struct Job<'a> {
    board: &'a Board,
    algebra: &'a Algebra,
    start: &'a [u16],
    work: f64,
    budget: &'a Budget,
}

/// The results of `count` tasks, in order.
fn in_parallel<T: Send>(
    count: usize,
    budget: &Budget,
    task: impl Fn(usize) -> Result<T, Stop> + Sync,
) -> Result<Vec<T>, Stop> {
    let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    budget.share(count, |at| {
        task(at).map(|result| *results[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(result))
    })?;
    Ok(results
        .into_iter()
        .filter_map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner))
        .collect())
}
