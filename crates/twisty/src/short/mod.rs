//! Short solutions for puzzles of any size, from the definition alone.
//!
//! No one method suits every puzzle, so several race. Each round gives them more work than the last, and most of
//! it to the method whose solution is shortest. The exact search takes part too: it raises the lower bound, and
//! ends the race if it finds a solution or reaches the best one's length. Work is counted and not timed, so the clock
//! matters only when the limit draws near.

mod beam;
mod board;
mod cycles;
mod ladder;
mod methods;
mod race;
mod sift;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use race::{Race, Stage};
