//! A depth-first search that moves a batch of nodes at a time.
//!
//! One node's lookups are a chain of misses of the processor's cache. Those of a batch overlap, and need no branch.

use super::phase::Phase;
use crate::projection::{MoveSet, Values, members};

/// So many nodes are expanded together. More do more in vain once a solution is at hand, and fewer overlap less.
const BATCH: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) values: Values,
    /// What the rest of the phase may cost.
    left: u8,
    /// The move that led here, and the place of the node before it in its level.
    number: u8,
    parent: u32,
    context: u32,
}

/// The nodes that are in hand at each depth. Those of one level descend from those of the level before.
#[derive(Default)]
pub(super) struct Tree {
    levels: Vec<Vec<Node>>,
    /// For each root, the moves that may follow it.
    openers: Vec<MoveSet>,
    /// Room for children that are not yet looked up.
    children: Vec<Node>,
}

impl Tree {
    pub(super) fn clear(&mut self) {
        self.levels.resize(self.levels.len().max(1), Vec::new());
        self.levels[0].clear();
        self.openers.clear();
    }

    /// Adds a root from which the phase may cost `left`. `label` is the caller's, and comes back from [`Tree::path`].
    pub(super) fn add_root(&mut self, values: Values, openers: MoveSet, left: usize, label: usize) {
        self.levels[0].push(Node { values, left: left as u8, number: 0, parent: label as u32, context: 0 });
        self.openers.push(openers);
    }

    pub(super) fn level(&self, depth: usize) -> &[Node] {
        &self.levels[depth]
    }

    /// Fills the level below `depth` with about a batch of children that the tables allow, by any of `moves`. It takes
    /// the parents from the one at `from`, and says how many.
    pub(super) fn expand(&mut self, phase: &Phase, depth: usize, from: usize, moves: MoveSet) -> usize {
        if self.levels.len() == depth + 1 {
            self.levels.push(Vec::new());
        }
        let [parents, kept] = &mut self.levels[depth..=depth + 1] else { return 0 };
        kept.clear();
        let mut next = from;
        while next < parents.len() && kept.len() < BATCH {
            let batch = &parents[next..parents.len().min(next + BATCH)];
            for parent in batch {
                phase.frame.prefetch(parent.values);
            }
            self.children.clear();
            for (place, parent) in (next..).zip(batch) {
                let moves = if depth == 0 { moves & self.openers[place] } else { moves };
                let moves =
                    moves & phase.order.allowed(parent.context as usize) & phase.affordable(parent.left);
                let children = phase.frame.children(parent.values);
                for number in members(moves) {
                    self.children.push(Node {
                        values: children.get(number),
                        left: parent.left - phase.frame.cost(number),
                        number: number as u8,
                        parent: place as u32,
                        context: parent.context,
                    });
                }
            }
            for table in &phase.tables {
                table.retain_near(&mut self.children, |child| (&child.values, child.left));
            }
            for child in &self.children {
                let context = phase.order.next(child.context as usize, child.number.into()) as u32;
                kept.push(Node { context, ..*child });
            }
            next += batch.len();
        }
        next - from
    }

    /// Writes the `moves` that lead to the node at a place of a level, and gives the label of its root.
    pub(super) fn path(&self, depth: usize, mut place: usize, moves: &mut Vec<u8>) -> usize {
        moves.resize(depth, 0);
        for (number, level) in moves.iter_mut().zip(&self.levels[1..]).rev() {
            *number = level[place].number;
            place = level[place].parent as usize;
        }
        self.levels[0][place].parent as usize
    }
}
