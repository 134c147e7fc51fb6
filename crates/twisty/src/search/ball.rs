//! The goal's side: for each distance up to a radius, a filter that holds every state at just that distance.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use deosil_base::wording::memory_size;
use deosil_base::{Budget, Stop};

use super::shelf::{Label, Shelf, Stored};
use super::side::Side;
use super::sweep::Sweep;
use crate::space::Space;
use crate::tables::{Filter, hash};

/// A filter that is filled sooner than this is not worth keeping in the cache.
const SLOW: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 50 });
/// With a checkpoint, an unfinished filter goes to the cache this often.
const SAVE_EVERY: Duration = Duration::from_micros(if cfg!(test) { 200 } else { 30_000_000 });
/// A cautious guess at how fast a cache takes bytes.
const BYTES_A_SECOND: f64 = 2e8;

pub(super) struct Ball {
    pub(super) filters: Vec<Filter>,
    side: Side,
    /// A filter whose filling ran out of time. The next position goes on with it.
    unfinished: Option<Filling>,
    /// What the next filter costs, if the last came from the cache and so left `side` behind.
    next_work: Option<f64>,
    is_full: bool,
}

struct Filling {
    filter: Filter,
    next_root: AtomicUsize,
    spent: Duration,
}

impl Ball {
    /// Without goals the ball stays empty.
    pub(super) fn new(space: &Space, goals: &[Vec<u8>]) -> Result<Self, Stop> {
        let centre = Filter::new(goals.len() as f64, usize::MAX)?;
        goals.iter().for_each(|goal| centre.view().insert_all(&[hash(&space.key(goal))]));
        Ok(Self {
            filters: vec![centre.filled()],
            side: Side::new(space, goals, None),
            unfinished: None,
            next_work: None,
            is_full: goals.is_empty(),
        })
    }

    pub(super) fn radius(&self) -> usize {
        self.filters.len() - 1
    }

    /// If it is known: no state that can be solved is this far from the goal, or farther.
    pub(super) fn reach(&self) -> Option<usize> {
        (self.side.sphere.is_exhausted() && self.side.sphere.depth() > 0).then(|| self.side.sphere.depth())
    }

    /// How many states the next filter costs to fill, if there can be one.
    pub(super) fn growth_work(&self, space: &Space) -> Option<f64> {
        let fresh = || self.next_work.unwrap_or_else(|| self.side.work(space, self.radius() + 1));
        (!self.is_full).then(|| if self.unfinished.is_some() { 0.0 } else { fresh() })
    }

    fn free(&self, most_bytes: usize) -> usize {
        most_bytes.saturating_sub(self.filters.iter().map(Filter::bytes).sum())
    }

    /// The next filter, whole or not, if the cache has one with which the ball fits in `most_bytes`.
    pub(super) fn stored(
        &self,
        space: &Space,
        shelf: &Shelf<'_>,
        most_bytes: usize,
        budget: &Budget,
    ) -> Option<Stored> {
        let free = self.free(most_bytes).saturating_sub(self.side.sphere.bytes());
        self.unfinished.is_none().then(|| shelf.find(space, self.radius() + 1, free, budget)).flatten()
    }

    /// Adds a whole filter from the cache, and says whether it was sound.
    pub(super) fn load(&mut self, stored: Stored, budget: &Budget) -> Result<bool, Stop> {
        budget.report(|| format!("loading the table for distance {}", self.radius() + 1));
        let next_work = stored.label.next_work;
        let Some(filter) = stored.load(budget)? else { return Ok(false) };
        self.filters.push(filter.filled());
        self.next_work = Some(next_work);
        Ok(true)
    }

    /// Fills and adds the next filter if the whole ball then fits in `most_bytes`.
    pub(super) fn grow(
        &mut self,
        space: &Space,
        shelf: &Shelf<'_>,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (radius, began) = (self.radius() + 1, Instant::now());
        let filling = match self.unfinished.take() {
            None => self.begin_filling(space, shelf, most_bytes, budget)?,
            filling => filling,
        };
        let Some(mut filling) = filling else {
            self.is_full = true;
            return Ok(());
        };
        budget.report(|| {
            format!(
                "filling the table for distance {radius} ({})",
                memory_size(filling.filter.bytes() as f64)
            )
        });
        let ending = self.fill(space, shelf, &mut filling, budget);
        filling.spent += began.elapsed();
        if ending.is_err() {
            self.unfinished = Some(filling);
            return ending;
        }
        let has_time = |left: Duration| left.as_secs_f64() * BYTES_A_SECOND > filling.filter.bytes() as f64;
        if filling.spent >= SLOW && (budget.checkpoint().is_some() || budget.time_left().is_none_or(has_time))
        {
            self.shelve(space, shelf, &mut filling, budget);
        }
        self.filters.push(filling.filter.filled());
        self.next_work = None;
        Ok(())
    }

    /// An empty filter, or one that another run left unfinished. `None` if there is no room.
    fn begin_filling(
        &mut self,
        space: &Space,
        shelf: &Shelf<'_>,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<Option<Filling>, Stop> {
        let (radius, free) = (self.radius() + 1, self.free(most_bytes));
        self.side.prepare(space, radius, None, free / 4, budget)?;
        self.side.sphere.frontier();
        if let Some(stored) = self.stored(space, shelf, most_bytes, budget)
            && let Some(next_root) = stored.label.cursor.and_then(|cursor| self.side.root_at(cursor))
            && let Some(filter) = stored.load(budget)?
        {
            return Ok(Some(Filling { filter, next_root: next_root.into(), spent: SLOW }));
        }
        let (entries, free) = (self.side.keys(space, radius), free.saturating_sub(self.side.sphere.bytes()));
        let filter = Filter::can_hold(entries, free).then(|| Filter::new(entries, free).ok()).flatten();
        Ok(filter.map(|filter| Filling { filter, next_root: 0.into(), spent: Duration::ZERO }))
    }

    fn fill(
        &self,
        space: &Space,
        shelf: &Shelf<'_>,
        filling: &mut Filling,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let radius = self.radius() + 1;
        let sweep = Sweep::new(space, radius - self.side.sphere.depth());
        loop {
            let (began, is_kept) = (Instant::now(), budget.checkpoint().is_some());
            let slice = budget.clone().within(if is_kept { SAVE_EVERY } else { Duration::MAX });
            let Filling { filter, next_root, .. } = &*filling;
            let ending = self.side.each_root(
                space,
                radius,
                next_root,
                &slice,
                &|_| Ok(()),
                |root, context, scratch| {
                    let view = filter.view();
                    sweep.run(root, context, filter, scratch, &mut |batch| {
                        view.insert_all(batch.hashes);
                        Ok(())
                    })
                },
            );
            if ending.is_ok() || !is_kept {
                return ending;
            }
            if began.elapsed() > SAVE_EVERY / 30 {
                self.shelve(space, shelf, filling, budget);
            }
            budget.check()?;
        }
    }

    fn shelve(&self, space: &Space, shelf: &Shelf<'_>, filling: &mut Filling, budget: &Budget) {
        let radius = self.radius() + 1;
        let label = Label {
            shape: filling.filter.shape(),
            next_work: self.side.work(space, radius + 1),
            cursor: self.side.cursor_at(filling.next_root.load(Ordering::Relaxed)),
        };
        shelf.save(space, radius, label, &mut filling.filter, budget);
    }
}
