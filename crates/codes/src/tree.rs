//! A strategy, written out as the game that it plays against each secret.

use crate::deduce::fits;
use crate::model::{Clue, Code, Game};

/// A strategy. It has meaning only with the [`Game`] that it was made for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    /// For each secret, the guesses up to and with it, in rising order.
    pub(crate) games: Vec<Vec<Code>>,
}

impl Tree {
    pub(crate) fn new(mut games: Vec<Vec<Code>>) -> Self {
        games.sort_unstable();
        Self { games }
    }

    /// The guesses over all secrets.
    pub fn total(&self) -> u64 {
        self.games.iter().map(|game| game.len() as u64).sum()
    }

    /// The same with each game counted as often as its secret weighs, in [units](Game::weight_decimals).
    pub fn weighted_total(&self, game: &Game) -> u64 {
        self.games.iter().map(|guesses| guesses.len() as u64 * game.weight(guesses[guesses.len() - 1])).sum()
    }

    /// The secrets that it finds.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = Code> {
        self.games.iter().map(|guesses| guesses[guesses.len() - 1])
    }

    /// The guesses of the longest game.
    pub fn worst(&self) -> usize {
        self.games.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// A secret whose game is the longest.
    pub fn hardest_secret(&self, game: &Game) -> String {
        let longest = self.games.iter().max_by_key(|guesses| guesses.len());
        longest.and_then(|guesses| guesses.last()).map(|&secret| game.text(secret)).unwrap_or_default()
    }

    /// How many games take 1, 2, 3 and so on guesses.
    pub fn distribution(&self) -> Vec<u64> {
        let mut counts = vec![0; self.worst()];
        for game in &self.games {
            counts[game.len() - 1] += 1;
        }
        counts
    }

    /// The opening guess.
    pub fn first(&self, game: &Game) -> String {
        game.text(self.games[0][0])
    }

    /// A line for each secret: its guesses joined by commas, ending with it. Where commas join the names of the pegs,
    /// spaces join the guesses. [`check`](crate::check) reads this.
    pub fn write(&self, game: &Game) -> String {
        let between = if game.has_names { " " } else { "," };
        self.games
            .iter()
            .map(|guesses| {
                guesses.iter().map(|&guess| game.text(guess)).collect::<Vec<String>>().join(between) + "\n"
            })
            .collect()
    }

    /// What is left of the tree after `clues`, if those are its own guesses and leave something to guess.
    pub(crate) fn after(&self, game: &Game, clues: &[Clue]) -> Option<Self> {
        let follows = |guesses: &&Vec<Code>| {
            guesses.len() > clues.len()
                && clues.iter().zip(*guesses).all(|(clue, &guess)| {
                    clue.symbols == game.symbols(guess) && fits(game, clue, guesses[guesses.len() - 1])
                })
        };
        let games: Vec<Vec<Code>> =
            self.games.iter().filter(follows).map(|guesses| guesses[clues.len()..].to_vec()).collect();
        (!games.is_empty()).then_some(Self { games })
    }
}
