//! A definition while it is being read. Every format builds its puzzle through here, so the limits and
//! the rules for names stand once.

use std::collections::HashMap;

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};

use super::notation::{is_delimiter, words_of};
use super::{Bandages, Generator, Labels, Move, Puzzle, Set, State, Transform};

/// A sticker is a slot with one of its twists. They are numbered in 16 bits.
pub(crate) const MAX_STICKERS: usize = 65_535;
pub(crate) const MAX_TWISTS: usize = 255;
// These limits bound the memory that a small file can ask for. docs/puzzle-files.md states them.
const MAX_SETS: usize = 1000;
const MAX_MOVES: usize = 1000;
const MAX_MOVES_TIMES_SLOTS: usize = 8_000_000;
const MAX_GOALS_TIMES_SLOTS: usize = 1_000_000;
const MAX_NAME: usize = 100;

pub(crate) struct Draft {
    pub(crate) puzzle: Puzzle,
}

impl Draft {
    pub(crate) fn new(name: &str) -> Self {
        let puzzle = Puzzle {
            name: name.to_owned(),
            sets: Vec::new(),
            labels: Labels::default(),
            moves: Vec::new(),
            move_by_name: HashMap::new(),
            generators: Vec::new(),
            restricted: false,
            bandages: Bandages::default(),
            goals: Vec::new(),
            start: State(Vec::new()),
            home: State(Vec::new()),
            notes: Vec::new(),
            net: None,
        };
        Self { puzzle }
    }

    pub(crate) fn slots(&self) -> usize {
        self.puzzle.sets.last().map_or(0, |set| set.slots.end)
    }

    pub(crate) fn identity(&self) -> Transform {
        Transform::identity(&self.puzzle.sets)
    }

    /// All sets come before any move or goal.
    pub(crate) fn add_set(&mut self, name: &str, slots: usize, twists: usize) -> Result<()> {
        let first = self.slots();
        let sets = &mut self.puzzle.sets;
        let fault = |fault: &str| format!("the set {} {fault}", quoted(name));
        if !self.puzzle.moves.is_empty() || !self.puzzle.goals.is_empty() {
            return Err(Error::new(fault("must come before the goal and the moves")));
        }
        if name.is_empty()
            || name.starts_with(|c: char| c.is_ascii_digit() || "?#".contains(c))
            || name.contains(is_blank)
        {
            return Err(Error::new(fault("needs a name of one word that starts with a letter")));
        }
        if sets.iter().any(|set| set.name == name) {
            return Err(Error::new(fault("is defined twice")));
        }
        if slots == 0 || twists == 0 {
            return Err(Error::new(fault("needs at least 1 slot and 1 twist")));
        }
        if twists > MAX_TWISTS {
            return Err(Error::limit(fault(&format!(
                "has {twists} twists, beyond the limit of {MAX_TWISTS}"
            ))));
        }
        let stickers: usize = sets.iter().map(|set| set.slots.len() * set.twists).sum();
        if slots > (MAX_STICKERS - stickers) / twists || sets.len() == MAX_SETS {
            return Err(Error::limit(fault(&format!(
                "goes beyond the limit of {MAX_SETS} sets, or of {MAX_STICKERS} for slots times twists"
            ))));
        }
        sets.push(Set { name: name.to_owned(), slots: first..first + slots, twists });
        Ok(())
    }

    /// Adds a move that is no generator yet, and returns its index.
    pub(crate) fn add_move(&mut self, name: &str, transform: Transform) -> Result<usize> {
        let index = self.puzzle.moves.len();
        let fault = |fault: &str| format!("the move {} {fault}", quoted(name));
        if name.is_empty()
            || name.starts_with(['\'', '#'])
            || name.contains(|c| is_delimiter(c) || is_blank(c))
        {
            return Err(Error::new(fault("needs a name of one word, without brackets, commas or colons")));
        }
        if name.len() > MAX_NAME {
            return Err(Error::limit(fault(&format!("has a name beyond the limit of {MAX_NAME} bytes"))));
        }
        if self.puzzle.move_by_name.contains_key(name) {
            return Err(Error::new(fault("is defined twice")));
        }
        if index == MAX_MOVES || (index + 1) * self.slots() > MAX_MOVES_TIMES_SLOTS {
            return Err(Error::limit(fault(&format!(
                "goes beyond the limit of {MAX_MOVES} moves, or of {MAX_MOVES_TIMES_SLOTS} for moves times slots"
            ))));
        }
        self.puzzle.move_by_name.insert(name.to_owned(), index);
        self.puzzle.moves.push(Move { name: name.to_owned(), transform, carried: Vec::new() });
        Ok(index)
    }

    pub(crate) fn make_generator(&mut self, base: usize) {
        self.puzzle.generators.push(Generator { base, power: 1 });
    }

    pub(crate) fn add_goal(&mut self, goal: State) -> Result<()> {
        if (self.puzzle.goals.len() + 1) * self.slots() > MAX_GOALS_TIMES_SLOTS {
            return Err(Error::limit(format!(
                "the goals go beyond the limit of {MAX_GOALS_TIMES_SLOTS} for goals times slots"
            )));
        }
        if self.puzzle.goals.is_empty() {
            self.puzzle.check_moduli_agree(&goal)?;
            self.puzzle.home = goal.clone();
            self.puzzle.start = goal.clone();
        } else {
            self.puzzle.check_same_pieces(&goal)?;
        }
        self.puzzle.goals.push(goal);
        Ok(())
    }

    /// Gives moves that were added as placeholders the effect of their sequences, which may name each other
    /// in any order.
    pub(crate) fn derive(&mut self, source: &Source, sequences: &[(usize, &str)]) -> Result<()> {
        struct Waiting<'a> {
            index: usize,
            text: &'a str,
            needs: Vec<usize>,
        }
        let needs = |text: &str| -> Vec<usize> {
            let mut moves: Vec<usize> = words_of(text)
                .filter_map(|word| self.puzzle.split_move(word))
                .map(|(base, _)| base)
                .collect();
            moves.sort_unstable();
            moves.dedup();
            moves
        };
        let mut waiting: Vec<Waiting<'_>> =
            sequences.iter().map(|&(index, text)| Waiting { index, text, needs: needs(text) }).collect();
        let mut defined = vec![true; self.puzzle.moves.len()];
        for &(index, _) in sequences {
            defined[index] = false;
        }
        while let Some(first) = waiting.first() {
            let is_ready = |sequence: &Waiting<'_>| sequence.needs.iter().all(|&base| defined[base]);
            let Some(ready) = waiting.iter().position(is_ready) else {
                let name = quoted(&self.puzzle.moves[first.index].name);
                let message = format!("the sequence of {name} rests on moves that define each other");
                return Err(source.error(first.text, message));
            };
            let Waiting { index, text, .. } = waiting.remove(ready);
            self.puzzle.moves[index].transform = self.puzzle.transform_of(source, text)?;
            defined[index] = true;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Puzzle> {
        if self.puzzle.sets.is_empty() || self.puzzle.moves.is_empty() {
            return Err(Error::new("the definition has no moves, or no slots for them to move"));
        }
        if self.puzzle.goals.is_empty() {
            self.add_goal(State::numbered(&self.puzzle.sets))?;
        }
        self.puzzle.check_bandages()?;
        Ok(self.puzzle)
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control()
}
