//! Moves single cells across borders, by simulated annealing. Parts stay connected, and wrong weights cost a penalty.

use fastrand::Rng;

use super::loads::Load;
use crate::model::{Bounds, GoOn, Graph, NONE, Problem};

/// A cell stays put if its neighbours do not join up within this many cells. More allow moves that open a wide ring, and
/// slow down every move that would split a part.
const MAX_DETOUR: usize = 200;
/// The temperature and the penalty change in so many steps. Fewer are abrupt, and with more, the tries of each round
/// down to few.
const STAGES: usize = 32;
/// It trades a prompt stop against reading the clock.
const TRIES_A_CHECK: usize = 1 << 14;
/// With several weights, their prices change after so many tries for each cell on a border, which lets the parts follow.
const TRIES_A_PRICE: usize = 2;
/// Metropolis' rule draws from a table of so many values, which spares a logarithm. A longer one allows rarer climbs,
/// and takes longer to fill.
const THRESHOLDS: usize = 1024;

/// Temperatures are in typical edges. Penalties are in typical edges for each typical cell of wrong weight. Each goes
/// geometrically from its first value to its last.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) first_temperature: f64,
    pub(crate) last_temperature: f64,
    pub(crate) first_penalty: f64,
    pub(crate) last_penalty: f64,
    /// With several weights, the most that a price changes at a time, in typical edges.
    pub(crate) price_step: f64,
    /// For each cell on a border.
    pub(crate) tries: usize,
}

pub(crate) struct Annealer<'a> {
    graph: &'a Graph,
    bounds: &'a [Bounds],
    is_pinned: &'a [bool],
    pub(super) parts: Vec<u32>,
    pub(super) weights: Vec<u64>,
    pub(super) cut: u64,
    /// How far the weights lie outside their bounds, in all.
    pub(super) miss: u64,
    loads: Vec<Load<'a>>,
    /// The part that each cell should stay in, if any is given, and what it costs in typical edges to be elsewhere.
    homes: &'a [u32],
    cost_of_leaving: f64,
    /// The cells that are elsewhere.
    pub(super) away: u64,
    /// For each cell, its neighbours in other parts.
    external_degree: Vec<u32>,
    /// The cells that have some, and the place of each in that list.
    border: Vec<u32>,
    places: Vec<u32>,
    /// For the search of [`Self::can_leave`]. Each search has new marks, so none need be cleared.
    marks: Vec<u64>,
    mark: u64,
    queue: Vec<u32>,
}

impl<'a> Annealer<'a> {
    pub(crate) fn new(
        graph: &'a Graph,
        problem: &'a Problem<'a>,
        is_pinned: &'a [bool],
        parts: Vec<u32>,
    ) -> Self {
        let bounds = &problem.bounds;
        let loads = Load::all(graph, problem, &parts);
        let mut weights = vec![0; bounds.len()];
        for cell in graph.all() {
            weights[parts[cell as usize] as usize] += graph.weight(cell);
        }
        let miss: u64 = bounds.iter().zip(&weights).map(|(bounds, &weight)| bounds.miss(weight)).sum();
        let mut annealer = Self {
            graph,
            bounds,
            is_pinned,
            cut: graph.cut(&parts),
            miss: miss + loads.iter().map(Load::miss).sum::<u64>(),
            loads,
            homes: &[],
            cost_of_leaving: 0.0,
            away: 0,
            parts,
            weights,
            external_degree: vec![0; graph.cells()],
            border: Vec::new(),
            places: vec![NONE; graph.cells()],
            marks: vec![0; graph.cells()],
            mark: 0,
            queue: Vec::new(),
        };
        for cell in graph.all() {
            annealer.recount(cell);
        }
        annealer
    }

    /// Makes each cell that is not in the part that `homes` gives it cost as much as so many typical edges.
    pub(crate) fn with_homes(mut self, homes: &'a [u32], cost_of_leaving: f64) -> Self {
        self.away = homes.iter().zip(&self.parts).filter(|(home, part)| home != part).count() as u64;
        Self { homes, cost_of_leaving, ..self }
    }

