//! Finds the solutions of one exact length: sweep to the rim of the ball, then descend through its filters.

use std::sync::atomic::{AtomicBool, Ordering};

use deosil_base::{Budget, Stop};

use super::ball::Ball;
use super::queue::{Watch, share_out};
use super::side::{MOST_WORK_A_ROOT, Side};
use super::sweep::{Scratch, Sweep};
use crate::compile::Context;
use crate::model::State;
use crate::space::Space;
use crate::sphere::Sphere;
use crate::tables::hash;

/// How a solved state is told.
pub(super) enum Target {
    /// In rising order.
    Exact(Vec<Vec<u8>>),
    /// A state may differ from one of these in so many slots.
    Open(Vec<State>, usize),
    /// The same for one goal that has the start's pieces and no twists, which is quicker to test.
    Near(Vec<u8>, usize),
}

impl Target {
    #[inline]
    pub(super) fn holds(&self, space: &Space, state: &[u8]) -> bool {
        match self {
            Self::Exact(goals) => goals.binary_search_by(|goal| goal[..].cmp(state)).is_ok(),
            Self::Near(goal, wildcards) => {
                goal.iter().zip(state).map(|(a, b)| u32::from(a != b)).sum::<u32>() as usize <= *wildcards
            }
            Self::Open(patterns, wildcards) => {
                let state = space.decode(state);
                patterns.iter().any(|pattern| state.misses(pattern) <= *wildcards)
            }
        }
    }
}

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

pub(super) struct Meeting<'a> {
    pub(super) space: &'a Space,
    pub(super) ball: &'a Ball,
    pub(super) target: &'a Target,
    pub(super) budget: &'a Budget,
    pub(super) start: &'a [u8],
    pub(super) length: usize,
    /// How much shorter than `length` the shortest solution is. States on the way can be that much nearer.
    pub(super) slack: usize,
    /// Tells the other threads that one has ended the meeting.
    pub(super) is_over: AtomicBool,
}

/// The first turns of some sequences, and where they lead.
pub(super) struct Prefix {
    pub(super) turns: Vec<u16>,
    state: Vec<u8>,
    context: Context,
}

/// A list of fewer sequences is not worth sharing out.
const LEAST_PREFIX_WORK: f64 = if cfg!(test) { 10.0 } else { 1e4 };

/// One thread's buffers for each distance from the goal.
type Descent = Vec<(Vec<u8>, Vec<u64>)>;

