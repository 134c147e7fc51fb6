//! A meeting in which a pattern database prunes the way from each root, and only the survivors are swept.

use parking_lot::Mutex;

use super::databases::Held;
use super::meeting::{End, Meeting, Report};
use super::queue::Watch;
use super::sweep::{Scratch, Sweep};
use super::tree::Tree;
use crate::compile::{Colouring, Context};
use crate::database::{Survivor, Tally, Visitor};
use crate::projection::{MoveSet, set_of};

/// Finishes the survivors of one root.
struct Finisher<'a> {
    meeting: &'a Meeting<'a>,
    /// The turns that each has left, and the sweep to the perimeter unless they lie within it.
    left: usize,
    sweep: Option<&'a Sweep<'a>>,
    root_context: Context,
    scratch: &'a mut Scratch,
    report: &'a Report<'a>,
}

impl Meeting<'_> {
    /// As [`Meeting::find_any`], for a length beyond the table's radius. It also tells what the database did.
    pub(super) fn find_any_pruned(
        &self,
        held: &Held,
        tree: &Tree,
        first: usize,
        watch: &Watch<'_, End>,
        report: &Report<'_>,
    ) -> (Result<(), End>, Tally) {
        let Held { pieces, descent, .. } = held;
        let root_left = self.length - tree.sphere.depth();
        let left = descent.survivors_left(root_left);
        let sweep = self.table.distance_to_perimeter(left).map(|distance| Sweep::new(self.space, distance));
        let tally = Mutex::new(Tally::default());
        // The database's own batches lie about two turns beyond where it begins to prune.
        let distance = held.unpruned_distance(self.length) + 2;
        let ending =
            self.each_root(tree, distance, first, watch, report, |root, root_context, scratch, report| {
                let stickers = self.space.kernel.unpack(root, self.space.layout.stickers);
                let mut buffers = std::mem::take(&mut scratch.descent);
                let mut finisher =
                    Finisher { meeting: self, left, sweep: sweep.as_ref(), root_context, scratch, report };
                let own = descent.run(
                    pieces,
                    (&stickers, root_context.last()),
                    root_left,
                    &mut buffers,
                    &mut finisher,
                )?;
                scratch.descent = buffers;
                tally.lock().add(own);
                Ok(())
            });
        (ending, tally.into_inner())
    }
}

impl Visitor for Finisher<'_> {
    type Error = End;

    #[inline]
    fn allowed(&self, stickers: impl FnOnce() -> Colouring) -> MoveSet {
        let space = self.meeting.space;
        if !space.is_bandaged() {
            return MoveSet::MAX;
        }
        let state = space.kernel.pack(&stickers());
        set_of((0..space.turns.len()).filter(|&turn| space.allows(&state, turn)))
    }

    fn poll(&mut self) -> Result<(), End> {
        self.meeting.check()
    }

    fn take(&mut self, Survivor { stickers, first_turns, last_turns }: Survivor<'_>) -> Result<(), End> {
        let state = self.meeting.space.kernel.pack(&stickers);
        let report = self.report;
        let report = |middle: &[u16]| report(&[first_turns, middle, last_turns].concat());
        let Some(sweep) = self.sweep else { return self.meeting.descend_from(&state, self.left, &report) };
        let context = first_turns.last().map_or(self.root_context, |&last| Context::after_any(last));
        self.meeting.sweep(sweep, &state, context, self.scratch, &report)
    }
}
