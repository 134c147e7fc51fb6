//! Where the progress of long work is shown: on a terminal, or to the server.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use deosil_base::Budget;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::web::worker;

/// Quicker work shows no flicker.
const QUICK: Duration = Duration::from_millis(100);
/// The server is told no more often.
const LEAST_GAP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(crate) struct Progress {
    spinner: Arc<Mutex<Option<ProgressBar>>>,
}

impl Progress {
    /// Shows the reports of `budget`, whose work `began` then.
    pub(crate) fn follow(&self, budget: Budget, began: Instant, is_quiet: bool) -> Budget {
        if worker::uploads().is_some() {
            let last = Mutex::new(began);
            return budget.with_progress(move |line| {
                let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
                if last.elapsed() > LEAST_GAP {
                    *last = Instant::now();
                    worker::tell(&json!({"progress": line}));
                }
            });
        }
        if is_quiet || !io::stderr().is_terminal() {
            return budget;
        }
        let spinner = self.spinner.clone();
        budget.with_progress(move |line| {
            if began.elapsed() > QUICK {
                let mut spinner = spinner.lock().unwrap_or_else(PoisonError::into_inner);
                spinner.get_or_insert_with(new_spinner).set_message(line.to_owned());
            }
        })
    }

    /// Makes way for other output.
    pub(crate) fn clear(&self) {
        if let Some(spinner) = self.spinner.lock().unwrap_or_else(PoisonError::into_inner).take() {
            spinner.finish_and_clear();
        }
    }
}

fn new_spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let spinner = ProgressBar::new_spinner().with_style(style);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}
