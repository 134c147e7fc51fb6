//! A division as SVG, with borders and labels.

use deosil_base::Result;
use deosil_base::wording::markup;

use super::layout::{laid_out, radius};
use super::{SIDE, prepare};
use crate::formats::export::{LETTERS, PartNames, letter};
use crate::model::{Grid, Map, Meter};

/// Only so many parts get a label. More would hide the map.
const MOST_LABELS: usize = 500;
/// In pixels. It can still be read when the picture is shrunk to fit a phone.
const LABEL_SIZE: f64 = 32.0;
/// A piece of text stands in its path, in the body and in the file.
const COPIES: usize = 3;
/// A part's path, however short, and the search for its middle.
const BYTES_A_PART: usize = 300;

pub(super) fn append(text: &mut String, piece: &str, meter: &mut Meter) -> Result<()> {
    meter.step(COPIES * piece.len())?;
    text.push_str(piece);
    Ok(())
}

pub(crate) fn svg(
    map: &Map,
    assignment: &[usize],
    parts: usize,
    names: &PartNames<'_>,
    meter: &mut Meter,
) -> Result<String> {
    prepare(map, assignment, meter)?;
    meter.step(parts * BYTES_A_PART + map.cells() * size_of::<[f64; 2]>())?;
    let colours = map.colours(assignment, parts);
    let Shapes { points, size: [width, height], body } = match &map.grid {
        Some(grid) => grid_shapes(map, grid, assignment, &colours, meter)?,
        None => graph_shapes(map, assignment, &colours, names, meter)?,
    };
    let scale = SIDE / width.max(height);
    // A label is no wider than a square part would be.
    let side = (width * height / parts as f64).sqrt();
    let size = (LABEL_SIZE / scale).min(side / 2.0).max(0.7);
    let labelled = if parts > 1 { MOST_LABELS } else { 0 };
    let mut labels = String::new();
    for (part, [x, y]) in middles(&points, assignment, parts).into_iter().enumerate().take(labelled) {
        let name = if map.grid.is_some() && names.given(part).is_none() && parts <= LETTERS.len() {
            letter(part).to_string()
        } else {
            markup(&names.get(part))
        };
        labels += &format!("<text x='{x:.1}' y='{:.2}'>{name}</text>", y + size * 0.33);
    }
    Ok(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width:.0} {height:.0}' width='{:.0}' height='{:.0}' role='img'>\n\
         <title>A map in {parts} parts</title>\n{body}\n<g font-family='sans-serif' font-size='{size:.2}' text-anchor='middle' \
         stroke='#fff' stroke-width='{:.2}' paint-order='stroke'>{labels}</g>\n</svg>\n",
        (width * scale).ceil(),
        (height * scale).ceil(),
        size / 6.0
    ))
}

struct Shapes {
    /// Where the cells lie.
    points: Vec<[f64; 2]>,
    /// Of the picture.
    size: [f64; 2],
    body: String,
}

fn grid_shapes(
    map: &Map,
    grid: &Grid,
    assignment: &[usize],
    colours: &[u32],
    meter: &mut Meter,
) -> Result<Shapes> {
    let part_at = |x: usize, y: usize| map.cell_at(x, y).map(|cell| assignment[cell]);
    let mut fills = vec![String::new(); colours.len()];
    let mut borders = String::new();
    for y in 0..=grid.height {
        let mut run = 0;
        for x in 0..=grid.width {
            meter.step(0)?;
            let here = part_at(x, y);
            let left = part_at(x.wrapping_sub(1), y);
            if here != left {
                if let Some(part) = left {
                    append(&mut fills[part], &format!("M{run} {y}H{x}v1H{run}z"), meter)?;
                }
                append(&mut borders, &format!("M{x} {y}v1"), meter)?;
                run = x;
            }
            if here != part_at(x, y.wrapping_sub(1)) {
                append(&mut borders, &format!("M{x} {y}h1"), meter)?;
            }
        }
    }
    let fill = |(part, (path, colour))| {
        format!("<path fill='#{colour:06x}' data-part='{part}' shape-rendering='crispEdges' d='{path}'/>\n")
    };
    let line = (grid.width.max(grid.height) as f64 / 400.0).min(0.2);
    let body = fills.iter().zip(colours).enumerate().map(fill).collect::<String>()
        + &format!(
            "<path fill='none' stroke='#222' stroke-width='{line:.3}' stroke-linecap='square' d='{borders}'/>"
        );
    let points = (0..map.cells()).map(|cell| grid.place(cell)).map(|(x, y)| [x as f64 + 0.5, y as f64 + 0.5]);
    Ok(Shapes { points: points.collect(), size: [grid.width as f64, grid.height as f64], body })
}

fn graph_shapes(
    map: &Map,
    assignment: &[usize],
    colours: &[u32],
    names: &PartNames<'_>,
    meter: &mut Meter,
) -> Result<Shapes> {
    let (points, size) = laid_out(map);
    let mut paths = vec![String::new(); colours.len() + 1];
    for (a, b, _) in map.graph.edges() {
        let [ax, ay] = points[a as usize];
        let [bx, by] = points[b as usize];
        let part = assignment[a as usize];
        let path = &mut paths[if part == assignment[b as usize] { part } else { colours.len() }];
        append(path, &format!("M{ax:.1} {ay:.1}L{bx:.1} {by:.1}"), meter)?;
    }
    let mut body = format!("<path stroke='#888' stroke-dasharray='2 3' d='{}'/>\n", paths[colours.len()]);
    for (path, colour) in paths.iter().zip(colours) {
        body += &format!("<path stroke='#{colour:06x}' stroke-width='2' d='{path}'/>\n");
    }
    for (cell, ([x, y], &part)) in points.iter().zip(assignment).enumerate() {
        let circle = format!(
            "<circle cx='{x:.1}' cy='{y:.1}' r='{:.1}' fill='#{:06x}' data-part='{part}' stroke='#222' stroke-width='.5'><title>{}: part {}</title></circle>\n",
            radius(map),
            colours[part],
            markup(&map.name(cell)),
            markup(&names.get(part))
        );
        append(&mut body, &circle, meter)?;
    }
    Ok(Shapes { points, size, body })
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
