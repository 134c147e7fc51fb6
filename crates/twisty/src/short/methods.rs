//! The ways to find a short solution, behind one call, and the tables that they keep for a batch.

use std::cell::OnceCell;

use deosil_base::wording::counted;
use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::beam::{Beam, Ending, Guide, Learner, PIECE};
use super::board::Board;
use super::cycles::{Cycler, Job, Mended};
use super::in_parallel;
use super::ladder::{Ladder, Plan};
use super::words::{Algebra, Word};
use crate::compile::{Colouring, Space};
use crate::model::Metric;
use crate::search::Finish;

/// More ladders than this gain less than their memory would in larger ones.
const MAX_LADDERS: usize = 4;
/// The guides that go by distances: their slope, their rebate, and the fine for crowding, in wrong pieces.
const RECIPES: [[f64; 3]; 2] = [[0.0, 0.7, 0.6], [1.0, 0.9, 0.3]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Cycles,
    Ladder,
    /// With the guide of one of the [`RECIPES`], or after those the one that is learned.
    Beam(usize),
}

impl Method {
    pub(super) const LEARNED: Self = Self::Beam(RECIPES.len());
    pub(super) const ALL: [Self; 5] =
        [Self::Cycles, Self::Ladder, Self::LEARNED, Self::Beam(0), Self::Beam(1)];
}

/// A solution, in phases that each have a purpose.
pub(super) type Route = Vec<(String, Word)>;

/// One try.
pub(super) struct Attempt<'a> {
    pub(super) finish: &'a Finish<'a>,
    pub(super) start: &'a [u16],
    /// About how many nanoseconds it should take.
    pub(super) work: f64,
    /// The length of the best solution so far.
    pub(super) best: Option<usize>,
    pub(super) budget: &'a Budget,
}

pub(super) struct Methods {
    pub(super) algebra: Algebra,
    goals: Vec<Colouring>,
    /// The goal that all but the beams aim at, and what they have built for it.
    aimed: Option<(usize, Aimed)>,
    guides: [OnceCell<Option<Guide>>; RECIPES.len()],
    learner: Option<Option<Learner>>,
    /// How deep each beam went last.
    depths: [usize; RECIPES.len() + 1],
}

struct Aimed {
    board: Board,
    cycler: Cycler,
    plans: Vec<Plan>,
    ladders: Vec<Ladder>,
    /// Whether the present position has climbed them.
    are_climbed: bool,
    /// How far apart the rungs are. It falls whenever a climb fails.
    daring: f64,
}

impl Methods {
    pub(super) fn new(space: &Space, goals: Vec<Colouring>, metric: Metric) -> Self {
        Self {
            algebra: Algebra::new(space, metric),
            goals,
            aimed: None,
            guides: Default::default(),
            learner: None,
            depths: [0; _],
        }
    }

    pub(super) fn goals(&self) -> &[Colouring] {
        &self.goals
    }

    /// Turns to a new position, which can reach the goal of this number.
    pub(super) fn aim_at(&mut self, space: &Space, goal: usize) {
        match &mut self.aimed {
            Some((known, aimed)) if *known == goal => aimed.are_climbed = false,
            _ if space.is_bandaged() || goal >= self.goals.len() => self.aimed = None,
            _ => {
                let turns: Vec<_> = space.turns.all.iter().map(|turn| &turn.shuffle).collect();
                let board = Board::new(&self.algebra, &turns, &self.goals[goal]);
                self.aimed = Some((
                    goal,
                    Aimed {
                        board,
                        cycler: Cycler::default(),
                        plans: Vec::new(),
                        ladders: Vec::new(),
                        are_climbed: false,
                        daring: 1.0,
                    },
                ));
            }
        }
    }

    /// The logarithm of the number of states, or a little more.
    pub(super) fn bits(&self) -> Option<f64> {
        self.aimed.as_ref().map(|(_, aimed)| aimed.board.bits(&aimed.board.goal))
    }

    pub(super) fn run(
        &mut self,
        method: Method,
        attempt: &Attempt<'_>,
        rng: &mut Rng,
    ) -> Result<Option<Route>, Stop> {
        if let Method::Beam(guide) = method {
            return self.beam(guide, attempt, rng);
        }
        let Some((aimed, start)) = self
            .aimed
            .as_mut()
            .and_then(|(_, aimed)| aimed.board.encode(attempt.start).map(|start| (aimed, start)))
        else {
            return Ok(None);
        };
        if method == Method::Ladder {
            return aimed.ladder(&self.algebra, &start, attempt, rng);
        }
        let budget = attempt.budget.clone().with_memory(attempt.budget.memory() / 4);
        let solution = aimed.cycler.solve(
            Job {
                board: &aimed.board,
                algebra: &self.algebra,
                start: &start,
                work: attempt.work,
                budget: &budget,
            },
            rng,
        )?;
        Ok(solution.map(with_cycles))
    }

