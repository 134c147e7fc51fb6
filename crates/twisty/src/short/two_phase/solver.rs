//! Makes the plan when it is first needed, keeps it for a batch, and adds larger tables when they pay.

use std::sync::Arc;

use deosil_base::{Budget, Stop};

use super::endings::{Endings, near};
use super::growth::{Due, Growth, work_left};
use super::plan::Plan;
use super::search::{Search, Stint};
use super::starts::views;
use super::walk::Room;
use crate::board::Board;
use crate::compile::Colouring;
use crate::short::Stage;
use crate::short::job::{Attempt, Wishes};
use crate::short::words::Algebra;

/// The plan is made once attempts have offered so much work, so that a position that the exact search is about to
/// solve does not wait for it. With more, a short time limit goes without it.
const PLAN_WORK: f64 = 1.4e7;
/// A puzzle is declined if searching has taken so much work and never found a solution. With more, the method holds up
/// the others for longer. With less, it gives up on puzzles whose larger tables would have served.
const HOPELESS_WORK: f64 = 2e8;
/// A sprint is given up after so much work, or this part of the time. With more, a length that is out of reach leaves
/// the race too little. With less, more positions pay for the other methods.
const SPRINT_WORK: f64 = 5e8;
const SPRINT_TIME_PART: f64 = 0.25;
/// Sprints end for good once so many more have failed than have succeeded.
const MOST_FAILED_SPRINTS: isize = 3;

/// What serves every position with one goal.
pub(in crate::short) struct TwoPhaseSolver {
    /// As the stickers of the space.
    goal: Colouring,
    /// All the goals that are listed, likewise.
    listed: Vec<Colouring>,
    /// While helpers share it, it gets no larger table.
    plan: Option<Arc<Plan>>,
    /// With the number of wildcards that they are for.
    endings: Option<(usize, Arc<Endings>)>,
    is_declined: bool,
    /// The work that attempts have offered while there was no plan.
    offered: f64,
    /// Of the present position.
    search: Option<Search>,
    room: Room,
    growth: Growth,
    /// The work of searching, until there has been a solution.
    fruitless_work: Option<f64>,
    /// The sprints that have failed, less those that have succeeded.
    failed_sprints: isize,
}

impl TwoPhaseSolver {
    pub(in crate::short) fn new(board: &Board, goal: &[u16], listed: &[Colouring]) -> Self {
        Self { is_declined: !Plan::may_suit(board), ..Self::blank(goal, listed) }
    }

    fn blank(goal: &[u16], listed: &[Colouring]) -> Self {
        Self {
            goal: goal.to_vec(),
            listed: listed.to_vec(),
            plan: None,
            endings: None,
            is_declined: false,
            offered: 0.0,
            search: None,
            room: Room::default(),
            growth: Growth::default(),
            fruitless_work: Some(0.0),
            failed_sprints: 0,
        }
    }

    /// One for another thread, which shares the plan if there is one.
    pub(in crate::short) fn for_helper(&self) -> Option<Self> {
        let (plan, endings) = (self.plan.clone()?, self.endings.clone());
        Some(Self { plan: Some(plan), endings, ..Self::blank(&self.goal, &self.listed) })
    }

    /// Counts a helper's work towards the next table.
    pub(in crate::short) fn dismiss(&mut self, helper: &Self) {
        if self.plan.as_ref().zip(helper.plan.as_ref()).is_some_and(|(own, other)| Arc::ptr_eq(own, other)) {
            self.growth.add(&helper.growth);
        }
    }

    pub(in crate::short) fn next_position(&mut self) {
        self.search = None;
        self.growth.next_position();
    }

    /// Takes another list of goals, which has its own too.
    pub(in crate::short) fn relist(&mut self, listed: &[Colouring]) {
        self.listed = listed.to_vec();
        self.endings = None;
    }

    /// Whether it is known not to suit the puzzle.
    pub(in crate::short) fn is_declined(&self) -> bool {
        self.is_declined
    }

    /// What its tables hold, beyond the small ones that count as part of the program.
    pub(in crate::short) fn large_bytes(&self) -> usize {
        self.plan.as_ref().map_or(0, |plan| self.growth.bytes(&plan.phases))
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
        let Attempt { finish, start, work, wishes, show, budget, .. } = *attempt;
        if self.plan.is_none() && !self.is_declined {
            self.plan = Plan::new(finish.space, &self.goal, board, algebra, budget)?.map(Arc::new);
            self.is_declined = self.plan.is_none();
        }
        let Some(plan) = &self.plan else { return Ok(None) };
        self.endings.take_if(|(wildcards, _)| *wildcards != wishes.wildcards);
        let (_, endings) = self.endings.get_or_insert_with(|| {
            let mut near = near(board, &self.goal, wishes.wildcards);
            near.retain(|other| finish.is_goal(other));
            let goals = if near.is_empty() { &self.listed } else { &near };
            (wishes.wildcards, Arc::new(Endings::new(goals, plan, board, algebra, budget)))
        });
        let search =
            self.search.get_or_insert_with(|| Search::new(views(plan, endings, board, start), longest));
        let stint = Stint { work, enough: wishes.enough.unwrap_or(0), show, budget };
        let outcome = search.run(plan, algebra, stint, &mut self.room);
        self.growth.spend(outcome.work);
        // A sprint may fail only because it asks too much.
        if outcome.solution.is_some() {
            self.fruitless_work = None;
        } else if let (Some(fruitless), None) = (&mut self.fruitless_work, longest) {
            *fruitless += outcome.work.iter().sum::<f64>();
            self.is_declined = *fruitless > HOPELESS_WORK;
        }
        if self.is_declined {
            (self.plan, self.search, self.growth) = (None, None, Growth::default());
        }
        Ok(outcome.solution)
    }

    /// A larger table that is worth having by now.
    pub(in crate::short) fn due_table(&self, wishes: Wishes, budget: &Budget) -> Option<Due> {
        let plan = self.plan.as_ref().filter(|plan| Arc::strong_count(plan) == 1)?;
        self.growth.due(&plan.phases, wishes, budget)
    }

    /// Loads that table, or builds at it for a part of the time. `title` names the puzzle in the cache.
    pub(in crate::short) fn grow(&mut self, due: Due, title: &str, budget: &Budget) {
        if let Some(plan) = self.plan.as_mut().and_then(Arc::get_mut) {
            self.growth.grow(&mut plan.phases, due, title, budget);
        }
    }
}
