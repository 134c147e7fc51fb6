//! What the verbs that work from a list of words have in common.

use deosil_base::{Result, Source, Status};
use deosil_dice::Words;

use crate::input::Input;
use crate::job::Job;

pub(super) const DEFAULT_DICE: usize = 4;
pub(super) const DEFAULT_FACES: usize = 6;

/// Without a list, common English words.
pub(super) fn dictionary(list: Option<&Input>, job: &Job<'_>) -> Result<Words> {
    let words = match list {
        Some(list) => Words::read_within(&job.files.read(list)?, &job.allowance())?,
        None => Words::english(),
    };
    job.note_all(words.notes());
    Ok(words)
}

/// The dictionary, with room to search those of its words that so many `dice` could spell.
pub(super) fn dictionary_to_search(list: Option<&Input>, dice: usize, job: &Job<'_>) -> Result<Words> {
    let words = dictionary(list, job)?;
    job.allowance().hold("searching the words", words.bytes_searched(dice))?;
    Ok(words)
}

pub(super) fn included(words: &[String]) -> Result<Words> {
    if words.is_empty() {
        return Ok(Words::default());
    }
    Words::read_strictly(&Source::new("--include", words.join(",")))
}

pub(super) fn no_answer(status: Status, reason: &str) -> String {
    format!("{}: {reason}.\n", if status == Status::Impossible { "Impossible" } else { "Unknown" })
}
