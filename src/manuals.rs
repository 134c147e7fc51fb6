//! Shell completions and man pages, made from the definition of the flags.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use deosil_base::Status;
use deosil_base::wording::counted;
use serde_json::json;

use crate::failure::Outcome;
use crate::files::{self, Draft};
use crate::json::with_status;
use crate::run::Run;

pub(crate) fn completions(shell: Shell, mut command: Command, run: &Run) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "deosil", &mut script);
    run.print_exactly(&String::from_utf8_lossy(&script))
}

#[derive(Args)]
pub(crate) struct Man {
    /// Write a page for every command into this folder [default: print the main page]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub(crate) fn run(self, command: Command, run: &mut Run) -> Outcome {
        let mut waiting = vec![command.disable_help_subcommand(true)];
        waiting[0].build();
        let mut written = 0;
        while let Some(command) = waiting.pop() {
            waiting.extend(command.get_subcommands().filter(|inner| !inner.is_hide_set()).cloned());
            let (man, mut page) = (clap_mangen::Man::new(command), Vec::new());
            man.render(&mut page)?;
            let Some(folder) = &self.output else {
                return run.print_exactly(&String::from_utf8_lossy(&page));
            };
            std::fs::create_dir_all(folder).map_err(|error| files::cannot_write(folder, &error))?;
            Draft::new(&folder.join(man.get_filename()))?.commit(page)?;
            written += 1;
        }
        let json = || with_status(Status::Exact, json!({"count": written.to_string()}));
        run.answer(Status::Exact, json, || format!("Wrote {}.\n", counted(written, "man page")))
    }
}
