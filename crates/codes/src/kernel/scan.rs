//! A lower bound for every guess at once, from the sizes of its classes alone.
//!
//! The best that `n` candidates can do is `2n - 1` guesses: one wins at once, and the rest at the next try. A
//! guess loses one more if it cannot win, and one for each candidate that *collides* with an earlier one in a
//! class. Classes too large to be told apart by one more guess lose further.

use deosil_base::{Budget, Stop};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use parking_lot::Mutex;

use super::table::Block;
use super::{LANES, Planes, Row, Table, Tally};
use crate::model::{Code, Total};

/// A total that stands for "no strategy". The sum of two still fits, and every real total is less.
pub(crate) const INFEASIBLE: Total = 1 << 62;
/// The same among totals without weights, which fit 32 bits.
pub(crate) const BARRED: u32 = 1 << 30;
/// The cells in a thread's task. Larger tasks notice a stop later, and smaller ones cost more to hand out.
const CELLS_A_TASK: usize = 1 << 22;
/// Up to so many rows, what is counted in lanes fits a byte.
pub(crate) const MOST_IN_BYTES: usize = 250;
/// Up to so many replies, the size of every class can be counted in lanes. That takes a comparison for each reply.
const MOST_COUNTED_REPLIES: usize = 32;
/// Above so many rows, classes are counted where they can be. For fewer, comparing every pair of rows is quicker, but
/// it grows as their square and gives a weaker bound.
const COUNTED_ABOVE: usize = 12;
/// Up to so many replies, each has a bit in two bytes.
const MOST_REPLIES_IN_BITS: u64 = 16;

/// What any strategy below some node is limited by.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    /// The most classes that a guess makes, without the win.
    pub(crate) branching: u32,
    /// The guesses that may still be made. `u8::MAX` is any number.
    pub(crate) left: u8,
}

impl Capacity {
    pub(crate) fn after_a_guess(self) -> Self {
        Self { left: if self.left == u8::MAX { u8::MAX } else { self.left.saturating_sub(1) }, ..self }
    }

    /// The least total for so many candidates: that of a full tree.
    #[inline]
    pub(crate) fn least_total(self, candidates: usize) -> Total {
        let mut rest = candidates as u32;
        let mut at_depth = 1u32;
        let mut total = 0;
        let mut depth = 0;
        while rest > 0 {
            if depth == u32::from(self.left) && self.left < u8::MAX {
                return INFEASIBLE;
            }
            total += Total::from(rest);
            rest = rest.saturating_sub(at_depth);
            at_depth = at_depth.saturating_mul(self.branching.max(2));
            depth += 1;
        }
        total
    }

    /// The most candidates that so many guesses can tell apart.
    fn most_candidates(self, guesses: u8) -> u32 {
        (0..guesses.min(32))
            .fold(0, |most: u32, _| most.saturating_mul(self.branching.max(2)).saturating_add(1))
    }
}

