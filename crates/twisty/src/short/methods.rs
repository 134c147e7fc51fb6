//! The ways to find a short solution, behind one call.

use deosil_base::Stop;
use deosil_base::wording::counted;
use fastrand::Rng;

use super::beam::{Ending, Pilot};
use super::board::Board;
use super::cycles::{Cycler, Mended};
use super::ladder::Climber;
use super::words::{Algebra, Word};
use super::{Attempt, Job};
use crate::compile::Colouring;
use crate::model::Metric;
use crate::space::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Cycles,
    Ladder,
    /// With the guide of this number.
    Beam(usize),
}

impl Method {
    pub(super) const LEARNED: Self = Self::Beam(Pilot::LEARNED);
    pub(super) const ALL: [Self; 5] =
        [Self::Cycles, Self::Ladder, Self::LEARNED, Self::Beam(0), Self::Beam(1)];
}

/// A solution, in phases that each have a purpose.
pub(super) type Route = Vec<(String, Word)>;

pub(super) struct Methods {
    pub(super) algebra: Algebra,
    goals: Vec<Colouring>,
    aimed: Option<Aimed>,
    pilot: Pilot,
}

/// The goal that all but the beams aim at, and what they have built for it.
struct Aimed {
    goal: usize,
    board: Board,
    cycler: Cycler,
    climber: Climber,
}

impl Methods {
    pub(super) fn new(space: &Space, goals: Vec<Colouring>, metric: Metric) -> Self {
        Self { algebra: Algebra::new(space, metric), goals, aimed: None, pilot: Pilot::default() }
    }

    pub(super) fn goals(&self) -> &[Colouring] {
        &self.goals
    }

    /// Turns to a new position, which can reach the goal of this number.
    pub(super) fn aim_at(&mut self, space: &Space, goal: usize) {
        match &mut self.aimed {
            Some(aimed) if aimed.goal == goal => aimed.climber.next_position(),
            _ if space.is_bandaged() || goal >= self.goals.len() => self.aimed = None,
            _ => {
                let turns: Vec<_> = space.turns.all.iter().map(|turn| &turn.shuffle).collect();
                let board = Board::new(&self.algebra, &turns, &self.goals[goal]);
                self.aimed = Some(Aimed { goal, board, cycler: Cycler::default(), climber: Climber::new() });
            }
        }
    }

    /// The logarithm of the number of states, or a little more.
    pub(super) fn bits(&self) -> Option<f64> {
        self.aimed.as_ref().map(|aimed| aimed.board.bits(&aimed.board.goal))
    }

    pub(super) fn run(
        &mut self,
        method: Method,
        attempt: &Attempt<'_>,
        rng: &mut Rng,
    ) -> Result<Option<Route>, Stop> {
        let mut leads = None;
        if let Method::Beam(guide) = method {
            let board = self.aimed.as_ref().map(|aimed| &aimed.board);
            match self.pilot.search(guide, attempt, &self.goals, board, rng)? {
                None => return Ok(None),
                Some(Ending::Solved(ways)) => return Ok(Some(by_beam(ways))),
                Some(Ending::Stalled(_, ways)) => leads = Some(ways),
            }
        }
        let Some(Aimed { board, cycler, climber, .. }) = &mut self.aimed else { return Ok(None) };
        let Some(start) = board.encode(attempt.start) else { return Ok(None) };
        let Attempt { work, best, budget, .. } = *attempt;
        let job = Job { board, algebra: &self.algebra, start: &start, work, budget };
        Ok(if let Some(leads) = leads {
            // What a stalled beam leaves undone, 3-cycles may mend.
            cycler.finish(Job { work: work / 5.0, ..job }, leads, best, rng).map(by_cycles)
        } else if method == Method::Ladder {
            climber.solve(job, rng)?.map(by_ladder)
        } else {
            let budget = &budget.clone().with_memory(budget.memory() / 4);
            cycler.solve(Job { budget, ..job }, rng)?.map(by_cycles)
        })
    }
}

fn by_beam([approach, rest]: [Word; 2]) -> Route {
    vec![("towards the goal".to_owned(), approach), ("the shortest way from there".to_owned(), rest)]
}

fn by_ladder(phases: Vec<Word>) -> Route {
    phases.into_iter().map(|word| (String::new(), word)).collect()
}

fn by_cycles((word, opening): Mended) -> Route {
    let cycles = "sequences that each cycle three pieces";
    let purpose = match opening {
        _ if opening == word.len() => "every piece".to_owned(),
        0 => format!("{cycles}, woven together"),
        _ => format!("an opening of {}, woven with {cycles}", counted(opening, "move")),
    };
    vec![(purpose, word)]
}
