//! One thread's depth-first search: first phases of one length, and a second phase after each.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use deosil_base::Budget;
use parking_lot::Mutex;

use super::phase::Phase;
use super::plan::Plan;
use super::starts::{Start, View};
use crate::projection::{GOAL, MoveSet, Values, members};
use crate::short::Stage;
use crate::short::words::Algebra;

/// Nodes between looks at the clock and the other threads. More would be slow to stop.
const STRIDE: u64 = 2048;
/// Going from the first phase to the second counts as so many of the second's nodes.
const HANDOVER_NODES: u64 = 2;

/// What the threads of one attempt share.
pub(super) struct Shared<'a> {
    pub(super) plan: &'a Plan,
    pub(super) algebra: &'a Algebra,
    pub(super) views: &'a [View],
    pub(super) budget: &'a Budget,
    /// Only solutions that are shorter than this are of interest.
    pub(super) beat: AtomicUsize,
    /// One of at most this length ends the attempt.
    pub(super) enough: usize,
    pub(super) best: Mutex<Option<Vec<Stage>>>,
    /// The nodes of each phase.
    pub(super) nodes: [AtomicU64; 2],
    /// After so many in all, even a task that is not finished is given up.
    pub(super) most_nodes: u64,
}

impl Shared<'_> {
    pub(super) fn all_nodes(&self) -> u64 {
        self.nodes.iter().map(|nodes| nodes.load(Relaxed)).sum()
    }

    pub(super) fn has_enough(&self) -> bool {
        self.beat.load(Relaxed) <= self.enough && self.best.lock().is_some()
    }
}

