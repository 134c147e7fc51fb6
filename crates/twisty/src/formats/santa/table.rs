//! The rows of Santa's tables. Their fields hold no line ends.
//!
//! The `csv` crate cannot do this job. It takes a quote as one only at the very start of a field, so it would cut
//! `cube, "{'f': [1, 0]}"` into three. It also copies fields, and an error needs a slice to find its place.

use deosil_base::wording::{counted, listed};
use deosil_base::{Result, Source};

/// The fields of `columns` in each row below the heading. Other columns and empty rows are passed over.
pub(super) fn rows<'a, const N: usize>(source: &'a Source, columns: [&str; N]) -> Result<Vec<[&'a str; N]>> {
    let mut lines =
        source.text().lines().map(str::trim).filter(|line| !line.trim_matches([',', ';']).is_empty());
    let heading = lines.next().unwrap_or_default();
    let separator = [',', '\t'].into_iter().find(|&separator| heading.contains(separator)).unwrap_or(';');
    let names = fields(heading, separator);
    let mut places = [0; N];
    for (place, column) in places.iter_mut().zip(columns) {
        let Some(at) = names.iter().position(|name| name.eq_ignore_ascii_case(column)) else {
            return Err(
                source.error(heading, format!("expected a heading with the columns {}", listed(columns)))
            );
        };
        *place = at;
    }
    let mut rows = Vec::new();
    for line in lines {
        let fields = fields(line, separator);
        if fields.len() != names.len() {
            let found = counted(fields.len(), "field");
            return Err(
                source.error(line, format!("this row has {found}, but the heading has {}", names.len()))
            );
        }
        rows.push(places.map(|place| fields[place]));
    }
    Ok(rows)
}

/// Splits `line` at each separator outside quotes, and strips the quotes and spaces around each field.
fn fields(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_field = |c: char| {
        if c == '"' {
            is_quoted = !is_quoted;
        }
        c == separator && !is_quoted
    };
    line.split(ends_field).map(|field| field.trim().trim_matches('"').trim()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_read_as_people_and_spreadsheets_save_them() {
        for text in [
            "id,moves\n7,\"a, b;c\"\n",
            "id, moves\n7, \"a, b;c\"\n",
            "\n,,\n\"ID\";\"Moves\"\r\n;\r\n\"7\";\"a, b;c\"",
            "moves\tnote\tid\na, b;c\t\t7\n",
        ] {
            assert_eq!(rows(&Source::new("f", text), ["id", "moves"]).unwrap(), [["7", "a, b;c"]], "{text}");
        }
    }

    #[test]
    fn bad_tables_name_their_line() {
        for (text, error) in [
            ("\nTitle\nid,moves", "f:2: expected a heading with the columns id and moves"),
            ("id,moves\n1,a\n\n2,a,b", "f:4: this row has 3 fields, but the heading has 2"),
        ] {
            assert_eq!(rows(&Source::new("f", text), ["id", "moves"]).unwrap_err().to_string(), error);
        }
    }
}
