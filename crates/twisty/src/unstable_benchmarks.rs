//! What `benches/kernels.rs` needs of the crate's insides.

use crate::compile::Layout;
use crate::kernel::{InstructionSet, Shuffles};
use crate::model::{Metric, Puzzle};
use crate::perm::{Perm, compose};
use crate::space::Space;
use crate::tables::Filter;

/// The states that one call of [`Workload::hash`] or [`Workload::fill`] handles.
pub const BATCH: usize = 256;
/// The turns that each shuffle of a batch is composed of: enough that the states of a batch differ.
const TAIL_LENGTH: usize = 10;

/// A walk through a puzzle's states, one batch at a time.
pub struct Workload {
    space: Space,
    shuffles: Shuffles,
    state: Vec<u8>,
    filter: Filter,
    hashes: Vec<u64>,
    rng: fastrand::Rng,
}

impl Workload {
    /// `instructions` is one of [`instruction_sets`].
    pub fn new(puzzle: &Puzzle, instructions: &str, uses_symmetry: bool, filter_bytes: usize) -> Self {
        let mut space = Space::new(puzzle, Layout::new(puzzle, &puzzle.start), Metric::Turn)
            .expect("the puzzle is small");
        let goal = space.layout.encode(&puzzle.start);
        space.use_symmetry(std::slice::from_ref(&goal), if uses_symmetry { 2 } else { usize::MAX });
        let chosen = InstructionSet::all().into_iter().find(|set| set.name == instructions);
        space.kernel.use_instruction_set(chosen.unwrap_or(InstructionSet::SCALAR));
        let mut rng = fastrand::Rng::with_seed(0);
        let mut turn = || &space.turns.all[rng.usize(..space.turns.len())].shuffle;
        let mut tails: Vec<Perm> = Vec::new();
        for _ in 0..BATCH {
            let mut tail = turn().clone();
            for _ in 1..TAIL_LENGTH {
                tail = compose(&tail, turn());
            }
            tails.push(tail);
        }
        let filter = Filter::new(filter_bytes as f64, filter_bytes).expect("the filter fits");
        Self {
            shuffles: space.kernel.shuffles(&tails),
            state: space.kernel.pack(&goal),
            space,
            filter,
            hashes: Vec::new(),
            rng,
        }
    }

    /// Shuffles and hashes a batch of states.
    pub fn hash(&mut self) -> u64 {
        self.state = self.space.after(&self.state, self.rng.usize(..self.space.turns.len()));
        self.hashes.clear();
        self.space.kernel.hashes(&self.state, &self.shuffles, 0..BATCH, &self.filter, &mut self.hashes);
        self.hashes[0]
    }

    /// Also enters them in the filter.
    pub fn fill(&mut self) {
        self.hash();
        self.filter.view().insert_all(&self.hashes);
    }
}

/// The names of the paths that this machine can run.
pub fn instruction_sets() -> Vec<&'static str> {
    InstructionSet::all().into_iter().map(|set| set.name).collect()
}
