//! Bandages, in terms of key stickers and colours.

use super::{Layout, Turns};
use crate::model::Puzzle;

pub(crate) struct Rules {
    /// For each colour, the blocks that its piece is glued into.
    blocks_of_colour: Vec<Vec<usize>>,
    blocks: usize,
    /// For each turn, whether it disturbs the slot of each key.
    disturbs: Vec<Vec<bool>>,
    /// A key, and for each colour whether it is illegal there.
    illegal: Vec<(usize, Vec<bool>)>,
}

impl Rules {
    pub(crate) fn new(puzzle: &Puzzle, layout: &Layout, turns: &Turns) -> Self {
        let slot_of_key: Vec<usize> = layout.orbits().flat_map(|orbit| orbit.slots.iter().copied()).collect();
        let blocks = &puzzle.bandages.blocks;
        let blocks_of_colour = layout.orbits().flat_map(|orbit| {
            orbit.colours.clone().map(|colour| {
                let is_own = |&(set, label): &(usize, _)| {
                    puzzle.sets[set].slots.contains(&orbit.slots[0]) && label == layout.colours[colour].label
                };
                (0..blocks.len()).filter(|&block| blocks[block].iter().any(is_own)).collect()
            })
        });
        let disturbs = turns.all.iter().map(|turn| {
            let turned = &puzzle.moves[puzzle.generators[turn.generator].base];
            slot_of_key.iter().map(|&slot| turned.disturbs(slot)).collect()
        });
        let illegal = puzzle.bandages.illegal.iter().filter_map(|&(slot, label)| {
            let key = slot_of_key.iter().position(|&own| own == slot)?;
            let is_illegal = layout.colours.iter().map(|piece| piece.label == label).collect();
            Some((key, is_illegal))
        });
        Self {
            blocks_of_colour: blocks_of_colour.collect(),
            blocks: blocks.len(),
            disturbs: disturbs.collect(),
            illegal: illegal.collect(),
        }
    }

    /// Whether `turn`, which has `shuffle`, may be made in the state whose stickers `colour` gives.
    pub(crate) fn allow(&self, turn: usize, shuffle: &[u16], colour: impl Fn(usize) -> usize) -> bool {
        if self.illegal.iter().any(|(key, is_illegal)| is_illegal[colour(shuffle[*key].into())]) {
            return false;
        }
        // Blocks are taken 64 at a time, as bits: those with a piece that stays, and with one that moves.
        (0..self.blocks.div_ceil(64)).all(|word| {
            let mut sides = [0u64; 2];
            for (key, &is_disturbed) in self.disturbs[turn].iter().enumerate() {
                for block in self.blocks_of_colour[colour(key)].iter().filter(|&block| block / 64 == word) {
                    sides[usize::from(is_disturbed)] |= 1 << (block % 64);
                }
            }
            sides[0] & sides[1] == 0
        })
    }
}
