//! `codes solve`.

use std::time::Duration;

use deosil_base::wording::counted;
use deosil_base::{Result, Status, Stop, Stopwatch};
use deosil_codes::{Clue, advise, deduce_within};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::contradiction::Contradiction;
use super::game::{GameChoice, hold_candidates, read_tree};
use super::next_guess::{NextGuess, SHOWN, patience, some_of};
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// To list them all, the candidates are kept by themselves and by class, and printed in both ways.
const LISTS_FOR_ALL: usize = 3;

/// Finds what fits the clues and the best next guess, or which clue is wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The game.
    pub game: GameChoice,
    /// Guesses and their replies: `1234=2,1` (right place, wrong place) or `salet=bygbb` (black, yellow, green).
    pub clues: Vec<String>,
    /// Lists every candidate, and not just the first 20.
    pub all: bool,
    /// A saved strategy to take the next guess from.
    pub tree: Option<Input>,
}

/// The answer to a [`SolveRequest`].
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// `Exact` if the guess is proved best, `Found` if it is not, and `Impossible` if nothing fits.
    pub status: Status,
    /// The number of secrets that fit. It is always exact.
    #[serde_as(as = "DisplayFromStr")]
    pub count: usize,
    /// The first of them, or all if that was asked for.
    pub candidates: Vec<String>,
    /// What to guess, if something fits.
    #[serde(flatten)]
    pub guess: Option<NextGuess>,
    /// Otherwise, why nothing does.
    #[serde(flatten)]
    pub contradiction: Option<Contradiction>,
    /// The limit that kept the guess from being proved best.
    #[serde(skip)]
    pub stop: Option<Stop>,
    #[serde(skip)]
    lists_all: bool,
}

impl SolveRequest {
    /// Asks what follows from these clues.
    pub fn new(game: impl Into<GameChoice>, clues: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { game: game.into(), clues: clues.into_iter().map(Into::into).collect(), all: false, tree: None }
    }

    /// Works it out. The best guess is sought for a second, or for most of the context's time.
    ///
    /// # Errors
    ///
    /// Those of [`GameChoice::load`], the same for the tree, and `Invalid` for a clue that is not one of this game.
    pub fn run(&self, context: &Context) -> Result<SolveReport> {
        let mut job = Job::new(context);
        let game = self.game.game(&job)?;
        let clues = self.clues.iter().map(|clue| game.clue(clue)).collect::<Result<Vec<Clue>>>()?;
        let tree = read_tree(&game, self.tree.as_ref(), &job)?;
        let clock = Stopwatch::start();
        let mut deduction = deduce_within(&game, &clues, &job.allowance())?;
        let listing = clock.elapsed();
        let count = deduction.candidates.len();
        if !self.all {
            deduction.candidates.truncate(SHOWN);
            deduction.candidates.shrink_to_fit();
        }
        hold_candidates(&game, count, if self.all { LISTS_FOR_ALL } else { 1 }, &job)?;
        let mut report = SolveReport {
            status: Status::Impossible,
            count,
            candidates: Vec::new(),
            guess: None,
            contradiction: None,
            stop: None,
            lists_all: self.all,
        };
        // After its search, the advice lists the candidates again by class, which takes about as long.
        let budget = job.budget();
        let budget =
            budget.clone().within(budget.time_left().unwrap_or(Duration::MAX).saturating_sub(listing));
        let Some(advice) = advise(&game, &clues, tree.as_ref(), patience(&job), &budget)? else {
            report.contradiction = Some(Contradiction::new(deduction, &clues));
            return Ok(report);
        };
        if tree.is_some() && advice.rule.is_some() && !clues.iter().any(Clue::is_win) {
            job.note("these guesses are not the tree's, so the next one was worked out afresh");
        }
        report.stop = advice.stop;
        let guess = NextGuess::new(advice);
        report.status = if guess.is_proved() { Status::Exact } else { Status::Found };
        report.guess = Some(guess);
        report.candidates = deduction.candidates;
        Ok(report)
    }
}

impl Report for SolveReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let Some(guess) = &self.guess else {
            return format!(
                "Impossible: {}",
                self.contradiction.as_ref().map(Contradiction::text).unwrap_or_default()
            );
        };
        if let [only] = &self.candidates[..] {
            return format!("Only {only} fits.\n");
        }
        format!(
            "{} fit: {}\n\n{}{}",
            counted(self.count, "candidate"),
            some_of(&self.candidates, usize::MAX, self.count),
            guess.recommendation(),
            guess.class_table(self.lists_all)
        )
    }
}
