//! Tells the forms of a division apart, and reads those that are no table.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Allowance, Result, Source};

use super::columns::roles;
use super::finder::Finder;
use super::labels::Labelled;
use super::table;
use crate::formats::filled_lines;
use crate::formats::geojson::PART;
use crate::formats::object::Object;
use crate::formats::raw_json::Document;
use crate::formats::rows::has_separators;
use crate::model::{Map, Meter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Every cell should have a part.
    Division,
    /// Few cells will have one.
    Pins,
}

pub(super) fn read<'a>(
    map: &'a Map,
    source: &'a Source,
    purpose: Purpose,
    allowance: &Allowance,
) -> Result<Labelled<'a>> {
    let first = filled_lines(source).next().ok_or_else(|| source.error_at_end("the file is empty"))?;
    let mut labelled = Labelled::new(map, source, allowance)?;
    let is_lettered = map.size().is_some_and(|(width, _)| {
        first.chars().count() == width || first.contains(char::is_alphabetic) && !first.contains(' ')
    });
    if first.starts_with(['{', '[']) {
        from_json(&mut labelled)?;
    } else if is_list(&mut labelled, purpose) {
        from_list(&mut labelled, source.text())?;
    } else if has_separators(source) {
        table::read(&mut labelled)?;
    } else if let Some(list) = list_under_heading(map, source, first) {
        labelled
            .notes
            .push(format!("{} is taken as a heading, above a part for each cell in order", quoted(first)));
        from_list(&mut labelled, list)?;
    } else if is_lettered {
        from_letters(&mut labelled)?;
    } else {
        let (cells, words) = (counted(map.cells(), "cell"), counted(words(source.text()).count(), "word"));
        return Err(source
            .error_at_end(format!("the map has {cells}, but this has {words}"))
            .with_help("give a part's number for each cell, a CSV table, or a lettered map"));
    }
    Ok(labelled)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '|', ' ', '\t', '\n']).filter(|word| !word.is_empty())
}

fn is_number_for_each_cell(map: &Map, text: &str) -> bool {
    let mut words = words(text);
    (0..map.cells()).all(|_| words.next().is_some_and(|word| word.parse::<usize>().is_ok()))
        && words.next().is_none()
}

/// A table without a heading may by chance have as many numbers as there are cells. It would then leave most cells
/// out, as pins do. A division is still a list if it is in one line, or in the rows of the grid.
fn is_list(labelled: &mut Labelled<'_>, purpose: Purpose) -> bool {
    let Labelled { map, source, .. } = *labelled;
    if !is_number_for_each_cell(map, source.text()) {
        return false;
    }
    let columns = roles(map).len();
    let mut widths = filled_lines(source).map(|line| words(line).count());
    if !widths.all(|width| width == columns) {
        if purpose == Purpose::Pins {
            labelled.notes.push("the numbers are taken as a part for each cell in order".to_owned());
        }
        return true;
    }
    let fits_map = map.cells() == columns || map.size().is_some_and(|(width, _)| width == columns);
    let is_list = purpose == Purpose::Division && fits_map;
    let table = format!("rows of {}", roles(map).join(", "));
    let list = "a part for each cell in order";
    let (taken, other) = if is_list { (list, &*table) } else { (&*table, list) };
    labelled.notes.push(format!("there is no heading, and the numbers are taken as {taken}, not as {other}"));
    is_list
}

fn list_under_heading<'a>(map: &Map, source: &'a Source, first: &str) -> Option<&'a str> {
    let rest = source.text().trim_start().strip_prefix(first)?;
    (first.contains(char::is_alphabetic) && is_number_for_each_cell(map, rest)).then_some(rest)
}

fn from_list<'a>(labelled: &mut Labelled<'a>, list: &'a str) -> Result<()> {
    words(list).enumerate().try_for_each(|(cell, word)| labelled.set(cell, word, word))
}

/// A list of parts, or an object of cells and their parts. Either may be the `assignment` of an object. GeoJSON has
/// the parts in its features.
fn from_json(labelled: &mut Labelled<'_>) -> Result<()> {
    let Labelled { map, source, .. } = *labelled;
    let document = Document::new(source, &mut labelled.meter)?;
    let finder = Finder::new(map, &mut labelled.meter)?;
    let mut parts = document.root();
    let mut is_answer = false;
    let mut has_features = false;
    // The answer to a plan that was mended has its parts' names.
    let mut names: Vec<String> = Vec::new();
    if parts.starts_with('{') {
        document.each_field(document.root(), "a division", |name, value| {
            if name == "assignment" && value.starts_with(['[', '{']) {
                parts = value;
            }
            if name == "features" && value.starts_with('[') {
                parts = value;
                has_features = true;
            }
            if name == "names" {
                names = serde_json::from_str(value).unwrap_or_default();
            }
            is_answer |= name == "status" && finder.cell(&name).is_none();
            labelled.meter.step(0)
        })?;
    }
    if is_answer && parts.len() == document.root().len() {
        return Err(document.error(parts, "this holds no `assignment`"));
    }
    let mut set = |cell: usize, part: &str| {
        let place = document.written(part);
        match part.as_bytes()[0] {
            b'"' => labelled.set(cell, &document.string(part)?, place),
            b'[' | b'{' => Err(document.error(part, "expected a part's number or name, or null")),
            _ => match part.parse().ok().and_then(|number: usize| names.get(number)) {
                Some(name) => labelled.set(cell, name, place),
                None => labelled.set(cell, if part == "null" { "" } else { part }, place),
            },
        }
    };
    if parts.starts_with('{') {
        return document.each_field(parts, "a division", |name, part| {
            set(finder.named(&name).map_err(|error| document.locate(part, error))?, part)
        });
    }
    let mut length = 0;
    let mut object = Object::new(&document);
    document.each_item(parts, "a division", |mut part| {
        if has_features {
            object.fill(part, "a feature", &mut Meter::default())?;
            object.fill(object.field("properties")?, "a feature's properties", &mut Meter::default())?;
            part = object.field(PART)?;
        }
        length += 1;
        if length > map.cells() {
            let cells = counted(map.cells(), "cell");
            return Err(document.error(part, format!("the map has {cells}, but the list has more")));
        }
        set(length - 1, part)
    })?;
    if length != map.cells() {
        let cells = counted(map.cells(), "cell");
        return Err(document.error(parts, format!("the map has {cells}, but the list has {length}")));
    }
    Ok(())
}

/// A letter or digit for each cell, `#` for a cell in no part, and `.` for sea.
fn from_letters(labelled: &mut Labelled<'_>) -> Result<()> {
    let Labelled { map, source, .. } = *labelled;
    let (width, height) = map.size().unwrap_or_default();
    let rows = filled_lines(source).count();
    if rows != height {
        return Err(
            source.error_at_end(format!("the map has {}, but this has {rows}", counted(height, "row")))
        );
    }
    for (y, row) in filled_lines(source).enumerate() {
        if row.chars().count() != width {
            return Err(source.error(row, format!("a row of the map has {}", counted(width, "square"))));
        }
        for (x, square) in row.matches(|_| true).enumerate() {
            match (map.cell_at(x, y), square) {
                (None, ".") | (Some(_), "." | "#") => {}
                (None, _) => return Err(source.error(square, "the map has sea here")),
                (Some(cell), _) => labelled.set(cell, square, square)?,
            }
        }
    }
    Ok(())
}
