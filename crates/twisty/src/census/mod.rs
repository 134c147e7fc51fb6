//! Counts the positions at each distance from the goal, by the best of three methods that fits.

mod checkpoint;
mod cosets;
mod method;
mod ranked;
mod rows;
mod sparse;

use std::io::{self, Read, Write};

use deosil_base::wording::{grouped, memory_size};
use deosil_base::{Budget, Error, Fingerprint, Result, Status, Stop};

use num_bigint::BigUint;

use crate::compile::{Aim, Colouring, Goals};
use crate::group::{Component, Effort, components};
use crate::model::{Metric, Puzzle, State};
use crate::space::Space;
use checkpoint::{Keeper, Tally};

/// The most layers that a census counts.
const MAX_DEPTH: usize = 20_000;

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
    /// The same cause, for programs. A census that reaches [`CensusOptions::max_depth`] is `Exact`, and has none.
    pub stop: Option<Stop>,
}

/// A breadth-first search, one layer at a time.
trait Layers {
    /// Moves on to the next layer and gives its size. An empty layer leaves the present one in place.
    /// After a stop, another call goes on where this one left off.
    fn advance(&mut self, budget: &Budget) -> Result<u64, Halt>;

    /// Up to `most` states of the present layer.
    fn examples(&mut self, most: usize) -> Vec<Colouring>;

    /// Adds all that decides what the bytes of [`Self::write`] mean.
    fn describe(&self, print: &mut Fingerprint);

    /// Writes all that changes as layers are counted.
    fn write(&mut self, out: &mut dyn Write) -> io::Result<()>;

    /// Takes the place of the search that wrote `input`. It must not have advanced yet.
    fn read(&mut self, input: &mut dyn Read) -> io::Result<()>;
}

/// Why a census ends early.
enum Halt {
    Stopped(Stop),
    /// What would not fit in memory, in words.
    TooLarge(String),
    /// There are more than [`MAX_DEPTH`] layers.
    TooDeep,
    BadCheckpoint(Error),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl Halt {
    fn needing(what: &str, bytes: f64, budget: &Budget) -> Self {
        Self::TooLarge(format!(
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
        stop: None,
    };
    let is_only_part = parts.len() == 1;
    let mut keeper = Keeper::open(&parts, budget)?;
    for (number, part) in parts.into_iter().enumerate() {
        let own = count_component(puzzle, part, number, options, &mut keeper, budget)?;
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
    number: usize,
    options: CensusOptions,
    keeper: &mut Keeper<'_>,
    budget: &Budget,
) -> Result<Census> {
    let Component { layout, goals, group } = component;
    let states = group.map(|group| group.states());
    let mut space = Space::new(puzzle, layout, options.metric)?;
    space.use_symmetry(&goals, 2);
    let mut tally = keeper
        .tally(number)
        .unwrap_or_else(|| Tally { counts: vec![goals.len() as u64], ..Tally::default() });
    let is_finished = keeper.is_finished(number);
    let mut count = || {
        let mut layers = method::choose(&space, &goals, states.as_ref(), options, &keeper.planning_budget())?;
        keeper.restore(&mut *layers)?;
        count_layers(&mut *layers, &mut tally, states.as_ref(), options, keeper, budget)?;
        let most =
            options.farthest.min(1 + (8 << 20) / (12 * puzzle.slots() + 2 * space.layout.stickers + 64));
        tally.farthest = layers.examples(most);
        keeper.finish(&tally);
        Ok(())
    };
    let ending = if is_finished { Ok(()) } else { count() };
    let (stop, reason) = match ending {
        Ok(()) => (None, None),
        Err(Halt::Stopped(stop)) => (Some(stop), Some(stop.to_string())),
        Err(Halt::TooLarge(reason)) => (Some(Stop::Memory), Some(reason)),
        Err(Halt::TooDeep) => {
            (Some(Stop::Bound), Some(format!("the limit of {MAX_DEPTH} layers was reached")))
        }
        Err(Halt::BadCheckpoint(error)) => return Err(error),
    };
    let mut farthest: Vec<State> = tally.farthest.iter().map(|state| space.layout.decode(state)).collect();
    farthest.sort_unstable();
    let status = if reason.is_some() { Status::Unknown } else { Status::Exact };
    Ok(Census { status, counts: tally.counts, is_complete: tally.is_complete, farthest, reason, stop })
}

fn count_layers(
    layers: &mut dyn Layers,
    tally: &mut Tally,
    states: Option<&BigUint>,
    options: CensusOptions,
    keeper: &mut Keeper<'_>,
    budget: &Budget,
) -> Result<(), Halt> {
    let mut total: u64 = tally.counts.iter().sum();
    loop {
        tally.is_complete = states == Some(&total.into());
        if tally.is_complete || options.max_depth == Some(tally.counts.len() - 1) {
            return Ok(());
        }
        if tally.counts.len() > MAX_DEPTH {
            return Err(Halt::TooDeep);
        }
        budget.report(|| {
            format!("counting distance {}; {} positions so far", tally.counts.len(), grouped(total))
        });
        match layers.advance(&keeper.until_due()) {
            Ok(0) => {
                assert!(
                    states.is_none(),
                    "the census found {total} positions, but the group makes {states:?}"
                );
                tally.is_complete = true;
                return Ok(());
            }
            Ok(count) => {
                tally.counts.push(count);
                total += count;
            }
            Err(Halt::Stopped(Stop::Time | Stop::Cancelled)) => {
                keeper.save(tally, layers);
                budget.check()?;
            }
            Err(halt) => return Err(halt),
        }
    }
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
