//! One of several runs that divide a problem among them, and what it proves.

use std::fmt;
use std::str::FromStr;

use crate::wording::quoted;
use crate::{Error, Result};

const MAX_SHARDS: usize = 10_000;

/// Run `index` of `count`. It prints and parses as `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// `index` counts from 1.
    ///
    /// # Errors
    ///
    /// If `index` is not one of the shards, or there are more than 10,000.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        if count > MAX_SHARDS {
            return Err(Error::limit(format!("{count} shards are beyond the limit of {MAX_SHARDS}")));
        }
        if !(1..=count).contains(&index) {
            return Err(Error::new(format!("there is no shard {index} of {count}: they count from 1")));
        }
        Ok(Self { index, count })
    }

    /// Its number, from 1.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shards there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// Whether the item with this number, from 0, is its own. Items are dealt in turn.
    pub fn owns(self, item: usize) -> bool {
        item % self.count + 1 == self.index
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let (index, count) = numbers
            .ok_or_else(|| Error::new(format!("{} is not of the form I/N, such as 3/8", quoted(text))))?;
        Self::new(index, count)
    }
}

/// What a shard proved. The least bound of all the shards holds for the whole problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// Whether it searched all that it was asked to.
    pub is_finished: bool,
    /// Its part holds no best answer below this. `None` if it holds no answer at all.
    pub lower_bound: Option<u64>,
    /// Names the way in which the work was divided. Only shares that agree on it add up to the whole.
    pub division: String,
}

impl Share {
    /// A share of these parts.
    pub fn new(is_finished: bool, lower_bound: Option<u64>, division: impl Into<String>) -> Self {
        Self { is_finished, lower_bound, division: division.into() }
    }
}
