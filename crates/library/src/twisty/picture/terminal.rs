//! A state in the terminal. Colour only repeats what the text says.

use anstyle::Style;
use deosil_twisty::{Puzzle, State};
use unicode_width::UnicodeWidthStr;

use super::net_text::terminal_net;
use super::palette::Palette;
use super::ring_text::{self, Gem};

const LINE_WIDTH: usize = 80;

pub(crate) fn terminal_picture(puzzle: &Puzzle, state: &State) -> String {
    if let Some(net) = terminal_net(puzzle, state) {
        return net;
    }
    let labels = puzzle.labels(state);
    let as_rings = puzzle.rings().and_then(|rings| ring_text::draw(&rings, &gems(&labels)));
    as_rings.unwrap_or_else(|| table(puzzle, &labels))
}

fn gems(labels: &[String]) -> Vec<Gem> {
    let palette = Palette::new(labels);
    let style = |label: &str| match palette.colour(label) {
        Some(colour) => colour.style(),
        None => Style::new().bold(),
    };
    labels.iter().map(|label| Gem { text: palette.text(label), style: style(label) }).collect()
}

/// Each set in rows, with the pieces that differ from the goal marked.
fn table(puzzle: &Puzzle, labels: &[String]) -> String {
    let goal = puzzle.labels(puzzle.goal());
    let sets = puzzle.sets();
    let name_width = sets.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let mut text = String::new();
    for (name, slots) in sets {
        let width = labels[slots.clone()].iter().map(|label| label.width() + 2).max().unwrap_or(1);
        let slots_a_row = (LINE_WIDTH.saturating_sub(name_width + 2) / width).max(1);
        let slots: Vec<usize> = slots.collect();
        for (row, slots) in slots.chunks(slots_a_row).enumerate() {
            let heading = if row == 0 { name } else { "" };
            let mut line = format!("{heading}{}  ", " ".repeat(name_width - heading.width()));
            for &slot in slots {
                let label = &labels[slot];
                let (style, mark) =
                    if *label == goal[slot] { (Style::new(), " ") } else { (Style::new().bold(), "*") };
                line += &format!("{style}{label}{mark}{style:#}{}", " ".repeat(width - 1 - label.width()));
            }
            text += line.trim_end();
            text += "\n";
        }
    }
    if labels != goal {
        text += "(* differs from the goal)\n";
    }
    text
}
