//! Games of pegs: Bulls and Cows, and Mastermind.

use std::collections::BTreeMap;

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Allowance, Error, Result, Source};

use super::game::{MAX_CODES, MAX_LENGTH};
use super::letters::{split, standard};
use super::list::{self, Shape, names_codes};
use super::weights::Weights;
use super::{Code, Game, Kind, Symbol, Total};

pub(super) const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MAX_SYMBOL_BYTES: usize = 64;
/// These have a meaning in a clue, a list or a tree.
const RESERVED: &str = "=;\"'#[]{}():";

/// The rules of a game of pegs, for [`Game::of_pegs`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PegRules {
    /// The length of a code.
    pub pegs: usize,
    /// The number of symbols. By default it is that of `symbols`, or else 10 for bulls and 6 for Mastermind.
    pub colours: Option<usize>,
    /// The pegs' own symbols, as in `RGBYOP`, or names, as in `red,green,blue`. A code of names is joined by commas.
    pub symbols: Option<String>,
    /// Whether a code may start with the symbol `0`.
    pub leading_zero: bool,
    kind: Kind,
}

impl PegRules {
    /// Bulls and Cows: a code is so many different symbols.
    pub fn bulls(pegs: usize) -> Self {
        Self { pegs, colours: None, symbols: None, leading_zero: true, kind: Kind::Bulls }
    }

    /// Mastermind: a code is any so many symbols.
    pub fn mastermind(pegs: usize) -> Self {
        Self { kind: Kind::Mastermind, ..Self::bulls(pegs) }
    }

    /// The first `colours` of the symbols that a game can have.
    fn alphabet(&self) -> Result<(Vec<String>, usize)> {
        let Some(symbols) = &self.symbols else {
            let (digits, usual) = if self.kind == Kind::Bulls { (DIGITS, 10) } else { (&DIGITS[1..], 6) };
            return Ok((digits.chars().map(String::from).collect(), self.colours.unwrap_or(usual)));
        };
        let mut own = own_symbols(symbols)?;
        let count = own.len();
        if let Some(colours) = self.colours.filter(|&colours| colours != count) {
            let symbols = quoted(symbols);
            return Err(Error::new(format!("{symbols} names {}, not {colours}", counted(count, "colour"))));
        }
        own.truncate(DIGITS.len());
        Ok((own, count))
    }
}

