//! `deosil codes solve`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use deosil_base::wording::{counted, grouped, listed};
use deosil_base::{Result, Status};
use deosil_codes::{Advice, Clue, Deduction, Rule, advise, deduce};
use serde_json::{Value, json};

use super::game::{Choice, read_tree};
use crate::failure::Outcome;
use crate::json::with_status;
use crate::run::Run;

/// How many candidates or classes are listed without `--all`.
const SHOWN: usize = 20;

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    game: Choice,
    /// Guesses and their replies: 1234=2,1 (right place, wrong place) or salet=bygbb (black, yellow, green)
    #[arg(value_name = "CLUE")]
    clues: Vec<String>,
    /// List every candidate and every class
    #[arg(long)]
    all: bool,
    /// Take the next guess from a saved strategy
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
}

/// How long the best guess is sought before a greedy one must do. Part of `--time` is kept for that.
pub(super) fn patience(run: &Run) -> Duration {
    run.flags.time.map_or(Duration::from_secs(1), |time| time / 4 * 3)
}

impl Solve {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let game = self.game.load()?;
        let clues = self.clues.iter().map(|clue| game.clue(clue)).collect::<Result<Vec<Clue>>>()?;
        let tree = read_tree(&game, self.tree.as_deref())?;
        let deduction = deduce(&game, &clues)?;
        let Some(advice) = advise(&game, &clues, tree.as_ref(), patience(run), &run.budget())? else {
            return run.answer(
                Status::Impossible,
                || conflict_json(&deduction),
                || format!("Impossible: {}", contradiction(&deduction, &clues)),
            );
        };
        if tree.is_some() && advice.rule.is_some() && !clues.iter().any(Clue::is_win) {
            run.note("these guesses are not the tree's, so the next one was worked out afresh");
        }
        let (candidates, most) = (&deduction.candidates, if self.all { usize::MAX } else { SHOWN });
        let status = if advice.rule == Some(Rule::Total) { Status::Exact } else { Status::Found };
        let json = || {
            let classes: Vec<Value> = advice
                .classes
                .iter()
                .map(|class| json!({"reply": class.reply, "size": class.candidates.len()}))
                .collect();
            let fields = json!({
                "count": candidates.len().to_string(),
                "candidates": candidates[..most.min(candidates.len())],
                "next": advice.guess,
                "rule": advice.rule.map_or("tree".to_owned(), |rule| rule.to_string()),
                "sampled": advice.is_sampled,
                "expected": advice.expected,
                "worst": advice.worst,
                "classes": classes,
            });
            with_status(status, fields)
        };
        let text = || match &candidates[..] {
            [only] => format!("Only {only} fits.\n"),
            _ => format!(
                "{} fit: {}\n\n{}{}",
                counted(candidates.len(), "candidate"),
                some_of(candidates, most),
                recommendation(&advice),
                classes(&advice, most)
            ),
        };
        run.answer(status, json, text)
    }
}

pub(super) fn some_of(words: &[String], most: usize) -> String {
    let more = words.len().saturating_sub(most);
    words[..words.len() - more].join(" ")
        + &if more > 0 { format!(" and {} more", grouped(more)) } else { String::new() }
}

pub(super) fn recommendation(advice: &Advice) -> String {
    let basis = match advice.rule {
        Some(Rule::Total) => "proved best".to_owned(),
        Some(rule) if advice.is_sampled => format!("by the {rule} rule among a sample of the guesses"),
        Some(rule) => format!("by the {rule} rule; there was no time or room to prove the best"),
        None => "as the tree says".to_owned(),
    };
    let mut text = format!("Guess {}, {basis}.\n", advice.guess);
    if let (Some(expected), Some(worst)) = (advice.expected, advice.worst) {
        text += &format!(
            "Counting this one, the guesses to go are {expected:.3} on average, and at most {worst}.\n"
        );
    }
    if !advice.is_candidate {
        text += "It cannot be the secret. It is chosen for how well its reply tells the candidates apart.\n";
    }
    text
}

fn classes(advice: &Advice, most: usize) -> String {
    let width = advice.classes.iter().map(|class| class.reply.len()).max().unwrap_or(0).max("reply".len());
    let mut text = format!("\n{:<width$}    left\n", "reply");
    for class in advice.classes.iter().take(most) {
        text += &format!(
            "{:<width$}  {:>6}  {}\n",
            class.reply,
            grouped(class.candidates.len()),
            some_of(&class.candidates, if most == SHOWN { 6 } else { most })
        );
    }
    text.extend(advice.classes.get(most).map(|next| {
        format!("and {} more, each of at most {}\n", advice.classes.len() - most, next.candidates.len())
    }));
    text
}

fn cause(deduction: &Deduction) -> String {
    match &deduction.conflict[..] {
        [only] => format!("no secret gives clue {only}"),
        several => format!(
            "clues {} cannot {} hold",
            listed(several),
            if several.len() == 2 { "both" } else { "all" }
        ),
    }
}

pub(super) fn contradiction(deduction: &Deduction, clues: &[Clue]) -> String {
    let mut text = cause(deduction) + ".\n";
    if !deduction.unlisted.is_empty() {
        text += &format!(
            "No listed answer fits, but among the allowed guesses these do: {}\n",
            some_of(&deduction.unlisted, SHOWN)
        );
    }
    text += if deduction.suspects.is_empty() {
        "No single change of a reply repairs that.\n"
    } else {
        "If just one reply is wrong, it is one of these:\n"
    };
    for suspect in &deduction.suspects {
        let repairs: Vec<String> = suspect
            .repairs
            .iter()
            .take(6)
            .map(|(reply, left)| format!("{reply} ({} left)", grouped(left)))
            .collect();
        let more = if suspect.repairs.len() > 6 {
            format!(" or {} more", suspect.repairs.len() - 6)
        } else {
            String::new()
        };
        text += &format!(
            "  clue {}, {}, could be {}{more}\n",
            suspect.clue,
            clues[suspect.clue - 1],
            repairs.join(" or ")
        );
    }
    text
}

fn conflict_json(deduction: &Deduction) -> Value {
    let repairs = deduction.suspects.iter().flat_map(|suspect| {
        suspect
            .repairs
            .iter()
            .map(|(reply, left)| json!({"clue": suspect.clue, "reply": reply, "count": left.to_string()}))
    });
    let fields = json!({
        "count": "0",
        "candidates": [],
        "reason": cause(deduction),
        "conflict": deduction.conflict,
        "suspects": deduction.suspects.iter().map(|suspect| suspect.clue).collect::<Vec<usize>>(),
        "repairs": repairs.collect::<Vec<Value>>(),
        "unlisted": deduction.unlisted,
    });
    with_status(Status::Impossible, fields)
}
