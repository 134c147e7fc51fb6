//! Calls the pieces by other names, so that a puzzle which is held another way looks like one that is held at home.
//!
//! Renaming commutes with every move. So a solution of the renamed state is one of the state as it is held.

use std::collections::HashMap;

use super::{Label, Piece, Puzzle, State, Transform};

/// For a set and a label: the new label, and the twist to add.
#[derive(Clone, Debug)]
pub(crate) struct Renaming(HashMap<(usize, Label), (Label, u8)>);

impl Puzzle {
    /// The renaming that undoes `rotation` on the solved puzzle. `None` if that would part pieces that are alike.
    pub(crate) fn renaming_after(&self, rotation: &Transform) -> Option<Renaming> {
        let rotated = rotation.apply(&self.home);
        let mut images = HashMap::new();
        for (number, set) in self.sets.iter().enumerate() {
            for slot in set.slots.clone() {
                let (from, to) = (rotated.0[slot], self.home.0[slot]);
                let twist = Piece::new(
                    to.label,
                    set.twists + usize::from(to.twist) - usize::from(from.twist),
                    to.modulus.into(),
                );
                let image = (to.label, twist.twist);
                if from.modulus != to.modulus || *images.entry((number, from.label)).or_insert(image) != image
                {
                    return None;
                }
            }
        }
        Some(Renaming(images))
    }

    /// `None` if a slot is open and yet asks for a twist, since the twist to add depends on the piece.
    pub(crate) fn renamed(&self, state: &State, renaming: &Renaming) -> Option<State> {
        let mut renamed = state.clone();
        for (number, set) in self.sets.iter().enumerate() {
            for piece in &mut renamed.0[set.slots.clone()] {
                if piece.label != Label::ANY || piece.modulus > 1 {
                    let &(label, twist) = renaming.0.get(&(number, piece.label))?;
                    *piece = Piece { label, ..piece.twisted(twist.into()) };
                }
            }
        }
        Some(renamed)
    }
}
