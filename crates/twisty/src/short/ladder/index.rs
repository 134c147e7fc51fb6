//! A table from hashes to numbers. It keeps only part of each hash, so a hit needs to be confirmed.

use crate::tables::prefetch;

pub(super) struct Index {
    /// A tag, which is never 0 in a slot that is used, and a number.
    slots: Vec<[u32; 2]>,
}

impl Index {
    pub(super) fn new(entries: usize) -> Self {
        Self { slots: vec![[0; 2]; 2 * entries + 1] }
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        let mut at = self.home(key);
        while ![0, key as u32 | 1].contains(&self.slots[at][0]) {
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        at
    }

    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.slots, self.home(key));
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u32> {
        let [tag, number] = self.slots[self.slot(key)];
        (tag != 0).then_some(number)
    }

    /// Gives the number that the key had.
    #[inline]
    pub(super) fn insert(&mut self, key: u64, number: u32) -> Option<u32> {
        let at = self.slot(key);
        let [tag, old] = std::mem::replace(&mut self.slots[at], [key as u32 | 1, number]);
        (tag != 0).then_some(old)
    }
}
