//! The shards' answers, each sound in itself and all of one problem.

use deosil_base::{Error, Result, Shard, Status};

use super::batch::BestTries;
use super::report::MergeReport;
use crate::shard::ShardTag;

/// A batch's missing positions are each given a report, so their number has a limit.
const MAX_POSITIONS: usize = 50_000_000;

/// A shard's report, with the tag taken out.
pub(super) struct ShardAnswer {
    pub(super) tag: ShardTag,
    pub(super) report: MergeReport,
}

#[derive(Default)]
pub(super) struct ShardAnswers {
    /// The tag of the first answer, to which all others must be kin.
    pub(super) first: Option<ShardTag>,
    /// The answers, if the shards divide one search.
    pub(super) parts: Vec<ShardAnswer>,
    /// The same if they divide a batch.
    pub(super) tries: BestTries,
    part_bytes: usize,
}

impl ShardAnswers {
    /// About what they take in memory.
    pub(super) fn bytes(&self) -> usize {
        self.part_bytes + self.tries.bytes()
    }

    /// `bytes` is about what `report` takes.
    pub(super) fn add(&mut self, mut report: MergeReport, bytes: usize) -> Result<()> {
        let tag = report.take_tag().ok_or_else(no_shard)?;
        check_soundness(&tag, &report)?;
        check_kinship(self.first.get_or_insert_with(|| tag.clone()), &tag)?;
        match (tag.position, report) {
            (Some(position), MergeReport::Solve(report)) => self.tries.add(position, tag, report),
            (_, report) => {
                self.part_bytes += bytes;
                self.parts.push(ShardAnswer { tag, report });
                Ok(())
            }
        }
    }
}

pub(super) fn contradiction() -> Error {
    Error::new("one answer has a solution that another rules out")
}

pub(super) fn no_shard() -> Error {
    Error::new("this is not the answer of a shard").with_help("run the command with --shard I/N --json")
}

fn check_soundness(tag: &ShardTag, report: &MergeReport) -> Result<()> {
    let shard = Shard::new(tag.index, tag.count)?;
    let is_tag_sound = match (report, tag.position.zip(tag.positions), &tag.division) {
        (_, Some((_, MAX_POSITIONS..)), _) => {
            return Err(Error::limit(format!("the batch is beyond the limit of {MAX_POSITIONS} positions")));
        }
        (MergeReport::Solve(_), Some((position, all)), None) => {
            (1..=all).contains(&position) && shard.owns(position - 1)
        }
        // A part that holds a solution, or that was not searched to its end, has a bound.
        (_, None, Some(_)) if tag.position.or(tag.positions).is_none() => {
            tag.lower_bound.is_some() || (tag.finished && report.value().is_none())
        }
        _ => false,
    };
    let claims_answer = matches!(report.status(), Status::Exact | Status::Found);
    let lacks_answer = claims_answer && report.value().is_none();
    let denies_answer = report.value().is_some_and(|value| report.least_possible() > value);
    if !is_tag_sound || lacks_answer || denies_answer || !report.is_whole() {
        return Err(Error::new("this answer lacks a field, or its fields contradict each other"));
    }
    Ok(())
}

fn check_kinship(first: &ShardTag, tag: &ShardTag) -> Result<()> {
    let is_same_problem = tag.problem.is(&first.problem)
        && tag.problem.command == first.problem.command
        && tag.positions == first.positions;
    if !is_same_problem {
        return Err(Error::new(format!(
            "this answers another problem: {}",
            tag.problem.against(&first.problem)
        )));
    }
    if tag.count != first.count {
        let message =
            format!("this is one of {} shards, but the first answer is one of {}", tag.count, first.count);
        return Err(Error::new(message));
    }
    if tag.division != first.division {
        return Err(Error::new(
            "this shard divided the work in another way than the first; run them all with one release",
        ));
    }
    Ok(())
}
