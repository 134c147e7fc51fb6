//! The solutions in the file that a solve is to replace. A run that has lost or lengthened one must not replace it.

use std::collections::HashMap;

use deosil_base::Source;
use deosil_twisty::{Metric, Position, Puzzle, Santa};
use serde::Deserialize;

use crate::job::{Job, Output};

/// The moves for each position's name. They may be of another problem, so they count only once they are checked.
#[derive(Default)]
pub(super) struct Earlier(HashMap<String, String>);

#[derive(Deserialize)]
struct Line {
    name: String,
    moves: Vec<String>,
}

impl Earlier {
    /// A file that cannot be read as solutions has none to lose.
    pub(super) fn of(output: Option<&Output<'_>>, is_santa: bool, job: &Job<'_>) -> Self {
        let Some(source) =
            output.and_then(Output::earlier_file).and_then(|path| job.files.read_file(path).ok())
        else {
            return Self::default();
        };
        if job.allowance().hold("the earlier solutions", 2 * source.text().len()).is_err() {
            return Self::default();
        }
        if is_santa {
            return Self(Santa::submission(&source).unwrap_or_default());
        }
        let lines = source.text().lines().filter_map(|line| serde_json::from_str::<Line>(line).ok());
        Self(lines.map(|Line { name, moves }| (name, moves.join(" "))).collect())
    }

    /// Whether the file solves `position` in fewer moves than this run, which has `length` or no solution.
    pub(super) fn beats(
        &self,
        puzzle: &Puzzle,
        position: &Position,
        metric: Metric,
        length: Option<usize>,
    ) -> bool {
        let length = length.unwrap_or(usize::MAX);
        let Some(moves) = self.0.get(position.name()).filter(|moves| moves.split(' ').count() < length)
        else {
            return false;
        };
        let replay = puzzle.check(position, &Source::new("the earlier file", moves), metric);
        replay.is_ok_and(|replay| replay.fault.is_none() && replay.length < length as u64)
    }
}
