//! `deosil contest`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use deosil_base::wording::counted;
use deosil_base::{Error, Source, Status};
use deosil_contest::{Problem, Verdict};
use serde_json::json;

use crate::failure::{self, Outcome};
use crate::files;
use crate::json::with_status;
use crate::run::Run;

const MAX_CASES: usize = 10_000;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Print the judge's exact output
    #[command(after_help = "Example:\n  deosil contest solve ship examples/ship.txt")]
    Solve {
        /// rings, ship, settlers, bulls or island
        problem: Problem,
        /// The input; `-` is standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Judge someone's output, and say what is wrong with it
    #[command(after_help = "Example:\n  deosil contest check island examples/island.txt my-output.txt")]
    Check {
        /// rings, ship, settlers, bulls or island
        problem: Problem,
        /// The problem's input
        input: PathBuf,
        /// The output to judge
        output: PathBuf,
    },
    /// Write test cases as NN.in and NN.out, edge cases first
    #[command(after_help = "Example:\n  deosil contest generate bulls --count 20 --output test")]
    Generate {
        /// rings, ship, settlers, bulls or island
        problem: Problem,
        /// How many cases
        #[arg(long, value_name = "N", default_value_t = 10)]
        count: usize,
        /// The folder to write them in
        #[arg(long, value_name = "DIR")]
        output: PathBuf,
        /// Replace cases that are already there
        #[arg(long)]
        force: bool,
    },
}

pub(crate) fn run(verb: Verb, run: &mut Run) -> Outcome {
    match verb {
        Verb::Solve { problem, file } => {
            let output = problem.solve(&files::read(&file)?)?;
            run.print_exactly(&if run.flags.json {
                format!("{}\n", with_status(Status::Exact, json!({"output": output})))
            } else {
                output
            })
        }
        Verb::Check { problem, input, output } => {
            let fault = match problem.check(&files::read(&input)?, &files::read(&output)?)? {
                Verdict::Accepted => None,
                Verdict::Wrong(fault) => Some(fault),
            };
            if fault.is_some() {
                run.fail_check();
            }
            let json = || {
                let reason = fault.as_ref().map(Error::message);
                let line = fault.as_ref().and_then(Error::place).map(|place| place.line);
                with_status(Status::Exact, json!({"valid": fault.is_none(), "reason": reason, "line": line}))
            };
            let text = || match &fault {
                Some(fault) => failure::render(fault, "Wrong answer") + "\n",
                None => "Accepted.\n".to_owned(),
            };
            run.answer(Status::Exact, json, text)
        }
        Verb::Generate { problem, count, output, force } => generate(problem, count, &output, force, run),
    }
}

fn generate(problem: Problem, count: usize, folder: &Path, force: bool, run: &mut Run) -> Outcome {
    if count > MAX_CASES {
        return Err(Error::new(format!("{count} cases are beyond the limit of {MAX_CASES}")).into());
    }
    let (seed, digits) = (run.seed(), count.to_string().len().max(2));
    let paths =
        |number: usize| ["in", "out"].map(|ending| folder.join(format!("{number:0digits$}.{ending}")));
    if let Some(taken) = (1..=count).flat_map(paths).find(|path| !force && path.exists()) {
        return Err(Error::new(format!("{} is already there", taken.display()))
            .with_help("choose another folder, or replace it with --force")
            .into());
    }
    std::fs::create_dir_all(folder).map_err(|error| files::cannot_write(folder, &error))?;
    for ([input_path, output_path], input) in (1..=count).map(paths).zip(problem.inputs(seed)) {
        files::Draft::new(&input_path)?.commit(&input)?;
        files::Draft::new(&output_path)?.commit(&problem.solve(&Source::new("a generated case", input))?)?;
    }
    run.answer(
        Status::Exact,
        || with_status(Status::Exact, json!({"count": count.to_string(), "seed": seed})),
        || format!("Wrote {} to {}, with seed {seed}.\n", counted(count, "case"), folder.display()),
    )
}
