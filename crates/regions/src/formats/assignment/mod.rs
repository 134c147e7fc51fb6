//! Someone's division, or their pins: JSON, a CSV table, METIS's list of parts, or a lettered map.

mod columns;
mod finder;
mod forms;
mod labels;
mod table;

use deosil_base::{Allowance, Result, Source};
pub(super) use finder::Finder;
use forms::Purpose;
pub(super) use labels::without_zero_fraction;

use crate::model::Map;

/// The parts that a file gives to cells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// The part of each cell, where the file has one.
    pub parts: Vec<Option<usize>>,
    /// What the file calls each part.
    pub labels: Vec<String>,
    /// Remarks on what was skipped or guessed.
    pub notes: Vec<String>,
}

impl Assignment {
    /// Reads a division of `map`, where `expected` may say how many parts there should be.
    ///
    /// Labels count from `0` or from `a` if they can. Otherwise the parts are the labels that occur, in rising order.
    ///
    /// # Errors
    ///
    /// If the file is empty or in none of the forms, does not have the shape of `map`, names a cell that there is
    /// not, or lists one twice.
    pub fn read(map: &Map, source: &Source, expected: Option<usize>) -> Result<Self> {
        Self::read_within(map, source, expected, &Allowance::default())
    }

    /// As [`Assignment::read`], within limits.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn read_within(
        map: &Map,
        source: &Source,
        expected: Option<usize>,
        allowance: &Allowance,
    ) -> Result<Self> {
        forms::read(map, source, Purpose::Division, allowance)?.into_division(expected)
    }

    /// Reads pins to so many `parts`. If they are for a division at hand, `known` has its labels, and is otherwise empty.
    ///
    /// A label is one of those, or a part's number or letter. Other names stand for the first parts, in rising order.
    ///
    /// # Errors
    ///
    /// As for [`Assignment::read_within`], and if a label is that of no part.
    pub fn read_pins(
        map: &Map,
        source: &Source,
        parts: usize,
        known: &[String],
        allowance: &Allowance,
    ) -> Result<Self> {
        forms::read(map, source, Purpose::Pins, allowance)?.into_pins(parts, known)
    }

    /// The same without the parts that have no cell, such as `1` where the labels are `0` and `2`.
    #[must_use]
    pub fn without_empty_parts(mut self) -> Self {
        let mut numbers = vec![None; self.labels.len()];
        for &part in self.parts.iter().flatten() {
            numbers[part] = Some(0);
        }
        let mut kept = Vec::new();
        for (number, label) in numbers.iter_mut().zip(self.labels).filter(|(number, _)| number.is_some()) {
            *number = Some(kept.len());
            kept.push(label);
        }
        for part in &mut self.parts {
            *part = part.and_then(|part| numbers[part]);
        }
        Self { labels: kept, ..self }
    }

    /// The part of every cell, or else a sentence that names one without.
    ///
    /// # Errors
    ///
    /// That sentence, if some cell is in no part.
    pub fn complete(&self, map: &Map) -> Result<Vec<usize>, String> {
        let part = |(cell, part): (u32, &Option<usize>)| {
            part.ok_or_else(|| format!("{} is in no part", map.mention(cell)))
        };
        (0..).zip(&self.parts).map(part).collect()
    }
}
