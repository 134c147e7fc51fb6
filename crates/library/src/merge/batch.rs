//! Merging shards that each took some of a batch's positions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use deosil_base::Status;
use deosil_twisty::Santa;

use super::answer::ShardAnswer;
use super::report::MergeReport;
use crate::job::Job;
use crate::shard::{Gaps, ShardTag};
use crate::twisty::SolveReport;

/// One shard's try at one position.
#[derive(Clone, Copy)]
struct Try<'a> {
    tag: &'a ShardTag,
    report: &'a SolveReport,
}

impl Try<'_> {
    /// The least is the best: proved, then short, then with a high bound, then finished.
    fn rank(&self) -> impl Ord + use<> {
        let is_proved = matches!(self.report.status, Status::Exact | Status::Impossible);
        (
            !is_proved,
            self.report.length.unwrap_or(usize::MAX),
            Reverse(self.report.lower_bound),
            !self.tag.finished,
        )
    }
}

/// Shows the report of each of the `positions` in order, and gives what a file of solutions is to hold.
pub(super) fn merge(
    answers: &[ShardAnswer],
    positions: usize,
    job: &Job<'_>,
    show: &mut impl FnMut(MergeReport) -> ControlFlow<()>,
) -> ControlFlow<(), String> {
    let best = best_tries(answers);
    let shards = answers[0].tag.count;
    let is_santa = answers[0].tag.output.is_some();
    let mut output = if is_santa { Santa::SUBMISSION_HEADING.to_owned() } else { String::new() };
    let mut missing = BTreeSet::new();
    let mut unfinished = BTreeSet::new();
    for position in 1..=positions {
        let shard = (position - 1) % shards + 1;
        let mut report = match best.get(&position) {
            Some(Try { tag, report }) => {
                if !tag.finished {
                    unfinished.insert(shard);
                }
                output += tag.output.as_deref().unwrap_or_default();
                (*report).clone()
            }
            None => {
                missing.insert(shard);
                let mut report = SolveReport::unknown(format!("position {position}"));
                report.gaps.missing.push(shard);
                report.reason = report.gaps.in_words(shards);
                report
            }
        };
        if !is_santa {
            output += &report.output_line();
        }
        report.is_named = true;
        show(report.into())?;
    }
    let gaps = Gaps { missing: missing.into_iter().collect(), unfinished: unfinished.into_iter().collect() };
    if let Some(lack) = gaps.in_words(shards) {
        job.note(&lack);
    }
    ControlFlow::Continue(output)
}

/// By position. Of equal tries, the first counts.
fn best_tries(answers: &[ShardAnswer]) -> BTreeMap<usize, Try<'_>> {
    let mut best: BTreeMap<usize, Try<'_>> = BTreeMap::new();
    for ShardAnswer { tag, report } in answers {
        let (Some(position), MergeReport::Solve(report)) = (tag.position, report) else { continue };
        let new = Try { tag, report };
        let kept = best.entry(position).or_insert(new);
        if new.rank() < kept.rank() {
            *kept = new;
        }
    }
    best
}
