//! Numbers the states of a projection by walking its moves, so there are no holes whatever laws the puzzle has.

use super::frame::{MAX_POINTS, Move};
use crate::tables::hash;

/// The most states that a coordinate can number.
pub(crate) const MAX_VALUES: usize = u16::MAX as usize;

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
    values: Numbering,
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
        let mut values = Numbering::new();
        let mut successors = Vec::new();
        // A whole colouring for each value.
        let mut examples: Vec<u8> = goal.iter().map(|&colour| colour as u8).collect();
        values.number(key(&projections, |point| examples[point]))?;
        let mut parent = [0; MAX_POINTS];
        let mut next = 0;
        while next < values.keys.len() {
            parent[..goal.len()].copy_from_slice(&examples[next * goal.len()..][..goal.len()]);
            next += 1;
            for Move { perm, .. } in moves {
                let colour = |point: usize| parent[usize::from(perm[point] as u8)];
                let fresh = values.keys.len();
                let value = values.number(key(&projections, colour))?;
                if usize::from(value) == fresh {
                    examples.extend((0..goal.len()).map(colour));
                }
                successors.push(value);
            }
        }
        Some(Self { projections, values, moves: moves.len(), successors })
    }

    pub(super) fn len(&self) -> usize {
        self.values.keys.len()
    }

    /// `None` if no moves bring `colouring` to the goal of these projections.
    #[inline]
    pub(super) fn value(&self, colouring: &[u8]) -> Option<u16> {
        self.values.find(key(&self.projections, |point| colouring[point])).ok()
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

/// Keys, numbered in the order in which they came. It is a fraction of the size of a standard map, and so stays in the
/// processor's cache.
struct Numbering {
    keys: Vec<u64>,
    /// A power of two of them, at most a third full. Each is a number, or [`Numbering::EMPTY`].
    slots: Vec<u16>,
}

impl Numbering {
    const EMPTY: u16 = u16::MAX;

    fn new() -> Self {
        Self { keys: Vec::new(), slots: vec![Self::EMPTY; 4] }
    }

    /// The number of `key`, or else the slot where it belongs.
    #[inline]
    fn find(&self, key: u64) -> Result<u16, usize> {
        let mut slot = hash(&key.to_le_bytes()) as usize;
        loop {
            slot &= self.slots.len() - 1;
            match self.slots[slot] {
                Self::EMPTY => return Err(slot),
                number if self.keys[usize::from(number)] == key => return Ok(number),
                _ => slot += 1,
            }
        }
    }

    /// The number of `key`, which is added if it is new. `None` if there are too many.
    #[inline]
    fn number(&mut self, key: u64) -> Option<u16> {
        let slot = match self.find(key) {
            Ok(number) => return Some(number),
            Err(_) if self.keys.len() == MAX_VALUES => return None,
            Err(slot) => slot,
        };
        let number = self.keys.len() as u16;
        self.slots[slot] = number;
        self.keys.push(key);
        if 3 * self.keys.len() > self.slots.len() {
            self.grow();
        }
        Some(number)
    }

    fn grow(&mut self) {
        self.slots = vec![Self::EMPTY; 2 * self.slots.len()];
        for (number, &key) in self.keys.iter().enumerate() {
            if let Err(slot) = self.find(key) {
                self.slots[slot] = number as u16;
            }
        }
    }
}
