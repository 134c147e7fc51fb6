//! Positions in which some pieces or twists are not known, as ksolve+ writes them.
//!
//! What is unknown satisfies no slot that asks for it. Where no slot could ask, it makes no difference what it is, and
//! one of the missing pieces stands in for it.

use deosil_base::wording::counted;
use deosil_base::{Error, Result};

use super::goal::{fill_open_slots, tally};
use super::{Label, Piece, Position, Puzzle, Set, State};

impl Puzzle {
    /// `state` with a missing piece for each unknown one of `set`.
    pub(crate) fn with_guesses(&self, state: &State, set: &Set) -> State {
        let mut guessed = state.clone();
        fill_open_slots(&mut guessed, set, &self.home);
        guessed
    }

    /// In `known`, an unknown piece has the label [`Label::ANY`], and an unknown twist the modulus 1.
    pub(crate) fn partly_known_position(
        &self,
        name: &str,
        known: &State,
        goals: Vec<State>,
    ) -> Result<Position> {
        let mut guessed = known.clone();
        for set in &self.sets {
            fill_open_slots(&mut guessed, set, &self.home);
            for piece in &mut guessed.0[set.slots.clone()] {
                piece.modulus = set.twists as u8;
            }
        }
        let own_goals = (goals != self.goals).then(|| goals.clone());
        let mut position = self.position_towards(name, guessed, own_goals)?;
        for set in &self.sets {
            let wanted = || goals.iter().flat_map(|goal| &goal.0[set.slots.clone()]);
            let held = tally(&position.state, set);
            let placed: Vec<_> = goals.iter().map(|goal| tally(goal, set)).collect();
            // Whether a piece with this label may end in an open slot.
            let is_spare = |label: Label| {
                label == Label::ANY || placed.iter().any(|goal| goal.get(&label) < held.get(&label))
            };
            for slot in set.slots.clone() {
                let piece = &mut position.state.0[slot];
                if known.0[slot].label == Label::ANY && wanted().any(|wanted| wanted.label == piece.label) {
                    piece.label = Label::ANY;
                }
                let open = if is_spare(piece.label) { Label::ANY } else { piece.label };
                let asks_twist =
                    |wanted: &Piece| wanted.modulus > 1 && [piece.label, open].contains(&wanted.label);
                if known.0[slot].modulus == 1 && piece.modulus > 1 && wanted().any(asks_twist) {
                    *piece = piece.with_modulus(1);
                }
            }
        }
        let mut faults = goals.iter().map(|goal| self.check_is_known_enough(&position.state, goal));
        match faults.next() {
            Some(Err(error)) if faults.all(|fault| fault.is_err()) => Err(error),
            _ => Ok(position),
        }
    }

    /// Fails if `goal` asks for a piece or a twist that only an unknown one of `state` could be.
    fn check_is_known_enough(&self, state: &State, goal: &State) -> Result<()> {
        for set in &self.sets {
            let held = tally(state, set);
            let with_twist = |state: &State, label: Label| {
                state.0[set.slots.clone()]
                    .iter()
                    .filter(|piece| piece.label == label && piece.modulus > 1)
                    .count()
            };
            for (label, needed) in tally(goal, set).into_iter().filter(|&(label, _)| label != Label::ANY) {
                let piece = || self.piece_in_words(set, label);
                let held = held.get(&label).copied().unwrap_or(0);
                let message = if held < needed {
                    format!(
                        "the goal has {} labelled {}, but this position names {held}",
                        counted(needed, "piece"),
                        piece()
                    )
                } else if set.twists > 1 && with_twist(state, label) < with_twist(goal, label) {
                    format!("the goal needs the twist of {}, which this position leaves open", piece())
                } else {
                    continue;
                };
                return Err(Error::new(message)
                    .with_help("`?` alone is unknown; `?4` opens the slot and says that it holds 4"));
            }
        }
        Ok(())
    }
}
