//! The arguments that name a game.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use deosil_base::wording::grouped;
use deosil_base::{Error, Result};
use deosil_codes::{Game, Tree};

use crate::files;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Name {
    /// Bulls and Cows: different symbols from 0
    Bulls,
    /// Symbols from 1, which may repeat
    Mastermind,
    /// Wordle's rules
    #[value(alias = "wordle")]
    Words,
}

#[derive(Args)]
pub(super) struct Choice {
    /// The game
    #[arg(value_enum, ignore_case = true)]
    game: Name,
    /// The length of a code, for bulls and mastermind [default: 4]
    #[arg(long, value_name = "N")]
    pegs: Option<usize>,
    /// The number of symbols [default: 10 for bulls, 6 for mastermind]
    #[arg(long, alias = "colors", value_name = "N")]
    colours: Option<usize>,
    /// The possible secrets, for words [default: --guesses, or else an English list]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Further words that may be guessed
    #[arg(long, value_name = "FILE")]
    guesses: Option<PathBuf>,
    /// Hard mode: greens stay in place, and revealed letters must be used
    #[arg(long)]
    hard: bool,
}

impl Choice {
    pub(super) fn is_words(&self) -> bool {
        self.game == Name::Words
    }

    /// A few words that name `game`, which was loaded from these arguments.
    pub(super) fn title(&self, game: &Game) -> String {
        let name = self.game.to_possible_value().map_or(String::new(), |name| name.get_name().to_owned());
        let mode = if self.hard { " in hard mode" } else { "" };
        format!(
            "{name}{mode} with {} secrets and {} guesses",
            grouped(game.secrets()),
            grouped(game.guesses())
        )
    }

    pub(super) fn load(&self) -> Result<Game> {
        if self.is_words() && self.pegs.or(self.colours).is_some() {
            return Err(Error::new("--pegs and --colours are for bulls and mastermind")
                .with_help("a game of words takes its length from --answers"));
        }
        if !self.is_words() && (self.hard || self.answers.is_some() || self.guesses.is_some()) {
            return Err(Error::new("--answers, --guesses and --hard are for words"));
        }
        let lists = self
            .answers
            .iter()
            .chain(&self.guesses)
            .map(|path| files::read(path))
            .collect::<Result<Vec<_>>>()?;
        let game = match (self.game, lists.first()) {
            (Name::Bulls, _) => Game::bulls(self.pegs.unwrap_or(4), self.colours.unwrap_or(10))?,
            (Name::Mastermind, _) => Game::mastermind(self.pegs.unwrap_or(4), self.colours.unwrap_or(6))?,
            (Name::Words, Some(answers)) => Game::words(answers, lists.get(1))?,
            (Name::Words, None) => Game::english_words(),
        };
        Ok(if self.hard { game.in_hard_mode() } else { game })
    }
}

pub(super) fn read_tree(game: &Game, path: Option<&Path>) -> Result<Option<Tree>> {
    path.map(|path| deosil_codes::check(game, &files::read(path)?)).transpose()
}
