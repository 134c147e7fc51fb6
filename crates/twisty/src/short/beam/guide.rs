//! Guesses how far a state is from the goal, as a sum over small groups of slots.

use std::collections::{BTreeSet, VecDeque};

use crate::compile::Colouring;
use crate::perm::Perm;
use crate::space::Space;

/// What a wrong piece counts in a guide that goes by distances.
pub(super) const PIECE: f64 = 256.0;
const MAX_WEIGHTS: usize = 1 << 21;

pub(super) struct Guide {
    pub(super) terms: Vec<Term>,
    pub(super) weights: Vec<i16>,
    /// For each generator, the terms that it can change.
    touched: Vec<Vec<Term>>,
    /// For each turn, those terms as they read the state before it. So a child is scored without being made.
    turned: Vec<Vec<Term>>,
}

/// The weight of colours `a` and `b` in `slots` stands at `offset + a * stride + b`.
#[derive(Clone, Copy)]
pub(super) struct Term {
    slots: [u16; 2],
    stride: u32,
    offset: u32,
}

impl Term {
    #[inline]
    pub(super) fn index(self, colour: impl Fn(usize) -> u16) -> usize {
        let [a, b] = self.slots.map(|slot| u32::from(colour(slot.into())));
        self.offset.wrapping_add(a * self.stride + b) as usize
    }
}

impl Guide {
    /// Shows `visit` each of `turns` with the score after it.
    #[inline]
    pub(super) fn score_children(
        &self,
        space: &Space,
        turns: impl Iterator<Item = usize>,
        colour: impl Fn(usize) -> u16 + Copy,
        mut visit: impl FnMut(usize, i32),
    ) {
        // The weights' number is a power of two, so the mask spares a test.
        let Some(mask) = self.weights.len().checked_sub(1) else { return };
        let sum = |terms: &[Term]| {
            terms.iter().map(|term| i32::from(self.weights[term.index(colour) & mask])).sum::<i32>()
        };
        let (whole, mut known) = (sum(&self.terms), (usize::MAX, 0));
        for turn in turns {
            let generator = space.turns.all[turn].generator;
            if known.0 != generator {
                known = (generator, whole - sum(&self.touched[generator]));
            }
            visit(turn, known.1 + sum(&self.turned[turn]));
        }
    }

    /// The terms that are read to score all children of a state.
    pub(super) fn work(&self) -> usize {
        self.terms.len() + self.touched.iter().chain(&self.turned).map(Vec::len).sum::<usize>()
    }

    /// A term for each pair of slots, with weights of 0. `None` if they would be too many.
    pub(super) fn over(space: &Space, pairs: impl Iterator<Item = [usize; 2]>) -> Option<Self> {
        let colours = |slot: usize| {
            space.layout.orbits().find(|orbit| orbit.keys.contains(&slot)).map(|orbit| orbit.colours.clone())
        };
        let (mut terms, mut size) = (Vec::new(), 0);
        for [a, b] in pairs {
            let (rows, columns) = (if a == b { 0..1 } else { colours(a)? }, colours(b)?);
            let stride = if a == b { 0 } else { columns.len() };
            let offset = (size as u32).wrapping_sub((rows.start * stride + columns.start) as u32);
            terms.push(Term { slots: [a as u16, b as u16], stride: stride as u32, offset });
            size += rows.len() * columns.len();
        }
        let touched_by = |generator: &Perm| -> Vec<Term> {
            terms
                .iter()
                .filter(|term| term.slots.iter().any(|&slot| generator[usize::from(slot)] != slot))
                .copied()
                .collect()
        };
        let touched: Vec<Vec<Term>> = space.layout.generators.iter().map(touched_by).collect();
        let turned = (space.turns.all.iter())
            .map(|turn| {
                touched[turn.generator]
                    .iter()
                    .map(|term| Term {
                        slots: term.slots.map(|slot| turn.shuffle[usize::from(slot)]),
                        ..*term
                    })
                    .collect()
            })
            .collect();
        (size <= MAX_WEIGHTS).then(|| Self {
            terms,
            weights: vec![0; size.next_power_of_two()],
            touched,
            turned,
        })
    }

    /// Each wrong piece counts 1, and `slope` more if it is as far from a home as a piece can be. Two that can
    /// cross between two moves together count `rebate` less.
    pub(super) fn by_distances(space: &Space, goals: &[Colouring], slope: f64, rebate: f64) -> Option<Self> {
        let layout = &space.layout;
        let mut guide = Self::over(
            space,
            (0..layout.keys)
                .map(|slot| [slot, slot])
                .chain(crossing_pairs(space).into_iter().filter(|_| rebate > 0.0)),
        )?;
        for term in &guide.terms[layout.keys..] {
            let [a, b] = term.slots.map(|slot| {
                let colours = layout
                    .orbits()
                    .find(|orbit| orbit.keys.contains(&slot.into()))
                    .map_or(0..0, |orbit| orbit.colours.clone());
                colours
                    .map(|colour| colour as u16)
                    .filter(move |&colour| goals.iter().all(|goal| goal[usize::from(slot)] != colour))
            });
            for (first, second) in a.flat_map(|first| b.clone().map(move |second| (first, second))) {
                guide.weights
                    [term.index(|slot| if slot == usize::from(term.slots[0]) { first } else { second })] =
                    (-PIECE * rebate) as i16;
            }
        }
        for orbit in layout.orbits() {
            for colour in orbit.colours.start as u16..orbit.colours.end as u16 {
                let mut distances = vec![None; layout.stickers];
                let homes = orbit
                    .stickers
                    .iter()
                    .copied()
                    .filter(|&sticker| goals.iter().any(|goal| goal[sticker] == colour));
                let (mut queue, mut farthest): (VecDeque<(usize, f64)>, f64) =
                    (homes.map(|home| (home, 0.0)).collect(), 1.0);
                while let Some((sticker, distance)) = queue.pop_front() {
                    if distances[sticker].is_none() {
                        (distances[sticker], farthest) = (Some(distance), farthest.max(distance));
                        queue.extend(
                            space.turns.all.iter().map(|turn| (turn.shuffle[sticker].into(), distance + 1.0)),
                        );
                    }
                }
                for slot in orbit.keys.clone() {
                    let distance = distances[slot].unwrap_or(farthest);
                    let weight =
                        if distance == 0.0 { 0.0 } else { 1.0 + slope * (distance / farthest).sqrt() };
                    guide.weights[guide.terms[slot].index(|_| colour)] = (PIECE * weight) as i16;
                }
            }
        }
        Some(guide)
    }
}

/// Where two moves share just two slots: the pairs of slots that either move can bring there at once.
fn crossing_pairs(space: &Space) -> BTreeSet<[usize; 2]> {
    let (generators, mut pairs) = (&space.layout.generators, BTreeSet::new());
    for (one, other) in
        generators.iter().take(16).flat_map(|one| generators.iter().take(16).map(move |other| (one, other)))
    {
        let shared: Vec<usize> = (0..one.len())
            .filter(|&slot| usize::from(one[slot]) != slot && usize::from(other[slot]) != slot)
            .collect();
        if let Ok(first) = <[usize; 2]>::try_from(shared) {
            let images = std::iter::successors(Some(first), |pair| {
                Some(pair.map(|slot| one[slot].into())).filter(|next| *next != first)
            });
            pairs.extend(
                images
                    .take(one.len())
                    .map(|[a, b]| [a.min(b), a.max(b)])
                    .filter(|pair| pair[1] < space.layout.keys),
            );
        }
    }
    pairs
}
