//! The commands.

use clap::{CommandFactory, Parser, Subcommand};
use deosil::Result;

use crate::commands::{cache, codes, contest, dice, manuals, merge, regions, twisty};
use crate::flags::Flags;
use crate::session::Session;
use crate::web;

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
pub(crate) enum Command {
    /// Interlocking rings, cubes, and any permutation puzzle that a file describes
    #[command(subcommand)]
    Twisty(twisty::Verb),
    /// Bulls and Cows, Mastermind and Wordle
    #[command(subcommand)]
    Codes(codes::Verb),
    /// Letter dice
    #[command(subcommand)]
    Dice(dice::Verb),
    /// Divide a map into connected parts
    #[command(subcommand)]
    Regions(regions::Verb),
    /// Five classic judge problems, in their exact formats
    #[command(subcommand)]
    Contest(contest::Verb),
    /// Combine the answers of a command's shards into one
    #[command(after_help = "Example:\n  deosil merge shard-*.json")]
    Merge(merge::Merge),
    /// The tables that are kept on disk between runs
    #[command(subcommand)]
    Cache(cache::Verb),
    /// Serve a page to play on, to this computer only
    #[command(after_help = "Example:\n  deosil web --port 8080 --no-open")]
    Web(web::Web),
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
            Self::Twisty(verb) => verb.run(session),
            Self::Codes(verb) => verb.run(session),
            Self::Dice(verb) => verb.run(session),
            Self::Regions(verb) => verb.run(session),
            Self::Contest(verb) => verb.run(session),
            Self::Merge(merge) => merge.run(session),
            Self::Cache(verb) => verb.run(session),
            Self::Web(web) => web.run(session),
            Self::Completions { shell } => {
                manuals::completions(shell, Cli::command(), session);
                Ok(())
            }
            Self::Man(man) => man.run(Cli::command(), session),
        }
    }
}
