//! The line that shows the progress of long work.

use std::time::Duration;

use deosil::base::Stopwatch;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

/// Quicker work shows no flicker.
const QUICK: Duration = Duration::from_millis(100);
const TICK: Duration = Duration::from_millis(120);

pub(crate) struct Spinner {
    clock: Stopwatch,
    bar: Mutex<Option<ProgressBar>>,
}

impl Spinner {
    pub(crate) fn new() -> Self {
        Self { clock: Stopwatch::start(), bar: Mutex::default() }
    }

    pub(super) fn show(&self, line: &str) {
        if self.clock.elapsed() > QUICK {
            self.bar.lock().get_or_insert_with(new_bar).set_message(line.to_owned());
        }
    }

    /// Makes way for other output.
    pub(super) fn clear(&self) {
        if let Some(bar) = self.bar.lock().take() {
            bar.finish_and_clear();
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::new_spinner().with_style(style);
    bar.enable_steady_tick(TICK);
    bar
}