    /// `observe` hears of each move: the cell, and the part that it left.
    pub(crate) fn run(
        &mut self,
        schedule: Schedule,
        rng: &mut Rng,
        go_on: GoOn<'_>,
        mut observe: impl FnMut(&Self, u32, u32),
    ) {
        let graph = self.graph;
        let typical_cost = average_cost(graph);
        let typical_weight = self.weights.iter().sum::<u64>().max(1) as f64 / graph.cells() as f64;
        // What Metropolis' rule lets a move cost at temperature 1, for evenly spread draws.
        let thresholds: [f64; THRESHOLDS] =
            std::array::from_fn(|at| -((at as f64 + 0.5) / THRESHOLDS as f64).ln());
        let is_plain = self.loads.is_empty() && self.homes.is_empty();
        for stage in 0..STAGES {
            let progress = stage as f64 / (STAGES - 1) as f64;
            let between = |first: f64, last: f64| typical_cost * first * (last / first).powf(progress);
            let temperature = between(schedule.first_temperature, schedule.last_temperature);
            let penalty = between(schedule.first_penalty, schedule.last_penalty) / typical_weight;
            let tries_a_price = TRIES_A_PRICE * self.border.len();
            for step in 0..self.border.len() * schedule.tries / STAGES {
                if step % TRIES_A_CHECK == 0 && !go_on() {
                    return;
                }
                if !is_plain && step % tries_a_price == 0 {
                    for load in &mut self.loads {
                        load.adjust_prices(schedule.price_step);
                    }
                }
                // One draw serves three choices: its top 32 bits pick the cell, the next 16 the neighbour, and the
                // lowest the threshold.
                let draw = rng.u64(..);
                let cell = self.border[(((draw >> 32) * self.border.len() as u64) >> 32) as usize];
                let from = self.parts[cell as usize];
                let Some(to) = self.other_part_beside(cell, from, (draw >> 16) as u16) else { continue };
                let mut newly_cut = 0;
                let mut uncut = 0;
                for (next, cost) in graph.links(cell) {
                    let part = self.parts[next as usize];
                    newly_cut += cost * u64::from(part == from);
                    uncut += cost * u64::from(part == to);
                }
                let (from, to) = (from as usize, to as usize);
                let weight = graph.weight(cell);
                let from_weight = self.weights[from];
                let to_weight = self.weights[to];
                let old_miss = self.bounds[from].miss(from_weight) + self.bounds[to].miss(to_weight);
                let new_miss =
                    self.bounds[from].miss(from_weight - weight) + self.bounds[to].miss(to_weight + weight);
                let cut_change = (newly_cut as i64 - uncut as i64) as f64;
                let miss_change = (new_miss as i64 - old_miss as i64) as f64;
                let mut cost = cut_change + penalty * miss_change;
                if !is_plain {
                    let penalty = penalty * typical_weight / typical_cost.max(f64::MIN_POSITIVE);
                    let of_loads: f64 =
                        self.loads.iter().map(|load| load.cost(cell, from, to, penalty)).sum();
                    cost += typical_cost
                        * (of_loads + self.cost_of_leaving * self.leaving(cell, from, to) as f64);
                }
                if cost <= temperature * thresholds[draw as usize % THRESHOLDS]
                    && !self.is_pinned[cell as usize]
                    && self.can_leave(cell)
                {
                    self.weights[from] = from_weight - weight;
                    self.weights[to] = to_weight + weight;
                    self.cut = self.cut + newly_cut - uncut;
                    self.miss = self.miss + new_miss - old_miss;
                    for load in &mut self.loads {
                        self.miss = self.miss.wrapping_add_signed(load.shift(cell, from, to));
                    }
                    self.away = self.away.wrapping_add_signed(self.leaving(cell, from, to));
                    self.shift(cell, to as u32);
                    observe(self, cell, from as u32);
                }
            }
        }
    }

    /// What a move adds to the cells that are away from home.
    #[inline]
    fn leaving(&self, cell: u32, from: usize, to: usize) -> i64 {
        let Some(&home) = self.homes.get(cell as usize) else { return 0 };
        i64::from(home as usize == from) - i64::from(home as usize == to)
    }

    /// The first part but `own` among the neighbours of `cell`, going round from the one that `draw` picks.
    #[inline(always)]
    fn other_part_beside(&self, cell: u32, own: u32, draw: u16) -> Option<u32> {
        let around = self.graph.around(cell);
        let first = (u64::from(draw) * around.len() as u64) >> 16;
        let (before, after) = around.split_at(first as usize);
        after.iter().chain(before).map(|&next| self.parts[next as usize]).find(|&part| part != own)
    }

    fn shift(&mut self, cell: u32, to: u32) {
        let from = std::mem::replace(&mut self.parts[cell as usize], to);
        for &next in self.graph.around(cell) {
            let part = self.parts[next as usize];
            let degree =
                self.external_degree[next as usize] + u32::from(part == from) - u32::from(part == to);
            self.set_external_degree(next, degree);
        }
        self.recount(cell);
    }

    fn recount(&mut self, cell: u32) {
        let is_external = |next: &&u32| self.parts[**next as usize] != self.parts[cell as usize];
        self.set_external_degree(cell, self.graph.around(cell).iter().filter(is_external).count() as u32);
    }

    #[inline]
    fn set_external_degree(&mut self, cell: u32, count: u32) {
        match (std::mem::replace(&mut self.external_degree[cell as usize], count), count) {
            (0, 1..) => {
                self.places[cell as usize] = self.border.len() as u32;
                self.border.push(cell);
            }
            (1.., 0) => {
                let place = self.places[cell as usize];
                self.places[self.border[self.border.len() - 1] as usize] = place;
                self.border.swap_remove(place as usize);
            }
            _ => {}
        }
    }

    /// Whether the part of `cell` is sure to stay connected, and not empty, without it.
    fn can_leave(&mut self, cell: u32) -> bool {
        let around = self.graph.around(cell);
        let internal_degree = around.len() - self.external_degree[cell as usize] as usize;
        if internal_degree <= 1 {
            return internal_degree == 1;
        }
        let part = self.parts[cell as usize];
        self.mark += 2;
        // A search from one neighbour in the part must reach all the others.
        let wanted = self.mark - 1;
        let seen = self.mark;
        self.queue.clear();
        for &next in around.iter().filter(|&&next| self.parts[next as usize] == part) {
            if self.queue.is_empty() {
                self.marks[next as usize] = seen;
                self.queue.push(next);
            } else {
                self.marks[next as usize] = wanted;
            }
        }
        self.marks[cell as usize] = seen;
        let mut missing = internal_degree - 1;
        for done in 0..MAX_DETOUR {
            let Some(&reached) = self.queue.get(done) else { break };
            for &next in self.graph.around(reached) {
                let mark = self.marks[next as usize];
                if mark != seen && self.parts[next as usize] == part {
                    missing -= usize::from(mark == wanted);
                    if missing == 0 {
                        return true;
                    }
                    self.marks[next as usize] = seen;
                    self.queue.push(next);
                }
            }
        }
        false
    }
}

fn average_cost(graph: &Graph) -> f64 {
    let mut edges = 0.0;
    let mut costs = 0.0;
    for (_, _, cost) in graph.edges() {
        edges += 1.0;
        costs += cost as f64;
    }
    costs / f64::max(edges, 1.0)
}
