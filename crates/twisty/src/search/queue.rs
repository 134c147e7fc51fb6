//! Deals the roots of a sweep to the threads, and tells how far all of them have come.

use std::sync::atomic::{AtomicUsize, Ordering};

use deosil_base::{Budget, Stop, Stopwatch};
use parking_lot::Mutex;

use super::sweep::Scratch;
use crate::tuning::Tuning;

/// Fewer chunks than this stay on the caller's thread, since waking the others would take longer than they save.
const LEAST_PARALLEL_CHUNKS: f64 = 4.0;

/// Is told now and then that every task below some number is done. It can end the work.
pub(super) type Watch<'a, E> = dyn Fn(usize) -> Result<(), E> + Sync + 'a;

pub(super) struct Queue<'a> {
    pub(super) tasks: usize,
    /// About how many states they sweep in all.
    pub(super) states: f64,
    /// Counts the tasks that were begun. Each of those is finished, unless one fails.
    pub(super) next: &'a AtomicUsize,
}

impl Queue<'_> {
    /// Calls `task` with each number from `next` on, a buffer for a state, and its thread's other buffers.
    pub(super) fn run<E: From<Stop> + Send>(
        self,
        tuning: &Tuning,
        budget: &Budget,
        watch: &Watch<'_, E>,
        task: impl Fn(usize, &mut Vec<u8>, &mut Scratch) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let Self { tasks, states, next } = self;
        let Tuning { chunk_states, watch_every, .. } = *tuning;
        let chunk =
            ((chunk_states * tasks as f64 / states.max(1.0)) as usize).clamp(1, chunk_states as usize);
        // For each thread, a task below which it has none unfinished.
        let done_below = Mutex::new(Vec::new());
        let drain = || {
            let mut state = Vec::new();
            let mut scratch = Scratch::default();
            let mut since_watch = Stopwatch::start();
            let thread = {
                let mut done_below = done_below.lock();
                done_below.push(next.load(Ordering::Relaxed));
                done_below.len() - 1
            };
            loop {
                budget.check()?;
                let first = next.fetch_add(chunk, Ordering::Relaxed);
                if first >= tasks {
                    return Ok(());
                }
                if since_watch.elapsed() >= watch_every {
                    let mut done_below = done_below.lock();
                    done_below[thread] = first;
                    watch(done_below.iter().copied().fold(first, usize::min))?;
                    since_watch = Stopwatch::start();
                }
                for number in first..tasks.min(first + chunk) {
                    task(number, &mut state, &mut scratch)?;
                }
            }
        };
        if states < LEAST_PARALLEL_CHUNKS * chunk_states { drain() } else { budget.on_every_thread(drain) }
    }
}
