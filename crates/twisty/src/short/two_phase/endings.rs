//! The other goals at which a solution may end: those that are listed, and those that wildcards allow.
//!
//! If all points differ, the way to any goal is the way from another start to the board's own. So each is worth as much
//! as a sequence of pre-moves, and costs no turn.

use std::ops::ControlFlow::{self, Break, Continue};

use deosil_base::Budget;

use super::plan::Plan;
use crate::board::Board;
use crate::compile::Colouring;
use crate::group::{Effort, Group};
use crate::perm::inverse;
use crate::short::words::Algebra;

/// The most goals that are taken. More shorten the solution a little, and delay the first.
const MAX_ENDINGS: usize = 1500;
/// So many are looked at, since laws forbid most.
const MAX_CANDIDATES: usize = 8 * MAX_ENDINGS;
/// Listing those with one more wrong sticker is given up after so many steps.
const MAX_STEPS: usize = 1 << 20;

/// For the position itself and then each of the plan's images: the inverse of each other goal, as the picker takes it.
#[derive(Default)]
pub(super) struct Endings(Vec<Vec<Vec<u8>>>);

impl Endings {
    /// Takes those of `goals` that the board's own can reach. They are given as the stickers of the space.
    pub(super) fn new(
        goals: &[Colouring],
        plan: &Plan,
        board: &Board,
        algebra: &Algebra,
        budget: &Budget,
    ) -> Self {
        let is_other =
            |stickers: &&Colouring| board.encode(stickers).is_some_and(|other| other != board.goal);
        let others: Vec<&Colouring> = goals.iter().take(MAX_CANDIDATES).filter(is_other).collect();
        if !plan.is_permutation || others.is_empty() {
            return Self::default();
        }
        let mut effort = Effort::brief(budget);
        let Ok(group) = Group::new(&algebra.generators(&board.turns), &board.goal, &mut effort) else {
            return Self::default();
        };
        let is_reached = |stickers: &&Colouring| {
            board.encode(stickers).is_some_and(|colouring| group.reaches(&colouring, &mut effort) == Ok(true))
        };
        let others: Vec<&Colouring> = others.into_iter().filter(is_reached).take(MAX_ENDINGS).collect();
        let inverted = |stickers: &Colouring| Some(plan.picker.perm(&inverse(&board.encode(stickers)?)));
        let mut endings = vec![others.iter().filter_map(|other| inverted(other)).collect()];
        for symmetry in &plan.images {
            endings.push(others.iter().filter_map(|other| inverted(&symmetry.image(other))).collect());
        }
        Self(endings)
    }

    /// Those of the position itself with 0, and then of each image.
    pub(super) fn of_image(&self, image: usize) -> &[Vec<u8>] {
        self.0.get(image).map_or(&[], Vec::as_slice)
    }
}

/// Other ways to place the pieces of `goal` that leave at most so many stickers wrong, with the fewest first. Laws may
/// forbid them, and beyond some thousands they are left out.
pub(super) fn near(board: &Board, goal: &[u16], wildcards: usize) -> Vec<Colouring> {
    if wildcards == 0 {
        return Vec::new();
    }
    let mut lister = Lister {
        board,
        goal,
        slots: Vec::new(),
        is_changed: Vec::new(),
        state: goal.to_vec(),
        found: Vec::new(),
        steps: 0,
    };
    for orbit in &board.orbits {
        let first_slot = lister.slots.len();
        for own in orbit.first_points() {
            let source = |point: usize| {
                let pairs = board.stickers_at(own).iter().zip(board.stickers_at(point));
                let wrong =
                    pairs.filter(|&(&to, &from)| goal[usize::from(to)] != goal[usize::from(from)]).count();
                Source { wrong, point, slot: first_slot + (point - orbit.points.start) / orbit.twists }
            };
            let mut sources: Vec<Source> =
                orbit.points.clone().map(source).filter(|source| source.wrong > 0).collect();
            sources.sort_by_key(|source| source.wrong);
            lister.slots.push((own, sources));
        }
    }
    lister.is_changed = vec![false; lister.slots.len()];
    let _ = (1..=wildcards.min(goal.len())).try_for_each(|wrong| lister.begin_cycle(0, wrong));
    lister.found
}

/// A piece, turned so that `point` comes first, which leaves so many stickers `wrong` in some slot.
#[derive(Clone, Copy)]
struct Source {
    wrong: usize,
    point: usize,
    /// Its home.
    slot: usize,
}

/// Makes arrangements cycle by cycle, each from its least slot.
struct Lister<'a> {
    board: &'a Board,
    goal: &'a [u16],
    /// The first point of each slot, and what may lie there, with the least wrong first.
    slots: Vec<(usize, Vec<Source>)>,
    is_changed: Vec<bool>,
    state: Colouring,
    found: Vec<Colouring>,
    steps: usize,
}

impl Lister<'_> {
    /// Lists those with just so many more stickers wrong, in the slots from `least` on.
    fn begin_cycle(&mut self, least: usize, left: usize) -> ControlFlow<()> {
        if left == 0 {
            self.found.push(self.state.clone());
            return if self.found.len() < MAX_CANDIDATES { Continue(()) } else { Break(()) };
        }
        for first in least..self.slots.len() {
            if !self.is_changed[first] {
                self.fill(first, first, left)?;
            }
        }
        Continue(())
    }

    /// Goes on at `slot` with the cycle that began at `first`.
    fn fill(&mut self, slot: usize, first: usize, left: usize) -> ControlFlow<()> {
        let own = self.slots[slot].0;
        self.is_changed[slot] = true;
        for at in 0..self.slots[slot].1.partition_point(|source| source.wrong <= left) {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return Break(());
            }
            let source = self.slots[slot].1[at];
            self.place(own, source.point);
            if source.slot == first {
                self.begin_cycle(first + 1, left - source.wrong)?;
            } else if source.slot > first && !self.is_changed[source.slot] {
                self.fill(source.slot, first, left - source.wrong)?;
            }
        }
        self.place(own, own);
        self.is_changed[slot] = false;
        Continue(())
    }

    fn place(&mut self, own: usize, source: usize) {
        for (&to, &from) in self.board.stickers_at(own).iter().zip(self.board.stickers_at(source)) {
            self.state[usize::from(to)] = self.goal[usize::from(from)];
        }
    }
}
