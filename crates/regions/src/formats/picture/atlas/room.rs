//! Where there is room for a label: the pixel of a part or a cell that lies furthest from its border.

use deosil_base::Result;
use tiny_skia::{FillRule, Pixmap, Rect, Transform};

use super::Area;
use super::pixels::paint;
use crate::model::{Meter, NONE};

/// A pixel's colour, cell, group and depth.
const BYTES_A_PIXEL: usize = 16;
/// The distance to the next pixel in a row, and to the next on a diagonal.
const STEP: u32 = 5;
const DIAGONAL_STEP: u32 = 7;
/// A pixel nearer the centre is worth this much of one further from the border. It decides along a ridge.
const PULL_OF_CENTRE: f32 = 0.15;

/// The cell at each pixel of the map, or [`NONE`]. The margin has none.
pub(super) struct Raster {
    width: usize,
    cells: Vec<u32>,
}

impl Raster {
    pub(super) fn new<'a>(
        size: [f32; 2],
        areas: impl Iterator<Item = &'a Area>,
        meter: &mut Meter,
    ) -> Result<Self> {
        let [width, height] = size.map(|side| side as u32);
        meter.step((width * height) as usize * BYTES_A_PIXEL)?;
        let mut pixmap = Pixmap::new(width, height).expect("a picture has a margin");
        for Area { path, cell } in areas {
            meter.step(0)?;
            // The colour is the cell's number.
            let mut paint = paint(cell.unwrap_or(0) as u32);
            paint.anti_alias = false;
            pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
        }
        let cell = |pixel: &[u8]| {
            if pixel[3] == 0 { NONE } else { u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]) }
        };
        Ok(Self { width: width as usize, cells: pixmap.data().chunks_exact(4).map(cell).collect() })
    }

    fn place(&self, pixel: usize) -> [f32; 2] {
        [pixel % self.width, pixel / self.width].map(|at| at as f32 + 0.5)
    }

    /// Whether the corners of `frame`, and the middles of its sides, lie in cells that are `allowed`.
    pub(super) fn holds(&self, frame: Rect, allowed: impl Fn(usize) -> bool) -> bool {
        let spread = |from: f32, to: f32| [from, from.midpoint(to), to].map(|at| at as usize);
        let is_allowed = |x: usize, y: usize| {
            let cell = self.cells.get(y * self.width + x.min(self.width - 1));
            cell.is_some_and(|&cell| cell != NONE && allowed(cell as usize))
        };
        let rows = spread(frame.top(), frame.bottom());
        spread(frame.left(), frame.right()).into_iter().all(|x| rows.into_iter().all(|y| is_allowed(x, y)))
    }

    /// Each of so many groups of cells that can be seen, and its place for a label.
    pub(super) fn middles(&self, count: usize, group: impl Fn(usize) -> usize) -> Vec<(usize, [f32; 2])> {
        let groups: Vec<u32> = self
            .cells
            .iter()
            .map(|&cell| if cell == NONE { NONE } else { group(cell as usize) as u32 })
            .collect();
        let land = || (0..groups.len()).filter(|&pixel| groups[pixel] != NONE);
        // The chamfer method: depths spread down and to the right, and then back.
        let mut depths = vec![u32::MAX - DIAGONAL_STEP; groups.len()];
        let width = self.width as isize;
        let mut spread = |pixel: usize, direction: isize| {
            for (offset, step) in
                [(1, STEP), (width - 1, DIAGONAL_STEP), (width, STEP), (width + 1, DIAGONAL_STEP)]
            {
                let other = pixel.wrapping_add_signed(direction * offset);
                let beyond = if groups.get(other) == Some(&groups[pixel]) { depths[other] } else { 0 };
                depths[pixel] = depths[pixel].min(beyond + step);
            }
        };
        land().for_each(|pixel| spread(pixel, -1));
        land().rev().for_each(|pixel| spread(pixel, 1));
        let mut sums = vec![[0.0f64; 3]; count];
        for pixel in land() {
            let ([x, y], sum) = (self.place(pixel), &mut sums[groups[pixel] as usize]);
            *sum = [sum[0] + f64::from(x), sum[1] + f64::from(y), sum[2] + 1.0];
        }
        let mut best = vec![(f32::MIN, None); count];
        for pixel in land() {
            let group = groups[pixel] as usize;
            let ([x, y], [sum_x, sum_y, pixels]) = (self.place(pixel), sums[group]);
            let off_centre = (x - (sum_x / pixels) as f32).hypot(y - (sum_y / pixels) as f32);
            let score = depths[pixel] as f32 / STEP as f32 - PULL_OF_CENTRE * off_centre;
            if score > best[group].0 {
                best[group] = (score, Some([x, y]));
            }
        }
        best.into_iter().enumerate().filter_map(|(group, (_, place))| Some((group, place?))).collect()
    }
}