pub(super) fn is_between_pegs(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

fn own_symbols(text: &str) -> Result<Vec<String>> {
    let mut symbols: Vec<&str> = text.split(is_between_pegs).filter(|name| !name.is_empty()).collect();
    if let [joined] = symbols[..] {
        symbols = split(joined).collect();
    }
    for (at, symbol) in symbols.iter().enumerate().take(DIGITS.len()) {
        let fault = if symbol.len() > MAX_SYMBOL_BYTES {
            "is too long for a symbol"
        } else if symbol.contains(|c: char| c.is_control() || RESERVED.contains(c)) {
            "cannot be a symbol, since clues and lists use such marks"
        } else if symbols[..at].iter().any(|earlier| standard(earlier) == standard(symbol)) {
            "stands twice among the symbols, whose case does not matter"
        } else {
            continue;
        };
        let help = "give a sign for each colour, as in RGBYOP, or a name, as in red,green,blue";
        return Err(Error::new(format!("{} {fault}", quoted(symbol))).with_help(help));
    }
    Ok(symbols.into_iter().map(str::to_owned).collect())
}

impl Game {
    /// Bulls and Cows: a code is `pegs` different symbols, from `0` on. After `9` comes `A`.
    ///
    /// # Errors
    ///
    /// If there are no pegs, or more than colours. Beyond 36 colours or 2,000,000 codes, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn bulls(pegs: usize, colours: usize) -> Result<Self> {
        Self::bulls_within(pegs, colours, &Allowance::default())
    }

    /// As [`Game::bulls`], within limits.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn bulls_within(pegs: usize, colours: usize, allowance: &Allowance) -> Result<Self> {
        Self::of_pegs(&PegRules { colours: Some(colours), ..PegRules::bulls(pegs) }, allowance)
    }

    /// Mastermind: a code is any `pegs` symbols, from `1` on. After `9` comes `A`.
    ///
    /// # Errors
    ///
    /// If there are no pegs or no colours. Beyond 40 pegs, 35 colours or 2,000,000 codes, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn mastermind(pegs: usize, colours: usize) -> Result<Self> {
        Self::mastermind_within(pegs, colours, &Allowance::default())
    }

    /// As [`Game::mastermind`], within limits.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn mastermind_within(pegs: usize, colours: usize, allowance: &Allowance) -> Result<Self> {
        Self::of_pegs(&PegRules { colours: Some(colours), ..PegRules::mastermind(pegs) }, allowance)
    }

    /// Either game of pegs, with any of its variations.
    ///
    /// # Errors
    ///
    /// As for [`Game::bulls_within`] and [`Game::mastermind_within`]. Also if the symbols repeat or are not as many as the
    /// colours, or a leading zero is barred where `0` is no symbol.
    pub fn of_pegs(rules: &PegRules, allowance: &Allowance) -> Result<Self> {
        let PegRules { pegs, kind, .. } = *rules;
        let (mut alphabet, colours) = rules.alphabet()?;
        let no_code = || Error::new(format!("{colours} colours make no code of {pegs} pegs"));
        if pegs == 0 || colours == 0 || kind == Kind::Bulls && pegs > colours {
            return Err(no_code());
        }
        let choices = |peg: usize| if kind == Kind::Bulls { colours - peg } else { colours };
        let count = (0..pegs.min(MAX_LENGTH)).fold(1, |count: usize, peg| count.saturating_mul(choices(peg)));
        if pegs > MAX_LENGTH || colours > alphabet.len() || count > MAX_CODES {
            let most_colours = if rules.symbols.is_some() { DIGITS.len() } else { alphabet.len() };
            let most_codes = grouped(MAX_CODES);
            return Err(Error::limit(format!(
                "{pegs} pegs in {colours} colours are beyond the limit of {MAX_LENGTH} pegs, {most_colours} colours and {most_codes} codes"
            )));
        }
        let bytes = count * (pegs * size_of::<Symbol>() + size_of::<Code>());
        allowance.afford(&format!("a game of {} codes", grouped(count)), bytes)?;
        alphabet.truncate(colours);
        let mut game = Self::empty(kind, pegs, alphabet);
        if !rules.leading_zero {
            let zero = game.alphabet.iter().position(|symbol| symbol == "0");
            let zero =
                zero.ok_or_else(|| Error::new("no code has a leading zero, since 0 is no symbol here"))?;
            game.never_first = Some(zero as Symbol);
        }
        game.symbols.reserve_exact(count * pegs);
        game.add_codes(&mut Vec::new());
        game.secrets = (0..game.guesses() as Code).collect();
        if game.secrets.is_empty() { Err(no_code()) } else { Ok(game) }
    }

    /// Adds every code that begins with `start`, in rising order.
    fn add_codes(&mut self, start: &mut Vec<Symbol>) {
        if start.len() == self.length {
            self.symbols.extend_from_slice(start);
            return;
        }
        for colour in 0..self.alphabet.len() as Symbol {
            let is_barred = if start.is_empty() {
                self.never_first == Some(colour)
            } else {
                self.kind == Kind::Bulls && start.contains(&colour)
            };
            if !is_barred {
                start.push(colour);
                self.add_codes(start);
                start.pop();
            }
        }
    }

    /// The same game with only the codes of `list` as secrets, each perhaps with its weight. The guesses stay.
    ///
    /// # Errors
    ///
    /// If the list is empty or holds something that is no guess. Beyond 500,000 codes or the `allowance`, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn with_secrets(mut self, list: &Source, allowance: &Allowance) -> Result<Self> {
        // Any word of the right length counts, so that a wrong code is refused and not taken for a heading.
        let length_of = |word: &str| {
            let is_part = if self.has_names {
                self.peg(word).is_ok()
            } else {
                split(word).count() == self.length && !names_codes(word)
            };
            is_part.then_some(self.length)
        };
        let shape = Shape { words: self.words_a_code(), length_of: &length_of };
        let mut read = list::read(list, &shape, &mut list.text().len(), allowance)?;
        let mut secrets: BTreeMap<Code, Total> = BTreeMap::new();
        for (at, &text) in read.codes.iter().enumerate() {
            let code = self.code(text).map_err(|error| list.locate(text, error))?;
            *secrets.entry(code).or_default() += read.weights.as_ref().map_or(1, |weights| weights.units[at]);
        }
        self.weights = read.weights.map(|weights| Weights {
            units: (0..self.guesses() as Code).map(|code| secrets.get(&code).copied().unwrap_or(0)).collect(),
            decimals: weights.decimals,
        });
        self.secrets = secrets.into_keys().collect();
        self.common = None;
        self.notes.append(&mut read.notes);
        self.notes.extend(self.note_on_repeats(list, read.codes.len()));
        Ok(self)
    }
}
