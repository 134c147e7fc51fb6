//! A division as a picture. Neighbouring parts get different colours.

use deosil_base::wording::markup;

use super::letter;
use crate::Map;
use crate::model::{Graph, Grid, NONE};

/// Paul Tol's light and muted schemes, which stay apart for colour-blind readers.
const COLOURS: [u32; 12] = [
    0x77aadd, 0xee8866, 0xeedd88, 0x44bb99, 0xffaabb, 0x99ddff, 0xbbcc33, 0xaa4499, 0xdddddd, 0xcc6677,
    0x999933, 0x117733,
];
const SIDE: f64 = 800.0;
const MARGIN: f64 = 20.0;

impl Map {
    /// A colour for each of the `parts` of a division, as `0xRRGGBB`. Neighbours differ wherever they can.
    pub fn colours(&self, assignment: &[usize], parts: usize) -> Vec<u32> {
        let part =
            |cell: u32| assignment.get(cell as usize).filter(|&&part| part < parts).map(|&part| part as u32);
        let contacts = Graph::from_edges(
            parts,
            self.graph.edges().filter_map(|(a, b, _)| Some((part(a)?, part(b)?, 1))),
        );
        let mut colours = vec![NONE; parts];
        for part in 0..parts {
            let mut choices = (0..COLOURS.len()).map(|step| COLOURS[(part + step) % COLOURS.len()]);
            let is_free = |colour: &u32| {
                contacts.around(part as u32).iter().all(|&other| colours[other as usize] != *colour)
            };
            colours[part] = choices.find(is_free).unwrap_or(COLOURS[0]);
        }
        colours
    }
}

pub(super) fn svg(map: &Map, assignment: &[usize], parts: usize) -> String {
    let colours = map.colours(assignment, parts);
    let (points, [width, height], body) = match &map.grid {
        Some(grid) => grid_shapes(map, grid, assignment, &colours),
        None => graph_shapes(map, assignment, &colours),
    };
    let scale = SIDE / width.max(height);
    let size = (map.cells() as f64 / parts as f64).sqrt().min(18.0 / scale).max(0.7);
    let mut labels = String::new();
    for (part, [x, y]) in middles(&points, assignment, parts).into_iter().enumerate().take(500) {
        let name =
            if map.grid.is_some() && parts <= 62 { letter(part).to_string() } else { part.to_string() };
        labels += &format!("<text x='{x:.1}' y='{:.2}'>{name}</text>", y + size * 0.33);
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width:.0} {height:.0}' width='{:.0}' height='{:.0}' role='img'>\n\
         <title>A map in {parts} parts</title>\n{body}\n<g font-family='sans-serif' font-size='{size:.2}' text-anchor='middle' \
         stroke='#fff' stroke-width='{:.2}' paint-order='stroke'>{labels}</g>\n</svg>\n",
        (width * scale).ceil(),
        (height * scale).ceil(),
        size / 6.0
    )
}

/// Where the cells lie, the size of the picture, and its shapes.
type Shapes = (Vec<[f64; 2]>, [f64; 2], String);

fn grid_shapes(map: &Map, grid: &Grid, assignment: &[usize], colours: &[u32]) -> Shapes {
    let part_at = |x: usize, y: usize| map.cell_at(x, y).map(|cell| assignment[cell]);
    let (mut fills, mut borders) = (vec![String::new(); colours.len()], String::new());
    for y in 0..=grid.height {
        let mut run = 0;
        for x in 0..=grid.width {
            let (here, left) = (part_at(x, y), part_at(x.wrapping_sub(1), y));
            if here != left {
                left.into_iter().for_each(|part| fills[part] += &format!("M{run} {y}H{x}v1H{run}z"));
                borders += &format!("M{x} {y}v1");
                run = x;
            }
            if here != part_at(x, y.wrapping_sub(1)) {
                borders += &format!("M{x} {y}h1");
            }
        }
    }
    let fill =
        |(path, colour)| format!("<path fill='#{colour:06x}' shape-rendering='crispEdges' d='{path}'/>\n");
    let line = (grid.width.max(grid.height) as f64 / 400.0).min(0.2);
    let body = fills.iter().zip(colours).map(fill).collect::<String>()
        + &format!(
            "<path fill='none' stroke='#222' stroke-width='{line:.3}' stroke-linecap='square' d='{borders}'/>"
        );
    let points = (0..map.cells()).map(|cell| grid.place(cell)).map(|(x, y)| [x as f64 + 0.5, y as f64 + 0.5]);
    (points.collect(), [grid.width as f64, grid.height as f64], body)
}

fn graph_shapes(map: &Map, assignment: &[usize], colours: &[u32]) -> Shapes {
    let (points, size) = laid_out(map);
    let mut paths = vec![String::new(); colours.len() + 1];
    for (a, b, _) in map.graph.edges() {
        let ([ax, ay], [bx, by], part) = (points[a as usize], points[b as usize], assignment[a as usize]);
        paths[if part == assignment[b as usize] { part } else { colours.len() }] +=
            &format!("M{ax:.1} {ay:.1}L{bx:.1} {by:.1}");
    }
    let mut body = format!("<path stroke='#888' stroke-dasharray='2 3' d='{}'/>\n", paths[colours.len()]);
    for (path, colour) in paths.iter().zip(colours) {
        body += &format!("<path stroke='#{colour:06x}' stroke-width='2' d='{path}'/>\n");
    }
    for (cell, ([x, y], &part)) in points.iter().zip(assignment).enumerate() {
        body += &format!(
            "<circle cx='{x:.1}' cy='{y:.1}' r='{:.1}' fill='#{:06x}' stroke='#222' stroke-width='.5'><title>{}: part {part}</title></circle>\n",
            radius(map),
            colours[part],
            markup(&map.name(cell))
        );
    }
    (points, size, body)
}

