//! A puzzle as a flat figure: two rings, a net, or else a row of slots for each set.
//!
//! Lengths are such that a mark is 1 wide.

use std::collections::HashMap;

use deosil_base::{Allowance, Error, Result, Source};
use deosil_twisty::{Facelet, Puzzle, State, Sticker};
use serde::{Serialize, Serializer};

use super::palette::{Colour, Palette};
use super::rings::{self, Circle, MARGIN};

/// The most that the marks of all frames may add up to.
const MAX_MARKS: usize = 1_000_000;
const WORK: &str = "drawing the picture";
/// What a frame takes, and what each of its marks does beside its label: in the figure, and as SVG or JSON.
const BYTES_A_FRAME: usize = 1000;
const BYTES_A_MARK: usize = 260;
/// A label is in the frame's state, and in the SVG, where a character may be an entity.
const COPIES_OF_A_LABEL: usize = 7;
const FACE_COLOURS: [(&str, &str); 6] =
    [("U", "white"), ("D", "yellow"), ("F", "green"), ("B", "blue"), ("R", "red"), ("L", "orange")];
const GAP_BETWEEN_FACES: f64 = 0.2;
const NET_MARGIN: f64 = 0.3;
const SLOTS_A_ROW: usize = 12;
/// From the middle of one slot to that of the next.
const SLOT_PITCH: f64 = 1.1;
/// The room that a set's name takes, and how far below its top that name and the first row stand.
const HEADING_HEIGHT: f64 = 0.8;
const HEADING_OFFSET: f64 = 0.5;
const FIRST_ROW_OFFSET: f64 = 1.2;

/// A state, and the states after each of some moves. Its JSON is what a page needs to draw and turn the puzzle itself.
#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    #[serde(skip)]
    pub(super) title: String,
    pub(super) shape: Shape,
    pub(super) size: [f64; 2],
    /// The middle of each slot, or of each sticker of a net.
    pub(super) marks: Vec<[f64; 2]>,
    /// For a net whose stickers are no squares: the corners of each, from its mark.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) outlines: Vec<Vec<[f64; 2]>>,
    /// For a net: the marks in the order in which a state lists its stickers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    order: Vec<usize>,
    /// For [`Shape::Rings`].
    pub(super) rings: Vec<Circle>,
    /// For [`Shape::Slots`]: the name of each set, and the height at which it stands.
    pub(super) headings: Vec<(String, f64)>,
    pub(super) looks: Vec<Look>,
    pub(super) frames: Vec<Frame>,
    #[serde(skip)]
    end: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shape {
    Rings,
    Net,
    Slots,
}

/// What a mark shows. Its colour only repeats its text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Look {
    pub(super) text: String,
    /// The label in full.
    name: String,
    #[serde(serialize_with = "css_colour")]
    pub(super) colour: u32,
    /// For a sticker, what a state calls that colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    colour_name: Option<&'static str>,
}

fn css_colour<S: Serializer>(rgb: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("#{rgb:06x}"))
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Frame {
    /// The move that led here.
    #[serde(rename = "move")]
    pub(super) turn: String,
    /// For each slot, the slot of the frame before that its piece came from.
    pub(super) sources: Vec<usize>,
    state: String,
    /// For each mark.
    pub(super) looks: Vec<usize>,
}

impl Figure {
    /// A frame for `start`, and one after each of `moves`.
    pub(crate) fn new(puzzle: &Puzzle, start: &State, moves: &Source, allowance: &Allowance) -> Result<Self> {
        let mut figure = Self::laid_out(puzzle, start);
        let labels = puzzle.labels(start);
        let length = puzzle.count_steps(moves)?;
        let most = MAX_MARKS / figure.marks.len() - 1;
        if length > most {
            return Err(Error::limit(format!("an animation of this puzzle has a limit of {most} moves"))
                .with_help("`twisty solve` prints longer solutions"));
        }
        let label_bytes: usize = labels.iter().map(String::len).sum();
        let frame_bytes = BYTES_A_FRAME + figure.marks.len() * BYTES_A_MARK + COPIES_OF_A_LABEL * label_bytes;
        allowance.afford(WORK, frame_bytes.saturating_mul(length + 1))?;
        let steps = puzzle.steps(moves)?;
        let palette = Palette::new(&labels);
        let by_face: HashMap<&str, Look> = puzzle
            .unfolded(start)
            .iter()
            .flatten()
            .map(|sticker| (sticker.face, sticker_look(sticker)))
            .collect();
        let mut look_numbers: HashMap<Look, usize> = HashMap::new();
        for (turn, sources) in std::iter::once((String::new(), Vec::new())).chain(steps) {
            allowance.check_time(WORK)?;
            // Only the whole sequence can show where a move that a bandage forbids was written.
            figure.end = puzzle
                .apply(&figure.end, &Source::new(moves.name(), &turn))
                .map_err(|error| puzzle.apply(start, moves).err().unwrap_or(error))?;
            let labels = puzzle.labels(&figure.end);
            let face_look = |face: &str| by_face.get(face).cloned().unwrap_or_else(|| usual_look(face));
            let shown: Vec<Look> = match puzzle.net(&figure.end) {
                Some(net) => net.into_iter().map(|facelet| face_look(facelet.face)).collect(),
                None if figure.shape == Shape::Net => {
                    puzzle.unfolded(&figure.end).iter().flatten().map(sticker_look).collect()
                }
                None => labels.iter().map(|label| label_look(label, &palette)).collect(),
            };
            let mut looks = Vec::new();
            for look in shown {
                let number = look_numbers.entry(look).or_insert_with_key(|look| {
                    figure.looks.push(look.clone());
                    figure.looks.len() - 1
                });
                looks.push(*number);
            }
            figure.frames.push(Frame { turn, sources, state: labels.join(" "), looks });
        }
        Ok(figure)
    }

