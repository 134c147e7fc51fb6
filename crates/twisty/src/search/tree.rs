//! The search tree from the start or from the goals. Its inner layers are stored, and the rest is swept.
//!
//! The states of the outermost stored layer are the *roots* of the sweeps. Storing a state costs many times as much as
//! sweeping past it, but spares the sweeps all its repeats. So layers are stored while they are a small part of the
//! work, or while repeats are common.

use std::sync::atomic::AtomicUsize;

use deosil_base::{Budget, Shard, Stop};
use serde::{Deserialize, Serialize};

use super::queue::{Queue, Watch};
use super::sweep::Scratch;
use crate::compile::Context;
use crate::space::Space;
use crate::sphere::Sphere;
use crate::tuning::Tuning;

/// With fewer roots a further layer is always stored. It costs next to nothing, and threads would stand idle.
const LEAST_ROOTS: usize = 8;
/// Roots enough to keep any number of threads busy. More are stored only to remove repeats.
const ENOUGH_ROOTS: usize = 10_000;
/// A root should sweep no more states than this, since a checkpoint counts only whole roots. A lower limit loses less
/// at a kill, but needs more stored layers.
pub(super) const MOST_STATES_A_ROOT: f64 = 3e8;
/// A layer is cheap to store if the sweep has so many times its states. With a lower ratio, storing becomes a large
/// part of the time. With a higher one, more repeats are swept.
const CHEAP_LAYER_RATIO: f64 = 40.0;
/// A cheap layer is stored if less than this part of the last layer was new. Nearer to 1, memory goes to layers that
/// remove next to nothing.
const MOST_NEW_IN_A_LAYER: f64 = 0.97;
/// Any layer is stored if less than this part of the whole sweep would be new. The higher it is, the more the search
/// becomes breadth-first, with fewer repeats but a higher cost for each state.
const MOST_NEW_IN_A_SWEEP: f64 = 0.3;
/// No sweep is longer than this. Only sequences that hardly multiply would allow it, and then the stored layers are
/// small, and are what shows that there are no more states. With a higher limit, that proof comes later.
const LONGEST_SWEEP: usize = 32;
/// The growth of a layer with no more keys than this says too little about the next. With a higher limit, more filters
/// are sized for all their repeats.
const UNTELLING_ROOTS: usize = 1000;

/// Shards divide the first layer that has [`Tuning::keys_per_shard`] for each, or else the last that fits in so many
/// bytes. More would divide more evenly among very many shards, but every shard must afford it.
const MOST_UNDIVIDED_BYTES: usize = 8 << 20;
/// What that rule counts for a key beside its two copies. It is fixed, so that it never follows the real tables.
const UNDIVIDED_OVERHEAD_BYTES: usize = 16;
/// A root's shard is told by the 32 bits of its hash from here up. The highest bits order a sweep, and the low ones
/// place a key in its set.
const SHARD_HASH_SHIFT: u32 = 24;
/// All shards must divide in the same way, whatever their memory and tables. Raise this if that way changes.
pub(super) const DIVISION_VERSION: &str = "1";

pub(super) struct Tree {
    pub(super) sphere: Sphere,
    /// A shard whose part is still to be set apart.
    shard: Option<Shard>,
    is_full: bool,
    tuning: Tuning,
}

/// The part of a sweep that is done: the roots at this depth whose hash, or for a list whose number, is below this.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Cursor {
    pub(super) depth: usize,
    pub(super) below: u64,
}

impl Tree {
    /// With a shard, its sweeps leave out the other shards' roots, once there are enough to divide.
    pub(super) fn new(space: &Space, centres: &[Vec<u8>], shard: Option<Shard>, tuning: Tuning) -> Self {
        Self { sphere: Sphere::new(space, centres), shard, is_full: false, tuning }
    }

    /// Where a sweep stands that has done so many roots. `None` if that is all.
    pub(super) fn cursor_at(&self, root: usize) -> Option<Cursor> {
        if root >= self.roots() {
            return None;
        }
        Some(Cursor { depth: self.sphere.depth(), below: self.sphere.frontier().hash_bound(root) })
    }

    /// The root from which to go on, if the cursor is one of this layer.
    pub(super) fn root_at(&self, cursor: Cursor) -> Option<usize> {
        if cursor.depth != self.sphere.depth() {
            return None;
        }
        Some(self.sphere.frontier().count_below(cursor.below))
    }

    pub(super) fn roots(&self) -> usize {
        self.sphere.keys_at(self.sphere.depth())
    }

    /// About how many states a sweep out to `distance` visits.
    pub(super) fn sweep_states(&self, space: &Space, distance: usize) -> f64 {
        let length = distance.saturating_sub(self.sphere.depth());
        // A root bars fewer first turns than the middle of a canonical sequence does, but more than none. So this
        // takes the geometric mean of the two.
        let with_none_barred = space.turns.sequences(length);
        let with_all_barred = space.turns.growth().powi(length as i32);
        self.roots() as f64 * (with_none_barred * with_all_barred).sqrt()
    }

