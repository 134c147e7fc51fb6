//! The engine's notes for each problem. Those of a large batch do not fit in memory, so they wait in a nameless file.

use std::cell::RefCell;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::{self, SerializeMap};
use serde::{Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use tempfile::SpooledTempFile;

/// Notes go to the disk once they take more than this.
const MOST_BYTES_IN_MEMORY: usize = 1 << 20;

/// In JSON it is an object, keyed by the problem's number from 0.
pub(super) struct Notes {
    spool: RefCell<SpooledTempFile>,
    /// Where in the spool each problem's notes lie. The range is empty if it has none.
    places: Vec<Range<u64>>,
    /// The present problem's notes change often, so they enter the spool only when the next one has some.
    latest: Option<(usize, Box<RawValue>)>,
}

impl Notes {
    /// None yet, for so many `problems`.
    pub(super) fn new(folder: &Path, problems: usize) -> Self {
        let spool = tempfile::spooled_tempfile_in(MOST_BYTES_IN_MEMORY, folder);
        Self { spool: spool.into(), places: vec![0..0; problems], latest: None }
    }

    pub(super) fn problems(&self) -> usize {
        self.places.len()
    }

    pub(super) fn get(&mut self, number: usize) -> io::Result<Option<String>> {
        if let Some((_, notes)) = self.latest.as_ref().filter(|(latest, _)| *latest == number) {
            return Ok(Some(notes.get().to_owned()));
        }
        let place = &self.places[number];
        if place.is_empty() {
            return Ok(None);
        }
        let spool = self.spool.get_mut();
        spool.seek(SeekFrom::Start(place.start))?;
        read_text(spool, place).map(Some)
    }

    /// If this fails, the problem before keeps its older notes.
    pub(super) fn set(&mut self, number: usize, notes: Box<RawValue>) -> io::Result<()> {
        match self.latest.replace((number, notes)) {
            Some((before, notes)) if before != number => self.append(before, &notes),
            _ => Ok(()),
        }
    }

    fn append(&mut self, number: usize, notes: &RawValue) -> io::Result<()> {
        let spool = self.spool.get_mut();
        let start = spool.seek(SeekFrom::End(0))?;
        spool.write_all(notes.get().as_bytes())?;
        self.places[number] = start..start + notes.get().len() as u64;
        Ok(())
    }
}

/// The text of `place`, at whose start `input` stands.
fn read_text(input: &mut impl Read, place: &Range<u64>) -> io::Result<String> {
    let mut bytes = vec![0; (place.end - place.start) as usize];
    input.read_exact(&mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

impl Serialize for Notes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut spool = self.spool.borrow_mut();
        spool.rewind().map_err(ser::Error::custom)?;
        let mut reader = BufReader::new(&mut *spool);
        let mut at = 0;
        let mut read = |place: &Range<u64>| -> io::Result<Box<RawValue>> {
            reader.seek_relative(place.start as i64 - at as i64)?;
            at = place.end;
            Ok(RawValue::from_string(read_text(&mut reader, place)?)?)
        };
        let mut map = serializer.serialize_map(None)?;
        for (number, place) in self.places.iter().enumerate() {
            match &self.latest {
                Some((latest, notes)) if *latest == number => map.serialize_entry(&number, notes)?,
                _ if place.is_empty() => {}
                _ => map.serialize_entry(&number, &read(place).map_err(ser::Error::custom)?)?,
            }
        }
        map.end()
    }
}

/// Reads notes into `notes`.
pub(super) struct NotesReader<'a> {
    pub(super) notes: &'a mut Notes,
    /// Whether some are for a problem that there is not.
    pub(super) has_strays: bool,
    /// Why they could not be kept, which is no fault of the file.
    pub(super) failure: Option<io::Error>,
}

impl<'de> DeserializeSeed<'de> for &mut NotesReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for &mut NotesReader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the notes of each problem")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((number, notes)) = map.next_entry::<usize, Box<RawValue>>()? {
            if number >= self.notes.problems() {
                self.has_strays = true;
            } else if let Err(error) = self.notes.append(number, &notes) {
                return Err(de::Error::custom(self.failure.insert(error)));
            }
        }
        Ok(())
    }
}
