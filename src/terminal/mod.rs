//! The terminal: standard input and output, progress and Ctrl-C.

mod host;
mod interrupt;
mod player;
mod printer;
mod spinner;

pub(crate) use host::TerminalHost;
pub(crate) use interrupt::{INTERRUPTED, Interrupt};
pub(crate) use player::TerminalPlayer;
pub(crate) use printer::Printer;
pub(crate) use spinner::Spinner;
