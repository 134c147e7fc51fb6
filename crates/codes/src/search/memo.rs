//! What is known about the nodes met so far. Keys are compared whole, so nothing rests on a hash.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::node::Known;

const BIN_BITS: u32 = 8;
/// An entry is its key's length, its bound, its guess, and then the key.
const HEADER: usize = 3;
const EXACT: u32 = 1 << 31;

#[derive(Default)]
#[repr(align(64))]
struct Bin {
    /// The hash and the start of each entry, or 0 for none.
    index: Vec<(u32, u32)>,
    entries: Vec<u32>,
    count: usize,
}

pub(super) struct Memo {
    bins: Vec<Mutex<Bin>>,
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
        // The index, and the room that growing lists leave behind, take as much again as the entries.
        Self {
            bins: (0..1 << BIN_BITS).map(|_| Mutex::default()).collect(),
            most_words: ((bytes / 10) >> BIN_BITS).min(1 << 30),
        }
    }

    fn bin(&self, hash: u64) -> MutexGuard<'_, Bin> {
        self.bins[(hash >> (64 - BIN_BITS)) as usize].lock().unwrap_or_else(PoisonError::into_inner)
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
        let start = bin.find(key, hash as u32).unwrap_or_else(|| {
            if bin.entries.len() + key.len() > self.most_words {
                bin.forget_small();
            }
            bin.add(key, hash as u32)
        });
        let old = bin.known(start);
        if !old.is_exact {
            bin.entries[start + 1] =
                if known.is_exact { known.least | EXACT } else { known.least.max(old.least) };
            bin.entries[start + 2] = known.guess.or(old.guess).unwrap_or(u32::MAX);
        }
    }

    /// Visits the entries of the largest sets, about `most_bytes` of them. Each is its bound, its guess and its key.
    pub(super) fn each_largest<E>(
        &self,
        most_bytes: usize,
        mut visit: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let bins = || self.bins.iter().map(|bin| bin.lock().unwrap_or_else(PoisonError::into_inner));
        let mut bytes_by_length: BTreeMap<usize, usize> = BTreeMap::new();
        for bin in bins() {
            bin.each_entry()
                .for_each(|entry| *bytes_by_length.entry(entry.len()).or_default() += 4 * entry.len());
        }
        let mut total = 0;
        let too_short = bytes_by_length.into_iter().rev().find_map(|(length, bytes)| {
            total += bytes;
            (total > most_bytes).then_some(length)
        });
        bins().try_for_each(|bin| {
            bin.each_entry()
                .filter(|entry| Some(entry.len()) > too_short)
                .try_for_each(|entry| visit(&entry[1..]))
        })
    }

    /// Adds an entry that [`Self::each_largest`] gave.
    pub(super) fn restore(&self, entry: &[u32]) {
        if let [bound, guess, key @ ..] = entry {
            self.put(key, known(*bound, *guess));
        }
    }
}

fn known(bound: u32, guess: u32) -> Known {
    Known { least: bound & !EXACT, is_exact: bound & EXACT != 0, guess: (guess != u32::MAX).then_some(guess) }
}

impl Bin {
    fn key(&self, start: usize) -> &[u32] {
        &self.entries[start + HEADER..][..self.entries[start] as usize]
    }

    fn known(&self, start: usize) -> Known {
        known(self.entries[start + 1], self.entries[start + 2])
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
        let filled = self.slots(hash).map(|slot| self.index[slot]).take_while(|&(_, start)| start != 0);
        filled
            .filter(|&(own, _)| own == hash)
            .map(|(_, start)| start as usize)
            .find(|&start| self.key(start) == key)
    }

    fn add(&mut self, key: &[u32], hash: u32) -> usize {
        if 2 * self.count >= self.index.len() {
            let old = std::mem::replace(
                &mut self.index,
                vec![(0, 0); (4 * self.count).next_power_of_two().max(16)],
            );
            old.into_iter().filter(|&(_, start)| start != 0).for_each(|slot| self.enter(slot));
        }
        // A start of 0 would mean an empty slot.
        self.entries.extend(self.entries.is_empty().then_some(0));
        let start = self.entries.len();
        self.entries.extend([key.len() as u32, 0, u32::MAX]);
        self.entries.extend_from_slice(key);
        self.enter((hash, start as u32));
        self.count += 1;
        start
    }

    fn enter(&mut self, (hash, start): (u32, u32)) {
        if let Some(slot) = self.slots(hash).find(|&slot| self.index[slot].1 == 0) {
            self.index[slot] = (hash, start);
        }
    }

    /// Frees three quarters of the room. The largest sets stay, since they cost the most to work out again.
    fn forget_small(&mut self) {
        let old = std::mem::take(self);
        let mut kept: Vec<(u32, usize)> = old
            .index
            .iter()
            .filter(|&&(_, start)| start != 0)
            .map(|&(hash, start)| (hash, start as usize))
            .collect();
        kept.sort_by_key(|&(_, start)| std::cmp::Reverse(old.key(start).len()));
        for (hash, start) in kept {
            if self.entries.len() + old.key(start).len() > old.entries.len() / 4 {
                break;
            }
            let new = self.add(old.key(start), hash);
            self.entries[new + 1..new + HEADER].copy_from_slice(&old.entries[start + 1..start + HEADER]);
        }
    }
}
