//! Numbers the keys of a labelling with two small tables, whatever laws its pieces have.
//!
//! One half of a key tells which pieces are left for the other, and what twist or parity they must have. So the halves
//! fall into *kinds*, within which nearly any two make a key. A key's rank is a first rank for its one half, plus the
//! place of the other among its kind.

use super::labelling::Key;

const HALF_KEYS: usize = 1 << u16::BITS;
/// A ranking may have so many ranks for each key, and as many as one half. More would waste the processor's cache.
const MOST_RANKS_A_KEY: usize = 4;

pub(super) struct Ranking {
    /// For each value of each half, its part of the rank.
    parts: Box<[[u32; HALF_KEYS]; 2]>,
    last: usize,
}

impl Ranking {
    /// `None` if the keys are so scattered that most ranks would go unused.
    pub(super) fn new(keys: &[Key]) -> Option<Self> {
        // The values of the second half are numbered after those of the first.
        let mut kinds = Kinds((0..2 * HALF_KEYS).collect());
        let mut is_used = vec![false; 2 * HALF_KEYS];
        for &[first, second] in keys {
            let halves = [usize::from(first), HALF_KEYS + usize::from(second)];
            let [kind, other] = halves.map(|half| kinds.find(half));
            kinds.0[other] = kind;
            halves.into_iter().for_each(|half| is_used[half] = true);
        }
        let mut parts = vec![[0; HALF_KEYS]; 2];
        let mut sizes = vec![0u32; 2 * HALF_KEYS];
        for second in (0..HALF_KEYS).filter(|second| is_used[HALF_KEYS + second]) {
            let size = &mut sizes[kinds.find(HALF_KEYS + second)];
            parts[1][second] = *size;
            *size += 1;
        }
        let mut ranks = 0;
        for first in (0..HALF_KEYS).filter(|&first| is_used[first]) {
            parts[0][first] = ranks as u32;
            ranks += sizes[kinds.find(first)] as usize;
            if ranks > MOST_RANKS_A_KEY * keys.len() + HALF_KEYS {
                return None;
            }
        }
        Some(Self { parts: parts.into_boxed_slice().try_into().ok()?, last: ranks.checked_sub(1)? })
    }

    pub(super) fn len(&self) -> usize {
        self.last + 1
    }

    /// Any other key gets some rank too. Its state cannot be solved, so no bound for it is too high.
    #[inline]
    pub(super) fn rank(&self, [first, second]: Key) -> usize {
        self.last.min((self.parts[0][usize::from(first)] + self.parts[1][usize::from(second)]) as usize)
    }
}

/// Disjoint sets, as a parent for each member.
struct Kinds(Vec<usize>);

impl Kinds {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}
