//! A cap on group computations, which can be slow for huge puzzles and are often only an aid.

use deosil_base::{Budget, Stop};

/// Steps between looks at the clock. More would be slow to stop, and fewer would spend the time on looking.
const STRIDE: u64 = 1 << 18;
/// The steps of [`Effort::brief`]. More would settle larger groups, but delay each search that can do without.
const BRIEF_STEPS: u64 = 500_000_000;
/// The steps of [`Effort::glance`], with the same trade for a caller that asks about many groups.
const GLANCE_STEPS: u64 = 3_000_000;
/// What a group may keep beyond half the budget's memory. With less, a tiny budget would refuse small groups.
/// With more, it would be overrun.
const FREE_BYTES: usize = 8 << 20;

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
        Self { most_steps: BRIEF_STEPS, ..Self::full(budget) }
    }

    /// A few milliseconds, likewise.
    pub(crate) fn glance(budget: &'a Budget) -> Self {
        Self { most_steps: GLANCE_STEPS, ..Self::full(budget) }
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
        if self.bytes > self.budget.memory() / 2 + FREE_BYTES { Err(Stop::Memory) } else { Ok(()) }
    }
}
