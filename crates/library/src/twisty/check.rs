//! `twisty check`.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use deosil_base::wording::{counted, listed, printable, quoted};
use deosil_base::{Error, Result, Source, Status};
use deosil_twisty::{Metric, Position, Puzzle, Replay, Santa};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::definition::{Definition, length_in};
use super::positions::{Loaded, Positions};
use super::state::LabelledState;
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report, collect};

/// Replays solutions, without any of the solver's code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The puzzle.
    pub definition: Definition,
    /// The positions that are to be solved.
    pub positions: Positions,
    /// The moves that claim to solve them.
    pub solutions: Solutions,
    /// How moves are counted.
    pub metric: Metric,
}

/// The moves to check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Solutions {
    /// The same moves for every position.
    Moves(String),
    /// A line for each position: its moves, or the JSON of its solution. For Santa's puzzles, a submission.
    Read(Input),
}

/// The verdict of a [`CheckRequest`] on one position.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Always `Exact`: the verdict is certain either way.
    pub status: Status,
    /// The position's name.
    pub name: String,
    /// Whether the moves solve it.
    pub valid: bool,
    /// Their length, if any are given.
    pub length: Option<u64>,
    /// The free turns that a valid solution needs first, if any move has them.
    pub before: Option<Vec<String>>,
    /// Those that it needs last.
    pub after: Option<Vec<String>>,
    /// The named goal that a valid solution reaches, such as `cross:U`.
    pub goal: Option<String>,
    /// Why they are no solution.
    pub reason: Option<String>,
    /// The state that they reach.
    pub state: Option<LabelledState>,
    /// The position's file can override the request's.
    #[serde(skip)]
    metric: Metric,
    #[serde(skip)]
    is_named: bool,
}

impl CheckRequest {
    /// Checks these solutions, and counts them by turns.
    pub fn new(definition: impl Into<Definition>, positions: Positions, solutions: Solutions) -> Self {
        Self { definition: definition.into(), positions, solutions, metric: Metric::default() }
    }

    /// Gives a verdict for each position. A wrong solution is a verdict, and no error.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], the same for the positions and solutions, and `Invalid` if their numbers differ.
    pub fn run(&self, context: &Context) -> Result<Vec<CheckReport>> {
        collect(|show| self.run_each(context, show))
    }

    /// As [`CheckRequest::run`], but shows each verdict as it is reached.
    ///
    /// # Errors
    ///
    /// Those of [`CheckRequest::run`].
    pub fn run_each(
        &self,
        context: &Context,
        mut show: impl FnMut(CheckReport) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut job = Job::new(context);
        let loaded = self.positions.load(&self.definition, job.seed, &mut job)?;
        let source = match &self.solutions {
            Solutions::Moves(moves) => Source::new("--solution", moves),
            Solutions::Read(input) => job.files.read(input)?,
        };
        let layout = match &self.solutions {
            Solutions::Moves(_) => Layout::SameForAll,
            Solutions::Read(_) if loaded.is_santa => {
                let positions = loaded.each().map(|(puzzle, position)| (&**puzzle, position));
                let rows = Santa::submission_for(&source, positions)?;
                job.note_all(note_on_other_rows(&source, &loaded).as_slice());
                Layout::Submission(rows)
            }
            Solutions::Read(_) => Layout::Lines(solution_lines(&source, &loaded)?),
        };
        for (number, (puzzle, position)) in loaded.each().enumerate() {
            let replay = match layout.moves(&source, number, position)? {
                Some(moves) => match puzzle.check_within(position, &moves, self.metric, &job.allowance()) {
                    Ok(replay) => Some(replay),
                    Err(error) => return Err(layout.locate(&source, number, position, error)),
                },
                None => None,
            };
            if show(self.report(puzzle, position, replay)).is_break() {
                break;
            }
            job.restart_clock();
        }
        Ok(())
    }

    fn report(&self, puzzle: &Arc<Puzzle>, position: &Position, replay: Option<Replay>) -> CheckReport {
        let without_moves = CheckReport {
            status: Status::Exact,
            name: position.name().to_owned(),
            valid: false,
            length: None,
            before: None,
            after: None,
            goal: None,
            reason: Some("no moves are given".to_owned()),
            state: None,
            metric: self.metric,
            is_named: self.positions.are_named(),
        };
        let Some(replay) = replay else { return without_moves };
        let is_adjusted = puzzle.has_free_turns() && replay.fault.is_none();
        CheckReport {
            before: is_adjusted.then_some(replay.before),
            after: is_adjusted.then_some(replay.after),
            goal: replay.goal,
            valid: replay.fault.is_none(),
            length: Some(replay.length),
            reason: replay.fault,
            state: Some(LabelledState::new(puzzle, replay.state)),
            metric: replay.metric,
            ..without_moves
        }
    }
}

