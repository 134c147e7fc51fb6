//! Words, lines and blocks of rows.

use std::iter::Peekable;
use std::ops::RangeInclusive;

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, Result, Source};

use crate::formats::{SETS_SHOWN, content_lines};
use crate::model::{Label, Piece, Set, State};

pub(super) struct Scanner<'a> {
    pub(super) source: &'a Source,
    lines: Peekable<Box<dyn Iterator<Item = &'a str> + 'a>>,
    /// What is left of the present line.
    rest: &'a str,
    /// twsearch wants each row on one line. ksolve+ reads words, wherever they stand.
    rows_are_lines: bool,
}

/// What a block says about one set: a row of labels, and a row of twists that may be empty.
pub(super) struct Rows<'a, 's> {
    pub(super) set: &'s Set,
    pub(super) labels: Vec<&'a str>,
    pub(super) twists: Vec<&'a str>,
}

/// The rows between a keyword and its `End`.
pub(super) struct Block<'a, 's> {
    pub(super) rows: Vec<Rows<'a, 's>>,
    /// Whether the file stopped after a whole row, with no `End`.
    pub(super) is_unclosed: bool,
}

impl Rows<'_, '_> {
    /// Whether a `?` marks the label of the set's slot `at`.
    pub(super) fn opens_label(&self, at: usize) -> bool {
        self.labels[at].starts_with('?')
    }

    /// Whether a `?` marks the twist of the set's slot `at`.
    pub(super) fn opens_twist(&self, at: usize) -> bool {
        self.twists.get(at).is_some_and(|twist| twist.starts_with('?'))
    }
}

/// An entry without its `?`. `None` if it is nothing else.
fn value_of(entry: &str) -> Option<&str> {
    Some(entry.strip_prefix('?').unwrap_or(entry)).filter(|value| !value.is_empty())
}

