//! The `deosil` command. It parses flags into a request, runs that in the library, and shows the report.

mod cli;
mod commands;
mod flags;
mod session;
mod terminal;
mod web;
mod worker;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;

use crate::cli::Cli;
use crate::session::Session;
use crate::terminal::TerminalHost;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|word| word == web::WORKER_COMMAND) {
        return worker::run();
    }
    // A limit on file sizes should fail one write, and not end the program.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    let Cli { command, flags } = Cli::parse();
    let host = Arc::new(TerminalHost::new(&flags));
    host.interrupt.catch_signals();
    let mut session = Session::new(flags, host.clone(), host.interrupt.clone(), host.spinner.clone());
    let result = command.run(&mut session);
    session.finish(result, |error| {
        let _ = writeln!(anstream::stderr(), "{}", deosil::styled_error(error, "error"));
    })
}
