//! A state as reports give it.

use std::fmt;
use std::sync::Arc;

use deosil_base::{Allowance, Result, Source};
use deosil_twisty::{Puzzle, State};
use serde::{Serialize, Serializer};

use super::picture::terminal_picture;

/// A state together with its puzzle, so that it can show itself. It prints, and is serialised, as a label for each slot.
#[derive(Clone)]
pub struct LabelledState {
    puzzle: Arc<Puzzle>,
    state: State,
}

impl LabelledState {
    pub(super) fn new(puzzle: &Arc<Puzzle>, state: State) -> Self {
        Self { puzzle: puzzle.clone(), state }
    }

    /// The state as the engine takes it.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The label of each slot.
    pub fn labels(&self) -> Vec<String> {
        self.puzzle.labels(&self.state)
    }

    /// Its stickers, if it is a built-in cube, pyraminx, skewb or megaminx: see [`Puzzle::stickers`].
    pub fn stickers(&self) -> Option<String> {
        self.puzzle.stickers(&self.state)
    }

    /// A picture for a terminal, with the escape codes of its colours.
    pub fn styled_picture(&self) -> String {
        terminal_picture(&self.puzzle, &self.state)
    }
}

impl fmt::Display for LabelledState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.labels().join(" "))
    }
}

impl fmt::Debug for LabelledState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}

impl Serialize for LabelledState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// `puzzle`, in the person's own colours if `state` gives them.
pub(super) fn in_colours_of(puzzle: Arc<Puzzle>, state: Option<&str>) -> Arc<Puzzle> {
    state.and_then(|text| puzzle.with_colours_of(&Source::new("--state", text))).map_or(puzzle, Arc::new)
}

/// The state that `moves` make from `start`, or from the goal. Errors call the moves `name`.
pub(super) fn state_after(
    puzzle: &Puzzle,
    start: Option<&str>,
    name: &str,
    moves: &str,
    allowance: &Allowance,
) -> Result<State> {
    let start = match start {
        Some(labels) => &puzzle.state(&Source::new("--state", labels))?,
        None => puzzle.goal(),
    };
    puzzle.apply_within(start, &Source::new(name, moves), allowance)
}