fn is_entry(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || c == '?' || c == '-')
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a Source, rows_are_lines: bool) -> Self {
        let lines: Box<dyn Iterator<Item = &'a str>> = Box::new(content_lines(source));
        Self { source, lines: lines.peekable(), rest: "", rows_are_lines }
    }

    pub(super) fn peek(&mut self) -> Option<&'a str> {
        let line = if self.rest.is_empty() { *self.lines.peek()? } else { self.rest };
        line.split_whitespace().next()
    }

    pub(super) fn word(&mut self) -> Option<&'a str> {
        let word = self.peek()?;
        let line = if self.rest.is_empty() { self.lines.next()? } else { self.rest };
        self.rest = line[word.len()..].trim_start();
        Some(word)
    }

    pub(super) fn rest_of_line(&mut self) -> &'a str {
        std::mem::take(&mut self.rest)
    }

    /// The next word, which `keyword` needs.
    pub(super) fn argument(&mut self, keyword: &str, what: &str) -> Result<&'a str> {
        let word = if self.rows_are_lines && self.rest.is_empty() { None } else { self.word() };
        word.ok_or_else(|| self.source.error(keyword, format!("{} lacks {what}", quoted(keyword))))
    }

    pub(super) fn number(
        &mut self,
        keyword: &str,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize> {
        self.source.number(self.argument(keyword, what)?, what, range)
    }

    /// The words up to the `End` that closes `keyword`.
    pub(super) fn until_end(&mut self, keyword: &str) -> Result<Vec<&'a str>> {
        std::iter::from_fn(|| self.word_before_end(keyword).transpose()).collect()
    }

    /// The next word, or `None` for the `End` that closes `keyword`.
    pub(super) fn word_before_end(&mut self, keyword: &str) -> Result<Option<&'a str>> {
        match self.word() {
            Some(word) => Ok(Some(word).filter(|word| !word.eq_ignore_ascii_case("End"))),
            None => Err(self.source.error(keyword, format!("this {} lacks its `End`", quoted(keyword)))),
        }
    }

    pub(super) fn unsupported(&self, keyword: &str) -> Error {
        self.source.error(
            keyword,
            format!("{} is not supported, and ignoring it could change the answer", quoted(keyword)),
        )
    }

    /// The place in `sets` of the set called `name`.
    pub(super) fn set(&self, sets: &[Set], name: &str) -> Result<usize> {
        let exact = sets.iter().position(|set| set.name == name);
        exact.or_else(|| sets.iter().position(|set| set.name.eq_ignore_ascii_case(name))).ok_or_else(|| {
            let known = listed(sets.iter().take(SETS_SHOWN).map(|set| &set.name));
            self.source
                .error(name, format!("expected the name of a set or `End`, found {}", quoted(name)))
                .with_help(if sets.is_empty() {
                    "no `Set` line comes before this".to_owned()
                } else {
                    format!("the sets are {known}")
                })
        })
    }

    /// Reads a block up to its `End`.
    pub(super) fn block<'s>(&mut self, keyword: &str, sets: &'s [Set]) -> Result<Block<'a, 's>> {
        let mut block: Vec<Rows<'a, 's>> = Vec::new();
        loop {
            let name = match self.word() {
                Some(word) if word.eq_ignore_ascii_case("End") => {
                    return Ok(Block { rows: block, is_unclosed: false });
                }
                Some(word) => word,
                None if block.is_empty() => {
                    return Err(self
                        .source
                        .error(keyword, format!("this {} lacks its rows and its `End`", quoted(keyword))));
                }
                None => return Ok(Block { rows: block, is_unclosed: true }),
            };
            let set = &sets[self.set(sets, name)?];
            if block.iter().any(|rows| rows.set == set) {
                return Err(self
                    .source
                    .error(name, format!("the set {} stands twice in one block", quoted(name))));
            }
            let labels = self.row(name, set)?;
            let twists = if self.peek().is_some_and(is_entry) { self.row(name, set)? } else { Vec::new() };
            block.push(Rows { set, labels, twists });
        }
    }

    fn row(&mut self, name: &'a str, set: &Set) -> Result<Vec<&'a str>> {
        let mut row = Vec::new();
        let mut surplus = 0;
        loop {
            let ended = if self.rows_are_lines {
                !row.is_empty() && self.rest.is_empty()
            } else {
                row.len() == set.slots.len()
            };
            if ended || !self.peek().is_some_and(is_entry) {
                break;
            }
            let word = self.word();
            if row.len() < set.slots.len() {
                row.extend(word);
            } else {
                surplus += 1;
            }
        }
        if row.len() + surplus == set.slots.len() {
            return Ok(row);
        }
        let message = format!(
            "a row of {} needs {}, but this one has {}",
            quoted(name),
            counted(set.slots.len(), "number"),
            row.len() + surplus
        );
        Err(match self.rest.split_whitespace().next() {
            Some(stray) => self.source.error(stray, format!("{message} before {}", quoted(stray))),
            None => self.source.error(row.last().unwrap_or(&name), message),
        })
    }

    pub(super) fn label(&self, word: &str, first: usize) -> Result<Label> {
        Ok(Label::numbered(self.source.number(word, "a label", first..=Label::MAX_NUMBER - 1)? + 1 - first))
    }

    /// Writes the rows of a block into `state`. Labels count from `first`. `?` alone is an unknown label or
    /// twist, and before a number it is passed over.
    pub(super) fn fill(&self, state: &mut State, block: &[Rows<'_, '_>], first: usize) -> Result<()> {
        for rows in block {
            for (at, slot) in rows.set.slots.clone().enumerate() {
                let label = match value_of(rows.labels[at]) {
                    Some(label) => self.label(label, first)?,
                    None => Label::ANY,
                };
                let twists = rows.set.twists;
                state.0[slot] = match value_of(rows.twists.get(at).unwrap_or(&"0")) {
                    Some(twist) => {
                        Piece::new(label, self.source.number(twist, "a twist", 0..=twists - 1)?, twists)
                    }
                    None => Piece::new(label, 0, 1),
                };
            }
        }
        Ok(())
    }
}
