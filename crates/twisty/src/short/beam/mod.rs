//! A beam search: of the states at each depth it keeps those that a heuristic scores lowest. It ends as soon as a
//! state touches the perimeter that the exact search has built round the goal, which knows the rest of the way.

mod cache;
mod distances;
mod heuristic;
mod layer;
mod learn;
mod partners;
mod search;
mod solver;
mod walk;

pub(super) use search::Ending;
pub(super) use solver::{BeamSolver, Guidance};
