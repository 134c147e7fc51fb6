//! The `deosil` command: flags, files and rendering. All solving is in the library crates.

mod codes;
mod contest;
mod dice;
mod failure;
mod files;
mod flags;
mod histogram;
mod regions;
mod run;
mod twisty;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::flags::Flags;
use crate::run::Run;

/// An exact puzzle solver. Every answer says whether it is proved, merely found, impossible or unknown.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  deosil twisty solve rings --alg \"L' R L R' L\"")]
struct Cli {
    #[command(subcommand)]
    family: Family,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Family {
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
}

fn main() -> ExitCode {
    let Cli { family, flags } = Cli::parse();
    let mut run = Run::new(flags);
    let result = match family {
        Family::Twisty(verb) => twisty::run(verb, &mut run),
        Family::Codes(verb) => codes::run(verb, &mut run),
        Family::Dice(verb) => dice::run(verb, &mut run),
        Family::Regions(verb) => regions::run(verb, &mut run),
        Family::Contest(verb) => contest::run(verb, &mut run),
    };
    run.finish(result)
}
