//! The stickers of a puzzle, laid out flat for drawing.

use std::collections::HashMap;

use super::{Label, Puzzle, State};

/// One sticker of a cube's net.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facelet {
    /// Its column, counted from 0 at the left.
    pub column: usize,
    /// Its row, counted from 0 at the top.
    pub row: usize,
    /// The face that it belongs on: `U`, `D`, `F`, `B`, `R` or `L`.
    pub face: &'static str,
}

/// For each slot, its stickers as they lie in the solved cube, in the order of its twists.
#[derive(Clone, Debug)]
pub(crate) struct Net(pub(crate) Vec<Vec<Facelet>>);

impl Puzzle {
    /// The stickers of `state`, always in the same order, if this is a built-in cube with its own pieces.
    pub fn net(&self, state: &State) -> Option<Vec<Facelet>> {
        let Net(slots) = self.net.as_deref()?;
        let homes: HashMap<Label, &Vec<Facelet>> =
            self.home.0.iter().map(|piece| piece.label).zip(slots).collect();
        let mut facelets = Vec::new();
        for (places, piece) in slots.iter().zip(&state.0) {
            let count = places.len();
            let own = homes.get(&piece.label).filter(|own| own.len() == count)?;
            for (at, place) in places.iter().enumerate() {
                let shown = own[(at + count - usize::from(piece.twist)) % count];
                facelets.push(Facelet { face: shown.face, ..*place });
            }
        }
        Some(facelets)
    }
}
