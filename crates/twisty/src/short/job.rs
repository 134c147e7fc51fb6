//! What a method is given to work on, and how it spreads that over the threads.

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use super::words::Algebra;
use crate::board::Board;
use crate::search::Finish;

/// Takes the turns of a solution that is not the last word.
pub(crate) type Show<'a> = dyn Fn(&[u16]) + Sync + 'a;

/// What the caller says of a position, beside its state.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wishes {
    /// A solution of at most this length ends the race.
    pub(crate) enough: Option<usize>,
    /// So many slots may end wrong.
    pub(crate) wildcards: usize,
    /// The positions of the batch after this one.
    pub(crate) to_come: usize,
    /// Whether the cache must not change which solution one thread finds.
    pub(crate) is_repeatable: bool,
}

/// One try by one method, from a colouring of stickers.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub(super) finish: &'a Finish<'a>,
    pub(super) start: &'a [u16],
    /// About how many nanoseconds it should take.
    pub(super) work: f64,
    /// The length of the best solution so far.
    pub(super) best: Option<usize>,
    pub(super) wishes: Wishes,
    /// Takes a tidy solution at once, from a method that goes on to look for a shorter one.
    pub(super) show: &'a Show<'a>,
    pub(super) budget: &'a Budget,
}

/// An [`Attempt`] in terms of a board's points, for the methods that work on pieces.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) board: &'a Board,
    pub(super) algebra: &'a Algebra,
    pub(super) start: &'a [u16],
    pub(super) work: f64,
    pub(super) budget: &'a Budget,
}

/// The results of `count` tasks, in order.
pub(super) fn in_parallel<T: Send>(
    count: usize,
    budget: &Budget,
    task: impl Fn(usize) -> Result<T, Stop> + Sync,
) -> Result<Vec<T>, Stop> {
    let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    budget.share(count, |at| {
        let result = task(at)?;
        *results[at].lock() = Some(result);
        Ok(())
    })?;
    Ok(results.into_iter().filter_map(Mutex::into_inner).collect())
}
