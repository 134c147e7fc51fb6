//! Puts rows in the order of the stickers. They are a net, faces under headings, or the faces in their own order.

use deosil_base::wording::{counted, grouped, listed, quoted};
use deosil_base::{Error, Result, Source};

use super::colours::spelling;
use super::rows::{ESCAPE, Row};
use crate::model::{Net, Puzzle};

/// The faces of a cube's net from left to right, by their numbers.
const BAND: [usize; 4] = [4, 2, 1, 5];

pub(super) fn in_order<'a>(
    puzzle: &Puzzle,
    net: &Net,
    source: &Source,
    rows: &[Row<'a>],
) -> Result<Vec<&'a str>> {
    let cells: Vec<&str> = rows.iter().flat_map(|row| row.cells.iter().copied()).collect();
    let lines = net_lines(net);
    if rows.iter().map(|row| row.cells.len()).eq(lines.iter().map(Vec::len)) {
        let mut ordered = cells.clone();
        for (&sticker, cell) in lines.iter().flatten().zip(cells) {
            ordered[sticker] = cell;
        }
        return if net.faces.len() == 6 {
            with_front_below_top(net, source, rows, ordered)
        } else {
            Ok(ordered)
        };
    }
    if rows.iter().any(|row| !row.headings.is_empty()) {
        return under_headings(net, source, rows, &cells);
    }
    if cells.len() != net.places.len() {
        return Err(miscounted(puzzle, net, source, rows, &lines));
    }
    Ok(cells)
}

/// The stickers on each line of the printed net.
fn net_lines(net: &Net) -> Vec<Vec<usize>> {
    let mut stickers: Vec<usize> = (0..net.places.len()).collect();
    stickers.sort_by_key(|&sticker| (net.places[sticker].row, net.places[sticker].column));
    stickers.chunk_by(|&a, &b| net.places[a].row == net.places[b].row).map(<[usize]>::to_vec).collect()
}

/// The front is the face that the top stands on. A wrong guess would read a real state, but another one.
fn with_front_below_top<'a>(
    net: &Net,
    source: &Source,
    rows: &[Row<'a>],
    ordered: Vec<&'a str>,
) -> Result<Vec<&'a str>> {
    let height = rows.len() / 3;
    let (top, band, bottom) = (&rows[height - 1], &rows[height], &rows[2 * height]);
    let size = net.stickers_a_face();
    let is_centre_of = |place: usize, face: usize| {
        let (cell, face) = (spelling(ordered[BAND[place] * size + size / 2]), &net.faces[face]);
        [face.name, face.colour, &face.colour[..1]].iter().any(|name| name.eq_ignore_ascii_case(&cell))
    };
    // Without indentation, only the usual centres can tell.
    let by_centres = || {
        let has_centres = net.cube_size.is_some_and(|size| size % 2 == 1);
        (0..2).find(|&front| has_centres && is_centre_of(front, BAND[1]) && is_centre_of(front + 1, BAND[2]))
    };
    let front = match [top, bottom].map(|row| face_beside(row, band)) {
        [0, 0] => by_centres(),
        [above, below] => Some(above).filter(|_| above == below),
    };
    let Some(front) = front else {
        let message = "this net does not show which face is the front";
        let help = "indent the top and the bottom face so that both line up with the front: left, front, right, back";
        return Err(source.error(top.line.trim(), message).with_help(help));
    };
    let mut turned = ordered.clone();
    for (place, face) in BAND.into_iter().enumerate() {
        let written = BAND[(place + front + 3) % 4];
        turned[face * size..][..size].copy_from_slice(&ordered[written * size..][..size]);
    }
    Ok(turned)
}

/// Which face of `band`, from the left, `row` lines up with.
fn face_beside(row: &Row<'_>, band: &Row<'_>) -> usize {
    // What stands before a cell, without colour codes.
    let before = |row: &Row<'_>, cell: usize| -> String {
        let mut parts = row.line[..row.cells[cell].as_ptr().addr() - row.line.as_ptr().addr()].split(ESCAPE);
        let first = parts.next();
        first.into_iter().chain(parts.filter_map(|part| Some(part.split_once('m')?.1))).collect()
    };
    let width = band.cells.len() / 4;
    // A spreadsheet indents by empty fields.
    let fields = |text: &str| text.matches([',', ';', '\t']).count();
    let has_fields = fields(&before(row, 0)) > fields(&before(band, 0));
    let measure = |text: &str| if has_fields { fields(text) } else { text.chars().count() };
    let indent = measure(&before(row, 0));
    if indent <= measure(&before(band, 0)) {
        return 0;
    }
    (1..4).min_by_key(|face| measure(&before(band, face * width)).abs_diff(indent)).unwrap_or(1)
}

