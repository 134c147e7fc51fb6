//! Choosing a goal, and seeing that a state has the pieces for it.

use std::collections::BTreeMap;

use deosil_base::wording::{counted, quoted};
use deosil_base::{Error, Result};
use num_integer::Integer;

use super::{Label, Piece, Puzzle, Set, State};

/// How many pieces of each label a set has.
pub(super) fn tally(state: &State, set: &Set) -> BTreeMap<Label, usize> {
    let mut tally = BTreeMap::new();
    for piece in &state.0[set.slots.clone()] {
        *tally.entry(piece.label).or_default() += 1;
    }
    tally
}

/// For each label of a set, a modulus that serves all its pieces.
fn moduli(state: &State, set: &Set) -> BTreeMap<Label, u8> {
    let mut moduli = BTreeMap::new();
    for piece in &state.0[set.slots.clone()] {
        let modulus: &mut u8 = moduli.entry(piece.label).or_insert(1);
        *modulus = modulus.lcm(&piece.modulus);
    }
    moduli
}

/// The moduli that goals may ask of a piece with `label`: in that label's slots, or in open ones.
fn asked_of(label: Label, moduli_by_goal: &[BTreeMap<Label, u8>]) -> impl Iterator<Item = u8> {
    moduli_by_goal.iter().flat_map(move |goal| [goal.get(&label), goal.get(&Label::ANY)]).flatten().copied()
}

/// Gives each open slot a piece of `home` that `state` lacks: the slot's own, where that is free.
pub(super) fn fill_open_slots(state: &mut State, set: &Set, home: &State) {
    let mut spare = tally(home, set);
    for (label, used) in tally(state, set) {
        if let Some(count) = spare.get_mut(&label) {
            *count = count.saturating_sub(used);
        }
    }
    // The piece lies as the slot asks, or else as the slot's own piece does.
    let fill = |piece: &mut Piece, label: Label, slot: usize| {
        let twisted = if piece.modulus == 1 { home.0[slot] } else { *piece };
        *piece = Piece { label, ..twisted };
    };
    for slot in set.slots.clone() {
        let own = home.0[slot].label;
        if state.0[slot].label == Label::ANY
            && let Some(count) = spare.get_mut(&own)
            && *count > 0
        {
            *count -= 1;
            fill(&mut state.0[slot], own, slot);
        }
    }
    for slot in set.slots.clone() {
        if state.0[slot].label == Label::ANY
            && let Some((&label, count)) = spare.iter_mut().find(|(_, count)| **count > 0)
        {
            *count -= 1;
            fill(&mut state.0[slot], label, slot);
        }
    }
}

/// A label that a goal needs more often than a state has it.
struct Shortage<'a> {
    set: &'a Set,
    label: Label,
    needed: usize,
    held: usize,
}

impl Puzzle {
    /// Makes `goals` the goals. The first may leave slots open, and may give some pieces one label to make them
    /// alike.
    pub(crate) fn aim_at(&mut self, goals: Vec<State>) -> Result<()> {
        self.start = self.start_for(&goals)?;
        self.goals = goals;
        self.latitude.sides.clear();
        self.check_bandages()
    }

    /// The first of `goals` with real pieces in its open slots, if all goals can be made of those.
    pub(super) fn start_for(&self, goals: &[State]) -> Result<State> {
        let first = &goals[0];
        let mut start = first.clone();
        let has_own_pieces = self.shortage(&self.home, first).is_none();
        if !has_own_pieces && self.bandages.any() {
            self.check_has_pieces(&self.home, first, "the puzzle")?;
        }
        for set in &self.sets {
            fill_open_slots(&mut start, set, &self.home);
            // A piece keeps as much of its twist as any slot could ask of it.
            let asked: Vec<BTreeMap<Label, u8>> = goals.iter().map(|goal| moduli(goal, set)).collect();
            let own = moduli(&self.home, set);
            for piece in &mut start.0[set.slots.clone()] {
                piece.modulus = asked_of(piece.label, &asked).fold(1, |all, modulus| all.lcm(&modulus));
                let is_own = has_own_pieces || !asked[0].contains_key(&piece.label);
                if is_own && let Some(kept) = own.get(&piece.label) {
                    piece.modulus = piece.modulus.lcm(kept);
                }
            }
        }
        for goal in goals {
            self.check_has_pieces(&start, goal, "the first goal")?;
        }
        Ok(start)
    }

