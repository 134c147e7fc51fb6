//! What the parts weigh by each weight after the first, while cells move.

use crate::model::{Bounds, Graph};

pub(super) struct Load<'a> {
    weights: &'a [u64],
    bounds: &'a [Bounds],
    sums: Vec<u64>,
    /// Of a cell.
    typical_weight: f64,
}

impl<'a> Load<'a> {
    pub(super) fn all(graph: &'a Graph, bounds: &'a [Vec<Bounds>], parts: &[u32]) -> Vec<Self> {
        let load = |(weights, bounds): (&'a Vec<u64>, &'a Vec<Bounds>)| {
            let mut sums = vec![0; bounds.len()];
            for (&part, weight) in parts.iter().zip(weights) {
                sums[part as usize] += weight;
            }
            let typical_weight = sums.iter().sum::<u64>().max(1) as f64 / graph.cells() as f64;
            Self { weights, bounds, sums, typical_weight }
        };
        graph.further_weights().iter().zip(bounds).map(load).collect()
    }

    /// How far the parts lie outside their bounds, in all.
    pub(super) fn miss(&self) -> u64 {
        self.bounds.iter().zip(&self.sums).map(|(bounds, &sum)| bounds.miss(sum)).sum()
    }

    /// What a move would add to that.
    fn change(&self, cell: u32, from: usize, to: usize) -> i64 {
        let weight = self.weights[cell as usize];
        let miss = |given: u64| {
            self.bounds[from].miss(self.sums[from] - given) + self.bounds[to].miss(self.sums[to] + given)
        };
        miss(weight) as i64 - miss(0) as i64
    }

    /// The same in typical cells.
    pub(super) fn change_in_cells(&self, cell: u32, from: usize, to: usize) -> f64 {
        self.change(cell, from, to) as f64 / self.typical_weight
    }

    /// Makes the move, and gives what it added to the miss.
    pub(super) fn shift(&mut self, cell: u32, from: usize, to: usize) -> i64 {
        let change = self.change(cell, from, to);
        self.sums[from] -= self.weights[cell as usize];
        self.sums[to] += self.weights[cell as usize];
        change
    }
}
