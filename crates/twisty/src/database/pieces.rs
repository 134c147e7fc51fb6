//! What a database knows of a problem: pieces, turns, symmetries and one goal. It knows no bandages.

use std::collections::HashMap;

use super::contexts::Contexts;
use crate::board::Board;
use crate::compile::{Colouring, symmetry};
use crate::perm::{Perm, compose, joined};
use crate::projection::{MAX_MOVES, MAX_POINTS, Move, Symmetry};
use crate::space::Space;

pub(crate) struct Pieces {
    pub(super) board: Board,
    /// A class for each point, named by a colour. Each goal has colours of that class there.
    pub(super) classes: Vec<u16>,
    /// Those that keep the classes. The identity is first.
    pub(super) symmetries: Vec<Symmetry>,
    /// For each two, the one that does the second and then the first, if that is among them.
    pub(super) products: Vec<Vec<Option<usize>>>,
    /// Whether a state is a permutation, and as far from the goal as its inverse.
    pub(super) is_invertible: bool,
    /// For each colour, a point that has it in the board's goal.
    pub(super) homes: Perm,
    /// For each point, the next round its piece.
    pub(super) twisted: Perm,
    /// One turn of each generator.
    pub(super) generators: Vec<usize>,
    pub(super) contexts: Contexts,
    /// By what factor canonical sequences multiply with each turn.
    pub(super) growth: f64,
}

impl Pieces {
    /// `None` if the puzzle is too large, or the goals are not all made of the same pieces.
    pub(crate) fn new(space: &Space, goals: &[Colouring]) -> Option<Self> {
        let turns = &space.turns;
        if !(1..=MAX_MOVES).contains(&turns.len()) {
            return None;
        }
        let shuffles: Vec<&Perm> = turns.all.iter().map(|turn| &turn.shuffle).collect();
        let generators: Vec<usize> = (0..turns.len()).filter(|&turn| turns.all[turn].power == 1).collect();
        let board = Board::new(&space.layout.generators, &shuffles, goals.first()?);
        if !(1..=MAX_POINTS).contains(&board.points()) {
            return None;
        }
        let mut homes = vec![0; usize::from(*board.goal.iter().max()?) + 1];
        for (point, &colour) in board.goal.iter().enumerate() {
            homes[usize::from(colour)] = point as u16;
        }
        let mut classes = board.goal.clone();
        for goal in goals {
            let colouring = board.encode_whole(goal)?;
            let sources = colouring.iter().map(|&colour| homes[usize::from(colour)]);
            classes = joined(&classes, sources.enumerate());
        }
        let round = |piece: std::ops::Range<usize>| (piece.start + 1..piece.end).chain([piece.start]);
        let symmetries = symmetries(space, goals, &board, &classes);
        Some(Self {
            products: products(&symmetries),
            symmetries,
            is_invertible: goals.len() == 1 && homes.len() == board.points() && !space.is_bandaged(),
            twisted: board.pieces().flat_map(round).map(|point| point as u16).collect(),
            contexts: Contexts::new(turns)?,
            growth: turns.growth(),
            board,
            classes,
            homes,
            generators,
        })
    }

    pub(super) fn turns(&self) -> &[Perm] {
        &self.board.turns
    }
}

fn symmetries(space: &Space, goals: &[Colouring], board: &Board, classes: &[u16]) -> Vec<Symmetry> {
    // The sweeps do without symmetries that are few, or that bandages may break. A database can use them.
    let images: Vec<Perm> = if space.symmetries.is_empty() {
        let found = symmetry::find(&space.layout, &space.turns, goals);
        found.into_iter().map(|symmetry| symmetry.turns).collect()
    } else {
        space.symmetries.iter().map(|symmetry| symmetry.turns.clone()).collect()
    };
    let moves: Vec<Move> = board.turns.iter().map(|turn| Move { perm: turn.clone(), cost: 1 }).collect();
    let mut all = vec![Symmetry::identity(board.points(), moves.len())];
    for symmetry in images.into_iter().filter_map(|images| Symmetry::realising(&moves, images)) {
        if symmetry.keeps(classes) && all.iter().all(|known| known.moves != symmetry.moves) {
            all.push(symmetry);
        }
    }
    all
}

fn products(symmetries: &[Symmetry]) -> Vec<Vec<Option<usize>>> {
    let numbers: HashMap<&Perm, usize> = symmetries.iter().map(|own| &own.moves).zip(0..).collect();
    let product = |a: &Symmetry, b: &Symmetry| numbers.get(&compose(&a.moves, &b.moves)).copied();
    symmetries.iter().map(|a| symmetries.iter().map(|b| product(a, b)).collect()).collect()
}
