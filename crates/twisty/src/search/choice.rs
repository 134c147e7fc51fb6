//! Chooses how to search a length: by sweeps alone, with the pattern database that is held, or with another.
//!
//! Each way is priced with the tables that it still needs, and with the searches that the rest of the batch is expected
//! to make. A length costs many times as much as all before it, so a table that pays for it is not begun much too late.

use deosil_base::Stop;

use super::databases::{Held, database_bytes};
use super::deepening::Search;
use super::growth::{STORE_WORK, SWEEP_WORK};
use super::progress::{ResumePoint, Scope};
use super::request::Request;
use super::tree::Tree;
use crate::database::{Candidate, Rate};
use crate::space::Space;
use crate::tables::Filter;

/// A database is begun only if the time left is so many times its expected work, since an unfinished one is lost.
const TIME_MARGIN: f64 = 2.0;
/// Of the databases that pay for one length, the best is chosen as if the next were searched with this chance. With
/// less, more are filled on the way to the largest. With more, a position that ends here has waited longer.
const NEXT_LENGTH_CHANCE: f64 = 0.5;
/// The prices of sweeps and filters are set high, so that an anytime search pauses in time. On cubes and the FTO they
/// take about this part of their price, beside a database's. With more, a cube of 14 moves waits for a database.
const FILTERS_WEIGHT: f64 = 0.25;
/// An anytime search looks for designs only if its turn is at least this part of the work that justifies it.
const LEAST_TURN_PART: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Sweeps,
    Database,
}

/// The searches of one length that are still to be made.
struct Task<'a> {
    tree: &'a Tree,
    request: &'a Request<'a>,
    length: usize,
    /// How many, in units of the present one.
    searches: f64,
}

/// The states that a sweep out to `distance` visits in a search of `length`, if only survivors with so many turns
/// `left` are swept.
pub(super) fn swept_survivors(
    rate: Rate,
    tree: &Tree,
    space: &Space,
    length: usize,
    left: usize,
    distance: usize,
) -> f64 {
    if distance + left > length { rate.surviving * tree.sweep_states(space, distance) } else { 0.0 }
}

