//! What a solve shows while it runs.

use std::fmt;

use super::details::{Details, list_row};
use super::report::SolveReport;
use crate::report::Report;
use crate::twisty::picture::{terminal_net, terminal_picture};
use crate::twisty::positions::Batch;

/// One piece of the answer to a [`SolveRequest`](super::SolveRequest).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SolveEvent<'a> {
    /// What a person wants to see before the answers.
    Heading(Heading<'a>),
    /// One solution of a list, shorter ones first, with its details if it has any. The position's report follows the last.
    Solution(&'a [String], Option<&'a Details>),
    /// The end of a position.
    Report(&'a SolveReport),
}

impl SolveEvent<'_> {
    /// What the command prints for it, with the escape codes of a terminal's colours.
    pub fn styled_text(&self) -> String {
        match self {
            Self::Heading(heading) => heading.styled_text(),
            Self::Solution(moves, details) => list_row(moves, *details),
            Self::Report(report) => report.styled_text(),
        }
    }
}

/// The moves of the puzzle with the net of a lone position, or a picture of a lone position of two rings.
#[derive(Clone, Copy)]
pub struct Heading<'a>(&'a Batch);

impl<'a> Heading<'a> {
    pub(super) fn new(batch: &'a Batch) -> Self {
        Self(batch)
    }

    fn styled_text(self) -> String {
        let Batch { puzzle, positions } = self.0;
        if puzzle.rings().is_none() {
            let net = match &positions[..] {
                [only] => terminal_net(puzzle, only.state()).map(|net| net + "\n"),
                _ => None,
            };
            return format!("{}Moves: {}\n", net.unwrap_or_default(), puzzle.generators().join(" "));
        }
        match &positions[..] {
            [only] => terminal_picture(puzzle, only.state()) + "\n",
            _ => String::new(),
        }
    }
}

impl fmt::Debug for Heading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Heading").field(&self.0.puzzle.name()).finish()
    }
}
