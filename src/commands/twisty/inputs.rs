//! The arguments that name a puzzle, positions and a metric.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use deosil::Input;
use deosil::twisty::{Definition, Holding, Metric, Positions};

#[derive(Args)]
pub(super) struct DefinitionArgs {
    /// A built-in name (see `deosil twisty list`), or a TOML, .tws, .def, KPuzzle JSON or Santa puzzle_info.csv file
    puzzle: PathBuf,
    /// The moves to use, such as U,R,F2 [default: the definition's, without rotations]
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// Another goal: a name that `info` lists, such as cross, cross:U or cross:any; a state; or a file of states. `?` leaves a slot open, and `LABEL:?` a twist
    #[arg(long, value_name = "GOAL")]
    goal: Option<String>,
    /// Count a built-in puzzle as solved only in its home orientation
    #[arg(long)]
    fixed: bool,
    /// The type of puzzle in a Santa file, such as cube_2/2/2
    #[arg(long = "type", value_name = "NAME")]
    santa_type: Option<String>,
}

impl From<DefinitionArgs> for Definition {
    fn from(args: DefinitionArgs) -> Self {
        let mut definition = Self::from(args.puzzle);
        definition.moves = args.moves;
        definition.goal = args.goal;
        if args.fixed {
            definition.holding = Holding::Fixed;
        }
        definition.santa_type = args.santa_type;
        definition
    }
}

/// A puzzle, for the verbs that ask whether it is solved.
#[derive(Args)]
pub(super) struct SolvedArgs {
    #[command(flatten)]
    definition: DefinitionArgs,
    /// Count a file's puzzle as solved however it is held, by its own rotations or by these
    #[arg(long, value_name = "ROTATIONS", num_args = 0..=1, require_equals = true, conflicts_with = "fixed")]
    any_way_up: Option<Option<String>>,
    /// Make turns of these moves free before and after the solution, such as U
    #[arg(long, value_name = "LIST")]
    adjust: Option<String>,
}

impl From<SolvedArgs> for Definition {
    fn from(args: SolvedArgs) -> Self {
        let mut definition = Self::from(args.definition);
        if let Some(rotations) = args.any_way_up {
            definition.holding = Holding::AnyWayUp(rotations);
        }
        definition.adjust = args.adjust;
        definition
    }
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(super) struct PositionsArgs {
    /// Positions: one state or scramble a line, a .scr or ksolve+ scramble file, a KPuzzle pattern or Santa's puzzles.csv; `-` is standard input
    file: Option<PathBuf>,
    /// The position that these moves make from the goal
    #[arg(long, value_name = "MOVES")]
    alg: Option<String>,
    /// The position: a label for each slot, or the stickers of a cube (faces U R F D L B, row by row) as colours or face letters
    #[arg(long, allow_hyphen_values = true)]
    state: Option<String>,
}

impl From<PositionsArgs> for Positions {
    fn from(args: PositionsArgs) -> Self {
        match (args.file, args.alg) {
            (Some(file), _) => Self::Read(Input::File(file)),
            (None, Some(alg)) => Self::Alg(alg),
            (None, None) => Self::State(args.state.unwrap_or_default()),
        }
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
