//! The rules of canonical sequences, as an automaton with numbered contexts.

use std::collections::BTreeMap;

use crate::compile::{Context, Turns};
use crate::projection::{MoveSet, set_of};

/// With more contexts, the automaton would crowd the database's index out of the processor's cache.
const MAX_CONTEXTS: usize = 4096;

pub(super) struct Contexts {
    turns: usize,
    /// For each context, the turns that may follow.
    allowed: Vec<MoveSet>,
    /// For each context and turn, the context after it.
    next: Vec<u16>,
}

impl Contexts {
    /// Before the first turn.
    pub(super) const START: u16 = 0;

    pub(super) fn new(turns: &Turns) -> Option<Self> {
        let mut all = vec![Context::START];
        all.extend((0..turns.len() as u16).map(Context::after_any));
        let mut numbers: BTreeMap<Context, u16> = all.iter().copied().zip(0..).collect();
        let mut contexts = Self { turns: turns.len(), allowed: Vec::new(), next: Vec::new() };
        while let Some(&context) = all.get(contexts.allowed.len()) {
            contexts.allowed.push(set_of(turns.following(context).map(|(turn, _)| turn)));
            for turn in 0..turns.len() {
                let next = turns.next(context, turn).unwrap_or(Context::START);
                contexts.next.push(*numbers.entry(next).or_insert_with(|| {
                    all.push(next);
                    all.len() as u16 - 1
                }));
            }
            if all.len() > MAX_CONTEXTS {
                return None;
            }
        }
        Some(contexts)
    }

    /// The number of [`Context::after_any`].
    pub(super) fn after_any(last: u16) -> u16 {
        if last == Context::NO_TURN { Self::START } else { last + 1 }
    }

    #[inline]
    pub(super) fn allowed(&self, context: u16) -> MoveSet {
        self.allowed[usize::from(context)]
    }

    #[inline]
    pub(super) fn next(&self, context: u16, turn: usize) -> u16 {
        self.next[usize::from(context) * self.turns + turn]
    }
}
