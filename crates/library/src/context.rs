//! The limits and the host under which requests run.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use deosil_base::{Budget, Cache};

use crate::host::{DefaultHost, Host};

/// The cap on tables where the system does not say how much memory is free.
const FALLBACK_MEMORY: usize = 1 << 30;
/// Engines add up and multiply sizes, which must not overflow.
const MAX_MEMORY: usize = usize::MAX / 4;
/// A drawn seed is small enough to be typed again, and to pass through JavaScript unchanged.
const DRAWN_SEEDS: u64 = 1 << 32;

/// What every request takes: a host, limits, a seed and a cache. These are the flags of every command.
///
/// A request never changes it, so any number can run in one, one after another or at once. The limits hold for each
/// of them apart.
///
/// The default has the files of the disk and prints notes to standard error. It has no time limit and no cache, and
/// takes every core, half of the free memory, and a new seed for each request.
#[derive(Clone)]
pub struct Context {
    pub(crate) host: Arc<dyn Host>,
    pub(crate) time: Option<Duration>,
    pub(crate) seed: Option<u64>,
    pub(crate) cache: Option<Arc<dyn Cache>>,
    memory: Option<usize>,
    threads: Option<usize>,
    /// A budget whose threads are already there. Without one, each request starts its own.
    pool: Option<Budget>,
}

impl Default for Context {
    fn default() -> Self {
        Self::new(Arc::new(DefaultHost::default()))
    }
}

impl Context {
    /// The most threads that a request takes.
    pub const MAX_THREADS: usize = 1024;

    /// The default, but with another host.
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { host, time: None, seed: None, cache: None, memory: None, threads: None, pool: None }
    }

    /// Limits the time for each problem of a request. That of the first includes reading the input.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// Caps the bytes that a request holds in tables.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes.min(MAX_MEMORY));
        self
    }

    /// Sets the threads of a request, from 1 to [`Context::MAX_THREADS`]. With 1, all work is done on the caller's.
    #[must_use]
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.clamp(1, Self::MAX_THREADS));
        self
    }

    /// Makes random choices repeat.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Keeps tables that are slow to build, as in a [`cache::Folder`](crate::cache::Folder).
    #[must_use]
    pub fn with_cache(mut self, cache: Arc<dyn Cache>) -> Self {
        self.cache = Some(cache);
        self
    }

    /// The threads of a request.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// The cap on the tables of a request that begins now.
    pub fn memory(&self) -> usize {
        self.memory.unwrap_or_else(half_of_free_memory)
    }

    /// All of this as an engine takes it, for calling one directly. Its time runs from now.
    pub fn budget(&self) -> Budget {
        let budget = self.untimed_budget(self.seed_or_drawn(), self.memory());
        match self.time {
            Some(time) => budget.with_time(time),
            None => budget,
        }
    }

    /// Runs on the threads of `pool`, unless another number is asked for.
    pub(crate) fn on_threads_of(mut self, pool: &Budget) -> Self {
        if *self.threads.get_or_insert(pool.threads()) == pool.threads() {
            self.pool = Some(pool.clone());
        }
        self
    }

    pub(crate) fn seed_or_drawn(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..DRAWN_SEEDS))
    }

    pub(crate) fn untimed_budget(&self, seed: u64, memory: usize) -> Budget {
        let canceller = self.host.clone();
        let listener = self.host.clone();
        let pool = self.pool.clone().unwrap_or_else(|| Budget::default().with_threads(self.threads()));
        let budget = pool
            .with_memory(memory)
            .with_seed(seed)
            .with_cancel_poll(move || canceller.is_cancelled())
            .with_progress(move |line| listener.progress(line));
        match &self.cache {
            Some(cache) => budget.with_cache(cache.clone()),
            None => budget,
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("time", &self.time)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

/// Of the machine, or of the container if that has less.
fn half_of_free_memory() -> usize {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    match system.available_memory().min(in_container) {
        0 => FALLBACK_MEMORY,
        free => (free / 2).try_into().unwrap_or(MAX_MEMORY),
    }
}
