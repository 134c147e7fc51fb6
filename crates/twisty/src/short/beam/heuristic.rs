//! Scores how far a state is from the goal, as a sum of *terms*. Each looks up a weight by the colours of two slots.

use std::ops::Range;

use crate::space::Space;

/// More lets a puzzle of many colours have a heuristic, whose weights then fall out of the cache.
const MAX_WEIGHTS: usize = 1 << 21;

pub(super) struct Heuristic {
    pub(super) terms: Vec<Term>,
    /// Their number is a power of two.
    pub(super) weights: Vec<i16>,
    /// For each generator, the terms that it can change.
    touched: Vec<Vec<Term>>,
    /// For each turn, those terms as they read the state before it. So a child is scored without being made.
    turned: Vec<Vec<Term>>,
}

/// The weight of colours `a` and `b` in `slots` stands at `offset + a * stride + b`. A term of one slot names it
/// twice, and has a stride of 0.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) slots: [u16; 2],
    stride: u32,
    offset: u32,
}

impl Term {
    /// Where the weight stands for a state with this `colour` in each slot.
    #[inline]
    pub(super) fn index(self, colour: impl Fn(usize) -> u16) -> usize {
        self.index_of(self.slots.map(|slot| colour(slot.into())))
    }

    #[inline]
    pub(super) fn index_of(self, [a, b]: [u16; 2]) -> usize {
        self.offset.wrapping_add(u32::from(a) * self.stride + u32::from(b)) as usize
    }
}

impl Heuristic {
    /// A term for each pair of slots, with weights of 0. `None` if they would be too many.
    pub(super) fn over(space: &Space, pairs: impl IntoIterator<Item = [usize; 2]>) -> Option<Self> {
        let mut terms = Vec::new();
        let mut size = 0;
        for [a, b] in pairs {
            let rows = if a == b { 0..1 } else { colours_of(space, a)? };
            let columns = colours_of(space, b)?;
            let stride = if a == b { 0 } else { columns.len() };
            // An orbit's colours need not start at 0. The offset takes that off, and so may wrap round.
            let offset = (size as u32).wrapping_sub((rows.start * stride + columns.start) as u32);
            terms.push(Term { slots: [a as u16, b as u16], stride: stride as u32, offset });
            size += rows.len() * columns.len();
            if size > MAX_WEIGHTS {
                return None;
            }
        }
        let mut touched: Vec<Vec<Term>> = Vec::new();
        for generator in &space.layout.generators {
            let is_moved = |&slot: &u16| generator[usize::from(slot)] != slot;
            touched.push(terms.iter().filter(|term| term.slots.iter().any(is_moved)).copied().collect());
        }
        let mut turned: Vec<Vec<Term>> = Vec::new();
        for turn in &space.turns.all {
            let source = |slot: u16| turn.shuffle[usize::from(slot)];
            let before = |term: &Term| Term { slots: term.slots.map(source), ..*term };
            turned.push(touched[turn.generator].iter().map(before).collect());
        }
        Some(Self { terms, weights: vec![0; size.next_power_of_two()], touched, turned })
    }

    /// Shows `visit` each of `turns` with the score after it, from a state with this `colour` in each slot.
    #[inline]
    pub(super) fn score_children(
        &self,
        space: &Space,
        turns: impl Iterator<Item = usize>,
        colour: impl Fn(usize) -> u16 + Copy,
        mut visit: impl FnMut(usize, i32),
    ) {
        // The mask changes no index, but spares a check of bounds.
        let Some(mask) = self.weights.len().checked_sub(1) else { return };
        let sum = |terms: &[Term]| {
            terms.iter().map(|term| i32::from(self.weights[term.index(colour) & mask])).sum::<i32>()
        };
        let whole = sum(&self.terms);
        // The powers of a generator come together, and leave the same terms untouched.
        let mut last_generator = usize::MAX;
        let mut untouched = 0;
        for turn in turns {
            let generator = space.turns.all[turn].generator;
            if generator != last_generator {
                last_generator = generator;
                untouched = whole - sum(&self.touched[generator]);
            }
            visit(turn, untouched + sum(&self.turned[turn]));
        }
    }

    /// How many terms are read to score all children of a state.
    pub(super) fn terms_per_state(&self) -> usize {
        self.terms.len() + self.touched.iter().chain(&self.turned).map(Vec::len).sum::<usize>()
    }
}

/// The colours that a slot can show.
pub(super) fn colours_of(space: &Space, slot: usize) -> Option<Range<usize>> {
    let orbit = space.layout.orbits().find(|orbit| orbit.keys.contains(&slot))?;
    Some(orbit.colours.clone())
}
