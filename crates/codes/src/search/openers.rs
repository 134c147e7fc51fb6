//! The root of a search, opener by opener. Its ledger is what shards divide, and what a checkpoint keeps.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use deosil_base::wording::grouped;
use deosil_base::{Shard, Stop};

use super::guess::Scratch;
use super::node::Node;
use super::{Search, Task};
use crate::kernel::{Capacity, INFEASIBLE};
use crate::model::Code;

/// From so many openers on, threads take one each. A few are better taken in turn, since each lowers the total
/// to beat.
const SHARED_FROM: usize = 30;
/// With so many openers of its own, a shard also tries the most promising of all, for a good total to beat.
const PILOT_FROM: usize = 20;
/// After a stop, so many of the lowest bounds are raised by what the search learned.
const MOST_RAISED: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) opener: Code,
    /// Its total is at least this.
    pub(super) least: u32,
    pub(super) is_exact: bool,
}

/// The openers, the most promising first. Of equal totals the first wins, whichever thread is quicker.
#[derive(Default)]
pub(super) struct Ledger(pub(super) Mutex<Vec<Entry>>);

impl Ledger {
    pub(super) fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The least known total below `beat`, and the place of its opener.
    pub(super) fn best(&self, beat: u32) -> Option<(u32, usize)> {
        let entries = self.entries();
        let exact = entries.iter().zip(0..).filter(|(entry, _)| entry.is_exact && entry.least < beat);
        exact.map(|(entry, place)| (entry.least, place)).min()
    }
}

impl Search<'_> {
    /// Raises every opener's bound until it is exact, or no better than another's or `task.beat`. The root's table
    /// has every guess in order.
    pub(super) fn among_openers(&self, root: Node<'_>, task: &Task<'_>, ledger: &Ledger) -> Result<(), Stop> {
        let is_new = ledger.entries().is_empty();
        if is_new && !task.openers.is_empty() {
            let bounded = task.openers.iter().map(|&opener| (self.bound_of(root, opener), opener));
            *ledger.entries() = rank(bounded.collect(), task.shard);
        }
        let try_all = |mut root: Node<'_>| {
            if task.openers.is_empty() {
                self.budget.check()?;
                let mut bounds = Vec::new();
                let branching =
                    root.table.bounds(root.rows, root.allowed().as_deref(), root.capacity, &mut bounds);
                root.capacity =
                    Capacity { branching: branching.min(root.capacity.branching), ..root.capacity };
                if is_new {
                    let is_distinct =
                        |&(_, guess): &(u32, Code)| root.symmetry.is_least(self.game.symbols(guess));
                    *ledger.entries() =
                        rank(bounds.into_iter().zip(0..).filter(is_distinct).collect(), task.shard);
                }
            }
            self.try_ledger(root, task.beat, ledger)
        };
        // One opener never looks at its classes twice, so they are better off with tables of their own.
        let shared = if task.openers.len() == 1 { None } else { self.in_own_table(root, None, try_all)? };
        shared.map_or_else(|| try_all(root), Ok)
    }

    fn try_ledger(&self, root: Node<'_>, beat: u32, ledger: &Ledger) -> Result<(), Stop> {
        let (entries, begun) = (ledger.entries().clone(), AtomicUsize::new(0));
        let best = Mutex::new(ledger.best(beat));
        let best = || best.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = |place: usize| {
            let (Entry { opener, least, is_exact }, best_so_far) = (entries[place], *best());
            let to_beat = best_so_far.map_or(beat, |(total, at)| total + u32::from(place < at));
            let number = begun.fetch_add(1, Relaxed) + 1;
            if is_exact || least >= to_beat || self.takes_any && best_so_far.is_some() {
                return Ok(());
            }
            self.budget.check()?;
            self.budget.report(|| {
                let lead = best_so_far.map_or(String::new(), |(total, at)| {
                    format!("; best so far: {}, with {}", self.game.text(entries[at].opener), grouped(total))
                });
                format!("opener {} of {}{lead}", grouped(number), grouped(entries.len()))
            });
            let total = self.try_guess(root, opener, to_beat, &mut Scratch::default())?;
            ledger.entries()[place] = Entry { opener, least: total, is_exact: total < to_beat };
            if total < to_beat {
                let mut best = best();
                *best = best.iter().copied().chain([(total, place)]).min();
            }
            Ok(())
        };
        // The first goes alone, since it usually sets the total that the rest must beat.
        (0..entries.len().min(1)).try_for_each(attempt)?;
        if entries.len() < SHARED_FROM {
            (1..entries.len()).try_for_each(attempt)
        } else {
            self.budget.share(entries.len() - 1, |place| attempt(place + 1))
        }
    }

    /// The least total that a stopped search has proved.
    pub(super) fn proved_least(&self, root: Node<'_>, ledger: &Ledger) -> u32 {
        let mut entries = ledger.entries().clone();
        if entries.is_empty() {
            // It was stopped before the ledger. Where few openers differ, they can still be bounded quickly.
            let distinct = (0..self.game.guesses() as Code)
                .filter(|&guess| root.symmetry.is_least(self.game.symbols(guess)));
            entries.extend(distinct.take(MOST_RAISED + 1).map(|opener| Entry {
                opener,
                least: 0,
                is_exact: false,
            }));
        }
        entries.sort_unstable_by_key(|entry| entry.least);
        let raised = entries.iter().take(MOST_RAISED + 1).enumerate().map(|(at, entry)| {
            let is_raised = at < MOST_RAISED && !entry.is_exact;
            entry.least.max(if is_raised { self.bound_of(root, entry.opener) } else { 0 })
        });
        raised.min().unwrap_or(0).max(root.capacity.least_total(root.rows.len()))
    }

    /// What is known by now of the total of starting with `guess`.
    fn bound_of(&self, node: Node<'_>, guess: Code) -> u32 {
        let total = Mutex::new(node.rows.len() as u32);
        let _ = self.each_class(node, guess, |class| {
            let least =
                self.glance(class, &mut Vec::new()).0.least.max(class.capacity.least_total(class.rows.len()));
            total.lock().map(|mut total| *total = (*total + least).min(INFEASIBLE)).map_err(drop)
        });
        total.into_inner().unwrap_or(0)
    }
}

/// `bounded` has each opener's bound, in the order of the openers. Shards deal them out in that order, because the
/// bounds depend on the memory.
fn rank(bounded: Vec<(u32, Code)>, shard: Option<Shard>) -> Vec<Entry> {
    let pilot = bounded
        .iter()
        .min()
        .filter(|_| shard.is_some_and(|shard| bounded.len() >= PILOT_FROM * shard.count()));
    let is_own =
        |(at, own): &(usize, &(u32, Code))| shard.is_none_or(|shard| shard.owns(*at)) || pilot == Some(own);
    let mut own: Vec<(u32, Code)> = bounded.iter().enumerate().filter(is_own).map(|(_, &own)| own).collect();
    own.sort_unstable();
    own.into_iter().map(|(least, opener)| Entry { opener, least, is_exact: false }).collect()
}
