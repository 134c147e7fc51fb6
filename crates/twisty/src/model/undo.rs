//! Undoes a scramble with the chosen moves, which gives the search a solution to beat.
//!
//! A wide move or a slice is some chosen moves and a rotation. The rotations are never made: each only changes the
//! *frame*, through which the moves that are still to be undone are seen.

use std::cmp::Reverse;
use std::collections::HashMap;

use deosil_base::{Allowance, Result, Source};
use num_bigint::BigInt;
use num_integer::Integer;

use super::route::Router;
use super::sequence::Sequence;
use super::{Generator, Position, Puzzle, Transform};

/// The most slots that undoing may move. A longer scramble is no useful bound anyway.
const MOST_WORK: u64 = 200_000_000;
const MOST_MOVES: u64 = 10_000;
/// Only generators up to this order are tried as parts of another move.
const HIGHEST_ORDER: i32 = 12;

/// A power of a generator, and the slots that it changes.
struct Turn {
    name: String,
    transform: Transform,
    slots: Vec<usize>,
}

impl Puzzle {
    /// The position that `moves` make from the goal. Its solution is never longer than their inverse, as far as the
    /// chosen moves can make that.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::apply_within`] and of [`Puzzle::position`].
    pub fn position_after(&self, name: &str, moves: &Source, allowance: &Allowance) -> Result<Position> {
        self.position_after_part(name, moves, moves.text(), allowance)
    }

    pub(crate) fn position_after_part(
        &self,
        name: &str,
        source: &Source,
        moves: &str,
        allowance: &Allowance,
    ) -> Result<Position> {
        let sequence = self.sequence(source, moves, allowance)?;
        let position = self.position(name, self.after_sequence(self.goal(), &sequence, source)?)?;
        if sequence.length() > MOST_MOVES {
            return Ok(position);
        }
        let undone = match self.undone_plainly(&sequence)? {
            None => self.undone_through_frames(&sequence)?,
            plainly => plainly,
        };
        Ok(Position { undone_scramble: undone.map(|moves| self.merged(moves).join(" ")), ..position })
    }

    /// The inverse of a solution that a search has found.
    pub(crate) fn undone(&self, moves: &[String]) -> Result<Vec<String>> {
        let (source, allowance) = (Source::new("the solution", moves.join(" ")), Allowance::default());
        let undone = self.undone_plainly(&self.sequence(&source, source.text(), &allowance)?)?;
        Ok(undone.expect("a search uses only the chosen moves"))
    }

    /// The inverse, if every move is a chosen one.
    fn undone_plainly(&self, sequence: &Sequence<'_>) -> Result<Option<Vec<String>>> {
        let mut router = Router::new(self);
        let mut moves = Vec::new();
        let ending = sequence.each_token_undone(|token| {
            let route = router.routes(&token).into_iter().next().ok_or(())?;
            let generator = Generator { base: token.base.ok_or(())?, power: route.power };
            let steps = i32::try_from(route.steps).map_err(|_| ())?;
            // Half a circle back is as far as forwards, and is not written with a prime.
            let is_half = BigInt::from(generator.power) * steps * -2 == *router.order(&token);
            if steps != 0 {
                moves.push(self.spell(generator, if is_half { -steps } else { steps }));
            }
            Ok::<(), ()>(())
        })?;
        Ok(ending.is_ok().then_some(moves))
    }

    /// Merges powers of one move that only moves of other slots stand between.
    fn merged(&self, moves: Vec<String>) -> Vec<String> {
        let is_mergeable =
            |base: usize| self.generators.iter().filter(|generator| generator.base == base).count() == 1;
        let tokens: Option<Vec<(usize, BigInt)>> = moves.iter().map(|word| self.split_move(word)).collect();
        let Some(tokens) = tokens.filter(|_| !self.bandages.any()) else { return moves };
        let mut apart = HashMap::new();
        let mut are_apart = |a: usize, b: usize| {
            let is_shared =
                |slot| self.moves[a].transform.changes(slot) && self.moves[b].transform.changes(slot);
            *apart.entry((a, b)).or_insert_with(|| !(0..self.slots()).any(is_shared))
        };
        let mut orders: HashMap<usize, BigInt> = HashMap::new();
        let mut kept: Vec<(usize, BigInt, String)> = Vec::new();
        for ((base, power), word) in tokens.into_iter().zip(moves) {
            let last = kept.iter().rposition(|&(other, ..)| !are_apart(base, other));
            let Some(last) = last.filter(|&last| kept[last].0 == base && is_mergeable(base)) else {
                kept.push((base, power, word));
                continue;
            };
            let order = orders.entry(base).or_insert_with(|| self.moves[base].transform.order().into());
            let sum = (&kept[last].1 + &power).mod_floor(order);
            match i32::try_from(&sum) {
                Ok(0) => drop(kept.remove(last)),
                Ok(times) => kept[last] = (base, sum, self.spell(Generator { base, power: 1 }, times)),
                Err(_) => kept.push((base, power, word)),
            }
        }
        kept.into_iter().map(|(.., word)| word).collect()
    }

    fn undone_through_frames(&self, sequence: &Sequence<'_>) -> Result<Option<Vec<String>>> {
        let mut frames = vec![Transform::identity(&self.sets)];
        if self.has_hidden_core || !self.latitude.holdings.is_empty() {
            frames = self.all_rotations()?;
        }
        let transforms = sequence.length() * frames.len() as u64 + self.generators.len() as u64;
        if transforms * self.slots() as u64 > MOST_WORK {
            return Ok(None);
        }
        let turns = self.turns_by_size();
        let mut frame = &frames[0];
        let mut moves = Vec::new();
        let ending = sequence.each_token_undone(|token| {
            let undone = frame.inverse().then(&token.transform());
            let ways = frames.iter().filter_map(|next| Some((next, parts_of(&undone.then(next), &turns)?)));
            let (next, parts) = ways.min_by_key(|(_, parts)| parts.len()).ok_or(())?;
            moves.extend(parts.into_iter().map(|part| part.name.clone()));
            frame = next;
            Ok::<(), ()>(())
        })?;
        Ok(ending.is_ok().then_some(moves))
    }

    /// Those that change the most slots come first.
    fn turns_by_size(&self) -> Vec<Turn> {
        let mut turns = Vec::new();
        for (&generator, once) in self.generators.iter().zip(self.generator_transforms()) {
            let order = i32::try_from(once.order()).ok().filter(|&order| order <= HIGHEST_ORDER);
            for (name, transform) in self.powers_of(generator, order.unwrap_or(1)) {
                let slots = (0..self.slots()).filter(|&slot| transform.changes(slot)).collect();
                turns.push(Turn { name, transform, slots });
            }
        }
        turns.sort_by_key(|turn| Reverse(turn.slots.len()));
        turns
    }
}

/// Turns that share no slot, and together make `whole`.
fn parts_of<'a>(whole: &Transform, turns: &'a [Turn]) -> Option<Vec<&'a Turn>> {
    let mut is_left: Vec<bool> = (0..whole.slots()).map(|slot| whole.changes(slot)).collect();
    let mut parts = Vec::new();
    for turn in turns {
        let agrees = |&slot: &usize| {
            is_left[slot]
                && (whole.source(slot), whole.twist(slot))
                    == (turn.transform.source(slot), turn.transform.twist(slot))
        };
        if turn.slots.iter().all(agrees) {
            turn.slots.iter().for_each(|&slot| is_left[slot] = false);
            parts.push(turn);
        }
    }
    (!is_left.contains(&true)).then_some(parts)
}
