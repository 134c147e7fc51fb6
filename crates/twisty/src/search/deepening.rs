//! Tries one length after another, and decides how large the ball should be for each.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use deosil_base::{Budget, Result, Stop};

use super::ball::Ball;
use super::meeting::{End, Meeting, Target};
use super::side::Side;
use super::{Finish, MAX_LENGTH, SolveOptions};
use crate::compile::{Colouring, Goals, Layout, Space};
use crate::group::Obstacles;
use crate::model::{Metric, Puzzle, State};
use crate::short::Race;

/// With fewer symmetries, choosing among images costs more than the smaller tables save.
const LEAST_SYMMETRIES: usize = if cfg!(test) { 2 } else { 6 };

/// About the nanoseconds that one thread takes to sweep past a state, and to store one.
const SWEEP_WORK: f64 = 8.0;
const STORE_WORK: f64 = 30.0;

/// How a search ends without all that was asked for.
pub(super) enum Failure {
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

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) options: SolveOptions,
    /// The positions of the batch after this one.
    pub(super) to_come: usize,
    pub(super) budget: &'a Budget,
    /// The search pauses before a length that would take more than about this many nanoseconds.
    pub(super) work: f64,
    pub(super) collect: &'a Collect<'a>,
}

impl Request<'_> {
    /// The start's side gets this much of the memory, and the ball the rest.
    fn side_bytes(&self) -> usize {
        self.budget.memory() / 8
    }
}

