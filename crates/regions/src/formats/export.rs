//! A division as a file.

use std::io::Write;

use deosil_base::{Allowance, Error, Result};

use super::picture::Atlas;
use super::{geojson, picture};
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
    /// The map's polygons and their properties, with `part` added.
    GeoJson,
}

/// What the parts are called. Those beyond the list go by their numbers.
pub(super) struct PartNames<'a>(&'a [String]);

impl PartNames<'_> {
    pub(super) fn given(&self, part: usize) -> Option<&str> {
        self.0.get(part).map(String::as_str)
    }

    pub(super) fn get(&self, part: usize) -> String {
        self.given(part).map_or_else(|| part.to_string(), str::to_owned)
    }

    /// Whether each is a whole number, as it is printed.
    pub(super) fn are_numbers(&self) -> bool {
        self.0.iter().all(|name| name.parse::<i32>().is_ok_and(|number| number.to_string() == *name))
    }

    /// The letter of each of so many `parts`. Names that are letters stay.
    fn letters(&self, parts: usize) -> Vec<u8> {
        let is_letter = |name: &String| name.len() == 1 && LETTERS.contains(&name.as_bytes()[0]);
        let are_letters = self.0.len() >= parts && self.0.iter().all(is_letter);
        if are_letters { self.0.concat().into_bytes() } else { LETTERS.to_vec() }
    }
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
    /// If it is [`Format::Letters`] and the map is no grid, or [`Format::GeoJson`] and it has no polygons.
    /// Beyond 62 parts in letters, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn suits(self, map: &Map, parts: usize) -> Result<()> {
        if self == Self::Letters && (map.grid.is_none() || parts > LETTERS.len()) {
            let message = format!("a lettered map needs a grid, and has a limit of {} parts", LETTERS.len());
            return Err(if map.grid.is_none() { Error::new(message) } else { Error::limit(message) });
        }
        if self == Self::GeoJson && map.shapes.is_none() {
            return Err(Error::new("GeoJSON needs a map of polygons, from GeoJSON or a shapefile"));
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
        self.write_named(map, assignment, &[], allowance)
    }

    /// As [`Format::write_within`], with `names` for the parts. METIS's file has numbers all the same.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn write_named(
        self,
        map: &Map,
        assignment: &[usize],
        names: &[String],
        allowance: &Allowance,
    ) -> Result<Vec<u8>> {
        let names = &PartNames(names);
        let parts = assignment.iter().max().map_or(0, |last| last.saturating_add(1));
        if assignment.len() != map.cells() || !(1..=map.cells()).contains(&parts) {
            return Err(Error::new(Fault::Malformed.to_string()));
        }
        self.suits(map, parts)?;
        let meter = &mut Meter::new(allowance, "writing the division".to_owned());
        match (self, map.shapes.as_deref()) {
            (Self::Letters, _) => letters(map, assignment, &names.letters(parts), meter),
            (Self::Csv, _) => table(map, assignment, names, meter),
            (Self::Metis, _) => list(assignment, meter),
            (Self::Svg, None) => picture::svg(map, assignment, parts, names, meter).map(String::into_bytes),
            (Self::Png, None) => picture::png(map, assignment, parts, meter),
            (Self::Svg, Some(shapes)) => Atlas::new(map, shapes, assignment, parts, names, meter)?.svg(meter),
            (Self::Png, Some(shapes)) => Atlas::new(map, shapes, assignment, parts, names, meter)?.png(meter),
            (Self::GeoJson, shapes) => {
                geojson::write(shapes.expect("it suits the map"), assignment, names, meter)
            }
        }
    }
}

pub(super) fn cannot_write(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write the division: {error}"))
}

fn letters(map: &Map, assignment: &[usize], letters: &[u8], meter: &mut Meter) -> Result<Vec<u8>> {
    let (width, height) = map.size().unwrap_or_default();
    meter.step((width + 1) * height)?;
    let row = |y| {
        (0..width)
            .map(move |x| map.cell_at(x, y).map_or(b'.', |cell| letters[assignment[cell]]))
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

fn table(map: &Map, assignment: &[usize], names: &PartNames<'_>, meter: &mut Meter) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let heading = match map.grid {
        Some(_) => writer.write_record(["x", "y", "part"]),
        None => writer.write_record([&defused(map, map.heading.clone()), "part"]),
    };
    heading.map_err(cannot_write)?;
    for (cell, &part) in assignment.iter().enumerate() {
        let before = writer.get_ref().len();
        let mut part = names.get(part);
        if is_formula(&part) {
            part.insert(0, '\'');
        }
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
    is_formula(name)
}

fn is_formula(text: &str) -> bool {
    let has_sign = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    has_sign && text.parse::<f64>().is_err()
}
