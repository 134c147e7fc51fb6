//! Maps and divisions in files.

mod assignment;
mod attributes;
mod dbf;
mod edges;
mod export;
mod gal;
mod geojson;
mod grids;
mod json;
mod kind;
mod metis;
mod node_table;
mod numerals;
mod object;
mod picture;
mod polygons;
mod raw_json;
mod rows;
mod shapefile;

pub use assignment::Assignment;
use deosil_base::wording::{memory_size, quoted};
use deosil_base::{Allowance, Error, Result, Source};
pub use export::{Format, letter};
use kind::Kind;
use node_table::NodeTable;
use object::Object;
use raw_json::Document;

pub use self::shapefile::Sidecars;
use crate::geometry::note_on_gaps;
use crate::model::{Grid, Map, Meter};

/// How to read a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fields {
    /// The weight, or several with commas between them. In a METIS graph each is a column of weights, counted from 1,
    /// and the default is the first. Elsewhere each cell weighs 1 by default.
    pub weight: Option<String>,
    /// The name by which tables know a node. The default is its `id`.
    pub id: Option<String>,
    /// A table of attributes whose first column names the node. The weights are then its columns.
    pub nodes: Option<Source>,
    /// The rest of a shapefile.
    pub sidecars: Sidecars,
    /// Whether to call [`Map::join_islands`].
    pub join_islands: bool,
    /// Refuses a grid that could not be divided in about so many bytes.
    pub memory: Option<usize>,
    /// The limits on reading.
    pub allowance: Allowance,
}

/// What a square takes in the map, the search and the answer together.
const BYTES_A_SQUARE: usize = 72;
/// What it takes in the map alone.
const MAP_BYTES_A_SQUARE: usize = 28;
/// Maps up to this size are no more than the program itself.
const FREE_BYTES: usize = 32 << 20;

impl Fields {
    /// The weight, if the map's own file must have it.
    fn own_weight(&self) -> Option<&str> {
        self.weight.as_deref().filter(|_| self.nodes.is_none())
    }

    fn meter(&self, name: &str) -> Meter {
        Meter::new(&self.allowance, format!("reading {name}"))
    }

    fn admit(&self, width: usize, height: usize, meter: &mut Meter) -> Result<()> {
        let area = Grid::area(width, height)?;
        let needed = area.saturating_mul(BYTES_A_SQUARE);
        if let Some(memory) = self.memory
            && needed > memory.saturating_add(FREE_BYTES)
        {
            return Err(Error::limit(format!(
                "a map of {width}x{height} needs {}, beyond the memory limit of {}",
                memory_size(needed as f64),
                memory_size(memory as f64)
            )));
        }
        meter.step(area * MAP_BYTES_A_SQUARE)
    }
}

impl Map {
    /// Reads a text map, a PNG mask, GeoJSON, a shapefile, a networkx or GerryChain graph, a METIS graph, a GAL file or
    /// a table of edges. The content tells which, and where that is not enough, the ending of `name`.
    ///
    /// # Errors
    ///
    /// If the file is malformed, has no land, or lacks one of the `fields`. If the file, the map or its weights are
    /// too large, or it needs more than [`Fields::memory`] or [`Fields::allowance`], the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn read(name: &str, bytes: &[u8], fields: &Fields) -> Result<Self> {
        Self::from_bytes(name, bytes[..bytes.len().min(Source::MAX_BYTES + 1)].to_vec(), fields)
    }

    /// As [`Map::read`], without a copy of the file.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, fields: &Fields) -> Result<Self> {
        let meter = &mut fields.meter(name);
        meter.step(bytes.len())?;
        let table = fields.nodes.as_ref().map(|source| NodeTable::new(source, meter)).transpose()?;
        let mut map = read_any(name, bytes, table.as_ref(), fields, meter)?.usable(name, fields)?;
        if !fields.join_islands {
            let note = note_on_gaps(&map, meter)?;
            map.notes.extend(note);
        }
        for note in &mut map.notes {
            *note = format!("{name}: {note}");
        }
        if let Some(table) = table {
            map = table.apply(map, fields, meter)?;
        }
        if fields.join_islands {
            map.join_islands(&fields.allowance)?;
        }
        Ok(map)
    }

    /// The whole rectangle that `text` describes as `WxH`, or `None` if it has another form.
    ///
    /// # Errors
    ///
    /// If a side is 0, or `fields` names a weight or an id. If it is too large, or needs more than
    /// [`Fields::memory`], the kind is [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn rectangle(text: &str, fields: &Fields) -> Option<Result<Self>> {
        let side = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let (width, height) = text.split_once(['x', 'X', '×'])?;
        let (width, height) = (side(width)?, side(height)?);
        let meter = &mut fields.meter(text);
        Some(
            fields
                .admit(width, height, meter)
                .and_then(|()| Self::metered_grid(width, height, |_, _| true, meter))
                .and_then(|map| map.usable(text, fields)),
        )
    }

    fn usable(self, name: &str, fields: &Fields) -> Result<Self> {
        if self.cells() == 0 {
            return Err(Error::new(format!("{name} has no land to divide"))
                .with_help("land is `#` in text, and dark in a picture"));
        }
        if self.grid.is_some() && fields.nodes.is_some() {
            return Err(Error::new(format!("{name} is a grid, which has no nodes for a table to describe")));
        }
        if self.grid.is_some()
            && let Some(field) = fields.weight.as_ref().or(fields.id.as_ref())
        {
            return Err(Error::new(format!("{name} is a grid, whose cells have no field {}", quoted(field))));
        }
        Ok(self)
    }
}

fn read_any(
    name: &str,
    bytes: Vec<u8>,
    table: Option<&NodeTable<'_>>,
    fields: &Fields,
    meter: &mut Meter,
) -> Result<Map> {
    if bytes.len() <= Source::MAX_BYTES {
        if bytes.starts_with(b"\x89PNG") {
            return grids::read_png(name, &bytes, fields, meter);
        }
        if Sidecars::belong_to(&bytes) {
            return shapefile::read(name, &bytes, fields, meter);
        }
    }
    let source = &kind::text(name, bytes)?;
    let bare = match kind::of(source)? {
        Kind::Grid => return grids::read_text(source, fields, meter),
        Kind::Metis => return metis::read(source, fields, meter),
        Kind::Json => {
            let document = Document::new(source, meter)?;
            let mut top = Object::new(&document);
            top.fill(document.root(), "a graph or GeoJSON", meter)?;
            if geojson::is_geography(&top) {
                return geojson::read(name, &top, fields, meter);
            }
            return json::read(&top, fields, meter);
        }
        Kind::Gal => gal::read(source, meter)?,
        Kind::Edges => edges::read(source, table, meter)?,
    };
    match fields.weight.as_ref().or(fields.id.as_ref()) {
        Some(field) if table.is_none() => {
            Err(Error::new(format!("{name} has only edges, and no field {}", quoted(field)))
                .with_help("give the nodes' attributes in a table, with --nodes"))
        }
        _ => Ok(bare),
    }
}

/// The lines that hold something, without the space around them.
fn filled_lines(source: &Source) -> impl Iterator<Item = &str> {
    source.text().lines().map(str::trim).filter(|line| !line.is_empty())
}
