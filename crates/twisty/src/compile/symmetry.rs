//! Finds the symmetries of a puzzle from its moves and goals alone.
//!
//! A symmetry renames stickers and colours so that every turn becomes a turn and every goal stays itself.
//! States that it connects are equally far from the goal, so tables need only one of them. The search
//! guesses what each generator becomes, pruned by the cycle structure of products. Once that is chosen,
//! the image of one sticker forces the image of its whole orbit.

use std::collections::HashMap;

use super::layout::Orbit;
use super::{Colouring, Layout, Turns};
use crate::perm::{Perm, compose, cycle_lengths, identity, inverse};

/// Two vectors of byte lanes, one lane for each symmetry.
pub(crate) const MAX_SYMMETRIES: usize = 128;
const MAX_TURNS: usize = 256;
/// Roughly in nanoseconds. Giving up early only leaves a smaller group.
const MAX_WORK: usize = 20_000_000;

/// The image of state `x` is `i ↦ colours[x[stickers[i]]]`.
#[derive(Clone)]
pub(crate) struct Symmetry {
    pub(crate) stickers: Perm,
    pub(crate) colours: Perm,
    /// What each turn becomes.
    pub(crate) turns: Perm,
}

impl Symmetry {
    pub(crate) fn image(&self, state: &[u16]) -> Colouring {
        compose(&self.colours, &compose(state, &self.stickers))
    }

    fn then(&self, next: &Self) -> Self {
        Self {
            stickers: compose(&self.stickers, &next.stickers),
            colours: compose(&next.colours, &self.colours),
            turns: compose(&next.turns, &self.turns),
        }
    }
}

struct Finder<'a> {
    layout: &'a Layout,
    turns: &'a Turns,
    goals: &'a [Colouring],
    /// The first turn with each shuffle.
    turn_of: HashMap<&'a [u16], u16>,
    /// The turn that stands for each generator.
    generators: Vec<usize>,
    pair_shapes: Vec<Option<u64>>,
    group: Vec<Symmetry>,
    found: Vec<Symmetry>,
    work: usize,
}

/// A group of symmetries, with the identity first.
pub(crate) fn find(layout: &Layout, turns: &Turns, goals: &[Colouring]) -> Vec<Symmetry> {
    let turn_of: HashMap<&[u16], u16> =
        turns.all.iter().enumerate().rev().map(|(at, turn)| (&turn.shuffle[..], at as u16)).collect();
    let first_turns: Perm = turns.all.iter().map(|turn| turn_of[&turn.shuffle[..]]).collect();
    let unchanged = Symmetry {
        stickers: identity(layout.stickers),
        colours: identity(layout.colours.len()),
        turns: first_turns,
    };
    if turns.len() > MAX_TURNS {
        return vec![unchanged];
    }
    let generators = (0..turns.len()).filter(|&turn| turns.all[turn].power == 1).collect();
    let pair_shapes = vec![None; turns.len().pow(2)];
    let mut finder = Finder {
        layout,
        turns,
        goals,
        turn_of,
        generators,
        pair_shapes,
        group: vec![unchanged],
        found: Vec::new(),
        work: 0,
    };
    finder.choose_images(&mut Vec::new(), &[identity(layout.stickers), identity(layout.stickers)]);
    finder.group
}

/// A fingerprint of a product's cycle lengths, which a symmetry must keep.
fn shape(product: &[u16]) -> u64 {
    cycle_lengths(product).map(|length| (length as u64 + 7).pow(5)).sum()
}

