//! Dice on which a letter may stand several times.
//!
//! If a word cannot be spelled, some of its letters lie on fewer dice than they need (Hall's condition). One of
//! them must then be added to another die. The search branches on the word with the fewest such ways, and
//! starts again in another order when a try runs long.

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use crate::model::{Letters, Puzzle, members};

struct Search<'a> {
    puzzle: &'a Puzzle,
    /// For each letter, the most that one word uses it, and at least 1 if it must be placed.
    copies: Vec<usize>,
    dice: Vec<Letters>,
    /// For each die, the letters that an earlier branch has already tried on it.
    tried: Vec<Letters>,
    steps_left: u64,
    rng: Rng,
    budget: &'a Budget,
}

enum Failure {
    Stopped(Stop),
    RanLong,
}

pub(super) fn solve(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Vec<Letters>>, Stop> {
    let uses = |letter: usize| {
        puzzle
            .words
            .iter()
            .map(|word| word.letters.iter().filter(|&&own| own == letter).count())
            .max()
            .unwrap_or(0)
    };
    let copies: Vec<usize> = (0..puzzle.alphabet.len())
        .map(|letter| uses(letter).max((puzzle.given >> letter & 1) as usize))
        .collect();
    for attempt in 0u64.. {
        // Most tries are short, and every few are twice as long as any before, so one finishes in the end.
        let steps_left =
            500 << (attempt + 1).trailing_zeros().min(50) << attempt.checked_ilog2().unwrap_or(0).min(4);
        let empty = vec![0; puzzle.dice];
        let mut search = Search {
            puzzle,
            copies: copies.clone(),
            dice: empty.clone(),
            tried: empty,
            steps_left,
            rng: Rng::with_seed(attempt),
            budget,
        };
        match search.extend() {
            Ok(is_solved) => return Ok(is_solved.then_some(search.dice)),
            Err(Failure::Stopped(stop)) => return Err(stop),
            Err(Failure::RanLong) => budget.report(|| format!("searching, try {}", attempt + 2)),
        }
    }
    Ok(None)
}

impl Search<'_> {
    fn extend(&mut self) -> Result<bool, Failure> {
        self.budget.check().map_err(Failure::Stopped)?;
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Failure::RanLong)?;
        let mut dice_with = vec![0 as Letters; self.copies.len()];
        self.dice
            .iter()
            .enumerate()
            .for_each(|(die, &letters)| members(letters).for_each(|letter| dice_with[letter] |= 1 << die));
        let lacking: usize = self
            .copies
            .iter()
            .zip(&dice_with)
            .map(|(copies, dice)| copies.saturating_sub(dice.count_ones() as usize))
            .sum();
        let room = |die: usize| self.puzzle.capacity() - self.dice[die].count_ones() as usize;
        if lacking > (0..self.dice.len()).map(room).sum() {
            return Ok(false);
        }
        let ways = |(letters, dice): (Letters, Letters)| -> Vec<(usize, Letters)> {
            (0..self.dice.len())
                .filter(|&die| dice >> die & 1 == 0 && room(die) > 0)
                .map(|die| (die, letters & !self.tried[die]))
                .collect()
        };
        let unplaced = members(self.puzzle.given)
            .filter(|&letter| dice_with[letter] == 0)
            .map(|letter| (1 << letter, 0));
        let shortages =
            self.puzzle.words.iter().filter_map(|word| shortage(&word.letters, &dice_with, self.dice.len()));
        let rank = |&shortage: &(Letters, Letters)| {
            ways(shortage).into_iter().map(|(_, letters)| letters.count_ones()).sum::<u32>()
        };
        let Some(worst) = shortages.min_by_key(rank).or_else(|| unplaced.into_iter().next()) else {
            return Ok(true);
        };
        let mut branches: Vec<(usize, usize)> = ways(worst)
            .into_iter()
            .flat_map(|(die, letters)| members(letters).map(move |letter| (die, letter)))
            .collect();
        // Of dice that are alike so far, one is enough.
        branches.retain(|&(die, _)| {
            (0..die).all(|other| (self.dice[other], self.tried[other]) != (self.dice[die], self.tried[die]))
        });
        // The face that leaves the most words spellable goes first.
        branches.sort_by_cached_key(|&(die, letter)| {
            let words = || self.puzzle.words.iter().filter(|word| word.set >> letter & 1 == 1);
            let [after, before] = [(); 2].map(|()| {
                dice_with[letter] ^= 1 << die;
                words()
                    .map(|word| unmatched(&word.letters, &dice_with, self.dice.len()) as isize)
                    .sum::<isize>()
            });
            4 * (after - before) + self.dice[die].count_ones() as isize + self.rng.isize(0..6)
        });
        let tried_before = self.tried.clone();
        for (die, letter) in branches {
            self.dice[die] |= 1 << letter;
            if self.extend()? {
                return Ok(true);
            }
            self.dice[die] ^= 1 << letter;
            self.tried[die] |= 1 << letter;
        }
        self.tried = tried_before;
        Ok(false)
    }
}

/// Gives letter `at` of `word` a die, moving others along if need be. Notes the letters and dice that it meets.
fn seat(
    word: &[usize],
    at: usize,
    dice_with: &[Letters],
    seated: &mut [Option<usize>],
    met: &mut (Letters, Letters),
) -> bool {
    met.0 |= 1 << word[at];
    for die in members(dice_with[word[at]]) {
        if met.1 >> die & 1 == 0 {
            met.1 |= 1 << die;
            if seated[die].is_none_or(|other| seat(word, other, dice_with, seated, met)) {
                seated[die] = Some(at);
                return true;
            }
        }
    }
    false
}

/// Letters of `word` that lie on too few dice, and those dice.
fn shortage(word: &[usize], dice_with: &[Letters], dice: usize) -> Option<(Letters, Letters)> {
    let mut seated = vec![None; dice];
    (0..word.len()).find_map(|at| {
        let mut met = (0, 0);
        (!seat(word, at, dice_with, &mut seated, &mut met)).then_some(met)
    })
}

fn unmatched(word: &[usize], dice_with: &[Letters], dice: usize) -> usize {
    let mut seated = vec![None; dice];
    (0..word.len()).filter(|&at| !seat(word, at, dice_with, &mut seated, &mut (0, 0))).count()
}
