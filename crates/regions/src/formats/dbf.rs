//! A shapefile's table of attributes.
//!
//! The `dbase` crate reads the heading. The rows are text in columns of fixed width, and are taken as they stand: the
//! crate would round numbers to floating point, and skip deleted rows without a word, which parts rows from shapes.

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;

use deosil_base::wording::{counted, grouped};
use deosil_base::{Error, Result};
use encoding_rs::{Encoding, WINDOWS_1252};
use shapefile::dbase::{FieldType, ReaderBuilder, UnicodeLossy};

use super::attributes::Record;
use super::geojson::PART;
use super::polygons::{json_string, push_member};

/// Where the first field's name stands, and how far it is to the next.
const BYTES_A_FIELD: usize = 32;
const BYTES_A_NAME: usize = 11;

struct Column {
    name: String,
    kind: FieldType,
    bytes: Range<usize>,
}

pub(super) struct Table<'a> {
    name: String,
    columns: Vec<Column>,
    rows: &'a [u8],
    width: usize,
    /// Without one, the text is Western European, as the format first had it.
    encoding: Option<&'static Encoding>,
}

pub(super) struct Row<'a> {
    table: &'a Table<'a>,
    bytes: &'a [u8],
    number: usize,
}

/// The encoding that a `.cpg` file names, as in `UTF-8`, `1251`, `ANSI 1251` or `88592`.
fn encoding(code_page: &[u8]) -> Option<&'static Encoding> {
    let label = str::from_utf8(code_page).ok()?.split_whitespace().last()?;
    let label = match label {
        "65001" => "utf-8".to_owned(),
        "932" => "shift_jis".to_owned(),
        "936" => "gbk".to_owned(),
        "949" => "euc-kr".to_owned(),
        "950" => "big5".to_owned(),
        _ if label.starts_with("8859") => format!("iso{}", label.replace('-', "")),
        _ if label.parse::<u32>().is_ok() => format!("cp{label}"),
        _ => label.to_owned(),
    };
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible())
}

impl<'a> Table<'a> {
    /// Messages call it `name`.
    pub(super) fn new(name: String, bytes: &'a [u8], code_page: Option<&[u8]>) -> Result<Self> {
        let damaged = |cause: String| Error::new(format!("{name} is damaged: {cause}"));
        let reader = ReaderBuilder::new().with_encoding(UnicodeLossy).build(Cursor::new(bytes));
        let reader = reader.map_err(|error| damaged(error.kind().to_string()))?;
        let encoding = code_page.and_then(encoding);
        // Each row begins with a mark that says whether it is deleted.
        let mut width = 1;
        let mut columns = Vec::new();
        for (field, description) in reader.fields().iter().zip(bytes.chunks_exact(BYTES_A_FIELD).skip(1)) {
            let start = width;
            width += usize::from(field.length());
            let name = decoded(&description[..BYTES_A_NAME], encoding).into_owned();
            columns.push(Column { name, kind: field.field_type(), bytes: start..width });
        }
        let count = reader.header().num_records as usize;
        let rest = bytes.get(reader.header().offset_to_first_record.into()..).unwrap_or_default();
        let rows = rest.get(..count.saturating_mul(width)).ok_or_else(|| {
            damaged(format!(
                "it should have {}, but ends after {}",
                counted(count, "row"),
                grouped(rest.len() / width)
            ))
        })?;
        Ok(Self { name, columns, rows, width, encoding })
    }

    /// A table without columns, for shapes that have none.
    pub(super) fn empty(name: String) -> Self {
        Self { name, columns: Vec::new(), rows: &[], width: 1, encoding: None }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len() / self.width
    }

    /// Says so if the encoding was assumed, and matters.
    pub(super) fn note(&self) -> Option<String> {
        let name = &self.name;
        (self.encoding.is_none() && !self.rows.is_ascii())
            .then(|| format!("no .cpg file names the encoding of {name}, so it is read as Windows-1252"))
    }

    /// Beyond the last, a row has no values.
    pub(super) fn row(&self, number: usize) -> Row<'_> {
        Row { table: self, bytes: self.rows.chunks(self.width).nth(number).unwrap_or_default(), number }
    }
}

fn decoded<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> Cow<'a, str> {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii();
    encoding.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0
}

impl Row<'_> {
    pub(super) fn is_deleted(&self) -> bool {
        self.bytes.first() == Some(&b'*')
    }

    fn value(&self, column: &Column) -> Cow<'_, str> {
        let bytes = self.bytes.get(column.bytes.clone()).unwrap_or_default();
        let text = decoded(bytes, self.table.encoding);
        match column.kind {
            FieldType::Character | FieldType::Date | FieldType::Logical => text,
            FieldType::Numeric | FieldType::Float if !text.starts_with('*') => text,
            FieldType::Integer => {
                bytes.try_into().map_or(text, |own| i32::from_le_bytes(own).to_string().into())
            }
            FieldType::Double => {
                bytes.try_into().map_or(text, |own| f64::from_le_bytes(own).to_string().into())
            }
            _ => "".into(),
        }
    }

    /// Its values as members of a JSON object, without a part.
    pub(super) fn properties(&self) -> String {
        let mut members = String::new();
        for column in self.table.columns.iter().filter(|column| column.name != PART) {
            let text = self.value(column);
            let value = match column.kind {
                FieldType::Character if !text.is_empty() => Some(json_string(&text)),
                FieldType::Date => text.parse::<u32>().ok().filter(|&date| date > 0).map(|date| {
                    format!("\"{:04}-{:02}-{:02}\"", date / 10_000, date / 100 % 100, date % 100)
                }),
                FieldType::Logical if text.starts_with(['T', 't', 'Y', 'y']) => Some(true.to_string()),
                FieldType::Logical if text.starts_with(['F', 'f', 'N', 'n']) => Some(false.to_string()),
                _ => match text.parse::<i64>() {
                    Ok(whole) => Some(whole.to_string()),
                    Err(_) => {
                        text.parse().ok().and_then(serde_json::Number::from_f64).map(|own| own.to_string())
                    }
                },
            };
            push_member(&mut members, &column.name, value.as_deref().unwrap_or("null"));
        }
        members
    }
}

impl Record for Row<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.table.columns.iter().map(|column| &column.name[..])
    }

    fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        self.table.columns.iter().find(|column| column.name == name).map(|column| self.value(column))
    }

    fn locate(&self, _: Option<&str>, error: Error) -> Error {
        at_record(&self.table.name, self.number, &error)
    }
}

/// A binary file has no lines to point at, so its errors name the record, counted from 1.
pub(super) fn at_record(file: &str, number: usize, error: &Error) -> Error {
    let placed = Error::of_kind(error.kind(), format!("{file}, record {}: {}", number + 1, error.message()));
    match error.help() {
        Some(help) => placed.with_help(help),
        None => placed,
    }
}
