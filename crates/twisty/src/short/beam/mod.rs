//! A beam search: of the states at each depth it keeps those that a guide likes best. It ends as soon as a state
//! touches the ball of the exact search, which knows the rest of the way.

mod guide;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use deosil_base::{Budget, Stop};
pub(super) use guide::Guide;

use super::words::Word;
use crate::compile::Context;
use crate::kernel::hash;
use crate::search::Finish;

/// The states that one task expands.
const CHUNK: usize = 512;
/// The recent states that are remembered, for each that the beam holds.
const MEMORY: usize = 32;

pub(super) struct Beam<'a> {
    pub(super) finish: &'a Finish<'a>,
    pub(super) guide: &'a Guide,
    pub(super) width: usize,
    pub(super) deepest: usize,
    pub(super) seed: u32,
    pub(super) budget: &'a Budget,
}

/// Some states of one depth.
#[derive(Default)]
struct Chunk {
    states: Vec<u8>,
    links: Vec<Link>,
}

/// The parent's number in its layer, and the turn from there.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Link {
    parent: u32,
    turn: u16,
}

impl Beam<'_> {
    /// What a state of the beam takes, for a search to this depth.
    pub(super) fn state_bytes(finish: &Finish<'_>, depth: usize) -> usize {
        3 * finish.space.kernel.width + 4 * MEMORY + size_of::<Link>() * depth
    }

    /// The way to the ball and the way from there, or else the depth at which it gave up.
    pub(super) fn search(&self, start: &[u8]) -> Result<Result<[Word; 2], usize>, Stop> {
        let seen: Vec<AtomicU32> = (0..MEMORY * self.width).map(|_| AtomicU32::new(0)).collect();
        let root = Chunk { states: start.to_vec(), links: vec![Link { parent: 0, turn: Context::NO_TURN }] };
        let (mut layer, mut history): (Vec<Chunk>, Vec<Vec<Link>>) = (vec![root], Vec::new());
        let (mut best, mut best_depth, mut survival) = (i64::MAX, 0, 1.0);
        for depth in 0..self.deepest {
            history.push(layer.iter().flat_map(|chunk| &chunk.links).copied().collect());
            if history[depth].is_empty() || depth > best_depth + best_depth / 2 + 40 || 6 * self.width * depth > self.budget.memory() {
                return Ok(Err(depth));
            }
            let firsts: Vec<usize> = layer.iter().scan(0, |first, chunk| Some(std::mem::replace(first, *first + chunk.links.len()))).collect();
            let (threshold, lowest) = self.threshold(&layer, self.width as f64 / survival);
            if lowest >> 16 < best >> 16 {
                (best, best_depth) = (lowest, depth);
            }
            let (next, end): (Vec<OnceLock<(Chunk, usize)>>, _) = (layer.iter().map(|_| OnceLock::new()).collect(), OnceLock::new());
            self.budget.share(layer.len(), |at| {
                if end.get().is_none() {
                    match self.expand(&layer[at], firsts[at], threshold, &seen) {
                        Ok(children) => drop(next[at].set(children)),
                        Err(found) => drop(end.set(found)),
                    }
                }
                self.budget.check()
            })?;
            if let Some((last, rest)) = end.into_inner() {
                let links = history.iter().rev().scan(last, |link: &mut Link, layer| Some(std::mem::replace(link, layer[link.parent as usize]).turn));
                let mut approach: Word = links.collect();
                approach.reverse();
                return Ok(Ok([approach, rest]));
            }
            let (chunks, passed): (Vec<Chunk>, Vec<usize>) = next.into_iter().filter_map(OnceLock::into_inner).unzip();
            layer = self.regrouped(chunks);
            let kept: usize = layer.iter().map(|chunk| chunk.links.len()).sum();
            survival = ((kept + 1) as f64 / (passed.iter().sum::<usize>() + 1) as f64).max(0.05);
        }
        Ok(Err(self.deepest))
    }

    /// Shows `visit` each child of a chunk's state that a shortest path might take, with its turn.
    #[inline]
    fn each_child(&self, chunk: &Chunk, at: usize, child: &mut [u8], mut visit: impl FnMut(usize, &[u8])) {
        let space = self.finish.space;
        let state = &chunk.states[at * child.len()..][..child.len()];
        for (turn, _) in space.turns.following(Context::after_any(chunk.links[at].turn)) {
            if space.allows(state, turn) {
                space.kernel.child(state, &space.shuffles, turn, child);
                visit(turn, child);
            }
        }
    }

    /// The low bits break ties at random.
    #[inline]
    fn rank(&self, state: &[u8], key: u64) -> i64 {
        let score = match self.finish.space.kernel.has_wide_colours() {
            true => self.guide.score(|slot| self.finish.space.kernel.colour(state, slot)),
            false => self.guide.score(|slot| state[slot].into()),
        };
        i64::from(score) << 16 | i64::from((key as u32 ^ self.seed).wrapping_mul(0x9e37_79b9) >> 16)
    }

    /// From a sample: the rank that about `wanted` children stay within, and the lowest.
    fn threshold(&self, layer: &[Chunk], wanted: f64) -> (i64, i64) {
        let kernel = &self.finish.space.kernel;
        let states = layer.iter().flat_map(|chunk| (0..chunk.links.len()).map(move |at| (chunk, at)));
        let (stride, mut child, mut ranks) = ((self.width / 400).max(1), vec![0; kernel.width], Vec::new());
        for (chunk, at) in states.step_by(stride) {
            self.each_child(chunk, at, &mut child, |_, child| ranks.push(self.rank(child, hash(&child[..kernel.key_width]))));
        }
        let (lowest, place) = (ranks.iter().copied().min().unwrap_or(i64::MAX), (wanted / stride as f64) as usize);
        (if place < ranks.len() { *ranks.select_nth_unstable(place).1 } else { i64::MAX }, lowest)
    }

    /// The new children within `threshold`, and how many were within it. It fails with a child that can be finished.
    fn expand(&self, chunk: &Chunk, first: usize, threshold: i64, seen: &[AtomicU32]) -> Result<(Chunk, usize), (Link, Word)> {
        let (finish, width) = (self.finish, self.finish.space.kernel.width);
        let (mut child, mut keys, mut near) = (vec![0; width], Vec::new(), None);
        let (mut passed, mut passed_keys) = (Chunk::default(), Vec::new());
        let place = |key: u64| ((u128::from(key) * seen.len() as u128) >> 64) as usize;
        let state = |at: usize| &chunk.states[at * width..][..width];
        // The keys of all children come first, so that the ball's words are on their way to the cache.
        let (turns, mut ready) = (finish.space.turns.len(), 0);
        for at in 0..chunk.links.len() {
            while ready < chunk.links.len() && keys.len() < (at + 1) * turns + 32 {
                finish.child_keys(state(ready), &mut keys);
                ready += 1;
            }
            self.each_child(chunk, at, &mut child, |turn, child| {
                let (key, link) = (keys[at * turns + turn], Link { parent: (first + at) as u32, turn: turn as u16 });
                if near.is_none() {
                    near = finish.way_home(child, key, self.budget).map(|rest| (link, rest));
                }
                if self.rank(child, key) <= threshold {
                    crate::tables::prefetch_to_write(seen, place(key));
                    passed.states.extend_from_slice(child);
                    passed.links.push(link);
                    passed_keys.push(key);
                }
            });
            if let Some(found) = near {
                return Err(found);
            }
        }
        let mut kept = 0;
        for (at, &key) in passed_keys.iter().enumerate() {
            if seen[place(key)].swap(key as u32, Ordering::Relaxed) != key as u32 {
                passed.states.copy_within(at * width..(at + 1) * width, kept * width);
                passed.links[kept] = passed.links[at];
                kept += 1;
            }
        }
        passed.states.truncate(kept * width);
        passed.links.truncate(kept);
        Ok((passed, passed_keys.len()))
    }

    /// Joins small chunks and splits large ones, and drops what is far beyond the width.
    fn regrouped(&self, chunks: Vec<Chunk>) -> Vec<Chunk> {
        let (width, mut room) = (self.finish.space.kernel.width, self.width + self.width / 2);
        let mut layer: Vec<Chunk> = Vec::new();
        for chunk in chunks {
            if (CHUNK / 4..=2 * CHUNK).contains(&chunk.links.len()) && chunk.links.len() <= room {
                room -= chunk.links.len();
                layer.push(chunk);
                continue;
            }
            for (states, links) in chunk.states.chunks(CHUNK * width).zip(chunk.links.chunks(CHUNK)) {
                let count = links.len().min(room);
                room -= count;
                if layer.last().is_none_or(|last| last.links.len() + count > CHUNK) {
                    layer.push(Chunk::default());
                }
                if let Some(last) = layer.last_mut() {
                    last.states.extend_from_slice(&states[..count * width]);
                    last.links.extend_from_slice(&links[..count]);
                }
            }
        }
        layer
    }
}
