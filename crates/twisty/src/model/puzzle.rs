//! A validated definition.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};
use num_bigint::BigInt;

use super::draft::MAX_MOVES_TIMES_SLOTS;
use super::{Bandages, Labels, Latitude, NamedGoal, Net, Scheme, State, Transform};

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
    /// The rotation that it gives a hidden core. Pieces are named after the centres, so they are renamed then.
    pub(crate) core: Option<Transform>,
}

/// Moves that are too many to list, and so are made from their names.
pub(crate) trait UnlistedMoves: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn make(&self, name: &str) -> Option<Move>;

    /// A few of their names, for a message.
    fn examples(&self) -> &str;
}

impl fmt::Debug for dyn UnlistedMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.examples())
    }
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
    pub(crate) unlisted: Option<Arc<dyn UnlistedMoves>>,
    /// Moves that together make every way to hold the puzzle.
    pub(crate) rotations: Vec<String>,
    /// Whether it has centres on a core that no slot stands for. Then every state is named as if it were held at home.
    pub(crate) has_hidden_core: bool,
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
    pub(crate) named_goals: Vec<NamedGoal>,
    pub(crate) latitude: Latitude,
    pub(crate) notes: Vec<String>,
    /// How to draw it, if it is a built-in solid. No search reads this.
    pub(crate) net: Option<Arc<Net>>,
    /// The colours of the person's own puzzle, once stickers have shown them.
    pub(crate) scheme: Option<Scheme>,
}

/// The words of a list of moves, such as `U,R,F2`.
pub(crate) fn move_words(list: &str) -> impl Iterator<Item = &str> {
    // A group is often written as `<R,U>`.
    let list = list
        .trim()
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'))
        .filter(|rest| !rest.contains(['<', '>']) && rest.contains(char::is_alphabetic))
        .unwrap_or(list);
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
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
        self.generators = self.generators_in(list)?;
        self.restricted = true;
        self.renew_sides()?;
        Ok(self)
    }

    /// The powers of moves in a list, without repeats and inverses.
    pub(super) fn generators_in(&mut self, list: &Source) -> Result<Vec<Generator>> {
        let mut generators: Vec<Generator> = Vec::new();
        for word in move_words(list.text()) {
            let (base, power) = self.listed_move(list, word)?;
            let power = i16::try_from(power).map_err(|_| {
                let message = format!("the power of {} is beyond the limit of {}", quoted(word), i16::MAX);
                list.locate(word, Error::limit(message))
            })?;
            let generator = Generator { base, power: power.into() };
            let is_alike =
                |known: &Generator| known.base == base && known.power.abs() == generator.power.abs();
            if !generators.iter().any(is_alike) {
                generators.push(generator);
            }
        }
        if generators.is_empty() {
            return Err(list.error_at_end("the list names no move").with_help(self.move_help()));
        }
        Ok(generators)
    }

    /// The move and the power of `word`. An unlisted move joins the list.
    fn listed_move(&mut self, source: &Source, word: &str) -> Result<(usize, BigInt)> {
        if let Some(read) = self.split_move(word) {
            return Ok(read);
        }
        let (made, power) = self.unlisted_move(word).ok_or_else(|| self.unknown_move(source, word))?;
        if made.core.is_some() {
            let message =
                format!("{} moves the centres, which solutions of this puzzle leave alone", quoted(word));
            return Err(source.error(word, message).with_help("choose among the turns of its faces"));
        }
        if (self.moves.len() + 1) * self.slots() > MAX_MOVES_TIMES_SLOTS {
            let message =
                format!("this goes beyond the limit of {MAX_MOVES_TIMES_SLOTS} for moves times slots");
            return Err(source.locate(word, Error::limit(message)));
        }
        self.move_by_name.insert(made.name.clone(), self.moves.len());
        self.moves.push(made);
        Ok((self.moves.len() - 1, power))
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
