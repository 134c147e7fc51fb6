//! GeoJSON: a feature for each cell. All that a feature holds is kept as it was written, to be written again.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};
use geojson::{Geometry, GeometryValue, PolygonType};

use super::Fields;
use super::attributes::Record;
use super::export::PartNames;
use super::object::Object;
use super::polygons::{Polygons, json_string, no_polygon, push_member};
use crate::model::{Feature, Map, Meter, Shapes};

/// The property that gets a cell's part.
pub(super) const PART: &str = "part";
/// While a geometry is parsed, it takes up to so many times its text.
const COPIES_OF_A_GEOMETRY: usize = 30;

/// Whether the object at the top of a JSON file is geography, and no graph.
pub(super) fn is_geography(top: &Object<'_>) -> bool {
    top.get("nodes").is_none()
        && ["features", "geometry", "coordinates", "arcs"].iter().any(|name| top.get(name).is_some())
}

pub(super) fn read(name: &str, top: &Object<'_>, fields: &Fields, meter: &mut Meter) -> Result<Map> {
    let document = top.document;
    let foreign = |kind: &str| {
        let error = Error::new(format!("this is {kind}, and no GeoJSON FeatureCollection"));
        Err(top.locate(None, error.with_help("QGIS and ogr2ogr can save it as GeoJSON")))
    };
    match top.text("type").as_deref() {
        Some("Topology") => return foreign("TopoJSON"),
        None if top.get("geometryType").is_some() => return foreign("Esri's JSON"),
        Some(kind) if top.get("coordinates").is_some() => {
            return foreign(&format!("a bare {}", quoted(kind)));
        }
        _ => {}
    }
    let mut polygons = Polygons::new(fields);
    let mut feature = Object::new(document);
    let mut properties = Object::new(document);
    let mut longest = 0;
    let mut add = |text| {
        feature.fill(text, "a feature", meter)?;
        match feature.get("properties") {
            None | Some("null" | "[]") => properties.clear(text),
            Some(own) => properties.fill(own, "a feature's properties", meter)?,
        }
        let geometry = feature.field("geometry")?;
        meter.step(COPIES_OF_A_GEOMETRY * geometry.len().saturating_sub(longest))?;
        longest = longest.max(geometry.len());
        let locate = |error| document.locate(geometry, error);
        for polygon in parsed(geometry).map_err(locate)? {
            for (at, ring) in polygon.iter().enumerate() {
                let points = ring.iter().map(|point| point.as_slice().first_chunk().copied());
                let short = || locate(Error::new("a position in this polygon lacks a coordinate"));
                polygons.add_ring(points.collect::<Option<_>>().ok_or_else(short)?, at > 0, meter)?;
            }
        }
        let kept = Feature {
            properties: members(&properties, &[PART]),
            members: members(&feature, &["type", "properties"]),
        };
        polygons.add_cell(&properties, feature.text("id").as_deref(), kept, locate, meter)
    };
    if top.get("geometry").is_some() && top.get("features").is_none() {
        add(document.root())?;
    } else {
        document.each_item(top.field("features")?, "the features", add)?;
        polygons.shapes.members = members(top, &["type", "features"]);
    }
    polygons.into_map(name, meter)
}

fn parsed(geometry: &str) -> Result<Vec<PolygonType>> {
    let parsed: Option<Geometry> = serde_json::from_str(geometry).map_err(|error| {
        let cause = error.to_string();
        Error::new(format!("this is no GeoJSON geometry: {}", cause.split(" at line").next().unwrap_or("")))
    })?;
    let mut waiting = Vec::from_iter(parsed);
    let mut polygons = Vec::new();
    let mut other = None;
    while let Some(Geometry { value, .. }) = waiting.pop() {
        match value {
            GeometryValue::Polygon { coordinates } => polygons.push(coordinates),
            GeometryValue::MultiPolygon { coordinates } => polygons.extend(coordinates),
            GeometryValue::GeometryCollection { geometries } => waiting.extend(geometries),
            _ => other = Some(value.type_name()),
        }
    }
    // Clipping leaves stray lines and points beside the polygons of a collection.
    match other {
        Some(kind) if polygons.is_empty() => Err(no_polygon(kind)),
        _ => Ok(polygons),
    }
}

/// The members of `object` but those that are `left_out`. Python's `NaN` becomes `null`.
fn members(object: &Object<'_>, left_out: &[&str]) -> String {
    let mut members = String::new();
    for (name, value) in object.fields.iter().filter(|(name, _)| !left_out.contains(&&**name)) {
        let is_no_number = value.starts_with('[') && !object.document.written(value).starts_with('[');
        push_member(&mut members, name, if is_no_number { "null" } else { value });
    }
    members
}

/// The map's features, each with its part. That is a number, unless the parts have other names.
pub(super) fn write(
    shapes: &Shapes,
    assignment: &[usize],
    names: &PartNames<'_>,
    meter: &mut Meter,
) -> Result<Vec<u8>> {
    let are_numbers = names.are_numbers();
    let mut file = format!("{{\"type\":\"FeatureCollection\",{}\"features\":[", shapes.members);
    for (cell, (Feature { properties, members }, &part)) in shapes.features.iter().zip(assignment).enumerate()
    {
        let before = file.len();
        let part = if are_numbers { names.get(part) } else { json_string(&names.get(part)) };
        file += if cell == 0 { "\n" } else { ",\n" };
        file += &format!("{{\"type\":\"Feature\",\"properties\":{{{properties}\"{PART}\":{part}}},");
        match members.strip_suffix(',') {
            Some(members) => file += members,
            None => file += &format!("\"geometry\":{}", geometry(shapes, cell)),
        }
        file += "}";
        // A string that grows is for a moment there twice.
        meter.step(2 * (file.len() - before))?;
    }
    Ok((file + "\n]}\n").into_bytes())
}

fn geometry(shapes: &Shapes, cell: usize) -> Geometry {
    let mut polygons: Vec<PolygonType> = Vec::new();
    for ring in shapes.rings(cell) {
        let closed = ring.points.iter().chain(ring.points.first()).map(|&point| point.into()).collect();
        match polygons.last_mut() {
            Some(polygon) if ring.is_hole => polygon.push(closed),
            _ => polygons.push(vec![closed]),
        }
    }
    Geometry::new(match <[PolygonType; 1]>::try_from(polygons) {
        Ok([coordinates]) => GeometryValue::Polygon { coordinates },
        Err(coordinates) => GeometryValue::MultiPolygon { coordinates },
    })
}
