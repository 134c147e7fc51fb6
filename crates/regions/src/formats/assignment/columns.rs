//! Where a table's rows begin, and which columns name the cell and its part.
//!
//! Headings decide if they can. Otherwise the nodes are in the column that names the most of them, and what is left goes
//! by its order. Whatever was not told by a known heading is said in a note.

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Result, Source};
use foldhash::HashSet;

use super::finder::{Finder, coordinate};
use super::labels::is_number;
use crate::formats::rows::{INDEX_HEADINGS, Row};
use crate::model::Map;

/// For each role, the headings that it goes by. The first is preferred to the others.
const GRID_HEADINGS: [&[&str]; 3] = [&["x", "col", "column"], &["y", "row"], PART_HEADINGS];
const GRAPH_HEADINGS: [&[&str]; 2] = [&["node", "id"], PART_HEADINGS];
const PART_HEADINGS: &[&str] = &["part", "district", "region", "partition", "assignment"];
/// Only so many columns are searched for nodes.
const MOST_SEARCHED: usize = 1000;
const SHOWN_COLUMNS: usize = 6;

pub(super) struct Layout {
    /// The rows above the first cell.
    pub(super) skipped: usize,
    pub(super) has_heading: bool,
    /// The column of each of the [`roles`].
    pub(super) columns: Vec<usize>,
    /// No row may hold anything beyond so many columns.
    pub(super) width: usize,
}

/// What a row must say.
pub(super) fn roles(map: &Map) -> &'static [&'static str] {
    if map.grid.is_some() { &["x", "y", "part"] } else { &["node", "part"] }
}

/// Whether the row could name a cell, whatever the order of the columns.
pub(super) fn is_like_data(finder: &Finder<'_>, row: &Row<'_>) -> bool {
    match finder.map.grid {
        Some(_) => row.filled().filter_map(coordinate).nth(1).is_some(),
        None => {
            row.fields.len() > 1 && row.filled().take(MOST_SEARCHED).any(|field| finder.cell(field).is_some())
        }
    }
}

