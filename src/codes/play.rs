//! `deosil codes play`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Result, Status};
use deosil_codes::{Advice, Clue, Game, Rule, Tree, advise, assess, deduce};
use serde_json::{Value, json};

use super::game::{Choice, read_tree};
use super::solve::{contradiction, patience, recommendation, some_of};
use crate::failure::Outcome;
use crate::json::with_status;
use crate::run::Run;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Side {
    /// You guess the program's secret
    Breaker,
    /// The program guesses your secret, and you reply
    Maker,
}

#[derive(Args)]
pub(crate) struct Play {
    #[command(flatten)]
    game: Choice,
    /// Your side
    #[arg(long = "as", value_enum, ignore_case = true, default_value = "breaker")]
    side: Side,
    /// The secret. As the maker, you then just watch [default: a random one]
    #[arg(long, value_name = "CODE")]
    secret: Option<String>,
    /// Take the program's guesses and hints from a saved strategy
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
}

struct Table<'a> {
    game: Game,
    tree: Option<Tree>,
    clues: Vec<Clue>,
    run: &'a mut Run,
}

/// What the player typed. A word of the lists can be `undo` too, so that needs a slash to be a command.
enum Typed {
    Undo,
    Hint,
    Quit,
    Other(String),
}

impl Play {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let game = self.game.load()?;
        self.secret.iter().try_for_each(|secret| game.play(&[], secret, secret).map(drop))?;
        let secret =
            self.secret.or_else(|| (self.side == Side::Breaker).then(|| game.random_secret(run.seed())));
        let mut table = Table { tree: read_tree(&game, self.tree.as_deref())?, game, clues: Vec::new(), run };
        let replies = if self.game.is_words() {
            "g, y or b for each letter: right place, elsewhere or absent"
        } else {
            "two numbers: the symbols in the right place, and those elsewhere"
        };
        let mut review = Vec::new();
        match (self.side, &secret) {
            (Side::Breaker, Some(secret)) => {
                table.say(&format!("Find my secret, one of {}. A reply is {replies}.\nType a guess, or /hint, /undo or /quit.\n", grouped(table.game.secrets())))?;
                table.as_breaker(secret)?;
                review = table.review()?;
            }
            _ => {
                table.say(&if secret.is_none() {
                    format!("Think of a secret. Reply with {replies}. You can /undo or /quit.\n")
                } else {
                    String::new()
                })?;
                table.as_maker(secret.as_deref())?;
            }
        }
        let (is_won, clues): (bool, Vec<String>) =
            (table.is_won(), table.clues.iter().map(Clue::to_string).collect());
        let rows: Vec<Value> = review.iter().map(|(own, best)| json!({"guess": own.guess, "expected": own.expected, "best": best.guess, "best_expected": best.expected, "proved": is_proved(own, best)})).collect();
        let fields = json!({"won": is_won, "clues": clues, "secret": secret, "review": rows});
        table.run.answer(Status::Exact, || with_status(Status::Exact, fields), || review_text(&review))
    }
}

