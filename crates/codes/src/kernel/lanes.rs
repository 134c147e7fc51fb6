//! What is counted in one block of lanes: the collisions and the classes of 64 guesses.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::LANES;
use super::capacity::{BARRED, Capacity};
use super::table::Block;

/// Up to so many replies, the size of every class can be counted in lanes. That takes a comparison for each reply.
pub(super) const MOST_COUNTED_REPLIES: usize = 32;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, block: &Block) -> u8x64<S> {
    u8x64::from_slice(simd, &block.0)
}

/// For each lane: its collisions, and 1 if it cannot win. It compares every pair of rows, four rows at a time,
/// and gives up once every lane has `enough`.
#[inline(always)]
pub(super) fn collisions_in_pairs<S: Simd>(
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

/// A lookup that gives the numbers from `first` up to `end` a bit each, and the rest of the first 16 none.
const fn bits(first: usize, end: usize) -> [u8; LANES] {
    let mut bits = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        let number = lane % 16;
        bits[lane] = if first <= number && number < end { 1 << (number - first) } else { 0 };
        lane += 1;
    }
    bits
}

/// As [`collisions_in_pairs`], for up to 16 replies, each of which sets a bit in one of two bytes.
#[inline(always)]
pub(super) fn collisions_in_bits<S: Simd>(
    simd: S,
    cells: &[Block],
    starts: &[usize],
) -> (u8x64<S>, u8x64<S>) {
    let low_bits = u8x64::from_slice(simd, &const { bits(0, 8) });
    let high_bits = u8x64::from_slice(simd, &const { bits(8, 16) });
    let mut low = u8x64::splat(simd, 0);
    let mut high = u8x64::splat(simd, 0);
    for &start in starts {
        let row = load(simd, &cells[start]);
        low |= low_bits.swizzle_dyn_within_blocks(row);
        high |= high_bits.swizzle_dyn_within_blocks(row);
    }
    (u8x64::splat(simd, starts.len() as u8) - low.count_ones() - high.count_ones(), !low & 1)
}

/// The same for up to 30 replies. A lookup has 16 places, so one of them stands for all replies of the other half.
#[inline(always)]
pub(super) fn collisions_in_more_bits<S: Simd>(
    simd: S,
    cells: &[Block],
    starts: &[usize],
) -> (u8x64<S>, u8x64<S>) {
    let lookups = const { [bits(0, 8), bits(8, 15), bits(1, 9), bits(9, 16)] };
    let lookup = |at: usize| u8x64::from_slice(simd, &lookups[at]);
    let lookups = [lookup(0), lookup(1), lookup(2), lookup(3)];
    let mut seen = [u8x64::splat(simd, 0); 4];
    for &start in starts {
        let row = load(simd, &cells[start]);
        let lower = row.min(u8x64::splat(simd, 15));
        let upper = row.max(u8x64::splat(simd, 14)) - 14;
        seen[0] |= lookups[0].swizzle_dyn_within_blocks(lower);
        seen[1] |= lookups[1].swizzle_dyn_within_blocks(lower);
        seen[2] |= lookups[2].swizzle_dyn_within_blocks(upper);
        seen[3] |= lookups[3].swizzle_dyn_within_blocks(upper);
    }
    let classes = seen[0].count_ones() + seen[1].count_ones() + seen[2].count_ones() + seen[3].count_ones();
    (u8x64::splat(simd, starts.len() as u8) - classes, !seen[0] & 1)
}

/// Fills `bounds` from collisions alone, and returns the most classes but the win in any lane.
#[inline(always)]
pub(super) fn by_collisions<S: Simd>(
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
pub(super) fn class_sizes<S: Simd>(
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
pub(super) fn by_counting<S: Simd>(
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
