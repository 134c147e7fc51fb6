//! The pyraminx, the skewb and the megaminx.

use std::f64::consts::TAU;

use deosil_base::Result;

use super::sign::Layers;
use super::solid::{Face, Slab, Solid, Vector, parts, scaled};
use super::{cube, net};
use crate::model::Puzzle;

/// A height above every piece, for a move that turns all beyond its cut.
const TOP: f64 = f64::INFINITY;
/// The heights of a pyraminx's two cuts, along the axis through a tip.
const TIP_CUT: f64 = 1.5;
const LAYER_CUT: f64 = 0.5;
/// The height of a megaminx's cut, along the axis through a face.
const FACE_CUT: f64 = 1.2;

/// The corners of a skewb by the names of their moves. Competition scrambles use the first four.
const SKEWB_CORNERS: [Face; 8] = [
    ("R", [1.0, -1.0, -1.0]),
    ("U", [-1.0, 1.0, -1.0]),
    ("L", [-1.0, -1.0, 1.0]),
    ("B", [-1.0, -1.0, -1.0]),
    ("F", [1.0, 1.0, 1.0]),
    ("D", [1.0, -1.0, 1.0]),
    ("UL", [-1.0, 1.0, 1.0]),
    ("UR", [1.0, 1.0, -1.0]),
];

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
    for (names, lowest) in [(["U", "B", "L", "R"], LAYER_CUT), (["u", "b", "l", "r"], TIP_CUT)] {
        for (name, (_, opposite)) in names.into_iter().zip(faces) {
            solid.add_move(name, &Slab::new(scaled(opposite, -1.0), 3, lowest..TOP), true)?;
        }
    }
    let net = net::pyraminx(&faces, &solid.shape.parts);
    Ok(solid
        .finish(Box::new(move |name| pyraminx_move(name, &faces)), "y, Rv, D and F", ["Uv", "Rv"])?
        .with_net(net))
}

fn pyraminx_move(name: &str, faces: &[Face; 4]) -> Option<Slab> {
    let sides: Vec<Face> =
        ["D", "F", "BR", "BL"].into_iter().zip(faces).map(|(name, face)| (name, face.1)).collect();
    let tips: Vec<Face> = ["U", "B", "L", "R"]
        .into_iter()
        .zip(faces)
        .map(|(name, face)| (name, scaled(face.1, -1.0)))
        .collect();
    let from_sides = Layers { faces: &sides, folds: 3, cuts: &[-LAYER_CUT, -TIP_CUT] };
    let from_tips = Layers { faces: &tips, folds: 3, cuts: &[TIP_CUT, LAYER_CUT] };
    match name {
        "y" => from_tips.rotation("U"),
        // At a tip it is the capital that turns two layers.
        _ => from_sides.read(name).or_else(|| from_tips.read(&swapped_case(name))),
    }
}

/// A last `v` stays, and makes a rotation of the capital.
fn swapped_case(name: &str) -> String {
    if let Some(grip) = name.strip_suffix('v') {
        return grip.to_ascii_uppercase() + "v";
    }
    let swapped =
        |c: char| if c.is_ascii_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    name.chars().map(swapped).collect()
}

pub(super) fn skewb() -> Result<Puzzle> {
    let mut solid = Solid::new(
        "skewb",
        vec![("corners", 3, parts(&cube::FACES, 3)), ("centres", 1, parts(&cube::FACES, 1))],
    )?;
    for &(name, corner) in &SKEWB_CORNERS[..4] {
        solid.add_move(name, &Slab::new(corner, 3, 0.0..TOP), true)?;
    }
    let net = net::skewb(&solid.shape.parts);
    Ok(solid.finish(Box::new(skewb_move), "F, D, UL, UR, x, y, z and Rv", ["x", "y"])?.with_net(net))
}

fn skewb_move(name: &str) -> Option<Slab> {
    let as_cube = Layers { faces: &cube::FACES, folds: 4, cuts: &[] };
    let corner = |name: &str| SKEWB_CORNERS.iter().find(|corner| corner.0 == name).map(|corner| corner.1);
    match name {
        "x" => as_cube.rotation("R"),
        "y" => as_cube.rotation("U"),
        "z" => as_cube.rotation("F"),
        _ => match name.strip_suffix('v') {
            Some(name) => Some(Slab::whole(corner(name)?, 3)),
            None => Some(Slab::new(corner(name)?, 3, 0.0..TOP)),
        },
    }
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
    for &(name, axis) in &faces {
        solid.add_move(name, &Slab::new(axis, 5, FACE_CUT..TOP), true)?;
    }
    solid.hide_core();
    let net = net::megaminx(&faces, &solid.shape.parts);
    Ok(solid
        .finish(Box::new(move |name| megaminx_move(name, &faces)), "R++, D--, y and Rv", ["Uv", "Fv"])?
        .with_net(net))
}

/// In a competition scramble `R++` turns all but the left face, and `D++` all but the top, by two fifths.
fn megaminx_move(name: &str, faces: &[Face]) -> Option<Slab> {
    let layers = Layers { faces, folds: 5, cuts: &[FACE_CUT, -FACE_CUT] };
    let all_but = |face: &str, steps: i32| Some(layers.slab(face, 2, 3)?.times(steps));
    match name {
        "R++" => all_but("L", -2),
        "R--" => all_but("L", 2),
        "D++" => all_but("U", -2),
        "D--" => all_but("U", 2),
        "y" => layers.rotation("U"),
        "x2" => layers.rotation("DL_L"),
        _ => layers.read(name),
    }
}
