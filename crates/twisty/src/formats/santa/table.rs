//! The rows of Santa's tables. Their fields hold no line ends.
//!
//! The `csv` crate cannot do this job. It takes a quote as one only at the very start of a field, so it would cut
//! `cube, "{'f': [1, 0]}"` into three. It also copies fields, and an error needs a slice to find its place.

use deosil_base::wording::{counted, listed};
use deosil_base::{Result, Source};

/// A table may have a title of so many lines above its heading.
const MAX_TITLE_LINES: usize = 5;
/// The heading is looked for in so much of a file, which may well be a large one of another kind.
const MAX_HEAD_BYTES: usize = 1 << 16;

/// A table's heading, and the lines below it.
struct Table<'a, const N: usize> {
    separator: char,
    /// Where each wanted column stands, and how many there are in all.
    places: [usize; N],
    width: usize,
    body: &'a str,
}

impl<'a, const N: usize> Table<'a, N> {
    fn find(source: &'a Source, columns: [&str; N]) -> Option<Self> {
        let text = source.text().trim_start_matches('\n');
        let head = (0..=MAX_HEAD_BYTES).rev().find_map(|end| text.get(..end.min(text.len())))?;
        filled_lines(head).take(MAX_TITLE_LINES + 1).filter(|line| !line.starts_with('#')).find_map(
            |heading| {
                let separator =
                    [',', '\t'].into_iter().find(|&separator| heading.contains(separator)).unwrap_or(';');
                let mut places = [0; N];
                for (place, column) in places.iter_mut().zip(columns) {
                    *place = fields(heading, separator).position(|name| name.eq_ignore_ascii_case(column))?;
                }
                let end = heading.as_ptr().addr() - text.as_ptr().addr() + heading.len();
                Some(Self {
                    separator,
                    places,
                    width: fields(heading, separator).count(),
                    body: &text[end..],
                })
            },
        )
    }
}

/// Tabs stay, since one at the end of a line parts off an empty field.
fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| line.trim_matches(' '))
        .filter(|line| !line.trim_matches([',', ';', '\t', ' ']).is_empty())
}

/// Whether `source` has a heading with `column`.
pub(super) fn has_column(source: &Source, column: &str) -> bool {
    Table::find(source, [column]).is_some()
}

/// The fields of `columns` in each row below the heading. A title, other columns and empty rows are passed over.
pub(super) fn rows<'a, const N: usize>(
    source: &'a Source,
    columns: [&str; N],
) -> Result<impl Iterator<Item = Result<[&'a str; N]>>> {
    let Some(Table { separator, places, width, body }) = Table::find(source, columns) else {
        let first = filled_lines(source.text()).next().unwrap_or_default();
        return Err(source.error(first, format!("expected a heading with the columns {}", listed(columns))));
    };
    Ok(filled_lines(body).map(move |line| {
        let mut row = [""; N];
        let mut count = 0;
        for field in fields(line, separator) {
            if let Some(column) = places.iter().position(|&place| place == count) {
                row[column] = field;
            }
            count += 1;
        }
        if count != width {
            let found = counted(count, "field");
            return Err(source.error(line, format!("this row has {found}, but the heading has {width}")));
        }
        Ok(row)
    }))
}

/// Splits `line` at each separator outside quotes, and strips the quotes and spaces around each field.
fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_field = move |c: char| {
        if c == '"' {
            is_quoted = !is_quoted;
        }
        c == separator && !is_quoted
    };
    line.split(ends_field).map(|field| field.trim().trim_matches('"').trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>> {
        rows(&Source::new("f", text), ["id", "moves"])?.map(|row| Ok(row?.join("|"))).collect()
    }

    #[test]
    fn tables_are_read_as_people_and_spreadsheets_save_them() {
        for text in [
            "id,moves\n7,\"a, b;c\"\n",
            "id, moves\n7, \"a, b;c\"\n",
            "\n,,\n\"ID\";\"Moves\"\r\n;\r\n\"7\";\"a, b;c\"",
            "My moves\n\nid,moves\n7,\"a, b;c\"\n",
            "id\tmoves\tnote\n7\ta, b;c\t\n",
            "moves\tnote\tid\na, b;c\t\t7\n",
        ] {
            assert_eq!(read(text).unwrap(), ["7|a, b;c"], "{text}");
        }
    }

    #[test]
    fn bad_tables_name_their_line() {
        for (text, error) in [
            ("\nTitle\nid,turns", "f:2: expected a heading with the columns id and moves"),
            ("id,moves\n1,a\n\n2,a,b", "f:4: this row has 3 fields, but the heading has 2"),
        ] {
            assert_eq!(read(text).unwrap_err().to_string(), error);
        }
    }
}
