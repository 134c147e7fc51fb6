//! Subgroups that some powers of the moves generate.
//!
//! A state is written as *places*: for each point of the goal, where it lies now. A move then *carries* each place to
//! another, and a state is in a subgroup if its places are one of the subgroup's permutations.

use super::sifter::{Sifter, bytes, inverse};
use crate::board::{Board, Orbit};
use crate::perm::{Perm, orbits, restricted};
use crate::projection::{MAX_MOVES, MoveSet, members, set_of};
use crate::short::words::{Algebra, Word, product};

/// The growth of the number of sequences is measured at this length. It has settled by then.
const GROWTH_LENGTH: usize = 8;

/// A power of an axis.
#[derive(Clone)]
pub(super) struct Move {
    pub(super) axis: usize,
    pub(super) exponent: i64,
    /// It has more than one turn only if steps are counted.
    pub(super) word: Word,
    pub(super) carry: Vec<u8>,
}

pub(super) fn set_where<T>(items: &[T], is_member: impl Fn(&T) -> bool) -> MoveSet {
    set_of((0..items.len()).filter(|&at| is_member(&items[at])))
}

/// Every power of every axis.
pub(super) fn all_moves(board: &Board, algebra: &Algebra) -> Vec<Move> {
    let mut moves = Vec::new();
    for (axis, order) in algebra.axes.iter().map(|axis| axis.order).enumerate() {
        for exponent in 1..order {
            let word: Word = algebra.power(axis, exponent).collect();
            let shuffle: Vec<u8> = product(&board.turns, &word).iter().map(|&point| point as u8).collect();
            moves.push(Move { axis, exponent, word, carry: inverse(&shuffle) });
        }
    }
    moves
}

/// The number of a point's piece within its orbit.
pub(super) fn piece_of(orbit: &Orbit, point: usize) -> usize {
    (point - orbit.points.start) / orbit.twists
}

/// Whether all the points of `orbit` differ.
pub(super) fn is_distinct(board: &Board, orbit: &Orbit) -> bool {
    let colours = &board.goal[orbit.points.clone()];
    colours.iter().enumerate().all(|(at, colour)| !colours[..at].contains(colour))
}

/// The size of a subgroup on one orbit of the board, in bits.
pub(super) struct Size {
    pub(super) own: f64,
    /// What it would be if the subgroup could do anything that keeps its orbits.
    pub(super) lawless: f64,
}

/// The moves of one subgroup, among all.
#[derive(Clone, Copy)]
pub(super) struct Subgroup<'a> {
    pub(super) board: &'a Board,
    pub(super) all: &'a [Move],
    pub(super) set: MoveSet,
}

