//! The answers of a request's shards as one: `deosil merge`.

mod answer;
mod batch;
mod reader;
mod report;
mod search;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::PathBuf;

use deosil_base::{Error, Result};

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::collect;
use answer::ShardAnswers;
pub use report::MergeReport;

/// Combines what shards answered, in any order and with any repeats. The result is `Exact` only if every shard
/// finished, and together they rule out all that is better.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeRequest {
    /// The shards' reports as JSON.
    pub inputs: Vec<Input>,
    /// The shards' reports as they were returned.
    pub reports: Vec<MergeReport>,
    /// Also writes what the request's own `output` would: the solutions, or the tree. If a shard is lacking, it
    /// goes beside an earlier file.
    pub output: Option<PathBuf>,
}

impl MergeRequest {
    /// Combines reports that were saved as JSON.
    pub fn new(inputs: impl IntoIterator<Item = Input>) -> Self {
        Self { inputs: inputs.into_iter().collect(), ..Self::default() }
    }

    /// Combines reports that are at hand.
    pub fn of_reports(reports: impl IntoIterator<Item = impl Into<MergeReport>>) -> Self {
        Self { reports: reports.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Gives the one report of a divided search, or a report for each position of a divided batch.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if a file cannot be read or written. `Invalid` if there is no report, or one is no shard's,
    /// contradicts itself or answers another problem. `Limit` if the answers need more memory or time than there is.
    pub fn run(&self, context: &Context) -> Result<Vec<MergeReport>> {
        collect(|show| self.run_each(context, show))
    }

    /// As [`MergeRequest::run`], but shows each report as it is made. After a break, the file is still written.
    ///
    /// # Errors
    ///
    /// Those of [`MergeRequest::run`].
    pub fn run_each(
        &self,
        context: &Context,
        mut show: impl FnMut(MergeReport) -> ControlFlow<()>,
    ) -> Result<()> {
        let job = Job::new(context);
        let mut answers = ShardAnswers::default();
        for report in &self.reports {
            answers.add(report.clone(), 0)?;
        }
        for input in &self.inputs {
            reader::read(&job.files.read(input)?, &mut answers, &job)?;
        }
        let Some(first) = &answers.first else {
            return Err(Error::new("the files hold no answer of any shard")
                .with_help("run the shards with --shard I/N --json"));
        };
        let output = job.files.optional_output(self.output.as_deref())?;
        if let Some(positions) = first.positions {
            return answers.tries.merge(first, positions, output, &job, &mut show);
        }
        let merged = search::merge(&answers.parts)?;
        let written = match output.zip(merged.output) {
            Some((output, content)) => output.commit_if_whole(merged.is_whole, content),
            None => Ok(()),
        };
        let _ = show(merged.report);
        written
    }
}
