//! JSON values, kept as raw slices of the text until they are needed, so that each error has its line.

use std::collections::HashSet;

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, Result, Source};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::formats::SETS_SHOWN;
use crate::model::Set;

/// A value that has not been parsed yet.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    pub(super) source: &'a Source,
    pub(super) text: &'a str,
}

/// The fields of an object, in the order of the file.
pub(super) struct Object<'a> {
    pub(super) whole: Json<'a>,
    pub(super) fields: Vec<(String, Json<'a>)>,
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
                let mut fields = Vec::new();
                while let Some(field) = map.next_entry()? {
                    fields.push(field);
                }
                Ok(Fields(fields))
            }
        }
        deserializer.deserialize_map(Visitor)
    }
}

impl<'a> Json<'a> {
    pub(super) fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        serde_json::from_str(self.text).map_err(|error| {
            let line = self.text.lines().nth(error.line().saturating_sub(1)).unwrap_or(self.text);
            let at = line.get(error.column().saturating_sub(1)..).unwrap_or(line);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            let first_char = at.chars().next().map_or(0, char::len_utf8);
            self.source.error(&at[..first_char], format!("bad JSON: {cause}"))
        })
    }

    fn child(self, value: &'a RawValue) -> Self {
        Self { text: value.get(), ..self }
    }

    pub(super) fn locate(self, error: Error) -> Error {
        self.source.locate(self.text, error)
    }

    pub(super) fn object(self) -> Result<Object<'a>> {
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

    pub(super) fn list(self) -> Result<Vec<Self>> {
        Ok(self.parse::<Vec<&RawValue>>()?.into_iter().map(|value| self.child(value)).collect())
    }

    /// A number up to `most` for each slot of `set`.
    pub(super) fn row(self, set: &Set, what: &str, most: usize) -> Result<Vec<usize>> {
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
    pub(super) fn by_set(self, sets: &[Set]) -> Result<Vec<Object<'a>>> {
        let object = self.object()?;
        if let Some((key, value)) =
            object.fields.iter().find(|(key, _)| sets.iter().all(|set| set.name != *key))
        {
            let help =
                format!("the orbits are {}", listed(sets.iter().take(SETS_SHOWN).map(|set| &set.name)));
            return Err(self
                .source
                .error(value.text, format!("the puzzle has no orbit {}", quoted(key)))
                .with_help(help));
        }
        sets.iter().map(|set| object.need(&set.name)?.object()).collect()
    }
}

impl<'a> Object<'a> {
    pub(super) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.fields.iter().find(|(own, value)| own == key && value.text != "null").map(|&(_, value)| value)
    }

    pub(super) fn need(&self, key: &str) -> Result<Json<'a>> {
        self.get(key).ok_or_else(|| {
            self.whole
                .source
                .error(self.whole.text.trim_start(), format!("this object lacks {}", quoted(key)))
        })
    }
}
