//! `deosil cache`.

use clap::Subcommand;
use deosil::Result;
use deosil::cache::{Folder, clear, list};

use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Show the cached tables, the most recently used first
    #[command(after_help = "Example:\n  deosil cache list")]
    List,
    /// Remove every cached table
    #[command(after_help = "Example:\n  deosil cache clear")]
    Clear,
}

impl Verb {
    pub(crate) fn run(self, session: &mut Session) -> Result<()> {
        let folder = Folder::standard(session.flags.cache_size)?;
        session.printer.report(&match self {
            Self::List => list(&folder),
            Self::Clear => clear(&folder)?,
        });
        Ok(())
    }
}
