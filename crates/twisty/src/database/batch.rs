//! The two inner loops of a descent: making states, and probing them.

use std::cmp::Ordering;

use super::descent::Descent;
use super::entries::{level, prefetch_level};
use super::index::Ranks;
use super::pieces::Pieces;
use super::view::{Bytes, View};
use crate::projection::{MAX_MOVES, MoveSet, members};

/// So many states are probed together. Fewer leave the processor waiting for memory, and more overflow its cache.
pub(super) const BATCH: usize = 256;
/// An entry is asked for so many states after its row was. With fewer, the row has not yet arrived.
const LAG: usize = 8;
/// The ends of a solution.
pub(super) const FIRST: usize = 0;
pub(super) const LAST: usize = 1;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// For each end, the turns that are open there.
    pub(super) open: [MoveSet; 2],
    /// A byte for each turn from the root, with the latest lowest: twice the turn, plus its end.
    pub(super) path: u128,
    pub(super) contexts: [u16; 2],
}

/// States with the same number of turns left.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) nodes: Vec<Node>,
    /// It has room for as many as `nodes` may grow to.
    pub(super) states: Vec<u8>,
}

/// A probe under way.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookup {
    ranks: Ranks,
    place: usize,
}

impl Batch {
    /// Adds what the turns that are open at one end, and `allowed`, make of a state.
    #[inline]
    pub(super) fn add_children<const END: usize>(
        &mut self,
        pieces: &Pieces,
        bytes: &Bytes,
        (node, state): (&Node, &[u8]),
        allowed: MoveSet,
    ) {
        let turns = node.open[END] & allowed;
        let children = &mut self.states[self.nodes.len() * state.len()..];
        bytes.picker.pick_each(state, members(turns).map(|turn| bytes.turn(turn)), END == LAST, children);
        for turn in members(turns) {
            // What is closed at the other end stays closed, since a solution of the child would end one of the parent.
            let mut child = Node { path: node.path << 8 | (2 * turn + END) as u128, ..*node };
            child.contexts[END] = pieces.contexts.next(node.contexts[END], turn);
            child.open[END] = pieces.contexts.allowed(child.contexts[END]);
            self.nodes.push(child);
        }
    }

    /// Closes the turns that one view rules out with so many `left`. Of the states at the places `passed`, it keeps
    /// those that still have a turn open at each end.
    pub(super) fn probe(
        &mut self,
        descent: &Descent,
        view: &View,
        left: usize,
        passed: &mut Vec<u16>,
        lookups: &mut Vec<Lookup>,
    ) {
        lookups.resize(BATCH + MAX_MOVES, Lookup::default());
        let lookups = &mut lookups[..passed.len()];
        locate(descent, view, &self.states, passed, lookups);
        let left_open = descent.database.bounds().map(|bound| match bound.cmp(&left) {
            Ordering::Less => MoveSet::MAX,
            Ordering::Equal => !view.idle_turns,
            Ordering::Greater => 0,
        });
        let end = if view.is_inverse { FIRST } else { LAST };
        let (blocks, nodes, places) = (&descent.database.blocks[..], &mut self.nodes[..], &mut passed[..]);
        let mut kept = 0;
        for (nth, lookup) in lookups.iter().enumerate() {
            let at = places[nth];
            let open = &mut nodes[usize::from(at)].open[end];
            *open &= left_open[level(blocks, lookup.place)];
            places[kept] = at;
            kept += usize::from(*open != 0);
        }
        passed.truncate(kept);
    }
}

/// Finds the entries of some states, and starts loading them. Working out the keys of later states overlaps the cache
/// misses of earlier ones.
#[inline(never)]
fn locate(descent: &Descent, view: &View, states: &[u8], passed: &[u16], lookups: &mut [Lookup]) {
    let (index, blocks) = (&descent.database.index, &descent.database.blocks[..]);
    let width = descent.bytes.picker.width();
    let ask = |lookup: &mut Lookup| {
        lookup.place = index.place(lookup.ranks);
        prefetch_level(blocks, lookup.place);
    };
    for (nth, &at) in passed.iter().enumerate() {
        lookups[nth].ranks = index.ranks(view.keys(&states[usize::from(at) * width..][..width]));
        if let Some(earlier) = nth.checked_sub(LAG) {
            ask(&mut lookups[earlier]);
        }
    }
    lookups[passed.len().saturating_sub(LAG)..].iter_mut().for_each(ask);
}
