//! The rows of a table, as spreadsheets and programs write them.

use std::io::{Read, Take};

use csv::StringRecord;
use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Error, Result, Source};

use super::filled_lines;
use crate::model::Meter;

/// If several suit a file equally well, the first counts.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
/// The separator and the columns are told from so many first rows, but from no further one after so many bytes.
const SAMPLE_ROWS: usize = 64;
const SAMPLE_BYTES: usize = 1 << 18;
/// What pandas puts above its index: nothing, or after another reading or a reset, these.
pub(super) const INDEX_HEADINGS: [&str; 3] = ["", "unnamed: 0", "index"];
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

/// The separator under which the first rows have the highest `fitness`.
pub(super) fn best_separator(
    source: &Source,
    meter: &mut Meter,
    fitness: impl Fn(Vec<Row<'_>>) -> (usize, usize),
) -> Result<u8> {
    let mut best = (b',', (0, 0));
    for separator in SEPARATORS.into_iter().chain(is_spaced(source).then_some(' ')) {
        let own = fitness(sample(source, separator as u8, meter)?);
        if own > best.1 {
            best = (separator as u8, own);
        }
    }
    Ok(best.0)
}

/// The number of fields that most rows have, and how many have it. Empty ones at the end of a row do not count.
pub(super) fn usual_width(rows: &[Row<'_>]) -> (usize, usize) {
    let alike = |row: &Row<'_>| rows.iter().filter(|other| other.width() == row.width()).count();
    let (count, width) = rows.iter().map(|row| (alike(row), row.width())).max().unwrap_or_default();
    (width, count)
}

/// The separator that gives the most rows several fields, and then one number of them.
pub(super) fn evenest_separator(source: &Source, meter: &mut Meter) -> Result<u8> {
    best_separator(source, meter, |mut rows| {
        rows.retain(|row| row.fields.len() > 1);
        (rows.len(), usual_width(&rows).1)
    })
}

/// A remark on the rows above a table.
pub(super) fn note_on_title(rows: &[Row<'_>]) -> Option<String> {
    let first = quoted(rows.first()?.text);
    Some(format!(
        "{} above the table, from {first}, {} skipped",
        counted(rows.len(), "row"),
        if rows.len() == 1 { "is" } else { "are" }
    ))
}

#[derive(Default)]
pub(super) struct Row<'a> {
    /// As it stands in the file.
    pub(super) text: &'a str,
    pub(super) fields: StringRecord,
}

impl Row<'_> {
    pub(super) fn field(&self, column: usize) -> &str {
        self.fields.get(column).unwrap_or("").trim()
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(str::trim).filter(|field| !field.is_empty())
    }

    /// The fields up to the last that holds something.
    pub(super) fn width(&self) -> usize {
        self.fields.len() - self.fields.iter().rev().take_while(|field| field.trim().is_empty()).count()
    }

    /// Fails if it ran on to the end of the file, or holds anything beyond so many columns.
    pub(super) fn fits(&self, width: usize, source: &Source) -> Result<()> {
        self.is_closed(source)?;
        if self.width() > width {
            let message =
                format!("this row has {}, but the table has {width}", counted(self.width(), "field"));
            return Err(source
                .error(self.text, message)
                .with_help("put quotation marks around a value that holds the separator"));
        }
        Ok(())
    }

    pub(super) fn is_closed(&self, source: &Source) -> Result<()> {
        if self.text.contains('\n') && self.text.matches('"').count() % 2 == 1 {
            return Err(source.error(self.text, "a quotation mark in this row is never closed"));
        }
        Ok(())
    }

    pub(super) fn first_filled(&self) -> usize {
        self.fields.iter().take_while(|field| field.trim().is_empty()).count()
    }
}

pub(super) fn sample<'a>(source: &'a Source, separator: u8, meter: &mut Meter) -> Result<Vec<Row<'a>>> {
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
pub(super) struct Rows<'a> {
    source: &'a Source,
    reader: csv::Reader<Take<&'a [u8]>>,
    separator: u8,
}

impl<'a> Rows<'a> {
    pub(super) fn new(source: &'a Source, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Self { source, reader: builder.from_reader(source.text().as_bytes().take(0)), separator }
    }

    /// Replaces `row` with the next, if there is one.
    pub(super) fn read(&mut self, row: &mut Row<'a>, meter: &mut Meter) -> Result<bool> {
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
