//! A map as a request names it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use deosil_base::wording::{counted, memory_size};
use deosil_base::{Error, Result, Source};
use deosil_regions::{Fields, Map, Sidecars};

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;

const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// What a division takes, as it is checked and printed.
const ANSWER_BYTES_A_CELL: usize = 24;
/// About what the passes over a map take that no stop can cut short: finding its islands, checking and printing.
const TIME_A_CELL: Duration = Duration::from_nanos(150);
/// They may run so far beyond the time limit.
const OVERRUN: Duration = Duration::from_millis(500);

/// Where a map comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MapOrigin {
    /// A rectangle, as `WxH`, or else a file.
    SizeOrFile(PathBuf),
    /// A text map of `#` and `.`, GeoJSON, a networkx or GerryChain JSON graph, a METIS or GAL graph, a CSV table of
    /// edges, or as a file a PNG mask or a shapefile.
    Read(Input),
    /// A map that is at hand, as from [`Map::graph`].
    Built(Arc<Map>),
}

/// A map, and how to read it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapChoice {
    /// The map.
    pub origin: MapOrigin,
    /// The nodes' attribute that is their weight, or a METIS graph's column of weights. Several, with commas between
    /// them, are balanced at once.
    pub weight: Option<String>,
    /// The nodes' attribute that names them in tables and pins. By default it is `id`.
    pub id: Option<String>,
    /// A CSV table of attributes, whose first column names the node. The weights are then its columns.
    pub nodes: Option<Input>,
    /// Joins each island to the nearest land.
    pub join_islands: bool,
}

impl From<MapOrigin> for MapChoice {
    fn from(origin: MapOrigin) -> Self {
        Self { origin, weight: None, id: None, nodes: None, join_islands: false }
    }
}

impl From<&str> for MapChoice {
    fn from(size_or_file: &str) -> Self {
        PathBuf::from(size_or_file).into()
    }
}

impl From<String> for MapChoice {
    fn from(size_or_file: String) -> Self {
        PathBuf::from(size_or_file).into()
    }
}

impl From<&Path> for MapChoice {
    fn from(size_or_file: &Path) -> Self {
        PathBuf::from(size_or_file).into()
    }
}

impl From<PathBuf> for MapChoice {
    fn from(size_or_file: PathBuf) -> Self {
        MapOrigin::SizeOrFile(size_or_file).into()
    }
}

impl From<Input> for MapChoice {
    fn from(input: Input) -> Self {
        MapOrigin::Read(input).into()
    }
}

impl From<Arc<Map>> for MapChoice {
    fn from(map: Arc<Map>) -> Self {
        MapOrigin::Built(map).into()
    }
}

impl From<Map> for MapChoice {
    fn from(map: Map) -> Self {
        Arc::new(map).into()
    }
}

impl MapChoice {
    /// The map, as the engine takes it.
    ///
    /// # Errors
    ///
    /// `NotFound` or `Io` if the file cannot be read, `Limit` if the map is too large, and `Invalid` for a fault in it
    /// or an attribute that it does not have.
    pub fn load(&self, context: &Context) -> Result<Map> {
        self.read(&Job::new(context)).map(Arc::unwrap_or_clone)
    }

    /// The map, if there is also time and memory for a division of it.
    pub(super) fn map(&self, job: &Job<'_>) -> Result<Arc<Map>> {
        let map = self.read(job)?;
        let work = format!("a map of {}", counted(map.cells(), "cell"));
        job.allowance().hold(&work, map.bytes())?;
        job.allowance().afford(&work, map.cells() * ANSWER_BYTES_A_CELL)?;
        if job.time.is_some_and(|time| TIME_A_CELL * map.cells() as u32 > time.saturating_add(OVERRUN)) {
            let message = format!("{work} takes longer than the time limit");
            return Err(Error::limit(message).with_help("allow more with --time"));
        }
        Ok(map)
    }

    fn read(&self, job: &Job<'_>) -> Result<Arc<Map>> {
        let mut fields = Fields::default();
        fields.weight = self.weight.clone();
        fields.id = self.id.clone();
        fields.nodes = self.nodes.as_ref().map(|table| job.files.read(table)).transpose()?;
        fields.join_islands = self.join_islands;
        fields.memory = Some(job.context.memory());
        fields.allowance = job.allowance();
        let map = match &self.origin {
            MapOrigin::Built(_) if self.weight.is_some() || self.id.is_some() || self.nodes.is_some() => {
                return Err(Error::new("a map that is already built has no attributes to choose from"));
            }
            MapOrigin::Built(map) if self.join_islands => {
                let mut map = Map::clone(map);
                map.join_islands(&fields.allowance).map(|()| map)
            }
            MapOrigin::Built(map) => return Ok(map.clone()),
            MapOrigin::Read(Input::Text(source)) => {
                Map::read(source.name(), source.text().as_bytes(), &fields)
            }
            MapOrigin::Read(Input::File(path)) => read_file(path, fields, job),
            MapOrigin::SizeOrFile(path) => {
                let rectangle = path.to_str().and_then(|text| Map::rectangle(text, &fields));
                rectangle.unwrap_or_else(|| read_file(path, fields, job))
            }
        }?;
        job.note_all(map.notes());
        Ok(Arc::new(map))
    }
}

fn read_file(path: &Path, mut fields: Fields, job: &Job<'_>) -> Result<Map> {
    let file = job.files.read_bytes(path)?;
    let is_picture = file.bytes.starts_with(PNG_SIGNATURE);
    if Sidecars::belong_to(&file.bytes) {
        fields.sidecars.dbf = read_beside(path, "dbf", job)?;
        fields.sidecars.prj = read_beside(path, "prj", job)?;
        fields.sidecars.cpg = read_beside(path, "cpg", job)?;
    }
    let map = Map::from_bytes(&file.name, file.bytes, &fields)?;
    if is_picture {
        let land = counted(map.cells(), "cell");
        job.note(&format!("the picture has {land} of land: its dark pixels, or else its opaque ones"));
    }
    Ok(map)
}

/// The file with the same name and another `ending`, in small letters or in capitals, if there is one.
fn read_beside(path: &Path, ending: &str, job: &Job<'_>) -> Result<Option<Vec<u8>>> {
    let paths = [ending, &ending.to_uppercase()].map(|ending| path.with_extension(ending));
    let Some(path) = paths.iter().find(|path| job.files.exists(path)) else { return Ok(None) };
    let file = job.files.read_bytes(path)?;
    if file.bytes.len() > Source::MAX_BYTES {
        let limit = memory_size(Source::MAX_BYTES as f64);
        return Err(Error::limit(format!("{} is larger than the limit of {limit}", file.name)));
    }
    Ok(Some(file.bytes))
}
