//! The hot path: shuffling states, and naming them by keys and hashes.
//!
//! A state is a byte for each sticker, padded to 16, 32, 64, 128 or 256 bytes with copies of its first. A
//! move is then one byte shuffle, and a composed sequence of moves is too. Wider states take the scalar
//! path, with two bytes a sticker if they have more than 256 colours. Each call serves a batch of shuffles,
//! so the choice of width and instruction set is made once for all of them.

#[cfg(any(test, feature = "unstable-benchmarks"))]
mod instruction_sets;
mod picker;
mod scalar;
mod signature;
mod vector;

use std::ops::Range;

use fearless_simd::Level;

#[cfg(any(test, feature = "unstable-benchmarks"))]
pub(crate) use instruction_sets::InstructionSet;
pub(crate) use picker::Picker;
use signature::Signatures;

use crate::compile::{Layout, Symmetry};
use crate::perm::Perm;
use crate::tables::{Filter, FilterView, hash};

/// The most states that go to a sink at once. Fewer give the processor less to overlap, and more waste work on
/// short batches. It is a multiple of 4, and at most the 32 bits that mark ties.
const BLOCK: usize = 16;
const VECTOR_WIDTHS: [usize; 5] = [16, 32, 64, 128, 256];

/// Shuffles laid end to end, one index for each byte of a state.
pub(crate) enum Shuffles {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

/// Which symmetry gave a state its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub(crate) symmetry: u8,
    /// How many symmetries give that same key: so many leave the state as it is.
    pub(crate) ties: u8,
}

impl Choice {
    const IDENTITY: Self = Self { symmetry: 0, ties: 1 };
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Keys {
    pub(crate) bytes: Vec<u8>,
    pub(crate) choices: Vec<Choice>,
}

impl Keys {
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.choices.clear();
    }
}

pub(crate) struct Kernel {
    /// `None` for the scalar path.
    level: Option<Level>,
    pub(crate) width: usize,
    /// The bytes that identify a state: its key stickers, rounded up to whole words.
    pub(crate) key_width: usize,
    bytes_per_sticker: usize,
    keys: usize,
    next_colour: Vec<u16>,
    previous_sticker: Vec<u16>,
    signatures: Option<Signatures>,
}

impl Kernel {
    pub(crate) fn new(layout: &Layout) -> Self {
        let bytes_per_sticker = if layout.colours.len() > 256 { 2 } else { 1 };
        let bytes = layout.stickers * bytes_per_sticker;
        let vector_width = VECTOR_WIDTHS.into_iter().find(|&width| bytes <= width);
        Self {
            level: vector_width.map(|_| Level::new()),
            width: vector_width.unwrap_or(bytes.next_multiple_of(8)),
            key_width: (layout.keys * bytes_per_sticker).next_multiple_of(8).max(8),
            bytes_per_sticker,
            keys: layout.keys,
            next_colour: layout.next_colour.clone(),
            previous_sticker: layout.previous_sticker.clone(),
            signatures: None,
        }
    }

    pub(crate) fn fits_vectors(&self) -> bool {
        self.width <= 256
    }

    pub(crate) fn has_wide_colours(&self) -> bool {
        self.bytes_per_sticker > 1
    }

    pub(crate) fn use_symmetry(&mut self, layout: &Layout, group: &[Symmetry]) {
        self.signatures = Some(Signatures::new(self, layout, group));
    }

    /// `values`, one for each sticker, followed by the first as padding.
    fn padded(&self, values: &[u16]) -> impl Iterator<Item = u16> {
        values
            .iter()
            .copied()
            .chain(std::iter::repeat(values.first().copied().unwrap_or(0)))
            .take(self.width / self.bytes_per_sticker)
    }

    pub(crate) fn pack(&self, colouring: &[u16]) -> Vec<u8> {
        self.padded(colouring)
            .flat_map(|colour| colour.to_le_bytes().into_iter().take(self.bytes_per_sticker))
            .collect()
    }

    /// The colours of the first so many stickers.
    pub(crate) fn unpack(&self, state: &[u8], stickers: usize) -> Vec<u16> {
        (0..stickers).map(|sticker| self.colour(state, sticker)).collect()
    }

    #[inline]
    pub(crate) fn colour(&self, state: &[u8], sticker: usize) -> u16 {
        if self.bytes_per_sticker == 1 {
            state[sticker].into()
        } else {
            u16::from_le_bytes([state[2 * sticker], state[2 * sticker + 1]])
        }
    }

    /// Rebuilds a whole state from its key.
    pub(crate) fn unfold(&self, key: &[u8], state: &mut Vec<u8>) {
        let size = self.bytes_per_sticker;
        state.clear();
        state.extend_from_slice(&key[..self.keys * size]);
        for &previous in &self.previous_sticker {
            let [low, high] =
                self.next_colour[usize::from(self.colour(state, previous.into()))].to_le_bytes();
            state.push(low);
            if size == 2 {
                state.push(high);
            }
        }
        // The padding repeats the first sticker.
        state.extend((state.len()..self.width).map(|at| key[at & (size - 1)]));
    }

