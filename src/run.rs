//! One run of the program: its budget, its output, Ctrl-C and the exit code.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use deosil_base::wording::printable;
use deosil_base::{Budget, Cancel, Error, Source, Status};
use serde_json::{Value, json};

use crate::failure::{self, Failure, Outcome};
use crate::flags::{self, Flags};
use crate::progress::Progress;
use crate::store::cache::Folder;
use crate::web::worker;

const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const UNKNOWN: u8 = 3;
const INTERRUPTED: u8 = 130;

pub(crate) struct Run {
    pub(crate) flags: Flags,
    /// When the present problem began. The first one's time includes reading the input.
    began: Instant,
    cancel: Cancel,
    budget: Option<Budget>,
    progress: Progress,
    code: u8,
    is_seeded: bool,
    /// While the program waits for a line, Ctrl-C has no search to stop, and ends it.
    is_waiting: Arc<AtomicBool>,
}

impl Run {
    pub(crate) fn new(flags: Flags) -> Self {
        Self {
            is_seeded: flags.seed.is_some(),
            flags,
            began: Instant::now(),
            cancel: Cancel::default(),
            budget: None,
            progress: Progress::default(),
            code: 0,
            is_waiting: Arc::default(),
        }
    }

    pub(crate) fn seed(&mut self) -> u64 {
        *self.flags.seed.get_or_insert_with(|| fastrand::u64(..1 << 32))
    }

    pub(crate) fn threads(&self) -> usize {
        self.flags.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Whether the user gave the seed, and so may count on the same output again.
    pub(crate) fn is_seeded(&self) -> bool {
        self.is_seeded
    }

    /// The budget of the present problem. From the first call on, Ctrl-C stops the search and not the
    /// program, so call it after reading input.
    pub(crate) fn budget(&mut self) -> Budget {
        let budget = self.budget.take().unwrap_or_else(|| self.first_budget());
        self.budget = Some(budget.clone());
        match self.flags.time {
            Some(time) => budget.with_time(time.saturating_sub(self.began.elapsed())),
            None => budget,
        }
    }

    fn first_budget(&mut self) -> Budget {
        let (cancel, is_waiting) = (self.cancel.clone(), self.is_waiting.clone());
        // Without a handler, Ctrl-C still ends the program.
        let _ = ctrlc::set_handler(move || {
            if cancel.is_cancelled() || is_waiting.load(Ordering::Relaxed) {
                std::process::exit(INTERRUPTED.into())
            } else {
                cancel.cancel()
            }
        });
        let memory = self.flags.memory.unwrap_or_else(flags::default_memory);
        let budget =
            Budget::default().with_memory(memory).with_seed(self.seed()).with_threads(self.threads());
        let mut budget =
            self.progress.follow(budget, self.began, self.flags.quiet).with_cancel(self.cancel.clone());
        if self.flags.cache_size > 0
            && let Some(folder) = Folder::new(self.flags.cache_size, self.threads())
        {
            budget = budget.with_cache(Arc::new(folder));
        }
        budget
    }

    /// A switch that does what Ctrl-C does.
    pub(crate) fn canceller(&self) -> Cancel {
        self.cancel.clone()
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Ends a problem: prints its JSON or its text, and notes its status for the exit code.
    pub(crate) fn answer(
        &mut self,
        status: Status,
        json: impl FnOnce() -> Value,
        text: impl FnOnce() -> String,
    ) -> Outcome {
        self.conclude(status);
        self.print(&if self.flags.json { format!("{}\n", json()) } else { text() })
    }

    /// Ends a problem whose output the caller prints.
    pub(crate) fn conclude(&mut self, status: Status) {
        self.restart_clock();
        self.code = self.code.max(match status {
            Status::Exact | Status::Found => 0,
            Status::Impossible => FAILED,
            Status::Unknown => UNKNOWN,
        });
    }

    /// Gives the next piece of work the whole of `--time`.
    pub(crate) fn restart_clock(&mut self) {
        self.began = Instant::now();
    }

    /// The next line that holds something, or `None` at the end of the input or after Ctrl-C.
    pub(crate) fn read_line(&self) -> Outcome<Option<String>> {
        while !self.is_interrupted() {
            let mut bytes = Vec::new();
            self.is_waiting.store(true, Ordering::Relaxed);
            let result = io::stdin().lock().take(4096).read_until(b'\n', &mut bytes);
            self.is_waiting.store(false, Ordering::Relaxed);
            if result.map_err(|error| Error::new(format!("cannot read standard input: {error}")))? == 0 {
                break;
            }
            match Source::decode("standard input", &bytes)?.text().trim() {
                "" => {}
                line => return Ok(Some(line.to_owned())),
            }
        }
        Ok(None)
    }

    /// Prints to standard error what would otherwise stand among the JSON.
    pub(crate) fn print_aside(&self, text: &str) -> Outcome {
        self.progress.clear();
        Ok(anstream::stderr().write_all(text.as_bytes())?)
    }

    pub(crate) fn fail_check(&mut self) {
        self.code = self.code.max(FAILED);
    }

    /// Prints text that may hold colours, which are dropped unless the terminal takes them.
    pub(crate) fn print(&self, text: &str) -> Outcome {
        self.progress.clear();
        let mut out = anstream::stdout().lock();
        Ok(out.write_all(text.as_bytes()).and_then(|()| out.flush())?)
    }

    /// Prints text byte for byte.
    pub(crate) fn print_exactly(&self, text: &str) -> Outcome {
        let mut out = io::stdout().lock();
        Ok(out.write_all(text.as_bytes()).and_then(|()| out.flush())?)
    }

    /// A remark on standard error, which is no part of the answer.
    pub(crate) fn note(&self, note: &str) {
        if worker::uploads().is_some() {
            return worker::tell(&json!({"note": note}));
        }
        let _ = writeln!(io::stderr(), "note: {}", printable(note));
    }

    pub(crate) fn finish(self, outcome: Outcome) -> ExitCode {
        self.progress.clear();
        ExitCode::from(match outcome {
            _ if self.is_interrupted() => INTERRUPTED,
            Ok(()) => self.code,
            Err(Failure::ClosedPipe) => 0,
            Err(Failure::BadInput(error)) if worker::uploads().is_some() => {
                worker::tell_error(&error);
                BAD_INPUT
            }
            Err(Failure::BadInput(error)) => {
                let _ = writeln!(anstream::stderr(), "{}", failure::render(&error, "error"));
                BAD_INPUT
            }
        })
    }
}
