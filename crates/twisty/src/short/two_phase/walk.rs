//! One thread's search: first phases of one length, and a second phase after each.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use deosil_base::Budget;
use parking_lot::Mutex;

use super::plan::Plan;
use super::starts::{Rank, View};
use super::tree::Tree;
use crate::projection::{GOAL, MoveSet, Values};
use crate::short::job::Show;
use crate::short::words::Algebra;
use crate::short::{Stage, turns_of};

/// Nodes between looks at the clock and the other threads. More would be slow to stop.
const STRIDE: u64 = 4096;
/// Going from the first phase to the second counts as so many of the second's nodes.
const HANDOVER_NODES: u64 = 2;

/// What the threads of one attempt share.
pub(super) struct Shared<'a> {
    pub(super) plan: &'a Plan,
    pub(super) algebra: &'a Algebra,
    pub(super) views: &'a [View],
    pub(super) show: &'a Show<'a>,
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

/// The first phases of one rank and one length.
#[derive(Clone, Copy)]
pub(super) struct Sweep<'a> {
    pub(super) shared: &'a Shared<'a>,
    pub(super) rank: &'a Rank,
    pub(super) premoves: usize,
    pub(super) length: usize,
    /// Longer second phases are not tried once those of a batch have taken so many nodes.
    pub(super) patience: u64,
}

/// A start that a first phase has brought to the subgroup.
#[derive(Clone, Copy)]
struct Candidate {
    start: usize,
    /// The place of the first phase's end in its level.
    place: usize,
    values: Values,
    /// The moves with which the second phase may begin.
    openers: MoveSet,
    /// No second phase is shorter.
    bound: usize,
}

/// What a walk works in. It is kept, since most sweeps are so short that allocating would count.
#[derive(Default)]
pub(super) struct Room {
    trees: [Tree; 2],
    candidates: Vec<Candidate>,
    /// The moves of each phase.
    moves: [Vec<u8>; 2],
    perm: Vec<u8>,
    state: Vec<u8>,
}

pub(super) struct Walk<'a> {
    sweep: Sweep<'a>,
    room: &'a mut Room,
    /// The nodes of each phase, and how many of them are added to the shared counts.
    nodes: [u64; 2],
    counted: [u64; 2],
}

impl<'a> Walk<'a> {
    pub(super) fn new(sweep: Sweep<'a>, room: &'a mut Room) -> Self {
        Self { sweep, room, nodes: [0; 2], counted: [0; 2] }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.iter().sum()
    }

    /// Tries the first phases from some roots of the rank, each given by its number and the turns that may open it. It
    /// breaks if the attempt must end.
    pub(super) fn run(&mut self, roots: impl Iterator<Item = (usize, MoveSet)>) -> ControlFlow<()> {
        let Sweep { rank, length, .. } = self.sweep;
        let [tree, _] = &mut self.room.trees;
        tree.clear();
        for (number, openers) in roots.filter(|&(number, _)| rank.roots[number].bound <= length) {
            tree.add_root(rank.roots[number].values, openers, length, number);
        }
        let flow = self.first_phase(0);
        self.share_counts();
        flow
    }

    fn first_phase(&mut self, depth: usize) -> ControlFlow<()> {
        let Sweep { shared: Shared { plan, .. }, length, .. } = self.sweep;
        if depth == length {
            return self.hand_over();
        }
        let moves = if depth + 1 == length { plan.leaving } else { MoveSet::MAX };
        let mut done = 0;
        while done < self.room.trees[0].level(depth).len() {
            let expanded = self.room.trees[0].expand(&plan.phases[0], depth, done, moves);
            done += expanded;
            self.count(0, expanded as u64)?;
            self.first_phase(depth + 1)?;
        }
        Continue(())
    }

    /// Looks for the shortest second phase after any of the first phases in hand, if it would make a better solution.
    fn hand_over(&mut self) -> ControlFlow<()> {
        let Sweep { shared, premoves, length, patience, .. } = self.sweep;
        self.find_candidates();
        self.count(1, HANDOVER_NODES * self.room.candidates.len() as u64)?;
        let Some(least) = self.room.candidates.iter().map(|candidate| candidate.bound).min() else {
            return Continue(());
        };
        let most_nodes = self.nodes[1] + patience;
        for cost in least..shared.beat.load(Relaxed).saturating_sub(premoves + length) {
            let Room { trees: [_, tree], candidates, .. } = self.room;
            tree.clear();
            for (number, candidate) in candidates.iter().enumerate().filter(|(_, own)| own.bound <= cost) {
                tree.add_root(candidate.values, candidate.openers, cost, number);
            }
            if self.second_phase(0)? || self.nodes[1] > most_nodes {
                break;
            }
        }
        Continue(())
    }

