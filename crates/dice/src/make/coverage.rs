//! Which words dice spell, for 512 words in each vector.
//!
//! A word is a bit. Short words are padded with places that any die fills, so a word is spelled if the dice and
//! its places can be paired off. That is worked out for all but one die, over the subsets of places. Each letter
//! that the last die might carry then has its own set of words, and trying a face is a union and a count.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use crate::model::{Letters, members};

const WORDS_IN_BLOCK: usize = 512;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Block([u64; 8]);

pub(crate) struct Coverage {
    level: Level,
    dice: usize,
    letters: usize,
    blocks: usize,
    /// For each block and place, the words that have each letter there, and then those that are padded there.
    bits: Vec<Block>,
}

impl Coverage {
    /// No word is longer than `dice`, and each letter is below `letters`.
    pub(crate) fn new(words: &[Vec<usize>], letters: usize, dice: usize) -> Self {
        let blocks = words.len().div_ceil(WORDS_IN_BLOCK);
        let mut bits = vec![Block::default(); blocks * dice * (letters + 1)];
        for (at, word) in words.iter().enumerate() {
            for place in 0..dice {
                let row = (at / WORDS_IN_BLOCK * dice + place) * (letters + 1)
                    + word.get(place).unwrap_or(&letters);
                bits[row].0[at % WORDS_IN_BLOCK / 64] |= 1 << (at % 64);
            }
        }
        Self { level: Level::new(), dice, letters, blocks, bits }
    }

    /// For each letter, the words that the dice would spell with it as the only face of die `changing`. Last come
    /// the words that do not need that die.
    pub(crate) fn by_letter(&self, dice: &[Letters], changing: usize, sets: &mut Vec<Block>) {
        let row = self.letters + 1;
        let whole = (1usize << self.dice) - 1;
        sets.resize(self.blocks * row, Block::default());
        let others: Vec<Vec<usize>> = (0..self.dice)
            .filter(|&die| die != changing)
            .map(|die| members(dice[die]).chain([self.letters]).collect())
            .collect();
        dispatch!(self.level, simd => {
            let load = |block: &Block| u64x8::from_slice(simd, &block.0);
            let none = u64x8::splat(simd, 0);
            // For each other die and each place, the words in which the die can fill that place.
            let mut fills = vec![none; self.dice * self.dice];
            // For each subset of the places, the words in which as many of the first dice can fill just those.
            let mut paired = vec![!none; whole];
            for (block, bits) in self.bits.chunks_exact(self.dice * row).enumerate() {
                for (faces, fills) in others.iter().zip(fills.chunks_exact_mut(self.dice)) {
                    for (fill, bits) in fills.iter_mut().zip(bits.chunks_exact(row)) {
                        *fill = none;
                        for &face in faces {
                            *fill |= load(&bits[face]);
                        }
                    }
                }
                for places in 1..whole {
                    let last_die = places.count_ones() as usize - 1;
                    let fills = &fills[last_die * self.dice..];
                    let mut rest = places;
                    let mut words = none;
                    while rest != 0 {
                        let place = rest.trailing_zeros() as usize;
                        words |= paired[places ^ 1 << place] & fills[place];
                        rest &= rest - 1;
                    }
                    paired[places] = words;
                }
                for letter in 0..row {
                    let mut words = none;
                    for place in 0..self.dice {
                        words |= paired[whole ^ 1 << place] & load(&bits[place * row + letter]);
                    }
                    sets[block * row + letter].0 = words.into();
                }
            }
        });
    }

    /// Given those `sets`, how many words are spelled if the die has `kept` and each letter in turn.
    pub(crate) fn counts(&self, sets: &[Block], kept: Letters, counts: &mut Vec<u64>) {
        let kept: Vec<usize> = members(kept).chain([self.letters]).collect();
        dispatch!(self.level, simd => {
            let load = |block: &Block| u64x8::from_slice(simd, &block.0);
            let mut sums = vec![u64x8::splat(simd, 0); self.letters];
            for sets in sets.chunks_exact(self.letters + 1) {
                let mut spelled = u64x8::splat(simd, 0);
                for &face in &kept {
                    spelled |= load(&sets[face]);
                }
                for (sum, set) in sums.iter_mut().zip(sets) {
                    *sum += (spelled | load(set)).count_ones();
                }
            }
            counts.clear();
            for sum in sums {
                counts.push(sum.reduce_sum());
            }
        });
    }
}
