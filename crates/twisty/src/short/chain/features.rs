//! Finds what must be put right to get from one subgroup into the next.
//!
//! A *feature* is one coordinate's worth of that. The best is the coset of a whole orbit, which sees every law. If that
//! has too many values, the features are the places of the sets that the lower subgroup keeps, and the twists. A law
//! that no feature sees only thins out the arrivals, since each is tested for being in the subgroup.

use std::collections::HashMap;

use deosil_base::Budget;

use super::coordinate::{Coordinate, Listed};
use super::sifter::bytes;
use super::subgroup::{Move, Subgroup, is_distinct, piece_of};
use super::subsets::Subsets;
use super::view::View;
use crate::board::Orbit;
use crate::projection::MoveSet;

/// A smaller gap is none. This only has to be above the error of rounding.
const LEAST_GAP: f64 = 0.01;
/// Sets cannot stand in for a coset if they miss so many of its bits. Each halves the states that come through.
const MOST_MISSED_BITS: f64 = 1.5;
/// The most values of a coordinate, as bits: a listed one, one that is not split for mixing with others, and one of
/// subsets. More see further, and take longer to build.
pub(super) const LISTED_BITS: f64 = 16.7;
const UNSPLIT_BITS: f64 = 11.6;
const SUBSETS_BITS: f64 = 21.5;
/// The most values of a listed coordinate for part of an orbit, with the same trade.
const MOST_PART_VALUES: usize = 50_000;

#[derive(Clone)]
pub(super) struct Feature {
    pub(super) coordinate: usize,
    /// If it is the places of some sets, the least point of their class, and those sets. Sets of one class can share
    /// a coordinate, which then has no values in which they overlap.
    pub(super) sets: Option<(usize, Vec<Vec<u8>>)>,
}

pub(super) struct Features<'a> {
    upper: Subgroup<'a>,
    lower: Subgroup<'a>,
    moves: &'a [Move],
    kept: MoveSet,
    budget: &'a Budget,
    pub(super) all: Vec<Feature>,
    pub(super) coordinates: Vec<Coordinate>,
    /// The coordinates of the sets that have been tried. `None` if it has too many values.
    known: HashMap<Vec<Vec<u8>>, Option<usize>>,
}

/// Of some sets of points in `orbit`, the first for each set of pieces. Those with their other points tell nothing new.
fn of_other_pieces<'a>(orbit: &Orbit, sets: impl Iterator<Item = &'a Vec<usize>>) -> Vec<&'a Vec<usize>> {
    let mut is_seen = vec![false; orbit.pieces()];
    let mut firsts = Vec::new();
    for set in sets.filter(|set| orbit.points.contains(&set[0])) {
        let pieces = set.iter().map(|&point| piece_of(orbit, point));
        if pieces.clone().any(|piece| !is_seen[piece]) {
            pieces.for_each(|piece| is_seen[piece] = true);
            firsts.push(set);
        }
    }
    firsts
}

impl<'a> Features<'a> {
    /// `moves` are those of `upper`, and the `kept` ones are in `lower`. Some are missing if the budget ends.
    pub(super) fn find(
        upper: Subgroup<'a>,
        lower: Subgroup<'a>,
        moves: &'a [Move],
        kept: MoveSet,
        budget: &'a Budget,
    ) -> Self {
        let (all, coordinates) = (Vec::new(), Vec::new());
        let mut features =
            Self { upper, lower, moves, kept, budget, all, coordinates, known: HashMap::new() };
        let (upper_classes, lower_classes) = (upper.classes(), lower.classes());
        for orbit in &upper.board.orbits {
            let is_distinct = is_distinct(upper.board, orbit);
            if is_distinct && features.add_coset(orbit, &orbit.points.clone().collect::<Vec<_>>()) {
                continue;
            }
            for class in of_other_pieces(orbit, upper_classes.iter()) {
                let is_whole =
                    if is_distinct { features.add_coset(orbit, class) } else { features.add_colours(class) };
                if !is_whole {
                    let parts = lower_classes.iter().filter(|part| class.contains(&part[0]));
                    features.add_parts(orbit, class, of_other_pieces(orbit, parts));
                }
            }
        }
        // The last phase sees every piece anyway.
        if kept != 0 {
            features.add_parities(&upper_classes);
        }
        features
    }

    /// Adds the parities of the `classes` of distinct pieces. A beam that did not see them could not change them.
    fn add_parities(&mut self, classes: &[Vec<usize>]) {
        let board = self.upper.board;
        let mut sets = Vec::new();
        for orbit in board.orbits.iter().filter(|orbit| is_distinct(board, orbit)) {
            for class in of_other_pieces(orbit, classes.iter()) {
                let pieces = class.chunk_by(|&a, &b| piece_of(orbit, a) == piece_of(orbit, b));
                sets.push(bytes(pieces.map(|points| points[0])));
            }
        }
        sets.retain(|pieces| pieces.len() > 1);
        sets.truncate(u64::BITS as usize);
        self.add_view(View::parities(sets, self.lower.moves().map(|own| &own.carry[..])), MOST_PART_VALUES);
    }

    /// Adds the coset on these points if it is small, or if sets would miss much of it. It says whether that is all.
    fn add_coset(&mut self, orbit: &Orbit, points: &[usize]) -> bool {
        let [upper, lower] = [self.upper, self.lower].map(|group| group.sifter_on(points));
        let gap = upper.bits() - lower.bits();
        let seen = self.upper.lawless_bits(orbit, points) - self.lower.lawless_bits(orbit, points);
        let most = if gap > seen + MOST_MISSED_BITS { LISTED_BITS } else { UNSPLIT_BITS };
        let view = View::Coset(bytes(points.iter().copied()), lower);
        gap < LEAST_GAP || (gap <= most && self.add_view(view, LISTED_BITS.exp2() as usize))
    }

