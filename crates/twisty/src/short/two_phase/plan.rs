//! All that serves every position with one goal: the subgroup, both phases, and the ways to look at a position.

use deosil_base::{Budget, Stop};

use super::coordinates::split;
use super::phase::{Order, Phase};
use super::subgroup::{self, Subgroup};
use crate::board::Board;
use crate::compile::{self, Turns};
use crate::kernel::Picker;
use crate::perm::{Perm, compose, identity};
use crate::projection::{Frame, MAX_MOVES, MAX_POINTS, Move, MoveSet, Symmetry, set_of};
use crate::short::rung::Rung;
use crate::short::words::{Algebra, Word, product};
use crate::space::Space;

/// The most symmetric images of a position that are searched. Each costs time even if the first would do.
const MAX_IMAGES: usize = 12;

pub(super) struct Plan {
    /// The moves of the first are all the turns.
    pub(super) phases: [Phase; 2],
    /// For each axis, its least power in the subgroup.
    powers: Vec<i64>,
    /// The turns that are not in the subgroup.
    pub(super) leaving: MoveSet,
    /// For each turn, the moves of the second phase that are on another axis.
    pub(super) after_turn: Vec<MoveSet>,
    /// Symmetries that each put the subgroup in another place than the identity does.
    pub(super) images: Vec<compile::Symmetry>,
    /// Whether all points differ, so that a position is a permutation. It then has an inverse, and can take pre-moves.
    pub(super) is_permutation: bool,
    pub(super) picker: Picker,
    /// The turns, the goal and no turn at all, as the picker takes them.
    pub(super) turns: Vec<Vec<u8>>,
    pub(super) goal: Vec<u8>,
    identity: Vec<u8>,
}

impl Plan {
    /// Whether a glance at the puzzle's size leaves any hope of a plan.
    pub(super) fn may_suit(board: &Board) -> bool {
        board.turns.len() <= MAX_MOVES && board.points() <= MAX_POINTS && subgroup::may_suit(board)
    }

    /// `None` if the puzzle has no subgroup that serves. `goal` is the board's, as the stickers of `space`.
    pub(super) fn new(
        space: &Space,
        goal: &[u16],
        board: &Board,
        algebra: &Algebra,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        for subgroup in subgroup::candidates(board, algebra, budget) {
            // Those of the space must keep all its goals, and so may be fewer.
            let symmetries = compile::symmetry::find(&space.layout, &space.turns, &[goal.to_vec()]);
            if let Some(plan) = Self::through(subgroup, &space.turns, &symmetries, board, algebra, budget)? {
                return Ok(Some(plan));
            }
        }
        // A subgroup may have been passed over only for lack of time.
        budget.check().map(|()| None)
    }

    fn through(
        subgroup: Subgroup,
        canonical: &Turns,
        symmetries: &[compile::Symmetry],
        board: &Board,
        algebra: &Algebra,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let turns: Vec<Word> = algebra.all_turns().map(|turn| vec![turn]).collect();
        let words = subgroup.words(algebra);
        let Some(picker) = Picker::new(board.points()) else { return Ok(None) };
        let Some([(first_frame, first_order), (second_frame, second_order)]) =
            frames([&turns, &words], &subgroup.rung, canonical, symmetries, board, algebra, budget)
        else {
            return Ok(None);
        };
        let is_leaving = |&turn: &u16| !words.contains(&vec![turn]);
        let off_axis = |turn: u16| {
            set_of((0..words.len()).filter(|&at| algebra.axis_of(words[at][0]) != algebra.axis_of(turn)))
        };
        Ok(Some(Self {
            leaving: set_of(algebra.all_turns().filter(is_leaving).map(usize::from)),
            after_turn: algebra.all_turns().map(off_axis).collect(),
            images: distinct_images(symmetries, &words, algebra),
            powers: subgroup.powers,
            is_permutation: board.goal == identity(board.points()),
            picker,
            turns: board.turns.iter().map(|turn| picker.perm(turn)).collect(),
            identity: picker.perm(&[]),
            goal: picker.colouring(&board.goal),
            phases: [
                Phase::new(turns, first_frame, first_order, budget)?,
                Phase::new(words, second_frame, second_order, budget)?,
            ],
        }))
    }

