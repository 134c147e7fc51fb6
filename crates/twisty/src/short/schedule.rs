//! Decides how much work each method gets in a round of the race.
//!
//! Rounds grow geometrically, so the early ones cost little beside the last. The *leader*, whose solution is
//! shortest, gets a whole round's work. Each other method gets a *fraction* of that, by how near it has come.

use std::time::Duration;

use deosil_base::Budget;

use super::beam::Guidance;
use super::methods::Method;

/// The work of the first round. More delays the first solution, and less adds rounds in which nothing succeeds.
const FIRST_WORK: f64 = 4e6;
/// Each round has so many times the work of the last. More reports better solutions less often and finds the leader
/// later. Less spends more of the time on rounds that the next one outdoes.
const GROWTH: f64 = 3.0;
/// Rounds stop growing here, at 12 days, so that the work stays finite when attempts end at once.
const MAX_WORK: f64 = 1e15;
/// A smaller attempt is not worth setting up. If this is too large, a short time limit gets no solution.
const LEAST_WORK: f64 = FIRST_WORK / 4.0;

// What a method earns. Larger fractions let it overtake sooner, and take that time from the leader.
const LEADER_FRACTION: f64 = 1.0;
/// For a method whose solution is at most one part in [`CLOSE_PARTS`] longer than the leader's.
const CLOSE_FRACTION: f64 = 0.2;
const CLOSE_PARTS: usize = 10;
/// Likewise, for one part in [`BEHIND_PARTS`].
const BEHIND_FRACTION: f64 = 0.08;
const BEHIND_PARTS: usize = 2;
/// For a longer solution, or none.
const DISTANT_FRACTION: f64 = 0.025;
/// For a beam while there is no solution at all. More delays the methods that are surer to find one, and less
/// delays bandaged puzzles, which have only the beams.
const UNPROVEN_BEAM_FRACTION: f64 = 0.1;
/// In smaller rounds, a method's result on the position before counts too. More trusts the batch to be alike for
/// longer, and less makes each position find its leader anew.
const EARLY_WORK: f64 = 100.0 * FIRST_WORK;

/// A method gets this much on trial however far behind it is, up to [`TRIAL_FRACTION`] of the round. More of either
/// is lost if the leader is the right one, and less overlooks a method that is poor only while its work is small.
const TRIAL_WORK: f64 = 1e8;
const TRIAL_FRACTION: f64 = 0.3;
/// A beam that only counts wrong pieces has no set-up to pay for, so this part of a trial shows what it can do.
const PLAIN_BEAM_TRIAL: f64 = 0.3;
/// Below this size, the ladder and the learned beam can go from useless to best as their work grows, so their trial
/// never ends. More wastes it on puzzles that are beyond them.
const MIDDLING_BITS: f64 = 100.0;

/// If less than so many times the leader's work is left, the next round would not fit, and this attempt is its last.
/// More gives up a round too soon, and less leaves a remainder that is too small to improve on this attempt.
const LAST_ROUND_MARGIN: f64 = 3.5;
/// The part of the time left that this last attempt takes. More risks being cut off with nothing, and less idles.
const LAST_ATTEMPT_PART: f64 = 0.8;
/// Any other attempt takes at most its fraction of this part of the time left. More may leave the leader none.
const ATTEMPT_PART: f64 = 0.5;
/// A method runs again only with so many times its most work so far. Less repeats results, and more skips rounds.
const RETRY_GROWTH: f64 = 2.0;
/// Likewise, for a method that is worth repeating for luck alone. Less fills the last moments with hopeless tries.
const REPEAT_GROWTH: f64 = 1.0 / 8.0;

/// An attempt that took less of its time than this gave up early, and says nothing of the speed. If this is too
/// large, a fast machine is not noticed. If it is too small, the next attempt is planned too large to end.
const LEAST_SLOWNESS: f64 = 0.2;
/// One attempt that was held up must not shrink all later ones. Less makes a slow machine overrun its time.
const MAX_SLOWNESS: f64 = 4.0;

/// The exact search is likely to end if the puzzle has fewer bits, or if its bound is within so many turns of the
/// best solution. More of either feeds searches that cannot end, and less delays proofs.
const PROVABLE_BITS: f64 = 52.0;
const PROVABLE_GAP: usize = 3;
/// The exact search's work as a multiple of the next round's, if it is likely to end and if not. More raises the
/// lower bound, and less shortens the solution.
const PROVABLE_FRACTION: f64 = 4.0;
const UNPROVABLE_FRACTION: f64 = 0.25;

/// A method, and how it has done.
struct Runner {
    method: Method,
    /// Its best length for this position.
    best: Option<usize>,
    /// Its best length for the position before.
    earlier: Option<usize>,
    /// The most work that it was given for this position.
    most_work: f64,
    /// The time that it takes, as a multiple of the work that it is given.
    slowness: f64,
}

pub(super) struct Schedule {
    runners: [Runner; Method::ALL.len()],
    /// The work of the present round.
    work: f64,
    /// The size of the puzzle, if that is known.
    bits: Option<f64>,
}

impl Schedule {
    pub(super) fn new() -> Self {
        let runner = |method| Runner { method, best: None, earlier: None, most_work: 0.0, slowness: 1.0 };
        Self { runners: Method::ALL.map(runner), work: 0.0, bits: None }
    }

    pub(super) fn method(&self, runner: usize) -> Method {
        self.runners[runner].method
    }

    /// Goes back to before the first round.
    pub(super) fn next_position(&mut self, bits: Option<f64>) {
        for runner in &mut self.runners {
            runner.earlier = runner.best.take();
            runner.most_work = 0.0;
        }
        self.work = FIRST_WORK / GROWTH;
        self.bits = bits;
    }

