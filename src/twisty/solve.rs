//! `deosil twisty solve`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result, Shard, Source};
use deosil_twisty::{Position, Puzzle, Santa, SolveOptions, Solver};

use super::inputs::{Batch, Batches, Counting, Definition, Positions, title};
use super::pass::Pass;
use super::picture::picture;
use super::report::Report;
use crate::failure::Outcome;
use crate::files::Draft;
use crate::flags;
use crate::problem::Problem;
use crate::run::Run;
use crate::store::checkpoint::Resumable;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    definition: Definition,
    #[command(flatten)]
    positions: Positions,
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
    /// Give up beyond N moves
    #[arg(long, value_name = "N", visible_alias = "upper-bound")]
    max_length: Option<usize>,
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
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let has_default_time = run.flags.time.is_none() && !self.optimal;
        if has_default_time {
            run.flags.time = Some(DEFAULT_TIME);
        }
        // Every shard, and every resumed run, must draw the same random positions.
        let seed = (!run.is_seeded() && (self.shard.is_some() || self.resumable.is_given())).then_some(0);
        let Batches { mut runs, is_santa } = self.definition.load_with(&self.positions, seed, run)?;
        self.give_known_solution(&mut runs)?;
        let options = self.options(&runs, run);
        let problem = || self.problem(&runs, options);
        let mut pass = Pass {
            keeper: self.resumable.open(|| problem().for_shard(self.shard), true, run)?,
            shard: self.shard.map(|shard| (shard, problem())),
            count: runs.iter().map(|(_, positions)| positions.len()).sum(),
            is_santa,
            is_named: self.positions.is_file(),
            saved: self
                .output
                .as_ref()
                .map(|_| if is_santa { Santa::SUBMISSION_HEADING } else { "" }.to_owned()),
            is_any_impossible: false,
            is_any_late: false,
        };
        let output = self.output.as_deref().map(Draft::apart_from_inputs).transpose()?;
        let (dealer, mut numbers) = (self.shard.filter(|_| options.shard.is_none()), 0..);
        let outcome = runs.iter().try_for_each(|(puzzle, positions)| {
            let mut options = options;
            // Through the cache, a table serves the other shards' positions too.
            options.batch =
                positions.len() / dealer.filter(|_| run.flags.cache_size == 0).map_or(1, Shard::count);
            let mut solver = Solver::new(puzzle, options);
            if !run.flags.json && !is_santa {
                run.print(&preamble(puzzle, positions))?;
            }
            for (position, number) in positions.iter().zip(&mut numbers) {
                if !run.is_interrupted() && dealer.is_none_or(|shard| shard.owns(number)) {
                    pass.solve(puzzle, &mut solver, position, number, run)?;
                }
            }
            Ok(())
        });
        pass.keeper.close(run);
        output.zip(pass.saved).map(|(output, saved)| output.commit(saved)).transpose()?;
        if let Some(shard) = dealer.filter(|shard| shard.index() > pass.count) {
            let cause =
                if pass.count == 1 { "a list is not divided" } else { "the batch is smaller than that" };
            run.note(&format!("shard {shard} has nothing to do: {cause}"));
        }
        if self.positions.alg().is_some() && pass.is_any_impossible {
            run.note(
                "the sequence uses a move or a rotation that solutions may not; --moves chooses the moves",
            );
        }
        if has_default_time && pass.is_any_late {
            run.note("the default time limit is 10 s; --time sets another");
        }
        outcome
    }

    fn options(&self, runs: &[Batch], run: &Run) -> SolveOptions {
        let mut options = SolveOptions::default();
        options.metric = self.counting.metric();
        options.slack = self.slack.or(self.all.then_some(0));
        options.max_length = self.max_length;
        options.is_anytime = !self.optimal;
        options.is_repeatable = run.is_seeded();
        if let [(puzzle, positions)] = runs
            && let [only] = &positions[..]
        {
            let is_list = Solver::new(puzzle, options).options_for(only).slack.is_some();
            options.shard = self.shard.filter(|_| !is_list);
        }
        options
    }

    fn give_known_solution(&self, runs: &mut [Batch]) -> Result<()> {
        let only = match runs {
            [(puzzle, positions)] if positions.len() == 1 => Some((&*puzzle, &mut positions[0])),
            _ => None,
        };
        match (only, &self.known, self.positions.alg()) {
            (None, Some(_), _) => return Err(Error::new("--known is for one position, and this is a batch")),
            (Some((puzzle, position)), Some(moves), _) => {
                *position = puzzle.with_known_solution(position, &Source::new("--known", moves))?;
            }
            // Shards need a bound, and undoing the sequence gives one unless it uses other moves.
            (Some((puzzle, position)), None, Some(alg)) if self.shard.is_some() => {
                if let Ok(bounded) =
                    puzzle.with_known_solution(position, &Source::new("--alg", format!("({alg})'")))
                {
                    *position = bounded;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn problem(&self, runs: &[Batch], options: SolveOptions) -> Problem {
        let positions = runs.iter().flat_map(|(_, positions)| positions);
        let mut title = match (self.positions.alg(), positions.count()) {
            (Some(alg), _) => format!("the position {}", quoted(alg)),
            (None, count) => counted(count, "position"),
        };
        title.extend(runs.first().map(|(puzzle, _)| format!(" of {}", self::title(puzzle, options.metric))));
        title.extend(options.slack.map(|slack| format!(", listing with a slack of {slack}")));
        title.extend(options.slack.and(options.max_length).map(|most| format!(" up to {most} moves")));
        Problem::new(Report::COMMAND, title, |print| {
            // A limit on the length changes a list, but only bounds any other search.
            let mut is_any_list = false;
            for (puzzle, positions) in runs {
                print.bytes(puzzle.fingerprint());
                let solver = Solver::new(puzzle, options);
                for position in positions {
                    print.bytes(puzzle.position_fingerprint(position));
                    is_any_list |= solver.options_for(position).slack.is_some();
                }
            }
            print.bytes(options.metric.to_string()).numbers(options.slack);
            print.numbers(options.max_length.filter(|_| is_any_list));
        })
    }
}

fn preamble(puzzle: &Puzzle, positions: &[Position]) -> String {
    match positions {
        [only] if puzzle.rings().is_some() => picture(puzzle, only.state()) + "\n",
        _ if puzzle.rings().is_some() => String::new(),
        _ => format!("Moves: {}\n", puzzle.generators().join(" ")),
    }
}
