//! What lies in each slot.

use super::{Label, Set};

/// A piece as it lies in a slot, or in a goal what the slot asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Piece {
    pub(crate) label: Label,
    /// Below `modulus`.
    pub(crate) twist: u8,
    /// The twist counts modulo this, which divides the set's twists. With 1 it is ignored.
    pub(crate) modulus: u8,
}

impl Piece {
    pub(crate) fn new(label: Label, twist: usize, modulus: usize) -> Self {
        Self { label, twist: (twist % modulus) as u8, modulus: modulus as u8 }
    }

    pub(crate) fn twisted(self, by: usize) -> Self {
        Self::new(self.label, usize::from(self.twist) + by, self.modulus.into())
    }

    pub(crate) fn with_modulus(self, modulus: u8) -> Self {
        Self::new(self.label, self.twist.into(), modulus.into())
    }

    /// Whether this piece is what a slot of a goal asks for. An unknown label or twist is no wanted one.
    pub(crate) fn satisfies(self, wanted: Self) -> bool {
        (wanted.label == Label::ANY || wanted.label == self.label)
            && self.modulus.is_multiple_of(wanted.modulus)
            && self.twist % wanted.modulus == wanted.twist
    }
}

/// A piece for each slot of a puzzle. It has meaning only with the [`Puzzle`](crate::Puzzle) that made it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub(crate) Vec<Piece>);

impl State {
    /// Every set holds the pieces 1, 2, 3 and so on, untwisted.
    pub(crate) fn numbered(sets: &[Set]) -> Self {
        let pieces = |set: &Set| {
            let twists = set.twists;
            (1..=set.slots.len()).map(move |number| Piece::new(Label::numbered(number), 0, twists))
        };
        Self(sets.iter().flat_map(pieces).collect())
    }

    /// Whether, as a goal, it lets some slot hold any piece.
    pub(crate) fn has_open_slots(&self) -> bool {
        self.0.iter().any(|piece| piece.label == Label::ANY)
    }

    /// How many slots are not as `goal` asks.
    pub(crate) fn misses(&self, goal: &Self) -> usize {
        self.0.iter().zip(&goal.0).filter(|(piece, wanted)| !piece.satisfies(**wanted)).count()
    }

    pub(crate) fn satisfies(&self, goal: &Self) -> bool {
        self.0.iter().zip(&goal.0).all(|(piece, &wanted)| piece.satisfies(wanted))
    }
}
