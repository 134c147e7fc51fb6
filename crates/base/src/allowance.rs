//! What the work around a search may spend: reading, set-up, checking and writing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crate::clock::Deadline;
use crate::wording::memory_size;
use crate::{Error, Result};

/// Input of this size is part of what the program itself takes, so that a small cap on memory still reads any usual file.
const FREE_BYTES: usize = 24 << 20;
/// The work gets at least this long, so that a short limit on time ends in `unknown` and not in an unread file.
const LEAST_TIME: Duration = Duration::from_millis(750);

/// The memory and time for work that has no partial answer, and is refused if it needs more.
///
/// The default has no limits. Clones share the count of what is held. In each call `work` names the work for the
/// message, as in "reading map.json".
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    memory: Option<usize>,
    time: Option<Duration>,
    deadline: Option<Deadline>,
    held: Arc<AtomicUsize>,
}

impl Allowance {
    /// Sets the cap that this work shares with the tables of the search.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Ends the work `time` from now, but in no less than three quarters of a second.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self.deadline = Deadline::after(time.max(LEAST_TIME));
        self
    }

    /// The same with all of its time again, for the next problem of a batch.
    #[must_use]
    pub fn renewed(&self) -> Self {
        self.time.map_or_else(|| self.clone(), |time| self.clone().with_time(time))
    }

    /// The most that [`Allowance::afford`] accepts now.
    pub fn bytes_left(&self) -> usize {
        let all = self.memory.map_or(usize::MAX, |memory| memory.saturating_add(FREE_BYTES));
        all.saturating_sub(self.held.load(Ordering::Relaxed))
    }

    /// What the tables of a search must leave to the things that are held.
    pub fn taken_from_tables(&self) -> usize {
        self.held.load(Ordering::Relaxed).saturating_sub(FREE_BYTES)
    }

    /// Asks for `bytes` that will be free again before the search.
    ///
    /// # Errors
    ///
    /// `Limit` if they do not fit beside what is held.
    pub fn afford(&self, work: &str, bytes: usize) -> Result<()> {
        match self.memory {
            Some(memory) if bytes > self.bytes_left() => {
                let needed = memory_size(bytes as f64 + self.held.load(Ordering::Relaxed) as f64);
                let limit = memory_size(memory as f64);
                let message = format!("{work} takes at least {needed}, beyond the memory limit of {limit}");
                Err(Error::limit(message).with_help("allow more with --memory"))
            }
            _ => Ok(()),
        }
    }

    /// Asks for `bytes` that stay in use during the search.
    ///
    /// # Errors
    ///
    /// As [`Allowance::afford`].
    pub fn hold(&self, work: &str, bytes: usize) -> Result<()> {
        self.afford(work, bytes)?;
        self.held.fetch_add(bytes, Ordering::Relaxed);
        Ok(())
    }

    /// Fails once the time is over. It reads the clock, so call it every few thousand steps.
    ///
    /// # Errors
    ///
    /// `Limit`.
    pub fn check_time(&self, work: &str) -> Result<()> {
        if self.deadline.is_some_and(|deadline| deadline.time_left().is_zero()) {
            let message = format!("{work} takes longer than the time limit");
            return Err(Error::limit(message).with_help("allow more with --time"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn what_is_held_leaves_less_for_other_work_and_for_tables() {
        let allowance = Allowance::default().with_memory(10 << 20);
        assert_eq!(allowance.clone().hold("reading a", FREE_BYTES + (4 << 20)), Ok(()));
        assert_eq!(allowance.taken_from_tables(), 4 << 20);
        assert_eq!(allowance.afford("reading b", 6 << 20), Ok(()));
        assert_eq!(allowance.afford("reading b", 7 << 20).unwrap_err().kind(), ErrorKind::Limit);
    }

    #[test]
    fn no_time_is_still_time_to_read() {
        assert_eq!(Allowance::default().with_time(Duration::ZERO).check_time("reading a"), Ok(()));
        let over = Allowance { deadline: Deadline::after(Duration::ZERO), ..Allowance::default() };
        assert_eq!(over.check_time("reading a").unwrap_err().kind(), ErrorKind::Limit);
    }
}
