//! The method alone, with the plain model replaying its solutions. Sprints are tested with the solver.

use std::collections::HashSet;
use std::sync::Arc;

use deosil_base::Budget;
use fastrand::Rng;

use super::endings::{Endings, near};
use super::growth::Growth;
use super::plan::Plan;
use super::search::{Search, Stint};
use super::starts::views;
use super::walk::Room;
use crate::model::{Metric, Puzzle};
use crate::perm::compose;
use crate::short::job::Wishes;
use crate::short::tests::{Case, random_cases};
use crate::short::turns_of;
use crate::short::words::Word;
use crate::testing::{MemoryCache, read, rng};

fn plan(case: &Case) -> Option<Plan> {
    let goal = case.space.layout.encode(case.puzzle.goal());
    let may_suit = Plan::may_suit(&case.board);
    may_suit
        .then(|| Plan::new(&case.space, &goal, &case.board, &case.algebra, &Budget::default()).unwrap())?
}

/// The last of the solutions that some attempts of so much `work` find. Each is checked, and beats the one before.
fn solve(case: &Case, plan: &Plan, work: f64, enough: usize, threads: usize) -> Option<Word> {
    let budget = Budget::default().with_threads(threads);
    let mut search = Search::new(
        views(plan, &Endings::default(), &case.board, &case.space.layout.encode(&case.state)),
        None,
    );
    let mut best: Option<Word> = None;
    for _ in 0..8 {
        let stint = Stint { work, enough, show: &|word| case.assert_solved_by(word), budget: &budget };
        let outcome = search.run(plan, &case.algebra, stint, &mut Room::default());
        let Some(stages) = outcome.solution else { continue };
        let word = case.algebra.tidy(stages.into_iter().flat_map(|stage| stage.turns));
        case.assert_solved_by(&word);
        assert!(best.is_none_or(|best| word.len() < best.len()));
        if word.len() <= enough {
            return Some(word);
        }
        best = Some(word);
    }
    best
}

#[test]
fn solutions_of_random_puzzles_are_valid() {
    let (mut planned, mut solved) = (0, 0);
    random_cases(200, 7, |case, rng| {
        if let Some(plan) = plan(case) {
            planned += 1;
            solved += usize::from(solve(case, &plan, 1e6, 0, rng.usize(1..=2)).is_some());
        }
    });
    assert!(planned >= 20 && solved >= planned * 3 / 4, "{solved} of {planned} plans gave a solution");
}

/// The cube with its stickers and moves in a random order, and nothing to say which stickers make a piece.
fn shuffled_cube(rng: &mut Rng) -> Puzzle {
    let cube = Case::new(Puzzle::builtin("3x3x3").unwrap(), Metric::Turn, rng).unwrap();
    let mut names: Vec<usize> = (1..=cube.space.layout.stickers).collect();
    let mut moves = cube.space.layout.generators.clone();
    rng.shuffle(&mut names);
    rng.shuffle(&mut moves);
    let mut text = format!("sets = [{{ name = 'S', slots = {} }}]\n[moves]\n", names.len());
    for (name, perm) in ('A'..).zip(&moves) {
        let cycle = |(first, length): (usize, usize)| {
            let points = std::iter::successors(Some(first), |&point| Some(perm[point].into())).take(length);
            format!("({})", points.map(|point| names[point].to_string()).collect::<Vec<_>>().join(" "))
        };
        let cycles: String = crate::perm::cycles(perm).filter(|&(_, length)| length > 1).map(cycle).collect();
        text += &format!("{name} = '{cycles}'\n");
    }
    read(&text)
}

#[test]
fn any_spelling_of_the_cube_gets_kociembas_subgroup_and_all_its_views() {
    let mut rng = rng();
    let built_in = || Puzzle::builtin("3x3x3").unwrap();
    for (puzzle, metric, enough) in [
        (built_in(), Metric::Turn, 21),
        (shuffled_cube(&mut rng), Metric::Turn, 21),
        (built_in(), Metric::Step, 30),
    ] {
        let case = Case::new(puzzle, metric, &mut rng).unwrap();
        let plan = plan(&case).unwrap();
        let sizes = plan.phases.each_ref().map(|phase| {
            let mut sizes = phase.frame.sizes();
            sizes.sort_unstable();
            sizes
        });
        assert_eq!(sizes, [[495, 2048, 2187], [24, 40_320, 40_320]]);
        assert_eq!(
            views(&plan, &Endings::default(), &case.board, &case.space.layout.encode(&case.state)).len(),
            6
        );
        assert!(solve(&case, &plan, 3e8, enough, 1).unwrap().len() <= enough);
    }
}

