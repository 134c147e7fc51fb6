//! What a branch and bound decides: whether the cells can be given *labels* so that few edges are cut.

use crate::model::{Bounds, Graph, Problem};

/// The labels that a cell may still have, as bits.
pub(super) type Domain = u8;
pub(super) const MAX_LABELS: usize = Domain::BITS as usize;

pub(super) struct Question<'a> {
    pub(super) graph: &'a Graph,
    /// Each once, with its cost.
    pub(super) edges: Vec<(u32, u32, u64)>,
    pub(super) labels: Vec<Label>,
    /// Those before any branching.
    pub(super) domains: Vec<Domain>,
    /// The problem whose parts the labels are, if they are.
    problem: Option<&'a Problem<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) bounds: Bounds,
    /// Whether its cells must be one piece.
    is_part: bool,
    /// The earlier labels that could take its place.
    pub(super) twins: Domain,
}

pub(super) fn members(domain: Domain) -> impl Iterator<Item = usize> {
    (0..MAX_LABELS).filter(move |label| domain >> label & 1 == 1)
}

impl<'a> Question<'a> {
    /// A label for each part. `None` if there are too many, or only one.
    pub(super) fn whole(problem: &'a Problem<'a>) -> Option<Self> {
        if !(2..=MAX_LABELS).contains(&problem.parts()) {
            return None;
        }
        let label = |&bounds| Label { bounds, is_part: true, twins: 0 };
        let mut labels: Vec<Label> = problem.bounds.iter().map(label).collect();
        for kind in problem.kinds() {
            for &part in &kind {
                labels[part as usize].twins =
                    kind.iter().filter(|&&twin| twin < part).map(|twin| 1 << twin).sum();
            }
        }
        let mut question = Self { problem: Some(problem), ..Self::new(problem.graph, labels) };
        for (part, pins) in problem.pins.iter().enumerate() {
            pins.iter().for_each(|&cell| question.domains[cell as usize] = 1 << part);
        }
        Some(question)
    }

    /// One label for any part, and one for all the others. The cut is then that part's border.
    pub(super) fn one_part(problem: &'a Problem<'a>) -> Self {
        let total: u64 = problem.graph.all().map(|cell| problem.graph.weight(cell)).sum();
        let own = problem.extremes();
        let rest = Bounds { least: total.saturating_sub(own.most), most: total.saturating_sub(own.least) };
        let labels =
            [(own, true), (rest, false)].map(|(bounds, is_part)| Label { bounds, is_part, twins: 0 });
        Self::new(problem.graph, labels.to_vec())
    }

    fn new(graph: &'a Graph, labels: Vec<Label>) -> Self {
        let domains = vec![Domain::MAX >> (MAX_LABELS - labels.len()); graph.cells()];
        Self { graph, edges: graph.edges().collect(), labels, domains, problem: None }
    }

    /// Takes each label from the cells that it cannot reach, and says whether an answer may remain. It looks at the first
    /// weight only.
    pub(super) fn narrow(&self, domains: &mut [Domain]) -> bool {
        self.labels.iter().enumerate().all(|(number, label)| {
            let bit = 1 << number;
            if label.is_part && !self.keep_connected(domains, bit) {
                return false;
            }
            let (mut sure, mut possible, mut is_used) = (0, 0, false);
            for (cell, &domain) in (0..).zip(&*domains) {
                let weight = self.graph.weight(cell);
                sure += if domain == bit { weight } else { 0 };
                possible += if domain & bit != 0 { weight } else { 0 };
                is_used |= domain & bit != 0;
            }
            is_used && sure <= label.bounds.most && possible >= label.bounds.least
        })
    }

    /// False if some cell is left without a label.
    fn keep_connected(&self, domains: &mut [Domain], bit: Domain) -> bool {
        let Some(first) = domains.iter().position(|&domain| domain == bit) else { return true };
        let mut unreached: Vec<Domain> = domains.iter().map(|domain| domain & bit).collect();
        let mut waiting = Vec::with_capacity(domains.len());
        waiting.push(first as u32);
        unreached[first] = 0;
        while let Some(cell) = waiting.pop() {
            for &next in self.graph.around(cell) {
                if std::mem::take(&mut unreached[next as usize]) != 0 {
                    waiting.push(next);
                }
            }
        }
        domains.iter_mut().zip(unreached).for_each(|(domain, lost)| *domain ^= lost);
        !domains.contains(&0)
    }

    /// The label of each cell, if each has just one and they are an answer.
    pub(super) fn answer(&self, domains: &mut [Domain]) -> Option<Vec<u32>> {
        let labels: Vec<u32> = domains.iter().map(|domain| domain.trailing_zeros()).collect();
        let cells =
            |part: usize| (0..).zip(&labels).filter(move |own| *own.1 as usize == part).map(|own| own.0);
        let suit = |problem: &Problem<'_>| {
            (0..problem.parts()).all(|part| problem.suits_further_weights(part, cells(part)))
        };
        (self.narrow(domains) && self.problem.is_none_or(suit)).then_some(labels)
    }
}
