//! Applies sequences, and checks solutions with nothing from the search.

use deosil_base::wording::quoted;
use deosil_base::{Allowance, Error, Result, Source};
use num_bigint::Sign;

use super::latitude::Nearest;
use super::notation::{Token, suffix};
use super::route::{Route, Router};
use super::sequence::Sequence;
use super::{Generator, Metric, Position, Puzzle, State, Transform};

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
    /// The free turns that a solution needs first.
    pub before: Vec<String>,
    /// The free turns that it needs last. `state` is the one after them.
    pub after: Vec<String>,
    /// The named goal that a solution reaches, such as `cross:U`.
    pub goal: Option<String>,
}

impl Replay {
    pub(super) fn starting(state: State, metric: Metric) -> Self {
        Self { fault: None, length: 0, metric, state, before: Vec::new(), after: Vec::new(), goal: None }
    }
}

impl Puzzle {
    /// The state that `moves` make from `state`.
    ///
    /// # Errors
    ///
    /// If `moves` are malformed, name an unknown move or are beyond a limit, or if a bandage forbids one of them.
    pub fn apply(&self, state: &State, moves: &Source) -> Result<State> {
        self.apply_within(state, moves, &Allowance::default())
    }

    /// As [`Puzzle::apply`], within limits of time and memory.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::apply`], and `Limit` if the allowance does not suffice.
    pub fn apply_within(&self, state: &State, moves: &Source, allowance: &Allowance) -> Result<State> {
        self.after_sequence(state, &self.sequence(moves, moves.text(), allowance)?, moves)
    }

    /// `sequence` was read from `moves`.
    pub(super) fn after_sequence(
        &self,
        state: &State,
        sequence: &Sequence<'_>,
        moves: &Source,
    ) -> Result<State> {
        if !self.bandages.any() {
            return Ok(self.named_after_core(sequence.transform()?.apply(state), sequence.core()?));
        }
        let mut state = state.clone();
        sequence.each_token(|token| {
            state = self.turn(&state, &token).map_err(|why| {
                moves.error(token.written, format!("{} cannot be made here: {why}", quoted(token.written)))
            })?;
            Ok(())
        })??;
        Ok(state)
    }

    /// Spells out `moves`. Each comes with the slot from which it refills each slot.
    ///
    /// # Errors
    ///
    /// If `moves` are malformed or name an unknown move, or if they are too many to write out.
    pub fn steps(&self, moves: &Source) -> Result<Vec<(String, Vec<usize>)>> {
        let allowance = Allowance::default();
        let sequence = self.sequence(moves, moves.text(), &allowance)?;
        let most = MAX_STEP_SLOTS / self.slots();
        if sequence.length() > most as u64 {
            let end = moves.text().trim_end().len();
            let error = Error::limit(format!("the sequence is beyond the limit of {most} moves"));
            return Err(moves.locate(&moves.text()[end..end], error));
        }
        let mut steps = Vec::new();
        sequence.each_token(|token| {
            let Ok(power) = i32::try_from(&token.power) else {
                let error = Error::limit(format!("this power is beyond the limit of {}", i32::MAX));
                return Err(moves.locate(token.written, error));
            };
            let transform = token.transform();
            let sources = (0..self.slots()).map(|slot| transform.source(slot)).collect();
            let spelled = match token.base {
                Some(base) => self.spell(Generator { base, power: 1 }, power),
                None => token.turned.name.clone() + &suffix(&token.power),
            };
            steps.push((spelled, sources));
            Ok(())
        })??;
        Ok(steps)
    }

    /// Replays `moves` from `position`, to see whether they solve it.
    ///
    /// # Errors
    ///
    /// If `moves` are malformed or name an unknown move, or if they are too many to write out. Moves that are no
    /// solution are no error: see [`Replay::fault`].
    pub fn check(&self, position: &Position, moves: &Source, metric: Metric) -> Result<Replay> {
        self.check_within(position, moves, metric, &Allowance::default())
    }

