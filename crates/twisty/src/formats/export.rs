//! Writes a puzzle in any format that can hold it, and refuses one that would change it.

use std::collections::BTreeMap;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result};
use serde_json::json;

use super::{is_rotation, native};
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
    pub fn write(&self, format: Format) -> Result<Export> {
        if self.goals.iter().any(State::has_open_slots) {
            return Err(Error::new("a definition cannot leave slots of its goal open"));
        }
        self.goals.iter().try_for_each(|goal| self.check_moduli_agree(goal))?;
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
        let text =
            if format == Format::Tws { self.tws(&moves, &numbers) } else { self.kpuzzle(&moves, &numbers) };
        Ok(Export { text, notes })
    }

    fn inexpressible(&self, format: Format, generators: &[Move]) -> Option<String> {
        let partial_twist = |set: &Set| {
            self.goals[0].0[set.slots.clone()]
                .iter()
                .any(|piece| ![1, set.twists].contains(&piece.modulus.into()))
        };
        let features = [
            (self.goals.len() > 1, "several goals"),
            (!self.bandages.blocks.is_empty(), "glued pieces"),
            (format == Format::KPuzzle && self.bandages.any(), "illegal positions"),
            (
                format == Format::Tws && self.sets.iter().any(partial_twist),
                "a twist that matters only in part",
            ),
            (
                format == Format::Tws
                    && self
                        .sets
                        .iter()
                        .any(|set| set.name.eq_ignore_ascii_case("End") || set.name.starts_with('-')),
                "the name of one set",
            ),
        ];
        let rotation = generators.iter().find(|generator| is_rotation(&generator.name));
        let rotation = rotation
            .map(|generator| format!("a generator with the name of a rotation, {}", quoted(&generator.name)));
        features.into_iter().find(|&(is_used, _)| is_used).map(|(_, feature)| feature.to_owned()).or(rotation)
    }

    /// A number from 1 for each label of a set. Labels that are such numbers keep them.
    fn label_numbers(&self, set: &Set) -> BTreeMap<Label, usize> {
        let labels = || self.goals[0].0[set.slots.clone()].iter().map(|piece| piece.label);
        let own: Option<BTreeMap<Label, usize>> = labels()
            .map(|label| {
                Some((label, label.number().filter(|number| (1..Label::MAX_NUMBER).contains(number))?))
            })
            .collect();
        own.unwrap_or_else(|| {
            let mut numbers = BTreeMap::new();
            for label in labels() {
                let next = numbers.len() + 1;
                numbers.entry(label).or_insert(next);
            }
            numbers
        })
    }

    fn tws(&self, moves: &[Move], numbers: &[BTreeMap<Label, usize>]) -> String {
        let name: String = self
            .name
            .chars()
            .map(|c| if c.is_whitespace() || c.is_control() || "#=".contains(c) { '_' } else { c })
            .collect();
        let mut lines = vec![format!("Name {}\n", if name.is_empty() { "puzzle" } else { &name })];
        lines.extend(
            self.sets.iter().map(|set| format!("Set {} {} {}", set.name, set.slots.len(), set.twists)),
        );
        let rows = |set: &Set, label: &dyn Fn(usize) -> usize, twist: &dyn Fn(usize) -> String| {
            let row = |entry: &dyn Fn(usize) -> String| {
                set.slots.clone().map(entry).collect::<Vec<String>>().join(" ")
            };
            let twists = if set.twists > 1 { format!("\n{}", row(twist)) } else { String::new() };
            format!("{}\n{}{twists}", set.name, row(&|slot| label(slot).to_string()))
        };
        let goal = &self.goals[0].0;
        let goal_twist =
            |slot: usize| if goal[slot].modulus == 1 { "?".to_owned() } else { goal[slot].twist.to_string() };
        lines.push("\nSolved".to_owned());
        lines.extend(
            self.sets
                .iter()
                .zip(numbers)
                .map(|(set, numbers)| rows(set, &|slot| numbers[&goal[slot].label], &goal_twist)),
        );
        lines.push("End".to_owned());
        for Move { name, transform, .. } in moves {
            let mut by_source = vec![0; self.slots()];
            (0..self.slots()).for_each(|slot| by_source[transform.source(slot)] = transform.twist(slot));
            lines.push(format!("\nMove {name}"));
            for set in self.sets.iter().filter(|set| set.slots.clone().any(|slot| transform.changes(slot))) {
                lines.push(rows(set, &|slot| transform.source(slot) - set.slots.start + 1, &|slot| {
                    by_source[slot].to_string()
                }));
            }
            lines.push("End".to_owned());
        }
        for &(slot, label) in &self.bandages.illegal {
            let index = self.sets.partition_point(|set| set.slots.end <= slot);
            let set = &self.sets[index];
            lines.push(format!(
                "Illegal {} {} {}",
                set.name,
                slot - set.slots.start + 1,
                numbers[index][&label]
            ));
        }
        lines.join("\n") + "\n"
    }

    fn kpuzzle(&self, moves: &[Move], numbers: &[BTreeMap<Label, usize>]) -> String {
        // One orbit a line reads better than the one number a line of a pretty printer.
        let object = |indent: &str, entries: Vec<(&str, String)>| {
            let entries: Vec<String> =
                entries.iter().map(|(key, value)| format!("{indent}  {}: {value}", json!(key))).collect();
            format!("{{\n{}\n{indent}}}", entries.join(",\n"))
        };
        let row =
            |set: &Set, entry: &dyn Fn(usize) -> usize| set.slots.clone().map(entry).collect::<Vec<usize>>();
        let goal = &self.goals[0].0;
        let pattern = self.sets.iter().zip(numbers).map(|(set, numbers)| {
            let mut orbit = json!({"pieces": row(set, &|slot| numbers[&goal[slot].label] - 1), "orientation": row(set, &|slot| goal[slot].twist.into())});
            let moduli = row(set, &|slot| usize::from(goal[slot].modulus) % set.twists);
            if moduli.iter().any(|&modulus| modulus > 0) {
                orbit["orientationMod"] = json!(moduli);
            }
            (set.name.as_str(), orbit.to_string())
        });
        let moves = moves.iter().map(|Move { name, transform, .. }| {
            let orbit = |set: &Set| json!({"permutation": row(set, &|slot| transform.source(slot) - set.slots.start), "orientationDelta": row(set, &|slot| transform.twist(slot))});
            (name.as_str(), object("    ", self.sets.iter().map(|set| (set.name.as_str(), orbit(set).to_string())).collect()))
        });
        let orbits = self.sets.iter().map(
            |set| json!({"orbitName": set.name, "numPieces": set.slots.len(), "numOrientations": set.twists}),
        );
        let entries = vec![
            ("name", json!(self.name).to_string()),
            ("orbits", serde_json::Value::from_iter(orbits).to_string()),
            ("defaultPattern", object("  ", pattern.collect())),
            ("moves", object("  ", moves.collect())),
        ];
        object("", entries) + "\n"
    }
}
