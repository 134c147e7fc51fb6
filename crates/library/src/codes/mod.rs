//! Bulls and Cows, Mastermind and Wordle: `deosil codes`.
//!
//! Every request names its game by a [`GameChoice`], which a [`GameKind`] converts to.

mod check;
mod contradiction;
mod figures;
mod game;
mod next_guess;
mod play;
mod review;
mod solve;
mod strategy;
mod strategy_report;

pub use check::{CheckReport, CheckRequest};
pub use contradiction::{Contradiction, Repair};
pub use deosil_codes as engine;
pub use deosil_codes::{Game, Rule, Tree};
pub use figures::TreeFigures;
pub use game::{GameChoice, GameKind};
pub use next_guess::{Class, NextGuess};
pub use play::{PlayReport, PlayRequest, Player, Side};
pub use review::{ReviewReport, ReviewRequest, ReviewedGuess};
pub use solve::{SolveReport, SolveRequest};
pub use strategy::StrategyRequest;
pub use strategy_report::StrategyReport;
