//! A figure as SVG. Several frames become an animation that needs no script.

use std::collections::HashMap;

use deosil_base::wording::markup;
use unicode_width::UnicodeWidthStr;

use super::figure::{Figure, Frame, Look, Shape};
use super::rings::Circle;

const SECONDS_A_MOVE: f64 = 0.9;
/// A piece on a ring is placed this often in a move, so that it follows the arc.
const PLACES_A_MOVE: usize = 8;
/// The frames' worth of time for which the first and the last stand still.
const PAUSE: usize = 2;
/// The fraction of a move's time in which the pieces slide. Then they rest.
const SLIDING: f64 = 0.75;
/// Room for the caption.
const LEAST_WIDTH: f64 = 4.0;
const CAPTION_HEIGHT: f64 = 0.9;
/// The picture is this wide, unless its marks would be too small to read or needlessly large.
const WANTED_PIXELS: f64 = 640.0;
const LEAST_PIXELS_A_MARK: f64 = 16.0;
const MOST_PIXELS_A_MARK: f64 = 56.0;

impl Figure {
    /// The figure as SVG. With moves, it is an animation that needs no script.
    pub fn svg(&self) -> String {
        let is_animated = self.length() > 0;
        let width = self.size[0].max(LEAST_WIDTH);
        let height = if is_animated { self.size[1] + CAPTION_HEIGHT } else { self.size[1] };
        let zoom = (WANTED_PIXELS / width).clamp(LEAST_PIXELS_A_MARK, MOST_PIXELS_A_MARK);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width:.2} {height:.2}' width='{:.0}' height='{:.0}' role='img' \
             font-family='sans-serif' text-anchor='middle' fill='#1c1f24'>\n<title>{}</title>\n\
             <rect width='100%' height='100%' rx='.3' fill='#f7f6f2'/>\n{}",
            width * zoom,
            height * zoom,
            markup(&self.title),
            self.backdrop()
        );
        // Formatting numbers is slow, so what recurs from frame to frame is formatted once.
        let places: Vec<String> =
            self.marks.iter().map(|[x, y]| format!("<g transform='translate({x:.2} {y:.2})'>")).collect();
        let outlines: Vec<String> = (0..self.marks.len()).map(|mark| self.outline(mark)).collect();
        let faces: Vec<String> = self.looks.iter().map(|look| self.face(look)).collect();
        let slides = is_animated && self.shape == Shape::Rings;
        if slides {
            for (slot, path) in self.paths().into_iter().enumerate() {
                let motion = "<animateTransform attributeName='transform' type='translate' values='";
                let face = &faces[self.frames[0].looks[slot]];
                svg.extend([&places[slot], motion, &path, "' ", &self.timing(), "/>", &outlines[slot], face]);
            }
        }
        for (at, frame) in self.frames.iter().enumerate() {
            svg += &if is_animated { self.shown_only_at(at) } else { "<g>".to_owned() };
            if !slides {
                for (mark, &look) in frame.looks.iter().enumerate() {
                    svg.extend([places[mark].as_str(), &outlines[mark], &faces[look]]);
                }
            }
            if is_animated {
                let caption = if at == 0 {
                    "start".to_owned()
                } else {
                    format!("{at} of {}: {}", self.length(), markup(&frame.turn))
                };
                svg += &format!(
                    "<text x='{:.2}' y='{:.2}' font-size='.45'>{caption}</text>",
                    width / 2.0,
                    height - 0.35
                );
            }
            svg += "</g>\n";
        }
        svg + "</svg>\n"
    }

    fn backdrop(&self) -> String {
        let mut svg = String::new();
        for Circle { centre: [x, y], radius, .. } in &self.rings {
            svg += &format!(
                "<circle cx='{x:.2}' cy='{y:.2}' r='{radius:.2}' fill='none' stroke='#d9d6cc' stroke-width='.5'/>\n"
            );
        }
        for (name, y) in &self.headings {
            svg += &format!(
                "<text x='.2' y='{y:.2}' font-size='.36' text-anchor='start'>{}</text>\n",
                markup(name)
            );
        }
        svg
    }

    /// The start of a mark's shape, which its face goes on with.
    fn outline(&self, mark: usize) -> String {
        let Some(outline) = self.outlines.get(mark) else {
            let corner = if self.shape == Shape::Rings { 0.5 } else { 0.12 };
            return format!("<rect x='-.47' y='-.47' width='.94' height='.94' rx='{corner}'");
        };
        let points: Vec<String> = outline.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect();
        format!("<polygon points='{}' stroke-linejoin='round'", points.join(" "))
    }

    /// What a mark shows, and the end of its group.
    fn face(&self, look: &Look) -> String {
        let size = (1.1 / look.text.width() as f64).min(0.46);
        format!(
            " fill='#{:06x}' stroke='#1c1f24' stroke-width='.03'/><text y='{:.2}' font-size='{size:.2}'>{}</text></g>\n",
            look.colour,
            0.35 * size,
            markup(&look.text)
        )
    }

    fn beats(&self) -> usize {
        self.length() + 2 * PAUSE
    }

    fn timing(&self) -> String {
        format!("dur='{:.1}s' repeatCount='indefinite'", self.beats() as f64 * SECONDS_A_MOVE)
    }

    /// Opens a group that shows while the move of this frame is made.
    fn shown_only_at(&self, frame: usize) -> String {
        let start =
            |frame: usize| if frame == 0 { 0.0 } else { (frame - 1 + PAUSE) as f64 / self.beats() as f64 };
        let end = if frame == self.length() { 1.0 } else { start(frame + 1) };
        let start = start(frame);
        let visibility = if frame == 0 { "visible" } else { "hidden" };
        format!(
            "<g visibility='{visibility}'><animate attributeName='visibility' calcMode='discrete' values='hidden;visible;hidden' \
             keyTimes='0;{start:.5};{end:.5}' {}/>",
            self.timing()
        )
    }

    /// For the piece that starts in each slot, the points of its way along the rings.
    fn paths(&self) -> Vec<String> {
        let point = |[x, y]: [f64; 2]| format!("{x:.2} {y:.2}");
        let pause = |slot: usize| format!(";{}", point(self.marks[slot])).repeat(PAUSE * PLACES_A_MOVE);
        let mut paths: Vec<String> =
            (0..self.marks.len()).map(|slot| point(self.marks[slot]) + &pause(slot)).collect();
        // For each slot, the slot in which its piece started.
        let mut pieces: Vec<usize> = (0..paths.len()).collect();
        let mut slides: HashMap<(usize, usize, Option<usize>), String> = HashMap::new();
        for Frame { sources, .. } in &self.frames[1..] {
            let turned = self.rings.iter().position(|ring| ring.slots.iter().all(|&own| sources[own] != own));
            pieces = sources.iter().map(|&source| pieces[source]).collect();
            for (next, &slot) in sources.iter().enumerate() {
                let ring = turned.filter(|_| next != slot);
                let place = |part: usize| {
                    let fraction = (part as f64 / (SLIDING * PLACES_A_MOVE as f64)).min(1.0);
                    let place =
                        ring.map_or(self.marks[next], |ring| self.rings[ring].between(slot, next, fraction));
                    format!(";{}", point(place))
                };
                let slide = slides
                    .entry((slot, next, ring))
                    .or_insert_with(|| (1..=PLACES_A_MOVE).map(place).collect());
                paths[pieces[next]].push_str(slide);
            }
        }
        for (slot, piece) in pieces.into_iter().enumerate() {
            paths[piece] += &pause(slot);
        }
        paths
    }
}