/// What serves every position with the same goals.
pub(super) struct Tables<'a> {
    pub(super) metric: Metric,
    pub(super) goals: Goals,
    pub(super) space: Space,
    /// The tables of the methods that find short solutions, once a position has needed them.
    pub(super) race: Option<Race>,
    obstacles: Obstacles<'a>,
    target: Target,
    ball: Ball,
    /// For each length, how many positions so far had to try it or more.
    tried: Vec<usize>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, start: &State, goals: Goals, metric: Metric) -> Result<Self> {
        let mut space = Space::new(puzzle, Layout::new(puzzle, start), metric)?;
        let target = match &goals {
            &Goals::Open { ref patterns, wildcards } => match &patterns[..] {
                [goal]
                    if wildcards > 0
                        && space.layout.mismatch(goal).is_none()
                        && !space.kernel.has_wide_colours() =>
                {
                    Target::Near(
                        space.kernel.pack(&space.layout.encode(goal))[..space.layout.keys].to_vec(),
                        wildcards,
                    )
                }
                _ => Target::Open(patterns.clone(), wildcards),
            },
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
        let centres = if let Target::Exact(goals) = &target { &goals[..] } else { &[] };
        let ball = Ball::new(&space, centres)
            .map_err(|_| deosil_base::Error::new("the system gives no memory for the first table"))?;
        Ok(Self {
            metric,
            goals,
            space,
            race: None,
            obstacles: Obstacles::new(puzzle),
            target,
            ball,
            tried: Vec::new(),
        })
    }

    pub(super) fn serve(&self, start: &State, goals: &Goals, metric: Metric) -> bool {
        self.metric == metric && self.goals == *goals && self.space.layout.mismatch(start).is_none()
    }

    pub(super) fn finish(&self) -> Finish<'_> {
        Finish { space: &self.space, ball: &self.ball, target: &self.target }
    }

    /// Applies the laws to a new start. It sets the first `length` to try, and gives the step to the next.
    pub(super) fn begin(
        &mut self,
        start: &State,
        request: &Request<'_>,
        length: &mut usize,
    ) -> Result<usize, Failure> {
        if let Goals::Exact(goals) = &self.goals {
            if let Some(reason) = self.obstacles.find(&self.space.layout, start, goals, request.budget) {
                return Err(Failure::Impossible(reason));
            }
            if let ([goal], Metric::Step) = (&goals[..], self.metric)
                && let Some(is_odd) = self.obstacles.laws.has_odd_length(start, goal)
            {
                *length = is_odd.into();
                return Ok(2);
            }
        }
        Ok(1)
    }

    /// Raises `length` until it is that of a shortest solution.
    pub(super) fn resume(
        &mut self,
        start: &State,
        request: &Request<'_>,
        length: &mut usize,
        stride: usize,
    ) -> Result<(), Failure> {
        self.find_shortest(&self.space.kernel.pack(&self.space.layout.encode(start)), request, length, stride)
    }

    /// Notes how far a position was searched, as a guide to how hard the next will be.
    pub(super) fn record(&mut self, length: usize) {
        self.tried.resize(self.tried.len().max(length + 1), 0);
        self.tried[..=length].iter_mut().for_each(|count| *count += 1);
    }

    /// Raises `length` until it is that of a shortest solution, and collects what was asked for.
    pub(super) fn search(
        &mut self,
        start: &State,
        request: &Request<'_>,
        length: &mut usize,
    ) -> Result<(), Failure> {
        let stride = self.begin(start, request, length)?;
        let ending = self.resume(start, request, length, stride);
        self.record(*length);
        ending?;
        let start = self.space.kernel.pack(&self.space.layout.encode(start));
        let slacks = request.options.slack.into_iter().flat_map(|slack| (0..=slack).step_by(stride));
        let mut wanted =
            slacks.take_while(|slack| request.options.max_length.is_none_or(|most| *length + slack <= most));
        wanted.try_for_each(|slack| self.list(&start, request, *length + slack, slack))
    }

    fn find_shortest(
        &mut self,
        start: &[u8],
        request: &Request<'_>,
        length: &mut usize,
        stride: usize,
    ) -> Result<(), Failure> {
        let centre = [start.to_vec()];
        let mut side = Side::new(&self.space, &centre);
        loop {
            // A search that resumes must first learn how its side grows.
            if let Some(distance) =
                length.checked_sub(self.ball.radius()).filter(|_| side.sphere.depth() == 0 && *length > 1)
            {
                side.prepare(&self.space, distance, request.side_bytes(), request.budget)?;
            }
            self.prepare_ball(request, *length, |space, distance| side.work(space, distance))?;
            if let Some(distance) = length.checked_sub(self.ball.radius()).filter(|&distance| distance > 0) {
                if side.sphere.depth() >= distance {
                    side = Side::new(&self.space, &centre);
                }
                side.prepare(&self.space, distance, request.side_bytes(), request.budget)?;
                let slowness = if matches!(self.target, Target::Exact(_)) { 1.0 } else { 10.0 };
                self.afford(side.work(&self.space, distance) * SWEEP_WORK * slowness, request)?;
            }
            let is_found = AtomicBool::new(false);
            let ending = self.meeting(start, request, *length, 0).find_any(&side, &|turns| {
                is_found.store(true, Ordering::Relaxed);
                // A list finds this solution again.
                if request.options.slack.is_none() {
                    let _ = (request.collect)(&self.space, turns);
                }
                Err(End::Satisfied)
            });
            match ending {
                _ if is_found.into_inner() => return Ok(()),
                Err(End::Stopped(stop)) => return Err(stop.into()),
                _ => *length += stride,
            }
            if side.sphere.is_exhausted() || self.ball.reach().is_some_and(|reach| *length >= reach) {
                let end = if side.sphere.is_exhausted() { "this one leads to" } else { "leads to the goal" };
                return Err(Failure::Impossible(format!("every position that {end} was searched")));
            }
        }
    }

    fn list(
        &mut self,
        start: &[u8],
        request: &Request<'_>,
        length: usize,
        slack: usize,
    ) -> Result<(), Failure> {
        self.prepare_ball(request, length, |space, distance| space.turns.sequences(distance))?;
        let report = |turns: &[u16]| {
            if (request.collect)(&self.space, turns).is_break() { Err(End::Satisfied) } else { Ok(()) }
        };
        self.meeting(start, request, length, slack).find_all(&report).map_err(|end| match end {
            End::Stopped(stop) => stop.into(),
            End::Satisfied => Stop::Cancelled.into(),
        })
    }

    fn meeting<'m>(
        &'m self,
        start: &'m [u8],
        request: &Request<'m>,
        length: usize,
        slack: usize,
    ) -> Meeting<'m> {
        if !request.options.is_anytime {
            request.budget.report(|| format!("trying {length} moves"));
        }
        Meeting {
            space: &self.space,
            ball: &self.ball,
            target: &self.target,
            budget: request.budget,
            start,
            length,
            slack,
            is_over: false.into(),
        }
    }

    fn afford(&self, work: f64, request: &Request<'_>) -> Result<(), Stop> {
        let by_width = (self.space.kernel.width as f64 / 32.0).max(1.0)
            * if self.space.kernel.fits_vectors() { 1.0 } else { 2.0 };
        let by_symmetry = if self.space.symmetries.is_empty() { 1.0 } else { 2.0 };
        if work * by_width * by_symmetry > request.work * request.budget.threads() as f64 {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Grows the ball while that costs less than the sweeps that it spares. `work` gives the size of a sweep
    /// from the start.
    fn prepare_ball(
        &mut self,
        request: &Request<'_>,
        length: usize,
        work: impl Fn(&Space, usize) -> f64,
    ) -> Result<(), Failure> {
        let longest = request.options.max_length.map_or(MAX_LENGTH, |most| most.min(MAX_LENGTH));
        if length > longest {
            return Err(Failure::Unknown(format!(
                "the limit of {} was reached",
                deosil_base::wording::counted(longest, "move")
            )));
        }
        request.budget.check()?;
        // Positions to come are taken to be as hard as those so far, and their last sweep ends half way.
        let tried = |length: usize| self.tried.get(length).map_or(0.0, |&count| count as f64);
        let share_as_hard = (tried(length) + 0.5) / (tried(0) + 1.0);
        let sweeps = 1.0 + (0.4 * request.to_come as f64 * share_as_hard).min(4.0 + 4.0 * tried(length));
        while let Some(growth) = self.ball.growth_work(&self.space)
            && length > self.ball.radius()
            && growth <= sweeps * work(&self.space, length - self.ball.radius())
        {
            self.afford(growth * STORE_WORK / sweeps, request)?;
            self.ball.grow(&self.space, request.budget.memory() - request.side_bytes(), request.budget)?;
        }
        Ok(())
    }
}
