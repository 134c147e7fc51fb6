//! Merges two neighbouring parts, and splits them again at an edge of a random spanning tree: ReCom.

use fastrand::Rng;

use super::Plan;
use crate::model::{NONE, Sets};

#[derive(Clone, Copy, Default)]
struct Node {
    degree: u32,
    /// The exclusive or of its neighbours in the tree. Once it is a leaf, that is its parent.
    parent: u32,
    /// These cover the branches that have been folded into it.
    weight: u64,
    pins: [u32; 2],
    is_cut_off: bool,
}

#[derive(Default)]
pub(super) struct Recombiner {
    /// For each cell of the two parts, its node.
    numbers: Vec<u32>,
    cells: Vec<u32>,
    edges: Vec<(u32, u32)>,
    sets: Sets,
    nodes: Vec<Node>,
    /// The nodes but the root, children first.
    order: Vec<u32>,
}

impl Recombiner {
    /// Takes the tree's best split if the two parts then miss their weights by at most `allowed` in all.
    pub(super) fn recombine(
        &mut self,
        plan: &mut Plan<'_>,
        pair: [u32; 2],
        allowed: u64,
        rng: &mut Rng,
    ) -> bool {
        self.merge(plan, pair);
        self.split(plan, pair, allowed, rng)
    }

    fn merge(&mut self, plan: &Plan<'_>, pair: [u32; 2]) {
        self.numbers.resize(plan.parts.len(), NONE);
        for cell in self.cells.drain(..) {
            self.numbers[cell as usize] = NONE;
        }
        self.cells.extend(pair.iter().flat_map(|&part| &plan.members[part as usize]));
        self.edges.clear();
        for (node, &cell) in (0..).zip(&self.cells) {
            let earlier = plan.problem.graph.around(cell).iter().map(|&next| self.numbers[next as usize]);
            self.edges.extend(earlier.filter(|&other| other != NONE).map(|other| (other, node)));
            self.numbers[cell as usize] = node;
        }
    }

    fn split(&mut self, plan: &mut Plan<'_>, pair: [u32; 2], allowed: u64, rng: &mut Rng) -> bool {
        let problem = plan.problem;
        self.nodes.clear();
        self.nodes.extend(self.cells.iter().map(|&cell| Node {
            weight: problem.graph.weight(cell),
            pins: pair.map(|part| u32::from(problem.pin(cell) == part)),
            ..Node::default()
        }));
        self.span(rng);
        self.fold();
        let total: u64 = pair.iter().map(|&part| plan.weights[part as usize]).sum();
        let pins = pair.map(|part| problem.pins[part as usize].len() as u32);
        let bounds = pair.map(|part| problem.bounds[part as usize]);
        // The top of the branch to cut off, and which of the pair gets it. Each of equal splits is as likely.
        let mut best = None;
        let mut least = allowed;
        let mut ties = 0;
        for &number in &self.order {
            let node = self.nodes[number as usize];
            for side in [0, 1] {
                let miss = bounds[side].miss(node.weight) + bounds[1 - side].miss(total - node.weight);
                if miss <= least && node.pins[side] == pins[side] && node.pins[1 - side] == 0 {
                    ties = if miss < least { 1 } else { ties + 1 };
                    least = miss;
                    if rng.u32(..ties) == 0 {
                        best = Some((number, side));
                    }
                }
            }
        }
        let Some((top, side)) = best else { return false };
        for &number in self.order.iter().rev() {
            let parent = self.nodes[number as usize].parent;
            self.nodes[number as usize].is_cut_off = number == top || self.nodes[parent as usize].is_cut_off;
        }
        for (part, is_cut_off) in [(pair[side], true), (pair[1 - side], false)] {
            let mut cells = plan.take(part, 0);
            cells.clear();
            cells.extend(
                self.cells
                    .iter()
                    .zip(&self.nodes)
                    .filter(|(_, node)| node.is_cut_off == is_cut_off)
                    .map(|(cell, _)| cell),
            );
            plan.add(part, &cells);
        }
        true
    }

    /// Kruskal's method, on the edges in random order.
    fn span(&mut self, rng: &mut Rng) {
        rng.shuffle(&mut self.edges);
        self.sets.reset(self.nodes.len());
        for &(a, b) in &self.edges {
            let root_a = self.sets.find(a);
            let root_b = self.sets.find(b);
            self.sets.attach(root_a.max(root_b), root_a.min(root_b));
            // Whether an edge joins two trees is hard to predict, so it is a factor and not a branch.
            let joins = u32::from(root_a != root_b);
            for (end, other) in [(a, b), (b, a)] {
                self.nodes[end as usize].degree += joins;
                self.nodes[end as usize].parent ^= other * joins;
            }
        }
    }

    /// Folds leaves into their parents until only the root is left.
    fn fold(&mut self) {
        self.order.clear();
        for mut leaf in 0..self.nodes.len() {
            while self.nodes[leaf].degree == 1 {
                self.nodes[leaf].degree = 0;
                self.order.push(leaf as u32);
                let child = self.nodes[leaf];
                let parent = &mut self.nodes[child.parent as usize];
                parent.degree -= 1;
                parent.parent ^= leaf as u32;
                parent.weight += child.weight;
                parent.pins = [0, 1].map(|side| parent.pins[side] + child.pins[side]);
                leaf = child.parent as usize;
            }
        }
    }
}

/// Takes `steps` recombinations from a valid division to a valid division, and gives the last one's cut.
///
/// # Errors
///
/// If the request does not suit the map.
#[cfg(feature = "unstable-benchmarks")]
pub fn recombination_chain(
    map: &crate::model::Map,
    request: &crate::model::Request,
    start: &[usize],
    steps: usize,
) -> deosil_base::Result<u64> {
    /// After so many trees without a valid split, another pair is drawn.
    const TREES_A_PAIR: usize = 1000;
    let problem = crate::model::Problem::new(&map.graph, request.bounds(map)?, &request.pins);
    let mut plan = Plan::new(&problem, start.iter().map(|&part| part as u32).collect());
    let mut recombiner = Recombiner::default();
    let mut rng = Rng::with_seed(1);
    let mut done = 0;
    while done < steps {
        let part = rng.u32(..problem.parts() as u32);
        let Some(other) = rng.choice(plan.neighbours(part)) else { break };
        recombiner.merge(&plan, [part, other]);
        for _ in 0..TREES_A_PAIR {
            if recombiner.split(&mut plan, [part, other], 0, &mut rng) {
                done += 1;
                break;
            }
        }
    }
    Ok(map.graph.cut(&plan.parts))
}