    /// About how many different keys that sweep meets.
    pub(super) fn sweep_keys(&self, space: &Space, distance: usize) -> f64 {
        let length = distance.saturating_sub(self.sphere.depth()) as i32;
        let by_growth = match self.sphere.growth() {
            Some(growth) if self.roots() > UNTELLING_ROOTS => {
                self.roots() as f64 * growth.max(1.0).powi(length)
            }
            _ => f64::INFINITY,
        };
        by_growth.min(self.sweep_states(space, distance))
    }

    /// Stores the layers up to `depth`, or without one those that pay for a sweep out to `distance`. At least one turn
    /// is left to sweep.
    pub(super) fn prepare(
        &mut self,
        space: &Space,
        distance: usize,
        depth: Option<usize>,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        while !self.is_full && !self.sphere.is_exhausted() && self.sphere.depth() + 1 < distance {
            let is_wanted = match depth {
                Some(depth) => self.sphere.depth() < depth,
                None => self.is_worth_deepening(space, distance),
            };
            if !is_wanted {
                break;
            }
            self.store_layer(space, most_bytes, budget)?;
            if let Some(shard) = self.shard
                && self.is_divided_here(space, shard)
            {
                self.sphere.narrow(|hash| shard.owns((hash >> SHARD_HASH_SHIFT) as u32 as usize));
                self.shard = None;
            }
        }
        if self.sweep_states(space, distance) * space.slowness() > self.tuning.sorted_from {
            self.sphere.sort_frontier();
        }
        Ok(())
    }

    /// Stores one more layer, or else notes that the tree is full.
    fn store_layer(&mut self, space: &Space, mut most_bytes: usize, budget: &Budget) -> Result<(), Stop> {
        if self.shard.is_some() {
            // A shard that never reached the divided layer would search everything, so for that it may exceed its
            // budget. The program's own allowance covers it.
            most_bytes = most_bytes.max(2 * MOST_UNDIVIDED_BYTES);
        }
        // The frontier's copy of each key is counted beforehand, since a sweep cannot do without it.
        let bytes_per_key = Sphere::bytes_per_key(space) + space.kernel.key_width as f64;
        let added = self.sweep_keys(space, self.sphere.depth() + 1) * bytes_per_key;
        if self.sphere.bytes() as f64 + added > most_bytes as f64 {
            self.is_full = true;
            return Ok(());
        }
        match self.sphere.deepen(space, most_bytes, budget) {
            Err(Stop::Memory) => self.is_full = true,
            other => other?,
        }
        Ok(())
    }

    fn is_divided_here(&self, space: &Space, shard: Shard) -> bool {
        let depth = self.sphere.depth();
        let stored_keys: usize = (0..=depth).map(|depth| self.sphere.keys_at(depth)).sum();
        // The square needs more than 32 bits.
        let next_keys =
            (self.roots() as u64).pow(2) / self.sphere.keys_at(depth.saturating_sub(1)).max(1) as u64;
        let bytes_per_key = (2 * space.kernel.key_width + UNDIVIDED_OVERHEAD_BYTES) as u64;
        let is_last = (stored_keys as u64 + next_keys) * bytes_per_key > MOST_UNDIVIDED_BYTES as u64;
        depth > 0 && (is_last || self.roots() >= self.tuning.keys_per_shard * shard.count())
    }

    fn is_worth_deepening(&self, space: &Space, distance: usize) -> bool {
        if self.roots() < LEAST_ROOTS
            || self.shard.is_some()
            || distance > self.sphere.depth() + LONGEST_SWEEP
        {
            return true;
        }
        let states = self.sweep_states(space, distance);
        if states * space.slowness() > MOST_STATES_A_ROOT * self.roots() as f64 {
            return true;
        }
        // The part of the last layer's states that were no repeats.
        let new_part = self.sphere.growth().map_or(1.0, |growth| growth / space.turns.growth());
        let is_cheap = self.sweep_states(space, self.sphere.depth() + 1) * CHEAP_LAYER_RATIO <= states;
        if is_cheap && (self.roots() < ENOUGH_ROOTS || new_part < MOST_NEW_IN_A_LAYER) {
            return true;
        }
        new_part.powi((distance - self.sphere.depth()) as i32) < MOST_NEW_IN_A_SWEEP
    }

    /// Calls `sweep` on all threads, with each root from `next` on and its context, as [`Queue::run`] does.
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
        let queue = Queue { tasks: self.roots(), states: self.sweep_states(space, distance), next };
        queue.run(&self.tuning, budget, watch, |root, state, scratch| {
            space.kernel.unfold(frontier.key(root), state);
            sweep(state, Context::after_any(frontier.last_turn(root)), scratch)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Layout;
    use crate::model::{Metric, Puzzle};
    use crate::testing::tunings;

    #[test]
    fn shards_divide_even_with_no_memory() {
        for (name, count) in [("3x3x3", 64), ("megaminx", 10_000), ("topspin", 10_000), ("7x7x7", 10_000)] {
            let puzzle = Puzzle::builtin(name).unwrap();
            let space = Space::new(&puzzle, Layout::new(&puzzle, puzzle.goal()), Metric::Step).unwrap();
            for tuning in tunings() {
                let mut tree =
                    Tree::new(&space, &[space.pack(puzzle.goal())], Shard::new(1, count).ok(), tuning);
                tree.prepare(&space, 40, None, 0, &Budget::default()).unwrap();
                assert!(tree.sphere.is_narrowed(), "{name}");
            }
        }
    }
}
