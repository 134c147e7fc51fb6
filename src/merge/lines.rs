//! Reads the shards' answers, and sees to it that they are all of one problem.

use std::path::PathBuf;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Shard, Source, Status};
use serde::Deserialize;
use serde_json::Value;

use super::Tag;
use crate::codes::StrategyReport;
use crate::files;
use crate::run::Run;
use crate::twisty::SolveReport;

/// A batch's missing positions are each given a line, so their number has a limit.
const MAX_POSITIONS: usize = 50_000_000;
const MAX_CUT: usize = 100;
const ANSWER_STARTS: [&str; 2] = ["{\"status\":", "{\"solutions\":"];

#[derive(Clone)]
pub(super) enum Report {
    Solve(SolveReport),
    Strategy(StrategyReport),
}

#[derive(Clone)]
pub(super) struct Line {
    pub(super) tag: Tag,
    pub(super) report: Report,
}

impl Report {
    pub(super) fn status(&self) -> Status {
        match self {
            Self::Solve(report) => report.status,
            Self::Strategy(report) => report.status,
        }
    }

    /// What the shards try to make small, if this one has an answer.
    pub(super) fn value(&self) -> Option<u64> {
        match self {
            Self::Solve(report) => report.moves.as_ref().map(|moves| moves.len() as u64),
            Self::Strategy(report) => report.value(),
        }
    }
}

/// At least one line.
pub(super) fn read(paths: &[PathBuf], run: &Run) -> Result<Vec<Line>> {
    let mut lines: Vec<Line> = Vec::new();
    for path in paths {
        let source = files::read(path)?;
        for (text, value) in values(&source, run)? {
            let line = parse(&value).map_err(|error| source.locate(text, error))?;
            if let Some(first) = lines.first() {
                check_kinship(&first.tag, &line.tag, &source, text)?;
            }
            lines.push(line);
        }
    }
    if lines.is_empty() {
        return Err(Error::new("the files hold no answer of any shard")
            .with_help("run the shards with --shard I/N --json"));
    }
    Ok(lines)
}

/// The JSON values of a file, each with its text. One may be spread over several lines, as by jq.
fn values<'a>(source: &'a Source, run: &Run) -> Result<Vec<(&'a str, Value)>> {
    let (mut rest, mut values, mut cut) = (source.text().trim_start(), Vec::new(), Vec::new());
    while !rest.is_empty() {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let length = if let Some(Ok(value)) = stream.next() {
            values.push((&rest[..stream.byte_offset()], value));
            stream.byte_offset()
        } else {
            let line = rest.lines().next().unwrap_or(rest);
            // A retry that appends to the file starts in the middle of the line that was cut.
            let retry = ANSWER_STARTS.iter().filter_map(|start| Some(1 + line.get(1..)?.find(start)?)).min();
            let part = &line[..retry.unwrap_or(line.len())];
            if !(part.starts_with('{')
                && serde_json::from_str::<Value>(part).is_err_and(|error| error.is_eof()))
            {
                return Err(source.error(line, "this is not JSON").with_help("run the shards with --json"));
            }
            if cut.len() == MAX_CUT {
                return Err(source.error(
                    part,
                    format!("the file is beyond the limit of {MAX_CUT} lines that are cut short"),
                ));
            }
            cut.push(part);
            part.len()
        };
        rest = rest[length..].trim_start();
    }
    if let Some(place) = cut.first().and_then(|part| source.error(part, "").place().cloned()) {
        let others = if cut.len() > 1 { format!(", like {} more", cut.len() - 1) } else { String::new() };
        run.note(&format!(
            "{}:{} is cut short, as by a kill, and is left out{others}",
            place.file, place.line
        ));
    }
    Ok(values)
}

fn parse(value: &Value) -> Result<Line> {
    let tag = value.get("shard").ok_or_else(|| {
        Error::new("this is not the answer of a shard").with_help("run the command with --shard I/N --json")
    })?;
    let unfit = |error: serde_json::Error| Error::new(format!("this is not what a shard prints: {error}"));
    let tag = Tag::deserialize(tag).map_err(unfit)?;
    let shard = Shard::new(tag.index, tag.count)?;
    let report = match tag.problem.command.as_str() {
        SolveReport::COMMAND => Report::Solve(SolveReport::deserialize(value).map_err(unfit)?),
        StrategyReport::COMMAND => Report::Strategy(StrategyReport::deserialize(value).map_err(unfit)?),
        other => return Err(Error::new(format!("the command {} has no shards", quoted(other)))),
    };
    let is_consistent = match (&report, tag.position.zip(tag.positions), &tag.division) {
        (_, Some((_, MAX_POSITIONS..)), _) => {
            return Err(Error::new(format!("the batch is beyond the limit of {MAX_POSITIONS} positions")));
        }
        (Report::Solve(_), Some((position, all)), None) => {
            (1..=all).contains(&position) && shard.owns(position - 1)
        }
        // A part that holds a solution, or that was not searched to its end, has a bound.
        (_, None, Some(_)) => tag.lower_bound.is_some() || tag.finished && report.value().is_none(),
        _ => false,
    };
    let has_proof = !matches!(report.status(), Status::Exact | Status::Found) || report.value().is_some();
    let is_whole = match &report {
        Report::Solve(report) => report.is_whole(),
        Report::Strategy(report) => report.is_whole(),
    };
    if !(is_consistent && has_proof && is_whole) {
        return Err(Error::new("this answer lacks a field, or its fields contradict each other"));
    }
    Ok(Line { tag, report })
}

fn check_kinship(first: &Tag, tag: &Tag, source: &Source, text: &str) -> Result<()> {
    let fault = if !tag.problem.is(&first.problem)
        || tag.problem.command != first.problem.command
        || tag.positions != first.positions
    {
        format!("this answers another problem: {}", tag.problem.against(&first.problem))
    } else if tag.count != first.count {
        format!("this is one of {} shards, but the first answer is one of {}", tag.count, first.count)
    } else if tag.division != first.division {
        "this shard divided the work in another way than the first; run them all with one release".to_owned()
    } else {
        return Ok(());
    };
    Err(source.error(text, fault))
}
