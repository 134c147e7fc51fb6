//! Counts divisions without listing them.
//!
//! Cells are placed one by one. Only the frontier, those that still touch unplaced cells, matters for the future,
//! so all divisions that look alike there are counted as one state.

mod frontier;
mod state;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use deosil_base::wording::{counted, grouped};
use deosil_base::{Budget, Error, Result, Status, Stop};
use foldhash::HashMap;
use frontier::{MAX_WIDTH, Step};
use num_bigint::BigUint;
use state::{Key, Rules};

use crate::{Map, Request};

const MAX_COUNTED_CELLS: usize = 10_000;
/// States are spread over this many tables, so that threads seldom wait and each table grows by itself.
const SHARDS: usize = 256;
const BATCH: usize = 128;

/// The answer of [`count`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// `Exact`, `Impossible` for a count of 0, or `Unknown`.
    pub status: Status,
    /// The number of divisions, unless that is unknown.
    pub count: Option<BigUint>,
    /// Why there is no division, or no count.
    pub reason: Option<String>,
    /// Why the status is `Unknown`.
    pub stop: Option<Stop>,
}

/// Counts the divisions of `map` into `parts` connected parts of equal size. Parts have no names, and mirror
/// images count apart.
pub fn count(map: &Map, parts: usize, budget: &Budget) -> Result<Count> {
    Request::equal(parts).validate(map)?;
    let none = |reason| Count {
        status: Status::Impossible,
        count: Some(BigUint::ZERO),
        reason: Some(reason),
        stop: None,
    };
    if map.graph.has_weights() {
        return Err(Error::new("divisions are counted by cells, but this map has weights"));
    }
    if !map.cells().is_multiple_of(parts) || map.cells() == 0 {
        return Ok(none(format!(
            "{} cannot make {} of equal size",
            counted(map.cells(), "cell"),
            counted(parts, "part")
        )));
    }
    if map.cells() > MAX_COUNTED_CELLS {
        return Err(Error::new(format!("counting has a limit of {} cells", grouped(MAX_COUNTED_CELLS))));
    }
    let rules = Rules::new(map.cells() / parts, parts, map.grid.is_some());
    let steps = frontier::steps(map).filter(|steps| steps.iter().all(|step| rules.fits_key(step.kept.len()))).ok_or_else(|| {
        Error::new(format!("the map is too wide to count: the limit is {MAX_WIDTH} cells across, and less with many large parts"))
    })?;
    let result = match tally::<u64>(&steps, &rules, budget) {
        Err(Halt::Overflow) => tally::<BigUint>(&steps, &rules, budget),
        result => result,
    };
    Ok(match result {
        Ok(count) if count == BigUint::ZERO => none("an exhaustive count finds no division".to_owned()),
        Ok(count) => Count { status: Status::Exact, count: Some(count), reason: None, stop: None },
        Err(Halt::Stopped(stop, placed)) => {
            let reason = format!("{stop} after {} of {}", grouped(placed), counted(map.cells(), "cell"));
            Count { status: Status::Unknown, count: None, reason: Some(reason), stop: Some(stop) }
        }
        Err(Halt::Overflow) => unreachable!("a big integer overflowed"),
    })
}

enum Halt {
    /// With the number of cells that were placed.
    Stopped(Stop, usize),
    Overflow,
}

trait Number: Clone + Default + Send + From<u8> + Into<BigUint> {
    /// The bytes that it holds elsewhere, roughly.
    const HEAP: usize;
    fn add(&mut self, other: &Self) -> Result<(), Halt>;
}

impl Number for u64 {
    const HEAP: usize = 0;
    fn add(&mut self, other: &Self) -> Result<(), Halt> {
        self.checked_add(*other).map(|sum| *self = sum).ok_or(Halt::Overflow)
    }
}

impl Number for BigUint {
    const HEAP: usize = 64;
    fn add(&mut self, other: &Self) -> Result<(), Halt> {
        *self += other;
        Ok(())
    }
}

fn tally<N: Number>(steps: &[Step], rules: &Rules, budget: &Budget) -> Result<BigUint, Halt> {
    let empty = || (0..SHARDS).map(|_| Mutex::default()).collect::<Vec<Mutex<HashMap<Key, N>>>>();
    let take = |shard: &Mutex<HashMap<Key, N>>| {
        std::mem::take(&mut *shard.lock().unwrap_or_else(PoisonError::into_inner))
    };
    let bytes = |table: &HashMap<Key, N>| table.capacity() * (size_of::<(Key, N)>() * 8 / 7 + 2 + N::HEAP);
    let mut layer = vec![Mutex::new(HashMap::from_iter([(Key::default(), N::from(1))]))];
    let held = AtomicUsize::new(layer.iter_mut().flat_map(Mutex::get_mut).map(|table| bytes(table)).sum());
    for (placed, step) in steps.iter().enumerate() {
        let states: usize = layer.iter_mut().flat_map(Mutex::get_mut).map(|table| table.len()).sum();
        budget.report(|| format!("cell {} of {}, {}", placed + 1, steps.len(), counted(states, "state")));
        let next = empty();
        let flush = |shard: usize, batch: &mut Vec<(Key, N)>| {
            let mut table = next[shard].lock().unwrap_or_else(PoisonError::into_inner);
            let before = bytes(&table);
            batch.drain(..).try_for_each(|(key, ways)| table.entry(key).or_default().add(&ways))?;
            // The allocator needs some room of its own.
            let is_full = held.fetch_add(bytes(&table) - before, Ordering::Relaxed) > budget.memory() / 4 * 3;
            if is_full { Err(Stop::Memory) } else { budget.check() }
                .map_err(|stop| Halt::Stopped(stop, placed))
        };
        let taken = AtomicUsize::new(0);
        let work = || {
            let mut batches = vec![Vec::new(); SHARDS];
            while let Some(table) = layer.get(taken.fetch_add(1, Ordering::Relaxed)).map(take) {
                for (&key, ways) in &table {
                    rules.successors(key, step, placed, |key| {
                        let shard = key.shard() % SHARDS;
                        batches[shard].push((key, ways.clone()));
                        if batches[shard].len() == BATCH { flush(shard, &mut batches[shard]) } else { Ok(()) }
                    })?;
                }
                held.fetch_sub(bytes(&table), Ordering::Relaxed);
            }
            batches
                .iter_mut()
                .enumerate()
                .filter(|(_, batch)| !batch.is_empty())
                .try_for_each(|(shard, batch)| flush(shard, batch))
        };
        if states < 2000 { work() } else { budget.on_every_thread(work) }?;
        layer = next;
    }
    Ok(layer.iter().flat_map(|shard| take(shard).into_values()).map(Into::into).sum())
}
