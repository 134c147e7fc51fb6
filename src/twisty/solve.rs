//! `deosil twisty solve`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use deosil_base::wording::{counted, printable};
use deosil_base::{Status, Stop};
use deosil_twisty::{Answer, Phase, Position, Puzzle, Santa, SolveOptions, Solver};
use serde_json::{Value, json};

use super::inputs::{Batches, Counting, Definition, Positions, length_in};
use super::picture::picture;
use crate::failure::Outcome;
use crate::files::Draft;
use crate::run::{Run, with_status};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const MOVES_A_ROW: usize = 20;

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    definition: Definition,
    #[command(flatten)]
    positions: Positions,
    #[command(flatten)]
    counting: Counting,
    /// Look only for a shortest solution, without the default time limit of 10 s
    #[arg(long)]
    optimal: bool,
    /// List every shortest solution
    #[arg(long)]
    all: bool,
    /// List every solution up to N moves longer than the shortest
    #[arg(long, value_name = "N")]
    slack: Option<usize>,
    /// Give up beyond N moves
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// Also write each position's solution to a file that `check` reads: JSON lines, or Santa's submission
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Solve {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let has_default_time = run.flags.time.is_none() && !self.optimal;
        if has_default_time {
            run.flags.time = Some(DEFAULT_TIME);
        }
        let Batches { runs, is_santa } = self.definition.load_with(&self.positions, run)?;
        let output = self.output.as_deref().map(Draft::apart_from_inputs).transpose()?;
        let mut options = SolveOptions::default();
        options.metric = self.counting.metric();
        options.slack = self.slack.or(self.all.then_some(0));
        options.max_length = self.max_length;
        options.is_anytime = !self.optimal;
        let mut saved = if is_santa { Santa::SUBMISSION_HEADING } else { "" }.to_owned();
        let (mut is_any_impossible, mut is_any_late) = (false, false);
        let outcome = runs.iter().try_for_each(|(puzzle, positions)| {
            options.batch = positions.len();
            let mut solver = Solver::new(puzzle, options);
            if !run.flags.json && !is_santa {
                run.print(&self.preamble(puzzle, positions))?;
            }
            positions.iter().try_for_each(|position| {
                if !run.is_interrupted() {
                    let answer = self.solve(puzzle, &mut solver, position, run)?;
                    is_any_impossible |= answer.status == Status::Impossible;
                    is_any_late |= answer.reason == Some(Stop::Time.to_string());
                    saved.extend(match (&output, is_santa) {
                        (None, _) => None,
                        (_, true) => {
                            answer.moves.as_ref().map(|moves| Santa::submission_line(position, moves))
                        }
                        (_, false) => Some(format!("{}\n", json(puzzle, position, &answer))),
                    });
                }
                Ok(())
            })
        });
        output.map(|output| output.commit(&saved)).transpose()?;
        if self.positions.is_alg() && is_any_impossible {
            run.note(
                "the sequence uses a move or a rotation that solutions may not; --moves chooses the moves",
            );
        }
        if has_default_time && is_any_late {
            run.note("the default time limit is 10 s; --time sets another");
        }
        outcome
    }

    fn preamble(&self, puzzle: &Puzzle, positions: &[Position]) -> String {
        match positions {
            [only] if puzzle.rings().is_some() => picture(puzzle, only.state()) + "\n",
            _ if puzzle.rings().is_some() => String::new(),
            _ => format!("Moves: {}\n", puzzle.generators().join(" ")),
        }
    }

    fn solve(
        &self,
        puzzle: &Puzzle,
        solver: &mut Solver<'_>,
        position: &Position,
        run: &mut Run,
    ) -> Outcome<Answer> {
        let (budget, is_json) = (run.budget(), run.flags.json);
        let name = if self.positions.is_file() {
            format!("{}: ", printable(position.name()))
        } else {
            String::new()
        };
        if solver.options_for(position).slack.is_none() {
            let answer = solver.solve(position, &budget)?;
            run.answer(
                answer.status,
                || json(puzzle, position, &answer),
                || format!("{name}{}\n", self.verdict(&answer, false)),
            )?;
            return Ok(answer);
        }
        // A list can be longer than memory, so even in JSON each solution is printed as it is found.
        let (mut printing, mut before) = (Ok(()), "{\"solutions\":[");
        let answer = solver.solve_each(position, &budget, |moves| {
            printing = run.print(&if is_json {
                format!("{before}{}", json!(moves))
            } else {
                format!("{:>4}  {}\n", moves.len(), moves.join(" "))
            });
            before = ",";
            if printing.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        printing?;
        run.conclude(answer.status);
        let mut fields = json(puzzle, position, &answer);
        fields["count"] = answer.solutions.to_string().into();
        let json_end =
            format!("{}],{}\n", if answer.solutions == 0 { before } else { "" }, &fields.to_string()[1..]);
        run.print(&if is_json { json_end } else { format!("{name}{}\n", self.verdict(&answer, true)) })?;
        Ok(answer)
    }

    fn verdict(&self, answer: &Answer, is_list: bool) -> String {
        let (length, reason) =
            (length_in(answer.metric, answer.lower_bound), answer.reason.as_deref().unwrap_or_default());
        let listed = counted(answer.solutions, "solution");
        match (answer.status, &answer.moves) {
            (Status::Impossible, _) => format!("Impossible: {}.", printable(reason)),
            (Status::Exact, _) if is_list => {
                format!("{listed}, proved to be all. The shortest has {length}.")
            }
            (Status::Exact, Some(moves)) if moves.is_empty() => "Already solved.".to_owned(),
            (Status::Exact, Some(moves)) => {
                format!("Solved in {length}, proved shortest: {}", moves.join(" "))
            }
            (Status::Found, Some(moves)) => {
                let found = length_in(answer.metric, moves.len());
                format!(
                    "Solved in {found}, not proved shortest. Any solution has at least {}.{}",
                    answer.lower_bound,
                    phases(answer, moves)
                )
            }
            (_, Some(_)) => format!("Unknown: {reason} after {listed}. The shortest has {length}."),
            (_, None) => format!("Unknown: {reason}. Any solution has at least {length}."),
        }
    }
}

/// A heading for each phase, and its moves in numbered rows.
fn phases(answer: &Answer, moves: &[String]) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (number, phase) in (1..).zip(&answer.phases) {
        text += &format!(
            "\nPhase {number}: {}. Then {} right.",
            phase.purpose,
            counted(phase.solved, "slot") + if phase.solved == 1 { " is" } else { " are" }
        );
        for row in moves[done..][..phase.length].chunks(MOVES_A_ROW) {
            text += &format!("\n{:>6}  {}", done + 1, row.join(" "));
            done += row.len();
        }
    }
    text
}

fn json(puzzle: &Puzzle, position: &Position, answer: &Answer) -> Value {
    let phase =
        |phase: &Phase| json!({"length": phase.length, "purpose": phase.purpose, "solved": phase.solved});
    let fields = json!({
        "name": position.name(),
        "length": answer.moves.as_ref().map(Vec::len),
        "moves": answer.moves,
        "lower_bound": (answer.status != Status::Impossible).then_some(answer.lower_bound),
        "phases": (!answer.phases.is_empty()).then(|| answer.phases.iter().map(phase).collect::<Value>()),
        "reason": answer.reason,
        "metric": answer.metric.to_string(),
        "generators": puzzle.generators(),
    });
    with_status(answer.status, fields)
}
