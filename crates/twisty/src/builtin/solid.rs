//! Makes a definition from geometry: pieces are points in space, and a move rotates those in a slab.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use deosil_base::Result;

use crate::model::{Draft, Move, Piece, Puzzle, State, Transform, UnlistedMoves};

/// Points are compared on a grid with so many steps to the unit. Far fewer would merge neighbouring pieces, and
/// far more would let rounding errors part a point from itself.
const GRID: f64 = 64.0;
/// Cosines that differ by less are equal: far above rounding errors, and far below the gap between two faces.
const TOLERANCE: f64 = 0.01;

/// To the right, up, and towards the solver.
pub(super) type Vector = [f64; 3];

pub(super) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn scaled(vector: Vector, factor: f64) -> Vector {
    vector.map(|part| part * factor)
}

pub(super) fn sum(vectors: impl IntoIterator<Item = Vector>) -> Vector {
    vectors.into_iter().fold([0.0; 3], |a, b| [a[0] + b[0], a[1] + b[1], a[2] + b[2]])
}

pub(super) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Turns `point` clockwise, as seen from the tip of `axis`, by one `folds`-th of a circle.
fn rotated(point: Vector, axis: Vector, folds: usize) -> Vector {
    let axis = scaled(axis, dot(axis, axis).sqrt().recip());
    let (sin, cos) = (-TAU / folds as f64).sin_cos();
    sum([scaled(point, cos), scaled(cross(axis, point), sin), scaled(axis, dot(axis, point) * (1.0 - cos))])
}

fn grid_point(point: Vector) -> [i32; 3] {
    point.map(|part| (part * GRID).round() as i32)
}