    pub(crate) fn shuffles<'a>(&self, perms: impl IntoIterator<Item = &'a Perm>) -> Shuffles {
        let size = self.bytes_per_sticker as u32;
        let sources = perms
            .into_iter()
            .flat_map(|perm| self.padded(perm))
            .flat_map(|source| u32::from(source) * size..(u32::from(source) + 1) * size);
        if self.fits_vectors() {
            Shuffles::Narrow(sources.map(|source| source as u8).collect())
        } else {
            Shuffles::Wide(sources.collect())
        }
    }

    /// Appends the states that the shuffles in `range` make of `state`.
    pub(crate) fn children(
        &self,
        state: &[u8],
        shuffles: &Shuffles,
        range: Range<usize>,
        children: &mut Vec<u8>,
    ) {
        self.run(state, shuffles, range, None, &mut Children(children));
    }

    /// Writes the state that one shuffle makes of `state`.
    #[inline]
    pub(crate) fn child(&self, state: &[u8], shuffles: &Shuffles, number: usize, child: &mut [u8]) {
        let bytes = number * self.width..(number + 1) * self.width;
        match (shuffles, self.level) {
            (Shuffles::Narrow(all), Some(level)) => vector::pick(level, state, &all[bytes], child),
            (Shuffles::Narrow(all), None) => scalar::pick(state, &all[bytes], child),
            (Shuffles::Wide(all), _) => scalar::pick(state, &all[bytes], child),
        }
    }

    /// Appends their keys. States have one key exactly if they are equal, or a symmetry in use connects them.
    pub(crate) fn keys(&self, state: &[u8], shuffles: &Shuffles, range: Range<usize>, keys: &mut Keys) {
        self.run(
            state,
            shuffles,
            range,
            self.signatures.as_ref(),
            &mut KeySink { keys, key_width: self.key_width },
        );
    }

    /// Appends the hashes of their keys, and starts fetching the words of `filter` that they belong to.
    pub(crate) fn hashes(
        &self,
        state: &[u8],
        shuffles: &Shuffles,
        range: Range<usize>,
        filter: &Filter,
        hashes: &mut Vec<u64>,
    ) {
        let mut sink = Hashes { hashes, filter: filter.view(), key_width: self.key_width };
        self.run(state, shuffles, range, self.signatures.as_ref(), &mut sink);
    }

    fn run(
        &self,
        state: &[u8],
        shuffles: &Shuffles,
        range: Range<usize>,
        signatures: Option<&Signatures>,
        sink: &mut impl Sink,
    ) {
        let bytes = range.start * self.width..range.end * self.width;
        match (shuffles, self.level) {
            (Shuffles::Narrow(all), Some(level)) => vector::run(level, state, &all[bytes], signatures, sink),
            (Shuffles::Narrow(all), None) => scalar::run(state, &all[bytes], signatures, sink),
            (Shuffles::Wide(all), _) => scalar::run(state, &all[bytes], signatures, sink),
        }
    }
}

/// Takes the states that a batch makes, a few at a time. It is inlined into the loop.
trait Sink {
    /// `states` has `width` bytes for each of the `choices`.
    fn take(&mut self, states: &[u8], width: usize, choices: &[Choice]);
}

struct Children<'a>(&'a mut Vec<u8>);

impl Sink for Children<'_> {
    #[inline(always)]
    fn take(&mut self, states: &[u8], _: usize, _: &[Choice]) {
        self.0.extend_from_slice(states);
    }
}

struct KeySink<'a> {
    keys: &'a mut Keys,
    key_width: usize,
}

impl Sink for KeySink<'_> {
    #[inline(always)]
    fn take(&mut self, states: &[u8], width: usize, choices: &[Choice]) {
        for state in states.chunks_exact(width) {
            // Copying the whole vector and cutting it back beats a copy of unknown length.
            let end = self.keys.bytes.len() + self.key_width;
            self.keys.bytes.extend_from_slice(state);
            self.keys.bytes.truncate(end);
        }
        self.keys.choices.extend_from_slice(choices);
    }
}

struct Hashes<'a> {
    hashes: &'a mut Vec<u64>,
    filter: FilterView<'a>,
    key_width: usize,
}

impl Hashes<'_> {
    #[inline(always)]
    fn hash_all(&mut self, states: &[u8], width: usize, key_width: usize) {
        let mut hashes = [0; BLOCK];
        for (slot, state) in hashes.iter_mut().zip(states.chunks_exact(width)) {
            *slot = hash(&state[..key_width.min(width)]);
            self.filter.prefetch(*slot);
        }
        let end = self.hashes.len() + states.len() / width;
        self.hashes.extend_from_slice(&hashes);
        self.hashes.truncate(end);
    }
}

impl Sink for Hashes<'_> {
    #[inline(always)]
    fn take(&mut self, states: &[u8], width: usize, _: &[Choice]) {
        // With a constant length the hash is a few instructions.
        match self.key_width {
            8 => self.hash_all(states, width, 8),
            16 => self.hash_all(states, width, 16),
            24 => self.hash_all(states, width, 24),
            32 => self.hash_all(states, width, 32),
            key_width => self.hash_all(states, width, key_width),
        }
    }
}

#[cfg(test)]
mod tests;
