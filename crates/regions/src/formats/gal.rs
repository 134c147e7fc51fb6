//! GeoDa's and PySAL's lists of neighbours: a header with the number of nodes, and for each node its name and the
//! number of its neighbours, and then their names.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Result, Source};

use super::filled_lines;
use crate::model::{Graph, MAX_CELLS, Map, Meter, Names};

/// A node's row in the graph.
const BYTES_A_NODE: usize = 4;
/// A neighbour's name until all are known, its pair, and both ends in the graph.
const BYTES_A_NEIGHBOUR: usize = 40;

/// The number of nodes stands alone, or after a 0 and before the names of a map and of its field of ids.
fn count_in_header(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    let count = match (words.next()?, words.next()) {
        (count, None) | ("0", Some(count)) => count,
        _ => return None,
    };
    count.bytes().all(|byte| byte.is_ascii_digit()).then_some(count)
}

pub(super) fn has_header(source: &Source) -> bool {
    let mut lines = filled_lines(source);
    let is_header = lines.next().and_then(count_in_header).is_some();
    is_header && lines.next().is_some_and(|line| line.split_whitespace().count() == 2)
}

pub(super) fn read(source: &Source, meter: &mut Meter) -> Result<Map> {
    let mut lines = filled_lines(source);
    let header = lines.next().ok_or_else(|| source.error_at_end("the file is empty"))?;
    let count = count_in_header(header).ok_or_else(|| {
        source.error(header, "expected a GAL header: the number of nodes, alone or as in `0 99 map ID`")
    })?;
    let count = source.number(count, "the number of nodes", 1..=MAX_CELLS)?;
    let mut names = Names::default();
    let mut mentions = Vec::new();
    while let Some(line) = lines.next() {
        let node = names.len();
        if node == count {
            return Err(
                source.error(line, format!("the header has {}, but more follow", counted(count, "node")))
            );
        }
        let [name, degree] = line.split_whitespace().take(3).collect::<Vec<_>>()[..] else {
            return Err(source.error(line, "expected a node's name, and the number of its neighbours"));
        };
        let degree = source.number(degree, "the number of neighbours", 0..=MAX_CELLS)?;
        meter.step(BYTES_A_NODE + Names::BYTES_EACH + name.len())?;
        if names.add(name) != node {
            return Err(source.error(name, format!("two nodes are called {}", quoted(name))));
        }
        let list = if degree == 0 { None } else { lines.next() };
        let before = mentions.len();
        for neighbour in list.unwrap_or("").split_whitespace() {
            meter.step(BYTES_A_NEIGHBOUR)?;
            mentions.push((node as u32, neighbour));
        }
        if mentions.len() - before != degree {
            let (name, wanted, found) = (quoted(name), counted(degree, "neighbour"), mentions.len() - before);
            return Err(
                source.error(list.unwrap_or(line), format!("{name} should have {wanted}, but has {found}"))
            );
        }
    }
    if names.len() < count {
        let message = format!("the header has {}, but only {} follow", counted(count, "node"), names.len());
        return Err(source.error_at_end(message));
    }
    let mut pairs = Vec::new();
    for (node, name) in mentions {
        meter.step(0)?;
        let other = names
            .find(name)
            .ok_or_else(|| source.error(name, format!("no node is called {}", quoted(name))))?;
        pairs.push((node, other as u32));
    }
    let graph = Graph::from_pairs(count, &pairs);
    pairs.retain(|(a, b)| a != b);
    pairs.sort_unstable();
    pairs.dedup();
    let one_sided = 2 * graph.edge_count() - pairs.len();
    let note =
        (one_sided > 0).then(|| format!("{} listed from one end only, and taken both ways", are(one_sided)));
    Ok(Map { names, notes: Vec::from_iter(note), ..Map::of(graph) })
}

fn are(edges: usize) -> String {
    format!("{} {}", counted(edges, "edge"), if edges == 1 { "is" } else { "are" })
}
