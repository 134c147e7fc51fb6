//! Plans a chain and builds its phases when they are first needed, and keeps them for a batch.

use std::time::Duration;

use deosil_base::Stop;
use parking_lot::Mutex;

use super::descent::{Outcome, descend};
use super::image::Image;
use super::phase::Phase;
use super::plan::{Link, Plan};
use super::sifter::MAX_POINTS;
use super::subgroup::{Move, Subgroup, all_moves};
use crate::board::Board;
use crate::perm::Perm;
use crate::projection::MAX_MOVES;
use crate::short::Stage;
use crate::short::job::Job;
use crate::short::words::Algebra;

/// A smaller puzzle is left to the exact search and the ladder, and a larger one has no chain that is easy enough.
const SUITED_BITS: std::ops::Range<f64> = 56.0..320.0;
/// An attempt with less work is passed over, so that a position that the exact search is about to solve does not wait
/// for the tables. With more, the other methods lead for longer.
const LEAST_WORK: f64 = 3e7;
/// A position's first descent takes what work it needs, up to this part of the time left. With more, a chain that fails
/// leaves the other methods too little.
const FIRST_TIME_PART: f64 = 0.6;
/// With less time left than this, there is no hope of building the tables.
const LEAST_BUILDING_TIME: Duration = Duration::from_millis(300);
/// A puzzle is declined once chains have wasted so much work before any solution. Each failure counts the second
/// beside its search, for its tables. With more, a puzzle that no chain suits loses more time.
const HOPELESS_WORK: f64 = 1e9;
const FAILURE_WORK: f64 = 3e8;
/// Narrower beams lose their way too often.
const LEAST_WIDTH: usize = 2048;
/// A phase is given up when it fails at this width, before the first solution and after. With more, a chain that will
/// never serve takes more from the other methods.
const HOPELESS_WIDTHS: [usize; 2] = [1 << 13, 1 << 15];
/// A position is searched again only with beams so many times as wide. With less, the solution is seldom shorter.
const LEAST_WIDENING: f64 = 1.3;
/// About the most that a phase holds, and that building one takes beside.
const PHASE_BYTES: usize = 16 << 20;
const BUILDING_BYTES: usize = 32 << 20;

/// What serves every position with one goal.
pub(in crate::short) struct ChainSolver {
    chain: Option<Chain>,
    /// The work that has failed before the first solution.
    wasted: f64,
    /// The work of a descent for each place in its beams, once there has been a solution.
    price: Option<f64>,
    /// Of the widest beams that the present position has had.
    width: usize,
}

struct Chain {
    moves: Vec<Move>,
    symmetries: Vec<Image>,
    plan: Plan,
    /// Each link with its phase, once that is built. It is empty if no chain is left.
    links: Vec<(Link, Option<Phase>)>,
}

impl ChainSolver {
    pub(in crate::short) fn new(board: &Board, algebra: &Algebra) -> Self {
        let moves: i64 = algebra.axes.iter().map(|axis| axis.order - 1).sum();
        let may_suit = moves <= MAX_MOVES as i64
            && board.points() <= MAX_POINTS
            && SUITED_BITS.contains(&board.goal_bits());
        Self { chain: None, wasted: if may_suit { 0.0 } else { HOPELESS_WORK }, price: None, width: 0 }
    }

    pub(in crate::short) fn next_position(&mut self) {
        self.width = 0;
    }

    /// Whether it is known not to suit the puzzle.
    pub(in crate::short) fn is_declined(&self) -> bool {
        self.wasted >= HOPELESS_WORK
    }

    /// What its tables hold.
    pub(in crate::short) fn bytes(&self) -> usize {
        self.chain.iter().flat_map(Chain::phases).map(Phase::bytes).sum()
    }

    /// A solution, unless the work is too little to beat this position's last. `best` is the shortest length by any
    /// method, and `symmetries` gives what each of the puzzle's makes of the turns.
    pub(in crate::short) fn solve(
        &mut self,
        job: Job<'_>,
        best: Option<usize>,
        symmetries: impl FnOnce() -> Vec<Perm>,
    ) -> Result<Option<Vec<Stage>>, Stop> {
        let width = self.price.map_or(0, |price| (job.work / price) as usize).max(LEAST_WIDTH);
        let time_left = job.budget.time_left();
        let cannot_build = self.chain.is_none() && time_left.is_some_and(|time| time < LEAST_BUILDING_TIME);
        if job.work < LEAST_WORK || (width as f64) < LEAST_WIDENING * self.width as f64 || cannot_build {
            return Ok(None);
        }
        // The job's memory is what the tables leave.
        let held = self.bytes();
        let mut budget = job.budget.clone().with_memory(job.budget.memory().saturating_add(held));
        if let Some(time) = time_left.filter(|_| self.width == 0) {
            budget = budget.within(time.mul_f64(FIRST_TIME_PART));
        }
        self.width = width;
        let solution = self.search(Job { budget: &budget, ..job }, best, symmetries);
        if solution.is_err() && self.price.is_none() && self.bytes() <= held {
            self.wasted += FAILURE_WORK;
        }
        if self.is_declined() {
            self.chain = None;
        }
        solution.or_else(|_| job.budget.check().map(|()| None))
    }

