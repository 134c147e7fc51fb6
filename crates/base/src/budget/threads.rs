//! Sharing work among a budget's threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Budget;

impl Budget {
    /// Runs `work` on each of the budget's threads at once, and fails if any of them does.
    /// The threads are expected to draw their tasks from a shared queue, so if the system refuses to
    /// start threads, the caller's thread does it all.
    ///
    /// # Errors
    ///
    /// The failure of one of the threads.
    pub fn on_every_thread<E: Send>(&self, work: impl Fn() -> Result<(), E> + Sync) -> Result<(), E> {
        match self.pool() {
            Some(pool) => pool.broadcast(|_| work()).into_iter().collect(),
            None => work(),
        }
    }

    /// Does `task` for each number below `count`, starting them in order, and stops at a failure. Idle threads
    /// help. It costs little when none is idle, so tasks may share out work of their own.
    ///
    /// # Errors
    ///
    /// The first failure of a task.
    pub fn share<E: Send>(
        &self,
        count: usize,
        task: impl Fn(usize) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let Some(pool) = self.pool().filter(|_| count > 1) else { return (0..count).try_for_each(task) };
        let (next, failure) = (AtomicUsize::new(0), Mutex::new(None));
        let drain = || {
            let mut numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&number| number < count);
            if let Err(error) = numbers.try_for_each(&task) {
                next.store(count, Ordering::Relaxed);
                failure.lock().get_or_insert(error);
            }
        };
        pool.scope(|scope| {
            for _ in 1..self.threads.min(count) {
                scope.spawn(|_| drain());
            }
            drain();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn pool(&self) -> Option<&ThreadPool> {
        // A thread that waits in `share` takes on other tasks meanwhile, so stacks can grow deep.
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).stack_size(16 << 20).build().ok();
        self.pool.get_or_init(|| (self.threads > 1).then(start).flatten()).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_tasks_are_each_done_once_even_when_nested() {
        let (budget, sum) = (Budget::default().with_threads(3), AtomicUsize::new(0));
        let add = |number| {
            sum.fetch_add(number, Ordering::Relaxed);
            Ok::<(), ()>(())
        };
        assert_eq!(budget.share(10, |tens| budget.share(10, |ones| add(10 * tens + ones))), Ok(()));
        assert_eq!(sum.into_inner(), 4950);
        assert_eq!(budget.share(10, |number| if number == 4 { Err(number) } else { Ok(()) }), Err(4));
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
