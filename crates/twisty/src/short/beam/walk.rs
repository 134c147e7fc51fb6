//! Random walks from the goal, which are the examples that a heuristic learns from.

use fastrand::Rng;

use crate::compile::{Colouring, Context};
use crate::space::Space;

/// Steps that go either way at random hardly turn a long ring, so each move tends to keep its direction. Each walk
/// draws its chance of allowing a reversal between this and 1, evenly in the logarithm. Less suits longer rings, and
/// leaves fewer of the walks that go to and fro.
const LEAST_REVERSAL_CHANCE: f64 = 0.0025;
/// A walk ends if so many turns in a row are refused. With fewer, walks that seldom reverse end early. With more, a
/// dead end takes longer to notice.
const MAX_DRAWS: usize = 100;

/// Shows `visit` each state of a walk of up to `length` turns, and the number of turns so far.
pub(super) fn walk(
    space: &Space,
    goals: &[Colouring],
    length: usize,
    rng: &mut Rng,
    mut visit: impl FnMut(&[u8], usize),
) {
    let mut state = space.kernel.pack(&goals[rng.usize(..goals.len())]);
    let mut child = state.clone();
    let mut course = Course::new(space, rng);
    for turns in 0..=length {
        visit(&state, turns);
        let Some(turn) = course.draw(space, rng) else { return };
        space.kernel.child(&state, &space.shuffles, turn, &mut child);
        std::mem::swap(&mut state, &mut child);
    }
}

/// What decides a walk's next turn.
struct Course {
    context: Context,
    /// The direction in which each generator last turned.
    is_forward: Vec<bool>,
    /// The chance that a turn against that direction is refused.
    steadiness: f64,
}

impl Course {
    fn new(space: &Space, rng: &mut Rng) -> Self {
        let is_forward = space.layout.generators.iter().map(|_| rng.bool()).collect();
        let steadiness =
            if space.turns.are_steps() { 1.0 - LEAST_REVERSAL_CHANCE.powf(rng.f64()) } else { 0.0 };
        Self { context: Context::START, is_forward, steadiness }
    }

    /// A turn that keeps the sequence canonical.
    #[inline]
    fn draw(&mut self, space: &Space, rng: &mut Rng) -> Option<usize> {
        for _ in 0..MAX_DRAWS {
            let number = rng.usize(..space.turns.len());
            let Some(context) = space.turns.next(self.context, number) else { continue };
            let turn = &space.turns.all[number];
            let is_forward = turn.power > 0;
            if is_forward == self.is_forward[turn.generator] || rng.f64() >= self.steadiness {
                self.is_forward[turn.generator] = is_forward;
                self.context = context;
                return Some(number);
            }
        }
        None
    }
}
