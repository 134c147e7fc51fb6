//! What a checker found wrong with a text.

use deosil_base::Error;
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
    #[serde(skip)]
    error: Error,
}

impl Fault {
    pub(crate) fn new(error: Error) -> Self {
        Self { reason: error.message().to_owned(), line: error.place().map(|place| place.line), error }
    }

    pub(crate) fn styled_text(&self, heading: &str) -> String {
        styled_error(&self.error, heading) + "\n"
    }
}
