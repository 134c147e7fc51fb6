//! A *sphere* is a breadth-first search that keeps all its layers, exactly, with one key for each symmetric class.
//!
//! States are spread over bins by their hash. Threads gather new states for each bin and hand them over
//! in batches, so a lock is taken rarely and the batch's cache misses overlap.

mod image;

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use crate::compile::Context;
use crate::kernel::Keys;
use crate::space::Space;
use crate::tables::{Frontier, KeySet, hash};

/// There are 2 to this power of bins. With fewer, threads wait for each other's locks. With more, their batches take
/// more memory. A checkpoint holds the bins one by one, so it cannot change.
const BIN_BITS: u32 = 8;
/// Bytes of keys that a thread gathers for one bin. With fewer it takes locks more often, and with more the batches
/// leave the processor's cache.
const BATCH_BYTES: usize = 1024;
/// With fewer children, waking the other threads takes longer than they save.
const LEAST_PARALLEL_CHILDREN: usize = 4096;
/// A thread takes parents for about so many bytes of children at once. With fewer, threads contend for the queue. With
/// more, they overrun the time and the memory further.
const CHUNK_BYTES: usize = 64 << 10;
/// About what a key's place in the index and its last turn take. If it is too low, layers are begun that do not fit.
/// If it is too high, some are refused that would.
const OVERHEAD_BYTES_PER_KEY: f64 = 13.0;

struct Bin {
    keys: KeySet,
    /// For the keys of the outermost whole layer, and those beyond it.
    last_turns: Vec<u16>,
    /// Where each whole layer ends.
    layer_ends: Vec<u32>,
    /// The states, symmetric ones counted, that the keys beyond the last whole layer stand for.
    new_states: u64,
}

#[derive(Clone, Default)]
struct Batch {
    keys: Vec<u8>,
    entries: Vec<Entry>,
}

/// What goes with a key in a batch.
#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    last_turn: u16,
    /// How many symmetric states the key stands for.
    class_size: u8,
}

#[derive(Clone, Copy, Default)]
struct LayerSize {
    keys: usize,
    /// The states that they stand for.
    states: u64,
}

/// A layer of which only some keys were kept to go on from.
#[derive(Clone, Copy)]
struct Narrowed {
    depth: usize,
    kept: usize,
}

pub(crate) struct Sphere {
    bins: Vec<Mutex<Bin>>,
    /// For each whole layer.
    sizes: Vec<LayerSize>,
    key_width: usize,
    frontier: OnceLock<Frontier>,
    narrowed: Option<Narrowed>,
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
        for centre in centres {
            space.push_key(centre, &mut keys);
        }
        for (key, choice) in keys.bytes.chunks_exact(space.kernel.key_width).zip(&keys.choices) {
            let class_size = space.symmetries.len().max(1) as u8 / choice.ties;
            let entry = Entry { hash: hash(key), last_turn: Context::NO_TURN, class_size };
            sphere.hand_over(bin_of(entry.hash), &mut Batch { keys: key.to_vec(), entries: vec![entry] });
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
        match self.narrowed {
            Some(narrowed) if narrowed.depth == depth => narrowed.kept,
            _ => self.sizes[depth].keys,
        }
    }

    pub(crate) fn states_at(&self, depth: usize) -> u64 {
        self.sizes[depth].states
    }

