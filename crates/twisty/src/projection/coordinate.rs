//! Numbers the states of a projection by walking its moves, so there are no holes whatever laws the puzzle has.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasherDefault, Hasher};

use super::frame::{MAX_POINTS, Move};

/// The most states that a coordinate can number.
pub(crate) const MAX_VALUES: usize = 1 << 16;

/// Some points that the moves keep among themselves, with only classes of colours told apart.
#[derive(Clone)]
pub(crate) struct Projection {
    /// In rising order.
    pub(crate) points: Vec<usize>,
    /// Those points whose classes decide the classes of all.
    keys: Vec<usize>,
    /// The class of each colour. Those that the goal lacks at these points have class 0.
    classes: [u8; MAX_POINTS],
    class_count: u64,
}

impl Projection {
    /// Colours are of one class if their points in `goal` have the same `label`. `None` if the classes are too many.
    pub(crate) fn new(
        goal: &[u16],
        points: Vec<usize>,
        keys: Vec<usize>,
        label: impl Fn(usize) -> usize,
    ) -> Option<Self> {
        let mut labels: Vec<usize> = points.iter().map(|&point| label(point)).collect();
        labels.sort_unstable();
        labels.dedup();
        let mut classes = [0; MAX_POINTS];
        for &point in &points {
            let class = 1 + labels.partition_point(|&other| other < label(point));
            classes[usize::from(goal[point])] = class.try_into().ok()?;
        }
        Some(Self { points, keys, classes, class_count: 1 + labels.len() as u64 })
    }

    pub(crate) fn class(&self, colour: u16) -> u16 {
        self.classes[usize::from(colour)].into()
    }
}

/// The states of some projections taken together. The goal has the value 0.
pub(super) struct Coordinate {
    pub(super) projections: Vec<Projection>,
    values: HashMap<u64, u16, BuildHasherDefault<KeyHasher>>,
    moves: usize,
    /// For each value, the value after each move.
    pub(super) successors: Vec<u16>,
}

impl Coordinate {
    /// `None` if there are more than [`MAX_VALUES`] states, or their keys do not fit in 64 bits.
    pub(super) fn new(projections: Vec<Projection>, moves: &[Move], goal: &[u16]) -> Option<Self> {
        projections.iter().try_fold(1u64, |keys, projection| {
            keys.checked_mul(projection.class_count.checked_pow(projection.keys.len() as u32)?)
        })?;
        let mut values = HashMap::default();
        let mut successors = Vec::new();
        // A whole colouring for each value.
        let mut examples: Vec<u8> = goal.iter().map(|&colour| colour as u8).collect();
        values.insert(key(&projections, |point| examples[point]), 0);
        let mut parent = [0; MAX_POINTS];
        let mut next = 0;
        while next < values.len() {
            parent[..goal.len()].copy_from_slice(&examples[next * goal.len()..][..goal.len()]);
            next += 1;
            for Move { perm, .. } in moves {
                let colour = |point: usize| parent[usize::from(perm[point] as u8)];
                let fresh = values.len();
                successors.push(match values.entry(key(&projections, colour)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(place) => {
                        examples.extend((0..goal.len()).map(colour));
                        *place.insert(u16::try_from(fresh).ok()?)
                    }
                });
            }
        }
        Some(Self { projections, values, moves: moves.len(), successors })
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    /// `None` if no moves bring `colouring` to the goal of these projections.
    #[inline]
    pub(super) fn value(&self, colouring: &[u8]) -> Option<u16> {
        self.values.get(&key(&self.projections, |point| colouring[point])).copied()
    }

    /// The value after each move.
    #[inline]
    pub(super) fn after(&self, value: u16) -> &[u16] {
        &self.successors[usize::from(value) * self.moves..][..self.moves]
    }
}

/// The classes at the key points, as the digits of a number.
#[inline]
fn key(projections: &[Projection], colour: impl Fn(usize) -> u8) -> u64 {
    let mut key = 0;
    for Projection { keys, classes, class_count, .. } in projections {
        for &point in keys {
            key = key * class_count + u64::from(classes[usize::from(colour(point))]);
        }
    }
    key
}

/// The standard hasher would take most of the time of a walk.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.0 = crate::tables::hash(&(self.0 ^ key).to_le_bytes());
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
