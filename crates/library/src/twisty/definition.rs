//! A puzzle as a request names it, with the moves and the goal to use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, ErrorKind, Result, Source};
use deosil_twisty::{Metric, Puzzle, Santa};

use crate::context::Context;
use crate::input::Input;
use crate::job::Job;

/// A title counts the moves, where there are more than this to name.
const MOST_MOVES_IN_TITLE: usize = 12;

/// Where a puzzle comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum PuzzleChoice {
    /// A built-in name, or else a file. The name wins over a file of that name, which `./` reaches.
    NameOrFile(PathBuf),
    /// A definition in TOML, `.tws`, `.def` or KPuzzle JSON, or Santa's `puzzle_info.csv`.
    Read(Input),
    /// A puzzle that is at hand, as from [`Puzzle::from_permutations`].
    Built(Arc<Puzzle>),
}

/// The ways to hold a puzzle in which it counts as solved.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Holding {
    /// Any way for a built-in solid with its own goal or a named one. Otherwise only as the goal is written.
    #[default]
    Usual,
    /// Only as the goal is written.
    Fixed,
    /// Any way that these rotations make, such as `x,y`. With `None` they are the definition's.
    AnyWayUp(Option<String>),
}

/// A puzzle, and what a request changes about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The puzzle.
    pub puzzle: PuzzleChoice,
    /// The moves to use, such as `U,R,F2`. By default they are the definition's, without rotations.
    pub moves: Option<String>,
    /// Another goal: a name such as `cross:U`, a state, or a file of states. `?` leaves a slot open, and `LABEL:?` a twist.
    pub goal: Option<String>,
    /// Whether the puzzle counts as solved when it is held another way.
    pub holding: Holding,
    /// Moves whose turns are free before and after a solution, such as `U`.
    pub adjust: Option<String>,
    /// The type of puzzle in a Santa file, such as `cube_2/2/2`.
    pub santa_type: Option<String>,
}

impl From<PuzzleChoice> for Definition {
    fn from(puzzle: PuzzleChoice) -> Self {
        Self { puzzle, moves: None, goal: None, holding: Holding::default(), adjust: None, santa_type: None }
    }
}

impl From<&str> for Definition {
    fn from(name_or_file: &str) -> Self {
        PathBuf::from(name_or_file).into()
    }
}

impl From<String> for Definition {
    fn from(name_or_file: String) -> Self {
        PathBuf::from(name_or_file).into()
    }
}

impl From<&Path> for Definition {
    fn from(name_or_file: &Path) -> Self {
        PathBuf::from(name_or_file).into()
    }
}

impl From<PathBuf> for Definition {
    fn from(name_or_file: PathBuf) -> Self {
        PuzzleChoice::NameOrFile(name_or_file).into()
    }
}

impl From<Input> for Definition {
    fn from(input: Input) -> Self {
        PuzzleChoice::Read(input).into()
    }
}

impl From<Arc<Puzzle>> for Definition {
    fn from(puzzle: Arc<Puzzle>) -> Self {
        PuzzleChoice::Built(puzzle).into()
    }
}

impl From<Puzzle> for Definition {
    fn from(puzzle: Puzzle) -> Self {
        Arc::new(puzzle).into()
    }
}

/// What a [`PuzzleChoice`] turns out to be.
pub(super) enum Found {
    Puzzle(Arc<Puzzle>),
    /// A file of many puzzles.
    Santa(Source),
}

impl Definition {
    /// The puzzle, with these moves and this goal.
    ///
    /// # Errors
    ///
    /// `NotFound` if there is no such puzzle or file, `Io` if a file cannot be read, `Limit` if the puzzle is too
    /// large, and `Invalid` for a fault in the definition, the moves or the goal.
    pub fn load(&self, context: &Context) -> Result<Puzzle> {
        self.puzzle(&Job::new(context)).map(Arc::unwrap_or_clone)
    }

    pub(super) fn puzzle(&self, job: &Job<'_>) -> Result<Arc<Puzzle>> {
        self.pick(self.find(job)?, job)
    }

