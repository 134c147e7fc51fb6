//! Which cut a search rules out next.
//!
//! The work of ruling out a cut grows exponentially with it. So a search that starts afresh for ever higher *targets*
//! has a lower bound at any time, and spends only a part of its work on all but the last.

use std::time::Duration;

use deosil_base::{Budget, Stopwatch};

/// Each target should take so many times the work of the last. With more, less is repeated, and the bound lags further.
const WORK_RATIO: f64 = 5.0;
/// A stride is at most this part of the best cut, since easy targets say little about hard ones.
const MOST_STRIDE_PART: f64 = 0.07;
/// If the best cut is at most so many strides away, the next target is the last.
const LAST_STRIDES: f64 = 1.5;
/// A target should take at most this part of the time left, since one that is not finished proves nothing.
const TIME_PART: f64 = 0.7;

pub(crate) struct Targets {
    present: u64,
    /// From the last target to the present one, and the work that the last took.
    stride: f64,
    last_work: Option<f64>,
    stopwatch: Stopwatch,
}

impl Targets {
    pub(crate) fn new(first: u64) -> Self {
        Self { present: first, stride: 1.0, last_work: None, stopwatch: Stopwatch::start() }
    }

    pub(crate) fn present(&self) -> u64 {
        self.present
    }

    /// Goes on from a target that took so much `work`. No cut is below `lower_bound`, and some division has `best`.
    pub(crate) fn advance(&mut self, work: u64, lower_bound: u64, best: u64, budget: &Budget) {
        let work = work.max(1) as f64;
        // The logarithm of the growth of the work for each unit. At worst the stride doubles.
        let least_growth = WORK_RATIO.ln() / (2.0 * self.stride);
        let growth = self.last_work.map_or(0.0, |last| (work / last).ln() / self.stride).max(least_growth);
        let to_last = best.saturating_sub(1).saturating_sub(self.present) as f64;
        let mut stride = (WORK_RATIO.ln() / growth).min(MOST_STRIDE_PART * best as f64);
        if to_last <= LAST_STRIDES * stride {
            stride = to_last;
        }
        let time_left = budget.time_left().unwrap_or(Duration::MAX).as_secs_f64();
        stride = stride.min((TIME_PART * time_left / self.stopwatch.elapsed().as_secs_f64()).ln() / growth);
        let next = self.present.saturating_add((stride as u64).max(1)).max(lower_bound);
        *self =
            Self { stride: (next - self.present).max(1) as f64, last_work: Some(work), ..Self::new(next) };
    }
}
