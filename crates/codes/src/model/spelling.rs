//! Codes as text, both ways.

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result};

use super::game::MAX_CODE_BYTES;
use super::letters::{folded, split, standard, written};
use super::pegs::is_between_pegs;
use super::{Code, Game, Kind, Symbol};

impl Game {
    /// The guesses that `words` spell. Where the pegs have names, those of a guess may stand in words of their own, as
    /// they do when a list of guesses is split at its commas.
    pub fn guesses_in(&self, words: &[String]) -> Vec<String> {
        if !self.has_names {
            return words.iter().map(|word| word.trim().to_owned()).collect();
        }
        let names = words.iter().flat_map(|word| word.split(is_between_pegs)).filter(|name| !name.is_empty());
        let names: Vec<&str> = names.collect();
        let (mut guesses, mut rest) = (Vec::new(), &names[..]);
        while let Some(first) = rest.first() {
            // A word that names no peg may be a whole guess, in initials.
            let length = if self.peg(first).is_ok() { self.length.min(rest.len()) } else { 1 };
            guesses.push(rest[..length].join(","));
            rest = &rest[length..];
        }
        guesses
    }

    /// The words that a code is written in.
    pub(crate) fn words_a_code(&self) -> usize {
        if self.has_names { self.length } else { 1 }
    }

    pub(crate) fn text(&self, code: Code) -> String {
        self.spellings.get(&code).cloned().unwrap_or_else(|| self.text_of(self.symbols(code)))
    }

    /// A symbol that is not in the alphabet is `?`.
    pub(super) fn text_of(&self, symbols: &[Symbol]) -> String {
        let names =
            symbols.iter().map(|&symbol| self.alphabet.get(usize::from(symbol)).map_or("?", String::as_str));
        match self.kind {
            Kind::Words => written(names.collect()),
            _ if self.has_names => names.collect::<Vec<&str>>().join(","),
            _ => names.collect(),
        }
    }

    /// The allowed guess that `text` spells.
    pub(crate) fn code(&self, text: &str) -> Result<Code> {
        self.find(&self.spell(text)?.0)
            .ok_or_else(|| Error::new(format!("{} is not among the allowed guesses", quoted(text))))
    }

    /// The symbols of `text`, and its usual spelling. A word need not be listed, and its letters need not be in
    /// the alphabet: those that are not all become one symbol that no secret has.
    pub(crate) fn spell(&self, text: &str) -> Result<(Vec<Symbol>, String)> {
        let spelled = match self.kind {
            _ if text.len() > MAX_CODE_BYTES => Err("is far longer than a code".to_owned()),
            Kind::Words => self.spell_word(text),
            _ => self.spell_pegs(text),
        };
        spelled.map_err(|fault| Error::new(format!("{} {fault}", quoted(text))))
    }

    fn spell_word(&self, text: &str) -> Result<(Vec<Symbol>, String), String> {
        let word = standard(text);
        let mut symbols = Vec::with_capacity(self.length);
        let mut has_stray = false;
        for letter in split(&word) {
            let plain = self.folds_accents.then(|| folded(letter));
            let letter = plain.as_deref().unwrap_or(letter);
            let place = self.alphabet.binary_search_by(|known| known.as_str().cmp(letter));
            has_stray |= place.is_err() && !letter.starts_with(char::is_alphabetic);
            symbols.push(place.unwrap_or(self.alphabet.len()) as Symbol);
        }
        if symbols.len() != self.length {
            return Err(format!("has {} letters, not {}", symbols.len(), self.length));
        }
        if has_stray {
            return Err("holds something that is no letter".to_owned());
        }
        let listed = if self.folds_accents { self.find(&symbols) } else { None };
        let text = listed.map_or_else(|| written(word), |code| self.text(code));
        Ok((symbols, text))
    }

    fn spell_pegs(&self, text: &str) -> Result<(Vec<Symbol>, String), String> {
        let mut pegs: Vec<&str> = text.split(is_between_pegs).filter(|peg| !peg.is_empty()).collect();
        // Names may be cut down to their initials, and those need no commas.
        if !self.has_names || (pegs.len() == 1 && self.length > 1 && self.peg(pegs[0]).is_err()) {
            pegs = pegs.into_iter().flat_map(split).collect();
        }
        let no_code = || format!("is not a code of {} {}", self.length, self.symbols_in_words());
        if pegs.len() != self.length {
            return Err(no_code());
        }
        let symbol = |peg: &&str| self.peg(peg).map_err(|fault| format!("{}: {fault}", no_code()));
        let symbols = pegs.iter().map(symbol).collect::<Result<Vec<Symbol>, String>>()?;
        let is_repeat = |&at: &usize| self.kind == Kind::Bulls && symbols[..at].contains(&symbols[at]);
        if let Some(at) = (1..self.length).find(is_repeat) {
            return Err(format!("repeats the symbol {}", self.text_of(&symbols[at..=at])));
        }
        if self.never_first == Some(symbols[0]) {
            return Err("has a leading zero".to_owned());
        }
        let text = self.text_of(&symbols);
        Ok((symbols, text))
    }

    /// The colour that `text` is, in any case, or the only one whose name it begins.
    pub(super) fn peg(&self, text: &str) -> Result<Symbol, String> {
        if let Some(place) = self.alphabet.iter().position(|symbol| symbol.eq_ignore_ascii_case(text)) {
            return Ok(place as Symbol);
        }
        let start = standard(text);
        let names: Vec<String> = self.alphabet.iter().map(|name| standard(name)).collect();
        let mut begun: Vec<usize> = (0..names.len()).filter(|&at| names[at].starts_with(&start)).collect();
        if names.contains(&start) {
            begun.retain(|&at| names[at] == start);
        }
        match begun[..] {
            [only] => Ok(only as Symbol),
            [] => Err(format!("{} is none of them", quoted(text))),
            _ => {
                Err(format!("{} begins {}", quoted(text), listed(begun.iter().map(|&at| &self.alphabet[at]))))
            }
        }
    }

    fn symbols_in_words(&self) -> String {
        if super::pegs::DIGITS.contains(&self.alphabet.concat()) && !self.has_names {
            return format!(
                "symbols from {} to {}",
                self.alphabet[0],
                self.alphabet[self.alphabet.len() - 1]
            );
        }
        format!("of {}", listed(&self.alphabet))
    }
}
