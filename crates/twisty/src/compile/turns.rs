//! The moves of cost one, and which of them are worth trying after which.
//!
//! A *canonical* sequence never follows a move with a power of itself that could have been merged, and
//! keeps commuting moves in one order. Every state has a shortest path that is canonical.

use std::collections::BTreeMap;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

use super::Layout;
use crate::model::{Metric, Puzzle};
use crate::perm::{Perm, compose, cycle_lengths, inverse};

// Searches keep a shuffle for each turn, and try them all at each state. Higher limits would admit puzzles that
// take more memory than that is worth, and lower ones would refuse large cubes.
const MAX_TURNS: usize = 4096;
const MAX_TURNS_TIMES_STICKERS: usize = 1_500_000;
/// Any higher order counts as this one. It is beyond [`MAX_TURNS`], and half of it beyond [`Turn::most_in_a_row`].
const HUGE_ORDER: u64 = 1 << 20;
/// How many lengths of canonical sequences are counted, from 0. The rest are estimated from the last two, which
/// is rougher with fewer lengths. More take longer to count.
const COUNTED_LENGTHS: usize = 8;
/// The counting also stops at so many pairs of a context and a turn, with the same trade.
const MOST_COUNTING_STEPS: usize = 100_000;

pub(crate) struct Turn {
    pub(crate) generator: usize,
    pub(crate) power: i32,
    pub(crate) shuffle: Perm,
    pub(crate) inverse: usize,
    /// How often it may stand in a row, or 0 if twice is never shortest.
    most_in_a_row: u16,
}

/// What a sequence so far says about its next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Context {
    /// Those of the first 64 generators that could be moved to an earlier, canonical place.
    barred: u64,
    last: u16,
    in_a_row: u16,
}

impl Context {
    pub(crate) const NO_TURN: u16 = u16::MAX;
    pub(crate) const START: Self = Self::after_any(Self::NO_TURN);

    /// After some shortest path, canonical or not, that ends with `last`. A step may always be repeated
    /// here, since a symmetry can exchange the two ways to make half a turn.
    pub(crate) const fn after_any(last: u16) -> Self {
        Self { barred: 0, last, in_a_row: 0 }
    }

    pub(crate) fn last(self) -> u16 {
        self.last
    }
}

pub(crate) struct Turns {
    pub(crate) all: Vec<Turn>,
    /// For each generator, those of the first 64 others that commute with it.
    commuting: Vec<u64>,
    /// The number of canonical sequences of length 0, 1, 2 and so on.
    counts: Vec<f64>,
}

impl Turns {
    pub(crate) fn new(puzzle: &Puzzle, layout: &Layout, metric: Metric) -> Result<Self> {
        let is_bandaged = puzzle.bandages.any();
        let most = MAX_TURNS.min(MAX_TURNS_TIMES_STICKERS / layout.stickers.max(1));
        let mut all: Vec<Turn> = Vec::new();
        for (generator, shuffle) in layout.generators.iter().enumerate() {
            let order = order_of(shuffle);
            let count = if metric == Metric::Turn { order - 1 } else { (order - 1).min(2) };
            if all.len() + count > most {
                let name = quoted(&puzzle.spell(puzzle.generators[generator], 1));
                return Err(Error::limit(format!(
                    "with the powers of {name}, the puzzle goes beyond the limit of {most} moves of cost one"
                ))
                .with_help("use --metric step, or fewer moves with --moves"));
            }
            // The powers run 1, 2, …, -2, -1, so the inverse of each lies as far from the other end.
            let first = all.len();
            let mut power_so_far = shuffle.clone();
            for at in 0..count {
                let is_backward_step = metric == Metric::Step && at == 1;
                let power = if is_backward_step {
                    -1
                } else if 2 * (at + 1) <= order {
                    at as i32 + 1
                } else {
                    at as i32 + 1 - order as i32
                };
                // Half way round, the other direction is as short, unless a bandage bars it.
                let most_in_a_row = match metric {
                    Metric::Turn => 0,
                    Metric::Step if is_bandaged && order > 2 => usize::MAX,
                    Metric::Step if order <= 3 => 0,
                    Metric::Step => (order - at) / 2,
                };
                let own = if is_backward_step { inverse(shuffle) } else { power_so_far.clone() };
                let most_in_a_row = most_in_a_row.try_into().unwrap_or(u16::MAX);
                all.push(Turn {
                    generator,
                    power,
                    shuffle: own,
                    inverse: first + count - 1 - at,
                    most_in_a_row,
                });
                power_so_far = compose(&power_so_far, shuffle);
            }
        }
        let mut commuting = vec![0; layout.generators.len()];
        // With bandages, either of two moves may bar the other, whatever they do to the stickers.
        if !is_bandaged {
            for (own, shuffle) in layout.generators.iter().enumerate() {
                for (other, theirs) in layout.generators.iter().enumerate().take(u64::BITS as usize) {
                    if other != own && commute(shuffle, theirs) {
                        commuting[own] |= 1 << other;
                    }
                }
            }
        }
        let mut turns = Self { all, commuting, counts: Vec::new() };
        turns.count_sequences();
        Ok(turns)
    }

