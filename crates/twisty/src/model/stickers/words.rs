//! Words for a person who has the puzzle in hand: how to hold it, and where to look.

use deosil_base::wording::{counted, listed};

use super::Scheme;
use super::rows::REMARK;
use crate::model::{Grip, Puzzle, State};

/// How many pieces of one kind a sentence names.
const PIECES_SHOWN: usize = 6;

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

    /// Slots as they are seen, if the puzzle has a net: "the corners, and the top-front and top-left edges".
    pub(crate) fn places_in_words(&self, slots: &[usize]) -> String {
        let Some(net) = &self.net else { return self.slots_in_words(slots) };
        let of_one_kind = |slots: &[usize]| {
            let noun = net.slots[slots[0]].noun;
            let names = slots.iter().map(|&slot| net.slots[slot].name.as_str());
            let places: Option<Vec<&str>> = names
                .clone()
                .map(|name| Some(name.strip_prefix("the ")?.strip_suffix(noun)?.trim_end()))
                .collect();
            match places {
                _ if slots.len() == net.slots.iter().filter(|slot| slot.noun == noun).count() => {
                    format!("the {noun}s")
                }
                Some(places) if (2..=PIECES_SHOWN).contains(&places.len()) => {
                    format!("the {} {noun}s", listed(places))
                }
                _ if 2 * slots.len() <= PIECES_SHOWN => listed(names),
                _ => counted(slots.len(), noun),
            }
        };
        let kinds = slots.chunk_by(|&a, &b| net.slots[a].noun == net.slots[b].noun);
        kinds.map(of_one_kind).collect::<Vec<String>>().join(", and ")
    }
}
