//! Probes children before they are made.
//!
//! In the views of the end at which a turn is made, a child's spot follows from its parent's by a few small tables. That
//! is far quicker than working it out from a state, and most children get no further.

use super::batch::{BATCH, Batch, FIRST, Node};
use super::descent::Descent;
use super::entries::{BURST, level, prefetch_levels};
use super::index::Spot;
use super::pieces::Pieces;
use crate::projection::{MAX_MOVES, MoveSet, members};

const CAPACITY: usize = BATCH + MAX_MOVES;

#[derive(Clone, Copy)]
struct Child {
    /// The turns that are open at the other end. What was closed there stays closed, since a solution of the child
    /// would end one of the parent.
    open: MoveSet,
    /// The place of its parent in the batch.
    parent: u16,
    turn: u8,
    /// Its row of [`Screen::spots`].
    number: u16,
}

/// Children of one batch, made at one end.
#[derive(Default)]
pub(super) struct Screen {
    children: Vec<Child>,
    /// For each view of that end, a spot for each child.
    spots: Vec<[Spot; CAPACITY]>,
    places: Vec<usize>,
}

impl Screen {
    pub(super) fn reset(&mut self, descent: &Descent) {
        self.children.clear();
        self.spots.resize(descent.views_of(FIRST).len(), [Spot::default(); CAPACITY]);
        self.places.resize(CAPACITY, 0);
    }

    pub(super) fn len(&self) -> usize {
        self.children.len()
    }

    /// Adds a child for each of `turns`. It must have fewer than [`BATCH`].
    #[inline]
    pub(super) fn add(&mut self, parent: u16, turns: MoveSet, open: MoveSet) {
        for turn in members(turns) {
            self.children.push(Child { open, parent, turn: turn as u8, number: self.children.len() as u16 });
        }
    }

    /// As [`Batch::probe`], for children with so many turns `left` whose `parents` have their spots.
    pub(super) fn probe(&mut self, descent: &Descent, parents: &Batch, end: usize, left: usize) -> usize {
        let (index, blocks) = (&descent.database.index, &descent.database.blocks[..]);
        let mut probes = 0;
        for (number, spots) in descent.views_of(end).zip(&mut self.spots) {
            let (view, views) = (&descent.views[number], descent.views.len());
            let children = &mut self.children[..];
            let places = &mut self.places[..children.len()];
            for (children, places) in children.chunks(BURST).zip(places.chunks_mut(BURST)) {
                for (child, place) in children.iter().zip(&mut *places) {
                    let parent = parents.spots[usize::from(child.parent) * views + number];
                    let spot = view.after(index, parent, child.turn.into());
                    spots[usize::from(child.number)] = spot;
                    *place = index.place(spot);
                }
                prefetch_levels(blocks, places.iter().copied());
            }
            let left_open = view.left_open(&descent.database, left);
            let mut kept = 0;
            for (nth, &place) in places.iter().enumerate() {
                let open = children[nth].open & left_open[level(blocks, place)];
                children[kept] = Child { open, ..children[nth] };
                kept += usize::from(open != 0);
            }
            probes += children.len();
            self.children.truncate(kept);
        }
        probes
    }

    /// Makes the children that are left, and adds them to `batch`. `is_probed` says whether they have their spots.
    pub(super) fn empty_into(
        &mut self,
        batch: &mut Batch,
        (descent, pieces): (&Descent, &Pieces),
        parents: &Batch,
        end: usize,
        is_probed: bool,
    ) {
        let (bytes, views, own_views) = (&descent.bytes, descent.views.len(), descent.views_of(end));
        let width = bytes.picker.width();
        let pairs = self.children.iter().map(|child| {
            let state = &parents.states[usize::from(child.parent) * width..][..width];
            let turn = bytes.turn(child.turn.into());
            if end == FIRST { (state, turn) } else { (turn, state) }
        });
        bytes.picker.pick_each(pairs, &mut batch.states[batch.nodes.len() * width..]);
        let is_screened = [0, 1].map(|own| is_probed && own == end);
        for Child { open, parent, turn, number } in self.children.drain(..) {
            let spots = &mut batch.spots[batch.nodes.len() * views..][own_views.clone()];
            spots.iter_mut().zip(&self.spots).for_each(|(spot, all)| *spot = all[usize::from(number)]);
            let Node { path, contexts: [first, last], .. } = parents.nodes[usize::from(parent)];
            let context = pieces.contexts.next(if end == FIRST { first } else { last }, turn.into());
            let own = pieces.contexts.allowed(context);
            let (open, contexts) =
                if end == FIRST { ([own, open], [context, last]) } else { ([open, own], [first, context]) };
            let path = path << 8 | u128::from(2 * turn + end as u8);
            batch.nodes.push(Node { open, path, contexts, is_screened });
        }
    }
}
