//! A state to solve, with what its file says about solving it.

use std::fmt;

use deosil_base::{Error, Result};

use super::{Puzzle, State};

/// How moves are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Metric {
    /// Any power of a move is one.
    #[default]
    Turn,
    /// Only a move or its inverse is one.
    Step,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Turn { "turn" } else { "step" })
    }
}

/// A named state that has the pieces of its puzzle's goal.
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) name: String,
    pub(crate) state: State,
    /// The goals, if this position has its own.
    pub(crate) goals: Option<Vec<State>>,
    /// How many slots may differ from a goal.
    pub(crate) wildcards: usize,
    pub(crate) metric: Option<Metric>,
    pub(crate) slack: Option<usize>,
    pub(crate) max_length: Option<usize>,
    /// Moves that solve it, so that a search need only look for fewer.
    pub(crate) known_solution: Option<String>,
    /// The inverse of the moves that made it, which most likely solves it.
    pub(crate) undone_scramble: Option<String>,
    /// Whether only its goals as they are written count, whatever latitude the puzzle gives.
    pub(crate) is_literal: bool,
}

impl Position {
    /// Its name in its file, or the number of its line.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The state to solve.
    pub fn state(&self) -> &State {
        &self.state
    }
}

impl Puzzle {
    /// Makes `state` a position to solve. It must have the goal's pieces.
    ///
    /// # Errors
    ///
    /// If `state` has another number of slots, lacks a piece or a twist that the goal needs, or cannot be
    /// translated into the labels of a goal that makes pieces alike.
    pub fn position(&self, name: &str, state: State) -> Result<Position> {
        self.position_towards(name, state, None)
    }

    pub(crate) fn position_towards(
        &self,
        name: &str,
        state: State,
        goals: Option<Vec<State>>,
    ) -> Result<Position> {
        if state.0.len() != self.slots() {
            return Err(Error::new("the state belongs to another puzzle"));
        }
        let state = self.admit(state, goals.as_ref().unwrap_or(&self.goals))?;
        for side in &self.latitude.sides {
            if goals.is_some() {
                return Err(Error::new(
                    "a position that leaves slots open has its own goal, and cannot take a named one",
                ));
            }
            side.puzzle.admit(state.clone(), &side.puzzle.goals)?;
        }
        Ok(Position {
            name: name.to_owned(),
            state,
            goals,
            wildcards: 0,
            metric: None,
            slack: None,
            max_length: None,
            known_solution: None,
            undone_scramble: None,
            is_literal: false,
        })
    }

    pub(crate) fn goals_of<'a>(&'a self, position: &'a Position) -> &'a [State] {
        position.goals.as_ref().unwrap_or(&self.goals)
    }
}