/// Where in the solutions' text each position's moves stand.
enum Layout<'a> {
    SameForAll,
    Lines(Vec<&'a str>),
    /// By the position's name.
    Submission(HashMap<String, String>),
}

impl Layout<'_> {
    fn moves(&self, source: &Source, number: usize, position: &Position) -> Result<Option<Source>> {
        match self {
            Self::SameForAll => moves_on_line(source, source.text()),
            Self::Lines(lines) => moves_on_line(source, lines[number]),
            Self::Submission(rows) => {
                Ok(rows.get(position.name()).map(|moves| Source::new(source.name(), moves)))
            }
        }
    }

    /// Makes an error in a position's moves point at their line.
    fn locate(&self, source: &Source, number: usize, position: &Position, error: Error) -> Error {
        match self {
            Self::SameForAll => error,
            Self::Lines(lines) => source.locate(lines[number], error),
            Self::Submission(_) => {
                let id = position.name();
                let row = source.text().lines().find(|row| row.split(',').next() == Some(id));
                source.locate(row.unwrap_or(id), error)
            }
        }
    }
}

/// One for each position.
fn solution_lines<'a>(source: &'a Source, loaded: &Loaded) -> Result<Vec<&'a str>> {
    let lines = source.text().lines().map(str::trim);
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    if lines.len() != loaded.count() {
        let solutions = counted(lines.len(), "solution");
        let positions = counted(loaded.count(), "position");
        return Err(source.error_at_end(format!("the file has {solutions} for {positions}")));
    }
    Ok(by_name(&lines, loaded).unwrap_or(lines))
}

/// The lines in the order of the positions, if each is an answer of `solve` that names another of them.
fn by_name<'a>(lines: &[&'a str], loaded: &Loaded) -> Option<Vec<&'a str>> {
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    let name_of = |&line: &&'a str| Some((serde_json::from_str::<Named>(line).ok()?.name, line));
    let mut named: HashMap<String, &str> = lines.iter().map(name_of).collect::<Option<_>>()?;
    loaded.each().map(|(_, position)| named.remove(position.name())).collect()
}

/// Says so if a submission has rows for other positions than these.
fn note_on_other_rows(source: &Source, loaded: &Loaded) -> Option<String> {
    let mut rows = Santa::submission(source).ok()?;
    for (_, position) in loaded.each() {
        rows.remove(position.name());
    }
    let first = rows.keys().min()?;
    Some(format!(
        "not checked, since no position has the id: {}, such as {}",
        counted(rows.len(), "row"),
        quoted(first)
    ))
}

/// The moves on a line, unless it is an answer of `solve` that has none.
fn moves_on_line(source: &Source, line: &str) -> Result<Option<Source>> {
    if !line.starts_with('{') {
        return Ok(Some(Source::new(source.name(), line)));
    }
    let moves = serde_json::from_str::<Value>(line)
        .and_then(|mut answer| serde_json::from_value::<Option<Vec<String>>>(answer["moves"].take()))
        .map_err(|error| source.error(line, format!("this is no answer of `solve --json`: {error}")))?;
    Ok(moves.map(|moves| Source::new(source.name(), moves.join(" "))))
}

impl Report for CheckReport {
    fn outcome(&self) -> Outcome {
        Outcome::of_check(self.valid)
    }

    fn styled_text(&self) -> String {
        let name = if self.is_named { format!("{}: ", printable(&self.name)) } else { String::new() };
        match (self.valid, self.length) {
            (true, Some(length)) => {
                let deed = match &self.goal {
                    Some(goal) => format!("reaches {}", printable(goal)),
                    None => "solves the position".to_owned(),
                };
                let mut free = Vec::new();
                for (turns, when) in [(&self.before, "before"), (&self.after, "after")] {
                    if let Some(turns) = turns.as_ref().filter(|turns| !turns.is_empty()) {
                        free.push(format!("{} {when}", printable(&turns.join(" "))));
                    }
                }
                let free = if free.is_empty() { String::new() } else { format!(", with {}", listed(free)) };
                format!("{name}Valid: it {deed} in {}{free}.\n", length_in(self.metric, length))
            }
            _ => format!("{name}Not a solution: {}.\n", self.reason.as_deref().unwrap_or_default()),
        }
    }
}
