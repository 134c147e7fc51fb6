//! Counts solutions without listing them.
//!
//! Letters are placed in a fixed order. All that the rest needs to know of a die is its free faces and which
//! of the letters to come it bars, so ways of starting that agree on that are counted together.

use std::collections::HashMap;

use deosil_base::{Budget, Stop};
use num_bigint::BigUint;

use super::Graph;
use crate::model::{Letters, members};

/// It trades a prompt stop against reading the clock.
const STEPS_A_CHECK: u64 = 256;
/// About what a remembered count takes, and what each of its dice adds.
const BYTES_A_STATE: usize = 300;
const BYTES_A_DIE: usize = 64;
/// Freeing more states than this would outlast a time limit. With fewer, more is counted again.
const MOST_STATES: usize = 1_500_000;

/// An open die that can still take a letter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Die {
    barred: Letters,
    free_faces: usize,
}

/// All that the number of ways to go on depends on.
#[derive(PartialEq, Eq, Hash)]
struct State {
    /// How many letters are placed.
    placed: usize,
    /// How many dice are still empty.
    unopened: usize,
    /// In rising order.
    dice: Vec<Die>,
}

struct Counter<'a> {
    graph: &'a Graph,
    order: Vec<usize>,
    known: HashMap<State, BigUint>,
    free_bytes: usize,
    steps: u64,
    budget: &'a Budget,
}

/// The graph must have a solution.
pub(crate) fn count(graph: &Graph, budget: &Budget) -> Result<BigUint, Stop> {
    let order = placing_order(graph);
    let mut counter =
        Counter { graph, order, known: HashMap::new(), free_bytes: budget.memory(), steps: 0, budget };
    counter.count(State { placed: 0, unopened: graph.dice, dice: Vec::new() }, graph.letters)
}

/// Each next letter keeps the clashes between placed and unplaced ones few, so that few states differ.
fn placing_order(graph: &Graph) -> Vec<usize> {
    // The most clashes with placed letters, and then the fewest with others. A fresh start takes the most.
    let rank = |letter: usize, left: Letters| {
        let behind = (graph.clashes[letter] & !left).count_ones();
        let ahead = (graph.clashes[letter] & left).count_ones() as i32;
        (behind, if behind == 0 { ahead } else { -ahead })
    };
    let mut order = Vec::new();
    let mut left = graph.letters;
    while let Some(letter) = members(left).max_by_key(|&letter| rank(letter, left)) {
        order.push(letter);
        left ^= 1 << letter;
    }
    order
}

impl Counter<'_> {
    /// The ways to place the letters that are `left`.
    fn count(&mut self, state: State, left: Letters) -> Result<BigUint, Stop> {
        let Some(&letter) = self.order.get(state.placed) else { return Ok(1u8.into()) };
        if self.is_dead_end(&state, left) {
            return Ok(BigUint::ZERO);
        }
        if let Some(count) = self.known.get(&state) {
            return Ok(count.clone());
        }
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_A_CHECK) {
            self.budget.check()?;
            self.budget
                .report(|| format!("counting, {} thousand partial solutions so far", self.steps / 1000));
        }
        let rest = left ^ 1 << letter;
        let mut total = BigUint::ZERO;
        // Open dice that are alike stand together, and one serves for them all.
        let mut at = 0;
        for alike in state.dice.chunk_by(|a, b| a == b) {
            if alike[0].barred >> letter & 1 == 0 {
                total += self.count(self.after(&state, letter, at, rest), rest)? * alike.len();
            }
            at += alike.len();
        }
        if state.unopened > 0 {
            total += self.count(self.after(&state, letter, state.dice.len(), rest), rest)?;
        }
        self.remember(state, &total);
        Ok(total)
    }

    /// Whether every die bars some letter, or the faces are too few.
    fn is_dead_end(&self, state: &State, left: Letters) -> bool {
        if state.unopened == 0 && state.dice.iter().fold(left, |barred, die| barred & die.barred) != 0 {
            return true;
        }
        let free_faces: usize = state.dice.iter().map(|die| die.free_faces).sum();
        free_faces + state.unopened * self.graph.faces < self.order.len() - state.placed
    }

    /// The state with `letter` on die `at`, where the one after the last is a new die.
    fn after(&self, state: &State, letter: usize, at: usize, rest: Letters) -> State {
        let mut dice = state.dice.clone();
        let mut unopened = state.unopened;
        if at == dice.len() {
            dice.push(Die { barred: 0, free_faces: self.graph.faces });
            unopened -= 1;
        }
        dice[at].barred |= self.graph.clashes[letter];
        dice[at].free_faces -= 1;
        // What cannot matter to the rest is forgotten, so that more states are equal.
        for die in &mut dice {
            die.barred &= rest;
            die.free_faces = die.free_faces.min((rest & !die.barred).count_ones() as usize);
        }
        dice.retain(|die| die.free_faces > 0);
        dice.sort_unstable();
        State { placed: state.placed + 1, unopened, dice }
    }

    /// With no room left it does nothing, and the count only takes longer.
    fn remember(&mut self, state: State, count: &BigUint) {
        let bytes = BYTES_A_STATE + BYTES_A_DIE * state.dice.len();
        if bytes <= self.free_bytes && self.known.len() < MOST_STATES {
            self.free_bytes -= bytes;
            self.known.insert(state, count.clone());
        }
    }
}
