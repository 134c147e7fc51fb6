//! Someone's division, or their pins: JSON, a CSV table, METIS's list of parts, or a lettered map.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Result, Source};
use foldhash::HashMap;
use serde_json::Value;

use super::export::{LETTERS, defused, letter};
use super::filled_lines;
use crate::model::Map;

/// The parts that a file gives to cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// The part of each cell, where the file has one.
    pub parts: Vec<Option<usize>>,
    /// What the file calls each part.
    pub labels: Vec<String>,
}

impl Assignment {
    /// Reads a file for `map`, where `expected` may say how many parts there should be.
    ///
    /// Labels count from `0` or from `a` if they can. Otherwise the parts are the labels that occur, in rising order.
    ///
    /// # Errors
    ///
    /// If the file is empty or in none of the forms, does not have the shape of `map`, names a cell that there is
    /// not, or lists one twice.
    pub fn read(map: &Map, source: &Source, expected: Option<usize>) -> Result<Self> {
        let first = filled_lines(source).next().ok_or_else(|| source.error_at_end("the file is empty"))?;
        let words = || source.text().split([',', ';', ' ', '\t', '\n']).filter(|word| !word.is_empty());
        let labels = if first.starts_with(['{', '[']) {
            from_json(map, source)?
        } else if words().count() == map.cells() && words().all(|word| word.parse::<usize>().is_ok()) {
            words().map(|word| Some(word.to_owned())).collect()
        } else if first.contains([',', ';', '\t']) {
            from_table(map, source, first)?
        } else if map.size().is_some_and(|(width, _)| {
            first.chars().count() == width || first.contains(char::is_alphabetic) && !first.contains(' ')
        }) {
            from_letters(map, source)?
        } else {
            let message = format!(
                "the map has {}, but this has {}",
                counted(map.cells(), "cell"),
                counted(words().count(), "word")
            );
            return Err(source
                .error_at_end(message)
                .with_help("give a part's number for each cell, a CSV table, or a lettered map"));
        };
        Ok(Self::numbered(&labels, expected))
    }

    fn numbered(cells: &[Option<String>], expected: Option<usize>) -> Self {
        let mut used: Vec<&String> =
            cells.iter().flatten().collect::<foldhash::HashSet<_>>().into_iter().collect();
        used.sort_by_key(|label| (label.parse::<u64>().ok(), label.to_owned()));
        let counts_from_first = |name: &dyn Fn(usize) -> String, limit: usize| {
            let labels: Vec<String> = (0..expected.unwrap_or(cells.len()).min(limit)).map(name).collect();
            let known: foldhash::HashSet<&String> = labels.iter().collect();
            let fits = used.iter().all(|label| known.contains(label))
                && (expected.is_some() || used.first() == labels.first().as_ref());
            fits.then_some(labels)
        };
        let mut labels = counts_from_first(&|part| part.to_string(), cells.len())
            .or_else(|| counts_from_first(&|part| letter(part).to_string(), LETTERS.len()))
            .unwrap_or_else(|| used.iter().map(|label| label.to_string()).collect());
        let numbers: HashMap<&String, usize> = labels.iter().zip(0..).collect();
        let parts: Vec<Option<usize>> =
            cells.iter().map(|label| label.as_ref().map(|label| numbers[label])).collect();
        labels.truncate(expected.unwrap_or(0).max(parts.iter().flatten().max().map_or(0, |last| last + 1)));
        Self { parts, labels }
    }

    /// The part of every cell, or else a sentence that names one without.
    ///
    /// # Errors
    ///
    /// That sentence, if some cell is in no part.
    pub fn complete(&self, map: &Map) -> Result<Vec<usize>, String> {
        let part = |(cell, part): (u32, &Option<usize>)| {
            part.ok_or_else(|| format!("{} is in no part", map.mention(cell)))
        };
        (0..).zip(&self.parts).map(part).collect()
    }
}

