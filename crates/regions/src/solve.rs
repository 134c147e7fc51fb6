//! From a map and a request to a checked answer.
//!
//! Quick proofs come first. Then rounds of building alternate with rounds of exhaustive search, each with more
//! effort than the last, so that whichever suits the map answers soon.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use deosil_base::wording::{counted, grouped};
use deosil_base::{Budget, Result, Status, Stop};
use fastrand::Rng;

use crate::build::{Builder, snake};
use crate::compact::{self, Best};
use crate::exhaustive::Exhaustive;
use crate::model::Problem;
use crate::proofs::{self, Pairing};
use crate::{Map, Request, verify};

/// The time for a budget that sets none, since a search might never end.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
const DEFAULT_COMPACT_TIME: Duration = Duration::from_secs(10);
/// About what a thread needs for each cell while it builds, and while it shortens the cut.
const BYTES_A_CELL: usize = 48;
const COMPACT_BYTES_A_CELL: usize = 220;

/// The answer of [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Division {
    /// `Exact` for a division, but `Found` if its cut was to be least and is not proved so. Without a division,
    /// `Impossible` or `Unknown`.
    pub status: Status,
    /// The part of each cell, counted from 0. It is empty if there is no division.
    pub assignment: Vec<usize>,
    /// Why there is no division.
    pub reason: Option<String>,
    /// What ended the search if the status is `Unknown`, or the shortening of the cut if it is `Found`.
    pub stop: Option<Stop>,
}

enum Verdict {
    Divided(Vec<u32>),
    /// A division whose cut was to be least, and is not proved so.
    Unproved(Vec<u32>, Stop),
    Impossible(String),
    Stopped(Stop),
}

/// Divides `map` so that part `i` is connected and has size `sizes[i]`. It is short for [`solve`].
pub fn divide(map: &Map, sizes: &[usize], budget: &Budget) -> Result<Division> {
    solve(map, &Request::sizes(sizes.iter().map(|&size| size as u64).collect()), budget)
}

/// Divides `map` as `request` asks. A budget without a time limit gets 60 s, or 10 s for the least cut.
pub fn solve(map: &Map, request: &Request, budget: &Budget) -> Result<Division> {
    let default_time = if request.is_compact { DEFAULT_COMPACT_TIME } else { DEFAULT_TIME };
    let budget = budget.clone().within(budget.time_left().unwrap_or(default_time));
    request.validate(map)?;
    let verdict = match request.parts() {
        parts if parts > map.cells() => Verdict::Impossible(format!(
            "each part needs a cell, but there are {} and {}",
            counted(parts, "part"),
            counted(map.cells(), "cell")
        )),
        _ => {
            let problem = Problem::new(&map.graph, request.bounds(map)?, &request.pins);
            decide(map, &problem, request.is_compact, &budget)
        }
    };
    let checked = |status, parts: Vec<u32>, stop| -> Result<Division> {
        let assignment: Vec<usize> = parts.into_iter().map(|part| part as usize).collect();
        assert_eq!(verify(map, request, &assignment)?.faults, [], "a division failed its check");
        Ok(Division { status, assignment, reason: None, stop })
    };
    let without =
        |status, reason, stop| Division { status, assignment: Vec::new(), reason: Some(reason), stop };
    match verdict {
        Verdict::Divided(parts) => checked(Status::Exact, parts, None),
        Verdict::Unproved(parts, stop) => checked(Status::Found, parts, Some(stop)),
        Verdict::Impossible(reason) => Ok(without(Status::Impossible, reason, None)),
        Verdict::Stopped(stop) => Ok(without(Status::Unknown, stop.to_string(), Some(stop))),
    }
}

fn decide(map: &Map, problem: &Problem<'_>, is_compact: bool, budget: &Budget) -> Verdict {
    if let Err(stop) = budget.check() {
        return Verdict::Stopped(stop);
    }
    match any_division(map, problem, budget) {
        Verdict::Divided(parts) if is_compact => {
            let Some(budget) = fitted(budget, map.cells(), COMPACT_BYTES_A_CELL) else {
                return Verdict::Unproved(parts, Stop::Memory);
            };
            match compact::least_cut(problem, parts, &budget) {
                (parts, None) => Verdict::Divided(parts),
                (parts, Some(stop)) => Verdict::Unproved(parts, stop),
            }
        }
        verdict => verdict,
    }
}

