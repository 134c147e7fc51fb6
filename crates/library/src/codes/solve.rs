//! `codes solve`.

use std::time::Duration;

use deosil_base::wording::counted;
use deosil_base::{Result, Status, Stop, Stopwatch};
use deosil_codes::{AdviceOptions, Clue, Deduction, advise_with, deduce_within};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::contradiction::Contradiction;
use super::game::{GameChoice, GameKind, hold_candidates, read_tree};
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
    /// The guesses of the whole game. The advice first wins as often as it can, and then soonest.
    pub max_guesses: Option<usize>,
}

/// The answer to a [`SolveRequest`].
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// `Exact` if the guess is proved best, `Found` if it is not, and `Impossible` if nothing fits.
    pub status: Status,
    /// The number of listed answers that fit. It is always exact.
    #[serde_as(as = "DisplayFromStr")]
    pub count: usize,
    /// The first of them, or all if that was asked for. The likeliest come first.
    pub candidates: Vec<String>,
    /// All other known words that fit, the likeliest first. With the embedded list, the advice weighs them too.
    /// It is `None` for pegs, and where the `contradiction` has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<Vec<String>>,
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
    #[serde(skip)]
    is_embedded: bool,
    #[serde(skip)]
    has_list: bool,
}

impl SolveRequest {
    /// Asks what follows from these clues.
    pub fn new(game: impl Into<GameChoice>, clues: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            game: game.into(),
            clues: clues.into_iter().map(Into::into).collect(),
            all: false,
            tree: None,
            max_guesses: None,
        }
    }

    /// Works it out. The best guess is sought for a second, or for most of the context's time.
    ///
    /// # Errors
    ///
    /// Those of [`GameChoice::load`], the same for the tree, and `Invalid` for a clue that is not one of this game.
    pub fn run(&self, context: &Context) -> Result<SolveReport> {
        let mut job = Job::new(context);
        let game = self.game.game_for_advice(&job)?;
        let clues = self.clues.iter().map(|clue| game.clue(clue)).collect::<Result<Vec<Clue>>>()?;
        let tree = read_tree(&game, self.tree.as_ref(), &job)?;
        let clock = Stopwatch::start();
        let mut deduction = deduce_within(&game, &clues, &job.allowance())?;
        let listing = clock.elapsed();
        let count = deduction.candidates.len();
        let basis = self.game.basis(&game, &deduction, "these");
        if !self.all {
            deduction.candidates.truncate(SHOWN);
            deduction.candidates.shrink_to_fit();
        }
        hold_candidates(&game, count, if self.all { LISTS_FOR_ALL } else { 1 }, &job)?;
        hold_candidates(&game, deduction.unlisted.len(), LISTS_FOR_ALL, &job)?;
        let mut report = SolveReport {
            status: Status::Impossible,
            count,
            candidates: Vec::new(),
            unlisted: None,
            guess: None,
            contradiction: None,
            stop: None,
            lists_all: self.all,
            is_embedded: self.game.is_embedded(),
            has_list: basis.is_some(),
        };
        // After its search, the advice lists the candidates again by class, which takes about as long.
        let budget = job.budget();
        let budget =
            budget.clone().within(budget.time_left().unwrap_or(Duration::MAX).saturating_sub(listing));
        let mut options =
            AdviceOptions::new(patience(&job).min(budget.time_left().unwrap_or(Duration::MAX) / 8 * 7));
        options.tree = tree.as_ref();
        options.max_guesses = self.max_guesses;
        let Some(advice) = advise_with(&game, &clues, &options, &budget)? else {
            report.contradiction = Some(Contradiction::new(deduction, &clues, &self.game));
            return Ok(report);
        };
        if !clues.iter().any(Clue::is_win) {
            if let Some(most) = self.max_guesses.filter(|&most| most <= clues.len()) {
                job.note(&format!("all {most} guesses are used, so the advice is for a game that goes on"));
            }
            if tree.is_some() && advice.rule.is_some() {
                job.note("these guesses are not the tree's, or it does not win in time, so the next one was worked out afresh");
            }
        }
        report.stop = advice.stop;
        let guess = NextGuess::new(advice, basis);
        report.status = if guess.is_proved() { Status::Exact } else { Status::Found };
        report.guess = Some(guess);
        let Deduction { candidates, unlisted, .. } = deduction;
        report.candidates = candidates;
        report.unlisted = (self.game.kind == GameKind::Words).then_some(unlisted);
        Ok(report)
    }
}

impl SolveReport {
    fn what_fits(&self) -> String {
        let unlisted = self.unlisted.as_deref().unwrap_or_default();
        let fit = |count: usize, noun: &str| {
            format!("{} {}", counted(count, noun), if count == 1 { "fits" } else { "fit" })
        };
        let noun = if self.is_embedded { "common word" } else { "candidate" };
        let listed = match (&self.candidates[..], self.only_candidate()) {
            (_, Some(only)) if self.is_embedded => {
                return format!("Only {only} fits, of the words that deosil knows.\n");
            }
            (_, Some(only)) if self.has_list => format!("Only {only} fits, of the listed answers.\n"),
            (_, Some(only)) => format!("Only {only} fits.\n"),
            ([], None) => "No common word fits.\n".to_owned(),
            (shown, None) => {
                format!("{}: {}\n", fit(self.count, noun), some_of(shown, usize::MAX, self.count))
            }
        };
        let others = some_of(unlisted, if self.lists_all { usize::MAX } else { SHOWN }, unlisted.len());
        match unlisted.len() {
            0 => listed,
            count if self.is_embedded => format!("{listed}{}: {others}\n", fit(count, "rarer word")),
            _ => format!("{listed}Allowed as guesses, but not listed as answers: {others}\n"),
        }
    }

    fn only_candidate(&self) -> Option<&String> {
        let rarer = self.unlisted.as_deref().filter(|_| self.is_embedded).unwrap_or_default();
        self.candidates.first().or(rarer.first()).filter(|_| self.count + rarer.len() == 1)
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
        if self.only_candidate().is_some() {
            return self.what_fits();
        }
        format!("{}\n{}{}", self.what_fits(), guess.recommendation(), guess.class_table(self.lists_all))
    }
}
