//! Lists the ways from the starts of a beam to its ends, by walking back through the cosets that it met.

use std::ops::ControlFlow;

use deosil_base::Budget;

use super::beam::Start;
use super::depths::Depths;
use super::keys::Keyed;
use super::phase::Phase;
use crate::projection::{MAX_MOVES, MoveSet, members};

const NONE: u32 = u32::MAX;
/// The budget is checked after so many steps.
const CHECK_INTERVAL: usize = 1 << 10;

/// The starts, by their cosets.
pub(super) struct Starts<'a> {
    all: &'a [Start],
    /// For each key, its last start, and for each start the one before it.
    last: Keyed<u32>,
    earlier: Vec<u32>,
    deepest: u8,
}

impl<'a> Starts<'a> {
    /// Only those are kept whose cosets the beam has met.
    pub(super) fn new(all: &'a [Start], depths: &Depths) -> Self {
        let mut last = Keyed::default();
        let mut link = |(at, start): (usize, &Start)| {
            depths.get(start.key).and_then(|_| last.insert(start.key, at as u32)).unwrap_or(NONE)
        };
        let earlier = all.iter().enumerate().map(&mut link).collect();
        Self { all, last, earlier, deepest: all.iter().map(|start| start.depth).max().unwrap_or(0) }
    }

    fn at(&self, key: u64, depth: u8) -> impl Iterator<Item = &'a Start> {
        let last = if depth <= self.deepest { self.last.get(&key).copied() } else { None };
        let chain =
            std::iter::successors(last, |&at| Some(self.earlier[at as usize]).filter(|&at| at != NONE));
        chain.map(|at| &self.all[at as usize]).filter(move |start| start.depth == depth)
    }
}

pub(super) struct Ways<'a, Visit> {
    phase: &'a Phase,
    depths: &'a Depths,
    starts: &'a Starts<'a>,
    /// Takes a start and the moves from it, the last first.
    visit: Visit,
    budget: &'a Budget,
    /// How many more cosets may be walked through, or starts visited.
    steps_left: usize,
    /// The way so far, and the coordinates of each coset on it.
    moves: Vec<u8>,
    values: Vec<u32>,
}

impl<'a, Visit: FnMut(&Start, &[u8]) -> ControlFlow<()>> Ways<'a, Visit> {
    pub(super) fn new(
        phase: &'a Phase,
        depths: &'a Depths,
        starts: &'a Starts<'a>,
        visit: Visit,
        budget: &'a Budget,
    ) -> Self {
        Self { phase, depths, starts, visit, budget, steps_left: 0, moves: Vec::new(), values: Vec::new() }
    }

    /// Visits those that come to one of the `ends` at exactly this `depth`, and says how many of the `steps` that took.
    /// No way ends with a move that the next phase could make.
    pub(super) fn list(mut self, ends: &[Vec<u32>], depth: u8, steps: usize) -> usize {
        self.steps_left = steps;
        _ = ends.iter().try_for_each(|end| {
            self.values.clone_from(end);
            self.walk_back(Phase::key(end), depth, self.phase.kept)
        });
        steps - self.steps_left
    }

    fn step(&mut self) -> ControlFlow<()> {
        if self.steps_left == 0
            || (self.steps_left.is_multiple_of(CHECK_INTERVAL) && self.budget.check().is_err())
        {
            return ControlFlow::Break(());
        }
        self.steps_left -= 1;
        ControlFlow::Continue(())
    }

    /// From the last coordinates in `values`. The `barred` moves would give ways that differ from others only in
    /// the order of moves that commute.
    fn walk_back(&mut self, key: u64, depth: u8, mut barred: MoveSet) -> ControlFlow<()> {
        let phase = self.phase;
        self.step()?;
        for start in self.starts.at(key, depth) {
            self.step()?;
            (self.visit)(start, &self.moves)?;
        }
        if depth == 0 {
            return ControlFlow::Continue(());
        }
        let own = self.values.len() - phase.coordinates.len()..self.values.len();
        let mut keys = [0; MAX_MOVES];
        let keys = &mut keys[..phase.moves.len()];
        phase.children_keys(&self.values[own.clone()], keys);
        keys.iter().for_each(|&key| self.depths.prefetch(key));
        for by in members(phase.all() & !barred) {
            let undo = phase.inverses[by];
            let Some(before) = depth.checked_sub(phase.moves[by].word.len() as u8) else { continue };
            if self.depths.get(keys[undo]).is_none_or(|first| first > before) {
                continue;
            }
            for (coordinate, at) in phase.coordinates.iter().zip(own.clone()) {
                self.values.push(coordinate.after(self.values[at], undo));
            }
            self.moves.push(by as u8);
            self.walk_back(keys[undo], before, (barred | phase.coaxial[by]) & phase.commuting[by])?;
            self.moves.pop();
            self.values.truncate(own.end);
            barred |= 1 << by;
        }
        ControlFlow::Continue(())
    }
}
