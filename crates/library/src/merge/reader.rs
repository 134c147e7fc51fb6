//! Reads the JSON that shards printed, even if some were killed in the middle of a line.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};
use serde::Deserialize;
use serde_json::Value;

use super::answer::{ShardAnswers, no_shard};
use super::report::MergeReport;
use crate::codes::StrategyReport;
use crate::job::Job;
use crate::shard::ShardTag;
use crate::twisty::SolveReport;

const MAX_CUT: usize = 100;
const ANSWER_STARTS: [&str; 2] = ["{\"status\":", "{\"solutions\":"];

pub(super) fn read(source: &Source, answers: &mut ShardAnswers, job: &Job<'_>) -> Result<()> {
    for (text, value) in values(source, job)? {
        parse(&value).and_then(|report| answers.add(report)).map_err(|error| source.locate(text, error))?;
    }
    Ok(())
}

/// The JSON values of a file, each with its text. One may be spread over several lines, as by jq.
fn values<'a>(source: &'a Source, job: &Job<'_>) -> Result<Vec<(&'a str, Value)>> {
    let mut values = Vec::new();
    let mut cut = Vec::new();
    let mut rest = source.text().trim_start();
    while !rest.is_empty() {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let text = if let Some(Ok(value)) = stream.next() {
            let text = &rest[..stream.byte_offset()];
            values.push((text, value));
            text
        } else {
            let text = cut_answer(source, rest)?;
            if cut.len() == MAX_CUT {
                let message = format!("the file is beyond the limit of {MAX_CUT} lines that are cut short");
                return Err(source.locate(text, Error::limit(message)));
            }
            cut.push(text);
            text
        };
        rest = rest[text.len()..].trim_start();
    }
    if let Some(first) = cut.first()
        && let Some(place) = source.error(first, "").place()
    {
        let others = if cut.len() > 1 { format!(", like {} more", cut.len() - 1) } else { String::new() };
        job.note(&format!(
            "{}:{} is cut short, as by a kill, and is left out{others}",
            place.file, place.line
        ));
    }
    Ok(values)
}

/// The unfinished answer with which `rest` begins.
fn cut_answer<'a>(source: &Source, rest: &'a str) -> Result<&'a str> {
    let line = rest.lines().next().unwrap_or(rest);
    // A retry that appends to the file starts in the middle of the line that was cut.
    let retry = ANSWER_STARTS.iter().filter_map(|start| Some(1 + line.get(1..)?.find(start)?)).min();
    let text = &line[..retry.unwrap_or(line.len())];
    if text.starts_with('{') && serde_json::from_str::<Value>(text).is_err_and(|error| error.is_eof()) {
        return Ok(text);
    }
    Err(source.error(line, "this is not JSON").with_help("run the shards with --json"))
}

fn parse(value: &Value) -> Result<MergeReport> {
    let unfit = |error: serde_json::Error| Error::new(format!("this is not what a shard prints: {error}"));
    let tag = ShardTag::deserialize(value.get("shard").ok_or_else(no_shard)?).map_err(unfit)?;
    match tag.problem.command.as_str() {
        SolveReport::COMMAND => SolveReport::deserialize(value).map(MergeReport::Solve).map_err(unfit),
        StrategyReport::COMMAND => {
            StrategyReport::deserialize(value).map(MergeReport::Strategy).map_err(unfit)
        }
        other => Err(Error::new(format!("the command {} has no shards", quoted(other)))),
    }
}
