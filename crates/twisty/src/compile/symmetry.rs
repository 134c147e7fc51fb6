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
/// With more turns, no symmetries are looked for: the table of their pairs grows with the square.
const MAX_TURNS: usize = 256;
/// With more goals, finding out how symmetries exchange them takes longer than most searches.
const MAX_EXCHANGED_GOALS: usize = 120;
/// Roughly in nanoseconds. Giving up early only leaves a smaller group, while going on delays every search.
const MAX_WORK: usize = 20_000_000;

/// What each part of the search counts towards [`MAX_WORK`]. Counting in place of timing finds the same group on
/// every machine. A change here can change that group, and with it the keys in stored tables.
mod cost {
    pub(super) const PAIR_LOOKUP: usize = 2;
    pub(super) const PAIR_PER_STICKER: usize = 5;
    pub(super) const WORDS_PER_STICKER: usize = 10;
    pub(super) const TURN_PER_STICKER: usize = 4;
    pub(super) const GOAL_PER_STICKER: usize = 20;
    pub(super) const ORBIT: usize = 100;
    pub(super) const STICKER_PER_GENERATOR: usize = 6;
    pub(super) const PRODUCT_PER_STICKER: usize = 2;
    pub(super) const COMPARISON: usize = 4;
}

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
    /// The symmetries that generate `group`.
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

/// The same, but the symmetries may exchange the goals after the first, as they do the ways to hold a cube.
pub(crate) fn find_exchanging(layout: &Layout, turns: &Turns, goals: &[Colouring]) -> Vec<Symmetry> {
    if !(2..=MAX_EXCHANGED_GOALS).contains(&goals.len()) {
        return find(layout, turns, goals);
    }
    let exchange_by = |symmetry: &Symmetry| -> Option<Vec<usize>> {
        let images = goals.iter().map(|goal| symmetry.image(goal));
        images.map(|image| goals.iter().position(|goal| *goal == image)).collect()
    };
    let mut group = Vec::new();
    let mut exchanges = Vec::new();
    for symmetry in find(layout, turns, &goals[..1]) {
        if let Some(exchange) = exchange_by(&symmetry) {
            group.push(symmetry);
            exchanges.push(exchange);
        }
    }
    // Symmetries are told apart by their turns, so a product must also exchange the goals as the one with its turns does.
    let is_product_known = |first: usize, second: usize| {
        let product = compose(&group[second].turns, &group[first].turns);
        let agrees = |known: usize| {
            (0..goals.len()).all(|goal| exchanges[known][goal] == exchanges[second][exchanges[first][goal]])
        };
        group.iter().position(|known| known.turns == product).is_some_and(agrees)
    };
    let is_closed =
        (0..group.len()).all(|first| (0..group.len()).all(|second| is_product_known(first, second)));
    if is_closed { group } else { find(layout, turns, goals) }
}

/// A hash of a product's cycle lengths, which a symmetry must keep.
fn shape(product: &[u16]) -> u64 {
    cycle_lengths(product).map(|length| (length as u64 + 7).pow(5)).sum()
}

