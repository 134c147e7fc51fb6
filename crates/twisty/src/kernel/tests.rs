use fastrand::Rng;

use super::*;
use crate::model::{Metric, Puzzle};
use crate::perm::compose;
use crate::space::Space;

/// One puzzle for each width, with the number of symmetries in use.
const PUZZLES: [(&str, usize, usize); 7] = [
    ("rings-numbered", 16, 16),
    ("2x2x2", 32, 6),
    ("3x3x3", 64, 48),
    ("megaminx", 128, 120),
    ("6x6x6", 256, 128),
    ("8x8x8", 312, 0),
    ("20x20x20", 4368, 0),
];

fn space(name: &str) -> (Space, Vec<u16>) {
    let puzzle = Puzzle::builtin(name).unwrap();
    let mut space = Space::new(&puzzle, Layout::new(&puzzle, &puzzle.start), Metric::Turn).unwrap();
    let goal = space.layout.encode(&puzzle.start);
    space.use_symmetry(std::slice::from_ref(&goal), 2);
    (space, goal)
}

#[test]
fn every_instruction_set_equals_the_scalar_kernel() {
    let (mut rng, filter) = (Rng::with_seed(1), Filter::new(1.0, 64).unwrap());
    for (name, width, symmetries) in PUZZLES {
        let (mut space, mut colouring) = space(name);
        assert_eq!((space.kernel.width, space.symmetries.len()), (width, symmetries), "{name}");
        for _ in 0..12 {
            let (state, all) = (space.kernel.pack(&colouring), 0..space.turns.len());
            let mut outputs = |level| {
                space.kernel.level = level;
                let (mut children, mut keys, mut hashes) = (Vec::new(), Keys::default(), Vec::new());
                space.kernel.children(&state, &space.shuffles, all.clone(), &mut children);
                space.kernel.keys(&state, &space.shuffles, all.clone(), &mut keys);
                space.kernel.hashes(&state, &space.shuffles, all.clone(), &filter, &mut hashes);
                (children, keys, hashes)
            };
            let reference = outputs(None);
            vector::levels()
                .into_iter()
                .for_each(|(_, level)| assert_eq!(outputs(Some(level)), reference, "{name} at {level:?}"));
            let (children, keys, hashes) = reference;
            assert_eq!(keys.bytes.chunks(space.kernel.key_width).map(hash).collect::<Vec<u64>>(), hashes);
            let turn = rng.usize(all);
            colouring = compose(&colouring, &space.turns.all[turn].shuffle);
            assert_eq!(children[turn * width..][..width], space.kernel.pack(&colouring));
            let mut unfolded = Vec::new();
            space.kernel.unfold(&children[turn * width..][..space.kernel.key_width], &mut unfolded);
            assert_eq!(unfolded, space.kernel.pack(&colouring));
        }
    }
}

#[test]
fn symmetric_images_share_a_key_that_is_one_of_them() {
    let mut rng = Rng::with_seed(1);
    for (name, ..) in &PUZZLES[..5] {
        let (space, mut colouring) = space(name);
        for _ in 0..20 {
            let images: Vec<Vec<u8>> = space
                .symmetries
                .iter()
                .map(|symmetry| space.kernel.pack(&symmetry.image(&colouring)))
                .collect();
            let mut keys = Keys::default();
            space.push_key(&images[0], &mut keys);
            assert!(images[usize::from(keys.choices[0].symmetry)].starts_with(&keys.bytes));
            assert_eq!(
                usize::from(keys.choices[0].ties),
                images.iter().filter(|&image| *image == images[0]).count()
            );
            assert!(images.iter().all(|image| space.key(image) == keys.bytes), "{name}");
            colouring = compose(&colouring, &space.turns.all[rng.usize(..space.turns.len())].shuffle);
        }
    }
}

#[test]
fn the_search_for_symmetries_gives_up_on_hundreds_of_alike_turns() {
    let puzzle = crate::testing::read(
        "sets = [{ name = 'A', slots = 8, twists = 31 }]\n[moves]\nU = '(1:5 2 3 4)'\nX = '(1:4 5 8 2:1)(3:2 4 6 7)'",
    );
    let mut space = Space::new(&puzzle, Layout::new(&puzzle, &puzzle.start), Metric::Turn).unwrap();
    let goal = space.layout.encode(&puzzle.start);
    space.use_symmetry(std::slice::from_ref(&goal), 1);
    assert_eq!(space.turns.len(), 246);
    assert!(
        !space.symmetries.is_empty() && space.symmetries.iter().all(|symmetry| symmetry.image(&goal) == goal)
    );
}
