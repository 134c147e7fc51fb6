//! The shortest sequences that are known to keep a rung, or the nearest states that have reached it.
//!
//! A pool begins with *starters*, which are matches between the pools of the phase before. It fills up, shortest
//! first, with products of its entries and *macros*: those starters of the goal's pool that are no such product, and
//! so serve as the generators of the rung's subgroup.

use std::iter::Peekable;
use std::ops::Range;

use deosil_base::{Budget, Stop};

use super::index::Index;
use crate::kernel::Picker;
use crate::short::words::Algebra;
use crate::tables::hash;

/// More macros generate more of the subgroup, and each is one more factor to try at every length.
const MAX_MACROS: usize = 2048;
/// Products are made this many at a time, so that their cache misses overlap. Many more would evict each other.
const BATCH: usize = 32;
/// A small group never fills the pool, so it ends after so many tries for each place. More waste time on repeats, and
/// fewer leave a pool part empty where its macros have many relations.
const TRIES_AN_ENTRY: usize = 8;
/// The clock is looked at once in so many tries. More is slower to stop, and less reads the clock more.
const CHECK_INTERVAL: usize = 1 << 13;
/// Entries are no longer than this, so that sums of their lengths fit in 16 bits.
const MAX_LENGTH: usize = u16::MAX as usize / 4;
pub(super) const NO_TURN: u16 = u16::MAX;

/// How an entry came about.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The identity, or the start.
    Root,
    Turn(u16),
    /// In the phase before: an entry of this side's pool, and then the inverse of one of the goal's.
    Match(u32, u32),
    /// An entry of this pool, and then a macro of the goal's pool in this phase.
    Product(u32, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) origin: Origin,
    /// Its turns, before any cancel.
    pub(super) length: u16,
    /// Its last factor if that is a single turn, or else [`NO_TURN`].
    pub(super) last: u16,
}

impl Entry {
    pub(super) const ROOT: Self = Self { origin: Origin::Root, length: 0, last: NO_TURN };

    pub(super) fn turn(turn: u16) -> Self {
        Self { origin: Origin::Turn(turn), length: 1, last: turn }
    }
}

pub(super) struct Pool {
    /// The bytes of each entry.
    width: usize,
    /// A permutation or a colouring for each entry.
    bytes: Vec<u8>,
    /// In rising order of length.
    pub(super) entries: Vec<Entry>,
    /// For each entry, the hash of how it looks on the next rung, which names its coset.
    pub(super) cosets: Vec<u64>,
    /// The numbers of the entries that are macros. The start's pool has none.
    macros: Vec<u32>,
}

/// How to fill a pool.
pub(super) struct Filling<'a> {
    pub(super) algebra: &'a Algebra,
    pub(super) picker: Picker,
    /// The most entries.
    pub(super) size: usize,
    /// What an entry's bytes pick from, to show how it looks on the next rung. For a permutation that is the rung's
    /// colouring of the goal, and for a colouring it is the class of each colour.
    pub(super) view: &'a [u8],
    /// The goal's pool in this phase, unless that is the one being filled.
    pub(super) goal_pool: Option<&'a Pool>,
    pub(super) budget: &'a Budget,
}

impl Pool {
    /// `write` gives the bytes of a starter.
    pub(super) fn fill(
        how: &Filling<'_>,
        mut starters: Vec<Entry>,
        write: impl Fn(Origin, &mut [u8]),
    ) -> Result<Self, Stop> {
        let mut filler = Filler::new(how);
        starters.sort_by_key(|starter| starter.length);
        let mut starters = starters.into_iter().peekable();
        // The number of the first entry of each length.
        let mut firsts = Vec::new();
        for length in 0..=MAX_LENGTH {
            firsts.push(filler.pool.entries.len());
            // Products come first, so a starter that is still new is no product.
            filler.add_products(length, &firsts)?;
            let first_starter = filler.pool.entries.len();
            filler.add_starters(length, &mut starters, &write)?;
            if how.goal_pool.is_none() && length > 0 {
                filler.pool.make_macros_from(first_starter);
            }
            let is_closed = starters.peek().is_none() && !filler.has_products_beyond(length);
            if is_closed || filler.is_done() {
                break;
            }
        }
        Ok(filler.pool)
    }

    #[inline]
    pub(super) fn get(&self, entry: u32) -> &[u8] {
        &self.bytes[entry as usize * self.width..][..self.width]
    }

    /// Keeps only what tells the entries' words.
    pub(super) fn into_entries(self) -> Vec<Entry> {
        self.entries
    }

    fn make_macros_from(&mut self, first: usize) {
        let room = MAX_MACROS - self.macros.len();
        self.macros.extend((first as u32..self.entries.len() as u32).take(room));
    }
}

