//! What the parts weigh by each of several weights, while cells move.
//!
//! A penalty alone gets stuck, since a move that rights one weight wrongs another. So each part also pays a price for
//! each weight, which rises while it is heavy and falls while it is light: a Lagrange multiplier. A part then comes to
//! prefer the cells that have the mixture which it lacks.

use crate::model::{Bounds, Graph, Problem};

pub(super) struct Load<'a> {
    graph: &'a Graph,
    scale: usize,
    bounds: &'a [Bounds],
    sums: Vec<u64>,
    /// For each part, in typical edges for a typical cell.
    prices: Vec<f64>,
    /// Of a cell.
    typical_weight: f64,
}

impl<'a> Load<'a> {
    /// One for each weight, unless there is only one.
    pub(super) fn all(graph: &'a Graph, problem: &'a Problem<'a>, parts: &[u32]) -> Vec<Self> {
        let load = |scale: usize| {
            let mut sums = vec![0; problem.parts()];
            for (cell, &part) in (0..).zip(parts) {
                sums[part as usize] += graph.weight_on(scale, cell);
            }
            let typical_weight = sums.iter().sum::<u64>().max(1) as f64 / graph.cells() as f64;
            let prices = vec![0.0; problem.parts()];
            Self { graph, scale, bounds: problem.bounds_on(scale), sums, prices, typical_weight }
        };
        if problem.has_further_weights() { (0..graph.scales()).map(load).collect() } else { Vec::new() }
    }

    /// How far the parts lie outside their bounds, in all. The annealer counts the first weight itself.
    pub(super) fn miss(&self) -> u64 {
        if self.scale == 0 {
            return 0;
        }
        self.bounds.iter().zip(&self.sums).map(|(bounds, &sum)| bounds.miss(sum)).sum()
    }

    /// What a move of so much `weight` would add to that.
    fn change(&self, weight: u64, from: usize, to: usize) -> i64 {
        let miss = |given: u64| {
            self.bounds[from].miss(self.sums[from] - given) + self.bounds[to].miss(self.sums[to] + given)
        };
        if self.scale == 0 { 0 } else { miss(weight) as i64 - miss(0) as i64 }
    }

    /// What a move would cost. It and the `penalty` for a typical cell of wrong weight are in typical edges.
    pub(super) fn cost(&self, cell: u32, from: usize, to: usize, penalty: f64) -> f64 {
        let weight = self.graph.weight_on(self.scale, cell);
        let price = (self.prices[to] - self.prices[from]) * weight as f64;
        (price + penalty * self.change(weight, from, to) as f64) / self.typical_weight
    }

    /// Makes the move, and gives what it added to the miss.
    pub(super) fn shift(&mut self, cell: u32, from: usize, to: usize) -> i64 {
        let weight = self.graph.weight_on(self.scale, cell);
        let change = self.change(weight, from, to);
        self.sums[from] -= weight;
        self.sums[to] += weight;
        change
    }

    /// A price changes by a whole `step` beyond the bounds, and hardly at all near their middle.
    pub(super) fn adjust_prices(&mut self, step: f64) {
        for ((price, &sum), bounds) in self.prices.iter_mut().zip(&self.sums).zip(self.bounds) {
            let excess = sum as f64 - bounds.middle() as f64;
            let room = (bounds.most.saturating_sub(bounds.least) as f64 / 2.0).max(1.0);
            *price += step * (excess / room).clamp(-1.0, 1.0).powi(3);
        }
    }
}
