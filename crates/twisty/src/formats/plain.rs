//! Plain files of states. A state is a line of labels, or stickers on as many lines as they take.

use std::iter::Peekable;
use std::str::Lines;

use deosil_base::{Allowance, Result, Source};

use super::{COPIES_OF_A_GOAL, content_lines, uncommented};
use crate::model::{Puzzle, Row, RowReader, Scheme, State};

/// One state of a plain file.
pub(super) struct Plain<'a> {
    /// The line on which it starts.
    pub(super) line: &'a str,
    pub(super) state: State,
    scheme: Option<Scheme>,
}

pub(super) struct PlainStates<'a> {
    puzzle: &'a Puzzle,
    source: &'a Source,
    are_goals: bool,
    lines: Peekable<Lines<'a>>,
    /// `None` if the puzzle has no stickers.
    reader: Option<RowReader<'a>>,
    /// Stickers that were read ahead.
    rows: Vec<Row<'a>>,
}

impl Puzzle {
    pub(super) fn plain_states<'a>(&'a self, source: &'a Source, are_goals: bool) -> PlainStates<'a> {
        let reader = RowReader::new(self, source.text());
        let lines = source.text().lines().peekable();
        PlainStates { puzzle: self, source, are_goals, lines, reader, rows: Vec::new() }
    }

    /// The labels of one goal may take several lines. The colours of goals are kept, so that positions are read in them.
    pub(super) fn plain_goals(&mut self, source: &Source, allowance: &Allowance) -> Result<Vec<State>> {
        if content_lines(source).flat_map(State::words).count() == self.slots() {
            let joined = Source::new(source.name(), content_lines(source).collect::<Vec<&str>>().join("\n"));
            let goal = self.read_state(&joined, joined.text(), true);
            if goal.is_ok() || self.looks_like_labels(joined.text()) {
                return Ok(vec![goal?]);
            }
        }
        if let Some(Ok(first)) = self.plain_states(source, true).next()
            && first.scheme.is_some()
        {
            self.scheme = first.scheme;
        }
        let mut goals = Vec::new();
        for read in self.plain_states(source, true) {
            self.afford_states(source, goals.len() * COPIES_OF_A_GOAL, allowance)?;
            goals.push(read?.state);
        }
        Ok(goals)
    }

    /// The puzzle in the colours of the first state in `source`, if that is given as coloured stickers. Nets then show
    /// these colours, and later stickers in them must be of the same puzzle. `None` if it gives no colours.
    pub fn with_colours_of(&self, source: &Source) -> Option<Self> {
        self.net.as_ref()?;
        let scheme = self.plain_states(source, false).next()?.ok()?.scheme?;
        Some(Self { scheme: Some(scheme), ..self.clone() })
    }
}

impl<'a> PlainStates<'a> {
    /// The state on `line`, unless it is to be read as stickers.
    fn labels(&self, line: &'a str) -> Option<Result<Plain<'a>>> {
        let slots = self.puzzle.slots();
        if self.reader.is_some() && State::words(line).take(slots + 1).count() != slots {
            return None;
        }
        let read = self.puzzle.read_state(self.source, line, self.are_goals);
        (read.is_ok() || self.puzzle.looks_like_labels(line))
            .then(|| Ok(Plain { line, state: read?, scheme: None }))
    }

    /// Takes the rows of one state. What is too little for another belongs to it, so that the error counts it.
    fn stickers(&mut self, wanted: usize) -> Result<Plain<'a>> {
        let mut count = 0;
        let ends: Vec<usize> = self
            .rows
            .iter()
            .map(|row| {
                count += row.cells.len();
                count
            })
            .collect();
        let nearest = (0..ends.len()).min_by_key(|&row| ends[row].abs_diff(wanted)).unwrap_or(0);
        let has_another = 2 * count >= 3 * wanted;
        let rows: Vec<Row<'a>> =
            self.rows.drain(..if has_another { nearest + 1 } else { ends.len() }).collect();
        let line = rows[0].line.trim();
        match self.puzzle.state_of_rows(self.source, &rows, self.are_goals) {
            Ok((state, scheme)) => Ok(Plain { line, state, scheme }),
            Err(_) if State::words(line).nth(2).is_some() && self.puzzle.looks_like_labels(line) => {
                Ok(Plain {
                    line,
                    state: self.puzzle.read_state(self.source, line, self.are_goals)?,
                    scheme: None,
                })
            }
            Err(error) => Err(error),
        }
    }
}

impl<'a> Iterator for PlainStates<'a> {
    type Item = Result<Plain<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let wanted = self.reader.as_ref().map_or(0, RowReader::wanted);
        let mut count: usize = self.rows.iter().map(|row| row.cells.len()).sum();
        while let Some(line) = self.lines.peek().map(|line| uncommented(line)) {
            if !line.trim().is_empty() {
                if let Some(read) = self.labels(line.trim()) {
                    if count > 0 {
                        break;
                    }
                    self.lines.next();
                    return Some(read);
                }
                let known = self.rows.len();
                self.reader.as_mut()?.add(line, &mut self.rows);
                count += self.rows[known..].iter().map(|row| row.cells.len()).sum::<usize>();
            }
            self.lines.next();
            if count > 0 && 2 * count >= 3 * wanted {
                break;
            }
        }
        (count > 0).then(|| self.stickers(wanted))
    }
}
