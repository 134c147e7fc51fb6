//! The distance from the goal of each state of some coordinates, in a byte.

use deosil_base::Stop;

use super::frame::{Values, members};
use super::index::{Index, Shape};
use crate::tables::{Huge, prefetch};

/// A larger table is taken not to fit in the processor's cache, and its entries are prefetched.
const CACHED_BYTES: usize = 2 << 20;

pub(crate) struct Table {
    pub(crate) shape: Shape,
    pub(super) index: Index,
    pub(super) distances: Huge<u8>,
}

impl Table {
    pub(super) fn unfilled(shape: &Shape, index: Index, room: usize) -> Result<Self, Stop> {
        if index.entries() + index.bytes() > room {
            return Err(Stop::Memory);
        }
        Ok(Self { shape: shape.clone(), distances: Huge::zeroed(index.entries())?, index })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.distances.len() + self.index.bytes()
    }

    /// The least cost of moves that bring its coordinates to the goal. It is 255 if that is more, or none do.
    #[inline]
    pub(crate) fn distance(&self, values: Values) -> usize {
        self.distances[self.index.place(&values)].into()
    }

    /// Keeps those `items` that are near enough. `read` gives an item's values, and the most that its distance may be.
    ///
    /// Among the lookups no branch and no store's address depends on an entry, so their misses of the cache overlap.
    #[inline]
    pub(crate) fn retain_near<Item: Copy>(
        &self,
        items: &mut Vec<Item>,
        read: impl Fn(&Item) -> (&Values, u8),
    ) {
        let (distances, all) = (&self.distances[..], &mut items[..]);
        if distances.len() > CACHED_BYTES {
            for item in &*all {
                prefetch(distances, self.index.place(read(item).0));
            }
        }
        let mut kept = 0;
        for first in (0..all.len()).step_by(64) {
            let mut are_near = 0;
            for (at, item) in all[first..all.len().min(first + 64)].iter().enumerate() {
                let (values, most) = read(item);
                are_near |= u64::from(distances[self.index.place(values)] <= most) << at;
            }
            for at in members(are_near) {
                all[kept] = all[first + at];
                kept += 1;
            }
        }
        items.truncate(kept);
    }
}
