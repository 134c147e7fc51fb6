//! `codes play`.

use deosil_base::wording::{counted, grouped};
use deosil_base::{Result, Status};
use deosil_codes::{Clue, Deduction, Game, Tree, advise, deduce};
use serde::Serialize;

use super::contradiction::Contradiction;
use super::game::{GameChoice, GameKind, hold_candidates, read_tree};
use super::next_guess::{NextGuess, patience, some_of};
use super::review::{ReviewedGuess, review, review_text};
use crate::context::Context;
use crate::input::Input;
use crate::job::Job;
use crate::report::{Outcome, Report};

const CANDIDATES_IN_A_HINT: usize = 10;

/// The side that the player takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The player guesses the program's secret.
    Breaker,
    /// The program guesses the player's secret, and the player replies.
    Maker,
}

/// The person, or the program, at the other end of a game.
pub trait Player {
    /// Takes what the game says. A prompt has no line break.
    ///
    /// # Errors
    ///
    /// Any error ends the game, and is that of the request.
    fn hear(&mut self, text: &str) -> Result<()>;

    /// Gives a guess, a reply, `/hint`, `/undo` or `/quit`. `None` quits too.
    ///
    /// # Errors
    ///
    /// As for [`Player::hear`].
    fn type_line(&mut self) -> Result<Option<String>>;
}

/// Plays a game, as either side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayRequest {
    /// The game.
    pub game: GameChoice,
    /// The player's side.
    pub side: Side,
    /// The secret, in place of a random one. The maker then just watches.
    pub secret: Option<String>,
    /// A saved strategy to take the program's guesses and hints from.
    pub tree: Option<Input>,
}

/// How a game went.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayReport {
    /// Always `Exact`.
    pub status: Status,
    /// Whether the secret was found.
    pub won: bool,
    /// The guesses, with their replies.
    pub clues: Vec<String>,
    /// The secret, unless only the player knew it.
    pub secret: Option<String>,
    /// Each of a breaker's guesses, beside the best one there.
    pub review: Vec<ReviewedGuess>,
}

impl PlayRequest {
    /// A game in which the player takes `side`.
    pub fn new(game: impl Into<GameChoice>, side: Side) -> Self {
        Self { game: game.into(), side, secret: None, tree: None }
    }

    /// Plays to the end. A line that makes no sense is answered, and is no error.
    ///
    /// # Errors
    ///
    /// Those of [`GameChoice::load`], the same for the tree, `Invalid` if the secret is none of this game, and those of
    /// the player.
    pub fn run(&self, context: &Context, player: &mut dyn Player) -> Result<PlayReport> {
        let job = Job::new(context);
        let game = self.game.game_for_advice(&job)?;
        if let Some(secret) = &self.secret {
            // This refuses a code that cannot be the secret.
            game.play(&[], secret, secret)?;
        }
        let secret = match self.side {
            Side::Breaker => self.secret.clone().or_else(|| Some(game.random_secret(job.seed))),
            Side::Maker => self.secret.clone(),
        };
        let replies = match self.game.kind {
            GameKind::Words => "g, y or b for each letter: right place, elsewhere or absent",
            _ => "two numbers: the symbols in the right place, and those elsewhere",
        };
        let tree = read_tree(&game, self.tree.as_ref(), &job)?;
        // A hint and a review each keep two lists.
        hold_candidates(&game, game.secrets(), 2, &job)?;
        let mut play = Play { choice: &self.game, game, tree, clues: Vec::new(), job, player };
        let mut reviewed = Vec::new();
        match (self.side, &secret) {
            (Side::Breaker, Some(secret)) => {
                let secrets = grouped(deduce(&play.game, &[])?.candidates.len());
                play.say(&format!(
                    "Find my secret, one of {secrets}. A reply is {replies}.\nType a guess, or /hint, /undo or /quit.\n"
                ))?;
                play.against_breaker(secret)?;
                reviewed = review(&play.game, &play.clues, None, &mut play.job)?;
            }
            (Side::Maker, Some(secret)) => play.against_maker(Some(secret))?,
            (_, None) => {
                play.say(&format!("Think of a secret. Reply with {replies}. You can /undo or /quit.\n"))?;
                play.against_maker(None)?;
            }
        }
        let clues = play.clues.iter().map(Clue::to_string).collect();
        Ok(PlayReport { status: Status::Exact, won: play.is_won(), clues, secret, review: reviewed })
    }
}

impl Report for PlayReport {
    fn outcome(&self) -> Outcome {
        self.status.into()
    }

    /// The review. The player has heard the rest.
    fn styled_text(&self) -> String {
        review_text(&self.review)
    }
}

