//! The keys of a state after a symmetry, or of its inverse, without making either.
//!
//! What lies in one slot decides one digit of each key, however the state is mirrored or inverted. So the keys of a view
//! are sums, of a term for each slot and what lies there.

use std::cmp::Ordering;

use super::design::{Design, ENTRY, ROW, RUN};
use super::entries::{Database, LEVELS};
use super::index::{Index, Spot};
use super::labelling::Key;
use super::pieces::Pieces;
use crate::kernel::Picker;
use crate::perm::{Perm, compose, inverse};
use crate::projection::{MAX_MOVES, MoveSet, set_of};

/// So many slots are added between two tests for the last.
const SLOTS_AT_ONCE: usize = 4;

/// A slot's term for each byte. The padding keeps the terms of different slots out of each other's cache sets.
type Terms = [u64; 256 + 24];

/// Two keys, in 16 bits for each half. No sum of terms carries from one half into the next.
struct Sum {
    /// From the first slot that counts to the last, rounded out to whole groups.
    first_group: usize,
    groups: Vec<[Terms; SLOTS_AT_ONCE]>,
}

impl Sum {
    /// `term` is asked for each slot, and each of so many bytes.
    fn new(slots: usize, bytes: usize, term: impl Fn(usize, usize) -> u64) -> Self {
        let terms = |slot| {
            std::array::from_fn(|byte| if slot < slots && byte < bytes { term(slot, byte) } else { 0 })
        };
        let group = |group| std::array::from_fn(|nth| terms(SLOTS_AT_ONCE * group + nth));
        let mut groups: Vec<[Terms; SLOTS_AT_ONCE]> = (0..slots.div_ceil(SLOTS_AT_ONCE)).map(group).collect();
        let counts = |group: &[Terms; SLOTS_AT_ONCE]| group.as_flattened().iter().any(|&term| term != 0);
        groups.truncate(groups.iter().rposition(counts).map_or(0, |last| last + 1));
        let first_group = groups.iter().position(counts).unwrap_or(0);
        Self { first_group, groups: groups.split_off(first_group) }
    }

    #[inline]
    fn keys(&self, state: &[u8]) -> [Key; 2] {
        let mut sum = 0u64;
        for (terms, bytes) in
            self.groups.iter().zip(&state.as_chunks::<SLOTS_AT_ONCE>().0[self.first_group..])
        {
            for slot in 0..SLOTS_AT_ONCE {
                sum = sum.wrapping_add(terms[slot][usize::from(bytes[slot])]);
            }
        }
        [[sum as u16, (sum >> 16) as u16], [(sum >> 32) as u16, (sum >> 48) as u16]]
    }
}

/// How a search writes a state: a byte for each point, with the first points of all pieces first. It holds the byte at
/// which the goal has that colour.
pub(super) struct Bytes {
    pub(super) picker: Picker,
    /// The point of each byte, and the reverse.
    points: Perm,
    bytes: Perm,
    /// The shuffle of each turn, end to end.
    turns: Vec<u8>,
}

impl Bytes {
    pub(super) fn new(pieces: &Pieces) -> Option<Self> {
        let board = &pieces.board;
        let firsts = board.pieces().map(|piece| piece.start);
        let points: Perm =
            firsts.chain(board.pieces().flat_map(|piece| piece.skip(1))).map(|at| at as u16).collect();
        let bytes = inverse(&points);
        let picker = Picker::new(points.len())?;
        let turns =
            board.turns.iter().flat_map(|turn| picker.perm(&compose(&bytes, &compose(turn, &points))));
        Some(Self { picker, turns: turns.collect(), points, bytes })
    }

    #[inline]
    pub(super) fn turn(&self, turn: usize) -> &[u8] {
        &self.turns[turn * self.picker.width()..][..self.picker.width()]
    }

    pub(super) fn of_colouring(&self, pieces: &Pieces, colouring: &[u16]) -> Vec<u8> {
        let homes = compose(&pieces.homes, &compose(colouring, &self.points));
        self.picker.colouring(&compose(&self.bytes, &homes))
    }

    pub(super) fn colouring(&self, pieces: &Pieces, state: &[u8]) -> Vec<u16> {
        let home = |&byte: &u16| self.points[usize::from(state[usize::from(byte)])];
        self.bytes.iter().map(|byte| pieces.board.goal[usize::from(home(byte))]).collect()
    }
}

