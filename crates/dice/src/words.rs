//! Reads a list of words.

use std::collections::HashSet;

use deosil_base::wording::quoted;
use deosil_base::{Result, Source};

/// A word in upper case, and how it stands in the file.
pub(crate) struct Word<'a> {
    pub(crate) letters: Vec<char>,
    pub(crate) written: &'a str,
}

/// The different words of `source`, in order. Lines, spaces, commas and semicolons separate them.
pub(crate) fn read(source: &Source) -> Result<Vec<Word<'_>>> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let (mut words, mut seen) = (Vec::new(), HashSet::new());
    for written in source.text().split(is_separator).filter(|word| !word.is_empty()) {
        let bare = written.strip_prefix('"').and_then(|word| word.strip_suffix('"')).unwrap_or(written);
        if let Some(odd) = bare.matches(|c: char| !c.is_alphanumeric()).next() {
            return Err(source
                .error(odd, format!("{} in {} is not a letter or digit", quoted(odd), quoted(written)))
                .with_help("separate the words by lines, spaces or commas"));
        }
        let letters: Vec<char> = bare.chars().map(upper_case).collect();
        if !letters.is_empty() && seen.insert(letters.clone()) {
            words.push(Word { letters, written });
        }
    }
    if words.is_empty() {
        return Err(source.error_at_end("there is no word in the list"));
    }
    Ok(words)
}

/// One letter stays one face: `ß` does not become `SS`.
pub(crate) fn upper_case(letter: char) -> char {
    let mut upper = letter.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(letter) } else { letter }
}
