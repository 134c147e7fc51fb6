//! Keeps the reading or writing of one file within an [`Allowance`].

use deosil_base::{Allowance, Result};

/// The limits are looked at after so many steps or bytes. They trade a prompt refusal against reading the clock.
const STEPS_A_CHECK: usize = 4096;
const BYTES_A_CHECK: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Meter {
    allowance: Allowance,
    /// Such as "reading map.json".
    work: String,
    bytes: usize,
    checked_bytes: usize,
    steps: usize,
}

impl Meter {
    pub(crate) fn new(allowance: &Allowance, work: String) -> Self {
        Self { allowance: allowance.clone(), work, ..Self::default() }
    }

    /// Counts a small step of the work, which keeps `bytes` until the end. Call it before they are allocated.
    #[inline]
    pub(crate) fn step(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_A_CHECK) || self.bytes - self.checked_bytes >= BYTES_A_CHECK {
            self.checked_bytes = self.bytes;
            self.allowance.afford(&self.work, self.bytes)?;
            self.allowance.check_time(&self.work)?;
        }
        Ok(())
    }
}
