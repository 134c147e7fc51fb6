//! Choosing a goal, and seeing that a state has the pieces for it.

use std::collections::BTreeMap;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};
use num_integer::Integer;

use super::{Label, Piece, Puzzle, Set, State};

fn tally(state: &State, set: &Set) -> BTreeMap<Label, usize> {
    let mut tally = BTreeMap::new();
    state.0[set.slots.clone()].iter().for_each(|piece| *tally.entry(piece.label).or_default() += 1);
    tally
}

/// For each label of a set, a modulus that serves all its pieces.
fn moduli(state: &State, set: &Set) -> BTreeMap<Label, u8> {
    let mut moduli = BTreeMap::new();
    for piece in &state.0[set.slots.clone()] {
        moduli
            .entry(piece.label)
            .and_modify(|modulus: &mut u8| *modulus = modulus.lcm(&piece.modulus))
            .or_insert(piece.modulus);
    }
    moduli
}

impl Puzzle {
    /// Makes `goals` the goals. The first either has the puzzle's pieces, with slots left open or not, or
    /// gives some of them one label to make them alike.
    pub(crate) fn aim_at(&mut self, goals: Vec<State>) -> Result<()> {
        let first = &goals[0];
        let mut start = first.clone();
        let has_own_pieces = self.shortage(&self.home, first).is_none();
        if !has_own_pieces && (self.bandages.any() || first.has_open_slots()) {
            self.check_has_pieces(&self.home, first, "the puzzle")?;
        }
        for set in &self.sets {
            if has_own_pieces {
                self.fill_open_slots(&mut start, set);
            }
            // A piece keeps as much of its twist as any slot could ask of it.
            let asked: Vec<BTreeMap<Label, u8>> = goals.iter().map(|goal| moduli(goal, set)).collect();
            let own = moduli(&self.home, set);
            for piece in &mut start.0[set.slots.clone()] {
                let kept = own.get(&piece.label).filter(|_| has_own_pieces);
                let asks = asked.iter().flat_map(|goal| [goal.get(&piece.label), goal.get(&Label::ANY)]);
                piece.modulus = asks.chain([kept]).flatten().fold(1, |all: u8, modulus| all.lcm(modulus));
            }
        }
        goals.iter().try_for_each(|goal| self.check_has_pieces(&start, goal, "the first goal"))?;
        (self.goals, self.start) = (goals, start);
        self.check_bandages()
    }

    /// Gives each open slot a piece that `state` lacks: the slot's own, where that is free.
    pub(crate) fn fill_open_slots(&self, state: &mut State, set: &Set) {
        let mut spare = tally(&self.home, set);
        for (label, used) in tally(state, set) {
            spare.entry(label).and_modify(|count| *count = count.saturating_sub(used));
        }
        for own_only in [true, false] {
            for slot in set.slots.clone() {
                let (own, piece) = (self.home.0[slot], &mut state.0[slot]);
                if piece.label != Label::ANY {
                    continue;
                }
                let free = if own_only {
                    spare.get_mut(&own.label).map(|count| (&own.label, count))
                } else {
                    spare.iter_mut().find(|(_, count)| **count > 0)
                };
                if let Some((&label, count)) = free.filter(|(_, count)| **count > 0) {
                    *count -= 1;
                    *piece =
                        if piece.modulus == 1 { Piece { label, ..own } } else { Piece { label, ..*piece } };
                }
            }
        }
    }

    /// Drops the twists that the puzzle's pieces do not have.
    pub(crate) fn forget_ignored_twists(&self, state: &mut State) {
        for set in &self.sets {
            let moduli = moduli(&self.start, set);
            for piece in &mut state.0[set.slots.clone()] {
                *piece = piece.with_modulus(
                    moduli.get(&piece.label).map_or(piece.modulus, |own| own.gcd(&piece.modulus)),
                );
            }
        }
    }

