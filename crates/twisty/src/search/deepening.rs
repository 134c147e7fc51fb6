//! Iterative deepening: tries one length after another.
//!
//! A shard tries each length for its own part of the start's tree. Nothing tells it that another part holds a shorter
//! solution, so it could run on for ever. It therefore also searches the lengths behind it whole, whenever that is
//! cheap beside what lies ahead.

use std::ops::Deref;

use deosil_base::Stop;
use deosil_base::wording::counted;

use super::choice::{Method, swept_survivors};
use super::finish::Finish;
use super::forecast::Forecast;
use super::growth::SWEEP_WORK;
use super::meeting::{End, Meeting};
use super::problem::Problem;
use super::progress::{ResumePoint, Scope};
use super::pruning_table::PruningTable;
use super::request::Request;
use super::tree::Tree;
use crate::compile::Goals;
use crate::group::Obstacles;
use crate::model::{Metric, Puzzle, State};

/// A shard searches a length whole only if its own part of the last length is so many times the work. With a lower
/// ratio all shards repeat more work. With a higher one they run on longer past a solution in another part.
const CHEAP_WHOLE_RATIO: f64 = 50.0;
/// So many lengths, up to the longest of interest, are taken to be searched by every shard. With more, a shard fills
/// filters for the others that they may never load. With fewer, all sweep longer than they need.
const COMMON_LENGTHS: usize = 2;
/// About how many times as long a state takes if it is tested against open goals, and not looked up in a filter. If it is
/// too high, an anytime search pauses before lengths that it could afford. If too low, it keeps the race waiting.
const OPEN_GOAL_SLOWNESS: f64 = 10.0;

/// Why a search ends before it is settled.
#[derive(Clone, Copy)]
pub(crate) enum Unsettled {
    Stopped(Stop),
    /// Every length up to this limit is searched.
    LengthLimit(usize),
}

impl From<Stop> for Unsettled {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Unsettled {
    pub(crate) fn stop(self) -> Stop {
        match self {
            Self::Stopped(stop) => stop,
            Self::LengthLimit(_) => Stop::Bound,
        }
    }

