//! Chooses which pieces the rows of a table of cosets place, and which they leave blank.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use deosil_base::{Budget, Stop};

use crate::compile::Layout;
use crate::group::{Effort, Group, approximately};

/// Columns are numbered in 16 bits, and with too few of them most of a row's word is padding.
const COLUMNS: RangeInclusive<f64> = 24.0..=65536.0;
/// The best number of columns is half the square root of the states, up to this. With more, the column maps leave the
/// cache. With fewer, there are more rows to find and to store edges for.
const MOST_IDEAL_COLUMNS: f64 = 8192.0;

/// Which colours are placed. A *marked* state shows a placed colour as its rank among them, and a blank as
/// the number of placed colours plus its own place in the order of blanks.
#[derive(Clone)]
pub(super) struct Split {
    pub(super) placed: Vec<u16>,
    pub(super) blanks: usize,
}

impl Split {
    /// A state with every blank shown as the first.
    pub(super) fn coarse(&self, state: &[u16]) -> Vec<u16> {
        let mark =
            |colour| self.placed.iter().position(|placed| placed == colour).unwrap_or(self.placed.len());
        state.iter().map(|colour| mark(colour) as u16).collect()
    }

    #[inline]
    pub(super) fn row_key(&self, marked: &[u8], key: &mut [u8]) {
        let blank = self.placed.len() as u8;
        for (byte, &mark) in key.iter_mut().zip(marked) {
            *byte = mark.min(blank);
        }
    }

    /// The sticker of each blank, in their order.
    pub(super) fn blank_stickers(&self, marked: &[u8]) -> Vec<u16> {
        let mut stickers = vec![0; self.blanks];
        for (sticker, &mark) in marked.iter().enumerate().rev() {
            if let Some(blank) = usize::from(mark).checked_sub(self.placed.len()) {
                stickers[blank] = sticker as u16;
            }
        }
        stickers
    }
}

pub(super) struct Candidate {
    pub(super) split: Split,
    pub(super) rows: usize,
}

/// The colours that pieces which are alike can show.
type Kind = Vec<u16>;

/// Ways to choose the placed pieces, the most promising first. There are none if a group is too hard to work out.
pub(super) fn candidates(
    layout: &Layout,
    goal: &[u16],
    states: usize,
    budget: &Budget,
) -> Result<Vec<Candidate>, Stop> {
    let pieces = |kind: &Kind| goal.iter().filter(|&&colour| colour == kind[0]).count();
    let mut orbits = kinds_by_orbit(layout);
    // Identical pieces among the blanks make many more reorderings than columns, so they are placed first.
    orbits.sort_by_key(|kinds| Reverse((kinds.iter().map(pieces).max(), kinds.len())));
    let mut candidates: Vec<Candidate> = Vec::new();
    for is_rarest_first in [true, false] {
        let mut placed: Vec<u16> = Vec::new();
        'pieces: for kinds in &mut orbits {
            if is_rarest_first {
                kinds.sort_by_key(pieces);
            } else {
                kinds.sort_by_key(|kind| Reverse(pieces(kind)));
            }
            for (at, kind) in kinds.iter().enumerate() {
                placed.extend(kind);
                // The last kind of an orbit has no choice, unless it can twist.
                if matches!(&kinds[at + 1..], [last] if last.len() == 1) {
                    continue;
                }
                let blanks = goal.iter().filter(|colour| !placed.contains(colour)).count();
                let split = Split { placed: placed.clone(), blanks };
                let Ok(group) =
                    Group::new(&layout.generators, &split.coarse(goal), &mut Effort::brief(budget))
                else {
                    budget.check()?;
                    return Ok(Vec::new());
                };
                let rows = approximately(&group.states());
                let columns = states as f64 / rows;
                if columns < *COLUMNS.start() {
                    break 'pieces;
                }
                // Of splits with the same rows, the last leaves the fewest blanks.
                candidates.retain(|known| known.rows != rows as usize);
                if COLUMNS.contains(&columns) {
                    candidates.push(Candidate { split, rows: rows as usize });
                }
            }
        }
        // Where no two pieces are alike, the other order is the same.
        if goal.len() == layout.colours.len() {
            break;
        }
    }
    let ideal_columns = ((states as f64).sqrt() / 2.0).min(MOST_IDEAL_COLUMNS);
    let misfit = |candidate: &Candidate| ((states / candidate.rows) as f64 / ideal_columns).ln().abs();
    candidates.sort_by(|a, b| misfit(a).total_cmp(&misfit(b)));
    Ok(candidates)
}

fn kinds_by_orbit(layout: &Layout) -> Vec<Vec<Kind>> {
    let mut orbits = Vec::new();
    for orbit in layout.orbits() {
        let mut kinds = Vec::new();
        for colour in orbit.colours.clone() {
            let kind: Kind = layout.colours_of_piece(colour as u16).collect();
            // Each kind is met once for each of its colours, and taken at the least.
            if kind.iter().all(|&other| usize::from(other) >= colour) {
                kinds.push(kind);
            }
        }
        orbits.push(kinds);
    }
    orbits
}
