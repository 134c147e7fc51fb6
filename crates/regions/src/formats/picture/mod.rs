//! A division as a picture. Neighbouring parts get different colours.

mod layout;
mod pixels;
mod svg;

pub(super) use pixels::png;
pub(super) use svg::svg;

use crate::model::{Graph, Map, NONE};

/// Paul Tol's light and muted schemes, which stay apart for colour-blind readers.
const COLOURS: [u32; 12] = [
    0x77aadd, 0xee8866, 0xeedd88, 0x44bb99, 0xffaabb, 0x99ddff, 0xbbcc33, 0xaa4499, 0xdddddd, 0xcc6677,
    0x999933, 0x117733,
];
/// The longer side of a picture, in pixels.
const SIDE: f64 = 800.0;

impl Map {
    /// A colour for each of the `parts` of a division, as `0xRRGGBB`. Neighbours differ wherever they can.
    pub fn colours(&self, assignment: &[usize], parts: usize) -> Vec<u32> {
        let part =
            |cell: u32| assignment.get(cell as usize).filter(|&&part| part < parts).map(|&part| part as u32);
        let contacts = Graph::from_edges(
            parts,
            self.graph.edges().filter_map(|(a, b, _)| Some((part(a)?, part(b)?, 1))),
        );
        let mut colours = vec![NONE; parts];
        for part in 0..parts {
            let mut choices = (0..COLOURS.len()).map(|step| COLOURS[(part + step) % COLOURS.len()]);
            let is_free = |colour: &u32| {
                contacts.around(part as u32).iter().all(|&other| colours[other as usize] != *colour)
            };
            colours[part] = choices.find(is_free).unwrap_or(COLOURS[0]);
        }
        colours
    }
}
