//! Fits a puzzle to `.tws` or KPuzzle, so that twsearch, cubing.js and twips read the same puzzle. Names and labels
//! that they would misread are changed with a note, and anything else that they cannot hold is refused.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result};
use num_bigint::BigUint;

use super::export::{Format, Listed};
use super::names::{
    FreeNames, as_tws_word, in_letters, is_kpuzzle_rotation, is_quantum_move, is_tws_rotation, plain_number,
    split_amount,
};
use crate::model::{Label, Puzzle, Set};

/// twsearch and twips keep a slot or a label in a byte.
const MOST_IN_A_BYTE: usize = 255;
const TWSEARCH_TWISTS: usize = 127;
const TWIPS_TWISTS: usize = 107;
/// twsearch keeps the illegal labels of a slot, and the moves that may follow a move, as the bits of a word.
const TWSEARCH_ILLEGAL_LABELS: usize = 64;
const TWSEARCH_MOVES: usize = 63;
/// twsearch stores every power of a move.
const TWSEARCH_ORDER: u32 = 999_999;

/// The names, moves and labels that a puzzle gets in another program's format.
pub(super) struct Translation {
    pub(super) name: String,
    pub(super) set_names: Vec<String>,
    /// The generators, and then the rotations.
    pub(super) moves: Vec<Listed>,
    /// For each set, the number of each label, from 1.
    pub(super) numbers: Vec<BTreeMap<Label, usize>>,
}

impl Listed {
    fn order(&self, puzzle: &Puzzle) -> BigUint {
        self.transform(puzzle).order()
    }
}

impl Puzzle {
    pub(super) fn translated(
        &self,
        format: Format,
        generators: Vec<Listed>,
        extra_moves: Vec<Listed>,
        notes: &mut Vec<String>,
    ) -> Result<Translation> {
        if let Some(feature) = self.inexpressible(format, &generators) {
            let name = if format == Format::Tws { "a .tws file" } else { "KPuzzle JSON" };
            return Err(Error::new(format!("{name} cannot express {feature}"))
                .with_help("the native TOML format can"));
        }
        let translation = Translation {
            name: self.name_in(format, notes),
            set_names: self.set_names_in(format, notes),
            moves: self.moves_in(format, generators, extra_moves, notes),
            numbers: self.numbers_in(format, notes),
        };
        notes.extend(self.beyond_a_solver(format));
        Ok(translation)
    }

    /// In words, a feature of the puzzle that `format` lacks.
    fn inexpressible(&self, format: Format, generators: &[Listed]) -> Option<String> {
        if self.goals.len() > 1 {
            Some("several goals".to_owned())
        } else if !self.bandages.blocks.is_empty() {
            Some("glued pieces".to_owned())
        } else if format == Format::KPuzzle {
            self.bandages.any().then(|| "illegal positions".to_owned())
        } else if generators.is_empty() {
            Some("a puzzle without generators".to_owned())
        } else if let Some(feature) = self.sets.iter().find_map(|set| self.beyond_twsearch(set)) {
            Some(feature)
        } else {
            let endless =
                generators.iter().find(|generator| generator.order(self) > TWSEARCH_ORDER.into())?;
            Some(format!("the move {}, whose order is above {TWSEARCH_ORDER}", quoted(&endless.name)))
        }
    }

    fn beyond_twsearch(&self, set: &Set) -> Option<String> {
        let pieces = &self.goals[0].0[set.slots.clone()];
        let labels: BTreeSet<Label> = pieces.iter().map(|piece| piece.label).collect();
        let excess = if pieces.iter().any(|piece| ![1, set.twists].contains(&piece.modulus.into())) {
            return Some("a twist that matters only in part".to_owned());
        } else if pieces.len() > MOST_IN_A_BYTE {
            format!("{MOST_IN_A_BYTE} slots")
        } else if set.twists > TWSEARCH_TWISTS {
            format!("{TWSEARCH_TWISTS} twists")
        } else if labels.len() > TWSEARCH_ILLEGAL_LABELS && self.has_illegal(set) {
            format!("{TWSEARCH_ILLEGAL_LABELS} labels beside illegal positions")
        } else {
            return None;
        };
        Some(format!("the set {}, which has more than {excess}", quoted(&set.name)))
    }

