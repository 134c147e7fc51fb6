//! A table whose rows give a node and its part, or on a grid x, y and part.

use deosil_base::wording::counted;
use deosil_base::{Error, Result, Source};

use super::columns::{Layout, is_like_data, roles};
use super::finder::Finder;
use super::labels::Labelled;
use crate::formats::rows::{Row, Rows, best_separator, sample};

pub(super) fn read(labelled: &mut Labelled<'_>) -> Result<()> {
    let Labelled { map, source, .. } = *labelled;
    let finder = Finder::new(map, &mut labelled.meter)?;
    // The best is the one under which the most rows name a cell, or else have columns enough.
    let separator = best_separator(source, &mut labelled.meter, |mut rows| {
        rows.retain(|row| row.fields.len() >= roles(map).len());
        (rows.iter().filter(|row| is_like_data(&finder, row)).count(), rows.len())
    })?;
    let sample = sample(source, separator, &mut labelled.meter)?;
    let layout = Layout::of(&sample, &finder, source, &mut labelled.notes)?;
    let mut rows = Rows::new(source, separator);
    let mut row = Row::default();
    for _ in 0..layout.skipped {
        rows.read(&mut row, &mut labelled.meter)?;
    }
    while rows.read(&mut row, &mut labelled.meter)? {
        row.is_closed(source)?;
        let is_too_wide = row.width() > layout.width;
        if is_too_wide || layout.columns.iter().any(|&column| column >= row.fields.len()) {
            return Err(wrong_width(source, &layout, &row, roles(map)));
        }
        let field = |role: usize| &row.fields[layout.columns[role]];
        let cell = if map.grid.is_some() {
            let missing = || map.no_cell(&format!("{},{}", field(0).trim(), field(1).trim()));
            finder.square(field(0), field(1)).ok_or_else(missing)
        } else {
            finder.named(field(0))
        };
        let cell = cell.map_err(|error| source.locate(row.text, error))?;
        labelled.set(cell, field(layout.columns.len() - 1).trim(), row.text)?;
    }
    Ok(())
}

fn wrong_width(source: &Source, layout: &Layout, row: &Row<'_>, roles: &[&str]) -> Error {
    if layout.has_heading {
        let fields = counted(row.fields.len(), "field");
        return source
            .error(row.text, format!("this row has {fields}, but the heading has {}", layout.width));
    }
    source
        .error(row.text, format!("expected the columns {}", roles.join(", ")))
        .with_help("with these words as headings, a table may have other columns too")
}
