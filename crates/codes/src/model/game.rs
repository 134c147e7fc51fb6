//! The rules: which codes exist, and how a guess is answered.

use deosil_base::wording::{grouped, quoted};
use deosil_base::{Allowance, Error, Fingerprint, Result};

use super::words;

/// A colour or letter, by its place in the game's alphabet.
pub(crate) type Symbol = u16;
/// A code, by its place among the game's guesses. They are in rising order.
pub(crate) type Code = u32;
/// A reply as a number. The winning one is 0.
pub(crate) type Reply = u64;

pub(super) const MAX_CODES: usize = 2_000_000;
/// A reply to a word has one base-3 digit for each letter.
pub(super) const MAX_LENGTH: usize = 40;
/// No code is written so long, whatever its accents. Such text is refused before it is taken apart.
pub(super) const MAX_CODE_BYTES: usize = 4096;
/// It trades a prompt refusal against reading the clock.
pub(crate) const CODES_A_CHECK: usize = 1024;
const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bulls,
    Mastermind,
    Words,
}

/// A code-breaking game.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) kind: Kind,
    pub(crate) length: usize,
    /// In rising order.
    pub(crate) alphabet: Vec<String>,
    /// The symbols of all guesses, end to end.
    pub(super) symbols: Vec<Symbol>,
    /// In rising order. Every secret is a guess.
    pub(crate) secrets: Vec<Code>,
    pub(crate) is_hard: bool,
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
        Self::with_pegs(Kind::Bulls, pegs, colours, DIGITS, allowance)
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
        Self::with_pegs(Kind::Mastermind, pegs, colours, &DIGITS[1..], allowance)
    }

    fn with_pegs(
        kind: Kind,
        pegs: usize,
        colours: usize,
        digits: &str,
        allowance: &Allowance,
    ) -> Result<Self> {
        if pegs == 0 || colours == 0 || kind == Kind::Bulls && pegs > colours {
            return Err(Error::new(format!("{colours} colours make no code of {pegs} pegs")));
        }
        let choices = |peg: usize| if kind == Kind::Bulls { colours - peg } else { colours };
        let count = (0..pegs.min(MAX_LENGTH)).fold(1, |count: usize, peg| count.saturating_mul(choices(peg)));
        if pegs > MAX_LENGTH || colours > digits.len() || count > MAX_CODES {
            let most_colours = digits.len();
            let most_codes = grouped(MAX_CODES);
            return Err(Error::limit(format!(
                "{pegs} pegs in {colours} colours are beyond the limit of {MAX_LENGTH} pegs, {most_colours} colours and {most_codes} codes"
            )));
        }
        let bytes = count * (pegs * size_of::<Symbol>() + size_of::<Code>());
        allowance.afford(&format!("a game of {} codes", grouped(count)), bytes)?;
        fn extend(
            kind: Kind,
            pegs: usize,
            colours: Symbol,
            start: &mut Vec<Symbol>,
            symbols: &mut Vec<Symbol>,
        ) {
            if start.len() == pegs {
                symbols.extend_from_slice(start);
                return;
            }
            for colour in 0..colours {
                if kind == Kind::Mastermind || !start.contains(&colour) {
                    start.push(colour);
                    extend(kind, pegs, colours, start, symbols);
                    start.pop();
                }
            }
        }
        let mut symbols = Vec::with_capacity(count * pegs);
        extend(kind, pegs, colours as Symbol, &mut Vec::new(), &mut symbols);
        let alphabet = digits.chars().take(colours).map(String::from).collect();
        Ok(Self {
            kind,
            length: pegs,
            alphabet,
            symbols,
            secrets: (0..count as Code).collect(),
            is_hard: false,
        })
    }

    /// The number of possible secrets.
    pub fn secrets(&self) -> usize {
        self.secrets.len()
    }

    /// The number of allowed guesses.
    pub fn guesses(&self) -> usize {
        self.symbols.len() / self.length
    }

    /// About the memory that the game takes, with the copy of its codes that a search lays out for vectors.
    pub fn bytes(&self) -> usize {
        2 * (size_of_val(&self.symbols[..]) + self.guesses() * size_of::<Code>())
    }

    /// About the memory that a code takes as text, in a list such as [`Deduction::candidates`](crate::Deduction::candidates).
    pub fn bytes_a_text(&self) -> usize {
        let longest_letter = self.alphabet.iter().map(String::len).max().unwrap_or(0);
        // The allocator adds a word, rounds up, and gives no less than four words.
        size_of::<String>() + (self.length * longest_letter + 8).next_multiple_of(16).max(32)
    }

    /// A name for the rules, the secrets and the guesses. Checkpoints hold it, so it never changes.
    pub fn fingerprint(&self) -> String {
        let mut print = Fingerprint::of("game");
        print.numbers([self.kind as usize, self.length, self.is_hard.into()]).bytes(self.alphabet.join(" "));
        print.numbers(self.symbols.iter().map(|&symbol| symbol.into()));
        print.numbers(self.secrets.iter().map(|&secret| secret as usize)).finish()
    }

    /// A secret drawn at random.
    pub fn random_secret(&self, seed: u64) -> String {
        self.text(self.secrets[fastrand::Rng::with_seed(seed).usize(..self.secrets.len())])
    }

    pub(crate) fn symbols(&self, code: Code) -> &[Symbol] {
        &self.symbols[code as usize * self.length..][..self.length]
    }

    pub(crate) fn text(&self, code: Code) -> String {
        let mut text = String::with_capacity(self.length);
        text.extend(self.symbols(code).iter().map(|&symbol| self.alphabet[usize::from(symbol)].as_str()));
        words::written(text)
    }

    pub(crate) fn find(&self, symbols: &[Symbol]) -> Option<Code> {
        let mut low = 0;
        let mut high = self.guesses() as Code;
        while low < high {
            let middle = low.midpoint(high);
            if self.symbols(middle) < symbols {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        ((low as usize) < self.guesses() && self.symbols(low) == symbols).then_some(low)
    }

    /// The symbols of `text`, and its usual spelling. A word need not be listed, and its letters need not be in
    /// the alphabet: those that are not all become one symbol that no secret has.
    pub(crate) fn spell(&self, text: &str) -> Result<(Vec<Symbol>, String)> {
        if text.len() > MAX_CODE_BYTES {
            return Err(Error::new(format!("{} is far longer than a code", quoted(text))));
        }
        let letters: Vec<String> = if self.kind == Kind::Words {
            words::letters(text)
        } else {
            text.chars().map(|c| c.to_ascii_uppercase().into()).collect()
        };
        let symbols: Vec<Symbol> = letters
            .iter()
            .map(|letter| self.alphabet.binary_search(letter).unwrap_or(self.alphabet.len()) as Symbol)
            .collect();
        let length = self.length;
        let first = &self.alphabet[0];
        let last = &self.alphabet[self.alphabet.len() - 1];
        let is_stray = |letter: &String| {
            !letter.starts_with(char::is_alphabetic) && self.alphabet.binary_search(letter).is_err()
        };
        let fault = match self.kind {
            Kind::Words if symbols.len() != length => format!("has {} letters, not {length}", symbols.len()),
            Kind::Words if letters.iter().any(is_stray) => "holds something that is no letter".to_owned(),
            Kind::Words => return Ok((symbols, words::written(letters.concat()))),
            _ if symbols.len() != length || symbols.contains(&(self.alphabet.len() as Symbol)) => {
                format!("is not a code of {length} symbols from {first} to {last}")
            }
            _ => match (1..length)
                .find(|&at| self.kind == Kind::Bulls && symbols[..at].contains(&symbols[at]))
            {
                Some(at) => format!("repeats the symbol {}", letters[at]),
                None => return Ok((symbols, letters.concat())),
            },
        };
        Err(Error::new(format!("{} {fault}", quoted(text))))
    }

    /// The allowed guess that `text` spells.
    pub(crate) fn code(&self, text: &str) -> Result<Code> {
        self.find(&self.spell(text)?.0)
            .ok_or_else(|| Error::new(format!("{} is not among the allowed guesses", quoted(text))))
    }

    /// For each symbol of `guess`: 0 if it is in the right place, 1 if it matches a symbol of `secret` that
    /// nothing further left has taken, and otherwise 2.
    fn marks(guess: &[Symbol], secret: &[Symbol]) -> impl Iterator<Item = u8> {
        let mut taken =
            (0..guess.len()).fold(0u64, |taken, at| taken | u64::from(guess[at] == secret[at]) << at);
        guess.iter().zip(secret).map(move |(own, facing)| {
            if own == facing {
                return 0;
            }
            match (0..secret.len()).find(|&at| secret[at] == *own && taken >> at & 1 == 0) {
                Some(at) => {
                    taken |= 1 << at;
                    1
                }
                None => 2,
            }
        })
    }

    pub(crate) fn reply(&self, guess: &[Symbol], secret: &[Symbol]) -> Reply {
        if self.kind == Kind::Words {
            return self.reply_from_marks(Self::marks(guess, secret));
        }
        // Pegs need only the numbers of the marks, which are quicker to count than to place.
        let mut spare = [0u8; DIGITS.len()];
        for &colour in secret {
            spare[usize::from(colour)] += 1;
        }
        let mut absent = 0;
        for &colour in guess {
            match spare.get_mut(usize::from(colour)) {
                Some(copies @ 1..) => *copies -= 1,
                _ => absent += 1,
            }
        }
        peg_reply(guess.iter().zip(secret).filter(|(own, facing)| own != facing).count() as Reply, absent)
    }

    /// For words, the marks as a number in base 3. For pegs, `(m, b)` numbered along a triangle, where `m` pegs
    /// are not in the right place and `b` of those in no place.
    pub(super) fn reply_from_marks(&self, marks: impl Iterator<Item = u8>) -> Reply {
        if self.kind == Kind::Words {
            return marks.fold(0, |reply, mark| 3 * reply + Reply::from(mark));
        }
        let mut misplaced = 0;
        let mut absent = 0;
        for mark in marks {
            misplaced += Reply::from(mark > 0);
            absent += Reply::from(mark == 2);
        }
        peg_reply(misplaced, absent)
    }

    /// The marks that a reply stands for. Those of pegs come in rising order.
    pub(crate) fn marks_of(&self, reply: Reply) -> Vec<u8> {
        if self.kind == Kind::Words {
            return (0..self.length as u32)
                .rev()
                .map(|power| (reply / Reply::pow(3, power) % 3) as u8)
                .collect();
        }
        let misplaced = ((8 * reply + 1).isqrt() - 1) / 2;
        let absent = reply - misplaced * (misplaced + 1) / 2;
        (0..self.length as Reply)
            .rev()
            .map(|from_end| u8::from(from_end < misplaced) + u8::from(from_end < absent))
            .collect()
    }

    /// Every reply is below this.
    pub(crate) fn replies(&self) -> Reply {
        let length = self.length as Reply;
        if self.kind == Kind::Words { Reply::pow(3, length as u32) } else { (length + 1) * (length + 2) / 2 }
    }
}

fn peg_reply(misplaced: Reply, absent: Reply) -> Reply {
    misplaced * (misplaced + 1) / 2 + absent
}
