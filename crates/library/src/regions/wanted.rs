//! The parts that a request wants.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};
use deosil_regions::{Assignment, Map, Request, Tolerance};

use crate::input::Input;
use crate::job::Job;

/// A part in the search, the check and the report.
const BYTES_A_PART: usize = 200;
/// A pin in the request, its sorted copy and the search.
const BYTES_A_PIN: usize = 40;

/// How large the parts are to be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Sizes {
    /// As they are in the division that is checked. With a tolerance, they are to be equal. Only a check takes this.
    #[default]
    Unstated,
    /// So many parts of equal size or weight.
    Equal(usize),
    /// The size or weight of each part.
    Each(Vec<u64>),
}

/// What a division must meet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Wanted {
    /// How large the parts are to be.
    pub sizes: Sizes,
    /// How far a part may lie from its ideal, either way. It parses from text such as `0.5%`.
    pub tolerance: Option<Tolerance>,
    /// Cells to keep in a part: `X,Y=PART` on a grid or `NAME=PART` on a graph. X, Y and PART count from 0.
    pub pin: Vec<String>,
    /// A CSV table or a lettered map of more such cells.
    pub pins: Option<Input>,
}

impl From<Sizes> for Wanted {
    fn from(sizes: Sizes) -> Self {
        Self { sizes, ..Self::default() }
    }
}

impl Wanted {
    /// The number of parts, if it is stated.
    pub(super) fn count(&self) -> Option<usize> {
        match &self.sizes {
            Sizes::Unstated => None,
            Sizes::Equal(parts) => Some(*parts),
            Sizes::Each(sizes) => Some(sizes.len()),
        }
    }

    /// Whether it says anything about sizes.
    pub(super) fn is_sized(&self) -> bool {
        self.count().is_some() || self.tolerance.is_some()
    }

    /// Where the number of parts is not stated, there are as many as the `labels` of the division at hand.
    pub(super) fn request(&self, map: &Map, labels: &[String], job: &Job<'_>) -> Result<Request> {
        let found = labels.len().max(1);
        let mut request = match &self.sizes {
            Sizes::Each(sizes) => Request::sizes(sizes.clone()),
            Sizes::Equal(parts) => Request::equal(*parts),
            Sizes::Unstated if self.is_sized() => Request::equal(found),
            Sizes::Unstated => Request::any(found),
        };
        let allowance = job.allowance();
        // More parts than cells are turned down unseen.
        let parts = if request.parts() > map.cells() { 0 } else { request.parts() };
        allowance.hold(&format!("a division into {}", counted(parts, "part")), parts * BYTES_A_PART)?;
        if let Some(tolerance) = self.tolerance {
            request = request.with_tolerance(tolerance);
        }
        for pin in &self.pin {
            let (cell, part) = parse_pin(pin)?;
            request = request.with_pin(map.cell_named(cell)?, part);
        }
        if let Some(table) = &self.pins {
            let pinned =
                Assignment::read_pins(map, &job.files.read(table)?, request.parts(), labels, &allowance)?;
            job.note_all(&pinned.notes);
            let pins = pinned.parts.iter().flatten().count();
            allowance.hold(&format!("keeping {}", counted(pins, "pin")), pins * BYTES_A_PIN)?;
            for (cell, part) in pinned.parts.into_iter().enumerate() {
                if let Some(part) = part {
                    request = request.with_pin(cell, part);
                }
            }
        }
        Ok(request)
    }
}

/// The cell's name, and the part.
fn parse_pin(pin: &str) -> Result<(&str, usize)> {
    if let Some((cell, part)) = pin.rsplit_once('=')
        && let Ok(part) = part.trim().parse()
    {
        return Ok((cell, part));
    }
    Err(Error::new(format!("the pin {} is not a cell, `=` and a part's number, such as 3,0=1", quoted(pin))))
}
