//! The steps that make a power of a move.

use std::collections::HashMap;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::notation::Token;
use super::{Metric, Puzzle};

/// So many steps of a power of the move, forwards or backwards.
pub(super) struct Route {
    pub(super) power: i32,
    pub(super) steps: BigInt,
}

impl Route {
    pub(super) fn cost(&self, metric: Metric) -> u64 {
        match metric {
            Metric::Turn => 1,
            Metric::Step => self.steps.magnitude().try_into().unwrap_or(u64::MAX),
        }
    }
}

/// Finds routes. It keeps the orders of the moves that it has met, since those of a large puzzle are slow to work out.
pub(super) struct Router<'a> {
    puzzle: &'a Puzzle,
    orders: HashMap<String, BigInt>,
}

impl<'a> Router<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, orders: HashMap::new() }
    }

    /// For each generator that can make `token`, the shorter way round and the way that is written. Fewer steps come first.
    pub(super) fn routes(&mut self, token: &Token<'_>) -> Vec<Route> {
        let generators = self.puzzle.generators.iter().filter(|generator| Some(generator.base) == token.base);
        let mut routes: Vec<Route> = Vec::new();
        for generator in generators {
            routes.extend(self.routes_by(generator.power, token));
        }
        routes.sort_by(|a, b| a.steps.magnitude().cmp(b.steps.magnitude()));
        routes
    }

    /// The routes that a checked solution may take. Unless the user chose the moves, one that is no generator counts
    /// like any other.
    pub(super) fn allowed_routes(&mut self, token: &Token<'_>) -> Vec<Route> {
        let routes = self.routes(token);
        if routes.is_empty() && !self.puzzle.restricted { self.routes_by(1, token) } else { routes }
    }

    /// The order of the token's move.
    pub(super) fn order(&mut self, token: &Token<'_>) -> &BigInt {
        self.orders.entry(token.turned.name.clone()).or_insert_with(|| token.turned.transform.order().into())
    }

    fn routes_by(&mut self, power: i32, token: &Token<'_>) -> Vec<Route> {
        let order = self.order(token);
        let solved = BigInt::from(power).extended_gcd(order);
        let (quotient, remainder) = token.power.div_rem(&solved.gcd);
        if remainder != BigInt::ZERO {
            return Vec::new();
        }
        let period = order / &solved.gcd;
        let forward = (quotient * solved.x).mod_floor(&period);
        let backward = if forward == BigInt::ZERO { BigInt::ZERO } else { &forward - period };
        let is_written_forward = (token.power.sign() == Sign::Minus) == (power < 0);
        let (written, other) = if is_written_forward { (forward, backward) } else { (backward, forward) };
        let steps =
            if other.magnitude() < written.magnitude() { vec![other, written] } else { vec![written] };
        steps.into_iter().map(|steps| Route { power, steps }).collect()
    }
}
