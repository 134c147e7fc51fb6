//! Random small puzzles, and the plain breadth-first search that every fast path is held equal to.

use std::collections::HashMap;
use std::time::Duration;

pub(crate) use deosil_base::testing::{MemoryCache, Snapshots, rng};
use deosil_base::{Budget, Source};
use fastrand::Rng;

use crate::formats::Format;
use crate::info::info;
use crate::model::{Draft, Label, Metric, Piece, Puzzle, State, Transform};
use crate::tuning::Tuning;

/// Thresholds so low that small puzzles take the paths of large ones.
pub(crate) const SMALL: Tuning = Tuning {
    head_start: 0.0,
    chunk_states: 16.0,
    watch_every: Duration::ZERO,
    least_symmetries: 2,
    load_work: 0.0,
    least_load_work: 0.0,
    sorted_from: 300.0,
    keys_per_shard: 2,
    least_prefix_work: 10.0,
    least_saved_time: Duration::ZERO,
    save_every: Duration::from_micros(200),
    least_planned_work: f64::INFINITY,
    database_weight: 1.0,
    ranked_chunk_words: 8,
    row_chunk_words: 64,
};

/// The same, with a pattern database wherever there can be one.
pub(crate) const PRUNED: Tuning = Tuning { least_planned_work: 0.0, database_weight: 0.0, ..SMALL };

/// The small tuning, and the released one.
pub(crate) fn tunings() -> [Tuning; 2] {
    [SMALL, Tuning::default()]
}

/// Those, and the one that only a search can tell from the small one.
pub(crate) fn search_tunings() -> [Tuning; 3] {
    [SMALL, PRUNED, Tuning::default()]
}

pub(crate) fn read(text: &str) -> Puzzle {
    Puzzle::read(&Source::new("test", text)).unwrap()
}

pub(crate) fn budget(rng: &mut Rng) -> Budget {
    Budget::default().with_threads(rng.usize(1..=2)).with_memory(64 << 20)
}

pub(crate) fn random_metric(rng: &mut Rng) -> Metric {
    if rng.bool() { Metric::Turn } else { Metric::Step }
}

fn random_transform(draft: &Draft, rng: &mut Rng) -> Transform {
    let mut transform = draft.identity();
    for set in &draft.puzzle.sets {
        let count = rng.usize(..=set.slots.len());
        let mut slots = rng.choose_multiple(set.slots.clone(), count);
        rng.shuffle(&mut slots);
        let twist_step = [1, 2, set.twists][rng.usize(..3)];
        for cycle in slots.chunks(rng.usize(2..=6)) {
            for (at, &slot) in cycle.iter().enumerate() {
                transform.set(slot, cycle[(at + 1) % cycle.len()], twist_step * rng.usize(..set.twists));
            }
        }
    }
    transform
}

/// A puzzle with up to `most_slots` in each of its sets. It may have twists, identical pieces, ignored twists,
/// symmetries, several goals and, if allowed, bandages.
pub(crate) fn random_puzzle(rng: &mut Rng, most_slots: usize, may_be_bandaged: bool) -> Puzzle {
    let mut draft = Draft::new("random");
    for set in 0..rng.usize(1..=3) {
        draft
            .add_set(&format!("S{set}"), rng.usize(1..=most_slots), [1, 1, 1, 2, 3, 4][rng.usize(..6)])
            .unwrap();
    }
    let sets = draft.puzzle.sets.clone();
    let mut goal = State::numbered(&sets);
    for set in sets.iter().skip(rng.usize(..4)) {
        let moduli: Vec<usize> =
            (0..rng.usize(1..=4)).map(|_| [1, 2, set.twists, set.twists][rng.usize(..4)]).collect();
        for piece in &mut goal.0[set.slots.clone()] {
            let kind = rng.usize(..moduli.len());
            let modulus = if set.twists % moduli[kind] == 0 { moduli[kind] } else { set.twists };
            *piece = Piece::new(Label::numbered(kind + 1), rng.usize(..2), modulus);
        }
    }
    draft.add_goal(goal.clone()).unwrap();
    if rng.usize(..5) == 0 {
        draft.add_goal(random_transform(&draft, rng).apply(&goal)).unwrap();
    }
    // Conjugates of one move give the puzzle symmetries.
    let symmetry = random_transform(&draft, rng);
    let is_symmetric = rng.bool();
    let mut transform = random_transform(&draft, rng);
    for name in ["A", "B", "C", "D"].into_iter().take(rng.usize(2..=4)) {
        let index = draft.add_move(name, transform.clone()).unwrap();
        draft.make_generator(index);
        transform = if is_symmetric {
            symmetry.inverse().then(&transform).then(&symmetry)
        } else {
            random_transform(&draft, rng)
        };
    }
    if may_be_bandaged && rng.usize(..4) == 0 {
        let first = rng.usize(sets[0].slots.clone());
        let second = rng.usize(sets[0].slots.clone());
        let label = goal.0[first].label;
        if rng.bool() && draft.puzzle.goals.iter().all(|goal| goal.0[second].label != label) {
            draft.puzzle.bandages.illegal.push((second, label));
        } else {
            draft.puzzle.bandages.blocks.push(vec![(0, label), (0, goal.0[second].label)]);
        }
    }
    draft.finish().unwrap()
}

