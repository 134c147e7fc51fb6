//! The library's host at a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use deosil::Host;
use deosil::base::wording::printable;
use deosil::host::{Disk, Files};

use super::interrupt::Interrupt;
use super::spinner::Spinner;
use crate::flags::Flags;

pub(crate) struct TerminalHost {
    pub(crate) interrupt: Arc<Interrupt>,
    pub(crate) spinner: Arc<Spinner>,
    disk: Disk,
    is_quiet: bool,
    shows_progress: bool,
    /// Whether a person reads the answers as they come.
    is_watched: bool,
}

impl TerminalHost {
    pub(crate) fn new(flags: &Flags) -> Self {
        let shows_progress = !flags.quiet && io::stderr().is_terminal();
        Self {
            interrupt: Arc::default(),
            spinner: Arc::new(Spinner::new()),
            disk: Disk::with_standard_input(),
            is_quiet: flags.quiet,
            shows_progress,
            is_watched: shows_progress && !flags.json && io::stdout().is_terminal(),
        }
    }
}

impl Host for TerminalHost {
    fn files(&self) -> &dyn Files {
        &self.disk
    }

    fn note(&self, note: &str) {
        let _ = writeln!(io::stderr(), "note: {}", printable(note));
    }

    fn progress_note(&self, note: &str) {
        if !self.is_quiet {
            self.note(note);
        }
    }

    fn progress(&self, line: &str) {
        if self.shows_progress {
            self.spinner.show(line);
        }
    }

    fn wants_interim_solutions(&self) -> bool {
        self.is_watched
    }

    fn interim_solution(&self, line: &str) {
        self.spinner.show_above(line);
    }

    fn is_cancelled(&self) -> bool {
        self.interrupt.is_raised()
    }

    /// Until now a signal has ended the program, as it must while that waits for its input.
    fn search_begins(&self) {
        self.interrupt.search_begins();
    }
}
