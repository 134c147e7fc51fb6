//! What the cells stand for: faces, colours that are known by name, or any other symbols.

use std::cmp::Reverse;
use std::collections::HashMap;

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, Result};

use super::Copied;
use crate::model::Net;

/// The words that make one name with the next.
pub(super) const SHADES: [&str; 4] = ["light", "dark", "pale", "sky"];

/// A name, its abbreviation if it has one, and the colour that it is shown in.
type Known = (&'static str, &'static str, &'static str);

/// No name starts with another.
const COLOURS: [Known; 26] = [
    ("white", "W", "white"),
    ("red", "R", "red"),
    ("green", "G", "green"),
    ("yellow", "Y", "yellow"),
    ("orange", "O", "orange"),
    ("blue", "B", "blue"),
    ("black", "K", "black"),
    ("purple", "P", "purple"),
    ("pink", "Pk", "pink"),
    ("grey", "Gy", "grey"),
    ("cream", "C", "cream"),
    ("light green", "LG", "light green"),
    ("light blue", "LB", "light blue"),
    ("gray", "", "grey"),
    ("silver", "", "grey"),
    ("violet", "", "purple"),
    ("magenta", "", "pink"),
    ("beige", "", "cream"),
    ("lime", "", "light green"),
    ("cyan", "", "cyan"),
    ("brown", "", "brown"),
    ("dark green", "", "green"),
    ("dark blue", "", "blue"),
    ("sky blue", "", "light blue"),
    ("light yellow", "", "cream"),
    ("pale yellow", "", "cream"),
];

/// In small letters, without what stands between a shade and its colour.
pub(super) fn spelling(word: &str) -> String {
    word.chars().filter(|c| !" -_".contains(*c)).flat_map(char::to_lowercase).collect()
}

fn spells(word: &str, name: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b" -_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(word).eq(letters(name))
}

pub(super) fn is_colour(word: &str) -> bool {
    word.len() > 2 && COLOURS.iter().any(|colour| spells(word, colour.0))
}

/// The first `most` names of a word such as "whitewhitered", if it has nothing else.
pub(super) fn names_run_together(mut word: &str, most: usize) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    while !word.is_empty() && names.len() < most {
        let starts = |colour: &Known| {
            let length = colour.0.bytes().filter(|&byte| byte != b' ').count();
            word.split_at_checked(length).filter(|(name, _)| spells(name, colour.0))
        };
        let (name, rest) = COLOURS.iter().find_map(starts)?;
        names.push(name);
        word = rest;
    }
    Some(names)
}

/// A colour, or whatever else stands for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Colour {
    /// As a sentence calls it. Colours with one name are the same.
    pub(super) name: String,
    /// As a net shows it.
    pub(crate) text: String,
    pub(crate) looks: Option<&'static str>,
}

impl Colour {
    /// By its name or its abbreviation.
    pub(super) fn known(word: &str) -> Option<Self> {
        let &(name, short, looks) =
            COLOURS.iter().find(|known| spells(word, known.0) || spells(word, known.1))?;
        let text = if short.is_empty() { name[..1].to_uppercase() } else { short.to_owned() };
        Some(Self { name: name.to_owned(), text, looks: Some(looks) })
    }

    pub(super) fn unknown(word: &str) -> Self {
        let text = word.to_uppercase();
        let name = quoted(if word.chars().nth(2).is_none() { &text } else { word });
        Self { name, text, looks: None }
    }
}

/// The different things that the cells say.
pub(super) struct Symbols {
    /// With how often each appears, the commonest first.
    pub(super) colours: Vec<(Colour, usize)>,
    /// For each sticker, its place in `colours`. `None` for a `?`.
    pub(super) of_sticker: Vec<Option<usize>>,
    /// Whether they are the names of faces. `B` and `R` are faces if the others are.
    pub(super) are_faces: bool,
}

