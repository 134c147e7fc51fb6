//! A guess with its reply, and their text: `1234=2,1` or `salet=bygbb`.

use std::fmt;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

use super::{Game, Kind, Mode, Reply, Revealed, Symbol};

/// The ways to write each mark. The squares include those of Wordle's light and high-contrast themes.
const MARKS: [&str; 3] = ["gG2🟩🟧", "yY1🟨🟦", "bB0xX-.⬛⬜"];
/// The letters that may follow the pegs in the right and in a wrong place: as in `1A2B`, bulls and cows, black and white.
const COUNT_NAMES: [[char; 2]; 3] = [['a', 'b'], ['b', 'c'], ['b', 'w']];

/// A guess and the reply that it got. It prints as it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clue {
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) reply: Reply,
    guess_text: String,
    reply_text: String,
}

impl Clue {
    /// The guess, in its usual spelling.
    pub fn guess(&self) -> &str {
        &self.guess_text
    }

    /// The reply, as `2,1` or `bygbb`.
    pub fn reply(&self) -> &str {
        &self.reply_text
    }

    /// Whether the guess was the secret.
    pub fn is_win(&self) -> bool {
        self.reply == 0
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.guess_text, self.reply_text)
    }
}

impl Game {
    /// Reads a clue. For pegs the reply is `right place,wrong place`, or as in `1A2B`. For words it is a `g`, `y` or
    /// `b`, a `2`, `1` or `0`, or a coloured square, for each letter, and the guess need not be in the lists.
    ///
    /// # Errors
    ///
    /// If there is no `=`, the guess has not the form of a code, or the reply does not suit its length.
    pub fn clue(&self, text: &str) -> Result<Clue> {
        let example = if self.kind == Kind::Words {
            "a clue is a word and g, y or b for each letter, as in salet=bygbb or salet=01200"
        } else {
            "a clue is a guess and the pegs in right and wrong places, as in 1234=2,1 or 1234=2A1B"
        };
        let bad = |fault: &str| Error::new(format!("the clue {} {fault}", quoted(text))).with_help(example);
        let (guess, reply) = text.rsplit_once('=').ok_or_else(|| bad("has no `=`"))?;
        let (symbols, guess_text) = self
            .spell(guess.trim())
            .map_err(|error| Error::new(format!("in the clue {}, {}", quoted(text), error.message())))?;
        let marks = if self.kind == Kind::Words { self.word_marks(reply) } else { self.peg_marks(reply) };
        let marks = marks.map_err(|fault| bad(&fault))?;
        let reply = self.reply_from_marks(marks.into_iter());
        Ok(Clue { symbols, reply, guess_text, reply_text: self.reply_text(reply) })
    }

    fn word_marks(&self, reply: &str) -> Result<Vec<u8>, String> {
        // Pasted squares may carry a selector that asks for their colour form.
        let signs = reply.chars().filter(|&c| !c.is_whitespace() && c != ',' && c != '\u{fe0f}');
        let mark = |sign: char| match MARKS.iter().position(|ways| ways.contains(sign)) {
            Some(mark) => Ok(mark as u8),
            None => Err(format!("has {}, which is no mark", quoted(&sign.to_string()))),
        };
        let marks = signs.map(mark).collect::<Result<Vec<u8>, String>>()?;
        if marks.len() != self.length {
            return Err(format!("needs {} marks, and has {}", self.length, marks.len()));
        }
        Ok(marks)
    }

    fn peg_marks(&self, reply: &str) -> Result<Vec<u8>, String> {
        let [right, wrong] = peg_counts(reply)?;
        if u64::from(right) + u64::from(wrong) > self.length as u64 {
            return Err(format!("has a reply that adds up to more than the {} pegs", self.length));
        }
        Ok((0..self.length as u32)
            .map(|peg| u8::from(peg >= right) + u8::from(peg >= right + wrong))
            .collect())
    }

