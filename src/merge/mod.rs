//! `deosil merge`: the shards' answers as one.

mod lines;
mod tag;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use deosil_base::Status;
use deosil_base::wording::{grouped, listed};
use deosil_twisty::Santa;
use serde::{Deserialize, Serialize};

use crate::failure::Outcome;
use crate::files::Draft;
use crate::run::Run;
use crate::twisty::SolveReport;
use lines::{Line, Report};
pub(crate) use tag::Tag;

#[derive(Args)]
pub(crate) struct Merge {
    /// What the shards printed with --json, in any order; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write what the command's own --output would: the solutions, or the tree
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// The shards that must be run again, by their numbers.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Gaps {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    missing: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unfinished: Vec<usize>,
}

impl Gaps {
    fn in_words(&self, count: usize) -> Option<String> {
        let clause = |(shards, state): (&Vec<usize>, &str)| {
            let verb = if shards.len() == 1 { "is" } else { "are" };
            (!shards.is_empty()).then(|| format!("{} {verb} {state}", named(shards, count)))
        };
        let clauses =
            [(&self.missing, "missing"), (&self.unfinished, "unfinished")].into_iter().filter_map(clause);
        clauses.reduce(|first, second| format!("{first}, and {second}"))
    }
}

/// Such as "shards 1 and 4 to 9 of 64".
fn named(shards: &[usize], count: usize) -> String {
    let words = |run: &[usize]| match run {
        [first, _, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(usize::to_string).collect(),
    };
    let numbers = listed(shards.chunk_by(|a, b| a + 1 == *b).flat_map(words));
    format!("shard{} {numbers} of {count}", if shards.len() == 1 { "" } else { "s" })
}

impl Merge {
    pub(crate) fn run(self, run: &mut Run) -> Outcome {
        let lines = lines::read(&self.files, run)?;
        let output = self.output.as_deref().map(Draft::apart_from_inputs).transpose()?;
        let saved = match lines[0].tag.positions {
            Some(positions) => Some(batch(&lines, positions, run)?),
            None => search(&lines, run)?,
        };
        Ok(output.zip(saved).map_or(Ok(()), |(output, saved)| output.commit(saved))?)
    }
}

/// Prints the positions' answers in order, and gives what `--output` writes.
fn batch(lines: &[Line], positions: usize, run: &mut Run) -> Outcome<String> {
    // Of a shard's tries at one position, the best counts.
    let rank = |(line, report): &(&Line, &SolveReport)| {
        let is_proved = matches!(report.status, Status::Exact | Status::Impossible);
        (
            !is_proved,
            line.report.value().unwrap_or(u64::MAX),
            std::cmp::Reverse(report.lower_bound),
            !line.tag.finished,
        )
    };
    let mut answers: BTreeMap<usize, (&Line, &SolveReport)> = BTreeMap::new();
    for line in lines {
        let (Some(position), Report::Solve(report)) = (line.tag.position, &line.report) else { continue };
        let kept = answers.entry(position).or_insert((line, report));
        *kept = std::cmp::min_by_key(*kept, (line, report), rank);
    }
    let (count, is_santa) = (lines[0].tag.count, lines[0].tag.output.is_some());
    let (mut saved, mut gaps) =
        (if is_santa { Santa::SUBMISSION_HEADING } else { "" }.to_owned(), Gaps::default());
    for position in 1..=positions {
        let shard = (position - 1) % count + 1;
        let report = match answers.get(&position) {
            Some(&(line, report)) => {
                gaps.unfinished.extend((!line.tag.finished).then_some(shard));
                saved.extend(line.tag.output.as_deref());
                SolveReport { shard: None, ..report.clone() }
            }
            None => {
                gaps.missing.push(shard);
                let gaps = Gaps { missing: vec![shard], unfinished: Vec::new() };
                SolveReport::absent(format!("position {position}"), gaps.in_words(count), gaps)
            }
        };
        saved.extend((!is_santa).then(|| report.line()));
        report.print(true, run)?;
    }
    for shards in [&mut gaps.missing, &mut gaps.unfinished] {
        shards.sort_unstable();
        shards.dedup();
    }
    gaps.in_words(count).iter().for_each(|gaps| run.note(gaps));
    Ok(saved)
}

/// Prints the one answer of a divided search, and gives what `--output` writes.
fn search(lines: &[Line], run: &mut Run) -> Outcome<Option<String>> {
    let count = lines[0].tag.count;
    // Whether each shard finished, and its bound. What any of its tries proved is true.
    let mut shares: BTreeMap<usize, (bool, u64)> = BTreeMap::new();
    for Line { tag, .. } in lines {
        let (is_finished, bound) = shares.entry(tag.index).or_default();
        (*is_finished, *bound) =
            (*is_finished || tag.finished, tag.lower_bound.unwrap_or(u64::MAX).max(*bound));
    }
    let gaps = Gaps {
        missing: (1..=count).filter(|index| !shares.contains_key(index)).collect(),
        unfinished: shares.iter().filter(|(_, share)| !share.0).map(|(&index, _)| index).collect(),
    };
    let rank = |line: &&Line| {
        (line.report.value().unwrap_or(u64::MAX), line.report.status() != Status::Impossible, line.tag.index)
    };
    let best = lines.iter().min_by_key(rank).unwrap_or(&lines[0]);
    let (value, lack) = (best.report.value(), gaps.in_words(count));
    let bound = shares.values().map(|share| share.1).min().filter(|_| gaps.missing.is_empty()).unwrap_or(0);
    let (status, reason) = match (value, lack) {
        (Some(_), Some(lack)) => (Status::Found, Some(lack)),
        (None, Some(lack)) => (Status::Unknown, Some(lack)),
        (Some(value), None) if value <= bound => (Status::Exact, None),
        (Some(value), None) => {
            let short: Vec<usize> =
                shares.iter().filter(|(_, share)| share.1 < value).map(|(&index, _)| index).collect();
            (Status::Found, Some(format!("{} had too low a bound to rule out better", named(&short, count))))
        }
        (None, None) => best.report.without_answer(bound),
    };
    let bound = bound.min(value.unwrap_or(u64::MAX));
    match best.report.clone() {
        Report::Solve(report) => {
            // Each shard also has a bound of its own on the whole position.
            let whole = lines.iter().filter_map(|line| match &line.report {
                Report::Solve(report) => report.lower_bound,
                Report::Strategy(_) => None,
            });
            let lower_bound = whole
                .chain((bound < u64::MAX).then_some(bound))
                .max()
                .filter(|_| status != Status::Impossible);
            let phases = if status == Status::Found { report.phases.clone() } else { Vec::new() };
            let report = SolveReport { status, reason, lower_bound, phases, gaps, shard: None, ..report };
            report.print(false, run)?;
            let row = best.tag.output.as_ref().map(|row| Santa::SUBMISSION_HEADING.to_owned() + row);
            Ok(Some(row.unwrap_or_else(|| report.line())))
        }
        Report::Strategy(mut report) => {
            report.lower_bound = (1..u64::MAX).contains(&bound).then_some(bound);
            (report.status, report.reason, report.gaps, report.shard) = (status, reason, gaps, None);
            report.print(run).map(|()| best.tag.output.clone())
        }
    }
}

impl Report {
    /// The verdict when every shard has finished with nothing below `bound`. It is that of one run with such a bound.
    fn without_answer(&self, bound: u64) -> (Status, Option<String>) {
        match self {
            Self::Solve(report) if report.status == Status::Impossible => {
                (report.status, report.reason.clone())
            }
            Self::Solve(_) => {
                (Status::Unknown, Some(format!("the shards looked only below {}", grouped(bound))))
            }
            Self::Strategy(report) => (Status::Impossible, Some(report.none_below(bound))),
        }
    }
}
