//! Five classic judge problems, in their exact formats: `deosil contest`.

use std::path::PathBuf;

use deosil_base::wording::counted;
use deosil_base::{Error, Result, Source, Status};
pub use deosil_contest as engine;
pub use deosil_contest::Problem;
use deosil_contest::Verdict;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};
use crate::show::Fault;

const DEFAULT_CASES: usize = 10;
const MAX_CASES: usize = 10_000;

fn read_and_hold(input: &Input, job: &Job<'_>) -> Result<Source> {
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
    /// Those of [`SolveRequest::run`], and the same if the output cannot be read as text.
    pub fn run(&self, context: &Context) -> Result<CheckReport> {
        let job = Job::new(context);
        let (input, output) = (read_and_hold(&self.input, &job)?, read_and_hold(&self.output, &job)?);
        let fault = match self.problem.check_within(&input, &output, &job.allowance())? {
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

/// Writes test cases as `NN.in` and `NN.out`, edge cases first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateRequest {
    /// The problem.
    pub problem: Problem,
    /// How many cases.
    pub count: usize,
    /// The folder to write them in.
    pub output: PathBuf,
    /// Replaces cases that are already there.
    pub force: bool,
}

/// The answer to a [`GenerateRequest`].
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GenerateReport {
    /// `Exact`, or `Unknown` if the time ended or the host cancelled.
    pub status: Status,
    /// The cases written.
    #[serde_as(as = "DisplayFromStr")]
    pub count: usize,
    /// The seed that makes the same cases again.
    pub seed: u64,
    #[serde(skip)]
    folder: PathBuf,
}

impl GenerateRequest {
    /// Writes ten cases into the folder `output`.
    pub fn new(problem: Problem, output: impl Into<PathBuf>) -> Self {
        Self { problem, count: DEFAULT_CASES, output: output.into(), force: false }
    }

    /// Writes them. Once the time ends or the host cancels, no more are written.
    ///
    /// # Errors
    ///
    /// `Limit` beyond 10,000 cases, `Invalid` if a case is already there, and `Io` if one cannot be written.
    pub fn run(&self, context: &Context) -> Result<GenerateReport> {
        let count = self.count;
        if count > MAX_CASES {
            return Err(Error::limit(format!("{count} cases are beyond the limit of {MAX_CASES}")));
        }
        let job = Job::new(context);
        let digits = count.to_string().len().max(2);
        let paths = |number: usize| {
            ["in", "out"].map(|ending| self.output.join(format!("{number:0digits$}.{ending}")))
        };
        if !self.force
            && let Some(taken) = (1..=count).flat_map(paths).find(|path| job.files.exists(path))
        {
            return Err(Error::new(format!("{} is already there", taken.display()))
                .with_help("choose another folder, or replace it with --force"));
        }
        job.files.create_folder(&self.output)?;
        // From here on an interruption waits for a whole case.
        job.context.host.search_begins();
        let mut written = 0;
        let allowance = job.allowance();
        for ([input_path, output_path], input) in (1..=count).map(paths).zip(self.problem.inputs(job.seed)) {
            if job.is_cancelled() || allowance.check_time("writing the cases").is_err() {
                break;
            }
            let output = self.problem.solve(&Source::new("a generated case", &input))?;
            job.files.replace(&input_path)?.commit_anyway(input)?;
            job.files.replace(&output_path)?.commit_anyway(output)?;
            written += 1;
        }
        let status = if written == count { Status::Exact } else { Status::Unknown };
        Ok(GenerateReport { status, count: written, seed: job.seed, folder: self.output.clone() })
    }
}

impl Report for GenerateReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        format!(
            "Wrote {} to {}, with seed {}.\n",
            counted(self.count, "case"),
            self.folder.display(),
            self.seed
        )
    }
}
