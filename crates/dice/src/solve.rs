//! Counts and lists the solutions, or finds words that conflict.

use std::ops::ControlFlow;

use deosil_base::wording::{counted, listed};
use deosil_base::{Budget, Status, Stop};
use num_bigint::BigUint;

use crate::check;
use crate::model::{Letters, Puzzle, members};
use crate::search::{Graph, any_solution, count};

/// Up to so many solutions, meeting each is the quickest way to count them.
const COUNTED_ONE_BY_ONE: usize = 2000;

/// The answer of [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// `Exact` if every solution was counted. With shared letters one solution is enough, and is `Found`.
    pub status: Status,
    /// The solutions, or if the status is not `Exact`, those met. Reordering dice or faces makes no new one.
    pub count: BigUint,
    /// Some or all of the solutions. Each die is a string of its faces, with `?` for a blank.
    pub solutions: Vec<Vec<String>>,
    /// The groups of letters that share a die in every solution, if the status is `Exact`.
    pub settled: Vec<String>,
    /// Each word, and the die of the first solution that gives each of its letters, counted from 0.
    pub spellings: Vec<(String, Vec<usize>)>,
    /// If there is no solution, words that conflict. None of them is needless, unless `reason` says so.
    pub conflict: Vec<String>,
    /// Whether the conflict is a word that repeats a letter, which only shared letters could spell.
    pub needs_shared_letters: bool,
    /// Why the status is `Impossible` or `Unknown`.
    pub reason: Option<String>,
}

/// Counts the solutions of `puzzle`, and lists up to `most` of them.
pub fn solve(puzzle: &Puzzle, most: usize, budget: &Budget) -> Answer {
    let mut answer = Answer {
        status: Status::Exact,
        count: BigUint::ZERO,
        solutions: Vec::new(),
        settled: Vec::new(),
        spellings: Vec::new(),
        conflict: Vec::new(),
        needs_shared_letters: false,
        reason: None,
    };
    let ending = if puzzle.is_shared {
        any_solution(puzzle, budget).map(|dice| {
            answer.solutions.extend(dice.map(|dice| puzzle.written(&dice)));
            (answer.status, answer.count) = (Status::Found, answer.solutions.len().into());
        })
    } else {
        count_and_list(puzzle, most, budget, &mut answer)
    };
    answer.solutions.sort();
    for dice in &answer.solutions {
        let spellings = check::verify(puzzle, dice).expect("a solution failed its check");
        if answer.spellings.is_empty() {
            answer.spellings = puzzle.words.iter().map(|word| word.text.clone()).zip(spellings).collect();
        }
    }
    match ending {
        Err(stop) => (answer.status, answer.reason) = (Status::Unknown, Some(stop.to_string())),
        Ok(()) if answer.count == BigUint::ZERO => explain_conflict(puzzle, budget, &mut answer),
        Ok(()) => {}
    }
    answer
}

fn count_and_list(puzzle: &Puzzle, most: usize, budget: &Budget, answer: &mut Answer) -> Result<(), Stop> {
    let graph = Graph::new(puzzle);
    let first = graph.first_solutions(COUNTED_ONE_BY_ONE, budget)?;
    answer.count = first.len().into();
    answer.solutions = first.iter().take(most).map(|dice| puzzle.written(dice)).collect();
    let mut together = first.iter().fold(vec![puzzle.letters()], |groups, dice| refined(&groups, dice));
    if first.len() == COUNTED_ONE_BY_ONE {
        answer.count = count(&graph, budget)?;
        together = settle(&graph, together, budget)?;
        if most > first.len() {
            answer.solutions = list(
                puzzle,
                &graph,
                usize::try_from(&answer.count).map_or(most, |count| count.min(most)),
                budget,
            )?;
        }
    }
    together.sort_by_key(|group| group.trailing_zeros());
    answer.settled =
        together.into_iter().filter(|_| !first.is_empty()).map(|group| puzzle.text(group)).collect();
    Ok(())
}

fn list(puzzle: &Puzzle, graph: &Graph, wanted: usize, budget: &Budget) -> Result<Vec<Vec<String>>, Stop> {
    // An allowance for each die's string, and for the copies of it that a caller prints.
    if wanted > budget.memory() / (puzzle.dice * (240 + 16 * puzzle.faces.unwrap_or(puzzle.alphabet.len()))) {
        return Err(Stop::Memory);
    }
    let mut solutions = Vec::new();
    graph.each_solution(budget, |dice| {
        solutions.push(puzzle.written(dice));
        if solutions.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(solutions)
}

/// The groups of two or more that stay together on `dice` too.
fn refined(groups: &[Letters], dice: &[Letters]) -> Vec<Letters> {
    groups
        .iter()
        .flat_map(|group| dice.iter().map(move |die| group & die))
        .filter(|group| group.count_ones() > 1)
        .collect()
}

/// Splits `groups` until no solution parts the letters of any.
fn settle(graph: &Graph, mut groups: Vec<Letters>, budget: &Budget) -> Result<Vec<Letters>, Stop> {
    let mut settled = Vec::new();
    'groups: while let Some(&group) = groups.last() {
        let first = group.trailing_zeros() as usize;
        for other in members(group).skip(1) {
            let mut parted = graph.clone();
            parted.clashes[first] |= 1 << other;
            parted.clashes[other] |= 1 << first;
            if let Some(dice) = parted.first_solutions(1, budget)?.pop() {
                groups = refined(&groups, &dice);
                continue 'groups;
            }
        }
        settled.extend(groups.pop());
    }
    Ok(settled)
}

/// Drops words whose absence still leaves no solution, many at a time at first. What stays is a minimal conflict.
fn explain_conflict(puzzle: &Puzzle, budget: &Budget, answer: &mut Answer) {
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
    (answer.status, answer.reason) = (Status::Impossible, Some(reason));
}
