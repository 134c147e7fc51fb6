//! A coordinate for all arrangements of a puzzle's pieces and twists, whether moves reach them or not.
//!
//! An orbit is ranked slot by slot. The pieces not yet read are a *stock*: a multiset, numbered in mixed radix by how
//! many it has of each kind. A table says for each stock how many arrangements start with an earlier kind.

use std::ops::Range;

use crate::compile::Colouring;
use crate::space::Space;

/// The most entries in an orbit's table. A larger one would miss the cache at every slot, and with a smaller limit
/// more puzzles are left to the sparse census.
const MAX_TABLE: usize = 1 << 20;

/// Pieces that are alike.
#[derive(Clone, Copy)]
struct Kind {
    /// The colour that such a piece shows when it is not twisted.
    colour: u16,
    /// What one of them adds to the number of a stock.
    weight: usize,
}

/// The piece that a colour shows.
#[derive(Clone, Copy)]
struct Shown {
    kind: usize,
    twist: u64,
}

struct OrbitRanking {
    keys: Range<usize>,
    kinds: Vec<Kind>,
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
    /// For each colour.
    shown: Vec<Shown>,
    pub(super) size: u64,
}

impl Ranking {
    /// `None` if the arrangements are too many to number.
    pub(super) fn new(space: &Space, goal: &[u16]) -> Option<Self> {
        const UNSEEN: Shown = Shown { kind: usize::MAX, twist: 0 };
        let layout = &space.layout;
        let mut ranking = Self { orbits: Vec::new(), shown: vec![UNSEEN; layout.colours.len()], size: 1 };
        for orbit in layout.orbits() {
            let mut kinds = Vec::new();
            let mut counts = Vec::new();
            let mut stocks = 1usize;
            for first in orbit.colours.clone() {
                if ranking.shown[first].kind != UNSEEN.kind {
                    continue;
                }
                let colours: Vec<u16> = layout.colours_of_piece(first as u16).collect();
                for (&colour, twist) in colours.iter().zip(0..) {
                    ranking.shown[usize::from(colour)] = Shown { kind: kinds.len(), twist };
                }
                let count = goal[orbit.keys.clone()].iter().filter(|colour| colours.contains(colour)).count();
                kinds.push(Kind { colour: first as u16, weight: stocks });
                counts.push(count);
                stocks = stocks.checked_mul(count + 1)?;
                if stocks.checked_mul(kinds.len())? > MAX_TABLE {
                    return None;
                }
            }
            let (orders, before) = count_orders(&kinds, &counts, stocks)?;
            let twists_per_slot = orbit.stickers_per_slot as u64;
            let twists = twists_per_slot.checked_pow(orbit.slots.len() as u32)?;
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

    /// What three bits for each arrangement take.
    pub(super) fn bytes(&self) -> usize {
        (self.size / 8 * 3).try_into().unwrap_or(usize::MAX)
    }

    #[inline]
    pub(super) fn rank(&self, colour_of: impl Fn(usize) -> u16) -> usize {
        let mut rank = 0;
        for orbit in &self.orbits {
            let mut stock = orbit.full_stock;
            let mut order = 0;
            let mut twists = 0;
            for key in orbit.keys.clone() {
                let Shown { kind, twist } = self.shown[usize::from(colour_of(key))];
                order += orbit.before[stock * orbit.kinds.len() + kind];
                stock -= orbit.kinds[kind].weight;
                twists = twists * orbit.twists_per_slot + twist;
            }
            rank = (rank * orbit.orders + order) * orbit.twists + twists;
        }
        rank as usize
    }

    #[inline]
    pub(super) fn unrank(&self, space: &Space, rank: usize, colouring: &mut Colouring) {
        let layout = &space.layout;
        let mut rank = rank as u64;
        colouring.resize(layout.stickers, 0);
        for orbit in self.orbits.iter().rev() {
            let mut twists = rank % orbit.twists;
            let mut order = rank / orbit.twists % orbit.orders;
            rank /= orbit.twists * orbit.orders;
            let mut stock = orbit.full_stock;
            for key in orbit.keys.clone() {
                let before = &orbit.before[stock * orbit.kinds.len()..][..orbit.kinds.len()];
                let kind = before.iter().filter(|&&earlier| earlier <= order).count() - 1;
                order -= before[kind];
                stock -= orbit.kinds[kind].weight;
                colouring[key] = orbit.kinds[kind].colour;
            }
            if orbit.twists > 1 {
                for key in orbit.keys.clone().rev() {
                    let mut colour = colouring[key];
                    for _ in 0..twists % orbit.twists_per_slot {
                        colour = layout.next_colour[usize::from(colour)];
                    }
                    colouring[key] = colour;
                    twists /= orbit.twists_per_slot;
                }
            }
        }
        // A slot's other stickers follow from its first.
        for (sticker, &previous) in (layout.keys..).zip(&layout.previous_sticker) {
            colouring[sticker] = layout.next_colour[usize::from(colouring[usize::from(previous)])];
        }
    }
}

/// The arrangements of the full stock, which has `counts` of the kinds, and the table [`OrbitRanking::before`].
fn count_orders(kinds: &[Kind], counts: &[usize], stocks: usize) -> Option<(u64, Vec<u64>)> {
    let mut orders = vec![0u64; stocks];
    let mut before = vec![0; stocks * kinds.len()];
    orders[0] = 1;
    for stock in 1..stocks {
        for (at, (kind, count)) in kinds.iter().zip(counts).enumerate() {
            before[stock * kinds.len() + at] = orders[stock];
            let in_stock = stock / kind.weight % (count + 1);
            if in_stock > 0 {
                orders[stock] = orders[stock].checked_add(orders[stock - kind.weight])?;
            }
        }
    }
    Some((orders[stocks - 1], before))
}
