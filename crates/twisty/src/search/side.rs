//! One side of the meeting: stored inner layers, from whose frontier sweeps start.
//!
//! Storing a state costs many times as much as sweeping past it, but spares the sweeps all its repeats. So
//! layers are stored while they are a small part of the work, or while repeats are common.

use std::sync::atomic::AtomicUsize;

use deosil_base::{Budget, Shard, Stop};
use serde::{Deserialize, Serialize};

use super::queue::{Watch, share_out};
use super::sweep::Scratch;
use crate::compile::Context;
use crate::space::Space;
use crate::sphere::Sphere;

/// Roots enough to keep any number of threads busy.
const ENOUGH_ROOTS: usize = 10_000;
/// A root should sweep no more states than this, since a checkpoint counts only whole roots.
pub(super) const MOST_WORK_A_ROOT: f64 = 3e8;
/// For a sweep of more states, the roots are put in exact order, which makes a cursor exact too.
const SORTED_FROM: f64 = if cfg!(test) { 300.0 } else { 1e10 };
/// Shards divide the first layer that has so many keys for each, or else the last that fits in so many bytes. All must
/// choose the same one, whatever their memory and tables. These numbers and the use of the hash are [`DIVISION`].
const KEYS_A_SHARD: usize = if cfg!(test) { 2 } else { 1000 };
const MOST_UNDIVIDED_BYTES: usize = 8 << 20;
pub(super) const DIVISION: &str = "1";

pub(super) struct Side {
    pub(super) sphere: Sphere,
    /// A shard whose part is still to be set apart.
    shard: Option<Shard>,
    is_full: bool,
}

/// The part of a sweep that is done: the roots at this depth whose hash, or for a list whose number, is below this.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Cursor {
    pub(super) depth: usize,
    pub(super) below: u64,
}

impl Side {
    /// With a shard, its sweeps leave out the other shards' roots, once there are enough to divide.
    pub(super) fn new(space: &Space, centres: &[Vec<u8>], shard: Option<Shard>) -> Self {
        Self { sphere: Sphere::new(space, centres), shard, is_full: false }
    }

    /// Where a sweep stands that has done so many roots. `None` if that is all.
    pub(super) fn cursor_at(&self, root: usize) -> Option<Cursor> {
        (root < self.roots())
            .then(|| Cursor { depth: self.sphere.depth(), below: self.sphere.frontier().hash_bound(root) })
    }

    /// The root from which to go on, if the cursor is one of this layer.
    pub(super) fn root_at(&self, cursor: Cursor) -> Option<usize> {
        (cursor.depth == self.sphere.depth()).then(|| self.sphere.frontier().count_below(cursor.below))
    }

    pub(super) fn roots(&self) -> usize {
        self.sphere.keys_at(self.sphere.depth())
    }

    /// About how many states a sweep out to `distance` visits.
    pub(super) fn work(&self, space: &Space, distance: usize) -> f64 {
        let length = distance.saturating_sub(self.sphere.depth());
        // A root bars fewer turns than a canonical sequence does, but more than none.
        self.roots() as f64
            * (space.turns.sequences(length) * space.turns.growth().powi(length as i32)).sqrt()
    }

    /// About how many different keys that sweep meets.
    pub(super) fn keys(&self, space: &Space, distance: usize) -> f64 {
        let length = distance.saturating_sub(self.sphere.depth()) as i32;
        let by_growth = self
            .sphere
            .growth()
            .filter(|_| self.roots() > 1000)
            .map(|growth| self.roots() as f64 * growth.max(1.0).powi(length));
        by_growth.unwrap_or(f64::INFINITY).min(self.work(space, distance))
    }

    /// Stores the layers that pay for a sweep out to `distance`, or else those up to `depth`. At least one turn is
    /// left to sweep.
    pub(super) fn prepare(
        &mut self,
        space: &Space,
        distance: usize,
        depth: Option<usize>,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        while !self.is_full
            && !self.sphere.is_exhausted()
            && self.sphere.depth() + 1 < distance
            && depth
                .map_or_else(|| self.is_worth_deepening(space, distance), |depth| self.sphere.depth() < depth)
        {
            // A shard that never reached the divided layer would search everything. The program's own allowance covers it.
            let most_bytes =
                if self.shard.is_some() { most_bytes.max(2 * MOST_UNDIVIDED_BYTES) } else { most_bytes };
            // The frontier's copy is counted beforehand, since a sweep cannot do without it.
            let added = self.keys(space, self.sphere.depth() + 1)
                * (Sphere::bytes_per_key(space) + space.kernel.key_width as f64);
            self.is_full = self.sphere.bytes() as f64 + added > most_bytes as f64;
            match if self.is_full { Ok(()) } else { self.sphere.deepen(space, most_bytes, budget) } {
                Err(Stop::Memory) => self.is_full = true,
                other => other?,
            }
            if let Some(shard) = self.shard.filter(|&shard| self.is_divided_here(space, shard)) {
                // The high bits order a sweep, and the low ones place a key in its set.
                self.sphere.narrow(|hash| shard.owns((hash >> 24) as u32 as usize));
                self.shard = None;
            }
        }
        if self.work(space, distance) * space.slowness() > SORTED_FROM {
            self.sphere.sort_frontier();
        }
        Ok(())
    }

    fn is_divided_here(&self, space: &Space, shard: Shard) -> bool {
        let (depth, width) = (self.sphere.depth(), space.kernel.key_width);
        let stored: usize = (0..=depth).map(|depth| self.sphere.keys_at(depth)).sum();
        let next = self.roots().pow(2) / self.sphere.keys_at(depth.saturating_sub(1)).max(1);
        let is_last = (stored + next) * (2 * width + 16) > MOST_UNDIVIDED_BYTES;
        depth > 0 && (is_last || self.roots() >= KEYS_A_SHARD * shard.count())
    }

    fn is_worth_deepening(&self, space: &Space, distance: usize) -> bool {
        let length = (distance - self.sphere.depth()) as i32;
        let new_share = self.sphere.growth().map_or(1.0, |growth| growth / space.turns.growth());
        let is_small_part = self.work(space, self.sphere.depth() + 1) * 40.0 <= self.work(space, distance);
        self.roots() < 8
            || self.shard.is_some()
            || self.work(space, distance) * space.slowness() > MOST_WORK_A_ROOT * self.roots() as f64
            || is_small_part && (self.roots() < ENOUGH_ROOTS || new_share < 0.97)
            || new_share.powi(length) < 0.3
    }

    /// Calls `sweep` on all threads, with each root from `next` on and its context, as [`share_out`] does.
    pub(super) fn each_root<E: From<Stop> + Send>(
        &self,
        space: &Space,
        distance: usize,
        next: &AtomicUsize,
        budget: &Budget,
        watch: &Watch<'_, E>,
        sweep: impl Fn(&[u8], Context, &mut Scratch) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let frontier = self.sphere.frontier();
        share_out(self.roots(), self.work(space, distance), next, budget, watch, |root, state, scratch| {
            space.kernel.unfold(frontier.key(root), state);
            sweep(state, Context::after_any(frontier.last_turn(root)), scratch)
        })
    }
}
