//! A validated puzzle: words, the letters to place, and the shape of the dice.

use std::collections::BTreeSet;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Source};

use crate::words::{self, upper_case};

/// A set of letters is one `u128`.
const MAX_LETTERS: usize = 128;
const MAX_DICE: usize = 128;
const MAX_FACES: usize = 1000;
const MAX_WORDS: usize = 100_000;

/// The shape of the dice. By default they have six faces, and are as many as the longest word has letters.
#[derive(Clone, Debug)]
pub struct Rules {
    dice: Option<usize>,
    faces: Option<usize>,
    letters: Option<String>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { dice: None, faces: Some(6), letters: None }
    }
}

impl Rules {
    /// Sets the number of dice.
    #[must_use]
    pub fn with_dice(self, dice: usize) -> Self {
        Self { dice: Some(dice), ..self }
    }

    /// Sets the number of faces on each die.
    #[must_use]
    pub fn with_faces(self, faces: usize) -> Self {
        Self { faces: Some(faces), ..self }
    }

    /// Lets a die hold any number of letters.
    #[must_use]
    pub fn with_any_faces(self) -> Self {
        Self { faces: None, ..self }
    }

    /// Gives the whole alphabet to place, with the letters that no word uses.
    #[must_use]
    pub fn with_letters(self, letters: &str) -> Self {
        Self { letters: Some(letters.to_owned()), ..self }
    }
}

/// Words that dice must spell, with each letter on one die.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) words: Vec<Vec<char>>,
    /// Letters to place even if no word uses them.
    pub(crate) alphabet: BTreeSet<char>,
    pub(crate) dice: usize,
    pub(crate) faces: Option<usize>,
}

impl Puzzle {
    /// Reads a list of words, separated by lines, spaces or commas.
    pub fn read(source: &Source, rules: &Rules) -> Result<Self> {
        let words = words::read(source)?;
        if let Some(extra) = words.get(MAX_WORDS) {
            return Err(
                source.error(extra.written, format!("the list is beyond the limit of {MAX_WORDS} words"))
            );
        }
        let longest = words.iter().map(|word| word.letters.len()).max().unwrap_or(0);
        let dice = within(rules.dice.unwrap_or(longest), MAX_DICE, "dice")?;
        let faces = rules.faces.map(|faces| within(faces, MAX_FACES, "faces")).transpose()?;
        let given = rules.letters.iter().flat_map(|letters| letters.chars());
        let alphabet: BTreeSet<char> =
            given.filter(|c| !c.is_whitespace() && *c != ',').map(upper_case).collect();
        if let Some(odd) = alphabet.iter().find(|letter| !letter.is_alphanumeric()) {
            return Err(Error::new(format!(
                "{} among the letters is not a letter or digit",
                quoted(&odd.to_string())
            )));
        }
        for word in &words {
            let stranger =
                word.letters.iter().find(|letter| rules.letters.is_some() && !alphabet.contains(letter));
            let fault = match stranger {
                Some(letter) => format!("uses {letter}, which is not among the letters to place"),
                None if word.letters.len() > dice => {
                    format!("has {}, but the number of dice is {dice}", counted(word.letters.len(), "letter"))
                }
                None => continue,
            };
            return Err(source.error(word.written, format!("{} {fault}", quoted(word.written))));
        }
        let puzzle =
            Self { words: words.into_iter().map(|word| word.letters).collect(), alphabet, dice, faces };
        within(puzzle.letters().len(), MAX_LETTERS, "different letters")?;
        Ok(puzzle)
    }

    /// Every letter to place, in rising order.
    pub(crate) fn letters(&self) -> Vec<char> {
        let letters: BTreeSet<char> = self.words.iter().flatten().chain(&self.alphabet).copied().collect();
        letters.into_iter().collect()
    }
}

fn within(count: usize, limit: usize, what: &str) -> Result<usize> {
    match count {
        0 => Err(Error::new(format!("there cannot be 0 {what}"))),
        _ if count > limit => Err(Error::new(format!("{count} {what} are beyond the limit of {limit}"))),
        _ => Ok(count),
    }
}
