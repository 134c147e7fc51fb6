//! Counts the positions at each distance from the goal, by the best of three methods that fits.

mod cosets;
mod ranked;
mod rows;
mod sparse;

use deosil_base::wording::{grouped, memory_size};
use deosil_base::{Budget, Error, Result, Status, Stop};

use crate::compile::{Aim, Colouring, Goals, Space};
use crate::group::{Component, Effort, approximately, components};
use crate::model::{Metric, Puzzle, State};
use crate::tables::Sphere;

/// The most layers that a census counts.
const MAX_DEPTH: usize = 20_000;
/// Below this many states, setting up a dense index takes longer than it saves.
const LEAST_DENSE: f64 = 5000.0;

/// What to count.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CensusOptions {
    /// How moves are counted.
    pub metric: Metric,
    /// Stops after this distance.
    pub max_depth: Option<usize>,
    /// How many positions at the greatest distance to list.
    pub farthest: usize,
}

/// The answer of [`census`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census {
    /// `Exact` if every position was counted, or all up to the depth that was asked for.
    pub status: Status,
    /// The positions at distance 0, 1, 2 and so on. Each is exact, whatever the status.
    pub counts: Vec<u64>,
    /// Whether no position lies farther, so that the last distance is the puzzle's God's number.
    pub is_complete: bool,
    /// Positions at the last distance.
    pub farthest: Vec<State>,
    /// Why the status is `Unknown`.
    pub reason: Option<String>,
}

/// A breadth-first search, one layer at a time.
trait Layers {
    /// Moves on to the next layer and gives its size. An empty layer leaves the present one in place.
    fn advance(&mut self, budget: &Budget) -> Result<u64, Halt>;

    /// Up to `most` states of the present layer.
    fn examples(&mut self, most: usize) -> Vec<Colouring>;
}

/// Why a census ends early, in words.
struct Halt(String);

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self(stop.to_string())
    }
}

impl Halt {
    fn needing(what: &str, bytes: f64, budget: &Budget) -> Self {
        Self(format!(
            "{what} would need about {}, and the memory limit is {}",
            memory_size(bytes),
            memory_size(budget.memory() as f64)
        ))
    }
}

/// Counts the positions that can be told apart, by their distance from the nearest goal.
pub fn census(puzzle: &Puzzle, options: CensusOptions, budget: &Budget) -> Result<Census> {
    let Aim { start, goals: Goals::Exact(mut goals) } = Aim::new(puzzle, &puzzle.start, &puzzle.goals) else {
        return Err(Error::new("the goal stands for more positions than the limit for a census")
            .with_help("leave fewer slots open"));
    };
    goals.retain(|goal| puzzle.illegal_piece(goal).is_none());
    let by_group = (!puzzle.bandages.any())
        .then(|| components(puzzle, &goals, Some(&mut Effort::brief(budget))).ok())
        .flatten();
    let mut parts = by_group.or_else(|| components(puzzle, &goals, None).ok()).unwrap_or_default();
    if puzzle.goals.iter().any(State::has_open_slots) {
        // Open slots can be filled in ways that no moves lead to.
        parts.retain(|part| {
            let is_reached = |group: &crate::group::Group| {
                group.reaches(&part.layout.encode(&start), &mut Effort::brief(budget)) != Ok(false)
            };
            part.layout.mismatch(&start).is_none() && part.group.as_ref().is_none_or(is_reached)
        });
    }
    let mut whole = Census {
        status: Status::Exact,
        counts: Vec::new(),
        is_complete: true,
        farthest: Vec::new(),
        reason: None,
    };
    let is_only_part = parts.len() == 1;
    for part in parts {
        let own = count_component(puzzle, part, options, budget)?;
        if own.status != Status::Exact {
            return Ok(Census { counts: if is_only_part { own.counts } else { Vec::new() }, ..own });
        }
        if own.counts.len() > whole.counts.len() {
            whole.counts.resize(own.counts.len(), 0);
            whole.farthest.clear();
        }
        whole.counts.iter_mut().zip(&own.counts).for_each(|(total, count)| *total += count);
        whole.farthest.extend(own.farthest.into_iter().filter(|_| own.counts.len() == whole.counts.len()));
        whole.is_complete &= own.is_complete;
    }
    whole.farthest.truncate(options.farthest);
    Ok(whole)
}

