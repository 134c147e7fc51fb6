//! `deosil codes`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use deosil::codes::{
    CheckRequest, GameChoice, GameKind, PlayRequest, ReviewRequest, Rule, Side, SolveRequest, StrategyRequest,
};
use deosil::{Input, Result, Shard};

use crate::flags::{self, Resumable};
use crate::session::Session;
use crate::terminal::TerminalPlayer;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Show what fits the clues and the best next guess, or which clue is wrong
    #[command(
        after_help = "Examples:\n  deosil codes solve mastermind 1122=1,0 1344=0,1\n  deosil codes solve words crane=bybbg --max-guesses 6\n  deosil codes solve mastermind --symbols RGBYOP RRGG=1,0\n  deosil codes solve bulls --no-leading-zero 1234=1A2B"
    )]
    Solve(Solve),
    /// Play a game, as either side
    #[command(after_help = "Example:\n  deosil codes play bulls --as maker")]
    Play(Play),
    /// Review a finished game: what each guess left, and what was best
    #[command(after_help = "Example:\n  deosil codes review words crane moist spore")]
    Review(Review),
    /// Find the best strategy for all secrets
    #[command(after_help = "Example:\n  deosil codes strategy mastermind --max-guesses 5 --output tree.txt")]
    Strategy(Strategy),
    /// Replay a tree against every secret
    #[command(after_help = "Example:\n  deosil codes check mastermind tree.txt")]
    Check(Check),
}

