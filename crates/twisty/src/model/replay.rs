//! Applies sequences, and checks solutions with nothing from the search.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};
use num_bigint::BigInt;
use num_integer::Integer;

use super::notation::Token;
use super::{Generator, Metric, Position, Puzzle, State};

/// The most slots that the moves of [`Puzzle::steps`] may add up to.
const MAX_STEP_SLOTS: usize = 10_000_000;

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
    /// The state that `moves` make from `state`.
    ///
    /// # Errors
    ///
    /// If `moves` are malformed, name an unknown move or are beyond a limit, or if a bandage forbids one of them.
    pub fn apply(&self, state: &State, moves: &Source) -> Result<State> {
        self.apply_part(state, moves, moves.text())
    }

    /// Spells out `moves`. Each comes with the slot from which it refills each slot.
    ///
    /// # Errors
    ///
    /// If `moves` are malformed or name an unknown move, or if they are too many to write out.
    pub fn steps(&self, moves: &Source) -> Result<Vec<(String, Vec<usize>)>> {
        let tokens = self.tokens_of(moves, moves.text())?;
        let most = MAX_STEP_SLOTS / self.slots();
        if tokens.len() > most {
            let end = moves.text().trim_end().len();
            let error = Error::limit(format!("the sequence is beyond the limit of {most} moves"));
            return Err(moves.locate(&moves.text()[end..end], error));
        }
        let mut steps = Vec::with_capacity(tokens.len());
        for token in tokens {
            let Ok(power) = i32::try_from(&token.power) else {
                let error = Error::limit(format!("this power is beyond the limit of {}", i32::MAX));
                return Err(moves.locate(token.written, error));
            };
            let transform = self.moves[token.base].transform.power(&token.power);
            let sources = (0..self.slots()).map(|slot| transform.source(slot)).collect();
            steps.push((self.spell(Generator { base: token.base, power: 1 }, power), sources));
        }
        Ok(steps)
    }

    /// Replays `moves` from `position`, to see whether they solve it.
    ///
    /// # Errors
    ///
    /// If `moves` are malformed or name an unknown move, or if they are too many to write out. Moves that are no
    /// solution are no error: see [`Replay::fault`].
    pub fn check(&self, position: &Position, moves: &Source, metric: Metric) -> Result<Replay> {
        let orders: Vec<BigInt> = self.moves.iter().map(|known| known.transform.order().into()).collect();
        let metric = position.metric.unwrap_or(metric);
        let mut replay = Replay { fault: None, length: 0, metric, state: position.state.clone() };
        for (at, token) in self.tokens_of(moves, moves.text())?.iter().enumerate() {
            let cannot =
                |why: &str| format!("move {}, {}, cannot be made: {why}", at + 1, quoted(token.written));
            let Some(cost) = self.cost(token, &orders[token.base], metric) else {
                replay.fault = Some(cannot("it is not among the chosen moves"));
                return Ok(replay);
            };
            match self.turn(&replay.state, token) {
                Ok(state) => replay.state = state,
                Err(why) => {
                    replay.fault = Some(cannot(&why));
                    return Ok(replay);
                }
            }
            replay.length = replay.length.saturating_add(cost);
        }
        let wrong = |goal: &State| -> Vec<usize> {
            (0..self.slots()).filter(|&slot| !replay.state.0[slot].satisfies(goal.0[slot])).collect()
        };
        let nearest = self.goals_of(position).iter().map(wrong).min_by_key(Vec::len).unwrap_or_default();
        if nearest.len() > position.wildcards {
            replay.fault =
                Some(format!("the end differs from the goal in {}", self.slots_in_words(&nearest)));
        }
        Ok(replay)
    }

    pub(crate) fn apply_part(&self, state: &State, source: &Source, text: &str) -> Result<State> {
        if !self.bandages.any() {
            return Ok(self.transform_of(source, text)?.apply(state));
        }
        let mut state = state.clone();
        for token in self.tokens_of(source, text)? {
            state = self.turn(&state, &token).map_err(|why| {
                source.error(token.written, format!("{} cannot be made here: {why}", quoted(token.written)))
            })?;
        }
        Ok(state)
    }

    fn turn(&self, state: &State, token: &Token<'_>) -> Result<State, String> {
        let turned = &self.moves[token.base];
        if self.is_blocked(state, turned) {
            return Err("it would part pieces that are glued together".to_owned());
        }
        let after = turned.transform.power(&token.power).apply(state);
        match self.illegal_piece(&after) {
            Some(why) => Err(why),
            None => Ok(after),
        }
    }

    /// How many moves `token` counts for, or `None` if it is no power of a chosen move.
    fn cost(&self, token: &Token<'_>, order: &BigInt, metric: Metric) -> Option<u64> {
        let powers = self
            .generators
            .iter()
            .filter(|generator| generator.base == token.base)
            .map(|generator| generator.power);
        let steps = |power: i32| Some(steps_between(power, &token.power, order)?.magnitude().clone());
        let least = match powers.filter_map(steps).min() {
            Some(least) => least,
            None if self.restricted => return None,
            // Unless the user chose the moves, one that is no generator counts like any other.
            None => steps(1)?,
        };
        Some(if metric == Metric::Turn { 1 } else { least.try_into().unwrap_or(u64::MAX) })
    }
}

/// The fewest steps of `power`, either way, that make the power `wanted` of a move of this `order`.
pub(super) fn steps_between(power: i32, wanted: &BigInt, order: &BigInt) -> Option<BigInt> {
    let solved = BigInt::from(power).extended_gcd(order);
    let (quotient, remainder) = wanted.div_rem(&solved.gcd);
    if remainder != BigInt::ZERO {
        return None;
    }
    let period = order / &solved.gcd;
    let forward = (quotient * solved.x).mod_floor(&period);
    Some(if &forward * 2 > period { forward - period } else { forward })
}
