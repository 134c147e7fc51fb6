//! Games of words, from lists in any alphabet.

use std::collections::BTreeSet;

use deosil_base::wording::{grouped, quoted};
use deosil_base::{Allowance, Error, Result, Source};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::game::{CODES_A_CHECK, MAX_CODE_BYTES, MAX_CODES, MAX_LENGTH};
use super::{Code, Game, Kind, Symbol};

/// The kernels keep the last few symbols for themselves.
const MAX_LETTERS: usize = 60_000;
/// In one list.
const MAX_WORDS: usize = MAX_CODES / 4;
/// While a game is made of it, a word takes so much, and so much more for each byte of its text.
const BYTES_A_WORD: usize = 96;
const BYTES_A_BYTE: usize = 5;

/// A word in lower case, with each accent joined to its letter in one standard way.
fn standard(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    // The dot of a Turkish capital is no accent, and a Greek sigma is one letter wherever it stands.
    word.nfc()
        .map(|c| match c {
            'İ' => 'i',
            'ς' => 'σ',
            _ => c,
        })
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

/// A standard word as it is written: a Greek sigma has another shape at the end.
pub(super) fn written(word: String) -> String {
    word.strip_suffix('σ').map(|start| format!("{start}ς")).unwrap_or(word)
}

/// The letters of a standard word. ASCII is split by bytes, which is quicker than looking for graphemes.
fn split(word: &str) -> impl Iterator<Item = &str> {
    let (plain, other) = if word.is_ascii() { (word, "") } else { ("", word) };
    (0..plain.len()).map(|at| &plain[at..=at]).chain(other.graphemes(true))
}

/// What a reader would count as the letters of `word`.
pub(super) fn letters(word: &str) -> Vec<String> {
    split(&standard(word)).map(str::to_owned).collect()
}

/// The words of a list. `length` is that of the first word read, and `bytes` counts the memory of all.
fn read(
    source: &Source,
    length: &mut Option<usize>,
    bytes: &mut usize,
    allowance: &Allowance,
) -> Result<Vec<String>> {
    let work = format!("reading {}", source.name());
    let lines = source.text().lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut words: Vec<String> = Vec::new();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    for written in lines
        .flat_map(|line| line.split(|c: char| c.is_whitespace() || ",;\"[]".contains(c)))
        .filter(|word| !word.is_empty())
    {
        let beyond =
            |limit: String| Error::limit(format!("{} is beyond the limit of {limit}", quoted(written)));
        if written.len() > MAX_CODE_BYTES {
            return Err(source.locate(written, beyond(format!("{MAX_LENGTH} letters"))));
        }
        *bytes += BYTES_A_WORD + BYTES_A_BYTE * written.len();
        allowance.afford(&work, *bytes)?;
        if words.len().is_multiple_of(CODES_A_CHECK) {
            allowance.check_time(&work)?;
        }
        let word = standard(written);
        let own = split(&word).count();
        let first = *length.get_or_insert(own);
        let invalid = |fault: &str| Error::new(format!("{} {fault}", quoted(written)));
        let error = if word.starts_with('#') {
            invalid("starts a comment, which needs a line of its own")
        } else if word.contains(char::is_control) {
            invalid("holds a control character")
        } else if is_number(&word)
            && words.first().is_some_and(|first| first.chars().all(char::is_alphabetic))
        {
            invalid("is a number in a list of words")
        } else if own != first {
            invalid(&format!("has {own} letters, but the first word has {first}"))
        } else if own > MAX_LENGTH {
            beyond(format!("{MAX_LENGTH} letters"))
        } else if words.len() == MAX_WORDS {
            beyond(format!("{} words", grouped(MAX_WORDS)))
        } else {
            words.push(word);
            continue;
        };
        return Err(source.locate(written, error));
    }
    if words.is_empty() {
        return Err(source.error_at_end("there is no word in the list"));
    }
    Ok(words)
}

impl Game {
    /// Wordle's rules, for words of any one length. Every answer is also an allowed guess.
    ///
    /// # Errors
    ///
    /// If a list is empty, holds something that is no word, or has words of different lengths. Beyond 40 letters in a
    /// word, 500,000 words in a list or 60,000 different letters, the kind is [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn words(answers: &Source, guesses: Option<&Source>) -> Result<Self> {
        Self::words_within(answers, guesses, &Allowance::default())
    }

    /// As [`Game::words`], within limits.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn words_within(answers: &Source, guesses: Option<&Source>, allowance: &Allowance) -> Result<Self> {
        let mut length = None;
        let mut bytes = answers.text().len() + guesses.map_or(0, |guesses| guesses.text().len());
        let answers = read(answers, &mut length, &mut bytes, allowance)?;
        let guesses = match guesses {
            Some(guesses) => read(guesses, &mut length, &mut bytes, allowance)?,
            None => Vec::new(),
        };
        let mut is_used = [false; 128];
        let mut others = BTreeSet::new();
        let in_time = |at: usize| {
            if at.is_multiple_of(CODES_A_CHECK) {
                allowance.check_time("setting up the game")
            } else {
                Ok(())
            }
        };
        for (at, word) in answers.iter().chain(&guesses).enumerate() {
            in_time(at)?;
            for letter in split(word) {
                match letter.as_bytes() {
                    &[byte] => is_used[usize::from(byte)] = true,
                    _ => {
                        others.insert(letter);
                    }
                }
            }
            if others.len() > MAX_LETTERS {
                break;
            }
        }
        let mut alphabet: Vec<String> = (0..128)
            .filter(|&byte| is_used[usize::from(byte)])
            .map(|byte: u8| char::from(byte).into())
            .chain(others.into_iter().map(str::to_owned))
            .collect();
        alphabet.sort_unstable();
        if alphabet.len() > MAX_LETTERS {
            return Err(Error::limit(format!(
                "the lists go beyond the limit of {} different letters",
                grouped(MAX_LETTERS)
            )));
        }
        let search = |letter: &str| alphabet.partition_point(|known| known.as_str() < letter) as Symbol;
        let of_byte: Vec<Symbol> =
            (0..128).map(|byte: u8| search(char::from(byte).encode_utf8(&mut [0; 4]))).collect();
        let symbol = |letter: &str| {
            if let &[byte] = letter.as_bytes() { of_byte[usize::from(byte)] } else { search(letter) }
        };
        let mut all: Vec<Symbol> = Vec::new();
        for (at, word) in answers.iter().chain(&guesses).enumerate() {
            in_time(at)?;
            all.extend(split(word).map(symbol));
        }
        let length = length.unwrap_or(1);
        // An answer sorts before the same word among the guesses, so it is the copy that stays.
        let mut words: Vec<(&[Symbol], bool)> =
            all.chunks_exact(length).enumerate().map(|(at, word)| (word, at >= answers.len())).collect();
        words.sort();
        words.dedup_by_key(|(word, _)| *word);
        let secrets = (0..words.len() as Code).filter(|&code| !words[code as usize].1).collect();
        Ok(Self {
            kind: Kind::Words,
            length,
            alphabet,
            symbols: words.iter().flat_map(|(word, _)| *word).copied().collect(),
            secrets,
            is_hard: false,
        })
    }

    /// Wordle's rules, with five-letter English words from SCOWL.
    pub fn english_words() -> Self {
        let answers = Source::new("SCOWL", include_str!("../../data/answers.txt"));
        let guesses = Source::new("SCOWL", include_str!("../../data/other-guesses.txt"));
        Self::words(&answers, Some(&guesses)).expect("the embedded lists are valid")
    }

    /// Hard mode, for a game of words: greens stay in place, and revealed letters are used as often as revealed.
    #[must_use]
    pub fn in_hard_mode(self) -> Self {
        Self { is_hard: self.kind == Kind::Words, ..self }
    }
}
