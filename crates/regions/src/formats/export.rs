//! A division as a file.

use deosil_base::{Error, Result};

use super::picture;
use crate::check::Fault;
use crate::model::Map;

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
        let parts = assignment.iter().max().map_or(0, |last| last.saturating_add(1));
        if assignment.len() != map.cells() || !(1..=map.cells()).contains(&parts) {
            return Err(Error::new(Fault::Malformed.to_string()));
        }
        self.suits(map, parts)?;
        let failed =
            |error: &dyn std::fmt::Display| Error::new(format!("cannot write the division: {error}"));
        match self {
            Self::Letters => Ok(letters(map, assignment).into_bytes()),
            Self::Csv => table(map, assignment).map_err(|error| failed(&error)),
            Self::Metis => Ok(assignment.iter().flat_map(|part| format!("{part}\n").into_bytes()).collect()),
            Self::Svg => Ok(picture::svg(map, assignment, parts).into_bytes()),
            Self::Png => picture::png(map, assignment, parts).map_err(|error| failed(&error)),
        }
    }
}

fn letters(map: &Map, assignment: &[usize]) -> String {
    let (width, height) = map.size().unwrap_or_default();
    let row = |y| {
        (0..width).map(move |x| map.cell_at(x, y).map_or('.', |cell| letter(assignment[cell]))).chain(['\n'])
    };
    (0..height).flat_map(row).collect()
}

fn table(map: &Map, assignment: &[usize]) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    match map.grid {
        Some(_) => writer.write_record(["x", "y", "part"])?,
        None => writer.write_record([&defused(&map.heading), "part"])?,
    }
    for (cell, part) in assignment.iter().enumerate() {
        match map.grid.as_ref().map(|grid| grid.place(cell)) {
            Some((x, y)) => writer.serialize((x, y, part))?,
            None => writer.serialize((defused(&map.name(cell)), part))?,
        }
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// A name with `'` before it if a spreadsheet would run it as a formula.
pub(super) fn defused(name: &str) -> String {
    let is_formula = name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && name.parse::<f64>().is_err() { format!("'{name}") } else { name.to_owned() }
}
