//! Numbers with decimal places, held exactly.

use std::fmt;
use std::str::FromStr;

use deosil_base::wording::{grouped, quoted};
use deosil_base::{Error, Result};
use serde::{Serialize, Serializer};

const MAX_PLACES: i64 = 18;
/// As many as always fit 64 bits.
const MAX_DIGITS: i64 = 19;

/// A number of 0 or more, such as `30.05`. It is read from that form or from `3.005e1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    units: u64,
    places: u8,
}

impl Decimal {
    /// So many `units` of the last of so many `places`.
    pub(crate) fn new(mut units: u64, mut places: u8) -> Self {
        while places > 0 && units.is_multiple_of(10) {
            units /= 10;
            places -= 1;
        }
        Self { units, places }
    }

    /// The number in `text`, and whether all of its digits fit. One that is too large becomes the largest.
    pub(crate) fn read(text: &str) -> Option<(Self, bool)> {
        let text = text.trim();
        if let Ok(whole) = text.parse::<u64>() {
            return Some((whole.into(), true));
        }
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let number = number.strip_prefix(['+', '-']).unwrap_or(number);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let written = format!("{whole}{fraction}");
        if written.is_empty() || !written.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let zeros = written.len() - written.trim_end_matches('0').len();
        let places = fraction.len() as i64 - zeros as i64 - i64::from(exponent.parse::<i32>().ok()?);
        let digits = written.trim_matches('0');
        if digits.is_empty() {
            return Some((Self::default(), true));
        }
        if text.starts_with('-') {
            return None;
        }
        let length = digits.len() as i64;
        if length - places > MAX_DIGITS {
            return Some((u64::MAX.into(), false));
        }
        let dropped = (length - MAX_DIGITS).max(places - MAX_PLACES).max(0);
        let units: u64 = digits[..(length - dropped).max(0) as usize].parse().unwrap_or(0);
        let number = match u8::try_from(places - dropped) {
            Ok(places) => Self::new(units, places),
            Err(_) => (units * 10u64.pow(places.unsigned_abs() as u32)).into(),
        };
        Some((number, dropped == 0))
    }

    pub(crate) fn places(self) -> u8 {
        self.places
    }

    /// In units of the last of so many `places`, rounded to the nearest.
    pub(crate) fn units_at(self, places: u8) -> u128 {
        let power = 10u128.pow(places.abs_diff(self.places).into());
        let units = u128::from(self.units);
        if places >= self.places { units * power } else { (units + power / 2) / power }
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.units as f64 / 10u64.pow(self.places.into()) as f64
    }

    /// With commas between its thousands.
    pub fn grouped(self) -> String {
        match self.to_string().split_once('.') {
            Some((whole, fraction)) => format!("{}.{fraction}", grouped(whole)),
            None => grouped(self.units),
        }
    }
}

/// So many `units` of the last of so many `places`, in digits.
pub(crate) fn spelled(units: u128, places: u8) -> String {
    let digits = format!("{units:0>width$}", width = usize::from(places) + 1);
    let (whole, fraction) = digits.split_at(digits.len() - usize::from(places));
    match fraction.trim_end_matches('0') {
        "" => whole.to_owned(),
        fraction => format!("{whole}.{fraction}"),
    }
}

impl From<u64> for Decimal {
    fn from(units: u64) -> Self {
        Self { units, places: 0 }
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::read(text) {
            Some((number, true)) => Ok(number),
            Some(_) => Err(Error::limit(format!("{} has too many digits", quoted(text)))),
            None => Err(Error::new(format!("{} is no number of 0 or more", quoted(text)))),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&spelled(self.units.into(), self.places))
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.places {
            0 => serializer.serialize_u64(self.units),
            _ => serializer.serialize_f64(self.to_f64()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_keeps_its_digits() {
        let read = |text| Decimal::read(text).map(|(number, is_exact)| (number.to_string(), is_exact));
        for (text, plain) in [
            ("30.10", "30.1"),
            (".5", "0.5"),
            ("1.25e3", "1250"),
            ("12E-4", "0.0012"),
            ("-0.0", "0"),
            ("+7.", "7"),
        ] {
            assert_eq!(read(text), Some((plain.to_owned(), true)));
        }
        assert_eq!(read("1e-300"), Some(("0".to_owned(), false)));
        assert_eq!(read("1e300"), Some((u64::MAX.to_string(), false)));
        assert_eq!(read("12.3456789012345678999"), Some(("12.34567890123456789".to_owned(), false)));
        for text in ["", ".", "-1", "1,5", "NaN", "1e", "1.2.3"] {
            assert_eq!(read(text), None, "{text}");
        }
        assert_eq!(Decimal::new(123_456_780, 3).grouped(), "123,456.78");
    }
}
