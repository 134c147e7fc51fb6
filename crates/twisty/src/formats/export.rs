//! Writes a puzzle in any format that can hold it, and refuses one that would change it.

use deosil_base::{Error, Result};

use super::{kpuzzle, ksolve, native};
use crate::model::{Generator, Move, Puzzle, State, Transform};

/// A format that puzzles can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Native TOML.
    Toml,
    /// twsearch's `.tws`.
    Tws,
    /// KPuzzle JSON.
    KPuzzle,
}

/// A puzzle as the text of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The file's content.
    pub text: String,
    /// What the format could not keep. None of it changes which positions there are, or their distances.
    pub notes: Vec<String>,
}

/// Takes the text, part by part.
pub(super) type Sink<'a> = dyn FnMut(&str) -> Result<()> + 'a;

/// A move of the new file. Its effect is worked out when it is needed, so that no second copy of the puzzle is held.
pub(super) struct Listed {
    pub(super) name: String,
    pub(super) power: Generator,
}

impl Listed {
    pub(super) fn transform(&self, puzzle: &Puzzle) -> Transform {
        puzzle.moves[self.power.base].transform.power(&self.power.power.into())
    }

    /// A power turns all that its move turns, even the slots that it brings back.
    pub(super) fn to_move(&self, puzzle: &Puzzle) -> Move {
        let base = &puzzle.moves[self.power.base];
        let transform = self.transform(puzzle);
        let is_carried = |&slot: &usize| base.disturbs(slot) && !transform.changes(slot);
        let carried = if self.power.power == 1 || !puzzle.bandages.blocks.is_empty() {
            (0..puzzle.slots()).filter(is_carried).collect()
        } else {
            Vec::new()
        };
        Move { name: self.name.clone(), transform, carried, core: None }
    }
}

impl Puzzle {
    /// Writes the puzzle, with the chosen moves as its generators.
    ///
    /// # Errors
    ///
    /// If the goal leaves slots open, if its identical pieces differ in whether their twist matters, or if
    /// `format` cannot express the puzzle, as `.tws` cannot several goals.
    pub fn write(&self, format: Format) -> Result<Export> {
        let mut text = String::new();
        let notes = self.write_in_parts(format, |part| {
            text += part;
            Ok(())
        })?;
        Ok(Export { text, notes })
    }

    /// As [`Puzzle::write`], but gives the text to `sink` in parts of at most one move or goal, and returns the notes.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::write`], which come before any text, and those of `sink`.
    pub fn write_in_parts(
        &self,
        format: Format,
        mut sink: impl FnMut(&str) -> Result<()>,
    ) -> Result<Vec<String>> {
        if self.has_named_goal() {
            let error = Error::new("a definition is written with its own goal, and not with a named one");
            return Err(error.with_help("leave out --goal; a TOML file keeps the named goals"));
        }
        if self.goals.iter().any(State::has_open_slots) {
            return Err(Error::new("a definition cannot leave slots of its goal open"));
        }
        for goal in &self.goals {
            self.check_moduli_agree(goal)?;
        }
        let generators: Vec<Listed> =
            self.generators.iter().map(|&power| Listed { name: self.spell(power, 1), power }).collect();
        let extra_moves: Vec<Listed> = (0..)
            .zip(&self.moves)
            .filter(|(_, extra)| generators.iter().all(|generator| generator.name != extra.name))
            .map(|(base, extra)| Listed { name: extra.name.clone(), power: Generator { base, power: 1 } })
            .collect();
        let mut notes = Vec::new();
        // Named goals speak of the puzzle's own pieces, which another goal may have made alike.
        let keeps_names = format == Format::Toml && self.start == self.home;
        if !keeps_names && !self.named_goals.is_empty() {
            notes.push("the named goals are left out".to_owned());
        }
        if format == Format::Toml {
            let named_goals = if keeps_names { &self.named_goals[..] } else { &[] };
            native::write(self, &generators, &extra_moves, named_goals, &mut sink)?;
            return Ok(notes);
        }
        let translation = self.translated(format, generators, extra_moves, &mut notes)?;
        let write = if format == Format::Tws { ksolve::write } else { kpuzzle::write };
        write(self, &translation, &mut sink)?;
        Ok(notes)
    }
}
