//! The names under which a search's work may be kept.
//!
//! They cover the puzzle, the moves, the metric and the goals. They also cover what the kernel and a filter make of
//! some sample states, so work from code that hashes in another way is never found.

use deosil_base::Fingerprint;

use crate::model::{Metric, Puzzle, State};
use crate::space::Space;
use crate::tables::Filter;

/// Raise it when a filter of the same hashes comes to mean something else.
const FILTER_VERSION: usize = 1;
/// The size of the sample filter. Changing either number changes every key in the cache.
const SAMPLE_ENTRIES: f64 = 64.0;
const SAMPLE_BYTES: usize = 4096;

pub(super) struct Fingerprints {
    /// Names all that decides a state's key and hash, and the number of each turn.
    pub(super) order: String,
    /// Goes on from there to how a filter stores a hash.
    filters: Fingerprint,
}

impl Fingerprints {
    pub(super) fn new(puzzle: &Puzzle, metric: Metric, space: &Space, goals: &[Vec<u8>]) -> Self {
        let mut print = Fingerprint::of("order");
        print.bytes(puzzle.fingerprint()).bytes(metric.to_string());
        puzzle.add_state(&State(space.layout.colours.clone()), &mut print);
        print.numbers([goals.len()]).bytes(goals.concat());
        space.describe(&mut print);
        let order = print.finish();
        if let Ok(mut filter) = Filter::new(SAMPLE_ENTRIES, SAMPLE_BYTES) {
            filter.view().insert_all(&space.sample_hashes());
            print.numbers([FILTER_VERSION]).bytes(filter.content());
        }
        Self { order, filters: print }
    }

    /// A crowded filter has a key of its own, so that it never replaces a roomy one.
    pub(super) fn filter_key(&self, distance: usize, is_crowded: bool) -> String {
        self.filters.clone().numbers([distance, is_crowded.into()]).finish()
    }
}