    /// The clue that `guess` gets from `secret` after the `earlier` ones. The guess must be allowed then.
    ///
    /// # Errors
    ///
    /// If `guess` is no allowed guess or breaks hard mode, or `secret` is not among the secrets.
    pub fn play(&self, earlier: &[Clue], guess: &str, secret: &str) -> Result<Clue> {
        self.code(guess)?;
        self.replay(earlier, guess, secret)
    }

    /// As [`Game::play`], for a game that was played elsewhere: the guess need not be in the lists.
    ///
    /// # Errors
    ///
    /// If `guess` has not the form of a code or breaks hard mode, or `secret` is not among the secrets.
    pub fn replay(&self, earlier: &[Clue], guess: &str, secret: &str) -> Result<Clue> {
        let (symbols, guess_text) = self.spell(guess)?;
        let hidden = self.find(&self.spell(secret)?.0).filter(|&code| self.is_secret(code));
        let hidden = hidden
            .ok_or_else(|| Error::new(format!("{} is not among the possible secrets", quoted(secret))))?;
        if let Some(fault) = Revealed::by(self, earlier).unmet(self, &symbols) {
            return Err(Error::new(format!("in {}, {} {fault}", self.mode_name(), quoted(guess))));
        }
        let reply = self.reply(&symbols, self.symbols(hidden));
        Ok(Clue { symbols, reply, guess_text, reply_text: self.reply_text(reply) })
    }

    /// Whether `text` is an allowed guess at the start of a game.
    pub fn is_guess(&self, text: &str) -> bool {
        self.code(text).is_ok()
    }

    pub(crate) fn mode_name(&self) -> &'static str {
        if self.mode == Mode::Ultra { "ultra-hard mode" } else { "hard mode" }
    }

    pub(crate) fn reply_text(&self, reply: Reply) -> String {
        let marks = self.marks_of(reply);
        if self.kind == Kind::Words {
            return marks.iter().map(|&mark| &MARKS[usize::from(mark)][..1]).collect();
        }
        let right = marks.iter().filter(|&&mark| mark == 0).count();
        let wrong = marks.iter().filter(|&&mark| mark == 1).count();
        format!("{right},{wrong}")
    }
}

/// The pegs in the right place and in a wrong one, from `2,1`, or from counts with names, as in `2A1B`.
fn peg_counts(reply: &str) -> Result<[u32; 2], String> {
    let reply = reply.to_lowercase();
    let no_counts = || "needs two numbers for its reply".to_owned();
    let is_gap = |c: char| c == ',' || c.is_whitespace();
    let is_name = |c: char| COUNT_NAMES.as_flattened().contains(&c);
    if let Some(sign) = reply.chars().find(|&c| !c.is_ascii_digit() && !is_gap(c) && !is_name(c)) {
        return Err(format!("has {}, which is no mark", quoted(&sign.to_string())));
    }
    if !reply.contains(is_name) {
        let counts = reply.split(is_gap).filter(|count| !count.is_empty()).map(|count| count.parse().ok());
        return counts
            .collect::<Option<Vec<u32>>>()
            .and_then(|counts| counts.try_into().ok())
            .ok_or_else(no_counts);
    }
    let named_count = |part: &str| {
        Some((part.strip_suffix(is_name)?.trim_matches(is_gap).parse().ok()?, part.chars().last()?))
    };
    let named: Option<Vec<(u32, char)>> = reply.trim().split_inclusive(is_name).map(named_count).collect();
    let named = named.ok_or_else(no_counts)?;
    let count = |name: char| named.iter().find(|&&(_, own)| own == name).map(|&(count, _)| count);
    let mut readings = COUNT_NAMES
        .iter()
        .map(|names| names.map(count))
        .filter(|counts| counts.iter().flatten().count() == named.len())
        .map(|counts| counts.map(Option::unwrap_or_default));
    let first = readings.next().ok_or_else(no_counts)?;
    if readings.any(|other| other != first) {
        return Err(
            "has a `B` alone, which can be a bull or a cow: write both counts, as in 0A2B or 2B0C".to_owned()
        );
    }
    Ok(first)
}
