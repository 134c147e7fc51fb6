//! Tells a person how to hold the puzzle.

use deosil_base::wording::listed;

use super::Scheme;
use super::rows::REMARK;
use crate::model::{Grip, Puzzle, State};

impl Puzzle {
    /// A sentence that says how to hold the puzzle so that it is in `state`, if that has [`Puzzle::stickers`].
    pub fn how_to_hold(&self, state: &State) -> Option<String> {
        let (net, shown) = self.real_stickers(state)?;
        let usual = Scheme::usual(net);
        let scheme = self.scheme.as_ref().unwrap_or(&usual);
        let sides = |stickers: &[usize]| {
            let side = |&sticker: &usize| {
                format!("{} {}", scheme.colours[shown[sticker]].name, net.faces[net.face_of(sticker)].on_side)
            };
            listed(stickers.iter().map(side))
        };
        let grip = match net.grip {
            Grip::Core if self.scheme.is_none() => {
                "as it is: a sticker has the name of the face whose centre has its colour".to_owned()
            }
            Grip::Core => format!("with {}", sides(&net.core[..2])),
            Grip::Centres(stickers) => format!("with {}", sides(&stickers)),
            Grip::Corner(slot) => {
                format!("so that {} has {}", net.slots[slot].name, sides(&net.slots[slot].stickers))
            }
        };
        // The usual colours in another order may be a slip, such as the left face copied for the right.
        let has_usual_colours = scheme.colours.iter().all(|colour| usual.colours.contains(colour));
        let is_unusual = net.core.is_empty() && has_usual_colours && *scheme != usual;
        let remark = if is_unusual { " Its colours are not arranged in the usual way." } else { "" };
        Some(format!("{REMARK} {grip}.{remark}"))
    }
}
