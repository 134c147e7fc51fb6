//! Unfolds the built-in solids.
//!
//! Each face lies as it is seen while the top stays up. The top and the bottom lie as they are seen when the puzzle is
//! tilted, so that they join the face beside them in the net. Stickers are numbered face by face, and row by row.

use super::cube::FACES;
use super::solid::{Face, Part, Vector, cross, dot, scaled, sum};
use crate::model::{Grip, Net, NetFace, NetSlot, Place};

const UP: Vector = [0.0, 1.0, 0.0];
const FRONT: Vector = [0.0, 0.0, 1.0];
/// A face is drawn a little smaller than it is, which leaves a gap between faces.
const SHRINK: f64 = 0.94;

/// A face's name, its place in words (alone, and in a sentence), its usual colour, and its column and row in the net.
type Side = (&'static str, &'static str, &'static str, &'static str, [usize; 2]);

/// In Kociemba's order.
const CUBE: [Side; 6] = [
    ("U", "top", "on top", "white", [1, 0]),
    ("R", "right", "on the right", "red", [2, 1]),
    ("F", "front", "in front", "green", [1, 1]),
    ("D", "bottom", "on the bottom", "yellow", [1, 2]),
    ("L", "left", "on the left", "orange", [0, 1]),
    ("B", "back", "at the back", "blue", [3, 1]),
];

const PYRAMINX: [Side; 4] = [
    ("F", "front", "in front", "green", [1, 0]),
    ("R", "right", "on the right", "blue", [2, 0]),
    ("L", "left", "on the left", "red", [0, 0]),
    ("D", "bottom", "on the bottom", "yellow", [1, 1]),
];

/// Columns count half faces, since the lower five lie between the upper five.
const MEGAMINX: [Side; 12] = [
    ("U", "U", "on top", "white", [2, 0]),
    ("F", "F", "in front", "green", [2, 1]),
    ("R", "R", "on R", "red", [4, 1]),
    ("BR", "BR", "on BR", "blue", [6, 1]),
    ("BL", "BL", "on BL", "yellow", [8, 1]),
    ("L", "L", "on L", "purple", [0, 1]),
    ("FR", "FR", "on FR", "cream", [3, 2]),
    ("DR", "DR", "on DR", "pink", [5, 2]),
    ("B", "B", "on B", "light green", [7, 2]),
    ("DL", "DL", "on DL", "orange", [9, 2]),
    ("FL", "FL", "on FL", "light blue", [1, 2]),
    ("D", "D", "on D", "grey", [3, 3]),
];

/// A sticker's corners, outwards and sideways from the middle of its face, whose own corners are 1 away.
type Outline = &'static [[f64; 2]];

const TRIANGLE_TIP: Outline = &[[1.0, 0.0], [0.5, 0.289], [0.5, -0.289]];
const TRIANGLE_INNER: Outline = &[[0.0, 0.0], [0.5, -0.289], [0.5, 0.289]];
const SQUARE_CORNER: Outline = &[[1.0, 0.0], [0.5, 0.5], [0.5, -0.5]];
const SQUARE_CENTRE: Outline = &[[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]];
const PENTAGON_CORNER: Outline = &[[1.0, 0.0], [0.75, 0.344], [0.5, 0.0], [0.75, -0.344]];
const PENTAGON_EDGE: Outline = &[[0.809, 0.163], [0.405, 0.294], [0.405, -0.294], [0.809, -0.163]];
const PENTAGON_CENTRE: Outline =
    &[[0.5, 0.0], [0.155, 0.476], [-0.405, 0.294], [-0.405, -0.294], [0.155, -0.476]];

/// A face in space, with the directions that run right and down on it in the net.
struct Plane {
    normal: Vector,
    right: Vector,
    down: Vector,
}

