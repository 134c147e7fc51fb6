//! A table of attributes, whose first column names the node.

use std::borrow::Cow;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Source};
use unicode_normalization::UnicodeNormalization;

use super::Fields;
use super::assignment::{Finder, without_zero_fraction};
use super::attributes::{Attributes, Record};
use super::numerals::{Marks, plain};
use super::rows::{INDEX_HEADINGS, Row, Rows, evenest_separator, note_on_title, sample, usual_width};
use crate::model::{Map, Meter, Names};

/// A parsed row, and each of its fields, besides their text.
const BYTES_A_ROW: usize = 160;
const BYTES_A_FIELD: usize = 16;
/// What a spreadsheet calls its last row, in any letter case.
const TOTALS: [&str; 4] = ["total", "totals", "grand total", "sum"];

/// A node's name in one spelling, however a table writes its accents or its number.
pub(super) fn node_name(field: &str) -> Cow<'_, str> {
    let name = without_zero_fraction(field.trim());
    if name.is_ascii() { name.into() } else { Cow::Owned(name.nfc().collect()) }
}

pub(super) struct NodeTable<'a> {
    source: &'a Source,
    separator: u8,
    headings: Vec<String>,
    marks: Vec<Marks>,
    /// The column of the names.
    key: usize,
    rows: Vec<Row<'a>>,
    /// Of each row.
    pub(super) names: Names,
    notes: Vec<String>,
}

impl<'a> NodeTable<'a> {
    pub(super) fn new(source: &'a Source, meter: &mut Meter) -> Result<Self> {
        meter.step(source.text().len())?;
        let separator = evenest_separator(source, meter)?;
        let sample = sample(source, separator, meter)?;
        let (width, _) = usual_width(&sample);
        let is_heading = |row: &Row<'_>| row.width() >= width && !row.text.starts_with("# ");
        let top = sample
            .iter()
            .position(is_heading)
            .ok_or_else(|| source.error_at_end("the table of nodes is empty"))?;
        // If most rows are too wide, as with `1,200` unquoted, the heading is not as wide as they are.
        let has_numbers = sample[top].fields.iter().skip(1).any(|field| field.trim().parse::<f64>().is_ok());
        let top = top - usize::from(has_numbers && top > 0 && sample[top - 1].filled().count() > 1);
        let headings: Vec<String> =
            sample[top].fields.iter().map(|heading| heading.trim().to_owned()).collect();
        let mut table = Self {
            source,
            separator,
            marks: vec![Marks::default(); headings.len()],
            key: key_column(&sample[top], &sample[top + 1..]),
            headings,
            rows: Vec::new(),
            names: Names::default(),
            notes: Vec::from_iter(note_on_title(&sample[..top])),
        };
        let mut rows = Rows::new(source, separator);
        let mut row = Row::default();
        for _ in 0..=top {
            rows.read(&mut row, meter)?;
        }
        let mut all = Vec::new();
        while rows.read(&mut row, meter)? {
            meter.step(
                BYTES_A_ROW + Names::BYTES_EACH + 2 * row.text.len() + BYTES_A_FIELD * row.fields.len(),
            )?;
            row.fits(sample[top].width(), source)?;
            all.push(std::mem::take(&mut row));
        }
        if let Some(total) = all.pop_if(|row| TOTALS.contains(&&row.field(table.key).to_lowercase()[..])) {
            table.notes.push(format!("the last row, {}, is skipped", quoted(total.text)));
        }
        for row in all {
            table.add(row)?;
        }
        Ok(table)
    }

    fn add(&mut self, row: Row<'a>) -> Result<()> {
        let name = &node_name(row.field(self.key)).into_owned();
        if name.is_empty() {
            return Err(self.source.error(row.text, "this row names no node in its first column"));
        }
        if self.names.add(name) != self.rows.len() {
            return Err(self.source.error(row.text, format!("{} is listed twice", quoted(name))));
        }
        for (marks, field) in self.marks.iter_mut().zip(&row.fields) {
            marks.add(field);
        }
        self.rows.push(row);
        Ok(())
    }

