//! The depth at which a search first met each coset.

use crate::tables::prefetch;

/// An entry is the high bits of a key, and then the depth plus one in so many bits.
const DEPTH_BITS: u32 = 8;
const DEPTH_MASK: u32 = (1 << DEPTH_BITS) - 1;
const EMPTY: u32 = 0;

/// An open hash table that keeps only part of each key.
pub(super) struct Depths {
    entries: Vec<u32>,
    /// How many more it can take.
    room: usize,
}

impl Depths {
    /// With at most two thirds of its entries taken, a look-up mostly stays in one line of the cache.
    pub(super) fn with_room(room: usize) -> Self {
        Self { entries: vec![EMPTY; room + room / 2 + 1], room }
    }

    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.entries, self.first_slot(key));
    }

    /// Says whether the key is new, and there was room for it.
    #[inline]
    pub(super) fn insert(&mut self, key: u64, depth: u8) -> bool {
        let slot = self.slot(key);
        let is_new = self.entries[slot] == EMPTY && self.room > 0;
        if is_new {
            self.entries[slot] = tag(key) | (u32::from(depth) + 1);
            self.room -= 1;
        }
        is_new
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u8> {
        ((self.entries[self.slot(key)] & DEPTH_MASK) as u8).checked_sub(1)
    }

    fn first_slot(&self, key: u64) -> usize {
        ((u64::from(key as u32) * self.entries.len() as u64) >> u32::BITS) as usize
    }

    /// Where the key is, or would be put.
    #[inline]
    fn slot(&self, key: u64) -> usize {
        let mut slot = self.first_slot(key);
        while self.entries[slot] != EMPTY && self.entries[slot] & !DEPTH_MASK != tag(key) {
            slot = if slot + 1 == self.entries.len() { 0 } else { slot + 1 };
        }
        slot
    }
}

fn tag(key: u64) -> u32 {
    (key >> u32::BITS) as u32 & !DEPTH_MASK
}
