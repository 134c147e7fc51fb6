//! Shortest solutions, by perimeter search with iterative deepening.
//!
//! Around the goals lies a [`pruning_table`]: a filter for each distance up to a radius, kept for the whole batch. Its
//! outermost filter is the *perimeter*. From the start, [`deepening`] tries each length in turn, and [`sweep`]s through
//! the sequences that would end on the perimeter. The table grows whenever that is cheaper than the next sweep, so an
//! easy position never waits for it. Both ends store their inner layers exactly in a [`tree`], which removes repeats
//! and symmetric images.
//!
//! Where it costs less, a pattern database takes most of the memory from the filters. The [`choice`] is made for each
//! length. The roots are the same, but only the states that are not [`pruned`] on their way are swept.

mod audit;
mod choice;
mod databases;
mod deepening;
mod filter_cache;
mod fingerprints;
mod finish;
mod forecast;
mod growth;
mod list;
mod meeting;
mod problem;
mod progress;
mod pruned;
mod pruning_table;
mod queue;
mod recorder;
mod request;
mod respellings;
mod sweep;
mod target;
mod tree;

pub(crate) use deepening::{Search, Unsettled};
pub(crate) use finish::Finish;
pub(crate) use forecast::Forecast;
pub(crate) use problem::Problem;
pub(crate) use progress::{Progress, SavedPhase};
pub(crate) use pruning_table::PruningTable;
pub(crate) use recorder::Recorder;
pub(crate) use request::Request;
pub use request::SolveOptions;
