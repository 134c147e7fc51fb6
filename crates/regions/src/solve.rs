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
use crate::check::verify;
use crate::compact::{self, Breeder, LeastCut};
use crate::exhaustive::{Exhaustive, Goal};
use crate::mend::Mender;
use crate::model::{GoOn, Incumbent, Map, Problem, Request};
use crate::proofs::{self, Pairing};
use crate::prove::plain_bound;

/// The time for a budget that sets none, since a search might never end.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
const DEFAULT_COMPACT_TIME: Duration = Duration::from_secs(10);
/// About what a thread needs for each cell while it builds, and while it shortens the cut.
const BYTES_A_CELL: usize = 48;
const COMPACT_BYTES_A_CELL: usize = 220;
/// A turn of exhaustive search gets so many steps for each round so far. More prove a small map impossible sooner, and
/// hold up the building where there is a division.
const EXHAUSTIVE_STEPS_A_ROUND: u64 = 5000;

/// The answer of [`solve`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Division {
    /// `Exact` for a division, but `Found` if its cut or its moves were to be fewest and are not proved so. Without a
    /// division, `Impossible` or `Unknown`.
    pub status: Status,
    /// The part of each cell, counted from 0. It is empty if there is no division.
    pub assignment: Vec<usize>,
    /// Why there is no division.
    pub reason: Option<String>,
    /// What ended the search if the status is `Unknown`, or the shortening of the cut if it is `Found`.
    pub stop: Option<Stop>,
    /// If the cut was to be least and there is a division: no division cuts less. It counts the weights of edges that
    /// have them, and equals the cut if the status is `Exact`.
    pub lower_bound: Option<u64>,
}

enum Verdict {
    Divided(Vec<u32>),
    /// One whose moves were to be fewest, and are not proved so.
    Unproved(Vec<u32>, Stop),
    /// One whose cut was to be least.
    Compact(LeastCut),
    Impossible(String),
    Stopped(Stop),
}

/// Divides `map` so that part `i` is connected and has size `sizes[i]`. It is short for [`solve`].
///
/// # Errors
///
/// If the sizes do not add up to the weight of the map, or one is 0 on a map without weights.
pub fn divide(map: &Map, sizes: &[usize], budget: &Budget) -> Result<Division> {
    solve(map, &Request::sizes(sizes.iter().map(|&size| size as u64).collect()), budget)
}

/// Divides `map` as `request` asks. A budget without a time limit gets 60 s, or 10 s for the least cut or the
/// fewest moves.
///
/// # Errors
///
/// If the request does not suit the map: there are no parts, the sizes do not add up to its weight, one is 0 on a
/// map without weights, or a pin names no cell, no part or two parts. Beyond 2²⁶ parts, the kind is
/// [`Limit`](deosil_base::ErrorKind::Limit).
pub fn solve(map: &Map, request: &Request, budget: &Budget) -> Result<Division> {
    let is_improving = request.is_compact || request.plan.is_some();
    let default_time = if is_improving { DEFAULT_COMPACT_TIME } else { DEFAULT_TIME };
    let budget = budget.clone().within(budget.time_left().unwrap_or(default_time));
    request.validate(map)?;
    let verdict = if request.parts() > map.cells() {
        Verdict::Impossible(format!(
            "each part needs a cell, but there are {} and {}",
            counted(request.parts(), "part"),
            counted(map.cells(), "cell")
        ))
    } else {
        let problem = request.problem(map)?;
        match &request.plan {
            Some(plan) => mend(map, &problem, plan, &budget),
            None => decide(map, &problem, request.is_compact, &budget),
        }
    };
    let checked = |parts: Vec<u32>, stop: Option<Stop>, lower_bound| -> Result<Division> {
        let assignment: Vec<usize> = parts.into_iter().map(|part| part as usize).collect();
        assert_eq!(verify(map, request, &assignment)?.faults, [], "a division failed its check");
        let status = if stop.is_some() { Status::Found } else { Status::Exact };
        Ok(Division { status, assignment, reason: None, stop, lower_bound })
    };
    let without = |status, reason, stop| Division {
        status,
        assignment: Vec::new(),
        reason: Some(reason),
        stop,
        lower_bound: None,
    };
    match verdict {
        Verdict::Divided(parts) => checked(parts, None, None),
        Verdict::Unproved(parts, stop) => checked(parts, Some(stop), None),
        Verdict::Compact(LeastCut { parts, lower_bound, stop }) => checked(parts, stop, Some(lower_bound)),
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
            Verdict::Compact(match fitted(budget, map.cells(), COMPACT_BYTES_A_CELL) {
                Some(budget) => compact::least_cut(problem, parts, &budget),
                None => LeastCut { parts, lower_bound: plain_bound(problem), stop: Some(Stop::Memory) },
            })
        }
        verdict => verdict,
    }
}

