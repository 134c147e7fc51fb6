//! Maps and divisions in files.

mod assignment;
mod export;
mod grids;
mod json;
mod metis;
mod picture;

pub use assignment::Assignment;
use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};
pub use export::{Format, letter};

use crate::Map;

/// Which attributes of a graph's nodes to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fields {
    /// The weight. In a METIS graph it is a column of weights, counted from 1, and the default is the first.
    /// Elsewhere each cell weighs 1 by default.
    pub weight: Option<String>,
    /// The name by which tables know a node. The default is its `id`.
    pub id: Option<String>,
}

impl Map {
    /// Reads a text map, a PNG mask, a networkx or GerryChain graph, or a METIS graph. The content tells which.
    pub fn read(name: &str, bytes: &[u8], fields: &Fields) -> Result<Self> {
        let map = if bytes.starts_with(b"\x89PNG") && bytes.len() <= Source::MAX_BYTES {
            grids::read_png(name, bytes)?
        } else {
            let source = Source::decode(name, bytes)?;
            match source.text().trim_start().chars().next() {
                Some('{' | '[') => json::read(&source, fields)?,
                Some('%' | '0'..='9') => metis::read(&source, fields)?,
                _ => grids::read_text(&source)?,
            }
        };
        map.usable(name, fields)
    }

    /// The whole rectangle that `text` describes as `WxH`, or `None` if it has another form.
    pub fn rectangle(text: &str, fields: &Fields) -> Option<Result<Self>> {
        let side = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let (width, height) = text.split_once(['x', 'X', '×'])?;
        Some(Self::grid(side(width)?, side(height)?, |_, _| true).and_then(|map| map.usable(text, fields)))
    }

    fn usable(self, name: &str, fields: &Fields) -> Result<Self> {
        match fields.weight.as_ref().or(fields.id.as_ref()) {
            _ if self.cells() == 0 => Err(Error::new(format!("{name} has no land to divide"))),
            Some(field) if self.grid.is_some() => {
                Err(Error::new(format!("{name} is a grid, whose cells have no field {}", quoted(field))))
            }
            _ => Ok(self),
        }
    }
}

/// The lines that hold something, without the space around them.
fn filled_lines(source: &Source) -> impl Iterator<Item = &str> {
    source.text().lines().map(str::trim).filter(|line| !line.is_empty())
}
