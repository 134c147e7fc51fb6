//! What counts as solved besides the goal as it is written: the puzzle held another way, free turns before and after,
//! and a named goal on any of its sides.
//!
//! This is the plain meaning, by which solutions are checked. The solver re-expresses it as ordinary goals.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};

use super::puzzle::move_words;
use super::renaming::Renaming;
use super::{Generator, Position, Puzzle, State, Transform};

/// The most ways to hold a puzzle, and the most products of its free turns. Each is a goal or a start of its own.
const MAX_WAYS: usize = 120;

/// Each list is empty, or begins with the way that changes nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Latitude {
    pub(crate) holdings: Arc<[Holding]>,
    pub(crate) adjustments: Arc<[Adjustment]>,
    /// The sides of the named goal that was chosen. Any of them stands in for the puzzle's own goal.
    pub(crate) sides: Vec<ChosenSide>,
}

/// A way to hold the puzzle.
#[derive(Debug)]
pub(crate) struct Holding {
    pub(crate) rotation: Transform,
    pub(crate) renaming: Option<Renaming>,
}

/// A product of the free turns.
#[derive(Debug)]
pub(crate) struct Adjustment {
    pub(crate) moves: Vec<String>,
    pub(crate) transform: Transform,
}

/// One side of a named goal, such as `cross:U`.
#[derive(Clone, Debug)]
pub(crate) struct ChosenSide {
    pub(crate) name: String,
    /// The same puzzle with that goal, which may make pieces alike.
    pub(crate) puzzle: Arc<Puzzle>,
}

/// The goal that a state comes nearest to.
pub(super) struct Nearest<'a> {
    pub(super) wrong_slots: Vec<usize>,
    pub(super) side: Option<&'a str>,
}

impl Latitude {
    pub(crate) fn is_none(&self) -> bool {
        self.holdings.is_empty() && self.adjustments.is_empty() && self.sides.is_empty()
    }
}

impl Puzzle {
    /// Whether people call it solved however it is held: it is a built-in solid, and has its own goal or a named one.
    pub fn is_meant_any_way_up(&self) -> bool {
        self.unlisted.is_some() && self.goals == std::slice::from_ref(&self.home)
    }

    /// Counts the puzzle as solved however it is held. Solutions are moves for the puzzle as it is held, and the
    /// counts of a census stay as they are. `rotations` lists moves that turn the whole, in place of the definition's.
    ///
    /// # Errors
    ///
    /// If there are no rotations, if they make more than 120 ways to hold it, or if the puzzle is bandaged.
    pub fn any_way_up(mut self, rotations: Option<&Source>) -> Result<Self> {
        if self.has_hidden_core {
            return Ok(self);
        }
        self.refuse_bandages("be solved any way up")?;
        if let Some(list) = rotations {
            self.name_rotations(list, list.text())?;
        }
        if self.rotations.is_empty() {
            return Err(Error::new(format!("the definition of {} has no rotations", quoted(&self.name)))
                .with_help("name the moves that turn the whole puzzle, as in --any-way-up=x,y"));
        }
        let holding = |rotation: Transform| Holding { renaming: self.renaming_after(&rotation), rotation };
        self.latitude.holdings = self.all_rotations()?.into_iter().map(holding).collect();
        Ok(self)
    }

    /// The rotations of a file that are no chosen moves, and do not count as solved either.
    pub fn unused_rotations(&self) -> Vec<&str> {
        let is_unused = self.unlisted.is_none() && !self.restricted && self.latitude.holdings.is_empty();
        self.rotations.iter().map(String::as_str).filter(|_| is_unused).collect()
    }

    /// Undoes [`Puzzle::any_way_up`].
    #[must_use]
    pub fn fixed(mut self) -> Self {
        self.latitude.holdings = Arc::default();
        self
    }

    /// Takes the moves of `list`, a part of `source`, as the rotations.
    pub(crate) fn name_rotations(&mut self, source: &Source, list: &str) -> Result<()> {
        if let Some(unknown) = move_words(list).find(|word| !self.is_move(word)) {
            return Err(self.unknown_move(source, unknown));
        }
        let names: BTreeSet<&str> = move_words(list).collect();
        if names.len() > MAX_WAYS {
            let error = Error::limit(format!("the rotations are more than the limit of {MAX_WAYS}"));
            return Err(source.locate(list, error));
        }
        self.rotations = names.into_iter().map(str::to_owned).collect();
        Ok(())
    }

    /// Makes turns of the listed moves free before and after a solution, as `U` is for a last layer.
    ///
    /// # Errors
    ///
    /// If the list is empty or names a move that the puzzle lacks, if the moves make more than 120 products, or if
    /// the puzzle is bandaged.
    pub fn with_free_turns(mut self, list: &Source) -> Result<Self> {
        self.refuse_bandages("have free turns")?;
        let too_many = || {
            let error =
                Error::limit(format!("the free turns have more products than the limit of {MAX_WAYS}"));
            list.locate(
                list.text().trim(),
                error.with_help("free the turns of one face, or of opposite faces"),
            )
        };
        let mut turns: Vec<(String, Transform)> = Vec::new();
        for generator in self.generators_in(list)? {
            let once = self.moves[generator.base].transform.power(&generator.power.into());
            let order = i32::try_from(once.order()).ok().filter(|&order| order as usize <= MAX_WAYS);
            turns.extend(self.powers_of(generator, order.ok_or_else(too_many)?));
        }
        let transforms: Vec<Transform> = turns.iter().map(|(_, transform)| transform.clone()).collect();
        let adjustment = |(transform, word): (Transform, Vec<usize>)| Adjustment {
            moves: word.into_iter().map(|turn| turns[turn].0.clone()).collect(),
            transform,
        };
        let products = self.products(&transforms).ok_or_else(too_many)?;
        self.latitude.adjustments = products.into_iter().map(adjustment).collect();
        Ok(self)
    }

