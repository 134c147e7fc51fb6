//! METIS graphs: a header of nodes, edges, format and weights for each node, then a line for each node.
//!
//! Nodes count from 1. The format's three digits say whether lines hold a size, weights, and edge weights. `%`
//! begins a comment.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Source};

use super::Fields;
use super::attributes::{too_heavy, weight_names};
use crate::model::{Graph, MAX_CELLS, MAX_WEIGHT, Map, Meter, Scale};

const MAX_EDGE_WEIGHT: usize = (1 << 31) - 1;
/// A node's line, weight and row.
const BYTES_A_NODE: usize = 28;

struct Header<'a> {
    line: &'a str,
    nodes: usize,
    edges: usize,
    has_sizes: bool,
    weights: usize,
    has_costs: bool,
}

pub(super) fn read(source: &Source, fields: &Fields, meter: &mut Meter) -> Result<Map> {
    let mut lines = source
        .text()
        .lines()
        .filter(|line| !line.trim_start().starts_with('%'))
        .map(|line| line.split_once('%').map_or(line, |(data, _)| data))
        .skip_while(|line| line.trim().is_empty());
    let header =
        read_header(source, lines.next().ok_or_else(|| source.error_at_end("the graph has no header"))?)?;
    let columns = weight_columns(source, fields, header.weights)?;
    let lines = node_lines(source, &header, lines, meter)?;
    let heaviest = usize::try_from(MAX_WEIGHT).unwrap_or(usize::MAX);
    let mut weights = vec![Vec::new(); columns.len()];
    let mut graph = Graph::empty();
    let mut costs = Vec::new();
    let mut row = Vec::new();
    let mut totals = vec![0; columns.len()];
    for (node, line) in (0u32..).zip(&lines) {
        meter.step(columns.len().saturating_sub(1) * size_of::<u64>())?;
        let mut words = line.split_whitespace();
        let mut number =
            |what: &str, range| source.number(words.next().unwrap_or(&line[line.len()..]), what, range);
        // Column 0 is the size, which is not used.
        for at in usize::from(!header.has_sizes)..=header.weights {
            let value = number("a node's weight", 0..=heaviest)? as u64;
            for chosen in (0..columns.len()).filter(|&chosen| columns[chosen] == at) {
                totals[chosen] += value;
                if totals[chosen] > MAX_WEIGHT {
                    return Err(source.locate(line, too_heavy()));
                }
                weights[chosen].push(value);
            }
        }
        let longest_row = row.capacity();
        row.clear();
        while let Some(word) = words.next() {
            let in_row = if row.len() < longest_row { 0 } else { size_of::<(u32, u64)>() };
            meter.step(in_row + size_of::<u32>() + usize::from(header.has_costs) * size_of::<u64>())?;
            let neighbour = source.number(word, "a neighbour", 1..=header.nodes)? as u32 - 1;
            let mut cost = || {
                source.number(
                    words.next().unwrap_or(&line[line.len()..]),
                    "an edge's weight",
                    0..=MAX_EDGE_WEIGHT,
                )
            };
            row.push((neighbour, if header.has_costs { cost()? as u64 } else { 1 }));
        }
        row.sort_unstable();
        if row.iter().any(|&(neighbour, _)| neighbour == node) {
            return Err(source.error(line, format!("node {} lists itself", node + 1)));
        }
        if let Some(pair) = row.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(source.error(line, format!("node {} lists node {} twice", node + 1, pair[0].0 + 1)));
        }
        graph.push_row(row.iter().map(|&(neighbour, _)| neighbour));
        if header.has_costs {
            costs.extend(row.iter().map(|&(_, cost)| cost));
        }
    }
    let first = if weights.is_empty() { Vec::new() } else { weights.remove(0) };
    let graph = graph.with_costs(costs).with_weights(first).with_further_weights(weights);
    for (node, line) in graph.all().zip(lines) {
        for (other, cost) in graph.links(node) {
            meter.step(0)?;
            if graph.cost(other, node) != Some(cost) {
                let fault = "whose line lacks that edge or gives it another weight";
                return Err(
                    source.error(line, format!("node {} lists node {}, {fault}", node + 1, other + 1))
                );
            }
        }
    }
    if graph.edge_count() != header.edges {
        return Err(source.error(
            header.line,
            format!("the header has {}, but {} follow", counted(header.edges, "edge"), graph.edge_count()),
        ));
    }
    let scales = columns.iter().map(|column| Scale { name: column.to_string(), places: 0 }).collect();
    Ok(Map { first_number: 1, scales, notes: unused_columns(&header, fields), ..Map::of(graph) })
}

fn unused_columns(header: &Header<'_>, fields: &Fields) -> Vec<String> {
    let mut notes = Vec::new();
    if header.has_sizes {
        notes.push("each line begins with the node's size, which is not used".to_owned());
    }
    if header.weights > 1 && fields.weight.is_none() {
        let weights = counted(header.weights, "weight");
        notes.push(format!(
            "each node has {weights}, and only the first is balanced; --weight 2 takes the second, and --weight 1,2 both"
        ));
    }
    if header.weights == 0 && header.line.split_whitespace().nth(3).is_some_and(|weights| weights != "0") {
        notes.push("the header has a number of weights, but by its format the nodes have none".to_owned());
    }
    notes
}

fn read_header<'a>(source: &Source, line: &'a str) -> Result<Header<'a>> {
    let words: Vec<&str> = line.split_whitespace().take(5).collect();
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

/// Those to balance, counted from 1.
fn weight_columns(source: &Source, fields: &Fields, columns: usize) -> Result<Vec<usize>> {
    let lacks = |field: &str| {
        Error::new(format!("{} is a METIS graph, whose nodes have no field {}", source.name(), quoted(field)))
    };
    let column = |field: &str| {
        let number = if field == "weight" { Some(1) } else { field.parse().ok() };
        number.filter(|column| (1..=columns).contains(column)).ok_or_else(|| {
            lacks(field).with_help(format!(
                "it has {} for each node, counted from 1, and uses the first by default",
                counted(columns, "weight")
            ))
        })
    };
    match (&fields.id, fields.own_weight()) {
        (Some(field), _) => Err(lacks(field)),
        (None, None) => Ok(Vec::from_iter((columns > 0).then_some(1))),
        (None, Some(choice)) => weight_names(choice)?.into_iter().map(column).collect(),
    }
}

/// A blank line is a node without neighbours, unless the others are enough. Those at the end may be missing.
fn node_lines<'a>(
    source: &Source,
    header: &Header<'_>,
    all: impl Iterator<Item = &'a str> + Clone,
    meter: &mut Meter,
) -> Result<Vec<&'a str>> {
    let is_filled = |line: &&str| !line.trim().is_empty();
    let mut filled = 0;
    for line in all.clone() {
        meter.step(0)?;
        filled += usize::from(is_filled(&line));
    }
    let mut rest = all.filter(|line| filled != header.nodes || is_filled(line));
    let mut lines = Vec::new();
    for line in rest.by_ref().take(header.nodes) {
        meter.step(BYTES_A_NODE)?;
        lines.push(line);
    }
    if let Some(extra) = rest.find(is_filled) {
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