impl Plane {
    /// The bottom face joins the one whose normal is `above_bottom`.
    fn all(sides: &[Side], faces: &[Face], above_bottom: Vector) -> Vec<Self> {
        let plane = |side: &Side| {
            let normal = faces.iter().find(|face| face.0 == side.0).expect("a net has its solid's faces").1;
            let downwards = match normal[1] {
                1.0 => FRONT,
                -1.0 => scaled(above_bottom, -1.0),
                _ => scaled(UP, -1.0),
            };
            let down = sum([downwards, scaled(normal, -dot(downwards, normal))]);
            let down = scaled(down, dot(down, down).sqrt().recip());
            Self { normal, right: cross(normal, down), down }
        };
        sides.iter().map(plane).collect()
    }

    fn flat(&self, point: Vector) -> [f64; 2] {
        [dot(point, self.right), dot(point, self.down)]
    }
}

/// The faces that `part` shows, by their numbers.
fn faces_of(part: &Part, planes: &[Plane]) -> Vec<usize> {
    part.faces.iter().filter_map(|&normal| planes.iter().position(|plane| plane.normal == normal)).collect()
}

/// "top-front-right".
fn place_name(faces: &[usize], sides: &[Side], planes: &[Plane]) -> String {
    let mut faces = faces.to_vec();
    faces.sort_by_key(|&face| [1, 2].map(|axis| (-100.0 * planes[face].normal[axis].abs()).round() as i32));
    faces.iter().map(|&face| sides[face].1).collect::<Vec<&str>>().join("-")
}

fn noun(part: &Part) -> &'static str {
    ["centre", "edge", "corner"][part.faces.len() - 1]
}

fn net_faces(sides: &[Side]) -> Vec<NetFace> {
    sides.iter().map(|&(name, side, on_side, colour, _)| NetFace { name, side, on_side, colour }).collect()
}

/// The slots of the parts that pass `test`.
fn slots_where(parts: &[Part], test: impl Fn(&Part) -> bool) -> Vec<usize> {
    (0..parts.len()).filter(|&slot| test(&parts[slot])).collect()
}

pub(super) fn cube(size: usize, parts: &[Part]) -> Net {
    let planes = Plane::all(&CUBE, &FACES, FRONT);
    let mut places = Vec::new();
    for (.., [left, top]) in CUBE {
        for at in 0..size * size {
            let [column, row] = [left * size + at % size, top * size + at / size];
            places.push(Place { row, column: 2 * column + left, square: column, outline: Vec::new() });
        }
    }
    let slots = parts.iter().map(|part| cube_slot(size, part, &planes)).collect();
    let surface = size as f64 - 1.0;
    let (grip, anchors) = if size % 2 == 1 {
        let centre = |face: usize| face * size * size + size * size / 2;
        let is_centre = |part: &Part| dot(part.centre, part.centre) == surface * surface;
        (Grip::Centres([centre(0), centre(2)]), slots_where(parts, is_centre))
    } else {
        let corner = |sign: f64| slots_where(parts, |part| part.centre == [sign * surface; 3]);
        (Grip::Corner(corner(1.0)[0]), corner(-1.0))
    };
    let mut net = Net::new(net_faces(&CUBE), places, slots, grip, anchors);
    net.cube_size = Some(size);
    net
}

fn cube_slot(size: usize, part: &Part, planes: &[Plane]) -> NetSlot {
    let mut faces = faces_of(part, planes);
    // A wing has no twist: which way round it lies follows from the side of the edge that it is on.
    if faces.len() == 2 && dot(cross(part.faces[0], part.faces[1]), part.centre) > 0.0 {
        faces.swap(0, 1);
    }
    let cell = |face: usize| {
        planes[face].flat(part.centre).map(|along| ((along + size as f64 - 1.0) / 2.0) as usize)
    };
    let stickers = faces.iter().map(|&face| (face * size + cell(face)[1]) * size + cell(face)[0]).collect();
    let place = place_name(&faces, &CUBE, planes);
    let [column, row] = cell(faces[0]).map(|index| index + 1);
    let side = CUBE[faces[0]].1;
    let name = match faces.len() {
        2 if size > 3 => format!("the {place} edge in row {row}, column {column} of the {side} face"),
        1 if size > 3 => format!("the centre in row {row}, column {column} of the {side} face"),
        _ => format!("the {place} {}", noun(part)),
    };
    NetSlot { stickers, noun: noun(part), name }
}

