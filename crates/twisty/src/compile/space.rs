//! Everything that a search needs to walk a puzzle's states.

use deosil_base::Result;

use super::bandages::Rules;
use super::{Colouring, Layout, Symmetry, Turns, symmetry};
use crate::group::identity;
use crate::kernel::{Kernel, Keys, Shuffles};
use crate::model::{Metric, Puzzle, State};

pub(crate) struct Space {
    pub(crate) layout: Layout,
    pub(crate) turns: Turns,
    pub(crate) kernel: Kernel,
    /// Empty, or a group with the identity first.
    pub(crate) symmetries: Vec<Symmetry>,
    /// The shuffle of each turn.
    pub(crate) shuffles: Shuffles,
    unchanged: Shuffles,
    rules: Option<Rules>,
}

impl Space {
    pub(crate) fn new(puzzle: &Puzzle, layout: Layout, metric: Metric) -> Result<Self> {
        let turns = Turns::new(puzzle, &layout, metric)?;
        let kernel = Kernel::new(&layout);
        let shuffles = kernel.shuffles(turns.all.iter().map(|turn| &turn.shuffle));
        let unchanged = kernel.shuffles([&identity(layout.stickers)]);
        let rules = puzzle.bandages.any().then(|| Rules::new(puzzle, &layout, &turns));
        Ok(Self { layout, turns, kernel, symmetries: Vec::new(), shuffles, unchanged, rules })
    }

    /// From now on gives one key to states that the symmetries of `goals` connect, if there are at least
    /// `least` symmetries to pay for the work.
    pub(crate) fn use_symmetry(&mut self, goals: &[Colouring], least: usize) {
        if self.rules.is_none() && self.kernel.fits_vectors() && !goals.is_empty() {
            let group = symmetry::find(&self.layout, &self.turns, goals);
            if group.len() >= least {
                self.kernel.use_symmetry(&self.layout, &group);
                self.symmetries = group;
            }
        }
    }

    pub(crate) fn is_bandaged(&self) -> bool {
        self.rules.is_some()
    }

    /// Whether the bandages let `turn` be made in `state`.
    #[inline]
    pub(crate) fn allows(&self, state: &[u8], turn: usize) -> bool {
        let colour = |sticker: usize| self.kernel.colour(state, sticker).into();
        self.rules.as_ref().is_none_or(|rules| rules.allow(turn, &self.turns.all[turn].shuffle, colour))
    }

    pub(crate) fn after(&self, state: &[u8], turn: usize) -> Vec<u8> {
        let mut child = Vec::new();
        self.kernel.children(state, &self.shuffles, turn..turn + 1, &mut child);
        child
    }

    /// Appends the key of `state` itself.
    pub(crate) fn push_key(&self, state: &[u8], keys: &mut Keys) {
        self.kernel.keys(state, &self.unchanged, 0..1, keys);
    }

    pub(crate) fn key(&self, state: &[u8]) -> Vec<u8> {
        let mut keys = Keys::default();
        self.push_key(state, &mut keys);
        keys.bytes
    }

    /// The state in the model's terms. Only the key of `state` is read.
    pub(crate) fn decode(&self, state: &[u8]) -> State {
        self.layout
            .decode(&(0..self.layout.keys).map(|key| self.kernel.colour(state, key)).collect::<Colouring>())
    }
}