/// A face's name, and the unit vector that points out of it.
pub(super) type Face = (&'static str, Vector);

/// A piece in its home slot.
pub(super) struct Part {
    pub(super) label: String,
    pub(super) centre: Vector,
    /// The faces that it shows, clockwise. Twist `k` puts the piece's first sticker on the slot's face `k`.
    pub(super) faces: Vec<Vector>,
}

impl Part {
    /// The piece where `faces` meet, named after them.
    pub(super) fn at(faces: &[Face]) -> Self {
        let mut faces = faces.to_vec();
        if faces.len() == 3 && dot(cross(faces[0].1, faces[1].1), faces[2].1) > 0.0 {
            faces.swap(1, 2);
        }
        let names: Vec<&str> = faces.iter().map(|face| face.0).collect();
        let label = names.join(if names.iter().any(|name| name.len() > 1) { "-" } else { "" });
        let faces: Vec<Vector> = faces.iter().map(|face| face.1).collect();
        Self { label, centre: sum(faces.iter().copied()), faces }
    }
}

/// Whether two of `faces` share an edge.
pub(super) fn are_neighbours(faces: &[Face], a: Vector, b: Vector) -> bool {
    let nearest = faces[1..].iter().map(|face| dot(face.1, faces[0].1)).fold(f64::MIN, f64::max);
    (dot(a, b) - nearest).abs() < TOLERANCE
}

/// The pieces at which `count` faces meet, each a neighbour of the others.
pub(super) fn parts(faces: &[Face], count: usize) -> Vec<Part> {
    let mut groups: Vec<Vec<usize>> = vec![Vec::new()];
    for _ in 0..count {
        let mut larger = Vec::new();
        for group in &groups {
            for face in group.last().map_or(0, |last| last + 1)..faces.len() {
                if group.iter().all(|&own| are_neighbours(faces, faces[own].1, faces[face].1)) {
                    larger.push([&group[..], &[face]].concat());
                }
            }
        }
        groups = larger;
    }
    groups
        .iter()
        .map(|group| Part::at(&group.iter().map(|&face| faces[face]).collect::<Vec<Face>>()))
        .collect()
}

/// The pieces whose centres lie at `heights` along `axis`, turned clockwise by `steps` of `folds` to a circle.
pub(super) struct Slab {
    axis: Vector,
    folds: usize,
    heights: Range<f64>,
    steps: i32,
}

impl Slab {
    pub(super) fn new(axis: Vector, folds: usize, heights: Range<f64>) -> Self {
        Self { axis, folds, heights, steps: 1 }
    }

    pub(super) fn whole(axis: Vector, folds: usize) -> Self {
        Self::new(axis, folds, f64::NEG_INFINITY..f64::INFINITY)
    }

    pub(super) fn times(self, steps: i32) -> Self {
        Self { steps, ..self }
    }
}

/// Gives the slab that a name stands for.
pub(super) type Notation = Box<dyn Fn(&str) -> Option<Slab> + Send + Sync + UnwindSafe + RefUnwindSafe>;

/// The pieces in space.
pub(super) struct Shape {
    pub(super) parts: Vec<Part>,
    slot_at: HashMap<[i32; 3], usize>,
    identity: Transform,
    /// Whether the puzzle has centres on a core, which no slot stands for.
    has_hidden_core: bool,
}

impl Shape {
    pub(super) fn transform(&self, Slab { axis, folds, heights, steps }: &Slab) -> Transform {
        let mut transform = self.identity.clone();
        for (source, part) in self.parts.iter().enumerate() {
            if !heights.contains(&dot(part.centre, *axis)) {
                continue;
            }
            let slot = self.slot_at[&grid_point(rotated(part.centre, *axis, *folds))];
            let first_face = rotated(part.faces[0], *axis, *folds);
            let twist =
                self.parts[slot].faces.iter().position(|&face| dot(face, first_face) > 1.0 - TOLERANCE);
            transform.set(slot, source, twist.expect("a rotation carries faces to faces"));
        }
        transform.power(&(*steps).into())
    }
}

/// Makes moves from their names.
struct Turner {
    shape: Shape,
    notation: Notation,
    examples: &'static str,
}

impl UnlistedMoves for Turner {
    fn make(&self, name: &str) -> Option<Move> {
        let slab = (self.notation)(name)?;
        let turns_core = self.shape.has_hidden_core && slab.heights.contains(&0.0);
        let core =
            turns_core.then(|| self.shape.transform(&Slab::whole(slab.axis, slab.folds).times(slab.steps)));
        Some(Move {
            name: name.to_owned(),
            transform: self.shape.transform(&slab),
            carried: Vec::new(),
            core,
        })
    }

    fn examples(&self) -> &str {
        self.examples
    }
}

pub(super) struct Solid {
    pub(super) draft: Draft,
    pub(super) shape: Shape,
}

impl Solid {
    /// `sets` gives the name, twists and pieces of each set. Empty ones are left out.
    pub(super) fn new(name: &str, sets: Vec<(&str, usize, Vec<Part>)>) -> Result<Self> {
        let mut draft = Draft::new(name);
        let mut parts = Vec::new();
        let mut goal = Vec::new();
        for (name, twists, own) in sets.into_iter().filter(|(.., own)| !own.is_empty()) {
            draft.add_set(name, own.len(), twists)?;
            for part in &own {
                goal.push(Piece::new(draft.puzzle.labels.intern(&part.label), 0, twists));
            }
            parts.extend(own);
        }
        draft.add_goal(State(goal))?;
        let slot_at = parts.iter().enumerate().map(|(slot, part)| (grid_point(part.centre), slot)).collect();
        let shape = Shape { parts, slot_at, identity: draft.identity(), has_hidden_core: false };
        Ok(Self { draft, shape })
    }

    pub(super) fn hide_core(&mut self) {
        self.shape.has_hidden_core = true;
    }

    pub(super) fn add_move(&mut self, name: &str, slab: &Slab, is_generator: bool) -> Result<()> {
        let index = self.draft.add_move(name, self.shape.transform(slab))?;
        if is_generator {
            self.draft.make_generator(index);
        }
        Ok(())
    }

    /// `notation` reads the moves that were not added, of which `examples` names some. `rotations` names two that make
    /// every way to hold the puzzle.
    pub(super) fn finish(
        mut self,
        notation: Notation,
        examples: &'static str,
        rotations: [&str; 2],
    ) -> Result<Puzzle> {
        let puzzle = &mut self.draft.puzzle;
        puzzle.rotations = rotations.map(str::to_owned).into();
        puzzle.has_hidden_core = self.shape.has_hidden_core;
        puzzle.unlisted = Some(Arc::new(Turner { shape: self.shape, notation, examples }));
        self.draft.finish()
    }
}
