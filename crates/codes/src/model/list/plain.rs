//! A list as words between separators, perhaps under a title, with the numbers of its rows, or with weights.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

use super::columns::names_codes;
use super::{Reading, Rows, Shape, is_comment, number, spanning, unquoted};

const SEPARATORS: &str = ",;\"[]“”";

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
}

impl Word<'_> {
    fn number(self) -> Option<f64> {
        number(self.text)
    }
}

impl<'a> Reading<'a, '_> {
    pub(super) fn plain(&mut self) -> Result<Rows<'a>> {
        let mut words = self.words_of(self.source.text(), "")?;
        let heading = heading_length(&words, self.shape);
        if heading > 0 {
            self.note(format!("{} was taken for a heading", quoted(self.text_of(&words[..heading]))));
            words.drain(..heading);
        }
        if is_numbered(&words, self.shape) {
            self.note("the first column was taken for the numbers of the rows".to_owned());
            let mut line = usize::MAX;
            words.retain(|word| std::mem::replace(&mut line, word.line) == word.line);
        }
        if let Some(first) = rows(&words).next().filter(|first| may_be_heading(first, &words[first.len()..]))
        {
            let first = quoted(self.text_of(first));
            self.note(format!("{first} was read as part of the list; if it is a heading, put `#` before it"));
        }
        self.rows_in_order(&words, false)
    }

    /// The words of `text`, which `punctuation` parts as the usual separators do, unless it stands in quotes.
    pub(super) fn words_of(&mut self, text: &'a str, punctuation: &str) -> Result<Vec<Word<'a>>> {
        let mut words = Vec::new();
        for (line, text) in text.lines().enumerate().filter(|(_, text)| !is_comment(text)) {
            let mut open_quote = None;
            let is_separator = |c: char| {
                if "\"'".contains(c) && open_quote.is_none_or(|quote| quote == c) {
                    open_quote = open_quote.xor(Some(c));
                }
                c.is_whitespace()
                    || SEPARATORS.contains(c)
                    || (open_quote.is_none() && punctuation.contains(c))
            };
            for text in text.split(is_separator).map(unquoted).filter(|text| !text.is_empty()) {
                self.take_in(text)?;
                words.push(Word { text, line });
            }
        }
        Ok(words)
    }

    /// Each code is followed by its weight, if the list `is_weighted` or looks so.
    pub(super) fn rows_in_order(&self, words: &[Word<'a>], is_weighted: bool) -> Result<Rows<'a>> {
        let length = self.shape.words;
        let is_weighted = is_weighted || has_weights(words, self.shape);
        let mut rows = Rows::default();
        for row in words.chunks(length + usize::from(is_weighted)) {
            let code = self.text_of(&row[..row.len().min(length)]);
            rows.codes.push(code);
            if !is_weighted {
                continue;
            }
            let weight = row.get(length).filter(|weight| weight.line == row[0].line);
            if weight.is_none() && row[0].number().is_some() && words[0].number().is_none() {
                let error = Error::new(format!("{} is a second number in its row", quoted(code)));
                return Err(self.source.locate(
                    code,
                    error.with_help("write decimals with a point, or add the heading word;weight"),
                ));
            }
            rows.weights.push(self.weight(code, weight.map(|weight| weight.text))?);
        }
        Ok(rows)
    }

    fn text_of(&self, words: &[Word<'a>]) -> &'a str {
        spanning(self.source.text(), words[0].text, words[words.len() - 1].text)
    }
}

fn rows<'a, 'b>(words: &'b [Word<'a>]) -> impl Iterator<Item = &'b [Word<'a>]> + Clone {
    words.chunk_by(|a, b| a.line == b.line)
}

/// The words of a title and a heading: up to two rows that cannot be rows of the list below them.
fn heading_length(words: &[Word<'_>], shape: &Shape<'_>) -> usize {
    let rows: Vec<&[Word<'_>]> = rows(words).take(3).collect();
    for count in (1..rows.len()).rev() {
        let length: usize = rows[..count].iter().map(|row| row.len()).sum();
        // Nothing but the list follows the name of its column.
        let is_past_name = count > 1 && names_codes(rows[0][0].text);
        if !is_past_name && rows[..count].iter().all(|row| is_heading(row, &words[length..], shape)) {
            return length;
        }
    }
    0
}

fn is_heading(row: &[Word<'_>], below: &[Word<'_>], shape: &Shape<'_>) -> bool {
    let is_numbered = is_numbered(below, shape);
    let below = &below[usize::from(is_numbered)..];
    let length = (shape.length_of)(below[0].text);
    let fits = |word: &Word<'_>| {
        length.is_some() && (shape.length_of)(word.text) == length && !word.text.ends_with(':')
    };
    let is_number = |word: &Word<'_>| word.number().is_some();
    // pandas calls a column that has no name 0.
    if matches!(row, [only] if only.text == "0" && !fits(only)) {
        return true;
    }
    if is_number(&row[0]) || (row.len() == shape.words + 1 && fits(&row[0]) && row.iter().any(is_number)) {
        return false;
    }
    if is_numbered || has_weights(below, shape) {
        return !row.iter().any(is_number) && (names_codes(row[0].text) || !fits(&row[0]));
    }
    // A row of many words, of which just a few are amiss, is rather a row with a mistake.
    let is_amiss = 2 * row.iter().filter(|word| !fits(word)).count() >= row.len();
    is_amiss && below.iter().take(3).all(fits) && (below.len() > 1 || names_codes(row[0].text))
}

/// Whether a first row that fits the list has the name of a column, or capitals that the words `below` lack.
fn may_be_heading(row: &[Word<'_>], below: &[Word<'_>]) -> bool {
    let has_capital = |word: &Word<'_>| word.text.starts_with(char::is_uppercase);
    let is_in_capitals = has_capital(&row[0]) && !below.iter().any(has_capital);
    row.len() <= 3 && !below.is_empty() && (names_codes(row[0].text) || is_in_capitals)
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
