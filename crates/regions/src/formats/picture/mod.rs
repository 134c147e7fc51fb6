//! A division as a picture. Neighbouring parts get different colours.

mod atlas;
mod layout;
mod pixels;
mod svg;

pub(super) use atlas::Atlas;
pub(super) use pixels::png;
pub(super) use svg::svg;

use deosil_base::Result;

use crate::model::{Graph, Map, Meter, NONE};

/// Paul Tol's light and muted schemes, which stay apart for colour-blind readers.
const COLOURS: [u32; 12] = [
    0x77aadd, 0xee8866, 0xeedd88, 0x44bb99, 0xffaabb, 0x99ddff, 0xbbcc33, 0xaa4499, 0xdddddd, 0xcc6677,
    0x999933, 0x117733,
];
/// The longer side of a picture, in pixels.
const SIDE: f64 = 800.0;
/// While the colours are chosen.
const BYTES_A_CUT_EDGE: usize = 16;
/// A node's place, and what it takes to work that out.
const LAYOUT_BYTES_A_NODE: usize = 56;

/// Counts what any picture takes before it is drawn.
fn prepare(map: &Map, assignment: &[usize], meter: &mut Meter) -> Result<()> {
    let is_cut = |&(a, b, _): &(u32, u32, u64)| assignment[a as usize] != assignment[b as usize];
    let nodes = if map.grid.is_some() { 0 } else { map.cells() };
    meter.step(map.graph.edges().filter(is_cut).count() * BYTES_A_CUT_EDGE + nodes * LAYOUT_BYTES_A_NODE)
}

impl Map {
    /// A colour for each of the `parts` of a division, as `0xRRGGBB`. Neighbours differ wherever they can.
    pub fn colours(&self, assignment: &[usize], parts: usize) -> Vec<u32> {
        let part =
            |cell: u32| assignment.get(cell as usize).filter(|&&part| part < parts).map(|&part| part as u32);
        let ends = self.graph.edges().filter_map(|(a, b, _)| Some((part(a)?, part(b)?)));
        let contacts = Graph::from_pairs(parts, &Vec::from_iter(ends.filter(|(a, b)| a != b)));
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
