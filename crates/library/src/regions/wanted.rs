//! The parts that a request wants.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};
use deosil_regions::{Assignment, Decimal, Map, Request, Tolerance};

use crate::input::Input;
use crate::job::Job;

/// A part in the search, the check and the report.
const BYTES_A_PART: usize = 280;
/// A pin in the request, its sorted copy and the search.
const BYTES_A_PIN: usize = 40;

/// How large the parts are to be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Sizes {
    /// As they are in the division that is checked. With a tolerance, they are to be equal. A plan to mend gets as many
    /// equal parts as it has.
    #[default]
    Unstated,
    /// So many parts of equal size or weight.
    Equal(usize),
    /// The size or weight of each part.
    Each(Vec<u64>),
    /// The same, with decimals.
    Decimals(Vec<Decimal>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Solve,
    Check,
}

/// What a division must meet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Wanted {
    /// How large the parts are to be.
    pub sizes: Sizes,
    /// How far a part may lie from its ideal, either way. It parses from text such as `0.5%`.
    pub tolerance: Option<Tolerance>,
    /// Cells to keep in a part: `X,Y=PART` on a grid or `NAME=PART` on a graph. X, Y and PART count from 0, but
    /// the parts of a plan to mend go by their names.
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
            Sizes::Decimals(sizes) => Some(sizes.len()),
        }
    }

    /// Whether it says anything about sizes.
    pub(super) fn is_sized(&self) -> bool {
        self.count().is_some() || self.tolerance.is_some()
    }

    /// Where the number of parts is not stated, there are as many as the `labels` of the division at hand.
    pub(super) fn request(
        &self,
        map: &Map,
        labels: &[String],
        purpose: Purpose,
        job: &Job<'_>,
    ) -> Result<Request> {
        let found = labels.len().max(1);
        let mut request = match &self.sizes {
            Sizes::Each(sizes) => Request::sizes(sizes.clone()),
            Sizes::Decimals(sizes) => Request::decimal_sizes(sizes.clone()),
            Sizes::Equal(parts) => Request::equal(*parts),
            Sizes::Unstated if self.is_sized() || purpose == Purpose::Solve => Request::equal(found),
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
            let (cell, part) = parse_pin(pin, if purpose == Purpose::Solve { labels } else { &[] })?;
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

/// The cell's name, and the part. That goes by one of the `labels`, if there are any.
fn parse_pin<'a>(pin: &'a str, labels: &[String]) -> Result<(&'a str, usize)> {
    if let Some((cell, part)) = pin.rsplit_once('=') {
        if let Some(first) = labels.first() {
            let unknown = || {
                Error::new(format!("the plan has no part {}", quoted(part)))
                    .with_help(format!("its first is called {}", quoted(first)))
            };
            return Ok((cell, labels.iter().position(|label| label == part.trim()).ok_or_else(unknown)?));
        }
        if let Ok(part) = part.trim().parse() {
            return Ok((cell, part));
        }
    }
    Err(Error::new(format!(
        "the pin {} is not a cell, `=` and a part's number, such as 3,0=1 or Leeds=1",
        quoted(pin)
    )))
}
