//! The flags of each verb, and the request that they make.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use deosil::twisty::{
    Animation, ApplyRequest, CensusRequest, CheckRequest, ConvertRequest, DrawRequest, Format,
    ScrambleRequest, Solutions, SolveRequest,
};
use deosil::{Input, Shard};

use super::inputs::{Counting, DefinitionArgs, PositionsArgs, SolvedArgs};
use crate::flags::{self, Resumable};

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    definition: SolvedArgs,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    counting: Counting,
    /// Look only for a shortest solution, without the default time limit of 10 s
    #[arg(long)]
    optimal: bool,
    /// List every shortest solution
    #[arg(long)]
    all: bool,
    /// List every solution up to N moves longer than the shortest
    #[arg(long, value_name = "N")]
    slack: Option<usize>,
    /// List every solution of at most N moves
    #[arg(long, value_name = "N", conflicts_with_all = ["slack", "max_length", "enough"])]
    up_to: Option<usize>,
    /// Give up beyond N moves
    #[arg(long, value_name = "N", visible_alias = "upper-bound")]
    max_length: Option<usize>,
    /// Stop at the first solution of at most N moves
    #[arg(long, value_name = "N", conflicts_with_all = ["optimal", "all", "slack"])]
    enough: Option<usize>,
    /// A solution of the one position: look only for a shorter one
    #[arg(long, value_name = "MOVES")]
    known: Option<String>,
    /// Do only part I of N of the batch, or of one position's search; `deosil merge` combines the parts' --json output
    #[arg(long, value_name = "I/N", value_parser = flags::shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    resumable: Resumable,
    /// Also write each position's solution to a file that `check` reads: JSON lines, or Santa's submission
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Solve {
    pub(super) fn request(self) -> SolveRequest {
        let mut request = SolveRequest::new(self.definition, self.positions.into());
        request.metric = self.counting.metric();
        request.optimal = self.optimal;
        request.slack = self.slack.or(self.all.then_some(0));
        request.max_length = self.max_length;
        request.up_to = self.up_to;
        request.enough = self.enough;
        request.known = self.known;
        request.shard = self.shard;
        request.checkpoint = self.resumable.checkpoint;
        request.output = self.output;
        request
    }
}

#[derive(Args)]
pub(crate) struct Apply {
    #[command(flatten)]
    definition: DefinitionArgs,
    /// Moves in cubers' notation: R, R', R2, (R U)3, [A, B] and [A: B]
    #[arg(value_name = "MOVES")]
    sequence: String,
    /// The state to start from, as labels or stickers [default: the goal]
    #[arg(long, allow_hyphen_values = true)]
    state: Option<String>,
}

impl Apply {
    pub(super) fn request(self) -> ApplyRequest {
        let mut request = ApplyRequest::new(self.definition, self.sequence);
        request.state = self.state;
        request
    }
}

#[derive(Args)]
pub(crate) struct Census {
    #[command(flatten)]
    definition: DefinitionArgs,
    #[command(flatten)]
    counting: Counting,
    /// Stop after this distance
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// List up to N positions at the greatest distance
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "20")]
    farthest: Option<usize>,
    /// Also draw the counts as an SVG chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    resumable: Resumable,
}

impl Census {
    pub(super) fn request(self) -> CensusRequest {
        let mut request = CensusRequest::new(self.definition);
        request.metric = self.counting.metric();
        request.max_depth = self.max_depth;
        request.farthest = self.farthest;
        request.chart = self.chart;
        request.checkpoint = self.resumable.checkpoint;
        request
    }
}

#[derive(Args)]
pub(crate) struct Info {
    #[command(flatten)]
    pub(super) definition: DefinitionArgs,
}

#[derive(Args)]
pub(crate) struct Scramble {
    #[command(flatten)]
    definition: DefinitionArgs,
    #[command(flatten)]
    counting: Counting,
    /// How many states
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Give a short sequence of moves that makes each state
    #[arg(long)]
    as_moves: bool,
}

impl Scramble {
    pub(super) fn request(self) -> ScrambleRequest {
        let mut request = ScrambleRequest::new(self.definition);
        request.metric = self.counting.metric();
        request.count = self.count;
        request.as_moves = self.as_moves;
        request
    }
}

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    definition: SolvedArgs,
    #[command(flatten)]
    positions: PositionsArgs,
    #[command(flatten)]
    counting: Counting,
    /// The moves to check
    #[arg(long, value_name = "MOVES", required_unless_present = "solutions", conflicts_with = "solutions")]
    solution: Option<String>,
    /// A line for each position: its moves, or what `solve --json` printed for it. For Santa's puzzles, a submission
    #[arg(long, value_name = "FILE")]
    solutions: Option<PathBuf>,
}

impl Check {
    pub(super) fn request(self) -> CheckRequest {
        let solutions = match self.solutions {
            Some(file) => Solutions::Read(Input::File(file)),
            None => Solutions::Moves(self.solution.unwrap_or_default()),
        };
        let mut request = CheckRequest::new(self.definition, self.positions.into(), solutions);
        request.metric = self.counting.metric();
        request
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Toml,
    Tws,
    #[value(alias = "json")]
    Kpuzzle,
}

#[derive(Args)]
pub(crate) struct Convert {
    #[command(flatten)]
    definition: DefinitionArgs,
    /// The format to write [default: by the ending of --output, or toml]
    #[arg(long, value_enum, ignore_case = true, value_name = "FORMAT")]
    to: Option<FormatName>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Convert {
    pub(super) fn request(self) -> ConvertRequest {
        let mut request = ConvertRequest::new(self.definition);
        request.to = self.to.map(|name| match name {
            FormatName::Toml => Format::Toml,
            FormatName::Tws => Format::Tws,
            FormatName::Kpuzzle => Format::KPuzzle,
        });
        request.output = self.output;
        request
    }
}

#[derive(Args)]
pub(crate) struct Draw {
    #[command(flatten)]
    definition: SolvedArgs,
    /// The state to draw, as labels or stickers [default: the goal]
    #[arg(long, allow_hyphen_values = true)]
    state: Option<String>,
    /// Moves to make before drawing
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    alg: String,
    /// Animate these moves
    #[arg(long, value_name = "MOVES")]
    solution: Option<String>,
    /// Solve the state, and animate the solution
    #[arg(long, conflicts_with = "solution")]
    solve: bool,
    #[command(flatten)]
    counting: Counting,
    /// The SVG file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Draw {
    pub(super) fn request(self) -> DrawRequest {
        let mut request = DrawRequest::new(self.definition);
        request.state = self.state;
        request.alg = self.alg;
        request.animation = match self.solution {
            Some(moves) => Animation::Moves(moves),
            None if self.solve => Animation::Solve,
            None => Animation::Still,
        };
        request.metric = self.counting.metric();
        request.output = self.output;
        request
    }
}
