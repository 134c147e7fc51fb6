//! The arguments that name a puzzle, a goal and positions.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use deosil_base::wording::{counted, quoted};
use deosil_base::{Budget, Error, Result, Source};
use deosil_twisty::{Metric, Position, Puzzle, Santa};

use crate::files;
use crate::run::Run;

#[derive(Args)]
pub(super) struct Definition {
    /// A built-in name (see `deosil twisty list`), or a TOML, .tws, .def, KPuzzle JSON or Santa puzzle_info.csv file
    puzzle: PathBuf,
    /// The moves to use, such as U,R,F2 [default: the definition's, without rotations]
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// Another goal: a state, or a file that holds one. `?` leaves a slot open, and `LABEL:?` a twist
    #[arg(long, value_name = "STATE")]
    goal: Option<String>,
    /// The type of puzzle in a Santa file, such as cube_2/2/2
    #[arg(long = "type", value_name = "NAME")]
    santa_type: Option<String>,
}

/// Positions that share a puzzle.
pub(super) type Batch = (Puzzle, Vec<Position>);

/// Only a Santa file has more than one.
pub(super) struct Batches {
    pub(super) runs: Vec<Batch>,
    pub(super) is_santa: bool,
}

enum Found {
    Puzzle(Box<Puzzle>),
    Santa(Source),
}

impl Definition {
    pub(super) fn load(&self, run: &Run) -> Result<Puzzle> {
        let puzzle = match self.find()? {
            Found::Puzzle(puzzle) => *puzzle,
            Found::Santa(source) => Santa::read(&source)?.puzzle(self.santa_type.as_deref())?,
        };
        self.adjust(puzzle, run)
    }

    /// `seed` replaces the run's own for the positions that a file asks to have drawn at random.
    pub(super) fn load_with(
        &self,
        positions: &Positions,
        seed: Option<u64>,
        run: &mut Run,
    ) -> Result<Batches> {
        let puzzle = match (self.find()?, &positions.file) {
            (Found::Santa(_), Some(_)) if self.goal.is_some() => {
                return Err(Error::new("--goal does not go with a Santa file, whose rows have their own"));
            }
            (Found::Santa(source), Some(file)) => {
                let santa = Santa::read(&source)?;
                let mut runs = santa.positions(&files::read(file)?)?;
                if let Some(name) = &self.santa_type {
                    santa.puzzle(Some(name))?;
                    runs.retain(|(puzzle, _)| puzzle.name() == name);
                }
                let runs =
                    runs.into_iter().map(|(puzzle, positions)| Ok((self.adjust(puzzle, run)?, positions)));
                return Ok(Batches { runs: runs.collect::<Result<_>>()?, is_santa: true });
            }
            (Found::Santa(source), None) => Santa::read(&source)?.puzzle(self.santa_type.as_deref())?,
            (Found::Puzzle(puzzle), _) => *puzzle,
        };
        let puzzle = self.adjust(puzzle, run)?;
        let positions = positions.load(&puzzle, seed, run)?;
        Ok(Batches { runs: vec![(puzzle, positions)], is_santa: false })
    }

    fn adjust(&self, mut puzzle: Puzzle, run: &Run) -> Result<Puzzle> {
        puzzle.notes().iter().for_each(|note| run.note(note));
        if let Some(moves) = &self.moves {
            puzzle = puzzle.with_moves(&Source::new("--moves", moves))?;
        }
        match self.goal.as_deref() {
            Some(goal) if goal == "-" || files::exists(Path::new(goal)) || looks_like_file(goal) => {
                puzzle.with_goal(&files::read(Path::new(goal))?)
            }
            Some(goal) => puzzle.with_goal(&Source::new("--goal", goal)),
            None => Ok(puzzle),
        }
    }

    fn plain(&self, puzzle: Puzzle) -> Result<Found> {
        match self.santa_type {
            Some(_) => {
                Err(Error::new("--type is for Santa's puzzle_info.csv, and this puzzle is not from one"))
            }
            None => Ok(Found::Puzzle(Box::new(puzzle))),
        }
    }

    /// A built-in name wins over a file of that name, which `./` reaches.
    fn find(&self) -> Result<Found> {
        let name = self.puzzle.to_string_lossy();
        match Puzzle::builtin(&name) {
            Ok(puzzle) => self.plain(puzzle),
            Err(_) if name == "-" || files::exists(&self.puzzle) || looks_like_file(&name) => {
                let source = files::read(&self.puzzle)?;
                if Santa::is_definition(&source) {
                    Ok(Found::Santa(source))
                } else {
                    self.plain(Puzzle::read(&source)?)
                }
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
    /// Positions: one state a line, a .scr or ksolve+ scramble file, a KPuzzle pattern or Santa's puzzles.csv; `-` is standard input
    file: Option<PathBuf>,
    /// The position that these moves make from the goal
    #[arg(long, value_name = "MOVES")]
    alg: Option<String>,
    /// The position, as a label for each slot
    #[arg(long)]
    state: Option<String>,
}

impl Positions {
    fn load(&self, puzzle: &Puzzle, seed: Option<u64>, run: &mut Run) -> Result<Vec<Position>> {
        if let Some(file) = &self.file {
            let source = files::read(file)?;
            return puzzle.positions(&source, &seed.into_iter().fold(run.budget(), Budget::with_seed));
        }
        let (name, state) = match &self.alg {
            Some(alg) => ("alg", puzzle.apply(puzzle.goal(), &Source::new("--alg", alg))?),
            None => {
                ("state", puzzle.state(&Source::new("--state", self.state.as_deref().unwrap_or_default()))?)
            }
        };
        Ok(vec![puzzle.position(name, state)?])
    }

    pub(super) fn alg(&self) -> Option<&str> {
        self.alg.as_deref()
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

/// A few words that name a puzzle, its moves and the metric.
pub(super) fn title(puzzle: &Puzzle, metric: Metric) -> String {
    let moves = puzzle.generators();
    let moves = if moves.len() > 12 { counted(moves.len(), "move") } else { moves.join(" ") };
    format!("{} by {metric} with {moves}", puzzle.name())
}
