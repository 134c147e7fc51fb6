//! For each distance from the goals up to a radius, a filter that holds every state at just that distance.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use deosil_base::wording::memory_size;
use deosil_base::{Budget, Error, Result, Stop, Stopwatch};

use super::databases::Databases;
use super::filter_cache::{CachedFilter, FilterCache, FilterNotes, Probes};
use super::problem::Problem;
use super::sweep::{Scratch, Sweep};
use super::tree::Tree;
use crate::compile::Context;
use crate::space::Space;
use crate::tables::{Filter, hash};

/// A cautious guess at how fast a cache takes bytes. If it is too high, a save overruns the time limit. If it is too
/// low, filters go unsaved.
const SAVED_BYTES_A_SECOND: f64 = 2e8;
/// The tree from the goals may take one part in so many of the free memory. A larger tree removes more repeats from the
/// filling, but leaves the filter less room.
const TREE_MEMORY_DIVISOR: usize = 4;
/// A stopped filling is saved only if it ran for one part in so many of the time between saves. Less work than that is
/// not worth writing the whole filter.
const LEAST_PROGRESS_DIVISOR: u32 = 30;

pub(crate) struct PruningTable {
    pub(super) filters: Vec<Arc<Filter>>,
    /// The tree from the goals, whose sweeps fill the filters.
    tree: Tree,
    /// A filter whose filling ran out of time. The next position goes on with it.
    unfinished: Option<Filling>,
    /// The states that the next filter costs, if the last came from the cache and so left `tree` behind.
    cached_next_states: Option<f64>,
    is_full: bool,
    pub(super) databases: Databases,
}

struct Filling {
    filter: Filter,
    next_root: AtomicUsize,
    spent: Duration,
    /// If another run began it, what it must hold in the end.
    probes: Probes,
}

impl PruningTable {
    /// A table of radius 0. Without exact goals it stays empty.
    pub(crate) fn new(problem: &Problem) -> Result<Self> {
        let goals = problem.target.exact_goals();
        let centre = Filter::new(goals.len() as f64, usize::MAX)
            .map_err(|_| Error::limit("the system gives no memory for the first table"))?;
        for goal in goals {
            centre.view().insert_all(&[hash(&problem.space.key(goal))]);
        }
        Ok(Self {
            filters: vec![Arc::new(centre.filled())],
            tree: Tree::new(&problem.space, goals, None, problem.tuning),
            unfinished: None,
            cached_next_states: None,
            is_full: goals.is_empty(),
            databases: Databases::default(),
        })
    }

    /// A table for another thread, which shares these filters and fills no more.
    pub(crate) fn for_helper(&self, problem: &Problem) -> Result<Self> {
        Ok(Self { filters: self.filters.clone(), is_full: true, ..Self::new(problem)? })
    }

    pub(super) fn radius(&self) -> usize {
        self.filters.len() - 1
    }

    /// The filter of the greatest distance.
    #[inline]
    pub(super) fn perimeter(&self) -> &Filter {
        &self.filters[self.radius()]
    }

    /// How far from its start a solution of `length` meets the perimeter. `None` if the start lies within the table.
    pub(super) fn distance_to_perimeter(&self, length: usize) -> Option<usize> {
        length.checked_sub(self.radius()).filter(|&distance| distance > 0)
    }

    /// If it is known: no state that can be solved is this far from the goal, or farther.
    pub(super) fn first_empty_distance(&self) -> Option<usize> {
        let sphere = &self.tree.sphere;
        (sphere.is_exhausted() && sphere.depth() > 0).then(|| sphere.depth())
    }

    /// How many states the next filter costs to fill, if there can be one.
    pub(super) fn next_fill_states(&self, space: &Space) -> Option<f64> {
        if self.is_full {
            return None;
        }
        if self.unfinished.is_some() {
            return Some(0.0);
        }
        Some(self.fill_states(space, self.radius() + 1))
    }

    /// About how many states the filter of a distance beyond the radius would cost, if there were room.
    pub(super) fn fill_states(&self, space: &Space, distance: usize) -> f64 {
        let further = space.turns.growth().powi((distance - self.radius() - 1) as i32);
        self.cached_next_states.map_or_else(|| self.tree.sweep_states(space, distance), |next| next * further)
    }

    /// What the filters and the tree from the goals take.
    pub(super) fn bytes(&self) -> usize {
        let unfinished = self.unfinished.iter().map(|filling| &filling.filter);
        self.filters.iter().map(Arc::as_ref).chain(unfinished).map(Filter::bytes).sum::<usize>()
            + self.tree.sphere.bytes()
    }

    /// Gives up all filters but the first if they take more than `most_bytes`. Either way the table may grow again.
    pub(super) fn fit_in(&mut self, problem: &Problem, most_bytes: usize) {
        self.is_full = false;
        if self.bytes() > most_bytes {
            self.filters.truncate(1);
            self.tree = Tree::new(&problem.space, problem.target.exact_goals(), None, problem.tuning);
            self.unfinished = None;
            self.cached_next_states = None;
        }
    }

    /// What the filters leave of `most_bytes`.
    fn free(&self, most_bytes: usize) -> usize {
        most_bytes.saturating_sub(self.filters.iter().map(|filter| filter.bytes()).sum())
    }

    /// The next filter, whole or not, if the cache has one with which the table fits in `most_bytes`.
    pub(super) fn find_next(&self, cache: &FilterCache<'_>, most_bytes: usize) -> Option<CachedFilter> {
        if self.unfinished.is_some() {
            return None;
        }
        let free = self.free(most_bytes).saturating_sub(self.tree.sphere.bytes());
        cache.find(self.radius() + 1, free)
    }

