use std::collections::HashMap;
use std::sync::Arc;

use deosil_base::Budget;
use fastrand::Rng;

use super::batch::{FIRST, LAST};
use super::design::Design;
use super::entries::level;
use super::shortlist::{factors, groups, triples};
use super::view::{Bytes, View};
use super::*;
use crate::compile::{Colouring, Context, Layout};
use crate::model::{Metric, Puzzle, State};
use crate::perm::compose;
use crate::projection::{MoveSet, set_of};
use crate::space::Space;
use crate::testing::{MemoryCache, budget, for_small_puzzles, rng, sorted};

const ROOM: usize = 32 << 20;

fn compiled(puzzle: &Puzzle, metric: Metric) -> Option<(Space, Pieces)> {
    let space = Space::new(puzzle, Layout::new(puzzle, puzzle.goal()), metric).unwrap();
    let goals: Vec<Colouring> = puzzle.goals.iter().map(|goal| space.layout.encode(goal)).collect();
    let are_alike = puzzle.goals.iter().all(|goal| space.layout.mismatch(goal).is_none());
    let pieces = Pieces::new(&space, &goals).filter(|_| are_alike)?;
    Some((space, pieces))
}

/// Any design that could be listed, however bad, of at most so many states.
fn random_design(pieces: &Pieces, most_states: f64, rng: &mut Rng) -> Option<Design> {
    let group = rng.choice(groups(pieces))?;
    let factors = factors(pieces, &group, &Budget::default());
    let designs = triples(&factors).into_iter().map(|triple| Design { factors: triple.map(Clone::clone) });
    rng.choice(designs.filter(|design| design.outline().states() <= most_states).collect::<Vec<_>>())
}

/// Calls `check` with databases of random small puzzles, and the distance of each state, as its stickers.
fn for_small_databases(
    cases: usize,
    mut check: impl FnMut(&Space, &Pieces, Descent, &HashMap<Colouring, usize>, &mut Rng),
) {
    let mut checked = 0;
    for_small_puzzles(cases, 3000, true, |puzzle, metric, distances, rng| {
        let Some((space, pieces)) = compiled(puzzle, metric) else { return };
        let Some(design) = random_design(&pieces, 1e5, rng) else { return };
        let database = Database::fill(&pieces, &design, ROOM, &budget(rng), |_| ()).unwrap();
        let encoded = |(state, distance): (&State, usize)| (space.layout.encode(state), distance);
        let distances = sorted(distances).into_iter().map(encoded).collect();
        check(&space, &pieces, Descent::new(&pieces, &design, database).unwrap(), &distances, rng);
        checked += 1;
    });
    assert!(2 * checked > cases, "only {checked} puzzles had a design");
}

fn bound(database: &Database, view: &View, state: &[u8]) -> usize {
    let place = database.index.place(database.index.spot(database.index.ranks(view.keys(state))));
    database.bounds()[level(&database.blocks, place)]
}

/// Holds every entry equal to a breadth-first search that keeps one whole state for each pattern.
fn assert_exact(pieces: &Pieces, design: &Design, database: &Database) {
    let bytes = Bytes::new(pieces).unwrap();
    let view = View::new(pieces, design, &bytes, 0, false);
    let patterns = |colouring: &[u16]| {
        design.labellings().map(|labelling| {
            let homes = compose(&pieces.homes, &colouring[labelling.orbit.points.clone()]);
            homes.into_iter().map(|home| labelling.label_at(home.into())).collect::<Vec<_>>()
        })
    };
    let mut states = vec![(pieces.board.goal.clone(), 0)];
    let mut seen = std::collections::HashSet::from([patterns(&pieces.board.goal)]);
    let mut next = 0;
    while let Some((state, distance)) = states.get(next).cloned() {
        let expected = database.bounds().into_iter().filter(|&bound| bound <= distance).max();
        assert_eq!(Some(bound(database, &view, &bytes.of_colouring(pieces, &state))), expected);
        let children = pieces.turns().iter().map(|turn| compose(&state, turn));
        states
            .extend(children.filter(|child| seen.insert(patterns(child))).map(|child| (child, distance + 1)));
        next += 1;
    }
}

