//! A depth-first search that a database prunes, in batches long enough to hide its cache misses.
//!
//! A state that is a permutation can be solved from either *end*: a turn made after it is the first of the solution,
//! and one made before it is the last. If a view's bound is just the number of turns left, it is *tight*, and the far
//! end cannot be a turn that is idle in that view. Each state is expanded at the end that has fewer turns left open.
//!
//! A state on a solution tends to have low levels in its views, even while no bound can rule anything out. So a search
//! may be made in *passes*, each for the states whose levels there add up to some *scores*, with the lowest first.
//!
//! The search stops where the database has no more to say, and hands its *survivors* to the caller.

use std::ops::Range;

use super::batch::{BATCH, Batch, FIRST, LAST, Lookup, Node};
use super::contexts::Contexts;
use super::design::Design;
use super::entries::{Database, LEVELS};
use super::estimate::{PROBE_WORK, Rate, STATE_WORK, SURVIVOR_WORK};
use super::pieces::Pieces;
use super::screen::Screen;
use super::view::{Bytes, View};
use crate::compile::Colouring;
use crate::projection::MoveSet;

/// The most turns from a root, since a path has a byte for each.
const MAX_DEPTH: usize = size_of::<u128>();

/// The passes end at scores so many standard deviations below the mean. More passes find a solution sooner, and each
/// repeats the first turns.
const PASS_ENDS: [f64; 3] = [4.0, 2.7, 1.4];
/// The scores of a search in one pass.
pub(crate) const ALL_SCORES: Range<usize> = 0..usize::MAX;

/// A database, with all that a search needs to look states up in it.
pub(crate) struct Descent {
    pub(crate) database: Database,
    pub(super) design: Design,
    pub(super) bytes: Bytes,
    pub(super) views: Vec<View>,
    /// So many of them are not of the inverse.
    first_views: usize,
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
    depths: Vec<Depth>,
    lookups: Vec<Lookup>,
}

#[derive(Default)]
struct Depth {
    /// The states that wait to be probed.
    batch: Batch,
    /// The places in the batch of those that have passed the views so far.
    passed: Vec<u16>,
    /// Their children at each end.
    screens: [Screen; 2],
}

/// The search from one root.
struct Run<'a, V> {
    descent: &'a Descent,
    pieces: &'a Pieces,
    /// The turns left at the root, and the depth of the survivors.
    left: usize,
    depth: usize,
    /// The scores of this pass, and the depth at which they are taken.
    scores: Range<usize>,
    scored_depth: usize,
    buffers: &'a mut Buffers,
    visitor: &'a mut V,
    tally: Tally,
}

impl Descent {
    pub(crate) fn new(pieces: &Pieces, design: &Design, database: Database) -> Option<Self> {
        let bytes = Bytes::new(pieces)?;
        let first_views = design.view_symmetries(pieces).len();
        Some(Self {
            database,
            design: design.clone(),
            views: View::all(pieces, design, &bytes),
            first_views,
            bytes,
        })
    }

    /// What to expect before any search is measured.
    pub(crate) fn expected_rate(&self, pieces: &Pieces) -> Rate {
        self.database.layers.rate(pieces, self.design.outline())
    }

    /// With so many turns left, the first states are probed.
    pub(crate) fn greatest_bound(&self) -> usize {
        self.database.bounds()[LEVELS - 1]
    }

    /// The numbers of the views that belong to one end.
    #[inline]
    pub(super) fn views_of(&self, end: usize) -> Range<usize> {
        if end == FIRST { 0..self.first_views } else { self.first_views..self.views.len() }
    }

    /// The scores of each pass, in order. Together they are all.
    pub(crate) fn passes(&self) -> Vec<Range<usize>> {
        let parts = self.database.layers.level_parts();
        let moment =
            |power| (0..).zip(parts).map(|(level, part)| f64::from(level).powi(power) * part).sum::<f64>();
        let views = self.views.len() as f64;
        let (mean, deviation) =
            (views * moment(1), (views * (moment(2) - moment(1).powi(2))).max(0.0).sqrt());
        let ends = PASS_ENDS.map(|below| (mean - below * deviation + 1.0) as usize);
        let ends = [&[0], &ends[..], &[ALL_SCORES.end]].concat();
        ends.windows(2).map(|pair| pair[0]..pair[1]).filter(|scores| !scores.is_empty()).collect()
    }

    /// The turns that the survivors have left, if a root has so many.
    pub(crate) fn survivors_left(&self, left: usize) -> usize {
        self.database.least_left().clamp(left.saturating_sub(MAX_DEPTH), left)
    }

