//! The fast solvers.

mod colouring;
mod count;
mod shared;

use deosil_base::{Budget, Stop};

pub(crate) use colouring::Graph;
pub(crate) use count::count;

use crate::model::{Letters, Puzzle};

/// Some solution, if there is one.
pub(crate) fn any_solution(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Vec<Letters>>, Stop> {
    if puzzle.is_shared {
        shared::solve(puzzle, budget)
    } else {
        Ok(Graph::new(puzzle).first_solutions(1, budget)?.pop())
    }
}
