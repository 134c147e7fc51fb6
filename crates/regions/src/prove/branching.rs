//! One thread's part of a branch and bound: it relaxes nodes until they are ruled out, or else splits them.

use std::sync::Arc;

use deosil_base::Budget;

use super::certificate::Point;
use super::question::{Domain, Question, members};
use super::relaxation::{LANES, Relaxation};
use super::tree::{Node, Tree};
use crate::model::Incumbent;

/// The nodes are looked at after so many steps. With more, they linger. With fewer, they are split before their shares
/// have felt the last split.
const STEPS_A_ROUND: usize = 24;
/// A node is split after so many rounds at the latest. More close nodes that barely fail, and waste steps on the others.
const MOST_ROUNDS: usize = 12;
/// Even a cell that the relaxation has decided counts as so much in doubt, and one without open edges as so well
/// connected. So the one measure breaks ties in the other.
const LEAST_DOUBT: f32 = 0.02;
const LEAST_DEGREE: f32 = 0.1;
/// About the nanoseconds that a step takes for each label of each cell and edge, with its share of the splitting.
const WORK_AN_ITEM: f64 = 2.5;

pub(super) fn round_work(question: &Question<'_>) -> f64 {
    (STEPS_A_ROUND * question.labels.len() * (question.graph.cells() + question.edges.len())) as f64
        * WORK_AN_ITEM
}

pub(super) struct Brancher<'a> {
    tree: &'a Tree<'a>,
    best: &'a Incumbent,
    budget: &'a Budget,
    relaxation: Relaxation,
    /// The node in each lane, and the rounds that it has had.
    lanes: [Option<(Node, usize)>; LANES],
    /// While the waiting nodes take more, new ones start where their parent did.
    most_waiting_bytes: usize,
}

impl<'a> Brancher<'a> {
    pub(super) fn new(
        tree: &'a Tree<'a>,
        best: &'a Incumbent,
        budget: &'a Budget,
        most_waiting_bytes: usize,
    ) -> Self {
        let relaxation = Relaxation::new(&tree.question);
        Self { tree, best, budget, relaxation, lanes: Default::default(), most_waiting_bytes }
    }

    /// Takes some steps for each of its nodes. False if it has none, since other threads hold all that are open.
    pub(super) fn round(&mut self) -> bool {
        (0..LANES).for_each(|lane| self.fill(lane));
        if self.lanes.iter().all(Option::is_none) {
            return false;
        }
        let estimates = self.relaxation.advance(STEPS_A_ROUND);
        let limit = self.tree.limit(self.best);
        for lane in 0..LANES {
            let is_ripe = |(_, rounds): &mut (Node, usize)| {
                *rounds += 1;
                estimates.bounds[lane] > limit as f64
                    || estimates.cuts[lane] < limit as f64
                    || *rounds == MOST_ROUNDS
            };
            if let Some((node, _)) = self.lanes[lane].take_if(is_ripe) {
                let children = self.children(node, self.relaxation.point(lane), limit);
                self.tree.close(children, self.best, self.budget);
            }
        }
        true
    }

    fn fill(&mut self, lane: usize) {
        while self.lanes[lane].is_none()
            && let Some(mut node) = self.tree.take()
        {
            if self.tree.question.narrow(&mut node.domains) {
                self.relaxation.load(lane, &node.start, &node.domains);
                self.lanes[lane] = Some((node, 0));
            } else {
                self.tree.close(Vec::new(), self.best, self.budget);
            }
        }
    }

    /// A node for each label of one cell, with the likeliest last. There are none if the node is settled.
    fn children(&self, mut node: Node, point: Point, limit: u64) -> Vec<Node> {
        let question = &self.tree.question;
        if !point.allows(question, &mut node.domains, limit) {
            return Vec::new();
        }
        let Some(cell) = self.most_telling_cell(&node.domains, &point) else {
            if let Some(labels) = question.answer(&mut node.domains) {
                self.best.offer(question.graph.cut(&labels), &labels);
            }
            return Vec::new();
        };
        // Of twins that are both unused, the first stands for the other.
        let is_needed =
            |&label: &usize| node.used >> label & 1 == 1 || question.labels[label].twins & !node.used == 0;
        let mut labels: Vec<usize> = members(node.domains[cell]).filter(is_needed).collect();
        let shares = &point.shares[cell * question.labels.len()..];
        labels.sort_by(|&a, &b| shares[a].total_cmp(&shares[b]));
        let has_room = self.tree.waiting() * point.bytes() <= self.most_waiting_bytes;
        let start = if has_room { Arc::new(point) } else { node.start };
        let child = |label: usize| {
            let mut domains = node.domains.clone();
            domains[cell] = 1 << label;
            Node { domains, used: node.used | 1 << label, start: start.clone() }
        };
        labels.into_iter().map(child).collect()
    }

    /// An open cell with many edges, where the shares are mixed. Giving it any label lets much more flow.
    fn most_telling_cell(&self, domains: &[Domain], point: &Point) -> Option<usize> {
        let question = &self.tree.question;
        let is_open = |cell: u32| !domains[cell as usize].is_power_of_two();
        let doubt = |shares: &[f32]| 1.0 + LEAST_DOUBT - shares.iter().copied().fold(0.0, f32::max);
        let doubts: Vec<f32> = point.shares.chunks_exact(question.labels.len()).map(doubt).collect();
        let score = |cell: u32| {
            let (mut degree, mut doubt_around) = (LEAST_DEGREE, 0.0);
            for (next, cost) in question.graph.links(cell).filter(|link| is_open(link.0)) {
                degree += cost as f32;
                doubt_around += cost as f32 * doubts[next as usize];
            }
            degree * (degree * doubts[cell as usize] + doubt_around)
        };
        let scored =
            question.graph.all().filter(|&cell| is_open(cell)).map(|cell| (score(cell), cell as usize));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cell)| cell)
    }
}
