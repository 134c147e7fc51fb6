//! Moves single cells across borders, by simulated annealing. Parts stay connected, and wrong weights cost a fine.

use fastrand::Rng;

use crate::build::GoOn;
use crate::model::{Bounds, Graph, NONE};

/// A cell stays put if its neighbours do not join up within this many cells.
const MAX_DETOUR: usize = 200;
const STAGES: usize = 32;

/// Temperatures are in typical edges. Fines are in typical edges for each typical cell of wrong weight. Each
/// goes from its first value to its second.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub(super) heat: [f64; 2],
    pub(super) fine: [f64; 2],
    /// The tries for each cell on a border.
    pub(super) sweeps: usize,
}

pub(super) struct Annealer<'a> {
    graph: &'a Graph,
    bounds: &'a [Bounds],
    is_pinned: &'a [bool],
    pub(super) parts: Vec<u32>,
    pub(super) weights: Vec<u64>,
    pub(super) cut: u64,
    /// How far the weights lie outside their bounds, in all.
    pub(super) miss: u64,
    /// For each cell, its neighbours in other parts.
    strangers: Vec<u32>,
    /// The cells that have some, and the place of each in that list.
    border: Vec<u32>,
    places: Vec<u32>,
    marks: Vec<u64>,
    mark: u64,
    queue: Vec<u32>,
}

impl<'a> Annealer<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        bounds: &'a [Bounds],
        is_pinned: &'a [bool],
        parts: Vec<u32>,
    ) -> Self {
        let mut weights = vec![0; bounds.len()];
        graph.all().for_each(|cell| weights[parts[cell as usize] as usize] += graph.weight(cell));
        let mut annealer = Self {
            graph,
            bounds,
            is_pinned,
            cut: graph.cut(&parts),
            miss: bounds.iter().zip(&weights).map(|(bounds, &weight)| bounds.miss(weight)).sum(),
            parts,
            weights,
            strangers: vec![0; graph.cells()],
            border: Vec::new(),
            places: vec![NONE; graph.cells()],
            marks: vec![0; graph.cells()],
            mark: 0,
            queue: Vec::new(),
        };
        graph.all().for_each(|cell| annealer.recount(cell));
        annealer
    }

    /// `observe` hears of each move: the cell, and the part that it left.
    pub(super) fn run(
        &mut self,
        schedule: Schedule,
        rng: &mut Rng,
        go_on: GoOn<'_>,
        mut observe: impl FnMut(&Self, u32, u32),
    ) {
        let graph = self.graph;
        let (edges, costs) =
            graph.edges().fold((0.0, 0.0), |(count, sum), edge| (count + 1.0, sum + edge.2 as f64));
        let typical_cost = costs / f64::max(edges, 1.0);
        let typical_weight = self.weights.iter().sum::<u64>().max(1) as f64 / graph.cells() as f64;
        // What Metropolis' rule lets a move cost at temperature 1, for evenly spread draws.
        let leeway: [f64; 1024] = std::array::from_fn(|at| -((at as f64 + 0.5) / 1024.0).ln());
        for stage in 0..STAGES {
            let glide = |[from, to]: [f64; 2]| {
                typical_cost * from * (to / from).powf(stage as f64 / (STAGES - 1) as f64)
            };
            let (heat, fine) = (glide(schedule.heat), glide(schedule.fine) / typical_weight);
            for step in 0..self.border.len() * schedule.sweeps / STAGES {
                if step % (1 << 14) == 0 && !go_on() {
                    return;
                }
                let draw = rng.u64(..);
                let cell = self.border[(((draw >> 32) * self.border.len() as u64) >> 32) as usize];
                let (around, from) = (graph.around(cell), self.parts[cell as usize]);
                let (before, after) = around.split_at(((draw as usize >> 16 & 0xffff) * around.len()) >> 16);
                let mut parts = after.iter().chain(before).map(|&next| self.parts[next as usize]);
                let Some(to) = parts.find(|&part| part != from) else { continue };
                let (mut lost, mut won) = (0, 0);
                for (next, cost) in graph.links(cell) {
                    let part = self.parts[next as usize];
                    lost += cost * u64::from(part == from);
                    won += cost * u64::from(part == to);
                }
                let ([from, to], weight) = ([from as usize, to as usize], graph.weight(cell));
                let (old_from, old_to) = (self.weights[from], self.weights[to]);
                let old_miss = self.bounds[from].miss(old_from) + self.bounds[to].miss(old_to);
                let new_miss =
                    self.bounds[from].miss(old_from - weight) + self.bounds[to].miss(old_to + weight);
                let change =
                    (lost as i64 - won as i64) as f64 + fine * (new_miss as i64 - old_miss as i64) as f64;
                if change <= heat * leeway[draw as usize % 1024]
                    && !self.is_pinned[cell as usize]
                    && self.is_spare(cell)
                {
                    (self.weights[from], self.weights[to]) = (old_from - weight, old_to + weight);
                    (self.cut, self.miss) = (self.cut + lost - won, self.miss + new_miss - old_miss);
                    self.shift(cell, to as u32);
                    observe(self, cell, from as u32);
                }
            }
        }
    }

    fn shift(&mut self, cell: u32, to: u32) {
        let from = std::mem::replace(&mut self.parts[cell as usize], to);
        for &next in self.graph.around(cell) {
            let part = self.parts[next as usize];
            let strangers = self.strangers[next as usize] + u32::from(part == from) - u32::from(part == to);
            self.set_strangers(next, strangers);
        }
        self.recount(cell);
    }

    fn recount(&mut self, cell: u32) {
        let is_stranger = |next: &&u32| self.parts[**next as usize] != self.parts[cell as usize];
        self.set_strangers(cell, self.graph.around(cell).iter().filter(is_stranger).count() as u32);
    }

    #[inline]
    fn set_strangers(&mut self, cell: u32, count: u32) {
        match (std::mem::replace(&mut self.strangers[cell as usize], count), count) {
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
    fn is_spare(&mut self, cell: u32) -> bool {
        let around = self.graph.around(cell);
        let friends = around.len() - self.strangers[cell as usize] as usize;
        if friends <= 1 {
            return friends == 1;
        }
        let part = self.parts[cell as usize];
        self.mark += 2;
        let (wanted, seen) = (self.mark - 1, self.mark);
        self.queue.clear();
        for &next in around.iter().filter(|&&next| self.parts[next as usize] == part) {
            self.marks[next as usize] = if self.queue.is_empty() { seen } else { wanted };
            self.queue.extend(self.queue.is_empty().then_some(next));
        }
        self.marks[cell as usize] = seen;
        let mut missing = friends - 1;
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