struct Filler<'a> {
    pool: Pool,
    how: &'a Filling<'a>,
    /// The hashes of the entries' bytes.
    seen: Index,
    /// Room for how one entry looks on the next rung.
    look: Vec<u8>,
    /// The entries that wait to be looked up in `seen`, with their hashes. Their bytes are in `batch`.
    waiting: Vec<(Entry, u64)>,
    batch: Vec<u8>,
    tries: usize,
}

impl<'a> Filler<'a> {
    fn new(how: &'a Filling<'a>) -> Self {
        let width = how.picker.width();
        let pool = Pool {
            width,
            bytes: Vec::with_capacity(how.size * width),
            entries: Vec::with_capacity(how.size),
            cosets: Vec::with_capacity(how.size),
            macros: Vec::new(),
        };
        Self {
            pool,
            how,
            seen: Index::new(how.size),
            look: vec![0; width],
            waiting: Vec::new(),
            batch: vec![0; BATCH * width],
            tries: 0,
        }
    }

    fn is_done(&self) -> bool {
        self.pool.entries.len() >= self.how.size || self.tries > TRIES_AN_ENTRY * self.how.size
    }

    /// The pool that has the macros.
    fn goal_pool(&self) -> &Pool {
        self.how.goal_pool.unwrap_or(&self.pool)
    }

    fn has_products_beyond(&self, length: usize) -> bool {
        let goal_pool = self.goal_pool();
        let longest_macro =
            goal_pool.macros.last().map_or(0, |&last| goal_pool.entries[last as usize].length);
        self.pool.entries.last().is_some_and(|longest| usize::from(longest.length + longest_macro) > length)
    }

    /// Tries every product of this `length`. `firsts` has the first entry of each length up to it.
    fn add_products(&mut self, length: usize, firsts: &[usize]) -> Result<(), Stop> {
        for at in 0..self.goal_pool().macros.len() {
            let number = self.goal_pool().macros[at];
            let factor = self.goal_pool().entries[number as usize];
            if usize::from(factor.length) > length || self.is_done() {
                break;
            }
            let rest = length - usize::from(factor.length);
            self.multiply(firsts[rest]..firsts[rest + 1], number, factor)?;
        }
        self.flush()
    }

    /// Tries those of `starters` that have this `length`.
    fn add_starters(
        &mut self,
        length: usize,
        starters: &mut Peekable<impl Iterator<Item = Entry>>,
        write: impl Fn(Origin, &mut [u8]),
    ) -> Result<(), Stop> {
        let width = self.pool.width;
        while !self.is_done()
            && let Some(starter) = starters.next_if(|starter| usize::from(starter.length) == length)
        {
            write(starter.origin, &mut self.batch[self.waiting.len() * width..][..width]);
            self.queue(starter)?;
        }
        self.flush()
    }

    /// Tries each of `entries` followed by `factor`, which has this `number` in the goal's pool.
    fn multiply(&mut self, entries: Range<usize>, number: u32, factor: Entry) -> Result<(), Stop> {
        let width = self.pool.width;
        let turn = if factor.length == 1 { factor.last } else { NO_TURN };
        for at in entries {
            if self.is_done() {
                break;
            }
            let entry = self.pool.entries[at];
            if turn != NO_TURN && entry.last != NO_TURN && self.how.algebra.is_redundant(entry.last, turn) {
                continue;
            }
            let goal_pool = self.how.goal_pool.unwrap_or(&self.pool);
            let product = &mut self.batch[self.waiting.len() * width..][..width];
            self.how.picker.pick(self.pool.get(at as u32), goal_pool.get(number), product);
            let origin = Origin::Product(at as u32, number);
            self.queue(Entry { origin, length: entry.length + factor.length, last: turn })?;
        }
        Ok(())
    }

    /// Takes the entry whose bytes are next in the batch.
    #[inline]
    fn queue(&mut self, entry: Entry) -> Result<(), Stop> {
        let key = hash(&self.batch[self.waiting.len() * self.pool.width..][..self.how.picker.used()]);
        self.seen.prefetch(key);
        self.waiting.push((entry, key));
        if self.waiting.len() == BATCH {
            self.flush()?;
        }
        Ok(())
    }

    /// Adds the waiting entries that are new.
    fn flush(&mut self) -> Result<(), Stop> {
        let tries_before = self.tries;
        self.tries += self.waiting.len();
        for ((entry, key), bytes) in self.waiting.drain(..).zip(self.batch.chunks_exact(self.pool.width)) {
            if self.pool.entries.len() < self.how.size && self.seen.insert(key, 0).is_none() {
                self.pool.entries.push(entry);
                self.how.picker.pick(self.how.view, bytes, &mut self.look);
                self.pool.cosets.push(hash(&self.look[..self.how.picker.used()]));
                self.pool.bytes.extend_from_slice(bytes);
            }
        }
        if tries_before / CHECK_INTERVAL != self.tries / CHECK_INTERVAL {
            self.how.budget.check()?;
        }
        Ok(())
    }
}
