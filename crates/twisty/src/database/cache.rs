//! Databases in the cache. Only the entries are stored, since the index is quick to work out again.

use deosil_base::{Budget, Fingerprint, Stop};
use fastrand::Rng;

use super::design::Design;
use super::entries::{Database, level};
use super::estimate::Layers;
use super::index::Index;
use super::pieces::Pieces;
use super::view::{Bytes, View};
use crate::tables::read_body;

/// It must change whenever the order or the meaning of the entries does.
const KIND: &str = "pattern database 1";
/// A loaded database is tried along so many walks from the goal. More would notice smaller faults, and delay each load.
const TRIAL_WALKS: usize = 200;

impl Design {
    /// Names all that the entries and their order depend on.
    pub(crate) fn cache_key(&self, pieces: &Pieces) -> String {
        let mut print = Fingerprint::of(KIND);
        let mut add = |numbers: &[u16]| {
            print.numbers(numbers.iter().map(|&number| number.into()));
        };
        for labelling in self.labellings() {
            add(&labelling.goal);
            pieces.turns().iter().for_each(|turn| add(&labelling.orbit.local(turn)));
        }
        self.symmetries().for_each(|symmetry| add(&pieces.symmetries[symmetry].moves));
        print.finish()
    }

    /// About the nanoseconds that a load takes beside reading the entries.
    pub(crate) fn index_work(&self) -> f64 {
        super::fill::index_work(self.outline())
    }
}

impl Database {
    /// The database from the budget's cache, unless it is missing there or damaged. `report` is called if it is there.
    pub(crate) fn load(
        pieces: &Pieces,
        design: &Design,
        most_bytes: usize,
        budget: &Budget,
        report: impl FnOnce(),
    ) -> Result<Option<Self>, Stop> {
        let Some(mut record) = budget.cache().and_then(|cache| cache.open(&design.cache_key(pieces))) else {
            return Ok(None);
        };
        let Some(layers) =
            serde_json::from_str(&record.notes).ok().filter(|layers: &Vec<f64>| layers.len() >= 2)
        else {
            return Ok(None);
        };
        report();
        let mut database = Self::unfilled(Index::new(pieces, design, budget)?, most_bytes)?;
        database.layers = Layers(layers);
        let is_whole = read_body(&mut record, bytemuck::cast_slice_mut(&mut database.blocks), budget)?;
        Ok((is_whole && database.is_plausible(pieces, design)).then_some(database))
    }

    /// Keeps it in the budget's cache, if there is one. `title` is for people.
    pub(crate) fn save(&self, pieces: &Pieces, design: &Design, title: &str, budget: &Budget) {
        if let Some(cache) = budget.cache()
            && let Ok(notes) = serde_json::to_string(&self.layers.0)
        {
            cache.save(&design.cache_key(pieces), title, &notes, bytemuck::cast_slice(&self.blocks));
        }
    }

    /// Whether no state on some random walks from the goal has a bound above its number of turns. A database with
    /// one would hide solutions.
    fn is_plausible(&self, pieces: &Pieces, design: &Design) -> bool {
        let Some(bytes) = Bytes::new(pieces) else { return false };
        let view = View::new(pieces, design, &bytes, 0, false);
        let mut rng = Rng::with_seed(0);
        (0..TRIAL_WALKS).all(|_| {
            let mut state = bytes.of_colouring(pieces, &pieces.board.goal);
            (0..self.layers.0.len()).all(|turns| {
                let place = self.index.place(self.index.spot(self.index.ranks(view.keys(&state))));
                let parent = state.clone();
                bytes.picker.pick(&parent, bytes.turn(rng.usize(..pieces.turns().len())), &mut state);
                self.bounds()[level(&self.blocks, place)] <= turns
            })
        })
    }
}
