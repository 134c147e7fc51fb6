//! Where a state lies in a table.
//!
//! One or two coordinates choose the *row*, and another the *column*. Of the rows that symmetries connect only one is
//! stored. A state in any other is looked up through the symmetry, which changes its column too.

use std::collections::VecDeque;

use deosil_base::Stop;

use super::frame::{COORDINATES, Frame, GOAL, Values};
use super::symmetry::Symmetry;
use crate::tables::Huge;

/// The low bits of an entry of [`Index::rows`] are the number of a symmetry, and the rest that of a stored row.
const SYMMETRY_BITS: u32 = 8;
/// More rows would not leave room for the symmetry.
const MAX_ROWS: usize = (1 << (u32::BITS - SYMMETRY_BITS)) - 1;

/// Which coordinates a table combines, and how. It tells a table's size before anything is built.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(super) row_coordinates: Vec<usize>,
    pub(super) column_coordinate: usize,
    /// Those of the frame's symmetries that keep both the rows and the columns, by number.
    pub(super) symmetries: Vec<usize>,
    rows: usize,
    columns: usize,
}

impl Shape {
    /// The smallest way to combine these coordinates, unless each has too many rows.
    pub(crate) fn new(frame: &Frame, coordinates: &[usize]) -> Option<Self> {
        let sizes = frame.sizes();
        let with_column = |&column: &usize| {
            let others: Vec<usize> = coordinates.iter().copied().filter(|&other| other != column).collect();
            let is_kept =
                |symmetry: &Symmetry| frame.is_kept(&[column], symmetry) && frame.is_kept(&others, symmetry);
            let rows = others.iter().try_fold(1usize, |rows, &other| rows.checked_mul(sizes[other]))?;
            let numbers = 0..frame.symmetries.len().min(1 << SYMMETRY_BITS);
            (rows <= MAX_ROWS).then(|| Self {
                symmetries: numbers.filter(|&number| is_kept(&frame.symmetries[number])).collect(),
                row_coordinates: others.clone(),
                column_coordinate: column,
                rows,
                columns: sizes[column],
            })
        };
        coordinates.iter().filter_map(with_column).min_by_key(Self::bytes)
    }

    /// About how many bytes the table takes. It is more if many rows are their own images.
    pub(crate) fn bytes(&self) -> usize {
        let entries = self.rows.div_ceil(self.symmetries.len()).saturating_mul(self.columns);
        entries.saturating_add(4 * self.rows + 2 * self.columns * self.symmetries.len())
    }

    #[cfg(test)]
    pub(crate) fn without_symmetries(&self) -> Self {
        Self { symmetries: vec![0], ..self.clone() }
    }

    pub(crate) fn has(&self, coordinate: usize) -> bool {
        self.column_coordinate == coordinate || self.row_coordinates.contains(&coordinate)
    }

    /// Whether it has every coordinate of `other`, whose distances are then never the greater.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        (0..COORDINATES).all(|coordinate| self.has(coordinate) || !other.has(coordinate))
    }
}

pub(super) struct Index {
    /// The coordinates of the row, and what each is multiplied by. An unused one has the factor 0.
    row_terms: [(usize, usize); 2],
    pub(super) column_coordinate: usize,
    /// For each row, a stored one and the symmetry that makes it from that. Stored row 0 stands for all that no moves
    /// reach.
    rows: Huge<u32>,
    /// For each symmetry and column, the column in the stored row.
    columns: Vec<u16>,
    pub(super) width: usize,
    /// The width, in whole words.
    pub(super) stride: usize,
    /// A state in each stored row.
    pub(super) examples: Vec<Values>,
}

