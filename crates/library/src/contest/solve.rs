//! `contest solve`.

use deosil_base::{Result, Source, Status};
use deosil_contest::Problem;
use serde::Serialize;

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

pub(super) fn read_and_hold(input: &Input, job: &Job<'_>) -> Result<Source> {
    let source = job.files.read(input)?;
    job.allowance().hold(&format!("reading {}", source.name()), source.text().len())?;
    Ok(source)
}

/// Gives the judge's exact output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The problem.
    pub problem: Problem,
    /// Its input.
    pub input: Input,
}

/// The answer to a [`SolveRequest`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// Always `Exact`.
    pub status: Status,
    /// The output, byte for byte.
    pub output: String,
}

impl SolveRequest {
    /// Solves this input.
    pub fn new(problem: Problem, input: Input) -> Self {
        Self { problem, input }
    }

    /// Solves it.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if the input cannot be read, and `Invalid` or `Limit` if it breaks the problem's format.
    pub fn run(&self, context: &Context) -> Result<SolveReport> {
        let job = Job::new(context);
        let input = read_and_hold(&self.input, &job)?;
        Ok(SolveReport {
            status: Status::Exact,
            output: self.problem.solve_within(&input, &job.allowance())?,
        })
    }
}

impl Report for SolveReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        self.text()
    }

    /// The output, with any escape codes that the input had.
    fn text(&self) -> String {
        self.output.clone()
    }
}
