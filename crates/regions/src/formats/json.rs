//! The graphs of networkx and GerryChain, in adjacency or node-link form.

use std::borrow::Cow;

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Error, Result, Source};
use serde_json::Value;

use super::Fields;
use super::raw_json::Document;
use crate::model::{Graph, MAX_WEIGHT, Map, Meter, Names};

/// The attributes that may hold a node's east and north.
const COORDINATES: [[&str; 2]; 7] = [
    ["x", "y"],
    ["C_X", "C_Y"],
    ["lon", "lat"],
    ["longitude", "latitude"],
    ["INTPTLON", "INTPTLAT"],
    ["INTPTLON10", "INTPTLAT10"],
    ["INTPTLON20", "INTPTLAT20"],
];
/// The fields that may hold the edges. The first that is there counts.
const EDGE_LISTS: [&str; 3] = ["links", "edges", "adjacency"];

/// An error about a missing field lists so many of those that there are.
const FIELDS_SHOWN: usize = 12;
/// A node's weight, and its row in the graph.
const BYTES_A_NODE: usize = 12;
/// An edge in the list that is read, and at both ends in the graph.
const BYTES_AN_EDGE: usize = 16;
/// An id that is a list or an object is parsed into a tree, which takes many times its text.
const MAX_NESTED_ID_BYTES: usize = 1 << 16;

/// The fields of one object. One serves for many objects in turn, which spares an allocation for each.
#[derive(Default)]
struct Object<'a> {
    text: &'a str,
    fields: Vec<(Cow<'a, str>, &'a str)>,
}

impl<'a> Object<'a> {
    /// Of two fields with one name the last counts, as in Python.
    fn get(&self, name: &str) -> Option<&'a str> {
        self.fields.iter().rfind(|field| field.0 == name).map(|field| field.1)
    }
}

struct Reader<'a> {
    document: &'a Document<'a>,
    meter: &'a mut Meter,
    /// The nodes' ids, as [`Reader::key`] spells them.
    ids: Names,
    notes: Vec<String>,
}

struct Nodes {
    names: Names,
    weights: Vec<u64>,
    points: Vec<[f64; 2]>,
}

pub(super) fn read(source: &Source, fields: &Fields, meter: &mut Meter) -> Result<Map> {
    let document = &Document::new(source, meter)?;
    let mut reader = Reader { document, meter, ids: Names::default(), notes: Vec::new() };
    let mut top = Object::default();
    reader.fill(&mut top, document.root(), "a graph")?;
    let Nodes { names, weights, points } = reader.nodes(reader.field(&top, "nodes")?, fields)?;
    let edges = reader.edges(&top)?;
    let mut notes = reader.notes;
    if top.get("directed") == Some("true") {
        notes.push("the graph is directed, but its edges are taken both ways".to_owned());
    }
    if top.get("multigraph") == Some("true") {
        notes.push("the graph is a multigraph, but parallel edges count as one".to_owned());
    }
    let graph = Graph::from_pairs(weights.len(), &edges).with_weights(weights);
    let heading = fields.id.clone().unwrap_or_else(|| "node".to_owned());
    Ok(Map { names, heading, points, notes, ..Map::of(graph) })
}

