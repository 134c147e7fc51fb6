//! Spells words with dice, from their text alone. Every answer of the searches is verified here.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

use crate::model::{MAX_LETTERS, Puzzle, Rules, Turnovers, Words, upper_case};

/// The words that `dice` can spell, in the list's order. Each die is a string of its faces, with `?` for a blank.
/// Of the `rules`, only the faces that serve as several letters matter.
pub fn spell(dice: &[String], words: &Words, rules: &Rules) -> Result<Vec<String>> {
    if dice.len() > MAX_LETTERS {
        return Err(Error::new(format!("{} dice are beyond the limit of {MAX_LETTERS}", dice.len())));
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
    Ok(words.words.iter().filter(|word| dice.spelling(word).is_some()).cloned().collect())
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
        let letters = self.turnovers.faces(word);
        let mut letter_on: Vec<Option<usize>> = vec![None; self.faces.len()];
        let is_spelled = (0..letters.len())
            .all(|at| self.find_die(&letters, at, &mut letter_on, &mut vec![false; self.faces.len()]));
        is_spelled.then(|| {
            (0..letters.len()).filter_map(|at| letter_on.iter().position(|&own| own == Some(at))).collect()
        })
    }

    fn find_die(
        &self,
        letters: &[char],
        at: usize,
        letter_on: &mut [Option<usize>],
        is_asked: &mut [bool],
    ) -> bool {
        (0..self.faces.len()).filter(|&die| self.faces[die].contains(&letters[at])).any(|die| {
            let is_free = !std::mem::replace(&mut is_asked[die], true)
                && letter_on[die].is_none_or(|other| self.find_die(letters, other, letter_on, is_asked));
            letter_on[die] = if is_free { Some(at) } else { letter_on[die] };
            is_free
        })
    }
}

/// Whether `dice` have the right shape, hold the right letters, and spell every word.
pub(crate) fn solves(puzzle: &Puzzle, dice: &[String]) -> bool {
    let mut placed: Vec<char> = dice.iter().flat_map(|die| die.chars()).filter(|&face| face != '?').collect();
    placed.sort_unstable();
    if puzzle.is_shared {
        placed.dedup();
    }
    let speller = Dice::new(dice, puzzle.turnovers.clone());
    dice.len() == puzzle.dice
        && dice.iter().all(|die| puzzle.faces.is_none_or(|faces| die.chars().count() == faces))
        && String::from_iter(placed) == puzzle.text(puzzle.letters())
        && puzzle.words.iter().all(|word| speller.spelling(&word.text).is_some())
}
