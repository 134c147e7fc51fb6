//! What a division must be like.

use std::str::FromStr;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};

use super::{Bounds, MAX_CELLS, Map};

const BILLION: u128 = 1_000_000_000;

/// How far a part's weight may lie from its ideal, either way, bounds included. It is read from `0.5%` or
/// `0.005`, and held exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tolerance {
    billionths: u128,
}

impl FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let percentage = text.trim().strip_suffix('%');
        let number = percentage.unwrap_or(text).trim();
        let places = if percentage.is_some() { 7 } else { 9 };
        let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
        let is_plain = number.bytes().any(|byte| byte.is_ascii_digit()) && !number.starts_with('+');
        match format!("{whole}{decimals:0<places$}").parse::<u64>().map(u128::from) {
            Ok(billionths) if is_plain && percentage.is_none() && billionths >= BILLION => Err(Error::new(
                format!("the tolerance {} is ambiguous: write {number}% for a percentage", quoted(text)),
            )),
            Ok(billionths) if is_plain && decimals.len() <= places => Ok(Self { billionths }),
            _ => Err(Error::new(format!("{} is no tolerance such as 0.5% or 0.005", quoted(text)))),
        }
    }
}

/// The parts that are wanted. Each must be connected, and hold at least one cell.
#[derive(Clone, Debug)]
pub struct Request {
    sizes: Sizes,
    tolerance: Option<Tolerance>,
    /// Cells, and the parts that they must be in.
    pub(crate) pins: Vec<(usize, usize)>,
    pub(crate) is_compact: bool,
}

#[derive(Clone, Debug)]
enum Sizes {
    Given(Vec<u64>),
    Equal(usize),
    Any(usize),
}

impl Request {
    /// Part `i` weighs `sizes[i]`.
    pub fn sizes(sizes: Vec<u64>) -> Self {
        Self::new(Sizes::Given(sizes))
    }

    /// Parts of equal weight. Without a tolerance, they may differ by 1 if the map's weight does not divide.
    pub fn equal(parts: usize) -> Self {
        Self::new(Sizes::Equal(parts))
    }

    /// Parts of any weight.
    pub fn any(parts: usize) -> Self {
        Self::new(Sizes::Any(parts))
    }

    fn new(sizes: Sizes) -> Self {
        Self { sizes, tolerance: None, pins: Vec::new(), is_compact: false }
    }

    /// Lets each part's weight stray from its ideal.
    #[must_use]
    pub fn with_tolerance(mut self, tolerance: Tolerance) -> Self {
        self.tolerance = Some(tolerance);
        self
    }

    /// Requires `cell` to be in `part`.
    #[must_use]
    pub fn with_pin(mut self, cell: usize, part: usize) -> Self {
        self.pins.push((cell, part));
        self
    }

    /// Asks for the least cut.
    #[must_use]
    pub fn compact(mut self) -> Self {
        self.is_compact = true;
        self
    }

    /// The number of parts.
    pub fn parts(&self) -> usize {
        match &self.sizes {
            Sizes::Given(sizes) => sizes.len(),
            &Sizes::Equal(parts) | &Sizes::Any(parts) => parts,
        }
    }

    /// The weight that `part` would ideally have, on a map that weighs `total`.
    pub(crate) fn ideal(&self, part: usize, total: u64) -> f64 {
        match &self.sizes {
            Sizes::Given(sizes) => sizes[part] as f64,
            _ => total as f64 / self.parts() as f64,
        }
    }

    /// The weights that each part may have, if the request makes sense on `map`.
    pub(crate) fn bounds(&self, map: &Map) -> Result<Vec<Bounds>> {
        self.validate(map)?;
        let total = map.weight();
        let around = |weight: u64, parts: usize| {
            let weight = u128::from(weight);
            let parts = parts as u128;
            let (least, most) = match self.tolerance {
                Some(Tolerance { billionths }) => (
                    (weight * BILLION.saturating_sub(billionths)).div_ceil(parts * BILLION),
                    weight * (BILLION + billionths) / (parts * BILLION),
                ),
                None => (weight / parts, weight.div_ceil(parts)),
            };
            Bounds { least: least as u64, most: most.min(total.into()) as u64 }
        };
        Ok(match &self.sizes {
            Sizes::Given(sizes) => sizes.iter().map(|&size| around(size, 1)).collect(),
            &Sizes::Equal(parts) => vec![around(total, parts); parts],
            &Sizes::Any(parts) => vec![Bounds { least: 0, most: total }; parts],
        })
    }

    pub(crate) fn validate(&self, map: &Map) -> Result<()> {
        if let Sizes::Given(sizes) = &self.sizes {
            let sum: u128 = sizes.iter().map(|&size| u128::from(size)).sum();
            if sum != map.weight().into() {
                let whole = if map.graph.has_weights() {
                    format!("weighs {}", map.weight())
                } else {
                    format!("has {} cells", map.cells())
                };
                return Err(Error::new(format!("the sizes add up to {sum}, but the map {whole}")));
            }
            if sizes.contains(&0) && !map.graph.has_weights() {
                return Err(Error::new("a part cannot have size 0"));
            }
        } else if !(1..=MAX_CELLS).contains(&self.parts()) {
            let message = format!("the parts must number from 1 to the limit of {MAX_CELLS}");
            return Err(if self.parts() == 0 { Error::new(message) } else { Error::limit(message) });
        }
        let mut pins = self.pins.clone();
        pins.sort_unstable();
        for (at, &(cell, part)) in pins.iter().enumerate() {
            if cell >= map.cells() {
                return Err(Error::new(format!(
                    "cell {cell} is pinned, but the map has {} cells",
                    map.cells()
                )));
            }
            let pinned = || format!("{} is pinned to part {part}", map.mention(cell as u32));
            if part >= self.parts() {
                let parts = counted(self.parts(), "part");
                return Err(Error::new(format!("{}, but there are {parts}, counted from 0", pinned())));
            }
            if let Some((_, other)) = pins.get(at + 1).filter(|next| next.0 == cell && next.1 != part) {
                return Err(Error::new(format!("{} and to part {other}", pinned())));
            }
        }
        Ok(())
    }
}
