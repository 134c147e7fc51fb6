//! What a solution says besides its moves: its free turns, and the named goal that it reaches.

use deosil_base::Source;
use deosil_base::wording::printable;
use deosil_twisty::{Metric, Position, Puzzle};
use serde::{Deserialize, Serialize};

/// The free turns around one solution, and the goal that it reaches.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Details {
    /// The free turns that come first, if any move has them.
    pub before: Option<Vec<String>>,
    /// Those that come last.
    pub after: Option<Vec<String>>,
    /// The named goal, such as `cross:U`.
    pub goal: Option<String>,
}

impl Details {
    /// As the checker finds them.
    pub(super) fn of(puzzle: &Puzzle, position: &Position, moves: &[String], metric: Metric) -> Self {
        if !puzzle.has_free_turns() && !puzzle.has_named_goal() {
            return Self::default();
        }
        let Ok(replay) = puzzle.check(position, &Source::new("the solution", moves.join(" ")), metric) else {
            return Self::default();
        };
        let is_adjusted = puzzle.has_free_turns();
        Self {
            before: is_adjusted.then_some(replay.before),
            after: is_adjusted.then_some(replay.after),
            goal: replay.goal,
        }
    }
}

/// Free turns stand in brackets, as cubers write them.
pub(super) fn with_free_turns(before: &[String], moves: &[String], after: &[String]) -> String {
    let bracketed = |turns: &[String]| (!turns.is_empty()).then(|| format!("({})", turns.join(" ")));
    let words: Vec<String> =
        bracketed(before).into_iter().chain(moves.iter().cloned()).chain(bracketed(after)).collect();
    printable(&words.join(" "))
}

/// One solution of a list.
pub(super) fn list_row(moves: &[String], details: Option<&Details>) -> String {
    let Details { before, after, goal } = details.cloned().unwrap_or_default();
    let text = with_free_turns(&before.unwrap_or_default(), moves, &after.unwrap_or_default());
    let goal = goal.map(|goal| format!("  // {}", printable(&goal))).unwrap_or_default();
    format!("{:>4}  {text}{goal}\n", moves.len())
}
