//! What a file says about each cell: its weights, where it lies, and what people call it.

use std::borrow::Cow;

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Error, Result};

use crate::model::{Decimal, MAX_WEIGHT, MAX_WEIGHTS, Map, Meter, Point, Scale, flattening};

/// The fields that may hold a node's east and north, in any letter case, and whether they are degrees.
const COORDINATES: [(&str, &str, bool); 10] = [
    ("x", "y", false),
    ("c_x", "c_y", false),
    ("easting", "northing", false),
    ("lon", "lat", true),
    ("lng", "lat", true),
    ("long", "lat", true),
    ("longitude", "latitude", true),
    ("intptlon", "intptlat", true),
    ("intptlon10", "intptlat10", true),
    ("intptlon20", "intptlat20", true),
];
/// The fields that may hold what people call a cell, in any letter case.
const CAPTIONS: [&str; 5] = ["name", "name20", "name10", "namelsad20", "namelsad10"];
/// An error about a missing field lists so many of those that there are.
const FIELDS_SHOWN: usize = 12;
/// What is kept of the first record. Finding each field takes as long as there are fields.
const FIELDS_KEPT: usize = 1000;
const CHARACTERS_KEPT: usize = 40;

/// The fields of one cell.
pub(super) trait Record {
    fn names(&self) -> impl Iterator<Item = &str>;

    /// A field's value as text. A missing value is empty.
    fn text(&self, name: &str) -> Option<Cow<'_, str>>;

    /// The same, with a number spelled as a program spells it.
    fn number(&self, name: &str) -> Option<Cow<'_, str>> {
        self.text(name)
    }

    /// Makes `error` point at the field, or else at the record.
    fn locate(&self, name: Option<&str>, error: Error) -> Error;

    fn lacks(&self, name: &str) -> Error {
        let error = Error::new(format!("this has no field {}", quoted(name)));
        self.locate(None, error.with_help(likeliest_fields(self.names().collect(), name)))
    }

    /// The name by which this record knows a field, whatever its letter case.
    fn spelling(&self, name: &str) -> Option<&str> {
        self.names()
            .find(|&own| own == name)
            .or_else(|| self.names().find(|own| own.eq_ignore_ascii_case(name)))
    }
}

/// Those with the most pairs of letters in common with `wanted` come first.
fn likeliest_fields(mut names: Vec<&str>, wanted: &str) -> String {
    let wanted = wanted.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        wanted.as_bytes().windows(2).filter(|pair| name.as_bytes().windows(2).any(|own| own == *pair)).count()
    };
    names.sort_by_cached_key(|&name| (std::cmp::Reverse(likeness(name)), name.len(), name));
    let shown: Vec<String> = names.iter().take(FIELDS_SHOWN).map(|name| quoted(name)).collect();
    let more = if names.len() > FIELDS_SHOWN { ", …" } else { "" };
    let colon = if names.is_empty() { "" } else { ": " };
    format!("it has {}{colon}{}{more}", counted(names.len(), "field"), shown.join(", "))
}

/// The names in a choice of weights such as `A,B`.
pub(super) fn weight_names(choice: &str) -> Result<Vec<&str>> {
    let names: Vec<&str> = choice.split(',').map(str::trim).collect();
    if names.len() > MAX_WEIGHTS {
        return Err(Error::limit(format!("the weights to balance are beyond the limit of {MAX_WEIGHTS}")));
    }
    Ok(names)
}

pub(super) fn too_heavy() -> Error {
    Error::limit(format!("the weights pass the limit of {}", grouped(MAX_WEIGHT)))
}

struct Column {
    name: String,
    values: Vec<Decimal>,
    /// Of the values as whole numbers.
    total: u128,
    is_exact: bool,
}

impl Column {
    fn add(&mut self, record: &impl Record) -> Result<()> {
        let text = record.number(&self.name).ok_or_else(|| record.lacks(&self.name))?;
        let Some((value, is_exact)) = Decimal::read(&text) else {
            let found = if text.trim().is_empty() {
                "has no value".to_owned()
            } else {
                format!("is {}", quoted(&text))
            };
            let message = format!("a weight must be a number, 0 or more, but {} {found}", quoted(&self.name));
            return Err(record.locate(Some(&self.name), Error::new(message)));
        };
        self.total += value.units_at(0);
        if self.total > MAX_WEIGHT.into() {
            return Err(record.locate(Some(&self.name), too_heavy()));
        }
        self.is_exact &= is_exact;
        self.values.push(value);
        Ok(())
    }

