//! Kaggle's Santa 2023: `puzzle_info.csv` has the moves of each type of puzzle, `puzzles.csv` has positions with
//! their own goals, and a submission has the moves for each id.

mod table;

use std::collections::{HashMap, HashSet};

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, Result, Source};
use table::rows;

use super::{locate_if_unplaced, push_position, repeated_source};
use crate::model::{Draft, Label, MAX_STICKERS, Metric, Piece, Position, Puzzle, State, Transform};

/// How many types the help of an error lists.
const TYPES_SHOWN: usize = 40;

/// The types of puzzle in a `puzzle_info.csv`.
#[derive(Clone, Debug)]
pub struct Santa<'a> {
    source: &'a Source,
    /// Each type's name, and its moves as written.
    types: Vec<(&'a str, &'a str)>,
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
        mut label: impl FnMut(&str) -> Option<Label>,
    ) -> Result<State> {
        let count = text.split(';').count();
        if count != slots {
            let message =
                format!("this state has {}, but {} has {slots}", counted(count, "slot"), self.puzzle_type);
            return Err(source.error(text, message));
        }
        let mut pieces = Vec::with_capacity(slots);
        for word in text.split(';') {
            let Some(label) = label(word.trim()) else {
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
        let heading = source.text().trim_start().lines().next().unwrap_or_default();
        let mut columns = heading.split([',', ';', '\t']).map(|column| column.trim_matches([' ', '"']));
        !heading.starts_with('#') && columns.any(|column| column.eq_ignore_ascii_case("allowed_moves"))
    }

    /// Reads a `puzzle_info.csv`. A type's moves are read only when it is used.
    ///
    /// # Errors
    ///
    /// If the heading lacks a column, a row has the wrong number of fields, or a type is defined twice.
    pub fn read(source: &'a Source) -> Result<Self> {
        let types: Vec<(&str, &str)> =
            rows(source, ["puzzle_type", "allowed_moves"])?.into_iter().map(<_>::from).collect();
        let mut seen = HashSet::new();
        match types.iter().find(|(name, _)| !seen.insert(name)) {
            Some((name, _)) => Err(source.error(name, format!("the type {} is defined twice", quoted(name)))),
            None => Ok(Self { source, types }),
        }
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
        let mut draft = Draft::new(name);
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
        let table = rows(source, ["id", "puzzle_type", "solution_state", "initial_state", "num_wildcards"])?;
        let row = |[id, puzzle_type, goal, start, wildcards]: [_; 5]| Row {
            id,
            puzzle_type,
            goal,
            start,
            wildcards,
        };
        let rows: Vec<Row<'_>> = table.into_iter().map(row).collect();
        if rows.is_empty() {
            return Err(source.error_at_end("there is no position in the file"));
        }
        let mut runs = Vec::new();
        let mut ids = HashSet::new();
        for run in rows.chunk_by(|a, b| a.puzzle_type == b.puzzle_type && a.goal == b.goal) {
            let puzzle = self.puzzle_of(source, &run[0])?;
            let mut positions = Vec::new();
            for row in run {
                source.number(row.id, "the id", 0..=usize::MAX)?;
                if !ids.insert(row.id) {
                    return Err(source.error(row.id, format!("the id {} is used twice", row.id)));
                }
                let wildcards = source.number(row.wildcards, "the number of wildcards", 0..=MAX_STICKERS)?;
                let start = row.state(source, row.start, puzzle.slots(), |word| puzzle.labels.find(word))?;
                let locate = |error| source.locate(row.start, error);
                let mut position = puzzle.position(row.id, start).map_err(locate)?;
                position.metric = Some(Metric::Step);
                position.wildcards = wildcards;
                push_position(&mut positions, position).map_err(locate)?;
            }
            runs.push((puzzle, positions));
        }
        Ok(runs)
    }

    /// The puzzle with the type and the goal of `row`, which is a part of `source`.
    fn puzzle_of(&self, source: &Source, row: &Row<'_>) -> Result<Puzzle> {
        let mut draft = self
            .draft(row.puzzle_type)
            .map_err(|error| locate_if_unplaced(source, row.puzzle_type, error))?;
        let goal =
            row.state(source, row.goal, draft.slots(), |word| Some(draft.puzzle.labels.intern(word)))?;
        draft.add_goal(goal)?;
        draft.finish()
    }

    /// The first line of a submission.
    pub const SUBMISSION_HEADING: &'static str = "id,moves\n";

    /// The line of a submission for a position and its solution.
    pub fn submission_line(position: &Position, moves: &[String]) -> String {
        let steps = moves
            .iter()
            .map(|step| step.strip_suffix('\'').map_or_else(|| step.clone(), |name| format!("-{name}")));
        format!("{},{}\n", position.name(), steps.collect::<Vec<String>>().join("."))
    }

    /// Reads a submission: for each id, its moves in cubers' notation.
    ///
    /// # Errors
    ///
    /// If the heading lacks a column, a row has the wrong number of fields, or an id is used twice.
    pub fn submission(source: &Source) -> Result<HashMap<String, String>> {
        let mut solutions = HashMap::new();
        for [id, moves] in rows(source, ["id", "moves"])? {
            let steps = moves.split('.').map(|step| {
                step.strip_prefix('-').map_or_else(|| step.to_owned(), |name| format!("{name}'"))
            });
            if solutions.insert(id.to_owned(), steps.collect::<Vec<String>>().join(" ")).is_some() {
                return Err(source.error(id, format!("the id {} is used twice", quoted(id))));
            }
        }
        Ok(solutions)
    }
}

/// Adds the move whose slots are `list`, such as `1, 2, 0`. The first move decides the number of slots.
fn add_generator(source: &Source, draft: &mut Draft, name: &str, list: &str) -> Result<()> {
    let locate = |error| source.locate(name, error);
    let words: Vec<&str> = list.split(',').map(str::trim).collect();
    if draft.slots() == 0 {
        draft.add_set("SLOTS", words.len(), 1).map_err(locate)?;
    }
    let slots = draft.slots();
    if words.len() != slots {
        let found = counted(words.len(), "slot");
        return Err(
            source.error(name, format!("the move {} has {found}, but the first has {slots}", quoted(name)))
        );
    }
    if name.starts_with('-') || name.contains('.') {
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
