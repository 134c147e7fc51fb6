//! Re-expresses a position with latitude as ordinary ones, so that the search needs no extra moves.
//!
//! Each free turn before the solution gives a *branch*, and so does each side of a named goal. Free turns after it, and the
//! ways to hold the puzzle, give more goals. Those that the moves plainly cannot reach are dropped, and the pieces are
//! renamed so that the nearest is the puzzle's own. So a 3x3x3 has one branch with one goal however it is held, and all its
//! positions share their tables.

use std::collections::BTreeMap;

use deosil_base::{Budget, Fingerprint, Result, Source};

use super::answer::Answer;
use super::solver::{Report, Solver};
use crate::compile::{SlotOrbit, slot_orbits};
use crate::model::{Label, Position, Puzzle, State};
use crate::search::SolveOptions;

/// A position whose goals count only as they are written.
pub(super) struct Branch {
    /// The side of the named goal, if there is one.
    pub(super) side: Option<usize>,
    pub(super) position: Position,
}

/// A state and its goals, in the labels of the puzzle or of one of its sides.
#[derive(PartialEq)]
struct Task {
    side: Option<usize>,
    state: State,
    goals: Vec<State>,
}

impl Solver<'_> {
    /// A name for what the ways to hold the puzzle change about the search for `position`. `None` if they change nothing.
    pub fn holding_fingerprint(&mut self, position: &Position) -> Option<String> {
        if self.puzzle.latitude.holdings.is_empty() {
            return None;
        }
        let tasks = self.tasks(position);
        if let [Task { side: None, state, goals }] = &tasks[..]
            && *state == position.state
            && goals == self.puzzle.goals_of(position)
        {
            return None;
        }
        let mut print = Fingerprint::of("holding");
        for state in tasks.iter().flat_map(|task| task.goals.iter().chain([&task.state])) {
            self.puzzle.add_state(state, &mut print);
        }
        Some(print.finish())
    }

    /// At least one. A solution of any is one of `position`.
    pub(super) fn branches(&mut self, position: &Position, options: SolveOptions) -> Vec<Branch> {
        let known_solution = self.solution_to_beat(position, options);
        let literal =
            Position { known_solution, undone_scramble: None, is_literal: true, ..position.clone() };
        if position.is_literal || self.puzzle.latitude.is_none() {
            return vec![Branch { side: None, position: literal }];
        }
        let tasks = self.tasks(position);
        let branch = |Task { side, state, goals }| {
            let goals = (goals != self.puzzle_of(side).goals).then_some(goals);
            Branch { side, position: Position { state, goals, ..literal.clone() } }
        };
        tasks.into_iter().map(branch).collect()
    }

    pub(super) fn solve_branch(
        &mut self,
        Branch { side, position }: &Branch,
        options: SolveOptions,
        to_come: usize,
        budget: &Budget,
        report: &mut Report<'_>,
    ) -> Result<Answer> {
        let Some(side) = *side else {
            return self.solve_literally(position, options, to_come, budget, report);
        };
        let sides = &self.puzzle.latitude.sides;
        if self.side_solvers.is_empty() {
            for side in sides {
                let mut solver = Solver::owning(side.puzzle.clone(), options);
                solver.tuning = self.tuning;
                self.side_solvers.push(solver);
            }
        }
        let budget = budget.clone().with_memory(budget.memory() / sides.len());
        let solver = &mut self.side_solvers[side];
        solver.is_hurried = self.is_hurried;
        solver.solve_literally(position, options, to_come, &budget, report)
    }

    fn puzzle_of(&self, side: Option<usize>) -> &Puzzle {
        side.map_or(&*self.puzzle, |side| &self.puzzle.latitude.sides[side].puzzle)
    }

    /// The shorter of the user's solution and the scramble undone.
    fn solution_to_beat(&self, position: &Position, options: SolveOptions) -> Option<String> {
        let Some(undone) = &position.undone_scramble else { return position.known_solution.clone() };
        let plain = |moves: &String| {
            self.puzzle.plain_solution(position, &Source::new("moves", moves), options.metric).ok()
        };
        // The user who set a limit on the length did not ask for this one. But shards need it as their bound.
        let is_wanted = |moves: &Vec<String>| {
            options.shard.is_some() || options.max_length.is_none_or(|most| moves.len() <= most)
        };
        let candidates =
            position.known_solution.iter().filter_map(plain).chain(plain(undone).filter(is_wanted));
        candidates.min_by_key(Vec::len).map(|moves| moves.join(" "))
    }

    fn tasks(&mut self, position: &Position) -> Vec<Task> {
        if self.orbits.is_empty() {
            self.orbits = slot_orbits(&self.puzzle);
        }
        let puzzle = &*self.puzzle;
        let mut tasks: Vec<Task> = Vec::new();
        for (_, state) in puzzle.adjusted(position, &position.state) {
            let mut own = if puzzle.latitude.sides.is_empty() {
                vec![self.towards_own_goals(position, state)]
            } else {
                self.towards_sides(position, &state)
            };
            own.retain(|task| !tasks.contains(task));
            tasks.extend(own);
        }
        tasks
    }

    fn towards_own_goals(&self, position: &Position, state: State) -> Task {
        let puzzle = &*self.puzzle;
        let written = puzzle.goals_of(position);
        let holdings = &puzzle.latitude.holdings;
        let goals_held = |holding: usize| -> Vec<State> {
            let rotated =
                |goal: &State| holdings.get(holding).map_or(goal.clone(), |own| own.rotation.apply(goal));
            written.iter().flat_map(|goal| self.before_free_turns(position, &rotated(goal))).collect()
        };
        let mut held: Vec<(usize, Vec<State>)> =
            (0..holdings.len().max(1)).map(|at| (at, goals_held(at))).collect();
        let misses = |goals: &[State]| goals.iter().map(|goal| state.misses(goal)).min();
        let is_in_reach = |goals: &[State]| goals.iter().any(|goal| may_reach(&self.orbits, &state, goal));
        if held.iter().any(|(_, goals)| is_in_reach(goals)) {
            held.retain(|(_, goals)| is_in_reach(goals));
        } else {
            // The nearest gives the most telling reason why there is no solution.
            held = held.into_iter().min_by_key(|(_, goals)| misses(goals)).into_iter().collect();
        }
        held.sort_by_key(|(_, goals)| misses(goals));

        let renaming = holdings.get(held[0].0).and_then(|holding| holding.renaming.as_ref());
        let goals: Vec<State> = held.into_iter().flat_map(|(_, goals)| goals).collect();
        let renamed = renaming.and_then(|renaming| {
            let goals = goals.iter().map(|goal| puzzle.renamed(goal, renaming)).collect::<Option<_>>()?;
            Some((puzzle.renamed(&state, renaming)?, goals))
        });
        let (state, mut goals): (State, Vec<State>) = renamed.unwrap_or((state, goals));
        // One order for all positions lets them share tables. The race aims at the first goal, which is the nearest.
        goals.sort_by_cached_key(|goal| {
            (written.iter().position(|own| own == goal).unwrap_or(usize::MAX), goal.clone())
        });
        goals.dedup();
        Task { side: None, state, goals }
    }

    fn towards_sides(&self, position: &Position, state: &State) -> Vec<Task> {
        let each_way = self.puzzle.renamed_each_way(state);
        let mut tasks = Vec::new();
        for (number, side) in self.puzzle.latitude.sides.iter().enumerate() {
            let mut goals: Vec<State> = Vec::new();
            for goal in side.puzzle.goals.iter().flat_map(|goal| self.before_free_turns(position, goal)) {
                if !goals.contains(&goal) {
                    goals.push(goal);
                }
            }
            let admitted = each_way.iter().filter_map(|state| side.puzzle.admit(state.clone(), &goals).ok());
            tasks.extend(admitted.map(|state| Task { side: Some(number), state, goals: goals.clone() }));
        }
        let is_in_reach =
            |task: &Task| task.goals.iter().any(|goal| may_reach(&self.orbits, &task.state, goal));
        if tasks.iter().any(is_in_reach) {
            tasks.retain(is_in_reach);
        } else {
            tasks.truncate(1);
        }
        tasks
    }

    /// The states from which free turns lead to `goal`. Their inverses are free too, so these are the ones they lead to.
    fn before_free_turns(&self, position: &Position, goal: &State) -> Vec<State> {
        self.puzzle.adjusted(position, goal).into_iter().map(|(_, goal)| goal).collect()
    }
}

/// False only if no moves lead from `state` to `goal`: an orbit lacks a piece, or a slot that never changes is wrong.
fn may_reach(orbits: &[SlotOrbit], state: &State, goal: &State) -> bool {
    let is_fixed_right = |orbit: &SlotOrbit| {
        let [slot] = orbit.slots[..] else { return true };
        let piece = state.0[slot];
        (0..usize::from(piece.modulus))
            .any(|times| piece.twisted(times * orbit.twist_step).satisfies(goal.0[slot]))
    };
    let has_pieces = |orbit: &SlotOrbit| {
        let mut spare: BTreeMap<Label, isize> = BTreeMap::new();
        for &slot in &orbit.slots {
            *spare.entry(state.0[slot].label).or_default() += 1;
            *spare.entry(goal.0[slot].label).or_default() -= 1;
        }
        spare.iter().all(|(&label, &count)| label == Label::ANY || count >= 0)
    };
    orbits.iter().all(is_fixed_right) && orbits.iter().all(has_pieces)
}
