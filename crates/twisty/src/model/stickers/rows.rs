//! Cuts lines into cells, one for each sticker.

use std::collections::BTreeSet;

use super::colours::{SHADES, is_colour, names_run_together, spelling};
use crate::model::{Net, Puzzle};

/// What is printed below a net starts so, and is skipped when the net is pasted back.
pub(super) const REMARK: &str = "Hold it";
pub(super) const ESCAPE: char = '\u{1b}';
/// A text is cut off at so many times the stickers that it should have.
const FAR_TOO_LONG: usize = 8;
/// So many symbols more than there are faces may be slips of the pen.
const SLIPS: usize = 2;

/// The stickers on one line.
#[derive(Debug)]
pub(crate) struct Row<'a> {
    pub(crate) line: &'a str,
    pub(crate) cells: Vec<&'a str>,
    pub(super) headings: Vec<Heading<'a>>,
    /// Whether the line goes on beyond `cells`.
    pub(super) is_cut: bool,
}

/// A word that says which face comes next.
#[derive(Debug)]
pub(super) struct Heading<'a> {
    pub(super) word: &'a str,
    pub(super) face: usize,
    /// How many cells of its row come before it.
    pub(super) after: usize,
}

pub(crate) struct RowReader<'a> {
    net: &'a Net,
    /// Whether each word is one sticker even if it is no colour that is known, as in another language.
    by_words: bool,
    /// Those that no sticker has followed yet.
    headings: Vec<Heading<'a>>,
}

fn separates(c: char) -> bool {
    let is_frame = ('\u{2500}'..='\u{257f}').contains(&c) || "·‘’“”–—，、\u{fe0f}".contains(c);
    c.is_whitespace() || c == ESCAPE || c.is_ascii_punctuation() && c != '?' || is_frame
}

/// Passes over separators, and over the colour codes of a net that was saved from a terminal.
fn from_next_word(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c| c != ESCAPE && separates(c));
        let Some(code) = text.strip_prefix(ESCAPE) else { return text };
        let code = code.trim_start_matches(|c: char| c.is_ascii_digit() || "[;".contains(c));
        text = code.strip_prefix('m').unwrap_or(code);
    }
}

/// The words of `text`, each with what follows it. A shade and its colour are one word.
fn words(mut text: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    std::iter::from_fn(move || {
        text = from_next_word(text);
        let end_of_word = |from: usize| text[from..].find(separates).map_or(text.len(), |at| from + at);
        let mut end = end_of_word(0);
        let is_shade = SHADES.iter().any(|shade| shade.eq_ignore_ascii_case(&text[..end]));
        if is_shade && text[end..].starts_with([' ', '-', '_']) {
            end = end_of_word(end + 1);
        }
        let (word, rest) = text.split_at(end);
        text = rest;
        (!word.is_empty()).then_some((word, rest))
    })
}

/// `line` without a number such as "12." before it.
fn unnumbered(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let has_number = rest.len() < line.trim_start().len();
    rest.strip_prefix(['.', ')']).filter(|rest| has_number && rest.starts_with([' ', '\t'])).unwrap_or(line)
}

impl<'a> RowReader<'a> {
    /// `None` if the puzzle has no stickers. `text` is all that will be read.
    pub(crate) fn new(puzzle: &'a Puzzle, text: &str) -> Option<Self> {
        let net = puzzle.net.as_deref()?;
        let mut reader = Self { net, by_words: false, headings: Vec::new() };
        let lines = text.lines().map(str::trim_start).filter(|line| !line.starts_with('#'));
        let stickers = lines.flat_map(words).filter(|&(word, rest)| reader.heading(word, rest).is_none());
        let first: Vec<&str> = stickers.map(|(word, _)| word).take(net.places.len()).collect();
        if 2 * first.len() > net.places.len() {
            let different: BTreeSet<String> = first.iter().map(|word| spelling(word)).collect();
            let letters: BTreeSet<char> = different.iter().flat_map(|word| word.chars()).collect();
            let are_few = different.len() <= net.faces.len() + SLIPS;
            let are_unknown = different.iter().filter(|word| !is_colour(word)).count() > SLIPS;
            reader.by_words = are_few && are_unknown && letters.len() > net.faces.len() + SLIPS;
        }
        Some(reader)
    }

    /// How many stickers a state has.
    pub(crate) fn wanted(&self) -> usize {
        self.net.places.len()
    }

    pub(super) fn is_far_too_long(&self, rows: &[Row<'_>]) -> bool {
        rows.last().is_some_and(|row| row.is_cut)
    }

    /// Adds `line` to `rows`, if it has stickers.
    pub(crate) fn add(&mut self, line: &'a str, rows: &mut Vec<Row<'a>>) {
        if from_next_word(line).starts_with(REMARK) {
            return;
        }
        let most = FAR_TOO_LONG * self.wanted();
        let words = words(unnumbered(line));
        let (named, others) = words.clone().take(most).fold((0, 0), |(named, others), (word, _)| {
            if self.is_name(word) { (named + 1, others) } else { (named, others + 1) }
        });
        // Among names, a misspelt one is still one sticker.
        let by_words = self.by_words || named > others;
        let mut cells = Vec::new();
        let mut follows_heading = false;
        for (word, rest) in words {
            if let Some(face) = self.heading(word, rest).filter(|_| self.headings.len() < most) {
                self.headings.push(Heading { word, face, after: cells.len() });
                follows_heading = true;
                continue;
            }
            if std::mem::take(&mut follows_heading) && word.eq_ignore_ascii_case("face") {
                continue;
            }
            match names_run_together(word, most) {
                Some(names) => cells.extend(names),
                None if by_words || is_colour(word) => cells.push(word),
                None => cells.extend(word.split_inclusive(|_| true).take(most)),
            }
            if cells.len() >= most {
                break;
            }
        }
        if !cells.is_empty() {
            let is_cut = cells.len() >= most || rows.len() >= most;
            rows.push(Row { line, cells, headings: std::mem::take(&mut self.headings), is_cut });
        }
    }

    /// Whether `word` names one sticker. Two letters do so only where single letters are too few for the colours.
    fn is_name(&self, word: &str) -> bool {
        is_colour(word) || !self.net.core.is_empty() && word.chars().nth(2).is_none()
    }

    /// The face of `U:`, `U =`, `up` or `top`.
    fn heading(&self, word: &str, rest: &str) -> Option<usize> {
        let is_marked = rest.trim_start_matches([' ', '"', '\'']).starts_with([':', '=']);
        let is = |name: &str| name.eq_ignore_ascii_case(word);
        self.net.faces.iter().position(|face| {
            let in_full =
                [("U", "up"), ("D", "down")].iter().any(|&(name, full)| name == face.name && is(full));
            in_full || if is(face.name) { is_marked } else { is(face.side) }
        })
    }
}
