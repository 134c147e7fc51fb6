//! What a person has noted so far: the letters on each die, and the dice ruled out for others.

use deosil_base::wording::listed;

use super::{Claim, Difficulty, Step, dice_in_words};
use crate::model::{Letters, Puzzle, members};

pub(super) struct Board<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) dice: Vec<Letters>,
    /// For each letter, the others that it shares a word with.
    pub(super) partners: Vec<Letters>,
    /// For each letter, the dice that a step has ruled out.
    ruled_out: Vec<Letters>,
    open: Letters,
    depth: usize,
    pub(super) steps: Vec<Step>,
}

impl<'a> Board<'a> {
    /// Names the dice after the letters of one word.
    pub(super) fn new(puzzle: &'a Puzzle, word: usize) -> Self {
        let partners = |letter: usize| {
            puzzle.words.iter().filter(|word| word.set >> letter & 1 == 1).fold(0, |all, word| all | word.set)
                & !(1 << letter)
        };
        let letters = 0..puzzle.alphabet.len();
        let mut board = Self {
            puzzle,
            dice: vec![0; puzzle.dice],
            partners: letters.clone().map(partners).collect(),
            ruled_out: vec![0; letters.len()],
            open: puzzle.letters(),
            depth: 0,
            steps: Vec::new(),
        };
        let count = board.open.count_ones() as usize;
        let faces = puzzle.dice * puzzle.capacity();
        if let Some(word) = puzzle.words.iter().position(|word| word.repeats_a_letter()) {
            board.note(
                format!("{} needs one face twice, which is impossible.", puzzle.words[word].text),
                &[word],
                Claim::Contradiction,
                Difficulty::Easy,
            );
        } else if count > faces {
            board.note(
                format!("There are {count} letters, and only {faces} faces."),
                &[],
                Claim::Contradiction,
                Difficulty::Easy,
            );
        } else {
            let places: Vec<(usize, usize)> = puzzle.words[word].letters.iter().copied().zip(0..).collect();
            for &(letter, die) in &places {
                board.put(1 << letter, die);
            }
            let names = listed(
                places.iter().map(|&(letter, die)| format!("{} on die {}", board.name(letter), die + 1)),
            );
            board.note(
                format!(
                    "The letters of {} are on different dice. Call them {names}.",
                    puzzle.words[word].text
                ),
                &[word],
                Claim::Assumed(places),
                Difficulty::Easy,
            );
        }
        board
    }

    pub(super) fn supposing(&self, letter: usize, die: usize) -> Self {
        let mut case = Self {
            dice: self.dice.clone(),
            partners: self.partners.clone(),
            ruled_out: self.ruled_out.clone(),
            depth: self.depth + 1,
            steps: Vec::new(),
            ..*self
        };
        case.put(1 << letter, die);
        case.note(
            format!("Suppose that {} is on die {}.", self.name(letter), die + 1),
            &[],
            Claim::Assumed(vec![(letter, die)]),
            Difficulty::Hard,
        );
        case
    }

    pub(super) fn name(&self, letter: usize) -> char {
        self.puzzle.alphabet[letter]
    }

    pub(super) fn names(&self, letters: Letters) -> String {
        listed(members(letters).map(|letter| self.name(letter)))
    }

    pub(super) fn dice_in_words(&self) -> String {
        listed(self.dice.iter().enumerate().map(|(die, &letters)| {
            format!(
                "{} on die {}",
                if letters == 0 { "nothing".to_owned() } else { self.puzzle.text(letters) },
                die + 1
            )
        }))
    }

    pub(super) fn open_letters(&self) -> impl Iterator<Item = usize> + use<> {
        members(self.open)
    }

    pub(super) fn is_contradictory(&self) -> bool {
        self.steps.last().is_some_and(|step| step.claim == Claim::Contradiction && step.depth == self.depth)
    }

    pub(super) fn room(&self, die: usize) -> usize {
        self.puzzle.capacity() - self.dice[die].count_ones() as usize
    }

