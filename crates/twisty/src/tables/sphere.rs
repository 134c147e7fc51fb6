//! Breadth-first search that keeps every state it meets, exactly, and one of each symmetric class.
//!
//! States are spread over shards by their hash. Threads gather new states for each shard and hand them over
//! in batches, so a lock is taken rarely and the batch's cache misses overlap.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use deosil_base::{Budget, Stop};

use super::KeySet;
use crate::compile::{Context, Space};
use crate::kernel::{Keys, hash};

const SHARD_BITS: u32 = 8;
/// Bytes of keys that a thread gathers for one shard.
const BATCH_BYTES: usize = 1024;
/// Children for which it pays to wake the other threads.
const PARALLEL_WORK: usize = 4096;

/// The states of the outermost layer, each with the last turn of a shortest path to it.
#[derive(Default)]
pub(crate) struct Frontier {
    pub(crate) keys: Vec<u8>,
    pub(crate) last_turns: Vec<u16>,
}

struct Shard {
    keys: KeySet,
    /// For the states beyond the last whole layer but one.
    last_turns: Vec<u16>,
    /// Where each whole layer ends.
    layer_ends: Vec<u32>,
    /// The states, symmetric ones counted, that the keys beyond the last whole layer stand for.
    new_states: u64,
}

#[derive(Clone, Default)]
struct Batch {
    keys: Vec<u8>,
    /// For each key: its hash, its last turn, and the size of its class.
    notes: Vec<(u64, u16, u8)>,
}

pub(crate) struct Sphere {
    shards: Vec<Mutex<Shard>>,
    /// For each whole layer, its keys and the states that they stand for.
    sizes: Vec<(usize, u64)>,
    frontier: OnceLock<Frontier>,
    bytes: AtomicUsize,
}

impl Sphere {
    /// A sphere whose layer 0 is `centres`.
    pub(crate) fn new(space: &Space, centres: &[Vec<u8>]) -> Self {
        let shard = |_| {
            Mutex::new(Shard {
                keys: KeySet::new(space.kernel.key_width),
                last_turns: Vec::new(),
                layer_ends: Vec::new(),
                new_states: 0,
            })
        };
        let mut sphere = Self {
            shards: (0..1 << SHARD_BITS).map(shard).collect(),
            sizes: Vec::new(),
            frontier: OnceLock::new(),
            bytes: AtomicUsize::new(0),
        };
        let mut keys = Keys::default();
        centres.iter().for_each(|centre| space.push_key(centre, &mut keys));
        for (key, choice) in keys.bytes.chunks_exact(space.kernel.key_width).zip(&keys.choices) {
            let notes =
                vec![(hash(key), Context::NO_TURN, space.symmetries.len().max(1) as u8 / choice.ties)];
            sphere.hand_over(shard_of(hash(key)), &mut Batch { keys: key.to_vec(), notes });
        }
        sphere.close_layer();
        sphere
    }

    /// The distance of the outermost whole layer.
    pub(crate) fn depth(&self) -> usize {
        self.sizes.len() - 1
    }

    pub(crate) fn keys_at(&self, depth: usize) -> usize {
        self.sizes[depth].0
    }

    pub(crate) fn states_at(&self, depth: usize) -> u64 {
        self.sizes[depth].1
    }

