//! Counts solutions without listing them.
//!
//! Letters are placed in a fixed order. All that the rest needs to know of a die is its free faces and which
//! of the letters to come it bars, so ways of starting that agree on that are counted together.

use std::collections::HashMap;

use deosil_base::{Budget, Stop};
use num_bigint::BigUint;

use super::Graph;
use crate::model::{Letters, members};

/// An open die that can still take a letter: the letters that it bars, and its free faces.
type Die = (Letters, usize);

struct Counter<'a> {
    graph: &'a Graph,
    order: Vec<usize>,
    /// By the letters placed, the dice not yet opened, and the open ones in rising order.
    known: HashMap<(usize, usize, Vec<Die>), BigUint>,
    free_bytes: usize,
    steps: u64,
    budget: &'a Budget,
}

/// The graph must have a solution.
pub(crate) fn count(graph: &Graph, budget: &Budget) -> Result<BigUint, Stop> {
    // Each next letter keeps the edge between placed and unplaced ones short, so that few states differ.
    let (mut order, mut left) = (Vec::new(), graph.letters);
    while let Some(letter) = members(left).max_by_key(|&letter| {
        let (behind, ahead) =
            ((graph.clashes[letter] & !left).count_ones(), (graph.clashes[letter] & left).count_ones());
        (behind, if behind == 0 { ahead as i32 } else { -(ahead as i32) })
    }) {
        order.push(letter);
        left ^= 1 << letter;
    }
    Counter { graph, order, known: HashMap::new(), free_bytes: budget.memory(), steps: 0, budget }.count(
        0,
        graph.letters,
        graph.dice,
        Vec::new(),
    )
}

impl Counter<'_> {
    fn count(
        &mut self,
        placed: usize,
        left: Letters,
        unopened: usize,
        dice: Vec<Die>,
    ) -> Result<BigUint, Stop> {
        let Some(&letter) = self.order.get(placed) else { return Ok(1u8.into()) };
        let letters_left = self.order.len() - placed;
        let is_shut_out = unopened == 0 && dice.iter().fold(left, |barred, die| barred & die.0) != 0;
        if is_shut_out
            || dice.iter().map(|die| die.1).sum::<usize>() + unopened * self.graph.faces < letters_left
        {
            return Ok(BigUint::ZERO);
        }
        let key = (placed, unopened, dice);
        if let Some(count) = self.known.get(&key) {
            return Ok(count.clone());
        }
        self.steps += 1;
        if self.steps.is_multiple_of(256) {
            self.budget.check()?;
            self.budget
                .report(|| format!("counting, {} thousand partial solutions so far", self.steps / 1000));
        }
        let (dice, rest, mut total) = (&key.2, left ^ 1 << letter, BigUint::ZERO);
        // Each kind of open die once, with how many there are of it, and then a new die.
        let kinds = (0..dice.len())
            .filter(|&at| dice[at].0 >> letter & 1 == 0 && (at == 0 || dice[at - 1] != dice[at]));
        for at in kinds.chain((unopened > 0).then_some(dice.len())) {
            let ways = dice.get(at).map_or(1, |kind| dice.iter().filter(|&die| die == kind).count());
            let mut next = dice.clone();
            next.extend((at == dice.len()).then_some((0, self.graph.faces)));
            next[at] = (next[at].0 | self.graph.clashes[letter], next[at].1 - 1);
            next.iter_mut()
                .for_each(|die| *die = (die.0 & rest, die.1.min((rest & !die.0).count_ones() as usize)));
            next.retain(|die| die.1 > 0);
            next.sort_unstable();
            total += self.count(placed + 1, rest, unopened - usize::from(at == dice.len()), next)? * ways;
        }
        // With no room left the count only takes longer. Freeing millions of entries would outlast a time limit.
        if let Some(free) =
            self.free_bytes.checked_sub(300 + 64 * dice.len()).filter(|_| self.known.len() < 1_500_000)
        {
            self.free_bytes = free;
            self.known.insert(key, total.clone());
        }
        Ok(total)
    }
}
