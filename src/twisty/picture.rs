//! A state in the terminal. Colour only repeats what the text says.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use anstyle::{Ansi256Color, Style};
use deosil_twisty::{Puzzle, State};
use unicode_width::UnicodeWidthStr;

use super::ring_text;

const LINE_WIDTH: usize = 80;
/// Labels that name a colour get it. Others take these in turn. Each has a shade for terminals and one for pictures.
pub(super) const COLOURS: [(&str, u8, u32); 10] = [
    ("red", 203, 0xf2695f),
    ("blue", 75, 0x6aa5f0),
    ("green", 77, 0x62c370),
    ("yellow", 226, 0xf7dd4a),
    ("purple", 177, 0xc294ea),
    ("orange", 214, 0xffa53d),
    ("cyan", 51, 0x6fe0e0),
    ("pink", 218, 0xffb3d1),
    ("white", 255, 0xffffff),
    ("black", 245, 0x969696),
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
        .and_then(|rings| ring_text::draw(&rings, &gems(&labels)))
        .unwrap_or_else(|| table(puzzle, &labels))
}

/// How to show each label. Words are cut to their initials where those tell them apart, and pieces that have twins
/// are coloured.
pub(super) struct Palette {
    kinds: Vec<String>,
    by_initials: bool,
    has_twins: bool,
}

fn initial(label: &str) -> String {
    label.chars().take(1).flat_map(char::to_uppercase).collect()
}

fn untwisted(label: &str) -> &str {
    label.split(':').next().unwrap_or(label)
}

impl Palette {
    pub(super) fn new(labels: &[String]) -> Self {
        let mut kinds: Vec<String> = labels.iter().map(|label| untwisted(label).to_owned()).collect();
        kinds.sort_by(|a, b| order(a).cmp(&order(b)));
        kinds.dedup();
        let by_initials = labels.iter().all(|label| label.chars().all(char::is_alphabetic))
            && kinds.iter().map(|label| initial(label)).collect::<BTreeSet<String>>().len() == kinds.len();
        Self { has_twins: kinds.len() < labels.len(), kinds, by_initials }
    }

    pub(super) fn text(&self, label: &str) -> String {
        if self.by_initials && !label.contains(':') { initial(label) } else { label.to_owned() }
    }

    fn colour(&self, label: &str) -> Option<&'static (&'static str, u8, u32)> {
        let named =
            |label: &str| COLOURS.iter().find(|colour| colour.0.eq_ignore_ascii_case(untwisted(label)));
        named(label).or_else(|| {
            (self.has_twins && self.kinds.len() <= COLOURS.len()).then_some(())?;
            let free = COLOURS
                .iter()
                .filter(|colour| !self.kinds.iter().any(|kind| kind.eq_ignore_ascii_case(colour.0)));
            let mut unnamed = self.kinds.iter().filter(|kind| named(kind).is_none()).zip(free);
            unnamed.find(|(kind, _)| *kind == untwisted(label)).map(|(_, colour)| colour)
        })
    }

    /// For a picture. Labels without a colour go round a wheel of pale hues, so that their order shows.
    pub(super) fn shade(&self, label: &str) -> u32 {
        let hue = self.kinds.partition_point(|kind| order(kind) < order(untwisted(label))) as f64
            / self.kinds.len() as f64;
        let channel = |third: f64| (208.0 + 46.0 * (TAU * (0.9 * hue - third / 3.0)).cos()) as u32;
        self.colour(label).map_or(channel(0.0) << 16 | channel(1.0) << 8 | channel(2.0), |colour| colour.2)
    }
}

/// Numbers go by their value.
fn order(label: &str) -> (Option<u64>, &str) {
    (label.parse().ok(), label)
}

fn gems(labels: &[String]) -> Vec<Gem> {
    let palette = Palette::new(labels);
    let style = |label: &str| {
        palette
            .colour(label)
            .map_or(Style::new().bold(), |colour| Ansi256Color(16).on(Ansi256Color(colour.1)))
    };
    labels.iter().map(|label| Gem { text: palette.text(label), style: style(label) }).collect()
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
