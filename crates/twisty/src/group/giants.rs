//! Most of a huge puzzle is orbits that can be rearranged in any even way, whatever the rest does. Such a
//! *giant* needs no stabiliser chain: only its parity is tied to the rest.
//!
//! Random elements supply the proofs, and an orbit without one simply stays in the chain.
//!
//! - A transitive group on `n` points with a cycle of prime length `p`, `n/2 < p < n - 2`, holds every even
//!   permutation (Jordan's theorem).
//! - If an element's order on the giant has a prime that its order on another orbit lacks, some power of it
//!   moves the first and not the second. As the even permutations form a simple, perfect group, a witness
//!   for each other orbit shows that all of them can be made with every other orbit at rest.

use deosil_base::Stop;
use fastrand::Rng;
use num_bigint::BigUint;

use super::{Effort, arrangements};
use crate::perm::{Perm, compose, cycles, identity, inverse, is_odd, orbits, restricted};

/// Below this the chain is quick anyway, and the samples would cost more than they save.
const LEAST_GIANT: usize = 16;
/// How many random elements are searched for proofs. More would miss fewer giants, but slow every large puzzle.
const SAMPLES: usize = 200;
/// What a sample costs for each point, in steps of an [`Effort`].
const STEPS_PER_POINT: usize = 20;
/// The least size of the pool of [`random_elements`]. A smaller one mixes poorly, and a larger warms up slowly.
const LEAST_POOL: usize = 8;
/// The products that are dropped at first, for each member of the pool. With fewer, the first samples are short
/// words that move little. More only take time.
const WARM_UP_ROUNDS: usize = 12;
/// As many as a `u16` has bits.
const SMALL_PRIMES: [usize; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

pub(super) struct Giants {
    giants: Vec<Vec<usize>>,
    /// All other points. Shrunk, they come first, and then two points for each giant, swapped if it is odd.
    rest: Vec<usize>,
}

impl Giants {
    pub(super) fn find(generators: &[Perm], points: usize, effort: &mut Effort<'_>) -> Result<Self, Stop> {
        let orbits = orbits(generators, points);
        let mut orbit_of = vec![0; points];
        for (at, orbit) in orbits.iter().enumerate() {
            for &point in orbit {
                orbit_of[point] = at;
            }
        }
        let mut has_long_cycle = vec![false; orbits.len()];
        // For each orbit and sample, the small primes in its order there, as bits.
        let mut primes = vec![[0u16; SAMPLES]; orbits.len()];
        if orbits.iter().any(|orbit| orbit.len() >= LEAST_GIANT) {
            for (sample, element) in random_elements(generators).take(SAMPLES).enumerate() {
                effort.spend(STEPS_PER_POINT * points)?;
                for (point, length) in cycles(&element).filter(|&(_, length)| length > 1) {
                    let orbit = orbit_of[point];
                    let size = orbits[orbit].len();
                    has_long_cycle[orbit] |= 2 * length > size && length + 2 < size && is_prime(length);
                    for (bit, &prime) in SMALL_PRIMES.iter().enumerate() {
                        primes[orbit][sample] |= u16::from(length % prime == 0) << bit;
                    }
                }
            }
        }
        let moves_without = |own: usize, other: usize| {
            primes[own].iter().zip(&primes[other]).any(|(own, other)| own & !other != 0)
        };
        let is_giant = |own: usize| {
            orbits[own].len() >= LEAST_GIANT
                && has_long_cycle[own]
                && (0..orbits.len()).all(|other| other == own || moves_without(own, other))
        };
        let is_giant: Vec<bool> = (0..orbits.len()).map(is_giant).collect();
        let rest = (0..points).filter(|&point| !is_giant[orbit_of[point]]).collect();
        let giants = orbits.into_iter().filter(|orbit| is_giant[orbit_of[orbit[0]]]).collect();
        Ok(Self { giants, rest })
    }

    /// What `element` does to the rest, and to the parity of each giant.
    pub(super) fn shrink(&self, element: &[u16]) -> Perm {
        let mut shrunk = restricted(element, &self.rest);
        for giant in &self.giants {
            let first = shrunk.len() as u16;
            let odd = u16::from(is_odd(&restricted(element, giant)));
            shrunk.extend([first + odd, first + 1 - odd]);
        }
        shrunk
    }

    /// A giant's two points show its parity. With two pieces alike it has none, and they look the same.
    pub(super) fn shrink_colouring(&self, colouring: &[u16]) -> Vec<u16> {
        let mut shrunk: Vec<u16> = self.rest.iter().map(|&point| colouring[point]).collect();
        for giant in &self.giants {
            let colour = |at: u16| colouring[giant[usize::from(at)]];
            let mut order = identity(giant.len());
            order.sort_by_key(|&at| colour(at));
            let has_alike = order.windows(2).any(|pair| colour(pair[0]) == colour(pair[1]));
            let odd = usize::from(is_odd(&order));
            shrunk.extend(if has_alike {
                [colour(order[0]); 2]
            } else {
                [colour(order[odd]), colour(order[1 - odd])]
            });
        }
        shrunk
    }

    /// In how many ways even permutations can rearrange the giants' colours.
    pub(super) fn even_arrangements(&self, colouring: &[u16]) -> BigUint {
        let of_giant = |giant: &Vec<usize>| {
            let mut colours: Vec<u16> = giant.iter().map(|&point| colouring[point]).collect();
            colours.sort_unstable();
            let counts: Vec<usize> = colours.chunk_by(|a, b| a == b).map(<[u16]>::len).collect();
            let are_distinct = counts.len() == giant.len();
            // With two pieces alike, an even permutation makes every arrangement.
            if are_distinct { arrangements(counts) / 2u8 } else { arrangements(counts) }
        };
        self.giants.iter().map(of_giant).product()
    }

    /// A uniformly random element among those that shrink to `shrunk`.
    pub(super) fn expand_at_random(&self, shrunk: &[u16], rng: &mut Rng) -> Perm {
        self.expand(shrunk, |giant| {
            let mut order = identity(giant.len());
            rng.shuffle(&mut order);
            (order, [0, 1])
        })
    }

    /// An element that shrinks to `shrunk`, and turns the giants' colours in `from` into those in `to`.
    pub(super) fn expand_between(&self, shrunk: &[u16], from: &[u16], to: &[u16]) -> Perm {
        self.expand(shrunk, |giant| {
            let [sources, targets] = [from, to].map(|colouring| {
                let mut order = identity(giant.len());
                order.sort_by_key(|&at| colouring[giant[usize::from(at)]]);
                order
            });
            let alike = targets
                .windows(2)
                .map(|pair| [pair[0], pair[1]])
                .find(|&[a, b]| to[giant[usize::from(a)]] == to[giant[usize::from(b)]]);
            (compose(&sources, &inverse(&targets)), alike.map_or([0, 1], |pair| pair.map(usize::from)))
        })
    }

    /// `arrange` gives a permutation of a giant, and two places to swap if its parity is wrong.
    fn expand(&self, shrunk: &[u16], mut arrange: impl FnMut(&[usize]) -> (Perm, [usize; 2])) -> Perm {
        let mut element = vec![0; self.rest.len() + self.giants.iter().map(Vec::len).sum::<usize>()];
        for (&point, &image) in self.rest.iter().zip(shrunk) {
            element[point] = self.rest[usize::from(image)] as u16;
        }
        for (giant, pair) in self.giants.iter().zip(shrunk[self.rest.len()..].chunks(2)) {
            let (mut order, [a, b]) = arrange(giant);
            if is_odd(&order) != (pair[0] > pair[1]) {
                order.swap(a, b);
            }
            for (&point, image) in giant.iter().zip(order) {
                element[point] = giant[usize::from(image)] as u16;
            }
        }
        element
    }
}

fn is_prime(number: usize) -> bool {
    (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

/// Product replacement: multiplying a pool's members by each other makes very long words quickly.
fn random_elements(generators: &[Perm]) -> impl Iterator<Item = Perm> {
    let mut pool: Vec<Perm> =
        generators.iter().cycle().take(generators.len().max(LEAST_POOL)).cloned().collect();
    let mut rng = Rng::with_seed(0);
    let mut product = pool[0].clone();
    let warm_up = WARM_UP_ROUNDS * pool.len();
    let products = (0..pool.len()).cycle().map(move |at| {
        let other = (at + rng.usize(1..pool.len())) % pool.len();
        pool[at] = compose(&pool[at], &pool[other]);
        product = compose(&product, &pool[at]);
        product.clone()
    });
    products.skip(warm_up)
}
