//! The keys of a state after a symmetry, or of its inverse, without making either.
//!
//! What lies in one slot decides one digit of each key, however the state is mirrored or inverted. So all keys of a view
//! are one sum, of a vector for each slot and what lies there.

use super::design::Design;
use super::labelling::Key;
use super::pieces::Pieces;
use crate::kernel::Picker;
use crate::perm::{Perm, compose, inverse};
use crate::projection::{MoveSet, set_of};

/// The halves of the three keys, in 16 bits each. No sum of terms carries from one into the next.
type Halves = u128;
/// A slot's term for each byte. The padding keeps the terms of different slots out of each other's cache sets.
type Terms = [Halves; 256 + 12];
/// So many slots are added between two tests for the last.
const SLOTS_AT_ONCE: usize = 4;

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
    pub(super) is_inverse: bool,
    /// The turns that leave the goal as this view sees it.
    pub(super) idle_turns: MoveSet,
    /// For each slot, and zeros after the last.
    terms: Vec<Terms>,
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
        let term = |point: usize, home: usize| -> Halves {
            let pair = if is_inverse { [home, point] } else { [point, home] };
            let [point, home] = pair.map(|own| usize::from(symmetry.points[own]));
            let digit = |number: usize| {
                let labelling = labellings[number];
                let &(half, value) =
                    place_values[number].get(point.checked_sub(labelling.orbit.points.start)?)?;
                Some(Halves::from(value * labelling.label_at(home)?) << (16 * (2 * number + half)))
            };
            (0..labellings.len()).filter_map(digit).sum()
        };
        let slots = pieces.board.pieces().count().next_multiple_of(SLOTS_AT_ONCE);
        let mut terms: Vec<Terms> = vec![[0; _]; slots];
        for (slot, terms) in pieces.board.pieces().zip(&mut terms) {
            for (&first_home, sum) in bytes.points.iter().zip(terms) {
                let homes =
                    std::iter::successors(Some(first_home), |&home| Some(pieces.twisted[usize::from(home)]));
                *sum = slot.clone().zip(homes).map(|(point, home)| term(point, home.into())).sum();
            }
        }
        let idle_turns = design.outline().idle_turns;
        let turns = 0..pieces.turns().len();
        Self {
            is_inverse,
            idle_turns: set_of(turns.filter(|&turn| idle_turns >> symmetry.moves[turn] & 1 == 1)),
            terms,
        }
    }

    /// Every view of a design, with those of the inverse last.
    pub(super) fn all(pieces: &Pieces, design: &Design, bytes: &Bytes) -> Vec<Self> {
        let symmetries = design.view_symmetries(pieces);
        let side =
            |is_inverse| symmetries.iter().map(move |&own| Self::new(pieces, design, bytes, own, is_inverse));
        side(false).chain(side(true).take_while(|_| pieces.is_invertible)).collect()
    }

    #[inline]
    pub(super) fn keys(&self, state: &[u8]) -> [Key; 3] {
        let (mut low, mut high) = (0u64, 0u32);
        for (terms, bytes) in
            self.terms.as_chunks::<SLOTS_AT_ONCE>().0.iter().zip(state.as_chunks::<SLOTS_AT_ONCE>().0)
        {
            for slot in 0..SLOTS_AT_ONCE {
                let term = terms[slot][usize::from(bytes[slot])];
                low = low.wrapping_add(term as u64);
                high = high.wrapping_add((term >> 64) as u32);
            }
        }
        let halves = |key: u32| [key as u16, (key >> 16) as u16];
        [halves(low as u32), halves((low >> 32) as u32), halves(high)]
    }
}
