//! Reads a list of words as people type it.

use std::collections::HashSet;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Allowance, Error, Result, Source};
use unicode_normalization::UnicodeNormalization;

const MAX_WORDS: usize = 500_000;
/// While the list is read, a word is also in a hash table that grows, and has its place.
const BYTES_A_WORD_READ: usize = 180;
/// A word in a list, besides its text.
const BYTES_A_WORD: usize = 56;
/// A word and each of its letters in a search, with the copies in its answer.
const BYTES_A_WORD_SEARCHED: usize = 280;
const BYTES_A_LETTER_SEARCHED: usize = 32;
/// It trades a prompt refusal against reading the clock.
pub(crate) const WORDS_A_CHECK: usize = 1024;
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// Different words in upper case, in the order of their list.
#[derive(Clone, Debug, Default)]
pub struct Words {
    pub(crate) words: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl Words {
    /// Reads a dictionary. Words with other characters than letters and digits are left out, with a note.
    ///
    /// # Errors
    ///
    /// If there is no word, or a last "and" could be a word or not. Beyond 500,000 words, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn read(source: &Source) -> Result<Self> {
        Self::read_within(source, &Allowance::default())
    }

    /// As [`Words::read`], within limits. The `allowance` goes on holding the words.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn read_within(source: &Source, allowance: &Allowance) -> Result<Self> {
        let (list, _) = Self::read_with_places(source, true, allowance)?;
        let bytes = list.words.iter().map(|word| BYTES_A_WORD + word.len()).sum();
        allowance.hold(&format!("reading {}", source.name()), bytes)?;
        Ok(list)
    }

    /// Reads words of which none may be left out: one with another character is an error.
    ///
    /// # Errors
    ///
    /// As for [`Words::read`], and if a word has another character than letters and digits.
    pub fn read_strictly(source: &Source) -> Result<Self> {
        Ok(Self::read_with_places(source, false, &Allowance::default())?.0)
    }

    /// Takes these words out of the list. They are in capitals, as a puzzle has them.
    pub fn remove(&mut self, words: &[String]) {
        self.words.retain(|word| !words.contains(word));
    }

    /// Common English words of three to eight letters, from SCOWL.
    pub fn english() -> Self {
        Self {
            words: include_str!("../../data/words.txt")
                .split_whitespace()
                .map(str::to_ascii_uppercase)
                .collect(),
            notes: Vec::new(),
        }
    }

    /// Adds less common English words with J, Q, X or Z, which [`Words::english`] has few of.
    pub fn add_spare_english(&mut self) {
        let spare = include_str!("../../data/spare-words.txt");
        self.words.extend(spare.split_whitespace().map(str::to_ascii_uppercase));
    }

    /// Remarks on what was not taken as a word.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// About the memory that a search takes for those words that so many `dice` could spell.
    pub fn bytes_searched(&self, dice: usize) -> usize {
        let lengths = self.words.iter().map(|word| word.chars().count()).filter(|&length| length <= dice);
        lengths.map(|length| BYTES_A_WORD_SEARCHED + BYTES_A_LETTER_SEARCHED * length).sum()
    }

    /// Also gives each word as it stands in the file.
    pub(crate) fn read_with_places<'a>(
        source: &'a Source,
        skips_odd_words: bool,
        allowance: &Allowance,
    ) -> Result<(Self, Vec<&'a str>)> {
        let work = format!("reading {}", source.name());
        let mut list = Self::default();
        let mut places = Vec::new();
        let mut seen = HashSet::new();
        let mut odd_words = 0;
        let mut first_odd_word = None;
        let mut items = items(source, &mut list.notes, &work, allowance)?;
        drop_conjunction(source, &mut items, &mut list.notes)?;
        let mut bytes = source.text().len() + size_of_val(&items[..]);
        for (at, written) in items.into_iter().enumerate() {
            if at.is_multiple_of(WORDS_A_CHECK) {
                allowance.check_time(&work)?;
            }
            let own_bytes = BYTES_A_WORD_READ + 2 * written.len();
            allowance.afford(&work, bytes + own_bytes)?;
            let word = upper_case(written);
            if let Some(odd) = word.matches(|c: char| !c.is_alphanumeric()).next() {
                if !skips_odd_words {
                    let message = format!("{} in {} is not a letter or digit", quoted(odd), quoted(written));
                    return Err(source
                        .error(written, message)
                        .with_help("give just the words, separated by lines, spaces or commas"));
                }
                odd_words += 1;
                first_odd_word.get_or_insert(written);
            } else if list.words.len() == MAX_WORDS {
                let message = format!("the list is beyond the limit of {}", counted(MAX_WORDS, "word"));
                return Err(source.locate(written, Error::limit(message)));
            } else if seen.insert(word.clone()) {
                bytes += own_bytes;
                list.words.push(word);
                places.push(written);
            }
        }
        if let Some(first) = first_odd_word {
            list.notes.push(format!(
                "left out {} with other characters than letters and digits, such as {}",
                counted(odd_words, "word"),
                quoted(first)
            ));
        }
        if list.words.is_empty() {
            return Err(source.error_at_end("there is no word in the list"));
        }
        Ok((list, places))
    }
}

