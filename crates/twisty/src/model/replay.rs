//! Applies sequences, and checks solutions with nothing from the search.

use deosil_base::wording::quoted;
use deosil_base::{Result, Source};
use num_bigint::BigInt;
use num_integer::Integer;

use super::notation::Token;
use super::{Generator, Metric, Position, Puzzle, State};

/// What a claimed solution does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// Why the moves are no solution. `None` if they are one.
    pub fault: Option<String>,
    /// The number of moves.
    pub length: u64,
    /// How they were counted: as asked, unless the position's file says otherwise.
    pub metric: Metric,
    /// The state after the last move that could be made.
    pub state: State,
}

impl Puzzle {
    /// The state that `moves` make from `state`. A move that a bandage forbids is an error.
    pub fn apply(&self, state: &State, moves: &Source) -> Result<State> {
        self.apply_part(state, moves, moves.text())
    }

    /// Spells out `moves`. Each comes with the slot from which it refills each slot.
    pub fn steps(&self, moves: &Source) -> Result<Vec<(String, Vec<usize>)>> {
        const MAX_SLOTS: usize = 10_000_000;
        let tokens = self.tokens_of(moves, moves.text())?;
        if tokens.len() * self.slots() > MAX_SLOTS {
            return Err(moves.error_at_end(format!(
                "the sequence is beyond the limit of {} moves",
                MAX_SLOTS / self.slots()
            )));
        }
        let step = |token: Token<'_>| {
            let power = i32::try_from(&token.power).map_err(|_| {
                moves.error(token.written, format!("this power is beyond the limit of {}", i32::MAX))
            })?;
            let transform = self.moves[token.base].transform.power(&token.power);
            Ok((
                self.spell(Generator { base: token.base, power: 1 }, power),
                (0..self.slots()).map(|slot| transform.source(slot)).collect(),
            ))
        };
        tokens.into_iter().map(step).collect()
    }

    /// Replays `moves` from `position`, to see whether they solve it.
    pub fn check(&self, position: &Position, moves: &Source, metric: Metric) -> Result<Replay> {
        let orders: Vec<BigInt> = self.moves.iter().map(|known| known.transform.order().into()).collect();
        let metric = position.metric.unwrap_or(metric);
        let mut replay = Replay { fault: None, length: 0, metric, state: position.state.clone() };
        for (at, token) in self.tokens_of(moves, moves.text())?.iter().enumerate() {
            let cost = self.cost(token, &orders[token.base], metric);
            match cost
                .ok_or_else(|| "it is not among the chosen moves".to_owned())
                .and_then(|cost| Ok((cost, self.turn(&replay.state, token)?)))
            {
                Ok((cost, state)) => {
                    replay = Replay { fault: None, length: replay.length.saturating_add(cost), metric, state }
                }
                Err(why) => {
                    let fault = format!("move {}, {}, cannot be made: {why}", at + 1, quoted(token.written));
                    return Ok(Replay { fault: Some(fault), ..replay });
                }
            }
        }
        let wrong = |goal: &State| -> Vec<usize> {
            (0..self.slots()).filter(|&slot| !replay.state.0[slot].satisfies(goal.0[slot])).collect()
        };
        let nearest = self.goals_of(position).iter().map(wrong).min_by_key(Vec::len).unwrap_or_default();
        replay.fault = (nearest.len() > position.wildcards)
            .then(|| format!("the end differs from the goal in {}", self.slots_in_words(&nearest)));
        Ok(replay)
    }

    pub(crate) fn apply_part(&self, state: &State, source: &Source, text: &str) -> Result<State> {
        if !self.bandages.any() {
            return Ok(self.transform_of(source, text)?.apply(state));
        }
        self.tokens_of(source, text)?.iter().try_fold(state.clone(), |state, token| {
            self.turn(&state, token).map_err(|why| {
                source.error(token.written, format!("{} cannot be made here: {why}", quoted(token.written)))
            })
        })
    }

    fn turn(&self, state: &State, token: &Token<'_>) -> Result<State, String> {
        let turned = &self.moves[token.base];
        if self.is_blocked(state, turned) {
            return Err("it would part pieces that are glued together".to_owned());
        }
        let after = turned.transform.power(&token.power).apply(state);
        self.illegal_piece(&after).map_or(Ok(after), Err)
    }

    /// How many moves `token` counts for, or `None` if it is no power of a chosen move.
    fn cost(&self, token: &Token<'_>, order: &BigInt, metric: Metric) -> Option<u64> {
        let powers = self
            .generators
            .iter()
            .filter(|generator| generator.base == token.base)
            .map(|generator| generator.power);
        let steps = |power: i32| Some(steps_between(power, &token.power, order)?.magnitude().clone());
        let least =
            powers.filter_map(steps).min().or_else(|| if self.restricted { None } else { steps(1) })?;
        Some(if metric == Metric::Turn { 1 } else { least.try_into().unwrap_or(u64::MAX) })
    }
}

/// The fewest steps of `power`, either way, that make the power `wanted` of a move of this `order`.
pub(super) fn steps_between(power: i32, wanted: &BigInt, order: &BigInt) -> Option<BigInt> {
    let solved = BigInt::from(power).extended_gcd(order);
    let (quotient, remainder) = wanted.div_rem(&solved.gcd);
    let period = order / &solved.gcd;
    let forward = (quotient * solved.x).mod_floor(&period);
    (remainder == BigInt::ZERO).then(|| if &forward * 2 > period { forward - period } else { forward })
}
