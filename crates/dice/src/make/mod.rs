//! For those who set puzzles and make dice.

mod coverage;
mod design;
mod generate;

#[cfg(test)]
pub(crate) use coverage::Coverage;
pub use design::{Design, design};
pub use generate::{Generated, generate};
