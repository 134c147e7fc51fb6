//! The cube of any size. Pieces sit two units apart, so that their coordinates are whole numbers.

use deosil_base::{Error, Result};

use super::named_goals;
use super::net;
use super::sign::Layers;
use super::solid::{Face, Notation, Part, Slab, Solid, dot};
use crate::model::Puzzle;

const MAX_SIZE: usize = 50;

/// A piece's first face is the first in this order, which gives the twists that cubers count.
pub(super) const FACES: [Face; 6] = [
    ("U", [0.0, 1.0, 0.0]),
    ("D", [0.0, -1.0, 0.0]),
    ("F", [0.0, 0.0, 1.0]),
    ("B", [0.0, 0.0, -1.0]),
    ("R", [1.0, 0.0, 0.0]),
    ("L", [-1.0, 0.0, 0.0]),
];

pub(super) fn cube(size: usize) -> Result<Puzzle> {
    if !(2..=MAX_SIZE).contains(&size) {
        let message = format!("a cube of size {size} is outside the limits of 2 and {MAX_SIZE}");
        return Err(if size > MAX_SIZE { Error::limit(message) } else { Error::new(message) });
    }
    let mut solid = Solid::new(&format!("{size}x{size}x{size}"), sets(size))?;
    // The heights of the layers from `first` to `last`, counted from 1 at the face.
    let layers =
        |first: usize, last: usize| size as f64 - 2.0 * last as f64..size as f64 + 2.0 - 2.0 * first as f64;
    for layer in 1..=size / 2 {
        for (face, axis) in FACES {
            let name = if layer == 1 { face.to_owned() } else { format!("{layer}{face}") };
            // On the pocket cube the other three faces would only turn the whole.
            solid.add_move(
                &name,
                &Slab::new(axis, 4, layers(layer, layer)),
                size > 2 || "UFR".contains(face),
            )?;
        }
    }
    for (face, axis) in FACES {
        for depth in 2..=size.div_ceil(2) {
            let name = if depth == 2 { format!("{face}w") } else { format!("{depth}{face}w") };
            solid.add_move(&name, &Slab::new(axis, 4, layers(1, depth)), false)?;
        }
        if size == 3 {
            solid.add_move(&face.to_lowercase(), &Slab::new(axis, 4, layers(1, 2)), false)?;
        }
    }
    let [up, down, front, _, right, left] = FACES.map(|(_, axis)| axis);
    if size % 2 == 1 {
        for (name, axis) in [("M", left), ("E", down), ("S", front)] {
            solid.add_move(name, &Slab::new(axis, 4, -1.0..1.0), false)?;
        }
    }
    for (name, axis) in [("x", right), ("y", up), ("z", front)] {
        solid.add_move(name, &Slab::new(axis, 4, layers(1, size)), false)?;
    }
    let net = net::cube(size, &solid.shape.parts);
    let mut cube = solid.finish(notation(size), "3Rw, r, 2-3Rw, m and Rv", ["x", "y"])?.with_net(net);
    if size == 3 {
        named_goals::add_to(&mut cube)?;
    }
    Ok(cube)
}

fn notation(size: usize) -> Notation {
    let cuts: Vec<f64> = (1..size).map(|layer| size as f64 - 2.0 * layer as f64).collect();
    Box::new(move |name| {
        let layers = Layers { faces: &FACES, folds: 4, cuts: &cuts };
        match name {
            "m" => layers.slab("L", 2, size - 1),
            "e" => layers.slab("D", 2, size - 1),
            "s" => layers.slab("F", 2, size - 1),
            _ => layers.read(name),
        }
    })
}

/// The name, twists and pieces of each set.
fn sets(size: usize) -> Vec<(&'static str, usize, Vec<Part>)> {
    let mut corners = Vec::new();
    let mut edges = Vec::new();
    let mut wings = Vec::new();
    let mut centres = Vec::new();
    let surface = size as f64 - 1.0;
    for index in 0..size.pow(3) {
        let [x, z, y] = [index % size, index / size % size, index / size / size];
        let centre = [x, y, z].map(|layer| surface - 2.0 * layer as f64);
        let faces: Vec<Face> = FACES.into_iter().filter(|face| dot(face.1, centre) == surface).collect();
        let along_edge = [x, y, z].into_iter().find(|layer| (1..size - 1).contains(layer)).unwrap_or(0);
        let mut part = Part::at(&faces);
        part.centre = centre;
        match faces.len() {
            3 => corners.push(part),
            2 if 2 * along_edge + 1 == size => edges.push(part),
            2 => {
                part.label += &along_edge.to_string();
                wings.push(part);
            }
            1 => centres.push(part),
            _ => {}
        }
    }
    let mut sets =
        vec![("corners", 3, corners), ("edges", 2, edges), ("wings", 1, wings), ("centres", 1, centres)];
    for (.., parts) in &mut sets {
        parts.sort_by_key(|part| FACES.iter().position(|face| part.label.starts_with(face.0)));
    }
    sets
}
