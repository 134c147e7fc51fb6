//! Many ways to cut a region in two, from two passes over it.
//!
//! A wave spreads from some sources, so whatever it has covered is joined to them. Of the rest, the piece that
//! holds an anchor is kept, and every pocket goes with the wave. Running the wave backwards grows that piece
//! step by step, and each step is a cut with both sides connected.

use fastrand::Rng;

use crate::model::{NONE, Problem};

const OUTSIDE: u8 = 0;
const DRY: u8 = 1;
const COVERED: u8 = 2;
const KEPT: u8 = 3;

/// The first `cells` of a region, which weigh `weight`, can be kept.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) cells: usize,
    pub(super) weight: u64,
}

pub(super) struct Sweeper {
    marks: Vec<u8>,
    wave: Vec<u32>,
    /// From the least kept to the most. Each keeps all pins, and leaves a cell to the wave.
    pub(super) cuts: Vec<Cut>,
}

impl Sweeper {
    pub(super) fn new(cells: usize) -> Self {
        Self { marks: vec![OUTSIDE; cells], wave: Vec::new(), cuts: Vec::new() }
    }

    /// The cell of a connected `region` that lies farthest from `start`.
    pub(super) fn far_cell(
        &mut self,
        problem: &Problem<'_>,
        region: &[u32],
        start: u32,
        rng: &mut Rng,
    ) -> u32 {
        self.spread(problem, region, &[start], rng);
        region.iter().for_each(|&cell| self.marks[cell as usize] = OUTSIDE);
        self.wave[self.wave.len() - 1]
    }

    /// Lists the cuts of a connected `region`, and reorders it so that each keeps a prefix. Without an `anchor`,
    /// the cell that the wave reaches last serves.
    pub(super) fn sweep(
        &mut self,
        problem: &Problem<'_>,
        region: &mut [u32],
        sources: &[u32],
        anchor: Option<u32>,
        rng: &mut Rng,
    ) {
        self.spread(problem, region, sources, rng);
        let (graph, marks) = (problem.graph, &mut self.marks);
        let anchor = anchor.unwrap_or(self.wave[self.wave.len() - 1]);
        let is_pinned = |cell: u32| problem.pin(cell) != NONE;
        let mut loose_pins = region.iter().filter(|&&cell| is_pinned(cell)).count();
        let (mut kept, mut weight) = (0, 0);
        self.cuts.clear();
        for &uncovered in self.wave.iter().rev() {
            marks[uncovered as usize] = DRY;
            if uncovered != anchor
                && !graph.around(uncovered).iter().any(|&next| marks[next as usize] == KEPT)
            {
                continue;
            }
            let mut done = kept;
            (region[kept], marks[uncovered as usize]) = (uncovered, KEPT);
            kept += 1;
            while done < kept {
                let cell = region[done];
                done += 1;
                weight += graph.weight(cell);
                loose_pins -= usize::from(is_pinned(cell));
                for &next in graph.around(cell) {
                    if marks[next as usize] == DRY {
                        (region[kept], marks[next as usize]) = (next, KEPT);
                        kept += 1;
                    }
                }
            }
            if loose_pins == 0 && kept < region.len() {
                self.cuts.push(Cut { cells: kept, weight });
            }
        }
        region.iter().for_each(|&cell| marks[cell as usize] = OUTSIDE);
    }

    fn spread(&mut self, problem: &Problem<'_>, region: &[u32], sources: &[u32], rng: &mut Rng) {
        region.iter().for_each(|&cell| self.marks[cell as usize] = DRY);
        sources.iter().for_each(|&cell| self.marks[cell as usize] = COVERED);
        self.wave.clear();
        self.wave.extend(sources);
        // Some disorder gives a small region other cuts each time.
        let disorder = if region.len() < 4096 { 1 << rng.u32(..4) } else { 1 };
        for done in 0..region.len() {
            if disorder > 1 {
                let other = rng.usize(done..self.wave.len().min(done + disorder));
                self.wave.swap(done, other);
            }
            for &next in problem.graph.around(self.wave[done]) {
                if self.marks[next as usize] == DRY {
                    self.marks[next as usize] = COVERED;
                    self.wave.push(next);
                }
            }
        }
    }
}
