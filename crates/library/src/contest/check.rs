//! `contest check`.

use deosil_base::{Error, ErrorKind, Result, Status};
use deosil_contest::{Problem, Verdict};
use serde::Serialize;

use super::solve::read_and_hold;
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};
use crate::show::Fault;

/// Judges someone's output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckRequest {
    /// The problem.
    pub problem: Problem,
    /// Its input.
    pub input: Input,
    /// The output to judge.
    pub output: Input,
}

/// The verdict of a [`CheckRequest`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Always `Exact`: the verdict is certain either way.
    pub status: Status,
    /// Whether the output is accepted.
    pub valid: bool,
    /// If not, what is wrong with it.
    #[serde(flatten)]
    pub fault: Option<Fault>,
}

impl CheckRequest {
    /// Judges `output` for `input`.
    pub fn new(problem: Problem, input: Input, output: Input) -> Self {
        Self { problem, input, output }
    }

    /// Gives the verdict. A wrong output is a verdict, and no error.
    ///
    /// # Errors
    ///
    /// Those of [`SolveRequest::run`](super::SolveRequest::run), and the same if the output cannot be read. One that
    /// is no text is wrong, and no error.
    pub fn run(&self, context: &Context) -> Result<CheckReport> {
        let job = Job::new(context);
        let input = read_and_hold(&self.input, &job)?;
        let verdict = match read_and_hold(&self.output, &job) {
            Ok(output) => self.problem.check_within(&input, &output, &job.allowance())?,
            Err(error) if error.kind() == ErrorKind::Invalid => {
                // A bad input is still the setter's fault, and not the student's.
                self.problem.solve_within(&input, &job.allowance())?;
                Verdict::Wrong(Error::new("the output is not text"))
            }
            Err(error) => return Err(error),
        };
        let fault = match verdict {
            Verdict::Accepted => None,
            Verdict::Wrong(fault) => Some(Fault::new(fault)),
        };
        Ok(CheckReport { status: Status::Exact, valid: fault.is_none(), fault })
    }
}

impl Report for CheckReport {
    fn outcome(&self) -> Outcome {
        Outcome::of_check(self.valid)
    }

    fn styled_text(&self) -> String {
        match &self.fault {
            Some(fault) => fault.styled_text("Wrong answer"),
            None => "Accepted.\n".to_owned(),
        }
    }
}