#[test]
fn entries_equal_a_plain_search_of_the_projection() {
    for_small_databases(300, |_, pieces, descent, _, _| {
        assert_exact(pieces, &descent.design, &descent.database)
    });
}

#[test]
fn entries_are_exact_under_many_symmetries() {
    let rng = &mut rng();
    for (name, metric) in [("3x3x3", Metric::Turn), ("3x3x3", Metric::Step), ("2x2x2", Metric::Turn)] {
        let (_, pieces) = compiled(&Puzzle::builtin(name).unwrap(), metric).unwrap();
        let designs: Vec<Design> = (0..4).filter_map(|_| random_design(&pieces, 2e4, rng)).collect();
        assert!(!designs.is_empty(), "{name}");
        for design in designs {
            assert_exact(
                &pieces,
                &design,
                &Database::fill(&pieces, &design, ROOM, &budget(rng), |_| ()).unwrap(),
            );
        }
    }
}

#[test]
fn no_view_exceeds_the_distance() {
    for_small_databases(300, |_, pieces, descent, distances, _| {
        for (stickers, &distance) in distances {
            let state = descent.bytes.of_colouring(pieces, &pieces.board.encode_whole(stickers).unwrap());
            assert!(descent.views.iter().all(|view| bound(&descent.database, view, &state) <= distance));
        }
    });
}

/// Walks at one end, and holds the level of each view's spot equal to that of the whole state.
fn assert_spots_follow(pieces: &Pieces, descent: &Descent, rng: &mut Rng) {
    let Descent { database, bytes, views, .. } = descent;
    for (end, number) in
        [FIRST, LAST].into_iter().flat_map(|end| descent.views_of(end).map(move |own| (end, own)))
    {
        let (view, mut state) = (&views[number], bytes.of_colouring(pieces, &pieces.board.goal));
        let mut spot = database.index.spot(database.index.ranks(view.keys(&state)));
        for _ in 0..200 {
            let (turn, parent) = (rng.usize(..pieces.turns().len()), state.clone());
            let (from, indices) =
                if end == FIRST { (&parent[..], bytes.turn(turn)) } else { (bytes.turn(turn), &parent[..]) };
            bytes.picker.pick(from, indices, &mut state);
            spot = view.after(&database.index, spot, turn);
            assert_eq!(
                database.bounds()[level(&database.blocks, database.index.place(spot))],
                bound(database, view, &state)
            );
        }
    }
}

#[test]
fn spots_follow_the_turns_at_either_end() {
    for_small_databases(300, |_, pieces, descent, _, rng| assert_spots_follow(pieces, &descent, rng));
    let budget = Budget::default();
    for metric in [Metric::Turn, Metric::Step] {
        let (_, pieces) = compiled(&Puzzle::builtin("3x3x3").unwrap(), metric).unwrap();
        for Candidate { design, .. } in shortlist(&pieces, 2 << 20, &budget).into_iter().take(3) {
            let database = Database::fill(&pieces, &design, ROOM, &budget, |_| ()).unwrap();
            assert_spots_follow(&pieces, &Descent::new(&pieces, &design, database).unwrap(), &mut rng());
        }
    }
}

/// Keeps each survivor, with the turns before and after it.
struct Collector<'a>(&'a Space, Vec<(Vec<u16>, Colouring, Vec<u16>)>);

impl Visitor for Collector<'_> {
    type Error = ();

    fn allowed(&self, stickers: impl FnOnce() -> Colouring) -> MoveSet {
        let state = self.0.kernel.pack(&stickers());
        set_of((0..self.0.turns.len()).filter(|&turn| self.0.allows(&state, turn)))
    }

    fn poll(&mut self) -> Result<(), ()> {
        Ok(())
    }

    fn take(&mut self, survivor: Survivor<'_>) -> Result<(), ()> {
        self.1.push((survivor.first_turns.to_vec(), survivor.stickers, survivor.last_turns.to_vec()));
        Ok(())
    }
}

