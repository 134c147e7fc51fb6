//! The public face of the search: options in, a checked answer out.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use deosil_base::{Budget, Result, Source, Status};

use super::anytime;
use super::deepening::{Failure, Request, Tables};
use super::phases::{Phase, describe};
use crate::compile::{Aim, Space};
use crate::model::{Metric, Position, Puzzle};

/// What to look for. A position's own file can override the metric, the slack and the length.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// How moves are counted.
    pub metric: Metric,
    /// Lists every solution up to so many moves longer than the shortest. With `None`, one is enough.
    pub slack: Option<usize>,
    /// Gives up beyond this length.
    pub max_length: Option<usize>,
    /// How many positions will be solved in all, if more than one. Tables then grow sooner.
    pub batch: usize,
    /// Finds any solution quickly, and shortens it until it is proved shortest or the time ends: 10 s, if the budget
    /// sets none. It has no effect on a list of solutions.
    pub is_anytime: bool,
}

/// The answer for one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// `Exact` for a shortest solution, and a whole list if one was asked for. `Found` for another solution.
    pub status: Status,
    /// A solution. Each item is one move, of cost one.
    pub moves: Option<Vec<String>>,
    /// The parts of a solution that is only `Found`.
    pub phases: Vec<Phase>,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// The number of solutions reported.
    pub solutions: u64,
    /// How moves were counted.
    pub metric: Metric,
    /// Why the status is `Impossible` or `Unknown`.
    pub reason: Option<String>,
}

/// Solves positions of one puzzle, and keeps its tables from one to the next.
pub struct Solver<'a> {
    puzzle: &'a Puzzle,
    options: SolveOptions,
    solved: usize,
    tables: Option<Tables<'a>>,
}

impl<'a> Solver<'a> {
    /// A solver with no tables yet.
    pub fn new(puzzle: &'a Puzzle, options: SolveOptions) -> Self {
        Self { puzzle, options, solved: 0, tables: None }
    }

    /// The options that hold for `position`, with what its file says.
    pub fn options_for(&self, position: &Position) -> SolveOptions {
        let own = self.options;
        SolveOptions {
            is_anytime: own.is_anytime && position.slack.or(own.slack).is_none(),
            metric: position.metric.unwrap_or(own.metric),
            slack: position.slack.or(own.slack),
            max_length: position.max_length.or(own.max_length),
            ..own
        }
    }

    /// Finds a shortest solution, or with [`SolveOptions::is_anytime`] a short one. It fails only if the puzzle is beyond a stated limit.
    pub fn solve(&mut self, position: &Position, budget: &Budget) -> Result<Answer> {
        self.solve_each(position, budget, |_| ControlFlow::Continue(()))
    }

    /// As [`Solver::solve`], but calls `report` with each solution as it is found, shorter ones first.
    ///
    /// Solutions that differ only in the order of commuting moves are reported once.
    pub fn solve_each(
        &mut self,
        position: &Position,
        budget: &Budget,
        report: impl FnMut(&[String]) -> ControlFlow<()> + Send,
    ) -> Result<Answer> {
        let (puzzle, options) = (self.puzzle, self.options_for(position));
        self.solved += 1;
        let Aim { start, goals } = Aim::of(puzzle, position);
        let kept = self.tables.take().filter(|tables| tables.serve(&start, &goals, options.metric));
        let tables =
            self.tables.insert(kept.map_or_else(|| Tables::new(puzzle, &start, goals, options.metric), Ok)?);

        let answer = Answer {
            status: Status::Exact,
            moves: None,
            phases: Vec::new(),
            lower_bound: 0,
            solutions: 0,
            metric: options.metric,
            reason: None,
        };
        let shared = Mutex::new((answer, report, ControlFlow::Continue(())));
        let collect = |space: &Space, turns: &[u16]| {
            let moves = checked_moves(puzzle, position, space, turns, options.metric);
            let (answer, report, flow) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            if flow.is_continue() {
                answer.solutions += 1;
                let wish = report(&moves);
                *flow = if options.slack.is_some() { wish } else { ControlFlow::Break(()) };
                answer.moves.get_or_insert(moves);
            }
            *flow
        };
        // Beyond the batch that was announced, as many again are expected.
        let to_come = options.batch.checked_sub(self.solved).unwrap_or(self.solved - 1);
        let request = Request { options, to_come, budget, work: f64::INFINITY, collect: &collect };
        let (mut lower_bound, mut phases) = (0, Vec::new());
        let ending = match puzzle.illegal_piece(&position.state) {
            Some(fault) => Err(Failure::Impossible(fault)),
            None if options.is_anytime => {
                let (best, ending) = anytime::search(
                    tables,
                    puzzle,
                    &start,
                    puzzle.goals_of(position),
                    &request,
                    &mut lower_bound,
                );
                tables.record(lower_bound);
                let turns: Vec<u16> = best.iter().flatten().flat_map(|stage| &stage.turns).copied().collect();
                if let Some(stages) =
                    best.filter(|_| options.max_length.is_none_or(|most| turns.len() <= most))
                {
                    let _ = collect(&tables.space, &turns);
                    lower_bound = lower_bound.min(turns.len());
                    if lower_bound < turns.len() {
                        phases = describe(puzzle, position, &tables.space, &stages);
                    }
                }
                ending
            }
            None => tables.search(&start, &request, &mut lower_bound),
        };
        let (answer, ..) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (status, reason) = match ending {
            _ if !phases.is_empty() => (Status::Found, None),
            _ if options.is_anytime && answer.moves.is_some() => (Status::Exact, None),
            Ok(()) => (Status::Exact, None),
            Err(Failure::Impossible(reason)) => (Status::Impossible, Some(reason)),
            Err(Failure::Unknown(reason)) => (Status::Unknown, Some(reason)),
        };
        Ok(Answer { status, reason, lower_bound, phases, ..answer })
    }
}

/// Spells a solution, and has the plain model replay it.
fn checked_moves(
    puzzle: &Puzzle,
    position: &Position,
    space: &Space,
    turns: &[u16],
    metric: Metric,
) -> Vec<String> {
    let turns = turns.iter().map(|&turn| &space.turns.all[usize::from(turn)]);
    let moves: Vec<String> =
        turns.map(|turn| puzzle.spell(puzzle.generators[turn.generator], turn.power)).collect();
    let replay = puzzle.check(position, &Source::new("solution", moves.join(" ")), metric);
    assert!(
        replay.as_ref().is_ok_and(|replay| replay.fault.is_none()),
        "the solution {moves:?} failed its check: {replay:?}"
    );
    moves
}
