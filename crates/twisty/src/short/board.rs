//! The puzzle as pieces, however its file wrote it.
//!
//! Two stickers are on one piece if every sequence that brings one back brings the other back. Orbits that are tied
//! in that way are kept once, and a point's colour stands for those of all the stickers that are tied to it. So a
//! cube of 54 coloured stickers becomes the same as one of edges and corners.

use std::collections::HashMap;
use std::ops::Range;

use super::words::Algebra;
use crate::compile::Colouring;
use crate::perm::{Perm, cycle_lengths, orbits};

/// Looking for ties takes the square of an orbit's size. Without them each sticker is a piece.
const MAX_TIED_ORBIT: usize = 1024;
const UNKNOWN: u16 = u16::MAX;

/// Points that the turns carry into each other. Those of one piece stand together, in the order of its twists.
#[derive(Clone)]
pub(super) struct Orbit {
    pub(super) points: Range<usize>,
    pub(super) twists: usize,
}

impl Orbit {
    pub(super) fn pieces(&self) -> usize {
        self.points.len() / self.twists
    }

    /// What `perm` does here, with the points counted from 0.
    pub(super) fn local(&self, perm: &[u16]) -> Perm {
        perm[self.points.clone()].iter().map(|&point| point - self.points.start as u16).collect()
    }

    /// The logarithm of the number of arrangements of these pieces, if no law binds them.
    pub(super) fn bits(&self, colouring: &[u16]) -> f64 {
        let pieces = colouring[self.points.clone()].chunks(self.twists);
        let mut kinds: Vec<(Vec<u16>, usize)> =
            pieces.map(|piece| (least_rotation(piece).1, period(piece))).collect();
        kinds.sort_unstable();
        let alike = kinds.chunk_by(|a, b| a == b).flat_map(|same| (1..).zip(same));
        (1..)
            .zip(alike)
            .map(|(placed, (nth, kind))| (f64::from(placed) / f64::from(nth) * kind.1 as f64).log2())
            .sum()
    }
}

/// In how many ways a piece with these colours can be told to lie.
pub(super) fn period(piece: &[u16]) -> usize {
    (1..piece.len())
        .find(|&by| piece.iter().cycle().skip(by).zip(piece).all(|(a, b)| a == b))
        .unwrap_or(piece.len())
}

/// The twist that makes a piece's colours least, and those colours.
pub(super) fn least_rotation(piece: &[u16]) -> (usize, Vec<u16>) {
    let rotated = |by: usize| piece.iter().cycle().skip(by).take(piece.len());
    let by = (0..piece.len()).min_by(|&a, &b| rotated(a).cmp(rotated(b))).unwrap_or(0);
    (by, rotated(by).copied().collect())
}

pub(super) struct Board {
    /// What each turn does to the points.
    pub(super) turns: Vec<Perm>,
    /// No colour occurs in two orbits, and colours are numbered without gaps.
    pub(super) goal: Colouring,
    pub(super) orbits: Vec<Orbit>,
    /// For each point, the stickers that are tied to it, and the colour that each list of theirs stands for.
    stickers: Vec<Vec<u16>>,
    colours: HashMap<Vec<u16>, u16>,
}

