//! `deosil twisty`.

mod census;
mod check;
mod convert;
mod describe;
mod draw;
mod figure;
mod inputs;
mod pass;
mod picture;
mod report;
mod ring_text;
mod rings;
mod solve;
mod states;

use clap::Subcommand;

use crate::failure::Outcome;
use crate::run::Run;
pub(crate) use report::Report as SolveReport;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Find a short solution, and prove it shortest if time allows
    #[command(
        after_help = "Examples:\n  deosil twisty solve rings --alg \"L' R L R' L\"\n  deosil twisty solve 3x3x3 --alg \"R U R' U R U2 R'\" --moves R,U --slack 4"
    )]
    #[command(override_usage = "deosil twisty solve [OPTIONS] <PUZZLE> <FILE | --alg MOVES | --state STATE>")]
    Solve(solve::Solve),
    /// Make moves, and show the state that results
    #[command(after_help = "Example:\n  deosil twisty apply rings \"[L, R] (R L2)3\"")]
    Apply(states::Apply),
    /// Count the positions at each distance from the goal
    #[command(after_help = "Example:\n  deosil twisty census 2x2x2 --farthest 3")]
    Census(census::Census),
    /// Show the group's order, the number of states, the orbits and the laws
    #[command(after_help = "Example:\n  deosil twisty info 3x3x3 --moves R,U")]
    Info(describe::Info),
    /// Draw random states, each reachable one as likely as any other
    #[command(
        after_help = "Example:\n  deosil twisty scramble rings-numbered --count 20 | deosil twisty solve rings-numbered -"
    )]
    Scramble(states::Scramble),
    /// Replay a solution, without any of the solver's code
    #[command(after_help = "Example:\n  deosil twisty check rings --alg \"L R\" --solution \"R' L'\"")]
    #[command(
        override_usage = "deosil twisty check [OPTIONS] <PUZZLE> <FILE | --alg MOVES | --state STATE> <--solution MOVES | --solutions FILE>"
    )]
    Check(check::Check),
    /// Write a puzzle as native TOML, .tws or KPuzzle JSON
    #[command(after_help = "Example:\n  deosil twisty convert skewb --output skewb.tws")]
    Convert(convert::Convert),
    /// Draw a state, or animate a solution, in SVG
    #[command(
        after_help = "Example:\n  deosil twisty draw rings --alg \"L' R L R' L\" --solve --output lock.svg"
    )]
    Draw(draw::Draw),
    /// List the built-in puzzles
    #[command(after_help = "Example:\n  deosil twisty list")]
    List,
}

pub(crate) fn run(verb: Verb, run: &mut Run) -> Outcome {
    match verb {
        Verb::Solve(verb) => verb.run(run),
        Verb::Apply(verb) => verb.run(run),
        Verb::Census(verb) => verb.run(run),
        Verb::Info(verb) => verb.run(run),
        Verb::Scramble(verb) => verb.run(run),
        Verb::Check(verb) => verb.run(run),
        Verb::Convert(verb) => verb.run(run),
        Verb::Draw(verb) => verb.run(run),
        Verb::List => describe::list(run),
    }
}
