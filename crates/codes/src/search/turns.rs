//! Divides the time between a proof and a plan. Each turn goes on where the last one of its kind stopped.

use std::time::Duration;

use deosil_base::wording::grouped;
use deosil_base::{Stop, Stopwatch};

use super::Search;
use super::estimate::Estimates;
use super::node::Node;
use super::openers::OpenerBounds;
use super::plan::{Planner, Point, exact_up_to};
use super::task::Task;
use crate::kernel::INFEASIBLE;
use crate::model::Total;

/// With so many candidates, a proof and a plan get equal time. Proofs of far fewer end soon, and of far more never.
const EVEN_AT: f64 = 8000.0;
/// At first, neither gets more than so many times the time of the other.
const MOST_UNEVEN: f64 = 10.0;
/// Each pass of the plan that gains nothing gives the proof so many times as large a share.
const GAIN_FOR_IDLE_PASS: f64 = 4.0;
/// Longer turns repeat less work when they start, and keep the other waiting for longer.
const GROWTH: f64 = 1.5;
/// A proof with less than this share of the time is not expected to end, so it raises its bound step by step.
const STEPWISE_BELOW: f64 = 0.3;

struct Turns<'a> {
    search: &'a Search<'a>,
    task: &'a Task<'a>,
    openers: &'a OpenerBounds,
    /// Of both next turns together.
    length: Duration,
    /// The passes in a row that gained nothing, and the total after the last.
    idle_passes: i32,
    planned: Total,
    /// By how much the bound is raised next.
    step: Total,
}

impl Search<'_> {
    /// As [`Self::least_total`], and meanwhile it improves `plan`.
    pub(super) fn in_turns(
        &self,
        root: Node<'_>,
        task: &Task<'_>,
        openers: &OpenerBounds,
        plan: &mut Point,
        first_turns: Duration,
    ) -> Result<Total, Stop> {
        // A short time limit must leave some for a plan.
        let length = first_turns.min(self.budget.time_left().map_or(Duration::MAX, |left| left / 3));
        let mut turns =
            Turns { search: self, task, openers, length, idle_passes: 0, planned: INFEASIBLE, step: 1 };
        if turns.proof_share(root) > 0.5
            && let Some(least) = turns.prove(root, plan)?
        {
            return Ok(least);
        }
        self.in_root_table(root, task, |root| turns.alternate(root, plan))
    }

    /// Makes so many passes over `plan`.
    pub(super) fn plan_only(
        &self,
        root: Node<'_>,
        task: &Task<'_>,
        plan: &mut Point,
        passes: usize,
    ) -> Result<(), Stop> {
        let estimates = Estimates::new(self.game, root.rows.len());
        let planner = Planner { search: self.on(self.budget.clone()), estimates: &estimates };
        self.in_root_table(root, task, |root| {
            (0..passes).try_for_each(|_| planner.next_pass(root, plan, task.openers))
        })
    }
}

impl Turns<'_> {
    fn proof_share(&self, root: Node<'_>) -> f64 {
        let odds = (EVEN_AT / root.rows.len() as f64).powi(2).clamp(1.0 / MOST_UNEVEN, MOST_UNEVEN);
        1.0 - 1.0 / (1.0 + odds * GAIN_FOR_IDLE_PASS.powi(self.idle_passes))
    }

    /// The search for so long. It is `None` if the turn ends before `work` does.
    fn turn<T>(
        &self,
        time: Duration,
        work: impl FnOnce(Search<'_>) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        match work(self.search.on(self.search.budget.clone().within(time))) {
            Ok(result) => Ok(Some(result)),
            Err(Stop::Time) => self.search.budget.check().map(|()| None),
            Err(stop) => Err(stop),
        }
    }

    fn alternate(&mut self, root: Node<'_>, plan: &mut Point) -> Result<Total, Stop> {
        let estimates = Estimates::new(self.search.game, root.rows.len());
        loop {
            self.improve(root, plan, &estimates)?;
            if let Some(least) = self.prove(root, plan)? {
                return Ok(least);
            }
            self.length = self.length.mul_f64(GROWTH) + Duration::from_micros(1);
        }
    }

    fn improve(&mut self, root: Node<'_>, plan: &mut Point, estimates: &Estimates) -> Result<(), Stop> {
        let clock = Stopwatch::start();
        // Once a pass would solve the whole game exactly, that is the proof's work.
        while plan.passes() == 0 || exact_up_to(plan.passes()) < root.rows.len() {
            // A tree comes before all else.
            let time = match plan.passes() {
                0 => Duration::MAX,
                _ => self.length.mul_f64(1.0 - self.proof_share(root)).saturating_sub(clock.elapsed()),
            };
            let pass =
                |search: Search<'_>| Planner { search, estimates }.next_pass(root, plan, self.task.openers);
            let has_ended = self.turn(time, pass)?.is_some();
            self.report(plan);
            if !has_ended {
                break;
            }
            self.idle_passes = if plan.total() < self.planned { 0 } else { self.idle_passes + 1 };
            self.planned = plan.total();
        }
        Ok(())
    }

    fn report(&self, plan: &Point) {
        let game = self.search.game;
        if let Some(guess) = plan.guess().filter(|_| plan.total() < INFEASIBLE && !game.is_weighted()) {
            let best = || format!("best so far: {}, with {}", game.text(guess), grouped(plan.total()));
            self.search.budget.report(best);
        }
    }

    /// The result of the proof, if it ends in this turn.
    fn prove(&mut self, root: Node<'_>, plan: &Point) -> Result<Option<Total>, Stop> {
        let clock = Stopwatch::start();
        let share = self.proof_share(root);
        let time = self.length.mul_f64(share);
        let goal = self.task.beat.min(plan.total() + 1);
        loop {
            let begun = clock.elapsed();
            let proved = self.openers.least();
            let beat = match proved {
                _ if share >= STEPWISE_BELOW => goal,
                INFEASIBLE => 1,
                _ => goal.min(proved + self.step),
            };
            let task = Task { beat, ..*self.task };
            let attempt = |search: Search<'_>| search.least_total(root, &task, self.openers, plan.guess());
            match self.turn(time.saturating_sub(begun), attempt)? {
                Some(least) if least < beat || least >= goal => return Ok(Some(least)),
                Some(_) if clock.elapsed() - begun < time / 4 => self.step *= 2,
                Some(_) => {}
                None => {
                    self.step = self.step.div_ceil(2);
                    return Ok(None);
                }
            }
        }
    }
}
