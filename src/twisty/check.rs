//! `deosil twisty check`.

use std::path::{Path, PathBuf};

use clap::Args;
use deosil_base::wording::{counted, printable};
use deosil_base::{Result, Source, Status};
use deosil_twisty::Santa;
use serde_json::{Value, json};

use super::inputs::{Batches, Counting, Definition, Positions, length_in};
use crate::failure::Outcome;
use crate::files;
use crate::json::with_status;
use crate::run::Run;

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    definition: Definition,
    #[command(flatten)]
    positions: Positions,
    #[command(flatten)]
    counting: Counting,
    /// The moves to check
    #[arg(long, value_name = "MOVES", required_unless_present = "solutions", conflicts_with = "solutions")]
    solution: Option<String>,
    /// A line for each position: its moves, or what `solve --json` printed for it. For Santa's puzzles, a submission
    #[arg(long, value_name = "FILE")]
    solutions: Option<PathBuf>,
}

impl Check {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let Batches { runs, is_santa } = self.definition.load_with(&self.positions, None, run)?;
        let file = self.solutions.as_deref().map(|path: &Path| files::read(path)).transpose()?;
        let positions: Vec<_> = runs
            .iter()
            .flat_map(|(puzzle, positions)| positions.iter().map(move |position| (puzzle, position)))
            .collect();
        let submission = file.as_ref().filter(|_| is_santa).map(Santa::submission).transpose()?;
        let argument = Source::new("--solution", self.solution.unwrap_or_default());
        let (source, lines) = match &file {
            Some(file) if is_santa => (file, positions.iter().map(|(_, position)| position.name()).collect()),
            Some(file) => (
                file,
                file.text()
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty() && !line.starts_with('#'))
                    .collect(),
            ),
            None => (&argument, vec![argument.text(); positions.len()]),
        };
        if lines.len() != positions.len() {
            return Err(source
                .error_at_end(format!(
                    "the file has {} for {}",
                    counted(lines.len(), "solution"),
                    counted(positions.len(), "position")
                ))
                .into());
        }
        let metric = self.counting.metric();
        for ((puzzle, position), line) in positions.into_iter().zip(lines) {
            let moves = match &submission {
                Some(rows) => rows.get(line).map(|moves| Source::new(source.name(), moves)),
                None => moves_of(source, line)?,
            };
            let replay =
                moves.map(|moves| puzzle.check(position, &moves, metric)).transpose().map_err(|error| {
                    match file {
                        Some(_) if is_santa => source.locate(
                            source
                                .text()
                                .lines()
                                .find(|row| row.split(',').next() == Some(line))
                                .unwrap_or(line),
                            error,
                        ),
                        Some(_) => source.locate(line, error),
                        None => error,
                    }
                })?;
            let fault = replay.as_ref().map_or(Some("no moves are given"), |replay| replay.fault.as_deref());
            fault.iter().for_each(|_| run.fail_check());
            let (length, state) =
                replay.as_ref().map(|replay| (replay.length, puzzle.labels(&replay.state).join(" "))).unzip();
            let name = if self.positions.is_file() {
                format!("{}: ", printable(position.name()))
            } else {
                String::new()
            };
            run.answer(
                Status::Exact,
                || with_status(Status::Exact, json!({"name": position.name(), "valid": fault.is_none(), "length": length, "reason": fault, "state": state})),
                || match (fault, &replay) {
                    (None, Some(replay)) => format!("{name}Valid: it solves the position in {}.\n", length_in(replay.metric, replay.length)),
                    _ => format!("{name}Not a solution: {}.\n", fault.unwrap_or_default()),
                },
            )?;
        }
        Ok(())
    }
}

/// The moves on a line, unless it is an answer of `solve` that has none.
fn moves_of(source: &Source, line: &str) -> Result<Option<Source>> {
    if !line.starts_with('{') {
        return Ok(Some(Source::new(source.name(), line)));
    }
    let moves = serde_json::from_str::<Value>(line)
        .and_then(|mut answer| serde_json::from_value::<Option<Vec<String>>>(answer["moves"].take()));
    let moves =
        moves.map_err(|error| source.error(line, format!("this is no answer of `solve --json`: {error}")))?;
    Ok(moves.map(|moves| Source::new(source.name(), moves.join(" "))))
}