    /// `state`, made ready to be solved towards `goals`. If a goal has made some pieces alike, a state in
    /// the definition's own labels is translated: each piece takes the goal's label for its home slot.
    pub(crate) fn admit(&self, mut state: State, goals: &[State]) -> Result<State> {
        if self.shortage(&state, &self.start).is_some() && self.shortage(&state, &self.home).is_none() {
            state = self.translate(&state).ok_or_else(|| {
 Error::new("the goal makes some pieces alike and also moves or parts others, so a position in the puzzle's own labels is ambiguous")
 .with_help("write the position in the goal's labels, or use `?` in the goal")})?;
        }
        self.check_has_pieces(&state, &self.start, "this position")?;
        self.forget_ignored_twists(&mut state);
        for set in &self.sets {
            let asked: Vec<BTreeMap<Label, u8>> = goals.iter().map(|goal| moduli(goal, set)).collect();
            let too_vague = |piece: &&Piece| {
                asked
                    .iter()
                    .flat_map(|goal| [goal.get(&piece.label), goal.get(&Label::ANY)])
                    .flatten()
                    .any(|asked| !piece.modulus.is_multiple_of(*asked))
            };
            if let Some(piece) = state.0[set.slots.clone()].iter().find(too_vague) {
                return Err(Error::new(format!(
                    "the goal needs the twist of {}, which this position leaves open",
                    self.piece_in_words(set, piece.label)
                )));
            }
        }
        Ok(state)
    }

    fn translate(&self, state: &State) -> Option<State> {
        let mut translated = state.clone();
        for set in &self.sets {
            let mut images = BTreeMap::new();
            for slot in set.slots.clone() {
                let image = self.start.0[slot].twisted(set.twists - usize::from(self.home.0[slot].twist));
                if *images.entry(self.home.0[slot].label).or_insert(image) != image {
                    return None;
                }
            }
            // A label must still name its own piece, among others, or the goal could as well mean to move it.
            if images
                .values()
                .any(|image| images.get(&image.label).is_some_and(|own| own.label != image.label))
            {
                return None;
            }
            for piece in &mut translated.0[set.slots.clone()] {
                let image = images[&piece.label];
                *piece = image.twisted(piece.twist.into()).with_modulus(image.modulus.gcd(&piece.modulus));
            }
        }
        Some(translated)
    }

    /// A label that `goal` needs more often than `state` has it: its set, and both counts.
    fn shortage(&self, state: &State, goal: &State) -> Option<(&Set, Label, usize, usize)> {
        self.sets.iter().find_map(|set| {
            let held = tally(state, set);
            let mut needs = tally(goal, set)
                .into_iter()
                .map(|(label, needed)| (set, label, needed, held.get(&label).copied().unwrap_or(0)));
            needs.find(|&(_, label, needed, held)| label != Label::ANY && held < needed)
        })
    }

    fn check_has_pieces(&self, state: &State, goal: &State, what: &str) -> Result<()> {
        let Some((set, label, needed, held)) = self.shortage(state, goal) else { return Ok(()) };
        let mut message = format!(
            "the goal has {} labelled {}, but {what} has {held}",
            counted(needed, "piece"),
            self.piece_in_words(set, label)
        );
        let wanted = tally(goal, set);
        let surplus = tally(state, set)
            .into_iter()
            .find(|(label, held)| *held > wanted.get(label).copied().unwrap_or(0));
        if let Some((label, held)) = surplus.filter(|_| !wanted.contains_key(&Label::ANY)) {
            message += &format!(", and {held} labelled {}", quoted(&self.labels.text(label)));
        }
        Err(Error::new(message))
    }

    pub(crate) fn check_same_pieces(&self, goal: &State) -> Result<()> {
        self.check_has_pieces(&self.home, goal, "the first goal")?;
        match self.sets.iter().find(|set| moduli(goal, set) != moduli(&self.home, set)) {
            Some(set) => {
                Err(Error::new(format!("the goals differ on which twists of {} matter", quoted(&set.name))))
            }
            None => self.check_moduli_agree(goal),
        }
    }

    pub(crate) fn check_moduli_agree(&self, goal: &State) -> Result<()> {
        for set in &self.sets {
            let moduli = moduli(goal, set);
            if let Some(piece) =
                goal.0[set.slots.clone()].iter().find(|piece| piece.modulus != moduli[&piece.label])
            {
                let label = self.piece_in_words(set, piece.label);
                return Err(Error::new(format!(
                    "the identical pieces {label} disagree about whether their twist matters"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn piece_in_words(&self, set: &Set, label: Label) -> String {
        let in_set = if self.sets.len() > 1 { format!(" in {}", set.name) } else { String::new() };
        quoted(&self.labels.text(label)) + &in_set
    }
}
