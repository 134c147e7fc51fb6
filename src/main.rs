//! The `deosil` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    deosil_command::run(std::env::args_os().collect(), None).into()
}
