//! Shares the work among the methods, and keeps the best solution.

use std::time::Instant;

use deosil_base::wording::counted;
use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::methods::{Attempt, Method, Methods, Route};
use super::words::Word;
use crate::compile::{Colouring, Space};
use crate::group::compose;
use crate::model::Metric;
use crate::search::Finish;

/// In nanoseconds.
const FIRST_WORK: f64 = 4e6;
const TRIAL_WORK: f64 = 1e8;
const MIDDLING_BITS: f64 = 100.0;
const GROWTH: f64 = 3.0;

/// Part of a solution.
#[derive(Clone)]
pub(crate) struct Stage {
    /// What it is for, if the method can say.
    pub(crate) purpose: String,
    pub(crate) turns: Word,
}

#[derive(Clone, Copy)]
struct Runner {
    method: Method,
    /// Its best length for this position, and for the last.
    best: Option<usize>,
    earlier: Option<usize>,
    /// The most work that it was given for this position.
    work: f64,
    /// How long its work took, against what was asked.
    slowness: f64,
}

pub(crate) struct Race {
    methods: Methods,
    runners: [Runner; Method::ALL.len()],
    work: f64,
    rng: Rng,
    start: Colouring,
    pub(crate) best: Option<Vec<Stage>>,
}

impl Race {
    pub(crate) fn new(space: &Space, goals: Vec<Colouring>, metric: Metric) -> Self {
        let runners =
            Method::ALL.map(|method| Runner { method, best: None, earlier: None, work: 0.0, slowness: 1.0 });
        Self {
            methods: Methods::new(space, goals, metric),
            runners,
            work: 0.0,
            rng: Rng::with_seed(0),
            start: Vec::new(),
            best: None,
        }
    }

    pub(crate) fn goals(&self) -> &[Colouring] {
        self.methods.goals()
    }

    /// Begins anew from `start`, which can reach the goal of this number.
    pub(crate) fn begin(&mut self, space: &Space, start: Colouring, goal: usize, seed: u64) {
        self.methods.aim_at(space, goal);
        self.runners.iter_mut().for_each(|runner| (runner.earlier, runner.work) = (runner.best.take(), 0.0));
        (self.work, self.rng, self.start, self.best) =
            (FIRST_WORK / GROWTH, Rng::with_seed(seed), start, None);
    }

    pub(crate) fn length(&self) -> Option<usize> {
        self.best.as_ref().map(|stages| stages.iter().map(|stage| stage.turns.len()).sum())
    }

    /// The work that the exact search should get before the next round, if it has reached `bound`.
    pub(crate) fn exact_work(&self, bound: usize) -> f64 {
        let is_in_reach = self.methods.bits().is_none_or(|bits| bits < 52.0)
            || self.length().is_some_and(|length| length <= bound + 3);
        self.work * GROWTH * if is_in_reach { 4.0 } else { 0.25 }
    }

