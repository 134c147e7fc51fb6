//! The outermost layer of a sphere, from which sweeps start.
//!
//! Threads store states in no fixed order, but a state's hash is the same in every run. So hashes say where a sweep
//! stands, and which states belong to a shard.

use super::hash::hash;

/// States, each with the last turn of a shortest path to it.
pub(crate) struct Frontier {
    key_width: usize,
    keys: Vec<u8>,
    last_turns: Vec<u16>,
    /// The states are in the order of these bits of their hashes, which are the highest.
    order: u64,
}

impl Frontier {
    pub(crate) fn new(key_width: usize, keys: Vec<u8>, last_turns: Vec<u16>, ordered_bits: u32) -> Self {
        Self { key_width, keys, last_turns, order: !(u64::MAX >> ordered_bits) }
    }

    pub(crate) fn len(&self) -> usize {
        self.last_turns.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.keys.len() + 2 * self.last_turns.len()
    }

    #[inline]
    pub(crate) fn key(&self, number: usize) -> &[u8] {
        &self.keys[number * self.key_width..][..self.key_width]
    }

    #[inline]
    pub(crate) fn last_turn(&self, number: usize) -> u16 {
        self.last_turns[number]
    }

    /// All states whose hashes are below the result come before state `number`.
    pub(crate) fn hash_bound(&self, number: usize) -> u64 {
        hash(self.key(number)) & self.order
    }

    /// A number before which all states have hashes below `bound`.
    pub(crate) fn count_below(&self, bound: u64) -> usize {
        let mut low = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            if self.hash_bound(middle) < bound & self.order {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }

    /// Orders the states by their whole hashes, and says whether they were not so already. It goes run by run, so
    /// as to need little room.
    pub(crate) fn sort(&mut self) -> bool {
        if self.order == u64::MAX {
            return false;
        }
        let mut start = 0;
        while start < self.len() {
            let run =
                (start..self.len()).take_while(|&number| self.hash_bound(number) == self.hash_bound(start));
            let mut run: Vec<(u64, usize)> = run.map(|number| (hash(self.key(number)), number)).collect();
            run.sort_unstable();
            let keys: Vec<u8> = run.iter().flat_map(|&(_, number)| self.key(number)).copied().collect();
            let last_turns: Vec<u16> = run.iter().map(|&(_, number)| self.last_turn(number)).collect();
            self.keys[start * self.key_width..][..keys.len()].copy_from_slice(&keys);
            self.last_turns[start..][..run.len()].copy_from_slice(&last_turns);
            start += run.len();
        }
        self.order = u64::MAX;
        true
    }

    pub(crate) fn retain(&mut self, keeps_hash: impl Fn(u64) -> bool) {
        let kept: Vec<usize> = (0..self.len()).filter(|&number| keeps_hash(hash(self.key(number)))).collect();
        self.keys = kept.iter().flat_map(|&number| self.key(number)).copied().collect();
        self.last_turns = kept.iter().map(|&number| self.last_turn(number)).collect();
    }
}
