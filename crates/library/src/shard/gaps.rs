//! The shards that a merged answer lacks.

use deosil_base::wording::listed;
use serde::{Deserialize, Serialize};

/// The shards that must be run again, by their numbers. Only a merged report has any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Gaps {
    /// Those that gave no answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<usize>,
    /// Those that were stopped before the end of their part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<usize>,
}

impl Gaps {
    /// `None` if none of the `count` shards is lacking.
    pub(crate) fn in_words(&self, count: usize) -> Option<String> {
        let mut clauses = Vec::new();
        for (shards, state) in [(&self.missing, "missing"), (&self.unfinished, "unfinished")] {
            if !shards.is_empty() {
                let verb = if shards.len() == 1 { "is" } else { "are" };
                clauses.push(format!("{} {verb} {state}", named_shards(shards, count)));
            }
        }
        (!clauses.is_empty()).then(|| clauses.join(", and "))
    }
}

/// Such as "shards 1 and 4 to 9 of 64".
pub(crate) fn named_shards(shards: &[usize], count: usize) -> String {
    let words = |run: &[usize]| match run {
        [first, _, _, .., last] => vec![format!("{first} to {last}")],
        _ => run.iter().map(usize::to_string).collect(),
    };
    let numbers = listed(shards.chunk_by(|a, b| a + 1 == *b).flat_map(words));
    format!("shard{} {numbers} of {count}", if shards.len() == 1 { "" } else { "s" })
}
