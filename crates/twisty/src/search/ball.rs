//! The goal's side: for each distance up to a radius, a filter that holds every state at just that distance.

use std::sync::atomic::AtomicUsize;

use deosil_base::wording::memory_size;
use deosil_base::{Budget, Stop};

use super::side::Side;
use super::sweep::Sweep;
use crate::compile::Space;
use crate::kernel::hash;
use crate::tables::Filter;

pub(super) struct Ball {
    pub(super) filters: Vec<Filter>,
    side: Side,
    /// A filter whose filling ran out of time, and the next root for it. The next position goes on with it.
    unfinished: Option<(Filter, AtomicUsize)>,
    is_full: bool,
}

impl Ball {
    /// Without goals the ball stays empty.
    pub(super) fn new(space: &Space, goals: &[Vec<u8>]) -> Result<Self, Stop> {
        let centre = Filter::new(goals.len() as f64, usize::MAX)?;
        goals.iter().for_each(|goal| centre.view().insert_all(&[hash(&space.key(goal))]));
        Ok(Self {
            filters: vec![centre.filled()],
            side: Side::new(space, goals),
            unfinished: None,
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
        (!self.is_full)
            .then(|| if self.unfinished.is_some() { 0.0 } else { self.side.work(space, self.radius() + 1) })
    }

    /// Adds the next filter if the whole ball then fits in `most_bytes`.
    pub(super) fn grow(&mut self, space: &Space, most_bytes: usize, budget: &Budget) -> Result<(), Stop> {
        let radius = self.radius() + 1;
        if self.unfinished.is_none() {
            let free = most_bytes.saturating_sub(self.filters.iter().map(Filter::bytes).sum());
            self.side.prepare(space, radius, free / 4, budget)?;
            self.side.sphere.frontier();
            let (entries, free) =
                (self.side.keys(space, radius), free.saturating_sub(self.side.sphere.bytes()));
            self.unfinished = Filter::can_hold(entries, free)
                .then(|| Filter::new(entries, free).ok())
                .flatten()
                .map(|filter| (filter, AtomicUsize::new(0)));
        }
        let Some((filter, next_root)) = &self.unfinished else {
            self.is_full = true;
            return Ok(());
        };
        budget.report(|| {
            format!("filling the table for distance {radius} ({})", memory_size(filter.bytes() as f64))
        });
        let sweep = Sweep::new(space, radius - self.side.sphere.depth());
        self.side.each_root(space, radius, next_root, budget, |root, context, scratch| {
            let view = filter.view();
            sweep.run(root, context, filter, scratch, &mut |batch| {
                view.insert_all(batch.hashes);
                Ok(())
            })
        })?;
        self.filters.extend(self.unfinished.take().map(|(filter, _)| filter.filled()));
        Ok(())
    }
}
