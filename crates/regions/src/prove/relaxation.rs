//! Looks for good flows and prices, for eight nodes of a search at once.
//!
//! In the *relaxation* a cell may be shared among labels. It is a linear programme, which the primal-dual method of
//! Chambolle and Pock approaches in steps of a few vector operations for each edge. A node starts from its parent's
//! point, and needs some dozens. Nothing here has to be exact, since only a [certificate](super::certificate) is trusted.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::certificate::Point;
use super::question::{Domain, Question};

pub(super) const LANES: usize = 8;
/// The shares' steps are so many times longer than the plain ones, and those of flows and prices as much shorter.
const STEP_RATIO: f32 = 6.0;
/// The shares' steps are stretched by this too. They converge sooner up to about 1.5, and not at all from 2.
const STRETCH: f32 = 1.3;
/// What the average cell weighs here, where the average edge costs 1. With more the weights are met sooner, and the flows
/// settle later.
const MEAN_WEIGHT: f64 = 0.2;
/// In one step a barred label falls so far behind that it gets no share.
const BARRED_STEP: f32 = 1000.0;
/// It stands in for the edges and the weight of a cell that has neither.
const LEAST_PULL: f32 = 0.01;

/// A value for each node.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([f32; LANES]);

/// How far each node has come, in units of the cut.
pub(super) struct Estimates {
    /// What its flows and prices would prove.
    pub(super) bounds: [f64; LANES],
    /// What its shares cut. The relaxation can prove little more than this.
    pub(super) cuts: [f64; LANES],
}

pub(super) struct Relaxation {
    level: Level,
    labels: usize,
    /// What one unit here is of the map's costs and weights.
    cost_unit: f64,
    weight_unit: f64,
    /// The cells of each edge, and half its cost.
    edges: Vec<(u32, u32, f32)>,
    /// The weight of each cell, and the length of its steps.
    cells: Vec<(f32, f32)>,
    /// The least and the most weight of each label.
    bounds: Vec<(f32, f32)>,
    price_step: f32,
    // The rest have an item for each label, in rows.
    shares: Vec<Lanes>,
    /// The shares, carried on by their last step once more.
    ahead: Vec<Lanes>,
    /// What each cell lets out. It is 0 between steps.
    outflows: Vec<Lanes>,
    /// Large where the domain lacks the label.
    penalties: Vec<Lanes>,
    flows: Vec<Lanes>,
    prices: Vec<Lanes>,
    /// The weight of each label, by `ahead`.
    loads: Vec<Lanes>,
}

impl Relaxation {
    pub(super) fn bytes(question: &Question<'_>) -> usize {
        (4 * question.graph.cells() + question.edges.len()) * (question.labels.len() + 1) * size_of::<Lanes>()
    }

    pub(super) fn new(question: &Question<'_>) -> Self {
        let Question { graph, edges, labels, .. } = question;
        let mean = |sum: f64, count: usize| if sum > 0.0 { sum / count as f64 } else { 1.0 };
        let cost_unit = mean(edges.iter().map(|edge| edge.2 as f64).sum(), edges.len());
        let weight_unit =
            mean(graph.all().map(|cell| graph.weight(cell) as f64).sum(), graph.cells()) / MEAN_WEIGHT;
        let cost = |cost: u64| (cost as f64 / cost_unit) as f32;
        let weight = |weight: u64| (weight as f64 / weight_unit) as f32;
        let cell = |cell: u32| {
            let pull = graph.links(cell).map(|link| cost(link.1)).sum::<f32>() + weight(graph.weight(cell));
            (weight(graph.weight(cell)), STRETCH * STEP_RATIO / pull.max(LEAST_PULL))
        };
        let rows = |count: usize| vec![Lanes::default(); count * labels.len()];
        Self {
            level: Level::new(),
            labels: labels.len(),
            cost_unit,
            weight_unit,
            edges: edges.iter().map(|&(from, to, own)| (from, to, cost(own) / 2.0)).collect(),
            cells: graph.all().map(cell).collect(),
            bounds: labels
                .iter()
                .map(|label| (weight(label.bounds.least), weight(label.bounds.most)))
                .collect(),
            price_step: 1.0 / (STEP_RATIO * MEAN_WEIGHT as f32 * graph.cells() as f32),
            shares: rows(graph.cells()),
            ahead: rows(graph.cells()),
            outflows: rows(graph.cells()),
            penalties: rows(graph.cells()),
            flows: rows(edges.len()),
            prices: rows(1),
            loads: rows(1),
        }
    }

