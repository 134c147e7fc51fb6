//! The answer of `codes strategy`, and its wording. `merge` reads it back.

use deosil_base::wording::{grouped, printable};
use deosil_base::{Status, Stop};
use deosil_codes::Rule;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::figures::TreeFigures;
use crate::report::{Opaque, Outcome, Report};
use crate::shard::{Gaps, ShardTag};

/// The answer to a [`StrategyRequest`](super::StrategyRequest).
#[serde_as]
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct StrategyReport {
    /// `Exact` if the strategy is proved best, `Found` if it is not, and `Impossible` if none meets the bounds.
    pub status: Status,
    /// How well the strategy does, if there is one.
    #[serde(flatten)]
    pub figures: Option<TreeFigures>,
    /// What it aims for.
    #[serde_as(as = "DisplayFromStr")]
    pub rule: Rule,
    /// The openers that were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub openers: Vec<String>,
    /// No strategy has a total, or under [`Rule::Worst`] a longest game, below this.
    pub lower_bound: Option<u64>,
    /// Why there is no strategy, or no proof, in words.
    pub reason: Option<String>,
    /// The limit that ended the search before a proof.
    #[serde(skip)]
    pub stop: Option<Stop>,
    /// In a merged report, the shards that are lacking.
    #[serde(flatten)]
    pub gaps: Gaps,
    /// In a shard's report, what it proves of its own part.
    pub shard: Option<ShardTag>,
    #[serde(skip)]
    pub(crate) tree: Opaque<Option<String>>,
}

impl StrategyReport {
    pub(crate) const COMMAND: &str = "codes strategy";

    /// The strategy as a file holds it: a line for each secret, with its guesses. Only a shard's JSON has it.
    pub fn tree(&self) -> Option<&str> {
        self.tree.as_deref().or_else(|| self.shard.as_ref()?.output.as_deref())
    }

    fn aim(&self) -> &str {
        if self.rule == Rule::Worst { "worst case" } else { "total" }
    }

    /// What the rule makes small.
    pub(crate) fn value(&self) -> Option<u64> {
        let figures = self.figures.as_ref()?;
        Some(if self.rule == Rule::Worst { figures.worst } else { figures.total })
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.figures.as_ref().is_none_or(TreeFigures::are_consistent)
    }

    /// In words, that there is no strategy below `bound`, or with `None` none at all.
    pub(crate) fn none_below(&self, bound: Option<u64>) -> String {
        let which = if self.openers.is_empty() { "" } else { " with the given openers" };
        match bound {
            Some(bound) => format!("no strategy{which} has a {} below {}", self.aim(), grouped(bound)),
            None => format!("no strategy{which} finds every secret within --max-guesses"),
        }
    }
}

impl Report for StrategyReport {
    fn outcome(&self) -> Outcome {
        self.shard.as_ref().map_or(self.status.into(), ShardTag::outcome)
    }

    fn styled_text(&self) -> String {
        let aim = self.aim();
        let bound = match self.lower_bound {
            Some(bound) => format!(" The least {aim} is at least {}.", grouped(bound)),
            None => String::new(),
        };
        let verdict = match (self.status, self.reason.as_deref().map(printable)) {
            (Status::Impossible, Some(reason)) => format!("Impossible: {reason}."),
            (Status::Unknown, Some(reason)) => format!("Unknown: {reason}.{bound}"),
            (_, Some(reason)) => format!("Found, but {reason}.{bound}"),
            (Status::Exact, _) if self.openers.is_empty() => format!("The least {aim}, proved."),
            (Status::Exact, _) => format!("The least {aim}, proved for the given openers."),
            _ => format!("Found by the {} rule, and not proved best.", self.rule),
        };
        let remark = self.shard.as_ref().map(ShardTag::remark).unwrap_or_default();
        let figures = self.figures.as_ref().map(TreeFigures::text).unwrap_or_default();
        format!("{verdict}\n{remark}{figures}")
    }
}
