//! The commands.

use clap::{CommandFactory, Parser, Subcommand};
use deosil::Result;

use crate::commands::{Commands, Family, cache, manuals, merge};
use crate::flags::Flags;
use crate::session::Session;

/// An exact puzzle solver. Every answer says whether it is proved, merely found, impossible or unknown.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  deosil twisty solve rings --alg \"L' R L R' L\"")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) flags: Flags,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "a run has one")]
pub(crate) enum Command {
    #[command(flatten)]
    Family(Family),
    /// Combine the answers of a command's shards into one
    #[command(after_help = "Example:\n  deosil merge shard-*.json")]
    Merge(merge::Merge),
    /// The tables that are kept on disk between runs
    #[command(subcommand)]
    Cache(cache::Verb),
    /// Serve a page to play on, to this computer only
    #[command(after_help = "Example:\n  deosil web --port 8080 --no-open")]
    #[cfg(not(target_family = "wasm"))]
    Web(crate::web::Web),
    /// Print a script that completes commands in a shell
    #[command(
        after_help = "Example:\n  deosil completions bash > ~/.local/share/bash-completion/completions/deosil"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    #[command(after_help = "Example:\n  deosil man --output ~/.local/share/man/man1")]
    Man(manuals::Man),
}

impl Command {
    pub(crate) fn run(self, session: &mut Session) -> Result<()> {
        match self {
            Self::Family(family) => family.run(session),
            Self::Merge(merge) => merge.run(session),
            Self::Cache(verb) => verb.run(session),
            #[cfg(not(target_family = "wasm"))]
            Self::Web(web) => web.run(session),
            Self::Completions { shell } => {
                manuals::completions(shell, Cli::command(), session);
                Ok(())
            }
            Self::Man(man) => man.run(Cli::command(), session),
        }
    }
}
