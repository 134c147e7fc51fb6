//! The states of a descent at one depth, and the probes that start from a whole state.

use super::descent::Descent;
use super::entries::{BURST, level, prefetch_levels};
use super::index::{Ranks, Spot};
use super::view::View;
use crate::projection::{MAX_MOVES, MoveSet};

/// So many states are probed together. Fewer leave the processor waiting for memory, and more overflow its cache.
pub(super) const BATCH: usize = 256;
/// A batch that is not yet full may get all children of a full screen.
const CAPACITY: usize = 2 * BATCH + MAX_MOVES;
/// The ends of a solution. The views of the state belong to the first, and those of its inverse to the last.
pub(super) const FIRST: usize = 0;
pub(super) const LAST: usize = 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// For each end, the turns that are open there.
    pub(super) open: [MoveSet; 2],
    /// A byte for each turn from the root, with the latest lowest: twice the turn, plus its end.
    pub(super) path: u128,
    pub(super) contexts: [u16; 2],
    /// For each end, whether a screen has probed its views already.
    pub(super) is_screened: [bool; 2],
}

/// States with the same number of turns left.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) nodes: Vec<Node>,
    /// These have room for as many as `nodes` may grow to. There is a spot for each view.
    pub(super) states: Vec<u8>,
    pub(super) spots: Vec<Spot>,
}

/// A probe under way.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookup {
    ranks: Ranks,
    spot: Spot,
    place: usize,
}

impl Batch {
    pub(super) fn reset(&mut self, descent: &Descent) {
        self.nodes.clear();
        self.states.resize(CAPACITY * descent.bytes.picker.width(), 0);
        self.spots.resize(CAPACITY * descent.views.len(), Spot::default());
    }

    /// Closes the turns that the views of one `end` rule out with so many `left`, and counts its probes. Of the states at
    /// the places `passed`, it keeps those that still have a turn open at each end.
    pub(super) fn probe(
        &mut self,
        descent: &Descent,
        end: usize,
        left: usize,
        passed: &mut Vec<u16>,
        lookups: &mut Vec<Lookup>,
    ) -> usize {
        let mut screened = 0;
        for nth in 0..passed.len() {
            passed.swap(screened, nth);
            screened += usize::from(self.nodes[usize::from(passed[screened])].is_screened[end]);
        }
        let (blocks, views) = (&descent.database.blocks[..], descent.views.len());
        let (nodes, spots) = (&mut self.nodes[..], &mut self.spots[..]);
        let mut probes = 0;
        for number in descent.views_of(end) {
            let (view, asked) = (&descent.views[number], &mut passed[screened..]);
            let left_open = view.left_open(&descent.database, left);
            let mut kept = 0;
            for (nth, lookup) in locate(descent, view, &self.states, asked, lookups).iter().enumerate() {
                let at = asked[nth];
                spots[usize::from(at) * views + number] = lookup.spot;
                let open = &mut nodes[usize::from(at)].open[1 - end];
                *open &= left_open[level(blocks, lookup.place)];
                asked[kept] = at;
                kept += usize::from(*open != 0);
            }
            probes += asked.len();
            passed.truncate(screened + kept);
        }
        probes
    }

    /// For the states at some places, the sum of their levels in all views.
    pub(super) fn scores(&self, descent: &Descent, places: &[u16], lookups: &mut Vec<Lookup>) -> Vec<usize> {
        let mut scores = vec![0; places.len()];
        for view in &descent.views {
            for (score, lookup) in scores.iter_mut().zip(locate(descent, view, &self.states, places, lookups))
            {
                *score += level(&descent.database.blocks, lookup.place);
            }
        }
        scores
    }
}

/// Finds the entries of some states, and starts loading them. Working out the keys of later states overlaps the cache
/// misses of earlier ones.
#[inline(never)]
fn locate<'a>(
    descent: &Descent,
    view: &View,
    states: &[u8],
    passed: &[u16],
    lookups: &'a mut Vec<Lookup>,
) -> &'a [Lookup] {
    lookups.resize(CAPACITY, Lookup::default());
    let lookups = &mut lookups[..passed.len()];
    let (index, blocks) = (&descent.database.index, &descent.database.blocks[..]);
    let width = descent.bytes.picker.width();
    for (passed, lookups) in passed.chunks(BURST).zip(lookups.chunks_mut(BURST)) {
        for (&at, lookup) in passed.iter().zip(&mut *lookups) {
            lookup.ranks = index.ranks(view.keys(&states[usize::from(at) * width..][..width]));
        }
        // The rows are looked up in a short loop too, since their table is larger than the nearer caches.
        for lookup in &mut *lookups {
            lookup.spot = index.spot(lookup.ranks);
            lookup.place = index.place(lookup.spot);
        }
        prefetch_levels(blocks, lookups.iter().map(|lookup| lookup.place));
    }
    lookups
}
