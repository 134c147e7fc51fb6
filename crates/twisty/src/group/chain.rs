//! A stabiliser chain, by the deterministic Schreier–Sims method: every Schreier generator is sifted, so
//! the order is proved and not merely likely.

use std::sync::Arc;

use deosil_base::Stop;
use fastrand::Rng;
use num_bigint::BigUint;

use super::Effort;
use crate::perm::{Perm, compose, identity, inverse};

/// Marks a point outside a level's orbit.
const OUTSIDE: u16 = u16::MAX;
/// About the bytes that a coset takes besides the points of its representative and of its inverse.
const COSET_OVERHEAD: usize = 100;

/// A strong generator, and with how many of its level's representatives it has been multiplied.
struct StrongGenerator {
    element: Arc<Perm>,
    done: usize,
}

/// The elements that fix every earlier level's point, sorted by where they send this one's.
pub(super) struct Level {
    /// The base point.
    pub(super) point: usize,
    /// The transversal: one coset representative for each image of the point. The first is the identity.
    pub(super) transversal: Vec<Arc<Perm>>,
    /// The inverses of all representatives but the first.
    inverses: Vec<Perm>,
    /// For each image, its place in `inverses`. It is empty while the point has no other image.
    inverse_for: Vec<u16>,
    generators: Vec<StrongGenerator>,
}

impl Level {
    /// Makes `element` fix the point, if some representative can.
    fn strip(&self, element: &mut [u16]) -> bool {
        let image = usize::from(element[self.point]);
        if image != self.point {
            let Some(undo) = self.inverse_for.get(image).and_then(|&at| self.inverses.get(usize::from(at)))
            else {
                return false;
            };
            for point in element {
                *point = undo[usize::from(*point)];
            }
        }
        true
    }

    fn add_coset(&mut self, element: Perm) {
        self.inverse_for.resize(element.len(), OUTSIDE);
        self.inverse_for[usize::from(element[self.point])] = self.inverses.len() as u16;
        self.inverses.push(inverse(&element));
        self.transversal.push(Arc::new(element));
    }
}

/// Each element of the group is one product of a representative from every level.
pub(crate) struct Chain {
    pub(super) points: usize,
    pub(super) levels: Vec<Level>,
}

impl Chain {
    /// `base` lists every point, in the order in which the levels fix them.
    pub(crate) fn new(generators: &[Perm], base: &[usize], effort: &mut Effort<'_>) -> Result<Self, Stop> {
        let unchanged = Arc::new(identity(base.len()));
        let level = |&point: &usize| Level {
            point,
            transversal: vec![unchanged.clone()],
            inverses: Vec::new(),
            inverse_for: Vec::new(),
            generators: Vec::new(),
        };
        let mut chain = Self { points: base.len(), levels: base.iter().map(level).collect() };
        for generator in generators {
            if !chain.sifts(0, generator.clone(), effort)? {
                chain.extend(generator.clone(), effort)?;
            }
        }
        chain.levels.retain(|level| level.transversal.len() > 1);
        Ok(chain)
    }

    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(|level| level.transversal.len()).product()
    }

    pub(super) fn random(&self, rng: &mut Rng) -> Perm {
        let mut product = identity(self.points);
        for level in &self.levels {
            product = compose(&product, &level.transversal[rng.usize(..level.transversal.len())]);
        }
        product
    }

    /// The least list that can be made by permuting `values` with an element of the group.
    pub(crate) fn least_arrangement(&self, mut values: Vec<u16>) -> Vec<u16> {
        for level in &self.levels {
            let best =
                level.transversal.iter().min_by_key(|element| values[usize::from(element[level.point])]);
            if let Some(best) = best
                && usize::from(best[level.point]) != level.point
            {
                values = compose(&values, best);
            }
        }
        values
    }

    /// Whether `element` sifts through the levels from `first` on, so that they make it.
    fn sifts(&self, first: usize, mut element: Perm, effort: &mut Effort<'_>) -> Result<bool, Stop> {
        // Making the element and copying it took a pass over the points each.
        let mut passes = 2;
        let mut sifts = true;
        for level in &self.levels[first..] {
            passes += usize::from(usize::from(element[level.point]) != level.point);
            if !level.strip(&mut element) {
                sifts = false;
                break;
            }
        }
        effort.spend(passes * self.points)?;
        Ok(sifts)
    }

    /// Adds a generator that the chain does not hold. The deepest unfinished level is always served first,
    /// so the levels below the present one are complete and can be trusted to sift.
    fn extend(&mut self, generator: Perm, effort: &mut Effort<'_>) -> Result<(), Stop> {
        self.levels[0].generators.push(StrongGenerator { element: Arc::new(generator), done: 0 });
        let mut depth = 0;
        loop {
            let level = &mut self.levels[depth];
            let Some(StrongGenerator { element: generator, done }) =
                level.generators.iter_mut().find(|generator| generator.done < level.transversal.len())
            else {
                let Some(above) = depth.checked_sub(1) else { return Ok(()) };
                depth = above;
                continue;
            };
            *done += 1;
            let deeper = if *done == 1 && usize::from(generator[level.point]) == level.point {
                // It is its own Schreier generator, so the next level only points at it.
                effort.keep(size_of::<StrongGenerator>())?;
                generator.clone()
            } else {
                let mut product = compose(generator, &level.transversal[*done - 1]);
                let is_new_image = !level.strip(&mut product);
                if is_new_image {
                    level.add_coset(product);
                    effort.keep(4 * self.points + COSET_OVERHEAD)?;
                    continue;
                }
                if self.sifts(depth + 1, product.clone(), effort)? {
                    continue;
                }
                effort.keep(2 * self.points)?;
                Arc::new(product)
            };
            depth += 1;
            self.levels[depth].generators.push(StrongGenerator { element: deeper, done: 0 });
        }
    }
}