    /// A note if the file is sound, but too large for a solver of the format.
    fn beyond_a_solver(&self, format: Format) -> Option<String> {
        if format == Format::Tws {
            return (self.generators.len() > TWSEARCH_MOVES).then(|| {
                format!(
                    "twsearch searches with at most {TWSEARCH_MOVES} moves, so choose some with its --moves"
                )
            });
        }
        let large =
            self.sets.iter().find(|set| set.slots.len() > MOST_IN_A_BYTE || set.twists > TWIPS_TWISTS)?;
        Some(format!(
            "cubing.js reads this file, but twips does not: {} has more than {MOST_IN_A_BYTE} pieces or {TWIPS_TWISTS} orientations",
            quoted(&large.name)
        ))
    }

    fn has_illegal(&self, set: &Set) -> bool {
        self.bandages.illegal.iter().any(|(slot, _)| set.slots.contains(slot))
    }

    fn name_in(&self, format: Format, notes: &mut Vec<String>) -> String {
        if format != Format::Tws {
            return self.name.clone();
        }
        let name = if self.name.is_empty() {
            "puzzle".to_owned()
        } else {
            as_tws_word(&self.name).replace(['#', '='], "_")
        };
        if name != self.name.replace(' ', "_") {
            notes.push(format!("the puzzle is named {}, since twsearch needs one plain word", quoted(&name)));
        }
        name
    }

    fn set_names_in(&self, format: Format, notes: &mut Vec<String>) -> Vec<String> {
        let mut names: Vec<String> = self.sets.iter().map(|set| set.name.clone()).collect();
        if format != Format::Tws {
            return names;
        }
        let mut free = FreeNames::beside(names.iter().map(String::as_str));
        let mut changes = Vec::new();
        for name in &mut names {
            let mut word = as_tws_word(name);
            if word.starts_with(|c: char| c.is_ascii_digit() || "?#-".contains(c))
                || word.eq_ignore_ascii_case("End")
            {
                word.insert(0, '_');
            }
            if word != *name {
                changes.push(rename(name, free.take(&word)));
            }
        }
        if !changes.is_empty() {
            notes.push(format!("sets are renamed, since twsearch would misread them: {}", listed(changes)));
        }
        names
    }

    /// The generators under names that the format's programs read, and those extra moves that they take for rotations.
    fn moves_in(
        &self,
        format: Format,
        mut moves: Vec<Listed>,
        extra_moves: Vec<Listed>,
        notes: &mut Vec<String>,
    ) -> Vec<Listed> {
        let is_rotation = if format == Format::Tws { is_tws_rotation } else { is_kpuzzle_rotation };
        let generators = moves.len();
        let (rotations, mut dropped): (Vec<Listed>, Vec<Listed>) =
            extra_moves.into_iter().partition(|extra| is_rotation(&extra.name));
        moves.extend(rotations);
        let misread: Vec<bool> = moves.iter().map(|listed| self.is_misread(format, listed, &moves)).collect();
        let mut free = FreeNames::beside(moves.iter().map(|listed| listed.name.as_str()));
        let rotations = moves.split_off(generators);

        let mut changes = Vec::new();
        for (generator, &is_misread) in moves.iter_mut().zip(&misread) {
            if is_misread || is_rotation(&generator.name) {
                let name = &mut generator.name;
                let wanted = match format {
                    Format::Tws => as_tws_word(name),
                    _ if is_quantum_move(name) => name.clone(),
                    _ => in_letters(name),
                };
                changes.push(rename(name, free.take(&wanted)));
            }
        }
        if !changes.is_empty() {
            let program = if format == Format::Tws { "twsearch" } else { "cubing.js" };
            notes.push(format!("moves are renamed, since {program} would misread them: {}", listed(changes)));
        }

        let doubles = self.doubles_of(&moves, &rotations);
        for (rotation, &is_misread) in rotations.into_iter().zip(&misread[generators..]) {
            // A KPuzzle file marks no generators, so one that equals a rotation would be read as that rotation.
            if is_misread || format == Format::KPuzzle && doubles.contains(&rotation.name) {
                dropped.push(rotation);
            } else {
                moves.push(rotation);
            }
        }
        if !dropped.is_empty() {
            let names = listed(dropped.iter().map(|extra| &extra.name));
            notes.push(format!(
                "left out, since the format would make generators of them or misread them: {names}"
            ));
        }
        moves
    }

