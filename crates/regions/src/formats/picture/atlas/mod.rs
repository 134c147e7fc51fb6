//! A division of polygons as a picture, with labels and a legend. It is laid out once, for both SVG and PNG.
//!
//! Each part is drawn in turn: a thick line around all its cells, and then the cells on top. Only the outer half of the
//! line around the whole part stays visible, so borders need not be traced.

mod font;
mod pixels;
mod room;
mod svg;

use deosil_base::Result;
use deosil_base::wording::{counted, grouped, printable};
use font::Font;
use room::Raster;
use tiny_skia::{Path, PathBuilder, Rect};

use super::{SIDE, prepare};
use crate::formats::export::PartNames;
use crate::model::{Map, Meter, Shapes, extent};

/// All lengths are in pixels.
const MARGIN: f32 = 16.0;
const BORDER: f32 = 2.6;
const CELL_BORDER: f32 = 0.6;
/// A corner so near the last one is left out, unless its ring has only a few.
const FINEST: f32 = 0.3;
const FEW_CORNERS: usize = 8;
/// With a smaller average area, cells get no outlines, which would hide their colour.
const LEAST_OUTLINED_AREA: f32 = 30.0;
/// A part's label and a cell's take the largest of these sizes that fits. A part's is at least the last of its own if
/// the legend lists it.
const PART_SIZES: [f32; 5] = [36.0, 26.0, 18.0, 13.0, 10.0];
const CELL_SIZES: [f32; 3] = [18.0, 12.0, 8.0];
const LEGEND_SIZE: f32 = 13.0;
const LEGEND_ROW: f32 = 21.0;
const SWATCH: f32 = 13.0;
const MOST_LEGEND_ROWS: usize = 36;
const LONGEST_NAME: usize = 30;
const INK: u32 = 0x222222;
/// A corner in its path, and a path.
const BYTES_A_CORNER: usize = 18;
const BYTES_A_CELL: usize = 200;

struct Area {
    path: Path,
    /// The cell, unless it is a swatch of the legend.
    cell: Option<usize>,
}

struct Layer {
    fill: u32,
    line: u32,
    areas: Vec<Area>,
}

struct Text {
    words: String,
    /// Of its baseline: the middle if it is on the map, and the left end in the legend.
    at: [f32; 2],
    size: f32,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Part,
    Cell,
    Legend,
}

pub(in crate::formats) struct Atlas<'a> {
    map: &'a Map,
    names: &'a PartNames<'a>,
    font: Font,
    size: [f32; 2],
    /// One for each part.
    layers: Vec<Layer>,
    texts: Vec<Text>,
}

fn shortened(name: &str) -> String {
    let kept: String = name.chars().take(LONGEST_NAME).collect();
    printable(&kept) + if kept.len() < name.len() { "…" } else { "" }
}

/// Such as " County", which is not worth its room if every name ends in it.
fn common_last_word(names: &[String]) -> &str {
    let ending = names.first().and_then(|first| Some(&first[first.rfind(' ')?..]));
    ending.filter(|ending| names.len() > 1 && names.iter().all(|name| name.ends_with(ending))).unwrap_or("")
}

fn darker(colour: u32) -> u32 {
    u32::from_be_bytes(colour.to_be_bytes().map(|channel| channel - channel / 4))
}

impl<'a> Atlas<'a> {
    pub(in crate::formats) fn new(
        map: &'a Map,
        shapes: &Shapes,
        assignment: &[usize],
        parts: usize,
        names: &'a PartNames<'a>,
        meter: &mut Meter,
    ) -> Result<Self> {
        prepare(map, assignment, meter)?;
        meter.step(shapes.points().len() * BYTES_A_CORNER + map.cells() * BYTES_A_CELL)?;
        let flat = shapes.flattening();
        let [[west, south], [east, north]] = extent(shapes.points().iter().copied().map(&flat));
        let scale = SIDE / (east - west).max(north - south).max(1e-200);
        let size = [east - west, north - south].map(|side| ((side * scale) as f32 + 2.0 * MARGIN).ceil());
        let place = |point| {
            let [x, y] = flat(point);
            [x - west, north - y].map(|offset| (offset * scale) as f32 + MARGIN)
        };
        let is_outlined = size[0] * size[1] > LEAST_OUTLINED_AREA * map.cells() as f32;
        let layer =
            |fill| Layer { fill, line: if is_outlined { darker(fill) } else { fill }, areas: Vec::new() };
        let mut layers: Vec<Layer> = map.colours(assignment, parts).into_iter().map(layer).collect();
        for (cell, &part) in assignment.iter().enumerate() {
            meter.step(0)?;
            let mut path = PathBuilder::new();
            for ring in shapes.rings(cell) {
                add_ring(&mut path, ring.points.iter().copied().map(place));
            }
            layers[part].areas.extend(path.finish().map(|path| Area { path, cell: Some(cell) }));
        }
        let mut atlas = Self { map, names, font: Font::new(), size, layers, texts: Vec::new() };
        atlas.label(assignment, meter)?;
        if parts > 1 {
            atlas.add_legend(assignment);
        }
        Ok(atlas)
    }

