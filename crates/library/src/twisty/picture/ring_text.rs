//! Draws two rings as circles of text that cross where they share a slot.

use std::collections::BTreeMap;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::rings::{Ring, arranged};

const MAX_COLUMNS: f64 = 110.0;
const MAX_SLOTS: usize = 200;
/// A terminal's cell is about twice as high as it is wide.
const ASPECT: f64 = 2.2;
/// A narrower drawing does not look like two rings.
const MIN_COLUMNS: f64 = 26.0;
/// The rows that one step along a ring takes, at first and more with each try.
const FIRST_SCALE: f64 = 1.2;
const SCALE_STEP: f64 = 0.1;

/// What is drawn for one slot.
pub(super) struct Gem {
    pub(super) text: String,
    pub(super) style: Style,
}

/// The smallest drawing in which no gems touch. `None` if that is too wide for a terminal.
pub(super) fn draw(slots: &[Vec<usize>; 2], gems: &[Gem]) -> Option<String> {
    if gems.len() > MAX_SLOTS {
        return None;
    }
    let rings = arranged(slots)?;
    let width = 2.0 * ASPECT * (rings[0].0.radius() + rings[1].0.radius());
    let scales = (0..).map(|larger| FIRST_SCALE + SCALE_STEP * f64::from(larger));
    scales
        .take_while(|scale| scale * width < MAX_COLUMNS)
        .filter(|scale| scale * width > MIN_COLUMNS)
        .find_map(|scale| draw_at(&rings, gems, scale))
}

fn draw_at(rings: &[(Ring, f64); 2], gems: &[Gem], scale: f64) -> Option<String> {
    let half_chord = rings[0].0.half_chord().min(rings[1].0.half_chord());
    let cell = |(ring, side): &(Ring, f64), step: f64| {
        let (x, y) = ring.point(step, half_chord);
        ((-y * side * scale).round() as isize, (x * side * scale * ASPECT).round() as isize)
    };
    // By row and column: the text that starts there, or `None` for a cell that another's text covers.
    let mut canvas: BTreeMap<(isize, isize), Option<(String, Style)>> = BTreeMap::new();
    let mut is_drawn = vec![false; gems.len()];
    for ring in rings {
        for (step, &slot) in ring.0.slots.iter().enumerate() {
            if is_drawn[slot] {
                continue;
            }
            is_drawn[slot] = true;
            let text = format!(" {} ", gems[slot].text);
            let (row, centre) = cell(ring, step as f64);
            let first = centre - text.width() as isize / 2;
            for column in first..first + text.width() as isize {
                let was_taken = canvas.insert((row, column), None).is_some();
                if was_taken {
                    return None;
                }
            }
            canvas.insert((row, first), Some((text, gems[slot].style)));
        }
    }
    for ring in rings {
        for step in 0..ring.0.slots.len() {
            canvas
                .entry(cell(ring, step as f64 + 0.5))
                .or_insert(Some(("·".to_owned(), Style::new().dimmed())));
        }
    }
    let left_edge = canvas.keys().map(|&(_, column)| column).min()?;
    let &(top, _) = canvas.keys().next()?;
    let &(bottom, _) = canvas.keys().next_back()?;
    // Each line, and the column at which it ends so far.
    let mut lines = vec![(String::new(), left_edge); (bottom - top) as usize + 1];
    for ((row, column), content) in canvas {
        let Some((text, style)) = content else { continue };
        let (line, end) = &mut lines[(row - top) as usize];
        *line += &format!("{}{style}{text}{style:#}", " ".repeat((column - *end) as usize));
        *end = column + text.width() as isize;
    }
    Some(lines.into_iter().map(|(line, _)| line + "\n").collect())
}