impl Finder<'_> {
    /// The shape of two turns in a row.
    fn pair_shape(&mut self, first: usize, second: usize) -> u64 {
        self.work += 2;
        *self.pair_shapes[first * self.turns.len() + second].get_or_insert_with(|| {
            self.work += 5 * self.layout.stickers;
            shape(&compose(&self.turns.all[first].shuffle, &self.turns.all[second].shuffle))
        })
    }

    /// `words` are one long product of the generators that have images so far, and the same of their images.
    fn choose_images(&mut self, images: &mut Vec<usize>, words: &[Perm; 2]) {
        let Some(&generator) = self.generators.get(images.len()) else { return self.try_images(images) };
        for image in 0..self.turns.len() {
            images.push(image);
            let fits = |finder: &mut Self, at: usize| {
                let (other, other_image) = (finder.generators[at], images[at]);
                let undone = [other, other_image].map(|turn| finder.turns.all[turn].inverse);
                finder.pair_shape(generator, other) == finder.pair_shape(image, other_image)
                    && finder.pair_shape(generator, undone[0]) == finder.pair_shape(image, undone[1])
            };
            let is_first_of_its_kind = usize::from(self.group[0].turns[image]) == image;
            if self.work < MAX_WORK && is_first_of_its_kind && (0..images.len()).all(|at| fits(self, at)) {
                self.work += 10 * self.layout.stickers;
                let longer = [(&words[0], &self.generators), (&words[1], &*images)].map(|(word, turns)| {
                    let shuffle = |at: usize| &self.turns.all[turns[at]].shuffle;
                    compose(&compose(word, shuffle(images.len() - 1)), shuffle(images.len() / 3))
                });
                if shape(&longer[0]) == shape(&longer[1]) {
                    self.choose_images(images, &longer);
                }
            }
            images.pop();
        }
    }

    fn try_images(&mut self, images: &[usize]) {
        self.work += self.group.len();
        let has_images = |known: &Symmetry| {
            self.generators.iter().zip(images).all(|(&turn, &image)| usize::from(known.turns[turn]) == image)
        };
        if self.group.iter().any(has_images) {
            return;
        }
        self.work += self.layout.stickers * (4 * self.turns.len() + 20 * self.goals.len());
        if let Some(symmetry) = self.realise(images) {
            self.found.push(symmetry);
            match self.closure() {
                Some(group) => self.group = group,
                None => drop(self.found.pop()),
            }
        }
    }

    /// The symmetry that turns the generators into `images`, if there is one.
    fn realise(&mut self, images: &[usize]) -> Option<Symmetry> {
        let layout = self.layout;
        let (mut stickers, mut colours) = (vec![0; layout.stickers], vec![0; layout.colours.len()]);
        let mut unused: Vec<&Orbit> = layout.orbits().collect();
        for orbit in layout.orbits() {
            let is_alike = |other: &Orbit| {
                other.stickers.len() == orbit.stickers.len() && other.colours.len() == orbit.colours.len()
            };
            let source = unused.iter().position(|other| {
                is_alike(other)
                    && other.stickers.iter().any(|&source| {
                        self.map_orbit(orbit, source, images, &mut stickers)
                            && self.recolour(orbit, &stickers, &mut colours)
                    })
            })?;
            unused.swap_remove(source);
        }
        let back = inverse(&stickers);
        let conjugate =
            |shuffle: &Perm| self.turn_of.get(&compose(&back, &compose(shuffle, &stickers))[..]).copied();
        let turns = self.turns.all.iter().map(|turn| conjugate(&turn.shuffle)).collect::<Option<Perm>>()?;
        Some(Symmetry { stickers, colours, turns })
    }

    /// Fills `orbit`'s part of `stickers`, given that its first sticker comes from `first_source`.
    fn map_orbit(
        &mut self,
        orbit: &Orbit,
        first_source: usize,
        images: &[usize],
        stickers: &mut [u16],
    ) -> bool {
        let (mut is_mapped, mut is_taken) = (vec![false; stickers.len()], vec![false; stickers.len()]);
        self.work += 100;
        let mut waiting = vec![(orbit.stickers[0], first_source as u16)];
        while let Some((sticker, source)) = waiting.pop() {
            if is_mapped[sticker] || is_taken[usize::from(source)] {
                if !is_mapped[sticker] || stickers[sticker] != source {
                    return false;
                }
                continue;
            }
            (is_mapped[sticker], is_taken[usize::from(source)], stickers[sticker]) = (true, true, source);
            self.work += 6 * images.len();
            let turned = |turn: usize, sticker: usize| self.turns.all[turn].shuffle[sticker];
            waiting.extend(
                self.generators
                    .iter()
                    .zip(images)
                    .map(|(&turn, &image)| (turned(image, sticker).into(), turned(turn, source.into()))),
            );
        }
        orbit.stickers.iter().all(|&sticker| is_mapped[sticker])
    }

    /// Renames colours so that each goal stays itself on `orbit`, if that can be done.
    fn recolour(&self, orbit: &Orbit, stickers: &[u16], colours: &mut [u16]) -> bool {
        let mut renamed: HashMap<u16, u16> = HashMap::new();
        let mut pairs = self
            .goals
            .iter()
            .flat_map(|goal| orbit.stickers.iter().map(|&at| (goal[usize::from(stickers[at])], goal[at])));
        let is_possible = pairs.all(|(old, new)| *renamed.entry(old).or_insert(new) == new);
        if is_possible {
            renamed.into_iter().for_each(|(old, new)| colours[usize::from(old)] = new);
        }
        is_possible
    }

    /// All products of the symmetries found, unless they are too many. What one does to reachable states
    /// depends only on what it does to the turns, so that tells them apart.
    fn closure(&mut self) -> Option<Vec<Symmetry>> {
        let mut group = vec![self.group[0].clone()];
        let mut next = 0;
        while next < group.len() && group.len() <= MAX_SYMMETRIES {
            for generator in &self.found {
                let product = group[next].then(generator);
                self.work += 2 * self.layout.stickers + self.turns.len() + 4 * group.len();
                if group.iter().all(|known| known.turns != product.turns) {
                    group.push(product);
                }
            }
            next += 1;
        }
        (group.len() <= MAX_SYMMETRIES).then_some(group)
    }
}
