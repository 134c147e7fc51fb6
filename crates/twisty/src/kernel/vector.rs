//! The kernel in vector registers. It is compiled for SSE, AVX2, AVX-512 and NEON, and chosen at run time.

use std::cmp::Ordering;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u8x64, u64x8};

use super::signature::{Lanes, Signatures};
use super::{BLOCK, Choice, Sink};

#[repr(align(64))]
struct Block<const WIDTH: usize>([[u8; WIDTH]; BLOCK]);

/// A state of `WIDTH` bytes in registers.
trait Register<S: Simd, const WIDTH: usize>: Copy {
    fn load(simd: S, bytes: &[u8]) -> Self;
    fn store(self) -> [u8; WIDTH];
    /// `i ↦ self[indices[i]]`.
    fn pick(self, indices: Self) -> Self;
}

macro_rules! one_register {
    ($vector:ident, $width:literal) => {
        impl<S: Simd> Register<S, $width> for $vector<S> {
            #[inline(always)]
            fn load(simd: S, bytes: &[u8]) -> Self {
                Self::from_slice(simd, bytes)
            }

            #[inline(always)]
            fn store(self) -> [u8; $width] {
                self.into()
            }

            #[inline(always)]
            fn pick(self, indices: Self) -> Self {
                self.swizzle_dyn(indices)
            }
        }
    };
}

one_register!(u8x16, 16);
one_register!(u8x32, 32);
one_register!(u8x64, 64);

impl<S: Simd> Register<S, 128> for [u8x64<S>; 2] {
    #[inline(always)]
    fn load(simd: S, bytes: &[u8]) -> Self {
        [u8x64::from_slice(simd, &bytes[..64]), u8x64::from_slice(simd, &bytes[64..])]
    }

    #[inline(always)]
    fn store(self) -> [u8; 128] {
        let mut bytes = [0; 128];
        self[0].store_slice(&mut bytes[..64]);
        self[1].store_slice(&mut bytes[64..]);
        bytes
    }

    #[inline(always)]
    fn pick(self, indices: Self) -> Self {
        [self[0].concat_swizzle_dyn(self[1], indices[0]), self[0].concat_swizzle_dyn(self[1], indices[1])]
    }
}

impl<S: Simd> Register<S, 256> for [[u8x64<S>; 2]; 2] {
    #[inline(always)]
    fn load(simd: S, bytes: &[u8]) -> Self {
        [Register::load(simd, &bytes[..128]), Register::load(simd, &bytes[128..])]
    }

    #[inline(always)]
    fn store(self) -> [u8; 256] {
        let mut bytes = [0; 256];
        bytes[..128].copy_from_slice(&self[0].store());
        bytes[128..].copy_from_slice(&self[1].store());
        bytes
    }

    #[inline(always)]
    fn pick(self, mut indices: Self) -> Self {
        let [low, high] = self;
        for part in indices.as_flattened_mut() {
            let within_half = *part & 127;
            *part = part.simd_eq(within_half).select(
                low[0].concat_swizzle_dyn(low[1], within_half),
                high[0].concat_swizzle_dyn(high[1], within_half),
            );
        }
        indices
    }
}

pub(super) fn run(
    level: Level,
    state: &[u8],
    shuffles: &[u8],
    signatures: Option<&Signatures>,
    sink: &mut impl Sink,
) {
    match state.len() {
        16 => dispatch!(level, simd => run_in::<_, u8x16<_>, 16>(simd, state, shuffles, signatures, sink)),
        32 => dispatch!(level, simd => run_in::<_, u8x32<_>, 32>(simd, state, shuffles, signatures, sink)),
        64 => dispatch!(level, simd => run_in::<_, u8x64<_>, 64>(simd, state, shuffles, signatures, sink)),
        128 => {
            dispatch!(level, simd => run_in::<_, [u8x64<_>; 2], 128>(simd, state, shuffles, signatures, sink))
        }
        _ => {
            dispatch!(level, simd => run_in::<_, [[u8x64<_>; 2]; 2], 256>(simd, state, shuffles, signatures, sink))
        }
    }
}

