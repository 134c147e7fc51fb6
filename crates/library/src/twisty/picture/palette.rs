//! The text and the colour that stand for each label.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use anstyle::{Ansi256Color, Style};

const BLACK: Ansi256Color = Ansi256Color(16);

pub(super) struct Colour {
    name: &'static str,
    /// One of a terminal's 256.
    in_terminal: u8,
    pub(super) rgb: u32,
}

/// Labels that name a colour get it. Others take these in turn.
const COLOURS: [Colour; 10] = [
    Colour { name: "red", in_terminal: 203, rgb: 0xf2695f },
    Colour { name: "blue", in_terminal: 75, rgb: 0x6aa5f0 },
    Colour { name: "green", in_terminal: 77, rgb: 0x62c370 },
    Colour { name: "yellow", in_terminal: 226, rgb: 0xf7dd4a },
    Colour { name: "purple", in_terminal: 177, rgb: 0xc294ea },
    Colour { name: "orange", in_terminal: 214, rgb: 0xffa53d },
    Colour { name: "cyan", in_terminal: 51, rgb: 0x6fe0e0 },
    Colour { name: "pink", in_terminal: 218, rgb: 0xffb3d1 },
    Colour { name: "white", in_terminal: 255, rgb: 0xffffff },
    Colour { name: "black", in_terminal: 245, rgb: 0x969696 },
];

/// Only stickers have these.
const STICKER_COLOURS: [Colour; 5] = [
    Colour { name: "grey", in_terminal: 250, rgb: 0xbdbdbd },
    Colour { name: "cream", in_terminal: 230, rgb: 0xf5ecc0 },
    Colour { name: "light green", in_terminal: 156, rgb: 0xb9f08c },
    Colour { name: "light blue", in_terminal: 153, rgb: 0xb5dcff },
    Colour { name: "brown", in_terminal: 137, rgb: 0xb88a5c },
];

/// On the wheel of pale hues, each channel swings so far about this middle.
const PALE_MIDDLE: f64 = 208.0;
const PALE_SWING: f64 = 46.0;
/// Less than the whole wheel, so that the last label differs from the first.
const WHEEL_USED: f64 = 0.9;

impl Colour {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        COLOURS.iter().find(|colour| colour.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn of_sticker(name: &str) -> Option<&'static Self> {
        COLOURS.iter().chain(&STICKER_COLOURS).find(|colour| colour.name == name)
    }

    /// For text in a terminal.
    pub(super) fn style(&self) -> Style {
        BLACK.on(Ansi256Color(self.in_terminal))
    }
}

/// How to show each label. Words are cut to their initials where those tell them apart, and pieces that have twins
/// are coloured.
pub(super) struct Palette {
    /// The different labels, without their twists, in order.
    kinds: Vec<String>,
    by_initials: bool,
    has_twins: bool,
}

impl Palette {
    pub(super) fn new(labels: &[String]) -> Self {
        let mut kinds: Vec<String> = labels.iter().map(|label| untwisted(label).to_owned()).collect();
        kinds.sort_by(|a, b| order(a).cmp(&order(b)));
        kinds.dedup();
        let are_words = labels.iter().all(|label| label.chars().all(char::is_alphabetic));
        let initials: BTreeSet<String> = kinds.iter().map(|label| initial(label)).collect();
        Self {
            has_twins: kinds.len() < labels.len(),
            by_initials: are_words && initials.len() == kinds.len(),
            kinds,
        }
    }

    pub(super) fn text(&self, label: &str) -> String {
        if self.by_initials && !label.contains(':') { initial(label) } else { label.to_owned() }
    }

    pub(super) fn colour(&self, label: &str) -> Option<&'static Colour> {
        let label = untwisted(label);
        if let Some(colour) = Colour::named(label) {
            return Some(colour);
        }
        if !self.has_twins || self.kinds.len() > COLOURS.len() {
            return None;
        }
        let mut unnamed = self.kinds.iter().filter(|kind| Colour::named(kind).is_none());
        let place = unnamed.position(|kind| kind == label)?;
        let is_free =
            |colour: &&Colour| !self.kinds.iter().any(|kind| kind.eq_ignore_ascii_case(colour.name));
        COLOURS.iter().filter(is_free).nth(place)
    }

    /// For a figure. Labels without a colour go round a wheel of pale hues, so that their order shows.
    pub(super) fn rgb(&self, label: &str) -> u32 {
        if let Some(colour) = self.colour(label) {
            return colour.rgb;
        }
        let place = self.kinds.partition_point(|kind| order(kind) < order(untwisted(label)));
        let hue = WHEEL_USED * (place as f64 / self.kinds.len() as f64);
        let channel = |third: f64| (PALE_MIDDLE + PALE_SWING * (TAU * (hue - third / 3.0)).cos()) as u32;
        channel(0.0) << 16 | channel(1.0) << 8 | channel(2.0)
    }
}

fn initial(label: &str) -> String {
    label.chars().take(1).flat_map(char::to_uppercase).collect()
}

fn untwisted(label: &str) -> &str {
    label.split(':').next().unwrap_or(label)
}

/// Numbers go by their value.
fn order(label: &str) -> (Option<u64>, &str) {
    (label.parse().ok(), label)
}