#[test]
fn some_survivor_lies_on_a_shortest_solution() {
    for_small_databases(300, |space, pieces, descent, distances, rng| {
        let after =
            |state: &Colouring, turn: u16| compose(state, &space.turns.all[usize::from(turn)].shuffle);
        let mut roots: Vec<_> =
            distances.iter().filter(|&(_, &distance)| (1..=8).contains(&distance)).collect();
        roots.sort();
        for (root, &distance) in rng.choose_multiple(roots, 10) {
            let mut collector = Collector(space, Vec::new());
            for scores in if rng.bool() { descent.passes() } else { vec![ALL_SCORES] } {
                let root = (&root[..], Context::NO_TURN);
                descent.run(pieces, root, distance, scores, &mut Buffers::default(), &mut collector).unwrap();
            }
            let left = descent.survivors_left(distance);
            let (first_turns, mut state, last_turns) =
                collector.1.into_iter().find(|(_, state, _)| distances.get(state) == Some(&left)).unwrap();
            let mut solution = first_turns;
            for nearer in (0..left).rev() {
                let mut turns = 0..space.turns.len() as u16;
                solution
                    .push(turns.find(|&turn| distances.get(&after(&state, turn)) == Some(&nearer)).unwrap());
                state = after(&state, solution[solution.len() - 1]);
            }
            solution.extend(last_turns);
            assert_eq!(solution.len(), distance);
            assert_eq!(
                distances[&solution.into_iter().fold(root.clone(), |state, turn| after(&state, turn))],
                0
            );
        }
    });
}

#[test]
fn a_database_comes_back_from_the_cache_unless_it_hides_solutions() {
    let (_, pieces) = compiled(&Puzzle::builtin("3x3x3").unwrap(), Metric::Turn).unwrap();
    let budget = Budget::default().with_cache(Arc::new(MemoryCache::default()));
    let design = &shortlist(&pieces, 1 << 20, &budget)[0].design;
    let load = || Database::load(&pieces, design, ROOM, &budget, || ()).unwrap();
    assert!(load().is_none());
    let mut database = Database::fill(&pieces, design, ROOM, &budget, |_| ()).unwrap();
    database.save(&pieces, design, "test", &budget);
    let loaded = load().unwrap();
    assert!(loaded.blocks[..] == database.blocks[..] && loaded.bounds() == database.bounds());

    database.blocks.fill([!0; 2]);
    database.save(&pieces, design, "test", &budget);
    assert!(load().is_none());
}

#[test]
fn listed_designs_take_about_the_bytes_that_they_claim() {
    let budget = Budget::default();
    for name in ["2x2x2", "3x3x3"] {
        let (_, pieces) = compiled(&Puzzle::builtin(name).unwrap(), Metric::Turn).unwrap();
        let Candidate { design, bytes, .. } = shortlist(&pieces, 4 << 20, &budget).remove(0);
        let database = Database::fill(&pieces, &design, ROOM, &budget, |_| ()).unwrap();
        assert!(bytes <= 4 << 20 && database.bytes() <= bytes + bytes / 8, "{name}");
        assert!(Database::fill(&pieces, &design, database.bytes() - 1, &budget, |_| ()).is_err());
    }
}

#[test]
fn the_best_design_does_not_depend_on_the_metric_or_on_spare_memory() {
    let cube = Puzzle::builtin("3x3x3").unwrap();
    let sizes = |metric, most_bytes| -> Vec<[f64; 3]> {
        let candidates = shortlist(&compiled(&cube, metric).unwrap().1, most_bytes, &Budget::default());
        candidates.iter().map(|candidate| candidate.design.outline().patterns).collect()
    };
    let best = sizes(Metric::Turn, 2480 << 20)[0];
    assert_eq!(best, [495.0 * 2048.0, 2187.0, 70.0]);
    assert_eq!(sizes(Metric::Step, 2480 << 20)[0], best);
    assert!(sizes(Metric::Turn, u32::MAX as usize).contains(&best));
}
