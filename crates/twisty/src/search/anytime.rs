//! A quick solution, and then shorter ones: the exact search in turns with the race of the other methods.

use std::time::Duration;

use deosil_base::{Budget, Stop};

use super::SolveOptions;
use super::deepening::Unsettled;
use super::tables::{Request, Tables};
use crate::compile::{Aim, Goals};
use crate::group::{Effort, Group};
use crate::model::{Puzzle, State};
use crate::short::Race;

/// The time for a budget that sets none, since a proof might never come.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// What the exact search gets before anything else is set up, in nanoseconds.
const HEAD_START: f64 = if cfg!(test) { 0.0 } else { 3e7 };

/// Leaves the best solution in the journal, and says how the proof ended.
pub(super) fn search(
    tables: &mut Tables<'_>,
    puzzle: &Puzzle,
    start: &State,
    patterns: &[State],
    request: &Request<'_>,
    stride: usize,
) -> Result<(), Unsettled> {
    let journal = request.journal;
    let time = request.budget.time_left().unwrap_or(DEFAULT_TIME);
    // Freeing the tables and checking the solution take time too.
    let budget = request.budget.clone().within(time.mul_f64(0.985)).with_memory(request.budget.memory() / 2);
    let mut race: Option<Race> = None;
    let (mut work, mut may_stop_for_time) = (HEAD_START, true);
    let ending = loop {
        let shorter = race.as_ref().and_then(Race::length).map(|length| length - 1);
        let options = SolveOptions {
            max_length: shorter.into_iter().chain(request.options.max_length).min(),
            ..request.options
        };
        // The estimate of the work can be far out, so the others are always left some time.
        let slice = if may_stop_for_time {
            budget.clone().within(budget.time_left().unwrap_or(time) / 3)
        } else {
            budget.clone()
        };
        let work_left = work.min(
            slice.time_left().unwrap_or(time).as_secs_f64()
                * if may_stop_for_time { 1e9 } else { f64::INFINITY },
        );
        let exact =
            tables.deepen(start, &Request { options, budget: &slice, work: work_left, ..*request }, stride);
        let (bound, searched) = {
            let progress = journal.progress();
            (progress.whole.length, progress.share.length)
        };
        if exact.is_ok() || options.max_length.is_some_and(|most| searched > most) {
            break exact;
        }
        if let Err(stop) = budget.check() {
            break Err(stop.into());
        }
        let race = race.get_or_insert_with(|| begin_race(tables, puzzle, start, patterns, &budget));
        match budget.check().and_then(|()| race.round(&tables.finish(), bound, &budget)) {
            Ok(has_run) if !has_run && !may_stop_for_time => break Err(Stop::Time.into()),
            Ok(has_run) => may_stop_for_time = has_run,
            Err(stop) => break Err(stop.into()),
        }
        // Checking a long solution takes time, so without a checkpoint only the last is checked.
        if let Some(stages) = race.best.as_ref().filter(|_| budget.checkpoint().is_some()) {
            journal.found_in_stages(&tables.space, stages);
            journal.save();
        }
        work = if may_stop_for_time { race.exact_work(bound) } else { f64::INFINITY };
    };
    if let Some(stages) = race.as_mut().and_then(|race| race.best.take()) {
        journal.found_in_stages(&tables.space, &stages);
    }
    tables.race = race.or(tables.race.take());
    ending
}

fn begin_race(
    tables: &mut Tables<'_>,
    puzzle: &Puzzle,
    start: &State,
    patterns: &[State],
    budget: &Budget,
) -> Race {
    let layout = &tables.space.layout;
    let mut race = tables.race.take().unwrap_or_else(|| {
        // Where the goals are too many to list, the puzzle's own solved state is aimed at, if it is one of them.
        let own = Aim::new(puzzle, &puzzle.start, patterns).start;
        let goals = match &tables.goals {
            Goals::Exact(goals) => &goals[..],
            Goals::Open { .. } if patterns.iter().any(|pattern| puzzle.start.satisfies(pattern)) => &[own],
            Goals::Open { .. } => &[],
        };
        let goals =
            goals.iter().filter(|goal| layout.mismatch(goal).is_none()).map(|goal| layout.encode(goal));
        Race::new(&tables.space, goals.collect(), tables.metric)
    });
    let (start, mut effort) = (layout.encode(start), Effort::brief(budget));
    let mut is_out_of_reach = |goal: &[u16]| {
        Group::new(&layout.generators, goal, &mut effort).and_then(|group| group.reaches(&start, &mut effort))
            == Ok(false)
    };
    let goal = if race.goals().len() == 1 {
        0
    } else {
        race.goals().iter().take_while(|goal| is_out_of_reach(goal)).count()
    };
    race.begin(&tables.space, start, goal, budget.seed());
    race
}
