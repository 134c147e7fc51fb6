//! A definition while it is being read. Every format builds its puzzle through here, so the limits and
//! the rules for names stand once.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use deosil_base::wording::quoted;
use deosil_base::{Allowance, Error, Result, Source};

use super::bandage::MAX_RULES;
use super::notation::{is_delimiter, words_of};
use super::{Bandages, Generator, Label, Labels, Latitude, Move, Piece, Puzzle, Set, State, Transform};

/// A sticker is a slot with one of its twists. They are numbered in 16 bits.
pub(crate) const MAX_STICKERS: usize = 65_535;
pub(crate) const MAX_TWISTS: usize = 255;
// These limits bound the memory that a small file can ask for. docs/puzzle-files.md states them.
const MAX_SETS: usize = 1000;
const MAX_MOVES: usize = 1000;
pub(super) const MAX_MOVES_TIMES_SLOTS: usize = 8_000_000;
pub(super) const MAX_GOALS_TIMES_SLOTS: usize = 1_000_000;
const MAX_NAME: usize = 100;
/// For the name of the puzzle or of a set.
const MAX_TITLE: usize = 1000;
const BYTES_A_PUZZLE: usize = 2000;
/// What a move or a goal takes beside its slots, and what a slot takes for its label and its place in the net.
const BYTES_A_MOVE: usize = 320;
const BYTES_A_GOAL: usize = 64;
const BYTES_A_LABEL: usize = 240;

pub(crate) struct Draft {
    pub(crate) puzzle: Puzzle,
    allowance: Allowance,
    /// The reading, in words.
    work: String,
    /// What the file and its reader take beside the puzzle.
    reader_bytes: usize,
    /// How many labels the bandages name.
    rules: usize,
}

/// A move that is defined by other moves.
pub(crate) struct Derivation<'a> {
    /// Its place in [`Puzzle::moves`].
    pub(crate) index: usize,
    /// The part of the file.
    pub(crate) written: &'a str,
    /// The same in cubers' notation.
    pub(crate) text: Cow<'a, str>,
}

impl Puzzle {
    /// About how many bytes of memory the puzzle takes.
    pub fn bytes(&self) -> usize {
        let slots = self.sets.last().map_or(0, |set| set.slots.end);
        let names_and_carried: usize =
            self.moves.iter().map(|known| 2 * known.name.len() + size_of_val(&known.carried[..])).sum();
        let moves = self.moves.len() * (BYTES_A_MOVE + slots * size_of::<u32>());
        let goals = (self.goals.len() + 2) * (BYTES_A_GOAL + slots * size_of::<Piece>());
        BYTES_A_PUZZLE + names_and_carried + moves + goals + slots * BYTES_A_LABEL
    }
}

impl Draft {
    pub(crate) fn new(name: &str) -> Self {
        let puzzle = Puzzle {
            name: name.to_owned(),
            sets: Vec::new(),
            labels: Labels::default(),
            moves: Vec::new(),
            move_by_name: HashMap::new(),
            unlisted: None,
            rotations: Vec::new(),
            has_hidden_core: false,
            generators: Vec::new(),
            restricted: false,
            bandages: Bandages::default(),
            goals: Vec::new(),
            start: State(Vec::new()),
            home: State(Vec::new()),
            named_goals: Vec::new(),
            latitude: Latitude::default(),
            notes: Vec::new(),
            net: None,
            scheme: None,
        };
        Self { puzzle, allowance: Allowance::default(), work: String::new(), reader_bytes: 0, rules: 0 }
    }

    /// Holds the reading of `source` to `allowance`. Its text and its reader take `reader_bytes` together.
    pub(crate) fn within(self, source: &Source, reader_bytes: usize, allowance: &Allowance) -> Result<Self> {
        let work = format!("reading {}", source.name());
        allowance.afford(&work, reader_bytes)?;
        Ok(Self { allowance: allowance.clone(), work, reader_bytes, ..self })
    }

    pub(crate) fn check_time(&self) -> Result<()> {
        self.allowance.check_time(&self.work)
    }