    /// Names each part where it has most room, and each cell whose name fits in it.
    fn label(&mut self, assignment: &[usize], meter: &mut Meter) -> Result<()> {
        let raster = Raster::new(self.size, self.layers.iter().flat_map(|layer| &layer.areas), meter)?;
        let mut taken: Vec<Rect> = Vec::new();
        let is_listed = self.layers.len() <= MOST_LEGEND_ROWS;
        // An undivided map has no parts to tell apart.
        let is_divided = self.layers.len() > 1;
        let middles = raster.middles(self.layers.len(), |cell| assignment[cell]);
        for (part, middle) in middles.into_iter().filter(|_| is_divided) {
            let words = shortened(&self.names.get(part));
            let fits = |frame: Rect| raster.holds(frame, |cell| assignment[cell] == part);
            let smallest = PART_SIZES.last().copied().filter(|_| is_listed);
            let size =
                PART_SIZES.into_iter().find(|&size| self.frame(&words, middle, size).is_some_and(fits));
            if let Some(size) = size.or(smallest) {
                taken.extend(self.frame(&words, middle, size));
                self.texts.push(Text::centred(words, middle, size, Role::Part));
            }
        }
        let has_names = !self.map.captions.is_empty() || self.map.heading != "node";
        if !has_names {
            return Ok(());
        }
        let ending = common_last_word(&self.map.captions);
        for (cell, [x, y]) in raster.middles(self.map.cells(), |cell| cell) {
            meter.step(0)?;
            let words = match self.map.captions.get(cell) {
                Some(caption) => shortened(&caption[..caption.len() - ending.len()]),
                None => shortened(&self.map.name(cell)),
            };
            let fits = |frame: Rect| {
                raster.holds(frame, |own| own == cell)
                    && taken.iter().all(|other| other.intersect(&frame).is_none())
            };
            // A part's label may stand in its middle.
            let places = [0.0, 0.45, -0.45, 0.8, -0.8].map(|lines| [x, y + lines * PART_SIZES[0]]);
            let mut choices = CELL_SIZES.into_iter().flat_map(|size| places.map(|middle| (middle, size)));
            if let Some((middle, size)) =
                choices.find(|&(middle, size)| self.frame(&words, middle, size).is_some_and(fits))
            {
                self.texts.push(Text::centred(words, middle, size, Role::Cell));
            }
        }
        Ok(())
    }

    /// What `words` cover, with some space on either side.
    fn frame(&self, words: &str, [x, y]: [f32; 2], size: f32) -> Option<Rect> {
        let width = self.font.width(words, size) + size / 2.0;
        Rect::from_xywh(x - width / 2.0, y - size / 2.0, width, size)
    }

    /// A row for each part, to the right of the map.
    fn add_legend(&mut self, assignment: &[usize]) {
        let (map, parts) = (self.map, self.layers.len());
        let left = self.size[0] + MARGIN / 2.0;
        let mut rows = Vec::new();
        for part in 0..parts.min(MOST_LEGEND_ROWS) {
            let cells = || map.graph.all().filter(|&cell| assignment[cell as usize] == part);
            let mut row =
                format!("{}: {}", shortened(&self.names.get(part)), counted(cells().count(), "cell"));
            for (scale, name) in map.weight_names().iter().enumerate() {
                let weight = map.amount(scale, cells().map(|cell| map.graph.weight_on(scale, cell)).sum());
                row += &format!(", {} {}", shortened(name), weight.grouped());
            }
            let swatch = Rect::from_xywh(left, MARGIN + part as f32 * LEGEND_ROW, SWATCH, SWATCH);
            self.layers[part]
                .areas
                .extend(swatch.map(|swatch| Area { path: PathBuilder::from_rect(swatch), cell: None }));
            rows.push(row);
        }
        if parts > MOST_LEGEND_ROWS {
            rows.push(format!("and {} more", grouped(parts - MOST_LEGEND_ROWS)));
        }
        for (row, words) in rows.into_iter().enumerate() {
            let at = [left + SWATCH + MARGIN / 2.0, MARGIN + row as f32 * LEGEND_ROW + SWATCH - 2.0];
            let end = [at[0] + self.font.width(&words, LEGEND_SIZE), at[1]];
            self.size = [0, 1].map(|axis| self.size[axis].max((end[axis] + MARGIN).ceil()));
            self.texts.push(Text { words, at, size: LEGEND_SIZE, role: Role::Legend });
        }
    }
}

impl Text {
    fn centred(words: String, [x, y]: [f32; 2], size: f32, role: Role) -> Self {
        // Capitals and digits reach 0.72 of the size above the baseline.
        Self { words, at: [x, y + 0.36 * size], size, role }
    }

    /// The width of the white line around its letters.
    fn halo(&self) -> Option<f32> {
        (self.role == Role::Part).then_some(self.size / 4.0)
    }
}

fn add_ring(path: &mut PathBuilder, mut corners: impl ExactSizeIterator<Item = [f32; 2]>) {
    let finest = if corners.len() > FEW_CORNERS { FINEST } else { 0.0 };
    let Some(mut last) = corners.next() else { return };
    path.move_to(last[0], last[1]);
    for [x, y] in corners {
        if (x - last[0]).abs().max((y - last[1]).abs()) >= finest {
            path.line_to(x, y);
            last = [x, y];
        }
    }
    path.close();
}
