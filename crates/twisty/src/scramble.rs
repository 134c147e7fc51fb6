//! Random reachable states.

use deosil_base::{Budget, Error, Result, Stop};
use fastrand::Rng;
use num_bigint::BigUint;

use crate::group::{Component, Effort, Group, components};
use crate::model::{Metric, Puzzle, State};
use crate::space::Space;
use crate::sphere::Sphere;

/// A bandaged puzzle with more states than fit in this is scrambled by a walk.
const MOST_LISTED_BYTES: usize = 128 << 20;
const WALK: usize = 100_000;

enum Pool {
    Group(Box<Component>),
    Listed(Box<Space>, Sphere),
    Walked(Box<Space>, Vec<u8>),
}

/// Draws random states that can be solved.
pub struct Scrambler {
    /// Sets of states with no moves between them, each with its size.
    pools: Result<Vec<(Pool, BigUint)>, Stop>,
    rng: Rng,
}

impl Scrambler {
    /// Prepares to draw, with the budget's seed. `metric` matters only with bandages, where a power of a move
    /// can jump over an illegal position.
    pub fn new(puzzle: &Puzzle, metric: Metric, budget: &Budget) -> Result<Self, Error> {
        let seeds = if puzzle.goals.len() > 1 && !puzzle.goals.iter().any(State::has_open_slots) {
            &puzzle.goals[..]
        } else {
            std::slice::from_ref(&puzzle.start)
        };
        let mut effort = (!puzzle.bandages.any()).then(|| Effort::full(budget));
        let pools = match components(puzzle, seeds, effort.as_mut()) {
            Ok(components) => components
                .into_iter()
                .map(|component| pool(puzzle, component, metric, budget))
                .collect::<Result<_>>()?,
            Err(stop) => Err(stop),
        };
        Ok(Self { pools, rng: Rng::with_seed(budget.seed()) })
    }

    /// Whether every reachable state is equally likely. If not, the puzzle is bandaged and too large to
    /// list, and states come from a long random walk, which only tends to that.
    pub fn is_uniform(&self) -> bool {
        self.pools.iter().flatten().all(|(pool, _)| !matches!(pool, Pool::Walked(..)))
    }

    /// The next state. It fails if the budget ran out while preparing.
    pub fn draw(&mut self) -> Result<State, Stop> {
        let (pools, rng) = (self.pools.as_ref().map_err(|stop| *stop)?, &mut self.rng);
        let mut ticket = below(&pools.iter().map(|(_, size)| size).sum(), rng);
        let mut chosen = 0;
        while ticket >= pools[chosen].1 {
            ticket -= &pools[chosen].1;
            chosen += 1;
        }
        Ok(match &pools[chosen].0 {
            Pool::Group(component) => component
                .layout
                .decode(&component.group.as_ref().map(|group| group.random_state(rng)).unwrap_or_default()),
            Pool::Listed(space, sphere) => space.decode(
                &ticket
                    .try_into()
                    .ok()
                    .and_then(|nth| sphere.nth_key(nth))
                    .expect("the ticket is below the size"),
            ),
            // Staying put when a turn is barred gives each state the same weight in the long run.
            Pool::Walked(space, goal) => {
                space.decode(&(0..WALK).fold(
                    goal.clone(),
                    |state, _| match rng.usize(..=space.turns.len()) {
                        turn if turn < space.turns.len() && space.allows(&state, turn) => {
                            space.after(&state, turn)
                        }
                        _ => state,
                    },
                ))
            }
        })
    }
}

fn pool(
    puzzle: &Puzzle,
    component: Component,
    metric: Metric,
    budget: &Budget,
) -> Result<Result<(Pool, BigUint), Stop>> {
    if let Some(states) = component.group.as_ref().map(Group::states) {
        return Ok(Ok((Pool::Group(Box::new(component)), states)));
    }
    let space = Box::new(Space::new(puzzle, component.layout, metric)?);
    let mut goals: Vec<Vec<u8>> = component.goals.iter().map(|goal| space.kernel.pack(goal)).collect();
    let mut sphere = Sphere::new(&space, &goals);
    // One thread numbers the states the same way each time, so that a seed can be repeated.
    let budget = budget.clone().with_threads(1);
    while !sphere.is_exhausted() {
        match sphere.deepen(&space, budget.memory().min(MOST_LISTED_BYTES), &budget) {
            Err(Stop::Memory) => return Ok(Ok((Pool::Walked(space, goals.swap_remove(0)), 1u8.into()))),
            Err(stop) => return Ok(Err(stop)),
            Ok(()) => {}
        }
    }
    let size = (0..sphere.depth()).map(|depth| sphere.keys_at(depth)).sum();
    Ok(Ok((Pool::Listed(space, sphere), size)))
}

fn below(bound: &BigUint, rng: &mut Rng) -> BigUint {
    loop {
        let mut number = BigUint::ZERO;
        (0..bound.bits()).for_each(|bit| number.set_bit(bit, rng.bool()));
        if number < *bound {
            return number;
        }
    }
}
