//! What a checkpoint or a shard's answer belongs to.

use deosil_base::wording::printable;
use deosil_base::{Fingerprint, Shard};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Problem {
    /// Such as `twisty solve`.
    pub(crate) command: String,
    /// The fingerprint of all that decides the answer. Limits and bounds are no part of it.
    pub(crate) problem: String,
    /// The same for people.
    pub(crate) title: String,
}

impl Problem {
    pub(crate) fn new(command: &str, title: String, describe: impl FnOnce(&mut Fingerprint)) -> Self {
        let mut print = Fingerprint::of(command);
        describe(&mut print);
        Self { command: command.to_owned(), problem: print.finish(), title }
    }

    /// The problem of doing just one shard of this.
    pub(crate) fn for_shard(&self, shard: Option<Shard>) -> Self {
        let Some(shard) = shard else { return self.clone() };
        Self::new(&self.command, format!("{}, shard {shard}", self.title), |print| {
            print.bytes(&self.problem).bytes(shard.to_string());
        })
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.problem == other.problem
    }

    /// Names this problem and `other`, so that a person can tell them apart.
    pub(crate) fn against(&self, other: &Self) -> String {
        let [own, other] =
            [self, other].map(|problem| printable(&format!("`{}` of {}", problem.command, problem.title)));
        if own == other {
            format!("{own}, but with other content")
        } else {
            format!("{own}, and not {other}")
        }
    }
}
