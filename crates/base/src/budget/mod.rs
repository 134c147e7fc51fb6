//! What a search may spend, and how it talks to its caller while it runs.

mod threads;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::ThreadPool;

use crate::clock::Deadline;
use crate::{Cache, Checkpoint, Stop};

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
type Watcher = Arc<dyn Fn(&[String]) + Send + Sync>;
type Poll = Arc<dyn Fn() -> bool + Send + Sync>;

/// The time, memory, threads, randomness and storage that a search may use.
///
/// The default has no time limit, 1 GiB, every core, seed 0 and no storage.
#[derive(Clone)]
pub struct Budget {
    deadline: Option<Deadline>,
    memory: usize,
    threads: usize,
    seed: u64,
    cancel: Cancel,
    poll: Option<Poll>,
    progress: Option<Progress>,
    watcher: Option<Watcher>,
    cache: Option<Arc<dyn Cache>>,
    checkpoint: Option<Arc<dyn Checkpoint>>,
    /// Started at first use, so that a quick answer never waits for threads.
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            deadline: None,
            memory: 1 << 30,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            seed: 0,
            cancel: Cancel::default(),
            poll: None,
            progress: None,
            watcher: None,
            cache: None,
            checkpoint: None,
            pool: Arc::default(),
        }
    }
}

impl Budget {
    /// Ends the work `time` from now.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.deadline = Deadline::after(time);
        self
    }

    /// Ends the work `time` from now, unless it must end sooner already.
    #[must_use]
    pub fn within(mut self, time: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Deadline::after(time)).min();
        self
    }

    /// The same threads and memory, with nothing to stop the work. It serves to finish an answer after a stop.
    #[must_use]
    pub fn unlimited(&self) -> Self {
        Self { deadline: None, cancel: Cancel::default(), poll: None, ..self.clone() }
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

    /// Has the search ask `is_cancelled` whether to stop, so that no second thread is needed to stop it.
    ///
    /// The searching threads call it every few thousand steps, so it should be quick. Once it has said yes, it must go on
    /// saying so.
    #[must_use]
    pub fn with_cancel_poll(mut self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.poll = Some(Arc::new(is_cancelled));
        self
    }

    /// Has `progress` called with a short line whenever long work enters a new stage.
    #[must_use]
    pub fn with_progress(mut self, progress: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// Has `watcher` called with the moves of each solution that a twisty search finds on its way to a shorter one.
    ///
    /// It may be called on any searching thread. Where a position has several goals, a longer one can follow.
    #[must_use]
    pub fn with_watcher(mut self, watcher: impl Fn(&[String]) + Send + Sync + 'static) -> Self {
        self.watcher = Some(Arc::new(watcher));
        self
    }

    /// Lets tables that are slow to build be kept in `cache`.
    #[must_use]
    pub fn with_cache(mut self, cache: Arc<dyn Cache>) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Has a twisty search, a census or an exact strategy resume from `checkpoint`, and save to it.
    #[must_use]
    pub fn with_checkpoint(mut self, checkpoint: Arc<dyn Checkpoint>) -> Self {
        self.checkpoint = Some(checkpoint);
        self
    }

    /// Where tables are kept.
    pub fn cache(&self) -> Option<&dyn Cache> {
        self.cache.as_deref()
    }

    /// Where progress is kept.
    pub fn checkpoint(&self) -> Option<&dyn Checkpoint> {
        self.checkpoint.as_deref()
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

    /// The time until the work must end, if there is a limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(Deadline::time_left)
    }

    /// Fails once the work must end. It reads the clock, so call it every few thousand steps.
    ///
    /// # Errors
    ///
    /// [`Stop::Cancelled`] or [`Stop::Time`].
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() || self.poll.as_ref().is_some_and(|is_cancelled| is_cancelled()) {
            return Err(Stop::Cancelled);
        }
        match self.deadline {
            Some(deadline) if deadline.time_left().is_zero() => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// Reports progress. `line` is only called if someone listens.
    pub fn report(&self, line: impl FnOnce() -> String) {
        if let Some(progress) = &self.progress {
            progress(&line());
        }
    }

    /// Shows a solution that may yet be bettered. `moves` is only called if someone watches.
    pub fn show(&self, moves: impl FnOnce() -> Vec<String>) {
        if let Some(watcher) = &self.watcher {
            watcher(&moves());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_poll_stops_the_work_but_not_its_finish() {
        let polls = std::sync::atomic::AtomicUsize::new(0);
        let budget = Budget::default().with_cancel_poll(move || polls.fetch_add(1, Ordering::Relaxed) > 0);
        assert_eq!([budget.check(), budget.check()], [Ok(()), Err(Stop::Cancelled)]);
        assert_eq!(budget.unlimited().check(), Ok(()));
    }
}