    /// The names of the `rotations` that do what a generator or its inverse does.
    fn doubles_of(&self, generators: &[Listed], rotations: &[Listed]) -> HashSet<String> {
        let mut doubles = HashSet::new();
        for generator in generators.iter().take_while(|_| !rotations.is_empty()) {
            let transform = generator.transform(self);
            let effects = [transform.inverse(), transform];
            let is_double = |rotation: &&Listed| effects.contains(&self.moves[rotation.power.base].transform);
            doubles.extend(rotations.iter().filter(is_double).map(|rotation| rotation.name.clone()));
        }
        doubles
    }

    /// Whether the format's programs cannot read the name of `listed`, or take it for a power of one of `all`.
    fn is_misread(&self, format: Format, listed: &Listed, all: &[Listed]) -> bool {
        let name = listed.name.as_str();
        let mut others = all.iter().filter(|other| other.name != name);
        if format == Format::Tws {
            let is_power_of = |other: &Listed| {
                let least_order = name.strip_prefix(other.name.as_str()).and_then(least_order_to_spell);
                least_order.is_some_and(|least| other.order(self) >= least.into())
            };
            return as_tws_word(name) != name
                || listed.order(self) > TWSEARCH_ORDER.into()
                || others.any(is_power_of);
        }
        // cubing.js reads a move named `R2` only without a further amount, and only if there is no `R`.
        let (stem, amount) = split_amount(name);
        let is_good_amount = amount.is_empty()
            || plain_number(amount).is_some_and(|times| times > 1)
                && others.all(|other| split_amount(&other.name).0 != stem)
                && listed.order(self) <= 2u8.into();
        !(is_quantum_move(stem) && is_good_amount)
    }

    fn numbers_in(&self, format: Format, notes: &mut Vec<String>) -> Vec<BTreeMap<Label, usize>> {
        let numbers: Vec<_> = self.sets.iter().map(|set| self.label_numbers(format, set)).collect();
        if numbers.iter().flatten().any(|(label, &number)| label.number() != Some(number)) {
            notes.push("labels are numbered in the order in which the goal first has them".to_owned());
        }
        numbers
    }

    /// A number from 1 for each label of a set. Labels keep their own numbers if the format's programs read those.
    fn label_numbers(&self, format: Format, set: &Set) -> BTreeMap<Label, usize> {
        let mut numbers = BTreeMap::new();
        for piece in &self.goals[0].0[set.slots.clone()] {
            let next = numbers.len() + 1;
            numbers.entry(piece.label).or_insert(next);
        }
        // twsearch closes the gaps between labels everywhere but in `Illegal`.
        let may_skip = format != Format::Tws || !self.has_illegal(set);
        let highest = if may_skip { set.slots.len().max(MOST_IN_A_BYTE) } else { numbers.len() };
        let own_number =
            |&label: &Label| Some((label, label.number().filter(|number| (1..=highest).contains(number))?));
        numbers.keys().map(own_number).collect::<Option<_>>().unwrap_or(numbers)
    }
}

/// Changes `name`, and says so.
fn rename(name: &mut String, new: String) -> String {
    let change = format!("{name} to {new}");
    *name = new;
    change
}

/// The least order of a move `M` for which twsearch spells one of its powers as it does the move `M` + `amount`, or a
/// power of that.
fn least_order_to_spell(amount: &str) -> Option<u64> {
    match amount {
        "'" => Some(3),
        // The square of `M1` is `M12`.
        "1" => Some(24),
        _ => Some(2 * u64::from(plain_number(amount.strip_suffix('\'').unwrap_or(amount))?.unsigned_abs())),
    }
}
