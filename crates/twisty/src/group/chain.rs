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

/// The elements that fix every earlier level's point, sorted by where they send this one's.
pub(super) struct Level {
    pub(super) point: usize,
    /// One element for each image of the point. The first is the identity.
    pub(super) cosets: Vec<Arc<Perm>>,
    /// The inverses of all cosets but the first.
    inverses: Vec<Perm>,
    /// For each image, its place in `inverses`. It is empty while the point has no other image.
    inverse_for: Vec<u16>,
    /// Each generator, and how many cosets it has been multiplied with.
    generators: Vec<(Arc<Perm>, usize)>,
}

impl Level {
    /// Makes `element` fix the point, if some coset can.
    fn strip(&self, element: &mut [u16]) -> bool {
        let image = usize::from(element[self.point]);
        if image != self.point {
            let Some(undo) = self.inverse_for.get(image).and_then(|&at| self.inverses.get(usize::from(at)))
            else {
                return false;
            };
            element.iter_mut().for_each(|point| *point = undo[usize::from(*point)]);
        }
        true
    }

    fn add_coset(&mut self, element: Perm) {
        self.inverse_for.resize(element.len(), OUTSIDE);
        self.inverse_for[usize::from(element[self.point])] = self.inverses.len() as u16;
        self.inverses.push(inverse(&element));
        self.cosets.push(Arc::new(element));
    }
}

/// Each element of the group is one product of a coset from every level.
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
            cosets: vec![unchanged.clone()],
            inverses: Vec::new(),
            inverse_for: Vec::new(),
            generators: Vec::new(),
        };
        let mut chain = Self { points: base.len(), levels: base.iter().map(level).collect() };
        for generator in generators {
            if !chain.holds(0, generator.clone(), effort)? {
                chain.extend(generator.clone(), effort)?;
            }
        }
        chain.levels.retain(|level| level.cosets.len() > 1);
        Ok(chain)
    }

    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(|level| level.cosets.len()).product()
    }

    pub(super) fn random(&self, rng: &mut Rng) -> Perm {
        self.levels.iter().fold(identity(self.points), |product, level| {
            compose(&product, &level.cosets[rng.usize(..level.cosets.len())])
        })
    }

    /// The least list that can be made by permuting `values` with an element of the group.
    pub(crate) fn least_arrangement(&self, values: Vec<u16>) -> Vec<u16> {
        self.levels.iter().fold(values, |values, level| {
            match level.cosets.iter().min_by_key(|coset| values[usize::from(coset[level.point])]) {
                Some(best) if usize::from(best[level.point]) != level.point => compose(&values, best),
                _ => values,
            }
        })
    }

    /// Whether the levels from `first` on make `element`.
    fn holds(&self, first: usize, mut element: Perm, effort: &mut Effort<'_>) -> Result<bool, Stop> {
        let mut strips = 2;
        let holds = self.levels[first..].iter().all(|level| {
            strips += usize::from(usize::from(element[level.point]) != level.point);
            level.strip(&mut element)
        });
        effort.spend(strips * self.points).map(|()| holds)
    }

    /// Adds a generator that the chain does not hold. The deepest unfinished level is always served first,
    /// so the levels below the present one are complete and can be trusted to sift.
    fn extend(&mut self, generator: Perm, effort: &mut Effort<'_>) -> Result<(), Stop> {
        self.levels[0].generators.push((Arc::new(generator), 0));
        let mut depth = 0;
        loop {
            let level = &mut self.levels[depth];
            let Some((generator, done)) =
                level.generators.iter_mut().find(|(_, done)| *done < level.cosets.len())
            else {
                let Some(above) = depth.checked_sub(1) else { return Ok(()) };
                depth = above;
                continue;
            };
            *done += 1;
            let deeper = if *done == 1 && usize::from(generator[level.point]) == level.point {
                effort.keep(16)?;
                generator.clone()
            } else {
                let mut product = compose(generator, &level.cosets[*done - 1]);
                let is_new_image = !level.strip(&mut product);
                if is_new_image {
                    level.add_coset(product);
                    effort.keep(4 * self.points + 100)?;
                    continue;
                }
                if self.holds(depth + 1, product.clone(), effort)? {
                    continue;
                }
                effort.keep(2 * self.points)?;
                Arc::new(product)
            };
            depth += 1;
            self.levels[depth].generators.push((deeper, 0));
        }
    }
}
