//! The pruning table's filters in the cache.

use std::sync::Arc;

use deosil_base::{Budget, Cache, Record, Stop};
use serde::{Deserialize, Serialize};

use super::problem::Problem;
use super::tree::Cursor;
use crate::model::Puzzle;
use crate::tables::{Filter, Shape, hash, read_body};

/// A filter from the cache is tested with so many states. More notice smaller gaps, and delay each load.
const PROBES: usize = 256;

/// The cache, if there is one, as the filters of one problem see it.
pub(super) struct FilterCache<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) problem: &'a Problem,
    pub(super) cache: Option<&'a dyn Cache>,
}

/// What the cache keeps beside a filter's bits, field for field.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct FilterNotes {
    pub(super) shape: Shape,
    /// The states that the filter after this one costs to fill.
    pub(super) next_work: f64,
    /// How far it is filled, if not to the end.
    pub(super) cursor: Option<Cursor>,
}

/// A filter that is found, but not yet read.
pub(super) struct CachedFilter {
    pub(super) notes: FilterNotes,
    pub(super) probes: Probes,
    record: Record,
}

/// The hashes of some states that are no farther from the goals than a filter's distance.
#[derive(Default)]
pub(super) struct Probes(Vec<u64>);

impl Probes {
    fn new(problem: &Problem, distance: usize) -> Self {
        let space = &problem.space;
        let mut rng = fastrand::Rng::with_seed(0);
        let walk = |goal: &Vec<u8>| {
            let mut state = goal.clone();
            for _ in 0..distance {
                if let Some(turn) = rng.choice(0..space.turns.len())
                    && space.allows(&state, turn)
                {
                    state = space.after(&state, turn);
                }
            }
            hash(&space.key(&state))
        };
        Self(problem.target.exact_goals().iter().cycle().take(PROBES).map(walk).collect())
    }

    /// Whether each is in `filter` or in a `nearer` one. A filter that lacks states would hide solutions.
    pub(super) fn are_held(&self, filter: &Filter, nearer: &[Arc<Filter>]) -> bool {
        self.0.iter().all(|&hash| {
            nearer.iter().map(Arc::as_ref).chain([filter]).any(|filter| filter.view().may_hold(hash))
        })
    }
}

impl FilterCache<'_> {
    fn key(&self, distance: usize, is_crowded: bool) -> String {
        self.problem.fingerprints(self.puzzle).filter_key(distance, is_crowded)
    }

    /// A filter that fits in `free` bytes, and if possible one that is not crowded.
    pub(super) fn find(&self, distance: usize, free: usize) -> Option<CachedFilter> {
        let bytes = |found: &CachedFilter| found.notes.shape.bytes();
        let roomy = self.open(distance, false).filter(|found| bytes(found) <= free);
        // If twice the size would fit, a new filter is so much better that it is worth filling.
        roomy.or_else(|| self.open(distance, true).filter(|found| (free / 2..=free).contains(&bytes(found))))
    }

    fn open(&self, distance: usize, is_crowded: bool) -> Option<CachedFilter> {
        let record = self.cache?.open(&self.key(distance, is_crowded))?;
        let notes: FilterNotes = serde_json::from_str(&record.notes).ok()?;
        let is_sound = notes.shape.is_sound() && notes.next_work >= 0.0;
        is_sound.then(|| CachedFilter { notes, probes: Probes::new(self.problem, distance), record })
    }

    /// Tells other runs that this one fills the filter, until the result is dropped. `None` while another does.
    pub(super) fn claim(&self, distance: usize) -> Option<Box<dyn Send>> {
        match self.cache {
            Some(cache) => cache.claim(&self.key(distance, false)),
            None => Some(Box::new(())),
        }
    }

    pub(super) fn save(&self, distance: usize, notes: FilterNotes, filter: &mut Filter) {
        let Some(cache) = self.cache else { return };
        let Ok(text) = serde_json::to_string(&notes) else { return };
        let name = self.puzzle.name();
        let moves = self.puzzle.generators().join(" ");
        let state = if notes.cursor.is_some() { " (unfinished)" } else { "" };
        let title = format!("{name}: distance {distance}{state}, by {} with {moves}", self.problem.metric);
        cache.save(&self.key(distance, notes.shape.is_crowded), &title, &text, filter.content());
    }
}

impl CachedFilter {
    /// `None` if it is damaged.
    pub(super) fn load(&mut self, budget: &Budget) -> Result<Option<Filter>, Stop> {
        let Ok(mut filter) = Filter::of_shape(self.notes.shape) else { return Ok(None) };
        let is_whole = read_body(&mut self.record, filter.content(), budget)?;
        Ok(is_whole.then_some(filter))
    }
}
