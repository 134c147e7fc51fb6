//! Bounds on a node that need no recursion. For most small sets they are exact.

use super::Search;
use super::node::{Known, Node};
use crate::kernel::{INFEASIBLE, MOST_IN_BYTES};
use crate::model::Total;

/// The memo keeps quick bounds from this size on. Smaller sets are quicker to work out again than to look up, and a
/// higher value repeats scans.
const KEPT_FROM: usize = 10;
/// Up to this size, the candidates themselves are tried as guesses first. Larger sets are too seldom told apart by
/// one of their own to pay for the try, and a lower value scans all guesses needlessly.
const CANDIDATES_UP_TO: usize = 14;

/// The answer of [`Search::quick_bound`].
pub(super) struct QuickBound {
    pub(super) known: Known,
    /// Whether [`Search::scan`] would add nothing.
    pub(super) is_scanned: bool,
}

impl Search<'_> {
    /// What can be told of a node without looking at all guesses.
    pub(super) fn quick_bound(&self, node: Node<'_>, key: &mut Vec<u32>) -> QuickBound {
        if self.is_weighted() {
            return self.weighted_quick_bound(node, key);
        }
        let settled = |known| QuickBound { known, is_scanned: true };
        let worth_a_scan = |least| QuickBound { known: Known::at_least(least), is_scanned: false };
        let size = node.rows.len();
        let least = node.capacity.least_total(size);
        if least == INFEASIBLE {
            return settled(Known::at_least(least));
        }
        if size >= KEPT_FROM || (node.table.is_bare() && size > 2) {
            node.key(key);
            if let Some(known) = self.memo.get(key) {
                return settled(known);
            }
        }
        if size > CANDIDATES_UP_TO {
            return worth_a_scan(least);
        }
        let perfect = perfect_total(size);
        let mut with_one_pair = None;
        for &row in node.rows {
            let column = node.table.own_column[usize::from(row)];
            match collisions(node, column) {
                0 => return settled(Known::exactly(perfect, node.table.secrets[usize::from(row)])),
                1 => with_one_pair = with_one_pair.or(Some(row)),
                _ => {}
            }
        }
        // A guess that cannot win does no better than this, even if it tells all apart.
        if let Some(row) = with_one_pair
            && node.capacity.left > 2
        {
            return settled(Known::exactly(perfect + 1, node.table.secrets[usize::from(row)]));
        }
        worth_a_scan(least.max(perfect + 1))
    }

    /// Raises `least` to what the collisions of the best guess show. A rise by `enough` is as good as more.
    pub(super) fn scan(&self, node: Node<'_>, least: Total, enough: Total, key: &mut Vec<u32>) -> Known {
        if self.is_weighted() {
            return self.weighted_scan(node, least, enough, key);
        }
        let perfect = perfect_total(node.rows.len());
        let Ok(floor) = u8::try_from(least - perfect) else { return Known::at_least(least) };
        if node.table.is_bare() {
            return Known::at_least(least);
        }
        // With two guesses left, this one must tell all apart, so it can lose only the chance to win.
        let is_last_but_one = node.capacity.left == 2;
        let ceiling =
            if is_last_but_one { 2 } else { (Total::from(floor) + enough).min(u8::MAX.into()) as u8 };
        let (loss, column) = node.table.least_loss(node.rows, node.allowed().as_deref(), floor, ceiling);
        let total = perfect + Total::from(loss);
        let known = match column {
            // Classes of one and two meet their bounds.
            Some(column) if largest_class(node, column) < 3.min(node.capacity.left.into()) => {
                Known::exactly(total, node.table.guesses()[column as usize])
            }
            None if is_last_but_one && node.rows.len() < MOST_IN_BYTES => Known::at_least(INFEASIBLE),
            _ => Known::at_least(least.max(total)),
        };
        if node.rows.len() >= KEPT_FROM && (column.is_some() || is_last_but_one) {
            node.key(key);
            self.memo.put(key, known);
        }
        known
    }
}

/// The total if one candidate wins at once, and all the others at the next guess.
fn perfect_total(candidates: usize) -> Total {
    2 * candidates as Total - 1
}

/// How many of the node's rows are in the class of an earlier one.
#[inline]
fn collisions(node: Node<'_>, column: u32) -> u32 {
    if node.table.is_bare() {
        let mut replies: Vec<_> = node.rows.iter().map(|&row| node.table.reply(row, column)).collect();
        replies.sort_unstable();
        return replies.windows(2).filter(|pair| pair[0] == pair[1]).count() as u32;
    }
    let mut seen = [0u64; 4];
    for &row in node.rows {
        let cell = node.table.cell(row, column);
        seen[usize::from(cell / 64)] |= 1 << (cell % 64);
    }
    node.rows.len() as u32 - seen.iter().map(|word| word.count_ones()).sum::<u32>()
}

fn largest_class(node: Node<'_>, column: u32) -> usize {
    let mut sizes = [0u8; 256];
    let mut largest = 0;
    for &row in node.rows {
        let size = &mut sizes[usize::from(node.table.cell(row, column))];
        *size += 1;
        largest = largest.max(*size);
    }
    largest.into()
}
