//! The cube unfolded: U above, then L, F, R and B in a row, and D below.

use super::cube::FACES;
use super::solid::{Part, Vector, cross, dot};
use crate::model::{Facelet, Net};

/// Where a face lies in the net, counted in faces, and the directions in space that run right and down there.
struct Unfolded {
    column: usize,
    row: usize,
    right: Vector,
    down: Vector,
}

/// In the order of [`FACES`].
const UNFOLDED: [Unfolded; 6] = [
    Unfolded { column: 1, row: 0, right: [1.0, 0.0, 0.0], down: [0.0, 0.0, 1.0] },
    Unfolded { column: 1, row: 2, right: [1.0, 0.0, 0.0], down: [0.0, 0.0, -1.0] },
    Unfolded { column: 1, row: 1, right: [1.0, 0.0, 0.0], down: [0.0, -1.0, 0.0] },
    Unfolded { column: 3, row: 1, right: [-1.0, 0.0, 0.0], down: [0.0, -1.0, 0.0] },
    Unfolded { column: 2, row: 1, right: [0.0, 0.0, -1.0], down: [0.0, -1.0, 0.0] },
    Unfolded { column: 0, row: 1, right: [0.0, 0.0, 1.0], down: [0.0, -1.0, 0.0] },
];

pub(super) fn unfold(size: usize, parts: &[Part]) -> Net {
    Net(parts.iter().map(|part| stickers(size, part)).collect())
}

fn stickers(size: usize, part: &Part) -> Vec<Facelet> {
    let mut faces = part.faces.clone();
    // A wing has no twist: which way round it lies follows from the side of the edge that it is on.
    if faces.len() == 2 && dot(cross(faces[0], faces[1]), part.centre) > 0.0 {
        faces.swap(0, 1);
    }
    let along = |direction: Vector| ((dot(part.centre, direction) + size as f64 - 1.0) / 2.0) as usize;
    let sticker = |normal: Vector| {
        let (&(face, _), place) = FACES.iter().zip(&UNFOLDED).find(|(face, _)| face.1 == normal)?;
        let column = place.column * size + along(place.right);
        let row = place.row * size + along(place.down);
        Some(Facelet { column, row, face })
    };
    faces.into_iter().filter_map(sticker).collect()
}

#[cfg(test)]
mod tests {
    use deosil_base::Source;

    use crate::model::Puzzle;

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
