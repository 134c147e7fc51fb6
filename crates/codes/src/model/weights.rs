//! How likely each secret is, in whole units, so that totals are exact.

use deosil_base::wording::{decimal, grouped};
use deosil_base::{Error, Result};

use super::{Code, Game, Total};

/// The most that all units may add up to. A total then fits both a search's numbers and those of JSON.
const MOST_UNITS: f64 = 1e13;
/// A greater power of ten is not exact in floating point.
const MOST_DECIMALS: u32 = 22;

#[derive(Clone, Debug)]
pub(crate) struct Weights {
    /// For each code, and 0 for one that is no secret.
    pub(super) units: Vec<Total>,
    /// A unit is one in so many decimal places.
    pub(super) decimals: u32,
}

impl Weights {
    /// The decimal places of whole numbers.
    pub(super) const WHOLE: u32 = 0;
}

/// Weights as they were written, in the coarsest decimal unit that holds them all.
pub(super) struct Scaled {
    pub(super) units: Vec<Total>,
    pub(super) decimals: u32,
    pub(super) is_rounded: bool,
}

pub(super) fn scaled(weights: &[f64]) -> Result<Scaled> {
    let sum: f64 = weights.iter().sum();
    if sum > MOST_UNITS {
        let most = grouped(MOST_UNITS as u64);
        return Err(Error::limit(format!("the weights add up to more than the limit of {most}")));
    }
    let scale = |decimals: u32| 10u128.pow(decimals) as f64;
    let is_exact = |decimals: u32| {
        let scale = scale(decimals);
        weights.iter().all(|&weight| (weight * scale).round() / scale == weight)
    };
    let mut decimals = 0;
    while !is_exact(decimals) && decimals < MOST_DECIMALS && sum * scale(decimals + 1) <= MOST_UNITS {
        decimals += 1;
    }
    let units: Vec<Total> =
        weights.iter().map(|weight| (weight * scale(decimals)).round() as Total).collect();
    if units.iter().all(|&unit| unit == 0) {
        return Err(Error::new("every weight is 0"));
    }
    Ok(Scaled { units, decimals, is_rounded: !is_exact(decimals) })
}

impl Game {
    /// `None` if all secrets are equally likely. Otherwise weights, weighted totals and their bounds are whole numbers
    /// of a unit with so many decimal places: with 2, a total of 150 stands for 1.5.
    pub fn weight_decimals(&self) -> Option<u32> {
        self.weights.as_ref().map(|weights| weights.decimals)
    }

    /// The weights of all secrets together, in [units](Game::weight_decimals). Without weights, each counts 1.
    pub fn total_weight(&self) -> u64 {
        self.weight_of(&self.secrets)
    }

    /// A number of those units, as people read it.
    pub(crate) fn total_text(&self, units: Total) -> String {
        decimal(units, self.weight_decimals().unwrap_or(0))
    }

    pub(crate) fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    #[inline]
    pub(crate) fn weight(&self, secret: Code) -> Total {
        self.weights.as_ref().map_or(1, |weights| weights.units[secret as usize])
    }

    pub(crate) fn weight_of(&self, secrets: &[Code]) -> Total {
        secrets.iter().map(|&secret| self.weight(secret)).sum()
    }

    /// Sorts codes that are in rising order by falling weight.
    pub(crate) fn likeliest_first(&self, codes: &mut [Code]) {
        if self.is_weighted() {
            codes.sort_by_key(|&code| std::cmp::Reverse(self.weight(code)));
        }
    }

    /// The first of the heaviest. There is at least one.
    pub(crate) fn likeliest(&self, codes: &[Code]) -> Code {
        codes.iter().copied().min_by_key(|&code| std::cmp::Reverse(self.weight(code))).unwrap_or_default()
    }
}
