//! Keeps every single part of a good weight that annealing passes, and fits them together.
//!
//! With few heavy cells and a tight tolerance, all parts are seldom right at once, but each alone often is. Fitting
//! them is set partitioning over a pool of columns. Prices on the cells, which are Lagrange multipliers found by
//! subgradient steps, show which parts can be in a good division.

use deosil_base::Budget;
use foldhash::HashMap;

use super::cover::{Candidate, Cells, cheapest_cover, price};
use crate::model::{GoOn, Problem};

/// The most parts in a thread's pool. More hold better covers, and take longer to price.
const MOST_PARTS: usize = 200_000;
/// An allowance for each, with its copies during pricing.
const BYTES_A_PART: usize = 512;
/// After a search, the cheapest parts stay, up to the capacity divided by this. Keeping more leaves less room for new ones.
const KEPT_DIVISOR: usize = 3;
/// The cheapest so many parts set the prices, and so many are searched for a cover. Longer lists miss less, and are slower.
const PRICED: usize = 10_000;
const SEARCHED: usize = 20_000;
/// New prices change which parts are cheapest, so pricing has several rounds of so many steps. More give a tighter bound,
/// and take time from annealing.
const PRICING_ROUNDS: usize = 2;
const PRICING_STEPS: usize = 150;
/// Demand is a soft minimum over the parts. Its softness is in units of the average border divided by this. It starts at
/// so many, and falls by this factor over a round. Softer, the prices move fast and roughly, and harder, a few parts pull
/// them to and fro.
const UNITS_A_BORDER: f64 = 20.0;
const FIRST_SOFTNESS: f64 = 4.0;
const HARDENING: f64 = 0.02;
/// A part so many softnesses above the cheapest adds no demand. More cost time for next to nothing, and fewer skew it.
const NEGLIGIBLE: f64 = 10.0;
/// A step changes a price by so many softnesses for each unit of unmet demand. Larger steps overshoot, and smaller ones
/// do not arrive.
const STEP_SIZE: f64 = 0.15;
/// Excess demand counts only up to this. Without a cap, a cell that every cheap part holds would overshoot, and with a
/// lower one its price falls too slowly.
const MOST_EXCESS_DEMAND: f64 = 2.0;

pub(super) struct PartPool<'a> {
    problem: &'a Problem<'a>,
    /// The parts of the division that is being followed.
    present: Vec<Cells>,
    /// Each part, and the cost of its border.
    borders: HashMap<Cells, u64>,
    capacity: usize,
    prices: Vec<f64>,
}

impl<'a> PartPool<'a> {
    /// `None` unless the map is small and has weights, and the parts are interchangeable.
    pub(super) fn new(problem: &'a Problem<'a>, budget: &Budget) -> Option<Self> {
        let cells = problem.graph.cells();
        let has_weights = problem.graph.has_weights() || problem.has_further_weights();
        if cells > Cells::CAPACITY || !has_weights || problem.kinds().len() != 1 {
            return None;
        }
        Some(Self {
            problem,
            present: Vec::new(),
            borders: HashMap::default(),
            capacity: (budget.memory() / budget.threads() / BYTES_A_PART).min(MOST_PARTS),
            prices: vec![0.0; cells],
        })
    }

    /// Starts to follow a division, of whose moves [`Self::note`] then hears.
    pub(super) fn follow(&mut self, parts: &[u32]) {
        let cells_of = |part| Cells::of((0..parts.len()).filter(|&cell| parts[cell] == part));
        self.present = (0..self.problem.parts() as u32).map(cells_of).collect();
    }