/// The division that is nearest to `plan`.
fn mend(map: &Map, problem: &Problem<'_>, plan: &[Option<usize>], budget: &Budget) -> Verdict {
    let Some(budget) = &fitted(budget, map.cells(), COMPACT_BYTES_A_CELL) else {
        return Verdict::Stopped(Stop::Memory);
    };
    if let Some(reason) = proofs::obstacle(map, problem, budget) {
        return Verdict::Impossible(reason);
    }
    let mender = Mender::new(problem, plan);
    if !mender.try_briefly(budget) {
        // Perhaps there is no division at all.
        let half = budget.time_left().unwrap_or(DEFAULT_TIME) / 2;
        match any_division(map, problem, &budget.clone().within(half)) {
            Verdict::Divided(parts) => mender.adopt(parts),
            Verdict::Impossible(reason) => return Verdict::Impossible(reason),
            _ => {}
        }
    }
    match mender.finish(budget) {
        (Some(parts), None) => Verdict::Divided(parts),
        (Some(parts), Some(stop)) => Verdict::Unproved(parts, stop),
        (None, Some(stop)) => Verdict::Stopped(stop),
        (None, None) => {
            Verdict::Impossible("an exhaustive search of the moves shows that there is no way".to_owned())
        }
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
        None => match search(problem, &search_budget) {
            Verdict::Impossible(reason) if problem.islands.len() > 1 => {
                Verdict::Impossible(format!("{reason}. {}", proofs::named_islands(map, problem)))
            }
            verdict => verdict,
        },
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
    let rounds = AtomicU64::new(0);
    let verdict = OnceLock::new();
    let work = |last_round: u64| {
        let mut worker = Worker::new(problem, budget);
        let go_on = || verdict.get().is_none() && budget.check().is_ok();
        while go_on() {
            let round = rounds.fetch_add(1, Ordering::Relaxed);
            budget.report(|| format!("dividing, attempt {}", grouped(round + 1)));
            let mut rng = Rng::with_seed(budget.seed().wrapping_add(round << 32));
            if let Some(own) = worker.play_round(round, &mut rng, &go_on) {
                verdict.get_or_init(|| own);
            }
            if round >= last_round {
                break;
            }
        }
        if verdict.get().is_some() { Ok(()) } else { budget.check() }
    };
    // Most maps fall to the first attempt, which then costs no second thread's memory.
    let mut ending = work(0);
    if ending.is_ok() && verdict.get().is_none() {
        ending = budget.on_every_thread(|| work(u64::MAX));
    }
    verdict.into_inner().unwrap_or(Verdict::Stopped(ending.err().unwrap_or(Stop::Time)))
}

/// One thread's means of reaching a verdict.
struct Worker<'a> {
    problem: &'a Problem<'a>,
    builder: Builder<'a>,
    breeder: Breeder<'a>,
    exhaustive: Option<Exhaustive<'a>>,
    next_exhaustive_round: u64,
}

impl<'a> Worker<'a> {
    fn new(problem: &'a Problem<'a>, budget: &Budget) -> Self {
        Self {
            problem,
            builder: Builder::new(problem),
            breeder: Breeder::new(problem, budget),
            exhaustive: Exhaustive::new(problem, budget),
            next_exhaustive_round: 0,
        }
    }

    fn play_round(&mut self, round: u64, rng: &mut Rng, go_on: GoOn<'_>) -> Option<Verdict> {
        if let Some(parts) = self.builder.attempt(luby(round + 1), rng, go_on) {
            return Some(Verdict::Divided(parts));
        }
        if round > 0
            && (self.problem.graph.has_weights() || self.problem.has_further_weights())
            && let Some(parts) = self.breeder.find_any(&mut self.builder, rng, go_on)
        {
            return Some(Verdict::Divided(parts));
        }
        if round < self.next_exhaustive_round {
            return None;
        }
        // Exhaustive search starts afresh each time, so its turns double in length and in spacing.
        self.next_exhaustive_round = 2 * round + 1;
        let exhaustive = self.exhaustive.as_mut()?;
        let found = Incumbent::default();
        let is_complete = exhaustive.run(&found, Goal::Any, EXHAUSTIVE_STEPS_A_ROUND * (round + 1), go_on);
        if let Some(parts) = found.into_parts() {
            return Some(Verdict::Divided(parts));
        }
        if !is_complete {
            return None;
        }
        let tried = counted(exhaustive.steps(), "partial division");
        Some(Verdict::Impossible(format!("an exhaustive search of {tried} shows that there is no way")))
    }
}

/// Luby's sequence 1 1 2 1 1 2 4 …, which gives efforts of every scale the same time.
fn luby(index: u64) -> u64 {
    let power = 1 << index.ilog2();
    if index == 2 * power - 1 { power } else { luby(index - power + 1) }
}
