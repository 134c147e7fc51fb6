//! The ways to find a short solution, behind one call, and the tables that they keep for a batch.

use std::sync::{Mutex, PoisonError};

use deosil_base::wording::counted;
use deosil_base::{Budget, Stop};
use fastrand::Rng;

use super::beam::{Beam, Guide};
use super::board::Board;
use super::cycles::Cycler;
use super::ladder::{Ladder, Plan};
use super::words::{Algebra, Word};
use crate::compile::{Colouring, Space};
use crate::model::Metric;
use crate::search::Finish;

/// More ladders than this gain less than their memory would in larger ones.
const MAX_LADDERS: usize = 4;
const SLOPES: [f64; 3] = [0.0, 1.0, 4.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Cycles,
    Ladder,
    /// With the guide of one of the [`SLOPES`], or after those the one that is learned.
    Beam(usize),
}

impl Method {
    pub(super) const ALL: [Self; 6] = [Self::Cycles, Self::Ladder, Self::Beam(3), Self::Beam(0), Self::Beam(1), Self::Beam(2)];
}

/// A solution, in phases that each have a purpose.
pub(super) type Route = Vec<(String, Word)>;

/// One try.
pub(super) struct Attempt<'a> {
    pub(super) finish: &'a Finish<'a>,
    pub(super) start: &'a [u16],
    /// About how many nanoseconds it should take.
    pub(super) work: f64,
    /// The length of the best solution so far, and of the best by this method.
    pub(super) best: Option<usize>,
    pub(super) own_best: Option<usize>,
    pub(super) budget: &'a Budget,
}

pub(super) struct Methods {
    pub(super) algebra: Algebra,
    goals: Vec<Colouring>,
    /// The goal that all but the beams aim at, and what they have built for it.
    aimed: Option<(usize, Aimed)>,
    guides: [Option<(f64, Guide)>; SLOPES.len() + 1],
    /// How deep each beam went last.
    depths: [usize; SLOPES.len() + 1],
}

struct Aimed {
    board: Board,
    cycler: Cycler,
    plans: Vec<Plan>,
    ladders: Vec<Ladder>,
    /// Whether the present position has climbed them.
    are_climbed: bool,
}

impl Methods {
    pub(super) fn new(space: &Space, goals: Vec<Colouring>, metric: Metric) -> Self {
        Self { algebra: Algebra::new(space, metric), goals, aimed: None, guides: Default::default(), depths: [40; _] }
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
                self.aimed = Some((goal, Aimed { board, cycler: Cycler::default(), plans: Vec::new(), ladders: Vec::new(), are_climbed: false }));
            }
        }
    }

    /// The logarithm of the number of states, or a little more.
    pub(super) fn bits(&self) -> Option<f64> {
        self.aimed.as_ref().map(|(_, aimed)| aimed.board.bits(&aimed.board.goal))
    }

    pub(super) fn run(&mut self, method: Method, attempt: &Attempt<'_>, rng: &mut Rng) -> Result<Option<Route>, Stop> {
        if let Method::Beam(guide) = method {
            return self.beam(guide, attempt, rng);
        }
        let Some((aimed, start)) = self.aimed.as_mut().and_then(|(_, aimed)| aimed.board.encode(attempt.start).map(|start| (aimed, start))) else {
            return Ok(None);
        };
        if method == Method::Ladder {
            return aimed.ladder(&self.algebra, &start, attempt, rng);
        }
        let budget = attempt.budget.clone().with_memory(attempt.budget.memory() / 4);
        let solution = aimed.cycler.solve(&aimed.board, &self.algebra, &start, attempt.work, rng, &budget)?;
        Ok(solution.map(|(word, opening)| match word.len() == opening {
            true => vec![("every piece".to_owned(), word)],
            false => vec![(format!("an opening of {}, with 3-cycles put in where they cancel", counted(opening, "move")), word)],
        }))
    }

    fn beam(&mut self, number: usize, attempt: &Attempt<'_>, rng: &mut Rng) -> Result<Option<Route>, Stop> {
        let (space, budget) = (attempt.finish.space, attempt.budget);
        let depth = attempt.own_best.unwrap_or(self.depths[number]).max(10);
        let (bits, lesson) = (self.bits().unwrap_or(60.0), (attempt.work / 8.0).min(2e8));
        let guide = match (&mut self.guides[number], SLOPES.get(number)) {
            _ if self.goals.is_empty() => None,
            (Some((learned, guide)), slope) if slope.is_some() || *learned * 4.0 > lesson => Some(&*guide),
            (slot, Some(&slope)) => Guide::by_distances(space, &self.goals, slope).map(|guide| &slot.insert((0.0, guide)).1),
            (slot, None) => {
                let dp: f64 = std::env::var("DEPTH").map_or(1.3, |v| v.parse().unwrap());
                let reach = (dp * bits / space.turns.growth().log2().max(0.5)) as usize + 2;
                Guide::learned(space, &self.goals, reach, lesson, rng, budget)?.map(|guide| &slot.insert((lesson, guide)).1)
            }
        };
        let Some(guide) = guide else { return Ok(None) };
        let state_work = space.turns.growth().max(2.0) * (20.0 + 0.6 * guide.terms() as f64) + 60.0;
        let width = (attempt.work * budget.threads() as f64 / state_work / depth as f64) as usize;
        let width = width.min(budget.memory() / 2 / Beam::state_bytes(attempt.finish, depth)).max(1);
        let deepest = attempt.best.map_or(usize::MAX, |best| best + best / 2).min(4 * depth + 200);
        let beam = Beam { finish: attempt.finish, guide, width, deepest, seed: rng.u32(..), budget };
        let result = beam.search(&space.kernel.pack(attempt.start))?;
        self.depths[number] = result.as_ref().map_or_else(|&depth| depth, |[approach, _]| approach.len());
        Ok(result.ok().map(|[approach, rest]| vec![("towards the goal".to_owned(), approach), ("the shortest way from there".to_owned(), rest)]))
    }
}