impl Search<'_> {
    /// Whether sweeps alone would take so long that a database is worth a thought.
    pub(super) fn is_hard(&self, tree: &Tree, request: &Request<'_>, length: usize) -> bool {
        let task = self.task(tree, request, ResumePoint::before(length));
        self.sweeps_work(&task, 0) >= self.problem.tuning.least_planned_work
    }

    /// It may give up the tree, the filters or the database to make room.
    pub(super) fn choose_method(
        &mut self,
        tree: &mut Tree,
        request: &Request<'_>,
        point: ResumePoint,
        scope: Scope,
    ) -> Result<Method, Stop> {
        let tuning = self.problem.tuning;
        if !self.problem.target.is_exact() || point.length <= self.table.radius() {
            return Ok(Method::Sweeps);
        }
        loop {
            let task = self.task(tree, request, point);
            let (method, work) = self.best_at_hand(&task);
            let turn = request.work * request.budget.threads() as f64;
            if work < tuning.least_planned_work || turn < LEAST_TURN_PART * tuning.least_planned_work {
                return Ok(method);
            }
            self.table.databases.list(self.problem, request.budget)?;
            let held = self.table.databases.held.as_ref();
            // A database that is given up does not come back, so the sweeps must win at their full price.
            let without_held = held
                .map_or(f64::INFINITY, |held| self.sweeps_work(&task, 0) / FILTERS_WEIGHT + held.fill_work);
            let candidate = self.best_candidate(&task, work.min(without_held));
            if candidate.is_none() && without_held >= work {
                return Ok(method);
            }
            if let Some((_, work)) = candidate {
                self.afford(work / task.searches.max(1.0) / self.problem.space.slowness(), request)?;
            }
            self.table.databases.held = None;
            let bytes = candidate.map_or(0, |(number, _)| self.table.databases.candidates[number].bytes);
            self.table.fit_in(self.problem, request.table_bytes(bytes));
            if tree.sphere.bytes() > request.tree_bytes(bytes) {
                *tree = self.new_tree(request, scope);
            }
            if let Some((number, _)) = candidate {
                self.table.databases.acquire(number, self.problem, request)?;
            }
        }
    }

    fn task<'t>(&self, tree: &'t Tree, request: &'t Request<'t>, point: ResumePoint) -> Task<'t> {
        let done = point.cursor.map_or(0.0, |cursor| cursor.below as f64 / u64::MAX as f64);
        let searches = self.forecast.sweeps(point.length, request.to_come) - done;
        Task { tree, request, length: point.length, searches }
    }

    /// The cheaper way with the database that is held, if any, and its nanoseconds.
    fn best_at_hand(&self, task: &Task<'_>) -> (Method, f64) {
        let bytes = self.table.databases.bytes();
        let sweeps = (Method::Sweeps, self.sweeps_work(task, bytes));
        let Some(held) = &self.table.databases.held else { return sweeps };
        let work = self.database_work(task, held.rate, held.descent.database.least_left(), bytes);
        if work < sweeps.1 { (Method::Database, work) } else { sweeps }
    }

    /// The number of the best candidate that costs less than `most_work`, and the work of getting it.
    fn best_candidate(&self, task: &Task<'_>, most_work: f64) -> Option<(usize, f64)> {
        let Request { budget, options, .. } = task.request;
        let databases = &self.table.databases;
        let tuning = &self.problem.tuning;
        let time_work = budget.time_left().map_or(f64::INFINITY, |left| left.as_nanos() as f64);
        let next_length = if task.length < task.request.longest() {
            NEXT_LENGTH_CHANCE * self.problem.space.turns.growth()
        } else {
            0.0
        };
        let priced = |(number, candidate @ &Candidate { bytes, rate, .. })| {
            if !(databases.bytes() + 1..=database_bytes(budget)).contains(&bytes) {
                return None;
            }
            let getting = if !options.is_repeatable && databases.is_cached(candidate, budget) {
                candidate.design.index_work() + bytes as f64 * tuning.load_work
            } else {
                candidate.fill_work
            };
            // What a better database would have spared so far is a sign of what it will spare.
            let spared = |held: &Held| held.spent_work * (1.0 - rate.work / held.rate.work).max(0.0);
            let regret = databases.held.as_ref().map_or(0.0, spared);
            let searching = self.database_work(task, rate, candidate.least_left, bytes);
            let total = (getting - regret).max(0.0) * tuning.database_weight + searching;
            let has_time = TIME_MARGIN * getting <= time_work * budget.threads() as f64;
            (total < most_work && has_time).then_some((total + next_length * searching, number, getting))
        };
        let paying = databases.candidates.iter().enumerate().filter_map(priced);
        paying.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, number, getting)| (number, getting))
    }

    fn sweeps_work(&self, task: &Task<'_>, database_bytes: usize) -> f64 {
        self.filters_work(task, database_bytes, |distance| {
            task.tree.sweep_states(&self.problem.space, distance)
        })
    }

    /// The nanoseconds with a database of so many bytes, whose survivors have so many turns `left`.
    fn database_work(&self, task: &Task<'_>, rate: Rate, left: usize, bytes: usize) -> f64 {
        let Task { tree, length, .. } = *task;
        let space = &self.problem.space;
        let sweeps = self
            .filters_work(task, bytes, |distance| swept_survivors(rate, tree, space, length, left, distance));
        (task.searches * rate.work * tree.sweep_states(space, length) + sweeps)
            * self.problem.tuning.database_weight
    }

    /// The least nanoseconds for further filters, beside a database of so many bytes, and for the sweeps to them.
    fn filters_work(
        &self,
        task: &Task<'_>,
        database_bytes: usize,
        sweep_states: impl Fn(usize) -> f64,
    ) -> f64 {
        let space = &self.problem.space;
        let bytes = task.request.table_bytes(database_bytes);
        let sweeps =
            |radius: usize| task.searches * sweep_states(task.length.saturating_sub(radius)) * SWEEP_WORK;
        let radius = self.table.radius();
        // Filters that no longer fit are given up, and the smaller ones soon come back.
        let (mut least, mut room) = match bytes.checked_sub(self.table.bytes()) {
            Some(room) => (sweeps(radius), room),
            None => (sweeps(radius.saturating_sub(1)), bytes),
        };
        let mut filling = 0.0;
        for further in radius + 1..=task.length {
            let states = self.table.fill_states(space, further);
            filling += states * STORE_WORK;
            let Some(left) = Filter::room_after(states, room).filter(|_| filling <= least) else { break };
            room = left;
            least = least.min(filling + sweeps(further));
        }
        least * space.slowness() * FILTERS_WEIGHT
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use deosil_base::{Budget, Cancel, Source};
    use parking_lot::Mutex;

    use crate::{Puzzle, SolveOptions, Solver};

    /// The last length that the first of three hard cubes tries before it begins to fill a database.
    fn last_length_by_sweeps(memory: usize) -> usize {
        let cube = Puzzle::builtin("3x3x3").unwrap();
        let moves = Source::new("moves", "R U2 F' L D2 B R' U F2 D' L2 B' U' R2 F D L' B2 U R");
        let position = cube.position("test", cube.apply(cube.goal(), &moves).unwrap()).unwrap();
        let (cancel, tried) = (Cancel::default(), Arc::new(Mutex::new(0)));
        let budget = Budget::default().with_memory(memory).with_cancel(cancel.clone()).with_progress({
            let tried = tried.clone();
            move |line| {
                if let Some(rest) = line.strip_prefix("trying ") {
                    *tried.lock() = rest.trim_end_matches(" moves").parse().unwrap();
                }
                if line.starts_with("filling a pattern database") || *tried.lock() > 16 {
                    cancel.cancel();
                }
            }
        });
        let options = SolveOptions { batch: 3, ..Default::default() };
        Solver::new(&cube, options).solve(&position, &budget).unwrap();
        *tried.lock()
    }

    #[test]
    fn a_database_is_filled_only_once_it_pays() {
        let length = last_length_by_sweeps(512 << 20);
        assert!((14..=15).contains(&length), "{length}");
    }
}
