//! A point in a game: the candidates left, and what limits the guesses from there on.

use crate::kernel::{Capacity, Row, Table};
use crate::model::{Code, Revealed, Symmetry, Total};

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) table: &'a Table<'a>,
    /// In rising order.
    pub(super) rows: &'a [Row],
    pub(super) capacity: Capacity,
    pub(super) revealed: &'a Revealed,
    pub(super) symmetry: &'a Symmetry,
}

impl Node<'_> {
    pub(super) fn secrets(&self) -> impl Iterator<Item = Code> {
        self.rows.iter().map(|&row| self.table.secrets[usize::from(row)])
    }

    /// For each block of columns, those that hard mode allows. `None` for all.
    pub(super) fn allowed(&self) -> Option<Vec<u64>> {
        let Self { table, revealed, .. } = self;
        (!revealed.is_empty()).then(|| table.planes().allowed(table.game, table.guesses(), revealed))
    }

    /// Whether the guess of `column` tells any two of the candidates apart.
    pub(super) fn is_split_by(&self, column: u32) -> bool {
        let Self { table, rows, .. } = self;
        if table.is_bare() {
            return rows.iter().any(|&row| table.reply(row, column) != table.reply(rows[0], column));
        }
        rows.iter().any(|&row| table.cell(row, column) != table.cell(rows[0], column))
    }

    /// All that the node's total depends on: its secrets, a word with the top bit set that holds the number of greens
    /// and the guesses left, and then a word for each of hard mode's obligations, or the clues of ultra-hard mode.
    pub(super) fn key(&self, key: &mut Vec<u32>) {
        key.clear();
        key.extend(self.secrets());
        // No useful strategy makes more guesses than there are candidates.
        let left =
            if usize::from(self.capacity.left) < self.rows.len() { self.capacity.left } else { u8::MAX };
        key.push(1 << 31 | (self.revealed.greens.len() as u32) << 8 | u32::from(left));
        key.extend(
            self.revealed
                .greens
                .iter()
                .chain(&self.revealed.letters)
                .map(|&(high, low)| u32::from(high) << 16 | u32::from(low)),
        );
        // Where every guess is a secret, the candidates are all that the clues allow.
        if self.table.game.secrets() < self.table.game.guesses() {
            for (guess, reply) in &self.revealed.clues {
                key.extend(
                    guess
                        .iter()
                        .map(|&symbol| u32::from(symbol))
                        .chain([*reply as u32, (reply >> 32) as u32]),
                );
            }
        }
    }
}

/// What is known of a node's total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Known {
    /// The total is at least this.
    pub(super) least: Total,
    /// Whether `least` is the total, and `guess` reaches it.
    pub(super) is_exact: bool,
    /// If not exact, the most promising guess so far, for a search that is stopped.
    pub(super) guess: Option<Code>,
}

impl Known {
    pub(super) fn at_least(least: Total) -> Self {
        Self { least, is_exact: false, guess: None }
    }

    pub(super) fn exactly(total: Total, guess: Code) -> Self {
        Self { least: total, is_exact: true, guess: Some(guess) }
    }
}
