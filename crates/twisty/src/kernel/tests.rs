use fastrand::Rng;

use super::*;
use crate::compile::{Colouring, Turns, symmetry};
use crate::model::{Metric, Puzzle};
use crate::perm::{compose, identity};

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

struct Case {
    kernel: Kernel,
    turns: Turns,
    symmetries: Vec<Symmetry>,
    goal: Colouring,
}

impl Case {
    fn new(name: &str) -> Self {
        let puzzle = Puzzle::builtin(name).unwrap();
        let layout = Layout::new(&puzzle, &puzzle.start);
        let turns = Turns::new(&puzzle, &layout, Metric::Turn).unwrap();
        let goal = layout.encode(&puzzle.start);
        let mut kernel = Kernel::new(&layout);
        let mut symmetries = Vec::new();
        if kernel.fits_vectors() {
            symmetries = symmetry::find(&layout, &turns, std::slice::from_ref(&goal));
            kernel.use_symmetry(&layout, &symmetries);
        }
        Self { kernel, turns, symmetries, goal }
    }
}

#[test]
fn every_instruction_set_equals_the_scalar_kernel() {
    let mut rng = Rng::with_seed(1);
    let filter = Filter::new(1.0, 64).unwrap();
    for (name, width, symmetry_count) in PUZZLES {
        let Case { mut kernel, turns, symmetries, goal: mut colouring } = Case::new(name);
        assert_eq!((kernel.width, symmetries.len()), (width, symmetry_count), "{name}");
        let shuffles = kernel.shuffles(turns.all.iter().map(|turn| &turn.shuffle));
        for _ in 0..12 {
            let state = kernel.pack(&colouring);
            let turn = rng.usize(..turns.len());
            let mut outputs = |set: InstructionSet| {
                kernel.use_instruction_set(set);
                let mut children = Vec::new();
                kernel.children(&state, &shuffles, 0..turns.len(), &mut children);
                let mut child = vec![0; width];
                kernel.child(&state, &shuffles, turn, &mut child);
                assert_eq!(child, children[turn * width..][..width], "{name} with {}", set.name);
                let mut keys = Keys::default();
                kernel.keys(&state, &shuffles, 0..turns.len(), &mut keys);
                let mut hashes = Vec::new();
                kernel.hashes(&state, &shuffles, 0..turns.len(), &filter, &mut hashes);
                (child, children, keys, hashes)
            };
            let reference = outputs(InstructionSet::SCALAR);
            for set in InstructionSet::all().into_iter().skip(1) {
                assert_eq!(outputs(set), reference, "{name} with {}", set.name);
            }
            let (child, _, keys, hashes) = reference;
            assert_eq!(hashes.len(), turns.len());
            assert_eq!(keys.bytes.chunks(kernel.key_width).map(hash).collect::<Vec<u64>>(), hashes);
            colouring = compose(&colouring, &turns.all[turn].shuffle);
            assert_eq!(child, kernel.pack(&colouring));
            let mut unfolded = Vec::new();
            kernel.unfold(&child[..kernel.key_width], &mut unfolded);
            assert_eq!(unfolded, child);
        }
    }
}

#[test]
fn symmetric_images_share_a_key_that_is_one_of_them() {
    let mut rng = Rng::with_seed(1);
    for (name, ..) in &PUZZLES[..5] {
        let Case { kernel, turns, symmetries, goal: mut colouring } = Case::new(name);
        let unchanged = kernel.shuffles([&identity(colouring.len())]);
        let key_of = |state: &[u8]| {
            let mut keys = Keys::default();
            kernel.keys(state, &unchanged, 0..1, &mut keys);
            keys
        };
        for _ in 0..20 {
            let images: Vec<Vec<u8>> =
                symmetries.iter().map(|symmetry| kernel.pack(&symmetry.image(&colouring))).collect();
            let Keys { bytes: key, choices } = key_of(&images[0]);
            assert_eq!(key, images[usize::from(choices[0].symmetry)][..kernel.key_width]);
            let ties = images.iter().filter(|&image| *image == images[0]).count();
            assert_eq!(usize::from(choices[0].ties), ties);
            assert!(images.iter().all(|image| key_of(image).bytes == key), "{name}");
            colouring = compose(&colouring, &turns.all[rng.usize(..turns.len())].shuffle);
        }
    }
}
