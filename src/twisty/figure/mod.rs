//! A puzzle as a flat figure: two rings, a cube's net, or else a row of slots for each set.

mod svg;

use std::collections::HashMap;

use deosil_base::{Error, Result, Source};
use deosil_twisty::{Puzzle, State};
use serde_json::{Value, json};

use super::picture::{COLOURS, Palette};
use super::rings::{self, Circle};

/// The most that the marks of all frames may add up to.
const MAX_MARKS: usize = 1_000_000;
const FACE_COLOURS: [(&str, &str); 6] =
    [("U", "white"), ("D", "yellow"), ("F", "green"), ("B", "blue"), ("R", "red"), ("L", "orange")];
const SLOTS_A_ROW: usize = 12;

/// What a mark shows. Its colour only repeats its text.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Look {
    text: String,
    /// The label in full.
    name: String,
    colour: u32,
}

struct Frame {
    /// The move that led here.
    turn: String,
    /// For each slot, the slot of the frame before that its piece came from.
    sources: Vec<usize>,
    state: String,
    /// For each mark.
    looks: Vec<usize>,
}

enum Shape {
    Rings([Circle; 2]),
    Net,
    /// With the name of each set, and the height at which it stands.
    Slots(Vec<(String, f64)>),
}

/// Lengths are such that a mark is 1 wide.
pub(super) struct Figure {
    title: String,
    shape: Shape,
    size: [f64; 2],
    /// The middle of each slot, or of each sticker of a net.
    marks: Vec<[f64; 2]>,
    looks: Vec<Look>,
    frames: Vec<Frame>,
    end: State,
}

impl Figure {
    /// A frame for `start`, and one after each of `moves`.
    pub(super) fn new(puzzle: &Puzzle, start: &State, moves: &Source) -> Result<Self> {
        let (shape, marks) = lay_out(puzzle, start);
        let most = MAX_MARKS / marks.len() - 1;
        let too_long = || {
            Error::new(format!("an animation of this puzzle has a limit of {most} moves"))
                .with_help("`twisty solve` prints longer solutions")
        };
        if moves.text().split_whitespace().count() > most {
            return Err(too_long());
        }
        let steps = Some(puzzle.steps(moves)?).filter(|steps| steps.len() <= most).ok_or_else(too_long)?;
        let reach = |axis: usize| marks.iter().map(|mark| mark[axis]).fold(0.0, f64::max) + 0.7;
        let size = [reach(0), reach(1)];
        let palette = Palette::new(&puzzle.labels(start));
        let (mut looks, mut numbers, mut frames) = (Vec::new(), HashMap::new(), Vec::new());
        let mut state = start.clone();
        for (turn, sources) in std::iter::once((String::new(), Vec::new())).chain(steps) {
            // Only the whole sequence can show where a move that a bandage forbids was written.
            state = puzzle
                .apply(&state, &Source::new(moves.name(), &turn))
                .map_err(|error| puzzle.apply(start, moves).err().unwrap_or(error))?;
            let labels = puzzle.labels(&state);
            let shown: Vec<Look> = match puzzle.net(&state) {
                Some(net) => net.into_iter().map(|facelet| face_look(facelet.face)).collect(),
                None => labels.iter().map(|label| label_look(label, &palette)).collect(),
            };
            let number = |look: Look| {
                *numbers.entry(look).or_insert_with_key(|look| {
                    looks.push(look.clone());
                    looks.len() - 1
                })
            };
            let looks = shown.into_iter().map(number).collect();
            frames.push(Frame { turn, sources, state: labels.join(" "), looks });
        }
        Ok(Self { title: puzzle.name().to_owned(), shape, size, marks, looks, frames, end: state })
    }

    /// The number of moves.
    pub(super) fn length(&self) -> usize {
        self.frames.len() - 1
    }

    /// The state of the last frame.
    pub(super) fn end(&self) -> &State {
        &self.end
    }

    /// What a page needs to draw and turn the puzzle itself.
    pub(super) fn json(&self) -> Value {
        let look = |look: &Look| json!({"text": look.text, "name": look.name, "colour": format!("#{:06x}", look.colour)});
        let frame = |frame: &Frame| json!({"move": frame.turn, "sources": frame.sources, "state": frame.state, "looks": frame.looks});
        let ring = |ring: &Circle| json!({"centre": ring.centre, "radius": ring.radius, "slots": ring.slots, "angles": ring.angles});
        let (shape, rings, headings) = match &self.shape {
            Shape::Rings(rings) => ("rings", &rings[..], &[][..]),
            Shape::Net => ("net", &[][..], &[][..]),
            Shape::Slots(headings) => ("slots", &[][..], &headings[..]),
        };
        json!({
            "shape": shape,
            "size": self.size,
            "marks": self.marks,
            "rings": rings.iter().map(ring).collect::<Value>(),
            "headings": headings,
            "looks": self.looks.iter().map(look).collect::<Value>(),
            "frames": self.frames.iter().map(frame).collect::<Value>(),
        })
    }
}

fn label_look(label: &str, palette: &Palette) -> Look {
    Look { text: palette.text(label), name: label.to_owned(), colour: palette.shade(label) }
}

fn face_look(face: &str) -> Look {
    let name = FACE_COLOURS.iter().find(|known| known.0 == face).map_or("white", |known| known.1);
    let colour = COLOURS.iter().find(|colour| colour.0 == name).map_or(0xffffff, |colour| colour.2);
    Look { text: face.to_owned(), name: face.to_owned(), colour }
}

fn lay_out(puzzle: &Puzzle, state: &State) -> (Shape, Vec<[f64; 2]>) {
    if let Some(net) = puzzle.net(state) {
        let side = (net.len() / 6).isqrt();
        let place = |index: usize| 0.7 + index as f64 + 0.2 * (index / side) as f64;
        return (Shape::Net, net.iter().map(|facelet| [place(facelet.column), place(facelet.row)]).collect());
    }
    if let Some(circles) = puzzle.rings().and_then(|rings| rings::circles(&rings)) {
        let mut marks = vec![[0.0; 2]; puzzle.labels(state).len()];
        circles.iter().for_each(|circle| {
            (0..circle.slots.len()).for_each(|step| marks[circle.slots[step]] = circle.point(step as f64))
        });
        return (Shape::Rings(circles), marks);
    }
    let (mut headings, mut marks, mut top) = (Vec::new(), Vec::new(), 0.0);
    let columns = SLOTS_A_ROW.max(puzzle.labels(state).len().isqrt());
    for (name, slots) in puzzle.sets() {
        headings.push((name.to_owned(), top + 0.5));
        marks.extend(
            (0..slots.len())
                .map(|at| [0.7 + 1.1 * (at % columns) as f64, top + 1.2 + 1.1 * (at / columns) as f64]),
        );
        top += 0.8 + 1.1 * slots.len().div_ceil(columns) as f64;
    }
    (Shape::Slots(headings), marks)
}
