//! One beam search, depth by depth.
//!
//! A layer's children are never sorted. A sample of them gives the rank that about a beam's width stay within, and
//! only children within it are made. A *rank* is a score with random bits below it, which break ties.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use deosil_base::{Budget, Stop, Stopwatch};

use super::heuristic::Heuristic;
use super::layer::{Chunk, Crowd, Link, regroup, word_to};
use crate::compile::{Context, Turn};
use crate::search::Finish;
use crate::short::words::Word;
use crate::tables::{hash, prefetch_to_write};

/// The places in the transposition table, for each state of the beam. With fewer, states are forgotten sooner and
/// the beam walks in circles. With more, a narrower beam fits in the memory.
const TRANSPOSITIONS: usize = 32;
/// The copies of a layer that memory must hold at once: the parents, the children, and those regrouped.
const LAYER_COPIES: usize = 3;
/// A layer may exceed the width by one part in so many, since its threshold is only an estimate. What is beyond is
/// dropped blindly, so more parts lose good states, and fewer let a depth take longer than planned.
const OVERFLOW_PARTS: usize = 2;

/// The beam has stalled when it has gone this far beyond the depth of its best score, and one part in
/// [`STALL_PARTS`] of that depth. More patience crosses wider plateaus, and wastes more on a beam that is lost.
const STALL_DEPTHS: usize = 40;
const STALL_PARTS: usize = 2;
/// A beam that is short of time loses one part in so many of its width at each depth. With fewer parts one slow
/// depth costs much width, and with more the beam may not narrow in time.
const NARROWING_PARTS: usize = 8;
/// However deep the beam is, one part in so many of the expected depth is taken to be still to come. With fewer
/// parts it narrows needlessly, and with more a beam that goes deeper than expected runs out of time.
const RESERVE_PARTS: usize = 6;

/// The sample takes about so many times the square root of the width. More costs time on one thread, and less makes
/// the layers' sizes swing.
const SAMPLE_FACTOR: usize = 4;
/// The threshold allows for children that prove to be repeats, but takes at least this part to be new. With less,
/// one layer of repeats floods the next. With more, a beam that meets many repeats shrinks.
const LEAST_NEW_PART: f64 = 0.05;

/// The near misses that are noted at each depth, and that a stalled beam hands on. More give insertions a wider
/// choice, and take longer to write out and try.
const NEAR_MISSES_A_DEPTH: usize = 8;
const MAX_NEAR_MISSES: usize = 400;

/// Crowds are counted in so many buckets for each state, up to [`MAX_CROWD_BUCKETS`]. Fewer mistake different
/// crowds for one, and more fall out of the cache.
const CROWD_BUCKETS: usize = 2;
const MAX_CROWD_BUCKETS: usize = 1 << 16;

/// The random bits of a rank.
const TIE_BITS: u32 = 16;
/// Odd multipliers that mix the bits of a number.
const MIX_PARENT: u32 = 0x85eb_ca6b;
const MIX: u32 = 0x9e37_79b9;
/// The most bytes of a state that fits the kernel's vectors.
const MAX_VECTOR_BYTES: usize = 256;

pub(super) struct Beam<'a> {
    pub(super) finish: &'a Finish<'a>,
    pub(super) heuristic: &'a Heuristic,
    /// What is added to the score of a state's children each time that its crowd doubles.
    pub(super) crowding: f32,
    /// About how many states it keeps at each depth.
    pub(super) width: usize,
    pub(super) expected_depth: usize,
    pub(super) max_depth: usize,
    pub(super) seed: u32,
    pub(super) budget: &'a Budget,
}

pub(in crate::short) enum Ending {
    Solved {
        /// The way to the perimeter.
        approach: Word,
        /// A shortest way from there.
        rest: Word,
    },
    Stalled {
        depth: usize,
        /// The ways to some of the best states that it met, best first.
        near_misses: Vec<Word>,
    },
}

