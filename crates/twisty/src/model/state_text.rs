//! A state as one line: a word for each slot, set after set.
//!
//! ```text
//! red     a label                  UF:1     a label and its twist
//! ?       in a goal: any piece     UF:?     a twist that does not matter
//! ?:0     any piece, untwisted     U:1/2    a twist that counts modulo 2
//! ```

use std::collections::BTreeSet;

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, Result, Source};

use super::labels::{fold_case, separates_labels};
use super::{Label, Piece, Puzzle, Set, State, words_of};

/// How many labels the help of an error lists.
const LABELS_SHOWN: usize = 20;
/// How many slots of one set a sentence lists.
const SLOTS_SHOWN: usize = 12;
/// How many words tell labels from stickers. Every solid has so many corners or edges, with labels of several letters.
const WORDS_JUDGED: usize = 8;

impl Puzzle {
    /// Reads a state: a label for each slot, with `:` and its twist where it has one. Initials do for labels that they
    /// tell apart. A built-in cube, pyraminx, skewb or megaminx also takes its stickers: see [`Puzzle::stickers`].
    ///
    /// # Errors
    ///
    /// If there is not one word for each slot, if no piece has one of the labels, or if a twist is out of range. If
    /// stickers are too many or too few, or do not make the puzzle's pieces.
    pub fn state(&self, text: &Source) -> Result<State> {
        let as_labels = self.read_state(text, text.text(), false);
        if as_labels.is_ok() || self.net.is_none() {
            return as_labels;
        }
        match self.read_stickers(text) {
            Err(_) if self.looks_like_labels(text.text()) => as_labels,
            Err(error)
                if text.text().contains('\'') && words_of(text.text()).all(|word| self.is_move(word)) =>
            {
                Err(error.with_help("these look like moves, which --alg takes"))
            }
            as_stickers => as_stickers.map(|(state, _)| state),
        }
    }

    /// The state with these labels, one for each slot. It undoes [`Puzzle::labels`].
    ///
    /// # Errors
    ///
    /// If there is not one label for each slot, if no piece has one of them, or if a twist is out of range.
    /// Whether the state has the goal's pieces is left to [`Puzzle::position`].
    pub fn state_from_labels(&self, labels: &[impl AsRef<str>]) -> Result<State> {
        if labels.len() != self.slots() {
            let needed = counted(self.slots(), "label");
            return Err(Error::new(format!("a state needs {needed}, but the list has {}", labels.len())));
        }
        let known = self.known_labels();
        let mut state = State(Vec::with_capacity(labels.len()));
        for (slot, word) in labels.iter().enumerate() {
            let word = word.as_ref();
            let twists = self.set_of(slot).twists;
            let piece = match word.split_once(':') {
                Some((name, twist)) if twists > 1 => {
                    let source = Source::new(format!("the label at index {slot}"), word);
                    read_twisted(self.known_label(&known, name)?, &source, twist, twists)?
                }
                _ => Piece::new(self.known_label(&known, word)?, 0, twists),
            };
            state.0.push(piece);
        }
        self.forget_ignored_twists(&mut state);
        Ok(state)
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
        // A list may keep the brackets that a program printed.
        let is_label = |word: &str| self.labels.find(word).is_some();
        let inner = text.trim().strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')']));
        let text = inner.filter(|_| !State::words(text).next().is_some_and(is_label)).unwrap_or(text);
        let known = self.known_labels();
        let initials = self.labels.initials(&known);
        let by_initial = |word: &str| {
            let mut letters = word.chars();
            let initial = letters.next().filter(|_| letters.next().is_none())?;
            initials.get(&fold_case(initial)).copied()
        };
        let may_lack_spaces = !initials.is_empty() && State::words(text).count() != self.slots();
        let is_run = |word: &str| {
            let fits = |&letter: &char| letter == '?' || initials.contains_key(&fold_case(letter));
            2 * word.chars().filter(fits).count() > word.chars().count()
                && !word.contains(':')
                && self.labels.find(word).is_none()
        };
        let words = State::words(text).flat_map(|word| {
            let is_run = may_lack_spaces && is_run(word);
            word.split_inclusive(move |_| is_run)
        });
        let mut state = State::from_words(&self.sets, source, text, words, |word| {
            if word == "?" && is_goal && self.labels.find(word).is_none() {
                return Ok(Label::ANY);
            }
            if let Some(label) = by_initial(word) {
                return Ok(label);
            }
            self.known_label(&known, word).map_err(|error| source.locate(word, error))
        })?;
        self.forget_ignored_twists(&mut state);
        Ok(state)
    }

    /// Whether `text` is meant as labels rather than as stickers, if it is right as neither.
    pub(crate) fn looks_like_labels(&self, text: &str) -> bool {
        let Some(net) = &self.net else { return true };
        // Both forms have `?` and the names of faces.
        let is_telling =
            |word: &&str| *word != "?" && !net.faces.iter().any(|face| face.name.eq_ignore_ascii_case(word));
        let is_label = |word: &&&str| {
            let name = word.split(':').next().unwrap_or(word);
            let is_piece = name.chars().nth(1).is_some() && name.contains(char::is_alphabetic);
            word.starts_with("?:") || is_piece && self.labels.find(name).is_some()
        };
        let first: Vec<&str> =
            State::words(text).take(self.slots()).filter(is_telling).take(WORDS_JUDGED).collect();
        2 * first.iter().filter(is_label).count() > first.len()
    }

    /// The labels of the definition's pieces, and of the chosen goal's.
    fn known_labels(&self) -> BTreeSet<Label> {
        self.home.0.iter().chain(&self.start.0).map(|piece| piece.label).collect()
    }

    fn known_label(&self, known: &BTreeSet<Label>, word: &str) -> Result<Label> {
        if let Some(label) = self.labels.find(word)
            && known.contains(&label)
        {
            return Ok(label);
        }
        let mut shown: Vec<String> =
            known.iter().take(LABELS_SHOWN).map(|&label| self.labels.text(label)).collect();
        if known.len() > LABELS_SHOWN {
            shown.push("more".to_owned());
        }
        let error = Error::new(format!("no piece has the label {}", quoted(word)));
        Err(error.with_help(format!("the labels are {}", listed(shown))))
    }

    /// Slots as a reader would look for them: "slots 1, 2 and 5 of CORNERS".
    pub(crate) fn slots_in_words(&self, slots: &[usize]) -> String {
        let in_set = |slots: &[usize]| {
            let set = self.set_of(slots[0]);
            let of_set = if self.sets.len() > 1 { format!(" of {}", set.name) } else { String::new() };
            if slots.len() == set.slots.len() && slots.len() > 2 {
                return format!("all {} slots{of_set}", slots.len());
            }
            let number = |slot: &usize| (slot - set.slots.start + 1).to_string();
            let mut shown: Vec<String> = slots.iter().take(SLOTS_SHOWN).map(number).collect();
            if slots.len() > SLOTS_SHOWN {
                shown.push(format!("{} more", slots.len() - SLOTS_SHOWN));
            }
            format!("slot{} {}{of_set}", if slots.len() > 1 { "s" } else { "" }, listed(shown))
        };
        let groups: Vec<String> =
            slots.chunk_by(|&a, &b| self.set_of(a).slots.contains(&b)).map(in_set).collect();
        groups.join(", and ")
    }
}

