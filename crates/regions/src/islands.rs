//! No part crosses the sea, so the parts must be allotted to the islands and fill each one.
//!
//! That is bin packing. A depth-first search chooses how many parts of each kind go to each island in turn. Building
//! starts from its answer, and its failure proves that there is no division.

use fastrand::Rng;
use foldhash::HashSet;

use crate::model::{Bounds, GoOn, NONE, Problem};

/// After so many steps the question is left open. More decide harder cases, and hold up the other methods.
const MAX_STEPS: usize = 1 << 22;
/// It trades a prompt stop against reading the clock.
const STEPS_A_CHECK: usize = 4096;
/// The dead ends that are remembered for one island. It trades memory against searching them again.
const MAX_DEAD_ENDS: usize = 1 << 19;

pub(crate) enum Allotment {
    /// The parts of each island.
    Found(Vec<Vec<u32>>),
    Impossible,
    Undecided,
}

struct Island {
    number: usize,
    weight: u64,
    cells: usize,
    /// The parts that are pinned to it, and later the others too.
    parts: Vec<u32>,
    /// What those may weigh together.
    filled: Bounds,
    /// How often the search has filled it exactly.
    fillings: usize,
    dead_ends: HashSet<Progress>,
}

/// All that decides whether an island can still be filled.
#[derive(PartialEq, Eq, Hash)]
struct Progress {
    next_kind: usize,
    filled: Bounds,
    parts: usize,
}

impl Island {
    fn progress(&self, next_kind: usize) -> Progress {
        Progress { next_kind, filled: self.filled, parts: self.parts.len().min(self.cells + 1) }
    }

    fn is_filled(&self) -> bool {
        self.filled.miss(self.weight) == 0 && (1..=self.cells).contains(&self.parts.len())
    }
}

/// Parts without pins that could take one another's place.
struct Kind {
    bounds: Bounds,
    /// Those that no island has yet.
    spare: Vec<u32>,
}

/// The search gives `count` parts of one kind to one island, with these counts still to try.
struct Choice {
    island: usize,
    kind: usize,
    count: usize,
    untried: Vec<usize>,
    /// How many fillings of the island had been found before this choice.
    fillings: usize,
}

struct Search {
    /// The lightest first. The last takes what is left, so it needs no search.
    islands: Vec<Island>,
    kinds: Vec<Kind>,
    choices: Vec<Choice>,
}

/// A random way to allot the parts.
pub(crate) fn allot_parts(problem: &Problem<'_>, rng: &mut Rng, go_on: GoOn<'_>) -> Allotment {
    if problem.islands.len() == 1 {
        return Allotment::Found(vec![(0..problem.parts() as u32).collect()]);
    }
    if problem.islands.len() > problem.parts() {
        return Allotment::Impossible;
    }
    let Some(mut islands) = with_pinned_parts(problem) else { return Allotment::Impossible };
    islands.sort_by_key(|island| island.weight);
    let mut kinds = Vec::new();
    for spare in problem.kinds() {
        let first = spare[0] as usize;
        if problem.pins[first].is_empty() {
            kinds.push(Kind { bounds: problem.bounds[first], spare });
        }
    }
    if rng.bool() {
        rng.shuffle(&mut kinds);
    }
    Search { islands, kinds, choices: Vec::new() }.run(rng, go_on)
}

impl Search {
    fn run(mut self, rng: &mut Rng, go_on: GoOn<'_>) -> Allotment {
        let mut at = 0;
        let mut kind = 0;
        for step in 1..=MAX_STEPS {
            if step % STEPS_A_CHECK == 0 && !go_on() {
                break;
            }
            if at == self.islands.len() {
                self.islands.sort_by_key(|island| island.number);
                return Allotment::Found(self.islands.into_iter().map(|island| island.parts).collect());
            }
            if kind < self.kinds.len() {
                self.open_choice(at, kind, rng);
            } else if self.islands[at].is_filled() {
                self.islands[at].fillings += 1;
                at += 1;
                kind = 0;
                // The next island's dead ends held for other spare parts.
                if let Some(next) = self.islands.get_mut(at) {
                    next.dead_ends.clear();
                }
                continue;
            }
            let Some(choice) = self.next_count() else { return Allotment::Impossible };
            at = choice.island;
            kind = choice.kind + 1;
        }
        Allotment::Undecided
    }

    /// Lists the counts of `kind` that island `at` might take, unless it is known that none will do.
    fn open_choice(&mut self, at: usize, kind: usize, rng: &mut Rng) {
        let island = &self.islands[at];
        if island.filled.least > island.weight || island.dead_ends.contains(&island.progress(kind)) {
            return;
        }
        let bounds = self.kinds[kind].bounds;
        let spare = self.kinds[kind].spare.len();
        let mut untried: Vec<usize> = if at + 1 == self.islands.len() {
            vec![spare]
        } else {
            let fitting = (island.weight - island.filled.least).checked_div(bounds.least).unwrap_or(u64::MAX);
            (0..=fitting.min(spare as u64) as usize).collect()
        };
        if kind + 1 == self.kinds.len() {
            untried.retain(|&count| island.filled.plus(bounds, count).miss(island.weight) == 0);
        }
        rng.shuffle(&mut untried);
        self.choices.push(Choice { island: at, kind, count: 0, untried, fillings: island.fillings });
    }

    /// Backtracks to the last choice that has an untried count, and takes that.
    fn next_count(&mut self) -> Option<&Choice> {
        loop {
            let choice = self.choices.last_mut()?;
            let island = &mut self.islands[choice.island];
            let Kind { bounds, spare } = &mut self.kinds[choice.kind];
            spare.extend(island.parts.drain(island.parts.len() - choice.count..));
            island.filled.least -= bounds.least * choice.count as u64;
            island.filled.most -= bounds.most * choice.count as u64;
            if let Some(count) = choice.untried.pop() {
                choice.count = count;
                island.parts.extend(spare.drain(spare.len() - count..));
                island.filled = island.filled.plus(*bounds, count);
                return self.choices.last();
            }
            // If it was a later island that failed, other parts of the same weight might yet do.
            let was_never_filled = island.fillings == choice.fillings;
            if was_never_filled && island.dead_ends.len() < MAX_DEAD_ENDS {
                island.dead_ends.insert(island.progress(choice.kind));
            }
            self.choices.pop();
        }
    }
}

/// `None` if a part is pinned to two islands.
fn with_pinned_parts(problem: &Problem<'_>) -> Option<Vec<Island>> {
    let mut homes = vec![None; problem.parts()];
    let mut islands = Vec::new();
    for (number, cells) in problem.islands.iter().enumerate() {
        let mut parts = Vec::new();
        let mut filled = Bounds::default();
        for part in cells.iter().map(|&cell| problem.pin(cell)).filter(|&part| part != NONE) {
            match homes[part as usize] {
                None => {
                    homes[part as usize] = Some(number);
                    parts.push(part);
                    filled = filled.plus(problem.bounds[part as usize], 1);
                }
                Some(home) if home != number => return None,
                Some(_) => {}
            }
        }
        let weight = problem.graph.weight_of(cells);
        let dead_ends = HashSet::default();
        islands.push(Island { number, weight, cells: cells.len(), parts, filled, fillings: 0, dead_ends });
    }
    Some(islands)
}
