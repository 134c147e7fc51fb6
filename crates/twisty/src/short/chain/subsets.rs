//! A coordinate for the places of one set of points, where those are too many to list what each move does to them.
//!
//! A value is the rank of a mask of places, among all masks with as many bits. Moves work on the mask, half at a time.

use super::subgroup::Move;

/// The most places. The tables of the halves grow with the square root of 2 to this power.
const MAX_PLACES: usize = 2 * HALF;
const HALF: usize = 13;
const OUTSIDE: u32 = 0;

pub(super) struct Subsets {
    points: Vec<u8>,
    /// For each place, its bit, or [`OUTSIDE`].
    bits: Vec<u32>,
    low_bits: usize,
    /// In rising order. The goal's is the first.
    masks: Vec<u32>,
    /// For each half of a mask, what it adds to the rank.
    ranks: [Vec<u32>; 2],
    /// For each half of a mask, a row with what each move makes of it.
    images: [Vec<u32>; 2],
    moves: usize,
}

impl Subsets {
    /// How many ways there are to choose some of so many places, unless those are too many for a mask.
    pub(super) fn count(chosen: usize, places: usize) -> Option<usize> {
        let count =
            || (0..chosen).fold(1, |count, taken| count * (places - taken) as u64 / (taken as u64 + 1));
        (places <= MAX_PLACES).then(|| count() as usize)
    }

    /// The moves keep `places`, which hold `points` and are few enough for [`Subsets::count`].
    pub(super) fn new(points: &[u8], places: &[u8], moves: &[Move]) -> Self {
        let others = places.iter().filter(|place| !points.contains(place));
        let order: Vec<usize> = points.iter().chain(others).map(|&place| place.into()).collect();
        let mut bits = vec![OUTSIDE; usize::from(u8::MAX) + 1];
        for (bit, &place) in order.iter().enumerate() {
            bits[place] = 1 << bit;
        }
        let low_bits = order.len() / 2;
        let halves = [&order[..low_bits], &order[low_bits..]];
        let images = halves.map(|half| {
            let mut images = vec![0; moves.len()];
            for &place in half {
                let singles = moves.iter().map(|own| bits[usize::from(own.carry[place])]).cycle();
                let with_place: Vec<u32> =
                    images.iter().zip(singles).map(|(image, single)| image | single).collect();
                images.extend(with_place);
            }
            images
        });

        let mut lows_by_count = vec![Vec::new(); MAX_PLACES + 1];
        let mut ranks = [Vec::new(), Vec::new()];
        for low in 0..1u32 << low_bits {
            let alike = &mut lows_by_count[low.count_ones() as usize];
            ranks[0].push(alike.len() as u32);
            alike.push(low);
        }
        let mut masks = Vec::new();
        for high in 0..1u32 << halves[1].len() {
            ranks[1].push(masks.len() as u32);
            if let Some(left) = points.len().checked_sub(high.count_ones() as usize) {
                masks.extend(lows_by_count[left].iter().map(|low| high << low_bits | low));
            }
        }
        Self { points: points.to_vec(), bits, low_bits, masks, ranks, images, moves: moves.len() }
    }

    pub(super) fn len(&self) -> usize {
        self.masks.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.images.iter().chain([&self.masks]).map(|numbers| size_of_val(&numbers[..])).sum()
    }

    pub(super) fn value(&self, places: &[u8]) -> Option<u32> {
        let mask = self
            .points
            .iter()
            .fold(0, |mask, &point| mask | self.bits[usize::from(places[usize::from(point)])]);
        (mask.count_ones() as usize == self.points.len()).then(|| self.rank(mask))
    }

    #[inline]
    pub(super) fn after(&self, value: u32, at: usize) -> u32 {
        let [low, high] = self.half_rows(value);
        self.rank(low[at] | high[at])
    }

    /// What each move makes of a value.
    #[inline]
    pub(super) fn row(&self, value: u32) -> impl Iterator<Item = u32> {
        let [low, high] = self.half_rows(value);
        low.iter().zip(high).map(|(low, high)| self.rank(low | high))
    }

    #[inline]
    fn half_rows(&self, value: u32) -> [&[u32]; 2] {
        let halves = self.halves(self.masks[value as usize]);
        [0, 1].map(|half| &self.images[half][halves[half] * self.moves..][..self.moves])
    }

    #[inline]
    fn halves(&self, mask: u32) -> [usize; 2] {
        [(mask & ((1 << self.low_bits) - 1)) as usize, (mask >> self.low_bits) as usize]
    }

    #[inline]
    fn rank(&self, mask: u32) -> u32 {
        let [low, high] = self.halves(mask);
        self.ranks[0][low] + self.ranks[1][high]
    }
}
