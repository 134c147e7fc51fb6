//! The positions that a request solves or checks.

use std::sync::Arc;

use deosil_base::{Error, ErrorKind, Result, Source};
use deosil_twisty::{Position, Puzzle, Santa};

use super::definition::{Definition, Found};
use super::state::in_colours_of;
use crate::input::Input;
use crate::job::Job;

/// About what a position takes beside its own struct and its slots: its name, and its place in a checkpoint's index.
const POSITION_OVERHEAD_BYTES: usize = 64;
const SLOT_BYTES: usize = 4;

/// One position, or a batch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Positions {
    /// One state or scramble a line, a `.scr` or ksolve+ scramble file, a KPuzzle pattern, or Santa's `puzzles.csv`.
    Read(Input),
    /// The position that these moves make from the goal.
    Alg(String),
    /// One position, as a label for each slot or as stickers.
    State(String),
    /// Positions that are at hand, each as a label for each slot. They are named by their numbers, from 1.
    Labels(Vec<Vec<String>>),
}

/// Positions that share a puzzle.
pub(super) struct Batch {
    pub(super) puzzle: Arc<Puzzle>,
    pub(super) positions: Vec<Position>,
}

/// Only a Santa file gives more than one batch.
pub(super) struct Loaded {
    pub(super) batches: Vec<Batch>,
    pub(super) is_santa: bool,
}

impl Positions {
    /// The position that these moves make from the goal.
    pub fn alg(moves: impl Into<String>) -> Self {
        Self::Alg(moves.into())
    }

    /// One position, as a label for each slot or as stickers.
    pub fn state(labels: impl Into<String>) -> Self {
        Self::State(labels.into())
    }

    pub(super) fn as_alg(&self) -> Option<&str> {
        match self {
            Self::Alg(moves) => Some(moves),
            _ => None,
        }
    }

    /// Whether an answer must say which position it is for.
    pub(super) fn are_named(&self) -> bool {
        matches!(self, Self::Read(_) | Self::Labels(_))
    }

    /// `seed` draws the positions that a file asks to have drawn at random.
    pub(super) fn load(&self, definition: &Definition, seed: u64, job: &mut Job<'_>) -> Result<Loaded> {
        let loaded = self.read(definition, seed, job)?;
        let bytes = loaded.batches.iter().map(|batch| bytes_of(batch.positions.len(), slots(&batch.puzzle)));
        job.allowance().hold("holding the positions", bytes.sum())?;
        Ok(loaded)
    }

    fn read(&self, definition: &Definition, seed: u64, job: &mut Job<'_>) -> Result<Loaded> {
        let found = definition.find(job)?;
        if let (Found::Santa(puzzles), Self::Read(rows)) = (&found, self) {
            return Ok(Loaded { batches: santa_batches(definition, puzzles, rows, job)?, is_santa: true });
        }
        let mut puzzle = definition.pick(found, job)?;
        let positions = match self {
            Self::Read(input) => {
                let source =
                    job.files.read(input).map_err(|error| with_hint_of_moves(&puzzle, input, error))?;
                job.note_all(&puzzle.notes_on(&source));
                afford_reading(&puzzle, &source, job)?;
                let budget = job.set_up_budget().with_seed(seed);
                let positions = puzzle.positions_within(&source, &budget, &job.allowance())?;
                if positions.len() == 1 {
                    puzzle = puzzle.with_colours_of(&source).map_or(puzzle, Arc::new);
                }
                positions
            }
            Self::Alg(moves) => {
                vec![puzzle.position_after("alg", &Source::new("--alg", moves), &job.allowance())?]
            }
            Self::State(labels) => {
                let state = puzzle.state(&Source::new("--state", labels))?;
                puzzle = in_colours_of(puzzle, Some(labels));
                vec![puzzle.position("state", state)?]
            }
            Self::Labels(states) => {
                let mut positions = Vec::new();
                for (number, labels) in (1usize..).zip(states) {
                    positions.push(puzzle.position(&number.to_string(), puzzle.state_from_labels(labels)?)?);
                }
                positions
            }
        };
        Ok(Loaded { batches: vec![Batch { puzzle, positions }], is_santa: false })
    }
}

fn santa_batches(
    definition: &Definition,
    puzzles: &Source,
    rows: &Input,
    job: &Job<'_>,
) -> Result<Vec<Batch>> {
    if definition.goal.is_some() {
        return Err(Error::new("--goal does not go with a Santa file, whose rows have their own"));
    }
    let santa = Santa::read(puzzles)?.within(&job.allowance());
    let mut found = santa.positions(&job.files.read(rows)?)?;
    if let Some(name) = &definition.santa_type {
        // This refuses a type that the file does not have.
        santa.puzzle(Some(name))?;
        found.retain(|(puzzle, _)| puzzle.name() == name);
    }
    let mut batches = Vec::new();
    for (puzzle, positions) in found {
        batches.push(Batch { puzzle: definition.change(Arc::new(puzzle), job)?, positions });
    }
    Ok(batches)
}

/// Points to `--alg`, if a file that is not there has a sequence for its name.
fn with_hint_of_moves(puzzle: &Puzzle, input: &Input, error: Error) -> Error {
    let Input::File(path) = input else { return error };
    let is_sequence = puzzle.count_steps(&Source::new("a name", path.to_string_lossy())).is_ok();
    if error.kind() == ErrorKind::NotFound && is_sequence {
        error.with_help("give moves with --alg")
    } else {
        error
    }
}

fn slots(puzzle: &Puzzle) -> usize {
    puzzle.labels(puzzle.goal()).len()
}

fn bytes_of(positions: usize, slots: usize) -> usize {
    positions.saturating_mul(size_of::<Position>() + POSITION_OVERHEAD_BYTES + slots * SLOT_BYTES)
}

/// Refuses a file before it is read if its positions would not fit, taking each to have a line and a word for each slot.
fn afford_reading(puzzle: &Puzzle, source: &Source, job: &Job<'_>) -> Result<()> {
    let text = source.text();
    let words = text.split([' ', '\t', ',', '\n']).filter(|word| !word.is_empty()).count();
    let slots = slots(puzzle);
    let positions = text.lines().count().min(words / slots.max(1));
    job.allowance()
        .afford(&format!("reading {}", source.name()), bytes_of(positions, slots).saturating_add(text.len()))
}

impl Loaded {
    /// Every position, with its puzzle.
    pub(super) fn each(&self) -> impl Iterator<Item = (&Arc<Puzzle>, &Position)> {
        self.batches.iter().flat_map(|batch| batch.positions.iter().map(|position| (&batch.puzzle, position)))
    }

    pub(super) fn count(&self) -> usize {
        self.batches.iter().map(|batch| batch.positions.len()).sum()
    }

    /// The position, if there is just one.
    pub(super) fn only(&mut self) -> Option<(&Puzzle, &mut Position)> {
        let [Batch { puzzle, positions }] = &mut self.batches[..] else { return None };
        let [position] = &mut positions[..] else { return None };
        Some((puzzle, position))
    }
}
