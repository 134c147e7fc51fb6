//! A player's guesses, each beside the best one there.

use std::time::Duration;

use deosil_base::Result;
use deosil_codes::{Advice, Clue, Game, Rule, advise, assess};
use serde::Serialize;

use super::next_guess::patience;
use crate::job::Job;

/// A poor guess leaves larger classes than the best, so its proof gets so many times as long.
const PATIENCE_FOR_OWN_GUESS: u32 = 3;

/// One guess of a finished game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedGuess {
    /// The player's guess.
    pub guess: String,
    /// The guesses to go on average, itself included. `None` if there was no time to play it out.
    pub expected: Option<f64>,
    /// The best guess that is known there.
    pub best: String,
    /// The same average for that one.
    pub best_expected: Option<f64>,
    /// Whether both averages are proved least, and not those of a greedy rule.
    pub proved: bool,
}

pub(super) fn review(game: &Game, clues: &[Clue], job: &mut Job<'_>) -> Result<Vec<ReviewedGuess>> {
    let mut review = Vec::new();
    for (made, clue) in clues.iter().enumerate() {
        job.restart_clock();
        let Some(best) = advise(game, &clues[..made], None, patience(job), &job.budget())? else { break };
        job.restart_clock();
        // Both are played out by one rule, or they could not be compared.
        let patience = if is_proved(&best) { PATIENCE_FOR_OWN_GUESS * patience(job) } else { Duration::ZERO };
        let own = assess(game, &clues[..made], clue.guess(), patience, &job.budget())?;
        // A player can beat a greedy rule.
        let is_own_better = own.expected.zip(best.expected).is_some_and(|(own, best)| own < best);
        let best = if is_own_better { &own } else { &best };
        review.push(ReviewedGuess {
            guess: own.guess.clone(),
            expected: own.expected,
            best: best.guess.clone(),
            best_expected: best.expected,
            proved: is_proved(&own) && is_proved(best),
        });
    }
    Ok(review)
}

fn is_proved(advice: &Advice) -> bool {
    advice.rule == Some(Rule::Total)
}

pub(super) fn review_text(review: &[ReviewedGuess]) -> String {
    if review.is_empty() {
        return String::new();
    }
    let mean = |expected: Option<f64>| expected.map_or("?".to_owned(), |expected| format!("{expected:.3}"));
    let mut text = "\nThe guesses to go on average, after each of yours and with it:\n".to_owned();
    for (number, row) in (1..).zip(review) {
        let verdict = match row.expected.zip(row.best_expected) {
            Some((own, best)) if own <= best => "none better".to_owned(),
            _ => format!("{} gives {}", row.best, mean(row.best_expected)),
        };
        let basis = if row.proved { "" } else { ", by a greedy rule" };
        text += &format!("{number:>3}  {}  {}  {verdict}{basis}\n", row.guess, mean(row.expected));
    }
    text
}
