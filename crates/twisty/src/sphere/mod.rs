//! Breadth-first search that keeps every state it meets, exactly, and one of each symmetric class.
//!
//! States are spread over bins by their hash. Threads gather new states for each bin and hand them over
//! in batches, so a lock is taken rarely and the batch's cache misses overlap.

mod image;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use deosil_base::{Budget, Stop};

use crate::compile::Context;
use crate::kernel::Keys;
use crate::space::Space;
use crate::tables::{Frontier, KeySet, hash};

const BIN_BITS: u32 = 8;
/// Bytes of keys that a thread gathers for one bin.
const BATCH_BYTES: usize = 1024;
/// Children for which it pays to wake the other threads.
const PARALLEL_WORK: usize = 4096;

struct Bin {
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
    bins: Vec<Mutex<Bin>>,
    /// For each whole layer, its keys and the states that they stand for.
    sizes: Vec<(usize, u64)>,
    key_width: usize,
    frontier: OnceLock<Frontier>,
    /// The depth at which only some keys were kept to go on from, and how many.
    narrowed: Option<(usize, usize)>,
    /// The parents in the frontier whose children are stored.
    parents_done: AtomicUsize,
    bytes: AtomicUsize,
}

impl Sphere {
    /// A sphere whose layer 0 is `centres`.
    pub(crate) fn new(space: &Space, centres: &[Vec<u8>]) -> Self {
        let bin = |_| {
            Mutex::new(Bin {
                keys: KeySet::new(space.kernel.key_width),
                last_turns: Vec::new(),
                layer_ends: Vec::new(),
                new_states: 0,
            })
        };
        let mut sphere = Self {
            bins: (0..1 << BIN_BITS).map(bin).collect(),
            sizes: Vec::new(),
            key_width: space.kernel.key_width,
            frontier: OnceLock::new(),
            narrowed: None,
            parents_done: AtomicUsize::new(0),
            bytes: AtomicUsize::new(0),
        };
        let mut keys = Keys::default();
        centres.iter().for_each(|centre| space.push_key(centre, &mut keys));
        for (key, choice) in keys.bytes.chunks_exact(space.kernel.key_width).zip(&keys.choices) {
            let notes =
                vec![(hash(key), Context::NO_TURN, space.symmetries.len().max(1) as u8 / choice.ties)];
            sphere.hand_over(bin_of(hash(key)), &mut Batch { keys: key.to_vec(), notes });
        }
        sphere.close_layer();
        sphere
    }

    /// The distance of the outermost whole layer.
    pub(crate) fn depth(&self) -> usize {
        self.sizes.len() - 1
    }

