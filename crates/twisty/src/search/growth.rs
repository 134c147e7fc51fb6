//! Decides how large the pruning table should be for a length, and whether to fill or load each filter.
//!
//! A further filter shortens every sweep by one turn. So the table grows while filling the filter visits no more states
//! than the sweeps that it spares.

use std::time::Duration;

use deosil_base::{Budget, Stop, Stopwatch};

use super::deepening::Search;
use super::filter_cache::FilterCache;
use super::request::Request;

/// About the nanoseconds that one thread takes to sweep past a state, and to store one in a filter. If they are too
/// high, an anytime search pauses before lengths that it could afford. If they are too low, it keeps the race waiting.
pub(super) const SWEEP_WORK: f64 = 8.0;
pub(super) const STORE_WORK: f64 = 30.0;

/// A filter of more nanoseconds is left to another run that is filling it already. For a quicker one, waiting would
/// spare little.
const LEAST_AWAITED_WORK: f64 = 5e8;
/// The wait ends after so many times the work of filling, since the other run may be suspended. With less patience, a
/// run that is only slow has its work repeated.
const PATIENCE: f64 = 3.0;
/// How often the cache is asked for an awaited filter. A longer pause reads less, and notices later.
const POLL: Duration = Duration::from_millis(100);

impl Search<'_> {
    /// Fails if the request should pause before so many nanoseconds of work on plain states. To the search a
    /// pause is the end of its time, and the anytime search calls it again later.
    pub(super) fn afford(&self, work: f64, request: &Request<'_>) -> Result<(), Stop> {
        if work * self.problem.space.slowness() > request.work * request.budget.threads() as f64 {
            return Err(Stop::Time);
        }
        Ok(())
    }

    fn table_bytes(&self, request: &Request<'_>) -> usize {
        request.table_bytes(self.table.databases.bytes())
    }

    /// Grows the table while that pays for `length`. `sweep_states` gives the size of a sweep from the start out to
    /// a distance. Through the cache, a new filter spares that sweep to so many `runs`.
    pub(super) fn grow_table(
        &mut self,
        request: &Request<'_>,
        length: usize,
        runs: usize,
        sweep_states: impl Fn(usize) -> f64,
    ) -> Result<(), Stop> {
        let budget = request.budget;
        budget.check()?;
        let problem = self.problem;
        let slowness = problem.space.slowness();
        let cache = FilterCache { puzzle: request.puzzle, problem, cache: budget.cache() };
        let sweeps = self.forecast.sweeps(length, request.to_come);
        let mut waiting = None;
        while let Some(fill_states) = self.table.next_fill_states(&problem.space)
            && length > self.table.radius()
        {
            let spared_states = sweeps * sweep_states(length - self.table.radius());
            let pays_to_fill = fill_states <= spared_states * runs as f64;
            // A repeatable search loads a filter just when it would fill it, so the cache cannot change its solution.
            if !pays_to_fill && request.options.is_repeatable {
                break;
            }
            let most_load_work = if pays_to_fill {
                fill_states.max(spared_states) * STORE_WORK * slowness
            } else {
                spared_states * SWEEP_WORK * slowness
            };
            if self.load_filter(&cache, request, most_load_work, sweeps)? {
                continue;
            }
            if !pays_to_fill {
                break;
            }
            self.afford(fill_states * STORE_WORK / sweeps, request)?;
            let fill_work = fill_states * STORE_WORK * slowness;
            let is_worth_awaiting = is_worth_awaiting(fill_work, request);
            // The claim is held until the filter is filled.
            let claim = if is_worth_awaiting { cache.claim(self.table.radius() + 1) } else { None };
            if is_worth_awaiting && claim.is_none() && wait(&mut waiting, fill_work, budget)? {
                continue;
            }
            request.recorder.save();
            self.table.grow(problem, &cache, self.table_bytes(request), budget)?;
        }
        Ok(())
    }

    /// Takes the next filter from the cache, if it is there and loads within `most_work`. It serves so many `sweeps`.
    fn load_filter(
        &mut self,
        cache: &FilterCache<'_>,
        request: &Request<'_>,
        most_work: f64,
        sweeps: f64,
    ) -> Result<bool, Stop> {
        let tuning = &self.problem.tuning;
        if most_work >= tuning.least_load_work
            && let Some(cached) = self.table.find_next(cache, self.table_bytes(request))
        {
            let work = cached.notes.shape.bytes() as f64 * tuning.load_work;
            let is_whole = cached.notes.cursor.is_none();
            if is_whole && work <= most_work {
                // Loading is no slower for wide states, so what `afford` adds for those is taken off.
                self.afford(work / self.problem.space.slowness() / sweeps, request)?;
                return self.table.load(cached, request.budget);
            }
        }
        Ok(false)
    }
}

/// Whether a table that takes so many nanoseconds to fill is left to another run that is filling it already.
pub(super) fn is_worth_awaiting(fill_work: f64, request: &Request<'_>) -> bool {
    fill_work > LEAST_AWAITED_WORK && !request.options.is_anytime
}

/// Gives that run a moment, and says whether to ask the cache again. `waiting` times all such moments together.
pub(super) fn wait(waiting: &mut Option<Stopwatch>, fill_work: f64, budget: &Budget) -> Result<bool, Stop> {
    let waited = waiting.get_or_insert_with(Stopwatch::start).elapsed();
    if waited.as_nanos() as f64 >= PATIENCE * fill_work {
        return Ok(false);
    }
    budget.report(|| "waiting for a table that another run is filling".to_owned());
    std::thread::sleep(POLL);
    budget.check()?;
    Ok(true)
}