    /// Adds the colours of these points if they have few arrangements, and says whether it did.
    fn add_colours(&mut self, points: &[usize]) -> bool {
        let colours: Vec<u16> = points.iter().map(|&point| self.upper.board.goal[point]).collect();
        Orbit { points: 0..points.len(), twists: 1 }.bits(&colours) <= LISTED_BITS
            && self.add_view(View::Sets(self.by_colour(points)), LISTED_BITS.exp2() as usize)
    }

    /// Adds the `parts` into which the lower subgroup splits a `class` of the upper.
    fn add_parts(&mut self, orbit: &Orbit, class: &[usize], mut parts: Vec<&Vec<usize>>) {
        parts.sort_by_key(|part| part.len());
        let one_twist: Vec<usize> = parts.iter().copied().flatten().copied().collect();
        let are_single = parts.last().is_some_and(|largest| largest.len() == 1);
        let are_twists_seen = one_twist.len() == class.len() || self.add_set(class, &one_twist);
        // The largest part lies where the others do not.
        let needed = parts.len() - usize::from(are_twists_seen && !are_single);
        for (at, part) in parts.into_iter().enumerate() {
            self.add_bound_colours(class, part);
            if self.add_bound_order(orbit, class, part) || at >= needed {
                continue;
            }
            match Subsets::count(part.len(), class.len()) {
                Some(count) if count > MOST_PART_VALUES && (count as f64).log2() <= SUBSETS_BITS => {
                    let [part, class] = [&part[..], class].map(|points| bytes(points.iter().copied()));
                    self.coordinates.push(Coordinate::Subsets(Subsets::new(&part, &class, self.moves)));
                    self.add(self.coordinates.len() - 1, None);
                }
                _ => self.add_in_shares(class, part),
            }
        }
    }

    /// Adds the places of distinct pieces in `part` together with their order, if the lower subgroup cannot put them
    /// in just any. It says whether it did.
    fn add_bound_order(&mut self, orbit: &Orbit, class: &[usize], part: &[usize]) -> bool {
        if !is_distinct(self.upper.board, orbit) {
            return false;
        }
        let lower = self.lower.sifter_on(part);
        let bound = self.lower.lawless_bits(orbit, part) - lower.bits();
        let Some(sets) = Subsets::count(part.len(), class.len()) else { return false };
        bound > LEAST_GAP
            && sets as f64 * bound.exp2() <= MOST_PART_VALUES as f64
            && self.add_view(View::Coset(bytes(part.iter().copied()), lower), MOST_PART_VALUES)
    }

    /// Adds the colours of identical pieces in `part` that the lower subgroup cannot put just anywhere there.
    fn add_bound_colours(&mut self, class: &[usize], part: &[usize]) {
        let moves: Vec<Move> = self.lower.moves().cloned().collect();
        // The last colour lies where the others do not.
        for colour in self.by_colour(part).into_iter().rev().skip(1).filter(|colour| colour.len() > 1) {
            let half = Subsets::count(colour.len(), part.len()).map_or(0, |count| count / 2);
            let points: Vec<usize> = colour.iter().map(|&point| point.into()).collect();
            if Listed::walk(View::Sets(vec![colour]), &moves, half.min(MOST_PART_VALUES), self.budget)
                .is_some()
            {
                self.add_set(class, &points);
            }
        }
    }

    fn by_colour(&self, points: &[usize]) -> Vec<Vec<u8>> {
        let goal = &self.upper.board.goal;
        let mut points = points.to_vec();
        points.sort_by_key(|&point| goal[point]);
        points.chunk_by(|&a, &b| goal[a] == goal[b]).map(|alike| bytes(alike.iter().copied())).collect()
    }

    /// Adds a set, or else its halves, or its thirds, and so on.
    fn add_in_shares(&mut self, class: &[usize], points: &[usize]) {
        let colours = self.by_colour(points);
        for count in 1..=colours.len() {
            let share = |at: usize| -> Vec<usize> {
                let own = &colours[at * colours.len() / count..(at + 1) * colours.len() / count];
                own.iter().flatten().map(|&point| point.into()).collect()
            };
            // No share is larger than the last.
            if self.add_set(class, &share(count - 1)) {
                (0..count - 1).for_each(|at| _ = self.add_set(class, &share(at)));
                return;
            }
        }
    }

    fn add_set(&mut self, class: &[usize], points: &[usize]) -> bool {
        let sets = vec![bytes(points.iter().copied())];
        let Some(coordinate) = self.coordinate_of(sets.clone(), MOST_PART_VALUES) else { return false };
        self.add(coordinate, Some((class[0], sets)));
        true
    }

    fn add_view(&mut self, view: View, most: usize) -> bool {
        let Some(listed) = Listed::walk(view, self.moves, most, self.budget) else { return false };
        self.coordinates.push(Coordinate::Listed(listed));
        self.add(self.coordinates.len() - 1, None);
        true
    }

    fn add(&mut self, coordinate: usize, sets: Option<(usize, Vec<Vec<u8>>)>) {
        if self.coordinates[coordinate].tells_something(self.kept) {
            self.all.push(Feature { coordinate, sets });
        }
    }

    /// The number of the coordinate for these sets, unless it has more than `most` values.
    pub(super) fn coordinate_of(&mut self, mut sets: Vec<Vec<u8>>, most: usize) -> Option<usize> {
        sets.sort_unstable();
        *self.known.entry(sets).or_insert_with_key(|sets| {
            let listed = Listed::walk(View::Sets(sets.clone()), self.moves, most, self.budget)?;
            self.coordinates.push(Coordinate::Listed(listed));
            Some(self.coordinates.len() - 1)
        })
    }
}
