//! From what a file calls the parts to their numbers.

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Allowance, Error, Result, Source};
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::Assignment;
use crate::formats::export::{LETTERS, letter};
use crate::model::{Map, Meter, NONE, Names};

/// A cell's label here, and its part in the answer.
const BYTES_A_CELL: usize = 20;
/// A label in the lists and tables that number it, besides the copies of its text.
const BYTES_A_LABEL: usize = 200;
const COPIES_OF_A_LABEL: usize = 3;
/// A label in the answer.
const BYTES_A_PART: usize = 56;
/// With more parts, a lettered map has capitals too.
const SMALL_LETTERS: usize = 26;
/// A label of more bytes was not typed, and is not worth comparing.
const LONGEST_TYPED: usize = 200;
const SHOWN_LABELS: usize = 6;
/// What programs write for a missing value. Any of them could also be a name.
const MISSING: [&str; 7] = ["NA", "N/A", "#N/A", "NaN", "None", "null", "-1"];

/// The labels of the cells, while a file is read.
pub(super) struct Labelled<'a> {
    pub(super) map: &'a Map,
    pub(super) source: &'a Source,
    pub(super) meter: Meter,
    pub(super) notes: Vec<String>,
    /// For each cell, one of the `labels` or [`NONE`].
    cells: Vec<u32>,
    labels: Names,
    /// Where each label first stands.
    places: Vec<&'a str>,
}

impl<'a> Labelled<'a> {
    pub(super) fn new(map: &'a Map, source: &'a Source, allowance: &Allowance) -> Result<Self> {
        let mut meter = Meter::new(allowance, format!("reading {}", source.name()));
        meter.step(source.text().len() + map.cells() * BYTES_A_CELL)?;
        let cells = vec![NONE; map.cells()];
        Ok(Self {
            map,
            source,
            meter,
            notes: Vec::new(),
            cells,
            labels: Names::default(),
            places: Vec::new(),
        })
    }

    /// Gives `cell` a label, or none if that is empty. `place` is the stretch of the source that says so.
    pub(super) fn set(&mut self, cell: usize, label: &str, place: &'a str) -> Result<()> {
        self.meter.step(0)?;
        if self.cells[cell] != NONE {
            return Err(self
                .source
                .error(place, format!("{} is listed twice", quoted(&self.map.name(cell)))));
        }
        if label.is_empty() {
            return Ok(());
        }
        let label = without_zero_fraction(label);
        if self.labels.find(label).is_none() {
            self.meter.step(BYTES_A_LABEL + COPIES_OF_A_LABEL * label.len())?;
            self.places.push(place);
        }
        self.cells[cell] = self.labels.add(label) as u32;
        Ok(())
    }

    pub(super) fn into_division(mut self, expected: Option<usize>) -> Result<Assignment> {
        self.note_near_twins()?;
        let is_like_missing = |label: &&str| MISSING.iter().any(|word| word.eq_ignore_ascii_case(label));
        if let Some(label) = self.labels.iter().find(is_like_missing) {
            let label = quoted(label);
            self.notes.push(format!(
                "{label} is taken as the name of a part; a cell with no part has an empty field"
            ));
        }
        let cells = self.cells.len();
        let most = expected.unwrap_or(cells);
        let counting = |number: fn(&str) -> Option<usize>, limit: usize| {
            self.numbered_by(number, most.min(limit)).filter(|parts| expected.is_some() || parts.contains(&0))
        };
        let (parts, name, limit): (_, fn(usize) -> String, _) =
            if let Some(parts) = counting(plain_number, cells) {
                (parts, |part| part.to_string(), cells)
            } else if let Some(parts) = counting(letter_number, LETTERS.len()) {
                (parts, |part| letter(part).to_string(), LETTERS.len())
            } else {
                // The order matters only against sizes, and with too many parts none is measured.
                let is_noted = expected.is_some_and(|expected| self.labels.len() <= expected);
                return Ok(self.in_rising_order(is_noted));
            };
        let count = expected.unwrap_or(parts.iter().max().map_or(0, |last| last + 1)).min(limit);
        self.meter.step(count * BYTES_A_PART)?;
        Ok(self.finish(&parts, (0..count).map(name).collect()))
    }

    pub(super) fn into_pins(mut self, count: usize, known: &[String]) -> Result<Assignment> {
        self.note_near_twins()?;
        self.meter.step(known.len() * BYTES_A_PART)?;
        let known_parts: HashMap<&str, usize> = known.iter().map(String::as_str).zip(0..).collect();
        let by_label = self.numbered_by(|label| known_parts.get(label).copied(), count);
        let by_count = (self.numbered_by(|label| label.parse().ok(), count))
            .or_else(|| self.numbered_by(letter_number, count))
            .or_else(|| self.numbered_by(|label| letter_number(&label.to_ascii_lowercase()), count));
        let renamed = known
            .iter()
            .zip(0..)
            .any(|(label, part)| plain_number(label) != Some(part) && letter_number(label) != Some(part));
        if renamed && by_label.is_none() && by_count.is_some() {
            self.notes.push(format!(
                "the division has other labels, so its parts count from {}",
                quoted(&known[0])
            ));
        }
        if let Some(parts) = by_label.or(by_count) {
            return Ok(self.finish(&parts, Vec::new()));
        }
        // A number or a small letter means one certain part, so it is never given another.
        let is_counted =
            |label: &str| is_number(label) || letter_number(label).is_some_and(|part| part < SMALL_LETTERS);
        if known.is_empty() && !self.labels.iter().any(is_counted) && self.labels.len() <= count {
            return Ok(self.in_rising_order(true));
        }
        Err(self.no_such_part(count, &known_parts))
    }