fn split(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';')).filter(|item| !item.is_empty())
}

/// The items of the list, without comments, numbering, bullets, quotes and full stops.
fn items<'a>(
    source: &'a Source,
    notes: &mut Vec<String>,
    work: &str,
    allowance: &Allowance,
) -> Result<Vec<&'a str>> {
    let lines =
        source.text().lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_numbered = |(number, line): (usize, &str)| {
        let mut items = split(line);
        items.next().and_then(|first| first.parse().ok()) == Some(number)
            && items.next().is_some_and(|word| word.starts_with(char::is_alphabetic))
            && items.next().is_none()
    };
    let has_bare_numbers = lines.clone().nth(1).is_some() && (1..).zip(lines.clone()).all(is_numbered);
    if has_bare_numbers {
        notes.push("the numbers before the words are taken as numbering; to use them as words, give them lines of their own".to_owned());
    }
    let mut items = Vec::new();
    let mut steps = 0usize;
    for line in lines {
        let mut own = split(line).skip(has_bare_numbers.into()).peekable();
        while let Some(item) = own.next() {
            steps += 1;
            if steps.is_multiple_of(WORDS_A_CHECK) {
                allowance.check_time(work)?;
                allowance.afford(work, source.text().len() + size_of_val(&items[..]))?;
            }
            let after_digits = item.trim_start_matches('(').trim_start_matches(|c: char| c.is_ascii_digit());
            let numbered = after_digits.strip_prefix(['.', ')', ':']).filter(|rest| {
                item.contains(|c: char| c.is_ascii_digit())
                    && !rest.starts_with(|c: char| c.is_ascii_digit())
                    && (!rest.is_empty() || own.peek().is_some())
            });
            let item = numbered.unwrap_or(item).trim_end_matches('.').trim_matches(QUOTES);
            if !["", "-", "*", "•", "–", "&"].contains(&item) {
                items.push(item);
            }
        }
    }
    Ok(items)
}

/// Drops the "and" of "BOXY, BUCK and CHAW", where it cannot be meant as a word.
fn drop_conjunction<'a>(source: &'a Source, items: &mut Vec<&'a str>, notes: &mut Vec<String>) -> Result<()> {
    let [ref others @ .., and, last] = items[..] else { return Ok(()) };
    if others.is_empty() || !and.eq_ignore_ascii_case("and") {
        return Ok(());
    }
    let offset = |item: &str| item.as_ptr().addr() - source.text().as_ptr().addr();
    let before = &source.text()[..offset(and)];
    let between = &source.text()[offset(and) + and.len()..offset(last)];
    let is_in_other_case = and == "and" && others.iter().all(|word| word.starts_with(char::is_uppercase));
    let is_of_other_length =
        others.iter().all(|word| word.chars().count() == last.chars().count()) && last.chars().count() != 3;
    let is_set_apart_like_the_rest = between.contains([',', ';'])
        || between.contains('\n') && before.trim_end_matches([' ', '\t']).ends_with('\n');
    if is_set_apart_like_the_rest && !is_in_other_case {
        return Ok(());
    }
    if !is_in_other_case && !before.contains(',') {
        if !is_of_other_length {
            return Err(source
                .error(and, format!("{} could be a word, or just join the list", quoted(and)))
                .with_help("remove it, or move it to the front if it is a word"));
        }
        notes.push(format!(
            "the last {} is taken to join the list; move it to the front if it is a word",
            quoted(and)
        ));
    }
    items.remove(items.len() - 2);
    Ok(())
}

/// Accents are joined to their letters, and one letter stays one face: `ß` does not become `SS`.
pub(crate) fn upper_case(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_uppercase();
    }
    word.nfc()
        .map(|letter| {
            if letter.to_uppercase().len() == 1 {
                letter.to_uppercase().next().unwrap_or(letter)
            } else {
                letter
            }
        })
        .collect()
}
