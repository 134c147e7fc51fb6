//! Runs the methods round by round, and keeps the best solution.

use deosil_base::wording::counted;
use deosil_base::{Budget, Stop, Stopwatch};
use fastrand::Rng;

use super::job::{Attempt, Show, Wishes};
use super::methods::{Method, Methods};
use super::schedule::Schedule;
use super::words::Word;
use crate::compile::Colouring;
use crate::model::Metric;
use crate::perm::compose;
use crate::search::Finish;
use crate::space::Space;

/// The length that is noted for turns that reach no goal. It is beyond any real one, with room to add to it.
const NO_SOLUTION: usize = usize::MAX / 4;

/// The two phases race alone while they lead, and are within this ratio of the length that most positions need by counting.
/// With more, a method that would overtake them is not tried. With less, the others take time to no purpose.
const DECISIVE_RATIO: f64 = 1.45;

/// Part of a solution.
#[derive(Clone)]
pub(crate) struct Stage {
    /// What it is for, if the method can say.
    pub(crate) purpose: String,
    pub(crate) turns: Word,
}

/// The search for a short solution of one position at a time. What the methods build serves a whole batch.
pub(crate) struct Race {
    methods: Methods,
    schedule: Schedule,
    rng: Rng,
    start: Colouring,
    wishes: Wishes,
    /// The length that the two phases have reached. Until their first attempt, it is that of the position before.
    two_phase_length: Option<usize>,
    pub(crate) best: Option<Vec<Stage>>,
}

impl Race {
    /// `title` names the puzzle in the cache, for people.
    pub(crate) fn new(space: &Space, goals: Vec<Colouring>, metric: Metric, title: String) -> Self {
        Self::of(Methods::new(space, goals, metric, title))
    }

    fn of(methods: Methods) -> Self {
        Self {
            methods,
            schedule: Schedule::new(),
            rng: Rng::with_seed(0),
            start: Vec::new(),
            wishes: Wishes::default(),
            two_phase_length: None,
            best: None,
        }
    }

    /// A race for another thread that shares the tables of the two phases, if there are any. They do not grow while it lasts.
    pub(crate) fn for_helper(&self, space: &Space, metric: Metric) -> Option<Self> {
        self.methods.for_helper(space, metric).map(Self::of)
    }

    /// Counts the work of such a race as its own.
    pub(crate) fn dismiss(&mut self, helper: &Self) {
        self.methods.dismiss(&helper.methods);
    }

    pub(crate) fn goals(&self) -> &[Colouring] {
        self.methods.goals()
    }

    /// Takes other goals of the same space, and keeps what still serves.
    pub(crate) fn change_goals(&mut self, goals: Vec<Colouring>) {
        self.methods.change_goals(goals);
    }

    /// Begins anew from `start`, which can reach the goal of this number.
    pub(crate) fn begin(&mut self, space: &Space, start: Colouring, goal: usize, wishes: Wishes, seed: u64) {
        self.methods.aim_at(space, goal);
        self.schedule.next_position(self.methods.bits());
        self.rng = Rng::with_seed(seed);
        self.start = start;
        self.wishes = wishes;
        self.best = None;
    }

    /// The length of the best solution so far.
    pub(crate) fn length(&self) -> Option<usize> {
        let stages = self.best.as_ref()?;
        Some(stages.iter().map(|stage| stage.turns.len()).sum())
    }

    /// Whether the best solution is as short as was asked for.
    pub(crate) fn has_enough(&self) -> bool {
        self.length().zip(self.wishes.enough).is_some_and(|(length, enough)| length <= enough)
    }

