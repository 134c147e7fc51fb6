//! What 3-cycles cannot mend: the orbits that have none, and the parity and total twist of those that have.

use std::collections::BTreeSet;

use num_integer::Integer;

use crate::compile::Colouring;
use crate::perm::{Perm, compose, identity, is_odd};
use crate::short::board::{Board, Orbit, least_rotation, period};
use crate::short::words::Algebra;

/// A smaller puzzle with the same turns. Each parity and total twist is a dial of its own.
pub(crate) struct Core {
    pub(crate) board: Board,
    kept: Vec<Orbit>,
    dials: Vec<Dial>,
}

pub(super) struct Dial {
    orbit: Orbit,
    is_parity: bool,
    marks: usize,
}

impl Dial {
    pub(super) fn all(board: &Board, is_cycled: &[bool]) -> Vec<Self> {
        let mut dials = Vec::new();
        for (orbit, _) in board.orbits.iter().zip(is_cycled).filter(|(_, is_cycled)| **is_cycled) {
            let pieces = || board.goal[orbit.points.clone()].chunks(orbit.twists);
            // Swapping two identical pieces mends the parity, and a piece that looks the same twisted takes up twist.
            let are_distinct = pieces().map(|piece| least_rotation(piece).1).collect::<BTreeSet<_>>().len()
                == orbit.pieces();
            dials.push(Self {
                orbit: orbit.clone(),
                is_parity: true,
                marks: if are_distinct { 2 } else { 1 },
            });
            dials.push(Self {
                orbit: orbit.clone(),
                is_parity: false,
                marks: pieces().map(period).fold(0, |all, own| own.gcd(&all)),
            });
        }
        dials.retain(|dial| dial.marks > 1);
        dials
    }

    /// By how many marks `perm` turns it.
    pub(super) fn turned_by(&self, perm: &[u16], goal: &[u16]) -> usize {
        (self.marks + self.reading(&compose(goal, perm)) - self.reading(goal)) % self.marks
    }

    /// It changes under a turn in the same way whatever the colouring is.
    fn reading(&self, colouring: &[u16]) -> usize {
        let pieces: Vec<(usize, Vec<u16>)> =
            colouring[self.orbit.points.clone()].chunks(self.orbit.twists).map(least_rotation).collect();
        let mut order = identity(pieces.len());
        order.sort_by_key(|&piece| &pieces[usize::from(piece)].1);
        if self.is_parity {
            is_odd(&order).into()
        } else {
            pieces.iter().map(|piece| piece.0).sum::<usize>() % self.marks
        }
    }
}

impl Core {
    /// Keeps the orbits that are not `cycled`.
    pub(super) fn new(whole: &Board, algebra: &Algebra, is_cycled: &[bool]) -> Self {
        let kept = whole.orbits.iter().zip(is_cycled).filter(|(_, is_cycled)| !**is_cycled);
        let (kept, dials): (Vec<Orbit>, _) =
            (kept.map(|(orbit, _)| orbit.clone()).collect(), Dial::all(whole, is_cycled));
        let shrink = |turn: &Perm| {
            let mut shrunk = Perm::new();
            for orbit in &kept {
                let first = shrunk.len() as u16;
                shrunk.extend(orbit.local(turn).into_iter().map(|point| first + point));
            }
            for dial in &dials {
                let (first, by) = (shrunk.len(), dial.turned_by(turn, &whole.goal));
                shrunk.extend((0..dial.marks).map(|mark| (first + (mark + by) % dial.marks) as u16));
            }
            shrunk
        };
        let turns: Vec<Perm> = whole.turns.iter().map(shrink).collect();
        let board =
            Board::new(algebra, &turns.iter().collect::<Vec<&Perm>>(), &stickers(&kept, &dials, &whole.goal));
        Self { board, kept, dials }
    }

    pub(super) fn encode(&self, colouring: &[u16]) -> Option<Colouring> {
        self.board.encode(&stickers(&self.kept, &self.dials, colouring))
    }
}

fn stickers(kept: &[Orbit], dials: &[Dial], colouring: &[u16]) -> Colouring {
    let mut stickers: Colouring =
        kept.iter().flat_map(|orbit| &colouring[orbit.points.clone()]).copied().collect();
    // The dials' colours count down from the top, clear of the others.
    let mut fresh = u16::MAX;
    for dial in dials {
        let reading = dial.reading(colouring);
        stickers.extend((0..dial.marks).map(|mark| fresh - ((mark + reading) % dial.marks) as u16));
        fresh -= dial.marks as u16;
    }
    stickers
}
