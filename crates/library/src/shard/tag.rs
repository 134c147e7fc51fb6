//! The `shard` field of a report: whose part it is, and what it proves.

use deosil_base::wording::decimal;
use deosil_base::{Shard, Share};
use serde::{Deserialize, Serialize};

use super::problem::Problem;
use crate::report::Outcome;

/// What a shard adds to its report, so that [`merge`](crate::merge) can combine it with the others.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct ShardTag {
    /// The shard's number, from 1.
    pub index: usize,
    /// How many shards there are.
    pub count: usize,
    #[serde(flatten)]
    pub(crate) problem: Problem,
    /// Whether it did all of its part.
    pub finished: bool,
    /// If the shards divide a batch: the number of this position, from 1.
    pub position: Option<usize>,
    /// If they divide a batch: the number of all its positions.
    pub positions: Option<usize>,
    /// If they divide one search: the way in which they do. Only shards that agree on it add up to the whole.
    pub(crate) division: Option<String>,
    /// If they divide one search: this part holds no best answer below this. `None` if it holds no answer at all.
    pub lower_bound: Option<u64>,
    /// What `--output` would write for this answer, where that is not its JSON: a tree, or a row of a submission.
    pub(crate) output: Option<String>,
}

impl ShardTag {
    fn new(shard: Shard, problem: &Problem, finished: bool) -> Self {
        Self {
            index: shard.index(),
            count: shard.count(),
            problem: problem.clone(),
            finished,
            position: None,
            positions: None,
            division: None,
            lower_bound: None,
            output: None,
        }
    }

    /// For one position of a divided batch.
    pub(crate) fn of_batch(
        shard: Shard,
        problem: &Problem,
        position: usize,
        positions: usize,
        finished: bool,
    ) -> Self {
        Self { position: Some(position), positions: Some(positions), ..Self::new(shard, problem, finished) }
    }

    /// For a part of a divided search.
    pub(crate) fn of_search(shard: Shard, problem: &Problem, proof: &Share) -> Self {
        Self {
            division: Some(proof.division.clone()),
            lower_bound: proof.lower_bound,
            ..Self::new(shard, problem, proof.is_finished)
        }
    }

    /// A shard that did its part has succeeded, whatever it found. So a scheduler retries just the others.
    pub(crate) fn outcome(&self) -> Outcome {
        if self.finished { Outcome::Success } else { Outcome::Unknown }
    }

    /// For people, after the answer of a shard that divides one search. The bound has so many decimal places.
    pub(crate) fn remark(&self, decimals: u32) -> String {
        let state = if self.finished { "is finished" } else { "is not finished" };
        let bound = match self.lower_bound {
            Some(bound) => format!("holds nothing below {}", decimal(bound, decimals)),
            None => "holds no answer".to_owned(),
        };
        format!(
            "Shard {}/{} {state}, and its part {bound}. `deosil merge` combines the shards' --json output.\n",
            self.index, self.count
        )
    }
}
