//! Finds words that conflict, and says why they do.

use deosil_base::wording::{counted, listed};
use deosil_base::{Budget, Status, Stop};

use super::Answer;
use crate::model::Puzzle;
use crate::search::any_solution;

/// Drops words whose absence still leaves no solution, many at a time at first. What stays is a minimal conflict.
pub(super) fn explain_conflict(puzzle: &Puzzle, budget: &Budget, answer: &mut Answer) {
    let mut core = puzzle.clone();
    if let Some(word) = puzzle.words.iter().find(|word| !puzzle.is_shared && word.repeats_a_letter()) {
        core.words = vec![word.clone()];
    }
    let mut shrink = || -> Result<(), Stop> {
        for run in (0..=core.words.len().max(1).ilog2()).rev().map(|power| 1 << power) {
            for start in (0..core.words.len()).step_by(run).rev() {
                let dropped: Vec<_> = core.words.drain(start..core.words.len().min(start + run)).collect();
                let rest = budget.check().and_then(|()| any_solution(&core, budget));
                if rest != Ok(None) {
                    core.words.splice(start..start, dropped);
                }
                rest?;
            }
        }
        Ok(())
    };
    let ending = shrink();
    answer.conflict = core.words.iter().map(|word| word.text.clone()).collect();
    answer.needs_shared_letters = !core.is_shared && core.words.iter().any(|word| word.repeats_a_letter());
    let (words, letters, faces) =
        (listed(&answer.conflict), core.letters().count_ones() as usize, core.capacity() * core.dice);
    let reason = match ending {
        Err(stop) => format!("the words conflict, and {stop} before the needless ones were set aside"),
        _ if answer.needs_shared_letters => {
            format!("{words} needs one face twice, and each letter is on one die only")
        }
        _ if letters > faces && core.words.is_empty() => {
            format!("{letters} letters do not fit on {}", counted(faces, "face"))
        }
        _ if letters > faces => {
            format!("the {letters} letters of {words} do not fit on {}", counted(faces, "face"))
        }
        _ => format!("no dice spell all of {words}"),
    };
    answer.status = Status::Impossible;
    answer.reason = Some(reason);
    answer.stop = ending.err();
}
