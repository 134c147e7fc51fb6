//! What a search may spend, and how it talks to its caller while it runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Stop;

/// A switch that stops a search from another thread. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks every search that holds this switch to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

type Progress = Arc<dyn Fn(&str) + Send + Sync>;

/// The time, memory, threads and randomness that a search may use.
///
/// The default has no time limit, 1 GiB, every core and seed 0.
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Instant>,
    memory: usize,
    threads: usize,
    seed: u64,
    cancel: Cancel,
    progress: Option<Progress>,
    /// Started at first use, so that a quick answer never waits for threads.
    pool: Arc<OnceLock<ThreadPool>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            deadline: None,
            memory: 1 << 30,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            seed: 0,
            cancel: Cancel::default(),
            progress: None,
            pool: Arc::default(),
        }
    }
}

impl Budget {
    /// Ends the work `time` from now.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.deadline = Instant::now().checked_add(time);
        self
    }

    /// Caps the bytes held in tables.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Sets the number of threads, at least one.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = threads.max(1);
        self.pool = Arc::default();
        self
    }

    /// Sets the seed of every random choice.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Lets `cancel` stop the work.
    #[must_use]
    pub fn with_cancel(mut self, cancel: Cancel) -> Self {
        self.cancel = cancel;
        self
    }

    /// Has `progress` called with a short line whenever long work enters a new stage.
    #[must_use]
    pub fn with_progress(mut self, progress: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// The most bytes that tables may hold.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The seed of every random choice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Fails once the work must end. It reads the clock, so call it every few thousand steps.
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Reports progress. `line` is only called if someone listens.
    pub fn report(&self, line: impl FnOnce() -> String) {
        if let Some(progress) = &self.progress {
            progress(&line());
        }
    }

    /// Runs `work` on each of the budget's threads at once, and fails if any of them does.
    /// The threads are expected to draw their tasks from a shared queue, so if the system refuses to
    /// start threads, the caller's thread does it all.
    pub fn on_every_thread<E: Send>(&self, work: impl Fn() -> Result<(), E> + Sync) -> Result<(), E> {
        if self.threads > 1
            && self.pool.get().is_none()
            && let Ok(pool) = ThreadPoolBuilder::new().num_threads(self.threads).build()
        {
            self.pool.get_or_init(|| pool);
        }
        match self.pool.get() {
            Some(pool) => pool.broadcast(|_| work()).into_iter().collect(),
            None => work(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::AtomicUsize;

    #[test]
    fn time_and_cancellation_stop_the_work() {
        let cancel = Cancel::default();
        let budget = Budget::default().with_cancel(cancel.clone()).with_time(Duration::MAX);
        assert_eq!(budget.check(), Ok(()));
        assert_eq!(budget.clone().with_time(Duration::ZERO).check(), Err(Stop::Time));
        cancel.cancel();
        assert_eq!(budget.check(), Err(Stop::Cancelled));
    }

    #[test]
    fn each_thread_runs_once_and_a_failure_is_kept() {
        let runs = AtomicUsize::new(0);
        let result = Budget::default().with_threads(3).on_every_thread(|| {
            match runs.fetch_add(1, Ordering::Relaxed) {
                1 => Err("second"),
                _ => Ok(()),
            }
        });
        assert_eq!((result, runs.into_inner()), (Err("second"), 3));
    }
}
