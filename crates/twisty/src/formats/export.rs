//! Writes a puzzle in any format that can hold it, and refuses one that would change it.

use std::collections::BTreeMap;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result};

use super::{is_rotation, kpuzzle, ksolve, native};
use crate::model::{Label, Move, Puzzle, Set, State};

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

impl Puzzle {
    /// Writes the puzzle, with the chosen moves as its generators.
    ///
    /// # Errors
    ///
    /// If the goal leaves slots open, if its identical pieces differ in whether their twist matters, or if
    /// `format` cannot express the puzzle, as `.tws` cannot several goals.
    pub fn write(&self, format: Format) -> Result<Export> {
        if self.goals.iter().any(State::has_open_slots) {
            return Err(Error::new("a definition cannot leave slots of its goal open"));
        }
        for goal in &self.goals {
            self.check_moduli_agree(goal)?;
        }
        let generators = self.generators.iter().zip(self.generator_transforms());
        let mut moves: Vec<Move> = generators
            .map(|(&generator, transform)| Move {
                name: self.spell(generator, 1),
                transform,
                ..self.moves[generator.base].clone()
            })
            .collect();
        let mut extra_moves = self.moves.clone();
        extra_moves.retain(|extra| moves.iter().all(|generator| generator.name != extra.name));
        if format == Format::Toml {
            return Ok(Export { text: native::write(self, &moves, &extra_moves), notes: Vec::new() });
        }
        if let Some(feature) = self.inexpressible(format, &moves) {
            let name = if format == Format::Tws { "a .tws file" } else { "KPuzzle JSON" };
            return Err(Error::new(format!("{name} cannot express {feature}"))
                .with_help("the native TOML format can"));
        }
        let (rotations, dropped): (Vec<Move>, Vec<Move>) =
            extra_moves.into_iter().partition(|extra| is_rotation(&extra.name));
        moves.extend(rotations);
        let mut notes = Vec::new();
        if !dropped.is_empty() {
            notes.push(format!(
                "left out, since the format would make generators of them: {}",
                listed(dropped.iter().map(|extra| &extra.name))
            ));
        }
        let numbers: Vec<BTreeMap<Label, usize>> =
            self.sets.iter().map(|set| self.label_numbers(set)).collect();
        if numbers.iter().flatten().any(|(label, &number)| label.number() != Some(number)) {
            notes.push("labels are numbered in the order in which the goal first has them".to_owned());
        }
        let write = if format == Format::Tws { ksolve::write } else { kpuzzle::write };
        let text = write(self, &moves, &numbers);
        Ok(Export { text, notes })
    }

    /// In words, a feature of the puzzle that `format` lacks.
    fn inexpressible(&self, format: Format, generators: &[Move]) -> Option<String> {
        let partial_twist = |set: &Set| {
            self.goals[0].0[set.slots.clone()]
                .iter()
                .any(|piece| ![1, set.twists].contains(&piece.modulus.into()))
        };
        let is_misread = |set: &Set| set.name.eq_ignore_ascii_case("End") || set.name.starts_with('-');
        let feature = if self.goals.len() > 1 {
            "several goals"
        } else if !self.bandages.blocks.is_empty() {
            "glued pieces"
        } else if format == Format::KPuzzle && self.bandages.any() {
            "illegal positions"
        } else if format == Format::Tws && self.sets.iter().any(partial_twist) {
            "a twist that matters only in part"
        } else if format == Format::Tws && self.sets.iter().any(is_misread) {
            "the name of one set"
        } else {
            let rotation = generators.iter().find(|generator| is_rotation(&generator.name))?;
            return Some(format!("a generator with the name of a rotation, {}", quoted(&rotation.name)));
        };
        Some(feature.to_owned())
    }

    /// A number from 1 for each label of a set. Labels that are such numbers keep them.
    fn label_numbers(&self, set: &Set) -> BTreeMap<Label, usize> {
        let pieces = &self.goals[0].0[set.slots.clone()];
        let own_number =
            |label: Label| label.number().filter(|number| (1..Label::MAX_NUMBER).contains(number));
        let own = pieces.iter().map(|piece| Some((piece.label, own_number(piece.label)?))).collect();
        if let Some(own) = own {
            return own;
        }
        let mut numbers = BTreeMap::new();
        for piece in pieces {
            let next = numbers.len() + 1;
            numbers.entry(piece.label).or_insert(next);
        }
        numbers
    }
}
