//! A batch gives the same answers in the same order, whichever threads solve its positions.

use deosil::twisty::{Positions, SolveRequest};
use deosil::{Context, Shard};
use deosil_twisty::Puzzle;

#[test]
fn threads_keep_the_order_of_a_batch_and_of_its_shard() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pancakes = Puzzle::builtin("pancake-7").unwrap();
    let goal = pancakes.labels(pancakes.goal());
    let mut stacks = vec![goal; 1500];
    stacks.iter_mut().for_each(|stack| rng.shuffle(stack));
    let mut request = SolveRequest::new("pancake-7", Positions::Labels(stacks));
    for (shard, count) in [(None, 1500), ("2/3".parse::<Shard>().ok(), 500)] {
        request.shard = shard;
        let [one, three] = [1, 3].map(|threads| {
            let reports = request.run(&Context::default().with_threads(threads)).unwrap();
            reports.into_iter().map(|report| (report.name, report.status, report.length)).collect::<Vec<_>>()
        });
        assert_eq!((one.len(), &one), (count, &three));
    }
}
