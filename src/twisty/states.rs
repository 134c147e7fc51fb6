//! `deosil twisty apply` and `scramble`, which answer with states.

use std::io::IsTerminal;

use clap::Args;
use deosil_base::{Source, Status};
use deosil_twisty::Scrambler;
use serde_json::json;

use super::inputs::{Counting, Definition};
use super::picture::picture;
use crate::failure::Outcome;
use crate::json::with_status;
use crate::run::Run;

#[derive(Args)]
pub(crate) struct Apply {
    #[command(flatten)]
    definition: Definition,
    /// Moves in cubers' notation: R, R', R2, (R U)3, [A, B] and [A: B]
    #[arg(value_name = "MOVES")]
    sequence: String,
    /// The state to start from, as a label for each slot [default: the goal]
    #[arg(long)]
    state: Option<String>,
}

impl Apply {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let puzzle = self.definition.load(run)?;
        let start = self.state.map(|state| puzzle.state(&Source::new("--state", state))).transpose()?;
        let end =
            puzzle.apply(start.as_ref().unwrap_or(puzzle.goal()), &Source::new("MOVES", self.sequence))?;
        let state = puzzle.labels(&end).join(" ");
        run.answer(
            Status::Exact,
            || with_status(Status::Exact, json!({"state": state})),
            || format!("{state}\n\n{}", picture(&puzzle, &end)),
        )
    }
}

#[derive(Args)]
pub(crate) struct Scramble {
    #[command(flatten)]
    definition: Definition,
    #[command(flatten)]
    counting: Counting,
    /// How many states
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
}

impl Scramble {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let puzzle = self.definition.load(run)?;
        let mut scrambler = Scrambler::new(&puzzle, self.counting.metric(), &run.budget())?;
        let (status, seed) = (if scrambler.is_uniform() { Status::Exact } else { Status::Found }, run.seed());
        if status == Status::Found {
            run.note("this bandaged puzzle is too large to list, so states come from a long random walk and are only nearly uniform");
        }
        // In a file or a pipe there is just a state a line, which `solve` reads.
        let is_drawn = self.count == 1 && std::io::stdout().is_terminal();
        for _ in 0..self.count {
            match scrambler.draw() {
                _ if run.is_interrupted() => break,
                Ok(drawn) => {
                    let state = puzzle.labels(&drawn).join(" ");
                    let text = || {
                        if is_drawn {
                            format!("{state}\n\n{}", picture(&puzzle, &drawn))
                        } else {
                            format!("{state}\n")
                        }
                    };
                    run.answer(status, || with_status(status, json!({"state": state, "seed": seed})), text)?;
                }
                Err(stop) => {
                    return run.answer(
                        Status::Unknown,
                        || with_status(Status::Unknown, json!({"reason": stop.to_string()})),
                        || format!("Unknown: {stop}.\n"),
                    );
                }
            }
        }
        Ok(())
    }
}
