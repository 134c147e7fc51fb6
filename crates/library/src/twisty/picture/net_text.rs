//! A solid laid flat in the terminal. It can be pasted back as a state.

use anstyle::Style;
use deosil_base::wording::printable;
use deosil_twisty::{Puzzle, State, Sticker};
use unicode_width::UnicodeWidthStr;

use super::palette::Colour;

const LINE_WIDTH: usize = 80;
const STICKER_WIDTH: usize = 2;

/// The net of `state` and how to hold the puzzle, if it has stickers.
pub(crate) fn terminal_net(puzzle: &Puzzle, state: &State) -> Option<String> {
    let mut stickers = puzzle.unfolded(state)?;
    let holding = printable(&puzzle.how_to_hold(state)?);
    if stickers.iter().any(|sticker| sticker.column + STICKER_WIDTH > LINE_WIDTH) {
        return Some(format!("The net is too wide for a terminal, but `twisty draw` draws it.\n{holding}\n"));
    }
    stickers.sort_by_key(|sticker| (sticker.row, sticker.column));
    let mut lines = vec![String::new(); stickers.last()?.row + 1];
    for row in stickers.chunk_by(|a, b| a.row == b.row) {
        lines[row[0].row] = line(row);
    }
    Some(format!("{}\n{holding}\n", lines.join("\n")))
}

fn line(stickers: &[Sticker]) -> String {
    let mut line = String::new();
    let mut end = 0;
    for sticker in stickers {
        let style = sticker.colour.and_then(Colour::of_sticker).map_or(Style::new(), Colour::style);
        let text = printable(&sticker.text);
        let gap = " ".repeat(sticker.column.saturating_sub(end));
        let padding = " ".repeat(STICKER_WIDTH.saturating_sub(text.width()));
        line += &format!("{gap}{style}{padding}{text}{style:#}");
        end = sticker.column + STICKER_WIDTH;
    }
    line
}
