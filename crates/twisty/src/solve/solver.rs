//! The public face of the search: options in, a checked answer out.

use std::ops::{ControlFlow, Deref};
use std::sync::Arc;

use deosil_base::{Budget, Result, Stopwatch};
use parking_lot::Mutex;

use super::answer::{Answer, conclude};
use super::anytime;
use super::waves::Pace;
use crate::compile::{Aim, Goals, SlotOrbit};
use crate::group::Obstacles;
use crate::model::{Metric, Position, Puzzle, State};
use crate::search::{Forecast, Problem, PruningTable, Recorder, Request, Search, SolveOptions};
use crate::short::Race;
use crate::tuning::Tuning;

/// Takes each solution, and may end the search.
pub(super) type Report<'a> = dyn FnMut(&[String]) -> ControlFlow<()> + Send + 'a;

/// Solves positions of one puzzle, and keeps its tables from one to the next.
pub struct Solver<'a> {
    pub(super) puzzle: HeldPuzzle<'a>,
    pub(super) options: SolveOptions,
    pub(super) tuning: Tuning,
    pub(super) solved: usize,
    pub(super) pace: Pace,
    /// Whether it is in a wave, and so gives up where the race would begin its rounds.
    pub(super) is_hurried: bool,
    kept: Option<Kept<'a>>,
    /// The puzzle's orbits, once a position has been re-expressed.
    pub(super) orbits: Vec<SlotOrbit>,
    /// One for each side of a named goal, once a position has needed them.
    pub(super) side_solvers: Vec<Solver<'static>>,
    /// The length that will do for a scramble, once one was asked for.
    pub(super) short_enough: Option<usize>,
}

#[derive(Clone)]
pub(super) enum HeldPuzzle<'a> {
    Borrowed(&'a Puzzle),
    Owned(Arc<Puzzle>),
}

/// What is kept for as long as positions have the same pieces, goals and metric.
struct Kept<'a> {
    problem: Arc<Problem>,
    table: PruningTable,
    forecast: Forecast,
    obstacles: Obstacles<HeldPuzzle<'a>>,
    /// The tables of the methods that find short solutions, once a position has needed them.
    race: Option<Race>,
}

/// Passes solutions on to the caller, until it wants no more.
struct Reporter<F> {
    report: F,
    flow: ControlFlow<()>,
    first: Option<Vec<String>>,
    count: u64,
}

impl Solver<'static> {
    /// A solver that owns its puzzle, so that it can be stored or sent to another thread.
    ///
    /// ```
    /// use deosil_base::{Budget, Source};
    /// use deosil_twisty::{Puzzle, SolveOptions, Solver};
    ///
    /// let mut solver = Solver::owning(Puzzle::builtin("2x2x2")?, SolveOptions::default());
    /// let cube = solver.puzzle();
    /// let position = cube.position("example", cube.apply(cube.goal(), &Source::new("moves", "R U"))?)?;
    /// assert_eq!(solver.solve(&position, &Budget::default())?.lower_bound, 2);
    /// # Ok::<(), deosil_base::Error>(())
    /// ```
    pub fn owning(puzzle: impl Into<Arc<Puzzle>>, options: SolveOptions) -> Self {
        Self::holding(HeldPuzzle::Owned(puzzle.into()), options)
    }
}

impl<'a> Solver<'a> {
    /// A solver with no tables yet.
    pub fn new(puzzle: &'a Puzzle, options: SolveOptions) -> Self {
        Self::holding(HeldPuzzle::Borrowed(puzzle), options)
    }

    fn holding(puzzle: HeldPuzzle<'a>, options: SolveOptions) -> Self {
        Self {
            puzzle,
            options,
            tuning: Tuning::default(),
            solved: 0,
            pace: Pace::default(),
            is_hurried: false,
            kept: None,
            orbits: Vec::new(),
            side_solvers: Vec::new(),
            short_enough: None,
        }
    }

