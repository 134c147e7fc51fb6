//! A depth-first search that a database prunes, in batches long enough to hide its cache misses.
//!
//! A state that is a permutation can be solved from either *end*: a turn made after it is the first of the solution,
//! and one made before it is the last. If a view's bound is just the number of turns left, it is *tight*, and the far
//! end cannot be a turn that is idle in that view. Each state is expanded at the end that has fewer turns left open.
//!
//! The search stops where the database has no more to say, and hands its *survivors* to the caller.

use super::batch::{BATCH, Batch, FIRST, LAST, Lookup, Node};
use super::contexts::Contexts;
use super::design::Design;
use super::entries::{Database, LEVELS};
use super::estimate::{PROBE_WORK, Rate, STATE_WORK, SURVIVOR_WORK};
use super::pieces::Pieces;
use super::view::{Bytes, View};
use crate::compile::Colouring;
use crate::projection::{MAX_MOVES, MoveSet};

/// The most turns from a root, since a path has a byte for each.
const MAX_DEPTH: usize = size_of::<u128>();

/// A database, with all that a search needs to look states up in it.
pub(crate) struct Descent {
    pub(crate) database: Database,
    pub(super) design: Design,
    pub(super) bytes: Bytes,
    pub(super) views: Vec<View>,
}

/// A state that the database could not rule out.
pub(crate) struct Survivor<'a> {
    pub(crate) stickers: Colouring,
    /// A solution of the root is these turns, a solution of the survivor, and those turns.
    pub(crate) first_turns: &'a [u16],
    pub(crate) last_turns: &'a [u16],
}

/// What the caller does during a search. An error ends it.
pub(crate) trait Visitor {
    type Error;

    /// The turns that the bandages allow, if there are any. `stickers` gives the state.
    fn allowed(&self, stickers: impl FnOnce() -> Colouring) -> MoveSet;
    /// Called once for each batch.
    fn poll(&mut self) -> Result<(), Self::Error>;
    fn take(&mut self, survivor: Survivor<'_>) -> Result<(), Self::Error>;
}

/// What searches have done.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) states: u64,
    pub(crate) probes: u64,
    pub(crate) survivors: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, other: Self) {
        self.states += other.states;
        self.probes += other.probes;
        self.survivors += other.survivors;
    }

    /// About the nanoseconds that it took.
    pub(crate) fn work(self) -> f64 {
        self.states as f64 * STATE_WORK
            + self.probes as f64 * PROBE_WORK
            + self.survivors as f64 * SURVIVOR_WORK
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct Buffers {
    /// For each depth, the states that wait to be probed.
    batches: Vec<Batch>,
    /// For each depth, the places in its batch of those that have passed the views so far.
    passed: Vec<Vec<u16>>,
    lookups: Vec<Lookup>,
}

/// The search from one root.
struct Run<'a, V> {
    descent: &'a Descent,
    pieces: &'a Pieces,
    /// The turns left at the root, and the depth of the survivors.
    left: usize,
    depth: usize,
    buffers: &'a mut Buffers,
    visitor: &'a mut V,
    tally: Tally,
}

impl Descent {
    pub(crate) fn new(pieces: &Pieces, design: &Design, database: Database) -> Option<Self> {
        let bytes = Bytes::new(pieces)?;
        Some(Self { database, design: design.clone(), views: View::all(pieces, design, &bytes), bytes })
    }

    /// What to expect before any search is measured.
    pub(crate) fn expected_rate(&self, pieces: &Pieces) -> Rate {
        self.database.layers.rate(pieces, self.design.outline())
    }

    /// With so many turns left, the first states are probed.
    pub(crate) fn greatest_bound(&self) -> usize {
        self.database.bounds()[LEVELS - 1]
    }

    /// The turns that the survivors have left, if a root has so many.
    pub(crate) fn survivors_left(&self, left: usize) -> usize {
        self.database.least_left().clamp(left.saturating_sub(MAX_DEPTH), left)
    }