impl Verb {
    pub(crate) fn run(self, Session { context, printer, interrupt, .. }: &mut Session) -> Result<()> {
        match self {
            Self::Solve(verb) => printer.report(&verb.request().run(context)?),
            Self::Play(verb) => {
                let played = verb.request().run(context, &mut TerminalPlayer { printer, interrupt });
                // If printing has failed, that is why the game ended.
                if !printer.has_failed() {
                    printer.report(&played?);
                }
            }
            Self::Review(verb) => printer.report(&verb.request().run(context)?),
            Self::Strategy(verb) => printer.kept_report(verb.request().run_keeping_report(context)?)?,
            Self::Check(verb) => printer.report(&verb.request().run(context)?),
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum GameName {
    /// Bulls and Cows: different symbols from 0
    Bulls,
    /// Symbols from 1, which may repeat
    Mastermind,
    /// Wordle's rules
    #[value(alias = "wordle")]
    Words,
}

#[derive(Args)]
struct GameArgs {
    /// The game
    #[arg(value_enum, ignore_case = true)]
    game: GameName,
    /// The length of a code, for bulls and mastermind [default: 4]
    #[arg(long, value_name = "N")]
    pegs: Option<usize>,
    /// The number of symbols [default: 10 for bulls, 6 for mastermind]
    #[arg(long, alias = "colors", value_name = "N")]
    colours: Option<usize>,
    /// The pegs' own symbols or names: RGBYOP, or red,green,blue
    #[arg(long, value_name = "SYMBOLS")]
    symbols: Option<String>,
    /// No code starts with 0
    #[arg(long)]
    no_leading_zero: bool,
    /// The possible secrets, each perhaps with a weight [default: all codes; for words --guesses, or else an English list]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Further words that may be guessed
    #[arg(long, value_name = "FILE")]
    guesses: Option<PathBuf>,
    /// Hard mode: greens stay in place, and revealed letters must be used
    #[arg(long)]
    hard: bool,
    /// Ultra-hard mode: every guess must fit all earlier clues
    #[arg(long)]
    ultra: bool,
    /// Let a letter with an accent match the plain letter
    #[arg(long)]
    fold_accents: bool,
}

impl From<GameArgs> for GameChoice {
    fn from(args: GameArgs) -> Self {
        let mut game = Self::from(match args.game {
            GameName::Bulls => GameKind::Bulls,
            GameName::Mastermind => GameKind::Mastermind,
            GameName::Words => GameKind::Words,
        });
        game.pegs = args.pegs;
        game.colours = args.colours;
        game.answers = args.answers.map(Input::File);
        game.guesses = args.guesses.map(Input::File);
        game.symbols = args.symbols;
        game.no_leading_zero = args.no_leading_zero;
        game.hard = args.hard;
        game.ultra = args.ultra;
        game.fold_accents = args.fold_accents;
        game
    }
}

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    game: GameArgs,
    /// Guesses and their replies: 1234=2,1 or 1234=2A1B (right place, wrong place); salet=bygbb or salet=01200 (black, yellow, green)
    #[arg(value_name = "CLUE")]
    clues: Vec<String>,
    /// List every candidate and every class
    #[arg(long)]
    all: bool,
    /// Take the next guess from a saved strategy
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// The game has N guesses in all: first win as often as possible, and then soonest
    #[arg(long, value_name = "N")]
    max_guesses: Option<NonZeroUsize>,
}

impl Solve {
    fn request(self) -> SolveRequest {
        let mut request = SolveRequest::new(self.game, self.clues);
        request.all = self.all;
        request.max_guesses = self.max_guesses.map(usize::from);
        request.tree = self.tree.map(Input::File);
        request
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum SideName {
    /// You guess the program's secret
    Breaker,
    /// The program guesses your secret, and you reply
    Maker,
}

#[derive(Args)]
pub(crate) struct Play {
    #[command(flatten)]
    game: GameArgs,
    /// Your side
    #[arg(long = "as", value_enum, ignore_case = true, default_value = "breaker")]
    side: SideName,
    /// The secret. As the maker, you then just watch [default: a random one]
    #[arg(long, value_name = "CODE")]
    secret: Option<String>,
    /// Take the program's guesses and hints from a saved strategy
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
}

impl Play {
    fn request(self) -> PlayRequest {
        let side = match self.side {
            SideName::Breaker => Side::Breaker,
            SideName::Maker => Side::Maker,
        };
        let mut request = PlayRequest::new(self.game, side);
        request.secret = self.secret;
        request.tree = self.tree.map(Input::File);
        request
    }
}

#[derive(Args)]
pub(crate) struct Review {
    #[command(flatten)]
    game: GameArgs,
    /// The guesses, in order. Their replies are not needed
    #[arg(value_name = "GUESS", required = true)]
    played: Vec<String>,
    /// The secret [default: the last guess]
    #[arg(long, value_name = "CODE")]
    secret: Option<String>,
    /// The game had N guesses in all
    #[arg(long, value_name = "N")]
    max_guesses: Option<NonZeroUsize>,
}

impl Review {
    fn request(self) -> ReviewRequest {
        let mut request = ReviewRequest::new(self.game, self.played);
        request.secret = self.secret;
        request.max_guesses = self.max_guesses.map(usize::from);
        request
    }
}

#[derive(Args)]
pub(crate) struct Strategy {
    #[command(flatten)]
    game: GameArgs,
    /// What to aim for: total or worst, which are exact; lookahead; or the greedy knuth, parts, size or entropy
    #[arg(long, value_name = "RULE", default_value = "total")]
    by: Rule,
    /// Open with one of these guesses
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    first: Vec<String>,
    /// Let no game take more guesses
    #[arg(long, value_name = "N")]
    max_guesses: Option<usize>,
    /// Write the tree: a line for each secret, with its guesses
    #[arg(long, value_name = "TREE")]
    output: Option<PathBuf>,
    /// Also draw how many secrets take each number of guesses, as an SVG chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Look only for a total, or with --by worst a longest game, of at most N
    #[arg(long, value_name = "N")]
    upper_bound: Option<u64>,
    /// Try only part I of N of the openers; `deosil merge` combines the parts' --json output
    #[arg(long, value_name = "I/N", value_parser = flags::shard)]
    shard: Option<Shard>,
    #[command(flatten)]
    resumable: Resumable,
}

impl Strategy {
    fn request(self) -> StrategyRequest {
        let mut request = StrategyRequest::new(self.game);
        request.by = self.by;
        request.first = self.first;
        request.max_guesses = self.max_guesses;
        request.upper_bound = self.upper_bound;
        request.shard = self.shard;
        request.checkpoint = self.resumable.checkpoint;
        request.output = self.output;
        request.chart = self.chart;
        request
    }
}

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    game: GameArgs,
    /// A tree as `strategy --output` or alex1770/wordle writes it; `-` is standard input
    tree: PathBuf,
    /// Fail if a game takes more guesses
    #[arg(long, value_name = "N")]
    max_guesses: Option<usize>,
}

impl Check {
    fn request(self) -> CheckRequest {
        let mut request = CheckRequest::new(self.game, Input::File(self.tree));
        request.max_guesses = self.max_guesses;
        request
    }
}
