//! One run of the program: what a command works with, and the exit code that it comes to.

use std::ffi::OsString;
use std::sync::Arc;

use deosil::{Context, Error, ErrorKind, Host, Outcome, Result};

use crate::flags::Flags;
use crate::terminal::{INTERRUPTED, Interrupt, Printer};

const FAILED: u8 = 1;
pub(crate) const BAD_INPUT: u8 = 2;
const UNKNOWN: u8 = 3;
/// Every code that the program ends with.
#[cfg(not(target_family = "wasm"))]
pub(crate) const EXIT_CODES: [u8; 5] = [0, FAILED, BAD_INPUT, UNKNOWN, INTERRUPTED];

pub(crate) struct Session {
    pub(crate) flags: Flags,
    pub(crate) host: Arc<dyn Host>,
    pub(crate) context: Context,
    pub(crate) printer: Printer,
    pub(crate) interrupt: Arc<Interrupt>,
    /// What starts this command again, where that is not this executable.
    pub(crate) program: Option<Vec<OsString>>,
}

impl Session {
    pub(crate) fn new(
        flags: Flags,
        host: Arc<dyn Host>,
        interrupt: Arc<Interrupt>,
        printer: Printer,
    ) -> Self {
        let context = flags.context(host.clone());
        Self { printer, flags, host, context, interrupt, program: None }
    }

    pub(crate) fn finish(self, result: Result<()>, show_error: impl FnOnce(&Error)) -> u8 {
        let printed = self.printer.finish();
        if self.interrupt.is_raised() {
            // Other errors may come of the stop itself.
            if let Err(error) = result.and(printed)
                && error.kind() == ErrorKind::Io
            {
                show_error(&error);
            }
            return INTERRUPTED;
        }
        match result.and(printed) {
            Ok(Outcome::Success) => 0,
            Ok(Outcome::Failure) => FAILED,
            Ok(Outcome::Unknown) => UNKNOWN,
            Err(error) => {
                show_error(&error);
                BAD_INPUT
            }
        }
    }
}
