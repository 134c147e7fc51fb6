//! `deosil dice solve`.

use std::path::PathBuf;

use clap::Args;
use deosil_base::Status;
use deosil_base::wording::{counted, listed};
use deosil_dice::{Answer, Explanation, Puzzle, Rules};
use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::files;
use crate::json::with_status;
use crate::run::Run;

/// How many solutions are listed without `--all`.
const SHOWN: usize = 10;

#[derive(Args)]
pub(crate) struct Solve {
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
    /// Letters that one face serves as, such as 69,DP
    #[arg(long, value_name = "GROUPS")]
    same: Vec<String>,
    /// Let a letter stand on several dice
    #[arg(long)]
    shared: bool,
    /// List every solution
    #[arg(long)]
    all: bool,
    /// Deduce the dice step by step, as a person would
    #[arg(long, conflicts_with = "shared")]
    explain: bool,
}

fn faces(text: &str) -> Result<Rules, String> {
    match text.parse() {
        Ok(faces) => Ok(Rules::default().with_faces(faces)),
        Err(_) if text.eq_ignore_ascii_case("any") => Ok(Rules::default().with_any_faces()),
        Err(_) => Err("give a number, or `any`".to_owned()),
    }
}

impl Solve {
    fn rules(&self) -> Rules {
        let mut rules = self.faces.clone().with_same(&self.same.join(","));
        if let Some(dice) = self.dice {
            rules = rules.with_dice(dice);
        }
        if let Some(letters) = &self.letters {
            rules = rules.with_letters(letters);
        }
        if self.shared { rules.with_shared_letters() } else { rules }
    }

    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let puzzle = Puzzle::read(&files::read(&self.file)?, &self.rules())?;
        puzzle.notes().iter().for_each(|note| run.note(note));
        let answer = deosil_dice::solve(&puzzle, if self.all { usize::MAX } else { SHOWN }, &run.budget());
        let explanation = self.explain.then(|| deosil_dice::explain(&puzzle, &run.budget())).transpose()?;
        let hint = answer.needs_shared_letters.then_some("--shared lets a letter stand on several dice");
        let json = || {
            let spellings = answer.spellings.iter().map(|(word, dice)| (word.clone(), json!(dice)));
            let steps = explanation.as_ref().map(|explanation| {
                Value::from_iter(
                    explanation
                        .steps
                        .iter()
                        .map(|step| json!({"depth": step.depth, "text": step.text, "words": step.words})),
                )
            });
            let fields = json!({
                "count": answer.count.to_string(),
                "solutions": answer.solutions,
                "settled": (answer.status == Status::Exact).then_some(&answer.settled),
                "spellings": Value::from_iter(spellings),
                "conflict": (answer.status == Status::Impossible).then_some(&answer.conflict),
                "reason": answer.reason,
                "hint": hint,
                "explanation": steps,
                "explained": explanation.as_ref().map(|explanation| explanation.is_complete),
                "difficulty": explanation.as_ref().map(|explanation| explanation.difficulty.to_string()),
            });
            with_status(answer.status, fields)
        };
        let text = || {
            let details = explanation.as_ref().map_or_else(|| spellings(&answer), steps);
            verdict(&answer, self.all)
                + &hint.map_or(String::new(), |hint| format!("Hint: {hint}.\n"))
                + &details
        };
        run.answer(answer.status, json, text)
    }
}

fn verdict(answer: &Answer, lists_all: bool) -> String {
    let (count, reason) = (counted(&answer.count, "solution"), answer.reason.as_deref().unwrap_or_default());
    let mut text = match answer.status {
        Status::Impossible => format!("Impossible: {reason}.\n"),
        Status::Unknown => format!("Unknown: {reason}. It has at least {count}.\n"),
        Status::Found => "A solution:\n".to_owned(),
        Status::Exact => format!("Exactly {count}:\n"),
    };
    text.extend(answer.solutions.iter().map(|dice| format!("  {}\n", dice.join("  "))));
    if answer.count > answer.solutions.len().into() {
        text += if lists_all { "  and more\n" } else { "  and more, which --all lists\n" };
    }
    if answer.status == Status::Exact && answer.count > 1u8.into() {
        text += &match &answer.settled[..] {
            [] => "No two letters share a die in all of them.\n".to_owned(),
            groups => format!("These letters share a die in all of them: {}.\n", listed(groups)),
        };
    }
    text
}

fn spellings(answer: &Answer) -> String {
    let width = answer.spellings.iter().map(|(word, _)| word.chars().count()).max().unwrap_or(0);
    let row = |(word, dice): &(String, Vec<usize>)| {
        format!(
            "  {word:<width$}  {}\n",
            dice.iter().map(|die| (die + 1).to_string()).collect::<Vec<String>>().join(" ")
        )
    };
    let heading = if answer.solutions.len() > 1 {
        "In the first, the die for each letter"
    } else {
        "The die for each letter"
    };
    if width == 0 {
        String::new()
    } else {
        format!("\n{heading}:\n{}", answer.spellings.iter().map(row).collect::<String>())
    }
}

fn steps(explanation: &Explanation) -> String {
    let mut text = format!(
        "\nHow to find that ({}). Letters that meet in a word are on different dice.\n",
        explanation.difficulty
    );
    text.extend(
        explanation
            .steps
            .iter()
            .enumerate()
            .map(|(at, step)| format!("{:>3}. {}{}\n", at + 1, "  ".repeat(step.depth), step.text)),
    );
    text + if explanation.is_complete { "" } else { "The explanation is cut off here.\n" }
}
