//! Gives each colour the face that it belongs on.
//!
//! The corners and edges say how the colours lie around the puzzle. That leaves open only which of them is the top
//! and which the front. The usual colours keep their usual faces, and others are named as the puzzle is held.

use deosil_base::Result;

use super::Copied;
use super::colours::Colour;
use crate::model::Net;

/// So many slots tell the scheme: the corners come first, and edges help where a goal leaves those open.
const SLOTS_JUDGED: usize = 20;

/// The colour of each face.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scheme {
    pub(crate) colours: Vec<Colour>,
}

/// For each symbol, its face.
pub(super) type Naming = Vec<usize>;

impl Scheme {
    pub(super) fn usual(net: &Net) -> Self {
        Self { colours: net.faces.iter().filter_map(|face| Colour::known(face.colour)).collect() }
    }

    /// For a puzzle whose colours nobody gave. With a core, pieces are named after the centres as they are held, and
    /// so only the names of the faces are sure.
    pub(crate) fn unseen(net: &Net) -> Self {
        let mut scheme = Self::usual(net);
        if !net.core.is_empty() {
            for (colour, face) in scheme.colours.iter_mut().zip(&net.faces) {
                colour.text = face.name.to_owned();
            }
        }
        scheme
    }

    /// Cuts the texts to `width` characters, and keeps them apart.
    fn shorten_texts(&mut self, width: usize) {
        let mut order: Vec<usize> = (0..self.colours.len()).collect();
        // Those whose abbreviation it is choose first.
        order.sort_by_key(|&at| Colour::known(&self.colours[at].text).as_ref() != Some(&self.colours[at]));
        let mut taken: Vec<String> = Vec::new();
        for at in order {
            let colour = &mut self.colours[at];
            let letters = colour.name.chars().filter(|c| c.is_alphanumeric()).chain('A'..='Z');
            let cut: String = colour.text.chars().take(width).collect();
            let mut texts =
                std::iter::once(cut).chain(letters.map(|letter| letter.to_ascii_uppercase().into()));
            colour.text = texts.find(|text| !taken.contains(text)).unwrap_or_default();
            taken.push(colour.text.clone());
        }
    }
}

