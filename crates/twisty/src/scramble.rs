//! Random reachable states.

use deosil_base::{Budget, Error, Result, Stop};
use fastrand::Rng;
use num_bigint::BigUint;

use crate::compile::{Colouring, Layout};
use crate::group::{Component, Effort, Group, components};
use crate::model::{Metric, Puzzle, State};
use crate::space::Space;
use crate::sphere::Sphere;

/// A bandaged puzzle with more states than fit in this is scrambled by a walk. More would draw uniformly from
/// larger puzzles, but keep the user waiting for a list that may not fit either.
const MOST_LISTED_BYTES: usize = 128 << 20;
/// The steps of such a walk. A longer one comes nearer to uniform, and makes every draw slower.
const WALK_STEPS: usize = 100_000;

/// Draws from one component: a set of states that the moves connect.
struct Sampler {
    method: Method,
    /// Its number of states, or 1 if that is not known.
    weight: BigUint,
}

enum Method {
    /// A random element of the group.
    Group(Box<Layout>, Box<Group>),
    /// A random entry in the list of all states.
    Listed(Box<Space>, Sphere),
    /// A random walk from this goal.
    Walked(Box<Space>, Vec<u8>),
}

/// Draws random states that can be solved.
pub struct Scrambler {
    samplers: Result<Vec<Sampler>, Stop>,
    rng: Rng,
}

// The locks inside are taken only while the states are listed, so no panic can leave one half updated.
impl std::panic::RefUnwindSafe for Scrambler {}

impl Scrambler {
    /// Prepares to draw, with the budget's seed. `metric` matters only with bandages, where a power of a move
    /// can jump over an illegal position.
    ///
    /// # Errors
    ///
    /// If the puzzle is bandaged, and its moves of cost one are beyond the limit. A budget that runs out is
    /// reported by [`Scrambler::draw`].
    pub fn new(puzzle: &Puzzle, metric: Metric, budget: &Budget) -> Result<Self, Error> {
        Ok(Self { samplers: samplers(puzzle, metric, budget)?, rng: Rng::with_seed(budget.seed()) })
    }

    /// Whether every reachable state is equally likely. If not, the puzzle is bandaged and too large to
    /// list, and states come from a long random walk, which only tends to that.
    pub fn is_uniform(&self) -> bool {
        let Ok(samplers) = &self.samplers else { return true };
        samplers.iter().all(|sampler| !matches!(sampler.method, Method::Walked(..)))
    }

    /// The next state.
    ///
    /// # Errors
    ///
    /// If the budget ran out while preparing.
    pub fn draw(&mut self) -> Result<State, Stop> {
        let samplers = self.samplers.as_ref().map_err(|stop| *stop)?;
        let total = samplers.iter().map(|sampler| &sampler.weight).sum();
        let mut ticket = below(&total, &mut self.rng);
        let mut chosen = 0;
        while ticket >= samplers[chosen].weight {
            ticket -= &samplers[chosen].weight;
            chosen += 1;
        }
        Ok(match &samplers[chosen].method {
            Method::Group(layout, group) => layout.decode(&group.random_state(&mut self.rng)),
            Method::Listed(space, sphere) => {
                let key = ticket.try_into().ok().and_then(|nth| sphere.nth_key(nth));
                space.decode(&key.expect("the ticket is below the number of states"))
            }
            Method::Walked(space, goal) => space.decode(&walk(space, goal, &mut self.rng)),
        })
    }
}

/// One for each component. The outer error is the puzzle's fault, and the inner one the budget's.
fn samplers(puzzle: &Puzzle, metric: Metric, budget: &Budget) -> Result<Result<Vec<Sampler>, Stop>> {
    let mut seeds = puzzle.filled_goals();
    // Another way to fill the open slots may be legal, but no state is drawn from an illegal one.
    seeds.retain(|seed| puzzle.illegal_piece(seed).is_none());
    if seeds.is_empty() {
        return Err(Error::new("with the puzzle's own pieces in its open slots, the goal is illegal")
            .with_help("name the pieces of the slots that `illegal` speaks of"));
    }
    // With bandages the reachable states are no orbit of a group.
    let mut effort = if puzzle.bandages.any() { None } else { Some(Effort::full(budget)) };
    let components = match components(puzzle, &seeds, effort.as_mut()) {
        Ok(components) => components,
        Err(stop) => return Ok(Err(stop)),
    };
    let mut samplers = Vec::new();
    for Component { layout, goals, group } in components {
        let sampler = match group {
            Some(group) => Ok(Sampler::of_group(layout, group)),
            None => Sampler::of_bandaged(Space::new(puzzle, layout, metric)?, &goals, budget),
        };
        match sampler {
            Ok(sampler) => samplers.push(sampler),
            Err(stop) => return Ok(Err(stop)),
        }
    }
    Ok(Ok(samplers))
}

impl Sampler {
    fn of_group(layout: Layout, group: Group) -> Self {
        Self { weight: group.states(), method: Method::Group(Box::new(layout), Box::new(group)) }
    }

    fn of_bandaged(space: Space, goals: &[Colouring], budget: &Budget) -> Result<Self, Stop> {
        let space = Box::new(space);
        let mut goals: Vec<Vec<u8>> = goals.iter().map(|goal| space.kernel.pack(goal)).collect();
        let mut sphere = Sphere::new(&space, &goals);
        // One thread numbers the states the same way each time, so that a seed can be repeated.
        let budget = budget.clone().with_threads(1);
        while !sphere.is_exhausted() {
            match sphere.deepen(&space, budget.memory().min(MOST_LISTED_BYTES), &budget) {
                Ok(()) => {}
                Err(Stop::Memory) => {
                    return Ok(Self {
                        method: Method::Walked(space, goals.swap_remove(0)),
                        weight: 1u8.into(),
                    });
                }
                Err(stop) => return Err(stop),
            }
        }
        let weight = (0..sphere.depth()).map(|depth| sphere.keys_at(depth)).sum();
        Ok(Self { method: Method::Listed(space, sphere), weight })
    }
}

/// Staying put when a turn is barred gives each state the same weight in the long run. One more choice always
/// stays put, or the walk's length would fix the parity of its end.
fn walk(space: &Space, start: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut state = start.to_vec();
    for _ in 0..WALK_STEPS {
        let turn = rng.usize(..=space.turns.len());
        if turn < space.turns.len() && space.allows(&state, turn) {
            state = space.after(&state, turn);
        }
    }
    state
}

fn below(bound: &BigUint, rng: &mut Rng) -> BigUint {
    loop {
        let mut number = BigUint::ZERO;
        for bit in 0..bound.bits() {
            number.set_bit(bit, rng.bool());
        }
        if number < *bound {
            return number;
        }
    }
}
