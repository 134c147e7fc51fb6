//! Games of words, from lists in any alphabet.

use std::collections::{BTreeMap, BTreeSet};

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Allowance, Error, Result, Source};

use super::game::{CODES_A_CHECK, MAX_LENGTH};
use super::letters::{folded, split, standard, written};
use super::list::{self, List, Shape, beyond_limit, unescaped};
use super::weights::Weights;
use super::{Code, Game, Kind, Symbol, Total};

/// The kernels keep the last few symbols for themselves.
const MAX_LETTERS: usize = 60_000;

/// A standard word of a list.
pub(super) struct Entry {
    pub(super) word: String,
    pub(super) is_secret: bool,
    pub(super) weight: Total,
}

fn standard_word(written: &str) -> String {
    standard(unescaped(written).as_deref().unwrap_or(written))
}

/// Adds the words of a list to `entries`, which all have the length of the first.
fn add_entries(
    entries: &mut Vec<Entry>,
    source: &Source,
    list: &List<'_>,
    are_secrets: bool,
    allowance: &Allowance,
) -> Result<()> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let are_words = standard_word(list.codes[0]).chars().all(char::is_alphabetic);
    let mut length = entries.first().map(|first| split(&first.word).count());
    for (at, &written) in list.codes.iter().enumerate() {
        if at.is_multiple_of(CODES_A_CHECK) {
            allowance.check_time(&format!("reading {}", source.name()))?;
        }
        let word = standard_word(written);
        let own = split(&word).count();
        let first = *length.get_or_insert(own);
        let fault = if word.starts_with('#') {
            "starts a comment, which needs a line of its own".to_owned()
        } else if word.contains(char::is_control) {
            "holds a control character".to_owned()
        } else if are_words && is_number(&word) {
            "is a number in a list of words, and the first word has no weight".to_owned()
        } else if own != first {
            let word = entries.first().map_or("", |entry| &entry.word);
            format!("has {own} letters, but the first word, {}, has {first}", quoted(word))
        } else if own > MAX_LENGTH {
            return Err(beyond_limit(source, written, &format!("{MAX_LENGTH} letters")));
        } else {
            let weight = list.weights.as_ref().map_or(1, |weights| weights.units[at]);
            entries.push(Entry { word, is_secret: are_secrets, weight });
            continue;
        };
        return Err(source.error(written, format!("{} {fault}", quoted(written))));
    }
    Ok(())
}

/// In a list that is mostly of words, one with other signs than letters is likely a slip.
fn note_on_strays(entries: &[Entry]) -> Option<String> {
    let is_stray = |entry: &&Entry| !split(&entry.word).all(|letter| letter.starts_with(char::is_alphabetic));
    let mut strays = entries.iter().filter(is_stray);
    let (first, count) = (strays.next()?, 1 + strays.count());
    (2 * count < entries.len()).then(|| {
        format!(
            "signs that are no letters count as letters in {}, such as {}",
            counted(count, "word"),
            quoted(&first.word)
        )
    })
}

