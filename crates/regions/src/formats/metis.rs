//! METIS graphs: a header of nodes, edges, format and weights for each node, then a line for each node.
//!
//! Nodes count from 1. The format's three digits say whether lines hold a size, weights, and edge weights.

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Error, Result, Source};

use super::Fields;
use crate::model::{Graph, MAX_CELLS, MAX_WEIGHT, Map};

const MAX_EDGE_WEIGHT: usize = (1 << 31) - 1;

struct Header<'a> {
    line: &'a str,
    nodes: usize,
    edges: usize,
    has_sizes: bool,
    weights: usize,
    has_costs: bool,
}

pub(super) fn read(source: &Source, fields: &Fields) -> Result<Map> {
    let mut lines = source
        .text()
        .lines()
        .filter(|line| !line.trim_start().starts_with('%'))
        .skip_while(|line| line.trim().is_empty());
    let header =
        read_header(source, lines.next().ok_or_else(|| source.error_at_end("the graph has no header"))?)?;
    let column = weight_column(source, fields, header.weights)?;
    let lines = node_lines(source, &header, lines.collect())?;
    let heaviest = usize::try_from(MAX_WEIGHT).unwrap_or(usize::MAX);
    let mut weights = Vec::new();
    let mut arcs = Vec::new();
    let mut total = 0;
    for (node, line) in (0u32..).zip(&lines) {
        let mut words = line.split_whitespace().peekable();
        let mut number =
            |what: &str, range| source.number(words.next().unwrap_or(&line[line.len()..]), what, range);
        let mut weight = 1;
        // Column 0 is the size, which is not used.
        for at in usize::from(!header.has_sizes)..=header.weights {
            let value = number("a node's weight", 0..=heaviest)? as u64;
            if at == column {
                weight = value;
            }
        }
        total += weight;
        if total > MAX_WEIGHT {
            let error = Error::limit(format!("the weights pass the limit of {}", grouped(MAX_WEIGHT)));
            return Err(source.locate(line, error));
        }
        weights.push(weight);
        while let Some(word) = words.next() {
            let neighbour = source.number(word, "a neighbour", 1..=header.nodes)? as u32 - 1;
            let mut cost = || {
                source.number(
                    words.next().unwrap_or(&line[line.len()..]),
                    "an edge's weight",
                    0..=MAX_EDGE_WEIGHT,
                )
            };
            arcs.push((node, neighbour, if header.has_costs { cost()? as u64 } else { 1 }));
        }
    }
    arcs.sort_unstable();
    for (at, &(a, b, cost)) in arcs.iter().enumerate() {
        let fault = match arcs.get(at + 1) {
            _ if a == b => "itself".to_owned(),
            Some(next) if (next.0, next.1) == (a, b) => format!("node {} twice", b + 1),
            _ if arcs.binary_search(&(b, a, cost)).is_err() => {
                format!("node {}, whose line lacks that edge or gives it another weight", b + 1)
            }
            _ => continue,
        };
        return Err(source.error(lines[a as usize], format!("node {} lists {fault}", a + 1)));
    }
    if arcs.len() != 2 * header.edges {
        return Err(source.error(
            header.line,
            format!("the header has {}, but {} follow", counted(header.edges, "edge"), arcs.len() / 2),
        ));
    }
    let graph =
        Graph::from_edges(header.nodes, arcs.into_iter().filter(|arc| arc.0 < arc.1)).with_weights(weights);
    Ok(Map { names: (1..=header.nodes).map(|node| node.to_string()).collect(), ..Map::of(graph) })
}

fn read_header<'a>(source: &Source, line: &'a str) -> Result<Header<'a>> {
    let words: Vec<&str> = line.split_whitespace().collect();
    if !(2..=4).contains(&words.len()) {
        let error = source.error(
            line,
            "expected a METIS header: nodes, edges, and optionally a format and a number of weights",
        );
        return Err(error.with_help("a text map has `#` for land and `.` for sea"));
    }
    let format = words.get(2).copied().unwrap_or("0");
    let flags = u8::from_str_radix(format, 2).ok().filter(|&flags| flags < 8);
    let flags = flags.ok_or_else(|| {
        source.error(format, format!("the format {} is not three digits of 0 or 1", quoted(format)))
    })?;
    let weights =
        words.get(3).map_or(Ok(1), |word| source.number(word, "the number of weights", 0..=1024))?;
    Ok(Header {
        line,
        nodes: source.number(words[0], "the number of nodes", 1..=MAX_CELLS / 4)?,
        edges: source.number(words[1], "the number of edges", 0..=MAX_CELLS)?,
        has_sizes: flags & 4 != 0,
        weights: if flags & 2 != 0 { weights.max(1) } else { 0 },
        has_costs: flags & 1 != 0,
    })
}

fn weight_column(source: &Source, fields: &Fields, columns: usize) -> Result<usize> {
    let lacks = |field: &str| {
        Error::new(format!("{} is a METIS graph, whose nodes have no field {}", source.name(), quoted(field)))
    };
    match (&fields.id, fields.weight.as_deref()) {
        (Some(field), _) => Err(lacks(field)),
        (None, None) => Ok(1),
        (None, Some("weight")) if columns > 0 => Ok(1),
        (None, Some(field)) => {
            field.parse().ok().filter(|column| (1..=columns).contains(column)).ok_or_else(|| {
                lacks(field).with_help(format!(
                    "it has {} for each node, counted from 1, and uses the first by default",
                    counted(columns, "weight")
                ))
            })
        }
    }
}

/// A blank line is a node without neighbours, unless the others are enough. Those at the end may be missing.
fn node_lines<'a>(source: &Source, header: &Header<'_>, mut lines: Vec<&'a str>) -> Result<Vec<&'a str>> {
    let is_filled = |line: &&str| !line.trim().is_empty();
    if lines.iter().copied().filter(is_filled).count() == header.nodes {
        lines.retain(is_filled);
    }
    if let Some(extra) = lines.iter().skip(header.nodes).copied().find(is_filled) {
        return Err(source.error(
            extra,
            format!("the header has {}, but more lines follow", counted(header.nodes, "node")),
        ));
    }
    if lines.len() + 1 < header.nodes {
        return Err(source.error_at_end(format!(
            "the header has {}, but only {} follow",
            counted(header.nodes, "node"),
            lines.len()
        )));
    }
    lines.resize(header.nodes, "");
    Ok(lines)
}