pub(super) struct Walk<'a> {
    shared: &'a Shared<'a>,
    /// The starts that the first phase serves, and their number of pre-moves.
    starts: &'a [Start],
    premoves: usize,
    /// A second phase is not tried any longer once it has taken so many nodes.
    patience: u64,
    /// The moves of each phase so far. Those of the second are noted on the way back, and so in reverse.
    moves: [Vec<u8>; 2],
    nodes: [u64; 2],
    /// Those that are added to the shared counts.
    counted: [u64; 2],
    /// Room for the first phase's permutation, and for a state.
    perm: Vec<u8>,
    state: Vec<u8>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, premoves: usize, patience: u64) -> Self {
        let [perm, state] = [0; 2].map(|_| shared.plan.goal.clone());
        let moves = [Vec::new(), Vec::new()];
        Self { shared, starts: &[], premoves, patience, moves, nodes: [0; 2], counted: [0; 2], perm, state }
    }

    /// Tries each first phase of `length` that begins with one of `openers`. It breaks if the attempt must end.
    pub(super) fn run(
        &mut self,
        starts: &'a [Start],
        values: Values,
        openers: MoveSet,
        length: usize,
    ) -> ControlFlow<()> {
        self.starts = starts;
        self.moves[0].clear();
        let flow = self.first_phase(values, 0, openers, length);
        self.share_counts();
        flow
    }

    fn first_phase(
        &mut self,
        values: Values,
        context: usize,
        moves: MoveSet,
        left: usize,
    ) -> ControlFlow<()> {
        if left == 0 {
            return self.hand_over();
        }
        self.count(0)?;
        let plan = self.shared.plan;
        let [phase, _] = &plan.phases;
        let moves =
            moves & phase.order.allowed(context) & if left == 1 { plan.leaving } else { MoveSet::MAX };
        let children = phase.frame.children(values);
        for turn in
            members(phase.tables.iter().fold(moves, |moves, table| table.within(&children, moves, left)))
        {
            self.moves[0].push(turn as u8);
            self.first_phase(children.get(turn), phase.order.next(context, turn), MoveSet::MAX, left - 1)?;
            self.moves[0].pop();
        }
        Continue(())
    }

    /// Tries a second phase for each start, after the first phase that has just ended.
    fn hand_over(&mut self) -> ControlFlow<()> {
        let Shared { plan, algebra, .. } = self.shared;
        if plan.ends_in_subgroup(&self.moves[0], algebra) {
            return Continue(());
        }
        for (point, source) in self.perm.iter_mut().enumerate() {
            *source = point as u8;
        }
        for &turn in &self.moves[0] {
            plan.picker.pick(&self.perm, &plan.turns[usize::from(turn)], &mut self.state);
            std::mem::swap(&mut self.perm, &mut self.state);
        }
        for start in self.starts {
            for _ in 0..HANDOVER_NODES {
                self.count(1)?;
            }
            plan.picker.pick(&start.colouring, &self.perm, &mut self.state);
            if let Some(values) = plan.phases[1].frame.values(&self.state)
                && self.deepen(values)?
            {
                self.keep(start)?;
            }
        }
        Continue(())
    }

    /// Looks for the shortest second phase that would make a better solution.
    fn deepen(&mut self, values: Values) -> ControlFlow<(), bool> {
        let plan = self.shared.plan;
        let [_, phase] = &plan.phases;
        let beat = self.shared.beat.load(Relaxed).saturating_sub(self.premoves + self.moves[0].len());
        // A move on the last turn's axis would merge with it, into another first phase.
        let openers = self.moves[0].last().map_or(MoveSet::MAX, |&turn| plan.after_turn[usize::from(turn)]);
        let most_nodes = self.nodes[1] + self.patience;
        self.moves[1].clear();
        for cost in phase.bound(values)..beat {
            if self.second_phase(phase, values, 0, openers, cost)? {
                return Continue(true);
            }
            if self.nodes[1] > most_nodes {
                break;
            }
        }
        Continue(false)
    }

    fn second_phase(
        &mut self,
        phase: &Phase,
        values: Values,
        context: usize,
        moves: MoveSet,
        left: usize,
    ) -> ControlFlow<(), bool> {
        if values == GOAL {
            return Continue(true);
        }
        self.count(1)?;
        let moves = moves & phase.order.allowed(context);
        let children = phase.frame.children(values);
        for number in
            members(phase.tables.iter().fold(moves, |moves, table| table.within(&children, moves, left)))
        {
            let left = left - usize::from(phase.frame.moves[number].cost);
            if self.second_phase(
                phase,
                children.get(number),
                phase.order.next(context, number),
                MoveSet::MAX,
                left,
            )? {
                self.moves[1].push(number as u8);
                return Continue(true);
            }
        }
        Continue(false)
    }

    /// Keeps the solution that both phases make, if it is the best.
    fn keep(&mut self, start: &Start) -> ControlFlow<()> {
        let Shared { plan, algebra, views, beat, best, enough, .. } = self.shared;
        self.moves[1].reverse();
        let [first, second] = [0, 1].map(|phase| plan.phases[phase].spell(&self.moves[phase]));
        // With identical pieces, a wrong one may lie where no move of the subgroup, and so no coordinate, reaches.
        let mut state = self.state.clone();
        for &turn in &second {
            plan.picker.pick(&state.clone(), &plan.turns[usize::from(turn)], &mut state);
        }
        if state != plan.goal {
            return Continue(());
        }
        let stages = start.stages(views, algebra, first, second);
        let length = algebra.tidy(stages.iter().flat_map(|stage| &stage.turns).copied()).len();
        let mut best = best.lock();
        if length < beat.fetch_min(length, Relaxed) {
            *best = Some(stages);
        }
        if length <= *enough { Break(()) } else { Continue(()) }
    }

    /// Counts a node of a phase, and breaks if the attempt must end.
    #[inline]
    fn count(&mut self, phase: usize) -> ControlFlow<()> {
        self.nodes[phase] += 1;
        if self.nodes[phase].is_multiple_of(STRIDE) { self.look_up() } else { Continue(()) }
    }

    #[cold]
    fn look_up(&mut self) -> ControlFlow<()> {
        self.share_counts();
        let shared = self.shared;
        let must_end =
            shared.all_nodes() > shared.most_nodes || shared.has_enough() || shared.budget.check().is_err();
        if must_end { Break(()) } else { Continue(()) }
    }

    fn share_counts(&mut self) {
        for phase in 0..2 {
            self.shared.nodes[phase].fetch_add(self.nodes[phase] - self.counted[phase], Relaxed);
        }
        self.counted = self.nodes;
    }
}
