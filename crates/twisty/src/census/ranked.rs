//! The census that ranks each state among all arrangements of its pieces, at three bits for each.
//!
//! It serves puzzles that cannot be split into rows, such as those with just two colours.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use deosil_base::{Budget, Fingerprint, Stop};

use super::layers::{Halt, Layers, count_bits, ends_at, is_subset, set_bits};
use super::ranking::Ranking;
use crate::compile::Colouring;
use crate::space::Space;
use crate::tables::{Words, prefetch, read_numbers, require, write_numbers};

/// Children whose cache misses overlap. With fewer, a prefetch has not arrived when it is needed. With more, it may
/// have left the cache again.
const BATCH: usize = 128;
/// The states by which a checkpoint tells one ranking from another. Changing it makes old checkpoints foreign.
const SAMPLES: u64 = 64;

pub(super) struct Ranked<'a> {
    space: &'a Space,
    ranking: Ranking,
    seen: Words,
    frontier: Words,
    next: Words,
    frontier_size: u64,
    /// The words that are expanded into `next`.
    words_done: AtomicUsize,
    /// The arrangements not seen yet, or `None` if some can never be reached.
    unseen: Option<u64>,
    /// Words that a thread takes from the queue at once.
    chunk_words: usize,
}

impl<'a> Ranked<'a> {
    pub(super) fn new(
        space: &'a Space,
        ranking: Ranking,
        goals: &[Colouring],
        states: u64,
        chunk_words: usize,
    ) -> Result<Self, Stop> {
        let bitmap = |goals: &[Colouring]| -> Result<Words, Stop> {
            let mut words = Words::zeroed(ranking.size.div_ceil(64) as usize)?;
            for goal in goals {
                let rank = ranking.rank(|key| goal[key]);
                words.exclusive()[rank / 64] |= 1 << (rank % 64);
            }
            Ok(words)
        };
        let unseen = (states == ranking.size).then(|| states - goals.len() as u64);
        Ok(Self {
            space,
            seen: bitmap(goals)?,
            frontier: bitmap(goals)?,
            next: bitmap(&[])?,
            frontier_size: goals.len() as u64,
            words_done: AtomicUsize::new(0),
            unseen,
            chunk_words,
            ranking,
        })
    }

    /// Marks in `next` the children of the frontier's states in `words`, or if `is_backward`, the unseen
    /// states there that have a parent.
    fn expand(&self, words: Range<usize>, is_backward: bool) {
        let seen = self.seen.shared();
        let frontier = self.frontier.shared();
        let next = self.next.shared();
        let has = |bitmap: &[AtomicU64], rank: usize| bitmap[rank / 64].load(Relaxed) >> (rank % 64) & 1 == 1;
        let first = 64 * words.start;
        let ranks = set_bits(
            words.map(|at| if is_backward { !seen[at].load(Relaxed) } else { frontier[at].load(Relaxed) }),
        );
        let mut ranks =
            ranks.map(|bit| first + bit).take_while(|&rank| (rank as u64) < self.ranking.size).peekable();
        let mut state = Vec::new();
        let mut edges = Vec::new();
        while let Some(rank) = ranks.next() {
            self.ranking.unrank(self.space, rank, &mut state);
            for turn in &self.space.turns.all {
                let child = self.ranking.rank(|key| state[usize::from(turn.shuffle[key])]);
                prefetch(if is_backward { frontier } else { next }, child / 64);
                edges.push((rank, child));
            }
            if edges.len() >= BATCH || ranks.peek().is_none() {
                for (rank, child) in edges.drain(..) {
                    if is_backward && !has(frontier, child) {
                        continue;
                    }
                    let found = if is_backward { rank } else { child };
                    if !has(next, found) {
                        next[found / 64].fetch_or(1 << (found % 64), Relaxed);
                    }
                }
            }
        }
    }
}

impl Layers for Ranked<'_> {
    fn advance(&mut self, budget: &Budget) -> Result<u64, Halt> {
        let is_backward = self.unseen.is_some_and(|unseen| unseen < self.frontier_size);
        let words = self.seen.shared().len();
        budget.on_every_thread(|| -> Result<(), Stop> {
            loop {
                budget.check()?;
                let first = self.words_done.fetch_add(self.chunk_words, Relaxed);
                if first >= words {
                    return Ok(());
                }
                self.expand(first..words.min(first + self.chunk_words), is_backward);
            }
        })?;
        self.words_done = AtomicUsize::new(0);
        let mut count = 0;
        for (next, seen) in self.next.exclusive().iter_mut().zip(self.seen.exclusive()) {
            *next &= !*seen;
            *seen |= *next;
            count += u64::from(next.count_ones());
        }
        if count > 0 {
            std::mem::swap(&mut self.frontier, &mut self.next);
            self.next.exclusive().fill(0);
            self.frontier_size = count;
            if let Some(unseen) = &mut self.unseen {
                *unseen -= count;
            }
        }
        Ok(count)
    }

    fn examples(&mut self, most: usize) -> Vec<Colouring> {
        let state = |rank: usize| {
            let mut state = Vec::new();
            self.ranking.unrank(self.space, rank, &mut state);
            state
        };
        set_bits(self.frontier.shared().iter().map(|word| word.load(Relaxed))).take(most).map(state).collect()
    }

    fn describe(&self, print: &mut Fingerprint) {
        let samples =
            (0..SAMPLES).map(|step| (self.ranking.size / SAMPLES * step + step) % self.ranking.size);
        print.bytes("ranked");
        for rank in samples {
            let mut state = Vec::new();
            self.ranking.unrank(self.space, rank as usize, &mut state);
            print.numbers(state.into_iter().map(usize::from));
        }
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        write_numbers(
            out,
            &[self.words_done.load(Relaxed) as u64, self.frontier_size, self.unseen.unwrap_or(0)],
        )?;
        for bits in [&mut self.seen, &mut self.frontier, &mut self.next] {
            write_numbers(out, bits.exclusive())?;
        }
        Ok(())
    }

    fn read(&mut self, input: &mut dyn Read, counts: &[u64], _most_bytes: usize) -> io::Result<()> {
        let [words_done, frontier_size, unseen] = read_numbers(input)?;
        self.words_done = AtomicUsize::new(words_done.min(self.seen.shared().len() as u64) as usize);
        self.frontier_size = frontier_size;
        if self.unseen.is_some() {
            self.unseen = Some(unseen);
        }
        for bits in [&mut self.seen, &mut self.frontier, &mut self.next] {
            input.read_exact(bytemuck::cast_slice_mut(bits.exclusive()))?;
            require(ends_at(bits.exclusive(), self.ranking.size as usize))?;
        }
        let (seen, frontier) = (self.seen.exclusive(), self.frontier.exclusive());
        let total = count_bits(seen);
        require(is_subset(frontier, seen) && total == counts.iter().sum::<u64>())?;
        require(count_bits(frontier) == frontier_size && counts.last() == Some(&frontier_size))?;
        require(self.unseen.is_none_or(|unseen| unseen == self.ranking.size - total))
    }
}