    /// Adds a whole filter from the cache, and says whether it was sound.
    pub(super) fn load(&mut self, mut cached: CachedFilter, budget: &Budget) -> Result<bool, Stop> {
        budget.report(|| format!("loading the table for distance {}", self.radius() + 1));
        let next_states = cached.notes.next_work;
        let Some(filter) = cached.load(budget)? else { return Ok(false) };
        if !cached.probes.are_held(&filter, &self.filters) {
            return Ok(false);
        }
        self.filters.push(Arc::new(filter.filled()));
        self.cached_next_states = Some(next_states);
        Ok(true)
    }

    /// Fills and adds the next filter if the whole table then fits in `most_bytes`.
    pub(super) fn grow(
        &mut self,
        problem: &Problem,
        cache: &FilterCache<'_>,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let stopwatch = Stopwatch::start();
        let filling = match self.unfinished.take() {
            None => self.begin_filling(problem, cache, most_bytes, budget)?,
            filling => filling,
        };
        let Some(mut filling) = filling else {
            self.is_full = true;
            return Ok(());
        };
        let bytes = filling.filter.bytes();
        budget.report(|| {
            format!("filling the table for distance {} ({})", self.radius() + 1, memory_size(bytes as f64))
        });
        let ending = self.fill(problem, cache, &mut filling, budget);
        filling.spent += stopwatch.elapsed();
        if ending.is_err() {
            self.unfinished = Some(filling);
            return ending;
        }
        if !std::mem::take(&mut filling.probes).are_held(&filling.filter, &self.filters) {
            // The other run's part has gaps, so the next call fills it all.
            self.unfinished = Some(Filling { next_root: 0.into(), ..filling });
            return Ok(());
        }
        if filling.spent >= problem.tuning.least_saved_time && has_time_to_save(bytes, budget) {
            self.save(&problem.space, cache, &mut filling);
        }
        self.filters.push(Arc::new(filling.filter.filled()));
        self.cached_next_states = None;
        Ok(())
    }

    /// An empty filter, or one that another run left unfinished. `None` if there is no room.
    fn begin_filling(
        &mut self,
        problem: &Problem,
        cache: &FilterCache<'_>,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<Option<Filling>, Stop> {
        let distance = self.radius() + 1;
        let free = self.free(most_bytes);
        self.tree.prepare(&problem.space, distance, None, free / TREE_MEMORY_DIVISOR, budget)?;
        // The frontier is made now, so that its bytes are counted below.
        self.tree.sphere.frontier();
        if let Some(mut cached) = self.find_next(cache, most_bytes)
            && let Some(cursor) = cached.notes.cursor
            && let Some(next_root) = self.tree.root_at(cursor)
            && let Some(filter) = cached.load(budget)?
        {
            // However quickly it is finished, it must replace the unfinished one in the cache.
            let spent = problem.tuning.least_saved_time;
            return Ok(Some(Filling { filter, next_root: next_root.into(), spent, probes: cached.probes }));
        }
        let entries = self.tree.sweep_keys(&problem.space, distance);
        let free = free.saturating_sub(self.tree.sphere.bytes());
        if !Filter::can_hold(entries, free) {
            return Ok(None);
        }
        let Ok(filter) = Filter::new(entries, free) else { return Ok(None) };
        Ok(Some(Filling { filter, next_root: 0.into(), spent: Duration::ZERO, probes: Probes::default() }))
    }

    /// With a checkpoint it pauses now and then, to save the unfinished filter.
    fn fill(
        &self,
        problem: &Problem,
        cache: &FilterCache<'_>,
        filling: &mut Filling,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let space = &problem.space;
        let save_every = problem.tuning.save_every;
        let distance = self.radius() + 1;
        let sweep = Sweep::new(space, distance - self.tree.sphere.depth());
        let has_checkpoint = budget.checkpoint().is_some();
        loop {
            let stopwatch = Stopwatch::start();
            let slice = budget.clone().within(if has_checkpoint { save_every } else { Duration::MAX });
            let Filling { filter, next_root, .. } = &*filling;
            let insert_from = |root: &[u8], context: Context, scratch: &mut Scratch| {
                let view = filter.view();
                sweep.run(root, context, filter, scratch, &mut |batch| {
                    view.insert_all(batch.hashes);
                    Ok(())
                })
            };
            let ending = self.tree.each_root(space, distance, next_root, &slice, &|_| Ok(()), insert_from);
            if ending.is_ok() || !has_checkpoint {
                return ending;
            }
            if stopwatch.elapsed() > save_every / LEAST_PROGRESS_DIVISOR {
                self.save(space, cache, filling);
            }
            budget.check()?;
        }
    }

    fn save(&self, space: &Space, cache: &FilterCache<'_>, filling: &mut Filling) {
        let distance = self.radius() + 1;
        let notes = FilterNotes {
            shape: filling.filter.shape(),
            next_work: self.tree.sweep_states(space, distance + 1),
            cursor: self.tree.cursor_at(filling.next_root.load(Ordering::Relaxed)),
        };
        cache.save(distance, notes, &mut filling.filter);
    }
}

/// With a checkpoint, a table is saved even if that overruns the time limit.
pub(super) fn has_time_to_save(bytes: usize, budget: &Budget) -> bool {
    budget.checkpoint().is_some()
        || budget.time_left().is_none_or(|left| left.as_secs_f64() * SAVED_BYTES_A_SECOND > bytes as f64)
}
