//! A report of either verb that has shards.

use deosil_base::Status;
use serde::Serialize;

use crate::codes::StrategyReport;
use crate::report::{Outcome, Report};
use crate::shard::ShardTag;
use crate::twisty::SolveReport;

/// What goes into a merge, and what comes out of it.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum MergeReport {
    /// Of a twisty position.
    Solve(SolveReport),
    /// Of a code-breaking game.
    Strategy(StrategyReport),
}

impl From<SolveReport> for MergeReport {
    fn from(report: SolveReport) -> Self {
        Self::Solve(report)
    }
}

impl From<StrategyReport> for MergeReport {
    fn from(report: StrategyReport) -> Self {
        Self::Strategy(report)
    }
}

impl MergeReport {
    /// What is known about the answer.
    pub fn status(&self) -> Status {
        match self {
            Self::Solve(report) => report.status,
            Self::Strategy(report) => report.status,
        }
    }

    /// What the shards try to make small, if there is an answer: its length, its total or its longest game.
    pub fn value(&self) -> Option<u64> {
        match self {
            Self::Solve(report) => report.moves.as_ref().map(|moves| moves.len() as u64),
            Self::Strategy(report) => report.value(),
        }
    }

    /// It says that the whole problem has no answer below this.
    pub(super) fn least_possible(&self) -> u64 {
        match self {
            Self::Solve(report) => report.least_possible(),
            Self::Strategy(report) => report.lower_bound.unwrap_or(0),
        }
    }

    pub(super) fn take_tag(&mut self) -> Option<ShardTag> {
        match self {
            Self::Solve(report) => report.shard.take(),
            Self::Strategy(report) => report.shard.take(),
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        match self {
            Self::Solve(report) => report.is_whole(),
            Self::Strategy(report) => report.is_whole(),
        }
    }
}

impl Report for MergeReport {
    fn outcome(&self) -> Outcome {
        match self {
            Self::Solve(report) => report.outcome(),
            Self::Strategy(report) => report.outcome(),
        }
    }

    fn styled_text(&self) -> String {
        match self {
            Self::Solve(report) => report.styled_text(),
            Self::Strategy(report) => report.styled_text(),
        }
    }
}
