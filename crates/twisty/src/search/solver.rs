//! Tries one length after another, and decides how large the ball should be for each.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use deosil_base::{Budget, Result, Source, Status, Stop};

use super::MAX_LENGTH;
use super::ball::Ball;
use super::meeting::{End, Meeting, Target};
use super::side::Side;
use crate::compile::{Aim, Colouring, Goals, Layout, Space};
use crate::group::Obstacles;
use crate::model::{Metric, Position, Puzzle, State};

/// With fewer symmetries, choosing among images costs more than the smaller tables save.
const LEAST_SYMMETRIES: usize = if cfg!(test) { 2 } else { 6 };

/// What to look for. A position's own file can override each of these.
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
}

/// The answer for one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// `Exact` for a shortest solution, and a whole list if one was asked for.
    pub status: Status,
    /// A shortest solution. Each item is one move, of cost one.
    pub moves: Option<Vec<String>>,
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

struct Tables<'a> {
    metric: Metric,
    goals: Goals,
    space: Space,
    obstacles: Obstacles<'a>,
    target: Target,
    ball: Option<Ball>,
    /// States swept since the ball last grew.
    swept: f64,
}

/// How a search ends without all that was asked for.
enum Failure {
    Impossible(String),
    Unknown(String),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Unknown(stop.to_string())
    }
}

/// Takes solutions as turns, from any thread.
type Collect<'a> = dyn Fn(&Space, &[u16]) -> ControlFlow<()> + Sync + 'a;

impl<'a> Solver<'a> {
    /// A solver with no tables yet.
    pub fn new(puzzle: &'a Puzzle, options: SolveOptions) -> Self {
        Self { puzzle, options, solved: 0, tables: None }
    }

    /// The options that hold for `position`, with what its file says.
    pub fn options_for(&self, position: &Position) -> SolveOptions {
        let own = self.options;
        SolveOptions {
            metric: position.metric.unwrap_or(own.metric),
            slack: position.slack.or(own.slack),
            max_length: position.max_length.or(own.max_length),
            ..own
        }
    }

    /// Finds a shortest solution. It fails only if the puzzle is beyond a stated limit.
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
        let puzzle = self.puzzle;
        let options = SolveOptions {
            batch: self.options.batch.saturating_sub(self.solved).max(1),
            ..self.options_for(position)
        };
        self.solved += 1;
        let Aim { start, goals } = Aim::new(puzzle, &position.state, puzzle.goals_of(position));
        let kept = self.tables.take().filter(|tables| {
            tables.metric == options.metric
                && tables.goals == goals
                && tables.space.layout.mismatch(&start).is_none()
        });
        let tables =
            self.tables.insert(kept.map_or_else(|| Tables::new(puzzle, &start, goals, options.metric), Ok)?);