impl Table<'_> {
    /// For each column, a lower bound on the total of starting with it. One that is barred, does not split the
    /// rows or cannot finish in time is [`BARRED`]. Also gives the most classes but the win that any makes.
    pub(crate) fn bounds(
        &self,
        rows: &[Row],
        allowed: Option<&[u64]>,
        capacity: Capacity,
        bounds: &mut Vec<u32>,
    ) -> u32 {
        bounds.clear();
        bounds.resize(self.blocks_per_row * LANES, BARRED);
        let starts = self.starts(rows);
        let after = capacity.after_a_guess();
        let can_count = self.game.replies() <= MOST_COUNTED_REPLIES as u64;
        let mut branching = 0;
        if self.is_bare() || (rows.len() > MOST_IN_BYTES && !can_count) {
            branching = self.plain_bounds(rows, allowed, after, bounds);
        } else {
            dispatch!(self.level, simd => {
                for (block, bounds) in bounds.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                    let lanes = allowed.map_or(u64::MAX, |allowed| allowed[block]);
                    if lanes == 0 {
                        continue;
                    }
                    let classes = if can_count && rows.len() > COUNTED_ABOVE {
                        by_counting(simd, &self.cells[block..], &starts, self.game.replies() as u8, after, bounds)
                    } else {
                        by_collisions(simd, &self.cells[block..], &starts, after, bounds)
                    };
                    branching = branching.max(classes);
                    if lanes != u64::MAX {
                        for (lane, bound) in bounds.iter_mut().enumerate() {
                            *bound = if lanes >> lane & 1 == 1 { *bound } else { BARRED };
                        }
                    }
                }
            });
        }
        bounds.truncate(self.guesses().len());
        branching
    }

    /// The reference for [`Self::bounds`], which also serves bare and very tall tables.
    pub(crate) fn plain_bounds(
        &self,
        rows: &[Row],
        allowed: Option<&[u64]>,
        after: Capacity,
        bounds: &mut [u32],
    ) -> u32 {
        let secrets: Vec<Code> = rows.iter().map(|&row| self.secrets[usize::from(row)]).collect();
        let planes = Planes::new(self.game, &secrets);
        let mut tally = Tally::default();
        let mut branching = 0;
        for (column, &guess) in self.guesses().iter().enumerate() {
            if allowed.is_some_and(|allowed| allowed[column / LANES] >> (column % LANES) & 1 == 0) {
                continue;
            }
            let has_win = planes.class_sizes(self.game, guess, &secrets, &mut tally);
            branching = branching.max(tally.sizes.len() as u32 - u32::from(has_win));
            let total = tally
                .sizes
                .iter()
                .map(|&size| after.least_total(size as usize).min(BARRED.into()))
                .sum::<u64>()
                + rows.len() as u64
                - u64::from(has_win);
            bounds[column] = if tally.sizes.len() > 1 { total.min(BARRED.into()) as u32 } else { BARRED };
        }
        branching
    }

    /// The least that any column loses against `2n - 1`, without regard to large classes, and such a column.
    /// No column loses less than `floor`. A loss of `ceiling` or more is not told exactly, and has no column.
    pub(crate) fn least_loss(
        &self,
        rows: &[Row],
        allowed: Option<&[u64]>,
        floor: u8,
        ceiling: u8,
    ) -> (u8, Option<u32>) {
        if rows.len() > MOST_IN_BYTES {
            return (floor, None);
        }
        let starts = self.starts(rows);
        let mut least = ceiling;
        let mut column = None;
        dispatch!(self.level, simd => {
            for block in 0..self.blocks_per_row {
                let lanes = allowed.map_or(u64::MAX, |allowed| allowed[block]);
                if lanes == 0 {
                    continue;
                }
                let cells = &self.cells[block..];
                let (collisions, cannot_win) = if self.game.replies() <= MOST_REPLIES_IN_BITS {
                    collisions_in_bits(simd, cells, &starts)
                } else {
                    collisions_in_pairs(simd, cells, &starts, least)
                };
                let losses = collisions + cannot_win;
                let mut better = losses.simd_lt(least).to_bitmask() & lanes;
                while better != 0 {
                    let lane = better.trailing_zeros() as usize;
                    least = losses[lane];
                    column = Some((block * LANES + lane).min(self.guesses().len() - 1) as u32);
                    better &= losses.simd_lt(least).to_bitmask();
                }
                if least <= floor {
                    break;
                }
            }
        });
        (least, column)
    }

    /// Whether [`Self::sums_over_classes`] serves this table.
    pub(crate) fn can_count(&self) -> bool {
        !self.is_bare() && self.game.replies() <= MOST_COUNTED_REPLIES as u64
    }

    /// For each column, the sum of `by_size` over its classes but the win.
    pub(crate) fn sums_over_classes(
        &self,
        rows: &[Row],
        by_size: &[f32],
        budget: &Budget,
    ) -> Result<Vec<f32>, Stop> {
        let starts = self.starts(rows);
        let replies = self.game.replies() as u8;
        let mut sums = vec![[0.0; LANES]; self.blocks_per_row];
        let blocks_a_task = CELLS_A_TASK.div_ceil(rows.len() * LANES);
        let tasks: Vec<Mutex<&mut [[f32; LANES]]>> = sums.chunks_mut(blocks_a_task).map(Mutex::new).collect();
        budget.share(tasks.len(), |task| {
            dispatch!(self.level, simd => {
                for (block, sums) in (task * blocks_a_task..).zip(tasks[task].lock().iter_mut()) {
                    let sizes = class_sizes(simd, &self.cells[block..], &starts, replies);
                    for sizes in &sizes[1..usize::from(replies)] {
                        for (sum, &size) in sums.iter_mut().zip(sizes) {
                            *sum += by_size[usize::from(size)];
                        }
                    }
                }
            });
            budget.check()
        })?;
        drop(tasks);
        Ok(sums.into_flattened())
    }

    /// Where each row's cells start.
    pub(super) fn starts(&self, rows: &[Row]) -> Vec<usize> {
        rows.iter().map(|&row| usize::from(row) * self.stride()).collect()
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, block: &Block) -> u8x64<S> {
    u8x64::from_slice(simd, &block.0)
}

