//! A checkpoint's header, and the reading of its file.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use deosil_base::{Error, ErrorKind, Result};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserializer, Serialize};

use super::notes::{Notes, NotesReader};
use crate::shard::Problem;
use crate::store::cannot_write;
use crate::store::record::{self, Body, Fault};

pub(super) const KIND: &str = "checkpoint";

#[derive(Serialize)]
pub(super) struct Header {
    pub(super) of: Problem,
    /// How far the present pass through the problems has come: those before this one have had their time.
    pub(super) next: usize,
    /// The seconds that that one has had.
    pub(super) spent: f64,
    pub(super) notes: Notes,
}

/// The fields of a saved header, but for its notes.
struct Saved {
    of: Problem,
    next: usize,
    spent: f64,
}

pub(super) fn refusal(path: &Path, kind: ErrorKind, fault: &str) -> Error {
    Error::of_kind(kind, format!("{} {fault}", path.display()))
        .with_help("it is left as it is; name another file, or remove it to start again")
}

impl Header {
    /// Takes over what `file` holds, if that is a checkpoint of the same problem, and gives its body.
    pub(super) fn resume(&mut self, file: &File, path: &Path, threads: usize) -> Result<Body> {
        let problems = self.notes.problems();
        let mut reader = NotesReader { notes: &mut self.notes, has_strays: false, failure: None };
        let opened = file.try_clone().map_err(Fault::from);
        let opened = opened.and_then(|file| record::read(file, KIND, threads, HeaderReader(&mut reader)));
        if let Some(error) = reader.failure {
            return Err(cannot_write(path, &error));
        }
        let fault = match opened {
            Ok((Saved { of, .. }, _)) if !of.is(&self.of) => {
                let fault = format!("is the checkpoint of another problem: {}", of.against(&self.of));
                return Err(refusal(path, ErrorKind::Invalid, &fault));
            }
            Ok((Saved { next, spent, .. }, _))
                if reader.has_strays
                    || next >= problems.max(1)
                    || Duration::try_from_secs_f64(spent).is_err() =>
            {
                Fault::Damaged
            }
            Ok((saved, mut body)) => match body.verify() {
                Ok(()) => {
                    self.next = saved.next;
                    self.spent = saved.spent;
                    return Ok(body);
                }
                Err(error) => error.into(),
            },
            Err(fault) => fault,
        };
        Err(refusal_for(path, fault))
    }
}

pub(super) fn refusal_for(path: &Path, fault: Fault) -> Error {
    let fault = match fault {
        Fault::Unreadable(error) => return refusal(path, ErrorKind::Io, &format!("cannot be read: {error}")),
        Fault::Foreign => "is not a checkpoint".to_owned(),
        Fault::Version(version) => {
            format!("is a checkpoint of version {version}, which this release cannot read")
        }
        Fault::Damaged => "is a damaged checkpoint".to_owned(),
    };
    refusal(path, ErrorKind::Invalid, &fault)
}

struct HeaderReader<'a, 'b>(&'a mut NotesReader<'b>);

impl<'de> DeserializeSeed<'de> for HeaderReader<'_, '_> {
    type Value = Saved;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Saved, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for HeaderReader<'_, '_> {
    type Value = Saved;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a checkpoint's header")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Saved, A::Error> {
        let (mut of, mut next, mut spent, mut notes) = (None, None, None, None);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "of" => of = Some(map.next_value()?),
                "next" => next = Some(map.next_value()?),
                "spent" => spent = Some(map.next_value()?),
                "notes" => notes = Some(map.next_value_seed(&mut *self.0)?),
                _ => {
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        match (of, next, spent, notes) {
            (Some(of), Some(next), Some(spent), Some(())) => Ok(Saved { of, next, spent }),
            _ => Err(de::Error::custom("a field is missing")),
        }
    }
}
