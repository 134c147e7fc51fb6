//! The one clock. The standard library's own traps in a browser, so no other code reads it.

use std::time::Duration;

use web_time::Instant;

/// Measures the time since it was started.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    /// A stopwatch that runs from now.
    #[expect(clippy::disallowed_methods, reason = "this is the one clock")]
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// The time since the start.
    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}

/// A moment to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Deadline(Instant);

impl Deadline {
    /// `None` if that is later than the clock can tell.
    pub(crate) fn after(time: Duration) -> Option<Self> {
        Stopwatch::start().0.checked_add(time).map(Self)
    }

    pub(crate) fn time_left(self) -> Duration {
        self.0.saturating_duration_since(Stopwatch::start().0)
    }
}
