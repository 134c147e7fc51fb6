//! The census that ranks each state among all arrangements of its pieces, at three bits for each.
//!
//! It serves puzzles that cannot be split into rows, such as those with just two colours.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use deosil_base::{Budget, Fingerprint, Stop};

use super::{Halt, Layers, set_bits};
use crate::compile::Colouring;
use crate::space::Space;
use crate::tables::{Words, prefetch, read_numbers, write_numbers};

const MAX_TABLE: usize = 1 << 20;
/// Words that a thread takes from the queue at once.
const CHUNK_WORDS: usize = if cfg!(test) { 8 } else { 256 };
/// Children whose cache misses overlap.
const BATCH: usize = 128;

/// Ranks one orbit slot by slot. The pieces not yet read are a *stock*, numbered in mixed radix.
struct OrbitRanking {
    keys: Range<usize>,
    /// For each kind of piece: its first colour, and what one of it adds to the number of a stock.
    kinds: Vec<(u16, usize)>,
    full_stock: usize,
    /// For each stock and kind, the arrangements that start with an earlier kind.
    before: Vec<u64>,
    /// The arrangements of the full stock, and of the twists.
    orders: u64,
    twists: u64,
    twists_per_slot: u64,
}

pub(super) struct Ranking {
    orbits: Vec<OrbitRanking>,
    /// For each colour: its kind, and its twist.
    colours: Vec<(usize, u64)>,
    pub(super) size: u64,
}

impl Ranking {
    /// `None` if the arrangements are too many to number.
    pub(super) fn new(space: &Space, goal: &[u16]) -> Option<Self> {
        let layout = &space.layout;
        let mut ranking =
            Self { orbits: Vec::new(), colours: vec![(usize::MAX, 0); layout.colours.len()], size: 1 };
        for orbit in layout.orbits() {
            let (mut kinds, mut counts, mut stocks) = (Vec::new(), Vec::new(), 1usize);
            for first in orbit.colours.clone().map(|colour| colour as u16) {
                if ranking.colours[usize::from(first)].0 == usize::MAX {
                    layout.colours_of_piece(first).zip(0..).for_each(|(colour, twist)| {
                        ranking.colours[usize::from(colour)] = (kinds.len(), twist)
                    });
                    let count = goal[orbit.keys.clone()]
                        .iter()
                        .filter(|&&colour| layout.colours_of_piece(first).any(|own| own == colour))
                        .count();
                    kinds.push((first, stocks));
                    counts.push(count);
                    stocks =
                        stocks.checked_mul(count + 1).filter(|stocks| stocks * kinds.len() <= MAX_TABLE)?;
                }
            }
            let (mut orders, mut before) = (vec![1u64; stocks], vec![0; stocks * kinds.len()]);
            for stock in 1..stocks {
                orders[stock] = 0;
                for (kind, (&(_, stride), count)) in kinds.iter().zip(&counts).enumerate() {
                    before[stock * kinds.len() + kind] = orders[stock];
                    if stock / stride % (count + 1) > 0 {
                        orders[stock] = orders[stock].checked_add(orders[stock - stride])?;
                    }
                }
            }
            let twists_per_slot = orbit.stickers_per_slot as u64;
            let (orders, twists) =
                (orders[stocks - 1], twists_per_slot.checked_pow(orbit.slots.len() as u32)?);
            ranking.size = ranking.size.checked_mul(orders)?.checked_mul(twists)?;
            ranking.orbits.push(OrbitRanking {
                keys: orbit.keys.clone(),
                kinds,
                full_stock: stocks - 1,
                before,
                orders,
                twists,
                twists_per_slot,
            });
        }
        Some(ranking)
    }

    pub(super) fn bytes(&self) -> usize {
        (self.size / 8 * 3).try_into().unwrap_or(usize::MAX)
    }

    fn rank(&self, colour_of: impl Fn(usize) -> u16) -> usize {
        let with_orbit = |rank: u64, orbit: &OrbitRanking| {
            let (mut stock, mut order, mut twists) = (orbit.full_stock, 0, 0);
            for key in orbit.keys.clone() {
                let (kind, twist) = self.colours[usize::from(colour_of(key))];
                order += orbit.before[stock * orbit.kinds.len() + kind];
                stock -= orbit.kinds[kind].1;
                twists = twists * orbit.twists_per_slot + twist;
            }
            (rank * orbit.orders + order) * orbit.twists + twists
        };
        self.orbits.iter().fold(0, with_orbit) as usize
    }