    /// The row of a node.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.names.find(&node_name(name))
    }

    pub(super) fn lacks(&self, name: &str) -> Error {
        let error = Error::new(format!("{} has no row for the node {}", self.source.name(), quoted(name)));
        let Some(first) = self.names.iter().next() else { return error };
        error.with_help(format!(
            "below its heading, its first column must name the nodes as the map or its --id does, and begins with {}",
            quoted(first)
        ))
    }

    /// Gives each cell of `map` the attributes of its row.
    pub(super) fn apply(mut self, mut map: Map, fields: &Fields, meter: &mut Meter) -> Result<Map> {
        let finder = Finder::new(&map, meter)?;
        let mut rows = vec![None; map.cells()];
        let mut spare = Vec::new();
        for (row, name) in self.names.iter().enumerate() {
            match finder.cell(self.rows[row].field(self.key)).or_else(|| finder.cell(name)) {
                Some(cell) => rows[cell] = Some(row),
                None => spare.push(name),
            }
        }
        if let Some(first) = spare.first() {
            let rows = counted(spare.len(), "row");
            self.notes.push(format!("the map has no node for {rows}, such as {}", quoted(first)));
        }
        // A map with attributes of its own has already taken its names from them.
        let id = fields.id.as_ref().filter(|&id| *id != map.heading);
        let mut names = Names::default();
        let mut attributes = Attributes::new(fields.weight.as_deref());
        for (cell, row) in rows.into_iter().enumerate() {
            let entry =
                Entry { table: &self, row: &self.rows[row.ok_or_else(|| self.lacks(&map.name(cell)))?] };
            attributes.add(&entry, meter)?;
            if let Some(id) = id {
                let name = entry.text(id).ok_or_else(|| entry.lacks(id))?;
                if names.add(&name) != cell {
                    return Err(
                        entry.locate(None, Error::new(format!("two nodes are called {}", quoted(&name))))
                    );
                }
            }
        }
        if let Some(id) = id {
            map.names = names;
            map.heading.clone_from(id);
        }
        let earlier_notes = std::mem::take(&mut map.notes);
        let mut map = attributes.apply(map);
        self.notes.append(&mut map.notes);
        for name in map.weight_names().iter().filter(|_| fields.weight.is_some()) {
            self.question_marks(name)?;
        }
        map.notes = earlier_notes;
        map.notes.extend(self.notes.iter().map(|note| format!("{}: {note}", self.source.name())));
        Ok(map)
    }

    fn column(&self, name: &str) -> Option<usize> {
        let exact = self.headings.iter().position(|heading| heading == name);
        exact.or_else(|| self.headings.iter().position(|heading| heading.eq_ignore_ascii_case(name)))
    }

    /// Where commas part the columns, a point marks decimals. Elsewhere `1,234` and `1.234` could be either.
    fn question_marks(&mut self, name: &str) -> Result<()> {
        let Some(value) = self.column(name).and_then(|column| self.marks[column].doubtful()) else {
            return Ok(());
        };
        let has_comma = value.contains(',');
        if self.separator == b';' || (has_comma && self.separator != b',') {
            let message = format!("{} in {} could have thousands or decimals", quoted(value), quoted(name));
            return Err(self
                .source
                .error(value, message)
                .with_help("write no mark between thousands, and add a 0 after three decimals"));
        }
        if has_comma {
            let (name, value) = (quoted(name), quoted(value));
            self.notes.push(format!("it is taken that a comma parts thousands in {name}, as in {value}"));
        }
        Ok(())
    }
}

/// The first column, unless that is empty, or is pandas' index of 0, 1, 2 before a column of names.
fn key_column(heading: &Row<'_>, rows: &[Row<'_>]) -> usize {
    let first = rows.iter().chain([heading]).map(Row::first_filled).min().unwrap_or(0);
    let is_index = INDEX_HEADINGS.contains(&&heading.field(first).to_lowercase()[..])
        && rows.iter().enumerate().all(|(at, row)| row.field(first) == at.to_string());
    let next = heading.field(first + 1).to_lowercase();
    let names_follow =
        ["name", "node"].contains(&&next[..]) || next.ends_with("id") || next.starts_with("geoid");
    first + usize::from(is_index && names_follow)
}

struct Entry<'a> {
    table: &'a NodeTable<'a>,
    row: &'a Row<'a>,
}

impl Record for Entry<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.table.headings.iter().map(String::as_str).filter(|heading| !heading.is_empty())
    }

    fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        Some(self.row.field(self.table.column(name)?).into())
    }

    fn number(&self, name: &str) -> Option<Cow<'_, str>> {
        let column = self.table.column(name)?;
        let text = self.row.field(column);
        Some(plain(text, self.table.marks[column].mark()).map_or(text.into(), Cow::Owned))
    }

    fn locate(&self, _: Option<&str>, error: Error) -> Error {
        self.table.source.locate(self.row.text, error)
    }
}
