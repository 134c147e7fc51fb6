//! Cubers' notation: `R`, `R2'`, `(R U)3`, the commutator `[A, B]` and the conjugate `[A: B]`.
//!
//! A sequence is evaluated as it is read, and a power by squaring, so `(R U)999999999` costs little.

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result, Source};
use num_bigint::{BigInt, Sign};

use super::{Generator, Puzzle, Transform};

const MAX_NESTING: usize = 100;
const MAX_DIGITS: usize = 100;
/// How long a sequence may be when it has to be written out move by move.
const MAX_WRITTEN_OUT: usize = 1_000_000;
/// How many moves the help of an error lists.
const MOVES_SHOWN: usize = 40;
/// How many multiples of a move's order are tried, each way, to spell a power that reads back.
const MOST_LAPS: i32 = 100;
/// The apostrophe, and what word processors make of it.
const PRIMES: [char; 3] = ['\'', '’', '′'];

pub(crate) fn is_delimiter(c: char) -> bool {
    c.is_whitespace() || "()[],:".contains(c)
}

/// The moves and amounts of a sequence, without its brackets.
pub(crate) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_delimiter).filter(|word| !word.is_empty())
}

/// A power of one move, as it stands in a sequence.
#[derive(Clone)]
pub(crate) struct Token<'a> {
    pub(crate) base: usize,
    pub(crate) power: BigInt,
    pub(crate) written: &'a str,
}

/// What a sequence can be evaluated to. `None` means that it has grown too long.
trait Meaning<'a>: Sized + Clone {
    fn empty(puzzle: &Puzzle) -> Self;
    fn token(puzzle: &Puzzle, token: Token<'a>) -> Self;
    fn then(self, next: Self) -> Option<Self>;
    fn power(self, exponent: &BigInt) -> Option<Self>;
}

impl Meaning<'_> for Transform {
    fn empty(puzzle: &Puzzle) -> Self {
        Self::identity(&puzzle.sets)
    }

    fn token(puzzle: &Puzzle, token: Token<'_>) -> Self {
        Transform::power(&puzzle.moves[token.base].transform, &token.power)
    }

    fn then(self, next: Self) -> Option<Self> {
        Some(Transform::then(&self, &next))
    }

    fn power(self, exponent: &BigInt) -> Option<Self> {
        Some(Transform::power(&self, exponent))
    }
}

impl<'a> Meaning<'a> for Vec<Token<'a>> {
    fn empty(_: &Puzzle) -> Self {
        Vec::new()
    }

    fn token(_: &Puzzle, token: Token<'a>) -> Self {
        vec![token]
    }

    fn then(mut self, next: Self) -> Option<Self> {
        self.extend(next);
        (self.len() <= MAX_WRITTEN_OUT).then_some(self)
    }

    fn power(mut self, exponent: &BigInt) -> Option<Self> {
        if exponent.sign() == Sign::Minus {
            self = self.into_iter().rev().map(|token| Token { power: -token.power, ..token }).collect();
        }
        let length = usize::try_from(exponent.magnitude() * self.len())
            .ok()
            .filter(|&length| length <= MAX_WRITTEN_OUT)?;
        Some(self.iter().cycle().take(length).cloned().collect())
    }
}

/// `[A: B]` is `A B A'`.
fn conjugate<'a, M: Meaning<'a>>(a: M, b: M) -> Option<M> {
    let undone = a.clone().power(&BigInt::from(-1))?;
    a.then(b)?.then(undone)
}

/// `[A, B]` is `A B A' B'`.
fn commutator<'a, M: Meaning<'a>>(a: M, b: M) -> Option<M> {
    let undone = b.clone().power(&BigInt::from(-1))?;
    conjugate(a, b)?.then(undone)
}

/// Digits, then an optional prime.
fn amount(text: &str) -> Option<BigInt> {
    let digits = text.strip_suffix(PRIMES).unwrap_or(text);
    if digits.len() > MAX_DIGITS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let times = if digits.is_empty() { BigInt::from(1) } else { digits.parse().ok()? };
    Some(if digits.len() < text.len() { -times } else { times })
}

struct Parser<'a, 'p> {
    puzzle: &'p Puzzle,
    source: &'p Source,
    rest: &'a str,
}

