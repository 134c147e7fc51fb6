//! The search of one position. It goes through the first phases by length, and can be paused and called again.

use std::convert::Infallible;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use deosil_base::Budget;
use parking_lot::Mutex;

use super::plan::Plan;
use super::starts::{Rank, View};
use super::walk::{Room, Shared, Sweep, Walk};
use crate::projection::MoveSet;
use crate::short::Stage;
use crate::short::job::Show;
use crate::short::words::Algebra;

/// The work of looking up all the moves from one state.
const NODE_WORK: f64 = 120.0;
/// Making a start counts as so many nodes.
const START_NODES: f64 = 4.0;
/// A rank is added once the search has taken this part of what making it does, as its next sweep takes far more.
/// With less, easy positions pay for starts that they never try. With more, longer first phases are tried while short
/// ones are left.
const RANK_DELAY: f64 = 0.1;
/// The most starts of a rank, for the sake of memory.
const MAX_STARTS: f64 = 20_000.0;
/// No longer solution is looked for. Tables tell no greater distances apart.
const MAX_LENGTH: usize = 200;
/// The second phases of a batch may take so many nodes, or one part in so many of all so far. More is spent on long
/// second phases where another first phase would do better, and less gives up on nearly all.
const LEAST_PATIENCE: u64 = 3000;
const PATIENCE_DIVISOR: u64 = 16;
/// A thread takes as many tasks at once as need about so many nodes, up to a limit. More pause later and share out less
/// evenly, and fewer leave batches unfilled.
const STRIDE_NODES: u64 = 3000;
const MAX_STRIDE: usize = 1024;
/// Until it has taken so many nodes, a search stays on one thread. Waking the others takes longer than most need.
const LONE_NODES: u64 = 30_000;
/// An attempt finishes the tasks that it has begun, unless that takes so many times its work.
const MAX_OVERRUN: u64 = 2;

pub(super) struct Search {
    views: Vec<View>,
    /// By the number of pre-moves.
    ranks: Vec<(Rank, Cursor)>,
    /// Only solutions that are shorter than this are of interest.
    beat: usize,
    nodes: u64,
}

/// All shorter first phases of a rank are tried, and of this `length` those of the earlier tasks.
#[derive(Clone, Copy)]
struct Cursor {
    length: usize,
    task: usize,
    /// The tasks for each root: one, or one for each opening turn.
    parts: usize,
    /// How many a thread takes at once.
    stride: usize,
}

/// How far one attempt goes on with a search.
#[derive(Clone, Copy)]
pub(super) struct Stint<'a> {
    /// For each thread.
    pub(super) work: f64,
    /// A solution of at most this length ends it.
    pub(super) enough: usize,
    pub(super) show: &'a Show<'a>,
    pub(super) budget: &'a Budget,
}

/// What an attempt came to.
pub(super) struct Outcome {
    /// A solution that is better than those of all earlier attempts.
    pub(super) solution: Option<Vec<Stage>>,
    /// The work that went into each phase.
    pub(super) work: [f64; 2],
}

impl Search {
    /// A search for solutions of at most `longest` turns.
    pub(super) fn new(views: Vec<View>, longest: Option<usize>) -> Self {
        let beat = longest.map_or(MAX_LENGTH, |longest| longest.min(MAX_LENGTH)) + 1;
        Self { views, ranks: Vec::new(), beat, nodes: 0 }
    }

