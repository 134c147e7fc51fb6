//! The line that shows the progress of long work.

use std::io::{self, Write};
use std::time::Duration;

use deosil::base::Stopwatch;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

/// Quicker work shows no flicker.
const QUICK: Duration = Duration::from_millis(100);
const TICK: Duration = Duration::from_millis(120);

pub(crate) struct Spinner {
    clock: Stopwatch,
    state: Mutex<State>,
}

struct State {
    bar: Option<ProgressBar>,
    /// Runs from the last output.
    silence: Stopwatch,
    /// A line to stand above the bar, if the silence lasts.
    held: Option<String>,
}

impl Spinner {
    pub(crate) fn new() -> Self {
        Self { clock: Stopwatch::start(), state: Mutex::new(State::new()) }
    }

    pub(super) fn show(&self, line: &str) {
        if self.clock.elapsed() > QUICK {
            let mut state = self.state.lock();
            state.bar.get_or_insert_with(new_bar).set_message(line.to_owned());
            state.release();
        }
    }

    /// Prints a line that stays. While the work may still be quick, the line waits, and a later one replaces it.
    pub(super) fn show_above(&self, line: &str) {
        let mut state = self.state.lock();
        state.held = Some(line.to_owned());
        state.release();
    }

    /// Makes way for other output.
    pub(super) fn clear(&self) {
        if let Some(bar) = std::mem::replace(&mut *self.state.lock(), State::new()).bar {
            bar.finish_and_clear();
        }
    }
}

impl State {
    fn new() -> Self {
        Self { bar: None, silence: Stopwatch::start(), held: None }
    }

    fn release(&mut self) {
        if let Some(line) = self.held.take_if(|_| self.silence.elapsed() > QUICK) {
            // A terminal that takes no bar gets the line all the same.
            self.bar.get_or_insert_with(new_bar).suspend(|| _ = writeln!(io::stderr(), "{line}"));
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
