//! Lists the parts with a short border, for the least cut.
//!
//! The parts' borders add up to twice the cut, so one of them is no longer than the average. Only such a part is placed
//! next, wherever it lies. A short border rules out more than a survey of the rest would, and far sooner.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::{Goal, Growth, Halt, Rest, Run, Search, Stage};
use crate::model::Bits;

/// A cell that leaves room for only so many average ones has its part placed next, however long its border. With more,
/// too many parts can hold such a cell.
const FEW_CELLS: u64 = 2;
/// The sides that a cell can be put on.
const TAKEN: usize = 0;
const BARRED: usize = 1;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// The cost of its edges to each side.
    ties: [u64; 2],
    /// Of all its edges to free cells.
    degree: u64,
    weight: u64,
    is_open: bool,
}

/// The search for one part.
struct Listing<'s, const W: usize> {
    stage: &'s Stage<W>,
    cells: Vec<Cell>,
    /// The cells that were barred, in order.
    barred: Vec<usize>,
    /// The cut of the earlier parts, and the longest border that this one may have.
    earlier_cut: u64,
    longest: u64,
}

/// A part as far as it has grown.
#[derive(Clone, Copy)]
struct Shape<const W: usize> {
    cells: Bits<W>,
    /// The open cells beside it, and all that are open.
    beside: Bits<W>,
    open: Bits<W>,
    weight: u64,
    /// Its border as it is, and the least that this can come to: an open cell loses its edges to one side or the other.
    border: u64,
    least_border: u64,
}

impl<const W: usize> Search<'_, W> {
    pub(super) fn place_short_border(
        &mut self,
        free: Bits<W>,
        parts_left: usize,
        cut: u64,
        run: &Run<'_>,
    ) -> Result<(), Halt> {
        let Some(stage) = self.stage(free, parts_left, None) else { return Ok(()) };
        let mut cells = vec![Cell::default(); self.around.len()];
        for cell in free.cells() {
            let weight = self.problem.graph.weight(cell as u32);
            cells[cell] = Cell { ties: [0; 2], degree: self.cost(cell, free), weight, is_open: true };
        }
        let mut listing = Listing { stage: &stage, cells, barred: Vec::new(), earlier_cut: cut, longest: 0 };
        let mut nothing = Shape {
            cells: Bits::EMPTY,
            beside: Bits::EMPTY,
            open: free,
            weight: 0,
            border: 0,
            least_border: 0,
        };
        let mut roots: Vec<usize> = free.cells().collect();
        roots.sort_by_key(|&cell| std::cmp::Reverse(listing.cells[cell].weight));
        // Two parts have the same border, so one cell's part will do. So will that of a cell which is in few.
        let spare = stage.own.most.saturating_sub(listing.cells[roots[0]].weight);
        let is_heavy = spare <= FEW_CELLS * self.weight(free) / roots.len() as u64;
        let (roots, sharers) =
            if parts_left == 2 || is_heavy { (&roots[..1], 2) } else { (&roots[..], parts_left) };
        for &root in roots {
            let Some(room) = run.bar().checked_sub(cut + 1) else { break };
            listing.longest = (2 * u128::from(room) / sharers as u128) as u64;
            self.take(&mut listing, nothing, root, run)?;
            self.decide::<BARRED>(&mut listing, &mut nothing, root);
        }
        Ok(())
    }

    /// Tries every part that holds `cell` besides those of `shape`.
    fn take(
        &mut self,
        listing: &mut Listing<'_, W>,
        mut shape: Shape<W>,
        cell: usize,
        run: &Run<'_>,
    ) -> Result<(), Halt> {
        let Cell { ties, degree, weight, .. } = listing.cells[cell];
        shape.weight += weight;
        if shape.weight > listing.stage.own.most
            || shape.least_border + ties[BARRED].saturating_sub(ties[TAKEN]) > listing.longest
        {
            return Ok(());
        }
        self.step(run)?;
        self.decide::<TAKEN>(listing, &mut shape, cell);
        shape.cells = shape.cells.toggled(cell);
        shape.beside = (shape.beside | self.around[cell]) & shape.open;
        shape.border = shape.border + degree - 2 * ties[TAKEN];
        if shape.weight >= listing.stage.own.least && shape.border <= listing.longest {
            self.finish(listing, &shape, run)?;
        }
        let earlier_barred = listing.barred.len();
        while shape.least_border <= listing.longest
            && let Some(next) = listing.most_tied(shape.beside)
        {
            self.take(listing, shape, next, run)?;
            let ties = listing.cells[next].ties;
            if shape.least_border + ties[TAKEN].saturating_sub(ties[BARRED]) > listing.longest {
                break;
            }
            self.decide::<BARRED>(listing, &mut shape, next);
            shape.beside = shape.beside.toggled(next);
            listing.barred.push(next);
        }
        for at in earlier_barred..listing.barred.len() {
            self.reopen::<BARRED>(listing, listing.barred[at]);
        }
        listing.barred.truncate(earlier_barred);
        self.reopen::<TAKEN>(listing, cell);
        Ok(())
    }

    #[inline]
    fn decide<const SIDE: usize>(&self, listing: &mut Listing<'_, W>, shape: &mut Shape<W>, cell: usize) {
        let own = &mut listing.cells[cell];
        own.is_open = false;
        shape.open = shape.open.toggled(cell);
        shape.least_border += own.ties[1 - SIDE].saturating_sub(own.ties[SIDE]);
        for (next, cost) in self.problem.graph.links(cell as u32) {
            let Cell { ties, is_open, .. } = &mut listing.cells[next as usize];
            shape.least_border += ties[1 - SIDE].saturating_sub(ties[SIDE]).min(cost) * u64::from(*is_open);
            ties[SIDE] += cost;
        }
    }

    #[inline]
    fn reopen<const SIDE: usize>(&self, listing: &mut Listing<'_, W>, cell: usize) {
        listing.cells[cell].is_open = true;
        for (next, cost) in self.problem.graph.links(cell as u32) {
            listing.cells[next as usize].ties[SIDE] -= cost;
        }
    }

    /// Makes the shape a part, if it is in this run's share and leaves room for the others.
    fn finish(&mut self, listing: &Listing<'_, W>, shape: &Shape<W>, run: &Run<'_>) -> Result<(), Halt> {
        if let Goal::LeastCut { index, count, .. } = run.goal
            && listing.stage.parts_left == self.problem.parts()
            && FixedState::default().hash_one(shape.cells) as usize % count != index
        {
            return Ok(());
        }
        let cut = listing.earlier_cut + shape.border;
        let growth = Growth { cells: shape.cells, weight: shape.weight, ..Growth::new(Bits::EMPTY, cut) };
        if self.survey(listing.stage, &growth) == Rest::Usable {
            self.close(listing.stage, &growth, run)
        } else {
            Ok(())
        }
    }
}

impl<const W: usize> Listing<'_, W> {
    /// Deciding that cell first shows soonest where a border would be too long.
    #[inline]
    fn most_tied(&self, cells: Bits<W>) -> Option<usize> {
        let mut best = None;
        let mut most = 0;
        for cell in cells.cells() {
            let [taken, barred] = self.cells[cell].ties;
            if taken + barred >= most {
                (best, most) = (Some(cell), taken + barred);
            }
        }
        best
    }
}
