//! Counts and lists the solutions, or finds words that conflict.

use std::ops::ControlFlow;

use deosil_base::wording::{counted, listed};
use deosil_base::{Budget, Status, Stop};
use num_bigint::BigUint;

use crate::colouring::{Letters, each_solution};
use crate::{Puzzle, check};

/// The answer of [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// `Exact` if every solution was counted, `Impossible` if there is none, `Unknown` if a limit came first.
    pub status: Status,
    /// The solutions counted. Reordering dice or faces makes no new one.
    pub count: BigUint,
    /// Some or all of the solutions. Each die is a string of its faces, with `?` for a blank.
    pub solutions: Vec<Vec<String>>,
    /// If there is no solution, words that conflict. None of them is needless, unless `reason` says so.
    pub conflict: Vec<String>,
    /// Why the status is `Impossible` or `Unknown`.
    pub reason: Option<String>,
}

/// Counts the solutions of `puzzle`, and lists up to `most` of them.
pub fn solve(puzzle: &Puzzle, most: usize, budget: &Budget) -> Answer {
    let letters = puzzle.letters();
    // An allowance for each die's string, and for the copy of it that a caller prints.
    let room = budget.memory() / (puzzle.dice * (160 + 8 * puzzle.faces.unwrap_or(letters.len())));
    let (mut count, mut solutions, mut full) = (0u64, Vec::new(), Ok(()));
    let ending = each_solution(puzzle, budget, |dice| {
        if solutions.len() < most {
            if solutions.len() > room {
                full = Err(Stop::Memory);
                return ControlFlow::Break(());
            }
            solutions.push(written(puzzle, &letters, dice));
        }
        count += 1;
        ControlFlow::Continue(())
    });
    solutions.sort();
    assert!(solutions.iter().all(|dice| check::solves(puzzle, dice)), "a solution failed its check");
    let (status, conflict, reason) = match ending.and(full) {
        Err(stop) => (Status::Unknown, Vec::new(), Some(stop.to_string())),
        Ok(()) if count > 0 => (Status::Exact, Vec::new(), None),
        Ok(()) => {
            let (conflict, reason) = conflict(puzzle, budget);
            (Status::Impossible, conflict, Some(reason))
        }
    };
    Answer { status, count: count.into(), solutions, conflict, reason }
}

fn written(puzzle: &Puzzle, letters: &[char], dice: &[Letters]) -> Vec<String> {
    let mut dice = dice.to_vec();
    dice.resize(puzzle.dice, 0);
    dice.sort_by_key(|die| die.trailing_zeros());
    let faces = |die: &Letters| {
        let blanks = puzzle.faces.map_or(0, |faces| faces - die.count_ones() as usize);
        let own = (0..letters.len()).filter(|letter| die >> letter & 1 == 1).map(|letter| letters[letter]);
        own.chain(std::iter::repeat_n('?', blanks)).collect()
    };
    dice.iter().map(faces).collect()
}

/// Drops each word whose absence still leaves no solution. What stays is a minimal conflict.
fn conflict(puzzle: &Puzzle, budget: &Budget) -> (Vec<String>, String) {
    let mut core = puzzle.clone();
    let mut ending = Ok(());
    for at in (0..core.words.len()).rev() {
        let word = core.words.remove(at);
        let mut solvable = false;
        ending = budget.check().and_then(|()| {
            each_solution(&core, budget, |_| {
                solvable = true;
                ControlFlow::Break(())
            })
        });
        if solvable || ending.is_err() {
            core.words.insert(at, word);
        }
        if ending.is_err() {
            break;
        }
    }
    let words: Vec<String> = core.words.iter().map(String::from_iter).collect();
    let (letters, faces) = (core.letters().len(), core.faces.map(|faces| faces * core.dice));
    let reason = match (ending, &words[..], faces) {
        (Err(stop), ..) => format!("the words conflict, and {stop} before the needless ones were set aside"),
        (_, _, Some(faces)) if letters > faces => {
            format!("{letters} letters do not fit on {}", counted(faces, "face"))
        }
        (_, [word], _) => format!("{word} repeats a letter, and each letter is on one die only"),
        _ => format!("no dice spell all of {}", listed(&words)),
    };
    (words, reason)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;
    use deosil_base::Source;
    use std::collections::BTreeSet;

    /// Tries every way to give each letter a die.
    fn by_exhaustion(puzzle: &Puzzle) -> Vec<Vec<String>> {
        let letters = puzzle.letters();
        let mut solutions = BTreeSet::new();
        for mut choice in 0..puzzle.dice.pow(letters.len() as u32) {
            let mut dice = vec![String::new(); puzzle.dice];
            for &letter in &letters {
                dice[choice % puzzle.dice].push(letter);
                choice /= puzzle.dice;
            }
            dice.sort_by_key(|die| (die.is_empty(), die.clone()));
            let dice: Vec<String> =
                dice.iter().map(|die| format!("{die:?<0$}", puzzle.faces.unwrap_or(0))).collect();
            if check::solves(puzzle, &dice) {
                solutions.insert(dice);
            }
        }
        solutions.into_iter().collect()
    }

    #[test]
    fn agrees_with_exhaustion_and_conflicts_are_minimal() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut conflicts = 0;
        for _ in 0..150 {
            let mut word = || String::from_iter(rng.choose_multiple('a'..='g', 3));
            let text = [word(), word(), word(), word()].join(" ");
            let rules = Rules::default().with_dice(3);
            let rules = if rng.bool() { rules.with_any_faces() } else { rules.with_faces(rng.usize(2..4)) };
            let puzzle = Puzzle::read(&Source::new("words", &text), &rules).unwrap();
            let answer = solve(&puzzle, usize::MAX, &Budget::default());
            assert_eq!(answer.solutions, by_exhaustion(&puzzle), "{text}");
            assert_eq!(answer.count, answer.solutions.len().into());
            if answer.status == Status::Impossible {
                conflicts += 1;
                let without = |skipped: usize| {
                    let kept = answer.conflict.iter().enumerate().filter(|(at, _)| *at != skipped);
                    let words = kept.map(|(_, word)| word.chars().collect()).collect();
                    by_exhaustion(&Puzzle { words, ..puzzle.clone() })
                };
                assert!(without(usize::MAX).is_empty());
                assert!((0..answer.conflict.len()).all(|at| !without(at).is_empty()));
            }
        }
        assert!(conflicts > 10);
    }
}
