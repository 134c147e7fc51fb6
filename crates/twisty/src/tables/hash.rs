//! A quick hash of keys. No answer rests on it: a collision only costs time.

const SEEDS: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93, 0xa076_1d64_78bd_642f];

/// Multiplies, and folds the high half onto the low, so that every bit of both factors reaches every bit.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// The length of `key` is a multiple of 8.
#[inline(always)]
pub(crate) fn hash(key: &[u8]) -> u64 {
    let (words, _) = key.as_chunks::<8>();
    let (pairs, odd) = words.as_chunks::<2>();
    let mixed = pairs.iter().fold(SEEDS[0], |hash, [a, b]| {
        fold(hash ^ u64::from_le_bytes(*a), SEEDS[1] ^ u64::from_le_bytes(*b))
    });
    fold(mixed ^ odd.first().map_or(0, |&word| u64::from_le_bytes(word)), SEEDS[2])
}
