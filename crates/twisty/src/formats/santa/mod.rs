//! Kaggle's Santa 2023: `puzzle_info.csv` has the moves of each type of puzzle, `puzzles.csv` has positions with
//! their own goals, and a submission has the moves for each id.

mod submission;
mod table;

use std::collections::HashSet;

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Allowance, Error, Result, Source};
use table::{has_column, rows};

use super::{locate_if_unplaced, push_position, repeated_source};
use crate::model::{Draft, Label, MAX_STICKERS, Metric, Piece, Position, Puzzle, State, Transform};

/// How many types the help of an error lists.
const TYPES_SHOWN: usize = 40;
const MAX_TYPES: usize = 10_000;
/// What a position takes beside its slots, with its name and its place among the ids.
const BYTES_A_POSITION: usize = 400;

/// The types of puzzle in a `puzzle_info.csv`.
#[derive(Clone, Debug)]
pub struct Santa<'a> {
    source: &'a Source,
    /// Each type's name, and its moves as written.
    types: Vec<(&'a str, &'a str)>,
    allowance: Allowance,
}

/// A row of a `puzzles.csv`, as written.
struct Row<'a> {
    id: &'a str,
    puzzle_type: &'a str,
    goal: &'a str,
    start: &'a str,
    wildcards: &'a str,
}

impl Row<'_> {
    /// Reads `text`, the goal or the start, whose labels stand between semicolons.
    fn state(
        &self,
        source: &Source,
        text: &str,
        slots: usize,
        mut label: impl FnMut(&str) -> Result<Option<Label>>,
    ) -> Result<State> {
        let count = text.split(';').count();
        if count != slots {
            let message =
                format!("this state has {}, but {} has {slots}", counted(count, "slot"), self.puzzle_type);
            return Err(source.error(text, message));
        }
        let mut pieces = Vec::with_capacity(slots);
        for word in text.split(';') {
            let Some(label) = label(word.trim())? else {
                return Err(source.error(word, format!("the goal has no label {}", quoted(word))));
            };
            pieces.push(Piece::new(label, 0, 1));
        }
        Ok(State(pieces))
    }
}

impl<'a> Santa<'a> {
    /// Whether `source` has the heading of a `puzzle_info.csv`.
    pub fn is_definition(source: &Source) -> bool {
        has_column(source, "allowed_moves")
    }

    /// Reads a `puzzle_info.csv`. A type's moves are read only when it is used.
    ///
    /// # Errors
    ///
    /// If the heading lacks a column, a row has the wrong number of fields, or a type is defined twice.
    pub fn read(source: &'a Source) -> Result<Self> {
        let mut types = Vec::new();
        let mut seen = HashSet::new();
        for row in rows(source, ["puzzle_type", "allowed_moves"])? {
            let [name, moves] = row?;
            if !seen.insert(name) {
                return Err(source.error(name, format!("the type {} is defined twice", quoted(name))));
            }
            if types.len() == MAX_TYPES {
                let error = Error::limit(format!("the file goes beyond the limit of {MAX_TYPES} types"));
                return Err(source.locate(name, error));
            }
            types.push((name, moves));
        }
        Ok(Self { source, types, allowance: Allowance::default() })
    }

    /// Holds all further reading to the memory and time of `allowance`, and counts positions as held in it.
    #[must_use]
    pub fn within(self, allowance: &Allowance) -> Self {
        Self { allowance: allowance.clone(), ..self }
    }

    /// The puzzle of one type, with every piece told apart. If there is only one type, it needs no name.
    ///
    /// # Errors
    ///
    /// If the file has no such type, if there is no name and not just one type, or if the moves are malformed or
    /// beyond a limit.
    pub fn puzzle(&self, name: Option<&str>) -> Result<Puzzle> {
        match (name, &self.types[..]) {
            (Some(name), _) | (None, &[(name, _)]) => self.draft(name)?.finish(),
            (None, _) => Err(Error::new(format!(
                "{} holds {} of puzzle",
                self.source.name(),
                counted(self.types.len(), "type")
            ))
            .with_help(format!("choose one with --type: {}", self.names()))),
        }
    }

    fn names(&self) -> String {
        listed(self.types.iter().take(TYPES_SHOWN).map(|(name, _)| name))
    }

    fn draft(&self, name: &str) -> Result<Draft> {
        let source = self.source;
        let unknown = || {
            Error::new(format!("{} has no type {}", source.name(), quoted(name)))
                .with_help(format!("it has {}", self.names()))
        };
        let &(_, text) = self.types.iter().find(|known| known.0 == name).ok_or_else(unknown)?;
        let malformed =
            |part: &str| source.error(part, "expected moves in the form {'l': [1, 2, 0], 'r': [2, 0, 1]}");
        let body = text
            .strip_prefix('{')
            .and_then(|text| text.strip_suffix('}')?.trim().strip_suffix(']'))
            .ok_or_else(|| malformed(text))?;
        let mut draft = Draft::new(name).within(source, source.text().len(), &self.allowance)?;
        for entry in body.split(']') {
            let (key, list) = entry
                .split_once('[')
                .and_then(|(key, list)| Some((key.trim_end().strip_suffix(':')?, list)))
                .ok_or_else(|| malformed(entry))?;
            let name = key.trim_matches([',', ' ', '\'', '"']);
            add_generator(source, &mut draft, name, list)?;
        }
        Ok(draft)
    }