    #[cfg(test)]
    pub(crate) fn tuned(puzzle: &'a Puzzle, options: SolveOptions, tuning: Tuning) -> Self {
        Self { tuning, ..Self::new(puzzle, options) }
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

    /// Finds a shortest solution, or with [`SolveOptions::is_anytime`] a short one.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Limit`](deosil_base::ErrorKind::Limit) if the puzzle has too many turns in this metric, or the
    /// system gives no memory for the first table. [`ErrorKind::Invalid`](deosil_base::ErrorKind::Invalid) if the
    /// checkpoint is damaged, or not that of a search. The end of the budget is no error: see [`Answer::stop`].
    pub fn solve(&mut self, position: &Position, budget: &Budget) -> Result<Answer> {
        self.solve_each(position, budget, |_| ControlFlow::Continue(()))
    }

    /// As [`Solver::solve`], but calls `report` with each solution as it is found, shorter ones first.
    ///
    /// Solutions that differ only in the order of commuting moves are reported once.
    ///
    /// # Errors
    ///
    /// Those of [`Solver::solve`].
    pub fn solve_each(
        &mut self,
        position: &Position,
        budget: &Budget,
        mut report: impl FnMut(&[String]) -> ControlFlow<()> + Send,
    ) -> Result<Answer> {
        let options = self.options_for(position);
        let to_come = self.begin_position();
        let stopwatch = Stopwatch::start();
        let answer = self.solve_branches(position, options, to_come, budget, &mut report)?;
        self.pace.record(&answer, stopwatch.elapsed());
        Ok(answer)
    }

    pub(super) fn solve_branches(
        &mut self,
        position: &Position,
        options: SolveOptions,
        to_come: usize,
        budget: &Budget,
        report: &mut Report<'_>,
    ) -> Result<Answer> {
        let branches = self.branches(position, options);
        match &branches[..] {
            [only] if self.puzzle.latitude.adjustments.is_empty() => {
                self.solve_branch(only, options, to_come, budget, report)
            }
            _ => self.solve_several(&branches, options, to_come, budget, report),
        }
    }

    /// A solver for another thread, which shares what this one has worked out as far as it can.
    pub(super) fn helper(&self) -> Self {
        Self {
            tuning: self.tuning,
            kept: self.kept.as_ref().and_then(|kept| kept.for_helper(&self.puzzle)),
            orbits: self.orbits.clone(),
            side_solvers: self.side_solvers.iter().map(Solver::helper).collect(),
            ..Self::holding(self.puzzle.clone(), self.options)
        }
    }

    /// Counts a helper's work as its own, so that larger tables come as soon as without it.
    pub(super) fn dismiss(&mut self, helper: Self) {
        let race = self.kept.as_mut().and_then(|kept| kept.race.as_mut());
        if let Some((race, other)) = race.zip(helper.kept.and_then(|kept| kept.race)) {
            race.dismiss(&other);
        }
    }

    /// Counts a position, and says how many more are expected.
    pub(super) fn begin_position(&mut self) -> usize {
        self.solved += 1;
        self.to_come()
    }

    /// Beyond the batch that was announced, as many positions again are expected.
    pub(super) fn to_come(&self) -> usize {
        self.options.batch.checked_sub(self.solved).unwrap_or_else(|| self.solved - 1)
    }

    /// Solves towards the position's goals as they are written. So many more such searches are `to_come`.
    pub(super) fn solve_literally(
        &mut self,
        position: &Position,
        options: SolveOptions,
        to_come: usize,
        budget: &Budget,
        report: &mut Report<'_>,
    ) -> Result<Answer> {
        let puzzle = &*self.puzzle;
        let Aim { start, goals } = Aim::of(puzzle, position);
        let kept = match self.kept.take() {
            Some(kept) if kept.problem.serves(&start, &goals, options.metric) => kept,
            other => {
                // Tables that no longer serve are freed before new ones are made.
                let race = other.and_then(|kept| kept.into_race(&start, options.metric));
                let mut kept =
                    Kept { race, ..Kept::new(&self.puzzle, &start, goals, options.metric, self.tuning)? };
                if let Some(race) = &mut kept.race {
                    race.change_goals(anytime::race_goals(&kept.problem, puzzle, position));
                }
                kept
            }
        };
        let Kept { problem, table, forecast, obstacles, race } = self.kept.insert(kept);

        let recorder = Recorder::open(puzzle, position, options, budget)?;
        if options.shard.is_some() || budget.checkpoint().is_some() {
            recorder.progress().adopt_order(&problem.order(puzzle));
        }
        if let Some(fault) = puzzle.illegal_piece(&position.state) {
            recorder.progress().impossible = Some(fault);
        }
        let request = Request { puzzle, options, to_come, budget, work: f64::INFINITY, recorder: &recorder };

        let mut search = Search::new(problem, table, forecast, &start);
        search.apply_laws(obstacles, &start, &request);
        search.audit(position, &request)?;
        let mut ending = if options.is_anytime {
            anytime::search(&mut search, race, position, &start, self.is_hurried, &request)
        } else {
            search.deepen(&request)
        };
        search.update_forecast(&request);

        let reporter =
            Mutex::new(Reporter { report, flow: ControlFlow::Continue(()), first: None, count: 0 });
        let best = recorder.progress().best.clone();
        if options.slack.is_some() {
            ending = ending.and_then(|()| search.list(&request, &|moves| reporter.lock().pass_on(moves)));
        } else if let Some(best) = best {
            let _ = reporter.lock().pass_on(best.moves);
        }
        recorder.save();
        let Reporter { first, count, .. } = reporter.into_inner();
        let answer = conclude(&recorder.progress(), options, ending.err());
        Ok(Answer { moves: first, solutions: count, ..answer })
    }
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

impl<'a> Kept<'a> {
    fn new(
        puzzle: &HeldPuzzle<'a>,
        start: &State,
        goals: Goals,
        metric: Metric,
        tuning: Tuning,
    ) -> Result<Self> {
        let problem = Problem::new(puzzle, start, goals, metric, tuning)?;
        let table = PruningTable::new(&problem)?;
        Ok(Self::with_table(puzzle, Arc::new(problem), table))
    }

    fn with_table(puzzle: &HeldPuzzle<'a>, problem: Arc<Problem>, table: PruningTable) -> Self {
        let obstacles = Obstacles::new(puzzle.clone());
        Self { problem, table, forecast: Forecast::default(), obstacles, race: None }
    }

    fn for_helper(&self, puzzle: &HeldPuzzle<'a>) -> Option<Self> {
        let Self { problem, race, .. } = self;
        let table = self.table.for_helper(problem).ok()?;
        let race = race.as_ref().and_then(|race| race.for_helper(&problem.space, problem.metric));
        Some(Self { race, ..Self::with_table(puzzle, problem.clone(), table) })
    }

    /// The race, if only the goals change. Wildcards change them from one position of a batch to the next.
    fn into_race(self, start: &State, metric: Metric) -> Option<Race> {
        self.race.filter(|_| self.problem.serves(start, &self.problem.goals, metric))
    }
}

impl<F: FnMut(&[String]) -> ControlFlow<()>> Reporter<F> {
    fn pass_on(&mut self, moves: Vec<String>) -> ControlFlow<()> {
        if self.flow.is_continue() {
            self.count += 1;
            self.flow = (self.report)(&moves);
            self.first.get_or_insert(moves);
        }
        self.flow
    }
}
