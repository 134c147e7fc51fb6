//! The shape of the dice.

use std::collections::BTreeMap;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

use super::upper_case;

const MAX_DICE: usize = 128;
const MAX_FACES: usize = 1000;

/// The shape of the dice. By default they have six faces, and are as many as the longest word has letters.
#[derive(Clone, Debug)]
pub struct Rules {
    dice: Option<usize>,
    faces: Option<usize>,
    letters: Option<String>,
    same: String,
    pub(crate) is_shared: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { dice: None, faces: Some(6), letters: None, same: String::new(), is_shared: false }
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

    /// Lets one face serve as each letter of a group, as in `69,DP`. The face is written as the group's first.
    #[must_use]
    pub fn with_same(self, groups: &str) -> Self {
        Self { same: groups.to_owned(), ..self }
    }

    /// Lets a letter stand on several dice.
    #[must_use]
    pub fn with_shared_letters(self) -> Self {
        Self { is_shared: true, ..self }
    }

    pub(crate) fn dice_or(&self, default: usize) -> Result<usize> {
        within(self.dice.unwrap_or(default), MAX_DICE, "dice")
    }

    pub(crate) fn faces(&self) -> Result<Option<usize>> {
        self.faces.map(|faces| within(faces, MAX_FACES, "faces")).transpose()
    }

    pub(crate) fn letters(&self) -> Result<Option<String>> {
        self.letters.as_ref().map(|letters| only_letters(&letters.replace([' ', ','], ""))).transpose()
    }

    pub(crate) fn turnovers(&self) -> Result<Turnovers> {
        let mut faces = BTreeMap::new();
        for group in self.same.split([',', ' ']).filter(|group| !group.is_empty()) {
            let letters: Vec<char> = only_letters(group)?.chars().collect();
            let mut is_repeated = false;
            for &letter in &letters {
                is_repeated |= faces.insert(letter, letters[0]).is_some();
            }
            if letters.len() < 2 || is_repeated {
                return Err(Error::new(format!(
                    "{} is no group of letters that share a face",
                    quoted(group)
                ))
                .with_help("each group has two or more letters that stand in no other, as in 69,DP"));
            }
        }
        Ok(Turnovers(faces))
    }
}

/// The face that serves each letter which can be turned into another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Turnovers(BTreeMap<char, char>);

impl Turnovers {
    pub(crate) fn face(&self, letter: char) -> char {
        self.0.get(&letter).copied().unwrap_or(letter)
    }

    pub(crate) fn faces(&self, word: &str) -> Vec<char> {
        let mut faces = Vec::with_capacity(word.len());
        faces.extend(word.chars().map(|letter| self.face(letter)));
        faces
    }
}

fn only_letters(text: &str) -> Result<String> {
    let letters = upper_case(text);
    match letters.matches(|c: char| !c.is_alphanumeric()).next() {
        Some(odd) => Err(Error::new(format!("{} in {} is not a letter or digit", quoted(odd), quoted(text)))),
        None => Ok(letters),
    }
}

fn within(count: usize, limit: usize, what: &str) -> Result<usize> {
    match count {
        0 => Err(Error::new(format!("there cannot be 0 {what}"))),
        _ if count > limit => Err(Error::limit(format!("{count} {what} are beyond the limit of {limit}"))),
        _ => Ok(count),
    }
}
