//! Visits the hash of every state that canonical sequences of one length make from a root.
//!
//! The last few turns are not walked. Each *tail* of that length is composed into one shuffle beforehand, so
//! the states at the end cost one shuffle each, in batches long enough to hide their cache misses.

use std::ops::Range;

use crate::compile::Context;
use crate::kernel::Shuffles;
use crate::perm::{Perm, compose};
use crate::space::Space;
use crate::tables::Filter;

/// The tails' shuffles should stay in the first-level cache.
const TAIL_BYTES: f64 = 24.0 * 1024.0;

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
}

impl<'a> Sweep<'a> {
    /// `length` is at least 1.
    pub(super) fn new(space: &'a Space, length: usize) -> Self {
        // A bandage can bar any turn, so there each is tested on its own.
        let longest = if space.is_bandaged() { 1 } else { length.min(8) };
        let fits = |tail: &usize| space.turns.sequences(*tail) * space.kernel.width as f64 <= TAIL_BYTES;
        let tail_length = (2..=longest).take_while(fits).last().unwrap_or(1);
        let first = |(turn, context): (usize, Context)| {
            (vec![turn as u16], context, space.turns.all[turn].shuffle.clone())
        };
        let mut tails: Vec<(Vec<u16>, Context, Perm)> =
            space.turns.following(Context::START).map(first).collect();
        for _ in 1..tail_length {
            let mut longer = Vec::new();
            for (turns, context, shuffle) in &tails {
                let extended = |(turn, context): (usize, Context)| {
                    (
                        [turns, &[turn as u16][..]].concat(),
                        context,
                        compose(shuffle, &space.turns.all[turn].shuffle),
                    )
                };
                longer.extend(space.turns.following(*context).map(extended));
            }
            tails = longer;
        }
        let before = |turn: usize| tails.partition_point(|(turns, ..)| usize::from(turns[0]) < turn);
        Self {
            space,
            length,
            tail_length,
            tail_turns: tails.iter().flat_map(|(turns, ..)| turns).copied().collect(),
            shuffles: space.kernel.shuffles(tails.iter().map(|(.., shuffle)| shuffle)),
            starting_with: (0..space.turns.len()).map(|turn| before(turn)..before(turn + 1)).collect(),
        }
    }

    /// Calls `visit` with each batch, whose words of `filter` are then on their way to the cache. The batches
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
            scratch.tails.clear();
            for tails in allowed.map(|(turn, _)| &self.starting_with[turn]) {
                match scratch.tails.last_mut() {
                    Some(last) if last.end == tails.start => last.end = tails.end,
                    _ => scratch.tails.push(tails.clone()),
                }
            }
            scratch.hashes.clear();
            scratch.tails.iter().for_each(|tails| {
                kernel.hashes(state, &self.shuffles, tails.clone(), filter, &mut scratch.hashes)
            });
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
