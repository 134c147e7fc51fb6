//! Chooses the chain of subgroups, as a shortest path from the goal up to the whole puzzle.
//!
//! A phase takes about its bits divided by the growth of its moves. So the best subgroups have many moves for their
//! size. They are found by allowing one more power at a time, and keeping the most promising few at each step.

use std::collections::BTreeSet;

use deosil_base::{Budget, Stop};

use super::features::LISTED_BITS;
use super::image::Image;
use super::subgroup::{Move, Size, Subgroup, set_where};
use crate::board::Board;
use crate::projection::MoveSet;
use crate::short::words::Algebra;

/// So many subgroups are kept for each number of moves. More find a few better chains, and take longer to weigh.
const KEPT: usize = 6;
/// A beam finds nearly the shortest way through a phase of so many bits, and hardly any through one of the second.
const EASY_BITS: f64 = 28.0;
const HOPELESS_BITS: f64 = 52.0;
/// What a phase costs beyond its size: in turns for being one, and in bits for the square of those beyond
/// [`EASY_BITS`], and of those that no table sees. More of the first gives fewer phases. Less of the others gives
/// phases whose beams lose their way.
const PHASE_TURNS: f64 = 1.5;
const EXCESS_PRICE: f64 = 0.15;
const HIDDEN_PRICE: f64 = 0.5;
/// Figures that differ by less are equal but for rounding.
const ROUNDING: f64 = 1e-6;

/// A subgroup, and all that symmetries make of it.
struct Node {
    /// In rising order.
    sets: Vec<MoveSet>,
    sizes: Vec<Size>,
    bits: f64,
    growth: f64,
    /// The expected length from here to the goal, and the node at which the first phase of that ends.
    cost: f64,
    lower: usize,
    /// The nodes at which a phase from here has been found not to arrive.
    barred: Vec<usize>,
}

/// The subgroups that are worth a thought, by their numbers of moves. The first has none, and the last has all.
pub(super) struct Plan {
    nodes: Vec<Node>,
}

/// One phase of a chain.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Link {
    pub(super) upper: MoveSet,
    pub(super) lower: MoveSet,
    /// About the fewest turns that it takes.
    pub(super) length: f64,
    node: usize,
}

impl Plan {
    pub(super) fn new(
        board: &Board,
        algebra: &Algebra,
        all: &[Move],
        symmetries: &[Image],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let subgroup = |set| Subgroup { board, all, set };
        let images = |set| symmetries.iter().map(move |symmetry| symmetry.origins_of(set));
        let whole_growth = subgroup(set_where(all, |_| true)).growth(algebra).max(1.0);
        let mut nodes: Vec<Node> = Vec::new();
        // The sets that are still to be weighed, by their numbers of moves. Each is the least of its images.
        let mut waiting = vec![BTreeSet::new(); all.len() + 1];
        waiting[0].insert(0);
        for count in 0..=all.len() {
            let mut level = Vec::new();
            for set in std::mem::take(&mut waiting[count]) {
                budget.check()?;
                let sets: BTreeSet<MoveSet> = images(set).collect();
                let mut node = Node::new(subgroup(set), sets.into_iter().collect(), algebra);
                node.choose_lower(&nodes);
                level.push(node);
            }
            let promise = |node: &Node| node.cost - node.bits / whole_growth;
            level.sort_by(|a, b| promise(a).total_cmp(&promise(b)).then(a.bits.total_cmp(&b.bits)));
            level.dedup_by(|a, b| (promise(a) - promise(b)).abs() + (a.bits - b.bits).abs() < ROUNDING);
            for node in level.into_iter().take(KEPT) {
                for wider in widenings(node.sets[0], all) {
                    let alike = images(wider).filter(|image| image.count_ones() == wider.count_ones());
                    waiting[wider.count_ones() as usize].extend(alike.min());
                }
                nodes.push(node);
            }
        }
        Ok(Self { nodes })
    }

    /// The best chain, from the whole puzzle down, unless every chain has a hopeless phase.
    pub(super) fn chain(&self) -> Option<Vec<Link>> {
        let mut links = Vec::new();
        let mut node = self.nodes.len() - 1;
        let mut upper = self.nodes[node].sets[0];
        while node > 0 {
            let own = Some(&self.nodes[node]).filter(|own| own.cost.is_finite())?;
            let next = &self.nodes[own.lower];
            let lower = next.set_within(upper)?;
            links.push(Link { upper, lower, length: (own.bits - next.bits) / own.growth, node });
            (node, upper) = (own.lower, lower);
        }
        Some(links)
    }

    /// Keeps a link of the present chain out of all later ones.
    pub(super) fn bar(&mut self, link: Link) {
        let node = &mut self.nodes[link.node];
        node.barred.push(node.lower);
        for at in link.node..self.nodes.len() {
            let (below, rest) = self.nodes.split_at_mut(at);
            rest[0].choose_lower(below);
        }
    }
}

impl Node {
    fn new(subgroup: Subgroup<'_>, sets: Vec<MoveSet>, algebra: &Algebra) -> Self {
        let sizes = subgroup.sizes();
        let bits = sizes.iter().map(|size| size.own).sum();
        let growth = subgroup.growth(algebra).max(1.0);
        Self { sets, sizes, bits, growth, cost: 0.0, lower: 0, barred: Vec::new() }
    }

    fn set_within(&self, upper: MoveSet) -> Option<MoveSet> {
        self.sets.iter().copied().find(|&set| set & !upper == 0 && set != upper)
    }

    fn choose_lower(&mut self, below: &[Self]) {
        self.cost = if below.is_empty() { 0.0 } else { f64::INFINITY };
        for (at, lower) in below.iter().enumerate() {
            let cost = lower.cost + self.phase_cost(lower);
            if cost < self.cost && !self.barred.contains(&at) && lower.set_within(self.sets[0]).is_some() {
                (self.cost, self.lower) = (cost, at);
            }
        }
    }

    /// The bits on the way to `lower` that are laws of orbits too large for their cosets to be listed.
    fn hidden(&self, lower: &Self) -> f64 {
        let hidden = |(upper, lower): (&Size, &Size)| {
            let gap = upper.own - lower.own;
            if gap > LISTED_BITS { (gap - (upper.lawless - lower.lawless)).max(0.0) } else { 0.0 }
        };
        self.sizes.iter().zip(&lower.sizes).map(hidden).sum()
    }

    fn phase_cost(&self, lower: &Self) -> f64 {
        let gap = self.bits - lower.bits;
        if gap > HOPELESS_BITS {
            return f64::INFINITY;
        }
        let excess = (gap - EASY_BITS).max(0.0);
        let bits = gap + EXCESS_PRICE * excess.powi(2) + HIDDEN_PRICE * self.hidden(lower).powi(2);
        bits / self.growth + PHASE_TURNS
    }
}

/// Each set that has one more power than `set`, with its multiples.
fn widenings(set: MoveSet, all: &[Move]) -> impl Iterator<Item = MoveSet> {
    all.iter().filter_map(move |own| {
        let powers = set_where(all, |other| other.axis == own.axis);
        let multiples = set_where(all, |other| other.axis == own.axis && other.exponent % own.exponent == 0);
        let divides_order = i64::from(powers.count_ones() + 1) % own.exponent == 0;
        (divides_order && set & powers & !multiples == 0 && multiples & !set != 0).then_some(set | multiples)
    })
}
