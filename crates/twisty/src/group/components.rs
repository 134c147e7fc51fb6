//! Sorts goals by which can be reached from which. Usually they all can.

use deosil_base::Stop;

use super::{Effort, Group};
use crate::compile::{Colouring, Layout};
use crate::model::{Puzzle, State};

/// Goals that the moves connect, and so all the states that can be reached from them.
pub(crate) struct Component {
    pub(crate) layout: Layout,
    pub(crate) goals: Vec<Colouring>,
    /// `None` if it was not worked out. The goals then share their layout, but may not be connected.
    pub(crate) group: Option<Group>,
}

/// Works out the groups only if given an `effort`.
pub(crate) fn components(
    puzzle: &Puzzle,
    goals: &[State],
    mut effort: Option<&mut Effort<'_>>,
) -> Result<Vec<Component>, Stop> {
    let mut components: Vec<Component> = Vec::new();
    'goals: for goal in goals {
        for component in components.iter_mut().filter(|component| component.layout.mismatch(goal).is_none()) {
            let colouring = component.layout.encode(goal);
            let is_connected = match (&component.group, &mut effort) {
                (Some(group), Some(effort)) => group.reaches(&colouring, effort)?,
                _ => true,
            };
            if is_connected {
                component.goals.push(colouring);
                continue 'goals;
            }
        }
        let layout = Layout::new(puzzle, goal);
        let colouring = layout.encode(goal);
        let group = match &mut effort {
            Some(effort) => Some(Group::new(&layout.generators, &colouring, effort)?),
            None => None,
        };
        components.push(Component { layout, goals: vec![colouring], group });
    }
    for component in &mut components {
        component.goals.sort_unstable();
        component.goals.dedup();
    }
    Ok(components)
}
