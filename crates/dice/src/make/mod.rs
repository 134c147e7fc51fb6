//! For those who set puzzles and make dice.

mod anneal;
mod coverage;
mod design;
mod generate;

#[cfg(test)]
pub(crate) use coverage::Coverage;
pub use design::{Design, design};
pub use generate::{Generated, generate};

/// The number of dice, if the rules give none.
const DEFAULT_DICE: usize = 4;
