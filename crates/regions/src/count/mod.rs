//! Counts divisions without listing them.
//!
//! Cells are placed one by one. Only the frontier, those that still touch unplaced cells, matters for the future,
//! so all divisions that look alike there are counted as one state.

mod frontier;
mod state;

use std::sync::atomic::{AtomicUsize, Ordering};

use deosil_base::wording::{counted, grouped};
use deosil_base::{Budget, Error, Result, Status, Stop};
use foldhash::HashMap;
use frontier::{MAX_WIDTH, Step};
use num_bigint::BigUint;
use parking_lot::Mutex;
use state::{Key, Rules};

use crate::model::{Map, Request};

const MAX_COUNTED_CELLS: usize = 10_000;
/// States are spread over this many tables. With fewer, threads wait for each other and a growing table takes a great
/// leap in memory. More slow the steps that have few states.
const BINS: usize = 256;
/// A thread gathers so many states for a bin before it locks it. It trades memory against waiting.
const BATCH: usize = 128;
/// From so many states on, all threads work on a step. For fewer, waking them costs more than it saves.
const PARALLEL_FROM: usize = 2000;
/// The quarters of the memory that tables may hold. The allocator needs some room of its own.
const USABLE_QUARTERS: usize = 3;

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
///
/// # Errors
///
/// If `parts` is 0, or the map has weights. Beyond 10,000 cells, or if the map is too wide, the kind is
/// [`Limit`](deosil_base::ErrorKind::Limit).
pub fn count(map: &Map, parts: usize, budget: &Budget) -> Result<Count> {
    Request::equal(parts).validate(map)?;
    let none = |reason| Count {
        status: Status::Impossible,
        count: Some(BigUint::ZERO),
        reason: Some(reason),
        stop: None,
    };
    if map.is_weighed() {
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
        return Err(Error::limit(format!("counting has a limit of {} cells", grouped(MAX_COUNTED_CELLS))));
    }
    let rules = Rules::new(map.cells() / parts, parts, map.grid.is_some() && map.links.is_empty());
    let fits_keys = |steps: &Vec<Step>| steps.iter().all(|step| rules.fits_key(step.kept.len()));
    let stopped = |stop: Stop, placed: usize| {
        let reason = format!("{stop} after {} of {}", grouped(placed), counted(map.cells(), "cell"));
        Count { status: Status::Unknown, count: None, reason: Some(reason), stop: Some(stop) }
    };
    let steps = match frontier::steps(map, budget) {
        Ok(steps) => steps,
        Err(stop) => return Ok(stopped(stop, 0)),
    };
    let Some(steps) = steps.filter(fits_keys) else {
        return Err(Error::limit(format!(
            "the map is too wide to count: the limit is {MAX_WIDTH} cells across, and less with many large parts"
        )));
    };
    let result = match tally::<u64>(&steps, &rules, budget) {
        Err(Halt::Overflow) => tally::<BigUint>(&steps, &rules, budget),
        result => result,
    };
    Ok(match result {
        Ok(count) if count == BigUint::ZERO => none("an exhaustive count finds no division".to_owned()),
        Ok(count) => Count { status: Status::Exact, count: Some(count), reason: None, stop: None },
        Err(Halt::Stopped(stop, placed)) => stopped(stop, placed),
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
        *self = self.checked_add(*other).ok_or(Halt::Overflow)?;
        Ok(())
    }
}

impl Number for BigUint {
    const HEAP: usize = 64;
    fn add(&mut self, other: &Self) -> Result<(), Halt> {
        *self += other;
        Ok(())
    }
}

/// The number of ways to reach each state of one bin.
type Table<N> = HashMap<Key, N>;

/// About what `table` takes. At most seven slots in eight are used, and each has a control byte.
fn bytes<N: Number>(table: &Table<N>) -> usize {
    table.capacity() * (size_of::<(Key, N)>() * 8 / 7 + 2 + N::HEAP)
}

/// Counts in numbers of the type `N`.
fn tally<N: Number>(steps: &[Step], rules: &Rules, budget: &Budget) -> Result<BigUint, Halt> {
    let start = Table::from_iter([(Key::default(), N::from(1))]);
    let held_bytes = AtomicUsize::new(bytes(&start));
    let mut layer = vec![Mutex::new(start)];
    for (placed, step) in steps.iter().enumerate() {
        let states: usize = layer.iter_mut().map(|table| table.get_mut().len()).sum();
        budget.report(|| format!("cell {} of {}, {}", placed + 1, steps.len(), counted(states, "state")));
        let transfer = Transfer {
            rules,
            step,
            placed,
            from: layer,
            taken: AtomicUsize::new(0),
            to: (0..BINS).map(|_| Mutex::default()).collect(),
            held_bytes: &held_bytes,
            budget,
        };
        if states < PARALLEL_FROM {
            transfer.work()?;
        } else {
            budget.on_every_thread(|| transfer.work())?;
        }
        layer = transfer.to;
    }
    Ok(layer.into_iter().flat_map(|table| table.into_inner().into_values()).map(Into::into).sum())
}

/// The placing of one cell, from the states before it to those after.
struct Transfer<'a, N> {
    rules: &'a Rules,
    step: &'a Step,
    /// How many cells have gone before.
    placed: usize,
    from: Vec<Mutex<Table<N>>>,
    /// How many tables of `from` a thread has begun.
    taken: AtomicUsize,
    to: Vec<Mutex<Table<N>>>,
    held_bytes: &'a AtomicUsize,
    budget: &'a Budget,
}

impl<N: Number> Transfer<'_, N> {
    /// Takes tables until none is left. Each is freed as soon as it is done.
    fn work(&self) -> Result<(), Halt> {
        let mut batches = vec![Vec::new(); BINS];
        while let Some(table) = self.from.get(self.taken.fetch_add(1, Ordering::Relaxed)) {
            let table = std::mem::take(&mut *table.lock());
            for (&key, ways) in &table {
                self.rules.successors(key, self.step, self.placed, |key| {
                    let bin = key.mixed() % BINS;
                    batches[bin].push((key, ways.clone()));
                    if batches[bin].len() == BATCH { self.flush(bin, &mut batches[bin]) } else { Ok(()) }
                })?;
            }
            self.held_bytes.fetch_sub(bytes(&table), Ordering::Relaxed);
        }
        for (bin, batch) in batches.iter_mut().enumerate() {
            if !batch.is_empty() {
                self.flush(bin, batch)?;
            }
        }
        Ok(())
    }

    fn flush(&self, bin: usize, batch: &mut Vec<(Key, N)>) -> Result<(), Halt> {
        let mut table = self.to[bin].lock();
        let before = bytes(&table);
        for (key, ways) in batch.drain(..) {
            table.entry(key).or_default().add(&ways)?;
        }
        let held = self.held_bytes.fetch_add(bytes(&table) - before, Ordering::Relaxed);
        if held > self.budget.memory() / 4 * USABLE_QUARTERS {
            return Err(Halt::Stopped(Stop::Memory, self.placed));
        }
        self.budget.check().map_err(|stop| Halt::Stopped(stop, self.placed))
    }
}
