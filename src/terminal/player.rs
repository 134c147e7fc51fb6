//! The person who plays a game at the terminal.

use std::io::{self, BufRead, Read};

use deosil::codes::Player;
use deosil::{Error, ErrorKind, Result, Source};

use super::interrupt::Interrupt;
use super::printer::Printer;

const MAX_LINE_BYTES: u64 = 4096;

pub(crate) struct TerminalPlayer<'a> {
    pub(crate) printer: &'a mut Printer,
    pub(crate) interrupt: &'a Interrupt,
}

impl Player for TerminalPlayer<'_> {
    fn hear(&mut self, text: &str) -> Result<()> {
        self.printer.talk(text);
        if self.printer.has_failed() {
            return Err(Error::of_kind(ErrorKind::Io, "the player is gone"));
        }
        Ok(())
    }

    fn type_line(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        self.interrupt
            .while_waiting(|| io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes))
            .map_err(|error| Error::of_kind(ErrorKind::Io, format!("cannot read standard input: {error}")))?;
        if bytes.is_empty() {
            return Ok(None);
        }
        Ok(Some(Source::decode("standard input", &bytes)?.text().to_owned()))
    }
}