    /// Gives each method its turn. It says whether any had time for one.
    pub(crate) fn round(&mut self, finish: &Finish<'_>, bound: usize, budget: &Budget) -> Result<bool, Stop> {
        self.work = (self.work * GROWTH).min(1e15);
        let mut has_run = false;
        let mut order: Vec<usize> = (0..self.runners.len()).collect();
        order.sort_by(|&a, &b| self.share(a).total_cmp(&self.share(b)));
        for at in order {
            let (runner, share) = (self.runners[at], self.share(at));
            let left =
                budget.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64() * 1e9) / runner.slowness;
            let planned = self.work * share;
            // The leader's last turn takes nearly all that is left.
            let work = if share == 1.0 && self.best.is_some() && left < 3.5 * planned {
                0.8 * left
            } else {
                planned.min(left * share / 2.0)
            };
            // The leader may be luckier next time, and the 3-cycles must go on until there is some solution.
            let may_repeat = if self.best.is_some() { share == 1.0 } else { runner.method == Method::Cycles };
            let is_worthwhile = work > if may_repeat { runner.work / 8.0 } else { 2.0 * runner.work };
            if !is_worthwhile || work < FIRST_WORK / 4.0 || self.length() == Some(bound) {
                continue;
            }
            let attempt = Attempt { finish, start: &self.start, work, best: self.length(), budget };
            let began = Instant::now();
            let route = match self.methods.run(runner.method, &attempt, &mut self.rng) {
                Err(Stop::Memory) => None,
                other => other?,
            };
            let slowness = began.elapsed().as_secs_f64() * 1e9 / work;
            has_run = true;
            let length = route.map(|route| self.consider(finish, route));
            self.runners[at] = Runner {
                best: length.into_iter().chain(runner.best).min(),
                work: work.max(runner.work),
                slowness: if slowness > 0.2 && work >= runner.work {
                    slowness.min(4.0)
                } else {
                    runner.slowness
                },
                ..runner
            };
            budget.report(|| match self.length() {
                Some(length) => {
                    format!("best so far: {}, and at least {bound} are needed", counted(length, "move"))
                }
                None => "looking for a first solution".to_owned(),
            });
        }
        Ok(has_run)
    }

    /// The share of a round's work that a runner has earned, here or on the position before.
    fn share(&self, at: usize) -> f64 {
        let by = |length: fn(&Runner) -> Option<usize>| {
            let (best, leader) =
                self.runners.iter().zip(0..).filter_map(|(runner, at)| Some((length(runner)?, at))).min()?;
            Some(match length(&self.runners[at]) {
                _ if at == leader => 1.0,
                Some(own) if own <= best + best / 10 => 0.2,
                Some(own) if own <= best + best / 2 => 0.08,
                _ => 0.025,
            })
        };
        let unproven: f64 = if matches!(self.runners[at].method, Method::Beam(_)) { 0.1 } else { 1.0 };
        // What a method does with little work says little about what it does with more.
        let trial = (TRIAL_WORK / self.work).min(if self.best.is_some() { 0.3 } else { 0.0 })
            * if matches!(self.runners[at].method, method @ Method::Beam(_) if method != Method::LEARNED) {
                0.3
            } else {
                1.0
            };
        // On a puzzle of middling size, a ladder or a learned guide can go from useless to best as its work grows.
        let is_promising = [Method::Ladder, Method::LEARNED].contains(&self.runners[at].method)
            && self.best.is_some()
            && self.methods.bits().is_some_and(|bits| bits < MIDDLING_BITS);
        let trial = if is_promising { trial.max(0.3) } else { trial };
        let is_early = self.work < 100.0 * FIRST_WORK && self.best.is_some();
        by(|runner| runner.best)
            .unwrap_or(unproven)
            .max(trial)
            .max(by(|runner| runner.earlier).filter(|_| is_early).unwrap_or(0.0))
    }

    /// Tidies a route, ends it at the first goal that it meets, and keeps it if it is the best. It gives the length.
    fn consider(&mut self, finish: &Finish<'_>, route: Route) -> usize {
        let space = finish.space;
        let marked = route
            .iter()
            .enumerate()
            .flat_map(|(stage, (_, word))| word.iter().map(move |&turn| (turn, stage)));
        let mut turns: Vec<(u16, usize)> = if space.is_bandaged() {
            marked.collect()
        } else {
            self.methods.algebra.tidy_marked(marked).collect()
        };
        let mut state = self.start.clone();
        let arrival = turns.iter().position(|&(turn, _)| {
            state = compose(&state, &space.turns.all[usize::from(turn)].shuffle);
            finish.is_goal(&state)
        });
        let Some(length) = arrival.map(|last| last + 1) else { return usize::MAX / 4 };
        turns.truncate(length);
        if self.length().is_none_or(|best| length < best) {
            let stage = |turns: &[(u16, usize)]| Stage {
                purpose: route[turns[0].1].0.clone(),
                turns: turns.iter().map(|turn| turn.0).collect(),
            };
            self.best = Some(turns.chunk_by(|a, b| a.1 == b.1).map(stage).collect());
        }
        length
    }
}