    /// Reads a `puzzles.csv`, as runs of rows that share a type and a goal. Each position is named by its id, and
    /// counts in steps.
    ///
    /// # Errors
    ///
    /// If the table is malformed or has no rows or too many, if an id is used twice, if a type is unknown or
    /// malformed, or if a state does not have its goal's pieces.
    pub fn positions(&self, source: &Source) -> Result<Vec<(Puzzle, Vec<Position>)>> {
        let work = format!("reading {}", source.name());
        let texts = self.source.text().len() + source.text().len();
        let mut runs: Vec<(Puzzle, Vec<Position>)> = Vec::new();
        let mut kind_of_run = None;
        let mut ids = HashSet::new();
        for row in rows(source, ["id", "puzzle_type", "solution_state", "initial_state", "num_wildcards"])? {
            let [id, puzzle_type, goal, start, wildcards] = row?;
            let row = Row { id, puzzle_type, goal, start, wildcards };
            if kind_of_run.replace((puzzle_type, goal)) != Some((puzzle_type, goal)) {
                // Each label of the goal is stored twice.
                self.allowance.afford(&work, texts + 2 * goal.len())?;
                let puzzle = self.puzzle_of(source, &row)?;
                self.allowance.hold(&work, puzzle.bytes() + 2 * goal.len())?;
                runs.push((puzzle, Vec::new()));
            }
            let (puzzle, positions) = runs.last_mut().expect("the first row begins a run");
            if !ids.insert(source.number(id, "the id", 0..=usize::MAX)?) {
                return Err(source.error(id, format!("the id {id} is used twice")));
            }
            self.allowance.hold(&work, BYTES_A_POSITION + puzzle.slots() * size_of::<Piece>())?;
            self.allowance.afford(&work, texts)?;
            let position = self.position(source, &row, puzzle, &work)?;
            push_position(positions, position).map_err(|error| source.locate(start, error))?;
        }
        if runs.is_empty() {
            return Err(source.error_at_end("there is no position in the file"));
        }
        Ok(runs)
    }

    fn position(&self, source: &Source, row: &Row<'_>, puzzle: &Puzzle, work: &str) -> Result<Position> {
        let wildcards = source.number(row.wildcards, "the number of wildcards", 0..=MAX_STICKERS)?;
        let start = row.state(source, row.start, puzzle.slots(), |word| {
            self.allowance.check_time(work)?;
            Ok(puzzle.labels.find(word))
        })?;
        let mut position = puzzle.position(row.id, start).map_err(|error| source.locate(row.start, error))?;
        position.metric = Some(Metric::Step);
        position.wildcards = wildcards;
        Ok(position)
    }

    /// The puzzle with the type and the goal of `row`, which is a part of `source`.
    fn puzzle_of(&self, source: &Source, row: &Row<'_>) -> Result<Puzzle> {
        let mut draft = self
            .draft(row.puzzle_type)
            .map_err(|error| locate_if_unplaced(source, row.puzzle_type, error))?;
        let goal =
            row.state(source, row.goal, draft.slots(), |word| Ok(Some(draft.puzzle.labels.intern(word))))?;
        draft.add_goal(goal)?;
        draft.finish()
    }
}

/// Adds the move whose slots are `list`, such as `1, 2, 0`. The first move decides the number of slots.
fn add_generator(source: &Source, draft: &mut Draft, name: &str, list: &str) -> Result<()> {
    let locate = |error| source.locate(name, error);
    let count = list.split(',').count();
    if draft.slots() == 0 {
        draft.add_set("SLOTS", count, 1).map_err(locate)?;
    }
    let slots = draft.slots();
    if count != slots {
        let found = counted(count, "slot");
        return Err(
            source.error(name, format!("the move {} has {found}, but the first has {slots}", quoted(name)))
        );
    }
    let words: Vec<&str> = list.split(',').map(str::trim).collect();
    if name.starts_with('-') || name.contains(['.', '"']) {
        return Err(source.error(name, format!("a submission could not name the move {}", quoted(name))));
    }
    let slot = |word: &&str| source.number(word, "a slot", 0..=slots - 1);
    let sources = words.iter().map(slot).collect::<Result<Vec<usize>>>()?;
    if let Some(at) = repeated_source(&sources) {
        return Err(
            source.error(words[at], format!("the move {} lists slot {} twice", quoted(name), sources[at]))
        );
    }
    let index = draft.add_move(name, Transform::untwisted(&sources)).map_err(locate)?;
    draft.make_generator(index);
    Ok(())
}