    /// The dice that an open letter could still be on.
    pub(super) fn options(&self, letter: usize) -> Letters {
        let is_possible = |die: &usize| self.dice[*die] & self.partners[letter] == 0 && self.room(*die) > 0;
        (0..self.dice.len()).filter(is_possible).fold(0, |options, die| options | 1 << die)
            & !self.ruled_out[letter]
    }

    /// The dice that are still empty. Nothing tells them apart.
    pub(super) fn unnamed(&self) -> Letters {
        (0..self.dice.len()).filter(|&die| self.dice[die] == 0).fold(0, |unnamed, die| unnamed | 1 << die)
    }

    /// The options of a letter, with one standing for all unnamed dice.
    pub(super) fn cases(&self, letter: usize) -> Vec<usize> {
        let options = self.options(letter);
        let unnamed = self.unnamed();
        members(options & !unnamed).chain(members(options & unnamed).take(1)).collect()
    }

    /// A word that has both letters.
    pub(super) fn word_with(&self, letters: Letters) -> Option<usize> {
        self.puzzle.words.iter().position(|word| word.set & letters == letters)
    }

    /// Why `letter` is on none of `dice`, in words. Adds the words that show it to `words`.
    pub(super) fn why_not(&self, letter: usize, dice: Letters, words: &mut Vec<usize>) -> String {
        let mut meetings = Vec::new();
        let mut full: Letters = 0;
        let mut earlier = 0;
        for die in members(dice) {
            match members(self.dice[die] & self.partners[letter])
                .find_map(|other| Some((other, self.word_with(1 << letter | 1 << other)?)))
            {
                Some((other, word)) => {
                    meetings.push(format!(
                        "{} (die {}) in {}",
                        self.name(other),
                        die + 1,
                        self.puzzle.words[word].text
                    ));
                    words.push(word);
                }
                None if self.room(die) == 0 => full |= 1 << die,
                None => earlier |= 1 << die,
            }
        }
        let mut causes = Vec::new();
        if !meetings.is_empty() {
            causes.push(format!("{} meets {}", self.name(letter), listed(meetings)));
        }
        if full != 0 {
            let verb = if full.is_power_of_two() { "is" } else { "are" };
            causes.push(format!("{} {verb} full", dice_in_words(full, "and")));
        }
        if earlier != 0 {
            causes.push(format!("{} is not on {}", self.name(letter), dice_in_words(earlier, "or")));
        }
        causes.join(", and ")
    }

    pub(super) fn note(&mut self, text: String, words: &[usize], claim: Claim, difficulty: Difficulty) {
        let mut words = words.to_vec();
        words.sort_unstable();
        words.dedup();
        let words = words.into_iter().map(|word| self.puzzle.words[word].text.clone()).collect();
        // A sentence may start with "die" or "dice". Every other start is a capital already.
        let text = text.strip_prefix("di").map_or(text.clone(), |rest| format!("Di{rest}"));
        let solved = if claim == Claim::Solved { &self.dice[..] } else { &[] };
        let dice = solved.iter().map(|&letters| self.puzzle.text(letters)).collect();
        self.steps.push(Step { depth: self.depth, text, words, dice, claim, difficulty });
    }

    pub(super) fn place(
        &mut self,
        letters: Letters,
        die: usize,
        text: String,
        words: &[usize],
        difficulty: Difficulty,
    ) {
        self.put(letters, die);
        self.note(text, words, Claim::Among(letters, 1 << die), difficulty);
    }

    pub(super) fn rule_out(
        &mut self,
        letter: usize,
        dice: Letters,
        text: String,
        words: &[usize],
        difficulty: Difficulty,
    ) {
        self.ruled_out[letter] |= dice;
        self.note(text, words, Claim::Among(1 << letter, !dice), difficulty);
    }

    fn put(&mut self, letters: Letters, die: usize) {
        self.dice[die] |= letters;
        self.open &= !letters;
    }
}
