//! Verifies a division by flood fill, with nothing from the solver.

use std::fmt;

use deosil_base::wording::quoted;

use crate::model::{Bounds, Map, Request};

/// What is wrong with a division.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The assignment does not give each cell one of the parts.
    Malformed,
    /// A part has the wrong number of cells.
    #[non_exhaustive]
    Size {
        /// The part, counted from 0.
        part: usize,
        /// The cells that it has.
        cells: usize,
    },
    /// A part is not connected.
    #[non_exhaustive]
    InPieces {
        /// The part, counted from 0.
        part: usize,
        /// The number of its pieces.
        pieces: usize,
    },
    /// A part has no cell.
    #[non_exhaustive]
    Empty {
        /// The part, counted from 0.
        part: usize,
    },
    /// A part is too light or too heavy.
    #[non_exhaustive]
    Weight {
        /// The part, counted from 0.
        part: usize,
        /// What it weighs.
        weight: u64,
        /// The least that it may weigh.
        least: u64,
        /// The most that it may weigh.
        most: u64,
    },
    /// A part is too light or too heavy by a weight after the first.
    #[non_exhaustive]
    FurtherWeight {
        /// The part, counted from 0.
        part: usize,
        /// Which weight it is, counted from 0.
        scale: usize,
        /// What it weighs.
        weight: u64,
        /// The least that it may weigh.
        least: u64,
        /// The most that it may weigh.
        most: u64,
    },
    /// A part lacks a cell that is pinned to it.
    #[non_exhaustive]
    Pin {
        /// The part, counted from 0.
        part: usize,
        /// The cell.
        cell: usize,
    },
}

/// One part of a division.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// The number of its cells.
    pub cells: usize,
    /// Their weight, in the units of [`Map::amount`].
    pub weight: u64,
    /// How far that lies above its ideal, as a fraction of the ideal.
    pub deviation: f64,
    /// The first cell of each of its pieces.
    pieces: Vec<usize>,
}

/// A part by a weight after the first.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FurtherWeight {
    /// What it weighs, in the units of [`Map::amount`].
    pub weight: u64,
    /// How far that lies above its ideal, as a fraction of the ideal.
    pub deviation: f64,
}

/// The answer of [`verify`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Everything that is wrong. It is empty for a valid division.
    pub faults: Vec<Fault>,
    /// The parts, in order.
    pub parts: Vec<Part>,
    /// The parts by each weight after the first.
    pub further_weights: Vec<Vec<FurtherWeight>>,
    /// The number of edges between parts.
    pub cut: usize,
    /// Their weight, if the map's edges have weights.
    pub cut_weight: Option<u64>,
}

impl Fault {
    /// The part that is at fault.
    pub fn part(&self) -> Option<usize> {
        match *self {
            Self::Malformed => None,
            Self::Size { part, .. }
            | Self::InPieces { part, .. }
            | Self::Empty { part }
            | Self::Weight { part, .. }
            | Self::FurtherWeight { part, .. }
            | Self::Pin { part, .. } => Some(part),
        }
    }
}

impl Report {
    /// A sentence for each fault, with the cells named as `map` names them. `name` names a part.
    pub fn explain(&self, map: &Map, name: impl Fn(usize) -> String) -> Vec<String> {
        let mention = |cell: usize| map.mention(cell as u32);
        let wrong_weight = |part: usize, scale: usize, weight: u64, wanted: Bounds| {
            let measure = match map.scales.get(scale) {
                Some(own) if map.scales.len() > 1 => format!("weight {} of", quoted(&own.name)),
                _ if map.is_weighed() => "weight".to_owned(),
                _ => "size".to_owned(),
            };
            let weight = map.amount(scale, weight).grouped();
            let has = format!("part {} has {measure} {weight}", name(part));
            if wanted.least > wanted.most {
                return format!("{has}, and none that it could have is near enough to its ideal");
            }
            format!("{has}, but needs {}", wanted.in_words(map.places(scale)))
        };
        let explain = |fault: &Fault| match *fault {
            Fault::InPieces { part, pieces } => {
                let [a, b] = [0, 1].map(|piece| mention(self.parts[part].pieces[piece]));
                format!("part {} is in {pieces} pieces: no path within it joins {a} and {b}", name(part))
            }
            Fault::Pin { part, cell } => {
                format!("part {} lacks {}, which is pinned to it", name(part), mention(cell))
            }
            Fault::Empty { part } => format!("part {} is empty", name(part)),
            Fault::Weight { part, weight, least, most } => {
                wrong_weight(part, 0, weight, Bounds { least, most })
            }
            Fault::FurtherWeight { part, scale, weight, least, most } => {
                wrong_weight(part, scale, weight, Bounds { least, most })
            }
            Fault::Malformed | Fault::Size { .. } => fault.to_string(),
        };
        self.faults.iter().map(explain).collect()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => write!(f, "the assignment does not give each cell one of the parts"),
            Self::Size { part, cells } => write!(f, "part {part} has the wrong size, {cells}"),
            Self::InPieces { part, pieces } => write!(f, "part {part} is in {pieces} pieces"),
            Self::Empty { part } => write!(f, "part {part} is empty"),
            Self::Weight { part, weight, .. } | Self::FurtherWeight { part, weight, .. } => {
                write!(f, "part {part} has the wrong weight, {weight}")
            }
            Self::Pin { part, cell } => write!(f, "part {part} lacks cell {cell}, which is pinned to it"),
        }
    }
}

