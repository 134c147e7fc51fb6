//! Keeps every single part of a good weight that annealing passes, and fits them together.
//!
//! With few heavy cells and a tight tolerance, all parts are seldom right at once, but each alone often is. Fitting
//! them is an exact cover. Prices on the cells, found by subgradient steps, show which parts can be in a good one.

use deosil_base::Budget;
use foldhash::HashMap;

use crate::build::GoOn;
use crate::model::{Bits, Problem};

type Cells = Bits<4>;

const PRICING_STEPS: usize = 150;
/// The parts that the search for a cover considers, and the work that it may do.
const SHORTLIST: usize = 20_000;
const MAX_WORK: usize = 30_000_000;

pub(super) struct Stock<'a> {
    problem: &'a Problem<'a>,
    /// The parts of the division that is being followed.
    present: Vec<Cells>,
    /// Each part, and the cost of its border.
    borders: HashMap<Cells, u64>,
    capacity: usize,
    prices: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Candidate {
    cells: Cells,
    border: u64,
    /// Its border, less the prices of its cells.
    excess: f64,
}

impl<'a> Stock<'a> {
    /// `None` unless the map is small and the parts are interchangeable.
    pub(super) fn new(problem: &'a Problem<'a>, budget: &Budget) -> Option<Self> {
        let cells = problem.graph.cells();
        (cells <= Cells::CAPACITY && problem.graph.has_weights() && problem.kinds().len() == 1).then(|| {
            Self {
                problem,
                present: Vec::new(),
                borders: HashMap::default(),
                capacity: (budget.memory() / budget.threads() / 512).min(200_000),
                prices: vec![0.0; cells],
            }
        })
    }

    pub(super) fn follow(&mut self, parts: &[u32]) {
        let cells_of = |part| Cells::of((0..parts.len()).filter(|&cell| parts[cell] == part));
        self.present = (0..self.problem.parts() as u32).map(cells_of).collect();
    }

    /// Hears that `cell` has moved between two parts.
    pub(super) fn note(&mut self, cell: u32, parts: [u32; 2], weights: &[u64]) {
        for part in parts.map(|part| part as usize) {
            let cells = self.present[part].toggled(cell as usize);
            self.present[part] = cells;
            if self.problem.bounds[part].miss(weights[part]) == 0 && self.borders.len() < self.capacity {
                self.borders.entry(cells).or_insert_with(|| {
                    let links = cells.cells().flat_map(|cell| self.problem.graph.links(cell as u32));
                    links.filter(|link| !cells.has(link.0 as usize)).map(|link| link.1).sum()
                });
            }
        }
    }

    /// A division from the stock whose cut is below `best_cut`.
    pub(super) fn assemble(&mut self, best_cut: u64, go_on: GoOn<'_>) -> Option<Vec<u32>> {
        let mut list: Vec<Candidate> =
            self.borders.iter().map(|(&cells, &border)| Candidate { cells, border, excess: 0.0 }).collect();
        for _ in 0..2 {
            self.appraise(&mut list);
            self.adjust_prices(&list[..list.len().min(SHORTLIST / 2)], go_on);
        }
        self.appraise(&mut list);
        list.drain(list.len().min(self.capacity / 3)..).for_each(|dear| _ = self.borders.remove(&dear.cells));
        list.truncate(SHORTLIST);
        let mut cover = Cover {
            borders: best_cut.saturating_mul(2),
            chosen: Vec::new(),
            best: None,
            work: 0,
            prices: &self.prices,
        };
        cover.extend(&list, Cells::of(0..self.prices.len()), self.problem.parts(), 0);
        let mut parts = vec![0; self.prices.len()];
        (0..)
            .zip(cover.best?)
            .for_each(|(part, cells): (u32, Cells)| cells.cells().for_each(|cell| parts[cell] = part));
        Some(parts)
    }

    /// Sorts by excess. Ties go by the cells, so that the order of the hash table does not show.
    fn appraise(&self, list: &mut [Candidate]) {
        list.iter_mut().for_each(|part| part.excess = part.border as f64 - price(&self.prices, part.cells));
        list.sort_unstable_by(|a, b| {
            a.excess.total_cmp(&b.excess).then_with(|| a.cells.cells().cmp(b.cells.cells()))
        });
    }

    /// Raises the price of cells that the cheapest parts avoid, and lowers that of those which they share.
    fn adjust_prices(&mut self, list: &[Candidate], go_on: GoOn<'_>) {
        let members: Vec<Vec<u8>> =
            list.iter().map(|part| part.cells.cells().map(|cell| cell as u8).collect()).collect();
        let scale = list.iter().map(|part| part.border as f64).sum::<f64>() / list.len().max(1) as f64 / 20.0;
        for step in (0..PRICING_STEPS).take_while(|_| go_on()) {
            let excesses: Vec<f64> = (list.iter().zip(&members))
                .map(|(part, cells)| {
                    part.border as f64 - cells.iter().map(|&cell| self.prices[usize::from(cell)]).sum::<f64>()
                })
                .collect();
            let least = excesses.iter().copied().fold(f64::INFINITY, f64::min);
            // A soft minimum, which hardens as the steps shrink.
            let softness = scale * 0.02f64.powf(step as f64 / PRICING_STEPS as f64) * 4.0;
            let (mut demand, mut total) = (vec![0.0; self.prices.len()], 0.0);
            for (excess, cells) in
                excesses.iter().zip(&members).filter(|(excess, _)| **excess < least + 10.0 * softness)
            {
                let share = ((least - excess) / softness).exp();
                total += share;
                cells.iter().for_each(|&cell| demand[usize::from(cell)] += share);
            }
            for (price, demand) in self.prices.iter_mut().zip(demand).filter(|_| total > 0.0) {
                *price += 0.15 * softness * (1.0 - demand / total * self.problem.parts() as f64).max(-2.0);
            }
        }
    }
}

fn price(prices: &[f64], cells: Cells) -> f64 {
    cells.cells().map(|cell| prices[cell]).sum()
}

/// A branch and bound over exact covers.
struct Cover<'a> {
    /// What the borders of the best division add up to: twice its cut.
    borders: u64,
    chosen: Vec<Cells>,
    best: Option<Vec<Cells>>,
    work: usize,
    prices: &'a [f64],
}

impl Cover<'_> {
    /// Covers `free` with `count` parts of `list`, which lie within it and rise in excess.
    fn extend(&mut self, list: &[Candidate], free: Cells, count: usize, borders: u64) {
        if count == 0 || free == Cells::EMPTY {
            if count == 0 && free == Cells::EMPTY && borders < self.borders {
                (self.borders, self.best) = (borders, Some(self.chosen.clone()));
            }
            return;
        }
        let Some(cheapest) = list.first() else { return };
        let floor = borders as f64 + price(self.prices, free) + (count - 1) as f64 * cheapest.excess;
        let is_hopeful = |part: &Candidate, best: u64| floor + part.excess < best as f64 - 1.999;
        let list = &list[..list.partition_point(|part| is_hopeful(part, self.borders))];
        let mut uses = [0u32; Cells::CAPACITY];
        list.iter().flat_map(|part| part.cells.cells()).for_each(|cell| uses[cell] += 1);
        self.work += 64 + 16 * list.len();
        let Some(scarcest) = free.cells().min_by_key(|&cell| uses[cell]) else { return };
        for part in list.iter().filter(|part| part.cells.has(scarcest)) {
            if self.work > MAX_WORK || !is_hopeful(part, self.borders) {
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
