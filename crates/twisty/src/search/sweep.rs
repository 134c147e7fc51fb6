//! A *sweep* is a depth-first search without pruning: it visits the hash of every state that canonical sequences of
//! one length make from a root.
//!
//! The last few turns are not walked. Each *tail* of that length is composed into one shuffle beforehand, so
//! the states at the end cost one shuffle each, in batches long enough to hide their cache misses.

use std::ops::Range;

use crate::compile::Context;
use crate::database::Buffers;
use crate::kernel::Shuffles;
use crate::perm::{Perm, compose};
use crate::space::Space;
use crate::tables::Filter;

/// The most that the tails' shuffles may take. With more they leave the first-level cache, and with less the batches
/// are shorter.
const TAIL_BYTES: f64 = 24.0 * 1024.0;
/// Where sequences hardly multiply, longer tails would fit, but take longer to compose than they spare.
const LONGEST_TAIL: usize = 8;

pub(super) struct Sweep<'a> {
    space: &'a Space,
    length: usize,
    tail_length: usize,
    /// The turns of all tails, end to end.
    tail_turns: Vec<u16>,
    shuffles: Shuffles,
    /// The tails that start with each turn.
    starting_with: Vec<Range<usize>>,
}

/// A canonical sequence of turns, composed into one shuffle.
struct Tail {
    turns: Vec<u16>,
    context: Context,
    shuffle: Perm,
}

/// The states that tails make from one state.
pub(super) struct Batch<'a> {
    pub(super) state: &'a [u8],
    /// The turns from the root to `state`.
    pub(super) path: &'a [u16],
    pub(super) hashes: &'a [u64],
    /// The tails that the hashes belong to.
    tails: &'a [Range<usize>],
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    children: Vec<Vec<u8>>,
    path: Vec<u16>,
    hashes: Vec<u64>,
    tails: Vec<Range<usize>>,
    pub(super) descent: Buffers,
}

impl<'a> Sweep<'a> {
    /// `length` is at least 1.
    pub(super) fn new(space: &'a Space, length: usize) -> Self {
        // A bandage can bar any turn, so there each is tested on its own.
        let longest = if space.is_bandaged() { 1 } else { length.min(LONGEST_TAIL) };
        let fits = |tail: &usize| space.turns.sequences(*tail) * space.kernel.width as f64 <= TAIL_BYTES;
        let tail_length = (2..=longest).take_while(fits).last().unwrap_or(1);
        let tails = all_tails(space, tail_length);
        let before = |turn: usize| tails.partition_point(|tail| usize::from(tail.turns[0]) < turn);
        Self {
            space,
            length,
            tail_length,
            tail_turns: tails.iter().flat_map(|tail| &tail.turns).copied().collect(),
            shuffles: space.kernel.shuffles(tails.iter().map(|tail| &tail.shuffle)),
            starting_with: (0..space.turns.len()).map(|turn| before(turn)..before(turn + 1)).collect(),
        }
    }

    /// Calls `visit` with each batch, after prefetching its words of `filter`. The batches
    /// hold every canonical sequence, and perhaps a few more.
    pub(super) fn run<E>(
        &self,
        root: &[u8],
        context: Context,
        filter: &Filter,
        scratch: &mut Scratch,
        visit: &mut impl FnMut(Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        scratch.children.resize(self.length, Vec::new());
        scratch.path.clear();
        self.walk(root, context, filter, scratch, visit)
    }

    fn walk<E>(
        &self,
        state: &[u8],
        context: Context,
        filter: &Filter,
        scratch: &mut Scratch,
        visit: &mut impl FnMut(Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Space { turns, kernel, .. } = self.space;
        let allowed = turns.following(context).filter(|&(turn, _)| self.space.allows(state, turn));
        let depth = scratch.path.len();
        if depth + self.tail_length == self.length {
            // Ranges that touch are joined, so that the kernel gets few long ones.
            scratch.tails.clear();
            for tails in allowed.map(|(turn, _)| &self.starting_with[turn]) {
                match scratch.tails.last_mut() {
                    Some(last) if last.end == tails.start => last.end = tails.end,
                    _ => scratch.tails.push(tails.clone()),
                }
            }
            scratch.hashes.clear();
            for tails in &scratch.tails {
                kernel.hashes(state, &self.shuffles, tails.clone(), filter, &mut scratch.hashes);
            }
            return visit(Batch {
                state,
                path: &scratch.path,
                hashes: &scratch.hashes,
                tails: &scratch.tails,
            });
        }
        let mut children = std::mem::take(&mut scratch.children[depth]);
        children.clear();
        kernel.children(state, &self.space.shuffles, 0..turns.len(), &mut children);
        for (turn, context) in allowed {
            scratch.path.push(turn as u16);
            self.walk(&children[turn * kernel.width..][..kernel.width], context, filter, scratch, visit)?;
            scratch.path.pop();
        }
        scratch.children[depth] = children;
        Ok(())
    }

    /// The turns that lead from the batch's state to its `nth` hash. The state there is appended to `end`.
    pub(super) fn follow(&self, batch: &Batch<'_>, mut nth: usize, end: &mut Vec<u8>) -> &[u16] {
        let mut tail = 0;
        for tails in batch.tails {
            tail = tails.start + nth;
            let Some(rest) = nth.checked_sub(tails.len()) else { break };
            nth = rest;
        }
        self.space.kernel.children(batch.state, &self.shuffles, tail..tail + 1, end);
        &self.tail_turns[tail * self.tail_length..][..self.tail_length]
    }
}

/// The tails of `length`, which is at least 1, in the order of their turns.
fn all_tails(space: &Space, length: usize) -> Vec<Tail> {
    let turns = &space.turns;
    let mut tails = Vec::new();
    for (turn, context) in turns.following(Context::START) {
        tails.push(Tail { turns: vec![turn as u16], context, shuffle: turns.all[turn].shuffle.clone() });
    }
    for _ in 1..length {
        let mut longer = Vec::new();
        for tail in &tails {
            for (turn, context) in turns.following(tail.context) {
                longer.push(Tail {
                    turns: [&tail.turns[..], &[turn as u16]].concat(),
                    context,
                    shuffle: compose(&tail.shuffle, &turns.all[turn].shuffle),
                });
            }
        }
        tails = longer;
    }
    tails
}
