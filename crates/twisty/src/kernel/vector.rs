//! The kernel in vector registers. It is compiled for SSE, AVX2, AVX-512 and NEON, and chosen at run time.

use std::cmp::Ordering;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u8x64};

use super::signature::{Lanes, Signatures};
use super::{Choice, Sink};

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

#[inline(always)]
fn run_in<S: Simd, R: Register<S, WIDTH>, const WIDTH: usize>(
    simd: S,
    state: &[u8],
    shuffles: &[u8],
    signatures: Option<&Signatures>,
    sink: &mut impl Sink,
) {
    let state = R::load(simd, state);
    let (shuffles, _) = shuffles.as_chunks::<WIDTH>();
    let Some(signatures) = signatures else {
        for shuffle in shuffles {
            sink.take(&state.pick(R::load(simd, shuffle)).store(), Choice::IDENTITY);
        }
        return;
    };
    for shuffle in shuffles {
        let child = state.pick(R::load(simd, shuffle));
        let mut candidates = least_signatures(simd, &child.store(), signatures);
        let mut choice = Choice { symmetry: candidates.trailing_zeros() as u8, ties: 1 };
        let mut least = image(simd, child, signatures, choice.symmetry);
        candidates &= candidates - 1;
        while candidates != 0 {
            let symmetry = candidates.trailing_zeros() as u8;
            let other = image(simd, child, signatures, symmetry);
            match compare(&other[..signatures.key_width], &least) {
                Ordering::Less => (least, choice) = (other, Choice { symmetry, ties: 1 }),
                Ordering::Equal => choice.ties += 1,
                Ordering::Greater => {}
            }
            candidates &= candidates - 1;
        }
        sink.take(&least, choice);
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

/// The symmetries whose images have the least signature, as bits.
#[inline(always)]
fn least_signatures<S: Simd>(simd: S, state: &[u8], signatures: &Signatures) -> u128 {
    let low = sum(simd, state, &signatures.reads, &signatures.tables[0]);
    let least = match signatures.tables.get(1) {
        None => low.simd_eq(low.reduce_min()).to_bitmask().into(),
        Some(table) => {
            let high = sum(simd, state, &signatures.reads, table);
            let least = low.min(high).reduce_min();
            u128::from(high.simd_eq(least).to_bitmask()) << 64 | u128::from(low.simd_eq(least).to_bitmask())
        }
    };
    least & u128::MAX >> (128 - signatures.symmetries)
}

#[inline(always)]
fn sum<S: Simd>(simd: S, state: &[u8], reads: &[(usize, usize)], table: &[Lanes]) -> u8x64<S> {
    let mut sum = u8x64::from_slice(simd, &table[0].0);
    for &(key, row) in reads {
        sum += u8x64::from_slice(simd, &table[row.wrapping_add(state[key].into())].0);
    }
    sum
}
