//! Finds cells by name, as a table spells it.

use deosil_base::Result;
use foldhash::HashMap;

use super::labels::without_zero_fraction;
use crate::formats::export::needs_apostrophe;
use crate::model::{Map, Meter};

/// An entry of a hash table that is growing.
const BYTES_A_PADDED_NAME: usize = 96;

pub(in crate::formats) struct Finder<'a> {
    pub(super) map: &'a Map,
    /// The nodes whose names have space around them, which a table may have lost.
    padded: HashMap<&'a str, usize>,
}

impl<'a> Finder<'a> {
    pub(in crate::formats) fn new(map: &'a Map, meter: &mut Meter) -> Result<Self> {
        let mut padded = HashMap::default();
        for (cell, name) in map.names.iter().enumerate().filter(|(_, name)| name.trim().len() < name.len()) {
            meter.step(BYTES_A_PADDED_NAME)?;
            padded.insert(name.trim(), cell);
        }
        Ok(Self { map, padded })
    }

    pub(in crate::formats) fn cell(&self, name: &str) -> Option<usize> {
        let as_written = |name: &str| {
            let bare = name.strip_prefix('\'').filter(|bare| needs_apostrophe(self.map, bare));
            bare.and_then(|bare| self.map.find(bare)).or_else(|| self.map.find(name))
        };
        let trimmed = name.trim();
        as_written(name)
            .or_else(|| as_written(trimmed))
            .or_else(|| self.padded.get(trimmed).copied())
            .or_else(|| self.padded.get(trimmed.strip_prefix('\'')?.trim()).copied())
            .or_else(|| self.map.find(without_zero_fraction(trimmed)))
    }

    pub(super) fn square(&self, x: &str, y: &str) -> Option<usize> {
        self.map.cell_at(coordinate(x)?, coordinate(y)?)
    }

    pub(super) fn named(&self, name: &str) -> Result<usize> {
        self.cell(name).ok_or_else(|| self.map.no_cell(name.trim()))
    }
}

pub(super) fn coordinate(field: &str) -> Option<usize> {
    without_zero_fraction(field.trim()).parse().ok()
}
