//! A list as JSON or Python writes it: an array, a dictionary of weights, or records with named fields.

use std::collections::HashMap;

use deosil_base::Result;
use deosil_base::wording::quoted;

use super::columns::{Column, names_codes};
use super::plain::Word;
use super::{Reading, Rows, is_comment, number, offset};

const PUNCTUATION: &str = "{}():";

/// If the text is a literal: what names it, as `words =` or `Counter` does, and the rest.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.lines().filter(|line| !is_comment(line) && !line.trim().is_empty());
    let first = lines.next()?;
    let last = lines.next_back().unwrap_or(first).trim_end().trim_end_matches(';');
    let (name, rest) = text[offset(text, first)..].split_at(first.find(['[', '{', '('])?);
    let is_call = rest.starts_with("([") || rest.starts_with("({");
    let is_name = name.trim().is_empty() || name.trim_end().ends_with('=') || is_call;
    // Without quotes, round brackets may be signs of a code, as in a list of sums.
    let is_literal = rest.starts_with('[') || rest.contains(['"', '\'']);
    (is_name && is_literal && last.ends_with([']', '}', ')'])).then_some((name.trim(), rest))
}

impl<'a> Reading<'a, '_> {
    pub(super) fn literal(&mut self, name: &str, text: &'a str) -> Result<Rows<'a>> {
        if !name.is_empty() {
            self.note(format!("{} was taken for the name of the list", quoted(name)));
        }
        // The lines of a literal mean nothing.
        let mut words: Vec<Word<'a>> =
            self.words_of(text, PUNCTUATION)?.into_iter().map(|word| Word { line: 0, ..word }).collect();
        let is_key = |word: &Word<'_>| {
            let after = &text[offset(text, word.text) + word.text.len()..];
            after.trim_start_matches(['"', '\'', ' ']).starts_with(':')
        };
        let words_a_code = self.shape.words;
        let has_weights = |words: &[Word<'_>]| {
            let mut entries = words.chunks(words_a_code + 1);
            let is_entry =
                |entry: &[Word<'_>]| matches!(entry, [.., key, value] if is_key(key) && !is_key(value));
            // Records of numbers repeat the name of their field, and other pairs have a word as their first value.
            let are_records = entries
                .clone()
                .skip(1)
                .any(|entry| entry[0].text == words[0].text && names_codes(entry[0].text));
            !are_records
                && words.get(words_a_code).is_some_and(|value| number(value.text).is_some())
                && entries.all(is_entry)
        };
        let mut is_dictionary = has_weights(&words);
        // An object that holds just one list or dictionary names it.
        if let [first, rest @ ..] = &words[..]
            && is_key(first)
            && !is_dictionary
            && (!rest.iter().any(is_key) || has_weights(rest))
        {
            self.note(format!("{} was taken for the name of the list", quoted(first.text)));
            is_dictionary = has_weights(rest);
            words.remove(0);
        }
        let has_keys = words.iter().any(is_key);
        if !has_keys || is_dictionary {
            return self.rows_in_order(&words, has_keys);
        }
        // Each value belongs to the last key that is no number of a row.
        let mut columns = vec![Column { name: &text[..0], cells: Vec::new() }];
        let (mut places, mut place) = (HashMap::new(), 0);
        for word in &words {
            if !is_key(word) {
                columns[place].cells.push(word.text);
            } else if number(word.text).is_none() {
                place = *places.entry(word.text).or_insert_with(|| {
                    columns.push(Column { name: word.text, cells: Vec::new() });
                    columns.len() - 1
                });
            }
        }
        columns.retain(|column| !column.cells.is_empty());
        self.rows_of(&columns, false)
    }
}