impl Meeting<'_> {
    /// Reports a solution if one passes a root from `first` on, and perhaps more. It may miss solutions if there are
    /// shorter ones than `length`.
    pub(super) fn find_any(
        &self,
        side: &Side,
        first: usize,
        watch: &Watch<'_, End>,
        report: &Report<'_>,
    ) -> Result<(), End> {
        let Some(distance) = self.sweep_length() else { return self.descend_from_start(report) };
        let sweep = Sweep::new(self.space, distance - side.sphere.depth());
        let watch = |done| watch(done).inspect_err(|_| self.is_over.store(true, Ordering::Relaxed));
        side.each_root(self.space, distance, &first.into(), self.budget, &watch, |root, context, scratch| {
            self.sweep(&sweep, root, context, scratch, &|path| {
                self.lift(&side.sphere, root, path).map_or(Ok(()), |path| report(&path))
            })
        })
    }

    /// The beginnings of the canonical sequences, in order: of length `depth` if that can be, or else enough to
    /// share out.
    pub(super) fn prefixes(&self, depth: Option<usize>) -> Vec<Prefix> {
        let (turns, distance) = (&self.space.turns, self.sweep_length().unwrap_or(0));
        let mut prefixes =
            vec![Prefix { turns: Vec::new(), state: self.start.to_vec(), context: Context::START }];
        for rest in (2..=distance).rev() {
            let work = turns.sequences(rest) * self.space.slowness();
            let is_wanted =
                prefixes.len() < 256 && turns.sequences(rest) > LEAST_PREFIX_WORK || work > MOST_WORK_A_ROOT;
            if !depth.map_or(is_wanted, |depth| distance - rest < depth)
                || prefixes.len() * turns.len() * (self.start.len() + 100) > 16 << 20
            {
                break;
            }
            let mut longer = Vec::new();
            for Prefix { turns: path, state, context } in &prefixes {
                let allowed = turns.following(*context).filter(|&(turn, _)| self.space.allows(state, turn));
                longer.extend(allowed.map(|(turn, context)| Prefix {
                    turns: [path, &[turn as u16][..]].concat(),
                    state: self.space.after(state, turn),
                    context,
                }));
            }
            prefixes = longer;
        }
        prefixes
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
        let report = |number, path: &[u16]| if self.is_plain(path) { report(number, path) } else { Ok(()) };
        let Some(distance) = self.sweep_length() else {
            return self.descend_from_start(&|path| report(0, path));
        };
        let sweep =
            Sweep::new(self.space, distance - prefixes.first().map_or(0, |prefix| prefix.turns.len()));
        let work = self.space.turns.sequences(distance);
        share_out(prefixes.len(), work, &first.into(), self.budget, watch, |number, _, scratch| {
            let Prefix { turns, state, context } = &prefixes[number];
            self.sweep(&sweep, state, *context, scratch, &|path| report(number, &[turns, path].concat()))
        })
    }

    fn sweep_length(&self) -> Option<usize> {
        self.length.checked_sub(self.ball.radius()).filter(|&length| length > 0)
    }

    pub(super) fn descend_from_start(&self, report: &Report<'_>) -> Result<(), End> {
        if !self.may_lie_at(hash(&self.space.key(self.start)), self.length) {
            return Ok(());
        }
        let mut descent = vec![Default::default(); self.length];
        self.descend(self.start, Context::START, &mut Vec::new(), &mut descent, report)
    }

    fn sweep(
        &self,
        sweep: &Sweep<'_>,
        root: &[u8],
        context: Context,
        scratch: &mut Scratch,
        report: &Report<'_>,
    ) -> Result<(), End> {
        let radius = self.ball.radius();
        let rim = &self.ball.filters[radius];
        let is_rim_enough = self.slack == 0 && matches!(self.target, Target::Exact(_));
        let (mut state, mut path, mut descent, mut swept) = (Vec::new(), Vec::new(), Descent::new(), 0);
        let result = sweep.run(root, context, rim, scratch, &mut |batch| {
            swept += 1 + batch.hashes.len() * self.start.len();
            if swept > 1 << 18 {
                swept = 0;
                self.budget.check()?;
            }
            if self.is_over.load(Ordering::Relaxed) {
                return Err(End::Satisfied);
            }
            let rim = rim.view();
            for (nth, &hash) in batch.hashes.iter().enumerate() {
                if if is_rim_enough { rim.may_hold(hash) } else { self.may_lie_at(hash, radius) } {
                    state.clear();
                    path.clear();
                    path.extend(batch.path.iter().chain(sweep.follow(&batch, nth, &mut state)));
                    descent.resize(radius, Default::default());
                    self.descend(
                        &state,
                        Context::after_any(path[path.len() - 1]),
                        &mut path,
                        &mut descent,
                        report,
                    )?;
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
        !matches!(self.target, Target::Exact(_))
            || self.ball.filters[left.saturating_sub(self.slack)..=left]
                .iter()
                .any(|filter| filter.view().may_hold(hash))
    }

    /// Reports `path` with each way on to a goal in as many turns as `descent` is long.
    fn descend(
        &self,
        state: &[u8],
        context: Context,
        path: &mut Vec<u16>,
        descent: &mut [(Vec<u8>, Vec<u64>)],
        report: &Report<'_>,
    ) -> Result<(), End> {
        let Some(((child, hashes), deeper)) = descent.split_last_mut() else {
            return if self.is_goal(state) {
                self.budget.check().map_err(End::from).and_then(|()| report(path))
            } else {
                Ok(())
            };
        };
        // Dead ends are short, unless slack lets the descent wander.
        if self.slack > 0 && deeper.len() > 1 {
            self.budget.check()?;
        }
        let Space { kernel, shuffles, turns, .. } = self.space;
        hashes.clear();
        kernel.hashes(state, shuffles, 0..turns.len(), &self.ball.filters[deeper.len()], hashes);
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

    /// Whether `path` is canonical, and meets a goal only at its ends.
    fn is_plain(&self, path: &[u16]) -> bool {
        let mut walk = path.iter().enumerate();
        let step = |(state, context): (Vec<u8>, Context), (at, &turn): (usize, &u16)| {
            let context =
                self.space.turns.next(context, turn.into()).filter(|_| at == 0 || !self.is_goal(&state))?;
            Some((self.space.after(&state, turn.into()), context))
        };
        walk.try_fold((self.start.to_vec(), Context::START), step).is_some()
    }

    /// A stored root may be a symmetric image of what the start leads to. So the solution is first written
    /// as the keys that it passes, and those are then followed from the real start.
    fn lift(&self, sphere: &Sphere, root: &[u8], path: &[u16]) -> Option<Vec<u16>> {
        let space = self.space;
        let turn_to = |state: &[u8], is_wanted: &dyn Fn(&[u8]) -> bool| {
            let children = (0..space.turns.len())
                .filter(|&turn| space.allows(state, turn))
                .map(|turn| (turn, space.after(state, turn)));
            children.into_iter().find(|(_, child)| is_wanted(&space.key(child)))
        };
        let (mut keys, mut state) = (Vec::new(), root.to_vec());
        for depth in (0..sphere.depth()).rev() {
            keys.push(space.key(&state));
            state = turn_to(&state, &|key| sphere.depth_of(key) == Some(depth))?.1;
        }
        keys.reverse();
        path.iter().fold(root.to_vec(), |state, &turn| {
            let state = space.after(&state, turn.into());
            keys.push(space.key(&state));
            state
        });
        let (mut turns, mut state) = (Vec::new(), self.start.to_vec());
        for wanted in &keys {
            let (turn, child) = turn_to(&state, &|key| key == wanted)?;
            turns.push(turn as u16);
            state = child;
        }
        self.is_goal(&state).then_some(turns)
    }
}