impl<'a> Reader<'a> {
    fn fill(&mut self, object: &mut Object<'a>, text: &'a str, what: &str) -> Result<()> {
        object.text = text;
        let counted_already = object.fields.capacity();
        object.fields.clear();
        self.document.each_field(text, what, |name, value| {
            let is_further = object.fields.len() >= counted_already;
            self.meter.step(if is_further { size_of::<(Cow<'_, str>, &str)>() + name.len() } else { 0 })?;
            object.fields.push((name, value));
            Ok(())
        })
    }

    fn field(&self, object: &Object<'a>, name: &str) -> Result<&'a str> {
        object.get(name).ok_or_else(|| {
            let error = self.document.error(object.text, format!("this has no field {}", quoted(name)));
            error.with_help(likeliest_fields(object, name))
        })
    }

    fn nodes(&mut self, list: &'a str, fields: &Fields) -> Result<Nodes> {
        let document = self.document;
        let mut nodes = Nodes { names: Names::default(), weights: Vec::new(), points: Vec::new() };
        let mut node = Object::default();
        let mut total = 0;
        let mut without_id = 0;
        document.each_item(list, "the nodes", |text| {
            self.fill(&mut node, text, "a node")?;
            let number = nodes.weights.len();
            let written_id = node.get("id");
            without_id += usize::from(written_id.is_none());
            let id = written_id.map_or_else(|| Ok(number.to_string().into()), |id| self.key(id))?;
            let label = match &fields.id {
                Some(field) => self.key(self.field(&node, field)?)?,
                None => id.clone(),
            };
            let name = if label.starts_with('"') { document.string(&label)? } else { Cow::from(&*label) };
            self.meter.step(BYTES_A_NODE + 2 * Names::BYTES_EACH + id.len() + name.len())?;
            if self.ids.add(&id) != number {
                let message = format!("two nodes have the id {}", quoted(&id));
                return Err(document.error(written_id.unwrap_or(text), message));
            }
            if nodes.names.add(&name) != number {
                return Err(document.error(text, format!("two nodes are called {}", quoted(&name))));
            }
            let weight =
                fields.weight.as_ref().map_or(Ok(1), |field| self.weight(self.field(&node, field)?))?;
            total += weight;
            if total > MAX_WEIGHT {
                let error = Error::limit(format!("the weights pass the limit of {}", grouped(MAX_WEIGHT)));
                return Err(document.locate(text, error));
            }
            nodes.weights.push(weight);
            if nodes.points.len() == number
                && let Some(point) = point(&node)
            {
                self.meter.step(size_of_val(&point))?;
                nodes.points.push(point);
            }
            Ok(())
        })?;
        if nodes.points.len() != nodes.weights.len() {
            nodes.points = Vec::new();
        }
        if (1..nodes.weights.len()).contains(&without_id) {
            let some = counted(without_id, "node");
            self.notes.push(format!("the place in the list, from 0, serves as the missing `id` of {some}"));
        }
        Ok(nodes)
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

    fn weight(&self, value: &str) -> Result<u64> {
        let text = value.trim_matches('"').trim();
        let whole = text.parse::<u64>().ok().or_else(|| {
            text.parse::<f64>()
                .ok()
                .filter(|weight| *weight >= 0.0 && weight.fract() == 0.0)
                .map(|weight| weight as u64)
        });
        whole.map(|weight| weight.min(MAX_WEIGHT + 1)).ok_or_else(|| {
            self.document
                .error(value, "a weight must be a whole number, 0 or more")
                .with_help("round it, or use a smaller unit")
        })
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
        let list = self.field(top, name)?;
        self.notes.extend(lists.map(|other| format!("the edges are taken from `{name}`, and not `{other}`")));
        let mut edges = Vec::new();
        let mut edge = Object::default();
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
            self.fill(&mut edge, text, "an edge")?;
            has_weights |= edge.get("weight").is_some_and(|weight| weight.parse() != Ok(1.0));
            let end = |field: &str| self.node_with_id(self.field(&edge, field)?);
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

/// Lists the fields of `object`. Those with the most pairs of letters in common with `wanted` come first.
fn likeliest_fields(object: &Object<'_>, wanted: &str) -> String {
    let wanted = wanted.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        wanted.as_bytes().windows(2).filter(|pair| name.as_bytes().windows(2).any(|own| own == *pair)).count()
    };
    let mut names: Vec<&str> = object.fields.iter().map(|field| &*field.0).collect();
    names.sort_by_cached_key(|&name| (std::cmp::Reverse(likeness(name)), name.len(), name));
    let shown: Vec<String> = names.iter().take(FIELDS_SHOWN).map(|name| quoted(name)).collect();
    let more = if names.len() > FIELDS_SHOWN { ", …" } else { "" };
    format!("it has {}: {}{more}", counted(names.len(), "field"), shown.join(", "))
}

fn point(node: &Object<'_>) -> Option<[f64; 2]> {
    let number = |name: &str| node.get(name)?.trim_matches('"').parse::<f64>().ok();
    let named = COORDINATES.iter().find_map(|[east, north]| Some([number(east)?, number(north)?]));
    let point = named.or_else(|| serde_json::from_str(node.get("pos")?).ok());
    point.filter(|point| point.iter().all(|value| value.abs() < 1e30))
}
