//! The meeting in the middle of one phase: the goal's pool, indexed by the cosets of the next rung.

use deosil_base::{Budget, Stop};

use super::index::Index;
use super::pool::{Entry, NO_TURN, Origin, Pool};

/// Of the entries in one coset, only the shortest so many are matched. More give the next pool a wider choice, mostly
/// of longer entries, and take longer.
const MATCHES: usize = 3;
/// The index is prefetched so many entries ahead. Fewer wait for the memory, and more may be evicted before their use.
const LOOKAHEAD: usize = 16;
/// When matches exceed the first of these multiples of a pool's size, they are cut to the second. Larger ones take more
/// memory. Smaller ones cut more often, and may leave too few to fill the pool once repeats are dropped.
const MAX_MATCHES_FACTOR: usize = 3;
const KEPT_MATCHES_FACTOR: usize = 2;
/// That and the clock are looked at once in so many entries. More is slower to stop, and less reads the clock more.
const CHECK_INTERVAL: u32 = 1 << 14;
/// Ends a list of [`Phase::nexts`].
const END: u32 = u32::MAX;

/// The goal's side of the phase up to one rung.
pub(super) struct Phase {
    /// The rung's class of each colour.
    pub(super) classes: Vec<u8>,
    pub(super) pool: Pool,
    /// The shortest entry of each coset.
    firsts: Index,
    /// For each entry, the next in its coset.
    nexts: Vec<u32>,
}

impl Phase {
    /// `cosets` has the hash of each entry's coset.
    pub(super) fn new(classes: Vec<u8>, pool: Pool, cosets: &[u64]) -> Self {
        let mut firsts = Index::new(cosets.len());
        let mut nexts = vec![END; cosets.len()];
        // Each entry goes to the front of its list, so they are entered from the longest to the shortest.
        for entry in (0..cosets.len()).rev() {
            firsts.prefetch(cosets[entry.saturating_sub(LOOKAHEAD)]);
            nexts[entry] = firsts.insert(cosets[entry], entry as u32).unwrap_or(END);
        }
        Self { classes, pool, firsts, nexts }
    }

    /// Starters for the goal's next pool: the quotients of entries in one coset, which are Schreier generators.
    pub(super) fn collisions(
        &self,
        cosets: &[u64],
        size: usize,
        budget: &Budget,
    ) -> Result<Vec<Entry>, Stop> {
        let entries = &self.pool.entries;
        let mut starters = Vec::new();
        for (a, &coset) in (0u32..).zip(cosets) {
            self.prefetch_beyond(cosets, a);
            for b in self.shortest_in(coset).take_while(|&b| b < a) {
                let one = entries[a as usize];
                let other = entries[b as usize];
                // A common last factor cancels, and leaves the quotient of two shorter entries.
                if let (Origin::Product(_, x), Origin::Product(_, y)) = (one.origin, other.origin)
                    && x == y
                {
                    continue;
                }
                let length = one.length + other.length;
                // Entry 0 is the identity, so dividing by it leaves the last turn in place.
                let last = if b == 0 { one.last } else { NO_TURN };
                starters.push(Entry { origin: Origin::Match(a, b), length, last });
                starters.push(Entry { origin: Origin::Match(b, a), length, last: NO_TURN });
            }
            if a.is_multiple_of(CHECK_INTERVAL) {
                thin_out(&mut starters, size);
                budget.check()?;
            }
        }
        Ok(starters)
    }

    /// Starters for the start's next pool: each of `states` with the sequences that bring it up to the rung.
    pub(super) fn matches(&self, states: &Pool, size: usize, budget: &Budget) -> Result<Vec<Entry>, Stop> {
        let mut starters = Vec::new();
        for (state, (&coset, entry)) in (0u32..).zip(states.cosets.iter().zip(&states.entries)) {
            self.prefetch_beyond(&states.cosets, state);
            for sequence in self.shortest_in(coset) {
                let length = entry.length + self.pool.entries[sequence as usize].length;
                starters.push(Entry { origin: Origin::Match(state, sequence), length, last: NO_TURN });
            }
            if state.is_multiple_of(CHECK_INTERVAL) {
                thin_out(&mut starters, size);
                budget.check()?;
            }
        }
        Ok(starters)
    }

    #[inline]
    fn prefetch_beyond(&self, cosets: &[u64], at: u32) {
        if let Some(&coset) = cosets.get(at as usize + LOOKAHEAD) {
            self.firsts.prefetch(coset);
        }
    }

    fn shortest_in(&self, coset: u64) -> impl Iterator<Item = u32> {
        let next = |&entry: &u32| Some(self.nexts[entry as usize]).filter(|&next| next != END);
        std::iter::successors(self.firsts.get(coset), next).take(MATCHES)
    }
}

/// Drops the longest starters, if there are far too many for a pool of this `size`.
fn thin_out(starters: &mut Vec<Entry>, size: usize) {
    if starters.len() > MAX_MATCHES_FACTOR * size {
        let kept = KEPT_MATCHES_FACTOR * size;
        starters.select_nth_unstable_by_key(kept, |entry| entry.length);
        starters.truncate(kept);
    }
}
