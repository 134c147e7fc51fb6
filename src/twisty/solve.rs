//! `deosil twisty solve`.

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use deosil_base::wording::{counted, quoted};
use deosil_base::{Budget, Error, Result, Shard, Source, Status, Stop};
use deosil_twisty::{Answer, Position, Puzzle, Santa, SolveOptions, Solver};
use serde_json::json;

use super::inputs::{Batch, Batches, Counting, Definition, Positions, title};
use super::picture::picture;
use super::report::{Report, list_row};
use crate::failure::Outcome;
use crate::files::Draft;
use crate::flags;
use crate::merge::Tag;
use crate::problem::Problem;
use crate::run::Run;
use crate::store::checkpoint::Resumable;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const LIST_START: &str = "{\"solutions\":[";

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
        let Batches { mut runs, is_santa } = self.definition.load_with(&self.positions, run)?;
        self.give_known_solution(&mut runs)?;
        let options = self.options(&runs, run);
        let count = runs.iter().map(|(_, positions)| positions.len()).sum();
        let problem = OnceCell::new();
        let problem = || problem.get_or_init(|| self.problem(&runs, options));
        let keeper = self.resumable.open(|| problem().for_shard(self.shard), true, run)?;
        let output = self.output.as_deref().map(Draft::apart_from_inputs).transpose()?;
        let mut saved = if is_santa { Santa::SUBMISSION_HEADING } else { "" }.to_owned();
        let (mut is_any_impossible, mut is_any_late, mut numbers) = (false, false, 0..);
        let dealer = self.shard.filter(|_| options.shard.is_none());
        let outcome = runs.iter().try_for_each(|(puzzle, positions)| {
            let mut options = options;
            // Through the cache, a table serves the other shards' positions too.
            options.batch =
                positions.len() / dealer.filter(|_| run.flags.cache_size == 0).map_or(1, Shard::count);
            let mut solver = Solver::new(puzzle, options);
            if !run.flags.json && !is_santa {
                run.print(&self.preamble(puzzle, positions))?;
            }
            for (position, number) in positions.iter().zip(&mut numbers) {
                if run.is_interrupted() || dealer.is_some_and(|shard| !shard.owns(number)) {
                    continue;
                }
                let (budget, is_list) =
                    (keeper.budget(number, run), solver.options_for(position).slack.is_some());
                let answer = if is_list {
                    list(&mut solver, position, &budget, run)?
                } else {
                    solver.solve(position, &budget)?
                };
                let is_late = answer.reason == Some(Stop::Time.to_string());
                let row = is_santa.then(|| {
                    answer.moves.iter().map(|moves| Santa::submission_line(position, moves)).collect()
                });
                let tag = |shard| match &answer.share {
                    Some(share) => Tag::of_share(shard, problem(), share),
                    None => Tag::of_position(
                        shard,
                        problem(),
                        number + 1,
                        count,
                        !is_late && !run.is_interrupted(),
                    ),
                };
                let mut report = Report::new(puzzle, position, &answer);
                report.shard = self.shard.map(|shard| Tag { output: row.clone(), ..tag(shard) });
                saved.extend(output.is_some().then(|| row.unwrap_or_else(|| report.line())));
                if is_list {
                    end_list(report, answer.solutions, self.positions.is_file(), run)?;
                } else {
                    report.print(self.positions.is_file(), run)?;
                }
                is_any_impossible |= answer.status == Status::Impossible;
                is_any_late |= is_late;
            }
            Ok(())
        });
        keeper.close(run);
        output.map(|output| output.commit(&saved)).transpose()?;
        if let Some(shard) = dealer.filter(|shard| shard.index() > count) {
            let which = if count == 1 { "a list is not divided" } else { "the batch is smaller than that" };
            run.note(&format!("shard {shard} has nothing to do: {which}"));
        }
        if self.positions.alg().is_some() && is_any_impossible {
            run.note(
                "the sequence uses a move or a rotation that solutions may not; --moves chooses the moves",
            );
        }
        if has_default_time && is_any_late {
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
            options.shard = self.shard;
            options.shard = Solver::new(puzzle, options).options_for(only).shard;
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

    fn preamble(&self, puzzle: &Puzzle, positions: &[Position]) -> String {
        match positions {
            [only] if puzzle.rings().is_some() => picture(puzzle, only.state()) + "\n",
            _ if puzzle.rings().is_some() => String::new(),
            _ => format!("Moves: {}\n", puzzle.generators().join(" ")),
        }
    }
}

/// A list can be longer than memory, so even in JSON each solution is printed as it is found.
fn list(solver: &mut Solver<'_>, position: &Position, budget: &Budget, run: &Run) -> Outcome<Answer> {
    let (mut printing, mut before) = (Ok(()), LIST_START);
    let answer = solver.solve_each(position, budget, |moves| {
        printing =
            run.print(&if run.flags.json { format!("{before}{}", json!(moves)) } else { list_row(moves) });
        before = ",";
        if printing.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printing.map(|()| answer)
}

fn end_list(mut report: Report, solutions: u64, is_named: bool, run: &mut Run) -> Outcome {
    report.count = Some(solutions.to_string());
    run.conclude(report.exit_status());
    let start = if solutions == 0 { LIST_START } else { "" };
    run.print(&if run.flags.json {
        format!("{start}],{}\n", &json!(report).to_string()[1..])
    } else {
        report.text(is_named)
    })
}
