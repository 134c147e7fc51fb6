//! The order in which to fix pieces one by one, so that the most short sequences stay free to use.
//!
//! On a cube this builds blocks: the next piece is one that few moves touch, other than those already lost.

use std::ops::Range;

use fastrand::Rng;

use crate::board::Board;
use crate::perm::Perm;
use crate::short::words::{Algebra, product};

/// The conjugates that are sampled. More judge the order better, and each is looked at for every two pieces.
const MAX_CONJUGATES: usize = 3000;
/// A plain move is worth so many conjugates. More keeps moves free at any price, and less gives them up for
/// sequences that are three times as long.
const MOVE_WORTH: usize = 30;

/// A short sequence that moves none of the pieces that are fixed so far.
struct Free {
    perm: Perm,
    worth: usize,
}

impl Free {
    fn moves(&self, piece: &Range<usize>) -> bool {
        usize::from(self.perm[piece.start]) != piece.start
    }
}

/// The points of each piece. The next is always the one whose fixing loses the least worth.
pub(super) fn piece_order(board: &Board, algebra: &Algebra, rng: &mut Rng) -> Vec<Range<usize>> {
    let mut free = short_sequences(board, algebra, rng);
    let mut pieces: Vec<Range<usize>> = board.pieces().collect();
    rng.shuffle(&mut pieces);
    let mut order = Vec::new();
    while let Some(next) = (0..pieces.len()).min_by_key(|&at| loss(&free, &pieces[at])) {
        let piece = pieces.remove(next);
        free.retain(|sequence| !sequence.moves(&piece));
        order.push(piece);
    }
    order
}

fn loss(free: &[Free], piece: &Range<usize>) -> usize {
    free.iter().filter(|sequence| sequence.moves(piece)).map(|sequence| sequence.worth).sum()
}

/// The moves, and some of their conjugates by one turn.
fn short_sequences(board: &Board, algebra: &Algebra, rng: &mut Rng) -> Vec<Free> {
    let mut conjugates = Vec::new();
    for outer in algebra.all_turns() {
        for axis in &algebra.axes {
            if !algebra.commute(outer, axis.turn) {
                conjugates.push([outer, axis.turn, algebra.undo(outer)]);
            }
        }
    }
    rng.shuffle(&mut conjugates);
    conjugates.truncate(MAX_CONJUGATES);
    let mut free: Vec<Free> =
        conjugates.iter().map(|word| Free { perm: product(&board.turns, word), worth: 1 }).collect();
    free.extend(algebra.generators(&board.turns).into_iter().map(|perm| Free { perm, worth: MOVE_WORTH }));
    free
}
