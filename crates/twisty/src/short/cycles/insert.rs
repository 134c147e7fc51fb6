//! Solves the pieces that a sequence leaves wrong, by 3-cycles that are inserted where they cost least.
//!
//! The three pieces can be cycled between any two turns. At some of these *insertion points* they stand where the
//! cycle is short, or its ends cancel with the turns around it.

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::candidates::{Candidate, candidates};
use super::table::{Cycle, CycleTable};
use crate::perm::{compose, identity};
use crate::short::words::{Algebra, Word};

/// How many turns on each side may cancel when an insertion is priced. More notices the rare long cancellations, and
/// slows every try.
const PRICED_TURNS: usize = 4;
/// Likewise when it is made, which happens once for many tries.
const TIDIED_TURNS: usize = 4 * PRICED_TURNS;
/// A cycle is written out only if cancelling so many turns would make it the best. More misses fewer good
/// insertions, and writes out many more.
const HOPED_CANCELLATION: f64 = 2.5;
/// Placing a piece is worth a part of the mean cycle's length, drawn from the least to so much more. A high worth
/// takes the cycles that place three pieces at any price, and a low one takes cheap cycles and needs more of them.
const LEAST_PIECE_WORTH: f64 = 0.25;
const PIECE_WORTH_SPREAD: f64 = 0.2;
/// Up to so many turns are added to each price at random. More varies the tries, and passes over better insertions.
const NOISE: f64 = 0.4;
/// An orbit is given up after so many cycles for each piece, and so many more. Fewer could give up one that needs
/// cycles of no gain, and more only go round in circles for longer.
const MAX_CYCLES_A_PIECE: usize = 4;
const SPARE_CYCLES: usize = 8;

pub(super) struct Inserter<'a> {
    pub(super) algebra: &'a Algebra,
    /// How many turns back from the end a cycle may be inserted.
    pub(super) span: usize,
    pub(super) budget: &'a Budget,
}

struct Insertion {
    /// The turns that it adds, less the worth of the pieces that it places.
    price: f64,
    /// How many turns come before it.
    at: usize,
    /// What it does to the end of the whole word.
    cycle: Cycle,
    turns: Word,
}

impl Inserter<'_> {
    /// Makes `word` end with the `goal` of one orbit where it now ends with `colours`. It says whether 3-cycles could.
    pub(super) fn solve_orbit(
        &self,
        table: &CycleTable,
        word: &mut Word,
        mut colours: Vec<u16>,
        goal: &[u16],
        rng: &mut Rng,
    ) -> Result<bool, Stop> {
        for _ in 0..MAX_CYCLES_A_PIECE * table.orbit.pieces() + SPARE_CYCLES {
            self.budget.check()?;
            if colours == goal {
                return Ok(true);
            }
            let candidates = candidates(table, &colours, goal, rng);
            let Some(insertion) = self.cheapest(table, word, &candidates, rng) else { break };
            table.apply(insertion.cycle, &mut colours);
            self.insert(word, &insertion);
        }
        Ok(false)
    }

    /// Tries each candidate at each insertion point, from the end backwards.
    fn cheapest(
        &self,
        table: &CycleTable,
        word: &[u16],
        candidates: &[Candidate],
        rng: &mut Rng,
    ) -> Option<Insertion> {
        let piece_worth = table.mean_length * (LEAST_PIECE_WORTH + PIECE_WORTH_SPREAD * rng.f64());
        // For each point of the end, where its piece stands at the present insertion point.
        let mut places = identity(table.orbit.points.len());
        let mut best: Option<Insertion> = None;
        for at in (word.len().saturating_sub(self.span)..=word.len()).rev() {
            let before = &word[at.saturating_sub(PRICED_TURNS)..at];
            let after = &word[at..word.len().min(at + PRICED_TURNS)];
            for &Candidate { cycle, gain } in candidates {
                let cycle_here = cycle.map(|point| places[usize::from(point)]);
                let worth = piece_worth * f64::from(gain);
                if let Some(best) = &best
                    && table.length(cycle_here) as f64 - worth >= best.price + HOPED_CANCELLATION
                {
                    continue;
                }
                let turns = table.word(self.algebra, cycle_here);
                let joined = self.algebra.tidy(before.iter().chain(&turns).chain(after).copied());
                let added = joined.len() as f64 - (before.len() + after.len()) as f64;
                let price = added - worth + NOISE * rng.f64();
                if best.as_ref().is_none_or(|best| price < best.price) {
                    best = Some(Insertion { price, at, cycle, turns });
                }
            }
            if let Some(&turn) = before.last() {
                places = compose(&table.turns[usize::from(turn)], &places);
            }
        }
        best
    }

    fn insert(&self, word: &mut Word, insertion: &Insertion) {
        let at = insertion.at;
        let from = at.saturating_sub(TIDIED_TURNS);
        let to = word.len().min(at + TIDIED_TURNS);
        let joined =
            self.algebra.tidy(word[from..at].iter().chain(&insertion.turns).chain(&word[at..to]).copied());
        word.splice(from..to, joined);
    }
}