    /// If `root` is just `left` turns from the goal, some survivor lies on a shortest solution. `last_turn` ends a
    /// shortest path to the root, and `left` is at least 1.
    pub(crate) fn run<V: Visitor>(
        &self,
        pieces: &Pieces,
        (root, last_turn): (&[u16], u16),
        left: usize,
        buffers: &mut Buffers,
        visitor: &mut V,
    ) -> Result<Tally, V::Error> {
        // All goals are made of the board's pieces, so no turns lead to one from any other state.
        let Some(colouring) = pieces.board.encode_whole(root) else { return Ok(Tally::default()) };
        let depth = left - self.survivors_left(left);
        let width = self.bytes.picker.width();
        buffers.batches.resize_with(depth + 1, Batch::default);
        buffers.passed.resize(depth + 1, Vec::new());
        for batch in &mut buffers.batches {
            batch.nodes.clear();
            batch.states.resize((BATCH + MAX_MOVES) * width, 0);
        }
        let contexts = [Contexts::after_any(last_turn), Contexts::START];
        let open = contexts.map(|context| pieces.contexts.allowed(context));
        buffers.batches[0].nodes.push(Node { open, path: 0, contexts });
        buffers.batches[0].states[..width].copy_from_slice(&self.bytes.of_colouring(pieces, &colouring));

        let mut run = Run { descent: self, pieces, left, depth, buffers, visitor, tally: Tally::default() };
        (0..=depth).try_for_each(|depth| run.drain(depth))?;
        Ok(run.tally)
    }
}

impl<V: Visitor> Run<'_, V> {
    /// Probes the states that wait at one depth, and goes on from those that pass.
    fn drain(&mut self, depth: usize) -> Result<(), V::Error> {
        let mut batch = std::mem::take(&mut self.buffers.batches[depth]);
        let mut passed = std::mem::take(&mut self.buffers.passed[depth]);
        self.visitor.poll()?;
        self.tally.states += batch.nodes.len() as u64;
        passed.clear();
        passed.extend(0..batch.nodes.len() as u16);
        let left = self.left - depth;
        if left <= self.descent.greatest_bound() {
            for view in &self.descent.views {
                self.tally.probes += passed.len() as u64;
                batch.probe(self.descent, view, left, &mut passed, &mut self.buffers.lookups);
            }
        }
        let width = self.descent.bytes.picker.width();
        for at in passed.iter().map(|&at| usize::from(at)) {
            let (node, state) = (&batch.nodes[at], &batch.states[at * width..][..width]);
            if depth == self.depth {
                self.hand_over(node, state)?;
                continue;
            }
            self.expand(node, state, depth + 1);
            if self.buffers.batches[depth + 1].nodes.len() >= BATCH {
                self.drain(depth + 1)?;
            }
        }
        batch.nodes.clear();
        self.buffers.batches[depth] = batch;
        self.buffers.passed[depth] = passed;
        Ok(())
    }

    /// Adds the children of a state to the batch at `depth`.
    #[inline]
    fn expand(&mut self, node: &Node, state: &[u8], depth: usize) {
        let Self { descent: Descent { bytes, .. }, pieces, .. } = *self;
        let [first, last] = node.open.map(MoveSet::count_ones);
        let allowed = self.visitor.allowed(|| pieces.board.decode(&bytes.colouring(pieces, state)));
        let batch = &mut self.buffers.batches[depth];
        if pieces.is_invertible && last < first {
            batch.add_children::<LAST>(pieces, bytes, (node, state), allowed);
        } else {
            batch.add_children::<FIRST>(pieces, bytes, (node, state), allowed);
        }
    }

    fn hand_over(&mut self, node: &Node, state: &[u8]) -> Result<(), V::Error> {
        self.tally.survivors += 1;
        // The turns at the first end fill it from the front, and the others from the back.
        let mut turns = [0; MAX_DEPTH];
        let (mut front, mut back) = (0, MAX_DEPTH);
        for &byte in node.path.to_le_bytes()[..self.depth].iter().rev() {
            if usize::from(byte % 2) == FIRST {
                turns[front] = u16::from(byte / 2);
                front += 1;
            } else {
                back -= 1;
                turns[back] = u16::from(byte / 2);
            }
        }
        let stickers = self.pieces.board.decode(&self.descent.bytes.colouring(self.pieces, state));
        self.visitor.take(Survivor { stickers, first_turns: &turns[..front], last_turns: &turns[back..] })
    }
}
