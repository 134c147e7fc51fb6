//! Mends a plan by moving as few cells as possible.
//!
//! Annealing, in which a cell costs something while it is away from its part in the plan, finds few moves. An
//! iterative deepening search then finds fewer, or proves that there are none.

mod bound;
mod search;
mod start;
mod state;

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};

use deosil_base::wording::counted;
use deosil_base::{Budget, Stop};
use fastrand::Rng;
use parking_lot::Mutex;
pub(crate) use search::Search;

use crate::build::Builder;
use crate::compact::{Annealer, Record, Schedule, log_uniform, tries_a_cell};
use crate::model::{GoOn, Incumbent, NONE, Problem};

/// A move costs as much as a number of typical edges from this range. With fewer, short borders count for more than
/// few moves, and with more, the borders fray, and ragged cells block each other.
const EDGES_A_MOVE: [f64; 2] = [4.0, 40.0];
/// The schedule's ranges, in moves. Hotter, it forgets more of its start. The last penalty must make a small fraction
/// of a cell's weight worth a whole move.
const FIRST_TEMPERATURE: [f64; 2] = [0.15, 0.6];
const LAST_TEMPERATURE: f64 = 0.08;
const FIRST_PENALTY: [f64; 2] = [0.5, 5.0];
const LAST_PENALTY: [f64; 2] = [3.0, 300.0];
/// With several weights, a larger step meets them more often, and moves more cells than that needs.
const PRICE_STEP: [f64; 2] = [0.0001, 0.05];
/// So many rounds are tried before anyone asks whether there is a division at all.
const BRIEF_ROUNDS: u64 = 4;
/// A turn of the exact search may look at so many cells for each round so far. More prove sooner, and leave less time
/// to the annealing.
const LOOKS_A_ROUND: u64 = 4_000_000;

pub(crate) struct Mender<'a> {
    problem: &'a Problem<'a>,
    /// The part of each cell in the plan, or [`NONE`].
    homes: Vec<u32>,
    is_pinned: Vec<bool>,
    /// In place of its cut, it has the number of its moves.
    best: Incumbent,
    /// The latest division that is as good, to start from.
    latest: Mutex<Option<Vec<u32>>>,
    /// No division moves fewer cells.
    least: AtomicU64,
    rounds: AtomicU64,
}

impl<'a> Mender<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, plan: &[Option<usize>]) -> Self {
        Self {
            problem,
            homes: plan.iter().map(|part| part.map_or(NONE, |part| part as u32)).collect(),
            is_pinned: problem.graph.all().map(|cell| problem.is_pinned(cell)).collect(),
            best: Incumbent::default(),
            latest: Mutex::new(None),
            least: AtomicU64::new(0),
            rounds: AtomicU64::new(0),
        }
    }

    /// Says whether a few rounds gave a division.
    pub(crate) fn try_briefly(&self, budget: &Budget) -> bool {
        self.work(true, BRIEF_ROUNDS, budget);
        self.best.cut() < u64::MAX
    }

    /// Takes a valid division that was made without regard to the plan.
    pub(crate) fn adopt(&self, parts: Vec<u32>) {
        self.offer(start::renamed(self.problem, &self.homes, parts));
    }

    /// Goes on until the time ends. It gives the best division, and the stop unless that is proved the best.
    pub(crate) fn finish(self, budget: &Budget) -> (Option<Vec<u32>>, Option<Stop>) {
        if !self.is_proved() {
            let workers = AtomicU64::new(0);
            let Ok(()) = budget.on_every_thread::<Infallible>(|| {
                self.work(workers.fetch_add(1, Ordering::Relaxed) == 0, u64::MAX, budget);
                Ok(())
            });
        }
        let stop = (!self.is_proved()).then(|| budget.check().err().unwrap_or(Stop::Time));
        (self.best.into_parts(), stop)
    }

    fn is_proved(&self) -> bool {
        self.least.load(Ordering::Relaxed) >= self.best.cut().min(self.homes.len() as u64 + 1)
    }

    fn offer(&self, parts: Vec<u32>) {
        let moves = parts.iter().zip(&self.homes).filter(|(part, home)| part != home).count() as u64;
        self.best.offer(moves, &parts);
        if moves == self.best.cut() {
            *self.latest.lock() = Some(parts);
        }
    }

    fn work(&self, searches: bool, rounds: u64, budget: &Budget) {
        let go_on = || !self.is_proved() && budget.check().is_ok();
        let mut builder = Builder::new(self.problem);
        for own_round in (1..=rounds).take_while(|_| go_on()) {
            // The search starts each depth afresh, so its turns double in length and in spacing.
            if searches && own_round.is_power_of_two() {
                self.deepen(own_round * LOOKS_A_ROUND, &go_on);
            }
            let round = self.rounds.fetch_add(1, Ordering::Relaxed);
            let mut rng = Rng::with_seed(budget.seed().wrapping_add(round << 32));
            if go_on() {
                self.anneal(round, &mut builder, &mut rng, &go_on);
            }
            if self.best.cut() < u64::MAX {
                budget.report(|| format!("mended by moving {}", counted(self.best.cut(), "cell")));
            }
        }
    }

    fn deepen(&self, looks: u64, go_on: GoOn<'_>) {
        let mut search = Search::new(self.problem, &self.homes, looks, go_on);
        self.least.fetch_max(search.least_moves(), Ordering::Relaxed);
        while go_on() {
            let moves = self.least.load(Ordering::Relaxed);
            match search.within(moves) {
                Ok(Some(parts)) => return self.offer(parts),
                Ok(None) => self.least.store(moves + 1, Ordering::Relaxed),
                Err(_) => return,
            }
        }
    }

    /// The rounds start in turn from the plan with its weights repaired, from the plan, and from the best so far.
    fn anneal(&self, round: u64, builder: &mut Builder<'_>, rng: &mut Rng, go_on: GoOn<'_>) {
        let latest = || self.latest.lock().clone();
        let plan = start::connected(self.problem, &self.homes, rng, go_on);
        let start = match (round % 3, plan) {
            (0, Some(plan)) => builder.repaired(plan.clone(), 1, rng, go_on).or(Some(plan)),
            (1, Some(plan)) => Some(plan),
            (_, plan) => latest().or(plan),
        };
        let Some(start) = start else { return };
        let a_move = log_uniform(EDGES_A_MOVE, rng);
        let schedule = Schedule {
            first_temperature: a_move * log_uniform(FIRST_TEMPERATURE, rng),
            last_temperature: a_move * LAST_TEMPERATURE,
            first_penalty: a_move * log_uniform(FIRST_PENALTY, rng),
            last_penalty: a_move * log_uniform(LAST_PENALTY, rng),
            price_step: a_move * log_uniform(PRICE_STEP, rng),
            tries: tries_a_cell(self.problem),
        };
        let mut annealer = Annealer::new(self.problem.graph, self.problem, &self.is_pinned, start)
            .with_homes(&self.homes, a_move);
        let mut record = Record::new(&annealer);
        annealer.run(schedule, rng, go_on, |now, cell, _| record.note(now, cell));
        if let Some(parts) = record.into_parts() {
            self.offer(parts);
        }
    }
}
