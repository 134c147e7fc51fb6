//! Maps and divisions in files.

mod assignment;
mod export;
mod grids;
mod json;
mod metis;
mod picture;
mod raw_json;

pub use assignment::Assignment;
use deosil_base::wording::{memory_size, quoted};
use deosil_base::{Allowance, Error, Result, Source};
pub use export::{Format, letter};

use crate::model::{Grid, Map, Meter};

/// How to read a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fields {
    /// The weight. In a METIS graph it is a column of weights, counted from 1, and the default is the first.
    /// Elsewhere each cell weighs 1 by default.
    pub weight: Option<String>,
    /// The name by which tables know a node. The default is its `id`.
    pub id: Option<String>,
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
    /// Reads a text map, a PNG mask, a networkx or GerryChain graph, or a METIS graph. The content tells which.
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
        let mut map = if bytes.starts_with(b"\x89PNG") && bytes.len() <= Source::MAX_BYTES {
            grids::read_png(name, &bytes, fields, meter)?
        } else {
            let source = Source::from_bytes(name, bytes)
                .map_err(|error| error.with_help("a map is UTF-8 text, or a picture in PNG"))?;
            match source.text().trim_start().chars().next() {
                Some('{' | '[') => json::read(&source, fields, meter)?,
                Some('%' | '0'..='9') => metis::read(&source, fields, meter)?,
                _ => grids::read_text(&source, fields, meter)?,
            }
        };
        for note in &mut map.notes {
            *note = format!("{name}: {note}");
        }
        map.usable(name, fields)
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
        if self.grid.is_some()
            && let Some(field) = fields.weight.as_ref().or(fields.id.as_ref())
        {
            return Err(Error::new(format!("{name} is a grid, whose cells have no field {}", quoted(field))));
        }
        Ok(self)
    }
}

/// The lines that hold something, without the space around them.
fn filled_lines(source: &Source) -> impl Iterator<Item = &str> {
    source.text().lines().map(str::trim).filter(|line| !line.is_empty())
}
