//! The answer of `codes strategy`, as JSON and as text. `merge` reads it back.

use deosil_base::Status;
use deosil_base::wording::{counted, grouped, printable};
use deosil_codes::{Game, Rule, Tree};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::failure::Outcome;
use crate::histogram::histogram;
use crate::json::status_name;
use crate::merge::{Gaps, Tag};
use crate::run::Run;

#[serde_with::skip_serializing_none]
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Report {
    #[serde(with = "status_name")]
    pub(crate) status: Status,
    #[serde(flatten)]
    pub(super) figures: Option<Figures>,
    pub(super) rule: String,
    /// Those of `--first`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) openers: Vec<String>,
    pub(crate) lower_bound: Option<u64>,
    pub(crate) reason: Option<String>,
    #[serde(flatten)]
    pub(crate) gaps: Gaps,
    pub(crate) shard: Option<Tag>,
}

/// What is said of a tree.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Figures {
    total: u64,
    worst: u64,
    first: String,
    distribution: Vec<u32>,
}

impl Figures {
    pub(super) fn new(game: &Game, tree: &Tree) -> Self {
        let distribution = tree.distribution().into_iter().map(|count| count as u32).collect();
        Self { total: tree.total(), worst: tree.worst() as u64, first: tree.first(game), distribution }
    }

    pub(super) fn text(&self) -> String {
        let counts: Vec<u64> = self.distribution.iter().map(|&count| count.into()).collect();
        let secrets: u64 = counts.iter().sum();
        format!(
            "Opening with {}, the guesses for {} add up to {}: {:.4} on average, and at most {}.\n\n{}",
            printable(&self.first),
            counted(secrets, "secret"),
            grouped(self.total),
            self.total as f64 / secrets as f64,
            self.worst,
            histogram(["guesses", "secrets"], 1, &counts)
        )
    }
}

impl Report {
    pub(crate) const COMMAND: &str = "codes strategy";

    fn is_by_worst(&self) -> bool {
        self.rule == Rule::Worst.to_string()
    }

    fn aim(&self) -> &str {
        if self.is_by_worst() { "worst case" } else { "total" }
    }

    /// What the rule makes small, for the tree.
    pub(crate) fn value(&self) -> Option<u64> {
        self.figures.as_ref().map(|tree| if self.is_by_worst() { tree.worst } else { tree.total })
    }

    /// Whether the figures are those of some tree.
    pub(crate) fn is_whole(&self) -> bool {
        self.figures.as_ref().is_none_or(|tree| {
            let total: u128 =
                (1..).zip(&tree.distribution).map(|(guesses, &count)| guesses * u128::from(count)).sum();
            total > 0 && total == tree.total.into() && tree.worst == tree.distribution.len() as u64
        })
    }

    /// In words, that there is no strategy below `bound`, or none at all.
    pub(crate) fn none_below(&self, bound: u64) -> String {
        let which = if self.openers.is_empty() { "" } else { " with the given openers" };
        match bound {
            u64::MAX => format!("no strategy{which} finds every secret within --max-guesses"),
            _ => format!("no strategy{which} has a {} below {}", self.aim(), grouped(bound)),
        }
    }

    pub(crate) fn print(&self, run: &mut Run) -> Outcome {
        run.answer(self.shard.as_ref().map_or(self.status, Tag::exit_status), || json!(self), || self.text())
    }

    fn text(&self) -> String {
        let aim = self.aim();
        let bound = self
            .lower_bound
            .map_or(String::new(), |bound| format!(" The least {aim} is at least {}.", grouped(bound)));
        let verdict = match (self.status, self.reason.as_deref().map(printable)) {
            (Status::Impossible, Some(reason)) => format!("Impossible: {reason}."),
            (Status::Unknown, Some(reason)) => format!("Unknown: {reason}.{bound}"),
            (_, Some(reason)) => format!("Found, but {reason}.{bound}"),
            (Status::Exact, _) if self.openers.is_empty() => format!("The least {aim}, proved."),
            (Status::Exact, _) => format!("The least {aim}, proved for the given openers."),
            _ => format!("Found by the {} rule, and not proved best.", self.rule),
        };
        let remark = self.shard.as_ref().map_or(String::new(), Tag::remark);
        format!("{verdict}\n{remark}{}", self.figures.as_ref().map_or(String::new(), Figures::text))
    }
}
