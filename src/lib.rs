//! The `deosil` command. It parses flags into a request, runs that in the library, and shows the report.
//!
//! It is a library only so that the Python package and the static page can carry it, and is no part of the API: `deosil-library` is.
#![doc(hidden)]

mod cli;
mod commands;
mod flags;
mod routes;
mod session;
mod terminal;
#[cfg(not(target_family = "wasm"))]
mod web;

use std::ffi::OsString;
use std::io::Write;
use std::sync::Arc;

use clap::Parser;

use crate::cli::Cli;
pub use crate::flags::Limits;
pub use crate::routes::in_process::{Listener, respond_to_others, respond_to_twisty};
use crate::routes::worker;
use crate::session::Session;
use crate::terminal::{Printer, TerminalHost};

/// Runs the command with these arguments, its own name first, and gives its exit code. `program` and its arguments start
/// it again, where that is not this executable.
pub fn run(arguments: Vec<OsString>, program: Option<Vec<OsString>>) -> u8 {
    if arguments.get(1).is_some_and(|word| word == worker::COMMAND) {
        return worker::run();
    }
    // A limit on file sizes should fail one write, and not end the program.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    let Cli { command, flags } = Cli::parse_from(arguments);
    let host = Arc::new(TerminalHost::new(&flags));
    host.interrupt.catch_signals();
    let printer = Printer::new(flags.json, host.spinner.clone());
    let mut session = Session::new(flags, host.clone(), host.interrupt.clone(), printer);
    session.program = program;
    let result = command.run(&mut session);
    session.finish(result, |error| {
        let _ = writeln!(anstream::stderr(), "{}", deosil::styled_error(error, "error"));
    })
}
