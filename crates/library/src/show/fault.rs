//! What a checker found wrong with a text.

use deosil_base::{Error, Place};
use serde::Serialize;

use super::error::styled_error;

/// What is wrong with a text that was checked.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// In words.
    pub reason: String,
    /// The line at fault, from 1, if it is one line.
    pub line: Option<usize>,
    /// That line, cut short around the fault if it is long.
    pub excerpt: Option<String>,
    /// Where the fault begins and ends in `excerpt`, in characters from 0.
    pub span: Option<[usize; 2]>,
    #[serde(skip)]
    error: Error,
}

impl Fault {
    pub(crate) fn new(error: Error) -> Self {
        let place = error.place();
        Self {
            reason: error.message().to_owned(),
            line: place.map(|place| place.line),
            excerpt: place.map(|place| place.excerpt.clone()),
            span: place.map(Place::characters),
            error,
        }
    }

    pub(crate) fn styled_text(&self, heading: &str) -> String {
        styled_error(&self.error, heading) + "\n"
    }
}
