//! Numbers what can be seen of a state through one view, and says what each move does to those numbers.

use deosil_base::Budget;

use super::keys::Keyed;
use super::sifter::{MAX_POINTS, carry_on};
use super::subgroup::Move;
use super::subsets::Subsets;
use super::view::View;
use crate::projection::{MoveSet, members};

/// The budget is checked after so many values.
const CHECK_INTERVAL: usize = 1 << 10;

/// The values that the moves meet on their way from the goal, which is 0.
pub(super) struct Listed {
    view: View,
    points: Vec<u8>,
    values: Keyed<u32>,
    /// For each value, a row with what each move makes of it.
    next: Vec<u32>,
    moves: usize,
}

impl Listed {
    /// `None` if it has more than `most` values, or the budget ends. The powers of an axis must be all the multiples
    /// of its first, in order.
    pub(super) fn walk(view: View, moves: &[Move], most: usize, budget: &Budget) -> Option<Self> {
        let points = view.points();
        let (mut states, mut state, mut spoilt) = (points.clone(), points.clone(), points.clone());
        let mut values = Keyed::default();
        values.insert(view.key(&mut spoilt), 0);
        let is_first_power = |at: usize| at == 0 || moves[at - 1].axis != moves[at].axis;
        let first_powers: Vec<usize> = (0..moves.len()).filter(|&at| is_first_power(at)).collect();
        let mut next = Vec::new();
        let mut value = 0;
        while value < values.len() {
            next.resize(next.len() + moves.len(), 0);
            for &at in &first_powers {
                state.copy_from_slice(&states[value * points.len()..][..points.len()]);
                carry_on(&mut state, &moves[at].carry);
                spoilt.copy_from_slice(&state);
                let fresh = values.len() as u32;
                next[value * moves.len() + at] = *values.entry(view.key(&mut spoilt)).or_insert_with(|| {
                    states.extend_from_slice(&state);
                    fresh
                });
            }
            if values.len() > most || (value.is_multiple_of(CHECK_INTERVAL) && budget.check().is_err()) {
                return None;
            }
            value += 1;
        }
        // Each further power is the first, after the one before it.
        for at in (0..moves.len()).filter(|&at| !is_first_power(at)) {
            let first = first_powers[first_powers.partition_point(|&first| first < at) - 1];
            for row in (0..next.len()).step_by(moves.len()) {
                next[row + at] = next[next[row + at - 1] as usize * moves.len() + first];
            }
        }
        next.shrink_to_fit();
        Some(Self { view, points, values, next, moves: moves.len() })
    }

    fn value(&self, places: &[u8]) -> Option<u32> {
        let mut own = [0; MAX_POINTS];
        let own = &mut own[..self.points.len()];
        own.copy_from_slice(&self.points);
        carry_on(own, places);
        self.values.get(&self.view.key(own)).copied()
    }
}

pub(super) enum Coordinate {
    Listed(Listed),
    Subsets(Subsets),
}

impl Coordinate {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Listed(listed) => listed.values.len(),
            Self::Subsets(subsets) => subsets.len(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Listed(listed) => {
                size_of_val(&listed.next[..]) + listed.values.capacity() * size_of::<(u64, u32)>()
            }
            Self::Subsets(subsets) => subsets.bytes(),
        }
    }

    /// 0 for the goal. `None` if the moves cannot bring the goal to look like this state.
    pub(super) fn value(&self, places: &[u8]) -> Option<u32> {
        match self {
            Self::Listed(listed) => listed.value(places),
            Self::Subsets(subsets) => subsets.value(places),
        }
    }

    /// What the move of this number makes of a value.
    #[inline]
    pub(super) fn after(&self, value: u32, at: usize) -> u32 {
        match self {
            Self::Listed(listed) => listed.next[value as usize * listed.moves + at],
            Self::Subsets(subsets) => subsets.after(value, at),
        }
    }

    /// Adds to each move's sum what it makes of `value`, times `stride`.
    #[inline]
    pub(super) fn add_row(&self, value: u32, stride: u32, sums: &mut [u32]) {
        match self {
            Self::Listed(listed) => {
                for (sum, image) in sums.iter_mut().zip(&listed.next[value as usize * listed.moves..]) {
                    *sum += image * stride;
                }
            }
            Self::Subsets(subsets) => {
                for (sum, image) in sums.iter_mut().zip(subsets.row(value)) {
                    *sum += image * stride;
                }
            }
        }
    }

    /// Whether some value is not one that the `kept` moves make of the goal.
    pub(super) fn tells_something(&self, kept: MoveSet) -> bool {
        let mut is_met = vec![false; self.len()];
        is_met[0] = true;
        let mut waiting = vec![0];
        while let Some(value) = waiting.pop() {
            let images = members(kept).map(|at| self.after(value, at));
            waiting.extend(images.filter(|&image| !std::mem::replace(&mut is_met[image as usize], true)));
        }
        is_met.contains(&false)
    }
}
