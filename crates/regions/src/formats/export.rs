//! A division as a file.

use std::io::Write;

use deosil_base::{Allowance, Error, Result};

use super::picture;
use crate::check::Fault;
use crate::model::{Map, Meter};

pub(super) const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// The ways to write a division.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A grid with a letter for each cell, for up to 62 parts.
    Letters,
    /// A table of each cell's name and part.
    Csv,
    /// METIS's partition file: each cell's part on a line.
    Metis,
    /// A picture with borders and labels.
    Svg,
    /// A picture in colours.
    Png,
}

/// The letter that stands for a part on a map: `a` to `z`, `A` to `Z`, `0` to `9`, and then again.
pub fn letter(part: usize) -> char {
    char::from(LETTERS[part % LETTERS.len()])
}

impl Format {
    /// Fails if this format cannot hold a division of `map` into so many `parts`.
    ///
    /// # Errors
    ///
    /// If it is [`Format::Letters`] and the map is no grid. Beyond 62 parts in letters, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn suits(self, map: &Map, parts: usize) -> Result<()> {
        if self == Self::Letters && (map.grid.is_none() || parts > LETTERS.len()) {
            let message = format!("a lettered map needs a grid, and has a limit of {} parts", LETTERS.len());
            return Err(if map.grid.is_none() { Error::new(message) } else { Error::limit(message) });
        }
        Ok(())
    }

    /// The file for the division in which cell `i` is in part `assignment[i]`.
    ///
    /// # Errors
    ///
    /// As for [`Format::suits`], and if `assignment` does not give each cell a part, or has more parts than cells.
    pub fn write(self, map: &Map, assignment: &[usize]) -> Result<Vec<u8>> {
        self.write_within(map, assignment, &Allowance::default())
    }

    /// As [`Format::write`], within limits.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn write_within(self, map: &Map, assignment: &[usize], allowance: &Allowance) -> Result<Vec<u8>> {
        let parts = assignment.iter().max().map_or(0, |last| last.saturating_add(1));
        if assignment.len() != map.cells() || !(1..=map.cells()).contains(&parts) {
            return Err(Error::new(Fault::Malformed.to_string()));
        }
        self.suits(map, parts)?;
        let meter = &mut Meter::new(allowance, "writing the division".to_owned());
        match self {
            Self::Letters => letters(map, assignment, meter),
            Self::Csv => table(map, assignment, meter),
            Self::Metis => list(assignment, meter),
            Self::Svg => picture::svg(map, assignment, parts, meter).map(String::into_bytes),
            Self::Png => picture::png(map, assignment, parts, meter),
        }
    }
}

pub(super) fn cannot_write(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the division: {error}"))
}

fn letters(map: &Map, assignment: &[usize], meter: &mut Meter) -> Result<Vec<u8>> {
    let (width, height) = map.size().unwrap_or_default();
    meter.step((width + 1) * height)?;
    let row = |y| {
        (0..width)
            .map(move |x| map.cell_at(x, y).map_or(b'.', |cell| LETTERS[assignment[cell]]))
            .chain([b'\n'])
    };
    Ok((0..height).flat_map(row).collect())
}

fn list(assignment: &[usize], meter: &mut Meter) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    for part in assignment {
        let before = file.len();
        writeln!(file, "{part}").map_err(cannot_write)?;
        meter.step(file.len() - before)?;
    }
    Ok(file)
}

fn table(map: &Map, assignment: &[usize], meter: &mut Meter) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let heading = match map.grid {
        Some(_) => writer.write_record(["x", "y", "part"]),
        None => writer.write_record([&defused(map, map.heading.clone()), "part"]),
    };
    heading.map_err(cannot_write)?;
    for (cell, part) in assignment.iter().enumerate() {
        let before = writer.get_ref().len();
        let row = match map.grid.as_ref().map(|grid| grid.place(cell)) {
            Some((x, y)) => writer.serialize((x, y, part)),
            None => writer.serialize((defused(map, map.name(cell)), part)),
        };
        row.map_err(cannot_write)?;
        meter.step(writer.get_ref().len() - before)?;
    }
    writer.into_inner().map_err(cannot_write)
}

fn defused(map: &Map, name: String) -> String {
    if needs_apostrophe(map, &name) { format!("'{name}") } else { name }
}

/// A table has `'` before a name that a spreadsheet would run as a formula, and before one that another node's name
/// would otherwise be mistaken for: beside `=a`, the node `'=a` is written `''=a`.
pub(super) fn needs_apostrophe(map: &Map, mut name: &str) -> bool {
    while let Some(shorter) = name.strip_prefix('\'').filter(|shorter| map.names.find(shorter).is_some()) {
        name = shorter;
    }
    let is_formula = name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    is_formula && name.parse::<f64>().is_err()
}
