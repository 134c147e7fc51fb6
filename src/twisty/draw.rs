//! `deosil twisty draw`.

use std::path::PathBuf;

use clap::Args;
use deosil_base::wording::counted;
use deosil_base::{Source, Status};
use deosil_twisty::{SolveOptions, Solver};
use serde_json::json;

use super::figure::Figure;
use super::inputs::{Counting, Definition};
use crate::failure::Outcome;
use crate::files::Draft;
use crate::json::with_status;
use crate::run::Run;

#[derive(Args)]
pub(crate) struct Draw {
    #[command(flatten)]
    definition: Definition,
    /// The state to draw, as a label for each slot [default: the goal]
    #[arg(long)]
    state: Option<String>,
    /// Moves to make before drawing
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    alg: String,
    /// Animate these moves
    #[arg(long, value_name = "MOVES")]
    solution: Option<String>,
    /// Solve the state, and animate the solution
    #[arg(long, conflicts_with = "solution")]
    solve: bool,
    #[command(flatten)]
    counting: Counting,
    /// The SVG file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Draw {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let puzzle = self.definition.load(run)?;
        let output = self.output.as_deref().map(Draft::for_svg).transpose()?;
        let given = self.state.map(|state| puzzle.state(&Source::new("--state", state))).transpose()?;
        let start = puzzle.apply(given.as_ref().unwrap_or(puzzle.goal()), &Source::new("--alg", self.alg))?;
        let (mut moves, mut status) = (self.solution.unwrap_or_default(), Status::Exact);
        if self.solve {
            let mut options = SolveOptions::default();
            (options.metric, options.is_anytime) = (self.counting.metric(), true);
            let answer = Solver::new(&puzzle, options)
                .solve(&puzzle.position("state", start.clone())?, &run.budget())?;
            let Some(solution) = answer.moves else {
                let (status, reason) = (answer.status, answer.reason.unwrap_or_default());
                return run.answer(
                    status,
                    || with_status(status, json!({"reason": reason})),
                    || format!("No solution to draw ({status}): {reason}.\n"),
                );
            };
            (moves, status) = (solution.join(" "), answer.status);
        }
        let figure = Figure::new(&puzzle, &start, &Source::new("--solution", moves))?;
        if let Some(output) = output {
            output.commit(figure.svg())?;
        }
        let json = || {
            let is_solved = puzzle
                .position("end", figure.end().clone())
                .and_then(|end| puzzle.check(&end, &Source::new("", ""), self.counting.metric()));
            let is_solved = is_solved.is_ok_and(|replay| replay.fault.is_none());
            with_status(
                status,
                json!({"name": puzzle.name(), "generators": puzzle.generators(), "solved": is_solved, "figure": figure.json()}),
            )
        };
        let text = || match self.output {
            Some(path) if figure.length() > 0 => {
                format!("Wrote an animation of {} to {}.\n", counted(figure.length(), "move"), path.display())
            }
            Some(path) => format!("Wrote {}.\n", path.display()),
            None => figure.svg(),
        };
        run.answer(status, json, text)
    }
}
