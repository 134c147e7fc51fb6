//! Everything that a search needs to walk a puzzle's states.

use deosil_base::{Fingerprint, Result};

use crate::compile::{Colouring, Layout, Rules, Symmetry, Turns, symmetry};
use crate::kernel::{Kernel, Keys, Shuffles};
use crate::model::{Metric, Puzzle, State};
use crate::perm::identity;
use crate::tables::hash;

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

    /// About how many times as long a state takes as one of 32 bytes with no symmetries.
    pub(crate) fn slowness(&self) -> f64 {
        let by_width =
            (self.kernel.width as f64 / 32.0).max(1.0) * if self.kernel.fits_vectors() { 1.0 } else { 2.0 };
        by_width * if self.symmetries.is_empty() { 1.0 } else { 2.0 }
    }

    /// Whether the bandages let `turn` be made in `state`.
    #[inline]
    pub(crate) fn allows(&self, state: &[u8], turn: usize) -> bool {
        let colour = |sticker: usize| self.kernel.colour(state, sticker).into();
        self.rules.as_ref().is_none_or(|rules| rules.allow(turn, &self.turns.all[turn].shuffle, colour))
    }

    /// A state of the model that fits the layout, as the kernel takes it.
    pub(crate) fn pack(&self, state: &State) -> Vec<u8> {
        self.kernel.pack(&self.layout.encode(state))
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

    /// Adds all that decides the number of each turn, and a state's key and hash.
    pub(crate) fn describe(&self, print: &mut Fingerprint) {
        let turns = self.turns.all.iter().map(|turn| &turn.shuffle);
        for shuffle in
            turns.chain(self.symmetries.iter().flat_map(|symmetry| [&symmetry.stickers, &symmetry.colours]))
        {
            print.numbers(shuffle.iter().map(|&sticker| sticker.into()));
        }
        print.bytes(self.sample_hashes().into_iter().flat_map(u64::to_le_bytes).collect::<Vec<u8>>());
    }

    /// The hashes along a fixed walk from the layout's sorted stickers. They differ if the code that makes them does.
    pub(crate) fn sample_hashes(&self) -> Vec<u64> {
        let mut state = self.kernel.pack(&self.layout.sorted());
        let step = |step: usize| {
            state = self.after(&state, (step * step * step + step / 2) % self.turns.len());
            hash(&self.key(&state))
        };
        (0..64).take_while(|_| !self.turns.all.is_empty()).map(step).collect()
    }

    /// The state in the model's terms. Only the key of `state` is read.
    pub(crate) fn decode(&self, state: &[u8]) -> State {
        self.layout
            .decode(&(0..self.layout.keys).map(|key| self.kernel.colour(state, key)).collect::<Colouring>())
    }
}
