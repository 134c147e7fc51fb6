//! Finds words that conflict, and says why they do.

use deosil_base::wording::{counted, listed};
use deosil_base::{Budget, Status, Stop};

use super::Answer;
use crate::model::Puzzle;
use crate::search::any_solution;

/// Drops words whose absence still leaves no solution, many at a time at first. What stays is a minimal conflict.
fn shrink(core: &mut Puzzle, budget: &Budget) -> Result<(), Stop> {
    for power in (0..=core.words.len().max(1).ilog2()).rev() {
        let run = 1 << power;
        for start in (0..core.words.len()).step_by(run).rev() {
            budget.check()?;
            let dropped: Vec<_> = core.words.drain(start..core.words.len().min(start + run)).collect();
            let solution = any_solution(core, budget);
            let still_conflicts = solution == Ok(None);
            if !still_conflicts {
                core.words.splice(start..start, dropped);
            }
            solution?;
        }
    }
    Ok(())
}

/// Fills in `answer` for a puzzle that has no solution.
pub(super) fn explain_conflict(puzzle: &Puzzle, budget: &Budget, answer: &mut Answer) {
    let mut core = puzzle.clone();
    if !puzzle.is_shared
        && let Some(word) = puzzle.words.iter().find(|word| word.repeats_a_letter())
    {
        core.words = vec![word.clone()];
    }
    let ending = shrink(&mut core, budget);
    answer.conflict = core.words.iter().map(|word| word.text.clone()).collect();
    answer.needs_shared_letters = !core.is_shared && core.words.iter().any(|word| word.repeats_a_letter());
    let words = listed(&answer.conflict);
    let letters = core.letters().count_ones() as usize;
    let faces = core.capacity() * core.dice;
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
