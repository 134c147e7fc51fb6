//! With each letter on one die, the puzzle is graph colouring: letters that share a word clash.
//!
//! The search places the letter with the fewest dice left, and opens new dice in order, so that it meets
//! each solution once, however the dice might be reordered.

use std::ops::ControlFlow;

use deosil_base::{Budget, Stop};

use crate::Puzzle;

/// A set of letters, as bits by their place in [`Puzzle::letters`].
pub(crate) type Letters = u128;

struct Search<'a, F> {
    clashes: Vec<Letters>,
    dice: Vec<Letters>,
    most_dice: usize,
    faces: usize,
    steps: u64,
    budget: &'a Budget,
    visit: F,
}

/// Calls `visit` with the dice in use of each solution, until it breaks.
pub(crate) fn each_solution(
    puzzle: &Puzzle,
    budget: &Budget,
    visit: impl FnMut(&[Letters]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let letters = puzzle.letters();
    let faces = puzzle.faces.unwrap_or(letters.len());
    let mut clashes = vec![0; letters.len()];
    for word in &puzzle.words {
        let places = || word.iter().filter_map(|letter| letters.binary_search(letter).ok());
        let set = places().fold(0, |set: Letters, letter| set | 1 << letter);
        if set.count_ones() as usize != word.len() {
            return Ok(());
        }
        places().for_each(|letter| clashes[letter] |= set);
    }
    if letters.len() > faces * puzzle.dice {
        return Ok(());
    }
    let all = (0..letters.len()).fold(0, |set: Letters, letter| set | 1 << letter);
    let mut search =
        Search { clashes, dice: Vec::new(), most_dice: puzzle.dice, faces, steps: 0, budget, visit };
    search.place(all).map(drop)
}

impl<F: FnMut(&[Letters]) -> ControlFlow<()>> Search<'_, F> {
    fn fits(&self, letter: usize, die: Letters) -> bool {
        die & self.clashes[letter] == 0 && (die.count_ones() as usize) < self.faces
    }

    fn place(&mut self, left: Letters) -> Result<ControlFlow<()>, Stop> {
        self.steps += 1;
        if self.steps.is_multiple_of(1024) {
            self.budget.check()?;
        }
        if self.steps.is_multiple_of(1 << 20) {
            self.budget.report(|| format!("{} million placements tried", self.steps >> 20));
        }
        let choices = |&letter: &usize| self.dice.iter().filter(|&&die| self.fits(letter, die)).count();
        let Some(letter) =
            (0..self.clashes.len()).filter(|letter| left >> letter & 1 == 1).min_by_key(choices)
        else {
            return Ok((self.visit)(&self.dice));
        };
        let open = self.dice.len();
        for die in 0..self.most_dice.min(open + 1) {
            if die == open {
                self.dice.push(0);
            }
            if self.fits(letter, self.dice[die]) {
                self.dice[die] ^= 1 << letter;
                if self.place(left ^ 1 << letter)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                self.dice[die] ^= 1 << letter;
            }
        }
        self.dice.truncate(open);
        Ok(ControlFlow::Continue(()))
    }
}
