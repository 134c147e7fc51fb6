//! The search of one position. It goes through the first phases by length, and can be paused and called again.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use deosil_base::Budget;
use parking_lot::Mutex;

use super::plan::Plan;
use super::starts::{Tier, View};
use super::walk::{Shared, Walk};
use crate::projection::MoveSet;
use crate::short::Stage;
use crate::short::words::Algebra;

/// The work of looking up all the moves from one state.
pub(super) const NODE_WORK: f64 = 70.0;
/// Making a start counts as so many nodes.
const START_NODES: f64 = 4.0;
/// A tier is added once the search has taken so many times what making it does. With less, easy positions pay for
/// starts that they never try. With more, longer first phases are tried while short ones are left.
const TIER_DELAY: f64 = 1.0;
/// The most starts of a tier, for the sake of memory.
const MAX_STARTS: f64 = 50_000.0;
/// No longer solution is looked for. Tables tell no greater distances apart.
const MAX_LENGTH: usize = 200;
/// A second phase may take so many nodes, or one part in so many of all so far. More is spent on long second phases
/// where another first phase would do better, and less gives up on nearly all.
const LEAST_PATIENCE: u64 = 2000;
const PATIENCE_DIVISOR: u64 = 16;
/// With fewer roots, each opening turn makes a task of its own, so that tasks stay short.
const FEW_ROOTS: usize = 200;
/// Until it has taken so many nodes, a search stays on one thread. Waking the others takes longer than most need.
const LONE_NODES: u64 = 30_000;
/// An attempt finishes the tasks that it has begun, unless that takes so many times its work.
const MAX_OVERRUN: u64 = 4;

pub(super) struct Search {
    views: Vec<View>,
    /// By the number of pre-moves.
    tiers: Vec<(Tier, Cursor)>,
    /// Only solutions that are shorter than this are of interest.
    beat: usize,
    nodes: u64,
}

/// All shorter first phases of a tier are tried, and of this `length` those of the earlier tasks.
#[derive(Clone, Copy)]
struct Cursor {
    length: usize,
    task: usize,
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
        Self { views, tiers: Vec::new(), beat, nodes: 0 }
    }

    /// Goes on for about so much `work` on each thread, or until the budget ends or a solution is short `enough`.
    pub(super) fn run(
        &mut self,
        plan: &Plan,
        algebra: &Algebra,
        work: f64,
        enough: usize,
        budget: &Budget,
    ) -> Outcome {
        let allowed = (work * budget.threads() as f64 / NODE_WORK) as u64;
        let shared = Shared {
            plan,
            algebra,
            views: &self.views,
            budget,
            beat: AtomicUsize::new(self.beat),
            enough,
            best: Mutex::new(None),
            nodes: [0, 0].map(AtomicU64::new),
            most_nodes: allowed.saturating_mul(MAX_OVERRUN),
        };
        while shared.all_nodes() < allowed && !shared.has_enough() && budget.check().is_ok() {
            let nodes = self.nodes + shared.all_nodes();
            if is_tier_due(plan, self.views.len(), self.tiers.len(), nodes) {
                let tier = Tier::new(plan, algebra, &self.views, self.tiers.len());
                let length = tier.roots.iter().map(|root| root.bound).min().unwrap_or(usize::from(u8::MAX));
                self.tiers.push((tier, Cursor { length, task: 0 }));
            }
            let tiers = self.tiers.iter_mut().enumerate();
            let next = tiers.min_by_key(|(premoves, (_, cursor))| premoves + cursor.length);
            let Some((premoves, (tier, cursor))) =
                next.filter(|(premoves, (_, cursor))| premoves + cursor.length < shared.beat.load(Relaxed))
            else {
                break;
            };
            let is_lone = nodes < LONE_NODES;
            let pause = if is_lone { allowed.min(LONE_NODES - self.nodes) } else { allowed };
            let patience = LEAST_PATIENCE.max(nodes / PATIENCE_DIVISOR);
            *cursor = Sweep { shared: &shared, tier, premoves, patience, pause }.run(*cursor, is_lone);
        }
        self.nodes += shared.all_nodes();
        self.beat = shared.beat.into_inner();
        let work = shared.nodes.map(|nodes| nodes.into_inner() as f64 * NODE_WORK);
        Outcome { solution: shared.best.into_inner(), work }
    }
}

/// Whether a search that has taken so many `nodes` should add the starts with so many `premoves`.
fn is_tier_due(plan: &Plan, views: usize, premoves: usize, nodes: u64) -> bool {
    let starts = views as f64 * (plan.turns.len().max(2) as f64).powi(premoves as i32) / 2.0;
    let has_paid = starts * START_NODES * TIER_DELAY <= nodes as f64;
    premoves == 0 || plan.is_permutation && starts <= MAX_STARTS && has_paid
}

/// The first phases of one tier and one length.
struct Sweep<'a> {
    shared: &'a Shared<'a>,
    tier: &'a Tier,
    premoves: usize,
    patience: u64,
    /// No task is begun once the attempt has taken so many nodes.
    pause: u64,
}

impl Sweep<'_> {
    /// Gives the cursor from which to go on.
    fn run(&self, Cursor { length, task }: Cursor, is_lone: bool) -> Cursor {
        let Self { shared, tier, .. } = *self;
        let is_split = tier.roots.len() < FEW_ROOTS && length > 0;
        let parts = if is_split { shared.plan.turns.len() } else { 1 };
        let next_task = AtomicUsize::new(task);
        let drain = || {
            let mut walk = Walk::new(shared, self.premoves, self.patience);
            while shared.all_nodes() < self.pause && self.premoves + length < shared.beat.load(Relaxed) {
                let task = next_task.fetch_add(1, Relaxed);
                let Some(root) = tier.roots.get(task / parts) else { break };
                let openers = if is_split { 1 << (task % parts) } else { MoveSet::MAX };
                let starts = &tier.starts[root.starts.clone()];
                if root.bound <= length && walk.run(starts, root.values, openers, length).is_break() {
                    break;
                }
            }
            Ok::<(), std::convert::Infallible>(())
        };
        let Ok(()) = if is_lone { drain() } else { shared.budget.on_every_thread(drain) };
        match next_task.into_inner() {
            task if task < tier.roots.len() * parts => Cursor { length, task },
            _ => Cursor { length: length + 1, task: 0 },
        }
    }
}