    /// Whether [`Puzzle::with_free_turns`] has made some free.
    pub fn has_free_turns(&self) -> bool {
        !self.latitude.adjustments.is_empty()
    }

    /// Whether [`Puzzle::with_goal`] was given a name.
    pub fn has_named_goal(&self) -> bool {
        !self.latitude.sides.is_empty()
    }

    /// Each power of a generator of this `order` but the 0th, spelled the shorter way round.
    pub(super) fn powers_of(
        &self,
        generator: Generator,
        order: i32,
    ) -> impl Iterator<Item = (String, Transform)> {
        let shorter = move |power: i32| if 2 * power <= order { power } else { power - order };
        (1..order).map(shorter).map(move |power| {
            let transform = self.moves[generator.base].transform.power(&(generator.power * power).into());
            (self.spell(generator, power), transform)
        })
    }

    pub(super) fn rotation_transforms(&self) -> Vec<Transform> {
        let transform = |name: &String| self.transform_of(&Source::new("a rotation", name), name);
        self.rotations.iter().map(|name| transform(name).expect("each rotation is a move")).collect()
    }

    /// Every way to hold the puzzle, with the identity first.
    pub(crate) fn all_rotations(&self) -> Result<Vec<Transform>> {
        let all = self.products(&self.rotation_transforms()).ok_or_else(|| {
            Error::limit(format!(
                "the rotations make more ways to hold the puzzle than the limit of {MAX_WAYS}"
            ))
            .with_help("a rotation turns the whole puzzle")
        })?;
        Ok(all.into_iter().map(|(rotation, _)| rotation).collect())
    }

    /// All products of `factors`, each with a shortest word for it. `None` if they are too many.
    fn products(&self, factors: &[Transform]) -> Option<Vec<(Transform, Vec<usize>)>> {
        let mut all = vec![(Transform::identity(&self.sets), Vec::new())];
        let mut seen = HashSet::from([all[0].0.clone()]);
        let mut next = 0;
        while let Some((transform, word)) = all.get(next).cloned() {
            next += 1;
            for (number, factor) in factors.iter().enumerate() {
                let product = transform.then(factor);
                if seen.insert(product.clone()) {
                    all.push((product, [&word[..], &[number]].concat()));
                }
                if all.len() > MAX_WAYS {
                    return None;
                }
            }
        }
        Some(all)
    }

    fn refuse_bandages(&self, what: &str) -> Result<()> {
        if self.bandages.any() {
            return Err(Error::new(format!("a bandaged puzzle cannot {what}")));
        }
        Ok(())
    }

    /// The free turns of a position, each with its moves. There is always the one that changes nothing.
    pub(crate) fn adjusted<'a>(&'a self, position: &Position, state: &State) -> Vec<(&'a [String], State)> {
        if position.is_literal || self.latitude.adjustments.is_empty() {
            return vec![(&[], state.clone())];
        }
        let adjustments = self.latitude.adjustments.iter();
        adjustments.map(|adjustment| (&adjustment.moves[..], adjustment.transform.apply(state))).collect()
    }

    /// `state` under each renaming that a way to hold the puzzle gives, with its own names first.
    pub(crate) fn renamed_each_way(&self, state: &State) -> Vec<State> {
        let renamings = self.latitude.holdings.iter().skip(1).filter_map(|holding| holding.renaming.as_ref());
        std::iter::once(state.clone())
            .chain(renamings.filter_map(|renaming| self.renamed(state, renaming)))
            .collect()
    }

    /// The goal of `position` that `state` misses least, however the puzzle may be held.
    pub(super) fn nearest_goal(&self, position: &Position, state: &State) -> Nearest<'_> {
        let mut nearest = Nearest { wrong_slots: (0..self.slots()).collect(), side: None };
        let mut consider = |state: &State, goal: &State, side| {
            if state.misses(goal) < nearest.wrong_slots.len() {
                let is_wrong = |&slot: &usize| !state.0[slot].satisfies(goal.0[slot]);
                nearest = Nearest { wrong_slots: (0..self.slots()).filter(is_wrong).collect(), side };
            }
        };
        if position.is_literal || self.latitude.sides.is_empty() {
            let holdings = self.latitude.holdings.iter().skip(1).filter(|_| !position.is_literal);
            for goal in self.goals_of(position) {
                consider(state, goal, None);
                for holding in holdings.clone() {
                    consider(state, &holding.rotation.apply(goal), None);
                }
            }
            return nearest;
        }
        for ChosenSide { name, puzzle } in &self.latitude.sides {
            // The faces of a named goal are those of the puzzle as it is held, whatever their colours.
            for renamed in self.renamed_each_way(state) {
                let Ok(admitted) = puzzle.admit(renamed, &puzzle.goals) else { continue };
                for goal in &puzzle.goals {
                    consider(&admitted, goal, Some(name));
                }
            }
        }
        nearest
    }
}
