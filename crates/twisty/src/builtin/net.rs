//! The cube unfolded: U above, then L, F, R and B in a row, and D below.

use std::collections::HashMap;

use super::cube::FACES;
use super::solid::{Part, Vector, cross, dot};
use crate::model::{Label, Puzzle, State};

/// For each of the [`FACES`]: its place in the net, and the directions that run right and down there.
const UNFOLDED: [([usize; 2], Vector, Vector); 6] = [
    ([1, 0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]),
    ([1, 2], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]),
    ([1, 1], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]),
    ([3, 1], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0]),
    ([2, 1], [0.0, 0.0, -1.0], [0.0, -1.0, 0.0]),
    ([0, 1], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]),
];

/// One sticker of a cube's net.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facelet {
    /// Its column, counted from 0 at the left.
    pub column: usize,
    /// Its row, counted from 0 at the top.
    pub row: usize,
    /// The face that it belongs on: `U`, `D`, `F`, `B`, `R` or `L`.
    pub face: &'static str,
}

/// For each slot, its stickers as they lie in the solved cube, in the order of its twists.
#[derive(Clone, Debug)]
pub(crate) struct Net(Vec<Vec<Facelet>>);

impl Net {
    pub(super) fn new(size: usize, parts: &[Part]) -> Self {
        let stickers = |part: &Part| {
            let mut faces = part.faces.clone();
            // A wing has no twist: which way round it lies follows from the side of the edge that it is on.
            if faces.len() == 2 && dot(cross(faces[0], faces[1]), part.centre) > 0.0 {
                faces.swap(0, 1);
            }
            let sticker = |normal: Vector| {
                let (&(face, _), &([column, row], right, down)) =
                    FACES.iter().zip(&UNFOLDED).find(|(face, _)| face.1 == normal)?;
                let along =
                    |direction: Vector| ((dot(part.centre, direction) + size as f64 - 1.0) / 2.0) as usize;
                Some(Facelet { column: column * size + along(right), row: row * size + along(down), face })
            };
            faces.into_iter().filter_map(sticker).collect()
        };
        Self(parts.iter().map(stickers).collect())
    }
}

impl Puzzle {
    /// The stickers of `state`, always in the same order, if this is a built-in cube with its own pieces.
    pub fn net(&self, state: &State) -> Option<Vec<Facelet>> {
        let Net(slots) = self.net.as_deref()?;
        let homes: HashMap<Label, &Vec<Facelet>> =
            self.home.0.iter().map(|piece| piece.label).zip(slots).collect();
        let mut facelets = Vec::new();
        for (places, piece) in slots.iter().zip(&state.0) {
            let (own, count) =
                (homes.get(&piece.label).filter(|own| own.len() == places.len())?, places.len());
            let shown = |at: usize| own[(at + count - usize::from(piece.twist)) % count].face;
            facelets
                .extend(places.iter().enumerate().map(|(at, place)| Facelet { face: shown(at), ..*place }));
        }
        Some(facelets)
    }
}

#[cfg(test)]
mod tests {
    use deosil_base::Source;

    use crate::Puzzle;

    fn rows(name: &str, moves: &str) -> Vec<String> {
        let cube = Puzzle::builtin(name).unwrap();
        let mut net = cube.net(&cube.apply(cube.goal(), &Source::new("moves", moves)).unwrap()).unwrap();
        net.sort_by_key(|facelet| (facelet.row, facelet.column));
        net.chunk_by(|a, b| a.row == b.row)
            .map(|row| row.iter().map(|facelet| facelet.face).collect())
            .collect()
    }

    #[test]
    fn a_turn_carries_the_stickers_as_on_a_real_cube() {
        assert_eq!(
            rows("3x3x3", "R U"),
            ["UUU", "UUU", "FFF", "FFDRRRUBBLLL", "LLLFFDRRRUBB", "LLLFFDRRRUBB", "DDB", "DDB", "DDB"]
        );
    }

    #[test]
    fn a_rotated_cube_has_plain_faces() {
        let rows = rows("5x5x5", "x y");
        assert!(rows.chunks(5).all(|band| band.iter().all(|row| *row == band[0])));
        assert_eq!([&rows[0], &rows[5], &rows[10]], ["FFFFF", "DDDDDRRRRRUUUUULLLLL", "BBBBB"]);
    }
}