fn radius(map: &Map) -> f64 {
    (100.0 / (map.cells() as f64).sqrt()).clamp(1.0, 12.0)
}

/// For each part, the point of it that is nearest its centre.
fn middles(points: &[[f64; 2]], assignment: &[usize], parts: usize) -> Vec<[f64; 2]> {
    let mut sums = vec![[0.0; 3]; parts];
    for (point, &part) in points.iter().zip(assignment) {
        sums[part] = [sums[part][0] + point[0], sums[part][1] + point[1], sums[part][2] + 1.0];
    }
    let mut nearest = vec![(f64::INFINITY, [-1e3; 2]); parts];
    for (&point, &part) in points.iter().zip(assignment) {
        let [x, y, count] = sums[part];
        let distance = (point[0] - x / count).hypot(point[1] - y / count);
        if distance < nearest[part].0 {
            nearest[part] = (distance, point);
        }
    }
    nearest.into_iter().map(|(_, point)| point).collect()
}

/// A graph's nodes in a picture, and its size.
fn laid_out(map: &Map) -> (Vec<[f64; 2]>, [f64; 2]) {
    let points = if map.points.is_empty() {
        by_distances(&map.graph)
    } else {
        map.points.iter().map(|&[x, y]| [x, -y]).collect()
    };
    let range = |axis: usize| {
        points
            .iter()
            .fold([f64::MAX, f64::MIN], |[low, high], point| [low.min(point[axis]), high.max(point[axis])])
    };
    let ([left, right], [top, bottom]) = (range(0), range(1));
    let scale = (SIDE - 2.0 * MARGIN) / (right - left).max(bottom - top).max(1e-9);
    let place = |[x, y]: [f64; 2]| [MARGIN + (x - left) * scale, MARGIN + (y - top) * scale];
    (points.iter().copied().map(place).collect(), place([right, bottom]).map(|end| (end + MARGIN).ceil()))
}

/// Places nodes by their distances from four that lie far apart, with the islands side by side.
fn by_distances(graph: &Graph) -> Vec<[f64; 2]> {
    let (mut points, mut offset) = (vec![[0.0; 2]; graph.cells()], 0.0);
    let mut distances = [(); 4].map(|()| vec![NONE; graph.cells()]);
    for island in graph.islands() {
        for pole in 0..4 {
            let remoteness = |&cell: &u32| distances[..pole].iter().map(|from| from[cell as usize]).min();
            let start = island.iter().copied().max_by_key(remoteness).unwrap_or(0);
            graph.measure(start, &mut distances[pole]);
        }
        let reach =
            island.iter().map(|&cell| f64::from(distances[0][cell as usize])).fold(0.0, f64::max) + 1.0;
        for &cell in &island {
            let [a, b, c, d] = [0, 1, 2, 3].map(|pole| f64::from(distances[pole][cell as usize]));
            // The golden angle parts nodes that have the same distances.
            let (sine, cosine) = (f64::from(cell) * 2.4).sin_cos();
            points[cell as usize] = [offset + reach + a - b + 0.4 * cosine, c - d + 0.4 * sine];
        }
        offset += 2.0 * reach;
    }
    points
}

/// A large grid has a pixel for each square. Sea is transparent.
pub(super) fn png(map: &Map, assignment: &[usize], parts: usize) -> Result<Vec<u8>, png::EncodingError> {
    let colours = map.colours(assignment, parts);
    let paint = |cell: usize| (colours[assignment[cell]] << 8 | 0xff).to_be_bytes();
    let (width, pixels): (usize, Vec<[u8; 4]>) = match map.size() {
        Some((width, height)) => {
            let zoom = (SIDE as usize / width.max(height)).max(1);
            let pixel = |at: usize| {
                map.cell_at(at % (width * zoom) / zoom, at / (width * zoom) / zoom).map_or([0; 4], paint)
            };
            (width * zoom, (0..width * height * zoom * zoom).map(pixel).collect())
        }
        None => graph_pixels(map, assignment, paint),
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    Ok(file)
}

fn graph_pixels(map: &Map, assignment: &[usize], paint: impl Fn(usize) -> [u8; 4]) -> (usize, Vec<[u8; 4]>) {
    let (points, size) = laid_out(map);
    let [width, height] = size.map(|side| side as usize);
    let mut pixels = vec![[0xff; 4]; width * height];
    let mut dot = |[x, y]: [f64; 2], radius: f64, cell: usize| {
        let reach = radius as i32;
        for (dx, dy) in
            (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (f64::from(dx), f64::from(dy))))
        {
            if dx.hypot(dy) <= radius {
                pixels[(y + dy) as usize * width + (x + dx) as usize] = paint(cell);
            }
        }
    };
    for (a, b, _) in map.graph.edges().filter(|&(a, b, _)| assignment[a as usize] == assignment[b as usize]) {
        let ([ax, ay], [bx, by]) = (points[a as usize], points[b as usize]);
        let length = (bx - ax).hypot(by - ay).max(1.0);
        for share in (0..length as usize).map(|step| step as f64 / length) {
            dot([ax + share * (bx - ax), ay + share * (by - ay)], 1.0, a as usize);
        }
    }
    points.iter().enumerate().for_each(|(cell, &point)| dot(point, radius(map), cell));
    (width, pixels)
}