    /// As [`Puzzle::check`], within limits of time and memory.
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::check`], and `Limit` if the allowance does not suffice.
    pub fn check_within(
        &self,
        position: &Position,
        moves: &Source,
        metric: Metric,
        allowance: &Allowance,
    ) -> Result<Replay> {
        let sequence = self.sequence(moves, moves.text(), allowance)?;
        sequence.check_length()?;
        let metric = position.metric.unwrap_or(metric);
        let mut first_failure = None;
        for (before, start) in self.adjusted(position, &position.state) {
            let mut replay = Replay::starting(start, metric);
            if let Some(why) = self.illegal_piece(&replay.state) {
                replay.fault = Some(format!("the position itself is illegal: {why}"));
            } else if !self.replay_at_once(&sequence, &mut replay)? {
                self.replay_one_by_one(&sequence, &mut replay)?;
            }
            if replay.fault.is_none() {
                self.judge_end(position, &mut replay);
            }
            if replay.fault.is_none() {
                let length =
                    replay.length.saturating_sub(self.cost_of_free_ends(position, &sequence, metric)?);
                return Ok(Replay { before: before.to_vec(), length, ..replay });
            }
            first_failure.get_or_insert(replay);
        }
        Ok(first_failure.expect("there is always the start that is not adjusted"))
    }

    /// What the free turns would cost that are written at the start and the end of a solution.
    fn cost_of_free_ends(&self, position: &Position, sequence: &Sequence<'_>, metric: Metric) -> Result<u64> {
        if position.is_literal || !self.has_free_turns() {
            return Ok(0);
        }
        let mut router = Router::new(self);
        let mut cost = 0u64;
        let mut add_if_free = |token: Token<'_>| {
            let transform = token.transform();
            self.latitude.adjustments.iter().find(|free| free.transform == transform).ok_or(())?;
            cost = cost.saturating_add(router.allowed_routes(&token).first().ok_or(())?.cost(metric));
            Ok::<(), ()>(())
        };
        if sequence.each_token(&mut add_if_free)?.is_err() {
            let _ = sequence.each_token_undone(&mut add_if_free)?;
        }
        Ok(cost)
    }

    /// Takes repeats by squaring, if there are any and no move can be at fault. Says whether it did.
    pub(super) fn replay_at_once(&self, sequence: &Sequence<'_>, replay: &mut Replay) -> Result<bool> {
        if self.bandages.any() || !sequence.has_brackets() {
            return Ok(false);
        }
        let mut router = Router::new(self);
        let mut cost = |token: &Token<'_>| Some(router.allowed_routes(token).first()?.cost(replay.metric));
        let Some(length) = sequence.total(&mut cost) else { return Ok(false) };
        replay.length = length;
        replay.state = self.named_after_core(sequence.transform()?.apply(&replay.state), sequence.core()?);
        Ok(true)
    }

    pub(super) fn replay_one_by_one(&self, sequence: &Sequence<'_>, replay: &mut Replay) -> Result<()> {
        let mut router = Router::new(self);
        let mut number = 0;
        let ending = sequence.each_token(|token| {
            number += 1;
            let cannot =
                |why: String| format!("move {number}, {}, cannot be made: {why}", quoted(token.written));
            let routes = router.allowed_routes(&token);
            if routes.is_empty() {
                return Err(cannot("it is not among the chosen moves".to_owned()));
            }
            let after = self.turn(&replay.state, &token).map_err(cannot)?;
            let route = self.open_route(&token, &routes, &replay.state, replay.metric).map_err(cannot)?;
            replay.length = replay.length.saturating_add(route.cost(replay.metric));
            replay.state = after;
            Ok(())
        })?;
        replay.fault = ending.err();
        Ok(())
    }

    /// The first of `routes` that passes no illegal state, or else why the last does. A turn jumps over them.
    fn open_route<'r>(
        &self,
        token: &Token<'_>,
        routes: &'r [Route],
        state: &State,
        metric: Metric,
    ) -> Result<&'r Route, String> {
        let mut why = String::new();
        for route in routes {
            if metric == Metric::Turn || self.bandages.illegal.is_empty() {
                return Ok(route);
            }
            let power = if route.steps.sign() == Sign::Minus { -route.power } else { route.power };
            let step = token.turned.transform.power(&power.into());
            let steps = usize::try_from(route.steps.magnitude()).unwrap_or(usize::MAX);
            match self.illegal_piece_on_the_way(state, &step, steps) {
                Some(fault) => why = format!("step by step it passes an illegal position, since {fault}"),
                None => return Ok(route),
            }
        }
        Err(why)
    }

    /// Notes the free turns and the goal with which the replay's state is solved, or else the fault.
    fn judge_end(&self, position: &Position, replay: &mut Replay) {
        let mut fewest_wrong: Option<Vec<usize>> = None;
        for (after, end) in self.adjusted(position, &replay.state) {
            let Nearest { wrong_slots, side } = self.nearest_goal(position, &end);
            if wrong_slots.len() <= position.wildcards {
                replay.state = end;
                replay.after = after.to_vec();
                replay.goal = side.map(str::to_owned);
                return;
            }
            if fewest_wrong.as_ref().is_none_or(|fewest| wrong_slots.len() < fewest.len()) {
                fewest_wrong = Some(wrong_slots);
            }
        }
        let place = self.places_in_words(&fewest_wrong.unwrap_or_default());
        replay.fault = Some(format!("the end differs from the goal in {place}"));
    }

    /// Renames the pieces after the centres, if a rotation has moved those.
    fn named_after_core(&self, state: State, core: Option<Transform>) -> State {
        let renaming = core.and_then(|core| self.renaming_after(&core));
        renaming.and_then(|renaming| self.renamed(&state, &renaming)).unwrap_or(state)
    }

    fn turn(&self, state: &State, token: &Token<'_>) -> Result<State, String> {
        if self.is_blocked(state, token.turned) {
            return Err("it would part pieces that are glued together".to_owned());
        }
        let after = self.named_after_core(token.transform().apply(state), token.core());
        match self.illegal_piece(&after) {
            Some(why) => Err(why),
            None => Ok(after),
        }
    }
}
