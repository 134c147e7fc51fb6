//! Which labellings a database combines. It tells the database's size and its views before anything is built.

use super::entries::row_bytes;
use super::fill::scratch_bytes;
use super::labelling::Labelling;
use super::pieces::Pieces;
use crate::projection::{MoveSet, set_of};

/// A bit for each symmetry of the pieces.
pub(super) type SymmetrySet = u128;

/// The places of the labellings in a design. The first chooses a *row*, and of the rows that symmetries connect only
/// one is stored. The second chooses a *run* of entries in it, and the third an entry in that.
pub(super) const ROW: usize = 0;
pub(super) const RUN: usize = 1;
pub(super) const ENTRY: usize = 2;
/// The most patterns of each. More rows would take their index out of the processor's cache. Runs are numbered in 16
/// bits, and one run is filled as a single number.
pub(super) const MAX_PATTERNS: [f64; 3] = [(1 << 22) as f64, u16::MAX as f64, u128::BITS as f64];
/// The most that a growing hash map takes for each row.
const WALK_BYTES_A_ROW: f64 = 32.0;
/// Further views cost every surviving state a probe, and say little that the others have not.
const MAX_VIEWS_A_SIDE: usize = 12;

/// A labelling, with what the choice of a design needs to know of it.
#[derive(Clone)]
pub(super) struct Factor {
    pub(super) labelling: Labelling,
    pub(super) patterns: f64,
    pub(super) symmetries: SymmetrySet,
    /// The turns that leave the goal's pattern as it is.
    pub(super) idle_turns: MoveSet,
}

impl Factor {
    pub(super) fn new(pieces: &Pieces, labelling: Labelling, patterns: f64) -> Self {
        let numbers = 0..pieces.symmetries.len();
        let kept: Vec<usize> =
            numbers.filter(|&at| labelling.mirror(&pieces.symmetries[at]).is_some()).collect();
        let symmetries = kept.iter().fold(0, |set, number| set | 1 << number);
        // One renaming of the points stands for all that do the same to the turns, and it may be the wrong one.
        let is_kept = |product: Option<usize>| product.is_some_and(|number| symmetries >> number & 1 == 1);
        let is_group = kept.iter().all(|&a| kept.iter().all(|&b| is_kept(pieces.products[a][b])));
        let turns = 0..pieces.turns().len();
        Self {
            symmetries: if is_group { symmetries } else { 1 },
            idle_turns: set_of(turns.filter(|&turn| labelling.is_kept_by_turn(&pieces.turns()[turn]))),
            labelling,
            patterns,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Design {
    pub(super) factors: [Factor; 3],
}

/// The figures of a design.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Outline {
    pub(super) patterns: [f64; 3],
    pub(super) symmetries: SymmetrySet,
    pub(super) idle_turns: MoveSet,
}

impl Outline {
    pub(super) fn of(factors: [&Factor; 3]) -> Self {
        Self {
            patterns: factors.map(|factor| factor.patterns),
            symmetries: factors.iter().fold(!0, |set, factor| set & factor.symmetries),
            idle_turns: factors.iter().fold(!0, |set, factor| set & factor.idle_turns),
        }
    }

    pub(super) fn states(self) -> f64 {
        self.patterns.iter().product()
    }

    /// About how many rows are stored. The root allows for those that are their own images.
    pub(super) fn stored_rows(self) -> f64 {
        let rows = self.patterns[ROW];
        rows.min(rows / f64::from(self.symmetries.count_ones()) + rows.sqrt())
    }

    /// About what the database takes while it is filled.
    pub(super) fn bytes(self, pieces: &Pieces) -> usize {
        let [rows, runs, entries] = self.patterns;
        let symmetries = f64::from(self.symmetries.count_ones());
        let stored = self.stored_rows() * (row_bytes((runs * entries) as usize) as f64);
        let turns = pieces.turns().len() as f64;
        let patterns = self.stored_rows() * (2.0 * pieces.board.points() as f64 + 4.0 * turns);
        let index = patterns + 4.0 * rows + runs * (2.0 * symmetries + 8.0 * turns);
        let filling =
            scratch_bytes(pieces, self.stored_rows() as usize, symmetries as usize, entries as usize);
        // The walk that makes the index is over before the entries take any room.
        index as usize + (stored as usize + filling).max((rows * WALK_BYTES_A_ROW) as usize)
    }

    pub(super) fn views_a_side(self, pieces: &Pieces) -> usize {
        (pieces.symmetries.len() / self.symmetries.count_ones() as usize).min(MAX_VIEWS_A_SIDE)
    }
}

impl Design {
    pub(super) fn outline(&self) -> Outline {
        Outline::of(self.factors.each_ref())
    }

    pub(super) fn labellings(&self) -> [&Labelling; 3] {
        self.factors.each_ref().map(|factor| &factor.labelling)
    }

    /// The numbers of the symmetries that keep every labelling.
    pub(super) fn symmetries(&self) -> impl Iterator<Item = usize> + use<> {
        let set = self.outline().symmetries;
        (0..SymmetrySet::BITS as usize).filter(move |number| set >> number & 1 == 1)
    }

    /// The numbers of some symmetries, after each of which the design sees something else.
    pub(super) fn view_symmetries(&self, pieces: &Pieces) -> Vec<usize> {
        let mut views: Vec<usize> = Vec::new();
        let mut covered = Vec::new();
        for number in 0..pieces.symmetries.len() {
            if views.len() < MAX_VIEWS_A_SIDE && !covered.contains(&number) {
                views.push(number);
                covered.extend(self.symmetries().filter_map(|own| pieces.products[own][number]));
            }
        }
        views
    }
}