    /// The values in units of their last decimal place, or of the last with which their sum keeps to the limit.
    fn finish(self, notes: &mut Vec<String>) -> (Vec<u64>, Scale) {
        let written = self.values.iter().map(|value| value.places()).max().unwrap_or(0);
        let units = |places: u8| self.values.iter().map(move |value| value.units_at(places));
        let fits = |&places: &u8| units(places).fold(0, u128::saturating_add) <= MAX_WEIGHT.into();
        let places = (0..=written).rfind(fits).unwrap_or(0);
        if places < written || !self.is_exact {
            let (name, places) = (quoted(&self.name), counted(places, "decimal place"));
            notes.push(format!("{name} has more digits than a sum can hold, and is rounded to {places}"));
        }
        let weights = units(places).map(|units| units as u64).collect();
        (weights, Scale { name: self.name, places })
    }
}

/// Gathers from the record of each cell in turn. The first record tells which fields there are.
#[derive(Default)]
pub(super) struct Attributes {
    weight: Option<String>,
    cells: usize,
    columns: Vec<Column>,
    coordinates: Option<([String; 2], bool)>,
    points: Vec<Point>,
    caption: Option<String>,
    captions: Vec<String>,
    first_record: Vec<(String, String)>,
}

impl Attributes {
    pub(super) fn new(weight: Option<&str>) -> Self {
        Self { weight: weight.map(str::to_owned), ..Self::default() }
    }

    fn choose_fields(&mut self, record: &impl Record) -> Result<()> {
        if let Some(choice) = &self.weight {
            let names = if record.text(choice).is_some() { vec![&choice[..]] } else { weight_names(choice)? };
            let column =
                |name: &str| Column { name: name.to_owned(), values: Vec::new(), total: 0, is_exact: true };
            self.columns = names.into_iter().map(column).collect();
        }
        self.coordinates = COORDINATES.iter().find_map(|&(east, north, are_degrees)| {
            let fields = [record.spelling(east)?.to_owned(), record.spelling(north)?.to_owned()];
            point(record, &fields).map(|_| (fields, are_degrees))
        });
        self.caption = CAPTIONS.iter().find_map(|name| record.spelling(name)).map(str::to_owned);
        for name in record.names().take(FIELDS_KEPT) {
            let value = record.number(name).unwrap_or_default().chars().take(CHARACTERS_KEPT).collect();
            self.first_record.push((name.to_owned(), value));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, record: &impl Record, meter: &mut Meter) -> Result<()> {
        if self.cells == 0 {
            self.choose_fields(record)?;
        }
        meter.step(self.columns.len() * (size_of::<Decimal>() + size_of::<u64>()))?;
        for column in &mut self.columns {
            column.add(record)?;
        }
        if self.points.len() == self.cells {
            let place = match &self.coordinates {
                Some((fields, _)) => point(record, fields),
                None => {
                    record.spelling("pos").and_then(|name| serde_json::from_str(&record.text(name)?).ok())
                }
            };
            if let Some(place) = place.filter(|place: &Point| place.iter().all(|value| value.abs() < 1e30)) {
                meter.step(size_of::<Point>())?;
                self.points.push(place);
            }
        }
        if let Some(name) = &self.caption {
            let caption = record.text(name).unwrap_or_default();
            meter.step(size_of::<String>() + caption.len())?;
            self.captions.push(caption.into_owned());
        }
        self.cells += 1;
        Ok(())
    }

    /// Gives `map`, which has a cell for each record, what they said.
    pub(super) fn apply(self, mut map: Map) -> Map {
        if self.points.len() == self.cells && map.shapes.is_none() {
            let flat = flattening(&self.points, self.coordinates.is_some_and(|(_, are_degrees)| are_degrees));
            map.points = self.points.into_iter().map(flat).collect();
        }
        map.first_record = self.first_record;
        if self.caption.is_some() {
            map.captions = self.captions;
        }
        if !self.columns.is_empty() {
            let weights: Vec<_> =
                self.columns.into_iter().map(|column| column.finish(&mut map.notes)).collect();
            let (mut weights, scales): (Vec<_>, Vec<_>) = weights.into_iter().unzip();
            map.graph = map.graph.with_weights(weights.remove(0)).with_further_weights(weights);
            map.scales = scales;
        }
        map
    }
}

fn point(record: &impl Record, [east, north]: &[String; 2]) -> Option<Point> {
    let number = |name: &str| record.number(name)?.trim().parse::<f64>().ok();
    Some([number(east)?, number(north)?])
}
