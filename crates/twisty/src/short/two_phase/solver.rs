//! Makes the plan when it is first needed, keeps it for a batch, and adds larger tables when they pay.

use deosil_base::{Budget, Stop};

use super::plan::Plan;
use super::search::Search;
use super::starts::views;
use crate::projection::Table;
use crate::short::Stage;
use crate::short::board::Board;
use crate::short::job::Attempt;
use crate::short::words::Algebra;

/// The plan is made once attempts have offered so much work, so that a position that the exact search is about to
/// solve does not wait for it. With more, a short time limit goes without it.
const PLAN_WORK: f64 = 1.5e7;
/// The work for each byte of a table: to build it, and to load it.
const BUILD_WORK: f64 = 12.0;
const LOAD_WORK: f64 = 0.6;
/// A table that is built sooner is not saved in the cache, where it would take room and spare little.
const LEAST_SAVED_WORK: f64 = 1e8;
/// Each position so far is evidence for at most so many to come. With more, one hard position calls up a table that the
/// rest do not need. With fewer, a large batch gets it late.
const MOST_FORESEEN: f64 = 50.0;
/// A table may take this part of the time that is left, which leaves room for a slow machine.
const TIME_PART: f64 = 0.3;
/// The tables may take this part of the memory. The rest is for the other methods.
const MEMORY_PART: f64 = 0.875;
/// A sprint is given up after so much work, or this part of the time. With more, a length that is out of reach leaves
/// the race too little. With less, more positions pay for the other methods.
const SPRINT_WORK: f64 = 5e8;
const SPRINT_TIME_PART: f64 = 0.25;
/// Sprints end for good once so many more have failed than have succeeded.
const MOST_FAILED_SPRINTS: isize = 3;

/// What serves every position with one goal.
pub(in crate::short) struct TwoPhaseSolver {
    plan: Option<Plan>,
    is_declined: bool,
    /// The work that attempts have offered while there was no plan.
    offered: f64,
    /// Of the present position.
    search: Option<Search>,
    positions: usize,
    ledgers: [Ledger; 2],
    /// Those that have failed, less those that have succeeded.
    failed_sprints: isize,
}

/// What decides when a phase gets its next table.
#[derive(Clone, Copy, Default)]
struct Ledger {
    /// The work of searching since the last one, in all positions.
    spent: f64,
    is_missing_from_cache: bool,
}

/// How the next table of a phase is to be had.
#[derive(Clone, Copy)]
pub(in crate::short) struct Growth {
    phase: usize,
    may_build: bool,
}

impl TwoPhaseSolver {
    pub(in crate::short) fn new(board: &Board) -> Self {
        Self {
            plan: None,
            is_declined: !Plan::may_suit(board),
            offered: 0.0,
            search: None,
            positions: 1,
            ledgers: Default::default(),
            failed_sprints: 0,
        }
    }

    pub(in crate::short) fn next_position(&mut self) {
        self.search = None;
        self.positions += 1;
    }

    /// Whether it is known not to suit the puzzle.
    pub(in crate::short) fn is_declined(&self) -> bool {
        self.is_declined
    }

    /// What its tables hold, beyond the small ones that count as part of the program.
    pub(in crate::short) fn large_bytes(&self) -> usize {
        self.plan.iter().flat_map(|plan| &plan.phases).map(|phase| phase.large_bytes()).sum()
    }

    /// Goes on with the present position, and gives a solution if it beats those of the earlier attempts.
    pub(in crate::short) fn solve(
        &mut self,
        attempt: &Attempt<'_>,
        board: &Board,
        algebra: &Algebra,
    ) -> Result<Option<Vec<Stage>>, Stop> {
        self.offered += attempt.work;
        if self.offered < PLAN_WORK {
            return Ok(None);
        }
        self.search(attempt, board, algebra, None)
    }

    /// Looks only for a solution that is short enough. That is quicker than to come down to it through longer ones.
    pub(in crate::short) fn sprint(
        &mut self,
        attempt: &Attempt<'_>,
        board: &Board,
        algebra: &Algebra,
    ) -> Result<Option<Vec<Stage>>, Stop> {
        if self.failed_sprints >= MOST_FAILED_SPRINTS {
            return Ok(None);
        }
        self.offered = PLAN_WORK;
        let work = SPRINT_WORK.min(SPRINT_TIME_PART * work_left(attempt.budget));
        let solution = self.search(&Attempt { work, ..*attempt }, board, algebra, attempt.wishes.enough);
        self.search = None;
        self.failed_sprints += if matches!(solution, Ok(Some(_))) { -1 } else { 1 };
        solution
    }

