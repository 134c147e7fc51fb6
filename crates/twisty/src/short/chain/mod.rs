//! Thistlethwaite's algorithm for any puzzle: down a chain of subgroups that powers of the moves generate, with a
//! beam search for each phase.
//!
//! A phase of 30 or 40 bits is too large for an exact table, so its beam is guided by small tables of parts of the
//! coset. It does not stop at the first way into the next subgroup, but hands on thousands of *arrivals*, and the
//! next beam starts from all of them. That makes each phase nearly as short as its size allows.
//!
//! | Step | Files |
//! |---|---|
//! | Choose the subgroups | `plan`, `subgroup`, `sifter` |
//! | Build a `phase` | `features`, `packing`, `view`, `coordinate`, `subsets`, `table` |
//! | Search one | `crossing`, `beam`, `frontier`, `depths`, `ways` |
//! | Put them together | `descent`, `image`, `solver` |

mod beam;
mod coordinate;
mod crossing;
mod depths;
mod descent;
mod features;
mod frontier;
mod image;
mod keys;
mod packing;
mod phase;
mod plan;
mod sifter;
mod solver;
mod subgroup;
mod subsets;
mod table;
#[cfg(test)]
mod tests;
mod view;
mod ways;

pub(super) use solver::ChainSolver;
