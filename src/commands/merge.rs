//! `deosil merge`.

use std::path::PathBuf;

use clap::Args;
use deosil::merge::MergeRequest;
use deosil::{Input, Result};

use crate::session::Session;

#[derive(Args)]
pub(crate) struct Merge {
    /// What the shards printed with --json, in any order; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write what the command's own --output would: the solutions, or the tree
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Merge {
    pub(crate) fn run(self, Session { context, printer, .. }: &mut Session) -> Result<()> {
        let mut request = MergeRequest::new(self.files.into_iter().map(Input::File));
        printer.has_output_file = self.output.is_some();
        request.output = self.output;
        request.run_each(context, |report| printer.next_report(&report))
    }
}
