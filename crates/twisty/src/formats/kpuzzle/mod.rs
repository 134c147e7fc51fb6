//! Reads KPuzzle JSON definitions and patterns. Everything in them counts from 0.
//!
//! Values are kept as raw slices of the text until they are needed, so that each error has its line.

mod writer;

use std::collections::{HashMap, HashSet};

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, Result, Source};
use serde::Deserialize;
use serde_json::value::RawValue;
pub(super) use writer::write;

use super::{file_stem, is_rotation, repeated_source};
use crate::model::{Draft, Label, MAX_STICKERS, Piece, Puzzle, Set, State, Transform};

/// A value that has not been parsed yet.
#[derive(Clone, Copy)]
struct Json<'a> {
    source: &'a Source,
    text: &'a str,
}

/// The fields of an object, in the order of the file.
struct Object<'a> {
    whole: Json<'a>,
    fields: Vec<(String, Json<'a>)>,
}

/// Keeps repeated keys, which a map would silently drop.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = Fields<'de>;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Fields)
            }
        }
        deserializer.deserialize_map(Visitor)
    }
}

impl<'a> Json<'a> {
    fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        serde_json::from_str(self.text).map_err(|error| {
            let line = self.text.lines().nth(error.line().saturating_sub(1)).unwrap_or(self.text);
            let at = line.get(error.column().saturating_sub(1)..).unwrap_or(line);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            self.source.error(at.matches(|_| true).next().unwrap_or(at), format!("bad JSON: {cause}"))
        })
    }

    fn child(self, value: &'a RawValue) -> Self {
        Self { text: value.get(), ..self }
    }

    fn locate(self, error: Error) -> Error {
        self.source.locate(self.text, error)
    }

    fn object(self) -> Result<Object<'a>> {
        let fields: Vec<(String, Self)> =
            self.parse::<Fields<'a>>()?.0.into_iter().map(|(key, value)| (key, self.child(value))).collect();
        let mut seen = HashSet::new();
        match fields.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, value)) => {
                Err(self.source.error(value.text, format!("the key {} stands twice", quoted(key))))
            }
            None => Ok(Object { whole: self, fields }),
        }
    }

    fn list(self) -> Result<Vec<Self>> {
        Ok(self.parse::<Vec<&RawValue>>()?.into_iter().map(|value| self.child(value)).collect())
    }

    /// A number up to `most` for each slot of `set`.
    fn row(self, set: &Set, what: &str, most: usize) -> Result<Vec<usize>> {
        let row = self.list()?;
        if row.len() != set.slots.len() {
            let message = format!(
                "a list for {} needs {}, but this one has {}",
                quoted(&set.name),
                counted(set.slots.len(), "number"),
                row.len()
            );
            return Err(self.source.error(self.text, message));
        }
        row.iter().map(|entry| self.source.number(entry.text, what, 0..=most)).collect()
    }

    /// The object that this one has for each set.
    fn by_set(self, sets: &[Set]) -> Result<Vec<Object<'a>>> {
        let object = self.object()?;
        if let Some((key, value)) =
            object.fields.iter().find(|(key, _)| sets.iter().all(|set| set.name != *key))
        {
            let help = format!("the orbits are {}", listed(sets.iter().take(20).map(|set| &set.name)));
            return Err(self
                .source
                .error(value.text, format!("the puzzle has no orbit {}", quoted(key)))
                .with_help(help));
        }
        sets.iter().map(|set| object.need(&set.name)?.object()).collect()
    }
}

impl<'a> Object<'a> {
    fn get(&self, key: &str) -> Option<Json<'a>> {
        self.fields.iter().find(|(own, value)| own == key && value.text != "null").map(|&(_, value)| value)
    }

    fn need(&self, key: &str) -> Result<Json<'a>> {
        self.get(key).ok_or_else(|| {
            self.whole
                .source
                .error(self.whole.text.trim_start(), format!("this object lacks {}", quoted(key)))
        })
    }
}

