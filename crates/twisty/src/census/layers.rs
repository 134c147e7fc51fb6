//! What the three methods of counting have in common.

use std::io::{self, Read, Write};

use deosil_base::wording::memory_size;
use deosil_base::{Budget, Error, Fingerprint, Stop};

use crate::compile::Colouring;

/// The most layers that a census counts.
pub(super) const MAX_DEPTH: usize = 20_000;

/// A breadth-first search, one layer at a time.
pub(super) trait Layers {
    /// Moves on to the next layer and gives its size. An empty layer leaves the present one in place.
    /// After a stop, another call goes on where this one left off.
    fn advance(&mut self, budget: &Budget) -> Result<u64, Halt>;

    /// Up to `most` states of the present layer.
    fn examples(&mut self, most: usize) -> Vec<Colouring>;

    /// Adds all that decides what the bytes of [`Self::write`] mean.
    fn describe(&self, print: &mut Fingerprint);

    /// Writes all that changes as layers are counted.
    fn write(&mut self, out: &mut dyn Write) -> io::Result<()>;

    /// Takes the place of the search that wrote `input`. It must not have advanced yet. It fails unless the tables are
    /// those of layers with these `counts`, and with `OutOfMemory` if they grow beyond `most_bytes`.
    fn read(&mut self, input: &mut dyn Read, counts: &[u64], most_bytes: usize) -> io::Result<()>;
}

/// Why a census ends early.
pub(super) enum Halt {
    Stopped(Stop),
    /// What would not fit in memory, in words.
    TooLarge(String),
    /// There are more than [`MAX_DEPTH`] layers.
    TooDeep,
    BadCheckpoint(Error),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Halt {
    pub(super) fn needing(what: &str, bytes: f64, budget: &Budget) -> Self {
        Self::TooLarge(format!(
            "{what} would need about {}, and the memory limit is {}",
            memory_size(bytes),
            memory_size(budget.memory() as f64)
        ))
    }
}

pub(super) fn count_bits(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

/// Whether no bit from `length` on is set in `words`, which are just enough for that many bits.
pub(super) fn ends_at(words: &[u64], length: usize) -> bool {
    length.is_multiple_of(64) || words.last().is_none_or(|last| last >> (length % 64) == 0)
}

pub(super) fn is_subset(part: &[u64], whole: &[u64]) -> bool {
    part.iter().zip(whole).all(|(part, whole)| part & !whole == 0)
}

/// The numbers of the bits that are set in `words`.
pub(super) fn set_bits(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(at, word)| {
        let without_lowest_bit = |rest: &u64| Some(rest & rest.wrapping_sub(1));
        let rests = std::iter::successors(Some(word), without_lowest_bit).take_while(|&rest| rest != 0);
        rests.map(move |rest| 64 * at + rest.trailing_zeros() as usize)
    })
}