/// The letters of all words, in rising order.
fn alphabet_of(entries: &[Entry], in_time: impl Fn(usize) -> Result<()>) -> Result<Vec<String>> {
    let mut is_used = [false; 128];
    let mut others = BTreeSet::new();
    for (at, entry) in entries.iter().enumerate() {
        in_time(at)?;
        for letter in split(&entry.word) {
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
        let most = grouped(MAX_LETTERS);
        return Err(Error::limit(format!("the lists go beyond the limit of {most} different letters")));
    }
    Ok(alphabet)
}

impl Game {
    /// Wordle's rules, for words of any one length. Every answer is also an allowed guess.
    ///
    /// A list may have a heading, or be written as in JSON or Python. Each answer may be followed by its weight.
    /// [`Game::notes`] says what was made of them.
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
        let shape = Shape { words: 1, length_of: &|word| Some(split(&standard_word(word)).count()) };
        let mut bytes = answers.text().len() + guesses.map_or(0, |guesses| guesses.text().len());
        let mut entries = Vec::new();
        let list = list::read(answers, &shape, &mut bytes, allowance)?;
        add_entries(&mut entries, answers, &list, true, allowance)?;
        let listed_answers = entries.len();
        let decimals = list.weights.map(|weights| weights.decimals);
        let mut notes = list.notes;
        if let Some(guesses) = guesses {
            let mut list = list::read(guesses, &shape, &mut bytes, allowance)?;
            add_entries(&mut entries, guesses, &list, false, allowance)?;
            notes.append(&mut list.notes);
            if list.weights.is_some() {
                notes.push(format!("{}: only answers have weights, so these are not used", guesses.name()));
            }
        }
        notes.extend(note_on_strays(&entries));
        let game = Self::of_words(&entries, split(&entries[0].word).count(), decimals, allowance)?;
        notes.extend(game.note_on_repeats(answers, listed_answers));
        Ok(Self { notes, ..game })
    }

    /// What to say if the weighted list of secrets had more `rows` than the game has secrets.
    pub(super) fn note_on_repeats(&self, list: &Source, rows: usize) -> Option<String> {
        let repeats = counted(rows - self.secrets(), "repeated row");
        (self.is_weighted() && rows > self.secrets())
            .then(|| format!("{}: the weights of {repeats} were added to those of the first", list.name()))
    }

    /// The game has weights if it is told their `decimals`. Those of a repeated secret add up.
    pub(super) fn of_words(
        entries: &[Entry],
        length: usize,
        decimals: Option<u32>,
        allowance: &Allowance,
    ) -> Result<Self> {
        let in_time = |at: usize| {
            if at.is_multiple_of(CODES_A_CHECK) {
                allowance.check_time("setting up the game")
            } else {
                Ok(())
            }
        };
        let alphabet = alphabet_of(entries, in_time)?;
        let search = |letter: &str| alphabet.partition_point(|known| known.as_str() < letter) as Symbol;
        let of_byte: Vec<Symbol> =
            (0..128).map(|byte: u8| search(char::from(byte).encode_utf8(&mut [0; 4]))).collect();
        let symbol = |letter: &str| {
            if let &[byte] = letter.as_bytes() { of_byte[usize::from(byte)] } else { search(letter) }
        };
        let mut all: Vec<Symbol> = Vec::new();
        for (at, entry) in entries.iter().enumerate() {
            in_time(at)?;
            all.extend(split(&entry.word).map(symbol));
        }
        let mut words: Vec<(&[Symbol], &Entry)> = all.chunks_exact(length).zip(entries).collect();
        words.sort_by_key(|&(symbols, _)| symbols);
        let mut game = Self::empty(Kind::Words, length, alphabet);
        let mut units = Vec::new();
        for (code, copies) in (0..).zip(words.chunk_by(|a, b| a.0 == b.0)) {
            game.symbols.extend_from_slice(copies[0].0);
            let secrets = copies.iter().filter(|(_, entry)| entry.is_secret);
            game.secrets.extend(secrets.clone().next().map(|_| code));
            units.push(secrets.map(|(_, entry)| entry.weight).sum());
        }
        game.weights = decimals.map(|decimals| Weights { units, decimals });
        Ok(game)
    }

    /// A game of words in which a letter with an accent matches the plain letter. Words are still shown as listed.
    ///
    /// Words that differ only in their accents become one.
    ///
    /// # Errors
    ///
    /// [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn with_folded_accents(self, allowance: &Allowance) -> Result<Self> {
        let plain: Vec<String> = self.alphabet.iter().map(|letter| folded(letter)).collect();
        if self.kind != Kind::Words || plain == self.alphabet {
            return Ok(Self { folds_accents: true, ..self });
        }
        let plain_word = |code: Code| -> String {
            self.symbols(code).iter().map(|&symbol| plain[usize::from(symbol)].as_str()).collect()
        };
        let entry = |code: Code| Entry {
            word: plain_word(code),
            is_secret: self.is_secret(code),
            weight: self.weight(code),
        };
        let entries: Vec<Entry> = (0..self.guesses() as Code).map(entry).collect();
        let mut game = Self::of_words(&entries, self.length, self.weight_decimals(), allowance)?;
        game.folds_accents = true;
        // Of words that become one, the likeliest answer gives the spelling.
        let mut codes = self.secrets.clone();
        self.likeliest_first(&mut codes);
        codes.extend((0..self.guesses() as Code).filter(|&code| !self.is_secret(code)));
        let mut spellings = BTreeMap::new();
        let mut merged = None;
        for code in codes {
            let own = self.text(code);
            let shown: &String = spellings.entry(game.code(&own)?).or_insert(own.clone());
            if *shown != own && self.is_secret(code) {
                merged.get_or_insert((shown.clone(), own));
            }
        }
        spellings.retain(|&code, spelling| *spelling != written(game.text(code)));
        let mut notes = self.notes;
        if let Some((shown, other)) = merged {
            let count = counted(self.secrets.len() - game.secrets(), "answer");
            notes.push(format!(
                "without accents, {count} became the same as another, as {other} is now {shown}"
            ));
        }
        Ok(Self { spellings, notes, mode: self.mode, ..game })
    }
}
