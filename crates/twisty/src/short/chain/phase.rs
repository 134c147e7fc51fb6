//! All that it takes to get from one subgroup into the next.

use deosil_base::{Budget, Stop};

use super::coordinate::Coordinate;
use super::features::Features;
use super::image::Image;
use super::keys::{NOISE, scatter};
use super::packing::pack;
use super::sifter::Sifter;
use super::subgroup::{Move, Subgroup, is_distinct, set_where};
use super::table::Table;
use crate::projection::{MAX_MOVES, MoveSet, members, set_of};
use crate::short::words::Algebra;

/// The most entries of a table for several features. Larger ones guide a little better, but take longer to build and
/// miss the processor's cache.
const TABLE_ENTRIES: usize = 1 << 20;
/// A beam is given up at so many times the expected length, and so many turns more. By then it is wandering.
const DEEPEST: [f64; 2] = [2.0, 16.0];

pub(super) struct Phase {
    /// The upper subgroup's moves, among all.
    pub(super) upper: MoveSet,
    /// Those moves. Every other set here is of these.
    pub(super) moves: Vec<Move>,
    pub(super) inverses: Vec<usize>,
    /// For each move, the powers of its axis.
    pub(super) coaxial: Vec<MoveSet>,
    /// For each move, those that commute with it.
    pub(super) commuting: Vec<MoveSet>,
    /// The moves of the lower subgroup.
    pub(super) kept: MoveSet,
    pub(super) images: Vec<Image>,
    /// No way through it that is so long is looked for.
    pub(super) deepest: u8,
    pub(super) coordinates: Vec<Coordinate>,
    pub(super) tables: Vec<Table>,
    /// For each point, a hash of its colour.
    colour_factors: Vec<u64>,
    /// For each point, its class in the lower subgroup.
    classes: Vec<usize>,
    lower: Sifter,
}

impl Phase {
    /// `length` is about the fewest turns that it takes.
    pub(super) fn new(
        upper: Subgroup<'_>,
        lower: Subgroup<'_>,
        length: f64,
        algebra: &Algebra,
        symmetries: &[Image],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let board = upper.board;
        let moves: Vec<Move> = upper.moves().cloned().collect();
        let numbers = members(upper.set).enumerate();
        let kept = set_of(numbers.filter_map(|(own, number)| (lower.set >> number & 1 == 1).then_some(own)));
        let (coordinates, tables) = pack(Features::find(upper, lower, &moves, kept, budget), TABLE_ENTRIES);
        // A coordinate may have been left out only for lack of time.
        budget.check()?;
        let table = |numbers: Vec<usize>| Table::new(&numbers, &coordinates, &moves, kept, budget);
        let coaxial: Vec<MoveSet> =
            moves.iter().map(|one| set_where(&moves, |other| other.axis == one.axis)).collect();
        // The powers of an axis are in order, so inverses are as far from either end.
        let inverse =
            |(at, powers): (usize, &MoveSet)| (powers.trailing_zeros() + powers.ilog2()) as usize - at;
        let commuting = |one: &Move| set_where(&moves, |other| algebra.commute(one.word[0], other.word[0]));
        let has_inverses = board.orbits.iter().all(|orbit| is_distinct(board, orbit));
        let mut classes = vec![0; board.points()];
        for (number, class) in lower.classes().into_iter().enumerate() {
            class.into_iter().for_each(|point| classes[point] = number);
        }
        Ok(Self {
            upper: upper.set,
            tables: tables.into_iter().map(table).collect::<Result<_, _>>()?,
            inverses: coaxial.iter().enumerate().map(inverse).collect(),
            commuting: moves.iter().map(commuting).collect(),
            images: Image::distinct(symmetries, upper.set, lower.set, has_inverses),
            deepest: ((DEEPEST[0] * length + DEEPEST[1]) as u8).min(u8::MAX - 1),
            colour_factors: board.goal.iter().map(|&colour| scatter(NOISE[usize::from(colour)])).collect(),
            lower: lower.sifter(),
            classes,
            coaxial,
            moves,
            kept,
            coordinates,
        })
    }

