//! `deosil dice`.

use std::path::PathBuf;

use clap::Subcommand;
use deosil_base::Status;
use deosil_base::wording::counted;
use deosil_dice::{Answer, Puzzle, Rules};
use serde_json::json;

use crate::failure::Outcome;
use crate::files;
use crate::run::{Run, with_status};

/// How many solutions are listed without `--all`.
const SHOWN: usize = 10;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Find the letters on each die from the words that the dice spell
    #[command(after_help = "Example:\n  deosil dice solve examples/dice.txt --faces 3")]
    Solve {
        /// Words, separated by lines, spaces or commas; `-` is standard input
        file: PathBuf,
        /// The number of dice [default: the length of the longest word]
        #[arg(long, value_name = "N")]
        dice: Option<usize>,
        /// The faces of each die, or `any`
        #[arg(long, value_name = "N", default_value = "6", value_parser = faces)]
        faces: Rules,
        /// The whole alphabet to place, with the letters that no word uses
        #[arg(long, value_name = "ABC…")]
        letters: Option<String>,
        /// List every solution
        #[arg(long)]
        all: bool,
    },
}

fn faces(text: &str) -> Result<Rules, String> {
    match text.parse() {
        Ok(faces) => Ok(Rules::default().with_faces(faces)),
        Err(_) if text.eq_ignore_ascii_case("any") => Ok(Rules::default().with_any_faces()),
        Err(_) => Err("give a number, or `any`".to_owned()),
    }
}

pub(crate) fn run(verb: Verb, run: &mut Run) -> Outcome {
    let Verb::Solve { file, dice, faces, letters, all } = verb;
    let rules = letters
        .iter()
        .fold(dice.into_iter().fold(faces, Rules::with_dice), |rules, letters| rules.with_letters(letters));
    let puzzle = Puzzle::read(&files::read(&file)?, &rules)?;
    let answer = deosil_dice::solve(&puzzle, if all { usize::MAX } else { SHOWN }, &run.budget());
    let conflict = (answer.status == Status::Impossible).then_some(&answer.conflict);
    let json = || json!({"count": answer.count.to_string(), "solutions": answer.solutions, "conflict": conflict, "reason": answer.reason});
    run.answer(answer.status, || with_status(answer.status, json()), || text(&answer))
}

fn text(answer: &Answer) -> String {
    let (count, reason) = (counted(&answer.count, "solution"), answer.reason.as_deref().unwrap_or_default());
    let mut text = match answer.status {
        Status::Impossible => format!("Impossible: {reason}.\n"),
        Status::Unknown => format!("Unknown: {reason} after {count}.\n"),
        _ => format!("Exactly {count}:\n"),
    };
    text.extend(answer.solutions.iter().map(|dice| format!("  {}\n", dice.join("  "))));
    if answer.status == Status::Exact && answer.count > answer.solutions.len().into() {
        text += "  and more, which --all lists\n";
    }
    text
}
