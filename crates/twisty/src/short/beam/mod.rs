//! A beam search: of the states at each depth it keeps those that a guide likes best. It ends as soon as a state
//! touches the ball of the exact search, which knows the rest of the way.

mod guide;
mod learn;
mod pilot;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use deosil_base::{Budget, Stop};
use guide::Guide;
pub(super) use pilot::Pilot;

use super::words::Word;
use crate::compile::{Context, Turn};
use crate::search::Finish;
use crate::tables::{hash, prefetch_to_write};

/// The states that one task expands.
const CHUNK: usize = 128;
/// The recent states that are remembered, for each that the beam holds.
const MEMORY: usize = 32;
const LEADS_A_DEPTH: usize = 8;
const MAX_LEADS: usize = 400;

struct Beam<'a> {
    finish: &'a Finish<'a>,
    guide: &'a Guide,
    /// What a state's children lose in score each time that its crowd doubles.
    crowding: f32,
    width: usize,
    /// The depth at which it is expected to end, and that at which it must.
    expected: usize,
    deepest: usize,
    seed: u32,
    budget: &'a Budget,
}

/// Some states of one depth.
#[derive(Default)]
struct Chunk {
    states: Vec<u8>,
    links: Vec<Link>,
    /// A hash of how far each generator has turned in all. Before the state is expanded, its fine is added.
    crowds: Vec<(u32, i32)>,
}

/// The parent's number in its layer, and the turn from there.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Link {
    parent: u32,
    turn: u16,
}

pub(super) enum Ending {
    /// The way to the ball, and the way from there.
    Solved([Word; 2]),
    /// The depth that it reached, and the ways to some of the best states that it met.
    Stalled(usize, Vec<Word>),
}

/// The turns that end with `last`, whose parent is in the last of the `layers`.
fn way_to(last: Link, layers: &[Vec<Link>]) -> Word {
    let links = layers
        .iter()
        .rev()
        .scan(last, |link, layer| Some(std::mem::replace(link, layer[link.parent as usize]).turn));
    let mut way: Word = links.collect();
    way.reverse();
    way
}