/// The pieces of `state` in any order and with any twists, whether moves can do that or not.
pub(crate) fn reassembled(puzzle: &Puzzle, state: &State, rng: &mut Rng) -> State {
    let mut state = state.clone();
    for set in &puzzle.sets {
        let first = rng.usize(set.slots.clone());
        let second = rng.usize(set.slots.clone());
        state.0.swap(first, second);
        state.0[first] = state.0[first].twisted(rng.usize(..2));
    }
    state
}

/// Makes the moves of cost one in the plain model.
pub(crate) struct Walker<'a> {
    puzzle: &'a Puzzle,
    turns: Vec<(usize, Transform)>,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle, metric: Metric) -> Self {
        let mut turns = Vec::new();
        for (generator, transform) in puzzle.generators.iter().zip(puzzle.generator_transforms()) {
            let order = i64::try_from(transform.order()).unwrap();
            let powers: Vec<i64> = if metric == Metric::Turn { (1..order).collect() } else { vec![1, -1] };
            turns.extend(powers.into_iter().map(|power| (generator.base, transform.power(&power.into()))));
        }
        Self { puzzle, turns }
    }

    pub(crate) fn neighbours(&self, state: &State) -> Vec<State> {
        let free =
            self.turns.iter().filter(|(base, _)| !self.puzzle.is_blocked(state, &self.puzzle.moves[*base]));
        free.map(|(_, turn)| turn.apply(state))
            .filter(|next| self.puzzle.illegal_piece(next).is_none())
            .collect()
    }

    /// The distance of every state that `centres` lead to, unless there are more than `most`.
    pub(crate) fn distances(&self, centres: &[State], most: usize) -> Option<HashMap<State, usize>> {
        let mut distances: HashMap<State, usize> = centres.iter().map(|centre| (centre.clone(), 0)).collect();
        let mut layer = centres.to_vec();
        for distance in 1.. {
            let mut next_layer = Vec::new();
            for state in &layer {
                for next in self.neighbours(state) {
                    if !distances.contains_key(&next) {
                        distances.insert(next.clone(), distance);
                        next_layer.push(next);
                    }
                }
                // A puzzle with very many turns is slow even with few states.
                if distances.len() > most || distances.len() * self.turns.len() > 20 * most {
                    return None;
                }
            }
            layer = next_layer;
            if layer.is_empty() {
                break;
            }
        }
        Some(distances)
    }
}

/// Calls `check` with `cases` random puzzles that have from 4 to `most` states, and the distances of those.
pub(crate) fn for_small_puzzles(
    cases: usize,
    most: usize,
    may_be_bandaged: bool,
    mut check: impl FnMut(&Puzzle, Metric, &HashMap<State, usize>, &mut Rng),
) {
    let mut rng = rng();
    let mut done = 0;
    while done < cases {
        let puzzle = random_puzzle(&mut rng, 7, may_be_bandaged);
        let metric = random_metric(&mut rng);
        // The group tells most large puzzles far sooner than a walk does.
        if info(&puzzle, &Budget::default()).states.is_some_and(|states| states > (4 * most).into()) {
            continue;
        }
        let Some(distances) = Walker::new(&puzzle, metric).distances(&puzzle.goals, most) else { continue };
        if distances.len() >= 4 {
            // Only a failing test shows what it printed.
            println!("by {metric}:\n{}", puzzle.write(Format::Toml).unwrap().text);
            check(&puzzle, metric, &distances, &mut rng);
            done += 1;
        }
    }
}

/// The states in a fixed order, with their distances.
pub(crate) fn sorted(distances: &HashMap<State, usize>) -> Vec<(&State, usize)> {
    let mut all: Vec<(&State, usize)> =
        distances.iter().map(|(state, &distance)| (state, distance)).collect();
    all.sort();
    all
}
