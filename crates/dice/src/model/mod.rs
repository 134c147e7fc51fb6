//! Word lists, the shape of the dice, and puzzles.

mod puzzle;
mod rules;
mod words;

pub use puzzle::Puzzle;
pub(crate) use puzzle::{Letters, MAX_LETTERS, members, union};
pub use rules::Rules;
pub(crate) use rules::Turnovers;
pub use words::Words;
pub(crate) use words::{WORDS_A_CHECK, upper_case};