pub(super) fn read_definition(source: &Source) -> Result<Puzzle> {
    let root = Json { source, text: source.text() }.object()?;
    let orbits = root
        .need("orbits")
        .map_err(|error| error.with_help("a KPuzzle definition has `orbits`; a pattern is given after it"))?;
    let mut draft =
        Draft::new(&root.get("name").map_or_else(|| Ok(file_stem(source)), Json::parse::<String>)?);
    for orbit in orbits.list()? {
        let fields = orbit.object()?;
        let number = |key: &str| source.number(fields.need(key)?.text, key, 1..=MAX_STICKERS);
        let name: String = fields.need("orbitName")?.parse()?;
        draft
            .add_set(&name, number("numPieces")?, number("numOrientations")?)
            .map_err(|error| orbit.locate(error))?;
    }
    let goal = root.need("defaultPattern")?;
    draft.add_goal(pattern(&draft.puzzle.sets, goal)?).map_err(|error| goal.locate(error))?;
    for (name, value) in root.need("moves")?.object()?.fields {
        draft.add_move(&name, transform(&draft.puzzle.sets, value)?).map_err(|error| value.locate(error))?;
    }
    let mut sequences = Vec::new();
    for (name, value) in
        root.get("derivedMoves").map_or(Ok(Vec::new()), |moves| moves.object().map(|object| object.fields))?
    {
        let index = draft.add_move(&name, draft.identity()).map_err(|error| value.locate(error))?;
        sequences.push((index, value.parse::<String>()?, value.text));
    }
    // A sequence without escapes is a slice of the file, so an error in it has its place.
    let sequences: Vec<(usize, &str)> = sequences
        .iter()
        .map(|(index, text, raw)| {
            (*index, if raw.contains('\\') { text.as_str() } else { raw.trim_matches('"') })
        })
        .collect();
    draft.derive(source, &sequences)?;
    choose_generators(&mut draft);
    draft.finish().map_err(|error| root.whole.locate(error))
}

/// The format marks no generators, so they are all moves but rotations and duplicates.
fn choose_generators(draft: &mut Draft) {
    let mut first_alike: HashMap<Transform, usize> = HashMap::new();
    let moves = &draft.puzzle.moves;
    let mut indices: Vec<usize> = (0..moves.len()).collect();
    // Rotations go first, so that one under another name is a duplicate.
    indices.sort_by_key(|&index| !is_rotation(&moves[index].name));
    indices.retain(|&index| {
        let transform = &moves[index].transform;
        let is_first = *first_alike.entry(transform.clone()).or_insert(index) == index;
        first_alike.entry(transform.inverse()).or_insert(index);
        is_first && !is_rotation(&moves[index].name)
    });
    indices.into_iter().for_each(|index| draft.make_generator(index));
}

pub(super) fn read_pattern(puzzle: &Puzzle, source: &Source) -> Result<State> {
    let root = Json { source, text: source.text() };
    if root.object()?.get("orbits").is_some() {
        return Err(source.error("\"orbits\"", "this is a definition, where a pattern is needed"));
    }
    pattern(&puzzle.sets, root)
}

fn pattern(sets: &[Set], json: Json<'_>) -> Result<State> {
    let mut pieces = Vec::new();
    for (set, orbit) in sets.iter().zip(json.by_set(sets)?) {
        let labels = orbit.need("pieces")?.row(set, "a piece", Label::MAX_NUMBER - 1)?;
        let twists = orbit.need("orientation")?.row(set, "an orientation", set.twists - 1)?;
        let moduli = orbit
            .get("orientationMod")
            .map_or(Ok(vec![0; labels.len()]), |row| row.row(set, "an orientationMod", set.twists))?;
        for ((label, twist), modulus) in labels.into_iter().zip(twists).zip(moduli) {
            if modulus > 0 && !set.twists.is_multiple_of(modulus) {
                let message = format!(
                    "the orientationMod {modulus} does not divide the orbit's {} orientations",
                    set.twists
                );
                return Err(json.source.error(orbit.need("orientationMod")?.text, message));
            }
            pieces.push(Piece::new(
                Label::numbered(label + 1),
                twist,
                if modulus == 0 { set.twists } else { modulus },
            ));
        }
    }
    Ok(State(pieces))
}

fn transform(sets: &[Set], json: Json<'_>) -> Result<Transform> {
    let mut transform = Transform::identity(sets);
    for (set, orbit) in sets.iter().zip(json.by_set(sets)?) {
        let permutation = orbit.need("permutation")?;
        let sources = permutation.row(set, "a slot", set.slots.len() - 1)?;
        if let Some(at) = repeated_source(&sources) {
            return Err(json.source.error(
                permutation.list()?[at].text,
                format!("the permutation holds {} twice", sources[at]),
            ));
        }
        let twists = orbit.need("orientationDelta")?.row(set, "an orientationDelta", MAX_STICKERS)?;
        for (at, slot) in set.slots.clone().enumerate() {
            transform.set(slot, set.slots.start + sources[at], twists[at]);
        }
    }
    Ok(transform)
}
