//! The public face of the search: options in, a checked answer out.

use std::ops::{ControlFlow, Deref};
use std::sync::{Arc, Mutex, PoisonError};

use deosil_base::{Budget, Result, Shard, Share, Status, Stop};

use super::anytime;
use super::deepening::Unsettled;
use super::phases::Phase;
use super::progress::{Journal, Progress};
use super::tables::{Request, Tables};
use crate::compile::Aim;
use crate::group::Obstacles;
use crate::model::{MAX_LENGTH, Metric, Position, Puzzle};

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
    /// Searches only this shard's part of each position, and says what that proves in [`Answer::share`]. It has no
    /// effect on a list of solutions.
    pub shard: Option<Shard>,
    /// Lets nothing in the cache change which solution one thread finds, at some cost in speed.
    pub is_repeatable: bool,
}

impl SolveOptions {
    /// No longer solution is looked for.
    pub(super) fn length_limit(self) -> usize {
        self.max_length.map_or(MAX_LENGTH, |most| most.min(MAX_LENGTH))
    }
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
    /// What ended the work before a proof. It is there just when the status is `Unknown` or `Found`.
    pub stop: Option<Stop>,
    /// What a shard proved of its own part. The other fields speak of the whole position.
    pub share: Option<Share>,
}

#[derive(Clone)]
pub(super) enum HeldPuzzle<'a> {
    Borrowed(&'a Puzzle),
    Owned(Arc<Puzzle>),
}

impl Deref for HeldPuzzle<'_> {
    type Target = Puzzle;

    fn deref(&self) -> &Puzzle {
        match self {
            Self::Borrowed(puzzle) => puzzle,
            Self::Owned(puzzle) => puzzle,
        }
    }
}

/// Solves positions of one puzzle, and keeps its tables from one to the next.
pub struct Solver<'a> {
    puzzle: HeldPuzzle<'a>,
    obstacles: Option<Obstacles<'a>>,
    options: SolveOptions,
    solved: usize,
    tables: Option<Tables<'a>>,
}

impl Solver<'static> {
    /// A solver that owns its puzzle, so that it can be stored or sent to another thread.
    pub fn owning(puzzle: impl Into<Arc<Puzzle>>, options: SolveOptions) -> Self {
        Self { puzzle: HeldPuzzle::Owned(puzzle.into()), obstacles: None, options, solved: 0, tables: None }
    }
}

impl<'a> Solver<'a> {
    /// A solver with no tables yet.
    pub fn new(puzzle: &'a Puzzle, options: SolveOptions) -> Self {
        Self { puzzle: HeldPuzzle::Borrowed(puzzle), obstacles: None, options, solved: 0, tables: None }
    }

    /// The puzzle whose positions it solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The options that hold for `position`, with what its file says.
    pub fn options_for(&self, position: &Position) -> SolveOptions {
        let own = self.options;
        let is_list = position.slack.or(own.slack).is_some();
        SolveOptions {
            is_anytime: own.is_anytime && !is_list,
            shard: own.shard.filter(|_| !is_list),
            metric: position.metric.unwrap_or(own.metric),
            slack: position.slack.or(own.slack),
            max_length: position.max_length.or(own.max_length),
            ..own
        }
    }

    /// Finds a shortest solution, or with [`SolveOptions::is_anytime`] a short one. It fails only if the puzzle is
    /// beyond a stated limit, or the checkpoint is not that of a search.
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
        let (puzzle, options) = (&*self.puzzle, self.options_for(position));
        self.solved += 1;
        let Aim { start, goals } = Aim::of(puzzle, position);
        let kept = self.tables.take().filter(|tables| tables.serve(&start, &goals, options.metric));
        if kept.is_none() {
            self.obstacles = None;
        }
        let tables = self
            .tables
            .insert(kept.map_or_else(|| Tables::new(&self.puzzle, &start, goals, options.metric), Ok)?);

        let journal = Journal::open(puzzle, position, options, budget)?;
        if options.shard.is_some() || budget.checkpoint().is_some() {
            journal.progress().adopt_order(&tables.order());
        }
        // Beyond the batch that was announced, as many again are expected.
        let to_come = options.batch.checked_sub(self.solved).unwrap_or(self.solved - 1);
        let request = Request { options, to_come, budget, work: f64::INFINITY, journal: &journal };
        if let Some(fault) = puzzle.illegal_piece(&position.state) {
            journal.progress().impossible = Some(fault);
        }
        let stride = match self.puzzle {
            HeldPuzzle::Borrowed(puzzle) => {
                tables.begin(self.obstacles.get_or_insert_with(|| Obstacles::new(puzzle)), &start, &request)
            }
            HeldPuzzle::Owned(_) => tables.begin(&mut Obstacles::new(puzzle), &start, &request),
        };
        let mut ending = match options.is_anytime {
            true => anytime::search(tables, puzzle, &start, puzzle.goals_of(position), &request, stride),
            false => tables.deepen(&start, &request, stride),
        };
        tables.record(journal.progress().whole.length);

        // The first solution that was reported, their number, and whether more are wanted.
        let reported = Mutex::new((None, 0, ControlFlow::Continue(()), report));
        let collect = |moves: Vec<String>| {
            let (first, count, flow, report) = &mut *reported.lock().unwrap_or_else(PoisonError::into_inner);
            if flow.is_continue() {
                (*count, *flow) = (*count + 1, report(&moves));
                first.get_or_insert(moves);
            }
            *flow
        };
        let best = journal.progress().best.clone();
        if options.slack.is_some() {
            ending = ending.and_then(|()| tables.list(&start, &request, stride, &collect));
        } else if let Some(best) = best {
            let _ = collect(best.moves);
        }
        journal.save();
        let (moves, solutions, ..) = reported.into_inner().unwrap_or_else(PoisonError::into_inner);
        let answer = conclude(&journal.progress(), options, ending);
        Ok(Answer { moves, solutions, ..answer })
    }
}

/// All of the answer but the solutions that were reported.
fn conclude(progress: &Progress, options: SolveOptions, ending: Result<(), Unsettled>) -> Answer {
    let best = progress.best_length().unwrap_or(usize::MAX);
    let stop = ending.as_ref().err().map_or(Stop::Bound, |unsettled| unsettled.0);
    let (status, reason) = match (&progress.impossible, ending) {
        (Some(reason), _) => (Status::Impossible, Some(reason.clone())),
        (_, Err(Unsettled(_, reason))) if options.slack.is_some() || progress.best.is_none() => {
            (Status::Unknown, Some(reason))
        }
        _ if best <= progress.whole.length => (Status::Exact, None),
        _ => (Status::Found, None),
    };
    let phases = progress.best.iter().flat_map(|best| &best.phases).filter(|_| status == Status::Found);
    Answer {
        status,
        moves: None,
        phases: phases.cloned().map(|(length, purpose, solved)| Phase { length, purpose, solved }).collect(),
        lower_bound: progress.whole.length.min(best),
        solutions: 0,
        metric: options.metric,
        reason,
        stop: matches!(status, Status::Unknown | Status::Found).then_some(stop),
        share: options.shard.map(|_| {
            let bound = progress.impossible.is_none().then_some(progress.share.length.min(best) as u64);
            Share::new(
                progress.is_settled() || progress.share.length > options.length_limit(),
                bound,
                &progress.order,
            )
        }),
    }
}