fn under_headings<'a>(
    net: &Net,
    source: &Source,
    rows: &[Row<'a>],
    cells: &[&'a str],
) -> Result<Vec<&'a str>> {
    let mut headings = Vec::new();
    let mut done = 0;
    for row in rows {
        headings.extend(row.headings.iter().map(|heading| (heading, done + heading.after)));
        done += row.cells.len();
    }
    if headings[0].1 > 0 {
        return Err(source.error(cells[0], "some faces have a heading, but this one has none"));
    }
    let size = net.stickers_a_face();
    let mut faces: Vec<Option<&[&str]>> = vec![None; net.faces.len()];
    for (at, &(heading, first)) in headings.iter().enumerate() {
        let own = &cells[first..headings.get(at + 1).map_or(cells.len(), |next| next.1)];
        let side = net.faces[heading.face].side;
        if own.len() != size {
            let (found, all) = (counted(own.len(), "sticker"), grouped(net.places.len()));
            let message = format!("the {side} face has {found}, but should have {size} of the {all}");
            return Err(source.error(heading.word, message));
        }
        if faces[heading.face].replace(own).is_some() {
            return Err(source.error(heading.word, format!("the {side} face is given twice")));
        }
    }
    if let Some(missing) = faces.iter().position(Option::is_none) {
        let message = format!("the {} face is missing", net.faces[missing].side);
        return Err(source.error(cells[cells.len() - 1], message));
    }
    Ok(faces.into_iter().flatten().flatten().copied().collect())
}

fn miscounted(puzzle: &Puzzle, net: &Net, source: &Source, rows: &[Row<'_>], lines: &[Vec<usize>]) -> Error {
    let found = grouped(rows.iter().map(|row| row.cells.len()).sum::<usize>());
    let more = if rows.iter().any(|row| row.is_cut) { " or more" } else { "" };
    let wanted = counted(net.places.len(), "sticker");
    let message = format!("a {} has {wanted}, but this has {found}{more}", puzzle.name());
    if let Some((part, found, usual)) = odd_part(rows, lines) {
        let mut help = format!("{} has {found}, where {usual} would fit the rest", quoted(part));
        if part == rows[0].line.trim() {
            help += "; a title needs a `#` before it";
        }
        return source.error(part, message).with_help(help);
    }
    let help = format!(
        "give {} for each face, in the order {}; or give {}",
        grouped(net.stickers_a_face()),
        listed(net.faces.iter().map(|face| face.side)),
        counted(puzzle.slots(), "label")
    );
    rows.first()
        .map_or_else(|| source.error_at_end(&message), |row| source.error(row.line.trim(), &message))
        .with_help(help)
}

/// The first line, or group on the only line, that is not as long as its like. With its length and theirs.
fn odd_part<'a>(rows: &[Row<'a>], lines: &[Vec<usize>]) -> Option<(&'a str, usize, usize)> {
    let mut parts: Vec<(&str, usize)> = rows.iter().map(|row| (row.line.trim(), row.cells.len())).collect();
    if parts.len() == lines.len() {
        let mut odd = parts.iter().zip(lines).filter(|(part, line)| part.1 != line.len());
        if let (Some((part, line)), None) = (odd.next(), odd.next()) {
            return Some((part.0, part.1, line.len()));
        }
    }
    if let [row] = rows {
        let offset = |cell: &str| cell.as_ptr().addr() - row.line.as_ptr().addr();
        let end = |cell: &str| offset(cell) + cell.len();
        let groups = row.cells.chunk_by(|a, b| end(a) == offset(b));
        parts = groups
            .map(|cells| (&row.line[offset(cells[0])..end(cells[cells.len() - 1])], cells.len()))
            .collect();
    }
    let mut lengths: Vec<usize> = parts.iter().map(|part| part.1).collect();
    lengths.sort_unstable();
    let usual = *lengths.get(lengths.len() / 2)?;
    let odd: Vec<&(&str, usize)> = parts.iter().filter(|part| part.1 != usual).collect();
    odd.first().filter(|_| 3 * odd.len() <= parts.len()).map(|part| (part.0, part.1, usual))
}
