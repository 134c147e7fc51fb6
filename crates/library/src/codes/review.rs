//! `codes review`: a player's guesses, each beside the best one there.

use std::time::Duration;

use deosil_base::wording::{grouped, quoted};
use deosil_base::{Error, Result, Status};
use deosil_codes::{Advice, AdviceOptions, Clue, Game, Rule, advise_with, deduce};
use serde::Serialize;

use super::game::{GameChoice, hold_candidates};
use super::next_guess::patience;
use crate::context::Context;
use crate::job::Job;
use crate::report::{Outcome, Report};

/// A poor guess leaves larger classes than the best, so its proof gets so many times as long.
const PATIENCE_FOR_OWN_GUESS: u32 = 3;
/// The first guess is the slowest to play out, and a review is not in the hurry of a game.
const PATIENCE_FOR_OPENER: u32 = 3;

/// Reviews a game that was played elsewhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewRequest {
    /// The game.
    pub game: GameChoice,
    /// The guesses, in order. One may come with its reply, as a clue.
    pub guesses: Vec<String>,
    /// The secret. By default it is the last guess.
    pub secret: Option<String>,
    /// The guesses that the game allowed.
    pub max_guesses: Option<usize>,
}

/// The answer to a [`ReviewRequest`].
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewReport {
    /// `Exact` if every row is proved, and otherwise `Found`.
    pub status: Status,
    /// The secret.
    pub secret: String,
    /// What the averages assume of the secret, unless it is any code.
    pub basis: Option<String>,
    /// A row for each guess.
    pub review: Vec<ReviewedGuess>,
}

/// One guess of a finished game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedGuess {
    /// The player's guess.
    pub guess: String,
    /// Its reply.
    pub reply: String,
    /// The listed answers that fit after it.
    pub left: usize,
    /// The other known words that do.
    pub unlisted_left: usize,
    /// The guesses to go on average, itself included. `None` if it is in no list, or there was no time to play it out.
    pub expected: Option<f64>,
    /// With a limit on the guesses, its chance to win in time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_chance: Option<f64>,
    /// The best guess that is known there.
    pub best: String,
    /// The same average for that one.
    pub best_expected: Option<f64>,
    /// The same chance for that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_win_chance: Option<f64>,
    /// Whether the averages that it has are proved least.
    pub proved: bool,
}

impl ReviewRequest {
    /// Reviews these guesses, of which the last was the secret.
    pub fn new(game: impl Into<GameChoice>, guesses: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let guesses = guesses.into_iter().map(Into::into).collect();
        Self { game: game.into(), guesses, secret: None, max_guesses: None }
    }

    /// Works it out. Each guess, and the best one beside it, has the time of a [`SolveRequest`](super::SolveRequest).
    ///
    /// # Errors
    ///
    /// Those of [`GameChoice::load`], and `Invalid` if there is no guess, one is no code, breaks hard mode or comes
    /// after the win, or the secret is none of this game.
    pub fn run(&self, context: &Context) -> Result<ReviewReport> {
        let mut job = Job::new(context);
        let game = self.game.game_for_advice(&job)?;
        hold_candidates(&game, game.secrets(), 2, &job)?;
        // A guess may come with its reply, as `solve` takes it.
        let as_guess = |text: &String| text.split_once('=').map_or(&text[..], |(guess, _)| guess).to_owned();
        let guesses = game.guesses_in(&self.guesses.iter().map(as_guess).collect::<Vec<String>>());
        let last = guesses.last().ok_or_else(|| Error::new("there is no guess to review"))?;
        let secret = self.secret.as_ref().unwrap_or(last);
        let explained = |error: Error| match self.secret {
            Some(_) => error,
            None => error.with_help("the last guess is taken for the secret, unless --secret names it"),
        };
        let secret = game.replay(&[], secret, secret).map_err(explained)?;
        let mut clues: Vec<Clue> = Vec::new();
        for guess in &guesses {
            if clues.last().is_some_and(Clue::is_win) {
                return Err(Error::new(format!("{} comes after the win", quoted(guess))));
            }
            clues.push(game.replay(&clues, guess, secret.guess())?);
        }
        for text in self.guesses.iter().filter(|text| text.contains('=')) {
            let given = game.clue(text)?;
            let own = game.replay(&[], given.guess(), secret.guess())?;
            if own != given {
                let error =
                    Error::new(format!("the secret {} gives {own}, and not {given}", quoted(secret.guess())));
                return Err(explained(error));
            }
        }
        let review = review(&game, &clues, self.max_guesses, &mut job)?;
        Ok(ReviewReport {
            status: if review.iter().all(|row| row.proved) { Status::Exact } else { Status::Found },
            secret: secret.guess().to_owned(),
            basis: self.game.basis(&game, &deduce(&game, &[])?, "the"),
            review,
        })
    }
}

impl Report for ReviewReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    fn styled_text(&self) -> String {
        let basis = self.basis.as_ref().map(|basis| format!("The averages hold if {basis}.\n"));
        format!("The secret was {}.\n{}{}", self.secret, basis.unwrap_or_default(), review_text(&self.review))
    }
}

