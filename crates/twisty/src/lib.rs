//! Shortest and short solutions, censuses and group theory for any permutation puzzle that a file describes.
//!
//! A puzzle has *slots* in one or more *sets*. Each slot holds a *piece*, which has a *label* and perhaps a
//! *twist*. Pieces with one label are identical. A *move* carries pieces between slots, and the
//! *generators* are the moves that solutions may use.
//!
//! ```
//! use deosil_base::{Budget, Source, Status};
//! use deosil_twisty::{Puzzle, SolveOptions, Solver};
//!
//! let lock = Puzzle::builtin("rings")?;
//! let scrambled = lock.apply(lock.goal(), &Source::new("moves", "L' R L R' L"))?;
//! let position = lock.position("example", scrambled)?;
//! let answer = Solver::new(&lock, SolveOptions::default()).solve(&position, &Budget::default())?;
//! assert_eq!(answer.status, Status::Exact);
//! assert_eq!(answer.moves.unwrap().len(), 5);
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod board;
mod builtin;
mod census;
#[cfg(test)]
mod claim_tests;
mod compile;
mod database;
mod formats;
mod group;
#[cfg(test)]
mod group_tests;
mod info;
mod kernel;
mod model;
mod perm;
mod projection;
mod scramble;
mod search;
mod short;
mod solve;
mod space;
mod sphere;
mod tables;
#[cfg(test)]
mod testing;
mod tuning;
#[cfg(feature = "unstable-benchmarks")]
#[doc(hidden)]
pub mod unstable_benchmarks;

pub use census::{Census, CensusOptions, census};
pub use formats::{Export, Format, Santa};
pub use info::{Info, Orbit, info};
pub use model::{Facelet, Metric, NamedGoal, Position, Puzzle, Replay, State, Sticker};
pub use scramble::Scrambler;
pub use search::SolveOptions;
pub use solve::{Answer, Phase, Solver};
