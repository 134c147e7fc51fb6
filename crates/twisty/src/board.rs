//! The puzzle as pieces, however its file wrote it.
//!
//! Two stickers are *tied*, and so on one piece, if every sequence that brings one back brings the other back. Of
//! orbits that are tied to each other only one is kept, and its stickers are the board's *points*. A point's colour
//! stands for those of all the stickers that are tied to it. So a cube of 54 coloured stickers becomes the same as
//! one of edges and corners.

use std::collections::HashMap;
use std::ops::Range;

use crate::compile::Colouring;
use crate::perm::{Perm, compose, cycle_lengths, orbits};

/// In a larger orbit each sticker is taken for a piece. More finds the pieces of larger puzzles, in a time that
/// grows with the square of the orbit's size.
const MAX_TIED_ORBIT: usize = 1024;
const UNKNOWN: u16 = u16::MAX;

/// Points that the turns carry into each other. Those of one piece stand together, in the order of its twists.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Orbit {
    pub(crate) points: Range<usize>,
    pub(crate) twists: usize,
}

impl Orbit {
    pub(crate) fn pieces(&self) -> usize {
        self.points.len() / self.twists
    }

    /// The first point of each piece.
    pub(crate) fn first_points(&self) -> impl Iterator<Item = usize> + use<> {
        self.points.clone().step_by(self.twists)
    }

    /// The colours of each piece.
    pub(crate) fn colours_by_piece<'a>(&self, colouring: &'a [u16]) -> std::slice::Chunks<'a, u16> {
        colouring[self.points.clone()].chunks(self.twists)
    }

    /// What `perm` does here, with the points counted from 0.
    pub(crate) fn local(&self, perm: &[u16]) -> Perm {
        perm[self.points.clone()].iter().map(|&point| point - self.points.start as u16).collect()
    }

    /// The logarithm of the number of arrangements of these pieces, if no law binds them.
    pub(crate) fn bits(&self, colouring: &[u16]) -> f64 {
        let mut kinds: Vec<Vec<u16>> = self.colours_by_piece(colouring).map(untwisted).collect();
        kinds.sort_unstable();
        // A multinomial coefficient, built up piece by piece, times the twists of each piece.
        let mut bits = 0.0;
        let mut placed = 0;
        for alike in kinds.chunk_by(|a, b| a == b) {
            let twists = period(&alike[0]) as f64;
            for placed_alike in 1..=alike.len() {
                placed += 1;
                bits += (f64::from(placed) / placed_alike as f64 * twists).log2();
            }
        }
        bits
    }
}

fn rotated(piece: &[u16], by: usize) -> impl Iterator<Item = &u16> {
    piece[by..].iter().chain(&piece[..by])
}

/// How many twists of a piece with these colours can be told apart.
pub(crate) fn period(piece: &[u16]) -> usize {
    (1..piece.len()).find(|&by| rotated(piece, by).eq(piece)).unwrap_or(piece.len())
}

/// The twist of a piece: the rotation that makes its colours least.
pub(crate) fn twist(piece: &[u16]) -> usize {
    (0..piece.len()).min_by(|&a, &b| rotated(piece, a).cmp(rotated(piece, b))).unwrap_or(0)
}

/// The least rotation of a piece's colours, which names the piece however it lies.
pub(crate) fn untwisted(piece: &[u16]) -> Vec<u16> {
    rotated(piece, twist(piece)).copied().collect()
}

/// A puzzle and one goal, as orbits of pieces that can be twisted.
pub(crate) struct Board {
    /// What each turn does to the points.
    pub(crate) turns: Vec<Perm>,
    /// No colour occurs in two orbits, and colours are numbered without gaps.
    pub(crate) goal: Colouring,
    pub(crate) orbits: Vec<Orbit>,
    /// For each point, the stickers that are tied to it.
    stickers: Vec<Vec<u16>>,
    /// A point's colour, by the colours of its stickers.
    colours: HashMap<Vec<u16>, u16>,
    /// The reverse.
    sticker_colours: Vec<Vec<u16>>,
    sticker_goal: Colouring,
}

impl Board {
    /// `turns` and `goal` are in terms of stickers.
    pub(crate) fn new(generators: &[Perm], turns: &[&Perm], goal: &[u16]) -> Self {
        let points = Points::find(generators, goal);
        let mut colours = HashMap::new();
        let mut goal_colours = Colouring::new();
        for tied in &points.tied {
            let fresh = colours.len() as u16;
            goal_colours.push(*colours.entry(compose(goal, tied)).or_insert(fresh));
        }
        let mut sticker_colours = vec![Vec::new(); colours.len()];
        for (tied, &colour) in &colours {
            sticker_colours[usize::from(colour)].clone_from(tied);
        }
        Self {
            turns: turns.iter().map(|turn| points.translate(turn)).collect(),
            goal: goal_colours,
            orbits: points.orbits,
            sticker_goal: goal.to_vec(),
            sticker_colours,
            stickers: points.tied,
            colours,
        }
    }

    /// The colours of the points. `None` if the stickers make other pieces than the goal's.
    pub(crate) fn encode(&self, stickers: &[u16]) -> Option<Colouring> {
        let mut colouring = Colouring::new();
        for tied in &self.stickers {
            colouring.push(*self.colours.get(&compose(stickers, tied))?);
        }
        (sorted(&colouring) == sorted(&self.goal)).then_some(colouring)
    }

    /// As [`Board::encode`], but also `None` if a sticker that is tied to no point differs from the goal's.
    pub(crate) fn encode_whole(&self, stickers: &[u16]) -> Option<Colouring> {
        self.encode(stickers).filter(|colouring| self.decode(colouring) == stickers)
    }

