//! From the polygons of a file and their records to a map.

use std::sync::Arc;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};

use super::Fields;
use super::attributes::{Attributes, Record};
use crate::geometry::neighbours;
use crate::model::{Feature, Graph, Map, Meter, Names, Point, Shapes};

/// Areas are products of coordinates, which must not overflow.
const MAX_COORDINATE: f64 = 1e30;
/// What a cell and a ring take besides their text and their corners.
const BYTES_A_CELL: usize = 24;
const BYTES_A_RING: usize = 24;

pub(super) struct Polygons<'a> {
    pub(super) shapes: Shapes,
    id: Option<&'a str>,
    names: Names,
    attributes: Attributes,
    /// Whether the ring that later holes belong to was too thin to keep.
    is_outline_dropped: bool,
    has_wild_coordinate: bool,
}

pub(super) fn no_polygon(kind: &str) -> Error {
    Error::new(format!("a map needs polygons, but this is a {kind}"))
        .with_help("only areas have borders; for points, give a table of edges, and the points with --nodes")
}

impl<'a> Polygons<'a> {
    pub(super) fn new(fields: &'a Fields) -> Self {
        Self {
            shapes: Shapes::default(),
            id: fields.id.as_deref(),
            names: Names::default(),
            attributes: Attributes::new(fields.own_weight()),
            is_outline_dropped: false,
            has_wild_coordinate: false,
        }
    }

    /// Adds a ring to the next cell. Holes come after their outline.
    pub(super) fn add_ring(&mut self, ring: Vec<Point>, is_hole: bool, meter: &mut Meter) -> Result<()> {
        meter.step(BYTES_A_RING + size_of_val(&ring[..]))?;
        self.has_wild_coordinate |= !ring.as_flattened().iter().all(|value| value.abs() < MAX_COORDINATE);
        if !is_hole {
            self.is_outline_dropped = !self.shapes.push_ring(ring, false);
        } else if !self.is_outline_dropped {
            self.shapes.push_ring(ring, true);
        }
        Ok(())
    }

    /// Ends a cell. Unless a field was chosen to name the cells, its `id` does so if all have a different one.
    /// `locate` makes an error point at its shape.
    pub(super) fn add_cell(
        &mut self,
        record: &impl Record,
        id: Option<&str>,
        feature: Feature,
        locate: impl Fn(Error) -> Error,
        meter: &mut Meter,
    ) -> Result<()> {
        let number = self.shapes.cells();
        meter.step(BYTES_A_CELL + size_of::<Feature>() + feature.properties.len() + feature.members.len())?;
        if self.has_wild_coordinate {
            return Err(locate(Error::new("a coordinate of this polygon is no number, or far too large")));
        }
        if !self.shapes.end_cell(feature) {
            let error = Error::new("this has no polygon with three corners or more");
            return Err(locate(error.with_help("remove it from the map, or give it a shape")));
        }
        if let Some(field) = self.id {
            let own_id = id.filter(|_| field == "id").map(Into::into);
            let name = record.text(field).or(own_id).ok_or_else(|| record.lacks(field))?;
            meter.step(Names::BYTES_EACH + name.len())?;
            if self.names.add(&name) != number {
                let error = Error::new(format!("two polygons are called {}", quoted(&name)));
                return Err(
                    record.locate(Some(field), error.with_help("--id needs a field that differs for each"))
                );
            }
        } else if let Some(name) = record.text("id").or(id.map(Into::into)).filter(|name| !name.is_empty()) {
            meter.step(Names::BYTES_EACH + name.len())?;
            self.names.add(&name);
        }
        self.attributes.add(record, meter)
    }

    pub(super) fn into_map(self, name: &str, meter: &mut Meter) -> Result<Map> {
        let cells = self.shapes.cells();
        if cells == 0 {
            return Err(Error::new(format!("{name} holds no polygon")));
        }
        let found = neighbours(&self.shapes, meter)?;
        let mut map = Map::of(Graph::from_pairs(cells, &found.pairs));
        if found.rounded > 0 {
            let pairs = counted(found.rounded, "pair");
            map.notes.push(format!(
                "only the rounding of the coordinates parts {pairs} of polygons, which count as neighbours"
            ));
        }
        if self.names.len() == cells {
            map.names = self.names;
        } else if !self.names.is_empty() {
            map.notes.push(
                "the polygons go by their numbers from 0, since their ids are missing or alike".to_owned(),
            );
        }
        map.heading = self.id.unwrap_or("node").to_owned();
        map.shapes = Some(Arc::new(self.shapes));
        Ok(self.attributes.apply(map))
    }
}

/// Appends a member of a JSON object, and a comma.
pub(super) fn push_member(members: &mut String, name: &str, value: &str) {
    members.extend([&json_string(name), ":", value, ","]);
}

pub(super) fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