/// Measures the division of `map` in which cell `i` is in part `assignment[i]`, and holds it against `request`.
///
/// # Errors
///
/// If the request does not suit the map, as for [`solve`](crate::solve()). What is wrong with the division is no
/// error, but in [`Report::faults`].
pub fn verify(map: &Map, request: &Request, assignment: &[usize]) -> deosil_base::Result<Report> {
    let bounds = request.bounds(map)?;
    let Some(mut parts) = measure(map, bounds.len(), assignment) else {
        return Ok(Report {
            faults: vec![Fault::Malformed],
            parts: Vec::new(),
            further_weights: Vec::new(),
            cut: 0,
            cut_weight: None,
        });
    };
    let mut faults = Vec::new();
    let ideal = request.ideals(map, 0);
    for (part, (measured, Bounds { least, most })) in parts.iter_mut().zip(bounds).enumerate() {
        let weight = measured.weight;
        measured.deviation = deviation(weight, ideal(part));
        match measured.pieces.len() {
            0 => faults.push(Fault::Empty { part }),
            1 => {}
            pieces => faults.push(Fault::InPieces { part, pieces }),
        }
        if measured.cells > 0 && !(least..=most).contains(&weight) {
            faults.push(Fault::Weight { part, weight, least, most });
        }
    }
    let mut further_weights = Vec::new();
    for scale in 1..map.graph.scales() {
        let mut weights = vec![0; parts.len()];
        for (cell, &part) in (0..).zip(assignment) {
            weights[part] += map.graph.weight_on(scale, cell);
        }
        let ideal = request.ideals(map, scale);
        let mut measured = Vec::new();
        for (part, Bounds { least, most }) in request.bounds_on(map, scale).into_iter().enumerate() {
            let weight = weights[part];
            measured.push(FurtherWeight { weight, deviation: deviation(weight, ideal(part)) });
            if parts[part].cells > 0 && !(least..=most).contains(&weight) {
                faults.push(Fault::FurtherWeight { part, scale, weight, least, most });
            }
        }
        further_weights.push(measured);
    }
    let strays = request.pins.iter().filter(|&&(cell, part)| assignment[cell] != part);
    faults.extend(strays.map(|&(cell, part)| Fault::Pin { part, cell }));
    let mut cut = 0;
    let mut cut_weight = 0;
    for (a, b, cost) in map.graph.edges() {
        if assignment[a as usize] != assignment[b as usize] {
            cut += 1;
            cut_weight += cost;
        }
    }
    Ok(Report {
        faults,
        parts,
        further_weights,
        cut,
        cut_weight: map.graph.has_costs().then_some(cut_weight),
    })
}

fn deviation(weight: u64, ideal: f64) -> f64 {
    if ideal > 0.0 { weight as f64 / ideal - 1.0 } else { 0.0 }
}

/// Checks that in `assignment` each part `i` is connected and has `sizes[i]` cells.
///
/// # Errors
///
/// A [`Fault`]: that the assignment is malformed, or else the first wrong size, or else the first part in pieces.
pub fn check(map: &Map, sizes: &[usize], assignment: &[usize]) -> Result<(), Fault> {
    let parts = measure(map, sizes.len(), assignment).ok_or(Fault::Malformed)?;
    if let Some(part) = (0..sizes.len()).find(|&part| parts[part].cells != sizes[part]) {
        return Err(Fault::Size { part, cells: parts[part].cells });
    }
    match parts.iter().position(|part| part.pieces.len() > 1) {
        Some(part) => Err(Fault::InPieces { part, pieces: parts[part].pieces.len() }),
        None => Ok(()),
    }
}

fn measure(map: &Map, count: usize, assignment: &[usize]) -> Option<Vec<Part>> {
    if assignment.len() != map.cells() || assignment.iter().any(|&part| part >= count) {
        return None;
    }
    let mut parts = vec![Part { cells: 0, weight: 0, deviation: 0.0, pieces: Vec::new() }; count];
    let mut seen = vec![false; map.cells()];
    let mut waiting = Vec::new();
    for (first, &part) in assignment.iter().enumerate() {
        if !seen[first] {
            seen[first] = true;
            parts[part].pieces.push(first);
            waiting.push(first as u32);
        }
        while let Some(cell) = waiting.pop() {
            parts[part].cells += 1;
            parts[part].weight += map.graph.weight(cell);
            for &next in map.graph.around(cell) {
                if assignment[next as usize] == part && !seen[next as usize] {
                    seen[next as usize] = true;
                    waiting.push(next);
                }
            }
        }
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_is_named() {
        let map = Map::grid(2, 2, |_, _| true).unwrap();
        assert_eq!(check(&map, &[2, 2], &[0, 0, 1, 1]), Ok(()));
        assert_eq!(check(&map, &[2, 2], &[0, 1, 1, 0]), Err(Fault::InPieces { part: 0, pieces: 2 }));
        assert_eq!(check(&map, &[2, 2], &[0, 1, 1, 1]), Err(Fault::Size { part: 0, cells: 1 }));
        assert_eq!(check(&map, &[2, 2], &[0, 0, 1, 2]), Err(Fault::Malformed));
    }
}