pub(super) struct View {
    /// The turns that leave the goal as this view sees it.
    idle_turns: MoveSet,
    /// For each of the design's symmetries and each turn at this view's end, what that is to the stored state.
    stored_turns: Vec<[u8; MAX_MOVES]>,
    /// That of the row, and that of the run and the entry. They mostly look at different orbits.
    sums: [Sum; 2],
}

impl View {
    pub(super) fn new(
        pieces: &Pieces,
        design: &Design,
        bytes: &Bytes,
        symmetry: usize,
        is_inverse: bool,
    ) -> Self {
        let symmetry = &pieces.symmetries[symmetry];
        let labellings = design.labellings();
        let place_values = labellings.map(|labelling| labelling.place_values().unwrap_or_default());
        // What one point adds to the key of one labelling, if it has the colour of `home`.
        let digit = |number: usize, point: usize, home: usize| {
            let pair = if is_inverse { [home, point] } else { [point, home] };
            let [point, home] = pair.map(|own| usize::from(symmetry.points[own]));
            let labelling = labellings[number];
            let &(half, value) =
                place_values[number].get(point.checked_sub(labelling.orbit.points.start)?)?;
            Some(u64::from(value * labelling.label_at(home)?) << (16 * half))
        };
        let slots: Vec<_> = pieces.board.pieces().collect();
        let term = |number: usize, slot: usize, byte: usize| -> u64 {
            let homes = std::iter::successors(Some(bytes.points[byte]), |&home| {
                Some(pieces.twisted[usize::from(home)])
            });
            slots[slot].clone().zip(homes).filter_map(|(point, home)| digit(number, point, home.into())).sum()
        };
        let sums = [
            Sum::new(slots.len(), bytes.points.len(), |slot, byte| term(ROW, slot, byte)),
            Sum::new(slots.len(), bytes.points.len(), |slot, byte| {
                term(RUN, slot, byte) | term(ENTRY, slot, byte) << 32
            }),
        ];
        let undoing = |turn: usize| {
            let undone = inverse(&pieces.turns()[turn]);
            pieces.turns().iter().position(|other| *other == undone).unwrap_or(turn)
        };
        let seen = |turn: usize| symmetry.moves[if is_inverse { undoing(turn) } else { turn }];
        let seen: Perm = (0..pieces.turns().len()).map(seen).collect();
        let stored_turns = |own: usize| {
            let stored = compose(&inverse(&pieces.symmetries[own].moves), &seen);
            std::array::from_fn(|turn| stored.get(turn).map_or(0, |&stored| stored as u8))
        };
        let idle_turns = design.outline().idle_turns;
        let turns = 0..pieces.turns().len();
        Self {
            idle_turns: set_of(turns.filter(|&turn| idle_turns >> symmetry.moves[turn] & 1 == 1)),
            stored_turns: design.symmetries().map(stored_turns).collect(),
            sums,
        }
    }

    /// Every view of a design, with those of the inverse last.
    pub(super) fn all(pieces: &Pieces, design: &Design, bytes: &Bytes) -> Vec<Self> {
        let symmetries = design.view_symmetries(pieces);
        let side =
            |is_inverse| symmetries.iter().map(move |&own| Self::new(pieces, design, bytes, own, is_inverse));
        side(false).chain(side(true).take_while(|_| pieces.is_invertible)).collect()
    }

    /// The spot of a state after a turn at this view's end: the last for the inverse, and else the first.
    #[inline]
    pub(super) fn after(&self, index: &Index, spot: Spot, turn: usize) -> Spot {
        index.after(spot, self.stored_turns[spot.symmetry()][turn % MAX_MOVES].into())
    }

    /// For each level, the turns that it leaves open at the other end, with so many turns `left`.
    pub(super) fn left_open(&self, database: &Database, left: usize) -> [MoveSet; LEVELS] {
        database.bounds().map(|bound| match bound.cmp(&left) {
            Ordering::Less => MoveSet::MAX,
            Ordering::Equal => !self.idle_turns,
            Ordering::Greater => 0,
        })
    }

    #[inline]
    pub(super) fn keys(&self, state: &[u8]) -> [Key; 3] {
        let [row, _] = self.sums[0].keys(state);
        let [run, entry] = self.sums[1].keys(state);
        [row, run, entry]
    }
}
