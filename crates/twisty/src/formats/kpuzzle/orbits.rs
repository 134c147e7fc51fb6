//! Patterns and moves: objects with the rows of each orbit.

use std::collections::{BTreeSet, HashMap};

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result};

use super::json::{Json, Object};
use crate::formats::{SETS_SHOWN, repeated_source};
use crate::model::{Label, MAX_STICKERS, Piece, Set, State, Transform};

pub(super) struct Orbits<'s> {
    sets: &'s [Set],
    by_name: HashMap<&'s str, usize>,
    /// The first few names that have been met and are no set's, quoted.
    undeclared: BTreeSet<String>,
}

impl<'s> Orbits<'s> {
    pub(super) fn new(sets: &'s [Set]) -> Self {
        let by_name = sets.iter().map(|set| set.name.as_str()).zip(0..).collect();
        Self { sets, by_name, undeclared: BTreeSet::new() }
    }

    /// Says what has been passed over.
    pub(super) fn note(&self) -> Option<String> {
        (!self.undeclared.is_empty()).then(|| {
            format!(
                "passed over, since the definition's `orbits` give them no pieces: {}",
                listed(&self.undeclared)
            )
        })
    }

    /// The value that `json` has for each set.
    fn by_set<'a>(&mut self, json: Json<'a>) -> Result<Vec<Json<'a>>> {
        let mut values = vec![None; self.sets.len()];
        for (key, value) in json.object()?.fields {
            if let Some(&set) = self.by_name.get(key.as_str()) {
                values[set] = Some(value);
            } else if self.undeclared.len() < SETS_SHOWN {
                self.undeclared.insert(quoted(&key));
            }
        }
        let lacks = |set: &Set| {
            let known = listed(self.sets.iter().take(SETS_SHOWN).map(|set| &set.name));
            let error = Error::new(format!("this object lacks {}", quoted(&set.name)));
            json.source.locate(json.text.trim_start(), error.with_help(format!("the orbits are {known}")))
        };
        values.into_iter().zip(self.sets).map(|(value, set)| value.ok_or_else(|| lacks(set))).collect()
    }

    pub(super) fn pattern(&mut self, json: Json<'_>) -> Result<State> {
        let mut pieces = Vec::new();
        for (set, orbit) in self.sets.iter().zip(self.by_set(json)?) {
            let orbit = orbit.object()?;
            let labels = orbit.need("pieces")?.row(set)?;
            let twists = twists(&orbit, "orientation", set, set.twists - 1)?;
            let moduli = orbit.get("orientationMod").map(|row| row.row(set)).transpose()?.unwrap_or_default();
            for (at, (label, twist)) in labels.into_iter().zip(twists).enumerate() {
                let label = Label::numbered(label.number("a piece", 0..=Label::MAX_NUMBER - 1)? + 1);
                let modulus = moduli.get(at).map_or(Ok(set.twists), |&entry| modulus(entry, set))?;
                pieces.push(Piece::new(label, twist, modulus));
            }
        }
        Ok(State(pieces))
    }

    pub(super) fn transform(&mut self, json: Json<'_>) -> Result<Transform> {
        let mut transform = Transform::identity(self.sets);
        for (set, orbit) in self.sets.iter().zip(self.by_set(json)?) {
            let orbit = orbit.object()?;
            let permutation = orbit.need("permutation")?.row(set)?;
            let source = |entry: &Json<'_>| entry.number("a slot", 0..=set.slots.len() - 1);
            let sources = permutation.iter().map(source).collect::<Result<Vec<usize>>>()?;
            if let Some(at) = repeated_source(&sources) {
                return Err(json
                    .source
                    .error(permutation[at].text, format!("the permutation holds {} twice", sources[at])));
            }
            let twists = twists(&orbit, "orientationDelta", set, MAX_STICKERS)?;
            for (at, slot) in set.slots.clone().enumerate() {
                transform.set(slot, set.slots.start + sources[at], twists[at]);
            }
        }
        Ok(transform)
    }
}

/// The row of twists under `key`. cubing.js does not look at it if the set has no twists, so then it may be missing.
fn twists(orbit: &Object<'_>, key: &str, set: &Set, most: usize) -> Result<Vec<usize>> {
    if set.twists == 1 && orbit.get(key).is_none_or(Json::is_empty_list) {
        return Ok(vec![0; set.slots.len()]);
    }
    let what = format!("an {key}");
    orbit.need(key)?.row(set)?.into_iter().map(|entry| entry.twist(&what, most, set.twists)).collect()
}

/// 0 and `null` stand for all the twists of the set.
fn modulus(entry: Json<'_>, set: &Set) -> Result<usize> {
    let modulus = if entry.text == "null" { 0 } else { entry.number("an orientationMod", 0..=set.twists)? };
    if modulus > 0 && !set.twists.is_multiple_of(modulus) {
        let message =
            format!("the orientationMod {modulus} does not divide the orbit's {} orientations", set.twists);
        return Err(entry.source.error(entry.text, message));
    }
    Ok(if modulus == 0 { set.twists } else { modulus })
}
