//! Two phases with exact tables, as Kociemba's: into a subgroup that some powers of the moves generate, and then to the
//! goal within it.
//!
//! Ever longer first phases are tried, since a longer one may leave a far shorter second. Short ones are worth the
//! most, so there are many *starts*: each symmetric image of the position, its inverse, and each of those after a few
//! *pre-moves*, which become the last turns of the solution. Other goals give further starts. Small tables serve at
//! first, and larger ones follow when the search has cost as much as they do.

mod coordinates;
mod endings;
mod growth;
mod phase;
mod plan;
mod search;
mod solver;
mod starts;
mod subgroup;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub(super) use solver::TwoPhaseSolver;
