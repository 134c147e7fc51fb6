//! The graphs of networkx and GerryChain, in adjacency or node-link form.

use std::collections::BTreeMap;

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Error, Result, Source};
use foldhash::{HashMap, HashSet};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Fields;
use crate::model::{MAX_WEIGHT, Map};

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

/// An error about a missing field lists so many of those that there are.
const FIELDS_SHOWN: usize = 12;

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Values stay slices of `text`, so that errors can point at them.
struct Document<'a> {
    source: &'a Source,
    text: &'a str,
}

pub(super) fn read(source: &Source, fields: &Fields) -> Result<Map> {
    let text = without_nan(source.text());
    let document = Document { source, text: &text };
    let whole: &RawValue = serde_json::from_str(&text).map_err(|error| {
        let line = source.text().split('\n').nth(error.line().saturating_sub(1)).unwrap_or("");
        let column = (0..error.column()).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);
        let cause = error.to_string();
        source.error(
            &line[column..],
            format!("this is not valid JSON: {}", cause.split(" at line").next().unwrap_or("")),
        )
    })?;
    let top = document.object(whole, "a graph")?;
    let nodes = document.list(document.field(&top, whole, "nodes")?, "the nodes")?;
    let mut numbers = HashMap::default();
    let mut known_names = HashSet::default();
    let mut names = Vec::new();
    let mut weights = Vec::new();
    let mut points = Vec::new();
    let mut total = 0;
    for (number, &raw) in nodes.iter().enumerate() {
        let node = document.object(raw, "a node")?;
        let id = node.get("id").map_or(Ok(number.to_string()), |id| document.key(id))?;
        if numbers.insert(id.clone(), number).is_some() {
            return Err(document
                .error(node.get("id").unwrap_or(&raw), format!("two nodes have the id {}", quoted(&id))));
        }
        let label =
            fields.id.as_ref().map_or(Ok(id), |field| document.key(document.field(&node, raw, field)?))?;
        let name = serde_json::from_str::<String>(&label).unwrap_or(label);
        if !known_names.insert(name.clone()) {
            return Err(document.error(raw, format!("two nodes are called {}", quoted(&name))));
        }
        let weight = fields
            .weight
            .as_ref()
            .map_or(Ok(1), |field| document.weight(document.field(&node, raw, field)?))?;
        total += weight;
        if total > MAX_WEIGHT {
            let error = Error::limit(format!("the weights pass the limit of {}", grouped(MAX_WEIGHT)));
            return Err(document.locate(raw, error));
        }
        names.push(name);
        weights.push(weight);
        points.extend(point(&node));
    }
    let edges = document.edges(&top, whole, &numbers)?;
    if points.len() != names.len() {
        points.clear();
    }
    let heading = fields.id.clone().unwrap_or_else(|| "node".to_owned());
    Ok(Map { names, heading, points, ..Map::graph(weights, &edges)? })
}

impl<'a> Document<'a> {
    fn error(&self, value: &RawValue, message: String) -> Error {
        self.locate(value, Error::new(message))
    }

    fn locate(&self, value: &RawValue, error: Error) -> Error {
        let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.source.locate(&self.source.text()[start..start + value.get().len()], error)
    }

