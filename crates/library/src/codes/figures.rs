//! What is said of a tree.

use deosil_base::wording::{counted, grouped, printable};
use deosil_codes::{Game, Tree};
use serde::{Deserialize, Serialize, Serializer};

use crate::show::{chart, histogram};

const HEADINGS: [&str; 2] = ["guesses", "secrets"];

/// How well a strategy does.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct TreeFigures {
    /// The guesses that it takes, added up over all secrets.
    pub total: u64,
    /// The guesses of its longest game.
    pub worst: u64,
    /// Its opener.
    pub first: String,
    /// How many secrets take one guess, two guesses, and so on.
    pub distribution: Vec<u32>,
    /// With weights: the sum of each secret's weight times its guesses.
    #[serde(default, serialize_with = "whole_if_it_can", skip_serializing_if = "Option::is_none")]
    pub weighted_total: Option<f64>,
    /// That, over the sum of the weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weighted_average: Option<f64>,
}

/// The number that so many of a game's [units](Game::weight_decimals) stand for.
pub(super) fn from_units(units: u64, decimals: u32) -> f64 {
    units as f64 / 10f64.powi(decimals as i32)
}

pub(super) fn whole_if_it_can<S: Serializer>(number: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *number {
        Some(whole) if whole.fract() == 0.0 => serializer.serialize_u64(whole as u64),
        other => other.serialize(serializer),
    }
}

impl TreeFigures {
    pub(super) fn new(game: &Game, tree: &Tree) -> Self {
        let distribution = tree.distribution().into_iter().map(|count| count as u32).collect();
        let units = tree.weighted_total(game);
        Self {
            total: tree.total(),
            worst: tree.worst() as u64,
            first: tree.first(game),
            distribution,
            weighted_total: game.weight_decimals().map(|decimals| from_units(units, decimals)),
            weighted_average: game.weight_decimals().map(|_| units as f64 / game.total_weight() as f64),
        }
    }

    /// The distribution as a bar chart in SVG.
    pub fn chart(&self) -> String {
        let counts = self.counts();
        let secrets = counted(counts.iter().sum::<u64>(), "secret");
        let title = format!("Opening with {}: {} guesses for {secrets}", self.first, grouped(self.total));
        chart(&title, HEADINGS, 1, &counts)
    }

    /// Whether they are those of some tree.
    pub(super) fn are_consistent(&self) -> bool {
        let total: u128 =
            (1..).zip(&self.distribution).map(|(guesses, &count)| guesses * u128::from(count)).sum();
        total > 0 && total == self.total.into() && self.worst == self.distribution.len() as u64
    }

    pub(super) fn text(&self) -> String {
        let counts = self.counts();
        let secrets: u64 = counts.iter().sum();
        let weighted = self.weighted_total.zip(self.weighted_average);
        let weighted = weighted
            .map(|(total, average)| format!("By weight they add up to {total}: {average:.4} on average.\n"));
        format!(
            "Opening with {}, the guesses for {} add up to {}: {:.4} on average, and at most {}.\n{}\n{}",
            printable(&self.first),
            counted(secrets, "secret"),
            grouped(self.total),
            self.total as f64 / secrets as f64,
            self.worst,
            weighted.unwrap_or_default(),
            histogram(HEADINGS, 1, &counts)
        )
    }

    fn counts(&self) -> Vec<u64> {
        self.distribution.iter().map(|&count| count.into()).collect()
    }
}