    fn search(
        &mut self,
        attempt: &Attempt<'_>,
        board: &Board,
        algebra: &Algebra,
        longest: Option<usize>,
    ) -> Result<Option<Vec<Stage>>, Stop> {
        let Attempt { finish, start, work, wishes, budget, .. } = *attempt;
        if self.plan.is_none() && !self.is_declined {
            self.plan = Plan::new(finish.space, board, algebra, budget)?;
            self.is_declined = self.plan.is_none();
        }
        let Some(plan) = &self.plan else { return Ok(None) };
        let search =
            self.search.get_or_insert_with(|| Search::new(views(plan, finish.space, board, start), longest));
        let outcome = search.run(plan, algebra, work, wishes.enough.unwrap_or(0), budget);
        for (ledger, work) in self.ledgers.iter_mut().zip(outcome.work) {
            ledger.spent += work;
        }
        Ok(outcome.solution)
    }

    /// A larger table that is worth having by now: the search has cost as much as it does, or will in this batch.
    pub(in crate::short) fn due_growth(&self, attempt: &Attempt<'_>) -> Option<Growth> {
        let Attempt { wishes, budget, .. } = *attempt;
        let foreseen = (wishes.to_come as f64 / self.positions as f64).clamp(1.0, MOST_FORESEEN);
        let phases = self.plan.as_ref()?.phases.iter().zip(self.ledgers);
        phases.enumerate().find_map(|(number, (phase, ledger))| {
            let bytes =
                phase.larger.first().filter(|shape| shape.bytes() <= self.room(budget))?.bytes() as f64;
            let pays = |work: f64, threads: usize| {
                work <= foreseen * ledger.spent && work <= TIME_PART * work_left(budget) * threads as f64
            };
            let may_build = pays(bytes * BUILD_WORK, budget.threads());
            // A repeatable search loads a table just when it would build it, so the cache cannot change its solution.
            let may_load =
                !ledger.is_missing_from_cache && !wishes.is_repeatable && pays(bytes * LOAD_WORK, 1);
            (may_build || may_load).then_some(Growth { phase: number, may_build })
        })
    }

    pub(in crate::short) fn grow(
        &mut self,
        growth: Growth,
        title: &str,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let budget = &budget.clone().with_memory(self.room(budget));
        let Some(plan) = &mut self.plan else { return Ok(()) };
        let (phase, ledger) = (&mut plan.phases[growth.phase], &mut self.ledgers[growth.phase]);
        let shape = &phase.larger[0];
        let build = || {
            let report = |part: f64| {
                budget.report(|| {
                    format!("building a table of {} MiB: {:.0}%", shape.bytes() >> 20, 100.0 * part)
                });
            };
            let table = Table::build(&phase.frame, shape, budget, report)?;
            if table.bytes() as f64 * BUILD_WORK >= LEAST_SAVED_WORK {
                table.save(
                    &phase.frame,
                    &format!("{title}: distances in phase {} of 2", growth.phase + 1),
                    budget,
                );
            }
            Ok(table)
        };
        let table = match Table::load(&phase.frame, shape, budget).transpose() {
            Some(loaded) => loaded,
            None if growth.may_build => build(),
            None => {
                ledger.is_missing_from_cache = true;
                return Ok(());
            }
        };
        // After a failure too, the next try must be paid for anew.
        *ledger = Ledger::default();
        match table {
            Ok(table) => phase.add(table),
            Err(Stop::Memory) => phase.larger.clear(),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// The bytes that a further table may take.
    fn room(&self, budget: &Budget) -> usize {
        ((budget.memory() as f64 * MEMORY_PART) as usize).saturating_sub(self.large_bytes())
    }
}

fn work_left(budget: &Budget) -> f64 {
    budget.time_left().map_or(f64::INFINITY, |time| time.as_secs_f64() * 1e9)
}
