//! Every table is held equal to a plain search of the projected colourings.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use deosil_base::{Budget, Cache, Record, Stop};
use fastrand::Rng;
use parking_lot::Mutex;

use super::*;
use crate::compile::{Layout, symmetry};
use crate::model::{Metric, Puzzle};
use crate::perm::{Perm, compose, cycle_lengths, orbits};
use crate::space::Space;
use crate::testing::{MemoryCache, random_metric, random_puzzle, rng};

/// The classes at the points of each projection.
type Projected = Vec<u16>;

struct Case {
    frame: Frame,
    projections: Vec<Projection>,
    goal: Vec<u16>,
}

impl Case {
    /// Random projections, and moves of several costs. `None` if the frame refuses them.
    fn new(puzzle: &Puzzle, metric: Metric, rng: &mut Rng) -> Option<Self> {
        let space = Space::new(puzzle, Layout::new(puzzle, puzzle.goal()), metric).ok()?;
        let goal = space.layout.encode(puzzle.goal());
        let costs = rng.usize(1..=3);
        let priced =
            |perm: &Perm| Move { perm: perm.clone(), cost: 1 + (cycle_lengths(perm).count() % costs) as u8 };
        let moves: Vec<Move> = space.turns.all.iter().map(|turn| priced(&turn.shuffle)).collect();
        if moves.is_empty() || goal.is_empty() {
            return None;
        }
        let mut projections = Vec::new();
        for _ in 0..rng.usize(1..=COORDINATES) {
            let points = rng.choice(orbits(&space.layout.generators, goal.len()))?;
            // What some moves keep is often symmetric.
            let count = rng.usize(..=3);
            let some = rng.choose_multiple(moves.iter().map(|own| own.perm.clone()), count);
            let point = *rng.choice(&points)?;
            let marked = orbits(&some, goal.len()).into_iter().find(|orbit| orbit.contains(&point))?;
            let is_marked = |point: usize| marked.iter().any(|&other| goal[other] == goal[point]);
            projections
                .push(Projection::new(&goal, points.clone(), points, |point| is_marked(point).into())?);
        }
        let symmetries = symmetry::find(&space.layout, &space.turns, std::slice::from_ref(&goal));
        let symmetries: Vec<Symmetry> =
            symmetries.into_iter().filter_map(|found| Symmetry::realising(&moves, found.turns)).collect();
        let each = std::array::from_fn(|at| Vec::from_iter(projections.get(at).cloned()));
        Some(Self { frame: Frame::new(each, moves, &goal, symmetries)?, projections, goal })
    }

    fn shape(&self) -> Option<Shape> {
        Shape::new(&self.frame, &Vec::from_iter(0..self.projections.len()))
    }

    fn project(&self, colouring: &[u16]) -> Projected {
        let each = self.projections.iter();
        each.flat_map(|own| own.points.iter().map(|&point| own.class(colouring[point]))).collect()
    }

    /// A colouring for each projected state, with its distance, unless that takes more than `most` steps.
    fn plain_distances(&self, most: usize) -> Option<Vec<(Vec<u16>, usize)>> {
        let mut known: HashMap<Projected, usize> = HashMap::from([(self.project(&self.goal), 0)]);
        let mut waiting = BTreeSet::from([(0, self.goal.clone())]);
        let mut all = Vec::new();
        while let Some((distance, colouring)) = waiting.pop_first() {
            if known[&self.project(&colouring)] < distance {
                continue;
            }
            for Move { perm, cost } in &self.frame.moves {
                let (next, further) = (compose(&colouring, perm), distance + usize::from(*cost));
                let best = known.entry(self.project(&next)).or_insert(usize::MAX);
                if further < *best {
                    *best = further;
                    waiting.insert((further, next));
                }
            }
            all.push((colouring, distance));
            if all.len() * self.frame.moves.len() > most {
                return None;
            }
        }
        Some(all)
    }

    /// Fills this `part` of the table with two threads, and with a pause after every few tasks.
    fn table(&self, shape: &Shape, part: f64) -> Table {
        let mut filling = Filling::new(&self.frame, shape, 1 << 30).unwrap().ending_at(part);
        let threads = Budget::default().with_threads(2);
        loop {
            let polls = AtomicUsize::new(0);
            let budget =
                threads.clone().with_cancel_poll(move || polls.fetch_add(1, Ordering::Relaxed) > 100);
            match filling.run(&budget, |part| assert!((0.0..=1.0).contains(&part))) {
                ControlFlow::Break(table) => return table,
                ControlFlow::Continue(paused) => filling = paused,
            }
        }
    }
}