/// Some division or a proof that there is none, by the cheapest means first.
fn any_division(map: &Map, problem: &Problem<'_>, budget: &Budget) -> Verdict {
    if let Some(parts) = snake(map, problem) {
        return Verdict::Divided(parts);
    }
    let Some(search_budget) = fitted(budget, map.cells(), BYTES_A_CELL) else {
        return Verdict::Stopped(Stop::Memory);
    };
    if let Some(reason) = proofs::obstacle(map, problem, budget) {
        return Verdict::Impossible(reason);
    }
    match proofs::pair_up(map, problem, budget) {
        Some(Pairing::Found(parts)) => Verdict::Divided(parts),
        Some(Pairing::Impossible(reason)) => Verdict::Impossible(reason),
        None => search(problem, &search_budget),
    }
}

/// `budget` with only as many threads as there is memory for, if there is for one.
fn fitted(budget: &Budget, cells: usize, bytes_a_cell: usize) -> Option<Budget> {
    let bytes_a_thread = cells.saturating_mul(bytes_a_cell);
    match budget.memory() / bytes_a_thread.max(1) {
        0 => None,
        threads if threads < budget.threads() => Some(budget.clone().with_threads(threads)),
        _ => Some(budget.clone()),
    }
}

/// Builds and searches in turn, until there is a verdict.
fn search(problem: &Problem<'_>, budget: &Budget) -> Verdict {
    let (rounds, verdict) = (AtomicU64::new(0), OnceLock::new());
    let work = |last_round: u64| {
        let mut builder = Builder::new(problem);
        let mut exhaustive = Exhaustive::new(problem, budget);
        let mut explorer = compact::Explorer::new(problem, budget);
        let go_on = || verdict.get().is_none() && budget.check().is_ok();
        let mut next_proof = 0;
        while go_on() {
            let round = rounds.fetch_add(1, Ordering::Relaxed);
            budget.report(|| format!("dividing, attempt {}", grouped(round + 1)));
            let mut rng = Rng::with_seed(budget.seed().wrapping_add(round << 32));
            let mut found = builder.attempt(luby(round + 1), &mut rng, &go_on);
            if found.is_none() && round > 0 && problem.graph.has_weights() {
                found = explorer.find_any(&mut builder, &mut rng, &go_on);
            }
            // Exhaustive search starts afresh each time, so its turns double in length and in spacing.
            if found.is_none()
                && round >= next_proof
                && let Some(exhaustive) = &mut exhaustive
            {
                next_proof = 2 * round + 1;
                let best = Best::default();
                let is_complete = exhaustive.run(&best, true, 5000 * (round + 1), &go_on);
                found = best.into_parts();
                if found.is_none() && is_complete {
                    let tried = counted(exhaustive.steps(), "partial division");
                    let reason = format!("an exhaustive search of {tried} shows that there is no way");
                    verdict.get_or_init(|| Verdict::Impossible(reason));
                }
            }
            if let Some(parts) = found {
                verdict.get_or_init(|| Verdict::Divided(parts));
            }
            if round >= last_round {
                break;
            }
        }
        if verdict.get().is_some() { Ok(()) } else { budget.check() }
    };
    // Most maps fall to the first attempt, which then costs no second thread's memory.
    let result = work(0).and_then(|()| match verdict.get() {
        Some(_) => Ok(()),
        None => budget.on_every_thread(|| work(u64::MAX)),
    });
    verdict.into_inner().unwrap_or(Verdict::Stopped(result.err().unwrap_or(Stop::Time)))
}

/// Luby's sequence 1 1 2 1 1 2 4 …, which shares the time equally among efforts of every scale.
fn luby(index: u64) -> u64 {
    let power = 1 << index.ilog2();
    if index == 2 * power - 1 { power } else { luby(index - power + 1) }
}