fn count_component(
    puzzle: &Puzzle,
    component: Component,
    options: CensusOptions,
    budget: &Budget,
) -> Result<Census> {
    let Component { layout, goals, group } = component;
    let states = group.map(|group| group.states());
    let mut space = Space::new(puzzle, layout, options.metric)?;
    space.use_symmetry(&goals, 2);
    let mut census = Census {
        status: Status::Exact,
        counts: vec![goals.len() as u64],
        is_complete: false,
        farthest: Vec::new(),
        reason: None,
    };
    let ending = choose_method(&space, &goals, states.as_ref(), options, budget).and_then(|mut layers| {
        let mut total = census.counts[0];
        loop {
            census.is_complete = states == Some(total.into());
            if census.is_complete || options.max_depth == Some(census.counts.len() - 1) {
                break;
            }
            if census.counts.len() > MAX_DEPTH {
                return Err(Halt(format!("the limit of {MAX_DEPTH} layers was reached")));
            }
            budget.report(|| {
                format!("counting distance {}; {} positions so far", census.counts.len(), grouped(total))
            });
            let count = layers.advance(budget)?;
            if count == 0 {
                assert!(
                    states.is_none(),
                    "the census found {total} positions, but the group makes {states:?}"
                );
                census.is_complete = true;
                break;
            }
            census.counts.push(count);
            total += count;
        }
        let most =
            options.farthest.min(1 + (8 << 20) / (12 * puzzle.slots() + 2 * space.layout.stickers + 64));
        census.farthest = layers.examples(most).iter().map(|state| space.layout.decode(state)).collect();
        census.farthest.sort_unstable();
        Ok(())
    });
    if let Err(Halt(reason)) = ending {
        (census.status, census.reason) = (Status::Unknown, Some(reason));
    }
    Ok(census)
}

fn choose_method<'a>(
    space: &'a Space,
    goals: &[Colouring],
    states: Option<&num_bigint::BigUint>,
    options: CensusOptions,
    budget: &Budget,
) -> Result<Box<dyn Layers + 'a>, Halt> {
    let sparse = || -> Result<Box<dyn Layers>, Halt> { Ok(Box::new(sparse::Sparse::new(space, goals))) };
    let Some(exact_states) = states else { return sparse() };
    let states = approximately(exact_states);
    let classes = |states: f64| states / space.symmetries.len().max(1) as f64;
    let within_depth = options
        .max_depth
        .map_or(f64::INFINITY, |depth| goals.len() as f64 * space.turns.sequences(depth.min(MAX_DEPTH)));
    let is_sparse_quicker = classes(within_depth) * 200.0 < states
        && classes(within_depth) * Sphere::bytes_per_key(space) < budget.memory() as f64;
    if states < LEAST_DENSE || is_sparse_quicker {
        return sparse();
    }
    let mut needed = classes(states) * 1.4 * Sphere::bytes_per_key(space);
    let dense_bytes = states * 3.0 / 8.0;
    if dense_bytes > budget.memory() as f64 {
        needed = needed.min(dense_bytes * 1.1);
    } else {
        budget.report(|| "indexing the positions".to_owned());
        if let Some(cosets) = cosets::Cosets::new(
            space,
            goals,
            states as usize,
            budget.memory() - dense_bytes as usize,
            budget,
        )? {
            return Ok(Box::new(rows::Rows::new(space, cosets)?));
        }
        if let Some(ranking) =
            ranked::Ranking::new(space, &goals[0]).filter(|ranking| ranking.size as f64 <= 256.0 * states)
        {
            if ranking.bytes() <= budget.memory() {
                return Ok(Box::new(ranked::Ranked::new(space, ranking, goals, states as u64)?));
            }
            needed = needed.min(ranking.bytes() as f64);
        }
    }
    if options.max_depth.is_none() && needed > budget.memory() as f64 {
        let count = if states < 1e30 {
            grouped(exact_states)
        } else {
            format!("over 10^{}", exact_states.to_string().len() - 1)
        };
        return Err(Halt::needing(&format!("counting all {count} positions"), needed, budget));
    }
    sparse()
}

/// The numbers of the bits that are set in `words`.
fn set_bits(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(at, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
            .take_while(|&rest| rest != 0);
        rests.map(move |rest| 64 * at + rest.trailing_zeros() as usize)
    })
}

#[cfg(test)]
mod tests;
