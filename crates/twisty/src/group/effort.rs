//! A cap on group computations, which can be slow for huge puzzles and are often only an aid.

use deosil_base::{Budget, Stop};

/// Steps between looks at the clock.
const STRIDE: u64 = 1 << 18;

pub(crate) struct Effort<'a> {
    budget: &'a Budget,
    steps: u64,
    most_steps: u64,
    bytes: usize,
}

impl<'a> Effort<'a> {
    /// As much as the budget allows.
    pub(crate) fn full(budget: &'a Budget) -> Self {
        Self { budget, steps: 0, most_steps: u64::MAX, bytes: 0 }
    }

    /// At most a fraction of a second. It is counted in steps, so the outcome is the same on any machine.
    pub(crate) fn brief(budget: &'a Budget) -> Self {
        Self { most_steps: 500_000_000, ..Self::full(budget) }
    }

    /// A few milliseconds, likewise.
    pub(crate) fn glance(budget: &'a Budget) -> Self {
        Self { most_steps: 3_000_000, ..Self::full(budget) }
    }

    /// Accounts for touching so many points.
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        let before = self.steps;
        self.steps += steps as u64;
        if self.steps > self.most_steps {
            return Err(Stop::Time);
        }
        if before / STRIDE == self.steps / STRIDE {
            return Ok(());
        }
        self.budget.report(|| "working out the group".to_owned());
        self.budget.check()
    }

    /// Accounts for memory that is kept. Small groups are free, as the program itself is.
    pub(super) fn keep(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes += bytes;
        if self.bytes > self.budget.memory() / 2 + (8 << 20) { Err(Stop::Memory) } else { Ok(()) }
    }
}