    /// Makes `product` the permutation of some `turns`, as the picker takes it. `scratch` is only room to work in.
    pub(super) fn multiply(
        &self,
        turns: impl Iterator<Item = u16>,
        product: &mut Vec<u8>,
        scratch: &mut Vec<u8>,
    ) {
        product.clone_from(&self.identity);
        scratch.resize(product.len(), 0);
        for turn in turns {
            self.picker.pick(product, &self.turns[usize::from(turn)], scratch);
            std::mem::swap(product, scratch);
        }
    }

    /// Whether some of the last `turns` make a move of the subgroup. A second phase could make that as well.
    pub(super) fn ends_in_subgroup(&self, turns: &[u8], algebra: &Algebra) -> bool {
        let mut end = turns.len();
        for run in turns.chunk_by(|a, b| a == b).rev() {
            let turn = u16::from(run[0]);
            if !turns[end..].iter().all(|&later| algebra.commute(turn, later.into())) {
                break;
            }
            if run.len() as i64 * algebra.power_of(turn) % self.powers[algebra.axis_of(turn)] == 0 {
                return true;
            }
            end -= run.len();
        }
        false
    }
}

/// For the moves of each phase, its coordinates and its order. `None` if any is too large.
fn frames(
    [turns, words]: [&[Word]; 2],
    rung: &Rung,
    canonical: &Turns,
    symmetries: &[compile::Symmetry],
    board: &Board,
    algebra: &Algebra,
    budget: &Budget,
) -> Option<[(Frame, Order); 2]> {
    let [first, second] = [turns, words].map(|words| -> Vec<Move> {
        words.iter().map(|word| Move { perm: product(&board.turns, word), cost: word.len() as u8 }).collect()
    });
    let second_perms: Vec<Perm> = second.iter().map(|own| own.perm.clone()).collect();
    let first_parts = split(board, &algebra.generators(&board.turns), &rung.classes, budget)?;
    let second_parts = split(board, &second_perms, &Rung::finest(board).classes, budget)?;

    // A symmetry that moves the subgroup keeps hardly any of the coordinates.
    let (mut first_symmetries, mut second_symmetries) = (Vec::new(), Vec::new());
    for symmetry in symmetries {
        let number = |word: &Word| {
            let image = algebra.tidy(compose(&symmetry.turns, word));
            Some(words.iter().position(|other| *other == image)? as u16)
        };
        if let Some(images) = words.iter().map(number).collect()
            && let Some(symmetry) = Symmetry::realising(&first, symmetry.turns.clone())
        {
            second_symmetries.push(symmetry.for_moves(images));
            first_symmetries.push(symmetry);
        }
    }
    Some([
        (Frame::new(first_parts, first, &board.goal, first_symmetries)?, Order::new(canonical, turns)?),
        (Frame::new(second_parts, second, &board.goal, second_symmetries)?, Order::new(canonical, words)?),
    ])
}

/// One of `symmetries` for each other place that they give to the subgroup with these moves.
fn distinct_images(
    symmetries: &[compile::Symmetry],
    words: &[Word],
    algebra: &Algebra,
) -> Vec<compile::Symmetry> {
    // For each turn, the length of the subgroup's move that repeats its image or the inverse of that.
    let place = |images: &[u16]| -> Vec<Option<usize>> {
        let word = |turn: u16| words.iter().find(|word| word[0] == turn || word[0] == algebra.undo(turn));
        images.iter().map(|&turn| word(turn).map(Vec::len)).collect()
    };
    let mut places = vec![place(&identity(algebra.turns()))];
    let mut images = Vec::new();
    for symmetry in symmetries {
        // Where two turns are equal, both have the first one's image.
        let is_invertible = algebra.all_turns().all(|turn| symmetry.turns.contains(&turn));
        let own = place(&symmetry.turns);
        if is_invertible && places.len() < MAX_IMAGES && !places.contains(&own) {
            places.push(own);
            images.push(symmetry.clone());
        }
    }
    images
}
