//! Finds the solutions of one exact length: sweep to the perimeter, then descend through the pruning table's filters.

use std::sync::atomic::{AtomicBool, Ordering};

use deosil_base::{Budget, Stop};

use super::problem::Problem;
use super::pruning_table::PruningTable;
use super::queue::{Queue, Watch};
use super::sweep::{Scratch, Sweep};
use super::target::Target;
use super::tree::{MOST_STATES_A_ROOT, Tree};
use crate::compile::Context;
use crate::space::Space;
use crate::sphere::Sphere;
use crate::tables::hash;
use crate::tuning::Tuning;

/// Prefixes enough to keep the threads busy. More would only shorten their sweeps.
const ENOUGH_PREFIXES: usize = 256;
/// The most that a list's prefixes may take, outside the memory budget. With less, a long list has coarser checkpoints.
const MOST_PREFIX_BYTES: usize = 16 << 20;
/// About what a prefix takes beside its state.
const PREFIX_OVERHEAD_BYTES: usize = 100;
/// A sweep looks at the clock after states of so many bytes. More often costs time, and less often stops it later.
const BYTES_BETWEEN_CHECKS: usize = 1 << 18;

/// Why a meeting ends before it has tried everything.
pub(super) enum End {
    Stopped(Stop),
    /// The caller wants no more solutions.
    Satisfied,
}

impl From<Stop> for End {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Takes a solution as turns from the start.
pub(super) type Report<'a> = dyn Fn(&[u16]) -> Result<(), End> + Sync + 'a;

/// One iteration of the deepening, in which the sequences from the start meet the table around the goals.
pub(super) struct Meeting<'a> {
    pub(super) space: &'a Space,
    pub(super) table: &'a PruningTable,
    target: &'a Target,
    tuning: &'a Tuning,
    budget: &'a Budget,
    start: &'a [u8],
    pub(super) length: usize,
    /// How much shorter than `length` the shortest solution is. States on the way can be that much nearer.
    slack: usize,
    /// Tells the other threads that one has ended the meeting.
    is_over: AtomicBool,
}

/// The first turns of some sequences, and where they lead.
pub(super) struct Prefix {
    pub(super) turns: Vec<u16>,
    state: Vec<u8>,
    context: Context,
}

/// One thread's buffers for one turn of a descent.
#[derive(Clone, Default)]
struct Frame {
    child: Vec<u8>,
    hashes: Vec<u64>,
}

