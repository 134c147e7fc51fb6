//! A quick solution, and then shorter ones: the exact search in turns with the race of the other methods.

use std::time::Duration;

use deosil_base::{Budget, Stop};
use parking_lot::Mutex;

use super::phases::describe;
use crate::compile::{Aim, Colouring, Goals};
use crate::group::{Effort, Group};
use crate::model::{Position, Puzzle, State};
use crate::search::{Problem, Request, Search, SolveOptions, Unsettled};
use crate::short::{Race, Stage, Wishes, turns_of};
use crate::space::Space;

/// The time for a budget that sets none, since a proof might never come.
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// The part of the time that goes to searching. The rest frees the tables and checks the solution, so with a larger
/// part the answer can come late.
const SEARCHING_PART: f64 = 0.985;
/// One turn of the exact search gets at most one part in so many of the time left, since its estimate of its own work
/// can be far out. With a larger part it can starve the race, and with a smaller one it proves less.
const EXACT_TIME_DIVISOR: u32 = 3;
/// If a length is enough, the exact search's head start is divided by the first, since no proof is asked for. It is
/// divided by the second once an earlier position has set up the race. With less, each position of a batch pays more for
/// it. With more, easy positions wait for tables, or get a longer solution than they need.
const HURRIED_HEAD_START_DIVISORS: [f64; 2] = [10.0, 3000.0];

/// Leaves the best solution in the request's recorder, and says how the proof ended. `kept_race` has the race's tables
/// from one position to the next. If it `is_hurried`, it ends before the race's first round.
pub(super) fn search(
    exact: &mut Search<'_>,
    kept_race: &mut Option<Race>,
    position: &Position,
    start: &State,
    is_hurried: bool,
    request: &Request<'_>,
) -> Result<(), Unsettled> {
    let Request { puzzle, recorder, .. } = *request;
    let problem = exact.problem;
    let time = request.budget.time_left().unwrap_or(DEFAULT_TIME);
    // The exact search and the race each get half of the memory, unless no proof is asked for.
    let memory = request.budget.memory();
    let exact_memory = if request.options.enough.is_some() { memory / 4 } else { memory / 2 };
    let budget =
        request.budget.clone().within(time.mul_f64(SEARCHING_PART)).with_memory(memory - exact_memory);
    let exact_budget = budget.clone().with_memory(exact_memory);
    let mut race: Option<Race> = None;
    // The nanoseconds for the exact search's next turn. `None` once the race has no use for the time that is left.
    let mut exact_work = Some(head_start(problem, request, kept_race.is_some()));
    let enough =
        request.options.enough.map(|enough| enough.min(request.options.max_length.unwrap_or(usize::MAX)));
    let wishes = Wishes {
        enough,
        wildcards: position.wildcards,
        to_come: request.to_come,
        is_repeatable: request.options.is_repeatable,
    };
    let longest_to_show = Mutex::new(request.options.max_length.unwrap_or(usize::MAX));
    let show = |turns: &[u16]| {
        // The lock keeps the solutions of two threads in order.
        let mut longest = longest_to_show.lock();
        if (1..=*longest).contains(&turns.len()) && recorder.progress().is_beaten_by(turns.len()) {
            *longest = turns.len() - 1;
            budget.show(|| recorder.checked(&problem.space, turns));
        }
    };
    let ending = loop {
        let mut options = request.options;
        if let Some(length) = race.as_ref().and_then(Race::length) {
            options = shorter_than(length, options);
        }
        let ending = take_turn(exact, exact_work, &Request { options, budget: &exact_budget, ..*request });
        let lower_bound = recorder.progress().whole.length;
        let searched = recorder.progress().part.length;
        if ending.is_ok() || options.max_length.is_some_and(|most| searched > most) {
            break ending;
        }
        // The recorder may have a solution that was known, or that a checkpoint or another shard gave it. The
        // head start comes first, so that an easy position does not just get its scramble undone.
        let recorded = recorder.progress().best_length();
        if recorded.zip(enough).is_some_and(|(length, enough)| length <= enough) {
            break Ok(());
        }
        if let Err(stop) = budget.check() {
            break Err(stop.into());
        }

        let is_sprint = race.is_none() && enough.is_some();
        if is_hurried && !(is_sprint && kept_race.is_some()) {
            break Err(Stop::Time.into());
        }
        let race = race.get_or_insert_with(|| {
            let mut race = kept_race.take().unwrap_or_else(|| new_race(problem, puzzle, position));
            begin_race(&mut race, &problem.space, start, wishes, &budget);
            race
        });
        if is_sprint && let Err(stop) = race.sprint(&exact.finish(), &budget) {
            break Err(stop.into());
        }
        if race.has_enough() {
            break Ok(());
        }
        if is_hurried {
            break Err(Stop::Time.into());
        }
        let has_run =
            match budget.check().and_then(|()| race.round(&exact.finish(), lower_bound, &show, &budget)) {
                Ok(has_run) => has_run,
                Err(stop) => break Err(stop.into()),
            };
        if race.has_enough() {
            break Ok(());
        }
        if !has_run && exact_work.is_none() {
            break Err(Stop::Time.into());
        }
        // Checking a long solution takes time, so without a checkpoint only the last is checked.
        if budget.checkpoint().is_some()
            && let Some(stages) = &race.best
        {
            record(stages, &problem.space, position, request);
            recorder.save();
        }
        exact_work = has_run.then(|| race.exact_work(lower_bound));
    };
    if let Some(mut race) = race {
        if let Some(stages) = race.best.take() {
            record(&stages, &problem.space, position, request);
        }
        *kept_race = Some(race);
    }
    ending
}

