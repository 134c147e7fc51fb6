//! Solves as a person would, and writes down each step. It shares nothing with the fast solver.

mod board;
mod rules;

use std::fmt;
use std::str::FromStr;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Budget, Error, Result, Stop};

use crate::model::{Letters, Puzzle, members};
use board::Board;

/// An explanation is cut off after about so many steps. More would be too long to read.
const MAX_STEPS: usize = 300;
const MAX_WORDS: usize = 200;
/// So many words are tried for naming the dice. More may find a simpler explanation, and each takes a pass of the rules.
const MOST_STARTS: usize = 20;
/// In choosing a case to refute, each die that its letter has left counts as so many steps. More prefers refutations that
/// place a letter, and fewer prefers short ones.
const STEPS_AN_OPTION: usize = 6;

/// The hardest kind of step that an explanation needs. It prints and parses as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Difficulty {
    /// Each letter in turn has just one die left.
    Easy,
    /// It must also ask which letter a die can take, or reason about several letters at once.
    Medium,
    /// It must try cases.
    Hard,
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Difficulty {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = [Self::Easy, Self::Medium, Self::Hard]
            .into_iter()
            .find(|level| level.to_string().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            Error::new(format!("there is no difficulty {}", quoted(name)))
                .with_help("choose easy, medium or hard")
        })
    }
}

/// What a step says, in a form that tests can verify.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// Each of these letters may be taken to lie on its die: that only names the dice, or opens a case.
    Assumed(Vec<(usize, usize)>),
    /// Each of these letters lies on one of these dice.
    Among(Letters, Letters),
    Contradiction,
    Solved,
}

/// One step of a deduction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// How many suppositions it stands under.
    pub depth: usize,
    /// The step in words. Dice count from 1.
    pub text: String,
    /// The words that force it.
    pub words: Vec<String>,
    /// In a step that reaches a solution, the letters on each die, in the order that the steps number them.
    pub dice: Vec<String>,
    pub(crate) claim: Claim,
    difficulty: Difficulty,
}

/// The answer of [`explain`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The hardest of them.
    pub difficulty: Difficulty,
    /// Whether they reach every solution, or show that there is none. It is also false if a stop came while they were chosen.
    pub is_complete: bool,
    /// What cut them off. It is [`Stop::Bound`] if they grew too many.
    pub stop: Option<Stop>,
}

/// Deduces the dice step by step. Cases are tried only when no rule applies.
///
/// # Errors
///
/// If the dice may share letters. Beyond 200 words, the kind is [`Limit`](deosil_base::ErrorKind::Limit).
pub fn explain(puzzle: &Puzzle, budget: &Budget) -> Result<Explanation> {
    let mut board = best_start(puzzle, budget)?;
    // A stop may have ruled out a simpler start or refutation, even if these steps reach the end.
    let stop = board.finish(MAX_STEPS, budget).and_then(|()| budget.check()).err();
    Ok(Explanation { difficulty: board.difficulty(), steps: board.steps, is_complete: stop.is_none(), stop })
}

/// The difficulty that [`explain`] gives a puzzle with a solution, without trying its cases.
pub(crate) fn difficulty(puzzle: &Puzzle, budget: &Budget) -> Result<Difficulty> {
    let board = best_start(puzzle, budget)?;
    Ok(if board.open_letters().count() > 0 { Difficulty::Hard } else { board.difficulty() })
}

/// The board as far as the rules get without cases.
fn best_start<'a>(puzzle: &'a Puzzle, budget: &Budget) -> Result<Board<'a>> {
    if puzzle.is_shared {
        return Err(Error::new("there is no explanation for dice that share letters"));
    }
    if puzzle.words.len() > MAX_WORDS {
        return Err(Error::limit(format!(
            "{} words are beyond the limit of {MAX_WORDS} for an explanation",
            puzzle.words.len()
        )));
    }
    // Any longest word can name the dice. The best is the one from which the rules get furthest most simply.
    let longest = puzzle.words.iter().map(|word| word.letters.len()).max().unwrap_or(0);
    let start = |word: usize| {
        let mut board = Board::new(puzzle, word);
        board.follow_rules(budget);
        board
    };
    let starts = (0..puzzle.words.len())
        .filter(|&word| puzzle.words[word].letters.len() == longest)
        .take(MOST_STARTS)
        .map(start);
    let best =
        starts.min_by_key(|board| (board.open_letters().count(), board.difficulty(), board.steps.len()));
    best.ok_or_else(|| Error::new("there is no word to start from"))
}