    /// Goes on until the work is spent, the budget ends or a solution is short enough.
    pub(super) fn run(
        &mut self,
        plan: &Plan,
        algebra: &Algebra,
        Stint { work, enough, show, budget }: Stint<'_>,
        room: &mut Room,
    ) -> Outcome {
        let allowed = (work * budget.threads() as f64 / NODE_WORK) as u64;
        let shared = Shared {
            plan,
            algebra,
            views: &self.views,
            show,
            budget,
            beat: AtomicUsize::new(self.beat),
            enough,
            best: Mutex::new(None),
            nodes: [0, 0].map(AtomicU64::new),
            most_nodes: allowed.saturating_mul(MAX_OVERRUN),
        };
        while shared.all_nodes() < allowed && !shared.has_enough() && budget.check().is_ok() {
            let nodes = self.nodes + shared.all_nodes();
            if is_rank_due(plan, self.views.len(), self.ranks.len(), nodes) {
                let rank = Rank::new(plan, algebra, &self.views, self.ranks.len());
                let length = rank.roots.iter().map(|root| root.bound).min().unwrap_or(usize::from(u8::MAX));
                self.ranks.push((rank, Cursor { length, task: 0, parts: 1, stride: MAX_STRIDE }));
            }
            let ranks = self.ranks.iter_mut().enumerate();
            let next = ranks.min_by_key(|(premoves, (_, cursor))| premoves + cursor.length);
            let Some((premoves, (rank, cursor))) =
                next.filter(|(premoves, (_, cursor))| premoves + cursor.length < shared.beat.load(Relaxed))
            else {
                break;
            };
            let is_lone = nodes < LONE_NODES;
            let pause = if is_lone { allowed.min(LONE_NODES - self.nodes) } else { allowed };
            let patience = LEAST_PATIENCE.max(nodes / PATIENCE_DIVISOR);
            let sweep = Sweep { shared: &shared, rank, premoves, length: cursor.length, patience };
            cursor.advance(sweep, pause, is_lone.then_some(&mut *room));
        }
        self.nodes += shared.all_nodes();
        self.beat = shared.beat.into_inner();
        let work = shared.nodes.map(|nodes| nodes.into_inner() as f64 * NODE_WORK);
        Outcome { solution: shared.best.into_inner(), work }
    }
}

/// Whether a search that has taken so many `nodes` should add the starts with so many `premoves`.
fn is_rank_due(plan: &Plan, views: usize, premoves: usize, nodes: u64) -> bool {
    let starts = views as f64 * (plan.turns.len().max(2) as f64).powi(premoves as i32) / 2.0;
    let has_paid = starts * START_NODES * RANK_DELAY <= nodes as f64;
    premoves == 0 || plan.is_permutation && starts <= MAX_STARTS && has_paid
}

impl Cursor {
    /// Goes on through a sweep until it ends, or the attempt has taken `pause` nodes. With a `room` it stays on this
    /// thread.
    fn advance(&mut self, sweep: Sweep<'_>, pause: u64, room: Option<&mut Room>) {
        let Sweep { shared, rank, premoves, length, .. } = sweep;
        let parts = self.parts;
        let tasks = rank.roots.len() * parts;
        let (next_task, stride) = (AtomicUsize::new(self.task), AtomicUsize::new(self.stride));
        let root = |task: usize| (task / parts, if parts > 1 { 1 << (task % parts) } else { MoveSet::MAX });
        let drain = |room: &mut Room| {
            let mut walk = Walk::new(sweep, room);
            while shared.all_nodes() < pause && premoves + length < shared.beat.load(Relaxed) {
                let (count, before) = (stride.load(Relaxed), walk.nodes());
                let first = next_task.fetch_add(count, Relaxed);
                if first >= tasks || walk.run((first..tasks.min(first + count)).map(root)).is_break() {
                    break;
                }
                let fitting =
                    (count.min(tasks - first) as u64 * STRIDE_NODES) / (walk.nodes() - before).max(1);
                stride.store((fitting as usize).clamp(1, MAX_STRIDE), Relaxed);
            }
        };
        match room {
            Some(room) => drain(room),
            None => {
                let Ok(()) = shared.budget.on_every_thread(|| {
                    drain(&mut Room::default());
                    Ok::<(), Infallible>(())
                });
            }
        }
        let (task, stride) = (next_task.into_inner(), stride.into_inner());
        // Each root will take about as many times as long as there are turns.
        let turns = shared.plan.turns.len();
        *self = if task < tasks {
            Self { length, task, parts, stride }
        } else if parts == 1 && stride < turns && length > 0 {
            Self { length: length + 1, task: 0, parts: turns, stride }
        } else {
            Self { length: length + 1, task: 0, parts, stride: stride.div_ceil(turns) }
        };
    }
}
