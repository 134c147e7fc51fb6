//! Shows the host each better solution of a position, while the search goes on.

use std::sync::Arc;

use deosil_base::wording::{counted, grouped, printable};
use deosil_twisty::{Metric, Position, Puzzle};
use parking_lot::Mutex;

use super::details::{Details, with_free_turns};
use crate::host::Host;

/// A longer solution is cut off here, or the next would push it off the screen.
const MOST_SHOWN_MOVES: usize = 200;

pub(super) struct Interim {
    pub(super) host: Arc<dyn Host>,
    pub(super) puzzle: Arc<Puzzle>,
    pub(super) position: Position,
    pub(super) metric: Metric,
    pub(super) is_named: bool,
}

impl Interim {
    /// As a budget takes it.
    pub(super) fn into_watcher(self) -> impl Fn(&[String]) + Send + Sync {
        let shortest = Mutex::new(usize::MAX);
        move |moves| {
            let mut shortest = shortest.lock();
            if moves.len() < *shortest {
                *shortest = moves.len();
                self.host.interim_solution(&self.line(moves));
            }
        }
    }

    fn line(&self, moves: &[String]) -> String {
        let Details { before, after, .. } = Details::of(&self.puzzle, &self.position, moves, self.metric);
        let before = before.unwrap_or_default();
        let text = if moves.len() <= MOST_SHOWN_MOVES {
            with_free_turns(&before, moves, &after.unwrap_or_default())
        } else {
            let (shown, rest) = moves.split_at(MOST_SHOWN_MOVES);
            format!("{} and {} more", with_free_turns(&before, shown, &[]), grouped(rest.len()))
        };
        let name = if self.is_named { printable(self.position.name()) + ": " } else { String::new() };
        format!("{name}So far {}: {text}", counted(moves.len(), &self.metric.to_string()))
    }
}