impl Layout {
    /// From the first rows of a table.
    pub(super) fn of(
        sample: &[Row<'_>],
        finder: &Finder<'_>,
        source: &Source,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (title_rows, has_heading) = find_start(sample, finder);
        if title_rows > 0 {
            let (count, first) = (counted(title_rows, "row"), quoted(sample[0].text));
            notes.push(format!("skipped {count} above the table, from {first} on"));
        }
        let skipped = title_rows + usize::from(has_heading);
        let rows = &sample[skipped..];
        if !has_heading {
            let margin = rows.iter().map(Row::first_filled).min().unwrap_or(0);
            let width = margin + roles(finder.map).len();
            return Ok(Self { skipped, has_heading, columns: (margin..width).collect(), width });
        }
        let heading = &sample[title_rows];
        let columns = find_columns(heading, rows, finder, source, notes)?;
        Ok(Self { skipped, has_heading, columns, width: heading.fields.len() })
    }
}

/// For each role, the columns that have its best heading.
fn known_columns(map: &Map, heading: &Row<'_>) -> Vec<Vec<usize>> {
    let with = |names: &[&str]| -> Vec<usize> {
        let is_named =
            |&column: &usize| names.iter().any(|name| name.eq_ignore_ascii_case(heading.field(column)));
        (0..heading.fields.len()).filter(is_named).collect()
    };
    let headings = if map.grid.is_some() { &GRID_HEADINGS[..] } else { &GRAPH_HEADINGS };
    let best = |names: &&[&str]| {
        Some(with(&names[..1])).filter(|found| !found.is_empty()).unwrap_or_else(|| with(names))
    };
    let mut known: Vec<Vec<usize>> = headings.iter().map(best).collect();
    // The attribute that names the nodes may be called anything, even `part`.
    if map.grid.is_none()
        && map.heading != "node"
        && let Some(&column) = with(&[&map.heading]).first()
    {
        known[0] = vec![column];
        known[1].retain(|&other| other != column);
    }
    known
}

/// How many rows stand above the table, and whether it begins with a heading.
fn find_start(sample: &[Row<'_>], finder: &Finder<'_>) -> (usize, bool) {
    let map = finder.map;
    let known_roles =
        |row: &Row<'_>| known_columns(map, row).iter().filter(|found| !found.is_empty()).count();
    let needed = roles(map).len();
    if let Some(at) = sample.iter().position(|row| known_roles(row) == needed) {
        return (at, true);
    }
    let Some(first) = sample.iter().position(|row| is_like_data(finder, row)) else {
        // Nothing names a cell, so the row that is read first gives the error.
        let first = sample.iter().position(|row| row.filled().count() >= needed).unwrap_or(0);
        return (first, sample.len() > first + 1 && !sample[first].filled().any(is_number));
    };
    // pandas numbers the columns that have no names, and those numbers may be nodes too.
    let row = &sample[first];
    let is_over_index =
        row.field(0).is_empty() && sample.get(first + 1).is_some_and(|next| !next.field(0).is_empty());
    let is_over_nodes =
        map.grid.is_none() && !known_columns(map, row)[0].is_empty() && finder.cell(row.field(0)).is_none();
    if is_over_index || is_over_nodes {
        return (first, true);
    }
    let Some(above) = first.checked_sub(1) else { return (0, false) };
    let row = &sample[above];
    let is_indexed = row.field(0).is_empty() && !sample[first].field(0).is_empty();
    if row.filled().count() + usize::from(is_indexed) < needed {
        return (first, false);
    }
    // A mistyped row still has a number, or a label that others have too.
    let recurs = |column: usize| {
        !row.field(column).is_empty()
            && sample[first..].iter().any(|other| other.field(column) == row.field(column))
    };
    let is_mistyped = row.filled().any(is_number) || (0..row.fields.len()).any(recurs);
    (above, is_indexed || known_roles(row) > 0 || !is_mistyped)
}

fn find_columns(
    heading: &Row<'_>,
    rows: &[Row<'_>],
    finder: &Finder<'_>,
    source: &Source,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>> {
    let roles = roles(finder.map);
    let name = |&column: &usize| match heading.field(column) {
        "" => format!("column {}", column + 1),
        name => quoted(name),
    };
    let names = |columns: &[usize]| {
        let more = (columns.len() > SHOWN_COLUMNS).then(|| "others".to_owned());
        listed(columns.iter().take(SHOWN_COLUMNS).map(name).chain(more))
    };
    let unclear = |message: String| {
        source
            .error(heading.text, message)
            .with_help(format!("give just one column each of the headings {}", listed(roles)))
    };
    let mut chosen = Vec::new();
    for (role, found) in roles.iter().zip(known_columns(finder.map, heading)) {
        if found.len() > 1 {
            return Err(unclear(format!("each of {} could be the {role}", names(&found))));
        }
        chosen.push(found.first().copied());
    }
    let is_guessed = chosen.contains(&None);
    let is_index =
        |column: usize| INDEX_HEADINGS.iter().any(|name| name.eq_ignore_ascii_case(heading.field(column)));
    let is_used = |column: usize| {
        !heading.field(column).is_empty() || rows.iter().any(|row| !row.field(column).is_empty())
    };
    let mut others: Vec<usize> = (0..heading.fields.len())
        .filter(|&column| is_used(column) && !chosen.contains(&Some(column)))
        .collect();
    let open = chosen.iter().filter(|column| column.is_none()).count();
    if finder.map.grid.is_none() && chosen[0].is_none() {
        let nodes = |column: usize| {
            rows.iter().filter_map(|row| finder.cell(row.field(column))).collect::<HashSet<usize>>().len()
        };
        // An index that merely counts the rows names nodes too, so on a tie it yields to a column that can be spared.
        let rank = |&column: &usize| (nodes(column), others.len() > open && !is_index(column));
        chosen[0] = others.iter().copied().take(MOST_SEARCHED).rev().max_by_key(rank);
        others.retain(|&column| Some(column) != chosen[0]);
    }
    let open: Vec<usize> = (0..roles.len()).filter(|&role| chosen[role].is_none()).collect();
    if others.len() > open.len() {
        others.retain(|&column| !is_index(column));
    }
    if !open.is_empty() && others.len() != open.len() {
        let missing = listed(open.iter().map(|&role| roles[role]));
        return Err(unclear(format!("the headings do not say where to find the {missing}")));
    }
    for (&role, column) in open.iter().zip(others.drain(..open.len())) {
        chosen[role] = Some(column);
    }
    let columns: Vec<usize> = chosen.into_iter().flatten().collect();
    if is_guessed {
        let uses = columns.iter().zip(roles).map(|(column, role)| format!("{} as the {role}", name(column)));
        notes.push(format!("{} is taken as the heading, with {}", quoted(heading.text), listed(uses)));
    }
    if !others.is_empty() {
        notes.push(format!("no use is made of {}", names(&others)));
    }
    Ok(columns)
}
