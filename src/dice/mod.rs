//! `deosil dice`.

mod make;
mod solve;

use clap::Subcommand;

use crate::failure::Outcome;
use crate::run::Run;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Find the letters on each die from the words that the dice spell
    #[command(after_help = "Example:\n  deosil dice solve examples/dice.txt --faces 3 --explain")]
    Solve(solve::Solve),
    /// Set a puzzle that has exactly one solution
    #[command(after_help = "Example:\n  deosil dice generate --difficulty easy --include quiz")]
    Generate(make::Generate),
    /// Find dice that spell the most words of a list
    #[command(after_help = "Example:\n  deosil dice design --dice 5 --include anna,felix")]
    Design(make::Design),
    /// List the words that given dice can spell
    #[command(after_help = "Example:\n  deosil dice spell AEO CDT GNP")]
    Spell(make::Spell),
}

pub(crate) fn run(verb: Verb, run: &mut Run) -> Outcome {
    match verb {
        Verb::Solve(verb) => verb.run(run),
        Verb::Generate(verb) => verb.run(run),
        Verb::Design(verb) => verb.run(run),
        Verb::Spell(verb) => verb.run(run),
    }
}
