//! A validated definition.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};
use num_bigint::BigInt;

use super::{Bandages, Labels, Net, State, Transform};

/// Slots whose pieces twist in the same number of ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Set {
    pub(crate) name: String,
    /// Slots are numbered through all sets.
    pub(crate) slots: Range<usize>,
    pub(crate) twists: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) name: String,
    pub(crate) transform: Transform,
    /// Slots that the move leaves as they are, but that turn with it as far as bandages go.
    pub(crate) carried: Vec<usize>,
}

impl Move {
    pub(crate) fn disturbs(&self, slot: usize) -> bool {
        self.transform.changes(slot) || self.carried.binary_search(&slot).is_ok()
    }
}

/// A power of a move that solutions may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Generator {
    /// Its place in [`Puzzle::moves`].
    pub(crate) base: usize,
    pub(crate) power: i32,
}

/// A permutation puzzle: its slots, moves, goals and bandages.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) name: String,
    pub(crate) sets: Vec<Set>,
    pub(crate) labels: Labels,
    pub(crate) moves: Vec<Move>,
    pub(crate) move_by_name: HashMap<String, usize>,
    pub(crate) generators: Vec<Generator>,
    /// Whether the user chose the generators, so that a checked solution must keep to them.
    pub(crate) restricted: bool,
    pub(crate) bandages: Bandages,
    /// Any one of these solves the puzzle. They may leave slots open.
    pub(crate) goals: Vec<State>,
    /// The first goal, with real pieces in its open slots.
    pub(crate) start: State,
    /// The definition's own first goal, whatever goal was chosen since.
    pub(crate) home: State,
    pub(crate) notes: Vec<String>,
    /// How to draw it, if it is a built-in cube. No search reads this.
    pub(crate) net: Option<Arc<Net>>,
}

impl Puzzle {
    /// The name that the definition gives, or else that of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A solved state: the first goal.
    pub fn goal(&self) -> &State {
        &self.start
    }

    /// The name and the slots of each set of pieces. Slots are numbered through all sets, from 0.
    pub fn sets(&self) -> Vec<(&str, Range<usize>)> {
        self.sets.iter().map(|set| (set.name.as_str(), set.slots.clone())).collect()
    }

    /// The moves that solutions may use.
    pub fn generators(&self) -> Vec<String> {
        self.generators.iter().map(|&generator| self.spell(generator, 1)).collect()
    }

    /// Remarks on parts of the file that had no effect.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Lets solutions use just the listed moves, such as `U,R,F2`.
    ///
    /// # Errors
    ///
    /// If the list is empty, names a move that the puzzle lacks, or has a power beyond the limit of 32,767.
    pub fn with_moves(mut self, list: &Source) -> Result<Self> {
        self.generators.clear();
        self.restricted = true;
        for word in list.text().split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
        {
            let (base, power) = self.read_move(list, word)?;
            let power = i16::try_from(power).map_err(|_| {
                let message = format!("the power of {} is beyond the limit of {}", quoted(word), i16::MAX);
                list.locate(word, Error::limit(message))
            })?;
            let generator = Generator { base, power: power.into() };
            let is_alike =
                |known: &Generator| known.base == base && known.power.abs() == generator.power.abs();
            if !self.generators.iter().any(is_alike) {
                self.generators.push(generator);
            }
        }
        if self.generators.is_empty() {
            return Err(list.error_at_end("the list names no move").with_help(self.move_help()));
        }
        Ok(self)
    }

    /// If the puzzle is two rings that share one or two slots: each ring's slots, in the order in which
    /// its move carries a piece.
    pub fn rings(&self) -> Option<[Vec<usize>; 2]> {
        let ([set], [left, right]) = (&self.sets[..], &self.moves[..]) else { return None };
        let only_cycle = |ring: &Move| <[Vec<usize>; 1]>::try_from(ring.transform.cycles()).ok();
        let [left] = only_cycle(left)?;
        let [right] = only_cycle(right)?;
        let all_move =
            set.slots.clone().all(|slot| self.moves.iter().any(|ring| ring.transform.changes(slot)));
        let shared = (left.len() + right.len()).checked_sub(set.slots.len())?;
        let are_rings =
            set.twists == 1 && all_move && (1..=2).contains(&shared) && left.len().min(right.len()) > 2;
        are_rings.then_some([left, right])
    }

    pub(crate) fn slots(&self) -> usize {
        self.home.0.len()
    }

    pub(crate) fn set_of(&self, slot: usize) -> &Set {
        &self.sets[self.sets.partition_point(|set| set.slots.end <= slot)]
    }

    pub(crate) fn generator_transforms(&self) -> Vec<Transform> {
        let transform = |generator: &Generator| {
            self.moves[generator.base].transform.power(&BigInt::from(generator.power))
        };
        self.generators.iter().map(transform).collect()
    }
}
