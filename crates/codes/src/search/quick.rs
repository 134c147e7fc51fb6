//! Bounds on a node that need no recursion. For most small sets they are exact.

use super::Search;
use super::node::{Known, Node};
use crate::kernel::{INFEASIBLE, Row};

/// Smaller sets are quicker to work out again than to look up.
const KEPT_FROM: usize = 10;
/// Up to this size, the candidates themselves are tried as guesses first.
const CANDIDATES_UP_TO: usize = 14;

impl Search<'_> {
    /// What can be told of a node without looking at all guesses, and whether [`Self::scan`] would add nothing.
    pub(super) fn glance(&self, node: Node<'_>, key: &mut Vec<u32>) -> (Known, bool) {
        let (size, least) = (node.rows.len(), node.capacity.least_total(node.rows.len()));
        if least == INFEASIBLE {
            return (Known::at_least(least), true);
        }
        if size >= KEPT_FROM || node.table.is_bare() && size > 2 {
            node.key(key);
            if let Some(known) = self.memo.get(key) {
                return (known, true);
            }
        }
        if size > CANDIDATES_UP_TO {
            return (Known::at_least(least), false);
        }
        let perfect = 2 * size as u32 - 1;
        let mut with_one_pair = None;
        for &row in node.rows {
            let column = node.table.own_column[usize::from(row)];
            match collisions(node, column) {
                0 => return (Known::exactly(perfect, node.table.secrets[usize::from(row)]), true),
                1 => with_one_pair = with_one_pair.or(Some(row)),
                _ => {}
            }
        }
        // A guess that cannot win does no better than this, even if it tells all apart.
        match with_one_pair.filter(|_| node.capacity.left > 2) {
            Some(row) => (Known::exactly(perfect + 1, node.table.secrets[usize::from(row)]), true),
            None => (Known::at_least(least.max(perfect + 1)), false),
        }
    }

    /// Raises `least` to what the collisions of the best guess show. A rise by `enough` is as good as more.
    pub(super) fn scan(&self, node: Node<'_>, least: u32, enough: u32, key: &mut Vec<u32>) -> Known {
        let perfect = 2 * node.rows.len() as u32 - 1;
        let Ok(floor) = u8::try_from(least - perfect) else { return Known::at_least(least) };
        if node.table.is_bare() {
            return Known::at_least(least);
        }
        let is_last_but_one = node.capacity.left == 2;
        let ceiling = if is_last_but_one { 2 } else { (u32::from(floor) + enough).min(255) as u8 };
        let (loss, column) = node.table.least_loss(node.rows, node.allowed().as_deref(), floor, ceiling);
        let known = match column.map(|column| (column, largest_class(node, column))) {
            // Classes of one and two meet their bounds.
            Some((column, largest)) if largest < 3.min(node.capacity.left.into()) => {
                Known::exactly(perfect + u32::from(loss), node.table.guesses()[column as usize])
            }
            None if is_last_but_one && node.rows.len() < 250 => Known::at_least(INFEASIBLE),
            _ => Known::at_least(least.max(perfect + u32::from(loss))),
        };
        if node.rows.len() >= KEPT_FROM && (column.is_some() || is_last_but_one) {
            node.key(key);
            self.memo.put(key, known);
        }
        known
    }
}

/// How many of the node's rows share a class with an earlier one. It stops counting at 2.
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
    let count = |&row: &Row| {
        let size = &mut sizes[usize::from(node.table.cell(row, column))];
        *size += 1;
        *size
    };
    node.rows.iter().map(count).max().unwrap_or(0).into()
}
