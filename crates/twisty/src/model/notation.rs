//! The words of a sequence: a move's name and its amount, as they are read and as they are written.

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Source};
use num_bigint::{BigInt, Sign};

use super::{Generator, Move, Puzzle, Transform};

const MAX_DIGITS: usize = 100;
/// How many moves the help of an error lists.
const MOVES_SHOWN: usize = 40;
/// How many multiples of a move's order are tried, each way, to spell a power that reads back.
const MOST_LAPS: i32 = 100;
/// The apostrophe, and what word processors and keyboards make of it.
const PRIMES: [char; 6] = ['\'', '’', '‘', '′', '´', '`'];

pub(crate) fn is_delimiter(c: char) -> bool {
    c.is_whitespace() || "()[],:".contains(c)
}

/// The moves and amounts of a sequence, without its brackets.
pub(crate) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_delimiter).filter(|word| !word.is_empty())
}

/// A power of one move, as it stands in a sequence.
pub(crate) struct Token<'a> {
    pub(crate) turned: &'a Move,
    /// Its place in [`Puzzle::moves`], if it is listed.
    pub(crate) base: Option<usize>,
    pub(crate) power: BigInt,
    pub(crate) written: &'a str,
}

impl Token<'_> {
    pub(crate) fn transform(&self) -> Transform {
        self.turned.transform.power(&self.power)
    }

    /// What it does to a hidden core.
    pub(crate) fn core(&self) -> Option<Transform> {
        self.turned.core.as_ref().map(|core| core.power(&self.power))
    }
}

/// The ways to split a word into a name and an amount, with the longest name first. Names may end in digits.
pub(super) fn splits(word: &str) -> impl Iterator<Item = (&str, BigInt)> {
    let stem = word.strip_suffix(PRIMES).unwrap_or(word).trim_end_matches(|c: char| c.is_ascii_digit());
    // An amount has at most its digits, and a prime of up to three bytes.
    (stem.len()..=word.len()).rev().take(MAX_DIGITS + 4).filter_map(|end| {
        let (name, rest) = word.split_at_checked(end)?;
        Some((name, amount(rest)?))
    })
}

/// What follows a move's name for this power.
pub(super) fn suffix(power: &BigInt) -> String {
    let times = power.magnitude().to_string();
    format!(
        "{}{}",
        if times == "1" { "" } else { &times },
        if power.sign() == Sign::Minus { "'" } else { "" }
    )
}

/// Digits, then an optional prime.
pub(super) fn amount(text: &str) -> Option<BigInt> {
    let digits = text.strip_suffix(PRIMES).unwrap_or(text);
    if digits.len() > MAX_DIGITS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let times = if digits.is_empty() { BigInt::from(1) } else { digits.parse().ok()? };
    Some(if digits.len() < text.len() { -times } else { times })
}

impl Puzzle {
    /// The listed move with the longest name that fits `word`, and its power.
    pub(crate) fn split_move(&self, word: &str) -> Option<(usize, BigInt)> {
        splits(word).find_map(|(name, power)| Some((*self.move_by_name.get(name)?, power)))
    }

    pub(crate) fn is_move(&self, word: &str) -> bool {
        self.split_move(word).is_some() || self.unlisted_move(word).is_some()
    }

    pub(super) fn unlisted_move(&self, word: &str) -> Option<(Move, BigInt)> {
        let unlisted = self.unlisted.as_ref()?;
        splits(word).find_map(|(name, power)| Some((unlisted.make(name)?, power)))
    }

    pub(crate) fn unknown_move(&self, source: &Source, word: &str) -> Error {
        let error = if word.bytes().filter(u8::is_ascii_digit).count() > MAX_DIGITS {
            Error::limit(format!("the power in {} is beyond the limit of {MAX_DIGITS} digits", quoted(word)))
        } else {
            Error::new(format!("there is no move {}", quoted(word))).with_help(self.move_help())
        };
        source.locate(word, error)
    }

    pub(crate) fn move_help(&self) -> String {
        let mut names: Vec<&str> =
            self.moves.iter().take(MOVES_SHOWN).map(|known| known.name.as_str()).collect();
        if self.moves.len() > MOVES_SHOWN {
            names.push("more");
        }
        match &self.unlisted {
            Some(unlisted) => {
                format!("the moves are {}; also such as {}", listed(names), unlisted.examples())
            }
            None => format!("the moves are {}", listed(names)),
        }
    }

    /// A token for a power of `generator`. Where the usual one would be read as another move (`R2` beside
    /// `R`), it is a higher power with the same effect.
    pub(crate) fn spell(&self, generator: Generator, power: i32) -> String {
        let turned = &self.moves[generator.base];
        let power = BigInt::from(generator.power) * power;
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
