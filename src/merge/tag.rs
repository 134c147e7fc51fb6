//! The `shard` field of an answer: whose part it is, and what it proves.

use deosil_base::{Shard, Share, Status};
use serde::{Deserialize, Serialize};

use crate::problem::Problem;

#[serde_with::skip_serializing_none]
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Tag {
    pub(crate) index: usize,
    pub(crate) count: usize,
    #[serde(flatten)]
    pub(crate) problem: Problem,
    pub(crate) finished: bool,
    /// If the shards divide a batch: the number of this position, from 1, and of all.
    pub(crate) position: Option<usize>,
    pub(crate) positions: Option<usize>,
    /// If they divide one search: as in [`Share`].
    pub(crate) division: Option<String>,
    pub(crate) lower_bound: Option<u64>,
    /// What `--output` would write for this answer, where that is not its JSON: a tree, or a row of a submission.
    pub(crate) output: Option<String>,
}

impl Tag {
    pub(crate) fn of_position(
        shard: Shard,
        problem: &Problem,
        position: usize,
        positions: usize,
        finished: bool,
    ) -> Self {
        Self {
            index: shard.index(),
            count: shard.count(),
            problem: problem.clone(),
            finished,
            position: Some(position),
            positions: Some(positions),
            division: None,
            lower_bound: None,
            output: None,
        }
    }

    pub(crate) fn of_share(shard: Shard, problem: &Problem, share: &Share) -> Self {
        Self {
            position: None,
            positions: None,
            division: Some(share.division.clone()),
            lower_bound: share.lower_bound,
            ..Self::of_position(shard, problem, 0, 0, share.is_finished)
        }
    }

    /// A shard that did its part has succeeded, whatever it found. So a scheduler retries just the others.
    pub(crate) fn exit_status(&self) -> Status {
        if self.finished { Status::Found } else { Status::Unknown }
    }

    /// For people, after the answer of a shard that divides one search.
    pub(crate) fn remark(&self) -> String {
        let state = if self.finished { "is finished" } else { "is not finished" };
        let bound = self
            .lower_bound
            .map_or("holds no answer".to_owned(), |bound| format!("holds nothing below {bound}"));
        format!(
            "Shard {}/{} {state}, and its part {bound}. `deosil merge` combines the shards' --json output.\n",
            self.index, self.count
        )
    }
}
