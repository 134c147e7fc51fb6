//! The graphs of networkx and GerryChain, in adjacency or node-link form.

use std::borrow::Cow;

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Error, Result};
use serde_json::Value;

use super::Fields;
use super::attributes::Attributes;
use super::object::Object;
use super::raw_json::Document;
use crate::model::{Graph, Map, Meter, Names};

/// The fields that may hold the edges. The first that is there counts.
const EDGE_LISTS: [&str; 3] = ["links", "edges", "adjacency"];

/// A node's row in the graph.
const BYTES_A_NODE: usize = 4;
/// An edge in the list that is read, and at both ends in the graph.
const BYTES_AN_EDGE: usize = 16;
/// An id that is a list or an object is parsed into a tree, which takes many times its text.
const MAX_NESTED_ID_BYTES: usize = 1 << 16;

struct Reader<'a> {
    document: &'a Document<'a>,
    meter: &'a mut Meter,
    /// The nodes' ids, as [`Reader::key`] spells them.
    ids: Names,
    notes: Vec<String>,
}

pub(super) fn read<'a>(top: &Object<'a>, fields: &Fields, meter: &'a mut Meter) -> Result<Map> {
    let mut reader = Reader { document: top.document, meter, ids: Names::default(), notes: Vec::new() };
    let mut attributes = Attributes::new(fields.own_weight());
    let names = reader.nodes(top.field("nodes")?, fields, &mut attributes)?;
    let edges = reader.edges(top)?;
    let mut notes = reader.notes;
    if top.get("directed") == Some("true") {
        notes.push("the graph is directed, but its edges are taken both ways".to_owned());
    }
    if top.get("multigraph") == Some("true") {
        notes.push("the graph is a multigraph, but parallel edges count as one".to_owned());
    }
    let graph = Graph::from_pairs(names.len(), &edges);
    let heading = fields.id.clone().unwrap_or_else(|| "node".to_owned());
    Ok(attributes.apply(Map { names, heading, notes, ..Map::of(graph) }))
}

impl<'a> Reader<'a> {
    /// Gives their names.
    fn nodes(&mut self, list: &'a str, fields: &Fields, attributes: &mut Attributes) -> Result<Names> {
        let document = self.document;
        let mut names = Names::default();
        let mut node = Object::new(document);
        let mut without_id = 0;
        document.each_item(list, "the nodes", |text| {
            node.fill(text, "a node", self.meter)?;
            let number = names.len();
            let written_id = node.get("id");
            without_id += usize::from(written_id.is_none());
            let id = written_id.map_or_else(|| Ok(number.to_string().into()), |id| self.key(id))?;
            let label = match &fields.id {
                Some(field) => self.key(node.field(field)?)?,
                None => id.clone(),
            };
            let name = if label.starts_with('"') { document.string(&label)? } else { Cow::from(&*label) };
            self.meter.step(BYTES_A_NODE + 2 * Names::BYTES_EACH + id.len() + name.len())?;
            if self.ids.add(&id) != number {
                let message = format!("two nodes have the id {}", quoted(&id));
                return Err(document.error(written_id.unwrap_or(text), message));
            }
            if names.add(&name) != number {
                return Err(document.error(text, format!("two nodes are called {}", quoted(&name))));
            }
            attributes.add(&node, self.meter)
        })?;
        if (1..names.len()).contains(&without_id) {
            let some = counted(without_id, "node");
            self.notes.push(format!("the place in the list, from 0, serves as the missing `id` of {some}"));
        }
        Ok(names)
    }

    /// An id in one spelling, however the file spaces or escapes it.
    fn key(&self, id: &'a str) -> Result<Cow<'a, str>> {
        let is_nested = id.starts_with(['[', '{']);
        if !is_nested && !id.contains('\\') {
            return Ok(id.into());
        }
        if is_nested && id.len() > MAX_NESTED_ID_BYTES {
            let message = format!("this id is beyond the limit of {} bytes", grouped(MAX_NESTED_ID_BYTES));
            return Err(self.document.locate(id, Error::limit(message)));
        }
        let value: Value = serde_json::from_str(id)
            .map_err(|error| self.document.error(id, format!("this is no usable id: {error}")))?;
        Ok(value.to_string().into())
    }

    fn node_with_id(&self, id: &'a str) -> Result<u32> {
        let key = self.key(id)?;
        let missing = || self.document.error(id, format!("no node has the id {}", quoted(&key)));
        self.ids.find(&key).map(|node| node as u32).ok_or_else(missing)
    }

    fn edges(&mut self, top: &Object<'a>) -> Result<Vec<(u32, u32)>> {
        let document = self.document;
        let mut lists = EDGE_LISTS.into_iter().filter(|name| top.get(name).is_some());
        let name = lists.next().unwrap_or("adjacency");
        let list = top.field(name)?;
        self.notes.extend(lists.map(|other| format!("the edges are taken from `{name}`, and not `{other}`")));
        let mut edges = Vec::new();
        let mut edge = Object::new(document);
        let mut has_weights = false;
        // `start` is the node in whose list of neighbours the edge stands, if it does.
        let mut add = |text: &'a str, start: Option<u32>| {
            self.meter.step(BYTES_AN_EDGE)?;
            if let Some(start) = start
                && !text.starts_with('{')
            {
                edges.push((start, self.node_with_id(text)?));
                return Ok(());
            }
            edge.fill(text, "an edge", self.meter)?;
            has_weights |= edge.get("weight").is_some_and(|weight| weight.parse() != Ok(1.0));
            let end = |field: &str| self.node_with_id(edge.field(field)?);
            edges.push(match start {
                Some(start) => (start, end("id")?),
                None => (end("source")?, end("target")?),
            });
            Ok(())
        };
        if name == "adjacency" {
            let mut rows = 0;
            document.each_item(list, "each node's neighbours", |row| {
                rows += 1;
                document.each_item(row, "a node's neighbours", |text| add(text, Some(rows - 1)))
            })?;
            if rows as usize != self.ids.len() {
                let (rows, nodes) = (counted(rows, "list"), counted(self.ids.len(), "node"));
                return Err(document.error(list, format!("there are {rows} of neighbours for {nodes}")));
            }
        } else {
            document.each_item(list, "the edges", |text| add(text, None))?;
        }
        if has_weights {
            self.notes.push("the edges' `weight` is not used: each counts as 1 in the cut".to_owned());
        }
        Ok(edges)
    }
}
