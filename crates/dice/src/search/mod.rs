//! The fast solvers.

mod colouring;
mod count;
mod shared;

use std::ops::ControlFlow;

use deosil_base::{Budget, Stop};

pub(crate) use colouring::Graph;
pub(crate) use count::count;

use crate::model::{Letters, Puzzle};

/// Some solution, if there is one.
pub(crate) fn any_solution(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Vec<Letters>>, Stop> {
    if puzzle.is_shared {
        shared::solve(puzzle, budget)
    } else {
        Graph::new(puzzle).first_solutions(1, budget).map(|mut found| found.pop())
    }
}

impl Graph {
    pub(crate) fn first_solutions(&self, most: usize, budget: &Budget) -> Result<Vec<Vec<Letters>>, Stop> {
        let mut found = Vec::new();
        self.each_solution(budget, |dice| {
            found.push(dice.to_vec());
            if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(found)
    }
}
