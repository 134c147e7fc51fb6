//! The ball's filters in the cache.
//!
//! A key covers the puzzle, the moves, the metric and the goals. It also covers what the kernel and a filter make
//! of some sample states, so a table from code that hashes in another way is never found.

use std::io::Read;
use std::sync::OnceLock;

use deosil_base::{Budget, Fingerprint, Record, Stop};
use serde::{Deserialize, Serialize};

use super::side::Cursor;
use super::solver::HeldPuzzle;
use crate::model::{Metric, State};
use crate::space::Space;
use crate::tables::{Filter, Shape};

/// Raise it when a filter of the same hashes comes to mean something else.
const VERSION: usize = 1;
/// Between these, a load looks at the clock.
const PIECE_BYTES: usize = 64 << 20;

pub(super) struct Shelf<'a> {
    puzzle: HeldPuzzle<'a>,
    metric: Metric,
    goals: Vec<Vec<u8>>,
    /// The fingerprints of the order of states, and of the filters.
    prints: OnceLock<(String, Fingerprint)>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Label {
    pub(super) shape: Shape,
    /// The states that the filter after this one costs to fill.
    pub(super) next_work: f64,
    /// How far it is filled, if not to the end.
    pub(super) cursor: Option<Cursor>,
}

/// A filter that is found, but not yet read.
pub(super) struct Stored {
    pub(super) label: Label,
    record: Record,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(puzzle: HeldPuzzle<'a>, metric: Metric, goals: &[Vec<u8>]) -> Self {
        Self { puzzle, metric, goals: goals.to_vec(), prints: OnceLock::new() }
    }

    /// Names all that decides a state's key and hash, and the number of each turn.
    pub(super) fn order(&self, space: &Space) -> &str {
        &self.prints(space).0
    }

    fn prints(&self, space: &Space) -> &(String, Fingerprint) {
        self.prints.get_or_init(|| {
            let mut print = Fingerprint::of("order");
            print.bytes(self.puzzle.fingerprint()).bytes(self.metric.to_string());
            self.puzzle.add_state(&State(space.layout.colours.clone()), &mut print);
            space.describe(print.numbers([self.goals.len()]).bytes(self.goals.concat()));
            let order = print.finish();
            if let Ok(mut filter) = Filter::new(64.0, 4096) {
                filter.view().insert_all(&space.sample_hashes());
                print.numbers([VERSION]).bytes(filter.content());
            }
            (order, print)
        })
    }

    /// A crowded filter has a key of its own, so that it never replaces a roomy one.
    fn key(&self, space: &Space, radius: usize, is_crowded: bool) -> String {
        self.prints(space).1.clone().numbers([radius, is_crowded.into()]).finish()
    }

    /// A filter that fits in `free` bytes, unless a far better one would.
    pub(super) fn find(&self, space: &Space, radius: usize, free: usize, budget: &Budget) -> Option<Stored> {
        let cache = budget.cache()?;
        [false, true].into_iter().find_map(|is_crowded| {
            let record = cache.open(&self.key(space, radius, is_crowded))?;
            let label: Label = serde_json::from_str(&record.notes).ok()?;
            let least = if is_crowded { free / 2 } else { 0 };
            (least..=free).contains(&label.shape.bytes()).then_some(Stored { label, record })
        })
    }

    /// `None` while another run fills this filter.
    pub(super) fn claim(&self, space: &Space, radius: usize, budget: &Budget) -> Option<Box<dyn Send>> {
        budget.cache().map_or(Some(Box::new(())), |cache| cache.claim(&self.key(space, radius, false)))
    }

    pub(super) fn save(
        &self,
        space: &Space,
        radius: usize,
        label: Label,
        filter: &mut Filter,
        budget: &Budget,
    ) {
        if let Some((cache, notes)) = budget.cache().zip(serde_json::to_string(&label).ok()) {
            let (name, moves) = (self.puzzle.name(), self.puzzle.generators().join(" "));
            let state = if label.cursor.is_some() { " (unfinished)" } else { "" };
            let title = format!("{name}: distance {radius}{state}, by {} with {moves}", self.metric);
            cache.save(&self.key(space, radius, label.shape.is_crowded), &title, &notes, filter.content());
        }
    }
}

impl Stored {
    /// `None` if it is damaged.
    pub(super) fn load(mut self, budget: &Budget) -> Result<Option<Filter>, Stop> {
        let Ok(mut filter) = Filter::of_shape(self.label.shape) else { return Ok(None) };
        for piece in filter.content().chunks_mut(PIECE_BYTES) {
            budget.check()?;
            if self.record.body.read_exact(piece).is_err() {
                return Ok(None);
            }
        }
        // Only at its end is a body vouched for.
        Ok(matches!(self.record.body.read(&mut [0]), Ok(0)).then_some(filter))
    }
}