impl Finder<'_> {
    /// The shape of two turns in a row.
    fn pair_shape(&mut self, first: usize, second: usize) -> u64 {
        self.work += cost::PAIR_LOOKUP;
        *self.pair_shapes[first * self.turns.len() + second].get_or_insert_with(|| {
            self.work += cost::PAIR_PER_STICKER * self.layout.stickers;
            shape(&compose(&self.turns.all[first].shuffle, &self.turns.all[second].shuffle))
        })
    }

    /// `words` are one long product of the generators that have images so far, and the same of their images.
    fn choose_images(&mut self, images: &mut Vec<usize>, words: &[Perm; 2]) {
        let Some(&generator) = self.generators.get(images.len()) else { return self.try_images(images) };
        for image in 0..self.turns.len() {
            images.push(image);
            let is_first_of_its_kind = usize::from(self.group[0].turns[image]) == image;
            if self.work < MAX_WORK && is_first_of_its_kind && self.pairs_fit(generator, image, images) {
                self.work += cost::WORDS_PER_STICKER * self.layout.stickers;
                let longer = [
                    self.lengthened(&words[0], &self.generators[..images.len()]),
                    self.lengthened(&words[1], images),
                ];
                if shape(&longer[0]) == shape(&longer[1]) {
                    self.choose_images(images, &longer);
                }
            }
            images.pop();
        }
    }

    /// Whether `generator` makes the same shapes with each generator so far, and with its inverse, as `image` does
    /// with their `images`.
    fn pairs_fit(&mut self, generator: usize, image: usize, images: &[usize]) -> bool {
        let turns = &self.turns.all;
        for (at, &other_image) in images.iter().enumerate() {
            let other = self.generators[at];
            if self.pair_shape(generator, other) != self.pair_shape(image, other_image)
                || self.pair_shape(generator, turns[other].inverse)
                    != self.pair_shape(image, turns[other_image].inverse)
            {
                return false;
            }
        }
        true
    }

    /// `word`, then the last of `turns`, and then an earlier one, so that the word ties old choices to new ones.
    fn lengthened(&self, word: &[u16], turns: &[usize]) -> Perm {
        let shuffle = |at: usize| &self.turns.all[turns[at]].shuffle;
        compose(&compose(word, shuffle(turns.len() - 1)), shuffle(turns.len() / 3))
    }

    fn try_images(&mut self, images: &[usize]) {
        self.work += self.group.len();
        let has_images = |known: &Symmetry| {
            self.generators.iter().zip(images).all(|(&turn, &image)| usize::from(known.turns[turn]) == image)
        };
        if self.group.iter().any(has_images) {
            return;
        }
        self.work += self.layout.stickers
            * (cost::TURN_PER_STICKER * self.turns.len() + cost::GOAL_PER_STICKER * self.goals.len());
        if let Some(symmetry) = self.realise(images) {
            self.found.push(symmetry);
            match self.closure() {
                Some(group) => self.group = group,
                None => {
                    self.found.pop();
                }
            }
        }
    }

    /// The symmetry that turns the generators into `images`, if there is one.
    fn realise(&mut self, images: &[usize]) -> Option<Symmetry> {
        let layout = self.layout;
        let mut stickers = vec![0; layout.stickers];
        let mut colours = vec![0; layout.colours.len()];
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
        let mut is_mapped = vec![false; stickers.len()];
        let mut is_taken = vec![false; stickers.len()];
        self.work += cost::ORBIT;
        let mut waiting = vec![(orbit.stickers[0], first_source as u16)];
        while let Some((sticker, source)) = waiting.pop() {
            if is_mapped[sticker] && stickers[sticker] == source {
                continue;
            }
            if is_mapped[sticker] || is_taken[usize::from(source)] {
                return false;
            }
            is_mapped[sticker] = true;
            is_taken[usize::from(source)] = true;
            stickers[sticker] = source;
            self.work += cost::STICKER_PER_GENERATOR * images.len();
            let turned = |turn: usize, sticker: usize| self.turns.all[turn].shuffle[sticker];
            for (&turn, &image) in self.generators.iter().zip(images) {
                waiting.push((turned(image, sticker).into(), turned(turn, source.into())));
            }
        }
        orbit.stickers.iter().all(|&sticker| is_mapped[sticker])
    }

    /// Renames colours so that each goal stays itself on `orbit`, if that can be done.
    fn recolour(&self, orbit: &Orbit, stickers: &[u16], colours: &mut [u16]) -> bool {
        let mut renamed: HashMap<u16, u16> = HashMap::new();
        for goal in self.goals {
            for &at in &orbit.stickers {
                let old = goal[usize::from(stickers[at])];
                if *renamed.entry(old).or_insert(goal[at]) != goal[at] {
                    return false;
                }
            }
        }
        for (old, new) in renamed {
            colours[usize::from(old)] = new;
        }
        true
    }

    /// All products of the symmetries found, unless they are too many. What one does to reachable states
    /// depends only on what it does to the turns, so that tells them apart.
    fn closure(&mut self) -> Option<Vec<Symmetry>> {
        let mut group = vec![self.group[0].clone()];
        let mut next = 0;
        while next < group.len() && group.len() <= MAX_SYMMETRIES {
            for generator in &self.found {
                let product = group[next].then(generator);
                self.work += cost::PRODUCT_PER_STICKER * self.layout.stickers
                    + self.turns.len()
                    + cost::COMPARISON * group.len();
                if group.iter().all(|known| known.turns != product.turns) {
                    group.push(product);
                }
            }
            next += 1;
        }
        (group.len() <= MAX_SYMMETRIES).then_some(group)
    }
}

#[cfg(test)]
mod tests {
    use deosil_base::Source;

    use super::*;
    use crate::model::{Metric, Puzzle};

    #[test]
    fn the_ways_to_hold_a_cube_keep_its_symmetries() {
        let cube = Puzzle::builtin("4x4x4").unwrap();
        let layout = Layout::new(&cube, &cube.start);
        let turns = Turns::new(&cube, &layout, Metric::Turn).unwrap();
        let rotations = cube.all_rotations().unwrap();
        let goals: Vec<Colouring> =
            rotations.iter().map(|rotation| layout.encode(&rotation.apply(&cube.start))).collect();
        let at_home = find(&layout, &turns, &goals[..1]).len();
        assert!(at_home >= 48);
        assert_eq!(find_exchanging(&layout, &turns, &goals).len(), at_home);
    }

    #[test]
    fn the_search_for_symmetries_gives_up_on_hundreds_of_alike_turns() {
        let text = "sets = [{ name = 'A', slots = 8, twists = 31 }]\n\
            [moves]\nU = '(1:5 2 3 4)'\nX = '(1:4 5 8 2:1)(3:2 4 6 7)'";
        let puzzle = Puzzle::read(&Source::new("test", text)).unwrap();
        let layout = Layout::new(&puzzle, &puzzle.start);
        let turns = Turns::new(&puzzle, &layout, Metric::Turn).unwrap();
        assert_eq!(turns.len(), 246);
        let goal = layout.encode(&puzzle.start);
        let group = find(&layout, &turns, std::slice::from_ref(&goal));
        assert!(!group.is_empty() && group.iter().all(|symmetry| symmetry.image(&goal) == goal));
    }
}
