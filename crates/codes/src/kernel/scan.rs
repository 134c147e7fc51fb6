//! A lower bound for every guess at once, from the sizes of its classes alone.
//!
//! The best that `n` candidates can do is `2n - 1` guesses: one wins at once, and the rest at the next try. A
//! guess loses one more if it cannot win, and one for each candidate that *collides* with an earlier one in a
//! class. Classes too large to be told apart by one more guess lose further.

use deosil_base::{Budget, Stop};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use parking_lot::Mutex;

use super::capacity::{BARRED, Capacity};
use super::lanes::{
    MOST_COUNTED_REPLIES, by_collisions, by_counting, class_sizes, collisions_in_bits,
    collisions_in_more_bits, collisions_in_pairs,
};
use super::{LANES, Planes, Row, Table, Tally};
use crate::model::Code;

/// The cells in a thread's task. Larger tasks notice a stop later, and smaller ones cost more to hand out.
const CELLS_A_TASK: usize = 1 << 22;
/// Up to so many rows, what is counted in lanes fits a byte.
pub(crate) const MOST_IN_BYTES: usize = 250;
/// Above so many rows, classes are counted where they can be. For fewer, comparing every pair of rows is quicker, but
/// it grows as their square and gives a weaker bound.
const COUNTED_ABOVE: usize = 12;
/// Up to so many replies, each has a bit in two bytes.
const MOST_REPLIES_IN_BITS: u64 = 16;
/// Up to so many, each has one in four bytes. That pays above so many rows: for fewer, comparing pairs gives up sooner.
const MOST_REPLIES_IN_MORE_BITS: u64 = 30;
const IN_MORE_BITS_ABOVE: usize = 11;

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
                } else if self.game.replies() <= MOST_REPLIES_IN_MORE_BITS && rows.len() > IN_MORE_BITS_ABOVE {
                    collisions_in_more_bits(simd, cells, &starts)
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
