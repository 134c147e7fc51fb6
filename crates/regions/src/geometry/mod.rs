//! Which polygons are neighbours, and which land is nearest to an island.

mod borders;
mod join;
mod segment;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use borders::neighbours;
pub(crate) use join::note_on_gaps;