impl Beam<'_> {
    /// What a state of the beam takes, for a search to this depth.
    fn state_bytes(finish: &Finish<'_>, depth: usize) -> usize {
        3 * finish.space.kernel.width + 4 * MEMORY + size_of::<Link>() * depth
    }

    fn search(mut self, start: &[u8]) -> Result<Ending, Stop> {
        let seen: Vec<AtomicU32> = (0..MEMORY * self.width).map(|_| AtomicU32::new(0)).collect();
        let root = Chunk {
            states: start.to_vec(),
            links: vec![Link { parent: 0, turn: Context::NO_TURN }],
            crowds: vec![(0, 0)],
        };
        let (mut layer, mut history): (Vec<Chunk>, Vec<Vec<Link>>) = (vec![root], Vec::new());
        let (mut best, mut best_depth, mut survival) = (i64::MAX, 0, 1.0);
        let mut leads = Vec::new();
        for depth in 0..self.deepest {
            let began = Instant::now();
            history.push(layer.iter().flat_map(|chunk| &chunk.links).copied().collect());
            if history[depth].is_empty()
                || depth > best_depth + best_depth / 2 + 40
                || 6 * self.width * depth > self.budget.memory()
            {
                break;
            }
            self.fine_crowds(&mut layer);
            let firsts: Vec<usize> = layer
                .iter()
                .scan(0, |first, chunk| Some(std::mem::replace(first, *first + chunk.links.len())))
                .collect();
            let (threshold, leaders) = self.sample(&layer, self.width as f64 / survival);
            let lowest = leaders.first().map_or(i64::MAX, |leader| leader.0);
            leads.extend(leaders.into_iter().map(|(rank, link)| (rank, depth, link)));
            if lowest >> 16 < best >> 16 {
                (best, best_depth) = (lowest, depth);
            }
            let (next, end): (Vec<OnceLock<(Chunk, usize)>>, _) =
                (layer.iter().map(|_| OnceLock::new()).collect(), OnceLock::new());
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
                return Ok(Ending::Solved([way_to(last, &history), rest]));
            }
            let (chunks, passed): (Vec<Chunk>, Vec<usize>) =
                next.into_iter().filter_map(OnceLock::into_inner).unzip();
            // A beam that cannot end in time is worth nothing, so it narrows.
            let needed = began.elapsed().as_secs_f64()
                * self.expected.saturating_sub(depth).max(self.expected / 6) as f64;
            if self.budget.time_left().is_some_and(|left| left.as_secs_f64() < needed) {
                self.width -= self.width / 8;
            }
            layer = self.regrouped(chunks);
            let kept: usize = layer.iter().map(|chunk| chunk.links.len()).sum();
            survival = ((kept + 1) as f64 / (passed.iter().sum::<usize>() + 1) as f64).max(0.05);
        }
        leads.sort_by_key(|lead| lead.0);
        let ways = leads.into_iter().take(MAX_LEADS).map(|(_, depth, link)| way_to(link, &history[..=depth]));
        Ok(Ending::Stalled(history.len(), ways.collect()))
    }

    /// Shows `visit` each turn that a shortest path might take from a chunk's state, and the rank of the child. The
    /// low bits of a rank break ties at random.
    #[inline]
    fn each_child(&self, chunk: &Chunk, at: usize, mut visit: impl FnMut(usize, i64)) {
        let (space, Link { parent, turn: last }) = (self.finish.space, chunk.links[at]);
        let state = &chunk.states[at * space.kernel.width..][..space.kernel.width];
        let turns = space
            .turns
            .following(Context::after_any(last))
            .map(|(turn, _)| turn)
            .filter(|&turn| space.allows(state, turn));
        let luck = (parent ^ self.seed ^ (at as u32) << 16).wrapping_mul(0x85eb_ca6b);
        let ranked = |turn: usize, score: i32| {
            visit(
                turn,
                i64::from(score + chunk.crowds[at].1) << 16
                    | i64::from((luck ^ turn as u32).wrapping_mul(0x9e37_79b9) >> 16),
            )
        };
        if space.kernel.fits_vectors() && !space.kernel.has_wide_colours() {
            let mut colours = [0; 256];
            colours[..state.len()].copy_from_slice(state);
            self.guide.score_children(space, turns, |slot| colours[slot % 256].into(), ranked);
        } else {
            self.guide.score_children(space, turns, |slot| space.kernel.colour(state, slot), ranked);
        }
    }

    /// A long ring must often turn far before anything can be gained. The few states that do so would drown among
    /// those that only rock to and fro, so states that have turned equally far are fined for their number.
    fn fine_crowds(&self, layer: &mut [Chunk]) {
        if self.crowding > 0.0 {
            let mut counts = vec![0u32; self.width.min(1 << 15) * 2];
            let size = counts.len() as u64;
            let place = |crowd: u32| ((u64::from(crowd.wrapping_mul(0x9e37_79b9)) * size) >> 32) as usize;
            layer.iter().flat_map(|chunk| &chunk.crowds).for_each(|crowd| counts[place(crowd.0)] += 1);
            let fines: Vec<i32> = counts
                .into_iter()
                .map(|count| (self.crowding * (count.max(1) as f32).log2()) as i32)
                .collect();
            layer
                .iter_mut()
                .flat_map(|chunk| &mut chunk.crowds)
                .for_each(|crowd| crowd.1 = fines[place(crowd.0)]);
        }
    }

    /// From a sample: the rank that about `wanted` children stay within, and the few best children.
    fn sample(&self, layer: &[Chunk], wanted: f64) -> (i64, Vec<(i64, Link)>) {
        let states =
            layer.iter().flat_map(|chunk| (0..chunk.links.len()).map(move |at| (chunk, at))).enumerate();
        let (stride, mut ranks) = ((self.width.isqrt() / 4) | 1, Vec::new());
        for (parent, (chunk, at)) in states.step_by(if layer.len() > 1 { stride } else { 1 }) {
            self.each_child(chunk, at, |turn, rank| {
                ranks.push((rank, Link { parent: parent as u32, turn: turn as u16 }))
            });
        }
        let place = if layer.len() > 1 { wanted / stride as f64 } else { wanted } as usize;
        let threshold = if place < ranks.len() {
            ranks.select_nth_unstable_by_key(place, |child| child.0).1.0
        } else {
            i64::MAX
        };
        ranks.truncate(place + 1);
        ranks.sort_unstable_by_key(|child| child.0);
        ranks.truncate(LEADS_A_DEPTH);
        (threshold, ranks)
    }

    /// The new children within `threshold`, and how many were within it. It fails with a child that can be finished.
    fn expand(
        &self,
        chunk: &Chunk,
        first: usize,
        threshold: i64,
        seen: &[AtomicU32],
    ) -> Result<(Chunk, usize), (Link, Word)> {
        let (finish, space, width) = (self.finish, self.finish.space, self.finish.space.kernel.width);
        let (mut passed, mut keys) = (Chunk::default(), Vec::new());
        let place = |key: u64| ((u128::from(key) * seen.len() as u128) >> 64) as usize;
        for (at, state) in chunk.states.chunks_exact(width).enumerate() {
            self.each_child(chunk, at, |turn, rank| {
                if rank <= threshold {
                    let end = passed.states.len();
                    passed.states.resize(end + width, 0);
                    space.kernel.child(state, &space.shuffles, turn, &mut passed.states[end..]);
                    passed.links.push(Link { parent: (first + at) as u32, turn: turn as u16 });
                    let Turn { generator, power, .. } = space.turns.all[turn];
                    let stride = hash(&(generator as u64).to_le_bytes()) as u32;
                    passed
                        .crowds
                        .push((chunk.crowds[at].0.wrapping_add(stride.wrapping_mul(power as u32)), 0));
                    keys.push(finish.key(&passed.states[end..]));
                    prefetch_to_write(seen, place(keys[keys.len() - 1]));
                }
            });
        }
        let mut kept = 0;
        for (at, &key) in keys.iter().enumerate() {
            if seen[place(key)].swap(key as u32, Ordering::Relaxed) != key as u32 {
                if let Some(rest) = finish.way_home(&passed.states[at * width..][..width], key, self.budget) {
                    return Err((passed.links[at], rest));
                }
                passed.states.copy_within(at * width..(at + 1) * width, kept * width);
                (passed.links[kept], passed.crowds[kept]) = (passed.links[at], passed.crowds[at]);
                kept += 1;
            }
        }
        passed.states.truncate(kept * width);
        passed.links.truncate(kept);
        passed.crowds.truncate(kept);
        Ok((passed, keys.len()))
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
            for (at, state) in chunk.states.chunks(width).enumerate().take(room) {
                room -= 1;
                if layer.last().is_none_or(|last| last.links.len() >= CHUNK) {
                    layer.push(Chunk::default());
                }
                if let Some(last) = layer.last_mut() {
                    last.states.extend_from_slice(state);
                    last.links.push(chunk.links[at]);
                    last.crowds.push(chunk.crowds[at]);
                }
            }
        }
        layer
    }
}