/// A child that is ranked but not made.
struct Ranked {
    rank: i64,
    link: Link,
}

struct Sample {
    /// The rank that about the wanted number of children stay within.
    threshold: i64,
    /// The sample's few best children, best first.
    best: Vec<Ranked>,
}

struct NearMiss {
    child: Ranked,
    parent_depth: usize,
}

/// What an expansion gives if no child is on the perimeter.
struct Children<T> {
    /// Those within the threshold that were not seen before.
    new: T,
    /// How many were within it, repeats included.
    within: usize,
}

/// A child on the perimeter, and the way from there.
struct Arrival {
    link: Link,
    rest: Word,
}

impl Beam<'_> {
    /// The memory that each state of the width takes, for a search to this depth.
    pub(super) fn bytes_per_state(finish: &Finish<'_>, depth: usize) -> usize {
        LAYER_COPIES * finish.space.kernel.width
            + TRANSPOSITIONS * size_of::<AtomicU32>()
            + size_of::<Link>() * depth
    }

    pub(super) fn search(mut self, start: &[u8]) -> Result<Ending, Stop> {
        // The transposition table. A state takes the place of any older one there.
        let seen: Vec<AtomicU32> = (0..TRANSPOSITIONS * self.width).map(|_| AtomicU32::new(0)).collect();
        let mut layer = vec![Chunk::root(start)];
        let mut history: Vec<Vec<Link>> = Vec::new();
        let mut near_misses = Vec::new();
        let mut best_score = i64::MAX;
        let mut best_depth = 0;
        // Of the children within the last threshold, the part that made the layer.
        let mut new_part = 1.0;
        for depth in 0..self.max_depth {
            let stopwatch = Stopwatch::start();
            history.push(layer.iter().flat_map(|chunk| &chunk.links).copied().collect());
            let has_stalled = depth > best_depth + best_depth / STALL_PARTS + STALL_DEPTHS;
            let history_bytes = size_of::<Link>() * self.width * depth;
            if history[depth].is_empty() || has_stalled || history_bytes > self.budget.memory() {
                break;
            }

            self.penalise_crowds(&mut layer);
            let sample = self.sample(&layer, self.width as f64 / new_part);
            if let Some(child) = sample.best.first()
                && child.rank >> TIE_BITS < best_score
            {
                best_score = child.rank >> TIE_BITS;
                best_depth = depth;
            }
            near_misses.extend(sample.best.into_iter().map(|child| NearMiss { child, parent_depth: depth }));

            let children = match self.expand_layer(&layer, sample.threshold, &seen)? {
                ControlFlow::Continue(children) => children,
                ControlFlow::Break(Arrival { link, rest }) => {
                    return Ok(Ending::Solved { approach: word_to(link, &history), rest });
                }
            };
            self.narrow_if_late(depth, stopwatch.elapsed());
            let room = self.width + self.width / OVERFLOW_PARTS;
            layer = regroup(children.new, self.finish.space.kernel.width, room);
            let kept: usize = layer.iter().map(Chunk::len).sum();
            new_part = ((kept + 1) as f64 / (children.within + 1) as f64).max(LEAST_NEW_PART);
        }
        near_misses.sort_by_key(|miss| miss.child.rank);
        near_misses.truncate(MAX_NEAR_MISSES);
        let words = near_misses.iter().map(|miss| word_to(miss.child.link, &history[..=miss.parent_depth]));
        Ok(Ending::Stalled { depth: history.len(), near_misses: words.collect() })
    }

    /// A beam that cannot end in time is worth nothing, so it narrows if this `depth` `took` too long.
    fn narrow_if_late(&mut self, depth: usize, took: Duration) {
        let depths_left = self.expected_depth.saturating_sub(depth).max(self.expected_depth / RESERVE_PARTS);
        let needed = took.as_secs_f64() * depths_left as f64;
        if self.budget.time_left().is_some_and(|left| left.as_secs_f64() < needed) {
            self.width -= self.width / NARROWING_PARTS;
        }
    }

    /// Shows `visit` each turn that a shortest path might take from a chunk's state, and the rank of the child.
    #[inline]
    fn each_child(&self, chunk: &Chunk, at: usize, mut visit: impl FnMut(usize, i64)) {
        let space = self.finish.space;
        let Link { parent, turn: last } = chunk.links[at];
        let state = &chunk.states[at * space.kernel.width..][..space.kernel.width];
        let following = space.turns.following(Context::after_any(last));
        let turns = following.map(|(turn, _)| turn).filter(|&turn| space.allows(state, turn));
        // The two numbers go in different halves, so that they do not cancel.
        let noise = (parent ^ self.seed ^ ((at as u32) << u16::BITS)).wrapping_mul(MIX_PARENT);
        let rank_and_visit = |turn: usize, score: i32| {
            let score = score + chunk.crowds[at].penalty;
            let tie_break = (noise ^ turn as u32).wrapping_mul(MIX) >> (u32::BITS - TIE_BITS);
            visit(turn, (i64::from(score) << TIE_BITS) | i64::from(tie_break));
        };
        if space.kernel.fits_vectors() && !space.kernel.has_wide_colours() {
            // A copy of a fixed size is read with no check of bounds.
            let mut colours = [0; MAX_VECTOR_BYTES];
            colours[..state.len()].copy_from_slice(state);
            let colour = |slot: usize| colours[slot % MAX_VECTOR_BYTES].into();
            self.heuristic.score_children(space, turns, colour, rank_and_visit);
        } else {
            let colour = |slot: usize| space.kernel.colour(state, slot);
            self.heuristic.score_children(space, turns, colour, rank_and_visit);
        }
    }

    /// Keeps the beam diverse. A long ring must often turn far before anything can be gained, and the few states
    /// that do so would be lost among the many that only rock to and fro. So a large crowd is penalised.
    fn penalise_crowds(&self, layer: &mut [Chunk]) {
        if self.crowding <= 0.0 {
            return;
        }
        let buckets = (CROWD_BUCKETS * self.width).min(MAX_CROWD_BUCKETS);
        let bucket = |key: u32| ((u64::from(key.wrapping_mul(MIX)) * buckets as u64) >> u32::BITS) as usize;
        let mut counts = vec![0u32; buckets];
        for crowd in layer.iter().flat_map(|chunk| &chunk.crowds) {
            counts[bucket(crowd.key)] += 1;
        }
        let penalty = |count: u32| (self.crowding * (count.max(1) as f32).log2()) as i32;
        let penalties: Vec<i32> = counts.into_iter().map(penalty).collect();
        for crowd in layer.iter_mut().flat_map(|chunk| &mut chunk.crowds) {
            crowd.penalty = penalties[bucket(crowd.key)];
        }
    }

    /// Ranks the children of some states of `layer`, of all whose children about `wanted` are to be kept.
    fn sample(&self, layer: &[Chunk], wanted: f64) -> Sample {
        // An odd stride does not fall in step with the chunks.
        let stride = if layer.len() > 1 { (self.width.isqrt() / SAMPLE_FACTOR) | 1 } else { 1 };
        let states = layer.iter().flat_map(|chunk| (0..chunk.len()).map(move |at| (chunk, at)));
        let mut children = Vec::new();
        for (parent, (chunk, at)) in states.enumerate().step_by(stride) {
            self.each_child(chunk, at, |turn, rank| {
                children.push(Ranked { rank, link: Link { parent: parent as u32, turn: turn as u16 } });
            });
        }
        let cut = (wanted / stride as f64) as usize;
        let mut threshold = i64::MAX;
        if cut < children.len() {
            children.select_nth_unstable_by_key(cut, |child| child.rank);
            threshold = children[cut].rank;
            children.truncate(cut + 1);
        }
        children.sort_unstable_by_key(|child| child.rank);
        children.truncate(NEAR_MISSES_A_DEPTH);
        Sample { threshold, best: children }
    }

    /// Expands the chunks on all threads, until one arrives.
    fn expand_layer(
        &self,
        layer: &[Chunk],
        threshold: i64,
        seen: &[AtomicU32],
    ) -> Result<ControlFlow<Arrival, Children<Vec<Chunk>>>, Stop> {
        let mut first_numbers = Vec::with_capacity(layer.len());
        let mut states = 0;
        for chunk in layer {
            first_numbers.push(states);
            states += chunk.len();
        }
        let expanded: Vec<OnceLock<Children<Chunk>>> = layer.iter().map(|_| OnceLock::new()).collect();
        let first_arrival = OnceLock::new();
        self.budget.share(layer.len(), |at| {
            if first_arrival.get().is_none() {
                match self.expand(&layer[at], first_numbers[at], threshold, seen) {
                    ControlFlow::Continue(children) => {
                        expanded[at].get_or_init(|| children);
                    }
                    ControlFlow::Break(arrival) => {
                        first_arrival.get_or_init(|| arrival);
                    }
                }
            }
            self.budget.check()
        })?;
        if let Some(arrival) = first_arrival.into_inner() {
            return Ok(ControlFlow::Break(arrival));
        }
        let mut all = Children { new: Vec::with_capacity(layer.len()), within: 0 };
        for children in expanded.into_iter().filter_map(OnceLock::into_inner) {
            all.new.push(children.new);
            all.within += children.within;
        }
        Ok(ControlFlow::Continue(all))
    }

    /// Expands a chunk whose first state has `first_number` in its layer.
    fn expand(
        &self,
        chunk: &Chunk,
        first_number: usize,
        threshold: i64,
        seen: &[AtomicU32],
    ) -> ControlFlow<Arrival, Children<Chunk>> {
        let finish = self.finish;
        let space = finish.space;
        let bytes = space.kernel.width;
        let place = |key: u64| ((u128::from(key) * seen.len() as u128) >> u64::BITS) as usize;

        // All children are made before any is looked up, so that their cache misses overlap.
        let mut children = Chunk::default();
        let mut keys = Vec::new();
        for (at, state) in chunk.states.chunks_exact(bytes).enumerate() {
            self.each_child(chunk, at, |turn, rank| {
                if rank > threshold {
                    return;
                }
                let end = children.states.len();
                children.states.resize(end + bytes, 0);
                space.kernel.child(state, &space.shuffles, turn, &mut children.states[end..]);
                children.links.push(Link { parent: (first_number + at) as u32, turn: turn as u16 });
                children.crowds.push(crowd_after(chunk.crowds[at], &space.turns.all[turn]));
                let key = finish.key(&children.states[end..]);
                keys.push(key);
                prefetch_to_write(seen, place(key));
            });
        }

        let mut kept = 0;
        for (at, &key) in keys.iter().enumerate() {
            let is_repeat = seen[place(key)].swap(key as u32, Ordering::Relaxed) == key as u32;
            if is_repeat {
                continue;
            }
            if let Some(rest) = finish.way_home(&children.states[at * bytes..][..bytes], key, self.budget) {
                return ControlFlow::Break(Arrival { link: children.links[at], rest });
            }
            children.states.copy_within(at * bytes..(at + 1) * bytes, kept * bytes);
            children.links[kept] = children.links[at];
            children.crowds[kept] = children.crowds[at];
            kept += 1;
        }
        children.states.truncate(kept * bytes);
        children.links.truncate(kept);
        children.crowds.truncate(kept);
        ControlFlow::Continue(Children { new: children, within: keys.len() })
    }
}

/// The key is a sum with a random step for each generator, so the order of the turns does not matter.
#[inline]
fn crowd_after(crowd: Crowd, turn: &Turn) -> Crowd {
    let step = hash(&(turn.generator as u64).to_le_bytes()) as u32;
    Crowd { key: crowd.key.wrapping_add(step.wrapping_mul(turn.power as u32)), penalty: 0 }
}
