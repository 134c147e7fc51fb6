//! Exact distances in projections of a puzzle, which are lower bounds for the puzzle itself.
//!
//! A *projection* looks at some points, and tells only classes of colours apart there. A *coordinate* numbers the
//! states of a projection, and has a table of what each move does to them. A *table* holds the distance from the goal
//! for every combination of up to three coordinates, with one row for all that symmetries connect.
//!
//! Nothing here knows of pieces or searches: a puzzle is some permutations of at most 256 points, and a goal.

mod cache;
mod coordinate;
mod fill;
mod frame;
mod index;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use coordinate::{MAX_VALUES, Projection};
pub(crate) use fill::Filling;
pub(crate) use frame::{
    COORDINATES, Frame, GOAL, MAX_MOVES, MAX_POINTS, Move, MoveSet, Values, members, set_of,
};
pub(crate) use index::Shape;
pub(crate) use symmetry::Symmetry;
pub(crate) use table::Table;
