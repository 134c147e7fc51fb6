//! A short sequence for every 3-cycle of one orbit, as a conjugate of those that were found.

use deosil_base::{Budget, Stop};

use crate::perm::Perm;
use crate::short::board::{Board, Orbit};
use crate::short::words::{Algebra, Word, product};

/// About the most conjugates that one table tries.
const MAX_WORK: usize = 12_000_000;
const UNREACHED: u16 = u16::MAX;
/// Marks the number of a seed, as against that of a turn.
const SEED: u16 = 1 << 15;

/// `[a, b, c]` brings the piece at point `b` to `a`, that at `c` to `b`, and that at `a` to `c`.
pub(super) type Cycle = [u16; 3];

pub(super) struct Cycles {
    pub(super) orbit: Orbit,
    /// What each turn does to the orbit's points.
    pub(super) turns: Vec<Perm>,
    /// For each point, its piece and its twist.
    places: Vec<(u16, u16)>,
    seeds: Vec<Word>,
    /// For each cycle, its length, and the seed that it is or the turn that sets it up.
    ways: Vec<(u16, u16)>,
    pub(super) mean_length: f64,
}

impl Cycles {
    pub(super) fn bytes(orbit: &Orbit) -> usize {
        8 * orbit.pieces() * orbit.points.len().pow(2)
    }

    /// `None` unless the conjugates of `seeds` are all the cycles that there could be.
    pub(super) fn new(
        board: &Board,
        algebra: &Algebra,
        orbit: &Orbit,
        mut seeds: Vec<Word>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        if seeds.is_empty() {
            return Ok(None);
        }
        seeds.extend(seeds.iter().map(|word| algebra.inverse(word)).collect::<Vec<Word>>());
        let (points, twists) = (orbit.points.len(), orbit.twists as u16);
        let mut table = Self {
            orbit: orbit.clone(),
            turns: board.turns.iter().map(|turn| orbit.local(turn)).collect(),
            places: (0..points as u16).map(|point| (point / twists, point % twists)).collect(),
            ways: vec![(UNREACHED, 0); orbit.pieces() * points * points],
            seeds,
            mean_length: 0.0,
        };
        let mut by_length: Vec<Vec<Cycle>> = Vec::new();
        for number in 0..table.seeds.len() {
            let perm = product(&table.turns, &table.seeds[number]);
            if let Some(a) = (0..points as u16).find(|&point| perm[usize::from(point)] != point) {
                let b = perm[usize::from(a)];
                table.offer(
                    [a, b, perm[usize::from(b)]],
                    table.seeds[number].len(),
                    SEED | number as u16,
                    &mut by_length,
                );
            }
        }
        let mut setups: Vec<u16> =
            (0..algebra.turns() as u16).filter(|&turn| !table.turns[usize::from(turn)].is_sorted()).collect();
        // A large orbit cannot afford every power as a setup. Single steps are enough, and the others only shorten.
        setups.sort_by_key(|&turn| {
            (
                algebra.power_of(turn) != 1,
                algebra.power_of(turn).unsigned_abs().count_ones(),
                algebra.power_of(turn).abs(),
            )
        });
        let steps = setups.iter().filter(|&&turn| algebra.power_of(turn) == 1).count();
        setups.truncate(steps.max(3 * MAX_WORK / table.ways.len()));
        let (mut count, mut total, mut length) = (0, 0, 0);
        while let Some(cycles) = by_length.get_mut(length).map(std::mem::take) {
            for cycle in cycles {
                let (own_length, way) = table.ways[table.index(cycle)];
                if usize::from(own_length) == length {
                    (count, total) = (count + 1, total + length);
                    if count % 1024 == 0 {
                        budget.check()?;
                    }
                    let ends = if way & SEED == 0 { [way; 2] } else { table.ends(way) };
                    for &turn in &setups {
                        // A setup that merges with an end of the sequence may cost less.
                        let merged = ends.iter().filter(|&&end| algebra.merges(turn, end)).count();
                        let image = cycle.map(|point| table.turns[usize::from(turn)][usize::from(point)]);
                        table.offer(image, length + 2 - merged.min(1), turn, &mut by_length);
                    }
                }
            }
            length += 1;
        }
        let pieces = orbit.pieces();
        table.mean_length = total as f64 / count as f64;
        Ok((3 * count == pieces * (pieces - 1) * (pieces - 2) * orbit.twists.pow(2)).then_some(table))
    }

    fn ends(&self, way: u16) -> [u16; 2] {
        let seed = &self.seeds[usize::from(way & !SEED)];
        [seed[0], seed[seed.len() - 1]]
    }

    #[inline]
    fn offer(&mut self, cycle: Cycle, length: usize, way: u16, by_length: &mut Vec<Vec<Cycle>>) {
        let index = self.index(cycle);
        if length < self.ways[index].0.into() {
            self.ways[index] = (length as u16, way);
            by_length.resize_with(by_length.len().max(length + 1), Vec::new);
            by_length[length].push(cycle);
        }
    }

    /// A cycle is the same from any of its pieces, and from any point of that.
    #[inline]
    fn index(&self, [a, b, c]: Cycle) -> usize {
        let [a, b, c] = if a < b.min(c) {
            [a, b, c]
        } else if b < c {
            [b, c, a]
        } else {
            [c, a, b]
        };
        let (piece, twist) = self.places[usize::from(a)];
        let untwisted = |point: u16| {
            let wraps = self.places[usize::from(point)].1 < twist;
            usize::from(point) + if wraps { self.orbit.twists } else { 0 } - usize::from(twist)
        };
        (usize::from(piece) * self.places.len() + untwisted(b)) * self.places.len() + untwisted(c)
    }

    #[inline]
    pub(super) fn length(&self, cycle: Cycle) -> usize {
        self.ways[self.index(cycle)].0.into()
    }

    pub(super) fn word(&self, algebra: &Algebra, mut cycle: Cycle) -> Word {
        let mut setup = Vec::new();
        loop {
            let way = self.ways[self.index(cycle)].1;
            if way & SEED != 0 {
                return algebra.conjugate(&setup, &self.seeds[usize::from(way & !SEED)]);
            }
            setup.push(way);
            cycle = cycle.map(|point| self.turns[usize::from(algebra.undo(way))][usize::from(point)]);
        }
    }

    /// Makes `cycle` in a colouring of the orbit.
    pub(super) fn apply(&self, cycle: Cycle, colours: &mut [u16]) {
        for twist in 0..self.orbit.twists {
            let [a, b, c] = cycle.map(|point| self.twisted(point, twist));
            (colours[a], colours[b], colours[c]) = (colours[b], colours[c], colours[a]);
        }
    }

    pub(super) fn twisted(&self, point: u16, by: usize) -> usize {
        let twist = usize::from(self.places[usize::from(point)].1);
        usize::from(point) - twist + (twist + by) % self.orbit.twists
    }
}
