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

impl Place {
    /// Where `span` begins and ends, counted in characters.
    pub fn characters(&self) -> [usize; 2] {
        let characters_before = |byte| self.excerpt.char_indices().take_while(|&(at, _)| at < byte).count();
        [self.span.start, self.span.end].map(characters_before)
    }
}

/// What sort of fault an [`Error`] is. Programs branch on this, and never on the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or contradicts itself.
    Invalid,
    /// The input is beyond a stated limit, or needs more memory or time than there is to set it up.
    Limit,
    /// No built-in puzzle or file has this name.
    NotFound,
    /// A file cannot be read or written.
    Io,
}

/// Input that cannot be used: the cause, and where known the place and a way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    place: Option<Box<Place>>,
}

impl Error {
    /// An error of the kind [`ErrorKind::Invalid`], with no place. [`Source::error`](crate::Source::error) makes one
    /// with a place.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Invalid, message)
    }

    /// An error of the kind [`ErrorKind::Limit`], with no place. Its message should have the word "limit".
    pub fn limit(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Limit, message)
    }

    /// An error of any kind, with no place.
    pub fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), help: None, place: None }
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

    /// What sort of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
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
        if let Some(help) = &self.help {
            write!(f, " ({help})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
