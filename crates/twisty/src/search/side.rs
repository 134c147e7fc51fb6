//! One side of the meeting: stored inner layers, from whose frontier sweeps start.
//!
//! Storing a state costs many times as much as sweeping past it, but spares the sweeps all its repeats. So
//! layers are stored while they are a small part of the work, or while repeats are common.

use std::sync::atomic::{AtomicUsize, Ordering};

use deosil_base::{Budget, Stop};

use super::sweep::Scratch;
use crate::compile::{Context, Space};
use crate::tables::Sphere;

/// Roots enough to keep any number of threads busy.
const ENOUGH_ROOTS: usize = 10_000;
/// States that a thread sweeps between looks at the clock and the queue.
const CHUNK: f64 = 4096.0;

pub(super) struct Side {
    pub(super) sphere: Sphere,
    is_full: bool,
}

impl Side {
    pub(super) fn new(space: &Space, centres: &[Vec<u8>]) -> Self {
        Self { sphere: Sphere::new(space, centres), is_full: false }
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

    /// Stores the layers that pay for a sweep out to `distance`. At least one turn is left to sweep.
    pub(super) fn prepare(
        &mut self,
        space: &Space,
        distance: usize,
        most_bytes: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        while !self.is_full
            && !self.sphere.is_exhausted()
            && self.sphere.depth() + 1 < distance
            && self.is_worth_deepening(space, distance)
        {
            // The frontier's copy is counted beforehand, since a sweep cannot do without it.
            let added = self.keys(space, self.sphere.depth() + 1)
                * (Sphere::bytes_per_key(space) + space.kernel.key_width as f64);
            self.is_full = self.sphere.bytes() as f64 + added > most_bytes as f64;
            match if self.is_full { Ok(()) } else { self.sphere.deepen(space, most_bytes, budget) } {
                Err(Stop::Memory) => self.is_full = true,
                other => other?,
            }
        }
        Ok(())
    }

    fn is_worth_deepening(&self, space: &Space, distance: usize) -> bool {
        let length = (distance - self.sphere.depth()) as i32;
        let new_share = self.sphere.growth().map_or(1.0, |growth| growth / space.turns.growth());
        let is_small_part = self.work(space, self.sphere.depth() + 1) * 40.0 <= self.work(space, distance);
        self.roots() < 8
            || is_small_part && (self.roots() < ENOUGH_ROOTS || new_share < 0.97)
            || new_share.powi(length) < 0.3
    }

    /// Calls `sweep` on all threads, with each root from `next` on and its context. `next` counts the roots
    /// that were begun, and each of those is finished unless `sweep` fails.
    pub(super) fn each_root<E: From<Stop> + Send>(
        &self,
        space: &Space,
        distance: usize,
        next: &AtomicUsize,
        budget: &Budget,
        sweep: impl Fn(&[u8], Context, &mut Scratch) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let (frontier, key_width) = (self.sphere.frontier(), space.kernel.key_width);
        share_out(self.roots(), self.work(space, distance), next, budget, |root, state, scratch| {
            space.kernel.unfold(&frontier.keys[root * key_width..][..key_width], state);
            sweep(state, Context::after_any(frontier.last_turns[root]), scratch)
        })
    }
}

/// Shares `tasks`, which sweep `work` states in all, among the threads. Each has a buffer for a state.
pub(super) fn share_out<E: From<Stop> + Send>(
    tasks: usize,
    work: f64,
    next: &AtomicUsize,
    budget: &Budget,
    task: impl Fn(usize, &mut Vec<u8>, &mut Scratch) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let chunk = ((CHUNK * tasks as f64 / work.max(1.0)) as usize).clamp(1, CHUNK as usize);
    let drain = || {
        let (mut state, mut scratch) = (Vec::new(), Scratch::default());
        loop {
            budget.check()?;
            let first = next.fetch_add(chunk, Ordering::Relaxed);
            if first >= tasks {
                return Ok(());
            }
            (first..tasks.min(first + chunk)).try_for_each(|at| task(at, &mut state, &mut scratch))?;
        }
    };
    if work < 4.0 * CHUNK { drain() } else { budget.on_every_thread(drain) }
}
