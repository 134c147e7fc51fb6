//! Ctrl-C. The first stops the search, whose best answer is then shown. The second ends the program.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The exit code, as shells give it for SIGINT.
pub(crate) const INTERRUPTED: u8 = 130;

#[derive(Default)]
pub(crate) struct Interrupt {
    is_raised: AtomicBool,
    is_waiting: AtomicBool,
}

impl Interrupt {
    pub(crate) fn raise(&self) {
        self.is_raised.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::Relaxed)
    }

    pub(super) fn catch_ctrl_c(self: &Arc<Self>) {
        let interrupt = self.clone();
        // Without a handler, Ctrl-C still ends the program.
        let _ = ctrlc::set_handler(move || {
            if interrupt.is_raised() || interrupt.is_waiting.load(Ordering::Relaxed) {
                std::process::exit(INTERRUPTED.into());
            }
            interrupt.raise();
        });
    }

    /// While the program waits for a person, Ctrl-C has no search to stop, and ends it.
    pub(super) fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.is_waiting.store(true, Ordering::Relaxed);
        let result = wait();
        self.is_waiting.store(false, Ordering::Relaxed);
        result
    }
}
