//! JSON values, kept as raw slices of the text until they are needed, so that each error has its line.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Source};
use serde::Deserialize;
use serde::Deserializer as _;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::model::Set;

/// The most fields of an object, and the most orbits. It is far beyond the most sets and moves.
const MAX_ENTRIES: usize = 10_000;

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

/// Keeps repeated keys, which a map would silently drop, but no more than one field beyond [`MAX_ENTRIES`].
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
                    if fields.len() <= MAX_ENTRIES {
                        fields.push(field);
                    }
                }
                Ok(Fields(fields))
            }
        }
        deserializer.deserialize_map(Visitor)
    }
}

/// Reads a list as its first items, up to this many, and the number of all.
struct FirstItems(usize);

impl<'de> serde::de::Visitor<'de> for FirstItems {
    type Value = (Vec<&'de RawValue>, usize);

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while items.len() < self.0 {
            let Some(item) = list.next_element()? else {
                let count = items.len();
                return Ok((items, count));
            };
            items.push(item);
        }
        let mut count = items.len();
        while list.next_element::<IgnoredAny>()?.is_some() {
            count += 1;
        }
        Ok((items, count))
    }
}

impl<'a> Json<'a> {
    pub(super) fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        self.located(serde_json::from_str(self.text))
    }

    fn located<T>(self, parsed: serde_json::Result<T>) -> Result<T> {
        parsed.map_err(|error| {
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
        self.check_entries(fields.len())?;
        let mut seen = HashSet::new();
        match fields.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, value)) => {
                Err(self.source.error(value.text, format!("the key {} stands twice", quoted(key))))
            }
            None => Ok(Object { whole: self, fields }),
        }
    }

    fn check_entries(self, count: usize) -> Result<()> {
        if count > MAX_ENTRIES {
            return Err(
                self.locate(Error::limit(format!("this goes beyond the limit of {MAX_ENTRIES} entries")))
            );
        }
        Ok(())
    }

    fn first_items(self, most: usize) -> Result<(Vec<Self>, usize)> {
        let (items, count) =
            self.located(serde_json::Deserializer::from_str(self.text).deserialize_seq(FirstItems(most)))?;
        Ok((items.into_iter().map(|value| self.child(value)).collect(), count))
    }

    pub(super) fn list(self) -> Result<Vec<Self>> {
        let (items, count) = self.first_items(MAX_ENTRIES)?;
        self.check_entries(count)?;
        Ok(items)
    }

    pub(super) fn is_empty_list(self) -> bool {
        self.text.strip_prefix('[').is_some_and(|rest| rest.trim_start() == "]")
    }

    /// An item for each slot of `set`.
    pub(super) fn row(self, set: &Set) -> Result<Vec<Self>> {
        let (row, count) = self.first_items(set.slots.len())?;
        if count != set.slots.len() {
            let needed = counted(set.slots.len(), "number");
            let message =
                format!("a list for {} needs {needed}, but this one has {count}", quoted(&set.name));
            return Err(self.source.error(self.text, message));
        }
        Ok(row)
    }

    /// A whole number. To JavaScript, `2.0` is one.
    pub(super) fn number(self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        self.source.number(self.text.strip_suffix(".0").unwrap_or(self.text), what, range)
    }

    /// A twist of at most `most` either way, as one below `twists`.
    pub(super) fn twist(self, what: &str, most: usize, twists: usize) -> Result<usize> {
        match self.text.strip_prefix('-') {
            Some(text) => Ok((twists - Self { text, ..self }.number(what, 0..=most)? % twists) % twists),
            None => Ok(self.number(what, 0..=most)? % twists),
        }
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
