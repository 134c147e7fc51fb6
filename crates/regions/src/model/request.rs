//! What a division must be like.

use std::fmt;
use std::str::FromStr;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};
use num_bigint::BigUint;

use super::decimal::spelled;
use super::{Bounds, Decimal, MAX_CELLS, Map, Problem};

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

impl Tolerance {
    /// As a fraction of the ideal.
    pub fn share(self) -> f64 {
        self.billionths as f64 / BILLION as f64
    }
}

/// As a percentage.
impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", spelled(self.billionths, 7))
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
    /// The part that each cell should stay in, where it has one.
    pub(crate) plan: Option<Vec<Option<usize>>>,
}

#[derive(Clone, Debug)]
enum Sizes {
    Given(Vec<Decimal>),
    Equal(usize),
    Any(usize),
}

impl Request {
    /// Part `i` weighs `sizes[i]`. If the map has several weights, it has the same share of each.
    pub fn sizes(sizes: Vec<u64>) -> Self {
        Self::decimal_sizes(sizes.into_iter().map(Decimal::from).collect())
    }

    /// As [`Request::sizes`], with decimals.
    pub fn decimal_sizes(sizes: Vec<Decimal>) -> Self {
        Self::new(Sizes::Given(sizes))
    }

    /// Parts of equal weight. Without a tolerance, whole weights may differ by 1 if the map's does not divide.
    pub fn equal(parts: usize) -> Self {
        Self::new(Sizes::Equal(parts))
    }

    /// Parts of any weight.
    pub fn any(parts: usize) -> Self {
        Self::new(Sizes::Any(parts))
    }

    fn new(sizes: Sizes) -> Self {
        Self { sizes, tolerance: None, pins: Vec::new(), is_compact: false, plan: None }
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

    /// Asks for the division in which the fewest cells have another part than in `plan`. A cell that has none there
    /// counts as moved.
    #[must_use]
    pub fn near(mut self, plan: Vec<Option<usize>>) -> Self {
        self.plan = Some(plan);
        self
    }

    /// The number of parts.
    pub fn parts(&self) -> usize {
        match &self.sizes {
            Sizes::Given(sizes) => sizes.len(),
            &Sizes::Equal(parts) | &Sizes::Any(parts) => parts,
        }
    }

    /// The weight that each part would ideally have on one `scale`.
    pub(crate) fn ideals(&self, map: &Map, scale: usize) -> impl Fn(usize) -> f64 {
        let total = map.graph.total_on(scale) as f64;
        let (places, sum) = self.sum_of_sizes(map);
        move |part| match &self.sizes {
            Sizes::Given(sizes) if sum > 0 => sizes[part].units_at(places) as f64 * (total / sum as f64),
            _ => total / self.parts() as f64,
        }
    }

    /// The decimal places that the sizes and the map need, and what the sizes add up to in units of the last.
    fn sum_of_sizes(&self, map: &Map) -> (u8, u128) {
        let Sizes::Given(sizes) = &self.sizes else { return (map.places(0), 0) };
        let places = sizes.iter().map(|size| size.places()).fold(map.places(0), u8::max);
        (places, sizes.iter().map(|size| size.units_at(places)).fold(0, u128::saturating_add))
    }

    /// What the searches see, if the request makes sense on `map`.
    pub(crate) fn problem<'a>(&self, map: &'a Map) -> Result<Problem<'a>> {
        let mut problem = Problem::new(&map.graph, self.bounds(map)?, &self.pins);
        problem.further_bounds = (1..map.graph.scales()).map(|scale| self.bounds_on(map, scale)).collect();
        Ok(problem)
    }

    /// The weights that each part may have, if the request makes sense on `map`.
    pub(crate) fn bounds(&self, map: &Map) -> Result<Vec<Bounds>> {
        self.validate(map)?;
        Ok(self.bounds_on(map, 0))
    }

    pub(crate) fn bounds_on(&self, map: &Map, scale: usize) -> Vec<Bounds> {
        let total = map.graph.total_on(scale);
        let is_stated = scale == 0 && matches!(self.sizes, Sizes::Given(_));
        let may_round = self.tolerance.is_none() && map.places(scale) == 0 && !is_stated;
        let billionths = self.tolerance.map_or(0, |tolerance| tolerance.billionths);
        // For a part that should have `share` of `whole`.
        let around = |share: u128, whole: u128| {
            let divisor = BigUint::from(whole) * BILLION;
            let times = |factor: u128| BigUint::from(total) * share * factor;
            let narrowed = |quotient: BigUint| u64::try_from(quotient).map_or(total, |own| own.min(total));
            let least = narrowed((times(BILLION.saturating_sub(billionths)) + &divisor - 1u8) / &divisor);
            let most = narrowed(times(BILLION + billionths) / &divisor);
            if may_round { Bounds { least: most, most: least } } else { Bounds { least, most } }
        };
        let (places, sum) = self.sum_of_sizes(map);
        match &self.sizes {
            Sizes::Given(sizes) if sum > 0 => {
                let runs = sizes.chunk_by(|a, b| a == b);
                runs.flat_map(|run| std::iter::repeat_n(around(run[0].units_at(places), sum), run.len()))
                    .collect()
            }
            &Sizes::Any(parts) => vec![Bounds { least: 0, most: total }; parts],
            _ => vec![around(1, self.parts().max(1) as u128); self.parts()],
        }
    }

    pub(crate) fn validate(&self, map: &Map) -> Result<()> {
        if let Sizes::Given(sizes) = &self.sizes {
            let (places, sum) = self.sum_of_sizes(map);
            let total = map.amount(0, map.weight());
            if sum != total.units_at(places) {
                let whole =
                    if map.is_weighed() { format!("weighs {total}") } else { format!("has {total} cells") };
                let sum = spelled(sum, places);
                return Err(Error::new(format!("the sizes add up to {sum}, but the map {whole}")));
            }
            if sizes.contains(&Decimal::default()) && !map.graph.has_weights() {
                return Err(Error::new("a part cannot have size 0"));
            }
        } else if !(1..=MAX_CELLS).contains(&self.parts()) {
            let message = format!("the parts must number from 1 to the limit of {MAX_CELLS}");
            return Err(if self.parts() == 0 { Error::new(message) } else { Error::limit(message) });
        }
        if let Some(plan) = &self.plan {
            if self.is_compact {
                return Err(Error::new(
                    "a division can cut the fewest edges or move the fewest cells, but not both",
                ));
            }
            if plan.len() != map.cells() || plan.iter().flatten().any(|&part| part >= self.parts()) {
                let (cells, parts) = (counted(map.cells(), "cell"), counted(self.parts(), "part"));
                return Err(Error::new(format!("the plan is not one of {cells} in {parts}")));
            }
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
