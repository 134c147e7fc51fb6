//! The entries of a database, in two bits each.
//!
//! Nearly all states lie within a few turns of one distance. So an entry tells only four *levels* apart: the last two
//! layers that were filled, all that lies within them, and all beyond.

use deosil_base::Stop;

use super::estimate::Layers;
use super::index::Index;
use crate::tables::{Huge, prefetch};

pub(super) const LEVELS: usize = 4;
/// So many entries are asked for at once. With fewer, fewer misses overlap, and with more, less of the other work does.
pub(super) const BURST: usize = 64;

/// The low and the high bits of the levels of 64 entries.
pub(super) type Block = [u64; 2];
pub(super) const BLOCK_ENTRIES: usize = u64::BITS as usize;
/// A run lies in at most so many blocks.
pub(super) const RUN_BLOCKS: usize = 3;

/// What a stored row of so many entries takes. It is padded, so that all blocks of a run can be read at once.
pub(super) fn row_bytes(entries: usize) -> usize {
    (entries.div_ceil(BLOCK_ENTRIES) + RUN_BLOCKS - 1) * size_of::<Block>()
}

pub(crate) struct Database {
    pub(super) index: Index,
    pub(super) blocks: Huge<Block>,
    /// Those that were filled: at least two.
    pub(super) layers: Layers,
}

impl Database {
    /// Fails if it would take more than `most_bytes`.
    pub(super) fn unfilled(index: Index, most_bytes: usize) -> Result<Self, Stop> {
        let bytes = index.stored_rows.count.saturating_mul(row_bytes(index.width()));
        if bytes.saturating_add(index.bytes()) > most_bytes {
            return Err(Stop::Memory);
        }
        Ok(Self { index, blocks: Huge::zeroed(bytes / size_of::<Block>())?, layers: Layers(Vec::new()) })
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..]) + self.index.bytes()
    }

    /// The least distance of the states of each level.
    pub(super) fn bounds(&self) -> [usize; LEVELS] {
        let beyond = self.layers.0.len();
        [0, beyond - 2, beyond - 1, beyond]
    }

    pub(crate) fn least_left(&self) -> usize {
        self.layers.least_left()
    }
}

/// Starts loading some entries, in a loop that does nothing else. A prefetch that misses the TLB holds up all that comes
/// after it, so such misses overlap only if they are a few instructions apart.
#[inline]
pub(super) fn prefetch_levels(blocks: &[Block], places: impl Iterator<Item = usize>) {
    for place in places {
        prefetch(blocks, place / BLOCK_ENTRIES);
    }
}

#[inline]
pub(super) fn level(blocks: &[Block], place: usize) -> usize {
    let [low, high] = blocks[place / BLOCK_ENTRIES].map(|bits| bits >> (place % BLOCK_ENTRIES) & 1);
    (low + 2 * high) as usize
}