/// How a solid other than a cube is laid flat.
struct Unfolding {
    sides: &'static [Side],
    planes: Vec<Plane>,
    /// As text: for each row of a face that points up, the columns of its stickers.
    rows: &'static [&'static [usize]],
    /// As text: the column and the line at which a face starts, from its column and row in the net.
    text_origin: fn([usize; 2]) -> [usize; 2],
    /// In a drawing: the middle of a face, from the same.
    middle: fn([usize; 2]) -> [f64; 2],
    /// So large a face keeps the middles of its stickers 1 apart.
    radius: f64,
    outline: fn(&Part) -> Outline,
    /// That of a centre which is no part.
    core: Option<Outline>,
}

/// A sticker on its face.
struct Patch {
    slot: Option<usize>,
    corners: Vec<[f64; 2]>,
}

impl Patch {
    fn middle(&self, axis: usize) -> f64 {
        self.corners.iter().map(|corner| corner[axis]).sum::<f64>() / self.corners.len() as f64
    }
}

impl Unfolding {
    fn patches(&self, plane: &Plane, parts: &[Part]) -> Vec<Patch> {
        let own = slots_where(parts, |part| part.faces.contains(&plane.normal));
        let towards = |part: &Part, outline: Outline| {
            let [x, y] = plane.flat(part.centre);
            let (sin, cos) = y.atan2(x).sin_cos();
            outline.iter().map(|[out, side]| [out * cos - side * sin, out * sin + side * cos]).collect()
        };
        // A centre points nowhere, so it is turned like the face's first piece, which is a corner.
        let corner = &parts[own[0]];
        let patch = |&slot: &usize| {
            let part = &parts[slot];
            let pointer = if part.faces.len() == 1 { corner } else { part };
            Patch { slot: Some(slot), corners: towards(pointer, (self.outline)(part)) }
        };
        let core = self.core.map(|outline| Patch { slot: None, corners: towards(corner, outline) });
        own.iter().map(patch).chain(core).collect()
    }

    fn net(&self, parts: &[Part], grip: Grip, anchors: Vec<usize>) -> Net {
        let mut places = Vec::new();
        // For each sticker, its slot and its face.
        let mut owners = Vec::new();
        for (face, (plane, side)) in self.planes.iter().zip(self.sides).enumerate() {
            let mut patches = self.patches(plane, parts);
            patches.sort_by(|a, b| a.middle(1).total_cmp(&b.middle(1)));
            let mut rows = self.rows.to_vec();
            let points_down = patches[0].middle(1) + patches[patches.len() - 1].middle(1) > 0.0;
            if points_down {
                rows.reverse();
            }
            let [left, top] = (self.text_origin)(side.4);
            let middle = (self.middle)(side.4);
            let drawn =
                |point: &[f64; 2]| [0, 1].map(|axis| self.radius * (middle[axis] + SHRINK * point[axis]));
            for (row, columns) in rows.into_iter().enumerate() {
                let mut in_row: Vec<Patch> = patches.drain(..columns.len()).collect();
                in_row.sort_by(|a, b| a.middle(0).total_cmp(&b.middle(0)));
                for (patch, column) in in_row.iter().zip(columns) {
                    let outline = patch.corners.iter().map(drawn).collect();
                    places.push(Place { row: top + row, column: left + column, square: 0, outline });
                    owners.push((patch.slot, face));
                }
            }
        }
        let slot = |(slot, part): (usize, &Part)| {
            let faces = faces_of(part, &self.planes);
            let sticker = |&face: &usize| owners.iter().position(|&owner| owner == (Some(slot), face));
            let name = format!("the {} {}", place_name(&faces, self.sides, &self.planes), noun(part));
            NetSlot { stickers: faces.iter().filter_map(sticker).collect(), noun: noun(part), name }
        };
        let slots = parts.iter().enumerate().map(slot).collect();
        let mut net = Net::new(net_faces(self.sides), places, slots, grip, anchors);
        net.core = (0..owners.len()).filter(|&sticker| owners[sticker].0.is_none()).collect();
        net
    }
}