    pub(crate) fn reason(self) -> String {
        match self {
            Self::Stopped(stop) => stop.to_string(),
            Self::LengthLimit(limit) => format!("the limit of {} was reached", counted(limit, "move")),
        }
    }
}

/// The exact search from one start. Its progress is in the request's recorder, so it can be paused and called again.
pub(crate) struct Search<'a> {
    pub(crate) problem: &'a Problem,
    pub(super) table: &'a mut PruningTable,
    pub(super) forecast: &'a mut Forecast,
    pub(super) start: Vec<u8>,
    /// From one length that can have solutions to the next: 2 if a parity rules out every other one.
    pub(super) length_step: usize,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        table: &'a mut PruningTable,
        forecast: &'a mut Forecast,
        start: &State,
    ) -> Self {
        Self { problem, table, forecast, start: problem.space.pack(start), length_step: 1 }
    }

    pub(crate) fn finish(&self) -> Finish<'_> {
        Finish::new(self.problem, self.table)
    }

    /// Notes how far this position had to be searched, as a guide to how hard the next will be.
    pub(crate) fn update_forecast(&mut self, request: &Request<'_>) {
        self.forecast.record(request.recorder.progress().whole.length);
    }

    /// Notes what the puzzle's group says of the start: that it is impossible, or the parity of its solutions.
    pub(crate) fn apply_laws(
        &mut self,
        obstacles: &mut Obstacles<impl Clone + Deref<Target = Puzzle>>,
        start: &State,
        request: &Request<'_>,
    ) {
        let Goals::Exact(goals) = &self.problem.goals else { return };
        let mut progress = request.recorder.progress();
        if progress.best.is_none() && progress.impossible.is_none() {
            // A resumed batch passes its earlier positions with no time left, and then no group could be worked out.
            if request.budget.checkpoint().is_some() && request.budget.check().is_err() {
                return;
            }
            progress.impossible = obstacles.find(&self.problem.space.layout, start, goals, request.budget);
        }
        if let [goal] = &goals[..]
            && self.problem.metric == Metric::Step
            && progress.impossible.is_none()
            && let Some(is_odd) = obstacles.laws.has_odd_length(start, goal)
        {
            progress.advance_to_parity(is_odd);
            self.length_step = 2;
        }
    }

    /// Searches until the progress is settled.
    pub(crate) fn deepen(&mut self, request: &Request<'_>) -> Result<(), Unsettled> {
        let recorder = request.recorder;
        let mut whole_tree = None;
        let mut part_tree = None;
        loop {
            recorder.sync();
            if recorder.progress().is_settled() {
                return Ok(());
            }
            let reached = recorder.progress().part.length;
            check_length(reached, request)?;
            let scope = self.next_scope(request);
            let point = *recorder.progress().point(scope);
            let slot = match scope {
                Scope::Whole => &mut whole_tree,
                Scope::Part => &mut part_tree,
            };
            let tree = match slot {
                Some(tree) => tree,
                None => slot.insert(self.tree_up_to(request, point, scope)?),
            };
            let method = self.choose_method(tree, request, point, scope)?;
            self.prepare(tree, request, point, scope, method)?;
            self.try_length(tree, request, point, scope, method)?;
        }
    }

    fn next_scope(&self, request: &Request<'_>) -> Scope {
        let Some(shard) = request.options.shard else { return Scope::Whole };
        let longest = request.longest();
        let progress = request.recorder.progress();
        // The work of the shard's part of a length, against that of the next whole length.
        let ratio = |length: usize| {
            let lead = length as i32 - progress.whole.length as i32;
            self.problem.space.turns.growth().powi(lead) / shard.count() as f64
        };
        if ratio(progress.part.length) < 1.0 || ratio(longest) < CHEAP_WHOLE_RATIO {
            Scope::Part
        } else {
            Scope::Whole
        }
    }

    pub(super) fn new_tree(&self, request: &Request<'_>, scope: Scope) -> Tree {
        let shard = request.options.shard.filter(|_| scope == Scope::Part);
        Tree::new(&self.problem.space, std::slice::from_ref(&self.start), shard, self.problem.tuning)
    }

    /// A tree as the lengths below the point's would have left it. Preparing for each in turn shows how its layers grow.
    fn tree_up_to(&mut self, request: &Request<'_>, point: ResumePoint, scope: Scope) -> Result<Tree, Stop> {
        let mut tree = self.new_tree(request, scope);
        for earlier in (point.length % self.length_step..point.length).step_by(self.length_step) {
            // No large filter is filled that a database is about to displace.
            if self.is_hard(&tree, request, earlier)
                && self.choose_method(&mut tree, request, point, scope)? == Method::Database
            {
                break;
            }
            self.prepare(&mut tree, request, ResumePoint::before(earlier), scope, Method::Sweeps)?;
        }
        Ok(tree)
    }

    /// Grows the pruning table and the tree for a length.
    fn prepare(
        &mut self,
        tree: &mut Tree,
        request: &Request<'_>,
        ResumePoint { length, cursor }: ResumePoint,
        scope: Scope,
        method: Method,
    ) -> Result<(), Stop> {
        let space = &self.problem.space;
        let do_all_shards_gain = tree.sphere.is_narrowed()
            && request.budget.cache().is_some()
            && length + COMMON_LENGTHS > request.longest();
        let runs = match request.options.shard {
            Some(shard) if do_all_shards_gain => shard.count(),
            _ => 1,
        };
        match self
            .table
            .databases
            .held_for(method)
            .map(|held| (held.rate, held.descent.database.least_left()))
        {
            None => self.grow_table(request, length, runs, |distance| tree.sweep_states(space, distance))?,
            Some((rate, left)) => {
                let swept_states = |distance| swept_survivors(rate, tree, space, length, left, distance);
                self.grow_table(request, length, 1, swept_states)?;
            }
        }
        let Some(mut distance) = self.table.distance_to_perimeter(length) else { return Ok(()) };
        // A cursor means something only in its own layer, and a tree cannot give up layers but by starting again.
        let depth = cursor.map(|cursor| cursor.depth).filter(|&depth| depth < distance);
        if let Some(held) = self.table.databases.held_for(method)
            && depth.is_none()
        {
            distance = held.unpruned_distance(length).min(distance);
        }
        if tree.sphere.depth() > depth.unwrap_or(distance - 1) {
            *tree = self.new_tree(request, scope);
        }
        let trees = if request.options.shard.is_some() { 2 } else { 1 };
        let tree_bytes = request.tree_bytes(self.table.databases.bytes());
        tree.prepare(space, distance, depth, tree_bytes / trees, request.budget)
    }

    fn try_length(
        &mut self,
        tree: &Tree,
        request: &Request<'_>,
        ResumePoint { length, cursor }: ResumePoint,
        scope: Scope,
        method: Method,
    ) -> Result<(), Stop> {
        let recorder = request.recorder;
        let space = &self.problem.space;
        let first = cursor.and_then(|cursor| tree.root_at(cursor)).unwrap_or(0);
        let left = 1.0 - first as f64 / tree.roots().max(1) as f64;
        let held = self.table.databases.held_for(method).filter(|_| length > self.table.radius());
        if let Some(held) = held {
            self.afford(
                left * tree.sweep_states(space, length) * held.rate.work / space.slowness(),
                request,
            )?;
        } else if let Some(distance) = self.table.distance_to_perimeter(length) {
            let slowness = if self.problem.target.is_exact() { 1.0 } else { OPEN_GOAL_SLOWNESS };
            self.afford(left * tree.sweep_states(space, distance) * SWEEP_WORK * slowness, request)?;
        }
        let watch = |done: usize| {
            recorder.progress().point(scope).cursor = tree.cursor_at(done);
            recorder.sync();
            if recorder.progress().is_settled() { Err(End::Satisfied) } else { Ok(()) }
        };
        let report = |turns: &[u16]| {
            recorder.found(space, turns, Vec::new());
            Err(End::Satisfied)
        };
        let meeting = self.meeting(request, length, 0);
        let ending = match held {
            None => meeting.find_any(tree, first, &watch, &report),
            Some(held) => {
                let (ending, tally) = meeting.find_any_pruned(held, tree, first, &watch, &report);
                let sequences = ending.is_ok().then(|| left * tree.sweep_states(space, length));
                self.table.databases.measure(tally, sequences, space);
                ending
            }
        };
        let mut progress = recorder.progress();
        if progress.is_settled() {
            return Ok(());
        }
        if let Err(End::Stopped(stop)) = ending {
            return Err(stop);
        }
        let next_length = length + self.length_step;
        // Until its tree is divided, a shard's part is the whole.
        let was_whole = !tree.sphere.is_narrowed() && length == progress.whole.length;
        if !was_whole {
            progress.advance(Scope::Part, next_length);
            return Ok(());
        }
        progress.advance(Scope::Whole, next_length);
        if tree.sphere.is_exhausted() {
            progress.impossible = Some("every position that this one leads to was searched".to_owned());
        } else if self.table.first_empty_distance().is_some_and(|empty| next_length >= empty) {
            progress.impossible = Some("every position that leads to the goal was searched".to_owned());
        }
        Ok(())
    }

    /// Announces a length, and sets up the search of it.
    pub(super) fn meeting<'m>(&'m self, request: &Request<'m>, length: usize, slack: usize) -> Meeting<'m> {
        if !request.options.is_anytime {
            request.budget.report(|| format!("trying {length} moves"));
        }
        Meeting::new(self.problem, self.table, request.budget, &self.start, length, slack)
    }
}

pub(super) fn check_length(length: usize, request: &Request<'_>) -> Result<(), Unsettled> {
    let limit = request.options.length_limit();
    if length > limit {
        return Err(Unsettled::LengthLimit(limit));
    }
    Ok(())
}
