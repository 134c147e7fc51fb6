//! `twisty list`.

use deosil_twisty::Puzzle;
use serde::Serialize;

use crate::report::{Outcome, Report};

/// A built-in puzzle, or a family of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Builtin {
    /// Its name, or the pattern of their names.
    pub name: &'static str,
    /// What it is.
    pub description: &'static str,
}

/// The built-in puzzles.
pub fn list() -> Vec<Builtin> {
    Puzzle::builtins().iter().map(|&(name, description)| Builtin { name, description }).collect()
}

impl Report for Builtin {
    fn outcome(&self) -> Outcome {
        Outcome::Success
    }

    fn styled_text(&self) -> String {
        format!("{:<16} {}\n", self.name, self.description)
    }
}