    /// Puts a node in a lane.
    pub(super) fn load(&mut self, lane: usize, point: &Point, domains: &[Domain]) {
        let lane = lane % LANES;
        for (label, &price) in point.prices.iter().enumerate() {
            self.prices[label].0[lane] = (price * self.weight_unit / self.cost_unit) as f32;
            self.loads[label].0[lane] = 0.0;
        }
        for (cell, (&(weight, step), domain)) in self.cells.iter().zip(domains).enumerate() {
            for label in 0..self.labels {
                let at = cell * self.labels + label;
                self.shares[at].0[lane] = point.shares[at];
                self.ahead[at].0[lane] = point.shares[at];
                self.penalties[at].0[lane] = if domain >> label & 1 == 1 { 0.0 } else { BARRED_STEP / step };
                self.loads[label].0[lane] += weight * point.shares[at];
            }
        }
        self.flows.iter_mut().zip(&point.flows).for_each(|(flows, &flow)| flows.0[lane] = flow);
    }

    pub(super) fn point(&self, lane: usize) -> Point {
        let own = |all: &[Lanes]| -> Vec<f32> { all.iter().map(|lanes| lanes.0[lane % LANES]).collect() };
        let price = |price: f32| f64::from(price) * self.cost_unit / self.weight_unit;
        let prices = own(&self.prices).into_iter().map(price).collect();
        Point { shares: own(&self.shares), flows: own(&self.flows), prices }
    }

    /// Takes so many steps in all lanes.
    pub(super) fn advance(&mut self, steps: usize) -> Estimates {
        let level = self.level;
        let [bounds, cuts] = dispatch!(level, simd => match self.labels {
            2 => self.advance_in::<_, 2>(simd, steps),
            3 => self.advance_in::<_, 3>(simd, steps),
            4 => self.advance_in::<_, 4>(simd, steps),
            5 => self.advance_in::<_, 5>(simd, steps),
            6 => self.advance_in::<_, 6>(simd, steps),
            7 => self.advance_in::<_, 7>(simd, steps),
            _ => self.advance_in::<_, 8>(simd, steps),
        })
        .map(|all| all.0.map(|own| f64::from(own) * self.cost_unit));
        Estimates { bounds, cuts }
    }

    #[inline(always)]
    fn advance_in<S: Simd, const K: usize>(&mut self, simd: S, steps: usize) -> [Lanes; 2] {
        let mut bound = f32x8::splat(simd, 0.0);
        for _ in 0..steps {
            let allowed = self.step_prices(simd);
            self.step_flows::<S, K>(simd);
            bound = self.step_shares::<S, K>(simd) - allowed;
        }
        let shares = self.shares.as_chunks::<K>().0;
        let mut cut = f32x8::splat(simd, 0.0);
        for &(from, to, half_cost) in &self.edges {
            let (from, to) = (&shares[from as usize], &shares[to as usize]);
            let mut apart = f32x8::splat(simd, 0.0);
            for label in 0..K {
                apart += (from[label].get(simd) - to[label].get(simd)).abs();
            }
            cut += apart * half_cost;
        }
        [Lanes(bound.into()), Lanes(cut.into())]
    }

