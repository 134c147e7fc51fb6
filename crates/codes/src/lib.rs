//! Code-breaking games: which secrets still fit the clues.
//!
//! A *code* is a row of pegs. The breaker makes a *guess*, and gets a *reply* that compares it with the
//! *secret*. A guess with its reply is a *clue*, and the codes that fit every clue are the *candidates*.
//!
//! ```
//! use deosil_codes::Game;
//!
//! let game = Game::bulls(4, 10)?;
//! let clues = [game.clue("1263", 1, 2)?, game.clue("8103", 2, 1)?];
//! let candidates = game.candidates(&clues);
//! assert!(candidates.iter().any(|code| code == "0123"));
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod deduce;
mod game;

pub use game::{Clue, Game};
