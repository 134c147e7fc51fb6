//! The answer of `codes strategy`, and its wording. `merge` reads it back.

use deosil_base::wording::{decimal, printable};
use deosil_base::{Status, Stop};
use deosil_codes::Rule;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::figures::{TreeFigures, from_units, whole_if_it_can};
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
    /// No strategy has a total, or under [`Rule::Worst`] a longest game, below this. With weights it is the weighted total.
    pub lower_bound: Option<u64>,
    /// With weights, that bound with its decimals.
    #[serde(default, serialize_with = "whole_if_it_can")]
    pub weighted_lower_bound: Option<f64>,
    /// If it aims for a weighted total: the decimal places of the weights. A shard's bound counts in the last of them.
    pub weight_decimals: Option<u32>,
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
        if self.rule == Rule::Worst {
            "worst case"
        } else if self.weight_decimals.is_some() {
            "weighted total"
        } else {
            "total"
        }
    }

    /// With this lower bound, in the units of [`Self::value`].
    pub(crate) fn with_bound(self, units: Option<u64>) -> Self {
        let unit = 10u64.saturating_pow(self.weight_decimals.unwrap_or(0));
        Self {
            lower_bound: units.map(|units| units / unit),
            weighted_lower_bound: units
                .zip(self.weight_decimals)
                .map(|(units, decimals)| from_units(units, decimals)),
            ..self
        }
    }

    fn to_units(&self, weighted: f64) -> u64 {
        (weighted / from_units(1, self.weight_decimals.unwrap_or(0))).round() as u64
    }

    fn in_words(&self, units: u64) -> String {
        decimal(units, self.weight_decimals.unwrap_or(0))
    }

    /// What the rule makes small. A weighted total counts in its last decimal place.
    pub(crate) fn value(&self) -> Option<u64> {
        let figures = self.figures.as_ref()?;
        let total = figures.weighted_total.map_or(figures.total, |total| self.to_units(total));
        Some(if self.rule == Rule::Worst { figures.worst } else { total })
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.figures.as_ref().is_none_or(TreeFigures::are_consistent)
    }

    /// In words, that there is no strategy below `bound`, or with `None` none at all.
    pub(crate) fn none_below(&self, bound: Option<u64>) -> String {
        let which = if self.openers.is_empty() { "" } else { " with the given openers" };
        match bound {
            Some(bound) => format!("no strategy{which} has a {} below {}", self.aim(), self.in_words(bound)),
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
        let bound = match self.weighted_lower_bound.map(|bound| self.to_units(bound)).or(self.lower_bound) {
            Some(bound) => format!(" The least {aim} is at least {}.", self.in_words(bound)),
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
        let remark =
            self.shard.as_ref().map(|tag| tag.remark(self.weight_decimals.unwrap_or(0))).unwrap_or_default();
        let figures = self.figures.as_ref().map(TreeFigures::text).unwrap_or_default();
        format!("{verdict}\n{remark}{figures}")
    }
}
