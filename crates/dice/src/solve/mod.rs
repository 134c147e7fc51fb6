//! Counts and lists the solutions.

mod conflict;

use std::ops::ControlFlow;
use std::time::Duration;

use conflict::explain_conflict;
use deosil_base::{Budget, Status, Stop};
use num_bigint::BigUint;

use crate::check;
use crate::model::{Letters, Puzzle, members};
use crate::search::{Graph, any_solution, count};

/// Up to so many solutions, meeting each is the quickest way to count them. Beyond, merging partial solutions pays
/// for its table.
const COUNTED_ONE_BY_ONE: usize = 2000;
/// An allowance for each listed die and each of its faces, with the copies that a caller prints.
const BYTES_A_DIE: usize = 240;
const BYTES_A_FACE: usize = 16;
/// Solutions are checked for so long beyond the time limit. It trades a longer list against overrunning that.
const GRACE: Duration = Duration::from_millis(300);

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
    /// If there is no solution, words that conflict. None of them is needless, unless there is a `stop`.
    pub conflict: Vec<String>,
    /// Whether the conflict is a word that repeats a letter, which only shared letters could spell.
    pub needs_shared_letters: bool,
    /// Why the status is `Impossible` or `Unknown`.
    pub reason: Option<String>,
    /// What ended the work early: the count if the status is `Unknown`, and the shrinking of `conflict` if it is
    /// `Impossible`.
    pub stop: Option<Stop>,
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
        stop: None,
    };
    let checking =
        budget.unlimited().within(budget.time_left().unwrap_or(Duration::MAX).saturating_add(GRACE));
    let ending = if puzzle.is_shared {
        find_one(puzzle, budget, &mut answer)
    } else {
        count_and_list(puzzle, most, budget, &mut answer)
    };
    let checked = check_solutions(puzzle, &checking, &mut answer);
    match ending.and(checked) {
        Err(stop) => {
            answer.status = Status::Unknown;
            answer.settled.clear();
            answer.reason = Some(stop.to_string());
            answer.stop = Some(stop);
        }
        Ok(()) if answer.count == BigUint::ZERO => explain_conflict(puzzle, budget, &mut answer),
        Ok(()) => {}
    }
    answer
}

/// Sorts the solutions, and keeps only those that there is time to check.
fn check_solutions(puzzle: &Puzzle, budget: &Budget, answer: &mut Answer) -> Result<(), Stop> {
    let mut ending = Ok(());
    for (at, dice) in answer.solutions.iter().enumerate() {
        ending = if at == 0 { Ok(()) } else { budget.check() };
        if ending.is_err() {
            answer.solutions.truncate(at.min(COUNTED_ONE_BY_ONE));
            break;
        }
        assert!(check::verify(puzzle, dice).is_some(), "a solution failed its check");
    }
    answer.solutions.sort();
    if let Some(spellings) = answer.solutions.first().and_then(|dice| check::verify(puzzle, dice)) {
        answer.spellings = puzzle.words.iter().map(|word| word.text.clone()).zip(spellings).collect();
    }
    ending
}

fn find_one(puzzle: &Puzzle, budget: &Budget, answer: &mut Answer) -> Result<(), Stop> {
    if let Some(dice) = any_solution(puzzle, budget)? {
        answer.status = Status::Found;
        answer.count = 1u8.into();
        answer.solutions.push(puzzle.written(&dice));
    }
    Ok(())
}

/// One search meets the solutions. If they are many, it pauses for the count, and goes on only to list more.
fn count_and_list(puzzle: &Puzzle, most: usize, budget: &Budget, answer: &mut Answer) -> Result<(), Stop> {
    let graph = Graph::new(puzzle);
    let mut met = 0;
    // How many solutions the search is to meet, unless the count was stopped.
    let mut wanted = Ok(COUNTED_ONE_BY_ONE);
    // The groups of letters that have been on one die in every solution so far.
    let mut together = vec![puzzle.letters()];
    let ending = graph.each_solution(budget, |dice| {
        met += 1;
        if met <= most {
            answer.solutions.push(puzzle.written(dice));
        }
        if met <= COUNTED_ONE_BY_ONE {
            together = refined(&together, dice);
        }
        if met == COUNTED_ONE_BY_ONE {
            answer.count = met.into();
            wanted = count(&graph, budget).and_then(|count| {
                answer.count = count;
                together = settle(&graph, std::mem::take(&mut together), budget)?;
                list_length(puzzle, &answer.count, most, budget)
            });
        }
        if wanted.is_ok_and(|wanted| met < wanted) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    if let Err(stop) = ending.and(wanted) {
        // Checking a long list would outlast the limit, and a list must not be longer than the count.
        answer.solutions.truncate(if met < COUNTED_ONE_BY_ONE { 0 } else { COUNTED_ONE_BY_ONE });
        return Err(stop);
    }
    if met < COUNTED_ONE_BY_ONE {
        answer.count = met.into();
    }
    if met > 0 {
        together.sort_by_key(|group| group.trailing_zeros());
        answer.settled = together.into_iter().map(|group| puzzle.text(group)).collect();
    }
    Ok(())
}

/// How many of `count` solutions are to be listed, if there is memory for them.
fn list_length(puzzle: &Puzzle, count: &BigUint, most: usize, budget: &Budget) -> Result<usize, Stop> {
    let length = usize::try_from(count).map_or(most, |count| count.min(most));
    let bytes = puzzle.dice * (BYTES_A_DIE + BYTES_A_FACE * puzzle.faces.unwrap_or(puzzle.alphabet.len()));
    if most > COUNTED_ONE_BY_ONE && length > budget.memory() / bytes { Err(Stop::Memory) } else { Ok(length) }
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
        groups.pop();
        settled.push(group);
    }
    Ok(settled)
}
