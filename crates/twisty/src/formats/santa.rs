//! Kaggle's Santa 2023: `puzzle_info.csv` has the moves of each type of puzzle, `puzzles.csv` has positions with
//! their own goals, and a submission has the moves for each id.

use std::collections::{HashMap, HashSet};

use deosil_base::wording::{counted, listed, quoted};
use deosil_base::{Error, Result, Source};

use super::{push_position, repeated_source};
use crate::model::{Draft, MAX_STICKERS, Metric, Piece, Position, Puzzle, State};

/// The types of puzzle in a `puzzle_info.csv`.
#[derive(Clone, Debug)]
pub struct Santa<'a> {
    source: &'a Source,
    /// Each type's name, and its moves as written.
    types: Vec<(&'a str, &'a str)>,
}

/// The rows of a table, without its heading. Santa's fields hold no quotes and no line ends.
fn rows<'a, const N: usize>(source: &'a Source, columns: [&str; N]) -> Result<Vec<[&'a str; N]>> {
    let mut lines =
        source.text().lines().map(str::trim).filter(|line| !line.trim_matches([',', ';']).is_empty());
    let heading = lines.next().unwrap_or_default();
    let delimiter = if heading.contains(',') {
        ','
    } else if heading.contains('\t') {
        '\t'
    } else {
        ';'
    };
    let fields = |line: &'a str| {
        let mut is_quoted = false;
        let split = line.split(move |c| (is_quoted ^= c == '"', c == delimiter && !is_quoted).1);
        split.map(|field| field.trim().trim_matches('"').trim()).collect::<Vec<&str>>()
    };
    let names = fields(heading);
    let place = |column: &&str| names.iter().position(|name| name.eq_ignore_ascii_case(column));
    let places: Option<Vec<usize>> = columns.iter().map(place).collect();
    let places = places.ok_or_else(|| {
        source.error(heading, format!("expected a heading with the columns {}", listed(columns)))
    })?;
    let row = |line: &'a str| match fields(line) {
        fields if fields.len() == names.len() => Ok(std::array::from_fn(|column| fields[places[column]])),
        fields => Err(source.error(
            line,
            format!("this row has {}, but the heading has {}", counted(fields.len(), "field"), names.len()),
        )),
    };
    lines.map(row).collect()
}

impl<'a> Santa<'a> {
    /// Whether `source` has the heading of a `puzzle_info.csv`.
    pub fn is_definition(source: &Source) -> bool {
        let heading = source.text().trim_start().lines().next().unwrap_or_default();
        let mut columns = heading.split([',', ';', '\t']).map(|column| column.trim_matches([' ', '"']));
        !heading.starts_with('#') && columns.any(|column| column.eq_ignore_ascii_case("allowed_moves"))
    }

    /// Reads a `puzzle_info.csv`. A type's moves are read only when it is used.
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
        listed(self.types.iter().take(40).map(|(name, _)| name))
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
            let (key, words) = (
                key.trim_matches([',', ' ', '\'', '"']),
                list.split(',').map(str::trim).collect::<Vec<&str>>(),
            );
            if draft.slots() == 0 {
                draft
                    .add_set("SLOTS", words.len().min(MAX_STICKERS + 1), 1)
                    .map_err(|error| source.locate(key, error))?;
            }
            if words.len() != draft.slots() {
                return Err(source.error(
                    key,
                    format!(
                        "the move {} has {}, but the first has {}",
                        quoted(key),
                        counted(words.len(), "slot"),
                        draft.slots()
                    ),
                ));
            }
            if key.starts_with('-') || key.contains('.') {
                return Err(
                    source.error(key, format!("a submission could not name the move {}", quoted(key)))
                );
            }
            let sources = words
                .iter()
                .map(|word| source.number(word, "a slot", 0..=words.len() - 1))
                .collect::<Result<Vec<usize>>>()?;
            if let Some(at) = repeated_source(&sources) {
                return Err(source
                    .error(words[at], format!("the move {} lists slot {} twice", quoted(key), sources[at])));
            }
            let mut transform = draft.identity();
            sources.into_iter().enumerate().for_each(|(slot, from)| transform.set(slot, from, 0));
            let index = draft.add_move(key, transform).map_err(|error| source.locate(key, error))?;
            draft.make_generator(index);
        }
        Ok(draft)
    }

    /// Reads a `puzzles.csv`, as runs of rows that share a type and a goal. Each position is named by its id, and
    /// counts in steps.
    pub fn positions(&self, source: &Source) -> Result<Vec<(Puzzle, Vec<Position>)>> {
        let rows = rows(source, ["id", "puzzle_type", "solution_state", "initial_state", "num_wildcards"])?;
        let (mut runs, mut ids) = (Vec::new(), HashSet::new());
        for rows in rows.chunk_by(|a, b| a[1..3] == b[1..3]) {
            let [_, name, goal, ..] = rows[0];
            let mut draft = self
                .draft(name)
                .map_err(|error| if error.place().is_some() { error } else { source.locate(name, error) })?;
            let slots = draft.slots();
            let labels = |state: &str, label: &mut dyn FnMut(&str) -> Option<_>| {
                let piece = |word: &str| {
                    label(word.trim())
                        .map(|label| Piece::new(label, 0, 1))
                        .ok_or_else(|| source.error(word, format!("the goal has no label {}", quoted(word))))
                };
                match state.split(';').count() {
                    count if count == slots => state.split(';').map(piece).collect::<Result<_>>().map(State),
                    count => Err(source.error(
                        state,
                        format!("this state has {}, but {name} has {slots}", counted(count, "slot")),
                    )),
                }
            };
            let goal = labels(goal, &mut |word| Some(draft.puzzle.labels.intern(word)))?;
            draft.add_goal(goal)?;
            let (puzzle, mut positions) = (draft.finish()?, Vec::new());
            for &[id, _, _, start, wildcards] in rows {
                source.number(id, "the id", 0..=usize::MAX)?;
                if !ids.insert(id) {
                    return Err(source.error(id, format!("the id {id} is used twice")));
                }
                let wildcards = source.number(wildcards, "the number of wildcards", 0..=MAX_STICKERS)?;
                let position = puzzle.position(id, labels(start, &mut |word| puzzle.labels.find(word))?);
                let position =
                    position.map(|position| Position { metric: Some(Metric::Step), wildcards, ..position });
                position
                    .and_then(|position| push_position(&mut positions, position))
                    .map_err(|error| source.locate(start, error))?;
            }
            runs.push((puzzle, positions));
        }
        if runs.is_empty() { Err(source.error_at_end("there is no position in the file")) } else { Ok(runs) }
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
