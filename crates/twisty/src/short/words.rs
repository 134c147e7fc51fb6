//! Sequences of turns, and the cancellations that need no search.

use crate::model::Metric;
use crate::perm::{Perm, compose, cycle_lengths, identity};
use crate::space::Space;

/// Turns, by their numbers.
pub(crate) type Word = Vec<u16>;

/// A generator that moves something.
pub(super) struct Axis {
    /// The turn that is its first power. The others follow.
    pub(super) turn: u16,
    pub(super) order: i64,
    /// Whether it commutes with each other axis.
    commutes: Vec<bool>,
}

pub(super) struct Algebra {
    pub(super) axes: Vec<Axis>,
    /// For each turn, its axis and its power.
    turns: Vec<(u16, i64)>,
    inverses: Vec<u16>,
    metric: Metric,
}

impl Algebra {
    pub(super) fn new(space: &Space, metric: Metric) -> Self {
        let all = &space.turns.all;
        let firsts: Vec<usize> = (0..all.len()).filter(|&turn| all[turn].power == 1).collect();
        let axis = |&turn: &usize| {
            let own = &all[turn].shuffle;
            let commutes = |other: &Perm| {
                own.iter().zip(other).all(|(&a, &b)| other[usize::from(a)] == own[usize::from(b)])
            };
            Axis {
                turn: turn as u16,
                // An order beyond this is never reached, so it need not be exact.
                order: cycle_lengths(own)
                    .fold(1, |order, length| num_integer::lcm(order, length as i64).min(1 << 40)),
                commutes: firsts.iter().map(|&other| commutes(&all[other].shuffle)).collect(),
            }
        };
        let place =
            |turn: usize| (firsts.partition_point(|&first| first <= turn) as u16 - 1, all[turn].power.into());
        Self {
            axes: firsts.iter().map(axis).collect(),
            turns: (0..all.len()).map(place).collect(),
            inverses: all.iter().map(|turn| turn.inverse as u16).collect(),
            metric,
        }
    }

    pub(super) fn turns(&self) -> usize {
        self.turns.len()
    }

    pub(super) fn axis_of(&self, turn: u16) -> usize {
        self.turns[usize::from(turn)].0.into()
    }

    pub(super) fn power_of(&self, turn: u16) -> i64 {
        self.turns[usize::from(turn)].1
    }

    pub(super) fn commute(&self, a: u16, b: u16) -> bool {
        self.axes[self.axis_of(a)].commutes[self.axis_of(b)]
    }

    /// Whether the two turns in this order can be written shorter, or in an order that is preferred.
    pub(super) fn is_redundant(&self, first: u16, second: u16) -> bool {
        match self.axis_of(first).cmp(&self.axis_of(second)) {
            std::cmp::Ordering::Equal => self.metric == Metric::Turn || first != second,
            std::cmp::Ordering::Greater => self.commute(first, second),
            std::cmp::Ordering::Less => false,
        }
    }

    /// Whether any two powers of the axis of `a` make one turn, and `b` is on that axis.
    pub(super) fn merges(&self, a: u16, b: u16) -> bool {
        self.metric == Metric::Turn && self.axis_of(a) == self.axis_of(b)
    }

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
            Metric::Turn => std::iter::repeat_n(turn + (power.max(1) - 1) as u16, usize::from(power > 0)),
            Metric::Step if 2 * power <= order => std::iter::repeat_n(turn, power as usize),
            Metric::Step => std::iter::repeat_n(self.undo(turn), (order - power) as usize),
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
        let mut powers: Vec<(u16, i64, M)> = Vec::with_capacity(word.size_hint().0);
        for (turn, mark) in word {
            let (axis, power) = self.turns[usize::from(turn)];
            let Axis { order, commutes, .. } = &self.axes[usize::from(axis)];
            match powers.iter().rposition(|other| other.0 == axis || !commutes[usize::from(other.0)]) {
                Some(at) if powers[at].0 == axis && (powers[at].1 + power) % order == 0 => {
                    powers.remove(at);
                }
                Some(at) if powers[at].0 == axis => powers[at].1 += power,
                _ => powers.push((axis, power, mark)),
            }
        }
        powers
            .into_iter()
            .flat_map(|(axis, power, mark)| self.power(axis.into(), power).map(move |turn| (turn, mark)))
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

/// What `word` makes of `state`, if `turns` are what each turn does.
pub(super) fn after(state: &[u16], turns: &[Perm], word: &[u16]) -> Vec<u16> {
    word.iter().fold(state.to_vec(), |state, &turn| compose(&state, &turns[usize::from(turn)]))
}

pub(super) fn product(turns: &[Perm], word: &[u16]) -> Perm {
    after(&identity(turns.first().map_or(0, Vec::len)), turns, word)
}
