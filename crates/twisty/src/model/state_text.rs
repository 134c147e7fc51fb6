//! A state as one line: a word for each slot, set after set.
//!
//! ```text
//! red     a label                  UF:1     a label and its twist
//! ?       in a goal: any piece     UF:?     a twist that does not matter
//! ?:0     any piece, untwisted     U:1/2    a twist that counts modulo 2
//! ```

use std::collections::BTreeSet;

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Result, Source};

use super::{Label, Piece, Puzzle, Set, State};

impl Puzzle {
    /// Reads a state: a label for each slot, with `:` and its twist where it has one.
    pub fn state(&self, text: &Source) -> Result<State> {
        self.read_state(text, text.text(), false)
    }

    /// The word for each slot of `state`. Joined by spaces, they are what [`Puzzle::state`] reads.
    pub fn labels(&self, state: &State) -> Vec<String> {
        let words = self
            .sets
            .iter()
            .flat_map(|set| state.0[set.slots.clone()].iter().map(move |&piece| (set, piece)));
        words.map(|(set, piece)| self.piece_text(set, piece)).collect()
    }

    fn piece_text(&self, set: &Set, piece: Piece) -> String {
        let label = self.labels.text(piece.label);
        match (piece.twist, usize::from(piece.modulus)) {
            (_, 1) if set.twists == 1 || piece.label == Label::ANY => label,
            (_, 1) => format!("{label}:?"),
            (twist, modulus) if modulus < set.twists => format!("{label}:{twist}/{modulus}"),
            (0, _) if piece.label != Label::ANY => label,
            (twist, _) => format!("{label}:{twist}"),
        }
    }

    /// Reads `text`, a part of `source`, whose labels must be the puzzle's. Only a goal may leave slots open.
    pub(crate) fn read_state(&self, source: &Source, text: &str, is_goal: bool) -> Result<State> {
        let known: BTreeSet<Label> =
            self.home.0.iter().chain(&self.start.0).map(|piece| piece.label).collect();
        let mut state = State::read(&self.sets, source, text, |word| match self.labels.find(word) {
            Some(label) if known.contains(&label) => Ok(label),
            _ if word == "?" && is_goal => Ok(Label::ANY),
            _ => {
                let some = known.iter().take(20).map(|&label| self.labels.text(label));
                let help = format!(
                    "the labels are {}",
                    listed(some.chain((known.len() > 20).then(|| "more".to_owned())))
                );
                Err(source.error(word, format!("no piece has the label {}", quoted(word))).with_help(help))
            }
        })?;
        self.forget_ignored_twists(&mut state);
        Ok(state)
    }

    /// Slots as a reader would look for them: "slots 1, 2 and 5 of CORNERS".
    pub(crate) fn slots_in_words(&self, slots: &[usize]) -> String {
        let in_set = |slots: &[usize]| {
            let set = self.set_of(slots[0]);
            let of_set = if self.sets.len() > 1 { format!(" of {}", set.name) } else { String::new() };
            if slots.len() == set.slots.len() && slots.len() > 2 {
                return format!("all {} slots{of_set}", slots.len());
            }
            let numbers = slots.iter().take(12).map(|slot| (slot - set.slots.start + 1).to_string());
            let more = (slots.len() > 12).then(|| format!("{} more", slots.len() - 12));
            format!("slot{} {}{of_set}", if slots.len() > 1 { "s" } else { "" }, listed(numbers.chain(more)))
        };
        let groups: Vec<String> =
            slots.chunk_by(|&a, &b| self.set_of(a).slots.contains(&b)).map(in_set).collect();
        groups.join(", and ")
    }
}

impl State {
    /// The words of a state's text. Commas and bars may stand between them.
    pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| c.is_whitespace() || ",;|".contains(c)).filter(|word| !word.is_empty())
    }

    pub(crate) fn read(
        sets: &[Set],
        source: &Source,
        text: &str,
        mut label: impl FnMut(&str) -> Result<Label>,
    ) -> Result<Self> {
        let (slots, found) = (sets.last().map_or(0, |set| set.slots.end), Self::words(text).count());
        if found != slots {
            let at = Self::words(text).nth(slots).unwrap_or(text.trim());
            return Err(source.error(
                at,
                format!("a state needs {}, but {} has {found}", counted(slots, "label"), quoted(text.trim())),
            ));
        }
        let twists = sets.iter().flat_map(|set| std::iter::repeat_n(set.twists, set.slots.len()));
        let piece = |(word, twists): (&str, usize)| {
            let (name, suffix) =
                word.split_once(':').map_or((word, None), |(name, suffix)| (name, Some(suffix)));
            let label = label(name)?;
            let (twist, modulus) = match suffix {
                None if label == Label::ANY => (0, 1),
                None => (0, twists),
                Some("?") => (0, 1),
                Some(suffix) => read_twist(source, suffix, twists)?,
            };
            Ok(Piece::new(label, twist, modulus))
        };
        Self::words(text).zip(twists).map(piece).collect::<Result<_>>().map(Self)
    }
}

/// `1`, or `1/2` for a twist that counts modulo 2.
fn read_twist(source: &Source, text: &str, twists: usize) -> Result<(usize, usize)> {
    let (twist, modulus) = match text.split_once('/') {
        Some((twist, modulus)) => (twist, source.number(modulus, "a twist's modulus", 1..=twists)?),
        None => (text, twists),
    };
    if !twists.is_multiple_of(modulus) {
        return Err(
            source.error(text, format!("the modulus {modulus} does not divide the set's {twists} twists"))
        );
    }
    Ok((source.number(twist, "a twist", 0..=modulus - 1)?, modulus))
}
