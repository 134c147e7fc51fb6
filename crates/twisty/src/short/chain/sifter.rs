//! A stabiliser chain on bytes, by the random Schreier–Sims method.
//!
//! A plan weighs hundreds of subgroups and a search tests millions of states, for which the proved chain of `group` is
//! too slow. This one may, rarely, miss part of its group. That can lose a solution, but never makes a wrong one.

use fastrand::Rng;

/// A chain is taken to be complete once so many random elements in a row have sifted. With less, more are not.
const SURE_SIFTS: usize = 14;
/// A level takes so many generators even if it seems not to need them. Fewer may all fix a point of its orbit, and few
/// elements would show that it is missing.
const LEAST_GENERATORS: usize = 6;
/// Random elements are products in a pool of at least this size, after so many steps for each of its members.
const POOL: usize = 8;
const MIXING_STEPS: usize = 6;
const OUTSIDE: u8 = u8::MAX;
/// Points are bytes, and one byte is [`OUTSIDE`].
pub(super) const MAX_POINTS: usize = OUTSIDE as usize;

/// `i ↦ outer[inner[i]]`.
fn compose<'a>(outer: &'a [u8], inner: &'a [u8]) -> impl Iterator<Item = u8> + 'a {
    inner.iter().map(|&point| outer[usize::from(point)])
}

pub(super) fn bytes(points: impl Iterator<Item = usize>) -> Vec<u8> {
    points.map(|point| point as u8).collect()
}

/// Takes each of `places` to where `carry` puts it.
pub(super) fn carry_on(places: &mut [u8], carry: &[u8]) {
    for place in places {
        *place = carry[usize::from(*place)];
    }
}

pub(super) fn inverse(perm: &[u8]) -> Vec<u8> {
    let mut inverse = vec![0; perm.len()];
    for (point, &image) in perm.iter().enumerate() {
        inverse[usize::from(image)] = point as u8;
    }
    inverse
}

/// The elements that fix the base points before this one.
struct Level {
    /// The images of the base point, which is the first.
    orbit: Vec<u8>,
    /// For each point, its number in `orbit`.
    numbers: Vec<u8>,
    /// For each of `orbit`, an element that takes it back to the base point. They are laid end to end.
    returns: Vec<u8>,
    /// Each with its inverse.
    generators: Vec<[Vec<u8>; 2]>,
}

impl Level {
    fn new(point: u8, points: usize) -> Self {
        let mut numbers = vec![OUTSIDE; points];
        numbers[usize::from(point)] = 0;
        Self { orbit: vec![point], numbers, returns: (0..points as u8).collect(), generators: Vec::new() }
    }

    fn way_back(&self, image: u8) -> Option<&[u8]> {
        let (number, points) = (self.numbers[usize::from(image)], self.numbers.len());
        (number != OUTSIDE).then(|| &self.returns[usize::from(number) * points..][..points])
    }

    fn extend(&mut self, generator: Vec<u8>) {
        let points = generator.len();
        let undo = inverse(&generator);
        self.generators.push([generator, undo]);
        let mut product = Vec::new();
        let mut next = 0;
        while let Some(&point) = self.orbit.get(next) {
            for [generator, undo] in &self.generators {
                let image = generator[usize::from(point)];
                if self.numbers[usize::from(image)] == OUTSIDE {
                    self.numbers[usize::from(image)] = self.orbit.len() as u8;
                    self.orbit.push(image);
                    product.extend(compose(&self.returns[next * points..][..points], undo));
                    self.returns.append(&mut product);
                }
            }
            next += 1;
        }
    }
}

/// The group that some permutations make of a part of their points.
pub(super) struct Sifter {
    /// One for each point of the base.
    levels: Vec<Level>,
}

impl Sifter {
    /// Elements count as equal if they agree on `base`. So it must hold a point of every piece in some orbits.
    pub(super) fn new(generators: &[Vec<u8>], base: &[u8], points: usize) -> Self {
        let mut sifter = Self { levels: base.iter().map(|&point| Level::new(point, points)).collect() };
        if generators.is_empty() {
            return sifter;
        }
        let mut rng = Rng::with_seed(0);
        let size = POOL.max(generators.len());
        let mut pool: Vec<Vec<u8>> = generators.iter().cycle().take(size).cloned().collect();
        let mut element = pool[0].clone();
        let mut stir = |element: &mut [u8]| {
            let (one, step) = (rng.usize(..size), rng.usize(1..size));
            if let Ok([changed, other]) = pool.get_disjoint_mut([one, (one + step) % size]) {
                carry_on(changed, other);
            }
            carry_on(element, &pool[rng.usize(..size)]);
        };
        (0..MIXING_STEPS * size).for_each(|_| stir(&mut element));
        let mut sifted = 0;
        while sifted < SURE_SIFTS {
            stir(&mut element);
            sifted = if sifter.absorb(element.clone()) { 0 } else { sifted + 1 };
        }
        sifter
    }

    /// Makes `element` a member, and says whether it was none. What is left of it after a level is random in the next.
    fn absorb(&mut self, mut element: Vec<u8>) -> bool {
        let mut is_new = false;
        for level in &mut self.levels {
            let image = element[usize::from(level.orbit[0])];
            if image == level.orbit[0] {
                continue;
            }
            let is_outside = level.way_back(image).is_none();
            if is_outside || level.generators.len() < LEAST_GENERATORS {
                level.extend(element.clone());
            }
            is_new |= is_outside;
            if let Some(way_back) = level.way_back(image) {
                carry_on(&mut element, way_back);
            }
        }
        is_new
    }

    /// The logarithm of the order.
    pub(super) fn bits(&self) -> f64 {
        self.level_bits().map(|(_, bits)| bits).sum()
    }

    /// Each point of the base, and what it adds to [`Sifter::bits`].
    pub(super) fn level_bits(&self) -> impl Iterator<Item = (u8, f64)> {
        self.levels.iter().map(|level| (level.orbit[0], (level.orbit.len() as f64).log2()))
    }

    pub(super) fn contains(&self, element: &[u8]) -> bool {
        let mut images = [0; MAX_POINTS];
        let images = &mut images[..self.levels.len()];
        for (image, level) in images.iter_mut().zip(&self.levels) {
            *image = element[usize::from(level.orbit[0])];
        }
        for (at, level) in self.levels.iter().enumerate() {
            if images[at] != level.orbit[0] {
                let Some(way_back) = level.way_back(images[at]) else { return false };
                carry_on(&mut images[at + 1..], way_back);
            }
        }
        true
    }

    /// Turns `element` into the least of its products with a member on the right, which names its coset.
    pub(super) fn reduce(&self, element: &mut [u8]) {
        let mut before = [0; MAX_POINTS];
        let before = &mut before[..element.len()];
        for level in self.levels.iter().filter(|level| level.orbit.len() > 1) {
            let least = level.orbit.iter().min_by_key(|&&point| element[usize::from(point)]);
            if let Some(way_back) = least.and_then(|&point| level.way_back(point)) {
                before.copy_from_slice(element);
                for (&image, &point) in before.iter().zip(way_back) {
                    element[usize::from(point)] = image;
                }
            }
        }
    }
}
