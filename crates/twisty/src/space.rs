//! Everything that a search needs to walk a puzzle's states.

use deosil_base::{Fingerprint, Result};

use crate::compile::{Colouring, Layout, Rules, Symmetry, Turns, symmetry};
use crate::kernel::{Kernel, Keys, Shuffles};
use crate::model::{Metric, Puzzle, State};
use crate::perm::identity;
use crate::tables::hash;

/// The width of state that is the unit of [`Space::slowness`]. Narrower ones count as no faster.
const UNIT_WIDTH: f64 = 32.0;
// These two factors only steer estimates of work. Too large, and such a puzzle's search seems dearer than it is;
// too small, and it seems cheaper.
/// For a state that is too wide for vectors.
const SCALAR_SLOWNESS: f64 = 2.0;
/// For choosing among a state's symmetric images.
const SYMMETRY_SLOWNESS: f64 = 2.0;
/// The length of the walk of [`Space::sample_hashes`]. Cache keys and checkpoints depend on it.
const SAMPLE_STEPS: usize = 64;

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
        self.use_symmetry_found_by(symmetry::find, goals, least);
    }

    pub(crate) fn use_symmetry_found_by(
        &mut self,
        find: fn(&Layout, &Turns, &[Colouring]) -> Vec<Symmetry>,
        goals: &[Colouring],
        least: usize,
    ) {
        if self.rules.is_none() && self.kernel.fits_vectors() && !goals.is_empty() {
            let group = find(&self.layout, &self.turns, goals);
            if group.len() >= least {
                self.kernel.use_symmetry(&self.layout, &group);
                self.symmetries = group;
            }
        }
    }

    pub(crate) fn is_bandaged(&self) -> bool {
        self.rules.is_some()
    }

    /// About how many times as long a state takes as one of [`UNIT_WIDTH`] bytes with no symmetries.
    pub(crate) fn slowness(&self) -> f64 {
        let mut slowness = (self.kernel.width as f64 / UNIT_WIDTH).max(1.0);
        if !self.kernel.fits_vectors() {
            slowness *= SCALAR_SLOWNESS;
        }
        if !self.symmetries.is_empty() {
            slowness *= SYMMETRY_SLOWNESS;
        }
        slowness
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
        let mut add = |perm: &[u16]| {
            print.numbers(perm.iter().map(|&point| point.into()));
        };
        for turn in &self.turns.all {
            add(&turn.shuffle);
        }
        for symmetry in &self.symmetries {
            add(&symmetry.stickers);
            add(&symmetry.colours);
        }
        print.bytes(self.sample_hashes().into_iter().flat_map(u64::to_le_bytes).collect::<Vec<u8>>());
    }

    /// The hashes along a fixed walk from the layout's sorted stickers. They differ if the code that makes them
    /// does.
    pub(crate) fn sample_hashes(&self) -> Vec<u64> {
        if self.turns.all.is_empty() {
            return Vec::new();
        }
        let mut state = self.kernel.pack(&self.layout.sorted());
        let mut hashes = Vec::with_capacity(SAMPLE_STEPS);
        for step in 0..SAMPLE_STEPS {
            state = self.after(&state, (step * step * step + step / 2) % self.turns.len());
            hashes.push(hash(&self.key(&state)));
        }
        hashes
    }

    /// The state in the model's terms. Only the key of `state` is read.
    pub(crate) fn decode(&self, state: &[u8]) -> State {
        self.layout.decode(&self.kernel.unpack(state, self.layout.keys))
    }
}
