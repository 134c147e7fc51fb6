//! Submissions, by Kaggle's rule: a row is one or more of the type's moves, each by its listed name or with `-` for its
//! inverse, joined by dots.

use std::collections::HashMap;

use deosil_base::wording::quoted;
use deosil_base::{Result, Source};

use super::Santa;
use super::table::rows;
use crate::model::{Generator, Position, Puzzle, State};

impl Santa<'_> {
    /// The first line of a submission.
    pub const SUBMISSION_HEADING: &'static str = "id,moves\n";

    /// The line of a submission with just these moves. For one that Kaggle is sure to take, see
    /// [`Santa::accepted_line`].
    pub fn submission_line(position: &Position, moves: &[String]) -> String {
        let steps = moves
            .iter()
            .map(|step| step.strip_suffix('\'').map_or_else(|| step.clone(), |name| format!("-{name}")));
        format!("{},{}\n", position.name(), steps.collect::<Vec<String>>().join("."))
    }

    /// The line of a submission for a position and its solution. Powers are written out. Kaggle takes no empty row, so
    /// a position that is solved already gets a move that leaves it so, or else a move and its inverse.
    pub fn accepted_line(puzzle: &Puzzle, position: &Position, moves: &[String]) -> String {
        if moves.is_empty() {
            return Self::accepted_line(puzzle, position, &idle_moves(puzzle, position));
        }
        let mut steps = Vec::new();
        for word in moves {
            let power =
                puzzle.split_move(word).and_then(|(base, power)| Some((base, i32::try_from(power).ok()?)));
            match power {
                Some((base, power)) => {
                    let step = format!("{}{}", puzzle.moves[base].name, if power < 0 { "'" } else { "" });
                    steps.extend(std::iter::repeat_n(step, power.unsigned_abs() as usize));
                }
                None => steps.push(word.clone()),
            }
        }
        Self::submission_line(position, &steps)
    }

    /// Reads a submission: for each id, its moves in cubers' notation. Their names are not checked, as
    /// [`Santa::submission_for`] does.
    ///
    /// # Errors
    ///
    /// If the heading lacks a column, a row has the wrong number of fields, or an id is used twice.
    pub fn submission(source: &Source) -> Result<HashMap<String, String>> {
        let mut solutions = HashMap::new();
        for row in rows(source, ["id", "moves"])? {
            let [id, moves] = row?;
            if solutions.insert(id.to_owned(), in_cubers_notation(moves)).is_some() {
                return Err(source.error(id, format!("the id {} is used twice", quoted(id))));
            }
        }
        Ok(solutions)
    }

    /// Reads the rows of a submission that are for `positions`, as [`Santa::submission`] does. An empty row is no
    /// solution, and is left out.
    ///
    /// # Errors
    ///
    /// Those of [`Santa::submission`], and if a row has anything but the names of its puzzle's moves.
    pub fn submission_for<'p>(
        source: &Source,
        positions: impl IntoIterator<Item = (&'p Puzzle, &'p Position)>,
    ) -> Result<HashMap<String, String>> {
        let puzzles: HashMap<&str, &Puzzle> =
            positions.into_iter().map(|(puzzle, position)| (position.name(), puzzle)).collect();
        let mut solutions = HashMap::new();
        for row in rows(source, ["id", "moves"])? {
            let [id, moves] = row?;
            let Some(puzzle) = puzzles.get(id) else { continue };
            if !moves.is_empty() {
                check_names(source, puzzle, moves)?;
            }
            if solutions.insert(id.to_owned(), in_cubers_notation(moves)).is_some() {
                return Err(source.error(id, format!("the id {} is used twice", quoted(id))));
            }
        }
        solutions.retain(|_, moves| !moves.is_empty());
        Ok(solutions)
    }
}

/// The fewest moves, but at least one, after which a solved position is solved.
fn idle_moves(puzzle: &Puzzle, position: &Position) -> Vec<String> {
    let is_solved =
        |state: State| puzzle.goals_of(position).iter().any(|goal| state.misses(goal) <= position.wildcards);
    for &generator in &puzzle.generators {
        for sign in [1, -1] {
            let transform = puzzle.moves[generator.base].transform.power(&(generator.power * sign).into());
            if generator.power != 0 && is_solved(transform.apply(&position.state)) {
                return vec![puzzle.spell(generator, sign)];
            }
        }
    }
    let first = puzzle.generators.first().copied().unwrap_or(Generator { base: 0, power: 1 });
    vec![puzzle.spell(first, 1), puzzle.spell(first, -1)]
}

fn check_names(source: &Source, puzzle: &Puzzle, moves: &str) -> Result<()> {
    let is_listed = |step: &str| puzzle.move_by_name.contains_key(step.strip_prefix('-').unwrap_or(step));
    let Some(step) = moves.split('.').find(|step| !is_listed(step)) else { return Ok(()) };
    let message = if step.is_empty() {
        "a move is missing beside a dot".to_owned()
    } else {
        format!("there is no move {}", quoted(step))
    };
    let help = format!(
        "a submission joins names by dots, with `-` for an inverse and no powers; {}",
        puzzle.move_help()
    );
    Err(source.error(step, message).with_help(help))
}

fn in_cubers_notation(moves: &str) -> String {
    let mut text = String::with_capacity(moves.len());
    for (at, step) in moves.split('.').enumerate() {
        if at > 0 {
            text.push(' ');
        }
        match step.strip_prefix('-') {
            Some(name) => text.extend([name, "'"]),
            None => text += step,
        }
    }
    text
}
