//! Merging shards that each took a part of one search. This decides whether their best answer is `Exact`.

use std::collections::BTreeMap;

use deosil_base::wording::grouped;
use deosil_base::{Result, Status, Stop};
use deosil_twisty::Santa;

use super::answer::{ShardAnswer, contradiction};
use super::report::MergeReport;
use crate::codes::StrategyReport;
use crate::report::Opaque;
use crate::shard::{Gaps, named_shards};
use crate::twisty::SolveReport;

/// The bound of a part that holds no answer at all.
const NO_ANSWER: u64 = u64::MAX;

/// What is proved of one shard's part. What any of its tries proved is true.
#[derive(Default)]
struct PartProof {
    is_finished: bool,
    bound: u64,
}

/// What the shards prove together.
struct Verdict {
    status: Status,
    reason: Option<String>,
    stop: Option<Stop>,
    gaps: Gaps,
    /// No answer lies below this.
    bound: u64,
}

pub(super) struct Merged {
    pub(super) report: MergeReport,
    /// What the request's own output file would hold.
    pub(super) output: Option<String>,
    /// Whether every shard is there and finished.
    pub(super) is_whole: bool,
}

/// There is at least one answer.
pub(super) fn merge(answers: &[ShardAnswer]) -> Result<Merged> {
    let rank = |ShardAnswer { tag, report }: &&ShardAnswer| {
        (report.value().unwrap_or(NO_ANSWER), report.status() != Status::Impossible, tag.index)
    };
    let best = answers.iter().min_by_key(rank).unwrap_or(&answers[0]);
    let value = best.report.value().unwrap_or(NO_ANSWER);
    if answers.iter().any(|answer| answer.report.least_possible() > value) {
        return Err(contradiction());
    }
    let verdict = judge(answers, &best.report);
    let is_whole = verdict.gaps == Gaps::default();
    let (report, output) = match best.report.clone() {
        MergeReport::Solve(report) => {
            let report = solve_report(report, verdict, answers);
            let output = match &best.tag.output {
                Some(row) => Santa::SUBMISSION_HEADING.to_owned() + row,
                None => report.output_line(),
            };
            (report.into(), Some(output))
        }
        MergeReport::Strategy(report) => {
            let Verdict { status, reason, stop, gaps, bound } = verdict;
            let lower_bound = (1..NO_ANSWER).contains(&bound).then_some(bound);
            let tree = Opaque(best.tag.output.clone());
            let report =
                StrategyReport { status, reason, stop, gaps, tree, ..report }.with_bound(lower_bound);
            (report.into(), best.tag.output.clone())
        }
    };
    Ok(Merged { report, output, is_whole })
}

fn judge(answers: &[ShardAnswer], best: &MergeReport) -> Verdict {
    let count = answers[0].tag.count;
    let mut parts: BTreeMap<usize, PartProof> = BTreeMap::new();
    for ShardAnswer { tag, .. } in answers {
        let part = parts.entry(tag.index).or_default();
        part.is_finished |= tag.finished;
        part.bound = part.bound.max(tag.lower_bound.unwrap_or(NO_ANSWER));
    }
    let shards_whose = |test: &dyn Fn(&PartProof) -> bool| -> Vec<usize> {
        parts.iter().filter(|(_, part)| test(part)).map(|(&index, _)| index).collect()
    };
    let gaps = Gaps {
        missing: (1..=count).filter(|index| !parts.contains_key(index)).collect(),
        unfinished: shards_whose(&|part| !part.is_finished),
    };
    // A missing part may hold anything.
    let least_bound = parts.values().map(|part| part.bound).min().unwrap_or(0);
    let bound = if gaps.missing.is_empty() { least_bound } else { 0 };

    let mut stop = None;
    let (status, reason) = match (best.value(), gaps.in_words(count)) {
        (Some(_), Some(lack)) => (Status::Found, Some(lack)),
        (None, Some(lack)) => (Status::Unknown, Some(lack)),
        (Some(value), None) if value <= bound => (Status::Exact, None),
        (Some(value), None) => {
            stop = Some(Stop::Bound);
            let shards = named_shards(&shards_whose(&|part| part.bound < value), count);
            (Status::Found, Some(format!("{shards} had too low a bound to rule out better")))
        }
        // Every shard has finished with nothing below the bound, as one run with that bound would have.
        (None, None) => match best {
            MergeReport::Solve(report) if report.status == Status::Impossible => {
                (Status::Impossible, report.reason.clone())
            }
            MergeReport::Solve(_) => {
                stop = Some(Stop::Bound);
                (Status::Unknown, Some(format!("the shards looked only below {}", grouped(bound))))
            }
            MergeReport::Strategy(report) => {
                (Status::Impossible, Some(report.none_below((bound < NO_ANSWER).then_some(bound))))
            }
        },
    };
    Verdict { status, reason, stop, gaps, bound: bound.min(best.value().unwrap_or(NO_ANSWER)) }
}

fn solve_report(best: SolveReport, verdict: Verdict, answers: &[ShardAnswer]) -> SolveReport {
    let Verdict { status, reason, stop, gaps, bound } = verdict;
    let mut lower_bound = (bound < NO_ANSWER).then_some(bound);
    // Each shard also has a bound of its own on the whole position.
    for answer in answers {
        if let MergeReport::Solve(report) = &answer.report {
            lower_bound = lower_bound.max(report.lower_bound);
        }
    }
    let mut report = SolveReport { status, reason, stop, gaps, lower_bound, is_named: false, ..best };
    if status == Status::Impossible {
        report.lower_bound = None;
    }
    if status != Status::Found {
        report.phases.clear();
    }
    report
}
