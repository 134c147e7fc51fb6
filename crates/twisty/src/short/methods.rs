//! The ways to find a short solution, behind one call.

use std::sync::Arc;

use deosil_base::wording::counted;
use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::Stage;
use super::beam::{BeamSolver, Ending, Guidance};
use super::chain::ChainSolver;
use super::cycles::{Completion, CycleSolver};
use super::job::{Attempt, Job, Wishes};
use super::ladder::LadderSolver;
use super::two_phase::TwoPhaseSolver;
use super::words::{Algebra, Word};
use crate::board::Board;
use crate::compile::{Colouring, symmetry};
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
    TwoPhase,
    Chain,
    Cycles,
    Ladder,
    Beam(Guidance),
}

impl Method {
    /// Of two that do equally well, the earlier one leads.
    pub(super) const ALL: [Self; 7] = [
        Self::TwoPhase,
        Self::Chain,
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
    /// Names the puzzle in the cache, for people.
    title: String,
}

/// The one goal that all but the beams aim at, and what they have built for it.
struct Aimed {
    goal: usize,
    board: Arc<Board>,
    chain: ChainSolver,
    cycles: CycleSolver,
    ladders: LadderSolver,
    two_phase: TwoPhaseSolver,
}

impl Aimed {
    fn new(goal: usize, board: Arc<Board>, algebra: &Algebra, two_phase: TwoPhaseSolver) -> Self {
        let chain = ChainSolver::new(&board, algebra);
        Self { goal, board, chain, cycles: CycleSolver::default(), ladders: LadderSolver::new(), two_phase }
    }
}

impl Methods {
    pub(super) fn new(space: &Space, goals: Vec<Colouring>, metric: Metric, title: String) -> Self {
        Self { algebra: Algebra::new(space, metric), goals, aimed: None, beams: BeamSolver::default(), title }
    }

    pub(super) fn for_helper(&self, space: &Space, metric: Metric) -> Option<Self> {
        let aimed = self.aimed.as_ref()?;
        let aimed = Aimed::new(aimed.goal, aimed.board.clone(), &self.algebra, aimed.two_phase.for_helper()?);
        Some(Self { aimed: Some(aimed), ..Self::new(space, self.goals.clone(), metric, self.title.clone()) })
    }

    pub(super) fn dismiss(&mut self, helper: &Self) {
        if let Some((own, other)) = self.aimed.as_mut().zip(helper.aimed.as_ref()) {
            own.two_phase.dismiss(&other.two_phase);
        }
    }

    pub(super) fn goals(&self) -> &[Colouring] {
        &self.goals
    }

    /// Takes other goals of the same space. What was built for a goal stays, if that keeps its place among them.
    pub(super) fn change_goals(&mut self, goals: Vec<Colouring>) {
        if goals == self.goals {
            return;
        }
        self.aimed.take_if(|aimed| goals.get(aimed.goal) != self.goals.get(aimed.goal));
        if let Some(aimed) = &mut self.aimed {
            aimed.two_phase.relist(&goals);
        }
        (self.goals, self.beams) = (goals, BeamSolver::default());
    }

    /// Goes on to a new position, which can reach the goal of this number.
    pub(super) fn aim_at(&mut self, space: &Space, goal: usize) {
        if let Some(aimed) = &mut self.aimed
            && aimed.goal == goal
        {
            aimed.chain.next_position();
            aimed.ladders.next_position();
            aimed.two_phase.next_position();
        } else if space.is_bandaged() || goal >= self.goals.len() {
            self.aimed = None;
        } else {
            let turns: Vec<_> = space.turns.all.iter().map(|turn| &turn.shuffle).collect();
            let board = self.algebra.board(&turns, &self.goals[goal]);
            let two_phase = TwoPhaseSolver::new(&board, &self.goals[goal], &self.goals);
            self.aimed = Some(Aimed::new(goal, Arc::new(board), &self.algebra, two_phase));
        }
    }

    /// The size of the puzzle, or a little more.
    pub(super) fn bits(&self) -> Option<f64> {
        self.aimed.as_ref().map(|aimed| aimed.board.goal_bits())
    }