pub(super) fn review(
    game: &Game,
    clues: &[Clue],
    max_guesses: Option<usize>,
    job: &mut Job<'_>,
) -> Result<Vec<ReviewedGuess>> {
    let mut review = Vec::new();
    for (made, clue) in clues.iter().enumerate() {
        let is_opener = made == 0 && job.time.is_none();
        let mut options = AdviceOptions::new(patience(job) * if is_opener { PATIENCE_FOR_OPENER } else { 1 });
        options.max_guesses = max_guesses;
        job.restart_clock();
        let Some(best) = advise_with(game, &clues[..made], &options, &job.budget())? else { break };
        // Both are played out by one rule, or they could not be compared.
        options.patience = match best.rule {
            Some(Rule::Total) => PATIENCE_FOR_OWN_GUESS * options.patience,
            Some(Rule::Lookahead) => options.patience,
            _ => Duration::ZERO,
        };
        options.guess = Some(clue.guess());
        job.restart_clock();
        let own = match clue.guess() {
            guess if guess == best.guess => Some(best.clone()),
            guess if game.is_guess(guess) => advise_with(game, &clues[..made], &options, &job.budget())?,
            guess => {
                job.note(&format!("{} is in no list, so it was not played out", quoted(guess)));
                None
            }
        };
        // A player can beat a guess that is not proved best.
        let is_better = |own: &&Advice| {
            own.expected.is_some()
                && best.expected.is_some()
                && cost(own.win_chance, own.expected) < cost(best.win_chance, best.expected)
        };
        let best = own.as_ref().filter(is_better).unwrap_or(&best);
        let left = deduce(game, &clues[..=made])?;
        review.push(ReviewedGuess {
            guess: clue.guess().to_owned(),
            reply: clue.reply().to_owned(),
            left: left.candidates.len(),
            unlisted_left: left.unlisted.len(),
            expected: own.as_ref().and_then(|own| own.expected),
            win_chance: own.as_ref().and_then(|own| own.win_chance),
            best: best.guess.clone(),
            best_expected: best.expected,
            best_win_chance: best.win_chance,
            proved: own.as_ref().is_none_or(is_proved) && is_proved(best),
        });
    }
    Ok(review)
}

/// Less is better: first the games that are lost, and then the guesses.
fn cost(win_chance: Option<f64>, expected: Option<f64>) -> (f64, Option<f64>) {
    (1.0 - win_chance.unwrap_or(1.0), expected)
}

fn is_proved(advice: &Advice) -> bool {
    advice.rule == Some(Rule::Total)
}

pub(super) fn review_text(review: &[ReviewedGuess]) -> String {
    if review.is_empty() {
        return String::new();
    }
    let prospect = |expected: Option<f64>, win_chance: Option<f64>| {
        let mean = expected.map_or("?".to_owned(), |expected| format!("{expected:.3}"));
        match win_chance.filter(|&chance| chance < 1.0) {
            Some(chance) => format!("{mean}, wins {}", super::next_guess::percent(chance)),
            None => mean,
        }
    };
    let mut rows = vec![["", "guess", "reply", "left", "to go", "best"].map(str::to_owned)];
    for (number, row) in (1..).zip(review) {
        let are_known = row.expected.is_some() && row.best_expected.is_some();
        let is_as_good = row.guess == row.best
            || (are_known
                && cost(row.win_chance, row.expected) <= cost(row.best_win_chance, row.best_expected));
        let best = match (is_as_good, row.proved) {
            (true, true) => "none is better".to_owned(),
            (true, false) => "none better was found".to_owned(),
            (false, proved) => {
                let doubt = if proved { "" } else { " (not proved)" };
                format!("{}: {}{doubt}", row.best, prospect(row.best_expected, row.best_win_chance))
            }
        };
        let others =
            if row.unlisted_left > 0 { format!(" + {}", grouped(row.unlisted_left)) } else { String::new() };
        let (left, own) = (grouped(row.left) + &others, prospect(row.expected, row.win_chance));
        rows.push([number.to_string(), row.guess.clone(), row.reply.clone(), left, own, best]);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 6]| {
        let cells: Vec<String> =
            (0..row.len()).map(|column| format!("{:<1$}", row[column], width(column))).collect();
        cells.join("  ").trim_end().to_owned() + "\n"
    };
    let is_known = |row: &ReviewedGuess| row.expected.is_some() && row.best_expected.is_some();
    let unknown = if review.iter().all(is_known) {
        ""
    } else {
        "A ? was not played out: it is in no list, or needs more --time.\n"
    };
    let others = if review.iter().any(|row| row.unlisted_left > 0) {
        "After a + come the known words that fit and are not listed answers.\n"
    } else {
        ""
    };
    format!(
        "\n{}\nTo go are the guesses on average from that one on, with the best play after it.\n{others}{unknown}",
        rows.iter().map(line).collect::<String>()
    )
}
