//! What a search with a database costs, from the sizes of the database's layers.

use foldhash::{HashSet, HashSetExt};

use super::design::{Design, Outline};
use super::entries::LEVELS;
use super::pieces::Pieces;
use crate::perm::Perm;
use crate::tables::hash;

/// About the nanoseconds that one thread takes for a probe, for making a state, and for handing one over to a sweep.
/// They are weighed against the prices of the sweeps. If they are too high, databases are built late.
pub(super) const PROBE_WORK: f64 = 16.0;
pub(super) const STATE_WORK: f64 = 8.0;
pub(super) const SURVIVOR_WORK: f64 = 300.0;
/// Each view after the first counts for so much of an independent one. With more, a design with many views looks
/// better than it is.
const INDEPENDENCE: f64 = 0.5;
/// Before any are counted, a projection's layers are taken to grow as canonical sequences do, to this power.
const GROWTH_EXPONENT: f64 = 0.97;
/// A layer is counted if that takes at most so many turns. More would predict the rest better, and delay the search.
const COUNTED_STEPS: usize = 100_000;
/// A further layer is filled if this part of the states is expected to lie beyond it. The last layer takes most of the
/// time, and prunes only by what it leaves out.
const LEAST_PART_BEYOND: f64 = 0.01;
/// Near its peak a layer still leads to at least so large a part of the new states that its sequences would.
const LATE_GROWTH: f64 = 0.7;
/// No more layers are filled. Each takes a pass over all entries.
const MAX_LAYERS: usize = 100;

/// The cost of a search, for each canonical sequence of its whole length.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    /// The nanoseconds spent with the database.
    pub(crate) work: f64,
    /// The part of the sequences that it does not rule out, and that are left to the sweeps.
    pub(crate) surviving: f64,
}

/// The part of all states at each distance, from 0.
pub(super) struct Layers(pub(super) Vec<f64>);

impl Layers {
    /// From nothing but the number of turns that leave the goal.
    pub(super) fn guessed(pieces: &Pieces, outline: Outline) -> Self {
        let first = (pieces.turns().len() - outline.idle_turns.count_ones() as usize) as f64;
        Self::continued(&[1.0, first], pieces.growth.powf(GROWTH_EXPONENT), outline.states(), pieces)
    }

    /// From a count of the first few.
    pub(super) fn counted(pieces: &Pieces, design: &Design) -> Self {
        let counts = first_counts(pieces, design);
        let [.., before, last] = counts[..] else { return Self(vec![1.0]) };
        Self::continued(&counts, last / before, design.outline().states(), pieces)
    }

    fn continued(counts: &[f64], growth: f64, states: f64, pieces: &Pieces) -> Self {
        let mut layers = Self(vec![1.0 / states]);
        while !layers.are_enough(pieces) {
            let expected = layers.beyond() * -(-growth * layers.0[layers.0.len() - 1]).exp_m1();
            layers.0.push(counts.get(layers.0.len()).map_or(expected, |count| count / states));
        }
        layers
    }

    fn beyond(&self) -> f64 {
        (1.0 - self.0.iter().sum::<f64>()).max(0.0)
    }

    /// Whether the filling ends here.
    pub(super) fn are_enough(&self, pieces: &Pieces) -> bool {
        let [.., before, last] = self.0[..] else { return false };
        let beyond_next = self.beyond() * (-LATE_GROWTH * pieces.growth * last).exp();
        // Laws may put half the states out of reach, and then only the peak shows that the end is near.
        last < before || last == 0.0 || beyond_next < LEAST_PART_BEYOND || self.0.len() == MAX_LAYERS
    }

    /// With fewer turns left than this, nothing more is ruled out.
    pub(super) fn least_left(&self) -> usize {
        self.0.len().saturating_sub(LEVELS - 1).max(1)
    }

    /// The part of all states within a distance.
    fn within(&self, distance: usize) -> f64 {
        self.0.get(..=distance).map_or(1.0, |layers| layers.iter().sum::<f64>().min(1.0))
    }

    /// Follows one state with as many turns left as the greatest bound, down to where the database can say no more.
    pub(super) fn rate(&self, pieces: &Pieces, outline: Outline) -> Rate {
        let greatest = self.0.len();
        let least = self.least_left();
        let views_a_side = outline.views_a_side(pieces) as f64;
        let views = views_a_side * if pieces.is_invertible { 2.0 } else { 1.0 };
        // In how many views of one side a turn is idle, on average.
        let idle = views_a_side * f64::from(outline.idle_turns.count_ones()) / pieces.turns().len() as f64;
        let mut work = 0.0;
        let mut states = 1.0;
        for left in (least..=greatest).rev() {
            let near = self.within(left);
            work += states * (STATE_WORK + PROBE_WORK * views.min(1.0 / (1.0 - near)));
            let unpruned = pieces.growth.powi((greatest - left) as i32);
            states = states.min(unpruned * near.powf(1.0 + (views - 1.0) * INDEPENDENCE));
            if left > least {
                // The part of the turns that no tight bound bars.
                let is_loose = self.within(left - 1) / near;
                let free = 1.0 - idle.min(1.0) * (1.0 - is_loose.powf(idle.max(1.0)));
                states *= pieces.growth * if pieces.is_invertible { free } else { 1.0 };
            }
        }
        let sequences = |left: usize| pieces.growth.powi(left as i32);
        Rate {
            work: (work + states * SURVIVOR_WORK) / sequences(greatest),
            surviving: states / sequences(greatest - least),
        }
    }
}

/// How many states lie at each of the first distances.
fn first_counts(pieces: &Pieces, design: &Design) -> Vec<f64> {
    // The three patterns stand end to end.
    let mut goal: Vec<u8> = Vec::new();
    let mut turns = vec![Perm::new(); pieces.turns().len()];
    for labelling in design.labellings() {
        for (joint, turn) in turns.iter_mut().zip(pieces.turns()) {
            joint.extend(labelling.orbit.local(turn).iter().map(|point| point + goal.len() as u16));
        }
        goal.extend(labelling.goal.iter().map(|&label| label as u8));
    }
    let mut seen = HashSet::new();
    let mut child = vec![0; goal.len().next_multiple_of(8)];
    child[..goal.len()].copy_from_slice(&goal);
    seen.insert(hash(&child));
    let mut layer = child.clone();
    let mut counts = vec![1.0];
    while !layer.is_empty()
        && layer.len() / child.len() * turns.len() <= COUNTED_STEPS
        && counts.len() < MAX_LAYERS
    {
        let mut next = Vec::new();
        for state in layer.chunks(child.len()) {
            for turn in &turns {
                for (label, &source) in child.iter_mut().zip(turn) {
                    *label = state[usize::from(source)];
                }
                if seen.insert(hash(&child)) {
                    next.extend_from_slice(&child);
                }
            }
        }
        counts.push((next.len() / child.len()) as f64);
        layer = next;
    }
    counts
}