impl Board<'_> {
    fn difficulty(&self) -> Difficulty {
        self.steps.iter().map(|step| step.difficulty).max().unwrap_or(Difficulty::Easy)
    }

    fn follow_rules(&mut self, budget: &Budget) {
        while !self.is_contradictory() && budget.check().is_ok() {
            if !rules::apply_simplest(self) {
                break;
            }
        }
    }

    /// Goes on to the end, unless that takes more than `most` steps.
    fn finish(&mut self, most: usize, budget: &Budget) -> Result<(), Stop> {
        loop {
            self.follow_rules(budget);
            if self.is_contradictory() {
                return Ok(());
            }
            let Some(letter) = self.open_letters().min_by_key(|&letter| self.cases(letter).len()) else {
                let text = format!("That gives {}.", self.dice_in_words());
                self.note(text, &[], Claim::Solved, Difficulty::Easy);
                return Ok(());
            };
            if self.steps.len() >= most {
                return Err(Stop::Bound);
            }
            budget.check()?;
            if !self.refute_a_case(budget) {
                return self.finish_each_case(letter, most, budget);
            }
        }
    }

    /// Supposes in turn each die that `letter` could be on, and follows each case to its end.
    fn finish_each_case(&mut self, letter: usize, most: usize, budget: &Budget) -> Result<(), Stop> {
        for die in self.cases(letter) {
            let mut case = self.supposing(letter, die);
            let steps_left = most.saturating_sub(self.steps.len());
            let ending = if steps_left == 0 { Err(Stop::Bound) } else { case.finish(steps_left, budget) };
            self.steps.append(&mut case.steps);
            ending?;
        }
        Ok(())
    }

    /// Rules out the supposition that the rules refute most briefly, if they refute any.
    fn refute_a_case(&mut self, budget: &Budget) -> bool {
        let cases = self
            .open_letters()
            .flat_map(|letter| self.cases(letter).into_iter().map(move |die| (letter, die)));
        let tried = cases.take_while(|_| budget.check().is_ok()).map(|(letter, die)| {
            let mut case = self.supposing(letter, die);
            case.follow_rules(budget);
            (letter, die, case)
        });
        let cost = |(letter, _, case): &(usize, usize, Board<'_>)| {
            case.steps.len() + STEPS_AN_OPTION * self.options(*letter).count_ones() as usize
        };
        let Some((letter, die, mut case)) =
            tried.filter(|(.., case)| case.is_contradictory()).min_by_key(cost)
        else {
            return false;
        };
        self.steps.append(&mut case.steps);
        let refuted = if self.unnamed() >> die & 1 == 1 { self.unnamed() } else { 1 << die };
        let left = self.options(letter) & !refuted;
        if left.is_power_of_two() {
            let only = left.trailing_zeros() as usize;
            let text = format!("So {} is on die {}.", self.name(letter), only + 1);
            self.place(1 << letter, only, text, &[], Difficulty::Hard);
        } else {
            let text = format!("So {} is not on {}.", self.name(letter), dice_in_words(refuted, "or"));
            self.rule_out(letter, refuted, text, &[], Difficulty::Hard);
        }
        true
    }
}

/// "die 1", "dice 1, 2 and 3" or "die 1 or 2".
fn dice_in_words(dice: Letters, joined_by: &str) -> String {
    let noun = if dice.is_power_of_two() || joined_by == "or" { "die" } else { "dice" };
    format!("{noun} {}", listed(members(dice).map(|die| die + 1)).replace("and", joined_by))
}