    fn beam(&mut self, number: usize, attempt: &Attempt<'_>, rng: &mut Rng) -> Result<Option<Route>, Stop> {
        let (space, budget) = (attempt.finish.space, attempt.budget);
        // Counting shows that most positions need about this many turns, or more.
        let least = self.bits().unwrap_or(60.0) / space.turns.growth().log2().max(0.5);
        let depth =
            self.depths[number].max(2 * least as usize).min(attempt.best.unwrap_or(usize::MAX)).max(10);
        let are_stickers = self
            .aimed
            .as_ref()
            .is_some_and(|(_, aimed)| 3 * aimed.board.pieces().count() < 2 * space.layout.keys);
        let guide = match RECIPES.get(number) {
            _ if self.goals.is_empty() => None,
            Some(&[slope, rebate, _]) => self.guides[number]
                .get_or_init(|| Guide::by_distances(space, &self.goals, slope, rebate))
                .as_ref(),
            None => {
                let Some(learner) = self
                    .learner
                    .get_or_insert_with(|| Learner::new(space, &self.goals, least, are_stickers, rng))
                else {
                    return Ok(None);
                };
                learner.study(space, &self.goals, (attempt.work / 4.0).min(1e9), rng, budget)?;
                Some(&learner.guide)
            }
        };
        let Some(guide) = guide else { return Ok(None) };
        let state_work = 1.2 * guide.work() as f64
            + 12.0 * space.turns.len() as f64
            + if space.symmetries.is_empty() { 150.0 } else { 600.0 };
        let width = (attempt.work * budget.threads() as f64 / state_work / depth as f64) as usize;
        let width = width.min(budget.memory() / 2 / Beam::state_bytes(attempt.finish, depth)).max(1);
        let deepest = attempt.best.map_or(usize::MAX, |best| best + best / 2).min(3 * depth + 40);
        let crowding = RECIPES
            .get(number)
            .filter(|_| space.turns.are_steps())
            .map_or(0.0, |recipe| (PIECE * recipe[2]) as f32);
        let beam = Beam {
            finish: attempt.finish,
            guide,
            crowding,
            expected: depth,
            width,
            deepest,
            seed: rng.u32(..),
            budget,
        };
        match beam.search(&space.kernel.pack(attempt.start))? {
            Ending::Solved([approach, rest]) => {
                self.depths[number] = approach.len();
                Ok(Some(vec![
                    ("towards the goal".to_owned(), approach),
                    ("the shortest way from there".to_owned(), rest),
                ]))
            }
            Ending::Stalled(depth, leads) => {
                self.depths[number] = depth;
                let Some((_, Aimed { board, cycler, .. })) = &mut self.aimed else { return Ok(None) };
                let completed = board.encode(attempt.start).and_then(|start| {
                    cycler.finish(
                        Job {
                            board,
                            algebra: &self.algebra,
                            start: &start,
                            work: attempt.work / 5.0,
                            budget,
                        },
                        leads,
                        attempt.best,
                        rng,
                    )
                });
                Ok(completed.map(with_cycles))
            }
        }
    }
}

fn with_cycles((word, opening): Mended) -> Route {
    match word.len() == opening {
        true => vec![("every piece".to_owned(), word)],
        false if opening == 0 => {
            vec![("sequences that each cycle three pieces, woven together".to_owned(), word)]
        }
        false => vec![(
            format!(
                "an opening of {}, woven with sequences that each cycle three pieces",
                counted(opening, "move")
            ),
            word,
        )],
    }
}

impl Aimed {
    fn ladder(
        &mut self,
        algebra: &Algebra,
        start: &[u16],
        attempt: &Attempt<'_>,
        rng: &mut Rng,
    ) -> Result<Option<Route>, Stop> {
        let (board, budget) = (&self.board, attempt.budget);
        let Some(entry_bytes) = Ladder::entry_bytes(board) else { return Ok(None) };
        let count = budget.threads().min(MAX_LADDERS);
        let seeds: Vec<u64> = (0..count).map(|_| rng.u64(..)).collect();
        if self.plans.is_empty() || attempt.work > 5e7 {
            self.plans = in_parallel(count, budget, |at| {
                Ok(Plan::new(board, algebra, &mut Rng::with_seed(seeds[at]), budget))
            })?;
        }
        let (mut size, entry_work) = (1 << 14, 250.0 + 2.0 * entry_bytes as f64);
        for _ in 0..3 {
            let height = Ladder::height(&self.plans[0], size, self.daring).max(1);
            let by_memory = budget.memory() / 2 / count / ((height + 3) * entry_bytes + 160);
            size = ((attempt.work / entry_work) as usize / height)
                .min(by_memory)
                .min(1 << 28)
                .max(4 * algebra.turns() + 2048);
        }
        let built = self.ladders.first().map_or(0, |ladder| ladder.size);
        // Climbing takes half as long as building and climbing.
        if built > 2 * size || (self.are_climbed && size < built) {
            return Ok(None);
        }
        if self.are_climbed || 2 * built < size {
            self.ladders.clear();
            // Small ladders fail where large ones would not, so every other one stays bold.
            let daring = |at: usize| {
                if at % 2 == 1 { 1.0 } else { self.daring * (1.0 - 0.1 * Rng::with_seed(seeds[at]).f64()) }
            };
            let build = |at: usize| {
                Ladder::new(board, algebra, &self.plans[at % self.plans.len()], size, daring(at), budget)
            };
            self.ladders = in_parallel(count, budget, build)?;
        }
        self.are_climbed = true;
        let solutions = in_parallel(self.ladders.len(), budget, |at| {
            self.ladders[at].climb(board, algebra, start, 1, budget)
        })?;
        self.daring = if solutions.iter().all(Vec::is_empty) {
            (0.9 * self.daring).max(0.3)
        } else {
            (1.12 * self.daring).min(1.0)
        };
        let phases = solutions.into_iter().flatten().min_by_key(|phases| algebra.tidy(phases.concat()).len());
        Ok(phases.map(|phases| phases.into_iter().map(|word| (String::new(), word)).collect()))
    }
}