/// Checks so many cases, and says how many of them had symmetries.
fn check_tables(count: usize, mut puzzle: impl FnMut(&mut Rng) -> Puzzle) -> usize {
    let mut rng = rng();
    let (mut done, mut symmetric) = (0, 0);
    while done < count {
        let Some(case) = Case::new(&puzzle(&mut rng), random_metric(&mut rng), &mut rng) else { continue };
        let is_small = case.frame.sizes().iter().product::<usize>() < 200_000;
        let Some(shape) = case.shape().filter(|_| is_small) else { continue };
        let Some(expected) = case.plain_distances(150_000).filter(|all| all.len() >= 4) else { continue };
        let table = case.table(&shape, if rng.bool() { 1.0 } else { 0.1 });
        let horizon = usize::from(table.horizon);
        assert!(horizon > 1);
        let mut items = Vec::new();
        for (colouring, distance) in expected {
            let distance = distance.min(horizon);
            let bytes: Vec<u8> = colouring.iter().map(|&colour| colour as u8).collect();
            let values = case.frame.values(&bytes).unwrap();
            assert_eq!(table.distance(values), distance, "{shape:?}");
            items.push((values, rng.u8(..8), distance));
        }
        let near: Vec<_> =
            items.iter().copied().filter(|&(_, most, distance)| distance <= most.into()).collect();
        table.retain_near(&mut items, |(values, most, _)| (values, *most));
        assert_eq!(items, near);
        done += 1;
        symmetric += usize::from(shape.symmetries.len() > 1);
    }
    symmetric
}

#[test]
fn tables_of_random_puzzles_equal_a_plain_search() {
    check_tables(80, |rng| random_puzzle(rng, 7, false));
}

#[test]
fn tables_that_symmetries_divide_equal_a_plain_search() {
    let puzzles = ["2x2x2", "3x3x3", "pyraminx", "skewb"].map(|name| Puzzle::builtin(name).unwrap());
    let symmetric = check_tables(25, |rng| rng.choice(&puzzles).unwrap().clone());
    assert!(symmetric >= 5, "only {symmetric} tables had symmetries");
}

/// Holds one record, and gives it for any key.
#[derive(Default)]
struct OneRecord(Mutex<Option<Vec<u8>>>);

impl Cache for OneRecord {
    fn open(&self, _: &str) -> Option<Record> {
        Some(Record::new(String::new(), std::io::Cursor::new(self.0.lock().clone()?)))
    }

    fn save(&self, _: &str, _: &str, _: &str, body: &[u8]) {
        *self.0.lock() = Some(body.to_vec());
    }
}

#[test]
fn a_table_comes_back_from_the_cache_unless_it_is_wrong_or_too_large() {
    let mut rng = rng();
    let puzzle = Puzzle::builtin("pyraminx").unwrap();
    let is_middling = |case: &Case| (100..100_000).contains(&case.frame.sizes().iter().product::<usize>());
    let case = std::iter::repeat_with(|| Case::new(&puzzle, Metric::Turn, &mut rng))
        .flatten()
        .find(is_middling)
        .unwrap();
    let shape = case.shape().unwrap();
    let cache = Arc::new(OneRecord::default());
    let budget = Budget::default().with_cache(cache.clone());
    let load =
        |budget: &Budget| Ok(Table::load(&case.frame, &shape, budget)?.map(|table| table.distances.to_vec()));
    assert_eq!(load(&budget), Ok(None));

    let cut = case.table(&shape, 0.1);
    cut.save(&case.frame, "test", &budget);
    assert_eq!(load(&budget), Ok(None), "this cache drops the notes, which tell the horizon");
    let noting = Budget::default().with_cache(Arc::new(MemoryCache::default()));
    cut.save(&case.frame, "test", &noting);
    assert_eq!(Table::load(&case.frame, &shape, &noting).unwrap().unwrap().horizon, cut.horizon);

    let table = case.table(&shape, 1.0);
    table.save(&case.frame, "test", &budget);
    let whole = table.distances.to_vec();
    assert_eq!(load(&budget), Ok(Some(whole.clone())));
    assert_eq!(load(&budget.clone().with_memory(whole.len() - 1)), Err(Stop::Memory));
    let doubled = whole.iter().map(|distance| distance.saturating_mul(2)).collect();
    for wrong in [whole[1..].to_vec(), [&whole[..], &[0]].concat(), vec![0; whole.len()], doubled] {
        *cache.0.lock() = Some(wrong);
        assert_eq!(load(&budget), Ok(None));
    }
}
