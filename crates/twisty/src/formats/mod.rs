//! The files that people keep puzzles and positions in. A file's content says what it is.

mod export;
mod kpuzzle;
mod ksolve;
mod names;
mod native;
mod permutations;
mod plain;
mod santa;
mod scrambles;
mod translation;

use std::path::Path;

use deosil_base::{Allowance, Budget, Error, Result, Source};

pub use export::{Export, Format};
pub use santa::Santa;

use crate::model::{Piece, Position, Puzzle};

/// The one set of a definition that declares none.
const ONLY_SET: &str = "pieces";
/// The most slots that the positions of one file may add up to.
const MAX_POSITION_SLOTS: usize = 4_000_000;
/// A position counts for at least so many slots, since its name and settings take memory too.
const LEAST_POSITION_SLOTS: usize = 20;
/// It holds the largest state many times over, or a million moves.
const MAX_LINE_BYTES: usize = 4 << 20;
/// About what a position takes beside its slots.
const STATE_OVERHEAD_BYTES: usize = 64;
/// A search holds each goal as it was read, without what it ignores, as stickers, and packed.
const COPIES_OF_A_GOAL: usize = 4;
/// How many sets the help of an error lists.
const SETS_SHOWN: usize = 20;

/// The lines that hold something, without comments and the space around them.
fn content_lines(source: &Source) -> impl Iterator<Item = &str> + Clone {
    source.text().lines().map(|line| uncommented(line).trim()).filter(|line| !line.is_empty())
}

/// A comment runs from a `#` that starts a word.
fn uncommented(line: &str) -> &str {
    for (at, _) in line.match_indices('#') {
        if at == 0 || line[..at].ends_with(char::is_whitespace) {
            return &line[..at];
        }
    }
    line
}

/// Makes `error` point at `part`, unless it has a place already.
fn locate_if_unplaced(source: &Source, part: &str, error: Error) -> Error {
    if error.place().is_some() { error } else { source.locate(part, error) }
}

fn is_json(source: &Source) -> bool {
    source.text().trim_start().starts_with('{')
}

