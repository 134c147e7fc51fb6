//! Counts the positions at each distance from the goal, by the best of three methods that fits.

mod audit;
mod checkpoint;
mod cosets;
mod layers;
mod method;
mod parts;
mod ranked;
mod ranking;
mod rows;
mod sparse;
mod splits;

use deosil_base::wording::grouped;
use deosil_base::{Budget, Error, Result, Status, Stop};
use num_bigint::BigUint;

use crate::compile::Colouring;
use crate::group::Component;
use crate::model::{Metric, Puzzle, State};
use crate::space::Space;
use crate::tuning::Tuning;
use audit::{Audit, wrong_content};
use checkpoint::{CensusCheckpoint, Tally};
use layers::{Halt, Layers, MAX_DEPTH};
use parts::{Unparted, parts};

/// Any symmetry pays in a census, where storing a state costs far more than choosing among its images.
const LEAST_SYMMETRIES: usize = 2;
/// The most that the farthest positions may take, outside the memory budget. With less, fewer can be listed.
const MOST_FARTHEST_BYTES: usize = 8 << 20;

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

/// Counts the positions that can be told apart, by their distance from the nearest goal.
///
/// # Errors
///
/// [`ErrorKind::Limit`](deosil_base::ErrorKind::Limit) if the goal is so open that its positions are too many to list,
/// if the puzzle has too many turns in this metric, or if the checkpoint's tables need more memory than the budget has.
/// [`ErrorKind::Invalid`](deosil_base::ErrorKind::Invalid) if the checkpoint is damaged, or is not that of this census.
/// The end of the budget is no error: see [`Census::stop`].
pub fn census(puzzle: &Puzzle, options: CensusOptions, budget: &Budget) -> Result<Census> {
    tuned_census(puzzle, options, Tuning::default(), budget)
}

fn tuned_census(puzzle: &Puzzle, options: CensusOptions, tuning: Tuning, budget: &Budget) -> Result<Census> {
    let puzzle = puzzle.as_counted().ok_or_else(|| {
        Error::new("a census counts from one side of a named goal").with_help("name a side in place of `any`")
    })?;
    let parts = match parts(puzzle, budget)? {
        Ok(parts) => parts,
        Err(unparted) => return Ok(Census::before_counting(unparted)),
    };
    let is_only_part = parts.len() == 1;
    let checkpoint = CensusCheckpoint::open(&parts, budget)?;
    let mut counter = Counter { puzzle, options, tuning, budget, checkpoint };
    let mut whole = Census {
        status: Status::Exact,
        counts: Vec::new(),
        is_complete: true,
        farthest: Vec::new(),
        reason: None,
        stop: None,
    };
    for (number, part) in parts.into_iter().enumerate() {
        let mut own = counter.count_component(part, number)?;
        if own.status != Status::Exact {
            // The counts of one part among several are not those of the puzzle.
            if !is_only_part {
                own.counts.clear();
            }
            return Ok(own);
        }
        whole.add(own);
    }
    whole.farthest.truncate(options.farthest);
    Ok(whole)
}

impl Census {
    fn before_counting(Unparted { stop, goals }: Unparted) -> Self {
        Self {
            status: Status::Unknown,
            counts: goals.map(|goals| goals as u64).into_iter().collect(),
            is_complete: false,
            farthest: Vec::new(),
            reason: Some(stop.to_string()),
            stop: Some(stop),
        }
    }

    /// Adds the census of a further component.
    fn add(&mut self, part: Self) {
        if part.counts.len() > self.counts.len() {
            self.counts.resize(part.counts.len(), 0);
            self.farthest.clear();
        }
        for (total, count) in self.counts.iter_mut().zip(&part.counts) {
            *total += count;
        }
        if part.counts.len() == self.counts.len() {
            self.farthest.extend(part.farthest);
        }
        self.is_complete &= part.is_complete;
    }
}

/// Counts the components of one census, one after another.
struct Counter<'a> {
    puzzle: &'a Puzzle,
    options: CensusOptions,
    tuning: Tuning,
    budget: &'a Budget,
    checkpoint: CensusCheckpoint<'a>,
}

