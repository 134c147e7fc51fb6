//! Identical pieces: which elements keep a colouring, and whether some element makes it from another.
//!
//! Both are searches down the stabiliser chain. Elements that only swap identical pieces would multiply
//! every dead end, so the stabiliser is built from the deepest level up, and of the elements that differ
//! by a known part of it, only the least is tried.

use deosil_base::Stop;
use num_bigint::BigUint;

use super::{Chain, Effort};
use crate::perm::{Perm, compose, identity};

/// Points with rarer colours come first: they leave the fewest choices.
pub(super) fn base_order(colouring: &[u16]) -> Vec<usize> {
    let mut counts = vec![0; colouring.iter().max().map_or(0, |&last| usize::from(last) + 1)];
    colouring.iter().for_each(|&colour| counts[usize::from(colour)] += 1);
    let mut points: Vec<usize> = (0..colouring.len()).collect();
    points.sort_by_key(|&point| (counts[usize::from(colouring[point])], colouring[point]));
    points
}

pub(super) struct Stabiliser {
    colouring: Vec<u16>,
    /// For each level, the points whose images are known once its coset is chosen.
    settled: Vec<Vec<usize>>,
    /// The points that no element moves.
    fixed: Vec<usize>,
    /// For each level, how many images the stabiliser gives its point.
    orbit_sizes: Vec<usize>,
    /// For each point, the levels' points whose images must be smaller than its own.
    smaller: Vec<Vec<usize>>,
}

impl Stabiliser {
    pub(super) fn new(chain: &Chain, colouring: &[u16], effort: &mut Effort<'_>) -> Result<Self, Stop> {
        let mut fixed: Vec<usize> = (0..chain.points).collect();
        let mut settled = vec![Vec::new(); chain.levels.len()];
        for (depth, level) in chain.levels.iter().enumerate().rev() {
            (fixed, settled[depth]) = fixed
                .iter()
                .partition(|&&point| level.cosets.iter().all(|coset| usize::from(coset[point]) == point));
        }
        let (orbit_sizes, smaller) = (vec![1; chain.levels.len()], vec![Vec::new(); chain.points]);
        let mut stabiliser = Self { colouring: colouring.to_vec(), settled, fixed, orbit_sizes, smaller };
        // Points that the elements found so far connect share a class.
        let mut class_of: Vec<usize> = (0..chain.points).collect();
        for (depth, level) in chain.levels.iter().enumerate().rev() {
            let mut tried = vec![level.point];
            for coset in &level.cosets[1..] {
                let image = usize::from(coset[level.point]);
                if colouring[image] != colouring[level.point]
                    || tried.iter().any(|&other| class_of[other] == class_of[image])
                {
                    continue;
                }
                tried.push(image);
                if stabiliser.fits(depth, coset, colouring)
                    && let Some(element) = stabiliser.complete(chain, depth + 1, coset, colouring, effort)?
                {
                    join_classes(&mut class_of, &element);
                }
            }
            for point in (0..chain.points)
                .filter(|&point| point != level.point && class_of[point] == class_of[level.point])
            {
                stabiliser.orbit_sizes[depth] += 1;
                stabiliser.smaller[point].push(level.point);
            }
        }
        Ok(stabiliser)
    }

    pub(super) fn order(&self) -> BigUint {
        self.orbit_sizes.iter().copied().product()
    }

    /// An element that turns `from` into the colouring.
    pub(super) fn way_from(
        &self,
        chain: &Chain,
        from: &[u16],
        effort: &mut Effort<'_>,
    ) -> Result<Option<Perm>, Stop> {
        let agrees = self.fixed.iter().all(|&point| from[point] == self.colouring[point]);
        if agrees { self.complete(chain, 0, &identity(chain.points), from, effort) } else { Ok(None) }
    }

    fn fits(&self, depth: usize, element: &[u16], from: &[u16]) -> bool {
        self.settled[depth].iter().all(|&point| {
            from[usize::from(element[point])] == self.colouring[point]
                && self.smaller[point].iter().all(|&other| element[other] < element[point])
        })
    }

    /// Chooses the cosets from `depth` on, so that `start` times them turns `from` into the colouring.
    fn complete(
        &self,
        chain: &Chain,
        depth: usize,
        start: &[u16],
        from: &[u16],
        effort: &mut Effort<'_>,
    ) -> Result<Option<Perm>, Stop> {
        let Some(level) = chain.levels.get(depth) else { return Ok(Some(start.to_vec())) };
        let image = |coset: &[u16]| start[usize::from(coset[level.point])];
        let mut candidates: Vec<_> = level
            .cosets
            .iter()
            .filter(|coset| from[usize::from(image(coset))] == self.colouring[level.point])
            .collect();
        candidates.sort_by_key(|coset| image(coset));
        // The rest of the point's orbit under the stabiliser needs larger images.
        candidates.truncate((candidates.len() + 1).saturating_sub(self.orbit_sizes[depth]));
        for coset in candidates {
            effort.spend(chain.points + 100)?;
            let element = compose(start, coset);
            if self.fits(depth, &element, from)
                && let Some(whole) = self.complete(chain, depth + 1, &element, from, effort)?
            {
                return Ok(Some(whole));
            }
        }
        Ok(None)
    }
}

fn join_classes(class_of: &mut [usize], element: &[u16]) {
    for (point, &image) in element.iter().enumerate() {
        let (kept, merged) = (class_of[point], class_of[usize::from(image)]);
        if kept != merged {
            class_of.iter_mut().filter(|class| **class == merged).for_each(|class| *class = kept);
        }
    }
}