impl<'a> Meeting<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        table: &'a PruningTable,
        budget: &'a Budget,
        start: &'a [u8],
        length: usize,
        slack: usize,
    ) -> Self {
        let Problem { space, target, tuning, .. } = problem;
        Self { space, table, target, tuning, budget, start, length, slack, is_over: AtomicBool::new(false) }
    }

    /// Reports a solution if one passes a root from `first` on, and perhaps more. It may miss solutions if there are
    /// shorter ones than `length`.
    pub(super) fn find_any(
        &self,
        tree: &Tree,
        first: usize,
        watch: &Watch<'_, End>,
        report: &Report<'_>,
    ) -> Result<(), End> {
        let Some(distance) = self.table.distance_to_perimeter(self.length) else {
            return self.descend_from_start(report);
        };
        let sweep = Sweep::new(self.space, distance - tree.sphere.depth());
        self.each_root(tree, distance, first, watch, report, |root, context, scratch, report| {
            self.sweep(&sweep, root, context, scratch, report)
        })
    }

    /// Calls `search` with each root from `first` on, and a report that takes solutions of that root. The work of all
    /// is about that of a sweep out to `distance`.
    pub(super) fn each_root(
        &self,
        tree: &Tree,
        distance: usize,
        first: usize,
        watch: &Watch<'_, End>,
        report: &Report<'_>,
        search: impl Fn(&[u8], Context, &mut Scratch, &Report<'_>) -> Result<(), End> + Sync,
    ) -> Result<(), End> {
        let ends_all =
            |result: Result<(), End>| result.inspect_err(|_| self.is_over.store(true, Ordering::Relaxed));
        let watch = |done| ends_all(watch(done));
        tree.each_root(self.space, distance, &first.into(), self.budget, &watch, |root, context, scratch| {
            search(root, context, scratch, &|path| match self.lift(&tree.sphere, root, path) {
                Some(solution) => ends_all(report(&solution)),
                None => Ok(()),
            })
        })
    }

    /// Fails if the budget has ended, or another thread has ended the meeting.
    pub(super) fn check(&self) -> Result<(), End> {
        self.budget.check()?;
        if self.is_over.load(Ordering::Relaxed) { Err(End::Satisfied) } else { Ok(()) }
    }

    /// The beginnings of the canonical sequences, in order: of length `depth` if that can be, or else enough for the
    /// threads and for a checkpoint.
    pub(super) fn prefixes(&self, depth: Option<usize>) -> Vec<Prefix> {
        let turns = &self.space.turns;
        let distance = self.table.distance_to_perimeter(self.length).unwrap_or(0);
        let mut prefixes =
            vec![Prefix { turns: Vec::new(), state: self.start.to_vec(), context: Context::START }];
        for rest in (2..=distance).rev() {
            let is_wanted = match depth {
                Some(depth) => distance - rest < depth,
                None => self.is_worth_splitting(prefixes.len(), turns.sequences(rest)),
            };
            let bytes =
                (prefixes.len() * turns.len()).saturating_mul(self.start.len() + PREFIX_OVERHEAD_BYTES);
            if !is_wanted || bytes > MOST_PREFIX_BYTES {
                break;
            }
            prefixes = self.extended(&prefixes);
        }
        prefixes
    }

    /// Whether so many prefixes, which each start so many sequences, should be one turn longer.
    fn is_worth_splitting(&self, prefixes: usize, sequences: f64) -> bool {
        let are_too_few = prefixes < ENOUGH_PREFIXES && sequences > self.tuning.least_prefix_work;
        are_too_few || sequences * self.space.slowness() > MOST_STATES_A_ROOT
    }

    fn extended(&self, prefixes: &[Prefix]) -> Vec<Prefix> {
        let mut longer = Vec::new();
        for prefix in prefixes {
            for (turn, context) in self.space.turns.following(prefix.context) {
                if self.space.allows(&prefix.state, turn) {
                    let turns = [&prefix.turns[..], &[turn as u16]].concat();
                    longer.push(Prefix { turns, state: self.space.after(&prefix.state, turn), context });
                }
            }
        }
        longer
    }

    /// Reports each canonical solution that does not pass through a goal on its way, with the number of its prefix.
    /// It leaves out the prefixes before `first`.
    pub(super) fn find_all(
        &self,
        prefixes: &[Prefix],
        first: usize,
        watch: &Watch<'_, End>,
        report: impl Fn(usize, &[u16]) -> Result<(), End> + Sync,
    ) -> Result<(), End> {
        let report = |number, path: &[u16]| if self.is_listed(path) { report(number, path) } else { Ok(()) };
        let Some(distance) = self.table.distance_to_perimeter(self.length) else {
            return self.descend_from_start(&|path| report(0, path));
        };
        let depth = prefixes.first().map_or(0, |prefix| prefix.turns.len());
        let sweep = Sweep::new(self.space, distance - depth);
        let queue = Queue {
            tasks: prefixes.len(),
            states: self.space.turns.sequences(distance),
            next: &first.into(),
        };
        queue.run(self.tuning, self.budget, watch, |number, _, scratch| {
            let Prefix { turns, state, context } = &prefixes[number];
            self.sweep(&sweep, state, *context, scratch, &|path| report(number, &[turns, path].concat()))
        })
    }

    pub(super) fn descend_from_start(&self, report: &Report<'_>) -> Result<(), End> {
        self.descend_from(self.start, self.length, report)
    }

    /// Reports the ways to a goal in just so many turns, which are no more than the table's radius.
    pub(super) fn descend_from(&self, state: &[u8], left: usize, report: &Report<'_>) -> Result<(), End> {
        if !self.may_lie_at(hash(&self.space.key(state)), left) {
            return Ok(());
        }
        let mut frames = vec![Frame::default(); left];
        self.descend(state, Context::START, &mut Vec::new(), &mut frames, report)
    }

    /// Sweeps from one root, and descends from each state that the perimeter may hold.
    pub(super) fn sweep(
        &self,
        sweep: &Sweep<'_>,
        root: &[u8],
        context: Context,
        scratch: &mut Scratch,
        report: &Report<'_>,
    ) -> Result<(), End> {
        let radius = self.table.radius();
        let perimeter = self.table.perimeter();
        let is_perimeter_enough = self.slack == 0 && self.target.is_exact();
        let mut state = Vec::new();
        let mut path = Vec::new();
        let mut frames = Vec::new();
        let mut unchecked_bytes = 0;
        let result = sweep.run(root, context, perimeter, scratch, &mut |batch| {
            unchecked_bytes += 1 + batch.hashes.len() * self.start.len();
            if unchecked_bytes > BYTES_BETWEEN_CHECKS {
                unchecked_bytes = 0;
                self.budget.check()?;
            }
            if self.is_over.load(Ordering::Relaxed) {
                return Err(End::Satisfied);
            }
            let perimeter = perimeter.view();
            for (nth, &hash) in batch.hashes.iter().enumerate() {
                let is_hit = if is_perimeter_enough {
                    perimeter.may_hold(hash)
                } else {
                    self.may_lie_at(hash, radius)
                };
                if is_hit {
                    state.clear();
                    let tail = sweep.follow(&batch, nth, &mut state);
                    path.clear();
                    path.extend(batch.path.iter().chain(tail));
                    frames.resize(radius, Frame::default());
                    let context = Context::after_any(path[path.len() - 1]);
                    self.descend(&state, context, &mut path, &mut frames, report)?;
                }
            }
            Ok(())
        });
        if matches!(result, Err(End::Satisfied)) {
            self.is_over.store(true, Ordering::Relaxed);
        }
        result
    }

    /// Whether a solution of `length` could pass this state with `left` turns to go.
    fn may_lie_at(&self, hash: u64, left: usize) -> bool {
        if !self.target.is_exact() {
            return true;
        }
        let filters = &self.table.filters[left.saturating_sub(self.slack)..=left];
        filters.iter().any(|filter| filter.view().may_hold(hash))
    }

    /// Reports `path` with each way on to a goal in as many turns as there are `frames`.
    fn descend(
        &self,
        state: &[u8],
        context: Context,
        path: &mut Vec<u16>,
        frames: &mut [Frame],
        report: &Report<'_>,
    ) -> Result<(), End> {
        let Some((Frame { child, hashes }, deeper)) = frames.split_last_mut() else {
            if !self.is_goal(state) {
                return Ok(());
            }
            self.budget.check()?;
            return report(path);
        };
        // Dead ends are short, unless slack lets the descent wander.
        if self.slack > 0 && deeper.len() > 1 {
            self.budget.check()?;
        }
        let Space { kernel, shuffles, turns, .. } = self.space;
        hashes.clear();
        kernel.hashes(state, shuffles, 0..turns.len(), &self.table.filters[deeper.len()], hashes);
        for (turn, context) in turns.following(context) {
            if self.may_lie_at(hashes[turn], deeper.len()) && self.space.allows(state, turn) {
                child.clear();
                kernel.children(state, shuffles, turn..turn + 1, child);
                path.push(turn as u16);
                self.descend(child, context, path, deeper, report)?;
                path.pop();
            }
        }
        Ok(())
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        self.target.holds(self.space, state)
    }

    /// Whether `path` belongs in a list: it is canonical, and meets a goal only at its ends.
    fn is_listed(&self, path: &[u16]) -> bool {
        let mut state = self.start.to_vec();
        let mut context = Context::START;
        for (at, &turn) in path.iter().enumerate() {
            let Some(next) = self.space.turns.next(context, turn.into()) else { return false };
            if at > 0 && self.is_goal(&state) {
                return false;
            }
            context = next;
            state = self.space.after(&state, turn.into());
        }
        true
    }

    /// A stored root may be a symmetric image of what the start leads to. So the solution is first written
    /// as the keys that it passes, and those are then followed from the real start.
    fn lift(&self, sphere: &Sphere, root: &[u8], path: &[u16]) -> Option<Vec<u16>> {
        let space = self.space;
        // Back from the root through the stored layers.
        let mut keys = Vec::new();
        let mut state = root.to_vec();
        for depth in (0..sphere.depth()).rev() {
            keys.push(space.key(&state));
            let (_, parent) = self.turn_to(&state, |key| sphere.depth_of(key) == Some(depth))?;
            state = parent;
        }
        keys.reverse();

        // On from the root to the goal.
        let mut state = root.to_vec();
        for &turn in path {
            state = space.after(&state, turn.into());
            keys.push(space.key(&state));
        }

        let mut turns = Vec::new();
        let mut state = self.start.to_vec();
        for wanted in &keys {
            let (turn, child) = self.turn_to(&state, |key| key == wanted)?;
            turns.push(turn);
            state = child;
        }
        self.is_goal(&state).then_some(turns)
    }

    /// The first turn from `state` to a wanted key, and the state that it makes.
    fn turn_to(&self, state: &[u8], is_wanted: impl Fn(&[u8]) -> bool) -> Option<(u16, Vec<u8>)> {
        for turn in 0..self.space.turns.len() {
            if self.space.allows(state, turn) {
                let child = self.space.after(state, turn);
                if is_wanted(&self.space.key(&child)) {
                    return Some((turn as u16, child));
                }
            }
        }
        None
    }
}