impl Copied<'_> {
    pub(super) fn naming(&self) -> Result<Naming> {
        if !self.net.core.is_empty() && self.net.core.iter().any(|&at| self.symbols.of_sticker[at].is_some())
        {
            return self.naming_by_core();
        }
        if self.symbols.are_faces {
            let face = |(colour, _): &(Colour, usize)| {
                self.net.faces.iter().position(|face| face.name == colour.text)
            };
            return Ok(self.symbols.colours.iter().filter_map(face).collect());
        }
        let as_goal = self.puzzle.scheme.as_ref().and_then(|scheme| self.naming_in(scheme));
        let expected = as_goal.clone().or_else(|| self.naming_in(&Scheme::usual(self.net)));
        if !self.net.core.is_empty() {
            let message = "the centres name the faces, so a goal in these colours cannot leave them open";
            return expected.ok_or_else(|| self.source.error(self.cells[self.net.core[0]], message));
        }
        let best = self.best_naming(expected);
        if as_goal.is_some_and(|naming| naming != best) {
            let message = "these colours lie around the puzzle in another way than those of the goal";
            return Err(self
                .source
                .error(self.cells[0], message)
                .with_help("copy both from the same puzzle"));
        }
        Ok(best)
    }

    /// The scheme in which `naming` is right, unless the symbols are the faces' own names.
    pub(super) fn scheme(&self, naming: &Naming) -> Option<Scheme> {
        let usual = Scheme::usual(self.net).colours;
        let mut given: Vec<Option<Colour>> = vec![None; usual.len()];
        for ((colour, _), &face) in self.symbols.colours.iter().zip(naming) {
            given[face] = Some(colour.clone());
        }
        if self.symbols.are_faces {
            let mut faces = given.iter().zip(&self.net.faces);
            if faces.all(|(colour, face)| colour.as_ref().is_none_or(|colour| colour.text == face.name)) {
                return None;
            }
        }
        // A goal need not show every colour.
        let mut spare = usual.iter().filter(|&colour| !given.iter().flatten().any(|own| own == colour));
        let colours = given.iter().filter_map(|colour| colour.as_ref().or_else(|| spare.next())).cloned();
        let mut scheme = Scheme { colours: colours.collect() };
        scheme.shorten_texts(if self.net.core.is_empty() { 1 } else { 2 });
        Some(scheme)
    }

    /// `None` if `scheme` lacks one of the colours.
    fn naming_in(&self, scheme: &Scheme) -> Option<Naming> {
        let face =
            |(colour, _): &(Colour, usize)| scheme.colours.iter().position(|own| own.name == colour.name);
        self.symbols.colours.iter().map(face).collect()
    }

    fn naming_by_core(&self) -> Result<Naming> {
        let mut naming: Vec<Option<usize>> = vec![None; self.symbols.colours.len()];
        for (face, &sticker) in self.net.core.iter().enumerate() {
            let Some(symbol) = self.symbols.of_sticker[sticker] else { continue };
            if let Some(other) = naming[symbol].replace(face) {
                let [first, second] = [other, face].map(|face| self.net.faces[face].side);
                let colour = &self.symbols.colours[symbol].0.name;
                let message = format!("the centres of {first} and {second} are both {colour}");
                let help = self
                    .miscounted_colours()
                    .map_or("each face has its own".to_owned(), |e| e.message().to_owned());
                return Err(self.source.error(self.cells[sticker], message).with_help(help));
            }
        }
        let naming: Option<Naming> = naming.into_iter().collect();
        let message = "the centres name the faces, so every colour needs its centre";
        naming.ok_or_else(|| self.source.error(self.cells[self.net.core[0]], message))
    }

    /// The naming that makes the most pieces real. Of equals it is `expected`.
    fn best_naming(&self, expected: Option<Naming>) -> Naming {
        let is_judged = |slot: &usize| {
            let stickers = &self.net.slots[*slot].stickers;
            stickers.len() > 1 && stickers.iter().all(|&sticker| self.symbols.of_sticker[sticker].is_some())
        };
        let judged: Vec<usize> = (0..self.net.slots.len()).filter(is_judged).take(SLOTS_JUDGED).collect();
        let real = |naming: &[usize]| {
            judged.iter().filter(|&&slot| self.net.piece(slot, self.faces_in(slot, naming)).is_some()).count()
        };
        let is_expected = expected.is_some();
        let mut naming: Naming = (0..self.net.faces.len()).collect();
        let mut best = expected.unwrap_or_else(|| naming.clone());
        let least = real(&best);
        let mut most = least;
        // The first colour may as well stay on the first face.
        while most < judged.len() && next_permutation(&mut naming[1..]) {
            let count = real(&naming);
            if count > most {
                most = count;
                best.clone_from(&naming);
            }
        }
        // Among stickers that make no sense in any scheme, a few real pieces are chance.
        if is_expected && 2 * most <= judged.len() {
            return self
                .naming_in(self.puzzle.scheme.as_ref().unwrap_or(&Scheme::usual(self.net)))
                .unwrap_or(best);
        }
        best.truncate(self.symbols.colours.len());
        if is_expected && most == least { best } else { self.as_held(&best) }
    }

    /// `naming`, turned so that the puzzle is held at home.
    fn as_held(&self, naming: &Naming) -> Naming {
        let at_home = |naming: &Naming| -> usize {
            let score = |&slot: &usize| {
                let own: Vec<usize> = self.net.look(slot, 0).collect();
                let shown: Vec<usize> = self.faces_in(slot, naming).collect();
                let is_own = shown.len() == own.len() && shown.iter().all(|face| own.contains(face));
                2 * usize::from(is_own) + usize::from(shown == own)
            };
            self.net.anchors.iter().map(score).sum()
        };
        let turned = |holding: &Vec<usize>| naming.iter().map(|&face| holding[face]).collect();
        self.net.holdings.iter().map(turned).max_by_key(at_home).unwrap_or_default()
    }

    /// The faces that `slot` shows, without its open stickers.
    pub(super) fn faces_in(&self, slot: usize, naming: &[usize]) -> impl Iterator<Item = usize> {
        let stickers = self.net.slots[slot].stickers.iter();
        stickers.filter_map(move |&sticker| Some(naming[self.symbols.of_sticker[sticker]?]))
    }
}

/// Steps to the next order, as in a dictionary. Says whether there was one.
fn next_permutation(items: &mut [usize]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|&item| item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}
