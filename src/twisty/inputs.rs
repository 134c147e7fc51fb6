//! The arguments that name a puzzle, a goal and positions.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Source};
use deosil_twisty::{Metric, Position, Puzzle};

use crate::files;
use crate::run::Run;

#[derive(Args)]
pub(super) struct Definition {
    /// A built-in name (see `deosil twisty list`), or a TOML, .tws, .def or KPuzzle JSON file
    puzzle: PathBuf,
    /// The moves to use, such as U,R,F2 [default: the definition's, without rotations]
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// Another goal: a state, or a file that holds one. `?` leaves a slot open, and `LABEL:?` a twist
    #[arg(long, value_name = "STATE")]
    goal: Option<String>,
}

impl Definition {
    pub(super) fn load(&self, run: &Run) -> Result<Puzzle> {
        let mut puzzle = self.find()?;
        puzzle.notes().iter().for_each(|note| run.note(note));
        if let Some(moves) = &self.moves {
            puzzle = puzzle.with_moves(&Source::new("--moves", moves))?;
        }
        match self.goal.as_deref() {
            Some(goal) if goal == "-" || Path::new(goal).exists() || looks_like_file(goal) => {
                puzzle.with_goal(&files::read(Path::new(goal))?)
            }
            Some(goal) => puzzle.with_goal(&Source::new("--goal", goal)),
            None => Ok(puzzle),
        }
    }

    /// A built-in name wins over a file of that name, which `./` reaches.
    fn find(&self) -> Result<Puzzle> {
        let name = self.puzzle.to_string_lossy();
        match Puzzle::builtin(&name) {
            Ok(puzzle) => Ok(puzzle),
            Err(_) if name == "-" || self.puzzle.exists() || looks_like_file(&name) => {
                Puzzle::read(&files::read(&self.puzzle)?)
            }
            Err(error) if error.message().contains("no built-in") => {
                Err(Error::new(format!("{} is neither a built-in puzzle nor a file", quoted(&name)))
                    .with_help("`deosil twisty list` shows the built-in puzzles"))
            }
            Err(error) => Err(error),
        }
    }
}

fn looks_like_file(argument: &str) -> bool {
    !argument.contains(char::is_whitespace) && argument.contains(['.', '/', '\\'])
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(super) struct Positions {
    /// Positions: one state a line, a .scr or ksolve+ scramble file, or a KPuzzle pattern; `-` is standard input
    file: Option<PathBuf>,
    /// The position that these moves make from the goal
    #[arg(long, value_name = "MOVES")]
    alg: Option<String>,
    /// The position, as a label for each slot
    #[arg(long)]
    state: Option<String>,
}

impl Positions {
    pub(super) fn load(&self, puzzle: &Puzzle, run: &mut Run) -> Result<Vec<Position>> {
        if let Some(file) = &self.file {
            let source = files::read(file)?;
            return puzzle.positions(&source, &run.budget());
        }
        let (name, state) = match &self.alg {
            Some(alg) => ("alg", puzzle.apply(puzzle.goal(), &Source::new("--alg", alg))?),
            None => {
                ("state", puzzle.state(&Source::new("--state", self.state.as_deref().unwrap_or_default()))?)
            }
        };
        Ok(vec![puzzle.position(name, state)?])
    }

    pub(super) fn is_alg(&self) -> bool {
        self.alg.is_some()
    }

    pub(super) fn is_file(&self) -> bool {
        self.file.is_some()
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricName {
    /// Any power of a move is one
    #[value(alias = "htm")]
    Turn,
    /// Only a move or its inverse is one
    #[value(alias = "qtm")]
    Step,
}

#[derive(Args)]
pub(super) struct Counting {
    /// How moves are counted
    #[arg(long, value_enum, ignore_case = true, default_value = "turn")]
    metric: MetricName,
}

impl Counting {
    pub(super) fn metric(&self) -> Metric {
        match self.metric {
            MetricName::Turn => Metric::Turn,
            MetricName::Step => Metric::Step,
        }
    }
}

/// "5 turns" or "1 step".
pub(super) fn length_in(metric: Metric, length: impl std::fmt::Display) -> String {
    counted(length, &metric.to_string())
}
