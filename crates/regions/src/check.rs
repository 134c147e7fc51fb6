//! Verifies a division by flood fill, with nothing from the solver.

use std::fmt;

use crate::Map;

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
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => write!(f, "the assignment does not give each cell one of the parts"),
            Self::Size { part, cells } => write!(f, "part {part} has the wrong size, {cells}"),
            Self::InPieces { part, pieces } => write!(f, "part {part} is in {pieces} pieces"),
        }
    }
}

/// Checks that in `assignment` each part `i` is connected and has `sizes[i]` cells.
pub fn check(map: &Map, sizes: &[usize], assignment: &[usize]) -> Result<(), Fault> {
    if assignment.len() != map.cells() || assignment.iter().any(|&part| part >= sizes.len()) {
        return Err(Fault::Malformed);
    }
    let (mut cells, mut pieces) = (vec![0; sizes.len()], vec![0; sizes.len()]);
    let mut seen = vec![false; map.cells()];
    for (first, &part) in assignment.iter().enumerate() {
        pieces[part] += usize::from(!seen[first]);
        let mut waiting = vec![first];
        while let Some(cell) = waiting.pop() {
            if assignment[cell] == part && !std::mem::replace(&mut seen[cell], true) {
                cells[part] += 1;
                waiting.extend(map.neighbours(cell));
            }
        }
    }
    if let Some(part) = (0..sizes.len()).find(|&part| cells[part] != sizes[part]) {
        return Err(Fault::Size { part, cells: cells[part] });
    }
    match pieces.iter().position(|&count| count > 1) {
        Some(part) => Err(Fault::InPieces { part, pieces: pieces[part] }),
        None => Ok(()),
    }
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
