//! Why a command ends early, and how that is shown.

use std::io;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use deosil_base::Error;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) enum Failure {
    BadInput(Error),
    /// Whoever reads the output has had enough.
    ClosedPipe,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::BadInput(error)
    }
}

/// Only writing to standard output fails this way. Files name themselves in their own errors.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::BadInput(Error::new(format!("cannot write the output: {error}"))),
        }
    }
}

/// The message, the line with the fault underlined, and the advice.
pub(crate) fn render(error: &Error, heading: &str) -> String {
    let clean = |text: &str| deosil_base::wording::printable(text);
    let mut group = Group::with_title(Level::ERROR.with_name(heading).primary_title(clean(error.message())));
    if let Some(place) = error.place() {
        let snippet = Snippet::source(&place.excerpt).path(clean(&place.file)).line_start(place.line);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(place.span.clone())));
    }
    if let Some(help) = error.help() {
        group = group.element(Level::HELP.message(clean(help)));
    }
    Renderer::styled().render(&[group])
}
