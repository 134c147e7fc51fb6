//! The root of a search, opener by opener. Their bounds are what shards divide, and what a checkpoint keeps.

use std::convert::Infallible;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use deosil_base::wording::grouped;
use deosil_base::{Shard, Stop};
use parking_lot::{Mutex, MutexGuard};

use super::Search;
use super::guess::Scratch;
use super::node::Node;
use super::solve::widened;
use super::task::Task;
use crate::kernel::INFEASIBLE;
use crate::model::{Code, Total};

/// From so many openers on, threads take one each. A few are better taken in turn, since each lowers the total
/// to beat. Many taken in turn would leave threads idle.
const PARALLEL_FROM: usize = 30;
/// With so many openers of its own, a shard also tries the most promising of all, for a good total to beat. With
/// fewer, that repeated work would be too large a part of the shard's.
const BORROWS_FROM: usize = 20;
/// After a stop, so many of the lowest bounds are raised by what the search learned. More give a better lower bound,
/// and overrun the time limit further.
const MOST_RAISED: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct OpenerBound {
    pub(super) opener: Code,
    /// Its total is at least this.
    pub(super) least: Total,
    pub(super) is_exact: bool,
}

impl OpenerBound {
    fn at_least(opener: Code, least: Total) -> Self {
        Self { opener, least, is_exact: false }
    }
}

/// The best opener so far. Of equal totals the earlier place wins, whichever thread is quicker.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leader {
    pub(super) total: Total,
    place: usize,
}

/// The openers, the most promising first.
#[derive(Default)]
pub(super) struct OpenerBounds {
    bounds: Mutex<Vec<OpenerBound>>,
    /// The most classes that an opener makes, once all have been looked at.
    branching: OnceLock<u32>,
}

impl OpenerBounds {
    pub(super) fn new(bounds: Vec<OpenerBound>) -> Self {
        Self { bounds: Mutex::new(bounds), branching: OnceLock::new() }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Vec<OpenerBound>> {
        self.bounds.lock()
    }

    /// The opener with the least exact total below `beat`.
    pub(super) fn leader(&self, beat: Total) -> Option<Leader> {
        let bounds = self.lock();
        let exact = bounds.iter().enumerate().filter(|(_, bound)| bound.is_exact && bound.least < beat);
        exact.map(|(place, bound)| Leader { total: bound.least, place }).min()
    }

    /// No opener has a lesser total.
    pub(super) fn least(&self) -> Total {
        self.lock().iter().map(|bound| bound.least).min().unwrap_or(INFEASIBLE)
    }

    pub(super) fn leading_opener(&self) -> Option<Code> {
        self.leader(INFEASIBLE).map(|leader| self.lock()[leader.place].opener)
    }

    pub(super) fn first(&self) -> Option<Code> {
        self.lock().first().map(|bound| bound.opener)
    }
}

impl Search<'_> {
    /// Raises every opener's bound until it is exact, or no better than another's or `task.beat`. The root's table
    /// has every guess in order.
    pub(super) fn among_openers(
        &self,
        root: Node<'_>,
        task: &Task<'_>,
        openers: &OpenerBounds,
        favourite: Option<Code>,
    ) -> Result<(), Stop> {
        let is_resumed = !openers.lock().is_empty();
        if !is_resumed && !task.openers.is_empty() {
            let mut bounds = Vec::new();
            for &opener in task.openers {
                if bounds.len() >= MOST_RAISED {
                    self.budget.check()?;
                }
                bounds.push(OpenerBound::at_least(opener, self.bound_of(root, opener)));
            }
            *openers.lock() = ranked(bounds, task.shard);
        }
        self.in_root_table(root, task, |mut root| {
            if task.openers.is_empty() {
                self.budget.check()?;
                let branching = openers.branching.get_or_init(|| {
                    let (bounds, branching) = self.first_bounds(root);
                    if !is_resumed {
                        let bounded = |opener: Code| OpenerBound::at_least(opener, bounds[opener as usize]);
                        *openers.lock() =
                            ranked(self.distinct_guesses(root).map(bounded).collect(), task.shard);
                    }
                    branching
                });
                root.capacity.branching = root.capacity.branching.min(*branching);
            }
            self.try_openers(root, task.beat, openers, favourite)
        })
    }

    /// A bound for every guess, and the most classes that one can make.
    fn first_bounds(&self, root: Node<'_>) -> (Vec<Total>, u32) {
        let allowed = root.allowed();
        if self.is_weighted() {
            return (self.weighted_bounds(root, allowed.as_deref()), root.capacity.branching);
        }
        let mut bounds = Vec::new();
        let branching = root.table.bounds(root.rows, allowed.as_deref(), root.capacity, &mut bounds);
        (bounds.into_iter().map(widened).collect(), branching)
    }