    pub(crate) fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether a move's powers must be made step by step.
    pub(crate) fn are_steps(&self) -> bool {
        self.all.iter().any(|turn| turn.most_in_a_row > 0)
    }

    /// The context after `turn`, if that keeps the sequence canonical.
    #[inline]
    pub(crate) fn next(&self, context: Context, turn: usize) -> Option<Context> {
        let Turn { generator, most_in_a_row, .. } = self.all[turn];
        let last = usize::from(context.last);
        if last == turn {
            return (context.in_a_row < most_in_a_row)
                .then_some(Context { in_a_row: context.in_a_row.saturating_add(1), ..context });
        }
        let own = 1u64.checked_shl(generator as u32).unwrap_or(0);
        if context.barred & own != 0 || self.all.get(last).is_some_and(|last| last.generator == generator) {
            return None;
        }
        // A lower generator that commutes with this one should have come before it.
        Some(Context {
            barred: (context.barred | own.wrapping_sub(1)) & self.commuting[generator],
            last: turn as u16,
            in_a_row: 1,
        })
    }

    /// The turns that may follow, each with the context after it.
    pub(crate) fn following(&self, context: Context) -> impl Iterator<Item = (usize, Context)> {
        (0..self.len()).filter_map(move |turn| Some((turn, self.next(context, turn)?)))
    }

    /// About how many canonical sequences have this length.
    pub(crate) fn sequences(&self, length: usize) -> f64 {
        let known = length.min(self.counts.len() - 1);
        self.counts[known] * self.growth().powi((length - known) as i32)
    }

    /// By what factor canonical sequences multiply with each turn.
    pub(crate) fn growth(&self) -> f64 {
        let [.., before, last] = self.counts[..] else { return 1.0 };
        (last / before.max(1.0)).max(1.0)
    }

    fn count_sequences(&mut self) {
        let mut by_context = BTreeMap::from([(Context::START, 1.0)]);
        let mut counts = vec![1.0];
        while counts.len() < COUNTED_LENGTHS && by_context.len() * self.len() < MOST_COUNTING_STEPS {
            let mut longer: BTreeMap<Context, f64> = BTreeMap::new();
            for (&context, count) in &by_context {
                for (_, next) in self.following(context) {
                    *longer.entry(next).or_default() += count;
                }
            }
            counts.push(longer.values().sum());
            by_context = longer;
        }
        self.counts = counts;
    }
}

/// The order of `shuffle`, up to [`HUGE_ORDER`].
fn order_of(shuffle: &[u16]) -> usize {
    let mut order = 1;
    for length in cycle_lengths(shuffle) {
        order = num_integer::lcm(order, length as u64).min(HUGE_ORDER);
    }
    order as usize
}

fn commute(a: &[u16], b: &[u16]) -> bool {
    a.iter().zip(b).all(|(&by_a, &by_b)| b[usize::from(by_a)] == a[usize::from(by_b)])
}
