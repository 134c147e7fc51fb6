//! Reads a list of codes as people keep them: plain, as a table, or as JSON or Python.

mod columns;
mod literal;
mod plain;
mod table;

use deosil_base::wording::{grouped, quoted};
use deosil_base::{Allowance, Error, Result, Source};

use super::game::{CODES_A_CHECK, MAX_CODE_BYTES, MAX_CODES, MAX_LENGTH};
use super::weights::{Scaled, scaled};
pub(super) use columns::names_codes;

/// In one list.
const MAX_WORDS: usize = MAX_CODES / 4;
/// A list may have so many other words and cells for each code that it may have.
const MAX_CELLS_A_WORD: usize = 8;
/// While a game is made of it, a word takes so much, and so much more for each byte of its text.
const BYTES_A_WORD: usize = 160;
const BYTES_A_BYTE: usize = 5;

/// The codes of a list, each as the part of the source that spells it.
pub(super) struct List<'a> {
    pub(super) codes: Vec<&'a str>,
    pub(super) weights: Option<Scaled>,
    pub(super) notes: Vec<String>,
}

/// How a code is written in a list.
pub(super) struct Shape<'a> {
    /// The words that make one code. It is 1 unless the pegs have names.
    pub(super) words: usize,
    /// The symbols that a word holds, or `None` if it can be no part of a code.
    pub(super) length_of: &'a dyn Fn(&str) -> Option<usize>,
}

/// What a reader finds: the codes, and a weight for each or for none.
#[derive(Default)]
struct Rows<'a> {
    codes: Vec<&'a str>,
    weights: Vec<f64>,
}

/// One list while it is read.
struct Reading<'a, 'b> {
    source: &'a Source,
    shape: &'b Shape<'b>,
    allowance: &'b Allowance,
    work: String,
    /// The memory of all lists so far, and the words and cells of this one.
    bytes: &'b mut usize,
    cells: usize,
    notes: Vec<String>,
}

/// `bytes` counts the memory of all lists so far.
pub(super) fn read<'a>(
    source: &'a Source,
    shape: &Shape<'_>,
    bytes: &mut usize,
    allowance: &Allowance,
) -> Result<List<'a>> {
    let work = format!("reading {}", source.name());
    let mut reading = Reading { source, shape, allowance, work, bytes, cells: 0, notes: Vec::new() };
    let mut rows = if let Some((name, rest)) = literal::split(source.text()) {
        reading.literal(name, rest)?
    } else if let Some(heading) = reading.table_heading() {
        reading.table(&heading)?
    } else {
        reading.plain()?
    };
    let Some(&first) = rows.codes.first() else {
        return Err(source.error_at_end("there is no word in the list"));
    };
    if let Some(beyond) = rows.codes.get(MAX_WORDS) {
        return Err(beyond_limit(source, beyond, &format!("{} words", grouped(MAX_WORDS))));
    }
    reading.skip_total(&mut rows);
    let mut weights = None;
    if !rows.weights.is_empty() {
        let scaled = scaled(&rows.weights).map_err(|error| source.locate(first, error))?;
        if scaled.is_rounded {
            reading.note(format!("the weights were rounded to {} decimal places", scaled.decimals));
        }
        weights = Some(scaled);
    }
    Ok(List { codes: rows.codes, weights, notes: reading.notes })
}

impl Reading<'_, '_> {
    fn note(&mut self, text: String) {
        self.notes.push(format!("{}: {text}", self.source.name()));
    }

    /// Counts one more word or cell, and fails beyond a limit.
    fn take_in(&mut self, text: &str) -> Result<()> {
        self.cells += 1;
        if self.cells > (self.shape.words + MAX_CELLS_A_WORD) * MAX_WORDS {
            return Err(beyond_limit(self.source, text, &format!("{} words", grouped(MAX_WORDS))));
        }
        if text.len() > MAX_CODE_BYTES {
            return Err(beyond_limit(self.source, text, &format!("{MAX_LENGTH} letters")));
        }
        *self.bytes += BYTES_A_WORD + BYTES_A_BYTE * text.len();
        if self.cells.is_multiple_of(CODES_A_CHECK) {
            self.allowance.check_time(&self.work)?;
        }
        self.allowance.afford(&self.work, *self.bytes)
    }

    /// A spreadsheet may end with the sum of its column.
    fn skip_total(&mut self, rows: &mut Rows<'_>) {
        let (Some(code), [others @ .., last]) = (rows.codes.last(), &rows.weights[..]) else { return };
        let is_sum = others.len() > 1 && (others.iter().sum::<f64>() - last).abs() <= 1e-6 * last;
        if is_sum && ["total", "sum"].iter().any(|name| name.eq_ignore_ascii_case(code)) {
            self.note(format!("the last row, {}, was taken for the sum of the others", quoted(code)));
            rows.codes.pop();
            rows.weights.pop();
        }
    }

    /// The weight that `text` gives to `code`.
    fn weight(&self, code: &str, text: Option<&str>) -> Result<f64> {
        let fault = match text.map(|text| (text, number(text))) {
            Some((_, Some(weight))) if weight >= 0.0 => return Ok(weight),
            Some((_, Some(_))) => "has a weight below 0".to_owned(),
            Some((text, None)) if !text.is_empty() => format!("has no weight: {} is no number", quoted(text)),
            _ => "has no weight, though others have".to_owned(),
        };
        Err(self.source.error(code, format!("{} {fault}", quoted(code))))
    }
}

fn number(text: &str) -> Option<f64> {
    let starts_as_one = text.starts_with(|c: char| c.is_ascii_digit() || ".-".contains(c));
    text.parse().ok().filter(|number: &f64| starts_as_one && number.is_finite())
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn unquoted(text: &str) -> &str {
    text.strip_prefix(['\'', '‘']).and_then(|rest| rest.strip_suffix(['\'', '’'])).unwrap_or(text)
}

/// Where `part` starts in `text`, of which it is a slice.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The part of `text` from its part `first` to its part `last`.
pub(crate) fn spanning<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    &text[offset(text, first)..offset(text, last) + last.len()]
}

pub(super) fn beyond_limit(source: &Source, word: &str, limit: &str) -> Error {
    source.locate(word, Error::limit(format!("{} is beyond the limit of {limit}", quoted(word))))
}

/// A word with the escapes of JSON, as in `le\u00e3o`, spelled out.
pub(super) fn unescaped(word: &str) -> Option<String> {
    word.contains("\\u").then(|| serde_json::from_str(&format!("\"{word}\"")).ok()).flatten()
}
