//! What is said of a tree.

use deosil_base::wording::{counted, grouped, printable};
use deosil_codes::{Game, Tree};
use serde::{Deserialize, Serialize};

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
}

impl TreeFigures {
    pub(super) fn new(game: &Game, tree: &Tree) -> Self {
        let distribution = tree.distribution().into_iter().map(|count| count as u32).collect();
        Self { total: tree.total(), worst: tree.worst() as u64, first: tree.first(game), distribution }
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
        format!(
            "Opening with {}, the guesses for {} add up to {}: {:.4} on average, and at most {}.\n\n{}",
            printable(&self.first),
            counted(secrets, "secret"),
            grouped(self.total),
            self.total as f64 / secrets as f64,
            self.worst,
            histogram(HEADINGS, 1, &counts)
        )
    }

    fn counts(&self) -> Vec<u64> {
        self.distribution.iter().map(|&count| count.into()).collect()
    }
}