/// A game in progress.
struct Play<'a> {
    choice: &'a GameChoice,
    game: Game,
    tree: Option<Tree>,
    clues: Vec<Clue>,
    job: Job<'a>,
    player: &'a mut dyn Player,
}

/// What the player typed. A word of the lists can be `undo` too, so that needs a slash to be a command.
enum Typed {
    Undo,
    Hint,
    Quit,
    Other(String),
}

impl Play<'_> {
    fn say(&mut self, text: &str) -> Result<()> {
        self.player.hear(text)
    }

    fn is_won(&self) -> bool {
        self.clues.last().is_some_and(Clue::is_win)
    }

    /// The next line that holds something, or `None` at the end or once the host cancels.
    fn read_line(&mut self) -> Result<Option<String>> {
        while !self.job.is_cancelled() {
            let Some(line) = self.player.type_line()? else { break };
            if !line.trim().is_empty() {
                return Ok(Some(line.trim().to_owned()));
            }
        }
        Ok(None)
    }

    fn ask(&mut self, prompt: &str) -> Result<Typed> {
        self.say(prompt)?;
        let Some(line) = self.read_line()? else {
            self.say("\n")?;
            return Ok(Typed::Quit);
        };
        let is_code = self.game.is_guess(&line);
        Ok(match line.trim_start_matches('/').to_lowercase().as_str() {
            _ if is_code => Typed::Other(line),
            "undo" => Typed::Undo,
            "hint" | "?" => Typed::Hint,
            "quit" | "exit" => Typed::Quit,
            _ => Typed::Other(line),
        })
    }

    /// `None` if nothing fits the clues.
    fn next_guess(&mut self) -> Result<Option<NextGuess>> {
        self.job.restart_clock();
        let budget = self.job.budget();
        let advice = advise(&self.game, &self.clues, self.tree.as_ref(), patience(&self.job), &budget)?;
        let basis = self.choice.basis(&self.game, &deduce(&self.game, &self.clues)?, "these");
        Ok(advice.map(|advice| NextGuess::new(advice, basis)))
    }

    fn undo(&mut self) -> Result<()> {
        match self.clues.pop() {
            Some(clue) => self.say(&format!("Took back {clue}.\n")),
            None => self.say("There is nothing to take back.\n"),
        }
    }

    /// Adds the clue, or tells the player why it cannot be one.
    fn take(&mut self, clue: Result<Clue>) -> Result<()> {
        let longer = clue.and_then(|clue| {
            let mut clues = self.clues.clone();
            clues.push(clue);
            deduce(&self.game, &clues)?;
            Ok(clues)
        });
        match longer {
            Ok(clues) => self.clues = clues,
            Err(error) => self.say(&format!("Not taken: {error}.\n"))?,
        }
        Ok(())
    }

    fn hint(&mut self) -> Result<()> {
        let Deduction { candidates: mut left, unlisted, .. } = deduce(&self.game, &self.clues)?;
        if self.choice.is_embedded() {
            left.extend(unlisted.iter().map(|word| format!("({word})")));
        }
        let advice = self.next_guess()?.map(|guess| guess.recommendation()).unwrap_or_default();
        self.say(&format!("Left: {}\n{advice}", some_of(&left, CANDIDATES_IN_A_HINT, left.len())))
    }

    fn against_breaker(&mut self, secret: &str) -> Result<()> {
        while !self.is_won() {
            let before = self.clues.len();
            match self.ask(&format!("Guess {}: ", before + 1))? {
                Typed::Quit => return self.say(&format!("The secret was {secret}.\n")),
                Typed::Undo => self.undo()?,
                Typed::Hint => self.hint()?,
                Typed::Other(guess) => self.take(self.game.play(&self.clues, &guess, secret))?,
            }
            if let Some(clue) = self.clues.get(before).filter(|clue| !clue.is_win()) {
                let left = deduce(&self.game, &self.clues)?.candidates.len();
                self.say(&format!("{clue}, which leaves {}\n", counted(left, "candidate")))?;
            }
        }
        self.say(&format!("Right, at guess {}.\n", self.clues.len()))
    }

    /// With a secret, the program gives the replies too.
    fn against_maker(&mut self, secret: Option<&str>) -> Result<()> {
        // Kept so that a mistyped reply, or an undo, meets the same guess again.
        let mut guesses: Vec<Option<String>> = Vec::new();
        loop {
            let made = self.clues.len();
            guesses.truncate(made + 1);
            if guesses.len() == made {
                guesses.push(self.next_guess()?.map(|guess| guess.next));
            }
            let Some(guess) = guesses[made].clone() else {
                let contradiction =
                    Contradiction::new(deduce(&self.game, &self.clues)?, &self.clues, self.choice);
                self.say(&format!("Nothing fits: {}", contradiction.text()))?;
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
}
