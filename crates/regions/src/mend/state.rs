//! A plan with some cells moved, and what has been ruled out on the way there.

use std::cmp::Reverse;

use foldhash::HashSet;

use crate::model::{NONE, Problem};

/// For each part its connected pieces, with the largest first.
pub(super) type Pieces = Vec<Vec<Vec<u32>>>;

pub(super) fn pieces(problem: &Problem<'_>, parts: &[u32]) -> Pieces {
    let mut pieces = vec![Vec::new(); problem.parts()];
    let mut is_seen = vec![false; parts.len()];
    for (first, &part) in parts.iter().enumerate() {
        if part == NONE || std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let mut piece = vec![first as u32];
        let mut done = 0;
        while let Some(&cell) = piece.get(done) {
            done += 1;
            for &next in problem.graph.around(cell) {
                if parts[next as usize] == part && !std::mem::replace(&mut is_seen[next as usize], true) {
                    piece.push(next);
                }
            }
        }
        pieces[part as usize].push(piece);
    }
    for own in &mut pieces {
        own.sort_by_key(|piece| Reverse(piece.len()));
    }
    pieces
}

pub(super) struct State<'a> {
    pub(super) problem: &'a Problem<'a>,
    /// The part of each cell, or [`NONE`].
    pub(super) parts: Vec<u32>,
    /// Whether it stays there: it is pinned, has moved already, or all of its moves have been tried.
    pub(super) is_settled: Vec<bool>,
    /// Cells, and a part that each may not join.
    pub(super) barred: HashSet<(u32, u32)>,
}

impl State<'_> {
    pub(super) fn part(&self, cell: u32) -> u32 {
        self.parts[cell as usize]
    }

    pub(super) fn is_free(&self, cell: u32) -> bool {
        !self.is_settled[cell as usize]
    }

    pub(super) fn may_join(&self, cell: u32, part: u32) -> bool {
        self.is_free(cell) && self.part(cell) != part && !self.barred.contains(&(cell, part))
    }

    /// Whether so many `moves` could take all of these pieces out of their part.
    pub(super) fn may_vanish(&self, pieces: &[Vec<u32>], moves: usize) -> bool {
        pieces.iter().map(Vec::len).sum::<usize>() <= moves
            && pieces.iter().flatten().all(|&cell| self.is_free(cell))
    }

    /// The cells beside `cells` that may join `part`.
    pub(super) fn frontier<'c>(&self, cells: impl IntoIterator<Item = &'c u32>, part: u32) -> Vec<u32> {
        let around = cells.into_iter().flat_map(|&cell| self.problem.graph.around(cell));
        let mut frontier: Vec<u32> = around.copied().filter(|&cell| self.may_join(cell, part)).collect();
        frontier.sort_unstable();
        frontier.dedup();
        frontier
    }

    /// The cells of a part that may leave it, and touch something else.
    pub(super) fn edge(&self, pieces: &[Vec<u32>]) -> Vec<u32> {
        let touches_other = |cell: u32| {
            self.problem.graph.around(cell).iter().any(|&next| self.part(next) != self.part(cell))
        };
        pieces.iter().flatten().copied().filter(|&cell| self.is_free(cell) && touches_other(cell)).collect()
    }
}