    fn find_candidates(&mut self) {
        let Sweep { shared: Shared { plan, algebra, .. }, rank, length, .. } = self.sweep;
        let Room { trees: [tree, _], candidates, moves: [turns, _], perm, state } = self.room;
        let [_, phase] = &plan.phases;
        candidates.clear();
        for place in 0..tree.level(length).len() {
            let root = &rank.roots[tree.path(length, place, turns)];
            if plan.ends_in_subgroup(turns, algebra) {
                continue;
            }
            // A move on the last turn's axis would merge with it, into another first phase.
            let openers = turns.last().map_or(MoveSet::MAX, |&turn| plan.after_turn[usize::from(turn)]);
            plan.multiply(turns.iter().map(|&turn| turn.into()), perm, state);
            for start in root.starts.clone() {
                plan.picker.pick(rank.colouring(start), perm, state);
                if let Some(values) = phase.frame.values(state) {
                    candidates.push(Candidate { start, place, values, openers, bound: 0 });
                }
            }
        }
        for candidate in candidates {
            candidate.bound = phase.bound(candidate.values);
        }
    }

    /// Says whether it found a solution.
    fn second_phase(&mut self, depth: usize) -> ControlFlow<(), bool> {
        let width = self.room.trees[1].level(depth).len();
        for place in 0..width {
            if self.room.trees[1].level(depth)[place].values == GOAL && self.keep(depth, place)? {
                return Continue(true);
            }
        }
        let mut done = 0;
        while done < width {
            let expanded =
                self.room.trees[1].expand(&self.sweep.shared.plan.phases[1], depth, done, MoveSet::MAX);
            done += expanded;
            self.count(1, expanded as u64)?;
            if self.second_phase(depth + 1)? {
                return Continue(true);
            }
        }
        Continue(false)
    }

    /// Says whether the second phase that ends at this node makes a solution, and keeps that if it is the best.
    fn keep(&mut self, depth: usize, place: usize) -> ControlFlow<(), bool> {
        let Sweep { shared: Shared { plan, algebra, views, beat, best, enough, .. }, rank, length, .. } =
            self.sweep;
        let Room { trees, candidates, moves, perm, state } = self.room;
        let candidate = candidates[trees[1].path(depth, place, &mut moves[1])];
        trees[0].path(length, candidate.place, &mut moves[0]);
        let [first, second] = [0, 1].map(|phase| plan.phases[phase].spell(&moves[phase]));
        // With identical pieces, a wrong one may lie where no move of the subgroup, and so no coordinate, reaches.
        plan.multiply(first.iter().chain(&second).copied(), perm, state);
        plan.picker.pick(rank.colouring(candidate.start), perm, state);
        if *state != plan.goal {
            return Continue(false);
        }
        let stages = rank.stages(candidate.start, views, plan, algebra, first, second);
        let turns = algebra.tidy(turns_of(&stages));
        let length = turns.len();
        let mut best = best.lock();
        if length < beat.fetch_min(length, Relaxed) {
            *best = Some(stages);
            (self.sweep.shared.show)(&turns);
        }
        if length <= *enough { Break(()) } else { Continue(true) }
    }

    /// Counts nodes of a phase, and breaks if the attempt must end.
    fn count(&mut self, phase: usize, nodes: u64) -> ControlFlow<()> {
        self.nodes[phase] += nodes;
        if self.nodes[phase] - self.counted[phase] < STRIDE {
            return Continue(());
        }
        self.share_counts();
        let shared = self.sweep.shared;
        let must_end =
            shared.all_nodes() > shared.most_nodes || shared.has_enough() || shared.budget.check().is_err();
        if must_end { Break(()) } else { Continue(()) }
    }

    fn share_counts(&mut self) {
        for phase in 0..2 {
            self.sweep.shared.nodes[phase].fetch_add(self.nodes[phase] - self.counted[phase], Relaxed);
        }
        self.counted = self.nodes;
    }
}