    /// The keys of a layer that the next one grows from.
    pub(crate) fn keys_at(&self, depth: usize) -> usize {
        self.narrowed.filter(|&(at, _)| at == depth).map_or(self.sizes[depth].0, |(_, kept)| kept)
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
        Some(self.sizes[self.depth()].0 as f64 / self.keys_at(self.depth().checked_sub(1)?).max(1) as f64)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed) + self.frontier.get().map_or(0, Frontier::bytes)
    }

    /// About how many bytes each further key takes.
    pub(crate) fn bytes_per_key(space: &Space) -> f64 {
        space.kernel.key_width as f64 + 13.0
    }

    pub(crate) fn frontier(&self) -> &Frontier {
        self.frontier.get_or_init(|| {
            let count = self.keys_at(self.depth());
            let (mut keys, mut last_turns) =
                (Vec::with_capacity(count * self.key_width), Vec::with_capacity(count));
            self.each_key(self.depth(), |key| keys.extend_from_slice(key));
            for bin in 0..self.bins.len() {
                let bin = self.lock(bin);
                last_turns.extend_from_slice(&bin.last_turns[..bin.layer(self.depth()).len()]);
            }
            Frontier::new(self.key_width, keys, last_turns, BIN_BITS)
        })
    }

    fn frontier_mut(&mut self) -> &mut Frontier {
        self.frontier();
        self.frontier.get_mut().expect("it was just made")
    }

    pub(crate) fn sort_frontier(&mut self) {
        if self.frontier_mut().sort() {
            self.parents_done = AtomicUsize::new(0);
        }
    }

    /// Goes on from only some states of the outermost layer. Later layers then hold what those lead to first.
    pub(crate) fn narrow(&mut self, keeps_hash: impl Fn(u64) -> bool) {
        self.frontier_mut().retain(keeps_hash);
        (self.narrowed, self.parents_done) =
            (Some((self.depth(), self.frontier().len())), AtomicUsize::new(0));
    }

    pub(crate) fn is_narrowed(&self) -> bool {
        self.narrowed.is_some()
    }

    pub(crate) fn each_key(&self, depth: usize, mut visit: impl FnMut(&[u8])) {
        for bin in 0..self.bins.len() {
            let bin = self.lock(bin);
            bin.layer(depth).for_each(|number| visit(bin.keys.key(number)));
        }
    }

    /// Any numbering of the keys from 0.
    pub(crate) fn nth_key(&self, mut number: usize) -> Option<Vec<u8>> {
        (0..self.bins.len()).map(|bin| self.lock(bin)).find_map(|bin| {
            match number.checked_sub(bin.keys.len()) {
                Some(rest) => {
                    number = rest;
                    None
                }
                None => Some(bin.keys.key(number).to_vec()),
            }
        })
    }

    pub(crate) fn depth_of(&self, key: &[u8]) -> Option<usize> {
        let bin = self.lock(bin_of(hash(key)));
        let number = bin.keys.find(key)?;
        Some(bin.layer_ends.partition_point(|&end| end as usize <= number))
    }

    /// Adds a layer, within `most_bytes`. If it is stopped, calling it again goes on with that layer.
    pub(crate) fn deepen(&mut self, space: &Space, most_bytes: usize, budget: &Budget) -> Result<(), Stop> {
        let (key_width, parents) = (space.kernel.key_width, self.keys_at(self.depth()));
        if self.frontier.get().is_none() && self.bytes() + parents * (key_width + 2) > most_bytes {
            return Err(Stop::Memory);
        }
        let frontier = self.frontier();
        let chunk = (PARALLEL_WORK * 16 / key_width / space.turns.len().max(1)).max(1);
        let work = || {
            let mut batches = vec![Batch::default(); self.bins.len()];
            let (mut state, mut keys) = (Vec::new(), Keys::default());
            while budget.check().is_ok() && self.bytes() <= most_bytes {
                let first = self.parents_done.fetch_add(chunk, Ordering::Relaxed);
                if first >= parents {
                    break;
                }
                for parent in first..parents.min(first + chunk) {
                    space.kernel.unfold(frontier.key(parent), &mut state);
                    self.gather_children(space, &state, frontier.last_turn(parent), &mut keys, &mut batches);
                }
            }
            batches
                .iter_mut()
                .enumerate()
                .filter(|(_, batch)| !batch.keys.is_empty())
                .for_each(|(bin, batch)| self.hand_over(bin, batch));
            Ok::<(), Stop>(())
        };
        if parents * space.turns.len() < PARALLEL_WORK { work() } else { budget.on_every_thread(work) }?;
        if self.bytes() > most_bytes {
            return Err(Stop::Memory);
        }
        if self.parents_done.load(Ordering::Relaxed) < parents {
            return Err(budget.check().err().unwrap_or(Stop::Time));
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
            let batch = &mut batches[bin_of(hash)];
            batch.keys.extend_from_slice(key);
            batch.notes.push((hash, turn, class));
            if batch.keys.len() >= BATCH_BYTES {
                self.hand_over(bin_of(hash), batch);
            }
        }
    }

    fn hand_over(&self, bin: usize, batch: &mut Batch) {
        let mut bin = self.lock(bin);
        let bytes_before = bin.bytes();
        if bin.keys.len() + batch.notes.len() > KeySet::MAX_LEN {
            // No budget is this large, so the layer is never taken for whole.
            self.bytes.fetch_max(usize::MAX / 2, Ordering::Relaxed);
            return;
        }
        batch.notes.iter().for_each(|&(hash, ..)| bin.keys.prefetch(hash));
        for (key, &(hash, last_turn, class)) in
            batch.keys.chunks_exact(batch.keys.len() / batch.notes.len()).zip(&batch.notes)
        {
            if bin.keys.insert_hashed(key, hash).1 {
                bin.last_turns.push(last_turn);
                bin.new_states += u64::from(class);
            }
        }
        self.bytes.fetch_add(bin.bytes() - bytes_before, Ordering::Relaxed);
        batch.keys.clear();
        batch.notes.clear();
    }

    fn close_layer(&mut self) {
        let (depth, mut size) = (self.sizes.len(), (0, 0));
        for bin in 0..self.bins.len() {
            let mut bin = self.lock(bin);
            let (end, outdated) =
                (bin.keys.len() as u32, depth.checked_sub(1).map_or(0, |before| bin.layer(before).len()));
            bin.layer_ends.push(end);
            bin.last_turns.drain(..outdated);
            size = (size.0 + bin.layer(depth).len(), size.1 + std::mem::take(&mut bin.new_states));
        }
        self.sizes.push(size);
        (self.frontier, self.parents_done) = (OnceLock::new(), AtomicUsize::new(0));
    }

    fn lock(&self, bin: usize) -> MutexGuard<'_, Bin> {
        self.bins[bin].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Bin {
    fn layer(&self, depth: usize) -> std::ops::Range<usize> {
        depth.checked_sub(1).map_or(0, |before| self.layer_ends[before] as usize)
            ..self.layer_ends[depth] as usize
    }

    fn bytes(&self) -> usize {
        self.keys.bytes() + 2 * self.last_turns.capacity()
    }
}

fn bin_of(hash: u64) -> usize {
    (hash >> (64 - BIN_BITS)) as usize
}
