//! Sequences of turns, and the cancellations that need no search.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::iter::repeat_n;

use fastrand::Rng;

use crate::board::Board;
use crate::model::Metric;
use crate::perm::{Perm, compose, cycle_lengths, identity};
use crate::space::Space;

/// Turns, by their numbers.
pub(crate) type Word = Vec<u16>;

/// Orders are capped here, so that working one out cannot overflow. No word is long enough to tell the difference.
const MAX_ORDER: i64 = 1 << 40;

/// A generator that moves something, with all its powers.
pub(super) struct Axis {
    /// The turn that is its first power. The others follow.
    pub(super) turn: u16,
    pub(super) order: i64,
    /// Whether it commutes with each other axis.
    commutes: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Power {
    axis: u16,
    exponent: i64,
}

/// What is known of the turns without a search: their inverses, which are powers of one move, and which commute.
pub(super) struct Algebra {
    pub(super) axes: Vec<Axis>,
    /// What each turn is.
    turns: Vec<Power>,
    inverses: Vec<u16>,
    metric: Metric,
}

impl Algebra {
    /// The first power of each axis, out of what all `turns` do.
    pub(super) fn generators(&self, turns: &[impl Borrow<Perm>]) -> Vec<Perm> {
        self.axes.iter().map(|axis| turns[usize::from(axis.turn)].borrow().clone()).collect()
    }

    /// `turns` and `goal` are in terms of stickers.
    pub(super) fn board(&self, turns: &[&Perm], goal: &[u16]) -> Board {
        Board::new(&self.generators(turns), turns, goal)
    }

    pub(super) fn new(space: &Space, metric: Metric) -> Self {
        let all = &space.turns.all;
        let first_powers: Vec<&Perm> =
            all.iter().filter(|turn| turn.power == 1).map(|turn| &turn.shuffle).collect();
        let mut axes = Vec::new();
        let mut turns = Vec::new();
        for (number, turn) in all.iter().enumerate() {
            if turn.power == 1 {
                let commutes = first_powers.iter().map(|other| perms_commute(&turn.shuffle, other)).collect();
                let order = capped_lcm(cycle_lengths(&turn.shuffle));
                axes.push(Axis { turn: number as u16, order, commutes });
            }
            turns.push(Power { axis: axes.len() as u16 - 1, exponent: turn.power.into() });
        }
        let inverses = all.iter().map(|turn| turn.inverse as u16).collect();
        Self { axes, turns, inverses, metric }
    }

    /// How many turns there are.
    pub(super) fn turns(&self) -> usize {
        self.turns.len()
    }

    pub(super) fn all_turns(&self) -> std::ops::Range<u16> {
        0..self.turns.len() as u16
    }

    pub(super) fn random_turn(&self, rng: &mut Rng) -> u16 {
        rng.u16(self.all_turns())
    }

    pub(super) fn counts_steps(&self) -> bool {
        self.metric == Metric::Step
    }

    pub(super) fn axis_of(&self, turn: u16) -> usize {
        self.turns[usize::from(turn)].axis.into()
    }

    pub(super) fn power_of(&self, turn: u16) -> i64 {
        self.turns[usize::from(turn)].exponent
    }

    pub(super) fn commute(&self, a: u16, b: u16) -> bool {
        self.axes[self.axis_of(a)].commutes[self.axis_of(b)]
    }

    /// Whether the two turns in this order can be written shorter, or in an order that is preferred.
    pub(super) fn is_redundant(&self, first: u16, second: u16) -> bool {
        match self.axis_of(first).cmp(&self.axis_of(second)) {
            Ordering::Equal => self.metric == Metric::Turn || first != second,
            Ordering::Greater => self.commute(first, second),
            Ordering::Less => false,
        }
    }

    /// Whether `a` and `b` side by side count as at most one turn, whatever their powers are.
    pub(super) fn merges(&self, a: u16, b: u16) -> bool {
        self.metric == Metric::Turn && self.axis_of(a) == self.axis_of(b)
    }