    /// Whether `method` is known not to suit the puzzle.
    pub(super) fn declines(&self, method: Method) -> bool {
        let aimed = self.aimed.as_ref();
        match method {
            Method::TwoPhase => aimed.is_none_or(|aimed| aimed.two_phase.is_declined()),
            // Where two phases are enough, their exact tables do better.
            Method::Chain => {
                aimed.is_none_or(|aimed| aimed.chain.is_declined() || !aimed.two_phase.is_declined())
            }
            _ => false,
        }
    }

    /// A solution that is short enough, if the two phases find one soon.
    pub(super) fn sprint(&mut self, attempt: &Attempt<'_>) -> Result<Option<Vec<Stage>>, Stop> {
        let Some(Aimed { board, two_phase, .. }) = &mut self.aimed else { return Ok(None) };
        two_phase.sprint(attempt, board, &self.algebra)
    }

    /// Gives the two phases the larger tables that are due.
    pub(super) fn grow_tables(&mut self, wishes: Wishes, budget: &Budget) {
        let Some(aimed) = &mut self.aimed else { return };
        while let Some(due) = aimed.two_phase.due_table(wishes, budget) {
            // What the others have built counted on that memory.
            self.beams = BeamSolver::default();
            aimed.ladders = LadderSolver::new();
            aimed.cycles = CycleSolver::default();
            aimed.two_phase.grow(due, &self.title, budget);
        }
    }

    /// A solution, if `method` finds one.
    pub(super) fn run(
        &mut self,
        method: Method,
        attempt: &Attempt<'_>,
        rng: &mut Rng,
    ) -> Result<Option<Vec<Stage>>, Stop> {
        // The tables of the two phases and the chain stay, so the others have only what those leave.
        let held = self.aimed.as_ref().map_or(0, |aimed| aimed.two_phase.large_bytes() + aimed.chain.bytes());
        let budget = &attempt.budget.clone().with_memory(attempt.budget.memory().saturating_sub(held));
        let attempt = &Attempt { budget, ..*attempt };
        // What the cache has of these methods would change the solution of a repeatable search.
        let title = (!attempt.wishes.is_repeatable).then_some(self.title.as_str());
        let mut near_misses = Vec::new();
        if let Method::Beam(guidance) = method {
            let board = self.aimed.as_ref().map(|aimed| &*aimed.board);
            match self.beams.search(guidance, attempt, &self.goals, board, title, rng)? {
                None => return Ok(None),
                Some(Ending::Solved { approach, rest }) => return Ok(Some(beam_stages(approach, rest))),
                Some(Ending::Stalled { near_misses: words, .. }) => near_misses = words,
            }
        }
        let Some(Aimed { goal, board, chain, cycles, ladders, two_phase }) = &mut self.aimed else {
            return Ok(None);
        };
        let Some(start) = board.encode(attempt.start) else { return Ok(None) };
        let Attempt { work, best, budget, .. } = *attempt;
        let job = Job { board, algebra: &self.algebra, start: &start, work, budget };
        match method {
            Method::TwoPhase => two_phase.solve(attempt, board, &self.algebra),
            Method::Chain => chain.solve(job, best, || {
                let space = attempt.finish.space;
                let symmetries = symmetry::find(&space.layout, &space.turns, &self.goals[*goal..=*goal]);
                symmetries.into_iter().map(|symmetry| symmetry.turns).collect()
            }),
            // What a stalled beam leaves undone, insertions may do.
            Method::Beam(_) => {
                let job = Job { work: work / NEAR_MISS_WORK_DIVISOR, ..job };
                Ok(cycles.complete_near_misses(job, near_misses, best, rng).map(cycle_stages))
            }
            Method::Ladder => Ok(ladders.solve(job, rng)?.map(ladder_stages)),
            Method::Cycles => {
                let budget = &budget.clone().with_memory(budget.memory() / CYCLES_MEMORY_DIVISOR);
                Ok(cycles.solve(Job { budget, ..job }, title, rng)?.map(cycle_stages))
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
