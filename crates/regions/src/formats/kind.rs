//! Tells what kind of map a text is.

use std::path::Path;

use deosil_base::{Error, ErrorKind, Result, Source};

use super::{filled_lines, gal};

const KINDS: &str = "a map is GeoJSON, a shapefile, a JSON, METIS or GAL graph, a CSV table of edges, a PNG mask, \
                     or text with `#` for land and `.` for sea";
const TABLE_ENDINGS: [&str; 5] = ["csv", "tsv", "tab", "edges", "edgelist"];
const SIDECAR_ENDINGS: [&str; 4] = ["dbf", "shx", "prj", "cpg"];
/// So many first lines tell whether a file without such an ending is a table.
const SAMPLE_LINES: usize = 16;

pub(super) enum Kind {
    Grid,
    Json,
    Metis,
    Gal,
    Edges,
}

fn ending(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn help(name: &str) -> &'static str {
    match &ending(name)[..] {
        "zip" | "gz" => "unpack it, and give the .shp or the .geojson in it",
        "xlsx" | "xls" | "ods" => "save the table of edges as CSV",
        "gpkg" | "kml" | "kmz" | "gml" | "fgb" => "QGIS and ogr2ogr can save it as GeoJSON",
        ending if SIDECAR_ENDINGS.contains(&ending) => "give the .shp that lies beside it",
        _ => KINDS,
    }
}

fn unknown(name: &str) -> Error {
    Error::new(format!("{name} is an unknown kind of file")).with_help(help(name))
}

pub(super) fn text(name: &str, bytes: Vec<u8>) -> Result<Source> {
    Source::from_bytes(name, bytes)
        .map_err(|error| if error.kind() == ErrorKind::Limit { error } else { unknown(name) })
}

pub(super) fn of(source: &Source) -> Result<Kind> {
    let Some(first) = filled_lines(source).next() else { return Ok(Kind::Grid) };
    let ending = ending(source.name());
    let squares = first.matches(['#', '.']).count();
    Ok(if first.starts_with(['{', '[']) {
        Kind::Json
    } else if squares == first.len() {
        Kind::Grid
    } else if ending == "gal" {
        Kind::Gal
    } else if SIDECAR_ENDINGS.contains(&&ending[..]) || first.starts_with('<') {
        return Err(unknown(source.name()));
    } else if TABLE_ENDINGS.contains(&&ending[..]) || is_table(source, first) {
        Kind::Edges
    } else if gal::has_header(source) {
        Kind::Gal
    } else if first.starts_with(|c: char| c == '%' || c.is_ascii_digit()) {
        Kind::Metis
    } else if is_spoilt_grid(source) {
        Kind::Grid
    } else {
        return Err(unknown(source.name()));
    })
}

/// Whether the first lines have one separator equally often. METIS has tabs too, but no heading.
fn is_table(source: &Source, first: &str) -> bool {
    let has_heading = first.starts_with(|c: char| c.is_alphabetic() || c == '"');
    let is_even = |separator: char| {
        let count = |line: &str| line.matches(separator).count();
        count(first) > 0 && filled_lines(source).take(SAMPLE_LINES).all(|line| count(line) == count(first))
    };
    let has_rows = filled_lines(source).nth(1).is_some();
    has_rows
        && !first.starts_with('%')
        && ([',', ';', '|'].into_iter().any(is_even) || (has_heading && is_even('\t')))
}

/// Whether it was probably meant as a text map: a third of its first lines is land or sea.
fn is_spoilt_grid(source: &Source) -> bool {
    let lines = || filled_lines(source).take(SAMPLE_LINES);
    let squares: usize = lines().map(|line| line.matches(['#', '.']).count()).sum();
    3 * squares >= lines().map(|line| line.chars().count()).sum()
}
