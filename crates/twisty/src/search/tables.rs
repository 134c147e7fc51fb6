//! What serves every position with the same goals, and how large its ball should be for each length.

use std::time::{Duration, Instant};

use deosil_base::{Budget, Result, Stop};

use super::ball::Ball;
use super::meeting::{Meeting, Target};
use super::progress::Journal;
use super::shelf::Shelf;
use super::solver::HeldPuzzle;
use super::{Finish, SolveOptions};
use crate::compile::{Colouring, Goals, Layout};
use crate::model::{Metric, Puzzle, State};
use crate::short::Race;
use crate::space::Space;

/// With fewer symmetries, choosing among images costs more than the smaller tables save.
const LEAST_SYMMETRIES: usize = if cfg!(test) { 2 } else { 6 };

/// About the nanoseconds that one thread takes to sweep past a state, to store one, and to load a byte.
pub(super) const SWEEP_WORK: f64 = 8.0;
const STORE_WORK: f64 = 30.0;
const LOAD_WORK: f64 = if cfg!(test) { 0.0 } else { 0.5 };
/// Before a shorter sweep, the cache is not even asked.
const LEAST_LOAD_WORK: f64 = if cfg!(test) { 0.0 } else { 3e5 };

/// A filter of more work is left to a run that is filling it already. This is how often the cache is asked for it.
const LEAST_AWAITED_WORK: f64 = 5e8;
const POLL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) options: SolveOptions,
    /// The positions of the batch after this one.
    pub(super) to_come: usize,
    pub(super) budget: &'a Budget,
    /// The search pauses before a length that would take more than about this many nanoseconds.
    pub(super) work: f64,
    pub(super) journal: &'a Journal<'a>,
}

impl Request<'_> {
    /// The start's side gets this much of the memory, and the ball the rest.
    pub(super) fn side_bytes(&self) -> usize {
        self.budget.memory() / 8
    }

    fn ball_bytes(&self) -> usize {
        self.budget.memory() - self.side_bytes()
    }
}

/// What serves every position with the same goals.
pub(super) struct Tables<'a> {
    pub(super) metric: Metric,
    pub(super) goals: Goals,
    pub(super) space: Space,
    /// The tables of the methods that find short solutions, once a position has needed them.
    pub(super) race: Option<Race>,
    pub(super) target: Target,
    pub(super) ball: Ball,
    shelf: Shelf<'a>,
    /// For each length, how many positions so far had to try it or more.
    tried: Vec<usize>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(held: &HeldPuzzle<'a>, start: &State, goals: Goals, metric: Metric) -> Result<Self> {
        let puzzle: &Puzzle = held;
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
            shelf: Shelf::new(held.clone(), metric, centres),
            metric,
            goals,
            space,
            race: None,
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

    /// Names all that cursors, shares and the numbers of turns depend on.
    pub(super) fn order(&self) -> String {
        format!("{}-{}", self.shelf.order(&self.space), super::side::DIVISION)
    }

    /// Notes how far a position was searched, as a guide to how hard the next will be.
    pub(super) fn record(&mut self, length: usize) {
        self.tried.resize(self.tried.len().max(length + 1), 0);
        self.tried[..=length].iter_mut().for_each(|count| *count += 1);
    }

    pub(super) fn meeting<'m>(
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

    /// Fails if the request should pause before so many nanoseconds of work on plain states.
    pub(super) fn afford(&self, work: f64, request: &Request<'_>) -> Result<(), Stop> {
        if work * self.space.slowness() > request.work * request.budget.threads() as f64 {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Grows the ball while that costs less than the sweeps that it spares. `work` gives the size of a sweep
    /// from the start, and through the cache a new filter spares it to `sharers` runs.
    pub(super) fn prepare_ball(
        &mut self,
        request: &Request<'_>,
        length: usize,
        sharers: usize,
        work: impl Fn(&Space, usize) -> f64,
    ) -> Result<(), Stop> {
        let budget = request.budget;
        budget.check()?;
        // Positions to come are taken to be as hard as those so far, and their last sweep ends half way.
        let tried = |length: usize| self.tried.get(length).map_or(0.0, |&count| count as f64);
        let share_as_hard = (tried(length) + 0.5) / (tried(0) + 1.0);
        let sweeps = 1.0 + (0.4 * request.to_come as f64 * share_as_hard).min(4.0 + 4.0 * tried(length));
        let mut waiting_since = None;
        while let Some(growth) = self.ball.growth_work(&self.space)
            && length > self.ball.radius()
        {
            let spared = sweeps * work(&self.space, length - self.ball.radius());
            let (pays_to_fill, slowness) = (growth <= spared * sharers as f64, self.space.slowness());
            // A repeatable search loads a filter just when it would fill it, so the cache cannot change its solution.
            let most_to_load = match (pays_to_fill, request.options.is_repeatable) {
                (true, _) => growth.max(spared) * STORE_WORK * slowness,
                (false, false) => spared * SWEEP_WORK * slowness,
                (false, true) => -1.0,
            };
            if self.load(request, most_to_load, sweeps)? {
                continue;
            }
            if !pays_to_fill {
                break;
            }
            self.afford(growth * STORE_WORK / sweeps, request)?;
            let filling_work = growth * STORE_WORK * slowness;
            let claim = (filling_work > LEAST_AWAITED_WORK && !request.options.is_anytime)
                .then(|| self.shelf.claim(&self.space, self.ball.radius() + 1, budget));
            // The other run may be suspended, so the wait has an end.
            if let Some(None) = claim
                && (waiting_since.get_or_insert_with(Instant::now).elapsed().as_nanos() as f64)
                    < 3.0 * filling_work
            {
                budget.report(|| "waiting for a table that another run is filling".to_owned());
                std::thread::sleep(POLL);
                budget.check()?;
                continue;
            }
            request.journal.save();
            self.ball.grow(&self.space, &self.shelf, request.ball_bytes(), budget)?;
        }
        Ok(())
    }

    /// Takes the next filter from the cache, if it is there and loads within `most_work`. It serves so many `sweeps`.
    fn load(&mut self, request: &Request<'_>, most_work: f64, sweeps: f64) -> Result<bool, Stop> {
        if most_work >= LEAST_LOAD_WORK
            && let Some(stored) =
                self.ball.stored(&self.space, &self.shelf, request.ball_bytes(), request.budget)
            && let work = stored.label.shape.bytes() as f64 * LOAD_WORK
            && stored.label.cursor.is_none()
            && work <= most_work
        {
            self.afford(work / self.space.slowness() / sweeps, request)?;
            return self.ball.load(stored, request.budget);
        }
        Ok(false)
    }
}
