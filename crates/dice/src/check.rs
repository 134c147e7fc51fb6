//! Spells words with dice, from their text alone. Every answer of the searches is verified here.

use deosil_base::wording::quoted;
use deosil_base::{Allowance, Error, Result};

use crate::model::{
    Letters, MAX_LETTERS, Puzzle, Rules, Turnovers, WORDS_A_CHECK, Words, members, upper_case,
};

/// A word that is spelled, in the answer and as it is printed.
const BYTES_A_WORD: usize = 64;
const COPIES_OF_ITS_TEXT: usize = 3;

/// The words that `dice` can spell, in the list's order. Each die is a string of its faces, with `?` for a blank.
/// Of the `rules`, only the faces that serve as several letters matter.
///
/// # Errors
///
/// If a face is no letter, digit or `?`, or the groups of [`Rules::with_same`] are malformed. Beyond 128 dice, the kind
/// is [`Limit`](deosil_base::ErrorKind::Limit).
pub fn spell(dice: &[String], words: &Words, rules: &Rules) -> Result<Vec<String>> {
    spell_within(dice, words, rules, &Allowance::default())
}

/// As [`spell`], within limits.
///
/// # Errors
///
/// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
pub fn spell_within(
    dice: &[String],
    words: &Words,
    rules: &Rules,
    allowance: &Allowance,
) -> Result<Vec<String>> {
    if dice.len() > MAX_LETTERS {
        return Err(Error::limit(format!("{} dice are beyond the limit of {MAX_LETTERS}", dice.len())));
    }
    if let Some(odd) =
        dice.iter().find(|die| !upper_case(die).chars().all(|face| face.is_alphanumeric() || face == '?'))
    {
        return Err(Error::new(format!(
            "the die {} has a face that is no letter, digit or `?`",
            quoted(odd)
        ))
        .with_help("give each die as one word, such as ABFJRS"));
    }
    let dice = Dice::new(dice, rules.turnovers()?);
    let work = "spelling the words";
    let mut spelled = Vec::new();
    let mut bytes = 0;
    for words in words.words.chunks(WORDS_A_CHECK) {
        allowance.check_time(work)?;
        for word in words.iter().filter(|word| dice.spelling(word).is_some()) {
            bytes += BYTES_A_WORD + COPIES_OF_ITS_TEXT * word.len();
            allowance.afford(work, bytes)?;
            spelled.push(word.clone());
        }
    }
    Ok(spelled)
}

pub(crate) struct Dice {
    faces: Vec<Vec<char>>,
    turnovers: Turnovers,
}

impl Dice {
    pub(crate) fn new(dice: &[String], turnovers: Turnovers) -> Self {
        Self { faces: dice.iter().map(|die| turnovers.faces(&upper_case(die))).collect(), turnovers }
    }

    /// The die that gives each letter of `word`, counted from 0.
    pub(crate) fn spelling(&self, word: &str) -> Option<Vec<usize>> {
        let mut letter_on = [None; MAX_LETTERS];
        let mut dice = Vec::with_capacity(self.faces.len());
        for (at, letter) in word.chars().enumerate().take(self.faces.len() + 1) {
            dice.push(0);
            let place = (at as u8, self.turnovers.face(letter));
            if !self.find_die(place, &mut letter_on, &mut dice, &mut 0) {
                return None;
            }
        }
        Some(dice)
    }

    /// Finds a die for a place of the word and its letter, moving earlier letters along if need be.
    fn find_die(
        &self,
        (at, letter): (u8, char),
        letter_on: &mut [Option<(u8, char)>],
        dice: &mut [usize],
        asked: &mut Letters,
    ) -> bool {
        for die in (0..self.faces.len()).filter(|&die| self.faces[die].contains(&letter)) {
            if *asked >> die & 1 == 0 {
                *asked |= 1 << die;
                if letter_on[die].is_none_or(|other| self.find_die(other, letter_on, dice, asked)) {
                    letter_on[die] = Some((at, letter));
                    dice[usize::from(at)] = die;
                    return true;
                }
            }
        }
        false
    }
}

/// If `dice` have the right shape, hold the right letters and spell every word: how they spell each.
pub(crate) fn verify(puzzle: &Puzzle, dice: &[String]) -> Option<Vec<Vec<usize>>> {
    let speller = Dice::new(dice, puzzle.turnovers.clone());
    let mut placed = speller.faces.concat();
    placed.retain(|&face| face != '?');
    placed.sort_unstable();
    if puzzle.is_shared {
        placed.dedup();
    }
    let has_shape = dice.len() == puzzle.dice
        && speller.faces.iter().all(|die| puzzle.faces.is_none_or(|faces| die.len() == faces));
    let has_letters = placed.into_iter().eq(members(puzzle.letters()).map(|letter| puzzle.alphabet[letter]));
    if !has_shape || !has_letters {
        return None;
    }
    puzzle.words.iter().map(|word| speller.spelling(&word.text)).collect()
}
