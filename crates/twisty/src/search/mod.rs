//! Shortest solutions, by meeting in the middle.
//!
//! The goal's side is a [`ball`]: a filter for each distance up to a radius, kept for the whole batch. The
//! start's side tries each length in turn, and [`sweep`]s through the sequences that would end on the rim of
//! the ball. The ball grows whenever that is cheaper than the next sweep, so an easy position never waits
//! for a table. Both sides store their inner layers exactly, which removes repeats and symmetric images.

mod anytime;
mod ball;
mod deepening;
mod finish;
mod list;
mod meeting;
mod phases;
mod progress;
mod queue;
mod shelf;
mod side;
mod solver;
mod sweep;
mod tables;

pub(crate) use finish::Finish;
pub use phases::Phase;
pub use solver::{Answer, SolveOptions, Solver};

#[cfg(test)]
mod long_proof_tests;
#[cfg(test)]
mod tests;
