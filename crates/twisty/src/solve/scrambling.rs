//! Finds moves that make a state, by solving it and undoing the solution.

use std::ops::ControlFlow;
use std::time::Duration;

use deosil_base::{Budget, Result, Status};

use super::answer::Answer;
use super::solver::Solver;
use crate::compile::{Layout, Turns};
use crate::group::approximately;
use crate::info::info;
use crate::model::{Position, State};
use crate::search::SolveOptions;

/// Moves are short enough if they are at most so many times what the number of states shows to be needed. With a lower
/// ratio, each takes longer to find.
const EXCESS: f64 = 1.25;
/// After this long any moves will do, as for a puzzle that is too large for short ones.
const PATIENCE: Duration = Duration::from_secs(1);

impl Solver<'_> {
    /// A short sequence that makes `state` from [`Puzzle::goal`](crate::Puzzle::goal), as it is held. It is `Found`
    /// unless it happens to be proved shortest.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::position`](crate::Puzzle::position) and [`Solver::solve`].
    pub fn moves_to(&mut self, state: &State, budget: &Budget) -> Result<Answer> {
        let puzzle = self.puzzle.clone();
        let position = puzzle.position("scramble", state.clone())?;
        let position = Position { goals: Some(vec![puzzle.start.clone()]), is_literal: true, ..position };
        let options =
            SolveOptions { is_anytime: true, slack: None, shard: None, ..self.options_for(&position) };
        let enough = match options.enough.or(self.short_enough) {
            Some(enough) => enough,
            None => {
                let estimate = self.estimate_short_enough(options, budget)?;
                *self.short_enough.insert(estimate)
            }
        };
        let to_come = self.begin_position();
        let mut solve = |enough: usize, budget: &Budget| {
            let options = SolveOptions { enough: Some(enough), ..options };
            self.solve_literally(&position, options, to_come, budget, &mut |_| ControlFlow::Continue(()))
        };
        let mut answer = solve(enough, &budget.clone().within(PATIENCE))?;
        if answer.status == Status::Unknown {
            answer = solve(usize::MAX, budget)?;
        }
        answer.phases.clear();
        answer.moves = answer.moves.map(|moves| puzzle.undone(&moves)).transpose()?;
        Ok(answer)
    }

    /// Any length will do if the states cannot be counted.
    fn estimate_short_enough(&self, options: SolveOptions, budget: &Budget) -> Result<usize> {
        let Some(states) = info(&self.puzzle, &budget.clone().within(PATIENCE)).states else {
            return Ok(usize::MAX);
        };
        let layout = Layout::new(&self.puzzle, &self.puzzle.start);
        let growth = Turns::new(&self.puzzle, &layout, options.metric)?.growth();
        Ok((EXCESS * approximately(&states).ln() / growth.ln()).ceil() as usize)
    }
}
