//! A division in the terminal. Colour only repeats the letters.

use anstyle::{Ansi256Color, Style};
use deosil_regions::{Map, letter};

use super::measures::MAX_SHOWN_PARTS;

const MAX_SIDE: usize = 160;
/// A terminal's cube of 6 x 6 x 6 colours begins here, with black.
const FIRST_OF_CUBE: u8 = 16;

/// The lettered map, unless it is no grid or is too large for a terminal.
pub(super) fn terminal_picture(map: &Map, assignment: &[usize], parts: usize) -> Option<String> {
    let (width, height) = map.size()?;
    if width.max(height) > MAX_SIDE || parts > MAX_SHOWN_PARTS {
        return None;
    }
    let styles: Vec<Style> = map.colours(assignment, parts).into_iter().map(black_on).collect();
    let mut text = String::new();
    for y in 0..height {
        for x in 0..width {
            match map.cell_at(x, y) {
                Some(cell) => {
                    text += &format!("{0}{1}{0:#}", styles[assignment[cell]], letter(assignment[cell]))
                }
                None => text.push('.'),
            }
        }
        text.push('\n');
    }
    Some(text)
}

fn black_on(rgb: u32) -> Style {
    // The cube's levels are 0, 95, 135, 175, 215 and 255.
    let [_, red, green, blue] = rgb.to_be_bytes().map(|channel| channel.saturating_sub(35) / 40);
    Ansi256Color(FIRST_OF_CUBE).on(Ansi256Color(FIRST_OF_CUBE + 36 * red + 6 * green + blue))
}
