//! A table from hashes to numbers, by linear probing. It keeps only part of each hash, so a hit may be false.

use crate::tables::prefetch;

/// More slots for each entry make probes shorter, and take memory from the pools.
const SLOTS_AN_ENTRY: usize = 2;
/// The tag of a slot that is not used.
const EMPTY: u32 = 0;

pub(super) struct Index {
    /// A tag and a number. As an array and not a struct, they come zeroed from the system with no pass over them.
    slots: Vec<[u32; 2]>,
}

/// The part of a hash that is kept. It is never [`EMPTY`].
#[inline]
fn tag_of(key: u64) -> u32 {
    key as u32 | 1
}

impl Index {
    /// One slot always stays empty, so that every probe ends.
    pub(super) fn new(entries: usize) -> Self {
        Self { slots: vec![[EMPTY, 0]; SLOTS_AN_ENTRY * entries + 1] }
    }

    /// Where the probe for `key` begins.
    #[inline]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.slots.len() as u128) >> u64::BITS) as usize
    }

    /// The slot that has `key`, or the empty one where it belongs.
    #[inline]
    fn slot(&self, key: u64) -> usize {
        let mut at = self.home(key);
        loop {
            let [tag, _] = self.slots[at];
            if tag == EMPTY || tag == tag_of(key) {
                return at;
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
    }

    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.slots, self.home(key));
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u32> {
        let [tag, number] = self.slots[self.slot(key)];
        (tag != EMPTY).then_some(number)
    }

    /// Gives the number that the key had.
    #[inline]
    pub(super) fn insert(&mut self, key: u64, number: u32) -> Option<u32> {
        let at = self.slot(key);
        let [tag, old] = std::mem::replace(&mut self.slots[at], [tag_of(key), number]);
        (tag != EMPTY).then_some(old)
    }
}