/// For each lane: its collisions, and 1 if it cannot win. It compares every pair of rows, four rows at a time,
/// and gives up once every lane has `enough`.
#[inline(always)]
fn collisions_in_pairs<S: Simd>(
    simd: S,
    cells: &[Block],
    starts: &[usize],
    enough: u8,
) -> (u8x64<S>, u8x64<S>) {
    let zero = u8x64::splat(simd, 0);
    let one = u8x64::splat(simd, 1);
    let mut collisions = zero;
    let mut cannot_win = one;
    let (fours, rest) = starts.as_chunks::<4>();
    for (group, four) in fours.iter().enumerate() {
        let [a, b, c, d] = [
            load(simd, &cells[four[0]]),
            load(simd, &cells[four[1]]),
            load(simd, &cells[four[2]]),
            load(simd, &cells[four[3]]),
        ];
        // A lane of one of these reaches 0 if that row equals an earlier one.
        let mut unlike =
            [one, one.min(a ^ b), one.min(a ^ c).min(b ^ c), one.min(a ^ d).min(b ^ d).min(c ^ d)];
        for &start in &starts[..4 * group] {
            let earlier = load(simd, &cells[start]);
            unlike = [
                unlike[0].min(a ^ earlier),
                unlike[1].min(b ^ earlier),
                unlike[2].min(c ^ earlier),
                unlike[3].min(d ^ earlier),
            ];
        }
        collisions = collisions + 4 - (unlike[0] + unlike[1] + unlike[2] + unlike[3]);
        cannot_win = cannot_win.min(a.min(b)).min(c.min(d));
        if collisions.simd_ge(enough).all_true() {
            return (collisions, zero);
        }
    }
    for at in starts.len() - rest.len()..starts.len() {
        let row = load(simd, &cells[starts[at]]);
        let mut unlike = one;
        for &start in &starts[..at] {
            unlike = unlike.min(row ^ load(simd, &cells[start]));
        }
        collisions = collisions + one - unlike;
        cannot_win = cannot_win.min(row);
    }
    (collisions, cannot_win)
}

/// The same for up to 16 replies, each of which sets a bit in one of two bytes.
#[inline(always)]
fn collisions_in_bits<S: Simd>(simd: S, cells: &[Block], starts: &[usize]) -> (u8x64<S>, u8x64<S>) {
    const fn bits(first: usize) -> [u8; LANES] {
        let mut bits = [0; LANES];
        let mut lane = 0;
        while lane < LANES {
            bits[lane] = if lane % 16 / 8 == first / 8 { 1 << (lane % 8) } else { 0 };
            lane += 1;
        }
        bits
    }
    let low_bits = u8x64::from_slice(simd, &const { bits(0) });
    let high_bits = u8x64::from_slice(simd, &const { bits(8) });
    let mut low = u8x64::splat(simd, 0);
    let mut high = u8x64::splat(simd, 0);
    for &start in starts {
        let row = load(simd, &cells[start]);
        low |= low_bits.swizzle_dyn_within_blocks(row);
        high |= high_bits.swizzle_dyn_within_blocks(row);
    }
    (u8x64::splat(simd, starts.len() as u8) - low.count_ones() - high.count_ones(), !low & 1)
}

