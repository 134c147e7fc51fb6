//! What 3-cycles cannot mend: the orbits that have none, and the parity and total twist of those that have.

use num_integer::Integer;

use crate::compile::Colouring;
use crate::group::{Perm, compose, identity, is_odd};
use crate::short::board::{Board, Orbit, least_rotation, period};
use crate::short::words::Algebra;

/// A smaller puzzle with the same turns. Each parity and total twist is a dial of its own.
pub(crate) struct Core {
    pub(crate) board: Board,
    kept: Vec<Orbit>,
    dials: Vec<Dial>,
}

struct Dial {
    orbit: Orbit,
    is_parity: bool,
    marks: usize,
}

impl Dial {
    /// It changes under a turn in the same way whatever the colouring is.
    fn reading(&self, colouring: &[u16]) -> usize {
        let pieces: Vec<(usize, Vec<u16>)> = colouring[self.orbit.points.clone()].chunks(self.orbit.twists).map(least_rotation).collect();
        let mut order = identity(pieces.len());
        order.sort_by_key(|&piece| &pieces[usize::from(piece)].1);
        if self.is_parity { is_odd(&order).into() } else { pieces.iter().map(|piece| piece.0).sum::<usize>() % self.marks }
    }
}

impl Core {
    /// Keeps the orbits that are not `cycled`.
    pub(super) fn new(whole: &Board, algebra: &Algebra, is_cycled: &[bool]) -> Self {
        let (mut kept, mut dials) = (Vec::new(), Vec::new());
        for (orbit, &is_cycled) in whole.orbits.iter().zip(is_cycled) {
            if !is_cycled {
                kept.push(orbit.clone());
                continue;
            }
            let pieces = || whole.goal[orbit.points.clone()].chunks(orbit.twists);
            // Swapping two identical pieces mends the parity, and a piece that looks the same twisted takes up twist.
            let are_distinct = pieces().map(|piece| least_rotation(piece).1).collect::<std::collections::BTreeSet<_>>().len() == orbit.pieces();
            dials.push(Dial { orbit: orbit.clone(), is_parity: true, marks: if are_distinct { 2 } else { 1 } });
            dials.push(Dial { orbit: orbit.clone(), is_parity: false, marks: pieces().map(period).fold(0, |all, own| own.gcd(&all)) });
        }
        dials.retain(|dial| dial.marks > 1);
        let shrink = |turn: &Perm| {
            let (mut shrunk, turned) = (Perm::new(), compose(&whole.goal, turn));
            for orbit in &kept {
                let first = shrunk.len() as u16;
                shrunk.extend(orbit.local(turn).into_iter().map(|point| first + point));
            }
            for dial in &dials {
                let (first, by) = (shrunk.len(), dial.marks + dial.reading(&turned) - dial.reading(&whole.goal));
                shrunk.extend((0..dial.marks).map(|mark| (first + (mark + by) % dial.marks) as u16));
            }
            shrunk
        };
        let turns: Vec<Perm> = whole.turns.iter().map(shrink).collect();
        let board = Board::new(algebra, &turns.iter().collect::<Vec<&Perm>>(), &stickers(&kept, &dials, &whole.goal));
        Self { board, kept, dials }
    }

    pub(super) fn encode(&self, colouring: &[u16]) -> Option<Colouring> {
        self.board.encode(&stickers(&self.kept, &self.dials, colouring))
    }
}

fn stickers(kept: &[Orbit], dials: &[Dial], colouring: &[u16]) -> Colouring {
    let mut stickers: Colouring = kept.iter().flat_map(|orbit| &colouring[orbit.points.clone()]).copied().collect();
    // The dials' colours count down from the top, clear of the others.
    let mut fresh = u16::MAX;
    for dial in dials {
        let reading = dial.reading(colouring);
        stickers.extend((0..dial.marks).map(|mark| fresh - ((mark + reading) % dial.marks) as u16));
        fresh -= dial.marks as u16;
    }
    stickers
}
