//! The pyraminx, the skewb and the megaminx.

use std::f64::consts::TAU;

use deosil_base::Result;

use super::cube;
use super::solid::{Face, Solid, Vector, parts, scaled};
use crate::model::Puzzle;

/// A height above every piece, for a move that turns all beyond its cut.
const TOP: f64 = f64::INFINITY;

/// The unit vector at `height`, `turns` of a circle from the front towards the right.
fn direction(height: f64, turns: f64) -> Vector {
    let radius = (1.0 - height * height).sqrt();
    let (sin, cos) = (turns * TAU).sin_cos();
    [radius * sin, height, radius * cos]
}

pub(super) fn pyraminx() -> Result<Puzzle> {
    let side = |turns: f64| direction(1.0 / 3.0, turns / 3.0);
    let faces = [("D", [0.0, -1.0, 0.0]), ("F", side(0.0)), ("R", side(1.0)), ("L", side(2.0))];
    let mut tips = parts(&faces, 3);
    for tip in &mut tips {
        tip.centre = scaled(tip.centre, 2.0);
    }
    let mut solid = Solid::new(
        "pyraminx",
        vec![("edges", 2, parts(&faces, 2)), ("centres", 3, parts(&faces, 3)), ("tips", 3, tips)],
    )?;
    for (names, lowest) in [(["U", "B", "L", "R"], 0.5), (["u", "b", "l", "r"], 1.5)] {
        for (name, (_, opposite)) in names.into_iter().zip(faces) {
            solid.add_move(name, scaled(opposite, -1.0), 3, lowest..TOP, true)?;
        }
    }
    solid.finish()
}

pub(super) fn skewb() -> Result<Puzzle> {
    let mut solid = Solid::new(
        "skewb",
        vec![("corners", 3, parts(&cube::FACES, 3)), ("centres", 1, parts(&cube::FACES, 1))],
    )?;
    for (name, corner) in
        [("R", [1.0, -1.0, -1.0]), ("U", [-1.0, 1.0, -1.0]), ("L", [-1.0, -1.0, 1.0]), ("B", [-1.0; 3])]
    {
        solid.add_move(name, corner, 3, 0.0..TOP, true)?;
    }
    solid.finish()
}

pub(super) fn megaminx() -> Result<Puzzle> {
    let mut faces: Vec<Face> = vec![("U", [0.0, 1.0, 0.0])];
    for (at, name) in ["F", "R", "BR", "BL", "L"].into_iter().enumerate() {
        faces.push((name, direction(0.2f64.sqrt(), at as f64 / 5.0)));
    }
    for (at, name) in ["D", "B", "DL", "FL", "FR", "DR"].into_iter().enumerate() {
        faces.push((name, scaled(faces[at].1, -1.0)));
    }
    let mut solid =
        Solid::new("megaminx", vec![("corners", 3, parts(&faces, 3)), ("edges", 2, parts(&faces, 2))])?;
    for (name, axis) in faces {
        solid.add_move(name, axis, 5, 1.2..TOP, true)?;
    }
    solid.finish()
}
