//! Forgets whatever the goal does not ask about.
//!
//! Pieces that no goal names become alike, and twists that no goal reads are dropped. That turns a partial
//! goal such as the cross into one exact state of a far smaller puzzle. Where a goal is open in a way that
//! no such merging captures, it becomes a list of exact states.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::Integer;

use super::{slot_orbits, wildcards};
use crate::model::{Label, Position, Puzzle, State};

/// The most slots that the exact goals may add up to. More would give tables to more open goals, at the cost of
/// the memory and time to list them.
pub(super) const MAX_GOAL_SLOTS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Goals {
    Exact(Vec<State>),
    /// Too many to list. The search tests each state against these patterns, and has no tables.
    /// It may differ from one in `wildcards` slots.
    Open {
        patterns: Vec<State>,
        wildcards: usize,
    },
}

/// A start and its goals, with only the distinctions that the goals ask for.
pub(crate) struct Aim {
    pub(crate) start: State,
    pub(crate) goals: Goals,
}

impl Aim {
    /// For a position, which may have goals of its own or wildcards.
    pub(crate) fn of(puzzle: &Puzzle, position: &Position) -> Self {
        let start = &position.state;
        let patterns = puzzle.goals_of(position);
        let wildcards = position.wildcards;
        if wildcards == 0 {
            return Self::new(puzzle, start, patterns);
        }
        // Only Santa's files have wildcards, and those have one plain goal and no twists.
        let orbits: Vec<Vec<usize>> = slot_orbits(puzzle).into_iter().map(|orbit| orbit.slots).collect();
        let room = MAX_GOAL_SLOTS / puzzle.slots();
        let goals = match wildcards::near(start, &patterns[0], &orbits, wildcards, room) {
            Some(exact) => Goals::Exact(exact),
            None => Goals::Open { patterns: patterns.to_vec(), wildcards },
        };
        Self { start: start.clone(), goals }
    }

    pub(crate) fn new(puzzle: &Puzzle, start: &State, patterns: &[State]) -> Self {
        let orbits: Vec<Vec<usize>> = slot_orbits(puzzle).into_iter().map(|orbit| orbit.slots).collect();
        let mut start = start.clone();
        let mut are_twists_known = true;
        for slots in &orbits {
            are_twists_known &= merge(puzzle, &mut start, patterns, slots);
        }
        // Exact goals take pieces of one label to be alike, which they are not if only some have a known twist.
        if !are_twists_known {
            return Self { start, goals: Goals::Open { patterns: patterns.to_vec(), wildcards: 0 } };
        }
        let mut goals = Vec::new();
        for pattern in patterns {
            let room = (MAX_GOAL_SLOTS / puzzle.slots()).max(patterns.len()).saturating_sub(goals.len());
            match spelled_out(&start, pattern, &orbits, room) {
                Some(exact) => goals.extend(exact),
                None => {
                    return Self { start, goals: Goals::Open { patterns: patterns.to_vec(), wildcards: 0 } };
                }
            }
        }
        Self { start, goals: Goals::Exact(goals) }
    }
}

/// In the orbit `slots` of `start`, drops the labels and the twists that no pattern asks about. Says whether every
/// piece has as much of its twist as a slot could ask of it.
fn merge(puzzle: &Puzzle, start: &mut State, patterns: &[State], slots: &[usize]) -> bool {
    let mut asked: BTreeMap<Label, u8> = BTreeMap::new();
    for wanted in patterns.iter().flat_map(|pattern| slots.iter().map(|&slot| pattern.0[slot])) {
        let modulus = asked.entry(wanted.label).or_insert(1);
        *modulus = modulus.lcm(&wanted.modulus);
    }
    // What open slots ask of twists holds for each label that a pattern leaves some pieces of.
    let open_modulus = asked.get(&Label::ANY).copied().unwrap_or(1);
    let mut spare: BTreeSet<Label> = BTreeSet::new();
    if open_modulus > 1 {
        spare.extend(patterns.iter().flat_map(|pattern| unplaced(start, pattern, slots)));
    }
    let mut are_twists_known = true;
    for &slot in slots {
        let piece = &mut start.0[slot];
        let own = asked.get(&piece.label);
        let mut modulus = own.copied().unwrap_or(1);
        if spare.contains(&piece.label) {
            modulus = modulus.lcm(&open_modulus);
        }
        let is_told_apart =
            own.is_some() || !asked.contains_key(&Label::ANY) || puzzle.bandages.mentions(piece.label);
        are_twists_known &= piece.modulus.is_multiple_of(modulus);
        *piece = piece.with_modulus(modulus.gcd(&piece.modulus));
        if !is_told_apart {
            piece.label = Label::ANY;
        }
    }
    are_twists_known
}

/// The labels in `slots` of `start` that `pattern` does not ask for, in rising order.
fn unplaced(start: &State, pattern: &State, slots: &[usize]) -> Vec<Label> {
    let mut counts: BTreeMap<Label, isize> = BTreeMap::new();
    for &slot in slots {
        *counts.entry(start.0[slot].label).or_default() += 1;
        if pattern.0[slot].label != Label::ANY {
            *counts.entry(pattern.0[slot].label).or_default() -= 1;
        }
    }
    counts.into_iter().flat_map(|(label, count)| std::iter::repeat_n(label, count.max(0) as usize)).collect()
}

/// Every state of `start`'s pieces that satisfies `pattern`, unless they are more than `room`. If an orbit
/// lacks the pieces, the result has the wrong ones there, which makes it plainly unreachable.
fn spelled_out(start: &State, pattern: &State, orbits: &[Vec<usize>], room: usize) -> Option<Vec<State>> {
    let mut goals = vec![pattern.clone()];
    for slots in orbits {
        let open: Vec<usize> =
            slots.iter().copied().filter(|&slot| pattern.0[slot].label == Label::ANY).collect();
        let mut labels = unplaced(start, pattern, slots);
        labels.truncate(open.len());
        let partial = std::mem::take(&mut goals);
        loop {
            for mut goal in partial.iter().cloned() {
                for (&slot, &label) in open.iter().zip(&labels) {
                    goal.0[slot].label = label;
                }
                goals.push(goal);
            }
            if goals.len() > room {
                return None;
            }
            if !next_arrangement(&mut labels) {
                break;
            }
        }
        // Where a piece keeps more of its twist than the slot asks, each twist that fits is a goal.
        let moduli: BTreeMap<Label, u8> =
            slots.iter().map(|&slot| (start.0[slot].label, start.0[slot].modulus)).collect();
        for &slot in slots {
            for at in 0..goals.len() {
                let wanted = goals[at].0[slot];
                let modulus =
                    moduli.get(&wanted.label).map_or(wanted.modulus, |own| own.lcm(&wanted.modulus));
                goals[at].0[slot].modulus = modulus;
                for twist in (wanted.twist..modulus).step_by(wanted.modulus.into()).skip(1) {
                    let mut goal = goals[at].clone();
                    goal.0[slot].twist = twist;
                    goals.push(goal);
                }
                if goals.len() > room {
                    return None;
                }
            }
        }
    }
    Some(goals)
}

/// Steps to the next arrangement in rising order, if there is one.
fn next_arrangement(labels: &mut [Label]) -> bool {
    let Some(rise) = labels.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = labels.iter().rposition(|&label| label > labels[rise]).unwrap_or(rise);
    labels.swap(rise, larger);
    labels[rise + 1..].reverse();
    true
}
