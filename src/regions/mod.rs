//! `deosil regions`.

mod check;
mod count;
mod inputs;
mod show;
mod solve;

use clap::Subcommand;

use crate::failure::Outcome;
use crate::run::Run;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Divide a map into connected parts, or prove that it cannot be done
    #[command(after_help = "Examples:\n  deosil regions solve examples/lake.txt --sizes 18,20,30\n  \
        deosil regions solve examples/towns.json --parts 3 --weight people --tolerance 5% --compact")]
    Solve(solve::Solve),
    /// Count the divisions into connected parts of equal size
    #[command(after_help = "Example:\n  deosil regions count 6x6 --parts 6")]
    Count(count::Count),
    /// Verify anyone's division, and say what is wrong with it
    #[command(
        after_help = "Example:\n  deosil regions check examples/towns.json examples/towns.csv --weight people"
    )]
    Check(check::Check),
}

pub(crate) fn run(verb: Verb, run: &mut Run) -> Outcome {
    match verb {
        Verb::Solve(verb) => verb.run(run),
        Verb::Count(verb) => verb.run(run),
        Verb::Check(verb) => verb.run(run),
    }
}
