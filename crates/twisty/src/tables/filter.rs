//! A Bloom filter whose bits for one entry share a word, so a look-up is one cache miss.
//!
//! It may claim a state that it does not hold, and never denies one that it does. So it can only fail to
//! prune, and every proof of shortness stands.

use std::sync::atomic::{AtomicU64, Ordering};

use deosil_base::Stop;
use serde::{Deserialize, Serialize};

use super::{Words, prefetch, prefetch_to_write};

/// The bits for each entry, where there is room: about 1 false claim in 200. Each false claim costs a needless
/// descent, and more bits cost memory.
const BITS_WANTED: f64 = 16.0;
/// About 1 in 4. With fewer, a larger radius no longer pays.
const BITS_AT_LEAST: f64 = 3.0;
/// Up to this size a filter is given a word for each entry. Beyond it, the further bits would cost cache misses.
const SMALL_BYTES: f64 = 256.0 * 1024.0;
/// With fewer bits for each entry than these, an entry sets only two, or three, in place of four. Setting too many
/// fills the words, and setting too few lets more strangers match.
const TWO_BITS_BELOW: f64 = 5.0;
const THREE_BITS_BELOW: f64 = 8.0;
/// A filter's room is rounded down to so many binary digits after the first. With fewer, more memory goes unused. With
/// more, a cached filter is less likely to fit the next run.
const ROOM_DIGITS: u32 = 4;
/// The least that a filter has, and the least that the system gives for it.
const CACHE_LINE_BYTES: f64 = 64.0;
const PAGE_BYTES: usize = 4096;

/// All of a filter but its bits.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Shape {
    words: usize,
    shifts: [u32; 4],
    /// Whether it would be larger if there were room.
    pub(crate) is_crowded: bool,
}

impl Shape {
    pub(crate) fn bytes(self) -> usize {
        self.words.saturating_mul(8)
    }

    /// Whether a filter can have this shape.
    pub(crate) fn is_sound(self) -> bool {
        self.words > 0 && self.shifts.iter().all(|&shift| shift < u64::BITS)
    }
}

pub(crate) struct Filter {
    words: Words,
    shape: Shape,
    is_filling: bool,
}

/// A filter's fields by value, so that hot loops keep them in registers.
#[derive(Clone, Copy)]
pub(crate) struct FilterView<'a> {
    words: &'a [AtomicU64],
    /// Where in the hash each bit's number lies. A crowded filter sets fewer bits, by repeating these.
    shifts: [u32; 4],
    is_filling: bool,
}

/// The size of a filter that has all the room it wants.
fn wanted_bytes(entries: f64) -> f64 {
    (entries * BITS_WANTED / 8.0).max((entries * 8.0).min(SMALL_BYTES))
}

impl Filter {
    pub(crate) fn can_hold(entries: f64, bytes: usize) -> bool {
        entries * BITS_AT_LEAST / 8.0 <= bytes as f64 && bytes >= PAGE_BYTES
    }

    /// What a filter leaves of `bytes`. `None` if it would be so crowded that its false claims slow a sweep down.
    pub(crate) fn room_after(entries: f64, bytes: usize) -> Option<usize> {
        let is_roomy = entries * THREE_BITS_BELOW / 8.0 <= bytes as f64;
        is_roomy.then(|| bytes.saturating_sub(wanted_bytes(entries) as usize))
    }

    /// A filter for about so many entries, in at most `bytes`.
    pub(crate) fn new(entries: f64, bytes: usize) -> Result<Self, Stop> {
        let wanted = wanted_bytes(entries);
        // The free memory wavers from run to run. In coarse steps, a cached filter still fits the next time.
        let room = bytes & (usize::MAX << (bytes.max(1 << ROOM_DIGITS).ilog2() - ROOM_DIGITS));
        let bytes = wanted.min(room as f64).max(CACHE_LINE_BYTES);
        let shifts = match 8.0 * bytes / entries {
            ..TWO_BITS_BELOW => [0, 6, 0, 6],
            ..THREE_BITS_BELOW => [0, 6, 12, 0],
            _ => [0, 6, 12, 18],
        };
        Self::of_shape(Shape { words: bytes as usize / 8, shifts, is_crowded: bytes < wanted })
    }

    pub(crate) fn of_shape(shape: Shape) -> Result<Self, Stop> {
        Ok(Self { words: Words::zeroed(shape.words)?, shape, is_filling: true })
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    pub(crate) fn content(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self.words.exclusive())
    }

    /// From now on it is only read, so threads can share its cache lines.
    pub(crate) fn filled(self) -> Self {
        Self { is_filling: false, ..self }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.words.bytes().max(PAGE_BYTES)
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> FilterView<'_> {
        FilterView { words: self.words.shared(), shifts: self.shape.shifts, is_filling: self.is_filling }
    }
}

impl FilterView<'_> {
    #[inline(always)]
    fn index(self, hash: u64) -> usize {
        ((u128::from(hash) * self.words.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn mask(self, hash: u64) -> u64 {
        self.shifts.iter().fold(0, |mask, shift| mask | 1 << (hash >> shift & 63))
    }

    #[inline(always)]
    pub(crate) fn prefetch(self, hash: u64) {
        if self.is_filling {
            prefetch_to_write(self.words, self.index(hash))
        } else {
            prefetch(self.words, self.index(hash))
        }
    }

    pub(crate) fn insert_all(self, hashes: &[u64]) {
        for &hash in hashes {
            self.words[self.index(hash)].fetch_or(self.mask(hash), Ordering::Relaxed);
        }
    }

    #[inline(always)]
    pub(crate) fn may_hold(self, hash: u64) -> bool {
        self.mask(hash) & !self.words[self.index(hash)].load(Ordering::Relaxed) == 0
    }
}
