//! Solutions that come from outside the search, such as the user's or another shard's.

use deosil_base::wording::quoted;
use deosil_base::{Error, Result, Source};
use num_bigint::BigInt;

use super::notation::Token;
use super::replay::steps_between;
use super::{Generator, Metric, Position, Puzzle};

const MAX_MOVES: usize = 1_000_000;

impl Puzzle {
    /// Gives `position` a solution to beat.
    ///
    /// # Errors
    ///
    /// If `moves` cannot be read, are beyond a limit, or do not solve `position` with the chosen moves.
    pub fn with_known_solution(&self, position: &Position, moves: &Source) -> Result<Position> {
        self.plain_solution(position, moves, Metric::Turn)?;
        Ok(Position { known_solution: Some(moves.text().to_owned()), ..position.clone() })
    }

    /// A checked solution, as a search would spell it: in moves of cost one.
    pub(crate) fn plain_solution(
        &self,
        position: &Position,
        source: &Source,
        metric: Metric,
    ) -> Result<Vec<String>> {
        let orders: Vec<BigInt> = self.moves.iter().map(|known| known.transform.order().into()).collect();
        let mut moves = Vec::new();
        for token in self.tokens_of(source, source.text())? {
            let Some((generator, steps)) = self.fewest_steps(&token, &orders[token.base]) else {
                let message = format!("{} is not among the chosen moves", quoted(token.written));
                return Err(source.error(token.written, message));
            };
            let (power, times) = match metric {
                Metric::Turn => (steps, usize::from(steps != 0)),
                Metric::Step => (steps.signum(), steps.unsigned_abs() as usize),
            };
            if moves.len() + times > MAX_MOVES {
                let error = Error::limit(format!("this is beyond the limit of {MAX_MOVES} moves"));
                return Err(source.locate(token.written, error));
            }
            moves.extend(std::iter::repeat_n(self.spell(generator, power), times));
        }
        match self.check(position, &Source::new(source.name(), moves.join(" ")), metric)?.fault {
            Some(fault) => Err(Error::new(format!("{} is no solution: {fault}", source.name()))),
            None => Ok(moves),
        }
    }

    /// The generator that makes `token`, a power of a move of this `order`, in the fewest steps, and those steps.
    fn fewest_steps(&self, token: &Token<'_>, order: &BigInt) -> Option<(Generator, i32)> {
        let way = |&generator: &Generator| {
            let steps = steps_between(generator.power, &token.power, order)?;
            Some((generator, i32::try_from(steps).ok()?))
        };
        let generators = self.generators.iter().filter(|generator| generator.base == token.base);
        generators.filter_map(way).min_by_key(|(_, steps)| steps.unsigned_abs())
    }
}
