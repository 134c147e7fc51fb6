//! Collisions, weighed. The rows come heaviest first, so a row that collides with an earlier one is not the heaviest
//! of its class. The best that a class can do is to win with its heaviest, so each colliding row costs a further guess.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::lanes::load;
use super::table::Block;
use super::{LANES, Planes, Row, Table, Tally};
use crate::model::{Code, Total};

/// Above so many rows, one column at a time is quicker than comparing every pair of rows in lanes.
const MOST_IN_PAIRS: usize = 300;
/// The sum of a lane has so many bits. Heavier weights lose their last bits, which keeps a bound a bound.
const LANE_BITS: u32 = 31;

/// Weights that fit a lane together, and by how many bits they were shifted for that.
fn narrowed(weights: &[Total]) -> (Vec<u32>, u32) {
    let shift = (Total::BITS - weights.iter().sum::<Total>().leading_zeros()).saturating_sub(LANE_BITS);
    (weights.iter().map(|&weight| (weight >> shift) as u32).collect(), shift)
}

impl Table<'_> {
    /// For each allowed column, at most the weight of the rows that collide there. It is exact unless the weights are
    /// beyond 31 bits. A column that is not allowed has `Total::MAX`.
    pub(crate) fn collided_weights(
        &self,
        rows: &[Row],
        weights: &[Total],
        allowed: Option<&[u64]>,
    ) -> Vec<Total> {
        if self.is_bare() || rows.len() > MOST_IN_PAIRS {
            return self.plain_collided_weights(rows, weights, allowed);
        }
        let mut collided = vec![Total::MAX; self.blocks_per_row * LANES];
        let (weights, shift) = narrowed(weights);
        let starts = self.starts(rows);
        dispatch!(self.level, simd => {
            for (block, collided) in collided.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let lanes = allowed.map_or(u64::MAX, |allowed| allowed[block]);
                if lanes != 0 {
                    let sums = weigh_collisions(simd, &self.cells[block..], &starts, &weights, u32::MAX);
                    for lane in 0..LANES {
                        collided[lane] = if lanes >> lane & 1 == 1 { Total::from(sums[lane]) << shift } else { Total::MAX };
                    }
                }
            }
        });
        collided.truncate(self.guesses().len());
        collided
    }

    /// The reference for [`Self::collided_weights`], which also serves bare and tall tables.
    pub(super) fn plain_collided_weights(
        &self,
        rows: &[Row],
        weights: &[Total],
        allowed: Option<&[u64]>,
    ) -> Vec<Total> {
        let secrets: Vec<Code> = rows.iter().map(|&row| self.secrets[usize::from(row)]).collect();
        let planes = Planes::new(self.game, &secrets);
        let mut tally = Tally::default();
        let collided = |(column, &guess): (usize, &Code)| {
            if allowed.is_some_and(|allowed| allowed[column / LANES] >> (column % LANES) & 1 == 0) {
                return Total::MAX;
            }
            planes.class_weights(self.game, guess, &secrets, weights, &mut tally);
            tally.classes.iter().map(|class| class.weight - class.first_weight).sum()
        };
        self.guesses().iter().enumerate().map(collided).collect()
    }

    /// At most the least weight that collides in an allowed column, and such a column. A weight of `ceiling` or more
    /// is not told exactly, and has no column. The table has cells.
    pub(crate) fn least_collided_weight(
        &self,
        rows: &[Row],
        weights: &[Total],
        allowed: Option<&[u64]>,
        ceiling: Total,
    ) -> (Total, Option<u32>) {
        if rows.len() > MOST_IN_PAIRS {
            return (0, None);
        }
        let (weights, shift) = narrowed(weights);
        let starts = self.starts(rows);
        let mut least = ceiling.div_ceil(1 << shift).min(u32::MAX.into()) as u32;
        let mut column = None;
        dispatch!(self.level, simd => {
            for block in 0..self.blocks_per_row {
                let lanes = allowed.map_or(u64::MAX, |allowed| allowed[block]);
                if lanes == 0 {
                    continue;
                }
                let sums = weigh_collisions(simd, &self.cells[block..], &starts, &weights, least);
                if lightest(&sums) >= least {
                    continue;
                }
                for (lane, &sum) in sums.iter().enumerate() {
                    if sum < least && lanes >> lane & 1 == 1 {
                        least = sum;
                        column = Some((block * LANES + lane).min(self.guesses().len() - 1) as u32);
                    }
                }
                if least == 0 {
                    break;
                }
            }
        });
        (Total::from(least) << shift, column)
    }
}

#[inline(always)]
fn lightest(sums: &[u32; LANES]) -> u32 {
    sums.iter().fold(u32::MAX, |least, &sum| least.min(sum))
}

/// For each lane, the weight of the rows that equal an earlier one. It gives up once every lane has `enough`.
#[inline(always)]
fn weigh_collisions<S: Simd>(
    simd: S,
    cells: &[Block],
    starts: &[usize],
    weights: &[u32],
    enough: u32,
) -> [u32; LANES] {
    let mut sums = [0; LANES];
    let one = u8x64::splat(simd, 1);
    let mut at = 1;
    while at < starts.len() {
        // Two rows at a time share the loads. A lane of `unlike` reaches 0 if that row equals an earlier one.
        let next = (at + 1).min(starts.len() - 1);
        let (a, b) = (load(simd, &cells[starts[at]]), load(simd, &cells[starts[next]]));
        let mut unlike = [one, one.min(a ^ b)];
        for &start in &starts[..at] {
            let earlier = load(simd, &cells[start]);
            unlike = [unlike[0].min(a ^ earlier), unlike[1].min(b ^ earlier)];
        }
        let unlike: [[u8; LANES]; 2] = [unlike[0].into(), unlike[1].into()];
        let own = [weights[at], if next > at { weights[next] } else { 0 }];
        for lane in 0..LANES {
            sums[lane] += own[0] & u32::from(unlike[0][lane]).wrapping_sub(1);
            sums[lane] += own[1] & u32::from(unlike[1][lane]).wrapping_sub(1);
        }
        if at % 4 == 3 && lightest(&sums) >= enough {
            break;
        }
        at += 2;
    }
    sums
}