    /// One of each set of guesses that a symmetry makes equal.
    fn distinct_guesses(&self, root: Node<'_>) -> impl Iterator<Item = Code> {
        (0..self.game.guesses() as Code)
            .filter(move |&guess| root.symmetry.is_least(self.game.symbols(guess)))
    }

    fn try_openers(
        &self,
        root: Node<'_>,
        beat: Total,
        openers: &OpenerBounds,
        favourite: Option<Code>,
    ) -> Result<(), Stop> {
        let at_start = openers.lock().clone();
        let mut places: Vec<usize> = (0..at_start.len()).collect();
        places.sort_by_key(|&place| Some(at_start[place].opener) != favourite);
        let begun = AtomicUsize::new(0);
        let best = Mutex::new(openers.leader(beat));
        let attempt = |place: usize| {
            let OpenerBound { opener, least, is_exact } = at_start[place];
            let leader = *best.lock();
            let to_beat = match leader {
                // An earlier opener wins a tie.
                Some(leader) => leader.total + Total::from(place < leader.place),
                None => beat,
            };
            let number = begun.fetch_add(1, Relaxed) + 1;
            if is_exact || least >= to_beat || (self.takes_any && leader.is_some()) {
                return Ok(());
            }
            self.budget.check()?;
            self.budget.report(|| {
                let mut line = format!("opener {} of {}", grouped(number), grouped(at_start.len()));
                if let Some(leader) = leader.filter(|_| !self.is_weighted()) {
                    let text = self.game.text(at_start[leader.place].opener);
                    line += &format!("; best so far: {text}, with {}", grouped(leader.total));
                }
                line
            });
            let total = self.try_guess(root, opener, to_beat, &mut Scratch::default())?;
            openers.lock()[place] = OpenerBound { opener, least: total, is_exact: total < to_beat };
            if total < to_beat {
                let own = Leader { total, place };
                let mut best = best.lock();
                if best.is_none_or(|other| own < other) {
                    *best = Some(own);
                }
            }
            Ok(())
        };
        if at_start.len() < PARALLEL_FROM {
            return places.into_iter().try_for_each(attempt);
        }
        // The first goes alone, since it usually sets the total that the rest must beat.
        attempt(places[0])?;
        self.budget.share(at_start.len() - 1, |at| attempt(places[at + 1]))
    }

    /// The least total that a stopped search has proved.
    pub(super) fn proved_least(&self, root: Node<'_>, openers: &OpenerBounds) -> Total {
        let mut bounds = openers.lock().clone();
        if bounds.is_empty() {
            // It was stopped before it listed the openers. Where few differ, they can still be bounded quickly.
            let first_few = self.distinct_guesses(root).take(MOST_RAISED + 1);
            bounds.extend(first_few.map(|opener| OpenerBound::at_least(opener, 0)));
        }
        bounds.sort_unstable_by_key(|bound| bound.least);
        // The lowest bound that is not raised stands for all the rest.
        bounds.truncate(MOST_RAISED + 1);
        for bound in bounds.iter_mut().take(MOST_RAISED) {
            if !bound.is_exact {
                bound.least = bound.least.max(self.bound_of(root, bound.opener));
            }
        }
        let least = bounds.iter().map(|bound| bound.least).min().unwrap_or(0);
        least.max(self.known_least(root))
    }

    fn known_least(&self, node: Node<'_>) -> Total {
        let least = self.quick_bound(node, &mut Vec::new()).known.least;
        if self.is_weighted() { least } else { least.max(node.capacity.least_total(node.rows.len())) }
    }

    /// What is known by now of the total of starting with `guess`.
    fn bound_of(&self, node: Node<'_>, guess: Code) -> Total {
        let total = Mutex::new(self.weight(node));
        let Ok(()) = self.each_class::<Infallible>(node, guess, |class| {
            let least = self.known_least(class);
            let mut total = total.lock();
            *total = (*total + least).min(INFEASIBLE);
            Ok(())
        });
        total.into_inner()
    }
}

/// The openers that `shard` tries, the most promising first. Shards deal out `all` in the order of their symbols, in
/// which it comes, because the bounds depend on the memory.
fn ranked(all: Vec<OpenerBound>, shard: Option<Shard>) -> Vec<OpenerBound> {
    let promise = |bound: &OpenerBound| (bound.least, bound.opener);
    let mut own = match shard {
        None => all,
        Some(shard) => {
            let borrows = all.len() >= BORROWS_FROM * shard.count();
            let most_promising = (0..all.len()).min_by_key(|&at| promise(&all[at]));
            let is_tried = |&at: &usize| shard.owns(at) || (borrows && most_promising == Some(at));
            (0..all.len()).filter(is_tried).map(|at| all[at]).collect()
        }
    };
    own.sort_unstable_by_key(promise);
    own
}