    /// Points at the first label that fits no part, or else at the first that is of another kind than the rest.
    fn no_such_part(&self, count: usize, known_parts: &HashMap<&str, usize>) -> Error {
        let fits = |label: &str| {
            let by_count = || label.parse().ok().or(letter_number(label));
            known_parts.get(label).copied().or_else(by_count).is_some_and(|part| part < count)
        };
        let are_names =
            known_parts.is_empty() && !self.labels.iter().any(|label| label.len() == 1 || is_number(label));
        let at = if are_names { Some(count) } else { self.labels.iter().position(|label| !fits(label)) };
        let Some(at) = at else {
            return self
                .source
                .error(self.places[0], "the labels name the parts in different ways")
                .with_help("use only numbers from 0, only letters from `a`, or only names");
        };
        let message =
            format!("there is no part {} among {}", quoted(self.labels.get(at)), counted(count, "part"));
        self.source.error(self.places[at], message).with_help("parts count from 0, or from `a`")
    }

    /// The part of each label, if `number` gives each one below `count`.
    fn numbered_by(&self, number: impl Fn(&str) -> Option<usize>, count: usize) -> Option<Vec<usize>> {
        self.labels.iter().map(|label| number(label).filter(|&part| part < count)).collect()
    }

    fn in_rising_order(mut self, is_noted: bool) -> Assignment {
        let mut order: Vec<usize> = (0..self.labels.len()).collect();
        order.sort_by_cached_key(|&at| (self.labels.get(at).parse::<u64>().ok(), self.labels.get(at)));
        let mut parts = vec![0; order.len()];
        for (part, &at) in order.iter().enumerate() {
            parts[at] = part;
        }
        let labels: Vec<String> = order.into_iter().map(|at| self.labels.get(at).to_owned()).collect();
        if is_noted {
            let shown = labels.iter().take(SHOWN_LABELS).enumerate();
            let pairs = shown.map(|(part, label)| format!("{} is part {part}", quoted(label)));
            let more = (labels.len() > SHOWN_LABELS).then(|| "so on".to_owned());
            self.notes.push(format!("the labels are taken in rising order: {}", listed(pairs.chain(more))));
        }
        self.finish(&parts, labels)
    }

    /// Labels that are the same when they are [`bare`] may be meant as one.
    fn note_near_twins(&mut self) -> Result<()> {
        if self.labels.len() > SMALL_LETTERS && self.labels.iter().all(|label| label.len() == 1) {
            return Ok(());
        }
        let mut seen = HashMap::default();
        for label in self.labels.iter() {
            self.meter.step(0)?;
            if let Some(twin) = seen.insert(bare(label), label) {
                let (twin, label) = (quoted(twin), quoted(label));
                self.notes.push(format!(
                    "{twin} and {label} are different labels; spell them alike if they mean one part"
                ));
                break;
            }
        }
        Ok(())
    }

    /// `parts` has the part of each label.
    fn finish(self, parts: &[usize], labels: Vec<String>) -> Assignment {
        let name = self.source.name();
        Assignment {
            parts: self.cells.iter().map(|&label| parts.get(label as usize).copied()).collect(),
            labels,
            notes: self.notes.iter().map(|note| format!("{name}: {note}")).collect(),
        }
    }
}

/// A label without its letter case, accents, punctuation and leading zeros.
fn bare(label: &str) -> String {
    if label.len() > LONGEST_TYPED || !label.contains(char::is_alphanumeric) {
        return label.to_owned();
    }
    let letters = label.nfkd().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).skip_while(|&c| c == '0').collect()
}

/// pandas writes whole numbers as `3.0` in a column that has a gap.
pub(in crate::formats) fn without_zero_fraction(text: &str) -> &str {
    match text.split_once('.') {
        Some((whole, zeros)) if whole.parse::<i64>().is_ok() && zeros.bytes().all(|byte| byte == b'0') => {
            whole
        }
        _ => text,
    }
}

pub(super) fn is_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

/// A number as it is printed, with no sign and no leading zero.
fn plain_number(label: &str) -> Option<usize> {
    label.parse().ok().filter(|_| label == "0" || !label.starts_with(['0', '+']))
}

fn letter_number(label: &str) -> Option<usize> {
    LETTERS.iter().position(|&letter| label.as_bytes() == [letter])
}