fn from_json(map: &Map, source: &Source) -> Result<Vec<Option<String>>> {
    let fail = |message: String| source.error(source.text().trim_start(), message);
    let value: Value = serde_json::from_str(source.text())
        .map_err(|error| fail(format!("this is not valid JSON: {error}")))?;
    let label = |part: &Value| match part {
        Value::Null => None,
        Value::String(label) => Some(label.clone()),
        other => Some(other.to_string()),
    };
    match value.get("assignment").unwrap_or(&value) {
        Value::Array(parts) if parts.len() == map.cells() => Ok(parts.iter().map(label).collect()),
        Value::Array(parts) => Err(fail(format!(
            "the map has {}, but the list has {}",
            counted(map.cells(), "cell"),
            parts.len()
        ))),
        Value::Object(parts) if !parts.contains_key("status") => {
            let finder = Finder::new(map);
            let mut labels = vec![None; map.cells()];
            for (name, part) in parts {
                labels[finder.cell(name).map_err(|error| source.locate(name, error))?] = label(part);
            }
            Ok(labels)
        }
        _ => Err(fail("this holds no `assignment`".to_owned())),
    }
}

/// Rows of a node and its part, or on a grid of x, y and part. A heading is skipped.
fn from_table(map: &Map, source: &Source, first: &str) -> Result<Vec<Option<String>>> {
    let delimiter =
        [b'\t', b';', b','].into_iter().find(|&byte| first.trim().contains(char::from(byte))).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    let finder = Finder::new(map);
    let mut labels = vec![None; map.cells()];
    let columns = if map.grid.is_some() { ["x", "y", "part"].as_slice() } else { &["node", "part"] };
    let records = reader.from_reader(source.text().as_bytes()).into_records().flatten();
    for (row, record) in records.filter(|record| record.iter().any(|field| !field.is_empty())).enumerate() {
        let rest = source
            .text()
            .get(record.position().map_or(0, |at| at.byte() as usize)..)
            .unwrap_or("")
            .trim_start();
        let line = rest.lines().next().unwrap_or(rest);
        let mut fields: Vec<&str> = record.iter().collect();
        if fields.len() < columns.len() || fields.drain(columns.len()..).any(|extra| !extra.is_empty()) {
            return Err(source.error(line, format!("expected the columns {}", columns.join(", "))));
        }
        let label = fields.pop().filter(|label| !label.is_empty());
        let name = fields.join(",");
        match finder.cell(&name) {
            Ok(cell) if labels[cell].is_some() => {
                return Err(source.error(line, format!("{} is listed twice", quoted(&name))));
            }
            Ok(cell) => {
                labels[cell] = label.map(|label| label.strip_suffix(".0").unwrap_or(label).to_owned())
            }
            Err(_) if row == 0 && label.is_none_or(|label| label.parse::<f64>().is_err()) => {}
            Err(error) => return Err(source.locate(line, error)),
        }
    }
    Ok(labels)
}

/// A letter or digit for each cell, `#` for a cell in no part, and `.` for sea.
fn from_letters(map: &Map, source: &Source) -> Result<Vec<Option<String>>> {
    let (width, height) = map.size().unwrap_or_default();
    let mut labels = Vec::new();
    let rows: Vec<&str> = filled_lines(source).collect();
    if rows.len() != height {
        return Err(source.error_at_end(format!(
            "the map has {}, but this has {}",
            counted(height, "row"),
            rows.len()
        )));
    }
    for (y, row) in rows.into_iter().enumerate() {
        if row.chars().count() != width {
            return Err(source.error(row, format!("a row of the map has {}", counted(width, "square"))));
        }
        for (x, square) in row.matches(|_| true).enumerate() {
            match (map.cell_at(x, y), square) {
                (None, ".") => {}
                (None, _) => return Err(source.error(square, "the map has sea here")),
                (Some(_), "." | "#") => labels.push(None),
                (Some(_), _) => labels.push(Some(square.to_owned())),
            }
        }
    }
    Ok(labels)
}

/// Finds many cells by name, as a table spells it.
struct Finder<'a> {
    map: &'a Map,
    cells: HashMap<String, usize>,
}

impl<'a> Finder<'a> {
    fn new(map: &'a Map) -> Self {
        let spelt = |spell: fn(&str) -> String| {
            map.names.iter().map(move |name| spell(name).trim().to_owned()).zip(0..)
        };
        Self { map, cells: spelt(defused).chain(spelt(str::to_owned)).collect() }
    }

    fn cell(&self, name: &str) -> Result<usize> {
        self.cells.get(name).map_or_else(|| self.map.cell_named(name), |&cell| Ok(cell))
    }
}