    pub(super) fn find(&self, job: &Job<'_>) -> Result<Found> {
        let found = match &self.puzzle {
            PuzzleChoice::NameOrFile(path) => Found::by_name(path, job)?,
            PuzzleChoice::Read(input) => Found::in_text(job.files.read(input)?, job)?,
            PuzzleChoice::Built(puzzle) => Found::Puzzle(puzzle.clone()),
        };
        if self.santa_type.is_some() && matches!(found, Found::Puzzle(_)) {
            return Err(Error::new("--type is for Santa's puzzle_info.csv, and this puzzle is not from one"));
        }
        Ok(found)
    }

    /// The one puzzle that is meant, with these moves and this goal.
    pub(super) fn pick(&self, found: Found, job: &Job<'_>) -> Result<Arc<Puzzle>> {
        let puzzle = match found {
            Found::Puzzle(puzzle) => puzzle,
            Found::Santa(source) => {
                Arc::new(Santa::read(&source)?.within(&job.allowance()).puzzle(self.santa_type.as_deref())?)
            }
        };
        job.allowance().hold("the puzzle", puzzle.bytes())?;
        self.change(puzzle, job)
    }

    pub(super) fn change(&self, mut puzzle: Arc<Puzzle>, job: &Job<'_>) -> Result<Arc<Puzzle>> {
        job.note_all(puzzle.notes());
        if let Some(moves) = &self.moves {
            puzzle = Arc::new(Arc::unwrap_or_clone(puzzle).with_moves(&Source::new("--moves", moves))?);
        }
        if let Some(goal) = &self.goal {
            let path = Path::new(goal);
            let goal =
                if is_file(path, job) { job.files.read_file(path)? } else { Source::new("--goal", goal) };
            job.note_all(&puzzle.notes_on(&goal));
            puzzle = Arc::new(Arc::unwrap_or_clone(puzzle).with_goal_within(&goal, &job.allowance())?);
        }
        let rotations = match &self.holding {
            Holding::Usual if puzzle.is_meant_any_way_up() => Some(None),
            Holding::AnyWayUp(rotations) => {
                Some(rotations.as_ref().map(|list| Source::new("--any-way-up", list)))
            }
            Holding::Usual | Holding::Fixed => None,
        };
        if let Some(rotations) = rotations {
            puzzle = Arc::new(Arc::unwrap_or_clone(puzzle).any_way_up(rotations.as_ref())?);
        }
        if let Some(moves) = &self.adjust {
            puzzle = Arc::new(Arc::unwrap_or_clone(puzzle).with_free_turns(&Source::new("--adjust", moves))?);
        }
        Ok(puzzle)
    }
}

impl Found {
    fn by_name(path: &Path, job: &Job<'_>) -> Result<Self> {
        let name = path.to_string_lossy();
        match Puzzle::builtin(&name) {
            Ok(puzzle) => Ok(Self::Puzzle(Arc::new(puzzle))),
            Err(_) if is_file(path, job) => Self::in_text(job.files.read_file(path)?, job),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let message = format!("{} is neither a built-in puzzle nor a file", quoted(&name));
                Err(Error::of_kind(ErrorKind::NotFound, message)
                    .with_help("`deosil twisty list` shows the built-in puzzles"))
            }
            Err(error) => Err(error),
        }
    }

    fn in_text(source: Source, job: &Job<'_>) -> Result<Self> {
        if Santa::is_definition(&source) {
            return Ok(Self::Santa(source));
        }
        Ok(Self::Puzzle(Arc::new(Puzzle::read_within(&source, &job.allowance())?)))
    }
}

/// Whether an argument is a file, or is meant as one.
fn is_file(argument: &Path, job: &Job<'_>) -> bool {
    let text = argument.to_string_lossy();
    let looks_like_file = !text.contains(char::is_whitespace) && text.contains(['.', '/', '\\']);
    text == "-" || looks_like_file || job.files.exists(argument)
}

/// A few words that name a puzzle, its moves and the metric.
pub(super) fn title(puzzle: &Puzzle, metric: Metric) -> String {
    let moves = puzzle.generators();
    let moves =
        if moves.len() > MOST_MOVES_IN_TITLE { counted(moves.len(), "move") } else { moves.join(" ") };
    format!("{} by {metric} with {moves}", puzzle.name())
}

/// "5 turns" or "1 step".
pub(super) fn length_in(metric: Metric, length: impl std::fmt::Display) -> String {
    counted(length, &metric.to_string())
}
