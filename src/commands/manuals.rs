//! Shell completions and man pages, made from the definition of the flags.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man as Page;
use deosil::base::wording::counted;
use deosil::{Outcome, Report, Result, Status};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use crate::session::Session;

pub(crate) fn completions(shell: Shell, mut command: Command, session: &mut Session) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "deosil", &mut script);
    session.printer.exactly(&script);
}

#[derive(Args)]
pub(crate) struct Man {
    /// Write a page for every command into this folder [default: print the main page]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub(crate) fn run(self, command: Command, session: &mut Session) -> Result<()> {
        let mut main = command.disable_help_subcommand(true);
        main.build();
        let Some(folder) = &self.output else {
            session.printer.exactly(&rendered(&Page::new(main)));
            return Ok(());
        };
        let files = session.host.files();
        files.create_folder(folder)?;
        let mut count = 0;
        let mut waiting = vec![main];
        while let Some(command) = waiting.pop() {
            waiting.extend(command.get_subcommands().filter(|inner| !inner.is_hide_set()).cloned());
            let page = Page::new(command);
            files.draft(&folder.join(page.get_filename()))?.commit(&rendered(&page))?;
            count += 1;
        }
        session.printer.report(&ManReport { status: Status::Exact, count });
        Ok(())
    }
}

fn rendered(page: &Page) -> Vec<u8> {
    let mut roff = Vec::new();
    page.render(&mut roff).expect("writing to memory does not fail");
    roff
}

#[serde_as]
#[derive(Serialize)]
struct ManReport {
    status: Status,
    #[serde_as(as = "DisplayFromStr")]
    count: usize,
}

impl Report for ManReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        format!("Wrote {}.\n", counted(self.count, "man page"))
    }
}
