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
use crate::compile::{Layout, LayoutOrbit, Symmetry};
use crate::group::{approximately, arrangements};

/// The slots that are read should have about so many arrangements, or images would often tie. More slots cost a
/// vector addition each, for every state.
const ENOUGH_ARRANGEMENTS: f64 = 1e6;
/// Orbits with fewer slots are read last: they are cheap, but tell few images apart.
const LEAST_TELLING_SLOTS: usize = 4;
/// The unused rows at each end of a table: one for each value of a byte.
const SPARE_ROWS: usize = 256;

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

/// Where a sticker lies.
#[derive(Clone, Copy)]
struct Place<'a> {
    orbit: &'a LayoutOrbit,
    /// The key sticker of its slot.
    key: usize,
    /// How many stickers on from that it is.
    steps: usize,
}

fn places(layout: &Layout) -> Vec<Place<'_>> {
    let mut places = vec![None; layout.stickers];
    for orbit in layout.orbits() {
        let slots = orbit.slots.len();
        for (at, &sticker) in orbit.stickers.iter().enumerate() {
            places[sticker] = Some(Place { orbit, key: orbit.stickers[at % slots], steps: at / slots });
        }
    }
    places.into_iter().flatten().collect()
}

impl Signatures {
    pub(super) fn new(kernel: &Kernel, layout: &Layout, group: &[Symmetry]) -> Self {
        let places = places(layout);
        let source = |symmetry: &Symmetry, key: usize| places[usize::from(symmetry.stickers[key])];

        // The keys of an image that its signature sums.
        let mut keys: Vec<usize> = telling_keys(layout)
            .into_iter()
            .flat_map(|key| group.iter().map(move |symmetry| source(symmetry, key).key))
            .collect();
        keys.sort_unstable();
        keys.dedup();

        // Each key of the original that they can come from gets a row for each colour of its orbit.
        let mut first_row: Vec<Option<usize>> = vec![None; layout.keys];
        let mut rows = SPARE_ROWS;
        for &key in &keys {
            for symmetry in group {
                let read = source(symmetry, key);
                if first_row[read.key].is_none() {
                    first_row[read.key] = Some(rows - read.orbit.colours.start);
                    rows += read.orbit.colours.len();
                }
            }
        }

        let mut tables = vec![vec![Lanes([0; 64]); rows + SPARE_ROWS]; group.len().div_ceil(64)];
        for unused in group.len()..64 * tables.len() {
            tables[unused / 64][0].0[unused % 64] = u8::MAX;
        }
        let mut rng = Rng::with_seed(0);
        for &key in &keys {
            let worth: Vec<u8> = layout.colours.iter().map(|_| rng.u8(..)).collect();
            for (lane, symmetry) in group.iter().enumerate() {
                let Place { orbit, key: read, steps } = source(symmetry, key);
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
    let kinds = |orbit: &LayoutOrbit| orbit.colours.len().div_ceil(orbit.stickers_per_slot);
    let mut orbits: Vec<&LayoutOrbit> = layout.orbits().collect();
    orbits.sort_by_key(|orbit| {
        let slots = orbit.slots.len();
        let has_alike_pieces = kinds(orbit) < slots;
        (has_alike_pieces, slots < LEAST_TELLING_SLOTS, slots)
    });
    let mut keys = Vec::new();
    let mut told = 1.0;
    for orbit in orbits {
        if told >= ENOUGH_ARRANGEMENTS {
            break;
        }
        keys.extend(orbit.keys.clone());
        let orders = approximately(&arrangements(vec![1; kinds(orbit)]));
        let twists = (orbit.stickers_per_slot as f64).powi(orbit.slots.len() as i32 - 1);
        told *= orders * twists;
    }
    keys
}
