//! An error as a compiler would show it.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use deosil_base::Error;
use deosil_base::wording::printable;

/// The message after `heading`, the line with the fault underlined, and the advice, with a terminal's colours.
pub fn styled_error(error: &Error, heading: &str) -> String {
    let title = Level::ERROR.with_name(heading).primary_title(printable(error.message()));
    let mut group = Group::with_title(title);
    if let Some(place) = error.place() {
        let snippet = Snippet::source(&place.excerpt).path(printable(&place.file)).line_start(place.line);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(place.span.clone())));
    }
    if let Some(help) = error.help() {
        group = group.element(Level::HELP.message(printable(help)));
    }
    Renderer::styled().render(&[group])
}
