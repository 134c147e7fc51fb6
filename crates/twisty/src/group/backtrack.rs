//! Identical pieces: which elements keep a colouring, and whether some element makes it from another.
//!
//! Both are searches down the stabiliser chain. Elements that only swap identical pieces would multiply
//! every dead end, so the stabiliser is built from the deepest level up, and of the elements that differ
//! by a known part of it, only the least is tried.

use deosil_base::Stop;
use num_bigint::BigUint;

use super::{Chain, Effort};
use crate::perm::{Perm, compose, identity};

/// What trying an element costs besides its points, in steps of an [`Effort`]. With less, a search on few points
/// would outlast its cap. With more, it would give up early.
const STEPS_PER_TRY: usize = 100;

/// Points with rarer colours come first: they leave the fewest choices.
pub(super) fn base_order(colouring: &[u16]) -> Vec<usize> {
    let mut counts = vec![0; colouring.iter().max().map_or(0, |&last| usize::from(last) + 1)];
    for &colour in colouring {
        counts[usize::from(colour)] += 1;
    }
    let mut points: Vec<usize> = (0..colouring.len()).collect();
    points.sort_by_key(|&point| (counts[usize::from(colouring[point])], colouring[point]));
    points
}

/// The subgroup that leaves a colouring as it is.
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
            let is_fixed =
                |&point: &usize| level.transversal.iter().all(|element| usize::from(element[point]) == point);
            (fixed, settled[depth]) = fixed.into_iter().partition(is_fixed);
        }
        let orbit_sizes = vec![1; chain.levels.len()];
        let smaller = vec![Vec::new(); chain.points];
        let mut stabiliser = Self { colouring: colouring.to_vec(), settled, fixed, orbit_sizes, smaller };
        // Points that the elements found so far connect share a class.
        let mut class_of: Vec<usize> = (0..chain.points).collect();
        for (depth, level) in chain.levels.iter().enumerate().rev() {
            let mut tried = vec![level.point];
            for representative in &level.transversal[1..] {
                let image = usize::from(representative[level.point]);
                if colouring[image] != colouring[level.point]
                    || tried.iter().any(|&other| class_of[other] == class_of[image])
                {
                    continue;
                }
                tried.push(image);
                if stabiliser.fits(depth, representative, colouring)
                    && let Some(element) =
                        stabiliser.complete(chain, depth + 1, representative, colouring, effort)?
                {
                    join_classes(&mut class_of, &element);
                }
            }
            for (point, &class) in class_of.iter().enumerate() {
                if point != level.point && class == class_of[level.point] {
                    stabiliser.orbit_sizes[depth] += 1;
                    stabiliser.smaller[point].push(level.point);
                }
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

    /// Whether `element` gives the points that are settled at `depth` the right colours, in the least way.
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
        let image = |representative: &[u16]| start[usize::from(representative[level.point])];
        let mut candidates: Vec<_> = level
            .transversal
            .iter()
            .filter(|representative| from[usize::from(image(representative))] == self.colouring[level.point])
            .collect();
        candidates.sort_by_key(|representative| image(representative));
        // The rest of the point's orbit under the stabiliser needs larger images.
        candidates.truncate((candidates.len() + 1).saturating_sub(self.orbit_sizes[depth]));
        for representative in candidates {
            effort.spend(chain.points + STEPS_PER_TRY)?;
            let element = compose(start, representative);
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
        let kept = class_of[point];
        let merged = class_of[usize::from(image)];
        if kept != merged {
            for class in class_of.iter_mut().filter(|class| **class == merged) {
                *class = kept;
            }
        }
    }
}
