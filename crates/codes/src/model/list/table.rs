//! A list as a table whose heading names its columns.

use deosil_base::Result;
use deosil_base::wording::quoted;

use super::columns::{Column, names_codes, names_weights};
use super::{Reading, Rows, is_comment, number, offset};

const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// The heading is among so many first rows. Those above it are a title.
const MOST_ROWS: usize = 3;

pub(super) struct Heading<'a> {
    line: &'a str,
    delimiter: char,
    title: Option<&'a str>,
}

fn cells(line: &str, delimiter: char) -> impl Iterator<Item = &str> + Clone {
    line.split(delimiter).map(|cell| cell.trim().trim_matches('"'))
}

impl<'a> Reading<'a, '_> {
    pub(super) fn table_heading(&self) -> Option<Heading<'a>> {
        let is_row = |line: &&str| !is_comment(line) && line.contains(char::is_alphanumeric);
        let rows: Vec<&str> = self.source.text().lines().filter(is_row).take(MOST_ROWS + 1).collect();
        // The commas in a code of names are no delimiters.
        rows.windows(2).enumerate().filter(|_| self.shape.words == 1).find_map(|(at, pair)| {
            let delimiter = DELIMITERS.into_iter().find(|&delimiter| pair[0].contains(delimiter))?;
            let mut names = cells(pair[0], delimiter);
            // pandas calls a column that has no name 0.
            let is_named =
                names.clone().eq(["", "0"]) || names.any(|name| names_codes(name) || names_weights(name));
            let mut filled =
                pair.iter().flat_map(|row| cells(row, delimiter)).filter(|cell| !cell.is_empty());
            let kind = |cell: &str| ((self.shape.length_of)(cell), number(cell).is_some());
            let first_kind = filled.next().map(kind);
            // Words such as `count` may just be words of a list that has several in a row.
            let is_list = filled.all(|cell| Some(kind(cell)) == first_kind);
            let has_number = cells(pair[0], delimiter).any(|name| number(name).is_some() && name != "0");
            (is_named && !is_list && !has_number).then(|| Heading {
                line: pair[0],
                delimiter,
                title: (at > 0).then_some(rows[0]),
            })
        })
    }

    pub(super) fn table(&mut self, heading: &Heading<'a>) -> Result<Rows<'a>> {
        if let Some(title) = heading.title {
            self.note(format!(
                "what stands above the heading, from {} on, was taken for a title",
                quoted(title)
            ));
        }
        let text = &self.source.text()[offset(self.source.text(), heading.line)..];
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(heading.delimiter as u8).has_headers(false).flexible(true).comment(Some(b'#'));
        let mut columns: Vec<Column<'a>> = Vec::new();
        for record in builder.trim(csv::Trim::All).from_reader(text.as_bytes()).into_records() {
            let record = record.map_err(|error| self.source.error(heading.line, error.to_string()))?;
            // Errors point into the source, so each cell is found there again.
            let mut rest = &text[record.position().map_or(0, |position| position.byte() as usize)..];
            let mut row = Vec::new();
            for cell in &record {
                let cell = cell.split('"').next().unwrap_or(cell);
                let start = rest.find(cell).unwrap_or(0);
                let (own, after) = rest[start..].split_at(if cell.is_empty() {
                    0
                } else {
                    cell.len().min(rest.len() - start)
                });
                self.take_in(own)?;
                row.push(own);
                rest = after;
            }
            if columns.is_empty() {
                columns.extend(row.into_iter().map(|name| Column { name, cells: Vec::new() }));
            } else if let Some(stray) = row.iter().skip(columns.len()).find(|cell| !cell.is_empty()) {
                return Err(self.source.error(stray, format!("{} stands under no heading", quoted(stray))));
            } else if row.iter().any(|cell| !cell.is_empty()) {
                for (at, column) in columns.iter_mut().enumerate() {
                    column.cells.push(row.get(at).copied().unwrap_or(&rest[..0]));
                }
            }
        }
        self.rows_of(&columns, heading.delimiter == ';')
    }
}