    /// If `root` is just `left` turns from the goal, a survivor of some pass lies on a shortest solution. `last_turn`
    /// ends a shortest path to the root, and `left` is at least 1.
    pub(crate) fn run<V: Visitor>(
        &self,
        pieces: &Pieces,
        (root, last_turn): (&[u16], u16),
        left: usize,
        scores: Range<usize>,
        buffers: &mut Buffers,
        visitor: &mut V,
    ) -> Result<Tally, V::Error> {
        // All goals are made of the board's pieces, so no turns lead to one from any other state.
        let Some(colouring) = pieces.board.encode_whole(root) else { return Ok(Tally::default()) };
        let depth = left - self.survivors_left(left);
        let width = self.bytes.picker.width();
        buffers.depths.resize_with(depth + 1, Depth::default);
        for Depth { batch, screens, .. } in &mut buffers.depths {
            batch.reset(self);
            screens.iter_mut().for_each(|screen| screen.reset(self));
        }
        let contexts = [Contexts::after_any(last_turn), Contexts::START];
        let open = contexts.map(|context| pieces.contexts.allowed(context));
        let first = &mut buffers.depths[0].batch;
        first.nodes.push(Node { open, contexts, ..Node::default() });
        first.states[..width].copy_from_slice(&self.bytes.of_colouring(pieces, &colouring));

        let scored_depth = left.saturating_sub(self.greatest_bound() + 1).min(depth);
        let mut run = Run {
            descent: self,
            pieces,
            left,
            depth,
            scores,
            scored_depth,
            buffers,
            visitor,
            tally: Tally::default(),
        };
        (0..=depth).try_for_each(|depth| run.drain(depth))?;
        Ok(run.tally)
    }
}

impl<V: Visitor> Run<'_, V> {
    /// Probes the states that wait at one depth, and goes on from those that pass.
    fn drain(&mut self, depth: usize) -> Result<(), V::Error> {
        let Self { descent, pieces, .. } = *self;
        let Depth { mut batch, mut passed, mut screens } = std::mem::take(&mut self.buffers.depths[depth]);
        self.visitor.poll()?;
        passed.clear();
        passed.extend(0..batch.nodes.len() as u16);
        if depth == self.scored_depth && self.scores != ALL_SCORES {
            self.tally.probes += (passed.len() * descent.views.len()) as u64;
            let scores = batch.scores(descent, &passed, &mut self.buffers.lookups);
            let mut scores = scores.iter();
            passed.retain(|_| scores.next().is_some_and(|score| self.scores.contains(score)));
        }
        if self.is_probed(depth) {
            for end in [FIRST, LAST] {
                let probes =
                    batch.probe(descent, end, self.left - depth, &mut passed, &mut self.buffers.lookups);
                self.tally.probes += probes as u64;
            }
        }
        let width = descent.bytes.picker.width();
        for &parent in &passed {
            let at = usize::from(parent);
            let (node, state) = (&batch.nodes[at], &batch.states[at * width..][..width]);
            if depth == self.depth {
                self.hand_over(node, state)?;
                continue;
            }
            let [first, last] = node.open.map(MoveSet::count_ones);
            let end = if pieces.is_invertible && last < first { LAST } else { FIRST };
            let allowed =
                self.visitor.allowed(|| pieces.board.decode(&descent.bytes.colouring(pieces, state)));
            let spots = &batch.spots[at * descent.views.len()..][descent.views_of(end)];
            spots.iter().for_each(|&spot| descent.database.index.prefetch_after(spot));
            screens[end].add(parent, node.open[end] & allowed, node.open[1 - end]);
            if screens[end].len() >= BATCH {
                self.pass_on(&mut screens[end], &batch, end, depth)?;
            }
        }
        for (end, screen) in screens.iter_mut().enumerate().filter(|(_, screen)| screen.len() > 0) {
            self.pass_on(screen, &batch, end, depth)?;
        }
        batch.nodes.clear();
        self.buffers.depths[depth] = Depth { batch, passed, screens };
        Ok(())
    }

    /// Until then no view can rule anything out.
    fn is_probed(&self, depth: usize) -> bool {
        self.left - depth <= self.descent.greatest_bound()
    }

    /// Screens some children of the `parents` at `depth`, and adds those that pass to the next batch.
    fn pass_on(
        &mut self,
        screen: &mut Screen,
        parents: &Batch,
        end: usize,
        depth: usize,
    ) -> Result<(), V::Error> {
        self.tally.states += screen.len() as u64;
        let is_probed = self.is_probed(depth);
        if is_probed {
            self.tally.probes += screen.probe(self.descent, parents, end, self.left - depth - 1) as u64;
        }
        let batch = &mut self.buffers.depths[depth + 1].batch;
        screen.empty_into(batch, (self.descent, self.pieces), parents, end, is_probed);
        if batch.nodes.len() >= BATCH { self.drain(depth + 1) } else { Ok(()) }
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
