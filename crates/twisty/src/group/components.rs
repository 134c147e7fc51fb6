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

impl Component {
    /// Whether `state` has the component's pieces and, given its group and an `effort`, is connected with its goals.
    pub(crate) fn may_hold(&self, state: &State, effort: Option<&mut Effort<'_>>) -> Result<bool, Stop> {
        if self.layout.mismatch(state).is_some() {
            return Ok(false);
        }
        match (&self.group, effort) {
            (Some(group), Some(effort)) => group.reaches(&self.layout.encode(state), effort),
            _ => Ok(true),
        }
    }
}

/// Works out the groups only if given an `effort`.
pub(crate) fn components(
    puzzle: &Puzzle,
    goals: &[State],
    mut effort: Option<&mut Effort<'_>>,
) -> Result<Vec<Component>, Stop> {
    let mut components: Vec<Component> = Vec::new();
    'goals: for goal in goals {
        for component in &mut components {
            if component.may_hold(goal, effort.as_deref_mut())? {
                component.goals.push(component.layout.encode(goal));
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
