//! Many ways to cut a region in two, from two passes over it.
//!
//! A breadth-first search from some sources puts the region's cells in order. Any first stretch of that order is
//! connected to the sources, but the rest may be in pieces. Of those, the one that holds a chosen cell, the anchor, is
//! *kept*, and the others go with the sources. Taking the order backwards grows the kept piece step by step, and each
//! step is a cut with both sides connected.

use fastrand::Rng;

use crate::model::Problem;

/// In a region of fewer cells, the search takes its cells a little out of order, so that each sweep gives other cuts. A
/// larger one has cuts enough, and the random draws would slow it down.
const SHUFFLED_BELOW: usize = 4096;
/// It then takes each cell from among the next 1, 2, 4 and so on, up to so many choices of that. Wider windows give more
/// varied cuts, and more ragged ones.
const WINDOW_SIZES: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Outside,
    /// Not reached by the search yet, or on the way back, given up by it and not yet kept.
    Free,
    Reached,
    Kept,
}

/// The first `cells` of a region, which weigh `weight`, can be kept.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) cells: usize,
    pub(super) weight: u64,
}

pub(super) struct Sweeper {
    marks: Vec<Mark>,
    /// The cells as the search reached them.
    order: Vec<u32>,
    /// From the least kept to the most. Each keeps all pins, and leaves a cell to the other side.
    pub(super) cuts: Vec<Cut>,
}

impl Sweeper {
    pub(super) fn new(cells: usize) -> Self {
        Self { marks: vec![Mark::Outside; cells], order: Vec::new(), cuts: Vec::new() }
    }

    /// The cell of a connected `region` that lies farthest from `start`.
    pub(super) fn far_cell(
        &mut self,
        problem: &Problem<'_>,
        region: &[u32],
        start: u32,
        rng: &mut Rng,
    ) -> u32 {
        self.search(problem, region, &[start], rng);
        self.mark_all(region, Mark::Outside);
        self.order[self.order.len() - 1]
    }

    /// Lists the cuts of a connected `region`, and reorders it so that each keeps a prefix. Without an `anchor`,
    /// the cell that the search reaches last serves.
    pub(super) fn sweep(
        &mut self,
        problem: &Problem<'_>,
        region: &mut [u32],
        sources: &[u32],
        anchor: Option<u32>,
        rng: &mut Rng,
    ) {
        self.search(problem, region, sources, rng);
        let graph = problem.graph;
        let marks = &mut self.marks;
        let anchor = anchor.unwrap_or(self.order[self.order.len() - 1]);
        let mut loose_pins = region.iter().filter(|&&cell| problem.is_pinned(cell)).count();
        let mut kept = 0;
        let mut weight = 0;
        self.cuts.clear();
        for &freed in self.order.iter().rev() {
            marks[freed as usize] = Mark::Free;
            if freed != anchor && !graph.around(freed).iter().any(|&next| marks[next as usize] == Mark::Kept)
            {
                continue;
            }
            let mut done = kept;
            region[kept] = freed;
            marks[freed as usize] = Mark::Kept;
            kept += 1;
            while done < kept {
                let cell = region[done];
                done += 1;
                weight += graph.weight(cell);
                loose_pins -= usize::from(problem.is_pinned(cell));
                for &next in graph.around(cell) {
                    if marks[next as usize] == Mark::Free {
                        region[kept] = next;
                        marks[next as usize] = Mark::Kept;
                        kept += 1;
                    }
                }
            }
            if loose_pins == 0 && kept < region.len() {
                self.cuts.push(Cut { cells: kept, weight });
            }
        }
        self.mark_all(region, Mark::Outside);
    }

    fn mark_all(&mut self, cells: &[u32], mark: Mark) {
        for &cell in cells {
            self.marks[cell as usize] = mark;
        }
    }

    fn search(&mut self, problem: &Problem<'_>, region: &[u32], sources: &[u32], rng: &mut Rng) {
        self.mark_all(region, Mark::Free);
        self.mark_all(sources, Mark::Reached);
        self.order.clear();
        self.order.extend(sources);
        let window = if region.len() < SHUFFLED_BELOW { 1 << rng.u32(..WINDOW_SIZES) } else { 1 };
        for done in 0..region.len() {
            if window > 1 {
                let other = rng.usize(done..self.order.len().min(done + window));
                self.order.swap(done, other);
            }
            for &next in problem.graph.around(self.order[done]) {
                if self.marks[next as usize] == Mark::Free {
                    self.marks[next as usize] = Mark::Reached;
                    self.order.push(next);
                }
            }
        }
    }
}