    /// Tries one chain after another, until one has served.
    fn search(
        &mut self,
        job: Job<'_>,
        best: Option<usize>,
        symmetries: impl FnOnce() -> Vec<Perm>,
    ) -> Result<Option<Vec<Stage>>, Stop> {
        let chain = match &mut self.chain {
            Some(chain) => chain,
            none => none.insert(Chain::new(job, symmetries())?),
        };
        while self.wasted < HOPELESS_WORK {
            if chain.links.is_empty() {
                self.wasted = HOPELESS_WORK;
                break;
            }
            // Another position may be harder, but this one has a solution that the chain will not beat.
            let expected: f64 = chain.links.iter().map(|(link, _)| link.length).sum();
            if self.price.is_none() && best.is_some_and(|best| best as f64 <= expected) {
                self.width = usize::MAX;
                break;
            }
            chain.build(job)?;
            let phases: Vec<&Phase> = chain.phases().collect();
            let held: usize = phases.iter().map(|phase| phase.bytes()).sum();
            let budget = &job.budget.clone().with_memory(job.budget.memory().saturating_sub(held));
            let hopeless = HOPELESS_WIDTHS[usize::from(self.price.is_some())];
            match descend(&phases, &chain.moves, Job { budget, ..job }, self.width, hopeless)? {
                Outcome::Solved { stages, price } => {
                    self.price = Some(price.max(1.0));
                    return Ok(Some(stages));
                }
                Outcome::Stuck { .. } if self.price.is_some() => break,
                Outcome::Stuck { phase, work } => {
                    chain.plan.bar(chain.links[phase].0);
                    chain.follow_plan();
                    self.wasted += FAILURE_WORK + work;
                }
            }
        }
        Ok(None)
    }
}

impl Chain {
    fn new(job: Job<'_>, turn_images: Vec<Perm>) -> Result<Self, Stop> {
        let Job { board, algebra, budget, .. } = job;
        let moves = all_moves(board, algebra);
        let symmetries = Image::symmetries(board, &moves, turn_images);
        let plan = Plan::new(board, algebra, &moves, &symmetries, budget)?;
        let mut chain = Self { moves, symmetries, plan, links: Vec::new() };
        chain.follow_plan();
        Ok(chain)
    }

    fn phases(&self) -> impl Iterator<Item = &Phase> {
        self.links.iter().filter_map(|(_, phase)| phase.as_ref())
    }

    /// Takes the plan's best chain, with those phases of the last that it still has.
    fn follow_plan(&mut self) {
        let mut earlier = std::mem::take(&mut self.links);
        for link in self.plan.chain().unwrap_or_default() {
            let phase = earlier.iter_mut().find(|(own, _)| *own == link).and_then(|(_, phase)| phase.take());
            self.links.push((link, phase));
        }
    }

    /// Builds the missing phases. If time runs out, those that are done serve the next attempt.
    fn build(&mut self, job: Job<'_>) -> Result<(), Stop> {
        let Job { board, algebra, budget, .. } = job;
        let needed = self.links.len() * PHASE_BYTES;
        let missing: Vec<_> =
            self.links.iter_mut().filter(|(_, phase)| phase.is_none()).map(Mutex::new).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let builders = budget.memory().saturating_sub(needed) / BUILDING_BYTES;
        if builders == 0 {
            return Err(Stop::Memory);
        }
        // All the threads share in this only if the memory allows.
        let at_once = if builders >= budget.threads() { missing.len() } else { builders };
        missing.chunks(at_once).try_for_each(|links| {
            budget.share(links.len(), |at| {
                let (link, phase) = &mut **links[at].lock();
                let [upper, lower] =
                    [link.upper, link.lower].map(|set| Subgroup { board, all: &self.moves, set });
                *phase = Some(Phase::new(upper, lower, link.length, algebra, &self.symmetries, budget)?);
                Ok(())
            })
        })
    }
}
