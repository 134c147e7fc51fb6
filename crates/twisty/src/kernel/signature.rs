//! Picks one of a state's symmetric images without making them all.
//!
//! Each image gets a one-byte *signature*: a sum of random bytes, one for each colour in a few of its
//! slots. A table holds, for each slot and colour of the *original*, what that adds to every image's
//! signature, one symmetry a lane. So a few vector additions give all signatures at once:
//!
//! ```text
//!                     symmetry:   0    1    2   ...   47
//! slot 0 shows colour 5          a3   17   c0         5e
//! slot 1 shows colour 9        + 02   9b   41         d8
//! ...                          = 7f   0c   e2         31     only image 1 is made
//! ```
//!
//! The image with the least signature is chosen. Among equals, it is the one with the least key.

use fastrand::Rng;

use super::Kernel;
use crate::compile::{Layout, Symmetry};
use crate::group::{approximately, arrangements};

/// The slots that are read should have about so many arrangements, or images would often tie.
const ENOUGH_ARRANGEMENTS: f64 = 1e6;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [u8; 64]);

pub(super) struct Signatures {
    pub(super) key_width: usize,
    pub(super) symmetries: usize,
    /// Each key sticker that is read, and the row of the table for its colour 0.
    pub(super) reads: Vec<(usize, usize)>,
    /// One table for each 64 symmetries. Row 0 starts the sum, and keeps unused lanes from being least.
    /// Spare rows at both ends let any byte serve as an index.
    pub(super) tables: Vec<Vec<Lanes>>,
    /// For each symmetry, its shuffle and then its recolouring, each as wide as a state.
    pub(super) maps: Vec<u8>,
}

impl Signatures {
    pub(super) fn new(kernel: &Kernel, layout: &Layout, group: &[Symmetry]) -> Self {
        // For each sticker: its orbit, the key of its slot, and how many stickers on from that it lies.
        let mut places = vec![None; layout.stickers];
        for orbit in layout.orbits() {
            for (at, &sticker) in orbit.stickers.iter().enumerate() {
                places[sticker] =
                    Some((orbit, orbit.stickers[at % orbit.slots.len()], at / orbit.slots.len()));
            }
        }
        let places: Vec<_> = places.into_iter().flatten().collect();
        let source = |symmetry: &Symmetry, key: usize| places[usize::from(symmetry.stickers[key])];
        let mut keys: Vec<usize> = telling_keys(layout)
            .into_iter()
            .flat_map(|key| group.iter().map(move |symmetry| source(symmetry, key).1))
            .collect();
        keys.sort_unstable();
        keys.dedup();
        let mut first_row: Vec<Option<usize>> = vec![None; layout.keys];
        let mut rows = 256;
        for (_, key, _) in
            keys.iter().flat_map(|&key| group.iter().map(move |symmetry| source(symmetry, key)))
        {
            if first_row[key].is_none() {
                first_row[key] = Some(rows - places[key].0.colours.start);
                rows += places[key].0.colours.len();
            }
        }
        let mut tables = vec![vec![Lanes([0; 64]); rows + 256]; group.len().div_ceil(64)];
        (group.len()..64 * tables.len()).for_each(|unused| tables[unused / 64][0].0[unused % 64] = u8::MAX);
        let mut rng = Rng::with_seed(0);
        for &key in &keys {
            let worth: Vec<u8> = layout.colours.iter().map(|_| rng.u8(..)).collect();
            for (lane, symmetry) in group.iter().enumerate() {
                let (orbit, read, steps) = source(symmetry, key);
                for colour in orbit.colours.clone() {
                    let shown = (0..steps).fold(colour, |colour, _| layout.next_colour[colour].into());
                    let sum = &mut tables[lane / 64][first_row[read].unwrap_or(0) + colour].0[lane % 64];
                    *sum = sum.wrapping_add(worth[usize::from(symmetry.colours[shown])]);
                }
            }
        }
        let reads = first_row.into_iter().enumerate().filter_map(|(key, row)| Some((key, row?))).collect();
        let maps = group
            .iter()
            .flat_map(|symmetry| kernel.padded(&symmetry.stickers).chain(kernel.padded(&symmetry.colours)))
            .map(|value| value as u8)
            .collect();
        Self { key_width: kernel.key_width, symmetries: group.len(), reads, tables, maps }
    }

    /// The shuffle and the recolouring of a symmetry.
    #[inline(always)]
    pub(super) fn maps_of(&self, symmetry: usize, width: usize) -> (&[u8], &[u8]) {
        self.maps[2 * symmetry * width..][..2 * width].split_at(width)
    }
}

/// The keys of a few orbits that tell the most for each slot.
fn telling_keys(layout: &Layout) -> Vec<usize> {
    let mut orbits: Vec<_> = layout.orbits().collect();
    let kinds = |orbit: &&crate::compile::LayoutOrbit| orbit.colours.len().div_ceil(orbit.stickers_per_slot);
    orbits.sort_by_key(|orbit| (kinds(orbit) < orbit.slots.len(), orbit.slots.len() < 4, orbit.slots.len()));
    let (mut keys, mut told) = (Vec::new(), 1.0);
    for orbit in orbits {
        if told < ENOUGH_ARRANGEMENTS {
            keys.extend(orbit.keys.clone());
            told *= approximately(&arrangements(vec![1; kinds(&orbit)]))
                * (orbit.stickers_per_slot as f64).powi(orbit.slots.len() as i32 - 1);
        }
    }
    keys
}
