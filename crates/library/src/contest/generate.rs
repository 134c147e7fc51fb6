//! `contest generate`.

use std::path::PathBuf;

use deosil_base::wording::counted;
use deosil_base::{Error, Result, Source, Status};
use deosil_contest::Problem;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report};

const DEFAULT_CASES: usize = 10;
const MAX_CASES: usize = 10_000;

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
                .with_help("choose another folder, or replace cases of the same numbers with --force"));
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
        // A judge would run the cases of an earlier, other set too.
        let mut others = (2..=MAX_CASES.to_string().len()).map(|width| {
            let number = if width == digits { written + 1 } else { 1 };
            self.output.join(format!("{number:0width$}.in"))
        });
        if let Some(other) = others.find(|path| job.files.exists(path)) {
            job.note(&format!("older cases are still in the folder, from {} on", other.display()));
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