        let answer = Answer {
            status: Status::Exact,
            moves: None,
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
        let mut lower_bound = 0;
        let ending = match puzzle.illegal_piece(&position.state) {
            Some(fault) => Err(Failure::Impossible(fault)),
            None => tables.search(&start, options, budget, &mut lower_bound, &collect),
        };
        let (answer, ..) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (status, reason) = match ending {
            Ok(()) => (Status::Exact, None),
            Err(Failure::Impossible(reason)) => (Status::Impossible, Some(reason)),
            Err(Failure::Unknown(reason)) => (Status::Unknown, Some(reason)),
        };
        Ok(Answer {
            status,
            reason,
            lower_bound: answer.moves.as_ref().map_or(lower_bound, Vec::len),
            ..answer
        })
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

impl<'a> Tables<'a> {
    fn new(puzzle: &'a Puzzle, start: &State, goals: Goals, metric: Metric) -> Result<Self> {
        let mut space = Space::new(puzzle, Layout::new(puzzle, start), metric)?;
        let target = match &goals {
            Goals::Open(patterns) => Target::Open(patterns.clone()),
            Goals::Exact(goals) => {
                let fitting = goals.iter().filter(|goal| {
                    space.layout.mismatch(goal).is_none() && puzzle.illegal_piece(goal).is_none()
                });
                let colourings: Vec<Colouring> = fitting.map(|goal| space.layout.encode(goal)).collect();
                space.use_symmetry(&colourings, LEAST_SYMMETRIES);
                let mut packed: Vec<Vec<u8>> =
                    colourings.iter().map(|goal| space.kernel.pack(goal)).collect();
                packed.sort_unstable();
                Target::Exact(packed)
            }
        };
        Ok(Self { metric, goals, space, obstacles: Obstacles::new(puzzle), target, ball: None, swept: 0.0 })
    }

    /// Raises `length` until it is that of a shortest solution, and then through the slack.
    fn search(
        &mut self,
        start: &State,
        options: SolveOptions,
        budget: &Budget,
        length: &mut usize,
        collect: &Collect<'_>,
    ) -> Result<(), Failure> {
        let mut stride = 1;
        if let Goals::Exact(goals) = &self.goals {
            self.obstacles
                .find(&self.space.layout, start, goals, budget)
                .map_or(Ok(()), |reason| Err(Failure::Impossible(reason)))?;
            if let ([goal], Metric::Step) = (&goals[..], options.metric)
                && let Some(is_odd) = self.obstacles.laws.has_odd_length(start, goal)
            {
                (*length, stride) = (is_odd.into(), 2);
            }
        }
        let start = self.space.kernel.pack(&self.space.layout.encode(start));
        let mut side = Side::new(&self.space, std::slice::from_ref(&start));
        let longest = options.max_length.unwrap_or(usize::MAX);
        while !self.meet(&start, Some(&mut side), *length, 0, options, budget, collect)? {
            *length += stride;
            let reach = self.ball.as_ref().and_then(Ball::reach);
            if side.sphere.is_exhausted() || reach.is_some_and(|reach| *length >= reach) {
                let end =
                    if side.sphere.is_exhausted() { "this position leads to" } else { "leads to the goal" };
                return Err(Failure::Impossible(format!("every position that {end} was searched")));
            }
        }
        drop(side);
        for slack in options
            .slack
            .into_iter()
            .flat_map(|slack| (0..=slack).step_by(stride))
            .take_while(|slack| *length + slack <= longest)
        {
            self.meet(&start, None, *length + slack, slack, options, budget, collect)?;
        }
        Ok(())
    }

    /// With a `side`, says whether there is a solution of `length`, and collects it unless a list is to
    /// follow. Without, collects all of that length.
    #[expect(clippy::too_many_arguments)]
    fn meet(
        &mut self,
        start: &[u8],
        mut side: Option<&mut Side>,
        length: usize,
        slack: usize,
        options: SolveOptions,
        budget: &Budget,
        collect: &Collect<'_>,
    ) -> Result<bool, Failure> {
        if length > options.max_length.unwrap_or(MAX_LENGTH).min(MAX_LENGTH) {
            return Err(Failure::Unknown(format!(
                "the limit of {} moves was reached",
                options.max_length.unwrap_or(MAX_LENGTH).min(MAX_LENGTH)
            )));
        }
        budget.check()?;
        let space = &self.space;
        let ball = match (&mut self.ball, &self.target) {
            (Some(ball), _) => ball,
            (empty, Target::Exact(goals)) => empty.insert(Ball::new(space, goals)?),
            (empty, Target::Open(_)) => empty.insert(Ball::new(space, &[])?),
        };
        let work = |side: &Option<&mut Side>, ball: &Ball| match (side, length.saturating_sub(ball.radius()))
        {
            (_, 0) => 0.0,
            (Some(side), distance) => side.work(space, distance),
            (None, distance) => space.turns.sequences(distance),
        };
        // Positions still to come will probably need this length too.
        let weight = (0.5 + 0.5 * options.batch as f64).min(8.0);
        let side_bytes = budget.memory() / 8;
        while ball.radius() < length
            && ball.growth_work(space).is_some_and(|growth| growth <= weight * work(&side, ball) + self.swept)
        {
            ball.grow(space, budget.memory() - side_bytes, budget)?;
            self.swept = 0.0;
        }
        if let Some(side) = side.as_deref_mut().filter(|_| length > ball.radius()) {
            if side.sphere.depth() >= length - ball.radius() {
                *side = Side::new(space, &[start.to_vec()]);
            }
            side.prepare(space, length - ball.radius(), side_bytes, budget)?;
        }
        self.swept += work(&side, ball);
        budget.report(|| format!("trying {length} moves"));
        let meeting = Meeting {
            space,
            ball,
            target: &self.target,
            budget,
            start,
            length,
            slack,
            is_over: false.into(),
        };
        let is_found = std::sync::atomic::AtomicBool::new(false);
        let report = |turns: &[u16]| {
            is_found.store(true, std::sync::atomic::Ordering::Relaxed);
            let is_list_to_follow = side.is_some() && options.slack.is_some();
            if is_list_to_follow || collect(space, turns).is_break() { Err(End::Satisfied) } else { Ok(()) }
        };
        let ending = match &side {
            _ if meeting.is_hopeless() => Ok(()),
            Some(side) => meeting.find_any(side, &report),
            None => meeting.find_all(&report),
        };
        match (ending, is_found.into_inner()) {
            (_, true) if side.is_some() => Ok(true),
            (Ok(()), is_found) => Ok(is_found),
            (Err(End::Stopped(stop)), _) => Err(stop.into()),
            (Err(End::Satisfied), _) => Err(Stop::Cancelled.into()),
        }
    }
}