    /// Whether the outermost layer is empty, so that every reachable state is in the sphere.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.keys_at(self.depth()) == 0
    }

    /// By what factor the outermost layer has more keys than the one before.
    pub(crate) fn growth(&self) -> Option<f64> {
        Some(self.keys_at(self.depth()) as f64 / self.keys_at(self.depth().checked_sub(1)?).max(1) as f64)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
            + self.frontier.get().map_or(0, |frontier| frontier.keys.len() + 2 * frontier.last_turns.len())
    }

    /// About how many bytes each further key takes.
    pub(crate) fn bytes_per_key(space: &Space) -> f64 {
        space.kernel.key_width as f64 + 13.0
    }

    pub(crate) fn frontier(&self) -> &Frontier {
        self.frontier.get_or_init(|| {
            let mut frontier = Frontier::default();
            self.each_key(self.depth(), |key| {
                if frontier.keys.is_empty() {
                    frontier.keys.reserve_exact(self.keys_at(self.depth()) * key.len());
                }
                frontier.keys.extend_from_slice(key);
            });
            for shard in 0..self.shards.len() {
                let shard = self.lock(shard);
                frontier.last_turns.extend_from_slice(&shard.last_turns[..shard.layer(self.depth()).len()]);
            }
            frontier
        })
    }

    pub(crate) fn each_key(&self, depth: usize, mut visit: impl FnMut(&[u8])) {
        for shard in 0..self.shards.len() {
            let shard = self.lock(shard);
            shard.layer(depth).for_each(|number| visit(shard.keys.key(number)));
        }
    }

    /// Any numbering of the keys from 0.
    pub(crate) fn nth_key(&self, mut number: usize) -> Option<Vec<u8>> {
        (0..self.shards.len()).map(|shard| self.lock(shard)).find_map(|shard| {
            match number.checked_sub(shard.keys.len()) {
                Some(rest) => {
                    number = rest;
                    None
                }
                None => Some(shard.keys.key(number).to_vec()),
            }
        })
    }

    pub(crate) fn depth_of(&self, key: &[u8]) -> Option<usize> {
        let shard = self.lock(shard_of(hash(key)));
        let number = shard.keys.find(key)?;
        Some(shard.layer_ends.partition_point(|&end| end as usize <= number))
    }

    /// Adds a layer, within `most_bytes`. If it is stopped, calling it again goes on with that layer.
    pub(crate) fn deepen(&mut self, space: &Space, most_bytes: usize, budget: &Budget) -> Result<(), Stop> {
        let (key_width, parents) = (space.kernel.key_width, self.keys_at(self.depth()));
        if self.frontier.get().is_none() && self.bytes() + parents * (key_width + 2) > most_bytes {
            return Err(Stop::Memory);
        }
        let frontier = self.frontier();
        let chunk = (PARALLEL_WORK * 16 / key_width / space.turns.len().max(1)).max(1);
        let next = AtomicUsize::new(0);
        let work = || {
            let mut batches = vec![Batch::default(); self.shards.len()];
            let (mut state, mut keys) = (Vec::new(), Keys::default());
            for first in std::iter::repeat_with(|| next.fetch_add(chunk, Ordering::Relaxed))
                .take_while(|&first| first < parents)
            {
                budget.check()?;
                if self.bytes() > most_bytes {
                    return Err(Stop::Memory);
                }
                for parent in first..parents.min(first + chunk) {
                    space.kernel.unfold(&frontier.keys[parent * key_width..][..key_width], &mut state);
                    self.gather_children(space, &state, frontier.last_turns[parent], &mut keys, &mut batches);
                }
            }
            batches
                .iter_mut()
                .enumerate()
                .filter(|(_, batch)| !batch.keys.is_empty())
                .for_each(|(shard, batch)| self.hand_over(shard, batch));
            Ok(())
        };
        if parents * space.turns.len() < PARALLEL_WORK { work() } else { budget.on_every_thread(work) }?;
        if self.bytes() > most_bytes {
            return Err(Stop::Memory);
        }
        self.close_layer();
        Ok(())
    }

    fn gather_children(
        &self,
        space: &Space,
        state: &[u8],
        last_turn: u16,
        keys: &mut Keys,
        batches: &mut [Batch],
    ) {
        let key_width = space.kernel.key_width;
        keys.clear();
        space.kernel.keys(state, &space.shuffles, 0..space.turns.len(), keys);
        for (turn, _) in space
            .turns
            .following(Context::after_any(last_turn))
            .filter(|&(turn, _)| space.allows(state, turn))
        {
            let (key, choice) = (&keys.bytes[turn * key_width..][..key_width], keys.choices[turn]);
            let (turn, class) = match space.symmetries.get(usize::from(choice.symmetry)) {
                Some(symmetry) => (symmetry.turns[turn], space.symmetries.len() as u8 / choice.ties),
                None => (turn as u16, 1),
            };
            let hash = hash(key);
            let batch = &mut batches[shard_of(hash)];
            batch.keys.extend_from_slice(key);
            batch.notes.push((hash, turn, class));
            if batch.keys.len() >= BATCH_BYTES {
                self.hand_over(shard_of(hash), batch);
            }
        }
    }

    fn hand_over(&self, shard: usize, batch: &mut Batch) {
        let mut shard = self.lock(shard);
        let bytes_before = shard.bytes();
        if shard.keys.len() + batch.notes.len() > KeySet::MAX_LEN {
            // No budget is this large, so the layer is never taken for whole.
            self.bytes.fetch_max(usize::MAX / 2, Ordering::Relaxed);
            return;
        }
        batch.notes.iter().for_each(|&(hash, ..)| shard.keys.prefetch(hash));
        for (key, &(hash, last_turn, class)) in
            batch.keys.chunks_exact(batch.keys.len() / batch.notes.len()).zip(&batch.notes)
        {
            if shard.keys.insert_hashed(key, hash).1 {
                shard.last_turns.push(last_turn);
                shard.new_states += u64::from(class);
            }
        }
        self.bytes.fetch_add(shard.bytes() - bytes_before, Ordering::Relaxed);
        batch.keys.clear();
        batch.notes.clear();
    }

    fn close_layer(&mut self) {
        let (depth, mut size) = (self.sizes.len(), (0, 0));
        for shard in 0..self.shards.len() {
            let mut shard = self.lock(shard);
            let (end, outdated) =
                (shard.keys.len() as u32, depth.checked_sub(1).map_or(0, |before| shard.layer(before).len()));
            shard.layer_ends.push(end);
            shard.last_turns.drain(..outdated);
            size = (size.0 + shard.layer(depth).len(), size.1 + std::mem::take(&mut shard.new_states));
        }
        self.sizes.push(size);
        self.frontier = OnceLock::new();
    }

    fn lock(&self, shard: usize) -> MutexGuard<'_, Shard> {
        self.shards[shard].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shard {
    fn layer(&self, depth: usize) -> std::ops::Range<usize> {
        depth.checked_sub(1).map_or(0, |before| self.layer_ends[before] as usize)
            ..self.layer_ends[depth] as usize
    }

    fn bytes(&self) -> usize {
        self.keys.bytes() + 2 * self.last_turns.capacity()
    }
}

fn shard_of(hash: u64) -> usize {
    (hash >> (64 - SHARD_BITS)) as usize
}
