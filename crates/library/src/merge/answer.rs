//! The shards' answers, each sound in itself and all of one problem.

use deosil_base::{Error, Result, Shard, Status};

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
pub(super) struct ShardAnswers(Vec<ShardAnswer>);

impl ShardAnswers {
    pub(super) fn all(&self) -> &[ShardAnswer] {
        &self.0
    }

    pub(super) fn add(&mut self, mut report: MergeReport) -> Result<()> {
        let tag = report.take_tag().ok_or_else(no_shard)?;
        check_soundness(&tag, &report)?;
        if let Some(first) = self.0.first() {
            check_kinship(&first.tag, &tag)?;
        }
        self.0.push(ShardAnswer { tag, report });
        Ok(())
    }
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
        (_, None, Some(_)) => tag.lower_bound.is_some() || (tag.finished && report.value().is_none()),
        _ => false,
    };
    let claims_answer = matches!(report.status(), Status::Exact | Status::Found);
    let lacks_answer = claims_answer && report.value().is_none();
    if !is_tag_sound || lacks_answer || !report.is_whole() {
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
