//! A table whose rows give a node and its part, or on a grid x, y and part.

use std::io::{Read, Take};

use csv::StringRecord;
use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Result, Source};

use super::columns::{Layout, Row, is_like_data, roles};
use super::finder::Finder;
use super::labels::Labelled;
use crate::formats::filled_lines;
use crate::model::Meter;

/// If several suit a file equally well, the first counts.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
/// The separator and the columns are told from so many first rows, but from no further one after so many bytes.
const SAMPLE_ROWS: usize = 64;
const SAMPLE_BYTES: usize = 1 << 18;
/// A parsed row takes several times its text.
const MAX_ROW_BYTES: u64 = 1 << 20;

pub(super) fn has_separators(source: &Source) -> bool {
    is_spaced(source) || filled_lines(source).take(SAMPLE_ROWS).any(|line| line.contains(SEPARATORS))
}

/// Whether only spaces part the columns. A title has spaces too, so a later row tells.
fn is_spaced(source: &Source) -> bool {
    let later = filled_lines(source).take(SAMPLE_ROWS).last();
    later.is_some_and(|line| line.contains(' ') && !line.contains(SEPARATORS))
}

pub(super) fn read(labelled: &mut Labelled<'_>) -> Result<()> {
    let Labelled { map, source, .. } = *labelled;
    let finder = Finder::new(map, &mut labelled.meter)?;
    let separator = best_separator(source, &finder, &mut labelled.meter)?;
    let sample = sample(source, separator, &mut labelled.meter)?;
    let layout = Layout::of(&sample, &finder, source, &mut labelled.notes)?;
    let mut rows = Rows::new(source, separator);
    let mut row = Row::default();
    for _ in 0..layout.skipped {
        rows.read(&mut row, &mut labelled.meter)?;
    }
    while rows.read(&mut row, &mut labelled.meter)? {
        if row.text.contains('\n') && row.text.matches('"').count() % 2 == 1 {
            return Err(source.error(row.text, "a quotation mark in this row is never closed"));
        }
        let is_too_wide = row.fields.iter().skip(layout.width).any(|field| !field.trim().is_empty());
        if is_too_wide || layout.columns.iter().any(|&column| column >= row.fields.len()) {
            return Err(wrong_width(source, &layout, &row, roles(map)));
        }
        let field = |role: usize| &row.fields[layout.columns[role]];
        let cell = if map.grid.is_some() {
            let missing = || map.no_cell(&format!("{},{}", field(0).trim(), field(1).trim()));
            finder.square(field(0), field(1)).ok_or_else(missing)
        } else {
            finder.named(field(0))
        };
        let cell = cell.map_err(|error| source.locate(row.text, error))?;
        labelled.set(cell, field(layout.columns.len() - 1).trim(), row.text)?;
    }
    Ok(())
}

/// The one under which the most rows name a cell, or else have columns enough.
fn best_separator(source: &Source, finder: &Finder<'_>, meter: &mut Meter) -> Result<u8> {
    let mut best = (b',', (0, 0));
    for separator in SEPARATORS.into_iter().chain(is_spaced(source).then_some(' ')) {
        let mut rows = sample(source, separator as u8, meter)?;
        rows.retain(|row| row.fields.len() >= roles(finder.map).len());
        let fitness = (rows.iter().filter(|row| is_like_data(finder, row)).count(), rows.len());
        if fitness > best.1 {
            best = (separator as u8, fitness);
        }
    }
    Ok(best.0)
}

fn wrong_width(source: &Source, layout: &Layout, row: &Row<'_>, roles: &[&str]) -> Error {
    if layout.has_heading {
        let fields = counted(row.fields.len(), "field");
        return source
            .error(row.text, format!("this row has {fields}, but the heading has {}", layout.width));
    }
    source
        .error(row.text, format!("expected the columns {}", roles.join(", ")))
        .with_help("with these words as headings, a table may have other columns too")
}

fn sample<'a>(source: &'a Source, separator: u8, meter: &mut Meter) -> Result<Vec<Row<'a>>> {
    let mut rows = Rows::new(source, separator);
    let mut sample = Vec::new();
    let mut row = Row::default();
    let mut bytes = 0;
    while sample.len() < SAMPLE_ROWS && bytes < SAMPLE_BYTES && rows.read(&mut row, meter)? {
        bytes += row.text.len();
        sample.push(std::mem::take(&mut row));
    }
    Ok(sample)
}

/// The rows that hold something.
struct Rows<'a> {
    source: &'a Source,
    reader: csv::Reader<Take<&'a [u8]>>,
    separator: u8,
}

impl<'a> Rows<'a> {
    fn new(source: &'a Source, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Self { source, reader: builder.from_reader(source.text().as_bytes().take(0)), separator }
    }

    /// Replaces `row` with the next, if there is one.
    fn read(&mut self, row: &mut Row<'a>, meter: &mut Meter) -> Result<bool> {
        let text = self.source.text();
        loop {
            meter.step(0)?;
            let start = self.reader.position().byte() as usize;
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let found = self.reader.read_record(&mut row.fields);
            if self.reader.get_ref().limit() == 0 {
                let error =
                    Error::limit(format!("this row is beyond the limit of {} bytes", grouped(MAX_ROW_BYTES)));
                let error =
                    error.with_help("a quotation mark that is never closed makes one row of all the rest");
                return Err(self.source.locate(text[start..].trim_start(), error));
            }
            if !found.expect("whole rows of UTF-8 are read from memory") {
                return Ok(false);
            }
            if row.fields.iter().all(|field| field.trim().is_empty()) {
                continue;
            }
            if self.separator == b' ' {
                row.fields = row.fields.iter().filter(|field| !field.is_empty()).collect::<StringRecord>();
            }
            row.text = text[start..self.reader.position().byte() as usize].trim();
            return Ok(true);
        }
    }
}
