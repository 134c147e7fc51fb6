//! `twisty census`.

use std::path::PathBuf;

use deosil_base::wording::{counted, grouped};
use deosil_base::{Result, Status, Stop};
use deosil_twisty::{CensusOptions, Metric, Puzzle};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::definition::{Definition, length_in, title};
use super::state::LabelledState;
use crate::context::Context;
use crate::job::{Job, Resumption, Saving};
use crate::report::{Outcome, Report};
use crate::shard::Problem;
use crate::show::{chart, histogram};

const HEADINGS: [&str; 2] = ["distance", "positions"];

/// Counts the positions at each distance from the goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CensusRequest {
    /// The puzzle.
    pub definition: Definition,
    /// How moves are counted.
    pub metric: Metric,
    /// Stops after this distance.
    pub max_depth: Option<usize>,
    /// Lists up to so many positions at the greatest distance.
    pub farthest: Option<usize>,
    /// Also writes [`CensusReport::chart`] to this file.
    pub chart: Option<PathBuf>,
    /// Saves progress to this file on disk, and resumes from it if it exists.
    pub checkpoint: Option<PathBuf>,
}

/// The answer to a [`CensusRequest`].
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CensusReport {
    /// `Exact`, or `Unknown` if a limit came first. The counts are exact either way.
    pub status: Status,
    /// The positions at each distance, from 0.
    pub counts: Vec<u64>,
    /// Their sum.
    #[serde_as(as = "DisplayFromStr")]
    pub states: u64,
    /// Whether they are all, so that the last distance is God's number.
    pub complete: bool,
    /// Positions at the last distance, if they were asked for.
    pub farthest: Option<Vec<LabelledState>>,
    /// Why the status is `Unknown`, in words.
    pub reason: Option<String>,
    /// The same for programs.
    #[serde(skip)]
    pub stop: Option<Stop>,
    /// How moves were counted.
    pub metric: Metric,
    /// The moves.
    pub generators: Vec<String>,
    #[serde(skip)]
    puzzle_name: String,
}

impl CensusRequest {
    /// Counts every position, by turns.
    pub fn new(definition: impl Into<Definition>) -> Self {
        Self {
            definition: definition.into(),
            metric: Metric::default(),
            max_depth: None,
            farthest: None,
            chart: None,
            checkpoint: None,
        }
    }

    /// Counts them.
    ///
    /// # Errors
    ///
    /// Those of [`Definition::load`], `Limit` if the puzzle is too large, `Invalid` if the checkpoint is damaged or of
    /// another problem, and `Io` if a file cannot be written.
    pub fn run(&self, context: &Context) -> Result<CensusReport> {
        let (report, written) = self.run_keeping_report(context)?;
        written.map(|()| report)
    }

    /// As [`CensusRequest::run`], but if the chart cannot be written after the count, that error comes beside the report.
    ///
    /// # Errors
    ///
    /// All others of [`CensusRequest::run`].
    pub fn run_keeping_report(&self, context: &Context) -> Result<(CensusReport, Result<()>)> {
        let mut job = Job::new(context);
        let puzzle = self.definition.puzzle(&job)?;
        let mut options = CensusOptions::default();
        options.metric = self.metric;
        options.max_depth = self.max_depth;
        options.farthest = self.farthest.unwrap_or(0);
        let resumption =
            Resumption::open(self.checkpoint.as_deref(), || problem(&puzzle, options), Saving::AtOnce, &job)?;
        let chart_file = job.files.optional_svg(self.chart.as_deref())?;

        let census = deosil_twisty::census(&puzzle, options, &resumption.budget(0, &mut job))
            .map_err(|error| resumption.explain(error))?;
        let farthest = census.farthest.into_iter().map(|state| LabelledState::new(&puzzle, state));
        let report = CensusReport {
            status: census.status,
            states: census.counts.iter().sum(),
            counts: census.counts,
            complete: census.is_complete,
            farthest: self.farthest.map(|_| farthest.collect()),
            reason: census.reason,
            stop: census.stop,
            metric: self.metric,
            generators: puzzle.generators(),
            puzzle_name: puzzle.name().to_owned(),
        };
        let is_whole = report.status == Status::Exact;
        let written = chart_file.map_or(Ok(()), |file| file.commit_if_whole(is_whole, report.chart()));
        Ok((report, written))
    }
}

fn problem(puzzle: &Puzzle, CensusOptions { metric, max_depth, farthest, .. }: CensusOptions) -> Problem {
    let mut title = title(puzzle, metric);
    if let Some(depth) = max_depth {
        title += &format!(", to depth {depth}");
    }
    if farthest > 0 {
        title += &format!(", listing the {farthest} farthest");
    }
    Problem::new("twisty census", title, |print| {
        print.bytes(puzzle.fingerprint()).bytes(metric.to_string()).numbers(max_depth).numbers([farthest]);
    })
}

impl CensusReport {
    /// The counts as a bar chart in SVG.
    pub fn chart(&self) -> String {
        let extent = if self.complete { "all" } else { "the nearest" };
        let positions = counted(self.states, "position");
        let title = format!("{}: {extent} {positions}, by {}s from the goal", self.puzzle_name, self.metric);
        chart(&title, HEADINGS, 0, &self.counts)
    }
}

impl Report for CensusReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let depth = self.counts.len().saturating_sub(1);
        let positions = counted(self.states, "position");
        let length = length_in(self.metric, depth);
        let mut text = match &self.reason {
            Some(reason) if depth == 0 => {
                return format!("Unknown: {reason}.\nWith --max-depth N, it counts just the first layers.\n");
            }
            Some(reason) => format!("Unknown: {reason}. {positions} lie within {length} of the goal.\n"),
            None if self.complete => format!("Exactly {positions}. God's number is {length}.\n"),
            None => format!("Exactly {positions} within {length} of the goal.\n"),
        };
        text += &format!("Moves: {}\n\n{}", self.generators.join(" "), histogram(HEADINGS, 0, &self.counts));
        let farthest = self.farthest.as_deref().unwrap_or_default();
        if self.status == Status::Exact
            && !farthest.is_empty()
            && let Some(last) = self.counts.last()
        {
            text += &format!("\n{} of the {} at {length}:\n", grouped(farthest.len()), grouped(last));
            text.extend(farthest.iter().map(|state| format!("{state}\n")));
        }
        text
    }
}