impl State {
    /// The words of a state's text. Commas and bars may stand between them.
    pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
        text.split(separates_labels).filter(|word| !word.is_empty())
    }

    pub(crate) fn read(
        sets: &[Set],
        source: &Source,
        text: &str,
        label: impl FnMut(&str) -> Result<Label>,
    ) -> Result<Self> {
        Self::from_words(sets, source, text, Self::words(text), label)
    }

    /// `words` are those of `text`.
    fn from_words<'a>(
        sets: &[Set],
        source: &Source,
        text: &'a str,
        mut words: impl Iterator<Item = &'a str> + Clone,
        mut label: impl FnMut(&str) -> Result<Label>,
    ) -> Result<Self> {
        let slots = sets.last().map_or(0, |set| set.slots.end);
        let found = words.clone().count();
        if found != slots {
            let at = words.nth(slots).unwrap_or(text.trim());
            return Err(source.error(
                at,
                format!("a state needs {}, but {} has {found}", counted(slots, "label"), quoted(text.trim())),
            ));
        }
        let twists = sets.iter().flat_map(|set| std::iter::repeat_n(set.twists, set.slots.len()));
        let mut pieces = Vec::with_capacity(slots);
        for (word, twists) in words.zip(twists) {
            let piece = match word.split_once(':') {
                Some((name, twist)) => read_twisted(label(name)?, source, twist, twists)?,
                None => match (label(word), word.strip_prefix('-')) {
                    (Ok(Label::ANY), _) => Piece::new(Label::ANY, 0, 1),
                    (Ok(label), _) => Piece::new(label, 0, twists),
                    // As in a signed permutation.
                    (Err(_), Some(name)) if twists == 2 => Piece::new(label(name)?, 1, twists),
                    (Err(error), _) => return Err(error),
                },
            };
            pieces.push(piece);
        }
        Ok(Self(pieces))
    }
}

/// The piece with the twist `text`: `1`, `1/2` for one that counts modulo 2, or `?` for one that does not matter.
fn read_twisted(label: Label, source: &Source, text: &str, twists: usize) -> Result<Piece> {
    if text == "?" {
        return Ok(Piece::new(label, 0, 1));
    }
    let (twist, modulus) = match text.split_once('/') {
        Some((twist, modulus)) => (twist, source.number(modulus, "a twist's modulus", 1..=twists)?),
        None => (text, twists),
    };
    if !twists.is_multiple_of(modulus) {
        return Err(
            source.error(text, format!("the modulus {modulus} does not divide the set's {twists} twists"))
        );
    }
    let twist = source.number(twist, "a twist", 0..=modulus - 1)?;
    Ok(Piece::new(label, twist, modulus))
}