    fn check_allowance(&self) -> Result<()> {
        self.check_time()?;
        self.allowance.afford(&self.work, self.reader_bytes + self.puzzle.bytes())
    }

    /// Remarks on the file, unless that has been said.
    pub(crate) fn note(&mut self, note: String) {
        if !self.puzzle.notes.iter().any(|known| known.eq_ignore_ascii_case(&note)) {
            self.puzzle.notes.push(note);
        }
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
        if name.is_empty() || name.contains(char::is_control) {
            return Err(Error::new(fault("needs a name, without control characters")));
        }
        if name.len() > MAX_TITLE {
            return Err(Error::limit(fault(&format!("has a name beyond the limit of {MAX_TITLE} bytes"))));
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
        self.puzzle.moves.push(Move { name: name.to_owned(), transform, carried: Vec::new(), core: None });
        self.check_allowance()?;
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
        self.check_allowance()
    }

    /// Begins a block of glued pieces.
    pub(crate) fn add_block(&mut self) -> Result<()> {
        if self.puzzle.bandages.blocks.len() == MAX_RULES {
            return Err(Error::limit(format!("the bandages go beyond the limit of {MAX_RULES} blocks")));
        }
        self.puzzle.bandages.blocks.push(Vec::new());
        Ok(())
    }

    /// Adds the pieces of `set` with `label` to the last block.
    pub(crate) fn glue(&mut self, set: usize, label: Label) -> Result<()> {
        self.count_rule()?;
        self.puzzle.bandages.blocks.last_mut().expect("a block is begun").push((set, label));
        Ok(())
    }

    pub(crate) fn add_illegal(&mut self, slot: usize, label: Label) -> Result<()> {
        self.count_rule()?;
        self.puzzle.bandages.illegal.push((slot, label));
        Ok(())
    }

    fn count_rule(&mut self) -> Result<()> {
        self.rules += 1;
        if self.rules > MAX_RULES {
            return Err(Error::limit(format!("the bandages go beyond the limit of {MAX_RULES} labels")));
        }
        self.check_time()
    }

    /// Gives moves that were added as placeholders the effect of their sequences, which may name each other
    /// in any order.
    pub(crate) fn derive(&mut self, source: &Source, sequences: &[Derivation<'_>]) -> Result<()> {
        let mut defined = vec![true; self.puzzle.moves.len()];
        let mut waiting = Vec::new();
        for sequence in sequences {
            defined[sequence.index] = false;
            waiting.push((sequence, self.moves_in(&sequence.text)?));
        }
        while let Some((first, _)) = waiting.first() {
            let Some(ready) = waiting.iter().position(|(_, needs)| needs.iter().all(|&base| defined[base]))
            else {
                let name = quoted(&self.puzzle.moves[first.index].name);
                let message = format!("the sequence of {name} rests on moves that define each other");
                return Err(source.error(first.written, message));
            };
            let (Derivation { index, written, text }, _) = waiting.remove(ready);
            let transform = self.puzzle.transform_within(source, text, &self.allowance);
            // An error finds its own place only in a slice of the file.
            self.puzzle.moves[*index].transform = transform.map_err(|error| {
                if matches!(text, Cow::Borrowed(_)) { error } else { source.locate(written, error) }
            })?;
            defined[*index] = true;
        }
        Ok(())
    }

    fn moves_in(&self, text: &str) -> Result<Vec<usize>> {
        let mut moves = BTreeSet::new();
        for word in words_of(text) {
            self.check_time()?;
            moves.extend(self.puzzle.split_move(word).map(|(base, _)| base));
        }
        Ok(moves.into_iter().collect())
    }

    pub(crate) fn finish(mut self) -> Result<Puzzle> {
        if self.puzzle.sets.is_empty() || self.puzzle.moves.is_empty() {
            return Err(Error::new("the definition has no moves, or no slots for them to move"));
        }
        if self.puzzle.name.len() > MAX_TITLE {
            return Err(Error::limit(format!("the puzzle's name is beyond the limit of {MAX_TITLE} bytes")));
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
