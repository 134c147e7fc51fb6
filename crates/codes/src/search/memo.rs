//! What is known about the nodes met so far: a transposition table. Keys are compared whole, so nothing rests on a hash.

use std::collections::BTreeMap;

use parking_lot::{Mutex, MutexGuard};

use super::node::Known;
use crate::model::Total;

/// The memo has two to this power bins, each with a lock. With fewer, threads wait for each other. With more, a small
/// search spends its time setting them up.
const BIN_BITS: u32 = 8;
/// What a word of an entry takes. The index, and the room that growing lists leave behind, add to its own four bytes.
const BYTES_A_WORD: usize = 10;
/// An entry's start must fit 32 bits.
const MOST_WORDS_IN_BIN: usize = 1 << 30;
/// A full bin keeps one word in so many. Keeping more loses less work, but the bin is full again sooner.
const KEEPS_ONE_IN: usize = 4;
/// An entry is its key's length, its bound in two words, its guess, and then the key.
const HEADER: usize = 4;
const BOUND: usize = 1;
const GUESS: usize = 3;
/// The bit of a bound that says that it is the total.
const EXACT: Total = 1 << 63;
const NO_GUESS: u32 = u32::MAX;

/// A place in a bin's index.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    /// Where the entry starts, or 0 for none.
    start: u32,
}

#[derive(Default)]
#[repr(align(64))]
struct Bin {
    /// Probed linearly, and at most half full.
    index: Vec<Slot>,
    entries: Vec<u32>,
    count: usize,
}

pub(super) struct Memo {
    bins: Vec<Mutex<Bin>>,
    /// In each bin.
    most_words: usize,
}

fn hash(key: &[u32]) -> u64 {
    let mixed = key.iter().fold(0, |hash: u64, &word| {
        (hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    mixed ^ mixed >> 29
}

impl Memo {
    pub(super) fn new(bytes: usize) -> Self {
        Self {
            bins: (0..1 << BIN_BITS).map(|_| Mutex::default()).collect(),
            most_words: ((bytes / BYTES_A_WORD) >> BIN_BITS).min(MOST_WORDS_IN_BIN),
        }
    }

    fn bin(&self, hash: u64) -> MutexGuard<'_, Bin> {
        self.bins[(hash >> (64 - BIN_BITS)) as usize].lock()
    }

    pub(super) fn get(&self, key: &[u32]) -> Option<Known> {
        let hash = hash(key);
        let bin = self.bin(hash);
        bin.find(key, hash as u32).map(|start| bin.known(start))
    }

    /// Adds `known` to what is kept.
    pub(super) fn put(&self, key: &[u32], known: Known) {
        let hash = hash(key);
        let mut bin = self.bin(hash);
        let start = match bin.find(key, hash as u32) {
            Some(start) => start,
            None => {
                if bin.entries.len() + key.len() > self.most_words {
                    bin.forget_small();
                }
                bin.add(key, hash as u32)
            }
        };
        let old = bin.known(start);
        if !old.is_exact {
            let bound = if known.is_exact { known.least | EXACT } else { known.least.max(old.least) };
            let guess = known.guess.or(old.guess).unwrap_or(NO_GUESS);
            bin.entries[start + BOUND..start + HEADER].copy_from_slice(&[
                bound as u32,
                (bound >> 32) as u32,
                guess,
            ]);
        }
    }

    /// Visits the entries of the largest sets, about `most_bytes` of them. Each is a key and what is known of it.
    pub(super) fn each_largest<E>(
        &self,
        most_bytes: usize,
        mut visit: impl FnMut(&[u32], Known) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut bytes_by_length: BTreeMap<usize, usize> = BTreeMap::new();
        for bin in &self.bins {
            for entry in bin.lock().each_entry() {
                *bytes_by_length.entry(entry.len()).or_default() += size_of_val(entry);
            }
        }
        let mut total = 0;
        let mut too_short = 0;
        for (length, bytes) in bytes_by_length.into_iter().rev() {
            total += bytes;
            if total > most_bytes {
                too_short = length;
                break;
            }
        }
        for bin in &self.bins {
            for entry in bin.lock().each_entry().filter(|entry| entry.len() > too_short) {
                visit(&entry[HEADER..], known(entry))?;
            }
        }
        Ok(())
    }
}

fn known(entry: &[u32]) -> Known {
    let bound = Total::from(entry[BOUND]) | Total::from(entry[BOUND + 1]) << 32;
    let guess = entry[GUESS];
    Known { least: bound & !EXACT, is_exact: bound & EXACT != 0, guess: (guess != NO_GUESS).then_some(guess) }
}

impl Bin {
    fn key(&self, start: usize) -> &[u32] {
        &self.entries[start + HEADER..][..self.entries[start] as usize]
    }

    fn known(&self, start: usize) -> Known {
        known(&self.entries[start..])
    }

    fn each_entry(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = self.entries.get(1..).unwrap_or_default();
        std::iter::from_fn(move || rest.split_off(..HEADER + *rest.first()? as usize))
    }

    fn slots(&self, hash: u32) -> impl Iterator<Item = usize> + use<> {
        let size = self.index.len();
        (0..size).map(move |step| (hash as usize + step) & (size - 1))
    }

    fn find(&self, key: &[u32], hash: u32) -> Option<usize> {
        for place in self.slots(hash) {
            let slot = self.index[place];
            if slot.start == 0 {
                break;
            }
            if slot.hash == hash && self.key(slot.start as usize) == key {
                return Some(slot.start as usize);
            }
        }
        None
    }

    fn add(&mut self, key: &[u32], hash: u32) -> usize {
        if 2 * self.count >= self.index.len() {
            self.grow_index();
        }
        // A start of 0 would mean an empty slot.
        if self.entries.is_empty() {
            self.entries.push(0);
        }
        let start = self.entries.len();
        self.entries.extend([key.len() as u32, 0, 0, NO_GUESS]);
        self.entries.extend_from_slice(key);
        self.enter(Slot { hash, start: start as u32 });
        self.count += 1;
        start
    }

    fn grow_index(&mut self) {
        let size = (4 * self.count).next_power_of_two().max(16);
        for slot in std::mem::replace(&mut self.index, vec![Slot::default(); size]) {
            if slot.start != 0 {
                self.enter(slot);
            }
        }
    }

    fn enter(&mut self, slot: Slot) {
        if let Some(place) = self.slots(slot.hash).find(|&place| self.index[place].start == 0) {
            self.index[place] = slot;
        }
    }

    /// Frees most of the room. The largest sets stay, since they cost the most to work out again.
    fn forget_small(&mut self) {
        let old = std::mem::take(self);
        let mut filled: Vec<Slot> = old.index.iter().copied().filter(|slot| slot.start != 0).collect();
        filled.sort_by_key(|slot| std::cmp::Reverse(old.key(slot.start as usize).len()));
        for slot in filled {
            let start = slot.start as usize;
            let key = old.key(start);
            if self.entries.len() + key.len() > old.entries.len() / KEEPS_ONE_IN {
                break;
            }
            let new = self.add(key, slot.hash);
            self.entries[new..new + HEADER].copy_from_slice(&old.entries[start..start + HEADER]);
        }
    }
}
