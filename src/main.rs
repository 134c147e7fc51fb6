//! The `deosil` command: flags, files and rendering. All solving is in the library crates.

mod chart;
mod codes;
mod contest;
mod dice;
mod failure;
mod files;
mod flags;
mod histogram;
mod json;
mod manuals;
mod merge;
mod problem;
mod progress;
mod regions;
mod run;
mod store;
mod twisty;
mod web;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Outcome;
use crate::flags::Flags;
use crate::run::Run;

/// An exact puzzle solver. Every answer says whether it is proved, merely found, impossible or unknown.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  deosil twisty solve rings --alg \"L' R L R' L\"")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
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
    Cache(store::cache::Verb),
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
    fn run(self, run: &mut Run) -> Outcome {
        match self {
            Self::Twisty(verb) => twisty::run(verb, run),
            Self::Codes(verb) => codes::run(verb, run),
            Self::Dice(verb) => dice::run(verb, run),
            Self::Regions(verb) => regions::run(verb, run),
            Self::Contest(verb) => contest::run(verb, run),
            Self::Merge(merge) => merge.run(run),
            Self::Cache(verb) => store::cache::run(verb, run),
            Self::Web(web) => web.run(run),
            Self::Completions { shell } => manuals::completions(shell, Cli::command(), run),
            Self::Man(man) => man.run(Cli::command(), run),
        }
    }
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|word| word == "web-worker") {
        return web::worker::run();
    }
    // A limit on file sizes should fail one write, and not end the program.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let Cli { command, flags } = Cli::parse();
    let mut run = Run::new(flags);
    let outcome = command.run(&mut run);
    run.finish(outcome)
}
