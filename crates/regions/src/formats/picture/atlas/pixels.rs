//! The picture of polygons as PNG.

use deosil_base::Result;
use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, Pixmap, Stroke, Transform};

use super::{Atlas, BORDER, CELL_BORDER, INK, Role};
use crate::formats::picture::pixels::encoded;
use crate::model::Meter;

/// It has so many pixels for each of the SVG's, each way, which keeps small labels sharp.
const ZOOM: f32 = 2.0;
/// In the picture, and at worst in the file.
const BYTES_A_PIXEL: usize = 6;

pub(super) fn paint(colour: u32) -> Paint<'static> {
    let [_, red, green, blue] = colour.to_be_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

struct Canvas(Pixmap);

impl Canvas {
    fn fill(&mut self, path: &Path, colour: u32) {
        self.0.fill_path(path, &paint(colour), FillRule::Winding, Transform::from_scale(ZOOM, ZOOM), None);
    }

    fn stroke(&mut self, path: &Path, colour: u32, width: f32) {
        let stroke = Stroke { width, line_join: LineJoin::Bevel, ..Stroke::default() };
        self.0.stroke_path(path, &paint(colour), &stroke, Transform::from_scale(ZOOM, ZOOM), None);
    }
}

impl Atlas<'_> {
    pub(in crate::formats) fn png(&self, meter: &mut Meter) -> Result<Vec<u8>> {
        let [width, height] = self.size.map(|side| (side * ZOOM) as u32);
        meter.step((width * height) as usize * BYTES_A_PIXEL)?;
        let mut canvas = Canvas(Pixmap::new(width, height).expect("a picture has a margin"));
        canvas.0.fill(Color::WHITE);
        for layer in &self.layers {
            for area in &layer.areas {
                meter.step(0)?;
                canvas.stroke(&area.path, INK, BORDER);
            }
            for area in &layer.areas {
                meter.step(0)?;
                canvas.fill(&area.path, layer.fill);
                canvas.stroke(&area.path, layer.line, CELL_BORDER);
            }
        }
        for text in &self.texts {
            let [x, y] = text.at;
            let left =
                if text.role == Role::Legend { x } else { x - self.font.width(&text.words, text.size) / 2.0 };
            let Some(letters) = self.font.outline(&text.words, text.size, [left, y]) else { continue };
            if let Some(halo) = text.halo() {
                canvas.stroke(&letters, 0xffffff, halo);
            }
            canvas.fill(&letters, 0x000000);
        }
        encoded(width as usize, canvas.0.data())
    }
}
