//! Solves a small *core* of the puzzle first, which gives a skeleton, and then all the rest by inserting 3-cycles
//! into that. The work and the length grow only about as fast as the pieces, so this is what solves the largest
//! puzzles.
//!
//! | Step | Files |
//! |---|---|
//! | Find some 3-cycles of an orbit | `commutators`, or else `breed` |
//! | Get all its others as conjugates | `table` |
//! | Order the orbits that have them, and keep that for later runs | `tiers`, `cache` |
//! | Make a puzzle of what is left, and solve it | `invariant`, `core`, `skeleton` |
//! | Insert the cycles | `candidates`, `insert`, `complete` |

mod breed;
mod cache;
mod candidates;
mod commutators;
mod complete;
mod core;
mod insert;
mod invariant;
mod skeleton;
mod solver;
mod table;
mod tiers;

pub(super) use complete::Completion;
pub(super) use solver::CycleSolver;
