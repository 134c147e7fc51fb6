//! Proves positions impossible, and says why in the plainest terms that suffice.

use std::ops::Deref;

use deosil_base::wording::{counted, grouped, quoted};
use deosil_base::{Budget, Stop};

use super::repair::{repairs_in_words, stranded_in_words};
use super::{Effort, Group, Laws};
use crate::compile::Layout;
use crate::model::{Label, Puzzle, State};
use crate::perm::{Perm, restricted};

/// For how many goals the group is kept from one position to the next. The others share one that has the start in mind.
/// More take more memory and longer to work out. With fewer, more positions of a batch need a group of their own.
const MOST_GROUPS: usize = 64;

/// Judges starts that have the same layout.
pub(crate) struct Obstacles<P> {
    puzzle: P,
    pub(crate) laws: Laws<P>,
    /// The group with each goal in mind, as far as needed. `None` where it proved too hard.
    groups: Vec<Option<Group>>,
}

impl<P: Clone + Deref<Target = Puzzle>> Obstacles<P> {
    pub(crate) fn new(puzzle: P) -> Self {
        Self { laws: Laws::new(puzzle.clone()), puzzle, groups: Vec::new() }
    }

    /// Why `start` reaches none of `goals`. `None` if it reaches one, or if that is too hard to decide.
    /// Bandages are left aside: they only make fewer states reachable.
    pub(crate) fn find(
        &mut self,
        layout: &Layout,
        start: &State,
        goals: &[State],
        budget: &Budget,
    ) -> Option<String> {
        let mut effort = Effort::brief(budget);
        let mut reason = None;
        let mut candidates = 0;
        let mut group_of_start = None;
        for goal in goals {
            if let Some(orbit) = layout.mismatch(goal) {
                if reason.is_none() {
                    reason = Some(self.misplaced(&orbit.slots, start, goal));
                }
                continue;
            }
            if candidates == self.groups.len() && candidates < MOST_GROUPS {
                let group = Group::new(&layout.generators, &layout.encode(goal), &mut effort);
                // If it was the budget that ended, the next position may have the time for this group.
                if group.is_err() && budget.check().is_err() {
                    return None;
                }
                self.groups.push(group.ok());
            }
            if candidates == MOST_GROUPS {
                group_of_start = Group::new(&layout.generators, &layout.encode(start), &mut effort).ok();
            }
            let (group, other_end) = match self.groups.get(candidates) {
                Some(group) => (group.as_ref(), start),
                None => (group_of_start.as_ref(), goal),
            };
            candidates += 1;
            let own = match self.laws.broken(start, goal) {
                Some(law) => law,
                None => {
                    let is_reached = group?.reaches(&layout.encode(other_end), &mut effort).ok()?;
                    if is_reached {
                        return None;
                    }
                    if candidates > 1 {
                        continue;
                    }
                    self.unreachable(layout, start, goal, &mut effort)
                }
            };
            // The first goal with the right pieces has the most telling reason.
            if candidates == 1 {
                let is_solvable = |state: &State| {
                    let mut reaches = |group: &Group| group.reaches(&layout.encode(state), &mut effort);
                    layout.mismatch(state).is_none()
                        && self.laws.broken(state, goal).is_none()
                        && group.is_none_or(|group| reaches(group) == Ok(true))
                };
                let in_hand = repairs_in_words(&self.puzzle, &self.laws.orbits, start, goal, is_solvable);
                reason = Some(in_hand.unwrap_or(own));
            }
        }
        let reason = reason?;
        Some(if goals.len() > 1 { format!("every goal is out of reach; for one, {reason}") } else { reason })
    }

    /// In words, why an orbit of `start` does not hold what it does in `goal`.
    fn misplaced(&self, slots: &[usize], start: &State, goal: &State) -> String {
        if let Some(reason) = stranded_in_words(&self.puzzle, slots, start, goal) {
            return reason;
        }
        let place = self.puzzle.places_in_words(slots);
        let count =
            |state: &State, label: Label| slots.iter().filter(|&&slot| state.0[slot].label == label).count();
        let missing = slots
            .iter()
            .map(|&slot| goal.0[slot].label)
            .find(|&label| count(start, label) < count(goal, label));
        let Some(label) = missing else {
            return format!(
                "among {place}, some piece lies in a way that it never can there: any moves that bring it home leave it twisted"
            );
        };
        let text = quoted(&self.puzzle.labels.text(label));
        if slots.len() == 1 {
            return format!("no move brings another piece to {place}, where the goal has {text}");
        }
        format!(
            "no move carries a piece into or out of {place}, taken together, where the goal has {} labelled {text} and this position has {}",
            counted(count(goal, label), "piece"),
            count(start, label)
        )
    }

    /// In words, why the group does not connect `start` with `goal`, though no law forbids it.
    fn unreachable(&self, layout: &Layout, start: &State, goal: &State, effort: &mut Effort<'_>) -> String {
        match self.unsolvable_orbit(layout, &layout.encode(start), &layout.encode(goal), effort) {
            Ok(Some(reason)) => reason,
            Ok(None) => {
                "each orbit of slots could be solved alone, but the moves tie them together so that all \
                         cannot be"
                    .to_owned()
            }
            Err(_) => "no product of the moves makes this position".to_owned(),
        }
    }

    /// In words, an orbit that could not be solved even if nothing else mattered.
    fn unsolvable_orbit(
        &self,
        layout: &Layout,
        start: &[u16],
        goal: &[u16],
        effort: &mut Effort<'_>,
    ) -> Result<Option<String>, Stop> {
        for orbit in layout.orbits() {
            let generators: Vec<Perm> =
                layout.generators.iter().map(|generator| restricted(generator, &orbit.stickers)).collect();
            let part_of =
                |state: &[u16]| -> Vec<u16> { orbit.stickers.iter().map(|&at| state[at]).collect() };
            let group = Group::new(&generators, &part_of(goal), effort)?;
            if !group.reaches(&part_of(start), effort)? {
                let states = grouped(group.states());
                let place = self.puzzle.places_in_words(&orbit.slots);
                return Ok(Some(format!(
                    "the moves make only {states} arrangements of {place}, and this is not one of them"
                )));
            }
        }
        Ok(None)
    }
}
