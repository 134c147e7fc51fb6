//! A map as a request names it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use deosil_base::wording::counted;
use deosil_base::{Error, Result};
use deosil_regions::{Fields, Map};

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
    /// A text map of `#` and `.`, a networkx or GerryChain JSON graph, a METIS graph, or as a file a PNG mask.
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
    /// The nodes' attribute that is their weight, or a METIS graph's column of weights.
    pub weight: Option<String>,
    /// The nodes' attribute that names them in tables and pins. By default it is `id`.
    pub id: Option<String>,
}

impl From<MapOrigin> for MapChoice {
    fn from(origin: MapOrigin) -> Self {
        Self { origin, weight: None, id: None }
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
        fields.memory = Some(job.context.memory());
        fields.allowance = job.allowance();
        let map = match &self.origin {
            MapOrigin::Built(_) if self.weight.is_some() || self.id.is_some() => {
                return Err(Error::new("a map that is already built has no attributes to choose from"));
            }
            MapOrigin::Built(map) => return Ok(map.clone()),
            MapOrigin::Read(Input::Text(source)) => {
                Map::read(source.name(), source.text().as_bytes(), &fields)
            }
            MapOrigin::Read(Input::File(path)) => read_file(path, &fields, job),
            MapOrigin::SizeOrFile(path) => {
                let rectangle = path.to_str().and_then(|text| Map::rectangle(text, &fields));
                rectangle.unwrap_or_else(|| read_file(path, &fields, job))
            }
        }?;
        job.note_all(map.notes());
        Ok(Arc::new(map))
    }
}

fn read_file(path: &Path, fields: &Fields, job: &Job<'_>) -> Result<Map> {
    let file = job.files.read_bytes(path)?;
    let is_picture = file.bytes.starts_with(PNG_SIGNATURE);
    let map = Map::from_bytes(&file.name, file.bytes, fields)?;
    if is_picture {
        let land = counted(map.cells(), "cell");
        job.note(&format!("the picture has {land} of land: its dark pixels, or else its opaque ones"));
    }
    Ok(map)
}