    /// The price of a label that is too heavy rises. It gives the most that the priced weights may come to.
    #[inline(always)]
    fn step_prices<S: Simd>(&mut self, simd: S) -> f32x8<S> {
        let mut allowed = f32x8::splat(simd, 0.0);
        for ((price, load), &(least, most)) in self.prices.iter_mut().zip(&self.loads).zip(&self.bounds) {
            let raised = price.get(simd) + load.get(simd) * self.price_step;
            let new =
                (raised - self.price_step * most).max(0.0) + (raised - self.price_step * least).min(0.0);
            *price = Lanes(new.into());
            allowed += (new * least).max(new * most);
        }
        allowed
    }

    /// A label flows from where it has more to where it has less.
    #[inline(always)]
    fn step_flows<S: Simd, const K: usize>(&mut self, simd: S) {
        let ahead = self.ahead.as_chunks::<K>().0;
        let outflows = self.outflows.as_chunks_mut::<K>().0;
        for (&(from, to, half_cost), flows) in self.edges.iter().zip(self.flows.as_chunks_mut::<K>().0) {
            let (from, to) = (from as usize, to as usize);
            for label in 0..K {
                let apart = ahead[from][label].get(simd) - ahead[to][label].get(simd);
                let flow = (flows[label].get(simd) + apart * (1.0 / STEP_RATIO)).min(1.0).max(-1.0);
                flows[label] = Lanes(flow.into());
                outflows[from][label] = Lanes((outflows[from][label].get(simd) + flow * half_cost).into());
                outflows[to][label] = Lanes((outflows[to][label].get(simd) - flow * half_cost).into());
            }
        }
    }

    /// A cell leans to the labels with the least terms. It gives the sum of those.
    #[inline(always)]
    fn step_shares<S: Simd, const K: usize>(&mut self, simd: S) -> f32x8<S> {
        let zero = f32x8::splat(simd, 0.0);
        let (mut sum, mut loads) = (zero, [zero; K]);
        let prices = &self.prices[..K];
        let rows = self.shares.as_chunks_mut::<K>().0.iter_mut().zip(self.ahead.as_chunks_mut::<K>().0);
        let terms = self.outflows.as_chunks_mut::<K>().0.iter_mut().zip(self.penalties.as_chunks::<K>().0);
        for (((shares, ahead), (outflows, penalties)), &(weight, step)) in rows.zip(terms).zip(&self.cells) {
            let mut least = f32x8::splat(simd, f32::MAX);
            let mut wanted = [zero; K];
            for label in 0..K {
                let term =
                    outflows[label].get(simd) + prices[label].get(simd) * weight + penalties[label].get(simd);
                outflows[label] = Lanes::default();
                least = least.min(term);
                wanted[label] = shares[label].get(simd) - term * step;
            }
            sum += least;
            let excess = excess(simd, wanted);
            for label in 0..K {
                let share = (wanted[label] - excess).max(zero);
                let further = share + share - shares[label].get(simd);
                (shares[label], ahead[label]) = (Lanes(share.into()), Lanes(further.into()));
                loads[label] += further * weight;
            }
        }
        for (kept, load) in self.loads.iter_mut().zip(loads) {
            *kept = Lanes(load.into());
        }
        sum
    }
}

impl Lanes {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::from_slice(simd, &self.0)
    }
}

/// What must be taken from each of `wanted`, so that those which stay positive add up to 1.
#[inline(always)]
fn excess<S: Simd, const K: usize>(simd: S, mut wanted: [f32x8<S>; K]) -> f32x8<S> {
    let mut sum = f32x8::splat(simd, -1.0);
    let mut excess = f32x8::splat(simd, f32::MIN);
    for rank in 0..K {
        for later in rank + 1..K {
            (wanted[rank], wanted[later]) =
                (wanted[rank].max(wanted[later]), wanted[rank].min(wanted[later]));
        }
        sum += wanted[rank];
        excess = excess.max(sum * (1.0 / (rank + 1) as f32));
    }
    excess
}
