//! Verifies dice against a puzzle from their text alone.

use crate::Puzzle;

/// Whether `dice` have the right shape, hold each letter once, and spell every word.
pub(crate) fn solves(puzzle: &Puzzle, dice: &[String]) -> bool {
    let mut placed: Vec<char> = dice.iter().flat_map(|die| die.chars()).filter(|&face| face != '?').collect();
    placed.sort_unstable();
    let spells =
        |word: &Vec<char>| dice.iter().all(|die| word.iter().filter(|&&c| die.contains(c)).count() <= 1);
    dice.len() == puzzle.dice
        && dice.iter().all(|die| puzzle.faces.is_none_or(|faces| die.chars().count() == faces))
        && placed == puzzle.letters()
        && puzzle.words.iter().all(spells)
}
