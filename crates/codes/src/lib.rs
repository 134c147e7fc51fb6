//! Code-breaking: Bulls and Cows, Mastermind and Wordle, in one engine.
//!
//! A *code* is a row of symbols. The breaker makes a *guess*, and gets a *reply* that compares it with the
//! *secret*. A guess with its reply is a *clue*, and the secrets that fit every clue are the *candidates*. A
//! guess splits the candidates into *classes*, one for each reply. A *strategy* is a *tree* of guesses, and
//! its *total* is the number of guesses that it takes over all secrets.
//!
//! ```
//! use deosil_base::{Budget, Status};
//! use deosil_codes::{Game, StrategyOptions, deduce, strategy};
//!
//! let game = Game::bulls(4, 10)?;
//! let clues = [game.clue("1263=1,2")?, game.clue("8103=2,1")?];
//! assert!(deduce(&game, &clues)?.candidates.contains(&"0123".to_owned()));
//!
//! let best = strategy(&Game::mastermind(3, 5)?, &StrategyOptions::default(), &Budget::default())?;
//! assert_eq!((best.status, best.tree.unwrap().total()), (Status::Exact, 451));
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod advice;
mod check;
mod deduce;
mod greedy;
mod hint;
mod kernel;
mod model;
mod rule;
mod search;
mod strategy;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod tree;

pub use advice::{Advice, AdviceOptions, Class, advise, advise_with, assess};
pub use check::{check, check_within};
pub use deduce::{Deduction, Suspect, deduce, deduce_within};
pub use model::{Clue, Game, PegRules};
pub use rule::Rule;
pub use strategy::{Strategy, StrategyOptions, strategy};
pub use tree::Tree;
