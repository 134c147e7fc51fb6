//! Reads a list of codes as people keep them: plain, as a table with a heading and weights, or as JSON or Python.

use deosil_base::wording::{grouped, quoted};
use deosil_base::{Allowance, Error, Result, Source};

use super::game::{CODES_A_CHECK, MAX_CODE_BYTES, MAX_CODES, MAX_LENGTH};
use super::weights::{Scaled, scaled};

/// In one list.
const MAX_WORDS: usize = MAX_CODES / 4;
/// While a game is made of it, a word takes so much, and so much more for each byte of its text.
const BYTES_A_WORD: usize = 160;
const BYTES_A_BYTE: usize = 5;
const SEPARATORS: &str = ",;\"[]“”";
/// In JSON and Python, these stand between words too.
const PUNCTUATION: &str = "{}():";
const COLUMN_NAMES: [&str; 12] = [
    "word",
    "words",
    "answer",
    "answers",
    "guess",
    "guesses",
    "solution",
    "solutions",
    "secret",
    "secrets",
    "code",
    "codes",
];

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

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    line: usize,
}

impl Word<'_> {
    fn number(self) -> Option<f64> {
        let starts_as_one = self.text.starts_with(|c: char| c.is_ascii_digit() || ".-".contains(c));
        self.text.parse().ok().filter(|number: &f64| starts_as_one && number.is_finite())
    }
}

/// `bytes` counts the memory of all lists so far.
pub(super) fn read<'a>(
    source: &'a Source,
    shape: &Shape<'_>,
    bytes: &mut usize,
    allowance: &Allowance,
) -> Result<List<'a>> {
    let mut notes = Vec::new();
    let mut note = |text: String| notes.push(format!("{}: {text}", source.name()));
    let (name, literal) = split_literal(source.text()).unzip();
    if let Some(name) = name.map(str::trim).filter(|name| !name.is_empty()) {
        note(format!("{} was taken for the name of the list", quoted(name)));
    }
    let mut words = words_of(source, literal, shape, bytes, allowance)?;
    let heading = heading_length(&words, shape);
    if heading > 0 {
        note(format!("{} was taken for a heading", quoted(text_of(source, &words[..heading]))));
        words.drain(..heading);
    }
    if is_numbered(&words, shape) {
        note("the first column was taken for the numbers of the rows".to_owned());
        let mut line = usize::MAX;
        words.retain(|word| std::mem::replace(&mut line, word.line) == word.line);
    }
    let Some(first) = words.first() else { return Err(source.error_at_end("there is no word in the list")) };
    if is_column_name(first.text) && literal.is_none() {
        note(format!("{} was read as a word; if it is a heading, put `#` before it", quoted(first.text)));
    }

    let is_weighted = has_weights(&words, shape);
    let rows = words.chunks(shape.words + usize::from(is_weighted));
    if let Some(beyond) = rows.clone().nth(MAX_WORDS) {
        return Err(beyond_limit(source, beyond[0].text, &format!("{} words", grouped(MAX_WORDS))));
    }
    let codes = rows.clone().map(|row| text_of(source, &row[..row.len().min(shape.words)])).collect();
    let mut weights = None;
    if is_weighted {
        let written = rows.map(|row| weight_in(source, row, shape)).collect::<Result<Vec<f64>>>()?;
        let scaled = scaled(&written).map_err(|error| source.locate(words[shape.words].text, error))?;
        if scaled.is_rounded {
            note(format!("the weights were rounded to {} decimal places", scaled.decimals));
        }
        weights = Some(scaled);
    }
    Ok(List { codes, weights, notes })
}

pub(super) fn beyond_limit(source: &Source, word: &str, limit: &str) -> Error {
    source.locate(word, Error::limit(format!("{} is beyond the limit of {limit}", quoted(word))))
}

/// A word with the escapes of JSON, as in `le\u00e3o`, spelled out.
pub(super) fn unescaped(word: &str) -> Option<String> {
    word.contains("\\u").then(|| serde_json::from_str(&format!("\"{word}\"")).ok()).flatten()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// If the text is a list or a dictionary of JSON or Python: what names it, as `words =` does, and the rest.
fn split_literal(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.lines().filter(|line| !is_comment(line) && !line.trim().is_empty());
    let first = lines.next()?;
    let last = lines.next_back().unwrap_or(first).trim_end().trim_end_matches(';');
    if !last.ends_with([']', '}', ')']) {
        return None;
    }
    let start = first.as_ptr().addr() - text.as_ptr().addr();
    let mut name_length = first.find(['[', '{', '('])?;
    let name = first[..name_length].trim_end();
    if !name.is_empty() && !name.ends_with('=') {
        return None;
    }
    // An object that holds just one list names it, as in `{"answers": […]}`.
    let rest = &text[start..];
    if let Some((key, _)) = rest.split_once('[')
        && key.trim_end().ends_with(':')
        && rest.matches(':').count() == 1
    {
        name_length = key.len();
    }
    Some(rest.split_at(name_length))
}

fn words_of<'a>(
    source: &'a Source,
    literal: Option<&'a str>,
    shape: &Shape<'_>,
    bytes: &mut usize,
    allowance: &Allowance,
) -> Result<Vec<Word<'a>>> {
    let work = format!("reading {}", source.name());
    let is_separator = |c: char| {
        c.is_whitespace() || SEPARATORS.contains(c) || (literal.is_some() && PUNCTUATION.contains(c))
    };
    let unquoted = |text: &'a str| {
        text.strip_prefix(['\'', '‘']).and_then(|rest| rest.strip_suffix(['\'', '’'])).unwrap_or(text)
    };
    let mut words = Vec::new();
    let lines = literal.unwrap_or(source.text()).lines().enumerate();
    for (line, text) in lines.filter(|(_, text)| !is_comment(text)) {
        for text in text.split(is_separator).map(unquoted).filter(|text| !text.is_empty()) {
            if text.len() > MAX_CODE_BYTES {
                return Err(beyond_limit(source, text, &format!("{MAX_LENGTH} letters")));
            }
            // A row may also have a number and a weight.
            if words.len() > (shape.words + 2) * (MAX_WORDS + 1) {
                return Err(beyond_limit(source, text, &format!("{} words", grouped(MAX_WORDS))));
            }
            *bytes += BYTES_A_WORD + BYTES_A_BYTE * text.len();
            allowance.afford(&work, *bytes)?;
            if words.len().is_multiple_of(CODES_A_CHECK) {
                allowance.check_time(&work)?;
            }
            // The lines of a literal mean nothing.
            words.push(Word { text, line: if literal.is_some() { 0 } else { line } });
        }
    }
    Ok(words)
}