    /// The number of moves that it shows.
    pub fn length(&self) -> usize {
        self.frames.len() - 1
    }

    /// The state of the last frame.
    pub(crate) fn end(&self) -> &State {
        &self.end
    }

    /// With its marks, but no frame yet.
    fn laid_out(puzzle: &Puzzle, state: &State) -> Self {
        let mut figure = Self {
            title: puzzle.name().to_owned(),
            shape: Shape::Slots,
            size: [0.0; 2],
            marks: Vec::new(),
            outlines: Vec::new(),
            order: Vec::new(),
            rings: Vec::new(),
            headings: Vec::new(),
            looks: Vec::new(),
            frames: Vec::new(),
            end: state.clone(),
        };
        let slots = puzzle.labels(state).len();
        if let Some(net) = puzzle.net(state) {
            let side = (net.len() / 6).isqrt();
            let place = |index: usize| MARGIN + index as f64 + GAP_BETWEEN_FACES * (index / side) as f64;
            figure.shape = Shape::Net;
            figure.marks = net.iter().map(|facelet| [place(facelet.column), place(facelet.row)]).collect();
            figure.order = copying_order(&net, &puzzle.unfolded(state).unwrap_or_default());
        } else if let Some(stickers) = puzzle.unfolded(state) {
            figure.lay_out_stickers(&stickers);
            return figure;
        } else if let Some(circles) = puzzle.rings().and_then(|rings| rings::circles(&rings)) {
            figure.lay_out_rings(circles, slots);
        } else {
            figure.lay_out_sets(puzzle, slots);
        }
        figure.size =
            [0, 1].map(|axis| figure.marks.iter().map(|mark| mark[axis]).fold(0.0, f64::max) + MARGIN);
        figure
    }

    fn lay_out_stickers(&mut self, stickers: &[Sticker]) {
        self.shape = Shape::Net;
        self.order = (0..stickers.len()).collect();
        let rounded = |length: f64| (1000.0 * length).round() / 1000.0;
        for Sticker { outline, .. } in stickers {
            let middle = [0, 1]
                .map(|axis| outline.iter().map(|corner| corner[axis]).sum::<f64>() / outline.len() as f64);
            self.marks.push(middle.map(|along| rounded(along + NET_MARGIN)));
            self.outlines.push(
                outline
                    .iter()
                    .map(|corner| [0, 1].map(|axis| rounded(corner[axis] - middle[axis])))
                    .collect(),
            );
        }
        let corners = || stickers.iter().flat_map(|sticker| &sticker.outline);
        self.size = [0, 1]
            .map(|axis| rounded(corners().map(|corner| corner[axis]).fold(0.0, f64::max) + 2.0 * NET_MARGIN));
    }

    fn lay_out_rings(&mut self, circles: [Circle; 2], slots: usize) {
        self.shape = Shape::Rings;
        self.marks = vec![[0.0; 2]; slots];
        for circle in &circles {
            for (step, &slot) in circle.slots.iter().enumerate() {
                self.marks[slot] = circle.point(step as f64);
            }
        }
        self.rings = circles.into();
    }

    fn lay_out_sets(&mut self, puzzle: &Puzzle, slots: usize) {
        let columns = SLOTS_A_ROW.max(slots.isqrt());
        let mut top = 0.0;
        for (name, slots) in puzzle.sets() {
            self.headings.push((name.to_owned(), top + HEADING_OFFSET));
            for at in 0..slots.len() {
                let x = MARGIN + SLOT_PITCH * (at % columns) as f64;
                let y = top + FIRST_ROW_OFFSET + SLOT_PITCH * (at / columns) as f64;
                self.marks.push([x, y]);
            }
            top += HEADING_HEIGHT + SLOT_PITCH * slots.len().div_ceil(columns) as f64;
        }
    }
}

/// For each of a cube's `stickers`, the one of `facelets` that lies in the same place of the net.
fn copying_order(facelets: &[Facelet], stickers: &[Sticker]) -> Vec<usize> {
    let mut marks: Vec<usize> = (0..facelets.len()).collect();
    marks.sort_by_key(|&mark| (facelets[mark].row, facelets[mark].column));
    let mut places: Vec<_> = stickers.iter().map(|sticker| (sticker.row, sticker.column)).collect();
    places.sort_unstable();
    let rank = |sticker: &Sticker| places.partition_point(|&place| place < (sticker.row, sticker.column));
    stickers.iter().map(|sticker| marks[rank(sticker)]).collect()
}

fn label_look(label: &str, palette: &Palette) -> Look {
    Look { text: palette.text(label), name: label.to_owned(), colour: palette.rgb(label), colour_name: None }
}

/// A sticker has the name of its face, or else the person's own sign for a colour that is not known.
fn sticker_look(sticker: &Sticker) -> Look {
    let name = sticker.face.to_owned();
    match sticker.colour.and_then(Colour::of_sticker) {
        Some(colour) => Look { text: name.clone(), name, colour: colour.rgb, colour_name: sticker.colour },
        None => Look { text: sticker.text.clone(), name, colour: 0xffffff, colour_name: None },
    }
}

fn usual_look(face: &str) -> Look {
    let known = FACE_COLOURS.iter().find(|(known, _)| *known == face);
    let colour = known.and_then(|(_, name)| Colour::named(name)).map_or(0xffffff, |colour| colour.rgb);
    Look { text: face.to_owned(), name: face.to_owned(), colour, colour_name: known.map(|&(_, name)| name) }
}
