//! Lists the states that differ from a goal in only a few slots.

use std::collections::BTreeMap;

use crate::model::{Label, State};

const MAX_STEPS: usize = 1 << 22;
const MAX_WILDCARDS: usize = 16;

struct Lister<'a> {
    state: State,
    /// For each slot, the kinds of piece in its orbit, with the goal's first.
    choices: Vec<Vec<(usize, Label)>>,
    /// For each kind, how many more of it the start has than `state`, and the sum of those that are positive.
    spare: Vec<isize>,
    owed: usize,
    found: &'a mut Vec<State>,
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
    let (mut choices, mut spare) = (vec![Vec::new(); goal.0.len()], Vec::new());
    for slots in orbits {
        let mut counts: BTreeMap<Label, isize> = BTreeMap::new();
        for &slot in slots {
            *counts.entry(start.0[slot].label).or_default() += 1;
            *counts.entry(goal.0[slot].label).or_default() -= 1;
        }
        (slots.len() * counts.len() <= MAX_STEPS / 16).then_some(())?;
        for &slot in slots {
            choices[slot] = (spare.len()..).zip(counts.keys().copied()).collect();
            choices[slot].sort_by_key(|&(_, label)| label != goal.0[slot].label);
        }
        spare.extend(counts.values());
    }
    let (mut found, owed) = (Vec::new(), spare.iter().map(|&count: &isize| count.max(0) as usize).sum());
    (wildcards <= MAX_WILDCARDS).then_some(())?;
    Lister { state: goal.clone(), choices, spare, owed, found: &mut found, room, steps: 0 }
        .list(0, wildcards)?;
    // A goal with the wrong pieces shows why there is no solution.
    Some(if found.is_empty() { vec![goal.clone()] } else { found })
}

impl Lister<'_> {
    /// Changes up to `left` more slots, from `first` on.
    fn list(&mut self, first: usize, left: usize) -> Option<()> {
        if self.owed == 0 {
            self.found.push(self.state.clone());
        }
        for slot in (first..self.choices.len()).take_while(|_| left > 0) {
            for choice in 1..self.choices[slot].len() {
                self.steps += 1;
                (self.steps < MAX_STEPS && self.found.len() <= self.room).then_some(())?;
                let (own, other) = (self.choices[slot][0], self.choices[slot][choice]);
                self.exchange(slot, own.0, other);
                if self.owed < left {
                    self.list(slot + 1, left - 1)?;
                }
                self.exchange(slot, other.0, own);
            }
        }
        Some(())
    }

    fn exchange(&mut self, slot: usize, old: usize, (new, label): (usize, Label)) {
        self.owed = self.owed + usize::from(self.spare[old] >= 0) - usize::from(self.spare[new] > 0);
        self.spare[old] += 1;
        self.spare[new] -= 1;
        self.state.0[slot].label = label;
    }
}
