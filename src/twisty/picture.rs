//! A state in the terminal. Colour only repeats what the text says.

use std::collections::BTreeSet;

use anstyle::{Ansi256Color, Style};
use deosil_twisty::{Puzzle, State};
use unicode_width::UnicodeWidthStr;

use super::rings;

const LINE_WIDTH: usize = 80;
/// Labels that name a colour get it. Others take these in turn.
const COLOURS: [(&str, u8); 10] = [
    ("red", 203),
    ("blue", 75),
    ("green", 77),
    ("yellow", 226),
    ("purple", 177),
    ("orange", 214),
    ("cyan", 51),
    ("pink", 218),
    ("white", 255),
    ("black", 245),
];

/// What is drawn for one slot.
pub(super) struct Gem {
    pub(super) text: String,
    pub(super) style: Style,
}

pub(super) fn picture(puzzle: &Puzzle, state: &State) -> String {
    let labels = puzzle.labels(state);
    puzzle
        .rings()
        .and_then(|rings| rings::draw(&rings, &gems(&labels)))
        .unwrap_or_else(|| table(puzzle, &labels))
}

/// Words are cut to their initials where those tell them apart, and pieces that have twins are coloured.
fn gems(labels: &[String]) -> Vec<Gem> {
    let kinds: Vec<&String> = labels.iter().collect::<BTreeSet<&String>>().into_iter().collect();
    let initial = |label: &str| label.chars().take(1).flat_map(char::to_uppercase).collect::<String>();
    let is_word = |label: &&String| label.chars().all(char::is_alphabetic);
    let by_initials = kinds.iter().all(is_word)
        && kinds.iter().map(|label| initial(label)).collect::<BTreeSet<String>>().len() == kinds.len();
    let named = |label: &str| COLOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(label));
    let gem = |label: &String| {
        let mut unnamed = kinds.iter().filter(|kind| named(kind).is_none()).zip(
            COLOURS.iter().filter(|(name, _)| !kinds.iter().any(|kind| kind.eq_ignore_ascii_case(name))),
        );
        let colour = named(label).or_else(|| {
            unnamed.find(|(kind, _)| **kind == label && kinds.len() < labels.len()).map(|(_, colour)| colour)
        });
        let style =
            colour.map_or(Style::new().bold(), |&(_, shade)| Ansi256Color(16).on(Ansi256Color(shade)));
        Gem { text: if by_initials { initial(label) } else { label.clone() }, style }
    };
    labels.iter().map(gem).collect()
}

/// Each set in rows, with the pieces that differ from the goal marked.
fn table(puzzle: &Puzzle, labels: &[String]) -> String {
    let (goal, sets) = (puzzle.labels(puzzle.goal()), puzzle.sets());
    let name_width = sets.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let mut text = String::new();
    for (name, slots) in sets {
        let width = labels[slots.clone()].iter().map(|label| label.width() + 2).max().unwrap_or(1);
        let slots: Vec<usize> = slots.collect();
        for (row, slots) in
            slots.chunks((LINE_WIDTH.saturating_sub(name_width + 2) / width).max(1)).enumerate()
        {
            let heading = if row == 0 { name } else { "" };
            let mut line = format!("{heading}{}  ", " ".repeat(name_width - heading.width()));
            for &slot in slots {
                let (style, mark) =
                    if labels[slot] == goal[slot] { (Style::new(), " ") } else { (Style::new().bold(), "*") };
                line += &format!(
                    "{style}{}{mark}{style:#}{}",
                    labels[slot],
                    " ".repeat(width - 1 - labels[slot].width())
                );
            }
            text.extend([line.trim_end(), "\n"]);
        }
    }
    if labels != goal {
        text += "(* differs from the goal)\n";
    }
    text
}