    /// Before the first round, lets the quickest method try alone for a solution that is short enough.
    pub(crate) fn sprint(&mut self, finish: &Finish<'_>, budget: &Budget) -> Result<(), Stop> {
        self.methods.grow_tables(self.wishes, budget);
        let (start, wishes) = (&self.start, self.wishes);
        let attempt = Attempt { finish, start, work: 0.0, best: None, wishes, show: &|_| {}, budget };
        match self.methods.sprint(&attempt) {
            Ok(Some(stages)) => _ = self.consider(finish, &stages),
            Ok(None) | Err(Stop::Memory) => {}
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// The work that the exact search should get before the next round, if it has reached `bound`.
    pub(crate) fn exact_work(&self, bound: usize) -> f64 {
        self.schedule.exact_work(self.length(), bound)
    }

    /// Gives each method an attempt, unless a solution is as short as `bound`. It says whether any had time for one.
    /// `show` gets each better solution as it is found, and perhaps others.
    pub(crate) fn round(
        &mut self,
        finish: &Finish<'_>,
        bound: usize,
        show: &Show<'_>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        if self.schedule.are_two_phases_close() {
            self.methods.grow_tables(self.wishes, budget);
        }
        let mut has_run = false;
        for runner in self.schedule.next_round(self.best.is_some()) {
            if self.length() == Some(bound) || self.has_enough() {
                break;
            }
            let method = self.schedule.method(runner);
            if self.methods.declines(method) || method != Method::TwoPhase && self.is_decided(finish.space) {
                continue;
            }
            let Some(work) = self.schedule.allowance(runner, self.best.is_some(), budget) else { continue };
            let attempt = Attempt {
                finish,
                start: &self.start,
                work,
                best: self.length(),
                wishes: self.wishes,
                show,
                budget,
            };
            let stopwatch = Stopwatch::start();
            let route = match self.methods.run(method, &attempt, &mut self.rng) {
                Ok(route) => route,
                // Another method may need less.
                Err(Stop::Memory) => None,
                Err(stop) => return Err(stop),
            };
            let took = stopwatch.elapsed();
            let length = route.map(|stages| self.consider(finish, &stages));
            if method == Method::TwoPhase && (length.is_some() || self.best.is_none()) {
                self.two_phase_length = length;
            }
            self.schedule.record(runner, work, took, length);
            has_run = true;
            if let Some(stages) = self.best.as_ref().filter(|_| length == self.length()) {
                show(&turns_of(stages));
            }
            budget.report(|| self.progress(bound));
        }
        Ok(has_run)
    }

    /// Whether the two phases come so near to what counting allows that no other method could gain much.
    fn is_decided(&self, space: &Space) -> bool {
        let Some((length, bits)) = self.two_phase_length.zip(self.methods.bits()) else { return false };
        let is_near = length as f64 * space.turns.growth().log2() <= DECISIVE_RATIO * bits;
        is_near && !self.methods.declines(Method::TwoPhase) && self.length().is_none_or(|best| best == length)
    }

    fn progress(&self, bound: usize) -> String {
        match self.length() {
            Some(length) => {
                format!("best so far: {}, and at least {bound} are needed", counted(length, "move"))
            }
            None => "looking for a first solution".to_owned(),
        }
    }

    /// Tidies a solution, ends it at the first goal that it meets, and keeps it if it is the best. It gives the length.
    fn consider(&mut self, finish: &Finish<'_>, stages: &[Stage]) -> usize {
        // Each turn is marked with the number of its stage, since turns may cancel across stages.
        let mut marked: Vec<(u16, usize)> = Vec::new();
        for (number, stage) in stages.iter().enumerate() {
            marked.extend(stage.turns.iter().map(|&turn| (turn, number)));
        }
        // A bandage may bar the turns in any other order.
        if !finish.space.is_bandaged() {
            marked = self.methods.algebra.tidy_marked(marked.into_iter()).collect();
        }
        let Some(length) = self.turns_to_goal(finish, marked.iter().map(|&(turn, _)| turn)) else {
            return NO_SOLUTION;
        };
        if self.length().is_none_or(|best| length < best) {
            self.best = Some(into_stages(&marked[..length], stages));
        }
        length
    }

    /// How many of `turns` it takes to reach a goal from the start.
    fn turns_to_goal(&self, finish: &Finish<'_>, turns: impl Iterator<Item = u16>) -> Option<usize> {
        let mut state = self.start.clone();
        for (at, turn) in turns.enumerate() {
            state = compose(&state, &finish.space.turns.all[usize::from(turn)].shuffle);
            if finish.is_goal(&state) {
                return Some(at + 1);
            }
        }
        None
    }
}

pub(crate) fn turns_of(stages: &[Stage]) -> Word {
    stages.iter().flat_map(|stage| &stage.turns).copied().collect()
}

/// A stage for each run of turns that are marked with the number of one of the `originals`.
fn into_stages(marked: &[(u16, usize)], originals: &[Stage]) -> Vec<Stage> {
    let mut stages = Vec::new();
    for run in marked.chunk_by(|(_, one), (_, other)| one == other) {
        let (_, number) = run[0];
        let turns = run.iter().map(|&(turn, _)| turn).collect();
        stages.push(Stage { purpose: originals[number].purpose.clone(), turns });
    }
    stages
}