impl Counter<'_> {
    fn count_component(&mut self, component: Component, number: usize) -> Result<Census> {
        let Component { layout, goals, group } = component;
        let states = group.map(|group| group.states());
        let mut space = Space::new(self.puzzle, layout, self.options.metric)?;
        space.use_symmetry(&goals, LEAST_SYMMETRIES);
        let saved = self.checkpoint.tally(number);
        if let Some(saved) = &saved {
            let audit =
                Audit { space: &space, goals: &goals, states: states.as_ref(), options: self.options };
            audit.check(saved, self.checkpoint.is_finished(number), self.budget)?;
        }
        let mut tally =
            saved.unwrap_or_else(|| Tally { counts: vec![goals.len() as u64], ..Tally::default() });
        let ending = if self.checkpoint.is_finished(number) {
            Ok(())
        } else {
            self.finish_tally(&mut tally, &space, &goals, states.as_ref())
        };
        let (stop, reason) = match ending {
            Ok(()) => (None, None),
            Err(Halt::Stopped(stop)) => (Some(stop), Some(stop.to_string())),
            Err(Halt::TooLarge(reason)) => (Some(Stop::Memory), Some(reason)),
            Err(Halt::TooDeep) => {
                (Some(Stop::Bound), Some(format!("the limit of {MAX_DEPTH} layers was reached")))
            }
            Err(Halt::BadCheckpoint(error)) => return Err(error),
        };
        let mut farthest: Vec<State> =
            tally.farthest.iter().map(|state| space.layout.decode(state)).collect();
        farthest.sort_unstable();
        let status = if stop.is_some() { Status::Unknown } else { Status::Exact };
        Ok(Census { status, counts: tally.counts, is_complete: tally.is_complete, farthest, reason, stop })
    }

    /// `states` is the size of the component, if its group is known.
    fn finish_tally(
        &mut self,
        tally: &mut Tally,
        space: &Space,
        goals: &[Colouring],
        states: Option<&BigUint>,
    ) -> Result<(), Halt> {
        let planning_budget = self.checkpoint.planning_budget();
        let mut layers =
            method::choose(space, goals, states, self.options.max_depth, self.tuning, &planning_budget)?;
        self.checkpoint.restore(&mut *layers)?;
        self.count_layers(&mut *layers, tally, states)?;
        // A guess at what a listed position takes, as a colouring and in the forms that are made from it.
        let bytes_each = 12 * self.puzzle.slots() + 2 * space.layout.stickers + 64;
        tally.farthest = layers.examples(self.options.farthest.min(1 + MOST_FARTHEST_BYTES / bytes_each));
        self.checkpoint.finish(tally);
        Ok(())
    }

    fn count_layers(
        &mut self,
        layers: &mut dyn Layers,
        tally: &mut Tally,
        states: Option<&BigUint>,
    ) -> Result<(), Halt> {
        let mut total: u64 = tally.counts.iter().sum();
        loop {
            tally.is_complete = states == Some(&total.into());
            if tally.is_complete || self.options.max_depth == Some(tally.counts.len() - 1) {
                return Ok(());
            }
            if tally.counts.len() > MAX_DEPTH {
                return Err(Halt::TooDeep);
            }
            self.budget.report(|| {
                format!("counting distance {}; {} positions so far", tally.counts.len(), grouped(total))
            });
            match layers.advance(&self.checkpoint.until_due()) {
                Ok(count)
                    if self.checkpoint.is_resumed()
                        && states.is_some_and(|states| count == 0 || *states < (total + count).into()) =>
                {
                    return Err(Halt::BadCheckpoint(wrong_content("its tables lead to a wrong total")));
                }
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
                    // Unless the real budget has ended too, this was only a pause to save.
                    self.checkpoint.save(tally, layers);
                    self.budget.check()?;
                }
                Err(halt) => return Err(halt),
            }
        }
    }
}

#[cfg(test)]
mod tests;
