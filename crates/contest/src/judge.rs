//! Compares an output with the only right one.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};

/// What a judge says of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The output is right.
    Accepted,
    /// The output is wrong, at this place and for this cause.
    Wrong(Error),
}

/// The lines that hold text, without the space around them.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Lines must match word for word. Spacing and blank lines are free.
pub(crate) fn compare(expected: &str, output: &Source) -> Result<()> {
    let mut lines = filled_lines(output.text());
    for right in filled_lines(expected) {
        let line = lines
            .next()
            .ok_or_else(|| output.error_at_end(format!("the output ends before {}", quoted(right))))?;
        let mut words = line.split_whitespace();
        for wanted in right.split_whitespace() {
            match words.next() {
                Some(word) if word == wanted => {}
                Some(word) => {
                    let error =
                        output.error(word, format!("expected {}, found {}", quoted(wanted), quoted(word)));
                    return Err(if wanted == right {
                        error
                    } else {
                        error.with_help(format!("the right line is: {right}"))
                    });
                }
                None => return Err(output.error(line, format!("the line ends before {}", quoted(wanted)))),
            }
        }
        no_more(output, words)?;
    }
    no_more(output, lines)
}

pub(crate) fn no_more<'a>(output: &Source, mut rest: impl Iterator<Item = &'a str>) -> Result<()> {
    match rest.next() {
        Some(extra) => Err(output.error(extra, format!("{} does not belong here", quoted(extra)))),
        None => Ok(()),
    }
}
