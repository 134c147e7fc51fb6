//! The hot paths. Vector lanes run across guesses, 64 at a time.

mod planes;
mod scan;
mod table;
mod weighted;

pub(crate) use planes::{Planes, Tally};
pub(crate) use scan::{BARRED, Capacity, INFEASIBLE, MOST_IN_BYTES};
pub(crate) use table::{Row, Table};

/// The guesses in one block of lanes.
pub(crate) const LANES: usize = 64;

#[cfg(test)]
mod tests;
