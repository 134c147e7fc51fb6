//! A puzzle, a metric and goals, compiled for searching. It never changes, and serves every start with the same pieces.

use std::sync::OnceLock;

use deosil_base::Result;

use super::fingerprints::Fingerprints;
use super::target::Target;
use super::tree::DIVISION_VERSION;
use crate::compile::{Colouring, Goals, Layout, symmetry};
use crate::model::{Metric, Puzzle, State};
use crate::space::Space;
use crate::tuning::Tuning;

pub(crate) struct Problem {
    pub(crate) metric: Metric,
    pub(crate) goals: Goals,
    pub(crate) space: Space,
    pub(crate) tuning: Tuning,
    pub(super) target: Target,
    /// Only a search with a cache, a checkpoint or shards needs them.
    fingerprints: OnceLock<Fingerprints>,
}

impl Problem {
    pub(crate) fn new(
        puzzle: &Puzzle,
        start: &State,
        goals: Goals,
        metric: Metric,
        tuning: Tuning,
    ) -> Result<Self> {
        let mut space = Space::new(puzzle, Layout::new(puzzle, start), metric)?;
        let target = match &goals {
            Goals::Open { patterns, wildcards } => open_target(&space, patterns, *wildcards),
            Goals::Exact(goals) => {
                let colourings = fitting_goals(puzzle, &space.layout, goals);
                // The keys of other problems must stay as they are, since stored checkpoints and shards rest on them.
                let find = if puzzle.latitude.is_none() { symmetry::find } else { symmetry::find_exchanging };
                space.use_symmetry_found_by(find, &colourings, tuning.least_symmetries);
                let mut packed: Vec<Vec<u8>> =
                    colourings.iter().map(|goal| space.kernel.pack(goal)).collect();
                packed.sort_unstable();
                Target::Exact(packed)
            }
        };
        Ok(Self { metric, goals, space, tuning, target, fingerprints: OnceLock::new() })
    }

    pub(crate) fn serves(&self, start: &State, goals: &Goals, metric: Metric) -> bool {
        self.metric == metric && self.goals == *goals && self.space.layout.mismatch(start).is_none()
    }

    /// Names all that cursors, the parts of shards and the numbers of turns depend on.
    pub(crate) fn order(&self, puzzle: &Puzzle) -> String {
        format!("{}-{DIVISION_VERSION}", self.fingerprints(puzzle).order)
    }

    pub(super) fn fingerprints(&self, puzzle: &Puzzle) -> &Fingerprints {
        self.fingerprints
            .get_or_init(|| Fingerprints::new(puzzle, self.metric, &self.space, self.target.exact_goals()))
    }
}

/// The goals that have the start's pieces in each orbit, and that the bandages allow.
fn fitting_goals(puzzle: &Puzzle, layout: &Layout, goals: &[State]) -> Vec<Colouring> {
    let fits = |goal: &&State| layout.mismatch(goal).is_none() && puzzle.illegal_piece(goal).is_none();
    goals.iter().filter(fits).map(|goal| layout.encode(goal)).collect()
}

fn open_target(space: &Space, patterns: &[State], wildcards: usize) -> Target {
    if let [goal] = patterns
        && wildcards > 0
        && space.layout.mismatch(goal).is_none()
        && !space.kernel.has_wide_colours()
    {
        return Target::Near { goal: space.pack(goal)[..space.layout.keys].to_vec(), wildcards };
    }
    Target::Open { patterns: patterns.to_vec(), wildcards }
}
