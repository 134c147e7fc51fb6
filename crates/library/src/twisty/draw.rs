//! `twisty draw`.

use std::path::PathBuf;

use deosil_base::wording::counted;
use deosil_base::{Result, Source, Status, Stop};
use deosil_twisty::{Metric, Puzzle, SolveOptions, Solver, State};
use serde::Serialize;

use super::definition::Definition;
use super::picture::Figure;
use super::state::{in_colours_of, state_after};
use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// Draws a state, or animates a solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawRequest {
    /// The puzzle.
    pub definition: Definition,
    /// The state to draw, as labels or stickers. By default it is the goal.
    pub state: Option<String>,
    /// Moves to make before drawing.
    pub alg: String,
    /// The moves to animate from there.
    pub animation: Animation,
    /// How the moves of a solution are counted.
    pub metric: Metric,
    /// Also writes [`Figure::svg`] to this file.
    pub output: Option<PathBuf>,
}

/// The moves that a picture shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Animation {
    /// None.
    #[default]
    Still,
    /// These.
    Moves(String),
    /// A solution, which is searched for.
    Solve,
}

/// The answer to a [`DrawRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DrawReport {
    /// That of the solution, if one was searched for. Otherwise `Exact`.
    pub status: Status,
    /// The picture, unless no solution was found.
    #[serde(flatten)]
    pub drawing: Option<Drawing>,
    /// Why none was, in words.
    pub reason: Option<String>,
    /// The limit that ended the search, if one did.
    #[serde(skip)]
    pub stop: Option<Stop>,
    #[serde(skip)]
    output: Option<PathBuf>,
}

/// A picture, and what it shows.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Drawing {
    /// The puzzle's name.
    pub name: String,
    /// The puzzle's moves.
    pub generators: Vec<String>,
    /// Whether the last frame is solved.
    pub solved: bool,
    /// The picture.
    pub figure: Figure,
}

impl DrawRequest {
    /// Draws the goal.
    pub fn new(definition: impl Into<Definition>) -> Self {
        Self {
            definition: definition.into(),
            state: None,
            alg: String::new(),
            animation: Animation::Still,
            metric: Metric::default(),
            output: None,
        }
    }

    /// Draws it.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], `Invalid` for a fault in the state or the moves, `Limit` if the animation is too
    /// long, and `Io` if the file cannot be written.
    pub fn run(&self, context: &Context) -> Result<DrawReport> {
        let mut job = Job::new(context);
        let puzzle = in_colours_of(self.definition.puzzle(&job)?, self.state.as_deref());
        let output = job.files.optional_svg(self.output.as_deref())?;
        let start = state_after(&puzzle, self.state.as_deref(), "--alg", &self.alg, &job.allowance())?;
        let mut report = DrawReport {
            status: Status::Exact,
            drawing: None,
            reason: None,
            stop: None,
            output: self.output.clone(),
        };
        let moves = match &self.animation {
            Animation::Still => String::new(),
            Animation::Moves(moves) => moves.clone(),
            Animation::Solve => {
                let mut options = SolveOptions::default();
                options.metric = self.metric;
                options.is_anytime = true;
                let position = match self.state {
                    Some(_) => puzzle.position("state", start.clone())?,
                    None => {
                        puzzle.position_after("alg", &Source::new("--alg", &self.alg), &job.allowance())?
                    }
                };
                let answer = Solver::new(&puzzle, options).solve(&position, &job.budget())?;
                report.status = answer.status;
                report.stop = answer.stop;
                let Some(solution) = answer.moves else {
                    return Ok(DrawReport { reason: answer.reason, ..report });
                };
                // The search for a short solution is meant to use up its time.
                job.restart_clock();
                let replay =
                    puzzle.check(&position, &Source::new("the solution", solution.join(" ")), self.metric)?;
                [replay.before, solution, replay.after].concat().join(" ")
            }
        };
        let figure = Figure::new(&puzzle, &start, &Source::new("--solution", moves), &job.allowance())?;
        if let Some(output) = output {
            output.commit(figure.svg())?;
        }
        report.drawing = Some(Drawing {
            name: puzzle.name().to_owned(),
            generators: puzzle.generators(),
            solved: is_solved(&puzzle, figure.end(), self.metric),
            figure,
        });
        Ok(report)
    }
}

fn is_solved(puzzle: &Puzzle, state: &State, metric: Metric) -> bool {
    let Ok(position) = puzzle.position("end", state.clone()) else { return false };
    puzzle.check(&position, &Source::new("", ""), metric).is_ok_and(|replay| replay.fault.is_none())
}

impl Report for DrawReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    /// The SVG itself, unless it went to a file.
    fn styled_text(&self) -> String {
        let Some(Drawing { figure, .. }) = &self.drawing else {
            let reason = self.reason.as_deref().unwrap_or_default();
            return format!("No solution to draw ({}): {reason}.\n", self.status);
        };
        match &self.output {
            Some(path) if figure.length() > 0 => {
                format!("Wrote an animation of {} to {}.\n", counted(figure.length(), "move"), path.display())
            }
            Some(path) => format!("Wrote {}.\n", path.display()),
            None => figure.svg(),
        }
    }
}
