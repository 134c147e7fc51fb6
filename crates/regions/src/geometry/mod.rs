//! Which polygons are neighbours, and which land is nearest to an island.

mod borders;
mod join;
mod segment;
mod tree;

pub(crate) use borders::neighbours;
pub(crate) use join::note_on_gaps;
