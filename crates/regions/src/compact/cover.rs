//! The cheapest exact cover of a small map by given parts, by branch and bound.
//!
//! Any prices on the cells give a bound: a cover costs the price of all cells, plus the reduced cost of each part.

use crate::model::Bits;

pub(super) type Cells = Bits<4>;

/// The search gives up after about so many looks at a candidate. More find rarer covers, and take time from annealing.
const MAX_WORK: usize = 30_000_000;
/// Choosing the cell to branch on counts as so many looks, and as so many more for each candidate.
const WORK_A_NODE: usize = 64;
const WORK_A_CANDIDATE: usize = 16;
/// Each cut edge is on two borders, so a better cover is better by 2. A little less allows for rounding.
const LEAST_GAIN: f64 = 1.999;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) cells: Cells,
    /// The cost of the edges that leave it.
    pub(super) border: u64,
    /// Its border, less the prices of its cells.
    pub(super) reduced_cost: f64,
}

pub(super) fn price(prices: &[f64], cells: Cells) -> f64 {
    cells.cells().map(|cell| prices[cell]).sum()
}

/// The best `count` of `candidates` that it finds to cover the map with a cut below `best_cut`. They come by rising
/// reduced cost.
pub(super) fn cheapest_cover(
    candidates: &[Candidate],
    prices: &[f64],
    count: usize,
    best_cut: u64,
) -> Option<Vec<Cells>> {
    let mut search =
        Search { best_borders: best_cut.saturating_mul(2), best: None, chosen: Vec::new(), work: 0, prices };
    search.extend(candidates, Cells::of(0..prices.len()), count, 0);
    search.best
}

struct Search<'a> {
    /// What the borders of the best division add up to: twice its cut.
    best_borders: u64,
    best: Option<Vec<Cells>>,
    chosen: Vec<Cells>,
    work: usize,
    prices: &'a [f64],
}

impl Search<'_> {
    /// Covers `free` with `count` parts of `list`, which lie within it. The chosen ones have these `borders`.
    fn extend(&mut self, list: &[Candidate], free: Cells, count: usize, borders: u64) {
        if count == 0 || free == Cells::EMPTY {
            if count == 0 && free == Cells::EMPTY && borders < self.best_borders {
                self.best_borders = borders;
                self.best = Some(self.chosen.clone());
            }
            return;
        }
        let Some(cheapest) = list.first() else { return };
        let all_but_one =
            borders as f64 + price(self.prices, free) + (count - 1) as f64 * cheapest.reduced_cost;
        let is_hopeful =
            |part: &Candidate, best: u64| all_but_one + part.reduced_cost < best as f64 - LEAST_GAIN;
        let list = &list[..list.partition_point(|part| is_hopeful(part, self.best_borders))];
        let mut uses = [0u32; Cells::CAPACITY];
        for part in list {
            for cell in part.cells.cells() {
                uses[cell] += 1;
            }
        }
        self.work += WORK_A_NODE + WORK_A_CANDIDATE * list.len();
        let Some(scarcest) = free.cells().min_by_key(|&cell| uses[cell]) else { return };
        for part in list.iter().filter(|part| part.cells.has(scarcest)) {
            if self.work > MAX_WORK || !is_hopeful(part, self.best_borders) {
                return;
            }
            self.work += list.len();
            let rest: Vec<Candidate> =
                list.iter().filter(|other| !other.cells.meets(part.cells)).copied().collect();
            self.chosen.push(part.cells);
            self.extend(&rest, free - part.cells, count - 1, borders + part.border);
            self.chosen.pop();
        }
    }
}
