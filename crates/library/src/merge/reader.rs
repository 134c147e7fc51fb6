//! Reads the JSON that shards printed, even if some were killed in the middle of a line.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::answer::{ShardAnswers, no_shard};
use super::report::MergeReport;
use crate::codes::StrategyReport;
use crate::job::Job;
use crate::shard::ShardTag;
use crate::twisty::SolveReport;

const MAX_CUT: usize = 100;
const ANSWER_STARTS: [&str; 2] = ["{\"status\":", "{\"solutions\":"];

/// About what each item of a list or an object takes while an answer is read.
const ITEM_BYTES: usize = 96;
/// Reading looks at the clock after so many answers.
const ANSWERS_BETWEEN_CHECKS: usize = 256;

#[derive(Deserialize)]
struct Tagged {
    shard: Option<ShardTag>,
}

pub(super) fn read(source: &Source, answers: &mut ShardAnswers, job: &Job<'_>) -> Result<()> {
    let allowance = job.allowance();
    let work = format!("merging {}", source.name());
    let mut count: usize = 0;
    each_value(source, job, |text| {
        if count.is_multiple_of(ANSWERS_BETWEEN_CHECKS) {
            allowance.check_time(&work)?;
        }
        count += 1;
        let items = text.bytes().filter(|byte| b",[{".contains(byte)).count();
        let bytes = text.len() + items * ITEM_BYTES;
        // It is held twice while it is read, and again while it is shown.
        allowance.afford(&work, source.text().len() + answers.bytes() + 2 * bytes)?;
        parse(text).and_then(|report| answers.add(report, bytes)).map_err(|error| source.locate(text, error))
    })
}

/// Visits the text of each JSON value of a file. One may be spread over several lines, as by jq.
fn each_value(source: &Source, job: &Job<'_>, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let mut cut = Vec::new();
    let mut rest = source.text().trim_start();
    while !rest.is_empty() {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let text = if let Some(Ok(_)) = stream.next() {
            let text = &rest[..stream.byte_offset()];
            visit(text)?;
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
    Ok(())
}

/// The unfinished answer with which `rest` begins.
fn cut_answer<'a>(source: &Source, rest: &'a str) -> Result<&'a str> {
    let line = rest.lines().next().unwrap_or(rest);
    // A retry that appends to the file starts in the middle of the line that was cut.
    let retry = ANSWER_STARTS.iter().filter_map(|start| Some(1 + line.get(1..)?.find(start)?)).min();
    let text = &line[..retry.unwrap_or(line.len())];
    if text.starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_err_and(|error| error.is_eof()) {
        return Ok(text);
    }
    Err(source.error(line, "this is not JSON").with_help("run the shards with --json"))
}

fn parse(text: &str) -> Result<MergeReport> {
    let unfit = |error: serde_json::Error| Error::new(format!("this is not what a shard prints: {error}"));
    if !text.starts_with('{') {
        return Err(no_shard());
    }
    let tag = serde_json::from_str::<Tagged>(text).map_err(unfit)?.shard.ok_or_else(no_shard)?;
    match tag.problem.command.as_str() {
        SolveReport::COMMAND => serde_json::from_str(text).map(MergeReport::Solve).map_err(unfit),
        StrategyReport::COMMAND => serde_json::from_str(text).map(MergeReport::Strategy).map_err(unfit),
        other => Err(Error::new(format!("the command {} has no shards", quoted(other)))),
    }
}
