//! A request on a map, as the searches see it.

use super::{Decimal, Graph, MAX_WEIGHTS, NONE};

/// The weights that a part may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bounds {
    pub(crate) least: u64,
    pub(crate) most: u64,
}

impl Bounds {
    /// How far `weight` lies outside.
    #[inline]
    pub(crate) fn miss(self, weight: u64) -> u64 {
        self.least.saturating_sub(weight) + weight.saturating_sub(self.most)
    }

    pub(crate) fn middle(self) -> u64 {
        self.least.midpoint(self.most)
    }

    /// The weights that this part and `count` of `other` may have together.
    pub(crate) fn plus(self, other: Self, count: usize) -> Self {
        let add = |own: u64, each: u64| own.saturating_add(each.saturating_mul(count as u64));
        Self { least: add(self.least, other.least), most: add(self.most, other.most) }
    }

    /// In words, where the weights have so many decimal `places`.
    pub(crate) fn in_words(self, places: u8) -> String {
        let [least, most] = [self.least, self.most].map(|units| Decimal::new(units, places).grouped());
        if least == most { least } else { format!("{least} to {most}") }
    }
}

pub(crate) struct Problem<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) bounds: Vec<Bounds>,
    /// The same for each of the graph's further weights.
    pub(crate) further_bounds: Vec<Vec<Bounds>>,
    /// For each part, the cells that it must hold.
    pub(crate) pins: Vec<Vec<u32>>,
    /// For each cell, the part that must hold it, or [`NONE`]. Empty if nothing is pinned.
    pinned: Vec<u32>,
    pub(crate) islands: Vec<Vec<u32>>,
}

impl<'a> Problem<'a> {
    pub(crate) fn new(graph: &'a Graph, bounds: Vec<Bounds>, pairs: &[(usize, usize)]) -> Self {
        let mut pins = vec![Vec::new(); bounds.len()];
        let mut pinned = vec![NONE; if pairs.is_empty() { 0 } else { graph.cells() }];
        for &(cell, part) in pairs {
            if std::mem::replace(&mut pinned[cell], part as u32) == NONE {
                pins[part].push(cell as u32);
            }
        }
        Self { graph, bounds, further_bounds: Vec::new(), pins, pinned, islands: graph.islands() }
    }

    pub(crate) fn has_further_weights(&self) -> bool {
        !self.further_bounds.is_empty()
    }

    pub(crate) fn bounds_on(&self, scale: usize) -> &[Bounds] {
        if scale == 0 { &self.bounds } else { &self.further_bounds[scale - 1] }
    }

    /// Whether `cells` meet the bounds of `part` on each weight after the first.
    #[inline]
    pub(crate) fn suits_further_weights(&self, part: usize, cells: impl IntoIterator<Item = u32>) -> bool {
        if !self.has_further_weights() {
            return true;
        }
        let mut sums = [0; MAX_WEIGHTS];
        for cell in cells {
            for (sum, weights) in sums.iter_mut().zip(self.graph.further_weights()) {
                *sum += weights[cell as usize];
            }
        }
        self.further_bounds.iter().zip(sums).all(|(bounds, sum)| bounds[part].miss(sum) == 0)
    }

    pub(crate) fn parts(&self) -> usize {
        self.bounds.len()
    }

    pub(crate) fn has_pins(&self) -> bool {
        !self.pinned.is_empty()
    }

    #[inline]
    pub(crate) fn pin(&self, cell: u32) -> u32 {
        self.pinned.get(cell as usize).copied().unwrap_or(NONE)
    }

    #[inline]
    pub(crate) fn is_pinned(&self, cell: u32) -> bool {
        self.pin(cell) != NONE
    }

    /// The parts, grouped with those that could take their place. The heaviest come first.
    pub(crate) fn kinds(&self) -> Vec<Vec<u32>> {
        let kind = |&part: &u32| {
            let part = part as usize;
            let further = Vec::from_iter(self.further_bounds.iter().map(|bounds| bounds[part]));
            std::cmp::Reverse((self.bounds[part], self.pins[part].first(), further))
        };
        let mut parts: Vec<u32> = (0..self.parts() as u32).collect();
        parts.sort_by_key(kind);
        parts.chunk_by(|a, b| kind(a) == kind(b)).map(<[u32]>::to_vec).collect()
    }

    /// The least and the most that any part may weigh.
    pub(crate) fn extremes(&self) -> Bounds {
        let least = self.bounds.iter().map(|bounds| bounds.least).min().unwrap_or(0);
        Bounds { least, most: self.bounds.iter().map(|bounds| bounds.most).max().unwrap_or(0) }
    }
}