impl<'a> Parser<'a, '_> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take(self.rest.find(is_delimiter).unwrap_or(self.rest.len()))
    }

    fn within_limit<M>(&self, at: &str, meaning: Option<M>) -> Result<M> {
        meaning.ok_or_else(|| {
            let message = format!("written out, the sequence is beyond the limit of {MAX_WRITTEN_OUT} moves");
            self.source.locate(at, Error::limit(message))
        })
    }

    /// Reads up to the end, or to punctuation that belongs to an enclosing bracket.
    fn sequence<M: Meaning<'a>>(&mut self, depth: usize) -> Result<M> {
        let mut meaning = M::empty(self.puzzle);
        loop {
            self.rest = self.rest.trim_start();
            let at = self.rest;
            let next = match self.rest.chars().next() {
                None | Some(')' | ']' | ',' | ':') => return Ok(meaning),
                Some('(' | '[') => self.bracket(depth + 1)?,
                Some(_) => {
                    let written = self.word();
                    let (base, power) = self.puzzle.read_move(self.source, written)?;
                    M::token(self.puzzle, Token { base, power, written })
                }
            };
            meaning = self.within_limit(at, meaning.then(next))?;
        }
    }

    fn bracket<M: Meaning<'a>>(&mut self, depth: usize) -> Result<M> {
        let open = self.take(1);
        if depth > MAX_NESTING {
            let error = Error::limit(format!("brackets are nested beyond the limit of {MAX_NESTING}"));
            return Err(self.source.locate(open, error));
        }
        let mut meaning: M = self.sequence(depth)?;
        if open == "[" {
            let is_commutator = self.punctuation(open, &[',', ':'])? == ",";
            let second: M = self.sequence(depth)?;
            let whole = if is_commutator { commutator(meaning, second) } else { conjugate(meaning, second) };
            meaning = self.within_limit(open, whole)?;
        }
        self.punctuation(open, if open == "[" { &[']'] } else { &[')'] })?;
        let before = self.rest;
        let word = self.word();
        let Some(exponent) = amount(word) else {
            // A move may follow a bracket directly, as in `(R U)F`.
            self.rest = before;
            return Ok(meaning);
        };
        self.within_limit(word, meaning.power(&exponent))
    }

    fn punctuation(&mut self, open: &str, wanted: &[char]) -> Result<&'a str> {
        if self.rest.starts_with(wanted) {
            return Ok(self.take(1));
        }
        let wanted: Vec<String> = wanted.iter().map(|c| format!("`{c}`")).collect();
        Err(match self.rest.get(..1) {
            Some(found) => {
                self.source.error(found, format!("expected {}, found `{found}`", wanted.join(" or ")))
            }
            None => self.source.error(open, format!("this `{open}` lacks its {}", wanted.join(" or "))),
        })
    }
}

impl Puzzle {
    fn evaluate<'a, M: Meaning<'a>>(&self, source: &Source, text: &'a str) -> Result<M> {
        let mut parser = Parser { puzzle: self, source, rest: text };
        let meaning = parser.sequence(0)?;
        match parser.rest.get(..1) {
            Some(stray) => Err(source
                .error(stray, format!("`{stray}` stands outside any bracket"))
                .with_help("separate moves by spaces")),
            None => Ok(meaning),
        }
    }

    /// The whole effect of `text`, which is a part of `source`.
    pub(crate) fn transform_of(&self, source: &Source, text: &str) -> Result<Transform> {
        self.evaluate(source, text)
    }

    /// `text` written out move by move.
    pub(crate) fn tokens_of<'a>(&self, source: &Source, text: &'a str) -> Result<Vec<Token<'a>>> {
        self.evaluate(source, text)
    }

    /// Splits a word into the longest name of a move, and an amount. Names may end in digits.
    pub(crate) fn split_move(&self, word: &str) -> Option<(usize, BigInt)> {
        let stem = word.strip_suffix(PRIMES).unwrap_or(word).trim_end_matches(|c: char| c.is_ascii_digit());
        // An amount has at most its digits, and a prime of up to three bytes.
        (stem.len()..=word.len()).rev().take(MAX_DIGITS + 4).find_map(|end| {
            let (name, rest) = word.split_at_checked(end)?;
            Some((*self.move_by_name.get(name)?, amount(rest)?))
        })
    }

    pub(crate) fn read_move(&self, source: &Source, word: &str) -> Result<(usize, BigInt)> {
        if let Some(read) = self.split_move(word) {
            return Ok(read);
        }
        let error = if word.bytes().filter(u8::is_ascii_digit).count() > MAX_DIGITS {
            Error::limit(format!("the power in {} is beyond the limit of {MAX_DIGITS} digits", quoted(word)))
        } else {
            Error::new(format!("there is no move {}", quoted(word))).with_help(self.move_help())
        };
        Err(source.locate(word, error))
    }

    pub(crate) fn move_help(&self) -> String {
        let mut names: Vec<&str> =
            self.moves.iter().take(MOVES_SHOWN).map(|known| known.name.as_str()).collect();
        if self.moves.len() > MOVES_SHOWN {
            names.push("more");
        }
        format!("the moves are {}", listed(names))
    }

    /// A token for a power of `generator`. Where the usual one would be read as another move (`R2` beside
    /// `R`), it is a higher power with the same effect.
    pub(crate) fn spell(&self, generator: Generator, power: i32) -> String {
        let turned = &self.moves[generator.base];
        let power = BigInt::from(generator.power) * power;
        let suffix = |power: &BigInt| {
            let times = power.magnitude().to_string();
            format!(
                "{}{}",
                if times == "1" { "" } else { &times },
                if power.sign() == Sign::Minus { "'" } else { "" }
            )
        };
        let reads_back = |power: BigInt, zeros: &str| {
            let token = format!("{}{zeros}{}", turned.name, suffix(&power));
            (self.split_move(&token) == Some((generator.base, power))).then_some(token)
        };
        if let Some(token) = reads_back(power.clone(), "") {
            return token;
        }
        let order = BigInt::from(turned.transform.order());
        let least = &power % &order;
        for laps in (0..MOST_LAPS).flat_map(|laps| [laps, -laps]) {
            if let Some(token) = reads_back(&least + &order * laps, "") {
                return token;
            }
        }
        reads_back(power.clone(), "0").unwrap_or_else(|| format!("({}){}", turned.name, suffix(&power)))
    }
}
