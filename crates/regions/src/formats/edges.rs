//! A table with a row for each edge. A row that names one node only adds that node.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Result, Source};

use super::node_table::{NodeTable, node_name};
use super::rows::{INDEX_HEADINGS, Row, Rows, evenest_separator, note_on_title, sample, usual_width};
use crate::model::{Graph, Map, Meter, Names};

/// What the headings of an edge's two ends are or begin with, in any letter case.
const HEADINGS: [[&str; 2]; 8] = [
    ["from", "to"],
    ["source", "target"],
    ["src", "dst"],
    ["src", "nbr"],
    ["origin", "destination"],
    ["focal", "neighbor"],
    ["node", "neighbor"],
    ["node", "neighbour"],
];
/// An edge in the list that is read, and at both ends in the graph.
const BYTES_AN_EDGE: usize = 16;

struct Layout {
    /// The rows above the first edge.
    skipped: usize,
    ends: [usize; 2],
    width: usize,
}

/// With a `table` of nodes, the cells are its rows. Otherwise they are in the order in which they first come up.
pub(super) fn read(source: &Source, table: Option<&NodeTable<'_>>, meter: &mut Meter) -> Result<Map> {
    let separator = evenest_separator(source, meter)?;
    let mut notes = Vec::new();
    let layout = layout(source, &sample(source, separator, meter)?, table, &mut notes)?;
    let mut names = table.map(|table| table.names.clone()).unwrap_or_default();
    let mut rows = Rows::new(source, separator);
    let mut row = Row::default();
    for _ in 0..layout.skipped {
        rows.read(&mut row, meter)?;
    }
    let mut pairs = Vec::new();
    while rows.read(&mut row, meter)? {
        row.fits(layout.width, source)?;
        if row.fields.len() <= layout.ends[0].max(layout.ends[1]) {
            let error = source.error(row.text, "expected the two ends of an edge");
            return Err(error.with_help("a node without neighbours has an empty field for the other end"));
        }
        let mut ends = Vec::with_capacity(2);
        for name in layout.ends.map(|column| row.field(column)).into_iter().filter(|name| !name.is_empty()) {
            let known = names.len();
            let node = match table {
                Some(table) => table.find(name).ok_or_else(|| source.locate(row.text, table.lacks(name)))?,
                None => names.add(&node_name(name)),
            };
            meter.step(if names.len() > known { Names::BYTES_EACH + name.len() } else { 0 })?;
            ends.push(node as u32);
        }
        if let [a, b] = ends[..] {
            meter.step(BYTES_AN_EDGE)?;
            pairs.push((a, b));
        }
    }
    if pairs.is_empty() {
        return Err(source.error_at_end("the table has no edges"));
    }
    let graph = Graph::from_pairs(names.len(), &pairs);
    let lonely = || graph.all().filter(|&node| graph.around(node).is_empty());
    if let Some(first) = lonely().next() {
        let (nodes, first) = (counted(lonely().count(), "node"), quoted(names.get(first as usize)));
        notes.push(format!("there is no edge to {nodes}, such as {first}"));
    }
    Ok(Map { names, notes, ..Map::of(graph) })
}

fn known_headings(row: &Row<'_>) -> Option<[usize; 2]> {
    let column = |word: &str| {
        let is_it = |heading: &str| {
            let heading = heading.trim().to_lowercase();
            heading
                .strip_prefix(word)
                .is_some_and(|rest| rest.is_empty() || rest == "id" || rest.starts_with(['_', ' ']))
        };
        row.fields.iter().position(is_it)
    };
    HEADINGS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

fn layout(
    source: &Source,
    rows: &[Row<'_>],
    table: Option<&NodeTable<'_>>,
    notes: &mut Vec<String>,
) -> Result<Layout> {
    let (width, _) = usual_width(rows);
    let known = rows.iter().enumerate().find_map(|(at, row)| Some((at, known_headings(row)?)));
    let is_full =
        |row: &Row<'_>| row.width() >= width && row.filled().count() > 1 && !row.text.starts_with('#');
    let Some(top) = known.map(|(at, _)| at).or_else(|| rows.iter().position(is_full)) else {
        let first = rows.first().map_or(source.text(), |row| row.text);
        return Err(source.error(first, "expected a table of edges, with two columns such as `from,to`"));
    };
    notes.extend(note_on_title(&rows[..top]));
    let (first, rest) = (&rows[top], &rows[top + 1..]);
    refuse_other_tables(source, first, rest)?;
    let is_index = |column: &usize| INDEX_HEADINGS.contains(&&first.field(*column).to_lowercase()[..]);
    let start = (0..first.width() - 2).take_while(is_index).count();
    let ends = known.map_or([start, start + 1], |(_, ends)| ends);
    let has_heading = known.is_some() || start > first.first_filled() || is_heading(first, rest, ends, table);
    if known.is_none() {
        let [a, b] = ends.map(|column| quoted(first.field(column)));
        if has_heading {
            notes.push(format!("{a} and {b} are taken as the headings of each edge's ends"));
        } else if table.is_none() {
            notes.push(format!("there is no heading such as `from,to`, so the first edge joins {a} and {b}"));
        }
    }
    let width =
        if has_heading { first.width() } else { rows[top..].iter().map(Row::width).max().unwrap_or(0) };
    let unused = (start..width).filter(|column| !ends.contains(column)).count();
    if unused > 0 {
        notes.push(format!(
            "each edge counts as 1 in the cut, whatever stands in {}",
            counted(unused, "further column")
        ));
    }
    Ok(Layout { skipped: top + usize::from(has_heading), ends, width })
}

/// A matrix, or a row of neighbours for each node, would lose edges if it were read as a row for each edge.
fn refuse_other_tables(source: &Source, heading: &Row<'_>, rest: &[Row<'_>]) -> Result<()> {
    let is_matrix = heading.width() > 2
        && rest.len() > 1
        && rest.iter().zip(1..heading.width()).all(|(row, column)| row.field(0) == heading.field(column));
    let is_node = |word: &&str| {
        word.parse::<f64>().is_err() && rest.iter().any(|row| [row.field(0), row.field(1)].contains(word))
    };
    let is_numbered =
        |field: &str| field.to_lowercase().starts_with("neighbo") && field.ends_with(['2', '3']);
    let thirds: Vec<&str> = rest.iter().map(|row| row.field(2)).filter(|word| !word.is_empty()).collect();
    let has_further_ends = rest.iter().all(|row| row.field(0).parse::<f64>().is_err())
        && 2 * thirds.iter().copied().filter(is_node).count() > thirds.len()
        && known_headings(heading).is_none();
    let kind = if is_matrix {
        "a matrix"
    } else if has_further_ends || heading.fields.iter().any(|field| is_numbered(field.trim())) {
        "a row of neighbours for each node"
    } else {
        return Ok(());
    };
    Err(source
        .error(heading.text, format!("this table looks like {kind}"))
        .with_help("give a row for each edge, under the headings `from,to`"))
}

/// A heading names no node. Without a table of them, it shows in that its words are unlike the rest.
fn is_heading(first: &Row<'_>, rest: &[Row<'_>], ends: [usize; 2], table: Option<&NodeTable<'_>>) -> bool {
    let words = ends.map(|column| first.field(column));
    if let Some(table) = table {
        return words.iter().all(|word| table.find(word).is_none());
    }
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let later = || rest.iter().flat_map(|row| ends.map(|column| row.field(column)));
    !rest.is_empty() && !words.into_iter().any(|word| is_number(word) || later().any(|other| other == word))
}
