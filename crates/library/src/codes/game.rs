//! A game as a request names it.

use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Result, Source};
use deosil_codes::{Deduction, Game, PegRules, Tree};

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;

const DEFAULT_PEGS: usize = 4;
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
    /// The pegs' own symbols, as in `RGBYOP`, or names, as in `red,green,blue`.
    pub symbols: Option<String>,
    /// No code starts with 0, for bulls and Mastermind.
    pub no_leading_zero: bool,
    /// The possible secrets, each perhaps with a weight. For words they are by default the `guesses`, or else an
    /// English list. For pegs they are all codes.
    pub answers: Option<Input>,
    /// Further words that may be guessed.
    pub guesses: Option<Input>,
    /// Hard mode, for words: greens stay in place, and revealed letters must be used.
    pub hard: bool,
    /// Ultra-hard mode: every guess must fit all earlier clues.
    pub ultra: bool,
    /// For words: a letter with an accent matches the plain letter.
    pub fold_accents: bool,
}

impl From<GameKind> for GameChoice {
    fn from(kind: GameKind) -> Self {
        Self {
            kind,
            pegs: None,
            colours: None,
            symbols: None,
            no_leading_zero: false,
            answers: None,
            guesses: None,
            hard: false,
            ultra: false,
            fold_accents: false,
        }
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
        self.build(Game::english_words, job)
    }

    /// The same, but with no list any known word may be the secret, as in a real game.
    pub(super) fn game_for_advice(&self, job: &Job<'_>) -> Result<Game> {
        self.build(Game::known_english_words, job)
    }

    pub(super) fn is_embedded(&self) -> bool {
        self.kind == GameKind::Words && self.answers.is_none() && self.guesses.is_none()
    }

    fn build(&self, embedded: fn() -> Game, job: &Job<'_>) -> Result<Game> {
        let game = match self.kind {
            GameKind::Bulls => self.peg_game(PegRules::bulls, job)?,
            GameKind::Mastermind => self.peg_game(PegRules::mastermind, job)?,
            GameKind::Words => self.word_game(embedded, job)?,
        };
        job.allowance().hold(&format!("a game of {}", counted(game.guesses(), "code")), game.bytes())?;
        job.note_all(game.notes());
        Ok(if self.ultra { game.in_ultra_mode() } else { game })
    }

    fn peg_game(&self, usual: fn(usize) -> PegRules, job: &Job<'_>) -> Result<Game> {
        if self.hard {
            return Err(Error::new("--hard is for words")
                .with_help("with --ultra, every guess must fit all earlier clues"));
        }
        if self.guesses.is_some() || self.fold_accents {
            return Err(Error::new("--guesses and --fold-accents are for words"));
        }
        let mut rules = usual(self.pegs.unwrap_or(DEFAULT_PEGS));
        rules.colours = self.colours;
        rules.symbols = self.symbols.clone();
        rules.leading_zero = !self.no_leading_zero;
        let game = Game::of_pegs(&rules, &job.allowance())?;
        match &self.answers {
            Some(answers) => game.with_secrets(&read_list(answers, job)?, &job.allowance()),
            None => Ok(game),
        }
    }

    fn word_game(&self, embedded: fn() -> Game, job: &Job<'_>) -> Result<Game> {
        if self.pegs.or(self.colours).is_some() {
            return Err(Error::new("--pegs and --colours are for bulls and mastermind")
                .with_help("a game of words takes its length from --answers"));
        }
        if self.symbols.is_some() || self.no_leading_zero {
            return Err(Error::new("--symbols and --no-leading-zero are for bulls and mastermind"));
        }
        let lists = self.answers.iter().chain(&self.guesses);
        let lists = lists.map(|list| read_list(list, job)).collect::<Result<Vec<_>>>()?;
        let mut game = match lists.first() {
            Some(answers) => Game::words_within(answers, lists.get(1), &job.allowance())?,
            None => embedded(),
        };
        if self.fold_accents {
            game = game.with_folded_accents(&job.allowance())?;
        }
        Ok(if self.hard { game.in_hard_mode() } else { game })
    }

    /// What advice for `game` assumes of the secret, when `deduction` says what fits. For all codes of pegs, nothing.
    /// `these` is the word that points to them.
    pub(super) fn basis(&self, game: &Game, deduction: &Deduction, these: &str) -> Option<String> {
        let (listed, rarer) = (deduction.candidates.len(), deduction.unlisted.len());
        let words = match (self.is_embedded(), self.kind) {
            (true, _) if rarer == 0 => counted(listed, "common word"),
            (true, _) if listed == 0 => counted(rarer, "rarer word"),
            (true, _) => format!(
                "{} ({} common, {} rarer)",
                counted(listed + rarer, "word"),
                grouped(listed),
                grouped(rarer)
            ),
            (false, GameKind::Words) => counted(listed, "listed word"),
            _ if self.answers.is_some() => counted(listed, "listed code"),
            _ => return None,
        };
        let likelihood = match game.weight_decimals() {
            Some(_) if self.is_embedded() => ", each as likely as it is familiar",
            Some(_) => ", each as likely as its weight says",
            None => "",
        };
        if listed + if self.is_embedded() { rarer } else { 0 } == 1 {
            return Some(format!("the answer is the {words} that fits"));
        }
        Some(format!("the answer is one of {these} {words}{likelihood}"))
    }

    /// A few words that name `game`, which was loaded from this.
    pub(super) fn title(&self, game: &Game) -> String {
        let name = match self.kind {
            GameKind::Bulls => "bulls",
            GameKind::Mastermind => "mastermind",
            GameKind::Words => "words",
        };
        let mode = if self.ultra {
            " in ultra-hard mode"
        } else if self.hard {
            " in hard mode"
        } else {
            ""
        };
        format!(
            "{name}{mode} with {} secrets and {} guesses",
            grouped(game.secrets()),
            grouped(game.guesses())
        )
    }
}

fn read_list(list: &Input, job: &Job<'_>) -> Result<Source> {
    let source = job.files.read(list)?;
    job.allowance().hold(&format!("reading {}", source.name()), source.text().len())?;
    Ok(source)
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