#[test]
fn the_goals_near_one_are_all_that_a_plain_search_meets() {
    let mut met = 0;
    random_cases(100, 6, |case, rng| {
        let goal = case.space.layout.encode(case.puzzle.goal());
        let wildcards = rng.usize(2..=4);
        let is_near = |state: &Vec<u16>| {
            (1..=wildcards).contains(&state.iter().zip(&goal).filter(|(a, b)| a != b).count())
        };
        let listed = near(&case.board, &goal, wildcards);
        assert!(listed.iter().all(is_near));
        let (mut seen, mut waiting) = (HashSet::from([goal.clone()]), vec![goal.clone()]);
        while let Some(state) = waiting.pop().filter(|_| seen.len() < 3000) {
            assert!(!is_near(&state) || listed.contains(&state));
            met += usize::from(is_near(&state));
            let children = case.space.turns.all.iter().map(|turn| compose(&state, &turn.shuffle));
            waiting.extend(children.filter(|child| seen.insert(child.clone())));
        }
    });
    assert!(met >= 50, "only {met} states were near");
}

#[test]
fn a_solution_may_end_at_any_goal_that_wildcards_allow() {
    let mut rng = rng();
    let case = Case::new(shuffled_cube(&mut rng), Metric::Turn, &mut rng).unwrap();
    let Case { board, algebra, space, .. } = &case;
    let (plan, budget) = (plan(&case).unwrap(), Budget::default().with_threads(1));
    let goals = near(board, &space.layout.encode(case.puzzle.goal()), 4);
    let endings = Endings::new(&goals, &plan, board, algebra, &budget);
    // Only two flipped edges leave so few stickers wrong.
    assert_eq!(endings.of_image(2).len(), 66);

    let turned = |state: &[u16], word: &[u16]| {
        word.iter()
            .fold(state.to_vec(), |state, &turn| compose(&state, &space.turns.all[usize::from(turn)].shuffle))
    };
    let start = space.layout.encode(&case.state);
    let show = |word: &[u16]| {
        let end = turned(&start, word);
        assert!(goals.contains(&end) || board.encode(&end).unwrap() == board.goal);
    };
    let mut search = Search::new(views(&plan, &endings, board, &start), None);
    let stint = Stint { work: 3e9, enough: 19, show: &show, budget: &budget };
    let stages = search.run(&plan, algebra, stint, &mut Room::default()).solution.unwrap();
    let word = algebra.tidy(turns_of(&stages));
    assert!(word.len() <= 19 && goals.contains(&turned(&start, &word)));
}

#[test]
fn puzzles_without_a_middle_subgroup_are_declined() {
    for name in ["4x4x4", "megaminx", "hungarian-rings"] {
        let case = Case::new(Puzzle::builtin(name).unwrap(), Metric::Step, &mut rng()).unwrap();
        assert!(plan(&case).is_none(), "{name}");
    }
}

#[test]
fn a_larger_table_comes_when_it_pays_and_fits_and_then_from_the_cache() {
    let mut rng = Rng::with_seed(1);
    let case = Case::new(Puzzle::builtin("3x3x3").unwrap(), Metric::Turn, &mut rng).unwrap();
    let mut plan = plan(&case).unwrap();
    // Without its symmetries a table of the first phase is too large to come first, and still quick to fill.
    let larger = plan.phases[0].tables[0].shape.without_symmetries();
    let budget = Budget::default().with_cache(Arc::new(MemoryCache::default()));
    // The second time, the work is enough to load the table but not to build it.
    for (spent, wishes) in [(1e9, Wishes::default()), (1e6, Wishes { to_come: 1000, ..Wishes::default() })] {
        plan.phases[0].larger = vec![larger.clone()];
        let mut growth = Growth::default();
        assert!(growth.due(&plan.phases, wishes, &budget).is_none());
        growth.spend([spent, 0.0]);
        assert!(growth.due(&plan.phases, wishes, &budget.clone().with_memory(larger.bytes())).is_none());
        let due = growth.due(&plan.phases, wishes, &budget).unwrap();
        growth.grow(&mut plan.phases, due, "cube", &budget);
        assert!(plan.phases[0].larger.is_empty() && growth.bytes(&plan.phases) >= larger.bytes());
        assert!(solve(&case, &plan, 3e8, 21, 1).unwrap().len() <= 21);
        plan.phases[0].tables.remove(0);
    }
}
