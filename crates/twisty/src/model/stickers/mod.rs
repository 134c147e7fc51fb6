//! Reads a state from the stickers that a person copies off a puzzle.
//!
//! Text becomes rows of cells (`rows`), those are put in the order of the net's stickers (`layout`), each colour is
//! given a face (`colours`, `scheme`), and the faces make pieces (`pieces`).

mod colours;
mod layout;
mod pieces;
mod rows;
mod scheme;
#[cfg(test)]
mod tests;
mod words;

use deosil_base::{Result, Source};

pub(crate) use rows::{Row, RowReader};
pub(crate) use scheme::Scheme;

use self::colours::Symbols;
use super::{Net, Puzzle, State};

/// The stickers of one state, as they were written.
struct Copied<'a> {
    puzzle: &'a Puzzle,
    net: &'a Net,
    source: &'a Source,
    /// For each sticker, its text in `source`.
    cells: Vec<&'a str>,
    symbols: Symbols,
}

impl Puzzle {
    /// Reads all of `source` as one state.
    pub(super) fn read_stickers(&self, source: &Source) -> Result<(State, Option<Scheme>)> {
        let mut reader = RowReader::new(self, source.text()).expect("only a solid has stickers");
        let mut rows = Vec::new();
        for line in source.text().lines() {
            reader.add(line, &mut rows);
            if reader.is_far_too_long(&rows) {
                break;
            }
        }
        self.state_of_rows(source, &rows, false)
    }

    /// The state, and its colours unless they are the names of faces. Only a goal may leave stickers open.
    pub(crate) fn state_of_rows(
        &self,
        source: &Source,
        rows: &[Row<'_>],
        is_goal: bool,
    ) -> Result<(State, Option<Scheme>)> {
        let net = self.net.as_deref().expect("only a solid has stickers");
        let cells = layout::in_order(self, net, source, rows)?;
        let copied = Copied { puzzle: self, net, source, symbols: Symbols::new(net, &cells), cells };
        copied.check_symbols(is_goal)?;
        let naming = copied.naming()?;
        Ok((copied.state(&naming)?, copied.scheme(&naming)))
    }
}