impl Board {
    /// `turns` and `goal` are in terms of stickers.
    pub(super) fn new(algebra: &Algebra, turns: &[&Perm], goal: &[u16]) -> Self {
        let generators: Vec<Perm> =
            algebra.axes.iter().map(|axis| turns[usize::from(axis.turn)].clone()).collect();
        let mut board = Self {
            turns: Vec::new(),
            goal: Vec::new(),
            orbits: Vec::new(),
            stickers: Vec::new(),
            colours: HashMap::new(),
        };
        let (mut is_taken, mut point_of, mut own_stickers) =
            (vec![false; goal.len()], vec![UNKNOWN; goal.len()], Vec::new());
        for orbit in orbits(&generators, goal.len()) {
            if is_taken[orbit[0]] || orbit.iter().all(|&sticker| goal[sticker] == goal[orbit[0]]) {
                continue;
            }
            let others = if orbit.len() <= MAX_TIED_ORBIT { 0..goal.len() } else { orbit[0]..orbit[0] + 1 };
            let ties: Vec<Vec<u16>> = others.filter_map(|other| tie(&generators, &orbit, other)).collect();
            ties.iter().flatten().for_each(|&sticker| is_taken[usize::from(sticker)] = true);
            let within = |tie: &Vec<u16>| {
                tie.iter()
                    .map(|&sticker| orbit.binary_search(&sticker.into()).ok().map(|at| at as u16))
                    .collect()
            };
            let twists = ties.iter().filter_map(within).map(|twist: Perm| {
                (cycle_lengths(&twist).sum::<usize>() / cycle_lengths(&twist).count(), twist)
            });
            // The orbit is tied to itself at least by the identity.
            let Some((twists, twist)) = twists.max_by_key(|(order, _)| *order) else { continue };
            let first = own_stickers.len();
            for mut at in 0..orbit.len() {
                while point_of[orbit[at]] == UNKNOWN {
                    point_of[orbit[at]] = own_stickers.len() as u16;
                    own_stickers.push(orbit[at]);
                    board.stickers.push(ties.iter().map(|tie| tie[at]).collect());
                    at = twist[at].into();
                }
            }
            board.orbits.push(Orbit { points: first..own_stickers.len(), twists });
        }
        for point in 0..own_stickers.len() {
            let (shown, fresh) = (board.shown(goal, point), board.colours.len() as u16);
            board.goal.push(*board.colours.entry(shown).or_insert(fresh));
        }
        let on_points =
            |turn: &&Perm| own_stickers.iter().map(|&sticker| point_of[usize::from(turn[sticker])]).collect();
        board.turns = turns.iter().map(on_points).collect();
        board
    }

    fn shown(&self, stickers: &[u16], point: usize) -> Vec<u16> {
        self.stickers[point].iter().map(|&sticker| stickers[usize::from(sticker)]).collect()
    }

    /// `None` if the stickers make other pieces than the goal's.
    pub(super) fn encode(&self, stickers: &[u16]) -> Option<Colouring> {
        let colouring: Colouring = (0..self.points())
            .map(|point| self.colours.get(&self.shown(stickers, point)).copied())
            .collect::<Option<_>>()?;
        let sorted = |colours: &[u16]| {
            let mut sorted = colours.to_vec();
            sorted.sort_unstable();
            sorted
        };
        (sorted(&colouring) == sorted(&self.goal)).then_some(colouring)
    }

    pub(super) fn points(&self) -> usize {
        self.stickers.len()
    }

    /// The points of each piece.
    pub(super) fn pieces(&self) -> impl Iterator<Item = Range<usize>> {
        self.orbits.iter().flat_map(|orbit| {
            orbit.points.clone().step_by(orbit.twists).map(|first| first..first + orbit.twists)
        })
    }

    pub(super) fn bits(&self, colouring: &[u16]) -> f64 {
        self.orbits.iter().map(|orbit| orbit.bits(colouring)).sum()
    }

    pub(super) fn generators(&self, algebra: &Algebra) -> Vec<Perm> {
        algebra.axes.iter().map(|axis| self.turns[usize::from(axis.turn)].clone()).collect()
    }
}

/// The sticker that keeps company with each of `orbit`, if `other` always keeps company with its first.
fn tie(generators: &[Perm], orbit: &[usize], other: usize) -> Option<Vec<u16>> {
    let rests = |generator: &Perm, sticker: usize| usize::from(generator[sticker]) == sticker;
    if generators.iter().any(|generator| rests(generator, orbit[0]) != rests(generator, other)) {
        return None;
    }
    let (mut company, mut waiting) = (vec![UNKNOWN; orbit.len()], vec![0]);
    company[0] = other as u16;
    while let Some(at) = waiting.pop() {
        for generator in generators {
            let (next, image) = (
                orbit.binary_search(&generator[orbit[at]].into()).ok()?,
                generator[usize::from(company[at])],
            );
            match std::mem::replace(&mut company[next], image) {
                UNKNOWN => waiting.push(next),
                known if known != image => return None,
                _ => {}
            }
        }
    }
    let mut distinct = company.clone();
    distinct.sort_unstable();
    distinct.windows(2).all(|pair| pair[0] != pair[1]).then_some(company)
}
