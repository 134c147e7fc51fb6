//! The hot paths. Vector lanes run across guesses, 64 at a time.

mod capacity;
mod lanes;
mod planes;
mod scan;
mod table;
mod weighted;

pub(crate) use capacity::{BARRED, Capacity, INFEASIBLE};
pub(crate) use planes::{Planes, Tally};
pub(crate) use scan::MOST_IN_BYTES;
pub(crate) use table::{Row, Table};

/// The guesses in one block of lanes.
pub(crate) const LANES: usize = 64;

#[cfg(test)]
mod tests;
