//! Solutions that come from outside the search, such as the user's or another shard's.

use deosil_base::wording::quoted;
use deosil_base::{Allowance, Error, Result, Source};

use super::route::Router;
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
        let allowance = Allowance::default();
        let mut router = Router::new(self);
        let mut moves = Vec::new();
        self.sequence(source, source.text(), &allowance)?.each_token(|token| {
            let routes = router.routes(&token);
            let fewest = routes.first().and_then(|route| {
                Some((Generator { base: token.base?, power: route.power }, i32::try_from(&route.steps).ok()?))
            });
            let Some((generator, steps)) = fewest else {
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
            Ok(())
        })??;
        match self.check(position, &Source::new(source.name(), moves.join(" ")), metric)?.fault {
            Some(fault) => Err(Error::new(format!("{} is no solution: {fault}", source.name()))),
            None => Ok(moves),
        }
    }
}