    /// The colours of the stickers.
    pub(crate) fn decode(&self, colouring: &[u16]) -> Colouring {
        let mut stickers = self.sticker_goal.clone();
        for (tied, &colour) in self.stickers.iter().zip(colouring) {
            for (&sticker, &own) in tied.iter().zip(&self.sticker_colours[usize::from(colour)]) {
                stickers[usize::from(sticker)] = own;
            }
        }
        stickers
    }

    pub(crate) fn points(&self) -> usize {
        self.stickers.len()
    }

    /// The stickers that are tied to a point.
    pub(crate) fn stickers_at(&self, point: usize) -> &[u16] {
        &self.stickers[point]
    }

    /// The orbits that are not marked.
    pub(crate) fn orbits_except(&self, is_marked: &[bool]) -> impl Iterator<Item = &Orbit> {
        self.orbits.iter().zip(is_marked).filter(|&(_, &is_marked)| !is_marked).map(|(orbit, _)| orbit)
    }

    /// The points of each piece.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Range<usize>> {
        self.orbits.iter().flat_map(|orbit| orbit.first_points().map(|first| first..first + orbit.twists))
    }

    /// The logarithm of the number of arrangements of `colouring`, if no law binds them.
    pub(crate) fn bits(&self, colouring: &[u16]) -> f64 {
        self.orbits.iter().map(|orbit| orbit.bits(colouring)).sum()
    }

    /// The size of the puzzle, or a little more.
    pub(crate) fn goal_bits(&self) -> f64 {
        self.bits(&self.goal)
    }
}

/// The stickers that are kept as points.
struct Points {
    orbits: Vec<Orbit>,
    /// For each point, the sticker that it is, and all that are tied to it.
    sticker_of: Vec<usize>,
    tied: Vec<Vec<u16>>,
    /// For each sticker, the point that it is, or [`UNKNOWN`].
    point_of: Vec<u16>,
}

impl Points {
    fn find(generators: &[Perm], goal: &[u16]) -> Self {
        let mut points = Self {
            orbits: Vec::new(),
            sticker_of: Vec::new(),
            tied: Vec::new(),
            point_of: vec![UNKNOWN; goal.len()],
        };
        let mut is_tied = vec![false; goal.len()];
        for orbit in orbits(generators, goal.len()) {
            let first = orbit[0];
            let has_one_colour = orbit.iter().all(|&sticker| goal[sticker] == goal[first]);
            if is_tied[first] || has_one_colour {
                continue;
            }
            let others = if orbit.len() <= MAX_TIED_ORBIT { 0..goal.len() } else { first..first + 1 };
            let ties: Vec<Vec<u16>> = others.filter_map(|other| tie(generators, &orbit, other)).collect();
            for &sticker in ties.iter().flatten() {
                is_tied[usize::from(sticker)] = true;
            }
            points.add_orbit(&orbit, &ties);
        }
        points
    }

    fn add_orbit(&mut self, orbit: &[usize], ties: &[Vec<u16>]) {
        // A tie of the orbit to itself twists every piece in place. The identity is always one.
        let twistings = ties.iter().filter_map(|tie| places_in(orbit, tie));
        let Some(twisting) = twistings.max_by_key(|twisting| cycle_length(twisting)) else { return };
        let first = self.sticker_of.len();
        for mut at in 0..orbit.len() {
            // This goes once round a piece, unless that is done already.
            while self.point_of[orbit[at]] == UNKNOWN {
                self.point_of[orbit[at]] = self.sticker_of.len() as u16;
                self.sticker_of.push(orbit[at]);
                self.tied.push(ties.iter().map(|tie| tie[at]).collect());
                at = twisting[at].into();
            }
        }
        self.orbits.push(Orbit { points: first..self.sticker_of.len(), twists: cycle_length(&twisting) });
    }

    /// What a permutation of the stickers does to the points.
    fn translate(&self, perm: &[u16]) -> Perm {
        self.sticker_of.iter().map(|&sticker| self.point_of[usize::from(perm[sticker])]).collect()
    }
}

/// The sticker that is tied to each of `orbit`, if `other` is tied to its first.
fn tie(generators: &[Perm], orbit: &[usize], other: usize) -> Option<Vec<u16>> {
    let fixes = |generator: &Perm, sticker: usize| usize::from(generator[sticker]) == sticker;
    if generators.iter().any(|generator| fixes(generator, orbit[0]) != fixes(generator, other)) {
        return None;
    }
    // The two stickers are carried about together. Wherever the first comes, the other must have only one place.
    let mut partners = vec![UNKNOWN; orbit.len()];
    partners[0] = other as u16;
    let mut waiting = vec![0];
    while let Some(at) = waiting.pop() {
        for generator in generators {
            let next = orbit.binary_search(&generator[orbit[at]].into()).ok()?;
            let partner = generator[usize::from(partners[at])];
            if partners[next] == UNKNOWN {
                partners[next] = partner;
                waiting.push(next);
            } else if partners[next] != partner {
                return None;
            }
        }
    }
    let are_distinct = sorted(&partners).windows(2).all(|pair| pair[0] != pair[1]);
    are_distinct.then_some(partners)
}

/// The place of each of `stickers` in `orbit`, if they are all there.
fn places_in(orbit: &[usize], stickers: &[u16]) -> Option<Perm> {
    let place = |&sticker: &u16| Some(orbit.binary_search(&sticker.into()).ok()? as u16);
    stickers.iter().map(place).collect()
}

/// For a permutation whose cycles are all equally long.
fn cycle_length(perm: &[u16]) -> usize {
    perm.len() / cycle_lengths(perm).count()
}

fn sorted(numbers: &[u16]) -> Vec<u16> {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted
}
