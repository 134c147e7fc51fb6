//! `deosil contest`.

use std::path::PathBuf;

use clap::Subcommand;
use deosil::contest::{CheckRequest, GenerateRequest, Problem, SolveRequest, StatementRequest};
use deosil::{Input, Result};

use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Print a problem as a handout, with its rules, limits and samples
    #[command(after_help = "Example:\n  deosil contest statement ship > ship.md")]
    Statement {
        /// rings, ship, settlers, bulls or island
        problem: Problem,
    },
    /// Print the judge's exact output
    #[command(after_help = "Example:\n  deosil contest solve ship examples/ship.txt")]
    Solve {
        /// rings, ship, settlers, bulls or island
        problem: Problem,
        /// The input; `-` is standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Judge someone's output, and say what is wrong with it
    #[command(after_help = "Example:\n  deosil contest check island examples/island.txt my-output.txt")]
    Check {
        /// rings, ship, settlers, bulls or island
        problem: Problem,
        /// The problem's input
        input: PathBuf,
        /// The output to judge
        output: PathBuf,
        /// The expected output, which online-judge-tools passes too. It is not needed, and not read
        answer: Option<PathBuf>,
    },
    /// Write test cases as NN.in and NN.out, edge cases first
    #[command(after_help = "Example:\n  deosil contest generate bulls --count 20 --output test")]
    Generate {
        /// rings, ship, settlers, bulls or island
        problem: Problem,
        /// How many cases
        #[arg(long, value_name = "N", default_value_t = 10)]
        count: usize,
        /// The folder to write them in
        #[arg(long, value_name = "DIR")]
        output: PathBuf,
        /// Replace cases that are already there
        #[arg(long)]
        force: bool,
    },
}

impl Verb {
    pub(crate) fn run(self, Session { context, printer, .. }: &mut Session) -> Result<()> {
        match self {
            Self::Statement { problem } => printer.report(&StatementRequest::new(problem).run()),
            Self::Solve { problem, file } => {
                let report = SolveRequest::new(problem, Input::File(file)).run(context)?;
                if printer.is_json {
                    printer.report(&report);
                } else {
                    printer.exactly(report.output.as_bytes());
                }
            }
            Self::Check { problem, input, output, answer: _ } => {
                let request = CheckRequest::new(problem, Input::File(input), Input::File(output));
                printer.report(&request.run(context)?);
            }
            Self::Generate { problem, count, output, force } => {
                let mut request = GenerateRequest::new(problem, output);
                request.count = count;
                request.force = force;
                printer.report(&request.run(context)?);
            }
        }
        Ok(())
    }
}