    /// Begins a round, and gives the runners' numbers in order. The leader is last, to take the time that is left.
    pub(super) fn next_round(&mut self, has_solution: bool) -> Vec<usize> {
        self.work = (self.work * GROWTH).min(MAX_WORK);
        let mut order: Vec<usize> = (0..self.runners.len()).collect();
        order.sort_by(|&a, &b| self.fraction(a, has_solution).total_cmp(&self.fraction(b, has_solution)));
        order
    }

    /// The work for the exact search before the next round, given the `best` length and its lower `bound`.
    pub(super) fn exact_work(&self, best: Option<usize>, bound: usize) -> f64 {
        let is_small = self.bits.is_none_or(|bits| bits < PROVABLE_BITS);
        let is_near = best.is_some_and(|best| best <= bound + PROVABLE_GAP);
        let fraction = if is_small || is_near { PROVABLE_FRACTION } else { UNPROVABLE_FRACTION };
        self.work * GROWTH * fraction
    }

    /// The work for a runner's attempt, unless there is too little to be worth one.
    pub(super) fn allowance(&self, at: usize, has_solution: bool, budget: &Budget) -> Option<f64> {
        let runner = &self.runners[at];
        let fraction = self.fraction(at, has_solution);
        let is_leader = has_solution && fraction == LEADER_FRACTION;
        let work_left = budget.time_left().map_or(f64::INFINITY, nanoseconds) / runner.slowness;
        let planned = self.work * fraction;
        let work = if is_leader && work_left < LAST_ROUND_MARGIN * planned {
            LAST_ATTEMPT_PART * work_left
        } else {
            planned.min(work_left * fraction * ATTEMPT_PART)
        };
        // The leader may be luckier next time, and the 3-cycles must go on until there is some solution.
        let may_repeat = is_leader || (!has_solution && runner.method == Method::Cycles);
        let growth = if may_repeat { REPEAT_GROWTH } else { RETRY_GROWTH };
        (work > growth * runner.most_work && work >= LEAST_WORK).then_some(work)
    }

    /// Notes an attempt with `work` that `took` so long, and the `length` of its solution.
    pub(super) fn record(&mut self, at: usize, work: f64, took: Duration, length: Option<usize>) {
        let runner = &mut self.runners[at];
        let slowness = nanoseconds(took) / work;
        // An attempt that was smaller than an earlier one says little about the next.
        if slowness > LEAST_SLOWNESS && work >= runner.most_work {
            runner.slowness = slowness.min(MAX_SLOWNESS);
        }
        if let Some(length) = length
            && runner.best.is_none_or(|best| length < best)
        {
            runner.best = Some(length);
        }
        runner.most_work = work.max(runner.most_work);
    }

    /// Whether the two phases have the shortest solution, or come close to it.
    pub(super) fn are_two_phases_close(&self) -> bool {
        self.two_phase_fraction(|runner| runner.best) >= CLOSE_FRACTION
    }

    fn two_phase_fraction(&self, length: fn(&Runner) -> Option<usize>) -> f64 {
        let at = self.runners.iter().position(|runner| runner.method == Method::TwoPhase);
        at.and_then(|at| self.earned_fraction(at, length)).unwrap_or(0.0)
    }

    /// The fraction of a round's work that a runner gets: the most that it has any claim to.
    fn fraction(&self, at: usize, has_solution: bool) -> f64 {
        let method = self.runners[at].method;
        let unproven = match method {
            Method::Beam(_) => UNPROVEN_BEAM_FRACTION,
            Method::TwoPhase | Method::Chain | Method::Cycles | Method::Ladder => LEADER_FRACTION,
        };
        let earned = self.earned_fraction(at, |runner| runner.best).unwrap_or(unproven);
        if !has_solution {
            return earned;
        }
        let mut fraction = earned.max(self.trial_fraction(method));
        if self.work < EARLY_WORK
            && let Some(earlier) = self.earned_fraction(at, |runner| runner.earlier)
        {
            fraction = fraction.max(earlier);
        }
        fraction
    }

    /// The fraction that a runner earns by how near its `length` is to the least, if any runner has one.
    fn earned_fraction(&self, at: usize, length: fn(&Runner) -> Option<usize>) -> Option<f64> {
        let best = self.runners.iter().filter_map(length).min()?;
        let leader = self.runners.iter().position(|runner| length(runner) == Some(best))?;
        if at == leader {
            return Some(LEADER_FRACTION);
        }
        Some(match length(&self.runners[at]) {
            Some(own) if own <= best + best / CLOSE_PARTS => CLOSE_FRACTION,
            Some(own) if own <= best + best / BEHIND_PARTS => BEHIND_FRACTION,
            _ => DISTANT_FRACTION,
        })
    }

    /// The fraction that a method gets unearned, since what it does with little work says little about more.
    fn trial_fraction(&self, method: Method) -> f64 {
        // The others had their trial on the position before, and exact tables only gain as the batch goes on.
        let leads = |length| self.two_phase_fraction(length) == LEADER_FRACTION;
        if leads(|runner| runner.earlier) && leads(|runner| runner.best) {
            return 0.0;
        }
        let fraction = (TRIAL_WORK / self.work).min(TRIAL_FRACTION);
        let is_middling = self.bits.is_some_and(|bits| bits < MIDDLING_BITS);
        match method {
            Method::Ladder | Method::Beam(Guidance::Learned) if is_middling => TRIAL_FRACTION,
            Method::Beam(Guidance::WrongPieces | Guidance::Distances) => fraction * PLAIN_BEAM_TRIAL,
            _ => fraction,
        }
    }
}

fn nanoseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e9
}
