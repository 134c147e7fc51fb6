//! Names for content, the same on every machine and in every release.

use xxhash_rust::xxh3::Xxh3Default;

/// Gathers content, and gives its 128-bit XXH3 hash. It tells problems apart, but is no guard against forgery.
#[derive(Clone)]
pub struct Fingerprint(Xxh3Default);

impl Fingerprint {
    /// Begins with the kind of thing that is described.
    pub fn of(kind: &str) -> Self {
        let mut fingerprint = Self(Xxh3Default::new());
        fingerprint.bytes(kind);
        fingerprint
    }

    /// Adds a text or other bytes.
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(bytes.as_ref());
        self.numbers([bytes.as_ref().len()])
    }

    /// Adds a list of numbers.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = usize>) -> &mut Self {
        let mut count = 0u64;
        for number in numbers {
            self.0.update(&(number as u64).to_le_bytes());
            count += 1;
        }
        self.0.update(&count.to_le_bytes());
        self
    }

    /// The hash, as 32 hexadecimal digits.
    pub fn finish(&self) -> String {
        format!("{:032x}", self.0.digest128())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_of_parts_count() {
        let of = |first: &str, second: &str| Fingerprint::of("test").bytes(first).bytes(second).finish();
        assert_ne!(of("ab", "c"), of("a", "bc"));
        assert_eq!(of("ab", "c"), of("ab", "c"));
    }
}