fn rows<'a, 'b>(words: &'b [Word<'a>]) -> impl Iterator<Item = &'b [Word<'a>]> + Clone {
    words.chunk_by(|a, b| a.line == b.line)
}

fn text_of<'a>(source: &'a Source, words: &[Word<'a>]) -> &'a str {
    spanning(source.text(), words[0].text, words[words.len() - 1].text)
}

/// The part of `text` from its part `first` to its part `last`.
pub(crate) fn spanning<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    &text[offset(first)..offset(last) + last.len()]
}

pub(super) fn is_column_name(word: &str) -> bool {
    COLUMN_NAMES.iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// The words of a title and a heading: up to two rows that cannot be rows of the list below them.
fn heading_length(words: &[Word<'_>], shape: &Shape<'_>) -> usize {
    let rows: Vec<&[Word<'_>]> = rows(words).take(3).collect();
    for count in (1..rows.len()).rev() {
        let length: usize = rows[..count].iter().map(|row| row.len()).sum();
        if rows[..count].iter().all(|row| is_heading(row, &words[length..], shape)) {
            return length;
        }
    }
    0
}

fn is_heading(row: &[Word<'_>], below: &[Word<'_>], shape: &Shape<'_>) -> bool {
    let is_numbered = is_numbered(below, shape);
    let below = &below[usize::from(is_numbered)..];
    let length = (shape.length_of)(below[0].text);
    let fits = |word: &Word<'_>| length.is_some() && (shape.length_of)(word.text) == length;
    let is_number = |word: &Word<'_>| word.number().is_some();
    let is_like_data =
        is_number(&row[0]) || (row.len() == shape.words + 1 && fits(&row[0]) && row.iter().any(is_number));
    if is_like_data {
        return false;
    }
    // Above a table, only a word alone that fits may be a row that lacks its number.
    if is_numbered || has_weights(below, shape) {
        return is_column_name(row[0].text)
            || !fits(&row[0])
            || (row.len() > shape.words && !row.iter().any(is_number));
    }
    // A row of many words, of which just a few are amiss, is rather a row with a mistake.
    let is_amiss = 2 * row.iter().filter(|word| !fits(word)).count() >= row.len();
    is_amiss && below.iter().take(3).all(fits) && (below.len() > 1 || is_column_name(row[0].text))
}

/// Whether every row starts with its number, from 0 or 1.
fn is_numbered(words: &[Word<'_>], shape: &Shape<'_>) -> bool {
    let Some(start) = words.first().and_then(|first| first.number()) else { return false };
    let is_unlike_a_code =
        |row: &[Word<'_>]| (shape.length_of)(row[0].text) != (shape.length_of)(row[1].text);
    (start == 0.0 || start == 1.0)
        && rows(words)
            .zip(start as u32..)
            .all(|(row, at)| row.len() > 1 && row[0].number() == Some(at.into()))
        && rows(words).take(1).all(is_unlike_a_code)
}

/// Whether a number follows the first code. Where codes are numbers too, some weight must be unlike a code.
fn has_weights(words: &[Word<'_>], shape: &Shape<'_>) -> bool {
    let Some(second) = words.get(shape.words).filter(|second| second.number().is_some()) else {
        return false;
    };
    let first = words[0];
    if first.text.chars().all(char::is_alphabetic) && shape.words == 1 {
        return second.line == first.line;
    }
    let length = (shape.length_of)(first.text);
    let is_table =
        first.line == words[words.len() - 1].line || rows(words).all(|row| row.len() > shape.words);
    let mut weights = words.iter().skip(shape.words).step_by(shape.words + 1);
    is_table && weights.any(|word| (shape.length_of)(word.text) != length)
}

fn weight_in(source: &Source, row: &[Word<'_>], shape: &Shape<'_>) -> Result<f64> {
    let code = text_of(source, &row[..row.len().min(shape.words)]);
    let help = "each row is a word and its weight, with a point for decimals, as in cigar,1250.5";
    let fault =
        match row.get(shape.words).filter(|weight| weight.line == row[0].line).map(|word| word.number()) {
            Some(Some(weight)) if weight >= 0.0 => return Ok(weight),
            Some(Some(_)) => "has a weight below 0",
            _ if row[0].number().is_some() && row.len() > 1 && row[1].line != row[0].line => {
                "is a second number in its row"
            }
            _ => "has no weight, but the first row has one",
        };
    Err(source.locate(code, Error::new(format!("{} {fault}", quoted(code))).with_help(help)))
}
