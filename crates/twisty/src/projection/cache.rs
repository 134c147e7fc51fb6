//! Tables in the cache. Only the distances are stored, since the rest is quick to work out again.

use deosil_base::{Budget, Fingerprint, Stop};
use fastrand::Rng;

use super::fill::FAR;
use super::frame::{Frame, GOAL, Values};
use super::index::{Index, Shape};
use super::table::Table;
use crate::tables::read_body;

/// It must change whenever the order of the entries does.
const KIND: &str = "distances of a projection 1";
/// The steps of the walk along which a loaded table is tried. More would notice smaller faults, and delay each load.
const TRIAL_STEPS: usize = 1000;

impl Table {
    /// The table from the budget's cache, unless it is missing there or damaged.
    pub(crate) fn load(frame: &Frame, shape: &Shape, budget: &Budget) -> Result<Option<Self>, Stop> {
        let Some(mut record) = budget.cache().and_then(|cache| cache.open(&key(frame, shape))) else {
            return Ok(None);
        };
        let mut table = Self::unfilled(shape, Index::new(frame, shape)?, budget.memory())?;
        let notes: serde_json::Value = serde_json::from_str(&record.notes).unwrap_or_default();
        table.horizon = notes["horizon"].as_u64().and_then(|horizon| horizon.try_into().ok()).unwrap_or(FAR);
        let is_whole = read_body(&mut record, &mut table.distances, budget)?;
        Ok((is_whole && table.is_plausible(frame)).then_some(table))
    }

    /// Keeps it in the budget's cache, if there is one. `title` is for people.
    pub(crate) fn save(&self, frame: &Frame, title: &str, budget: &Budget) {
        if let Some(cache) = budget.cache() {
            let notes = serde_json::json!({ "horizon": self.horizon }).to_string();
            cache.save(&key(frame, &self.shape), title, &notes, &self.distances);
        }
    }

    /// Whether each state of a random walk from the goal has the distance that its neighbours give it.
    fn is_plausible(&self, frame: &Frame) -> bool {
        let mut rng = Rng::with_seed(0);
        let mut values = GOAL;
        let is_goal = |values: Values| (0..values.len()).all(|at| values[at] == 0 || !self.shape.has(at));
        (0..TRIAL_STEPS).all(|_| {
            let children = frame.children(values);
            let through = |number| self.distance(children.get(number)) + usize::from(frame.costs[number]);
            let least = (0..frame.moves.len()).map(through).fold(self.horizon.into(), usize::min);
            let is_right = self.distance(values) == if is_goal(values) { 0 } else { least };
            values = rng.choice(0..frame.moves.len()).map_or(values, |number| children.get(number));
            is_right
        })
    }
}

/// Names all that the entries and their order depend on.
fn key(frame: &Frame, shape: &Shape) -> String {
    let mut print = Fingerprint::of(KIND);
    print.bytes(frame.costs);
    for &coordinate in shape.row_coordinates.iter().chain([&shape.column_coordinate]) {
        print.bytes(bytemuck::cast_slice::<u16, u8>(&frame.coordinates[coordinate].successors));
    }
    for &symmetry in &shape.symmetries {
        print.numbers(frame.symmetries[symmetry].moves.iter().map(|&image| image.into()));
    }
    print.finish()
}
