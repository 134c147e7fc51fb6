//! The states of one depth of a beam, in chunks that threads can expand side by side.

use crate::compile::Context;
use crate::short::words::Word;

/// The states that one task expands. More leaves threads idle in a narrow beam. Less spends more on handing out
/// tasks, and overlaps fewer cache misses.
const CHUNK: usize = 128;
/// A chunk of these sizes goes on as it is. A wider range saves copying, and makes the tasks less even.
const FAIR_SIZES: std::ops::RangeInclusive<usize> = CHUNK / 4..=2 * CHUNK;

/// Some states of one depth.
#[derive(Default)]
pub(super) struct Chunk {
    /// Packed as the kernel takes them, one after another.
    pub(super) states: Vec<u8>,
    pub(super) links: Vec<Link>,
    pub(super) crowds: Vec<Crowd>,
}

/// The parent's number in its layer, and the turn from there. One is kept for every state of every depth.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub(super) struct Link {
    pub(super) parent: u32,
    pub(super) turn: u16,
}

/// A *crowd* is the states of a layer in which each generator has turned equally far in all.
#[derive(Clone, Copy)]
pub(super) struct Crowd {
    /// A hash of those amounts.
    pub(super) key: u32,
    /// What is added to the score of the state's children. It is set just before they are made.
    pub(super) penalty: i32,
}

impl Chunk {
    pub(super) fn root(start: &[u8]) -> Self {
        Self {
            states: start.to_vec(),
            links: vec![Link { parent: 0, turn: Context::NO_TURN }],
            crowds: vec![Crowd { key: 0, penalty: 0 }],
        }
    }

    pub(super) fn len(&self) -> usize {
        self.links.len()
    }
}

/// A layer of even chunks with the first `room` states of `chunks`, each of which takes `state_bytes`.
pub(super) fn regroup(chunks: Vec<Chunk>, state_bytes: usize, mut room: usize) -> Vec<Chunk> {
    let mut layer: Vec<Chunk> = Vec::new();
    for chunk in chunks {
        if FAIR_SIZES.contains(&chunk.len()) && chunk.len() <= room {
            room -= chunk.len();
            layer.push(chunk);
            continue;
        }
        for (at, state) in chunk.states.chunks(state_bytes).enumerate().take(room) {
            room -= 1;
            if layer.last().is_none_or(|last| last.len() >= CHUNK) {
                layer.push(Chunk::default());
            }
            if let Some(last) = layer.last_mut() {
                last.states.extend_from_slice(state);
                last.links.push(chunk.links[at]);
                last.crowds.push(chunk.crowds[at]);
            }
        }
    }
    layer
}

/// The turns from the start that end with `link`, whose parent is in the last layer of `history`.
pub(super) fn word_to(mut link: Link, history: &[Vec<Link>]) -> Word {
    let mut word = Word::new();
    for layer in history.iter().rev() {
        word.push(link.turn);
        link = layer[link.parent as usize];
    }
    word.reverse();
    word
}
