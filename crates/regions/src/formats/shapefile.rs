//! Esri's shapefiles: the shapes in a `.shp`, and the rest in files beside it.

use std::io::Cursor;
use std::path::Path;

use deosil_base::wording::counted;
use deosil_base::{Error, Result};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::Fields;
use super::dbf::{Table, at_record};
use super::polygons::{Polygons, json_string, no_polygon, push_member};
use crate::model::{Feature, Map, Meter, Point, extent, sides, signed_area};

const SIGNATURE: &[u8] = b"\0\0\x27\x0a";
const HEADER_BYTES: usize = 100;

/// The files that lie beside a `.shp`, and have its name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sidecars {
    /// The table of attributes.
    pub dbf: Option<Vec<u8>>,
    /// The coordinate system.
    pub prj: Option<Vec<u8>>,
    /// The table's encoding.
    pub cpg: Option<Vec<u8>>,
}

impl Sidecars {
    /// Whether a map's file is a `.shp`.
    pub fn belong_to(bytes: &[u8]) -> bool {
        bytes.starts_with(SIGNATURE)
    }
}

pub(super) fn read(name: &str, bytes: &[u8], fields: &Fields, meter: &mut Meter) -> Result<Map> {
    let Sidecars { dbf, prj, cpg } = &fields.sidecars;
    let table_name = Path::new(name).with_extension("dbf").display().to_string();
    let missing = format!("there is no {table_name} with the polygons' attributes");
    meter.step(dbf.as_ref().map_or(0, Vec::len))?;
    let table = match dbf {
        Some(bytes) => Table::new(table_name.clone(), bytes, cpg.as_deref())?,
        None if fields.own_weight().is_none() && fields.id.is_none() => Table::empty(table_name.clone()),
        None => {
            return Err(
                Error::new(missing).with_help("a shapefile is several files, which must lie together")
            );
        }
    };
    // The crate trusts the length in the header, which counts pairs of bytes.
    let pairs = bytes.get(24..28).and_then(|own| own.try_into().ok()).map_or(0, u32::from_be_bytes);
    if !(HEADER_BYTES / 2..=bytes.len() / 2).contains(&(pairs as usize)) {
        return Err(Error::new(format!("{name} is damaged: it is not as long as its header says")));
    }
    let mut reader = ShapeReader::new(Cursor::new(bytes))
        .map_err(|error| Error::new(format!("{name} is damaged: {error}")))?;
    let mut polygons = Polygons::new(fields);
    let mut count = 0;
    for (number, shape) in reader.iter_shapes().enumerate() {
        let locate = |error| at_record(name, number, &error);
        let shape = shape.map_err(|error| locate(Error::new(format!("the file is damaged: {error}"))))?;
        let row = table.row(number);
        count += 1;
        if row.is_deleted() || (dbf.is_some() && count > table.len()) {
            continue;
        }
        let rings = match &shape {
            Shape::Polygon(polygon) => flat(polygon.rings()),
            Shape::PolygonM(polygon) => flat(polygon.rings()),
            Shape::PolygonZ(polygon) => flat(polygon.rings()),
            Shape::NullShape => Vec::new(),
            other => return Err(locate(no_polygon(&other.shapetype().to_string()))),
        };
        for (ring, is_hole) in holes_after_outlines(rings, meter)? {
            polygons.add_ring(ring, is_hole, meter)?;
        }
        let feature = Feature { properties: row.properties(), members: String::new() };
        polygons.add_cell(&row, None, feature, locate, meter)?;
    }
    if dbf.is_some() && count != table.len() {
        let (shapes, rows) = (counted(count, "shape"), counted(table.len(), "row"));
        return Err(Error::new(format!("{name} has {shapes}, but {table_name} has {rows}")));
    }
    if let Some(system) = prj {
        let system = String::from_utf8_lossy(system);
        let system = system.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        polygons.shapes.is_projected = system.contains("PROJCS[") || system.contains("PROJCRS[");
        let is_default = !polygons.shapes.is_projected && system.contains("WGS_1984");
        // GeoJSON's first standard had this member, and GDAL, which QGIS and geopandas use, still honours it.
        if !is_default && system.ends_with(']') {
            let crs = format!("{{\"type\":\"name\",\"properties\":{{\"name\":{}}}}}", json_string(system));
            push_member(&mut polygons.shapes.members, "crs", &crs);
        }
    }
    let mut map = polygons.into_map(name, meter)?;
    map.notes.extend(dbf.is_none().then_some(missing));
    map.notes.extend(table.note());
    Ok(map)
}

fn flat<P: HasXY>(rings: &[PolygonRing<P>]) -> Vec<Vec<Point>> {
    rings.iter().map(|ring| ring.points().iter().map(|point| [point.x(), point.y()]).collect()).collect()
}

/// Outlines run clockwise, and holes the other way, in any order. A hole belongs to the smallest outline around it. One
/// that has none was only written the wrong way round.
fn holes_after_outlines(rings: Vec<Vec<Point>>, meter: &mut Meter) -> Result<Vec<(Vec<Point>, bool)>> {
    let areas: Vec<f64> = rings.iter().map(|ring| signed_area(ring)).collect();
    let extents: Vec<_> = rings.iter().map(|ring| extent(ring.iter().copied())).collect();
    let mut outlines: Vec<usize> = (0..rings.len()).filter(|&ring| areas[ring] < 0.0).collect();
    outlines.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
    let mut owners: Vec<usize> = (0..rings.len()).collect();
    for hole in (0..rings.len()).filter(|&ring| areas[ring] > 0.0) {
        // A hole may touch its outline at a corner, but not along a side.
        let inner = [0, 1].map(|axis| rings[hole][0][axis].midpoint(rings[hole][1][axis]));
        let mut around = Vec::new();
        for &outline in &outlines {
            meter.step(0)?;
            let [[low, high], [own_low, own_high]] = [extents[outline], extents[hole]];
            if (0..2).all(|axis| low[axis] <= own_low[axis] && own_high[axis] <= high[axis]) {
                around.push(outline);
            }
        }
        let is_around = |&&outline: &&usize| around.len() == 1 || encloses(&rings[outline], inner);
        owners[hole] = around.iter().find(is_around).copied().unwrap_or(hole);
    }
    let mut sorted: Vec<_> = rings.into_iter().enumerate().collect();
    sorted.sort_by_key(|&(ring, _)| (owners[ring], owners[ring] != ring));
    Ok(sorted.into_iter().map(|(ring, points)| (points, owners[ring] != ring)).collect())
}

fn encloses(ring: &[Point], [x, y]: Point) -> bool {
    let crosses = |[a, b]: &[Point; 2]| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    sides(ring).filter(crosses).count() % 2 == 1
}