/// `picked[i] = from[indices[i]]`, for one of the vector widths.
#[inline]
pub(super) fn pick(level: Level, from: &[u8], indices: &[u8], picked: &mut [u8]) {
    pick_each(level, from.len(), std::iter::once((from, indices)), picked);
}

/// The same for each pair, with the results end to end.
#[inline]
pub(super) fn pick_each<'a>(
    level: Level,
    width: usize,
    pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>,
    picked: &mut [u8],
) {
    #[inline(always)]
    fn pick_in<'a, S: Simd, R: Register<S, WIDTH>, const WIDTH: usize>(
        simd: S,
        pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>,
        picked: &mut [u8],
    ) {
        for ((from, indices), picked) in pairs.zip(picked.as_chunks_mut::<WIDTH>().0) {
            *picked = R::load(simd, from).pick(R::load(simd, indices)).store();
        }
    }
    dispatch!(level, simd => match width {
        16 => pick_in::<_, u8x16<_>, 16>(simd, pairs, picked),
        32 => pick_in::<_, u8x32<_>, 32>(simd, pairs, picked),
        64 => pick_in::<_, u8x64<_>, 64>(simd, pairs, picked),
        128 => pick_in::<_, [u8x64<_>; 2], 128>(simd, pairs, picked),
        _ => pick_in::<_, [[u8x64<_>; 2]; 2], 256>(simd, pairs, picked),
    })
}

/// One state's work is a long chain of dependent steps. So a block of states goes through each step
/// together, which gives the processor many short chains to overlap.
#[inline(always)]
fn run_in<S: Simd, R: Register<S, WIDTH>, const WIDTH: usize>(
    simd: S,
    state: &[u8],
    shuffles: &[u8],
    signatures: Option<&Signatures>,
    sink: &mut impl Sink,
) {
    let state = R::load(simd, state);
    let mut children = Block([[0; WIDTH]; BLOCK]);
    let mut images = Block([[0; WIDTH]; BLOCK]);
    let mut choices = [Choice::IDENTITY; BLOCK];
    for shuffles in shuffles.as_chunks::<WIDTH>().0.chunks(BLOCK) {
        let count = shuffles.len();
        for (child, shuffle) in children.0.iter_mut().zip(shuffles) {
            *child = state.pick(R::load(simd, shuffle)).store();
        }
        let Some(signatures) = signatures else {
            sink.take(children.0[..count].as_flattened(), WIDTH, &choices[..count]);
            continue;
        };
        let mut candidates = [[0; BLOCK]; 2];
        least_signatures(simd, &children.0, count, signatures, &mut candidates);
        // A bit for each state in which several images have the least signature.
        let mut tied = 0u32;
        for at in 0..count {
            let low = candidates[0][at];
            let high = candidates[1][at];
            choices[at] = Choice {
                symmetry: (u128::from(high) << 64 | u128::from(low)).trailing_zeros() as u8,
                ties: 1,
            };
            images.0[at] = image(simd, R::load(simd, &children.0[at]), signatures, choices[at].symmetry);
            tied |= u32::from(low.count_ones() + high.count_ones() > 1) << at;
        }
        while tied != 0 {
            let at = tied.trailing_zeros() as usize % BLOCK;
            let candidates = u128::from(candidates[1][at]) << 64 | u128::from(candidates[0][at]);
            break_tie(
                simd,
                R::load(simd, &children.0[at]),
                candidates,
                signatures,
                &mut images.0[at],
                &mut choices[at],
            );
            tied &= tied - 1;
        }
        sink.take(images.0[..count].as_flattened(), WIDTH, &choices[..count]);
    }
}

/// Makes `least` the least of the candidates' images. It starts as the first one's.
#[inline(always)]
fn break_tie<S: Simd, R: Register<S, WIDTH>, const WIDTH: usize>(
    simd: S,
    state: R,
    mut candidates: u128,
    signatures: &Signatures,
    least: &mut [u8; WIDTH],
    choice: &mut Choice,
) {
    loop {
        candidates &= candidates - 1;
        if candidates == 0 {
            return;
        }
        let symmetry = candidates.trailing_zeros() as u8;
        let other = image(simd, state, signatures, symmetry);
        match compare(&other[..signatures.key_width], least) {
            Ordering::Less => {
                *least = other;
                *choice = Choice { symmetry, ties: 1 };
            }
            Ordering::Equal => choice.ties += 1,
            Ordering::Greater => {}
        }
    }
}

