//! `twisty apply` and `scramble`, which answer with states.

use std::ops::ControlFlow;

use deosil_base::wording::printable;
use deosil_base::{Error, Result, Status, Stop};
use deosil_twisty::{Metric, Scrambler, SolveOptions, Solver};
use serde::Serialize;

use super::definition::Definition;
use super::state::{LabelledState, in_colours_of, state_after};
use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report, collect};

/// Makes moves, and gives the state that results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ApplyRequest {
    /// The puzzle.
    pub definition: Definition,
    /// Moves in cubers' notation: `R`, `R'`, `R2`, `(R U)3`, `[A, B]` and `[A: B]`.
    pub sequence: String,
    /// The state to start from, as labels or stickers. By default it is the goal.
    pub state: Option<String>,
}

/// The answer to an [`ApplyRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ApplyReport {
    /// Always `Exact`.
    pub status: Status,
    /// The state after the moves.
    pub state: LabelledState,
    /// Its stickers, if it has any: see [`LabelledState::stickers`].
    pub stickers: Option<String>,
}

impl ApplyRequest {
    /// Makes `sequence` from the goal.
    pub fn new(definition: impl Into<Definition>, sequence: impl Into<String>) -> Self {
        Self { definition: definition.into(), sequence: sequence.into(), state: None }
    }

    /// Makes the moves.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], and `Invalid` for a fault in the state or the moves.
    pub fn run(&self, context: &Context) -> Result<ApplyReport> {
        let job = Job::new(context);
        let puzzle = self.definition.puzzle(&job)?;
        let end = state_after(&puzzle, self.state.as_deref(), "MOVES", &self.sequence, &job.allowance())?;
        let state = LabelledState::new(&in_colours_of(puzzle, self.state.as_deref()), end);
        Ok(ApplyReport { status: Status::Exact, stickers: state.stickers(), state })
    }
}

impl Report for ApplyReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        format!("{}\n\n{}", self.state, self.state.styled_picture())
    }
}

/// Draws random states, each reachable one as likely as any other.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScrambleRequest {
    /// The puzzle.
    pub definition: Definition,
    /// How moves are counted. It matters only under a bandage.
    pub metric: Metric,
    /// How many states.
    pub count: u64,
    /// Whether to find a short sequence of moves that makes each state.
    pub as_moves: bool,
}

/// One state of a [`ScrambleRequest`], or why there are no more.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScrambleReport {
    /// `Exact` if the state is uniformly drawn, `Found` if nearly so, and `Unknown` if there is none.
    pub status: Status,
    /// The state.
    pub state: Option<LabelledState>,
    /// Its stickers, if it has any: see [`LabelledState::stickers`].
    pub stickers: Option<String>,
    /// Moves that make it from the goal, if they were asked for.
    pub moves: Option<Vec<String>>,
    /// The seed that draws the same states again.
    pub seed: Option<u64>,
    /// Why there is no state, in words.
    pub reason: Option<String>,
    /// The same for programs.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl ScrambleRequest {
    /// Draws one state.
    pub fn new(definition: impl Into<Definition>) -> Self {
        Self { definition: definition.into(), metric: Metric::default(), count: 1, as_moves: false }
    }

    /// Draws the states. Once the host cancels, no more are drawn.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], and `Limit` if the time or memory does not suffice to set up the drawing.
    pub fn run(&self, context: &Context) -> Result<Vec<ScrambleReport>> {
        collect(|show| self.run_each(context, show))
    }

    /// As [`ScrambleRequest::run`], but shows each state as it is drawn.
    ///
    /// # Errors
    ///
    /// Those of [`ScrambleRequest::run`].
    pub fn run_each(
        &self,
        context: &Context,
        mut show: impl FnMut(ScrambleReport) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut job = Job::new(context);
        let puzzle = self.definition.puzzle(&job)?;
        let mut scrambler = Scrambler::new(&puzzle, self.metric, &job.budget())?;
        if puzzle.has_named_goal() {
            job.note("a named goal changes nothing here: every state is drawn, and not just those that have reached it");
        }
        let status = if scrambler.is_uniform() { Status::Exact } else { Status::Found };
        if status == Status::Found {
            job.note(
                "this bandaged puzzle is too large to list, so states come from a long random walk and are only \
                 nearly uniform",
            );
        }
        let mut options = SolveOptions::default();
        options.metric = self.metric;
        options.batch = self.count.try_into().unwrap_or(usize::MAX);
        options.is_repeatable = job.is_seeded();
        let mut solver = Solver::new(&puzzle, options);
        for _ in 0..self.count {
            let mut report = match scrambler.draw() {
                Ok(state) => ScrambleReport::drawn(status, LabelledState::new(&puzzle, state), job.seed),
                Err(stop) => ScrambleReport::unknown(stop.to_string(), Some(stop)),
            };
            if self.as_moves
                && let Some(state) = &report.state
            {
                let answer = solver.moves_to(state.state(), &job.budget())?;
                if answer.status == Status::Impossible {
                    let error = Error::new(
                        "no moves lead from the first goal to a state that was drawn from another",
                    );
                    return Err(error.with_help("leave out --as-moves, or give one goal"));
                }
                report.moves = answer.moves;
                if report.moves.is_none() {
                    report = ScrambleReport::unknown(answer.reason.unwrap_or_default(), answer.stop);
                }
                job.restart_clock();
            }
            if job.is_cancelled() {
                break;
            }
            let is_last = report.status == Status::Unknown;
            if show(report).is_break() || is_last {
                break;
            }
        }
        Ok(())
    }
}

impl ScrambleReport {
    fn drawn(status: Status, state: LabelledState, seed: u64) -> Self {
        let stickers = state.stickers();
        Self { status, state: Some(state), stickers, moves: None, seed: Some(seed), reason: None, stop: None }
    }

    fn unknown(reason: String, stop: Option<Stop>) -> Self {
        Self {
            status: Status::Unknown,
            state: None,
            stickers: None,
            moves: None,
            seed: None,
            reason: Some(reason),
            stop,
        }
    }
}

impl Report for ScrambleReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    /// Just the moves or the state on a line, which `solve` reads.
    fn styled_text(&self) -> String {
        match (&self.moves, &self.state) {
            // An empty line would be no position.
            (Some(moves), _) if !moves.is_empty() => printable(&moves.join(" ")) + "\n",
            (_, Some(state)) => format!("{state}\n"),
            (_, None) => format!("Unknown: {}.\n", self.reason.as_deref().unwrap_or_default()),
        }
    }
}