    /// The inverse of one turn.
    pub(super) fn undo(&self, turn: u16) -> u16 {
        self.inverses[usize::from(turn)]
    }

    pub(super) fn inverse(&self, word: &[u16]) -> Word {
        word.iter().rev().map(|&turn| self.undo(turn)).collect()
    }

    /// The shortest way to write a power of one axis.
    pub(super) fn power(&self, axis: usize, power: i64) -> impl Iterator<Item = u16> + use<> {
        let Axis { turn, order, .. } = self.axes[axis];
        let power = power.rem_euclid(order);
        match self.metric {
            _ if power == 0 => repeat_n(turn, 0),
            Metric::Turn => repeat_n(turn + (power - 1) as u16, 1),
            Metric::Step if 2 * power <= order => repeat_n(turn, power as usize),
            Metric::Step => repeat_n(self.undo(turn), (order - power) as usize),
        }
    }

    /// Merges powers of one move, even across moves that commute with it.
    pub(super) fn tidy(&self, word: impl IntoIterator<Item = u16>) -> Word {
        self.tidy_marked(word.into_iter().map(|turn| (turn, ()))).map(|(turn, ())| turn).collect()
    }

    /// As [`Algebra::tidy`], for turns that carry marks. Merged turns keep the earliest's.
    pub(super) fn tidy_marked<M: Copy>(
        &self,
        word: impl Iterator<Item = (u16, M)>,
    ) -> impl Iterator<Item = (u16, M)> {
        struct Run<M> {
            axis: u16,
            exponent: i64,
            mark: M,
        }
        let mut runs: Vec<Run<M>> = Vec::with_capacity(word.size_hint().0);
        for (turn, mark) in word {
            let Power { axis, exponent } = self.turns[usize::from(turn)];
            let Axis { order, commutes, .. } = &self.axes[usize::from(axis)];
            // The turn slides back past all that commute with it, and stops at this run.
            let stop = runs.iter().rposition(|run| run.axis == axis || !commutes[usize::from(run.axis)]);
            match stop {
                Some(at) if runs[at].axis == axis => {
                    runs[at].exponent += exponent;
                    if runs[at].exponent % order == 0 {
                        runs.remove(at);
                    }
                }
                _ => runs.push(Run { axis, exponent, mark }),
            }
        }
        runs.into_iter()
            .flat_map(|run| self.power(run.axis.into(), run.exponent).map(move |turn| (turn, run.mark)))
    }

    /// `outer inner outer'`.
    pub(super) fn conjugate(&self, outer: &[u16], inner: &[u16]) -> Word {
        self.tidy(outer.iter().chain(inner).copied().chain(self.inverse(outer)))
    }

    /// `a b a' b'`.
    pub(super) fn commutator(&self, a: &[u16], b: &[u16]) -> Word {
        self.tidy(a.iter().chain(b).copied().chain(self.inverse(a)).chain(self.inverse(b)))
    }
}

fn perms_commute(a: &[u16], b: &[u16]) -> bool {
    a.iter().zip(b).all(|(&by_a, &by_b)| b[usize::from(by_a)] == a[usize::from(by_b)])
}

/// The order of a permutation with cycles of these `lengths`, unless it is beyond [`MAX_ORDER`].
pub(super) fn capped_lcm(lengths: impl Iterator<Item = usize>) -> i64 {
    lengths.fold(1, |order, length| num_integer::lcm(order, length as i64).min(MAX_ORDER))
}

/// What `word` makes of `state`, if `turns` are what each turn does.
pub(super) fn after(state: &[u16], turns: &[Perm], word: &[u16]) -> Vec<u16> {
    word.iter().fold(state.to_vec(), |state, &turn| compose(&state, &turns[usize::from(turn)]))
}

/// The permutation that `word` makes.
pub(super) fn product(turns: &[Perm], word: &[u16]) -> Perm {
    after(&identity(turns.first().map_or(0, Vec::len)), turns, word)
}