impl Table<'_> {
    /// With `--json`, the talk goes to standard error.
    fn say(&self, text: &str) -> Outcome {
        if self.run.flags.json { self.run.print_aside(text) } else { self.run.print(text) }
    }

    fn is_won(&self) -> bool {
        self.clues.last().is_some_and(Clue::is_win)
    }

    fn ask(&mut self, prompt: &str) -> Outcome<Typed> {
        self.say(prompt)?;
        let Some(line) = self.run.read_line()? else { return self.say("\n").map(|()| Typed::Quit) };
        let is_code = self.game.play(&[], &line, &self.game.random_secret(0)).is_ok();
        Ok(match line.trim_start_matches('/').to_lowercase().as_str() {
            _ if is_code => Typed::Other(line),
            "undo" => Typed::Undo,
            "hint" | "?" => Typed::Hint,
            "quit" | "exit" => Typed::Quit,
            _ => Typed::Other(line),
        })
    }

    fn advice(&mut self, clues: usize) -> Result<Option<Advice>> {
        self.run.restart_clock();
        advise(&self.game, &self.clues[..clues], self.tree.as_ref(), patience(self.run), &self.run.budget())
    }

    fn undo(&mut self) -> Outcome {
        let undone = self.clues.pop();
        self.say(
            &undone
                .map_or("There is nothing to take back.\n".to_owned(), |clue| format!("Took back {clue}.\n")),
        )
    }

    fn take(&mut self, clue: Result<Clue>) -> Outcome {
        let checked = clue.and_then(|clue| {
            deduce(&self.game, &[&self.clues[..], std::slice::from_ref(&clue)].concat()).map(|_| clue)
        });
        checked
            .map(|clue| self.clues.push(clue))
            .or_else(|error: Error| self.say(&format!("Not taken: {error}.\n")))
    }

    fn as_breaker(&mut self, secret: &str) -> Outcome {
        while !self.is_won() {
            let before = self.clues.len();
            match self.ask(&format!("Guess {}: ", before + 1))? {
                Typed::Quit => return self.say(&format!("The secret was {secret}.\n")),
                Typed::Undo => self.undo()?,
                Typed::Hint => {
                    let (left, advice) = (deduce(&self.game, &self.clues)?.candidates, self.advice(before)?);
                    self.say(&format!(
                        "Left: {}\n{}",
                        some_of(&left, 10),
                        advice.as_ref().map(recommendation).unwrap_or_default()
                    ))?;
                }
                Typed::Other(guess) => self.take(self.game.play(&self.clues, &guess, secret))?,
            }
            if let Some(clue) = self.clues.get(before).filter(|clue| !clue.is_win()) {
                self.say(&format!(
                    "{clue}, which leaves {}\n",
                    counted(deduce(&self.game, &self.clues)?.candidates.len(), "candidate")
                ))?;
            }
        }
        self.say(&format!("Right, at guess {}.\n", self.clues.len()))
    }

    fn as_maker(&mut self, secret: Option<&str>) -> Outcome {
        // Kept so that a mistyped reply, or an undo, meets the same guess again.
        let mut guesses: Vec<Option<String>> = Vec::new();
        loop {
            let made = self.clues.len();
            guesses.truncate(made + 1);
            if guesses.len() == made {
                guesses.push(self.advice(made)?.map(|advice| advice.guess));
            }
            let Some(guess) = guesses[made].clone() else {
                self.say(&format!(
                    "Nothing fits: {}",
                    contradiction(&deduce(&self.game, &self.clues)?, &self.clues)
                ))?;
                self.undo()?;
                continue;
            };
            if self.is_won() {
                return self.say(&format!("Found it at guess {made}.\n"));
            }
            let prompt = format!("Guess {} is {guess}. Reply: ", made + 1);
            if let Some(secret) = secret {
                self.clues.push(self.game.play(&self.clues, &guess, secret)?);
                self.say(&format!("{prompt}{}\n", self.clues[made].reply()))?;
                continue;
            }
            match self.ask(&prompt)? {
                Typed::Quit => return Ok(()),
                Typed::Undo => self.undo()?,
                Typed::Hint => self.say("Compare the guess with your secret.\n")?,
                Typed::Other(reply) => self.take(self.game.clue(&format!("{guess}={reply}")))?,
            }
        }
    }

    /// Each of the player's guesses, beside the best one there.
    fn review(&mut self) -> Result<Vec<(Advice, Advice)>> {
        let mut review = Vec::new();
        self.tree = None;
        for made in 0..self.clues.len() {
            let Some(best) = self.advice(made)? else { break };
            self.run.restart_clock();
            // Both are played out by one rule, or they could not be compared.
            let patience = if best.rule == Some(Rule::Total) {
                3 * patience(self.run)
            } else {
                std::time::Duration::ZERO
            };
            let own = assess(
                &self.game,
                &self.clues[..made],
                self.clues[made].guess(),
                patience,
                &self.run.budget(),
            )?;
            // A player can beat a greedy rule.
            let best = if own.expected.zip(best.expected).is_some_and(|(own, best)| own < best) {
                own.clone()
            } else {
                best
            };
            review.push((own, best));
        }
        Ok(review)
    }
}

fn is_proved(own: &Advice, best: &Advice) -> bool {
    own.rule == Some(Rule::Total) && best.rule == Some(Rule::Total)
}

fn review_text(review: &[(Advice, Advice)]) -> String {
    let mean = |advice: &Advice| advice.expected.map_or("?".to_owned(), |expected| format!("{expected:.3}"));
    let row = |(at, (own, best)): (usize, &(Advice, Advice))| {
        let verdict = match own.expected.zip(best.expected) {
            Some((own, best)) if own <= best => "none better".to_owned(),
            _ => format!("{} gives {}", best.guess, mean(best)),
        };
        format!(
            "{:>3}  {}  {}  {verdict}{}\n",
            at + 1,
            own.guess,
            mean(own),
            if is_proved(own, best) { "" } else { ", by a greedy rule" }
        )
    };
    let rows: String = review.iter().enumerate().map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\nThe guesses to go on average, after each of yours and with it:\n{rows}")
    }
}
