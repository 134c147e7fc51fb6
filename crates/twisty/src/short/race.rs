//! Shares the work among the methods, and keeps the best solution.

use std::time::{Duration, Instant};

use deosil_base::wording::counted;
use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::Attempt;
use super::methods::{Method, Methods, Route};
use super::words::Word;
use crate::compile::Colouring;
use crate::model::Metric;
use crate::perm::compose;
use crate::search::Finish;
use crate::space::Space;

/// The work of the first round. All work is in nanoseconds.
const FIRST_WORK: f64 = 4e6;
/// Each round has so many times the work of the last.
const GROWTH: f64 = 3.0;
/// The work that a method may have in a round, however far behind it is, up to [`TRIAL_SHARE`] of the round.
const TRIAL_WORK: f64 = 1e8;
const TRIAL_SHARE: f64 = 0.3;
const LEADER_SHARE: f64 = 1.0;
const MIDDLING_BITS: f64 = 100.0;

/// Part of a solution.
#[derive(Clone)]
pub(crate) struct Stage {
    /// What it is for, if the method can say.
    pub(crate) purpose: String,
    pub(crate) turns: Word,
}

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

impl Runner {
    /// Notes a turn with `work` that `took` so long, and the `length` of its solution.
    fn record(&mut self, work: f64, took: Duration, length: Option<usize>) {
        let slowness = took.as_secs_f64() * 1e9 / work;
        // A turn that gave up early, or was smaller than an earlier one, says little about the next.
        if slowness > 0.2 && work >= self.work {
            self.slowness = slowness.min(4.0);
        }
        self.best = length.into_iter().chain(self.best).min();
        self.work = work.max(self.work);
    }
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
            let Some(work) = self.allowance(at, budget).filter(|_| self.length() != Some(bound)) else {
                continue;
            };
            let attempt = Attempt { finish, start: &self.start, work, best: self.length(), budget };
            let began = Instant::now();
            let route = match self.methods.run(self.runners[at].method, &attempt, &mut self.rng) {
                Err(Stop::Memory) => None,
                other => other?,
            };
            let took = began.elapsed();
            let length = route.map(|route| self.consider(finish, route));
            self.runners[at].record(work, took, length);
            has_run = true;
            budget.report(|| match self.length() {
                Some(length) => {
                    format!("best so far: {}, and at least {bound} are needed", counted(length, "move"))
                }
                None => "looking for a first solution".to_owned(),
            });
        }
        Ok(has_run)
    }

    /// The work for a runner's turn, unless there is too little to be worth one.
    fn allowance(&self, at: usize, budget: &Budget) -> Option<f64> {
        let (runner, share) = (&self.runners[at], self.share(at));
        let is_leader = self.best.is_some() && share == LEADER_SHARE;
        let left =
            budget.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64() * 1e9) / runner.slowness;
        let planned = self.work * share;
        // The leader's last turn takes nearly all that is left.
        let work =
            if is_leader && left < 3.5 * planned { 0.8 * left } else { planned.min(left * share / 2.0) };
        // The leader may be luckier next time, and the 3-cycles must go on until there is some solution.
        let may_repeat = is_leader || (self.best.is_none() && runner.method == Method::Cycles);
        let least = if may_repeat { runner.work / 8.0 } else { 2.0 * runner.work };
        (work > least && work >= FIRST_WORK / 4.0).then_some(work)
    }

    /// The share of a round's work that a runner gets: the most that it has any claim to.
    fn share(&self, at: usize) -> f64 {
        let method = self.runners[at].method;
        let unproven = if matches!(method, Method::Beam(_)) { 0.1 } else { 1.0 };
        let earned = self.earned_share(at, |runner| runner.best).unwrap_or(unproven);
        if self.best.is_none() {
            return earned;
        }
        // In the early rounds, the position before counts too.
        let is_early = self.work < 100.0 * FIRST_WORK;
        let earlier = self.earned_share(at, |runner| runner.earlier).filter(|_| is_early);
        earned.max(self.trial_share(method)).max(earlier.unwrap_or(0.0))
    }

    /// The share that a runner earns by how near its `length` is to the least, if any runner has one.
    fn earned_share(&self, at: usize, length: fn(&Runner) -> Option<usize>) -> Option<f64> {
        let (best, leader) =
            self.runners.iter().zip(0..).filter_map(|(runner, at)| Some((length(runner)?, at))).min()?;
        Some(match length(&self.runners[at]) {
            _ if at == leader => LEADER_SHARE,
            Some(own) if own <= best + best / 10 => 0.2,
            Some(own) if own <= best + best / 2 => 0.08,
            _ => 0.025,
        })
    }

    /// The share that a method gets unearned, since what it does with little work says little about more.
    fn trial_share(&self, method: Method) -> f64 {
        let share = (TRIAL_WORK / self.work).min(TRIAL_SHARE);
        let is_middling = || self.methods.bits().is_some_and(|bits| bits < MIDDLING_BITS);
        match method {
            // On a puzzle of middling size, these can go from useless to best as their work grows.
            Method::Ladder | Method::LEARNED if is_middling() => TRIAL_SHARE,
            Method::Cycles | Method::Ladder | Method::LEARNED => share,
            Method::Beam(_) => share * 0.3,
        }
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
