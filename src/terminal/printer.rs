//! Standard output. It remembers how the reports fared, and whether writing has failed.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use deosil::twisty::{JsonWriter, SolveEvent};
use deosil::{Error, ErrorKind, Outcome, Report, Result};

use super::spinner::Spinner;

pub(crate) struct Printer {
    pub(crate) is_json: bool,
    spinner: Arc<Spinner>,
    /// Takes the place of standard output, where there is none.
    memory: Option<Vec<u8>>,
    events: JsonWriter,
    outcome: Outcome,
    failure: Option<io::Error>,
    /// Whether the answers also go to a file, so that the work goes on when they cannot be printed.
    pub(crate) has_output_file: bool,
}

impl Printer {
    pub(crate) fn new(is_json: bool, spinner: Arc<Spinner>) -> Self {
        Self {
            is_json,
            spinner,
            memory: None,
            events: JsonWriter::default(),
            outcome: Outcome::Success,
            failure: None,
            has_output_file: false,
        }
    }

    /// Keeps its JSON for [`Printer::take_printed`].
    pub(crate) fn in_memory() -> Self {
        Self { memory: Some(Vec::new()), ..Self::new(true, Arc::new(Spinner::new())) }
    }

    pub(crate) fn take_printed(&mut self) -> Vec<u8> {
        self.memory.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub(crate) fn report(&mut self, report: &impl Report) {
        self.outcome = self.outcome.max(report.outcome());
        if self.is_json {
            self.exactly((report.json() + "\n").as_bytes());
        } else {
            self.styled(&report.styled_text());
        }
    }

    /// Prints one of many reports, and says whether more are wanted.
    pub(crate) fn next_report(&mut self, report: &impl Report) -> ControlFlow<()> {
        self.report(report);
        self.flow()
    }

    /// Prints a report, and passes on whether its files were written.
    pub(crate) fn kept_report(&mut self, (report, written): (impl Report, Result<()>)) -> Result<()> {
        self.report(&report);
        written
    }

    pub(crate) fn next_event(&mut self, event: SolveEvent<'_>) -> ControlFlow<()> {
        if let SolveEvent::Report(report) = event {
            self.outcome = self.outcome.max(report.outcome());
        }
        if self.is_json {
            // One write for each event, so that a kill cuts few lines short.
            let mut bytes = Vec::new();
            self.events.write(event, &mut bytes).expect("writing to memory does not fail");
            self.exactly(&bytes);
        } else {
            self.styled(&event.styled_text());
        }
        self.flow()
    }

    /// Prints text that may hold colours, which are dropped unless the terminal takes them.
    pub(crate) fn styled(&mut self, text: &str) {
        self.write(anstream::stdout().lock(), text.as_bytes());
    }

    /// Prints byte for byte.
    pub(crate) fn exactly(&mut self, bytes: &[u8]) {
        self.write(io::stdout().lock(), bytes);
    }

    /// Prints text for a person. Among JSON, it goes to standard error.
    pub(super) fn talk(&mut self, text: &str) {
        if self.is_json { self.write(anstream::stderr(), text.as_bytes()) } else { self.styled(text) }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.has_failed() && !self.has_output_file {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// The worst outcome of all reports.
    pub(crate) fn finish(self) -> Result<Outcome> {
        self.spinner.clear();
        match self.failure {
            None => Ok(self.outcome),
            // Whoever reads the output has had enough.
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(if self.has_output_file { self.outcome } else { Outcome::Success })
            }
            Some(error) => Err(Error::of_kind(ErrorKind::Io, format!("cannot write the output: {error}"))),
        }
    }

    fn write(&mut self, mut out: impl Write, bytes: &[u8]) {
        if let Some(memory) = &mut self.memory {
            memory.extend_from_slice(bytes);
        } else if !self.has_failed() && !bytes.is_empty() {
            self.spinner.clear();
            self.failure = out.write_all(bytes).and_then(|()| out.flush()).err();
        }
    }
}
