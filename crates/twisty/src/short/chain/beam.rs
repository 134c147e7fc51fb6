//! A beam search over the cosets of one phase, from many starts at once.
//!
//! It keeps no paths, and meets each coset only once, however many ways lead there. All those ways are found
//! afterwards from the depths: see `ways`.

use std::collections::VecDeque;

use deosil_base::{Budget, Stop};

use super::depths::Depths;
use super::frontier::{Frontier, Step};
use super::phase::Phase;
use crate::projection::{MoveSet, members};

/// So many steps are looked up together, since the cost is in misses of the cache.
const BATCH: usize = 32;
/// So many steps are kept for each place in the beam, since many lead to cosets that have been met.
const STEPS_A_PLACE: usize = 3;
/// The budget is checked after so many nodes.
const CHECK_INTERVAL: usize = 1 << 12;

/// A state from which a phase may begin.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) key: u64,
    /// Its number among the candidates.
    pub(super) candidate: usize,
    pub(super) score: u16,
    /// How much longer its solution is so far than the shortest candidate's.
    pub(super) depth: u8,
}

#[derive(Default)]
struct Layer {
    /// The coordinates of each node.
    values: Vec<u32>,
    /// For each node, the moves that would not merge with an earlier one.
    open: Vec<MoveSet>,
}

pub(super) struct Beam<'a> {
    phase: &'a Phase,
    pub(super) starts: Vec<Start>,
    /// The coordinates of each start.
    start_values: Vec<u32>,
    width: usize,
    pub(super) depths: Depths,
    /// The coordinates of the nodes that are in the subgroup, as far as the tables can tell.
    pub(super) ends: Vec<Vec<u32>>,
    /// The latest first, as far back as a move is long.
    layers: VecDeque<Layer>,
    /// The next first, likewise.
    frontiers: VecDeque<Frontier>,
    sorted: Vec<Step>,
    /// How many have been expanded.
    pub(super) nodes: usize,
}

impl<'a> Beam<'a> {
    pub(super) fn new(phase: &'a Phase, starts: Vec<Start>, start_values: Vec<u32>, width: usize) -> Self {
        let longest = phase.moves.iter().map(|own| own.word.len()).max().unwrap_or(1);
        Self {
            phase,
            starts,
            start_values,
            width,
            depths: Depths::with_room(width * usize::from(phase.deepest)),
            ends: Vec::new(),
            layers: (0..longest).map(|_| Layer::default()).collect(),
            frontiers: (0..longest).map(|_| Frontier::new(STEPS_A_PLACE * width)).collect(),
            sorted: Vec::new(),
            nodes: 0,
        }
    }

    /// Makes the layer at `depth`, which is one more than at the last call.
    pub(super) fn advance(&mut self, depth: u8, budget: &Budget) -> Result<(), Stop> {
        self.expand(budget)?;
        for (at, start) in self.starts.iter().enumerate().filter(|(_, start)| start.depth == depth) {
            self.frontiers[0].offer(Step { from: at as u32, score: start.score, by: Step::START });
        }
        self.frontiers[0].drain(&mut self.sorted);
        self.frontiers.rotate_left(1);
        let layer = self.select(depth);
        self.layers.pop_back();
        self.layers.push_front(layer);
        Ok(())
    }

    /// Offers the children of the latest layer.
    fn expand(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (phase, layer) = (self.phase, &self.layers[0]);
        let count = phase.coordinates.len();
        let mut scores = vec![0; phase.moves.len()];
        self.nodes += layer.open.len();
        let delays: Vec<usize> = phase.moves.iter().map(|own| own.word.len() - 1).collect();
        let frontiers = self.frontiers.make_contiguous();
        for (from, &open) in layer.open.iter().enumerate() {
            if from % CHECK_INTERVAL == 0 {
                budget.check()?;
            }
            phase.score_children(&layer.values[from * count..][..count], &mut scores);
            let bar = frontiers.iter().map(|frontier| frontier.bar).max().unwrap_or(0);
            let promising = scores.iter().rev().fold(0, |set, &score| set << 1 | MoveSet::from(score < bar));
            for by in members(open & promising) {
                frontiers[delays[by]].offer(Step { from: from as u32, score: scores[by], by: by as u8 });
            }
        }
        Ok(())
    }

    /// The best of the sorted steps that lead somewhere new.
    fn select(&mut self, depth: u8) -> Layer {
        let phase = self.phase;
        let count = phase.coordinates.len();
        let mut layer =
            Layer { values: Vec::with_capacity(self.width * count), open: Vec::with_capacity(self.width) };
        let (mut values, mut keys) = (Vec::new(), Vec::new());
        for steps in self.sorted.chunks(BATCH) {
            values.clear();
            keys.clear();
            for &Step { from, by, .. } in steps {
                let (own, by) = (from as usize * count..(from as usize + 1) * count, usize::from(by));
                let open = if let Some(made) = phase.moves.get(by) {
                    let parents = &self.layers[made.word.len() - 1];
                    phase.push_after(&parents.values[own], by, &mut values);
                    (parents.open[from as usize] | !phase.commuting[by]) & !phase.coaxial[by]
                } else {
                    values.extend_from_slice(&self.start_values[own]);
                    MoveSet::MAX
                };
                let key = Phase::key(&values[values.len() - count..]);
                self.depths.prefetch(key);
                keys.push((key, open));
            }
            for (at, (&(key, open), step)) in keys.iter().zip(steps).enumerate() {
                let own = &values[at * count..][..count];
                if !self.depths.insert(key, depth) {
                    continue;
                }
                if step.score == 0 {
                    self.ends.push(own.to_vec());
                } else {
                    layer.values.extend_from_slice(own);
                    layer.open.push(open);
                }
            }
            if layer.open.len() >= self.width {
                break;
            }
        }
        layer
    }
}