/// Fills `bounds` from collisions alone, and returns the most classes but the win in any lane.
#[inline(always)]
fn by_collisions<S: Simd>(
    simd: S,
    cells: &[Block],
    starts: &[usize],
    after: Capacity,
    bounds: &mut [u32; LANES],
) -> u32 {
    let (collisions, cannot_win) = collisions_in_pairs(simd, cells, starts, u8::MAX);
    let rows = starts.len() as u32;
    // With one guess left after this, no class may hold two. With all rows in one class, nothing is gained.
    let too_many = if after.left > 1 { rows - 1 } else { after.left.into() };
    let lanes: [[u8; LANES]; 2] = [collisions.into(), cannot_win.into()];
    for (lane, bound) in bounds.iter_mut().enumerate() {
        let collisions = u32::from(lanes[0][lane]);
        let cannot_win = u32::from(lanes[1][lane]);
        *bound = if collisions < too_many { 2 * rows - 1 + collisions + cannot_win } else { BARRED };
    }
    rows - u32::from((collisions + 1 - cannot_win).reduce_min())
}

/// For each reply and lane, the size of that class.
#[inline(always)]
fn class_sizes<S: Simd>(
    simd: S,
    cells: &[Block],
    starts: &[usize],
    replies: u8,
) -> [[u16; LANES]; MOST_COUNTED_REPLIES] {
    let mut sizes = [[0u16; LANES]; MOST_COUNTED_REPLIES];
    for (eight, sizes) in
        sizes.as_chunks_mut::<8>().0.iter_mut().enumerate().take(usize::from(replies).div_ceil(8))
    {
        for starts in starts.chunks(255) {
            let mut counts = [u8x64::splat(simd, 0); 8];
            for &start in starts {
                let row = load(simd, &cells[start]) - 8 * eight as u8;
                for (reply, count) in counts.iter_mut().enumerate() {
                    *count = row.simd_eq(reply as u8).select(*count + 1, *count);
                }
            }
            for (sizes, counts) in sizes.iter_mut().zip(counts) {
                for (size, count) in sizes.iter_mut().zip(<[u8; LANES]>::from(counts)) {
                    *size += u16::from(count);
                }
            }
        }
    }
    sizes
}

/// As [`by_collisions`], from the size of every class, for a game with few replies.
#[inline(always)]
fn by_counting<S: Simd>(
    simd: S,
    cells: &[Block],
    starts: &[usize],
    replies: u8,
    after: Capacity,
    bounds: &mut [u32; LANES],
) -> u32 {
    let sizes = class_sizes(simd, cells, starts, replies);
    // A class takes one guess for each member, one more for each beyond the first, and so on.
    let fits =
        [1, 2, 3, 4, after.left].map(|guesses| after.most_candidates(guesses).min(u16::MAX.into()) as u16);
    let mut beyond = [[0u16; LANES]; 4];
    let mut largest = [0u16; LANES];
    let mut classes = [0u16; LANES];
    for sizes in &sizes[1..usize::from(replies)] {
        for lane in 0..LANES {
            for depth in 0..4 {
                beyond[depth][lane] += sizes[lane].saturating_sub(fits[depth]);
            }
            largest[lane] = largest[lane].max(sizes[lane]);
            classes[lane] += sizes[lane].min(1);
        }
    }
    let rows = starts.len() as u32;
    let too_large = rows.min(u32::from(fits[4]) + 1);
    for (lane, bound) in bounds.iter_mut().enumerate() {
        let total = 2 * rows - u32::from(sizes[0][lane])
            + beyond.iter().map(|beyond| u32::from(beyond[lane])).sum::<u32>();
        *bound = if u32::from(largest[lane]) < too_large { total } else { BARRED };
    }
    classes.into_iter().max().unwrap_or(0).into()
}
