//! The land to divide.

use deosil_base::{Error, Result};

const MAX_AREA: usize = 1 << 26;
const SEA: u32 = u32::MAX;

/// Cells of land that touch through their sides. They are numbered row by row, from 0.
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// For each square of the grid, its cell or [`SEA`].
    squares: Vec<u32>,
    /// For each cell, its square.
    places: Vec<u32>,
}

impl Map {
    /// A grid on which `is_land(x, y)` says which squares are cells.
    pub fn grid(width: usize, height: usize, is_land: impl Fn(usize, usize) -> bool) -> Result<Self> {
        let area = width.checked_mul(height).filter(|&area| area <= MAX_AREA).ok_or_else(|| {
            Error::new(format!("a map of {width}x{height} is beyond the limit of {MAX_AREA} squares"))
        })?;
        let places: Vec<u32> =
            (0..area).filter(|at| is_land(at % width, at / width)).map(|at| at as u32).collect();
        let mut squares = vec![SEA; area];
        for (cell, &place) in places.iter().enumerate() {
            squares[place as usize] = cell as u32;
        }
        Ok(Self { width, height, squares, places })
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.places.len()
    }

    /// The cell in column `x` of row `y`, unless that is sea or off the map.
    pub fn cell_at(&self, x: usize, y: usize) -> Option<usize> {
        let cell = (x < self.width && y < self.height).then(|| self.squares[y * self.width + x])?;
        (cell != SEA).then_some(cell as usize)
    }

    pub(crate) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let place = self.places[cell] as usize;
        let (x, y) = (place % self.width, place / self.width);
        [(x, y.wrapping_sub(1)), (x.wrapping_sub(1), y), (x + 1, y), (x, y + 1)]
            .into_iter()
            .filter_map(|(x, y)| self.cell_at(x, y))
    }
}