impl Index {
    pub(super) fn new(frame: &Frame, shape: &Shape) -> Result<Self, Stop> {
        let row_terms = match shape.row_coordinates[..] {
            [] => [(0, 0); 2],
            [only] => [(only, 1), (0, 0)],
            [major, minor, ..] => [(major, frame.sizes()[minor]), (minor, 1)],
        };
        let symmetries: Vec<&Symmetry> = shape.symmetries.iter().map(|&at| &frame.symmetries[at]).collect();
        let columns =
            symmetries.iter().flat_map(|symmetry| preimages(frame, shape.column_coordinate, symmetry));
        let mut index = Self {
            row_terms,
            column_coordinate: shape.column_coordinate,
            rows: Huge::zeroed(shape.rows)?,
            columns: columns.collect(),
            width: shape.columns,
            stride: shape.columns.next_multiple_of(8),
            examples: vec![GOAL],
        };
        index.walk_rows(frame, &symmetries);
        Ok(index)
    }

    /// Finds the rows to store. The image of a state after a move is its image after the move's image.
    fn walk_rows(&mut self, frame: &Frame, symmetries: &[&Symmetry]) {
        let mut waiting = VecDeque::from([vec![GOAL; symmetries.len()]]);
        self.store_row(&waiting[0]);
        while let Some(images) = waiting.pop_front() {
            let children = frame.children(images[0]);
            for number in 0..frame.moves.len() {
                if self.rows[self.row(&children.get(number))] == 0 {
                    let moved = |(&image, symmetry): (&Values, &&Symmetry)| {
                        frame.children(image).get(symmetry.moves[number].into())
                    };
                    let images: Vec<Values> = images.iter().zip(symmetries).map(moved).collect();
                    self.store_row(&images);
                    waiting.push_back(images);
                }
            }
        }
    }

    /// Adds the row of the first of `images`, which has one for each symmetry.
    fn store_row(&mut self, images: &[Values]) {
        let stored = self.examples.len() as u32;
        self.examples.push(images[0]);
        for (symmetry, &image) in images.iter().enumerate() {
            let row = self.row(&image);
            if self.rows[row] == 0 {
                self.rows[row] = stored << SYMMETRY_BITS | symmetry as u32;
            }
        }
    }

    pub(super) fn entries(&self) -> usize {
        self.examples.len() * self.stride
    }

    /// The bytes that it takes itself.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.columns[..]) + size_of_val(&self.examples[..])
    }

    #[inline]
    pub(super) fn row(&self, values: &Values) -> usize {
        let [(major, major_factor), (minor, minor_factor)] = self.row_terms;
        usize::from(values[major]) * major_factor + usize::from(values[minor]) * minor_factor
    }

    /// The stored row that stands for `row`, and the symmetry between them.
    #[inline]
    pub(super) fn stored(&self, row: usize) -> (usize, usize) {
        let entry = self.rows[row] as usize;
        (entry >> SYMMETRY_BITS, entry % (1 << SYMMETRY_BITS))
    }

    /// For each symmetry, the column in a stored row that stands for each column.
    pub(super) fn column_maps(&self) -> impl Iterator<Item = &[u16]> {
        self.columns.chunks(self.width)
    }

    #[inline]
    pub(super) fn place(&self, values: &Values) -> usize {
        let (stored, symmetry) = self.stored(self.row(values));
        let column = values[self.column_coordinate];
        stored * self.stride + usize::from(self.columns[symmetry * self.width + usize::from(column)])
    }
}

/// For each value of a coordinate, the value that `symmetry` turns into it.
fn preimages(frame: &Frame, coordinate: usize, symmetry: &Symmetry) -> Vec<u16> {
    let coordinate = &frame.coordinates[coordinate];
    let mut preimages = vec![0; coordinate.len()];
    // Values are numbered as a walk from the goal meets them, so each is known by the time that it is read.
    for image in 0..coordinate.len() {
        let after_image = coordinate.after(image as u16);
        for (&child, &number) in coordinate.after(preimages[image]).iter().zip(&symmetry.moves) {
            preimages[usize::from(after_image[usize::from(number)])] = child;
        }
    }
    preimages
}
