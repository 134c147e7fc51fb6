//! Shares the roots of a sweep among the threads, and tells how far all of them have come.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use deosil_base::{Budget, Stop};

use super::sweep::Scratch;

/// States that a thread sweeps between looks at the clock and the queue.
const CHUNK: f64 = if cfg!(test) { 16.0 } else { 4096.0 };
const WATCH_EVERY: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 50 });

/// Is told now and then that every task below some number is done. It can end the work.
pub(super) type Watch<'a, E> = dyn Fn(usize) -> Result<(), E> + Sync + 'a;

/// Does each of `tasks` from `next` on. They sweep `work` states in all, and each has a buffer for a state.
/// `next` counts the tasks that were begun, and each of those is finished unless one fails.
pub(super) fn share_out<E: From<Stop> + Send>(
    tasks: usize,
    work: f64,
    next: &AtomicUsize,
    budget: &Budget,
    watch: &Watch<'_, E>,
    task: impl Fn(usize, &mut Vec<u8>, &mut Scratch) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let chunk = ((CHUNK * tasks as f64 / work.max(1.0)) as usize).clamp(1, CHUNK as usize);
    // For each thread, a task below which it has none unfinished.
    let marks = Mutex::new(Vec::new());
    let marks = || marks.lock().unwrap_or_else(PoisonError::into_inner);
    let drain = || {
        let (mut state, mut scratch, mut watched) = (Vec::new(), Scratch::default(), Instant::now());
        let thread = {
            let mut marks = marks();
            marks.push(next.load(Ordering::Relaxed));
            marks.len() - 1
        };
        loop {
            budget.check()?;
            let first = next.fetch_add(chunk, Ordering::Relaxed);
            if first >= tasks {
                return Ok(());
            }
            if watched.elapsed() >= WATCH_EVERY {
                let mut marks = marks();
                marks[thread] = first;
                watch(marks.iter().copied().fold(first, usize::min))?;
                watched = Instant::now();
            }
            (first..tasks.min(first + chunk)).try_for_each(|at| task(at, &mut state, &mut scratch))?;
        }
    };
    if work < 4.0 * CHUNK { drain() } else { budget.on_every_thread(drain) }
}
