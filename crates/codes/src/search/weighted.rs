//! The bounds of a search in which secrets have weights, or games may be lost.
//!
//! Candidates that weigh `W` take at least `2W`, less the weight of the guess if it can win, and plus a price for the
//! weight that collides. That price is one more guess, or if none is left then, the penalty.

use std::cmp::Reverse;

use super::Search;
use super::node::{Known, Node};
use super::quick::QuickBound;
use crate::kernel::{INFEASIBLE, Row};
use crate::model::Total;

/// The memo keeps quick bounds from this size on. Smaller sets are quicker to work out again than to look up.
const KEPT_FROM: usize = 6;

/// Larger sets are seldom split into ones and twos, which is what a scan can settle.
const SCANNED_UP_TO: usize = 20;

/// A node's rows with their weights, the heaviest first.
struct Ranked {
    rows: Vec<Row>,
    weights: Vec<Total>,
    sum: Total,
}

impl Search<'_> {
    pub(super) fn is_weighted(&self) -> bool {
        self.game.is_weighted() || self.penalty.is_some()
    }

    fn row_weight(&self, node: Node<'_>, row: Row) -> Total {
        self.game.weight(node.table.secrets[usize::from(row)])
    }

    pub(super) fn weight(&self, node: Node<'_>) -> Total {
        if !self.game.is_weighted() {
            return node.rows.len() as Total;
        }
        node.rows.iter().map(|&row| self.row_weight(node, row)).sum()
    }

    fn ranked(&self, node: Node<'_>) -> Ranked {
        let mut rows = node.rows.to_vec();
        rows.sort_by_key(|&row| Reverse(self.row_weight(node, row)));
        let weights: Vec<Total> = rows.iter().map(|&row| self.row_weight(node, row)).collect();
        Ranked { sum: weights.iter().sum(), rows, weights }
    }

    /// What it costs to leave some secrets, which weigh so much, unfound.
    fn loss(&self, weight: Total) -> Total {
        self.penalty.map_or(INFEASIBLE, |penalty| penalty * weight)
    }

    /// A bound that takes one pass over the rows. For up to two rows, or one guess left, it is the total.
    pub(super) fn least_weighted_total(&self, node: Node<'_>) -> Total {
        let weights = node.rows.iter().map(|&row| self.row_weight(node, row));
        let (sum, heaviest) = weights.fold((0, 0), |(sum, heaviest), own| (sum + own, own.max(heaviest)));
        match node.capacity.left {
            0 => self.loss(sum),
            1 if node.rows.len() > 1 => (sum + self.loss(sum - heaviest)).min(INFEASIBLE),
            _ => 2 * sum - heaviest,
        }
    }

    /// The total of a full tree that has the heaviest nearest to its root.
    fn full_tree_total(&self, node: Node<'_>, ranked: &Ranked) -> Total {
        let (mut rest, mut weight) = (&ranked.weights[..], ranked.sum);
        let (mut total, mut at_depth, mut capacity) = (0, 1usize, node.capacity);
        while !rest.is_empty() {
            if capacity.left == 0 {
                return (total + self.loss(weight)).min(INFEASIBLE);
            }
            total += weight;
            let (found, others) = rest.split_at(at_depth.min(rest.len()));
            (rest, weight) = (others, weight - found.iter().sum::<Total>());
            at_depth = at_depth.saturating_mul(capacity.branching.max(2) as usize);
            capacity = capacity.after_a_guess();
        }
        total
    }

    /// Whether any collision rules a guess out, whatever it weighs. Collisions are then counted, and not weighed.
    fn must_tell_all_apart(&self, node: Node<'_>) -> bool {
        node.capacity.left == 2 && self.penalty.is_none()
    }

    fn collision_weights(&self, node: Node<'_>, ranked: &Ranked) -> Vec<Total> {
        if self.must_tell_all_apart(node) { vec![1; ranked.rows.len()] } else { ranked.weights.clone() }
    }

    /// What each unit of weight that collides adds to a total.
    fn price(&self, node: Node<'_>) -> Total {
        if node.capacity.left == 2 { self.loss(1) } else { 1 }
    }

    /// The bound on starting with `column`, and whether that is the total. At least two guesses are left.
    fn column_bound(&self, node: Node<'_>, ranked: &Ranked, column: u32) -> (Total, bool) {
        let mut sizes = [0u8; 256];
        let (mut won, mut collided, mut largest) = (0, 0, 0);
        for (&row, &weight) in ranked.rows.iter().zip(&ranked.weights) {
            let cell = node.table.cell(row, column);
            let size = &mut sizes[usize::from(cell)];
            won += if cell == 0 { weight } else { 0 };
            collided += if *size > 0 { weight } else { 0 };
            *size = size.saturating_add(1);
            largest = largest.max(*size);
        }
        let further = if node.capacity.left == 2 && largest > 1 { self.loss(collided) } else { collided };
        ((2 * ranked.sum - won + further).min(INFEASIBLE), largest <= 2 || node.capacity.left == 2)
    }

    /// As [`Self::quick_bound`].
    pub(super) fn weighted_quick_bound(&self, node: Node<'_>, key: &mut Vec<u32>) -> QuickBound {
        let settled = |known| QuickBound { known, is_scanned: true };
        let is_trivial = node.rows.len() <= 2 || node.capacity.left <= 1;
        if !is_trivial && (node.rows.len() >= KEPT_FROM || node.table.is_bare()) {
            node.key(key);
            if let Some(known) = self.memo.get(key) {
                return settled(known);
            }
        }
        let ranked = self.ranked(node);
        let least = self.full_tree_total(node, &ranked);
        if least == INFEASIBLE {
            return settled(Known::at_least(least));
        }
        if is_trivial {
            return settled(Known::exactly(least, node.table.secrets[usize::from(ranked.rows[0])]));
        }
        QuickBound { known: Known::at_least(least), is_scanned: node.table.is_bare() }
    }

    /// As [`Self::scan`]. The candidates are tried first, since no other guess takes less than `2W`.
    pub(super) fn weighted_scan(
        &self,
        node: Node<'_>,
        least: Total,
        enough: Total,
        key: &mut Vec<u32>,
    ) -> Known {
        let ranked = self.ranked(node);
        let twice = 2 * ranked.sum;
        let mut best = Known::at_least(INFEASIBLE);
        for (&row, &weight) in ranked.rows.iter().zip(&ranked.weights) {
            if twice - weight >= best.least {
                break;
            }
            let (total, is_exact) = self.column_bound(node, &ranked, node.table.own_column[usize::from(row)]);
            if total < best.least {
                best = Known {
                    least: total,
                    is_exact,
                    guess: is_exact.then(|| node.table.secrets[usize::from(row)]),
                };
            }
        }
        let ceiling = best.least.min(least.saturating_add(enough));
        if ceiling > twice {
            let (weights, price) = (self.collision_weights(node, &ranked), self.price(node));
            let allowed = node.allowed();
            let most = (ceiling - twice).div_ceil(price);
            let (collided, column) =
                node.table.least_collided_weight(&ranked.rows, &weights, allowed.as_deref(), most);
            let bound = collided.saturating_mul(price).saturating_add(twice).min(INFEASIBLE);
            if bound < best.least {
                let reaching =
                    column.filter(|&column| self.column_bound(node, &ranked, column) == (bound, true));
                let guess = reaching.map(|column| node.table.guesses()[column as usize]);
                best = Known { least: bound, is_exact: guess.is_some(), guess };
            }
        } else if best.least > twice {
            best = Known::at_least(twice);
        }
        best.least = best.least.max(least);
        // A bound that was cut short would keep a later scan from raising it.
        if node.rows.len() >= KEPT_FROM && (best.is_exact || best.least < least.saturating_add(enough)) {
            node.key(key);
            self.memo.put(key, best);
        }
        best
    }

    /// With no total to beat, every guess would be sorted. A scan settles most small sets without that.
    pub(super) fn settled_by_weighted_scan(&self, node: Node<'_>, least: Total) -> Option<Known> {
        let is_worth_it = self.is_weighted() && !node.table.is_bare() && node.rows.len() <= SCANNED_UP_TO;
        let known = is_worth_it.then(|| self.weighted_scan(node, least, INFEASIBLE, &mut Vec::new()));
        known.filter(|known| known.is_exact)
    }

    /// For each column, a lower bound on the total of starting with it. One that is barred or does not split the rows
    /// is [`INFEASIBLE`].
    pub(super) fn weighted_bounds(&self, node: Node<'_>, allowed: Option<&[u64]>) -> Vec<Total> {
        let ranked = self.ranked(node);
        let (weights, price) = (self.collision_weights(node, &ranked), self.price(node));
        let mut bounds = node.table.collided_weights(&ranked.rows, &weights, allowed);
        // Where nothing is split, the most weight collides. The reverse holds only if all of it counts.
        let most = bounds.iter().copied().filter(|&collided| collided < Total::MAX).max().unwrap_or(0);
        let is_all_counted = !weights.contains(&0) && most == weights[1..].iter().sum::<Total>();
        for (column, bound) in (0..).zip(&mut bounds) {
            let is_useless = *bound == most && (is_all_counted || !node.is_split_by(column));
            *bound = if is_useless {
                INFEASIBLE
            } else {
                bound.saturating_mul(price).saturating_add(2 * ranked.sum).min(INFEASIBLE)
            };
        }
        for (&row, &weight) in ranked.rows.iter().zip(&ranked.weights) {
            let bound = &mut bounds[node.table.own_column[usize::from(row)] as usize];
            *bound -= if *bound < INFEASIBLE { weight } else { 0 };
        }
        bounds
    }
}