    /// Each goal as a real state: with the puzzle's pieces in its open slots, and with as much of their twists as they keep.
    pub(crate) fn filled_goals(&self) -> Vec<State> {
        let own = if self.shortage(&self.home, &self.start).is_none() { &self.home } else { &self.start };
        let mut filled = self.goals.clone();
        for set in &self.sets {
            let kept = moduli(&self.start, set);
            for goal in &mut filled {
                fill_open_slots(goal, set, own);
                for piece in &mut goal.0[set.slots.clone()] {
                    *piece = piece.with_modulus(kept[&piece.label]);
                }
            }
        }
        filled[0] = self.start.clone();
        filled
    }

    /// Drops the twists that the puzzle's pieces do not have.
    pub(crate) fn forget_ignored_twists(&self, state: &mut State) {
        self.keep_twists_of(&self.start, state);
    }

    fn keep_twists_of(&self, start: &State, state: &mut State) {
        for set in &self.sets {
            let moduli = moduli(start, set);
            for piece in &mut state.0[set.slots.clone()] {
                if let Some(own) = moduli.get(&piece.label) {
                    *piece = piece.with_modulus(own.gcd(&piece.modulus));
                }
            }
        }
    }

    /// `state`, made ready to be solved towards `goals`. If a goal has made some pieces alike, a state in
    /// the definition's own labels is translated: each piece takes the goal's label for its home slot.
    pub(crate) fn admit(&self, state: State, goals: &[State]) -> Result<State> {
        self.admit_towards(state, &self.start, goals)
    }

    pub(super) fn admit_towards(&self, mut state: State, start: &State, goals: &[State]) -> Result<State> {
        if self.shortage(&state, start).is_some() && self.shortage(&state, &self.home).is_none() {
            let Some(translated) = self.translate(&state, start) else {
                return Err(Error::new(
                    "the goal makes some pieces alike and also moves or parts others, \
                     so a position in the puzzle's own labels is ambiguous",
                )
                .with_help("write the position in the goal's labels, or use `?` in the goal"));
            };
            state = translated;
        }
        self.check_has_pieces(&state, start, "this position")?;
        self.keep_twists_of(start, &mut state);
        for set in &self.sets {
            let asked: Vec<BTreeMap<Label, u8>> = goals.iter().map(|goal| moduli(goal, set)).collect();
            let too_vague = |piece: &&Piece| {
                asked_of(piece.label, &asked).any(|modulus| !piece.modulus.is_multiple_of(modulus))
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

    fn translate(&self, state: &State, start: &State) -> Option<State> {
        let mut translated = state.clone();
        for set in &self.sets {
            let mut images = BTreeMap::new();
            for slot in set.slots.clone() {
                let image = start.0[slot].twisted(set.twists - usize::from(self.home.0[slot].twist));
                if *images.entry(self.home.0[slot].label).or_insert(image) != image {
                    return None;
                }
            }
            // A label must still name its own piece, among others, or the goal could as well mean to move it.
            let is_renamed = |label: Label| images.get(&label).is_some_and(|image| image.label != label);
            if images.values().any(|image| is_renamed(image.label)) {
                return None;
            }
            for piece in &mut translated.0[set.slots.clone()] {
                let image = images[&piece.label];
                *piece = image.twisted(piece.twist.into()).with_modulus(image.modulus.gcd(&piece.modulus));
            }
        }
        Some(translated)
    }

    fn shortage(&self, state: &State, goal: &State) -> Option<Shortage<'_>> {
        for set in &self.sets {
            let counts = tally(state, set);
            for (label, needed) in tally(goal, set) {
                let held = counts.get(&label).copied().unwrap_or(0);
                if label != Label::ANY && held < needed {
                    return Some(Shortage { set, label, needed, held });
                }
            }
        }
        None
    }

    fn check_has_pieces(&self, state: &State, goal: &State, what: &str) -> Result<()> {
        let Some(Shortage { set, label, needed, held }) = self.shortage(state, goal) else { return Ok(()) };
        let mut message = format!(
            "the goal has {} labelled {}, but {what} has {held}",
            counted(needed, "piece"),
            self.piece_in_words(set, label)
        );
        let wanted = tally(goal, set);
        let surplus = tally(state, set)
            .into_iter()
            .find(|(label, held)| *held > wanted.get(label).copied().unwrap_or(0));
        if let Some((label, held)) = surplus
            && !wanted.contains_key(&Label::ANY)
        {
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