    /// Hears that `cell` has moved between two parts.
    pub(super) fn note(&mut self, cell: u32, parts: [u32; 2], weights: &[u64]) {
        for part in parts.map(|part| part as usize) {
            let cells = self.present[part].toggled(cell as usize);
            self.present[part] = cells;
            if self.problem.bounds[part].miss(weights[part]) == 0
                && self.borders.len() < self.capacity
                && self.problem.suits_further_weights(part, cells.cells().map(|cell| cell as u32))
            {
                self.borders.entry(cells).or_insert_with(|| {
                    let links = cells.cells().flat_map(|cell| self.problem.graph.links(cell as u32));
                    links.filter(|&(next, _)| !cells.has(next as usize)).map(|(_, cost)| cost).sum()
                });
            }
        }
    }

    /// A division from the pool whose cut is below `best_cut`.
    pub(super) fn assemble(&mut self, best_cut: u64, go_on: GoOn<'_>) -> Option<Vec<u32>> {
        let mut list: Vec<Candidate> = self
            .borders
            .iter()
            .map(|(&cells, &border)| Candidate { cells, border, reduced_cost: 0.0 })
            .collect();
        self.sort_by_reduced_cost(&mut list);
        for _ in 0..PRICING_ROUNDS {
            self.adjust_prices(&list[..list.len().min(PRICED)], go_on);
            self.sort_by_reduced_cost(&mut list);
        }
        let kept = list.len().min(self.capacity / KEPT_DIVISOR);
        for dear in list.drain(kept..) {
            self.borders.remove(&dear.cells);
        }
        list.truncate(SEARCHED);
        let cover = cheapest_cover(&list, &self.prices, self.problem.parts(), best_cut)?;
        let mut parts = vec![0; self.prices.len()];
        for (part, cells) in (0..).zip(cover) {
            for cell in cells.cells() {
                parts[cell] = part;
            }
        }
        Some(parts)
    }

    /// Ties go by the cells, so that the order of the hash table does not show.
    fn sort_by_reduced_cost(&self, list: &mut [Candidate]) {
        for part in list.iter_mut() {
            part.reduced_cost = part.border as f64 - price(&self.prices, part.cells);
        }
        list.sort_unstable_by(|a, b| {
            a.reduced_cost.total_cmp(&b.reduced_cost).then_with(|| a.cells.cells().cmp(b.cells.cells()))
        });
    }

    /// Raises the price of cells that the cheapest parts avoid, and lowers that of those which many of them hold.
    fn adjust_prices(&mut self, list: &[Candidate], go_on: GoOn<'_>) {
        let members: Vec<Vec<u8>> =
            list.iter().map(|part| part.cells.cells().map(|cell| cell as u8).collect()).collect();
        let average_border =
            list.iter().map(|part| part.border as f64).sum::<f64>() / list.len().max(1) as f64;
        let unit = average_border / UNITS_A_BORDER;
        for step in 0..PRICING_STEPS {
            if !go_on() {
                break;
            }
            let reduced_cost = |(part, cells): (&Candidate, &Vec<u8>)| {
                part.border as f64 - cells.iter().map(|&cell| self.prices[usize::from(cell)]).sum::<f64>()
            };
            let reduced_costs: Vec<f64> = list.iter().zip(&members).map(reduced_cost).collect();
            let least = reduced_costs.iter().copied().fold(f64::INFINITY, f64::min);
            let softness = unit * HARDENING.powf(step as f64 / PRICING_STEPS as f64) * FIRST_SOFTNESS;
            let mut demand = vec![0.0; self.prices.len()];
            let mut total = 0.0;
            for (&cost, cells) in reduced_costs.iter().zip(&members) {
                if cost < least + NEGLIGIBLE * softness {
                    let appeal = ((least - cost) / softness).exp();
                    total += appeal;
                    for &cell in cells {
                        demand[usize::from(cell)] += appeal;
                    }
                }
            }
            if total > 0.0 {
                for (price, demand) in self.prices.iter_mut().zip(demand) {
                    // In a division, each cell is in just one of the parts.
                    let unmet = 1.0 - demand / total * self.problem.parts() as f64;
                    *price += STEP_SIZE * softness * unmet.max(-MOST_EXCESS_DEMAND);
                }
            }
        }
    }
}
