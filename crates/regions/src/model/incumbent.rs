//! The best division so far, common to all threads.

use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

pub(crate) struct Incumbent {
    cut: AtomicU64,
    parts: Mutex<Option<Vec<u32>>>,
}

impl Default for Incumbent {
    fn default() -> Self {
        Self { cut: AtomicU64::new(u64::MAX), parts: Mutex::new(None) }
    }
}

impl Incumbent {
    /// `u64::MAX` while there is none.
    pub(crate) fn cut(&self) -> u64 {
        self.cut.load(Ordering::Relaxed)
    }

    /// Keeps the division if it is better, and says whether it was.
    pub(crate) fn offer(&self, cut: u64, parts: &[u32]) -> bool {
        let mut kept = self.parts.lock();
        let is_better = self.cut.fetch_min(cut, Ordering::Relaxed) > cut;
        if is_better {
            *kept = Some(parts.to_vec());
        }
        is_better
    }

    pub(crate) fn into_parts(self) -> Option<Vec<u32>> {
        self.parts.into_inner()
    }
}