    pub(super) fn bytes(&self) -> usize {
        let tables = self.tables.iter().map(|table| table.scores.len());
        self.coordinates.iter().map(Coordinate::bytes).chain(tables).sum()
    }

    /// The number of the state of which a candidate is an image, and which image it is.
    pub(super) fn origin(&self, candidate: usize) -> (usize, &Image) {
        (candidate / self.images.len(), &self.images[candidate % self.images.len()])
    }

    /// Whether a state is in the lower subgroup, but for the laws of identical pieces. For the goal it is exact.
    pub(super) fn has_arrived(&self, places: &[u8]) -> bool {
        places.iter().zip(&self.classes).all(|(&place, &class)| self.classes[usize::from(place)] == class)
            && self.lower.contains(places)
    }

    /// Appends a state's coordinates to `values`, and says whether it has them all.
    pub(super) fn locate(&self, places: &[u8], values: &mut Vec<u32>) -> bool {
        let before = values.len();
        values.extend(self.coordinates.iter().map_while(|coordinate| coordinate.value(places)));
        let is_known = values.len() == before + self.coordinates.len();
        if !is_known {
            values.truncate(before);
        }
        is_known
    }

    pub(super) fn score(&self, values: &[u32]) -> u16 {
        self.tables.iter().map(|table| u16::from(table.score(values))).sum()
    }

    /// The score after each move.
    #[inline]
    pub(super) fn score_children(&self, values: &[u32], scores: &mut [u16]) {
        scores.fill(0);
        let mut indices = [0; MAX_MOVES];
        let indices = &mut indices[..scores.len()];
        for table in &self.tables {
            indices.fill(0);
            for &(number, stride) in &table.parts {
                self.coordinates[number].add_row(values[number], stride, indices);
            }
            for (score, &index) in scores.iter_mut().zip(&*indices) {
                *score += u16::from(table.scores[index as usize]);
            }
        }
    }

    pub(super) fn all(&self) -> MoveSet {
        MoveSet::MAX >> (MAX_MOVES - self.moves.len())
    }

    /// Appends the coordinates that the move of this number makes of `values`.
    #[inline]
    pub(super) fn push_after(&self, values: &[u32], by: usize, images: &mut Vec<u32>) {
        images.extend(
            self.coordinates.iter().zip(values).map(|(coordinate, &value)| coordinate.after(value, by)),
        );
    }

    /// Stands for the coset with these coordinates.
    #[inline]
    pub(super) fn key(values: &[u32]) -> u64 {
        let term = |(&value, &factor): (&u32, &u64)| u64::from(value).wrapping_mul(factor);
        scatter(values.iter().zip(&NOISE).map(term).fold(0, u64::wrapping_add))
    }

    /// The key after each move.
    pub(super) fn children_keys(&self, values: &[u32], keys: &mut [u64]) {
        keys.fill(0);
        let mut row = [0; MAX_MOVES];
        let row = &mut row[..keys.len()];
        for ((coordinate, &value), &factor) in self.coordinates.iter().zip(values).zip(&NOISE) {
            row.fill(0);
            coordinate.add_row(value, 1, row);
            for (key, &image) in keys.iter_mut().zip(&*row) {
                *key = key.wrapping_add(u64::from(image).wrapping_mul(factor));
            }
        }
        keys.iter_mut().for_each(|key| *key = scatter(*key));
    }

    /// Stands for a whole state, whichever of its identical pieces lies where.
    pub(super) fn state_key(&self, places: &[u8]) -> u64 {
        let term = |(&place, &factor): (&u8, &u64)| NOISE[usize::from(place)].wrapping_mul(factor);
        scatter(places.iter().zip(&self.colour_factors).map(term).fold(0, u64::wrapping_add))
    }
}
