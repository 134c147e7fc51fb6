//! Short solutions for puzzles of any size, from the definition alone.
//!
//! No one method suits every puzzle, so several race. Each round gives them more work than the last, and most of
//! it to the method whose solution is shortest. The exact search takes part too: it raises the lower bound, and
//! ends the race if it finds a solution or reaches the best one's length.
//!
//! | Method | In the literature |
//! |---|---|
//! | `beam` | Beam search |
//! | `two_phase` | Kociemba's algorithm, with exact tables and pre-moves |
//! | `chain` | Thistlethwaite's algorithm, with a beam search for each phase |
//! | `ladder` | A chain of coarser goals, with a meeting in the middle for each phase |
//! | `cycles` | A skeleton, with commutators as insertions |
//! | `minkwitz` | A stabiliser chain with short words, on which `cycles` falls back |
//!
//! *Work* is in nanoseconds, but it is counted and not timed: each method has rough prices for its steps, in
//! constants that end in `_WORK`. So a seed gives the same result on any machine, and the clock matters only when
//! the limit draws near. A price that is too low makes its method overrun, and one that is too high leaves time unused.
//!
//! The size of a puzzle is given in *bits*: the logarithm to base 2 of its number of states.

mod beam;
mod chain;
mod cycles;
mod element;
mod job;
mod ladder;
mod methods;
mod minkwitz;
mod race;
mod rung;
mod schedule;
#[cfg(test)]
mod tests;
mod two_phase;
mod words;

pub(crate) use job::Wishes;
pub(crate) use race::{Race, Stage, turns_of};
