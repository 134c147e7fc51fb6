//! Solves the quick positions of a batch side by side, since one of them is too little work to share among threads.
//!
//! In a *wave*, the solver and a *helper* for each further thread take the next positions in turn. They are *hurried*:
//! each position gets a slice of time on one thread, and no race but the sprint. One that needs more is left for the
//! solver, which then gives it all threads and its whole time. Large tables are built only between waves.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::time::Duration;

use deosil_base::{Budget, Stop, Stopwatch};
use parking_lot::Mutex;

use super::answer::Answer;
use super::solver::Solver;
use crate::model::Position;

/// A position is quick if it is settled in this time. With more, waves take positions that threads could share.
const QUICK: Duration = Duration::from_millis(4);
/// Waves last from the first to the second, and double while they go well. Longer ones set up helpers less often, but
/// hold back answers and larger tables.
const WAVE_TIMES: [Duration; 2] = [Duration::from_millis(30), Duration::from_millis(480)];
/// A position's slice is the wave's time, up to this. More leaves threads idle at the end of a wave, and less has more
/// positions solved twice.
const MAX_SLICE: Duration = Duration::from_millis(200);
/// A wave has gone well unless this part of its time went to positions that it left.
const MOST_LOST_PART: f64 = 0.25;
/// No wave begins for less work than this, since helpers take time to set up.
const LEAST_TIME_TO_COME: Duration = Duration::from_millis(10);
/// The most positions of a wave, whose answers are all held until it ends.
const MAX_WAVE: usize = 1 << 14;
/// The helpers together get the memory divided by this. It comes out of the part for the trees of hard positions.
const HELPER_MEMORY_DIVISOR: usize = 32;

/// Decides when the next wave comes, and how long it lasts.
pub(super) struct Pace {
    /// The quick positions in a row since the last wave, and the time of the last.
    streak: usize,
    took: Duration,
    /// How many it takes to begin a wave. It doubles when one goes badly.
    needed: usize,
    wave_time: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self { streak: 0, took: Duration::ZERO, needed: 1, wave_time: WAVE_TIMES[0] }
    }
}

impl Pace {
    /// Notes a position that had all threads.
    pub(super) fn record(&mut self, answer: &Answer, took: Duration) {
        self.streak = if is_settled(answer) && took < QUICK { self.streak + 1 } else { 0 };
        self.took = took;
    }

    fn is_wave_due(&self, to_come: usize) -> bool {
        self.streak >= self.needed && self.took.mul_f64(to_come as f64) >= LEAST_TIME_TO_COME
    }

    fn end_wave(&mut self, lost_part: f64) {
        self.streak = 0;
        (self.needed, self.wave_time) = if lost_part < MOST_LOST_PART {
            (1, (2 * self.wave_time).min(WAVE_TIMES[1]))
        } else {
            (self.needed.saturating_mul(2), WAVE_TIMES[0])
        };
    }
}

/// What a wave came to.
pub(super) struct Wave {
    pub(super) answers: Vec<Option<Answer>>,
    /// The time that went to positions without an answer, over all threads.
    lost: Duration,
}

impl Solver<'_> {
    /// Solves the first few of `positions` side by side on the budget's threads, if the last position was so quick that
    /// this pays. The budget's time holds for each.
    ///
    /// It gives an item for each position that it took, in order, and often takes none. Call [`Solver::solve`] for each
    /// that has no answer, and for the first that it did not take. A list of solutions, a shard and a search with a
    /// checkpoint are always left to that.
    pub fn solve_ahead<'p>(
        &mut self,
        positions: impl Iterator<Item = &'p Position> + Send,
        budget: &Budget,
    ) -> Vec<Option<Answer>> {
        let is_plain =
            self.options.slack.is_none() && self.options.shard.is_none() && budget.checkpoint().is_none();
        if budget.threads() == 1 || !is_plain || !self.pace.is_wave_due(self.to_come()) {
            return Vec::new();
        }
        let stopwatch = Stopwatch::start();
        let time = self.pace.wave_time;
        let positions = positions.take(MAX_WAVE).take_while(|_| stopwatch.elapsed() < time);
        let Wave { answers, lost } = self.wave(positions, time.min(MAX_SLICE), budget);
        self.pace.end_wave(lost.div_duration_f64(stopwatch.elapsed()) / budget.threads() as f64);
        answers
    }

    /// Gives each of `positions` up to a `slice` of time, unless the budget is cancelled first.
    pub(super) fn wave<'p>(
        &mut self,
        positions: impl Iterator<Item = &'p Position> + Send,
        slice: Duration,
        budget: &Budget,
    ) -> Wave {
        let threads = budget.threads();
        let slice = budget.time_left().map_or(slice, |time| time.min(slice));
        let lone = budget.clone().with_threads(1).with_time(Duration::MAX).with_progress(|_| {});
        let helping = lone.clone().with_memory(budget.memory() / HELPER_MEMORY_DIVISOR / threads);
        let to_come = self.to_come() / threads;
        let mut helpers: Vec<Self> = (1..threads).map(|_| self.helper()).collect();
        let mut crew: Vec<_> = helpers.iter_mut().map(|helper| (helper, to_come, &helping)).collect();
        // With nothing to come, the solver begins no large table on its one thread.
        crew.push((self, 0, &lone));

        let crew = Mutex::new(crew);
        let waiting = Mutex::new(positions.take_while(|_| lone.check().is_ok()).enumerate().fuse());
        let (answers, lost) = (Mutex::new(Vec::new()), Mutex::new(Duration::ZERO));
        let Ok(()) = budget.on_every_thread(|| {
            let Some((solver, to_come, budget)) = crew.lock().pop() else { return Ok::<(), Infallible>(()) };
            let mut own = Vec::new();
            for (number, position) in std::iter::from_fn(|| waiting.lock().next()) {
                let stopwatch = Stopwatch::start();
                let answer = solver.solve_hurriedly(position, to_come, &budget.clone().with_time(slice));
                if answer.is_none() {
                    *lost.lock() += stopwatch.elapsed();
                }
                own.push((number, answer));
            }
            answers.lock().append(&mut own);
            Ok(())
        });
        drop(crew);

        helpers.into_iter().for_each(|helper| self.dismiss(helper));
        let mut answers = answers.into_inner();
        answers.sort_unstable_by_key(|&(number, _)| number);
        let answers: Vec<_> = answers.into_iter().map(|(_, answer)| answer).collect();
        self.solved += answers.iter().flatten().count();
        Wave { answers, lost: lost.into_inner() }
    }

    /// An error is left too, since it will come again.
    fn solve_hurriedly(&mut self, position: &Position, to_come: usize, budget: &Budget) -> Option<Answer> {
        let options = self.options_for(position);
        if options.slack.is_some() {
            return None;
        }
        self.is_hurried = true;
        let answer =
            self.solve_branches(position, options, to_come, budget, &mut |_| ControlFlow::Continue(()));
        self.is_hurried = false;
        answer.ok().filter(is_settled)
    }
}

/// Whether more time or memory would not change it.
fn is_settled(answer: &Answer) -> bool {
    matches!(answer.stop, None | Some(Stop::Bound))
}