fn has_ending(source: &Source, ending: &str) -> bool {
    Path::new(source.name()).extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

fn file_stem(source: &Source) -> String {
    Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Puzzle {
    /// Reads a definition: native TOML, twsearch `.tws`, ksolve+ `.def`, KPuzzle JSON, or a Santa file of one type.
    ///
    /// # Errors
    ///
    /// If the text is malformed, contradicts itself, uses a feature that is not supported, or is beyond a limit.
    /// A Santa file of several types needs [`Santa::puzzle`].
    pub fn read(source: &Source) -> Result<Self> {
        Self::read_within(source, &Allowance::default())
    }

    /// As [`Puzzle::read`], within the memory and time of `allowance`. The text counts towards that memory.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::read`], and `Limit` if the allowance does not suffice.
    pub fn read_within(source: &Source, allowance: &Allowance) -> Result<Self> {
        match content_lines(source).next() {
            None => Err(source.error_at_end("the definition is empty")),
            Some(_) if is_json(source) => kpuzzle::read_definition(source, allowance),
            Some(_) if Santa::is_definition(source) => Santa::read(source)?.within(allowance).puzzle(None),
            Some(line) if line.starts_with('[') || line.contains('=') && !ksolve::starts_definition(line) => {
                native::read(source, allowance)
            }
            Some(_) if has_ending(source, "toml") => native::read(source, allowance),
            Some(_) => ksolve::read_definition(source, allowance),
        }
    }

    /// Remarks on the parts of a file of positions or goals that reading it passes over.
    pub fn notes_on(&self, source: &Source) -> Vec<String> {
        if is_json(source) {
            kpuzzle::note_on_pattern(self, source).into_iter().collect()
        } else if check_line_lengths(self, source).is_ok()
            && !ksolve::holds_positions(self, source)
            && self.holds_scrambles(source)
        {
            self.notes_on_scrambles(source)
        } else {
            Vec::new()
        }
    }

    /// Reads positions: one state or scramble a line, a twsearch or ksolve+ scramble file, or a KPuzzle pattern.
    /// `budget` serves the random positions that a ksolve+ file can ask for.
    ///
    /// # Errors
    ///
    /// If the text is malformed, holds no position or too many, or has one without the goal's pieces, or if the
    /// budget does not suffice to draw a random one.
    pub fn positions(&self, source: &Source, budget: &Budget) -> Result<Vec<Position>> {
        self.positions_within(source, budget, &Allowance::default())
    }

    /// As [`Puzzle::positions`], within the memory of `allowance`, and its time for each position.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::positions`], and `Limit` if the allowance does not suffice.
    pub fn positions_within(
        &self,
        source: &Source,
        budget: &Budget,
        allowance: &Allowance,
    ) -> Result<Vec<Position>> {
        check_line_lengths(self, source)?;
        let positions = if is_json(source) {
            let position = self.position(&file_stem(source), kpuzzle::read_pattern(self, source)?);
            vec![position.map_err(|error| source.locate("{", error))?]
        } else if ksolve::holds_positions(self, source) {
            ksolve::read_positions(self, source, budget, allowance)?
        } else if self.holds_scrambles(source) {
            self.read_scrambles(source, allowance)?
        } else {
            let mut positions = Vec::new();
            for read in self.plain_states(source, false) {
                let plain::Plain { line, state, .. } = read?;
                let locate = |error| source.locate(line, error);
                self.afford_states(source, positions.len(), &allowance.renewed())?;
                let name = (positions.len() + 1).to_string();
                let position = self.position(&name, state).map_err(locate)?;
                push_position(&mut positions, position).map_err(locate)?;
            }
            positions
        };
        if positions.is_empty() {
            return Err(source.error_at_end("there is no position in the file"));
        }
        Ok(positions)
    }

    /// Replaces the goal by the states in `source`, in any format that [`Puzzle::positions`] reads. A `?`
    /// leaves a slot or a twist open, and pieces that the goal labels alike are no longer told apart.
    ///
    /// `source` may also be one of the [named goals](Puzzle::named_goals): `cross`, `cross:U` or `cross:any`. States
    /// keep the puzzle's own labels then, and [`Puzzle::goal`] stays as it is.
    ///
    /// # Errors
    ///
    /// If the text is malformed, holds no goal or too many, or has one that the puzzle's pieces cannot make or a
    /// bandage forbids.
    pub fn with_goal(self, source: &Source) -> Result<Self> {
        self.with_goal_within(source, &Allowance::default())
    }

    /// As [`Puzzle::with_goal`], within the memory and time of `allowance`.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::with_goal`], and `Limit` if the allowance does not suffice.
    pub fn with_goal_within(mut self, source: &Source, allowance: &Allowance) -> Result<Self> {
        if let Some(sides) = self.sides_named(source)? {
            self.latitude.sides = sides;
            return Ok(self);
        }
        check_line_lengths(&self, source)?;
        let goals = if is_json(source) {
            vec![kpuzzle::read_pattern(&self, source)?]
        } else if ksolve::holds_positions(&self, source) {
            ksolve::read_goals(&self, source, allowance)?
        } else {
            self.plain_goals(source, allowance).map_err(|error| self.with_goal_names(source, error))?
        };
        if goals.is_empty() {
            return Err(source.error_at_end("the goal is empty"));
        }
        self.aim_at(goals)
            .map_err(|error| source.locate(content_lines(source).next().unwrap_or_default(), error))?;
        Ok(self)
    }

    /// Fails if the time is over, or so many states do not fit beside the text that they are read from.
    fn afford_states(&self, source: &Source, states: usize, allowance: &Allowance) -> Result<()> {
        let work = format!("reading {}", source.name());
        allowance.check_time(&work)?;
        allowance.afford(
            &work,
            source.text().len() + states * (STATE_OVERHEAD_BYTES + self.slots() * size_of::<Piece>()),
        )
    }
}

/// A line of a plain file is tried in several forms, with no look at the clock.
fn check_line_lengths(puzzle: &Puzzle, source: &Source) -> Result<()> {
    match source.text().lines().find(|line| line.len() > MAX_LINE_BYTES) {
        Some(line) if !is_json(source) && !ksolve::holds_positions(puzzle, source) => {
            let message = format!("this line is beyond the limit of {} MiB", MAX_LINE_BYTES >> 20);
            Err(source.locate(line, Error::limit(message)))
        }
        _ => Ok(()),
    }
}

fn push_position(positions: &mut Vec<Position>, position: Position) -> Result<()> {
    if (positions.len() + 1) * position.state.0.len().max(LEAST_POSITION_SLOTS) > MAX_POSITION_SLOTS {
        let message =
            format!("the file goes beyond the limit of {} positions of this puzzle", positions.len());
        return Err(Error::limit(message).with_help("split it into several files"));
    }
    positions.push(position);
    Ok(())
}

/// Checks that `sources`, counted from 0, name each slot once. If not, gives the place of a repeat.
fn repeated_source(sources: &[usize]) -> Option<usize> {
    let mut seen = vec![false; sources.len()];
    for (at, &source) in sources.iter().enumerate() {
        if seen[source] {
            return Some(at);
        }
        seen[source] = true;
    }
    None
}

#[cfg(test)]
mod limit_tests;
#[cfg(test)]
mod peer_tests;
#[cfg(test)]
mod tests;
