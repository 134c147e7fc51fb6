//! The lower bound that flows and prices prove, worked out plainly. It holds however they were found.
//!
//! Give each label a *flow* of at most half its cost along each edge. A label's cells then let out at most half their
//! border, and the borders add up to twice the cut. So the cut is at least the sum, over the cells, of what each lets out
//! of its own label's flow. A *price* for each label's weight may be added, less what the label's bounds let it come to.
//! Whatever label a cell gets, its term is no less than the least that its domain allows.

use super::question::{Domain, Question, members};

/// Rounding moves a sum by far less than this part of the sizes of its terms.
const ROUNDING: f64 = 1e-9;

/// A point of the relaxation. Each list has an item for each label, in rows.
pub(super) struct Point {
    /// For each cell, how much of it has that label.
    pub(super) shares: Vec<f32>,
    /// For each edge, from its first cell, as a part of half its cost.
    pub(super) flows: Vec<f32>,
    /// For each unit of weight.
    pub(super) prices: Vec<f64>,
}

impl Point {
    pub(super) fn first(question: &Question<'_>) -> Self {
        let labels = question.labels.len();
        Self {
            shares: vec![1.0 / labels as f32; labels * question.graph.cells()],
            flows: vec![0.0; labels * question.edges.len()],
            prices: vec![0.0; labels],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.shares[..]) + size_of_val(&self.flows[..])
    }

    /// Whether an answer within `domains` may cut at most `limit`. If so, it takes from them each label that would
    /// raise the bound beyond that.
    pub(super) fn allows(&self, question: &Question<'_>, domains: &mut [Domain], limit: u64) -> bool {
        let labels = question.labels.len();
        let mut terms = vec![0.0; labels * domains.len()];
        let (mut bound, mut sizes) = (0.0, limit as f64);
        for (cell, row) in (0..).zip(terms.chunks_exact_mut(labels)) {
            let weight = question.graph.weight(cell) as f64;
            for (term, price) in row.iter_mut().zip(&self.prices) {
                *term = price * weight;
                sizes += term.abs();
            }
        }
        for (label, price) in question.labels.iter().zip(&self.prices) {
            bound -= (price * label.bounds.least as f64).max(price * label.bounds.most as f64);
        }
        for (&(from, to, cost), flows) in question.edges.iter().zip(self.flows.chunks_exact(labels)) {
            sizes += cost as f64;
            for (label, flow) in flows.iter().enumerate() {
                let flow = f64::from(flow.clamp(-1.0, 1.0)) * cost as f64 / 2.0;
                terms[from as usize * labels + label] += flow;
                terms[to as usize * labels + label] -= flow;
            }
        }
        if !terms.iter().all(|term| term.is_finite()) {
            return true;
        }
        for (row, &domain) in terms.chunks_exact_mut(labels).zip(&*domains) {
            let least = members(domain).map(|label| row[label]).fold(f64::INFINITY, f64::min);
            row.iter_mut().for_each(|term| *term -= least);
            bound += least;
        }
        let room = limit as f64 - bound + ROUNDING * sizes;
        if room < 0.0 {
            return false;
        }
        for (row, domain) in terms.chunks_exact(labels).zip(domains) {
            *domain = members(*domain).filter(|&label| row[label] <= room).map(|label| 1 << label).sum();
        }
        true
    }
}
