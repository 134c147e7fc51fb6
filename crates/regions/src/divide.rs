//! From a map and sizes to a checked division.

use deosil_base::{Budget, Error, Result, Status};

use crate::snake::column_snake;
use crate::{Map, check};

/// The answer of [`divide`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Division {
    /// `Exact` for a division, and `Unknown` if none was found.
    pub status: Status,
    /// The part of each cell, counted from 0. It is empty if there is no division.
    pub assignment: Vec<usize>,
}

/// Divides `map` so that part `i` is connected and has `sizes[i]` cells.
///
/// It finds a division of every map that a path can cover by snaking along the columns.
pub fn divide(map: &Map, sizes: &[usize], budget: &Budget) -> Result<Division> {
    let total: u128 = sizes.iter().map(|&size| size as u128).sum();
    if total != map.cells() as u128 {
        return Err(Error::new(format!(
            "the sizes add up to {total}, but the map has {} cells",
            map.cells()
        )));
    }
    if sizes.contains(&0) {
        return Err(Error::new("a part cannot have size 0"));
    }
    let Some(path) = budget.check().ok().and_then(|()| column_snake(map)) else {
        return Ok(Division { status: Status::Unknown, assignment: Vec::new() });
    };
    let parts = sizes.iter().enumerate().flat_map(|(part, &size)| std::iter::repeat_n(part, size));
    let mut assignment = vec![0; map.cells()];
    for (cell, part) in path.into_iter().zip(parts) {
        assignment[cell] = part;
    }
    assert_eq!(check(map, sizes, &assignment), Ok(()), "a division failed its check");
    Ok(Division { status: Status::Exact, assignment })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_without_a_snake_is_unknown_and_not_impossible() {
        let ring = Map::grid(3, 3, |x, y| (x, y) != (1, 1)).unwrap();
        assert_eq!(divide(&ring, &[4, 4], &Budget::default()).unwrap().status, Status::Unknown);
    }

    #[test]
    fn sizes_must_add_up() {
        let error = divide(&Map::grid(4, 4, |_, _| true).unwrap(), &[9, 8], &Budget::default()).unwrap_err();
        assert_eq!(error.message(), "the sizes add up to 17, but the map has 16 cells");
    }
}
