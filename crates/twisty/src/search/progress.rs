//! How far the search for one position has come: its bounds, its best solution, and its place in a sweep.
//!
//! These types are the notes of a checkpoint, field for field.

use deosil_base::{Error, Result};
use serde::{Deserialize, Serialize};

use super::tree::Cursor;
use crate::model::MAX_LENGTH;

/// A checkpoint follows a list only up to so many solutions, since a list can be longer than memory. More would make
/// each save larger, and fewer would have a resumed list repeat more work.
const MOST_LISTED: usize = 100_000;
/// The same for the turns of all those solutions.
const MOST_LISTED_TURNS: usize = 2_000_000;

pub(super) fn wrong_content(fault: &str) -> Error {
    Error::new(format!("the checkpoint is damaged: {fault}"))
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Progress {
    /// The search of everything.
    pub(crate) whole: ResumePoint,
    /// The search of the shard's own part. It is never behind the whole.
    #[serde(rename = "share")]
    pub(crate) part: ResumePoint,
    pub(crate) best: Option<Solution>,
    pub(crate) impossible: Option<String>,
    pub(super) list: List,
    /// The problem's [order](super::Problem::order), without which cursors, parts and turns mean nothing.
    pub(crate) order: String,
}

/// Which sequences of a length are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Whole,
    /// Only those of the shard.
    Part,
}

/// Every length below this one is searched, and this one up to the cursor.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(crate) struct ResumePoint {
    pub(crate) length: usize,
    pub(super) cursor: Option<Cursor>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Solution {
    pub(crate) moves: Vec<String>,
    pub(crate) phases: Vec<SavedPhase>,
}

/// A phase's length, its purpose, and the slots that are solved after it. A checkpoint has them as an array.
pub(crate) type SavedPhase = (usize, String, usize);

#[derive(Default, Deserialize, Serialize)]
pub(super) struct List {
    #[serde(rename = "line")]
    pub(super) reached: ResumePoint,
    /// All that lie before `reached`, as turns.
    pub(super) solutions: Vec<Vec<u16>>,
}

impl Progress {
    pub(crate) fn best_length(&self) -> Option<usize> {
        self.best.as_ref().map(|best| best.moves.len())
    }

    /// Whether a solution of `length` would be the best so far.
    pub(crate) fn is_beaten_by(&self, length: usize) -> bool {
        self.best_length().is_none_or(|best| length < best)
    }

    /// Whether the shard, or a search that has none, can find nothing better than it has.
    pub(crate) fn is_settled(&self) -> bool {
        self.impossible.is_some() || !self.is_beaten_by(self.part.length)
    }

    pub(super) fn point(&mut self, scope: Scope) -> &mut ResumePoint {
        match scope {
            Scope::Whole => &mut self.whole,
            Scope::Part => &mut self.part,
        }
    }

    /// Notes that all lengths below `length` are searched. What holds for the whole holds for the part too.
    pub(super) fn advance(&mut self, scope: Scope, length: usize) {
        if scope == Scope::Whole && self.whole.length < length {
            self.whole = ResumePoint::before(length);
        }
        if self.part.length < length {
            self.part = ResumePoint::before(length);
        }
    }

    /// Moves on from lengths of which a law says that they have no solution.
    pub(super) fn advance_to_parity(&mut self, is_odd: bool) {
        for scope in [Scope::Whole, Scope::Part] {
            let length = self.point(scope).length;
            self.advance(scope, length + usize::from((length % 2 == 1) != is_odd));
        }
    }

    /// Fails if no search could have come to this.
    pub(super) fn check_bounds(&self) -> Result<()> {
        // A parity lets a search step over the last length.
        if self.whole.length > self.part.length || self.part.length > MAX_LENGTH + 2 {
            return Err(wrong_content("its lengths do not fit"));
        }
        if self.best_length().is_some_and(|best| best < self.whole.length || self.impossible.is_some()) {
            return Err(wrong_content("it rules out a length that has a solution"));
        }
        Ok(())
    }

    /// Forgets what was said in terms of another order.
    pub(crate) fn adopt_order(&mut self, order: &str) {
        if self.order != order {
            self.whole.cursor = None;
            self.part = self.whole;
            self.list = List::default();
            self.order = order.to_owned();
        }
    }
}

impl ResumePoint {
    /// The point at which nothing of `length` is searched yet.
    pub(super) fn before(length: usize) -> Self {
        Self { length, cursor: None }
    }
}

impl List {
    /// Whether `more` solutions of `length` fit. No earlier one is longer.
    pub(super) fn has_room(&self, more: usize, length: usize) -> bool {
        self.solutions.len() + more <= MOST_LISTED.min(MOST_LISTED_TURNS / length.max(1))
    }
}
