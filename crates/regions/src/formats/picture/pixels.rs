//! A division as PNG.

use deosil_base::Result;

use super::layout::{laid_out, radius};
use super::{SIDE, prepare};
use crate::formats::export::cannot_write;
use crate::model::{Map, Meter};

/// In the picture, and at worst in the file.
const BYTES_A_PIXEL: usize = 6;

/// A large grid has a pixel for each square. Sea is transparent.
pub(crate) fn png(map: &Map, assignment: &[usize], parts: usize, meter: &mut Meter) -> Result<Vec<u8>> {
    prepare(map, assignment, meter)?;
    let colours = map.colours(assignment, parts);
    let paint = |cell: usize| (colours[assignment[cell]] << 8 | 0xff).to_be_bytes();
    let (width, pixels): (usize, Vec<[u8; 4]>) = match map.size() {
        Some((width, height)) => {
            let zoom = (SIDE as usize / width.max(height)).max(1);
            meter.step(width * height * zoom * zoom * BYTES_A_PIXEL)?;
            let pixel = |at: usize| {
                map.cell_at(at % (width * zoom) / zoom, at / (width * zoom) / zoom).map_or([0; 4], paint)
            };
            (width * zoom, (0..width * height * zoom * zoom).map(pixel).collect())
        }
        None => graph_pixels(map, assignment, paint, meter)?,
    };
    encoded(width, pixels.as_flattened())
}

/// The file for rows of red, green, blue and opacity.
pub(super) fn encoded(width: usize, pixels: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / 4 / width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels)).map_err(cannot_write)?;
    Ok(file)
}

fn graph_pixels(
    map: &Map,
    assignment: &[usize],
    paint: impl Fn(usize) -> [u8; 4],
    meter: &mut Meter,
) -> Result<(usize, Vec<[u8; 4]>)> {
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
        let [ax, ay] = points[a as usize];
        let [bx, by] = points[b as usize];
        let length = (bx - ax).hypot(by - ay).max(1.0);
        for along in (0..length as usize).map(|step| step as f64 / length) {
            meter.step(0)?;
            dot([ax + along * (bx - ax), ay + along * (by - ay)], 1.0, a as usize);
        }
    }
    for (cell, &point) in points.iter().enumerate() {
        dot(point, radius(map), cell);
    }
    Ok((width, pixels))
}
