//! Hashes that stand for states. A collision can lose a solution, but never makes a wrong one.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A random word for each byte.
pub(super) static NOISE: [u64; 256] = {
    let mut noise = [0; 256];
    let mut at = 0;
    while at < noise.len() {
        noise[at] = scatter(scatter(scatter(at as u64 + 1)));
        at += 1;
    }
    noise
};

pub(super) const fn scatter(number: u64) -> u64 {
    let product = (number ^ number >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}

/// For keys that are hashes already.
#[derive(Default)]
pub(super) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| scatter(hash ^ u64::from(byte)));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

pub(super) type Keyed<T> = HashMap<u64, T, BuildHasherDefault<Unhashed>>;
