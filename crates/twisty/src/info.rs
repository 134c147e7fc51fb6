//! What can be known about a puzzle without searching it.

use deosil_base::wording::grouped;
use deosil_base::{Budget, Status, Stop};
use num_bigint::BigUint;

use crate::compile::{Layout, Seeds};
use crate::group::{Effort, Group, Law, Laws, arrangements, components};
use crate::model::{Puzzle, State};
use crate::perm::identity;

/// Slots that the generators carry into each other.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Orbit {
    /// The name of its set.
    pub set: String,
    /// Its slots, counted from 1 within the set.
    pub slots: Vec<usize>,
    /// In how many ways the generators can twist a piece in one slot.
    pub twists: usize,
}

/// The answer of [`info`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// `Exact`, or `Unknown` if a limit came first.
    pub status: Status,
    /// The order of the group that the generators make, with all pieces told apart and no bandages.
    pub order: Option<BigUint>,
    /// The reachable states that can be told apart. With bandages only a census can count them.
    pub states: Option<BigUint>,
    /// The orbits of slots. Slots that nothing moves or twists are left out.
    pub orbits: Vec<Orbit>,
    /// What no sequence of moves can change, a sentence each.
    pub laws: Vec<String>,
    /// Why `order` or `states` is missing.
    pub reason: Option<String>,
    /// The limit that came first. It is set exactly if the status is `Unknown`.
    pub stop: Option<Stop>,
}

/// Works out a puzzle's group, orbits and laws.
pub fn info(puzzle: &Puzzle, budget: &Budget) -> Info {
    let laws = Laws::new(puzzle);
    let orbits = laws.orbits.iter().map(|orbit| {
        let set = puzzle.set_of(orbit.slots[0]);
        Orbit {
            set: set.name.clone(),
            slots: orbit.slots.iter().map(|slot| slot - set.slots.start + 1).collect(),
            twists: set.twists / orbit.twist_step,
        }
    });
    let orbits: Vec<Orbit> = orbits.filter(|orbit| orbit.slots.len() > 1 || orbit.twists > 1).collect();
    let laws = laws.in_words();
    let sentences = laws.iter().map(|law| law.sentence.clone()).collect();
    let mut info = Info {
        status: Status::Exact,
        order: None,
        states: None,
        orbits,
        laws: sentences,
        reason: None,
        stop: None,
    };
    if let Err(stop) = count(puzzle, &laws, &mut info, budget) {
        info.status = Status::Unknown;
        info.reason = Some(stop.to_string());
        info.stop = Some(stop);
    }
    info
}

/// Fills in the order and then the states, as far as the budget goes.
fn count(puzzle: &Puzzle, laws: &[Law], info: &mut Info, budget: &Budget) -> Result<(), Stop> {
    let layout = Layout::new(puzzle, &State::numbered(&puzzle.sets));
    let order =
        Group::new(&layout.generators, &identity(layout.stickers), &mut Effort::full(budget))?.order();
    info.laws.extend(remaining_law(&info.orbits, laws, &order));
    info.order = Some(order);
    if puzzle.bandages.any() {
        info.reason = Some("bandages forbid some moves, so only a census can count the states".to_owned());
    } else if let Some(counted) = puzzle.as_counted() {
        info.states = Some(states(counted, budget)?);
    } else {
        info.reason = Some("each side of the named goal tells other pieces apart".to_owned());
    }
    Ok(())
}

/// A sentence on how much smaller the group is than `laws` explain, if it is.
fn remaining_law(orbits: &[Orbit], laws: &[Law], order: &BigUint) -> Option<String> {
    let assemblies = |orbit: &Orbit| {
        let slots = orbit.slots.len();
        arrangements(vec![1; slots]) * BigUint::from(orbit.twists).pow(slots as u32)
    };
    let all: BigUint = orbits.iter().map(assemblies).product();
    let explained: BigUint = laws.iter().map(|law| law.index).product();
    let unexplained = all / explained / order;
    if unexplained <= 1u8.into() {
        return None;
    }
    let which = if laws.is_empty() { "the orbits allow" } else { "obey these laws" };
    Some(format!("Of the arrangements that {which}, the moves make only 1 in {}.", grouped(unexplained)))
}

fn states(puzzle: &Puzzle, budget: &Budget) -> Result<BigUint, Stop> {
    let Seeds { seeds, .. } = Seeds::of(puzzle, budget)?;
    let components = components(puzzle, &seeds, Some(&mut Effort::full(budget)))?;
    Ok(components.iter().filter_map(|component| component.group.as_ref()).map(Group::states).sum())
}
