//! `deosil codes`.

mod game;
mod play;
mod report;
mod solve;
mod strategy;

use clap::Subcommand;

use crate::failure::Outcome;
use crate::run::Run;
pub(crate) use report::Report as StrategyReport;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Show what fits the clues and the best next guess, or which clue is wrong
    #[command(
        after_help = "Examples:\n  deosil codes solve mastermind 1122=1,0 1344=0,1\n  deosil codes solve words crane=bybbg"
    )]
    Solve(solve::Solve),
    /// Play a game, as either side
    #[command(after_help = "Example:\n  deosil codes play bulls --as maker")]
    Play(play::Play),
    /// Find the best strategy for all secrets
    #[command(after_help = "Example:\n  deosil codes strategy mastermind --max-guesses 5 --output tree.txt")]
    Strategy(strategy::Strategy),
    /// Replay a tree against every secret
    #[command(after_help = "Example:\n  deosil codes check mastermind tree.txt")]
    Check(strategy::Check),
}

pub(crate) fn run(verb: Verb, run: &mut Run) -> Outcome {
    match verb {
        Verb::Solve(verb) => verb.run(run),
        Verb::Play(verb) => verb.run(run),
        Verb::Strategy(verb) => verb.run(run),
        Verb::Check(verb) => verb.run(run),
    }
}
