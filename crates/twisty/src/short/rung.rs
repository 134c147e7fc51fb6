//! A coarser colouring of the goal, in which the colours of one *class* are not told apart.

use crate::board::Board;
use crate::perm::{compose, joined};

#[derive(Clone)]
pub(super) struct Rung {
    /// The class of each colour, named by its least colour.
    pub(super) classes: Vec<u16>,
    /// The logarithm of the number of arrangements of the classes.
    pub(super) bits: f64,
    /// Whether plain moves generate nearly all of its subgroup, as they do Kociemba's. Otherwise the next phase must
    /// make do with longer macros.
    pub(super) is_generated_by_moves: bool,
}

impl Rung {
    pub(super) fn new(board: &Board, classes: Vec<u16>) -> Self {
        let bits = board.bits(&compose(&classes, &board.goal));
        Self { classes, bits, is_generated_by_moves: false }
    }

    /// The top rung, which is the goal itself.
    pub(super) fn finest(board: &Board) -> Self {
        let colours = board.goal.iter().max().map_or(0, |&last| last + 1);
        Self::new(board, (0..colours).collect())
    }

    /// The finest rung below this one that `perm` keeps, unless it keeps this one.
    pub(super) fn coarsened(&self, board: &Board, perm: &[u16]) -> Option<Self> {
        let classes = merged(&self.classes, board, perm);
        (classes != self.classes).then(|| Self::new(board, classes))
    }
}

/// `classes`, with as few of them merged as it takes for `perm` to keep them.
pub(super) fn merged(classes: &[u16], board: &Board, perm: &[u16]) -> Vec<u16> {
    let sources = compose(&board.goal, perm);
    joined(classes, board.goal.iter().map(|&colour| usize::from(colour)).zip(sources))
}
