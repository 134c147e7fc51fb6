//! A guess with its reply, and their text: `1234=2,1` or `salet=bygbb`.

use std::fmt;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

use super::{Game, Kind, Reply, Revealed, Symbol};

/// The ways to write each mark. The squares include those of Wordle's light and high-contrast themes.
const MARKS: [&str; 3] = ["gG🟩🟧", "yY🟨🟦", "bBxX-.⬛⬜"];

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
    /// Reads a clue. For pegs the reply is `right place,wrong place`. For words it is a `g`, `y` or `b`, or a
    /// coloured square, for each letter, and the guess need not be in the lists.
    ///
    /// # Errors
    ///
    /// If there is no `=`, the guess has not the form of a code, or the reply does not suit its length.
    pub fn clue(&self, text: &str) -> Result<Clue> {
        let example = if self.kind == Kind::Words {
            "a clue is a word and g, y or b for each letter, as in salet=bygbb"
        } else {
            "a clue is a guess and the pegs in right and wrong places, as in 1234=2,1"
        };
        let bad = |fault: &str| Error::new(format!("the clue {} {fault}", quoted(text))).with_help(example);
        let (guess, reply) = text.rsplit_once('=').ok_or_else(|| bad("has no `=`"))?;
        let (symbols, guess_text) = self
            .spell(guess.trim())
            .map_err(|error| Error::new(format!("in the clue {}, {}", quoted(text), error.message())))?;
        let marks: Vec<u8> = if self.kind == Kind::Words {
            // Pasted squares may carry a selector that asks for their colour form.
            let marks = reply
                .chars()
                .filter(|&c| !c.is_whitespace() && c != '\u{fe0f}')
                .map(|c| MARKS.iter().position(|ways| ways.contains(c)).map(|mark| mark as u8));
            marks
                .collect::<Option<Vec<u8>>>()
                .filter(|marks| marks.len() == self.length)
                .ok_or_else(|| bad(&format!("needs {} marks", self.length)))?
        } else {
            let counts = reply
                .split(|c: char| c == ',' || c.is_whitespace())
                .filter(|count| !count.is_empty())
                .map(|count| count.parse::<u32>().ok());
            let Some(&[right, wrong]) = counts.collect::<Option<Vec<u32>>>().as_deref() else {
                return Err(bad("needs two numbers for its reply"));
            };
            if u64::from(right) + u64::from(wrong) > self.length as u64 {
                return Err(bad(&format!("has a reply that adds up to more than the {} pegs", self.length)));
            }
            (0..self.length as u32)
                .map(|peg| u8::from(peg >= right) + u8::from(peg >= right + wrong))
                .collect()
        };
        let reply = self.reply_from_marks(marks.into_iter());
        Ok(Clue { symbols, reply, guess_text, reply_text: self.reply_text(reply) })
    }

    /// The clue that `guess` gets from `secret` after the `earlier` ones. The guess must be allowed then.
    ///
    /// # Errors
    ///
    /// If `guess` is no allowed guess or breaks hard mode, or `secret` is not among the secrets.
    pub fn play(&self, earlier: &[Clue], guess: &str, secret: &str) -> Result<Clue> {
        let code = self.code(guess)?;
        if let Some(fault) = Revealed::by(self, earlier).unmet(self, self.symbols(code)) {
            return Err(Error::new(format!("in hard mode, {} {fault}", quoted(guess))));
        }
        let hidden =
            self.find(&self.spell(secret)?.0).filter(|code| self.secrets.binary_search(code).is_ok());
        let hidden = hidden
            .ok_or_else(|| Error::new(format!("{} is not among the possible secrets", quoted(secret))))?;
        let reply = self.reply(self.symbols(code), self.symbols(hidden));
        Ok(Clue {
            symbols: self.symbols(code).to_vec(),
            reply,
            guess_text: self.text(code),
            reply_text: self.reply_text(reply),
        })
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