impl<'a> Subgroup<'a> {
    pub(super) fn moves(self) -> impl Iterator<Item = &'a Move> {
        members(self.set).map(move |at| &self.all[at])
    }

    /// The least power of each axis.
    fn generators(self) -> Vec<Vec<u8>> {
        let mut moves: Vec<&Move> = self.moves().collect();
        moves.dedup_by_key(|own| own.axis);
        moves.into_iter().map(|own| own.carry.clone()).collect()
    }

    /// The group on some points, which it keeps. They are in rising order, and it numbers them from 0.
    pub(super) fn sifter_on(self, points: &[usize]) -> Sifter {
        let local = |perm: &Perm| restricted(perm, points).iter().map(|&point| point as u8).collect();
        let generators: Vec<Vec<u8>> = self.perms().iter().map(local).collect();
        let base = self
            .board
            .pieces()
            .filter_map(|mut piece| piece.find_map(|point| points.binary_search(&point).ok()));
        Sifter::new(&generators, &bytes(base), points.len())
    }

    /// The group on the orbits whose points all differ.
    pub(super) fn sifter(self) -> Sifter {
        let distinct = self.board.orbits.iter().filter(|orbit| is_distinct(self.board, orbit));
        Sifter::new(&self.generators(), &bytes(distinct.flat_map(Orbit::first_points)), self.board.points())
    }

    fn perms(self) -> Vec<Perm> {
        self.generators().iter().map(|carry| carry.iter().map(|&point| point.into()).collect()).collect()
    }

    /// Its size on each orbit of the board. Laws of identical pieces are not counted.
    pub(super) fn sizes(self) -> Vec<Size> {
        let sifter = self.sifter();
        let size = |orbit: &Orbit| {
            let lawless = self.lawless_bits(orbit, &orbit.points.clone().collect::<Vec<_>>());
            let levels = sifter.level_bits().filter(|&(point, _)| orbit.points.contains(&point.into()));
            let own =
                if is_distinct(self.board, orbit) { levels.map(|(_, bits)| bits).sum() } else { lawless };
            Size { own, lawless }
        };
        self.board.orbits.iter().map(size).collect()
    }

    /// Its size on some `points` of `orbit`, which it keeps, if no law bound it.
    pub(super) fn lawless_bits(self, orbit: &Orbit, points: &[usize]) -> f64 {
        let piece = |point: usize| piece_of(orbit, point);
        let mut is_counted = vec![false; orbit.pieces()];
        let mut bits = 0.0;
        for own in self.orbits().iter().filter(|own| points.contains(&own[0])) {
            if is_counted[piece(own[0])] {
                continue;
            }
            let mut twists = 1;
            for of_piece in own.chunk_by(|&a, &b| piece(a) == piece(b)) {
                is_counted[piece(of_piece[0])] = true;
                twists = of_piece.len();
            }
            let colours: Vec<u16> = own.iter().map(|&point| self.board.goal[point]).collect();
            bits += Orbit { points: 0..colours.len(), twists }.bits(&colours);
        }
        bits
    }

    fn orbits(self) -> Vec<Vec<usize>> {
        orbits(&self.perms(), self.board.points())
    }

    /// The least sets of points that the subgroup keeps, and that each hold all the points of their colours.
    pub(super) fn classes(self) -> Vec<Vec<usize>> {
        let goal = &self.board.goal;
        let next_alike = |point: usize| {
            (point + 1..goal.len()).chain(0..point).find(|&other| goal[other] == goal[point]).unwrap_or(point)
        };
        let mut perms = self.perms();
        perms.push((0..goal.len()).map(|point| next_alike(point) as u16).collect());
        orbits(&perms, goal.len())
    }

    /// The bits by which each further turn multiplies the number of sequences, if only commuting makes two equal.
    pub(super) fn growth(self, algebra: &Algebra) -> f64 {
        let moves: Vec<&Move> = self.moves().collect();
        let axes: Vec<&[&Move]> = moves.chunk_by(|a, b| a.axis == b.axis).collect();
        let commuting =
            |one: &&[&Move]| set_where(&axes, |other| algebra.commute(one[0].word[0], other[0].word[0]));
        let commuting: Vec<MoveSet> = axes.iter().map(commuting).collect();
        // Of axes that commute the earlier comes first. Sequences are counted by the axes that this then bars.
        let mut counts: Vec<(MoveSet, f64)> = vec![(0, 1.0)];
        let mut ratio = 1.0;
        for _ in 0..GROWTH_LENGTH {
            let mut longer: Vec<(MoveSet, f64)> = Vec::new();
            for &(barred, count) in &counts {
                for axis in (0..axes.len()).filter(|axis| barred >> axis & 1 == 0) {
                    let barred = (barred | MoveSet::MAX >> (MAX_MOVES - 1 - axis)) & commuting[axis];
                    let count = count * axes[axis].len() as f64;
                    match longer.iter_mut().find(|(other, _)| *other == barred) {
                        Some((_, total)) => *total += count,
                        None => longer.push((barred, count)),
                    }
                }
            }
            let total = |counts: &[(MoveSet, f64)]| counts.iter().map(|(_, count)| count).sum::<f64>();
            ratio = total(&longer) / total(&counts).max(1.0);
            counts = longer;
        }
        let turns: usize = moves.iter().map(|own| own.word.len()).sum();
        ratio.max(1.0).log2() * moves.len() as f64 / turns.max(1) as f64
    }
}