    /// Whether the outermost layer is empty, so that every reachable state is in the sphere.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.keys_at(self.depth()) == 0
    }

    /// By what factor the outermost layer has more keys than the one before.
    pub(crate) fn growth(&self) -> Option<f64> {
        let before = self.keys_at(self.depth().checked_sub(1)?);
        Some(self.sizes[self.depth()].keys as f64 / before.max(1) as f64)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed) + self.frontier.get().map_or(0, Frontier::bytes)
    }

    /// About how many bytes each further key takes.
    pub(crate) fn bytes_per_key(space: &Space) -> f64 {
        space.kernel.key_width as f64 + OVERHEAD_BYTES_PER_KEY
    }

    pub(crate) fn frontier(&self) -> &Frontier {
        self.frontier.get_or_init(|| {
            let count = self.keys_at(self.depth());
            let mut keys = Vec::with_capacity(count * self.key_width);
            let mut last_turns = Vec::with_capacity(count);
            self.each_key(self.depth(), |key| keys.extend_from_slice(key));
            for bin in &self.bins {
                let bin = bin.lock();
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
        self.narrowed = Some(Narrowed { depth: self.depth(), kept: self.frontier().len() });
        self.parents_done = AtomicUsize::new(0);
    }

    pub(crate) fn is_narrowed(&self) -> bool {
        self.narrowed.is_some()
    }

    pub(crate) fn each_key(&self, depth: usize, mut visit: impl FnMut(&[u8])) {
        for bin in &self.bins {
            let bin = bin.lock();
            for number in bin.layer(depth) {
                visit(bin.keys.key(number));
            }
        }
    }

    /// Any numbering of the keys from 0.
    pub(crate) fn nth_key(&self, mut number: usize) -> Option<Vec<u8>> {
        for bin in &self.bins {
            let bin = bin.lock();
            if number < bin.keys.len() {
                return Some(bin.keys.key(number).to_vec());
            }
            number -= bin.keys.len();
        }
        None
    }

    pub(crate) fn depth_of(&self, key: &[u8]) -> Option<usize> {
        let bin = self.bins[bin_of(hash(key))].lock();
        let number = bin.keys.find(key)?;
        Some(bin.layer_ends.partition_point(|&end| end as usize <= number))
    }

    /// Adds a layer, within `most_bytes`. If it is stopped, calling it again goes on with that layer.
    pub(crate) fn deepen(&mut self, space: &Space, most_bytes: usize, budget: &Budget) -> Result<(), Stop> {
        let key_width = space.kernel.key_width;
        let parents = self.keys_at(self.depth());
        // The frontier copies each key, with two bytes for its last turn.
        if self.frontier.get().is_none() && self.bytes() + parents * (key_width + 2) > most_bytes {
            return Err(Stop::Memory);
        }
        let frontier = self.frontier();
        let chunk = (CHUNK_BYTES / key_width / space.turns.len().max(1)).max(1);
        let work = || {
            let mut batches = vec![Batch::default(); self.bins.len()];
            let mut state = Vec::new();
            let mut keys = Keys::default();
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
            for (bin, batch) in batches.iter_mut().enumerate() {
                if !batch.keys.is_empty() {
                    self.hand_over(bin, batch);
                }
            }
            Ok::<(), Stop>(())
        };
        if parents * space.turns.len() < LEAST_PARALLEL_CHILDREN {
            work()?;
        } else {
            budget.on_every_thread(work)?;
        }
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
        for (turn, _) in space.turns.following(Context::after_any(last_turn)) {
            if !space.allows(state, turn) {
                continue;
            }
            let key = &keys.bytes[turn * key_width..][..key_width];
            let choice = keys.choices[turn];
            // The key may be that of a symmetric image, which the turn's own image leads to.
            let (last_turn, class_size) = match space.symmetries.get(usize::from(choice.symmetry)) {
                Some(symmetry) => (symmetry.turns[turn], space.symmetries.len() as u8 / choice.ties),
                None => (turn as u16, 1),
            };
            let hash = hash(key);
            let batch = &mut batches[bin_of(hash)];
            batch.keys.extend_from_slice(key);
            batch.entries.push(Entry { hash, last_turn, class_size });
            if batch.keys.len() >= BATCH_BYTES {
                self.hand_over(bin_of(hash), batch);
            }
        }
    }

    fn hand_over(&self, bin: usize, batch: &mut Batch) {
        let mut bin = self.bins[bin].lock();
        let bytes_before = bin.bytes();
        if bin.keys.len() + batch.entries.len() > KeySet::MAX_LEN {
            // No budget is this large, so the layer is never taken for whole.
            self.bytes.fetch_max(usize::MAX / 2, Ordering::Relaxed);
            return;
        }
        for entry in &batch.entries {
            bin.keys.prefetch(entry.hash);
        }
        for (key, entry) in batch.keys.chunks_exact(self.key_width).zip(&batch.entries) {
            let (_, is_new) = bin.keys.insert_hashed(key, entry.hash);
            if is_new {
                bin.last_turns.push(entry.last_turn);
                bin.new_states += u64::from(entry.class_size);
            }
        }
        self.bytes.fetch_add(bin.bytes() - bytes_before, Ordering::Relaxed);
        batch.keys.clear();
        batch.entries.clear();
    }

    /// Makes a whole layer of the keys that came since the last.
    fn close_layer(&mut self) {
        let depth = self.sizes.len();
        let mut size = LayerSize::default();
        for bin in &mut self.bins {
            let bin = bin.get_mut();
            if depth > 0 {
                let outdated = bin.layer(depth - 1).len();
                bin.last_turns.drain(..outdated);
            }
            bin.layer_ends.push(bin.keys.len() as u32);
            size.keys += bin.layer(depth).len();
            size.states += std::mem::take(&mut bin.new_states);
        }
        self.sizes.push(size);
        self.frontier = OnceLock::new();
        self.parents_done = AtomicUsize::new(0);
    }
}

impl Bin {
    /// The numbers of a whole layer's keys.
    fn layer(&self, depth: usize) -> Range<usize> {
        let start = if depth == 0 { 0 } else { self.layer_ends[depth - 1] };
        start as usize..self.layer_ends[depth] as usize
    }

    fn bytes(&self) -> usize {
        self.keys.bytes() + 2 * self.last_turns.capacity()
    }
}

fn bin_of(hash: u64) -> usize {
    (hash >> (64 - BIN_BITS)) as usize
}
