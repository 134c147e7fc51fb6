//! Maps and divisions in files.

mod assignment;
mod export;
mod grids;
mod json;
mod metis;
mod picture;

pub use assignment::Assignment;
use deosil_base::wording::{memory_size, quoted};
use deosil_base::{Error, Result, Source};
pub use export::{Format, letter};

use crate::model::{Grid, Map};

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
}

/// What a square takes in the map, the search and the answer together.
const BYTES_A_SQUARE: usize = 72;
/// Maps up to this size are no more than the program itself.
const FREE_BYTES: usize = 32 << 20;

impl Fields {
    fn admit(&self, width: usize, height: usize) -> Result<()> {
        let needed = Grid::area(width, height)?.saturating_mul(BYTES_A_SQUARE);
        if let Some(memory) = self.memory
            && needed > memory.saturating_add(FREE_BYTES)
        {
            return Err(Error::limit(format!(
                "a map of {width}x{height} needs {}, beyond the memory limit of {}",
                memory_size(needed as f64),
                memory_size(memory as f64)
            )));
        }
        Ok(())
    }
}

impl Map {
    /// Reads a text map, a PNG mask, a networkx or GerryChain graph, or a METIS graph. The content tells which.
    ///
    /// # Errors
    ///
    /// If the file is malformed, has no land, or lacks one of the `fields`. If the file, the map or its weights are
    /// too large, or a grid needs more than [`Fields::memory`], the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn read(name: &str, bytes: &[u8], fields: &Fields) -> Result<Self> {
        let map = if bytes.starts_with(b"\x89PNG") && bytes.len() <= Source::MAX_BYTES {
            grids::read_png(name, bytes, fields)?
        } else {
            let source = Source::decode(name, bytes)
                .map_err(|error| error.with_help("a map is UTF-8 text, or a picture in PNG"))?;
            match source.text().trim_start().chars().next() {
                Some('{' | '[') => json::read(&source, fields)?,
                Some('%' | '0'..='9') => metis::read(&source, fields)?,
                _ => grids::read_text(&source, fields)?,
            }
        };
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
        Some(
            fields
                .admit(width, height)
                .and_then(|()| Self::grid(width, height, |_, _| true))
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
