//! States a second through the hot path, for each instruction set.

use deosil_twisty::Puzzle;
use deosil_twisty::unstable_benchmarks::{BATCH, Workload, instruction_sets};
use divan::Bencher;
use divan::counter::ItemsCount;

fn main() {
    divan::main();
}

/// One puzzle for each of the widths 16, 64 and 128.
fn cases() -> Vec<String> {
    let with_each =
        |puzzle| instruction_sets().into_iter().map(move |instructions| format!("{puzzle} {instructions}"));
    ["rings-numbered", "3x3x3", "megaminx"].into_iter().flat_map(with_each).collect()
}

fn workload(case: &str, uses_symmetry: bool, filter_bytes: usize) -> Workload {
    let (puzzle, instructions) = case.split_once(' ').unwrap();
    Workload::new(&Puzzle::builtin(puzzle).unwrap(), instructions, uses_symmetry, filter_bytes)
}

#[divan::bench(args = cases(), min_time = 0.1)]
fn hash(bencher: Bencher, case: &str) {
    let mut workload = workload(case, false, 4096);
    bencher.counter(ItemsCount::new(BATCH)).bench_local(|| workload.hash());
}

#[divan::bench(args = cases(), min_time = 0.1)]
fn hash_by_symmetry(bencher: Bencher, case: &str) {
    let mut workload = workload(case, true, 4096);
    bencher.counter(ItemsCount::new(BATCH)).bench_local(|| workload.hash());
}

/// With the cache misses of a table of 256 MiB.
#[divan::bench(args = [false, true], min_time = 0.5)]
fn fill_a_cube_table(bencher: Bencher, uses_symmetry: bool) {
    let mut workload =
        workload(&format!("3x3x3 {}", instruction_sets().pop().unwrap()), uses_symmetry, 256 << 20);
    bencher.counter(ItemsCount::new(BATCH)).bench_local(|| workload.fill());
}
