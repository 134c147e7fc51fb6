//! The letters of a picture. They are DejaVu Sans, which is wider than most, so a label also fits in a viewer's own font.

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

pub(super) struct Font(Face<'static>);

impl Font {
    pub(super) fn new() -> Self {
        Self(Face::parse(dejavu::sans::regular(), 0).expect("the font is part of the program"))
    }

    /// Each letter's glyph, and its width in the font's units.
    fn glyphs(&self, words: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let glyphs = words.chars().map(|letter| self.0.glyph_index(letter).unwrap_or_default());
        glyphs.map(|glyph| (glyph, self.0.glyph_hor_advance(glyph).unwrap_or(0).into()))
    }

    fn scale(&self, size: f32) -> f32 {
        size / f32::from(self.0.units_per_em())
    }

    pub(super) fn width(&self, words: &str, size: f32) -> f32 {
        self.glyphs(words).map(|(_, width)| width).sum::<f32>() * self.scale(size)
    }

    /// The shapes of `words`, whose baseline begins at this point.
    pub(super) fn outline(&self, words: &str, size: f32, [x, y]: [f32; 2]) -> Option<Path> {
        let mut pen = Pen { path: PathBuilder::new(), left: 0.0 };
        for (glyph, width) in self.glyphs(words) {
            self.0.outline_glyph(glyph, &mut pen);
            pen.left += width;
        }
        pen.path.finish()?.transform(Transform::from_row(self.scale(size), 0.0, 0.0, -self.scale(size), x, y))
    }
}

struct Pen {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
