//! A game as a request names it.

use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Result};
use deosil_codes::{Game, Tree};

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;

const DEFAULT_PEGS: usize = 4;
const DEFAULT_DIGITS: usize = 10;
const DEFAULT_COLOURS: usize = 6;
/// A game of a tree and each of its guesses, with the copy that is made to follow the clues.
const BYTES_A_GAME: usize = 112;
const BYTES_A_GUESS: usize = 8;

/// The rules of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameKind {
    /// Bulls and Cows: different symbols from 0.
    Bulls,
    /// Symbols from 1, which may repeat.
    Mastermind,
    /// Wordle's rules.
    Words,
}

/// A game, and its size or its lists.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameChoice {
    /// The rules.
    pub kind: GameKind,
    /// The length of a code, for bulls and Mastermind. By default it is 4.
    pub pegs: Option<usize>,
    /// The number of symbols. By default it is 10 for bulls, and 6 for Mastermind.
    pub colours: Option<usize>,
    /// The possible secrets, for words. By default they are the `guesses`, or else an English list.
    pub answers: Option<Input>,
    /// Further words that may be guessed.
    pub guesses: Option<Input>,
    /// Hard mode, for words: greens stay in place, and revealed letters must be used.
    pub hard: bool,
}

impl From<GameKind> for GameChoice {
    fn from(kind: GameKind) -> Self {
        Self { kind, pegs: None, colours: None, answers: None, guesses: None, hard: false }
    }
}

impl GameChoice {
    /// The game, as the engine takes it.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if a list cannot be read, `Limit` if the game is too large, and `Invalid` for a fault in a
    /// list or a field that is for another kind of game.
    pub fn load(&self, context: &Context) -> Result<Game> {
        self.game(&Job::new(context))
    }

    pub(super) fn game(&self, job: &Job<'_>) -> Result<Game> {
        let game = self.build(job)?;
        job.allowance().hold(&format!("a game of {}", counted(game.guesses(), "code")), game.bytes())?;
        Ok(game)
    }

    fn build(&self, job: &Job<'_>) -> Result<Game> {
        let is_words = self.kind == GameKind::Words;
        if is_words && self.pegs.or(self.colours).is_some() {
            return Err(Error::new("--pegs and --colours are for bulls and mastermind")
                .with_help("a game of words takes its length from --answers"));
        }
        if !is_words && (self.hard || self.answers.is_some() || self.guesses.is_some()) {
            return Err(Error::new("--answers, --guesses and --hard are for words"));
        }
        let pegs = self.pegs.unwrap_or(DEFAULT_PEGS);
        let allowance = &job.allowance();
        match self.kind {
            GameKind::Bulls => Game::bulls_within(pegs, self.colours.unwrap_or(DEFAULT_DIGITS), allowance),
            GameKind::Mastermind => {
                Game::mastermind_within(pegs, self.colours.unwrap_or(DEFAULT_COLOURS), allowance)
            }
            GameKind::Words => self.word_game(job),
        }
    }

    fn word_game(&self, job: &Job<'_>) -> Result<Game> {
        let lists = self.answers.iter().chain(&self.guesses);
        let allowance = job.allowance();
        let read = |list| {
            let source = job.files.read(list)?;
            allowance.hold(&format!("reading {}", source.name()), source.text().len())?;
            Ok(source)
        };
        let lists = lists.map(read).collect::<Result<Vec<_>>>()?;
        let game = match lists.first() {
            Some(answers) => Game::words_within(answers, lists.get(1), &allowance)?,
            None => Game::english_words(),
        };
        Ok(if self.hard { game.in_hard_mode() } else { game })
    }

    /// A few words that name `game`, which was loaded from this.
    pub(super) fn title(&self, game: &Game) -> String {
        let name = match self.kind {
            GameKind::Bulls => "bulls",
            GameKind::Mastermind => "mastermind",
            GameKind::Words => "words",
        };
        let mode = if self.hard { " in hard mode" } else { "" };
        format!(
            "{name}{mode} with {} secrets and {} guesses",
            grouped(game.secrets()),
            grouped(game.guesses())
        )
    }
}

pub(super) fn read_tree(game: &Game, tree: Option<&Input>, job: &Job<'_>) -> Result<Option<Tree>> {
    let Some(tree) = tree else { return Ok(None) };
    let allowance = job.allowance();
    let tree = deosil_codes::check_within(game, &job.files.read(tree)?, &allowance)?;
    let bytes = game.secrets() * BYTES_A_GAME + tree.total() as usize * BYTES_A_GUESS;
    allowance.hold("keeping the tree", bytes)?;
    Ok(Some(tree))
}

/// Keeps room for so many `lists` of so many candidates.
pub(super) fn hold_candidates(game: &Game, count: usize, lists: usize, job: &Job<'_>) -> Result<()> {
    job.allowance()
        .hold(&format!("listing {}", counted(count, "candidate")), lists * count * game.bytes_a_text())
}
