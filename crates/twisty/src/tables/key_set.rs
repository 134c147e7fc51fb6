//! Numbers keys of one width in the order of their arrival. It compares whole keys, so it is exact.

use super::hash::hash;
use super::memory::prefetch;

/// A slot of the index holds eight bits of a key's hash, above its number plus one.
const NUMBER_BITS: u32 = 24;

/// Keys are kept in chunks of about this size. Larger ones leave more unused at the end, and one growing list would
/// leave the allocator a trail of holes. Smaller ones take more allocations.
const CHUNK_BYTES: usize = 16 << 10;

pub(crate) struct KeySet {
    width: usize,
    len: usize,
    chunks: Vec<Vec<u8>>,
    /// A chunk holds 2 to this power of keys.
    chunk_bits: u32,
    index: Vec<u32>,
}

impl KeySet {
    pub(crate) const MAX_LEN: usize = (1 << NUMBER_BITS) - 1;

    /// `width` is a multiple of 8.
    pub(crate) fn new(width: usize) -> Self {
        Self {
            width,
            len: 0,
            chunks: vec![Vec::new()],
            chunk_bits: (CHUNK_BYTES / width).max(1).ilog2(),
            index: vec![0; 8],
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn bytes(&self) -> usize {
        self.chunks.len() * self.chunks[0].capacity() + 4 * self.index.len()
    }

    pub(crate) fn key(&self, number: usize) -> &[u8] {
        let chunk = &self.chunks[number >> self.chunk_bits];
        let within = number & ((1 << self.chunk_bits) - 1);
        &chunk[within * self.width..][..self.width]
    }

    /// All keys in order, many at a time.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = &[u8]> {
        self.chunks.iter().map(Vec::as_slice)
    }

    pub(crate) fn prefetch(&self, hash: u64) {
        prefetch(&self.index, hash as usize & (self.index.len() - 1));
    }

    pub(crate) fn find(&self, key: &[u8]) -> Option<usize> {
        self.probe(key, hash(key)).ok()
    }

    /// The number of `key`, and whether it is new. The caller keeps the set below [`Self::MAX_LEN`].
    pub(crate) fn insert(&mut self, key: &[u8]) -> (usize, bool) {
        self.insert_hashed(key, hash(key))
    }

    #[inline]
    pub(crate) fn insert_hashed(&mut self, key: &[u8], hash: u64) -> (usize, bool) {
        let slot = match self.probe(key, hash) {
            Ok(number) => return (number, false),
            Err(slot) => slot,
        };
        assert!(self.len < Self::MAX_LEN);
        let chunk = self.len >> self.chunk_bits;
        if chunk == self.chunks.len() {
            self.chunks.push(Vec::with_capacity(self.width << self.chunk_bits));
        }
        self.chunks[chunk].extend_from_slice(key);
        self.len += 1;
        self.index[slot] = tag(hash) | self.len as u32;
        // A fuller index has long runs to probe, and an emptier one takes more memory.
        if 3 * self.len > 2 * self.index.len() {
            self.double_index();
        }
        (self.len - 1, true)
    }

    /// The number of `key`, or else the empty slot where it belongs.
    #[inline(always)]
    fn probe(&self, key: &[u8], hash: u64) -> Result<usize, usize> {
        let mask = self.index.len() - 1;
        let mut slot = hash as usize & mask;
        while self.index[slot] != 0 {
            // If the tags differ, high bits remain, and then this is no key's number.
            let number = ((self.index[slot] ^ tag(hash)) as usize).wrapping_sub(1);
            if number < Self::MAX_LEN && are_equal(self.key(number), key) {
                return Ok(number);
            }
            slot = (slot + 1) & mask;
        }
        Err(slot)
    }

    fn double_index(&mut self) {
        let mask = 2 * self.index.len() - 1;
        self.index = vec![0; mask + 1];
        for (number, key) in self.chunks.iter().flat_map(|chunk| chunk.chunks_exact(self.width)).enumerate() {
            let hash = hash(key);
            let mut slot = hash as usize & mask;
            while self.index[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            self.index[slot] = tag(hash) | (number as u32 + 1);
        }
    }
}

/// Word by word, which spares the call that comparing byte slices would make.
#[inline(always)]
fn are_equal(own: &[u8], other: &[u8]) -> bool {
    let (own, _) = own.as_chunks::<8>();
    let (other, _) = other.as_chunks::<8>();
    own.iter().zip(other).all(|(own, other)| own == other)
}

fn tag(hash: u64) -> u32 {
    ((hash >> 32) as u32) << NUMBER_BITS
}