impl Aimed {
    fn ladder(&mut self, algebra: &Algebra, start: &[u16], attempt: &Attempt<'_>, rng: &mut Rng) -> Result<Option<Route>, Stop> {
        let (board, budget) = (&self.board, attempt.budget);
        let Some(entry_bytes) = Ladder::entry_bytes(board) else { return Ok(None) };
        let count = budget.threads().min(MAX_LADDERS);
        let seeds: Vec<u64> = (0..count).map(|_| rng.u64(..)).collect();
        if self.plans.is_empty() || attempt.work > 5e8 {
            self.plans = in_parallel(count, budget, |at| Ok(Plan::new(board, algebra, &mut Rng::with_seed(seeds[at]), budget)))?;
        }
        let (mut size, entry_work) = (1 << 14, 250.0 + 2.0 * entry_bytes as f64);
        for _ in 0..3 {
            let height = Ladder::height(&self.plans[0], size).max(1);
            let by_memory = budget.memory() / 2 / count / ((height + 3) * entry_bytes + 160);
            size = ((attempt.work / entry_work) as usize / height).min(by_memory).min(1 << 28).max(4 * algebra.turns() + 256);
        }
        let built = self.ladders.first().map_or(0, |ladder| ladder.size);
        // Climbing takes half as long as building and climbing.
        if built > 2 * size || (self.are_climbed && size < built) {
            return Ok(None);
        }
        if self.are_climbed || 2 * built < size {
            self.ladders.clear();
            let build = |at: usize| Ladder::new(board, algebra, &self.plans[at % self.plans.len()], size, Rng::with_seed(seeds[at]).f64(), budget);
            self.ladders = in_parallel(count, budget, build)?;
        }
        self.are_climbed = true;
        let to_beat = attempt.own_best.map_or(usize::MAX, |best| best + best / 8);
        let solutions = in_parallel(self.ladders.len(), budget, |at| self.ladders[at].climb(board, algebra, start, to_beat, 1, budget))?;
        let phases = solutions.into_iter().flatten().min_by_key(|phases| algebra.tidy(phases.concat()).len());
        Ok(phases.map(|phases| phases.into_iter().map(|word| (String::new(), word)).collect()))
    }
}

/// The results of `count` tasks, in order.
fn in_parallel<T: Send>(count: usize, budget: &Budget, task: impl Fn(usize) -> Result<T, Stop> + Sync) -> Result<Vec<T>, Stop> {
    let results: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    budget.share(count, |at| task(at).map(|result| *results[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(result)))?;
    Ok(results.into_iter().filter_map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner)).collect())
}