/// The nanoseconds for the exact search before the race begins.
fn head_start(problem: &Problem, request: &Request<'_>, is_race_set_up: bool) -> f64 {
    match request.options.enough {
        Some(_) => problem.tuning.head_start / HURRIED_HEAD_START_DIVISORS[usize::from(is_race_set_up)],
        None => problem.tuning.head_start,
    }
}

fn shorter_than(length: usize, options: SolveOptions) -> SolveOptions {
    let max_length = options.max_length.unwrap_or(usize::MAX).min(length - 1);
    SolveOptions { max_length: Some(max_length), ..options }
}

/// Runs the exact search for about so many nanoseconds, or with `None` to the end of the budget.
fn take_turn(exact: &mut Search<'_>, work: Option<f64>, request: &Request<'_>) -> Result<(), Unsettled> {
    let Some(work) = work else { return exact.deepen(&Request { work: f64::INFINITY, ..*request }) };
    let time = request.budget.time_left().unwrap_or(Duration::MAX) / EXACT_TIME_DIVISOR;
    let slice = request.budget.clone().within(time);
    exact.deepen(&Request { budget: &slice, work: work.min(time.as_secs_f64() * 1e9), ..*request })
}

/// Hands a solution of the race to the recorder, if it is the best so far.
fn record(stages: &[Stage], space: &Space, position: &Position, request: &Request<'_>) {
    let turns = turns_of(stages);
    let is_best = request.recorder.progress().is_beaten_by(turns.len());
    if is_best {
        request.recorder.found(space, &turns, describe(request.puzzle, position, space, stages));
    }
}

fn new_race(problem: &Problem, puzzle: &Puzzle, position: &Position) -> Race {
    let title = format!("{}, by {} with {}", puzzle.name(), problem.metric, puzzle.generators().join(" "));
    Race::new(&problem.space, race_goals(problem, puzzle, position), problem.metric, title)
}

/// The goals that a race can aim at.
pub(super) fn race_goals(problem: &Problem, puzzle: &Puzzle, position: &Position) -> Vec<Colouring> {
    let layout = &problem.space.layout;
    let patterns = puzzle.goals_of(position);
    // Where the goals are too many to list, the puzzle's own solved state is aimed at, if it is one of them.
    let own = Aim::new(puzzle, &puzzle.start, patterns).start;
    let goals = match &problem.goals {
        Goals::Exact(goals) => &goals[..],
        Goals::Open { .. } if patterns.iter().any(|pattern| puzzle.start.satisfies(pattern)) => &[own],
        Goals::Open { .. } => &[],
    };
    goals.iter().filter(|goal| layout.mismatch(goal).is_none()).map(|goal| layout.encode(goal)).collect()
}

/// Aims the race at the first goal that is not proved out of reach.
fn begin_race(race: &mut Race, space: &Space, start: &State, wishes: Wishes, budget: &Budget) {
    let start = space.layout.encode(start);
    let mut effort = Effort::brief(budget);
    let mut goal = 0;
    // With one goal there is nothing to choose.
    if race.goals().len() > 1 {
        for colouring in race.goals() {
            let group = Group::new(&space.layout.generators, colouring, &mut effort);
            if group.and_then(|group| group.reaches(&start, &mut effort)) != Ok(false) {
                break;
            }
            goal += 1;
        }
    }
    race.begin(space, start, goal, wishes, budget.seed());
}
