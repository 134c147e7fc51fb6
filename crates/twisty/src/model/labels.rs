//! Labels say which pieces are alike. Files use numbers or words.

use std::collections::{BTreeSet, HashMap};

use deosil_base::wording::quoted;
use deosil_base::{Error, Result};

/// A number stands for itself, and a word for its place in [`Labels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Label(u32);

impl Label {
    /// In a goal: any piece will do. In a position: a piece that no slot asks for.
    pub(crate) const ANY: Self = Self(u32::MAX);
    pub(crate) const MAX_NUMBER: usize = 999_999;
    const FIRST_WORD: usize = Self::MAX_NUMBER + 1;

    pub(crate) fn numbered(number: usize) -> Self {
        debug_assert!(number <= Self::MAX_NUMBER);
        Self(number as u32)
    }

    pub(crate) fn number(self) -> Option<usize> {
        Some(self.0 as usize).filter(|&number| number <= Self::MAX_NUMBER)
    }

    fn from_digits(text: &str) -> Option<Self> {
        let number: usize = text.parse().ok()?;
        (number <= Self::MAX_NUMBER && number.to_string() == text).then(|| Self::numbered(number))
    }
}

/// Whether `c` may stand between the labels of a state's text.
pub(super) fn separates_labels(c: char) -> bool {
    c.is_whitespace() || ",;|".contains(c)
}

fn lower_case(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

pub(super) fn fold_case(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

/// The words that a puzzle uses as labels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    words: Vec<String>,
    by_word: HashMap<String, Label>,
    /// `None` where several words differ only in letter case.
    by_lower_case: HashMap<String, Option<Label>>,
}

impl Labels {
    pub(crate) fn intern(&mut self, text: &str) -> Label {
        if let Some(label) = self.find_exactly(text) {
            return label;
        }
        let label = Label((Label::FIRST_WORD + self.words.len()) as u32);
        self.words.push(text.to_owned());
        self.by_word.insert(text.to_owned(), label);
        self.by_lower_case.entry(lower_case(text)).and_modify(|only| *only = None).or_insert(Some(label));
        label
    }

    /// Interns a label of a definition's goal. It must be a word that a state's text can spell.
    pub(crate) fn define(&mut self, text: &str) -> Result<Label> {
        let error = |help: &str| Error::new(format!("{} cannot be a label", quoted(text))).with_help(help);
        if text.contains(|c| separates_labels(c) || c == ':') {
            return Err(error("a label is one word, without commas, colons, semicolons or bars"));
        }
        if text.is_empty() || text == "?" || text.starts_with('#') || text.contains(char::is_control) {
            return Err(error("give pieces that need not be told apart one label"));
        }
        Ok(self.intern(text))
    }

    /// The label spelled `text`, or the only one that differs from it just in letter case.
    pub(crate) fn find(&self, text: &str) -> Option<Label> {
        self.find_exactly(text).or_else(|| *self.by_lower_case.get(&lower_case(text))?)
    }

    /// Each of `labels` by its small initial. Empty unless all are words whose initials differ.
    pub(super) fn initials(&self, labels: &BTreeSet<Label>) -> HashMap<char, Label> {
        let mut initials = HashMap::new();
        for &label in labels {
            let initial = self.text(label).chars().next().filter(|initial| initial.is_alphabetic());
            if initial.is_none_or(|initial| initials.insert(fold_case(initial), label).is_some()) {
                return HashMap::new();
            }
        }
        initials
    }

    fn find_exactly(&self, text: &str) -> Option<Label> {
        Label::from_digits(text).or_else(|| self.by_word.get(text).copied())
    }

    pub(crate) fn text(&self, label: Label) -> String {
        match label.number() {
            Some(number) => number.to_string(),
            None if label == Label::ANY => "?".to_owned(),
            None => self.words[label.0 as usize - Label::FIRST_WORD].clone(),
        }
    }
}
