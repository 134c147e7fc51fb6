//! Mends the pieces that a sequence leaves wrong, by 3-cycles that are put where they cost least.
//!
//! The three pieces can be cycled at any moment. At some moments they stand where the cycle is short, or its ends
//! cancel with the moves around it.

use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::table::{Cycle, Cycles};
use crate::perm::{compose, identity};
use crate::short::words::{Algebra, Word};

/// How many turns on each side may cancel.
const REACH: usize = 4;
const MAX_CANDIDATES: usize = 256;

pub(super) struct Inserter<'a> {
    pub(super) algebra: &'a Algebra,
    /// How many moments are tried for each cycle, counted from the end.
    pub(super) span: usize,
    pub(super) budget: &'a Budget,
}

impl Inserter<'_> {
    /// Makes `word` end with the `goal` of one orbit where it now ends with `colours`. It fails if no 3-cycles can.
    pub(super) fn mend(
        &self,
        table: &Cycles,
        word: &mut Word,
        mut colours: Vec<u16>,
        goal: &[u16],
        rng: &mut Rng,
    ) -> Result<bool, Stop> {
        for _ in 0..4 * table.orbit.pieces() + 8 {
            self.budget.check()?;
            if colours == goal {
                return Ok(true);
            }
            let candidates = candidates(table, &colours, goal, rng);
            // Where each point of the end stands at the present moment.
            let mut places = identity(goal.len());
            let mut best: Option<(f64, usize, Cycle, Word)> = None;
            let (worth, ends) = (
                table.mean_length * (0.25 + 0.2 * rng.f64()),
                word.len().saturating_sub(self.span)..=word.len(),
            );
            for at in ends.rev() {
                let (before, after) =
                    (&word[at.saturating_sub(REACH)..at], &word[at..word.len().min(at + REACH)]);
                for &(gain, cycle) in &candidates {
                    let here = cycle.map(|point| places[usize::from(point)]);
                    let bonus = worth * f64::from(gain);
                    if best.as_ref().is_none_or(|best| table.length(here) as f64 - bonus < best.0 + 2.5) {
                        let inserted = table.word(self.algebra, here);
                        let length =
                            self.algebra.tidy(before.iter().chain(&inserted).chain(after).copied()).len();
                        let cost =
                            length as f64 - (before.len() + after.len()) as f64 - bonus + 0.4 * rng.f64();
                        if best.as_ref().is_none_or(|best| cost < best.0) {
                            best = Some((cost, at, cycle, inserted));
                        }
                    }
                }
                if let Some(&turn) = before.last() {
                    places = compose(&table.turns[usize::from(turn)], &places);
                }
            }
            let Some((_, at, cycle, inserted)) = best else { break };
            table.apply(cycle, &mut colours);
            let from = at.saturating_sub(4 * REACH);
            let to = word.len().min(at + 4 * REACH);
            let mended =
                self.algebra.tidy(word[from..at].iter().chain(&inserted).chain(&word[at..to]).copied());
            word.splice(from..to, mended);
        }
        Ok(false)
    }
}

/// Cycles that bring pieces home, with how many more are then right.
fn candidates(table: &Cycles, colours: &[u16], goal: &[u16], rng: &mut Rng) -> Vec<(i32, Cycle)> {
    let twists = table.orbit.twists as u16;
    // The colour of one point tells those of the whole piece.
    let fits = |to: u16, from: u16| goal[usize::from(to)] == colours[usize::from(from)];
    let is_apart =
        |[a, b, c]: Cycle| a / twists != b / twists && b / twists != c / twists && c / twists != a / twists;
    let gain = |[a, b, c]: Cycle| {
        [(a, b), (b, c), (c, a)]
            .map(|(to, from)| i32::from(fits(to, from)) - i32::from(fits(to, to)))
            .iter()
            .sum::<i32>()
    };
    let all = || 0..goal.len() as u16;
    let mut wrong: Vec<u16> = all().filter(|&point| !fits(point, point)).collect();
    rng.shuffle(&mut wrong);
    let firsts = || wrong.iter().copied().filter(|point| point % twists == 0);
    let sources = |to: u16| wrong.iter().copied().filter(move |&from| fits(to, from));
    let chains = firsts().flat_map(|a| sources(a).flat_map(move |b| sources(b).map(move |c| [a, b, c])));
    let mut found: Vec<(i32, Cycle)> = chains
        .filter(|&cycle| is_apart(cycle))
        .take(64 * MAX_CANDIDATES)
        .map(|cycle| (gain(cycle), cycle))
        .collect();
    if found.is_empty() {
        // What is left are swaps and twists. A third piece, wrong or right, must be drawn in.
        let pairs = firsts()
            .flat_map(|a| all().filter(move |&b| fits(a, b) || !fits(b, b)).map(move |b| (a, b)))
            .take(64);
        let cycles = pairs.flat_map(|(a, b)| all().map(move |c| [a, b, c])).filter(|&cycle| is_apart(cycle));
        found = cycles.map(|cycle| (gain(cycle), cycle)).collect();
        if found.iter().all(|&(gain, _)| gain <= 0) {
            found.retain(|&(gain, cycle)| gain >= -1 && is_half_of_a_cure(table, cycle, colours, goal, gain));
        } else {
            found.retain(|&(gain, _)| gain > 0);
        }
    }
    rng.shuffle(&mut found);
    found.sort_by_key(|&(gain, _)| -gain);
    found.truncate(MAX_CANDIDATES);
    found
}

/// Whether a second cycle would more than make up for the `gain` of `first`.
fn is_half_of_a_cure(table: &Cycles, first: Cycle, colours: &[u16], goal: &[u16], gain: i32) -> bool {
    let (mut colours, twists) = (colours.to_vec(), table.orbit.twists);
    table.apply(first, &mut colours);
    let wrong: Vec<usize> = (0..goal.len()).filter(|&point| colours[point] != goal[point]).collect();
    let sources = |to: usize| {
        wrong
            .iter()
            .copied()
            .filter(|&from| goal[to] == colours[from] && from / twists != to / twists)
            .collect::<Vec<usize>>()
    };
    let cures =
        |a: usize, c: usize| c / twists != a / twists && gain + 2 + i32::from(goal[c] == colours[a]) > 0;
    wrong.iter().any(|&a| sources(a).into_iter().any(|b| sources(b).into_iter().any(|c| cures(a, c))))
}
