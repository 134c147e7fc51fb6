//! The ways to find a short solution, behind one call.

use deosil_base::Stop;
use deosil_base::wording::counted;
use fastrand::Rng;

use super::Stage;
use super::beam::{BeamSolver, Ending, Guidance};
use super::board::Board;
use super::cycles::{Completion, CycleSolver};
use super::job::{Attempt, Job};
use super::ladder::LadderSolver;
use super::words::{Algebra, Word};
use crate::compile::Colouring;
use crate::model::Metric;
use crate::space::Space;

/// After a beam has stalled, insertions get its work divided by this. With less, a beam that will never arrive costs
/// the race more. With more, fewer of its near misses are tried.
const NEAR_MISS_WORK_DIVISOR: f64 = 5.0;
/// The 3-cycles get the memory divided by this. With less, their tables crowd out the ladders and beams that are
/// held beside them. With more, large orbits get no table.
const CYCLES_MEMORY_DIVISOR: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Cycles,
    Ladder,
    Beam(Guidance),
}

impl Method {
    /// Of two that do equally well, the earlier one leads.
    pub(super) const ALL: [Self; 5] = [
        Self::Cycles,
        Self::Ladder,
        Self::Beam(Guidance::Learned),
        Self::Beam(Guidance::WrongPieces),
        Self::Beam(Guidance::Distances),
    ];
}

pub(super) struct Methods {
    pub(super) algebra: Algebra,
    goals: Vec<Colouring>,
    /// `None` if the puzzle is bandaged, or no goal is known that the position can reach.
    aimed: Option<Aimed>,
    beams: BeamSolver,
}

/// The one goal that all but the beams aim at, and what they have built for it.
struct Aimed {
    goal: usize,
    board: Board,
    cycles: CycleSolver,
    ladders: LadderSolver,
}

impl Methods {
    pub(super) fn new(space: &Space, goals: Vec<Colouring>, metric: Metric) -> Self {
        Self { algebra: Algebra::new(space, metric), goals, aimed: None, beams: BeamSolver::default() }
    }

    pub(super) fn goals(&self) -> &[Colouring] {
        &self.goals
    }

    /// Goes on to a new position, which can reach the goal of this number.
    pub(super) fn aim_at(&mut self, space: &Space, goal: usize) {
        if let Some(aimed) = &mut self.aimed
            && aimed.goal == goal
        {
            aimed.ladders.next_position();
        } else if space.is_bandaged() || goal >= self.goals.len() {
            self.aimed = None;
        } else {
            let turns: Vec<_> = space.turns.all.iter().map(|turn| &turn.shuffle).collect();
            let board = Board::new(&self.algebra, &turns, &self.goals[goal]);
            self.aimed =
                Some(Aimed { goal, board, cycles: CycleSolver::default(), ladders: LadderSolver::new() });
        }
    }

    /// The size of the puzzle, or a little more.
    pub(super) fn bits(&self) -> Option<f64> {
        self.aimed.as_ref().map(|aimed| aimed.board.goal_bits())
    }

    /// A solution, if `method` finds one.
    pub(super) fn run(
        &mut self,
        method: Method,
        attempt: &Attempt<'_>,
        rng: &mut Rng,
    ) -> Result<Option<Vec<Stage>>, Stop> {
        let mut near_misses = Vec::new();
        if let Method::Beam(guidance) = method {
            let board = self.aimed.as_ref().map(|aimed| &aimed.board);
            match self.beams.search(guidance, attempt, &self.goals, board, rng)? {
                None => return Ok(None),
                Some(Ending::Solved { approach, rest }) => return Ok(Some(beam_stages(approach, rest))),
                Some(Ending::Stalled { near_misses: words, .. }) => near_misses = words,
            }
        }
        let Some(Aimed { board, cycles, ladders, .. }) = &mut self.aimed else { return Ok(None) };
        let Some(start) = board.encode(attempt.start) else { return Ok(None) };
        let Attempt { work, best, budget, .. } = *attempt;
        let job = Job { board, algebra: &self.algebra, start: &start, work, budget };
        match method {
            // What a stalled beam leaves undone, insertions may do.
            Method::Beam(_) => {
                let job = Job { work: work / NEAR_MISS_WORK_DIVISOR, ..job };
                Ok(cycles.complete_near_misses(job, near_misses, best, rng).map(cycle_stages))
            }
            Method::Ladder => Ok(ladders.solve(job, rng)?.map(ladder_stages)),
            Method::Cycles => {
                let budget = &budget.clone().with_memory(budget.memory() / CYCLES_MEMORY_DIVISOR);
                Ok(cycles.solve(Job { budget, ..job }, rng)?.map(cycle_stages))
            }
        }
    }
}

fn beam_stages(approach: Word, rest: Word) -> Vec<Stage> {
    vec![
        Stage { purpose: "towards the goal".to_owned(), turns: approach },
        Stage { purpose: "the shortest way from there".to_owned(), turns: rest },
    ]
}

/// A phase's purpose is left empty, to be described from the moves that follow it.
fn ladder_stages(phases: Vec<Word>) -> Vec<Stage> {
    phases.into_iter().map(|turns| Stage { purpose: String::new(), turns }).collect()
}

fn cycle_stages(Completion { word, skeleton_length }: Completion) -> Vec<Stage> {
    let cycles = "sequences that each cycle three pieces";
    let purpose = if skeleton_length == word.len() {
        "every piece".to_owned()
    } else if skeleton_length == 0 {
        format!("{cycles}, woven together")
    } else {
        format!("an opening of {}, woven with {cycles}", counted(skeleton_length, "move"))
    };
    vec![Stage { purpose, turns: word }]
}