#[inline(always)]
fn image<S: Simd, R: Register<S, WIDTH>, const WIDTH: usize>(
    simd: S,
    state: R,
    signatures: &Signatures,
    symmetry: u8,
) -> [u8; WIDTH] {
    let (shuffle, colours) = signatures.maps_of(symmetry.into(), WIDTH);
    R::load(simd, colours).pick(state.pick(R::load(simd, shuffle))).store()
}

/// Compares a word at a time, without a call.
#[inline(always)]
fn compare(key: &[u8], other: &[u8]) -> Ordering {
    for (own, other) in key.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        if own != other {
            return u64::from_be_bytes(*own).cmp(&u64::from_be_bytes(*other));
        }
    }
    Ordering::Equal
}

/// For each of the first `count` states, the symmetries whose images have the least signature, as bits.
#[inline(always)]
fn least_signatures<S: Simd, const WIDTH: usize>(
    simd: S,
    states: &[[u8; WIDTH]; BLOCK],
    count: usize,
    signatures: &Signatures,
    candidates: &mut [[u64; BLOCK]; 2],
) {
    let in_use = u128::MAX >> (128 - signatures.symmetries);
    for (group, states) in states.as_chunks::<4>().0.iter().enumerate().take(count.div_ceil(4)) {
        let low = sums(simd, states, &signatures.reads, &signatures.tables[0]);
        let Some(table) = signatures.tables.get(1) else {
            let least = least_of_each(simd, low);
            for at in 0..4 {
                candidates[0][4 * group + at] = low[at].simd_eq(least[at]).to_bitmask() & in_use as u64;
            }
            continue;
        };
        let high = sums(simd, states, &signatures.reads, table);
        let least = least_of_each(
            simd,
            [low[0].min(high[0]), low[1].min(high[1]), low[2].min(high[2]), low[3].min(high[3])],
        );
        for at in 0..4 {
            candidates[0][4 * group + at] = low[at].simd_eq(least[at]).to_bitmask();
            candidates[1][4 * group + at] = high[at].simd_eq(least[at]).to_bitmask() & (in_use >> 64) as u64;
        }
    }
}

/// The signatures of the images of four states, one symmetry a lane.
#[inline(always)]
fn sums<S: Simd, const WIDTH: usize>(
    simd: S,
    states: &[[u8; WIDTH]; 4],
    reads: &[(usize, usize)],
    table: &[Lanes],
) -> [u8x64<S>; 4] {
    let mut sums = [u8x64::from_slice(simd, &table[0].0); 4];
    for &(key, first_row) in reads {
        let rows = &table[first_row..][..256];
        for at in 0..4 {
            sums[at] += u8x64::from_slice(simd, &rows[usize::from(states[at][key % WIDTH])].0);
        }
    }
    sums
}

/// Each vector's least byte, in all its lanes. The four are folded side by side, a quarter of a vector each.
#[inline(always)]
fn least_of_each<S: Simd>(simd: S, vectors: [u8x64<S>; 4]) -> [u8x64<S>; 4] {
    let front = fold_pair(vectors[0], vectors[1]);
    let back = fold_pair(vectors[2], vectors[3]);
    let mut least = fold_pair(front, back);
    least = least.min(least.slide_within_blocks::<8>(least));
    least = least.min(least.slide_within_blocks::<4>(least));
    least = least.min(least.slide_within_blocks::<2>(least));
    least = least.min(least.slide_within_blocks::<1>(least));
    let bytes: [u8; 64] = least.into();
    [
        u8x64::splat(simd, bytes[0]),
        u8x64::splat(simd, bytes[16]),
        u8x64::splat(simd, bytes[32]),
        u8x64::splat(simd, bytes[48]),
    ]
}

/// The lesser bytes of neighbouring words: first those of `a`, then those of `b`.
#[inline(always)]
fn fold_pair<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> u8x64<S> {
    let (even, odd) = u64x8::from_bytes(a).deinterleave(u64x8::from_bytes(b));
    even.to_bytes().min(odd.to_bytes())
}
