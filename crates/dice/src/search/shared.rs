//! Dice on which a letter may stand several times.
//!
//! If a word cannot be spelled, some of its letters lie on fewer dice than they need: they violate Hall's condition.
//! One of them must then be added to another die. The search branches on the word with the fewest such ways, and
//! restarts in another order when a try runs long.

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use crate::model::{Letters, Puzzle, members};

/// The steps of the shortest tries. More waste time on a bad start, and fewer give up on a good one.
const SHORTEST_TRY: u64 = 500;
/// The shortest tries double in length so many times as the restarts add up. More doublings suit a proof that there is
/// no solution, and fewer suit finding one.
const MOST_DOUBLINGS: u32 = 4;
/// In the order of branches, a letter of a word that finds a die weighs as much as so many used faces of the die. More
/// is greedier, and less fills the dice more evenly.
const WORTH_OF_A_MATCH: isize = 4;
/// Noise below this is added to that order. More makes the tries differ, and less keeps to the most promising.
const NOISE: isize = 6;

/// Letters of a word that lie on too few dice, and those dice.
#[derive(Clone, Copy, Default)]
struct HallViolator {
    letters: Letters,
    dice: Letters,
}

/// A letter to add to a die.
#[derive(Clone, Copy)]
struct Face {
    die: usize,
    letter: usize,
}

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
    let mut copies: Vec<usize> =
        (0..puzzle.alphabet.len()).map(|letter| (puzzle.given >> letter & 1) as usize).collect();
    for word in &puzzle.words {
        for &letter in &word.letters {
            let uses = word.letters.iter().filter(|&&own| own == letter).count();
            copies[letter] = copies[letter].max(uses);
        }
    }
    for attempt in 0u64.. {
        let mut search = Search {
            puzzle,
            copies: copies.clone(),
            dice: vec![0; puzzle.dice],
            tried: vec![0; puzzle.dice],
            steps_left: steps_of_try(attempt),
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

/// Every second try is twice as long, every fourth four times, and so on. So most are short, and one finishes in the end.
fn steps_of_try(attempt: u64) -> u64 {
    let doublings = attempt.checked_ilog2().unwrap_or(0).min(MOST_DOUBLINGS);
    // The cap keeps the result within 64 bits.
    let stretch = (attempt + 1).trailing_zeros().min(50);
    SHORTEST_TRY << doublings << stretch
}

impl Search<'_> {
    /// Adds letters until every word is spelled, and says whether that can be done.
    fn extend(&mut self) -> Result<bool, Failure> {
        self.budget.check().map_err(Failure::Stopped)?;
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Failure::RanLong)?;
        let mut dice_with = self.dice_with_each_letter();
        if !self.has_room_for_copies(&dice_with) {
            return Ok(false);
        }
        let Some(violator) = self.most_constrained(&dice_with) else { return Ok(true) };
        let mut branches = self.remedies(violator);
        branches.sort_by_cached_key(|&face| self.rank(face, &mut dice_with));
        let tried_before = self.tried.clone();
        for Face { die, letter } in branches {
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

    fn dice_with_each_letter(&self) -> Vec<Letters> {
        let mut dice_with = vec![0; self.copies.len()];
        for (die, &letters) in self.dice.iter().enumerate() {
            for letter in members(letters) {
                dice_with[letter] |= 1 << die;
            }
        }
        dice_with
    }

    fn room(&self, die: usize) -> usize {
        self.puzzle.capacity() - self.dice[die].count_ones() as usize
    }

    fn has_room_for_copies(&self, dice_with: &[Letters]) -> bool {
        let mut lacking = 0;
        for (copies, dice) in self.copies.iter().zip(dice_with) {
            lacking += copies.saturating_sub(dice.count_ones() as usize);
        }
        lacking <= (0..self.dice.len()).map(|die| self.room(die)).sum()
    }

    /// The violator with the fewest remedies, or else a letter that must be placed and is on no die yet.
    fn most_constrained(&self, dice_with: &[Letters]) -> Option<HallViolator> {
        let remedies = |&violator: &HallViolator| -> u32 {
            self.dice_to_help(violator).map(|die| (violator.letters & !self.tried[die]).count_ones()).sum()
        };
        let words = self.puzzle.words.iter();
        let violators = words.filter_map(|word| hall_violator(&word.letters, dice_with, self.dice.len()));
        if let Some(violator) = violators.min_by_key(remedies) {
            return Some(violator);
        }
        let unplaced = members(self.puzzle.given).find(|&letter| dice_with[letter] == 0)?;
        Some(HallViolator { letters: 1 << unplaced, dice: 0 })
    }

    /// The dice outside `violator` that have a free face.
    fn dice_to_help(&self, violator: HallViolator) -> impl Iterator<Item = usize> {
        (0..self.dice.len()).filter(move |&die| violator.dice >> die & 1 == 0 && self.room(die) > 0)
    }

    /// The untried faces that would give the letters of `violator` one more die.
    fn remedies(&self, violator: HallViolator) -> Vec<Face> {
        let are_alike = |a: usize, b: usize| self.dice[a] == self.dice[b] && self.tried[a] == self.tried[b];
        let mut faces = Vec::new();
        for die in self.dice_to_help(violator) {
            // Of dice that are alike so far, one is enough.
            if !(0..die).any(|other| are_alike(other, die)) {
                faces.extend(members(violator.letters & !self.tried[die]).map(|letter| Face { die, letter }));
            }
        }
        faces
    }

    /// The face that brings the words nearest to being spelled has the least rank. `dice_with` is left as it was.
    fn rank(&mut self, Face { die, letter }: Face, dice_with: &mut [Letters]) -> isize {
        let unmatched_in_all = |dice_with: &[Letters]| -> isize {
            let words = self.puzzle.words.iter().filter(|word| word.set >> letter & 1 == 1);
            words.map(|word| unmatched(&word.letters, dice_with, self.dice.len()) as isize).sum()
        };
        let before = unmatched_in_all(dice_with);
        dice_with[letter] ^= 1 << die;
        let after = unmatched_in_all(dice_with);
        dice_with[letter] ^= 1 << die;
        let used_faces = self.dice[die].count_ones() as isize;
        WORTH_OF_A_MATCH * (after - before) + used_faces + self.rng.isize(0..NOISE)
    }
}

/// Gives letter `at` of `word` a die by an augmenting path, which moves others along. `place_on` is the matching: for
/// each die, the place of the word that it fills. If there is no path, what it has `met` violates Hall's condition.
fn augment(
    word: &[usize],
    at: usize,
    dice_with: &[Letters],
    place_on: &mut [Option<usize>],
    met: &mut HallViolator,
) -> bool {
    met.letters |= 1 << word[at];
    for die in members(dice_with[word[at]]) {
        if met.dice >> die & 1 == 0 {
            met.dice |= 1 << die;
            if place_on[die].is_none_or(|other| augment(word, other, dice_with, place_on, met)) {
                place_on[die] = Some(at);
                return true;
            }
        }
    }
    false
}

/// `None` if the dice spell `word`.
fn hall_violator(word: &[usize], dice_with: &[Letters], dice: usize) -> Option<HallViolator> {
    let mut place_on = vec![None; dice];
    for at in 0..word.len() {
        let mut met = HallViolator::default();
        if !augment(word, at, dice_with, &mut place_on, &mut met) {
            return Some(met);
        }
    }
    None
}

/// How many letters of `word` a largest matching leaves without a die.
fn unmatched(word: &[usize], dice_with: &[Letters], dice: usize) -> usize {
    let mut place_on = vec![None; dice];
    let mut unmatched = 0;
    for at in 0..word.len() {
        if !augment(word, at, dice_with, &mut place_on, &mut HallViolator::default()) {
            unmatched += 1;
        }
    }
    unmatched
}
