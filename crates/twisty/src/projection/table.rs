//! The distance from the goal of each state of some coordinates, in a byte.

use deosil_base::Stop;

use super::fill::FAR;
use super::frame::{Values, members};
use super::index::{Index, Shape};
use crate::tables::{Huge, prefetch};

pub(crate) struct Table {
    pub(crate) shape: Shape,
    pub(super) index: Index,
    pub(super) distances: Huge<u8>,
    /// Distances from this one on are not told apart.
    pub(super) horizon: u8,
}

impl Table {
    pub(super) fn unfilled(shape: &Shape, index: Index, room: usize) -> Result<Self, Stop> {
        if index.entries() + index.bytes() > room {
            return Err(Stop::Memory);
        }
        Ok(Self { shape: shape.clone(), distances: Huge::zeroed(index.entries())?, index, horizon: FAR })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.distances.len() + self.index.bytes()
    }

    /// The least cost of moves that bring its coordinates to the goal. It is the horizon if that is more, or none do.
    #[inline]
    pub(crate) fn distance(&self, values: Values) -> usize {
        self.distances[self.index.place(&values)].min(self.horizon).into()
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
        if all.iter().all(|item| read(item).1 >= self.horizon) {
            return;
        }
        let mut places = [0; 64];
        let mut kept = 0;
        for first in (0..all.len()).step_by(64) {
            let chunk = &all[first..all.len().min(first + 64)];
            for (place, item) in places.iter_mut().zip(chunk) {
                *place = self.index.place(read(item).0);
            }
            // Misses of the TLB overlap only if they are a few instructions apart.
            places[..chunk.len()].iter().for_each(|&place| prefetch(distances, place));
            let mut are_near = 0;
            for (at, (&place, item)) in places.iter().zip(chunk).enumerate() {
                are_near |= u64::from(distances[place].min(self.horizon) <= read(item).1) << at;
            }
            for at in members(are_near) {
                all[kept] = all[first + at];
                kept += 1;
            }
        }
        items.truncate(kept);
    }
}