    fn unrank(&self, space: &Space, rank: usize, colouring: &mut Colouring) {
        let (layout, mut rank) = (&space.layout, rank as u64);
        colouring.resize(layout.stickers, 0);
        for orbit in self.orbits.iter().rev() {
            let (mut twists, mut order, mut stock) =
                (rank % orbit.twists, rank / orbit.twists % orbit.orders, orbit.full_stock);
            rank /= orbit.twists * orbit.orders;
            for key in orbit.keys.clone() {
                let before = &orbit.before[stock * orbit.kinds.len()..][..orbit.kinds.len()];
                let kind = before.iter().filter(|&&earlier| earlier <= order).count() - 1;
                (order, stock, colouring[key]) =
                    (order - before[kind], stock - orbit.kinds[kind].1, orbit.kinds[kind].0);
            }
            for key in orbit.keys.clone().rev().take_while(|_| orbit.twists > 1) {
                colouring[key] = (0..twists % orbit.twists_per_slot)
                    .fold(colouring[key], |colour, _| layout.next_colour[usize::from(colour)]);
                twists /= orbit.twists_per_slot;
            }
        }
        for (sticker, &previous) in (layout.keys..).zip(&layout.previous_sticker) {
            colouring[sticker] = layout.next_colour[usize::from(colouring[usize::from(previous)])];
        }
    }
}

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
}

impl<'a> Ranked<'a> {
    pub(super) fn new(
        space: &'a Space,
        ranking: Ranking,
        goals: &[Colouring],
        states: u64,
    ) -> Result<Self, Stop> {
        let bitmap = |goals: &[Colouring]| -> Result<Words, Stop> {
            let mut words = Words::zeroed(ranking.size.div_ceil(64) as usize)?;
            goals
                .iter()
                .map(|goal| ranking.rank(|key| goal[key]))
                .for_each(|rank| words.exclusive()[rank / 64] |= 1 << (rank % 64));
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
            ranking,
        })
    }

    /// Marks in `next` the children of the frontier's states in `words`, or if `is_backward`, the unseen
    /// states there that have a parent.
    fn expand(&self, words: Range<usize>, is_backward: bool) {
        let (seen, frontier, next) = (self.seen.shared(), self.frontier.shared(), self.next.shared());
        let has = |bitmap: &[AtomicU64], rank: usize| bitmap[rank / 64].load(Relaxed) >> (rank % 64) & 1 == 1;
        let first = 64 * words.start;
        let ranks = set_bits(
            words.map(|at| if is_backward { !seen[at].load(Relaxed) } else { frontier[at].load(Relaxed) }),
        );
        let mut ranks =
            ranks.map(|bit| first + bit).take_while(|&rank| (rank as u64) < self.ranking.size).peekable();
        let (mut state, mut edges) = (Vec::new(), Vec::new());
        while let Some(rank) = ranks.next() {
            self.ranking.unrank(self.space, rank, &mut state);
            for turn in &self.space.turns.all {
                let child = self.ranking.rank(|key| state[usize::from(turn.shuffle[key])]);
                prefetch(if is_backward { frontier } else { next }, child / 64);
                edges.push((rank, child));
            }
            if edges.len() >= BATCH || ranks.peek().is_none() {
                for (rank, child) in
                    edges.drain(..).filter(|&(_, child)| !is_backward || has(frontier, child))
                {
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
        budget.on_every_thread(|| {
            while let first = budget.check().map(|()| self.words_done.fetch_add(CHUNK_WORDS, Relaxed))?
                && first < words
            {
                self.expand(first..words.min(first + CHUNK_WORDS), is_backward);
            }
            Ok::<(), Stop>(())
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
            (self.frontier_size, self.unseen) = (count, self.unseen.map(|unseen| unseen - count));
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
        let samples = (0..64).map(|step| (self.ranking.size / 64 * step + step) % self.ranking.size);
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
        [&mut self.seen, &mut self.frontier, &mut self.next]
            .into_iter()
            .try_for_each(|bits| write_numbers(out, bits.exclusive()))
    }

    fn read(&mut self, input: &mut dyn Read) -> io::Result<()> {
        let [words_done, frontier_size, unseen] = read_numbers(input)?;
        (self.words_done, self.frontier_size) = ((words_done as usize).into(), frontier_size);
        self.unseen = self.unseen.and(Some(unseen));
        [&mut self.seen, &mut self.frontier, &mut self.next]
            .into_iter()
            .try_for_each(|bits| input.read_exact(bytemuck::cast_slice_mut(bits.exclusive())))
    }
}
