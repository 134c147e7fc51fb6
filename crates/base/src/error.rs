//! Bad input, with the place where it stands.

use std::fmt;
use std::ops::Range;

/// A result whose failure is bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where in a text an error lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the file or argument.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// That line, cut short around the fault if it is long.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub span: Range<usize>,
}

/// Input that cannot be used: the cause, and where known the place and a way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    help: Option<String>,
    place: Option<Box<Place>>,
}

impl Error {
    /// An error with no place. [`Source::error`](crate::Source::error) makes one with a place.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, place: None }
    }

    /// Adds advice on how to repair the input.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn placed(mut self, place: Place) -> Self {
        self.place = Some(Box::new(place));
        self
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Advice on how to repair the input.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where the fault lies.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{}:{}: ", place.file, place.line)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Error {}
