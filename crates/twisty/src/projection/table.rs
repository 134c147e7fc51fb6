//! The distance from the goal of each state of some coordinates, in a byte.

use deosil_base::{Budget, Stop};

use super::fill::{fill, scratch_bytes};
use super::frame::{Children, Frame, MoveSet, Values, members};
use super::index::{Index, Shape};
use crate::tables::Bytes;

pub(crate) struct Table {
    pub(crate) shape: Shape,
    pub(super) index: Index,
    pub(super) distances: Bytes,
}

impl Table {
    /// Fills a table on the budget's threads and within its memory. `report` is told the part that is done.
    pub(crate) fn build(
        frame: &Frame,
        shape: &Shape,
        budget: &Budget,
        report: impl Fn(f64),
    ) -> Result<Self, Stop> {
        let index = Index::new(frame, shape);
        let room = budget.memory().saturating_sub(scratch_bytes(frame, index.entries()));
        let mut table = Self::unfilled(shape, index, room)?;
        fill(frame, &table.index, &mut table.distances, budget, report)?;
        Ok(table)
    }

    pub(super) fn unfilled(shape: &Shape, index: Index, room: usize) -> Result<Self, Stop> {
        if index.entries() + index.bytes() > room {
            return Err(Stop::Memory);
        }
        Ok(Self { shape: shape.clone(), distances: Bytes::zeroed(index.entries())?, index })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.distances.len() + self.index.bytes()
    }

    /// The least cost of moves that bring its coordinates to the goal. It is 255 if that is more, or none do.
    #[inline]
    pub(crate) fn distance(&self, values: Values) -> usize {
        let place = self.index.place(self.index.row(values), values[self.index.column_coordinate]);
        self.distances[place].into()
    }

    /// Those of `moves` with which a way to the goal can begin, if it may cost `most`.
    ///
    /// It has no branch that depends on an entry, so the processor waits for all the misses of its cache at once.
    #[inline]
    pub(crate) fn within(&self, children: &Children<'_>, moves: MoveSet, most: usize) -> MoveSet {
        let [(major, major_factor), (minor, minor_factor)] = self.index.row_terms;
        let [majors, minors, columns] =
            [major, minor, self.index.column_coordinate].map(|coordinate| children.values[coordinate]);
        let distances = &self.distances[..];
        let mut kept = 0;
        for number in members(moves) {
            let row = usize::from(majors[number]) * major_factor + usize::from(minors[number]) * minor_factor;
            let distance = usize::from(distances[self.index.place(row, columns[number])]);
            kept |= MoveSet::from(distance + usize::from(children.costs[number]) <= most) << number;
        }
        kept
    }
}
