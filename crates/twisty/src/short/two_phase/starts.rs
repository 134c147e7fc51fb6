//! The states from which first phases are tried, and the way back from their solutions to the position's.

use std::collections::HashSet;
use std::ops::Range;

use super::endings::Endings;
use super::plan::Plan;
use crate::board::Board;
use crate::perm::{compose, identity, inverse};
use crate::projection::Values;
use crate::short::Stage;
use crate::short::words::{Algebra, Word};

/// The position through a symmetry and towards one of its goals, and perhaps inverted.
pub(super) struct View {
    /// As the picker takes it.
    colouring: Vec<u8>,
    /// 0 for the position itself, and then each of the plan's images.
    image: usize,
    is_inverse: bool,
}

/// A view after some pre-moves.
struct Start {
    view: usize,
    /// The number of its pre-moves among the rank's.
    sequence: usize,
    /// Where its colouring lies among the rank's.
    colouring: Range<usize>,
    values: Values,
}

/// Starts that look alike to the first phase, so that one search serves them all.
pub(super) struct Root {
    pub(super) values: Values,
    /// No first phase is shorter.
    pub(super) bound: usize,
    pub(super) starts: Range<usize>,
}

/// All starts with one number of pre-moves.
pub(super) struct Rank {
    starts: Vec<Start>,
    /// Sequences of pre-moves. Each is the inverse of a solution's last turns.
    sequences: Vec<Vec<u8>>,
    colourings: Vec<u8>,
    pub(super) roots: Vec<Root>,
}

/// The views of a position, which is given as the stickers of the space.
pub(super) fn views(plan: &Plan, endings: &Endings, board: &Board, stickers: &[u16]) -> Vec<View> {
    let images = plan.images.iter().map(|symmetry| symmetry.image(stickers));
    let mut views = Vec::new();
    // A symmetric position has fewer.
    let mut seen = HashSet::new();
    for (image, stickers) in [stickers.to_vec()].into_iter().chain(images).enumerate() {
        let Some(colouring) = board.encode(&stickers) else { continue };
        let own = plan.picker.colouring(&colouring);
        let towards = |ending: &Vec<u8>| {
            let mut renamed = own.clone();
            plan.picker.pick(ending, &own, &mut renamed);
            renamed[board.points()..].fill(0);
            renamed
        };
        for colouring in [own.clone()].into_iter().chain(endings.of_image(image).iter().map(towards)) {
            let inverted = plan.is_permutation.then(|| (inverted(&colouring, board.points()), true));
            for (colouring, is_inverse) in [(colouring, false)].into_iter().chain(inverted) {
                if seen.insert(colouring.clone()) {
                    views.push(View { colouring, image, is_inverse });
                }
            }
        }
    }
    views
}

fn inverted(colouring: &[u8], points: usize) -> Vec<u8> {
    let mut inverted = vec![0; colouring.len()];
    for (point, &colour) in colouring[..points].iter().enumerate() {
        inverted[usize::from(colour)] = point as u8;
    }
    inverted
}

impl Rank {
    pub(super) fn new(plan: &Plan, algebra: &Algebra, views: &[View], premoves: usize) -> Self {
        let [first, _] = &plan.phases;
        let sequences = sequences(plan, algebra, premoves);
        let (mut starts, mut colourings) = (Vec::new(), Vec::new());
        let (mut perm, mut state) = (Vec::new(), Vec::new());
        for (sequence, turns) in sequences.iter().enumerate() {
            plan.multiply(turns.iter().rev().map(|&turn| algebra.undo(turn.into())), &mut perm, &mut state);
            for (view, View { colouring, .. }) in views.iter().enumerate() {
                plan.picker.pick(&perm, colouring, &mut state);
                if let Some(values) = first.frame.values(&state) {
                    let colouring = colourings.len()..colourings.len() + state.len();
                    colourings.extend_from_slice(&state);
                    starts.push(Start { view, sequence, colouring, values });
                }
            }
        }
        starts.sort_by_key(|start| start.values);
        let mut roots: Vec<Root> = Vec::new();
        for alike in starts.chunk_by(|a, b| a.values == b.values) {
            let values = alike[0].values;
            let from = roots.last().map_or(0, |root| root.starts.end);
            roots.push(Root { values, bound: 0, starts: from..from + alike.len() });
        }
        for root in &mut roots {
            root.bound = first.bound(root.values);
        }
        Self { starts, sequences, colourings, roots }
    }

    /// The state of a start, as the picker takes it.
    pub(super) fn colouring(&self, start: usize) -> &[u8] {
        &self.colourings[self.starts[start].colouring.clone()]
    }

    /// The position's solution, if the `first` and `second` phase solve a start. An empty purpose is described later,
    /// from the moves that follow.
    pub(super) fn stages(
        &self,
        start: usize,
        views: &[View],
        plan: &Plan,
        algebra: &Algebra,
        first: Word,
        second: Word,
    ) -> Vec<Stage> {
        let start = &self.starts[start];
        let view = &views[start.view];
        let premoves: Word = self.sequences[start.sequence].iter().map(|&turn| turn.into()).collect();
        let stages = if view.is_inverse {
            [
                ("an opening, before a subgroup", premoves),
                ("moves of a subgroup, found on the inverse position", algebra.inverse(&second)),
                ("", algebra.inverse(&first)),
            ]
        } else if premoves.is_empty() {
            [("", first), ("", second), ("", premoves)]
        } else {
            [
                ("into a subgroup, but for the last moves", first),
                ("within that subgroup", second),
                ("", algebra.inverse(&premoves)),
            ]
        };
        let symmetry = view.image.checked_sub(1).map(|image| &plan.images[image]);
        let turns_back = symmetry.map_or(identity(plan.turns.len()), |symmetry| inverse(&symmetry.turns));
        let stage = |(purpose, turns): (&str, Word)| Stage {
            purpose: purpose.to_owned(),
            turns: compose(&turns_back, &turns),
        };
        stages.into_iter().map(stage).collect()
    }
}

/// The canonical sequences of a length that do not end in the subgroup.
fn sequences(plan: &Plan, algebra: &Algebra, length: usize) -> Vec<Vec<u8>> {
    let mut sequences = vec![(Vec::new(), 0)];
    for _ in 0..length {
        let mut longer = Vec::new();
        for (turns, context) in &sequences {
            let following = plan.phases[0].order.following(*context);
            longer.extend(following.map(|(turn, context)| ([turns, &[turn as u8][..]].concat(), context)));
        }
        sequences = longer;
    }
    sequences
        .into_iter()
        .map(|(turns, _)| turns)
        .filter(|turns| !plan.ends_in_subgroup(turns, algebra))
        .collect()
}