/// Its three upright faces stand side by side, as they are seen.
pub(super) fn pyraminx(faces: &[Face], parts: &[Part]) -> Net {
    fn is_tip(part: &Part) -> bool {
        dot(part.centre, part.centre) > 2.0
    }
    let unfolding = Unfolding {
        sides: &PYRAMINX,
        planes: Plane::all(&PYRAMINX, faces, FRONT),
        rows: &[&[4], &[2, 4, 6], &[0, 2, 4, 6, 8]],
        text_origin: |[column, row]| [12 * column, 3 * row],
        middle: |[column, row]| [0.866 + 1.732 * column as f64, 1.0 + row as f64],
        radius: 3.6,
        outline: |part| if is_tip(part) { TRIANGLE_TIP } else { TRIANGLE_INNER },
        core: None,
    };
    let centres = slots_where(parts, |part| part.faces.len() == 3 && !is_tip(part));
    let top = centres.iter().copied().find(|&slot| parts[slot].centre[1] > 0.0).expect("one points up");
    let mut net = unfolding.net(parts, Grip::Corner(top), centres);
    for (slot, part) in net.slots.iter_mut().zip(parts).filter(|(_, part)| part.faces.len() == 3) {
        let shown = faces_of(part, &unfolding.planes);
        let opposite = (0..PYRAMINX.len()).filter(|face| !shown.contains(face));
        let place: String = opposite.map(|face| ["back", "left", "right", "top"][face]).collect();
        slot.noun = if is_tip(part) { "tip" } else { "centre" };
        slot.name = format!("the {place} {}", slot.noun);
    }
    net
}

pub(super) fn skewb(parts: &[Part]) -> Net {
    let unfolding = Unfolding {
        sides: &CUBE,
        planes: Plane::all(&CUBE, &FACES, FRONT),
        rows: &[&[0, 2], &[1], &[0, 2]],
        text_origin: |[column, row]| [6 * column, 4 * row],
        middle: |place| place.map(|index| (index as f64 + 0.5) * std::f64::consts::SQRT_2),
        radius: 2.3,
        outline: |part| if part.faces.len() == 3 { SQUARE_CORNER } else { SQUARE_CENTRE },
        core: None,
    };
    let held = slots_where(parts, |part| part.centre == [1.0; 3]);
    unfolding.net(parts, Grip::Corner(held[0]), held)
}

pub(super) fn megaminx(faces: &[Face], parts: &[Part]) -> Net {
    let above_bottom = faces.iter().find(|face| face.0 == "FR").expect("a net has its solid's faces").1;
    let unfolding = Unfolding {
        sides: &MEGAMINX,
        planes: Plane::all(&MEGAMINX, faces, above_bottom),
        rows: &[&[3], &[1, 5], &[0, 6], &[0, 3, 6], &[0, 3, 6]],
        text_origin: |[column, row]| [7 * column, 6 * row],
        middle: |[column, row]| [0.951 * (column + 1) as f64, [1.0, 2.618, 3.927, 5.545][row]],
        radius: 3.0,
        outline: |part| if part.faces.len() == 3 { PENTAGON_CORNER } else { PENTAGON_EDGE },
        core: Some(PENTAGON_CENTRE),
    };
    unfolding.net(parts, Grip::Core, Vec::new())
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
