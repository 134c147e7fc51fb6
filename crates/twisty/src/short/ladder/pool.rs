//! The shortest elements that are known to keep a rung, or the nearest states that have reached it.
//!
//! A pool starts from seeds, which are matches between the pools of the rung before. It fills up, shortest first,
//! with products of its entries and its *macros*: those seeds of the goal's side that are no such product.

use deosil_base::{Budget, Stop};

use super::index::Index;
use crate::kernel::Picker;
use crate::short::words::Algebra;
use crate::tables::hash;

const MAX_MACROS: usize = 2048;
/// Products are made this many at a time, so that their cache misses overlap.
const BATCH: usize = 32;
pub(super) const NO_TURN: u16 = u16::MAX;

/// How an entry came about.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Root,
    Turn(u16),
    /// An entry of this side's pool before, and then the inverse of one of the goal's.
    Match(u32, u32),
    /// An entry of this pool, and then one of the goal's pool on this rung.
    Product(u32, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) origin: Origin,
    pub(super) length: u16,
    /// Its last factor, if that is a single turn.
    pub(super) last: u16,
}

pub(super) struct Pool {
    pub(super) width: usize,
    /// A permutation or a colouring for each entry, in rising order of length.
    bytes: Vec<u8>,
    pub(super) entries: Vec<Entry>,
    /// The hash of how each looks on the next rung.
    pub(super) looks: Vec<u64>,
    macros: Vec<u32>,
}

pub(super) struct Filling<'a> {
    pub(super) algebra: &'a Algebra,
    pub(super) picker: Picker,
    pub(super) size: usize,
    /// What an entry picks from, to show how it looks on the next rung.
    pub(super) view: &'a [u8],
    /// The goal's pool on this rung, unless that is the one being filled.
    pub(super) macros: Option<&'a Pool>,
    pub(super) budget: &'a Budget,
}

impl Pool {
    /// `make` writes out a seed.
    pub(super) fn fill(
        how: &Filling<'_>,
        mut seeds: Vec<Entry>,
        make: impl Fn(Origin, &mut [u8]),
    ) -> Result<Self, Stop> {
        let width = how.picker.width();
        let pool = Self {
            width,
            bytes: Vec::with_capacity(how.size * width),
            entries: Vec::with_capacity(how.size),
            looks: Vec::with_capacity(how.size),
            macros: Vec::new(),
        };
        let mut filler = Filler {
            pool,
            how,
            seen: Index::new(how.size),
            look: vec![0; width],
            waiting: Vec::new(),
            batch: vec![0; BATCH * width],
            tries: 0,
        };
        seeds.sort_by_key(|seed| seed.length);
        let (mut seeds, mut starts) = (seeds.into_iter().peekable(), Vec::new());
        for length in 0..=usize::from(u16::MAX / 4) {
            starts.push(filler.pool.entries.len());
            for at in 0.. {
                let macros = how.macros.unwrap_or(&filler.pool);
                let Some((number, factor)) =
                    macros.macros.get(at).map(|&number| (number, macros.entries[number as usize]))
                else {
                    break;
                };
                let Some(rest) = length.checked_sub(factor.length.into()).filter(|_| !filler.is_done())
                else {
                    break;
                };
                filler.multiply(starts[rest]..starts[rest + 1], number, factor)?;
            }
            filler.flush()?;
            let first_seed = filler.pool.entries.len();
            while let Some(seed) =
                seeds.next_if(|seed| usize::from(seed.length) == length && !filler.is_done())
            {
                make(seed.origin, &mut filler.batch[filler.waiting.len() * width..][..width]);
                filler.queue(seed)?;
            }
            filler.flush()?;
            let pool = &mut filler.pool;
            if how.macros.is_none() && length > 0 {
                pool.macros.extend(
                    (first_seed as u32..pool.entries.len() as u32).take(MAX_MACROS - pool.macros.len()),
                );
            }
            let macros = how.macros.unwrap_or(pool);
            let longest_macro = macros.macros.last().map_or(0, |&last| macros.entries[last as usize].length);
            let is_closed = seeds.peek().is_none()
                && pool.entries.last().is_none_or(|last| usize::from(last.length + longest_macro) <= length);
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
}

struct Filler<'a> {
    pool: Pool,
    how: &'a Filling<'a>,
    seen: Index,
    look: Vec<u8>,
    waiting: Vec<(Entry, u64)>,
    batch: Vec<u8>,
    tries: usize,
}

impl Filler<'_> {
    /// A small group never fills the pool, so the tries are limited too.
    fn is_done(&self) -> bool {
        self.pool.entries.len() >= self.how.size || self.tries > 8 * self.how.size
    }

    fn multiply(&mut self, entries: std::ops::Range<usize>, number: u32, factor: Entry) -> Result<(), Stop> {
        let (width, turn) = (
            self.pool.width,
            if let Origin::Turn(turn) = factor.origin {
                turn
            } else if factor.length == 1 {
                factor.last
            } else {
                NO_TURN
            },
        );
        for at in entries {
            let entry = self.pool.entries[at];
            if self.is_done() {
                break;
            }
            if turn == NO_TURN || entry.last == NO_TURN || !self.how.algebra.is_redundant(entry.last, turn) {
                let product = &mut self.batch[self.waiting.len() * width..][..width];
                self.how.picker.pick(
                    self.pool.get(at as u32),
                    self.how.macros.unwrap_or(&self.pool).get(number),
                    product,
                );
                self.queue(Entry {
                    origin: Origin::Product(at as u32, number),
                    length: entry.length + factor.length,
                    last: turn,
                })?;
            }
        }
        Ok(())
    }

    /// Takes the entry whose bytes are next in the batch.
    #[inline]
    fn queue(&mut self, entry: Entry) -> Result<(), Stop> {
        let key = hash(&self.batch[self.waiting.len() * self.pool.width..][..self.how.picker.used()]);
        self.seen.prefetch(key);
        self.waiting.push((entry, key));
        if self.waiting.len() == BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Stop> {
        let before = self.tries;
        self.tries += self.waiting.len();
        for ((entry, key), bytes) in self.waiting.drain(..).zip(self.batch.chunks_exact(self.pool.width)) {
            if self.pool.entries.len() < self.how.size && self.seen.insert(key, 0).is_none() {
                self.pool.entries.push(entry);
                self.how.picker.pick(self.how.view, bytes, &mut self.look);
                self.pool.looks.push(hash(&self.look[..self.how.picker.used()]));
                self.pool.bytes.extend_from_slice(bytes);
            }
        }
        if before >> 13 == self.tries >> 13 { Ok(()) } else { self.how.budget.check() }
    }
}