    fn object(&self, value: &'a RawValue, what: &str) -> Result<Object<'a>> {
        serde_json::from_str(value.get())
            .map_err(|_| self.error(value, format!("expected {what}, as an object in braces")))
    }

    fn list(&self, value: &'a RawValue, what: &str) -> Result<Vec<&'a RawValue>> {
        serde_json::from_str(value.get())
            .map_err(|_| self.error(value, format!("expected {what}, as a list")))
    }

    fn field(&self, object: &Object<'a>, whole: &RawValue, name: &str) -> Result<&'a RawValue> {
        object.get(name).copied().ok_or_else(|| {
            let mut others: Vec<&String> = object.keys().collect();
            let wanted = name.to_lowercase();
            // The fields with the most pairs of letters in common are the likeliest to be meant.
            let likeness = |other: &str| {
                wanted
                    .as_bytes()
                    .windows(2)
                    .filter(|pair| other.to_lowercase().as_bytes().windows(2).any(|own| own == *pair))
                    .count()
            };
            others.sort_by_key(|other| (std::cmp::Reverse(likeness(other)), other.len()));
            let shown: Vec<String> = others.iter().take(FIELDS_SHOWN).map(|other| quoted(other)).collect();
            let help = format!(
                "it has {}: {}{}",
                counted(others.len(), "field"),
                shown.join(", "),
                if others.len() > FIELDS_SHOWN { ", …" } else { "" }
            );
            self.error(whole, format!("this has no field {}", quoted(name))).with_help(help)
        })
    }

    /// An id in one spelling, however the file spaces or escapes it.
    fn key(&self, id: &RawValue) -> Result<String> {
        let value: Value = serde_json::from_str(id.get())
            .map_err(|error| self.error(id, format!("this is no usable id: {error}")))?;
        Ok(if value.is_number() { id.get().to_owned() } else { value.to_string() })
    }

    fn weight(&self, value: &RawValue) -> Result<u64> {
        let text = value.get().trim_matches('"').trim();
        let whole = text.parse::<u64>().ok().or_else(|| {
            text.parse::<f64>()
                .ok()
                .filter(|weight| *weight >= 0.0 && weight.fract() == 0.0)
                .map(|weight| weight as u64)
        });
        whole.map(|weight| weight.min(MAX_WEIGHT + 1)).ok_or_else(|| {
            self.error(value, "a weight must be a whole number, 0 or more".to_owned())
                .with_help("round it, or use a smaller unit")
        })
    }

    fn edges(
        &self,
        top: &Object<'a>,
        whole: &RawValue,
        numbers: &HashMap<String, usize>,
    ) -> Result<Vec<(usize, usize)>> {
        let end = |edge: &'a RawValue, field: &str| {
            let id = if edge.get().starts_with('{') {
                self.field(&self.object(edge, "an edge")?, edge, field)?
            } else {
                edge
            };
            let key = self.key(id)?;
            numbers
                .get(&key)
                .copied()
                .ok_or_else(|| self.error(id, format!("no node has the id {}", quoted(&key))))
        };
        if let Some(links) = top.get("links").or(top.get("edges")) {
            let link = |link| {
                self.object(link, "an edge").and_then(|_| Ok((end(link, "source")?, end(link, "target")?)))
            };
            return self.list(links, "the edges")?.into_iter().map(link).collect();
        }
        let adjacency = self.field(top, whole, "adjacency")?;
        let rows = self.list(adjacency, "each node's neighbours")?;
        if rows.len() != numbers.len() {
            return Err(self.error(
                adjacency,
                format!(
                    "there are {} of neighbours for {}",
                    counted(rows.len(), "list"),
                    counted(numbers.len(), "node")
                ),
            ));
        }
        let mut edges = Vec::new();
        for (node, row) in rows.into_iter().enumerate() {
            for edge in self.list(row, "a node's neighbours")? {
                edges.push((node, end(edge, "id")?));
            }
        }
        Ok(edges)
    }
}

fn point(node: &Object<'_>) -> Option<[f64; 2]> {
    let number = |name: &str| node.get(name)?.get().trim_matches('"').parse::<f64>().ok();
    let named = COORDINATES.iter().find_map(|[east, north]| Some([number(east)?, number(north)?]));
    let point = named.or_else(|| serde_json::from_str(node.get("pos")?.get()).ok());
    point.filter(|point| point.iter().all(|value| value.abs() < 1e30))
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. Each becomes an empty list of the same length.
fn without_nan(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut rest = text;
    let mut in_string = false;
    let mut is_escaped = false;
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| !in_string && rest.starts_with(word)) {
            Some(word) => {
                length = word.len();
                mended += &format!("[{}]", " ".repeat(length - 2));
            }
            None => mended.push(c),
        }
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        rest = &rest[length..];
    }
    mended
}
