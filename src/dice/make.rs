//! `deosil dice generate`, `design` and `spell`, which work from a list of words.

use std::path::{Path, PathBuf};

use clap::Args;
use deosil_base::wording::{counted, grouped};
use deosil_base::{Result, Source, Status};
use deosil_dice::{Difficulty, Rules, Words};
use serde_json::json;

use crate::failure::Outcome;
use crate::files;
use crate::json::with_status;
use crate::run::Run;

fn dictionary(path: Option<&Path>, run: &Run) -> Result<Words> {
    let words = path.map_or_else(|| Ok(Words::english()), |path| Words::read(&files::read(path)?))?;
    words.notes().iter().for_each(|note| run.note(note));
    Ok(words)
}

fn no_answer(status: Status, reason: &str) -> String {
    format!("{}: {reason}.\n", if status == Status::Impossible { "Impossible" } else { "Unknown" })
}

#[derive(Args)]
struct Order {
    /// The number of dice
    #[arg(long, value_name = "N", default_value_t = 4)]
    dice: usize,
    /// The faces of each die
    #[arg(long, value_name = "N", default_value_t = 6)]
    faces: usize,
    /// Words that must be among those spelled
    #[arg(long, alias = "require", value_name = "A,B")]
    include: Vec<String>,
}

impl Order {
    fn rules(&self) -> Rules {
        Rules::default().with_dice(self.dice).with_faces(self.faces)
    }

    fn included(&self) -> Result<Words> {
        if self.include.is_empty() {
            Ok(Words::default())
        } else {
            Words::read_strictly(&Source::new("--include", self.include.join(",")))
        }
    }
}

#[derive(Args)]
pub(crate) struct Generate {
    /// The words to choose from [default: common English words]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    #[command(flatten)]
    order: Order,
    /// easy, medium or hard [default: any]
    #[arg(long, value_name = "LEVEL")]
    difficulty: Option<Difficulty>,
}

impl Generate {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let words = dictionary(self.words.as_deref(), run)?;
        let made = deosil_dice::generate(
            &words,
            &self.order.included()?,
            &self.order.rules(),
            self.difficulty,
            &run.budget(),
        )?;
        let (seed, difficulty) = (run.seed(), made.difficulty.map(|level| level.to_string()));
        let json = || {
            with_status(
                made.status,
                json!({"words": made.words, "dice": made.dice, "difficulty": difficulty, "seed": seed, "reason": made.reason}),
            )
        };
        let text = || match (&made.reason, &difficulty) {
            (None, Some(level)) => {
                let (shape, words) =
                    (format!("{} dice of {} faces", self.order.dice, self.order.faces), made.words.join(" "));
                format!(
                    "A puzzle for {shape}, with exactly one solution ({level}, seed {seed}):\n  {words}\nIts solution:\n  {}\n",
                    made.dice.join("  ")
                )
            }
            (reason, _) => no_answer(made.status, reason.as_deref().unwrap_or_default()),
        };
        run.answer(made.status, json, text)
    }
}

#[derive(Args)]
pub(crate) struct Design {
    /// The words to spell [default: common English words]
    file: Option<PathBuf>,
    #[command(flatten)]
    order: Order,
    /// Letters that one face serves as, such as MW,NZ
    #[arg(long, value_name = "GROUPS")]
    same: Vec<String>,
}

impl Design {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        run.flags.time.get_or_insert(std::time::Duration::from_secs(10));
        let (words, rules) =
            (dictionary(self.file.as_deref(), run)?, self.order.rules().with_same(&self.same.join(",")));
        let design = deosil_dice::design(&words, &self.order.included()?, &rules, &run.budget())?;
        let json = || {
            with_status(
                design.status,
                json!({"dice": design.dice, "spelled": design.spelled, "eligible": design.eligible, "reason": design.reason}),
            )
        };
        let text = || {
            let claim = if design.status == Status::Exact {
                ""
            } else {
                " That is the most found, and not proved best."
            };
            let found = || {
                format!(
                    "These dice spell {} of the {} short enough.{claim}\n  {}\n",
                    grouped(design.spelled),
                    counted(design.eligible, "word"),
                    design.dice.join("  ")
                )
            };
            design.reason.as_ref().map_or_else(found, |reason| no_answer(design.status, reason))
        };
        run.answer(design.status, json, text)
    }
}

#[derive(Args)]
pub(crate) struct Spell {
    /// Each die as its faces, with ? for a blank
    #[arg(value_name = "DIE", required = true)]
    dice: Vec<String>,
    /// The words to try [default: common English words]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Letters that one face serves as, such as 69,DP
    #[arg(long, value_name = "GROUPS")]
    same: Vec<String>,
}

impl Spell {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let words = deosil_dice::spell(
            &self.dice,
            &dictionary(self.words.as_deref(), run)?,
            &Rules::default().with_same(&self.same.join(",")),
        )?;
        let text = || {
            format!(
                "The dice spell {}.\n{}",
                counted(words.len(), "word"),
                words.chunks(10).map(|line| format!("  {}\n", line.join(" "))).collect::<String>()
            )
        };
        run.answer(
            Status::Exact,
            || with_status(Status::Exact, json!({"count": words.len().to_string(), "words": words})),
            text,
        )
    }
}