impl Symbols {
    pub(super) fn new(net: &Net, cells: &[&str]) -> Self {
        let (words, word_of) = tally(cells.iter().map(|&cell| (cell != "?").then(|| spelling(cell))));
        let main = || words.iter().take(net.faces.len()).map(|(word, _)| word);
        let are_faces = main().all(|word| net.faces.iter().any(|face| spells(word, face.name)));
        // Among letters such as A to F, B is not blue.
        let are_colours = !are_faces && main().filter(|word| Colour::known(word).is_none()).count() <= 1;
        let colour = |word: &str| {
            let known = Colour::known(word).filter(|_| are_colours || is_colour(word));
            known.unwrap_or_else(|| Colour::unknown(word))
        };
        let colours: Vec<Colour> = words.iter().map(|(word, _)| colour(word)).collect();
        let (names, of_sticker) =
            tally(word_of.iter().map(|word| word.map(|word| colours[word].name.clone())));
        let by_name: HashMap<&str, &Colour> = colours.iter().map(|colour| (&*colour.name, colour)).collect();
        let colours = names.iter().map(|(name, count)| (by_name[name.as_str()].clone(), *count)).collect();
        Self { colours, of_sticker, are_faces }
    }

    pub(super) fn has_open(&self) -> bool {
        self.of_sticker.contains(&None)
    }
}

/// The different words with their counts, the commonest first, and each item's place among them.
fn tally(items: impl Iterator<Item = Option<String>>) -> (Vec<(String, usize)>, Vec<Option<usize>>) {
    let items: Vec<Option<String>> = items.collect();
    // For each word, its count and where it first stands.
    let mut counts: HashMap<&str, (usize, usize)> = HashMap::new();
    for (at, word) in items.iter().flatten().enumerate() {
        counts.entry(word).or_insert((0, at)).0 += 1;
    }
    let mut words: Vec<(&str, (usize, usize))> = counts.into_iter().collect();
    words.sort_by_key(|&(_, (count, first))| (Reverse(count), first));
    let places: HashMap<&str, usize> = words.iter().map(|&(word, _)| word).zip(0..).collect();
    let of_item = items.iter().map(|item| item.as_deref().map(|word| places[word])).collect();
    (words.into_iter().map(|(word, (count, _))| (word.to_owned(), count)).collect(), of_item)
}

impl Copied<'_> {
    /// Sees that there are no more colours than faces.
    pub(super) fn check_symbols(&self, is_goal: bool) -> Result<()> {
        let Symbols { colours, of_sticker, .. } = &self.symbols;
        if !is_goal && let Some(open) = of_sticker.iter().position(Option::is_none) {
            let message =
                format!("{} has no colour, which only a goal may leave open", self.sticker_in_words(open));
            return Err(self.source.error(self.cells[open], message));
        }
        let faces = self.net.faces.len();
        let Some(stray) = of_sticker.iter().position(|&symbol| symbol >= Some(faces)) else { return Ok(()) };
        let message = format!(
            "{} is {}, but a {} has only {faces} colours",
            self.sticker_in_words(stray),
            quoted(self.cells[stray]),
            self.puzzle.name()
        );
        let others = listed(colours[..faces].iter().map(|(colour, _)| &colour.name));
        let help = match self.counts_in_words(&colours[..faces]) {
            Some(counts) => format!("the others are {others}; {counts}"),
            None => format!("the others are {others}"),
        };
        Err(self.source.error(self.cells[stray], message).with_help(help))
    }

    /// Which colours appear too often or too rarely, if any do.
    pub(super) fn miscounted_colours(&self) -> Option<Error> {
        let colours = &self.symbols.colours;
        let mut message = self.counts_in_words(colours)?;
        if colours.len() < self.net.faces.len() && !self.symbols.has_open() {
            message +=
                &format!(", and there are only {} of the {} colours", colours.len(), self.net.faces.len());
        }
        Some(Error::new(message))
    }

    fn counts_in_words(&self, colours: &[(Colour, usize)]) -> Option<String> {
        let each = self.net.stickers_a_face();
        let is_complete = !self.symbols.has_open();
        let wrong = colours.iter().filter(|(_, count)| *count > each || *count < each && is_complete);
        let wrong: Vec<String> = wrong
            .map(|(colour, count)| format!("{} appears {}", colour.name, counted(count, "time")))
            .collect();
        (!wrong.is_empty()).then(|| format!("{}, but each colour should appear {each} times", listed(wrong)))
    }

    fn sticker_in_words(&self, sticker: usize) -> String {
        let side = self.net.faces[self.net.face_of(sticker)].side;
        format!("sticker {} of the {side} face", sticker % self.net.stickers_a_face() + 1)
    }
}
