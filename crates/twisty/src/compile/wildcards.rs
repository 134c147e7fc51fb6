//! Lists the states that differ from a goal in only a few slots.

use std::collections::BTreeMap;

use crate::model::{Label, State};

// Beyond any of these limits the goals are not listed, and the search has no tables. Higher ones would give
// tables to more positions, and take longer to give up on the rest.
const MAX_STEPS: usize = 1 << 22;
/// For the slots of an orbit times its kinds of piece.
const MAX_CHOICES: usize = MAX_STEPS / 16;
const MAX_WILDCARDS: usize = 16;

/// The pieces of one label in one orbit.
#[derive(Clone, Copy)]
struct Kind {
    /// Its place in [`Lister::spare`].
    index: usize,
    label: Label,
}

struct Lister {
    state: State,
    /// For each slot, the kinds of piece in its orbit, with the goal's first.
    choices: Vec<Vec<Kind>>,
    /// For each kind, how many more of it the start has than `state`.
    spare: Vec<isize>,
    /// The sum of the positive entries of `spare`: at least so many more slots must change.
    owed: usize,
    found: Vec<State>,
    room: usize,
    steps: usize,
}

/// The states of `start`'s pieces that differ from `goal` in at most `wildcards` slots, with the nearest first.
/// `None` if they are more than `room`.
pub(super) fn near(
    start: &State,
    goal: &State,
    orbits: &[Vec<usize>],
    wildcards: usize,
    room: usize,
) -> Option<Vec<State>> {
    if wildcards > MAX_WILDCARDS {
        return None;
    }
    let mut choices = vec![Vec::new(); goal.0.len()];
    let mut spare: Vec<isize> = Vec::new();
    for slots in orbits {
        let mut counts: BTreeMap<Label, isize> = BTreeMap::new();
        for &slot in slots {
            *counts.entry(start.0[slot].label).or_default() += 1;
            *counts.entry(goal.0[slot].label).or_default() -= 1;
        }
        if slots.len() * counts.len() > MAX_CHOICES {
            return None;
        }
        for &slot in slots {
            choices[slot] =
                (spare.len()..).zip(counts.keys()).map(|(index, &label)| Kind { index, label }).collect();
            choices[slot].sort_by_key(|kind| kind.label != goal.0[slot].label);
        }
        spare.extend(counts.values());
    }
    let owed = spare.iter().map(|&count| count.max(0) as usize).sum();
    let mut lister = Lister { state: goal.clone(), choices, spare, owed, found: Vec::new(), room, steps: 0 };
    lister.list(0, wildcards)?;
    // A goal with the wrong pieces shows why there is no solution.
    Some(if lister.found.is_empty() { vec![goal.clone()] } else { lister.found })
}

impl Lister {
    /// Changes up to `left` more slots, from `first` on. `None` if it gives up.
    fn list(&mut self, first: usize, left: usize) -> Option<()> {
        if self.owed == 0 {
            self.found.push(self.state.clone());
        }
        if left == 0 {
            return Some(());
        }
        for slot in first..self.choices.len() {
            for choice in 1..self.choices[slot].len() {
                self.steps += 1;
                if self.steps >= MAX_STEPS || self.found.len() > self.room {
                    return None;
                }
                let own = self.choices[slot][0];
                let other = self.choices[slot][choice];
                self.exchange(slot, own, other);
                if self.owed < left {
                    self.list(slot + 1, left - 1)?;
                }
                self.exchange(slot, other, own);
            }
        }
        Some(())
    }

    fn exchange(&mut self, slot: usize, old: Kind, new: Kind) {
        self.owed += usize::from(self.spare[old.index] >= 0);
        self.owed -= usize::from(self.spare[new.index] > 0);
        self.spare[old.index] += 1;
        self.spare[new.index] -= 1;
        self.state.0[slot].label = new.label;
    }
}
