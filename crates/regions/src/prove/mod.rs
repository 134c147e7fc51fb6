//! Lower bounds on the cut, which rise until they meet the best division.
//!
//! A branch and bound gives cells to parts. Its bound comes from a flow for each part, and a few cells that lie far
//! apart make it strong enough for maps of several hundred. With many parts it first bounds the border of any one part,
//! since the borders add up to twice the cut.
//!
//! | Step | Where |
//! |---|---|
//! | What is decided, and for which cut | [`question`], [`targets`] |
//! | The search | [`tree`], [`branching`] |
//! | Finding flows, and what they prove | [`relaxation`], [`certificate`] |

mod branching;
mod certificate;
mod question;
mod relaxation;
mod targets;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::atomic::{AtomicU64, Ordering};

use branching::Brancher;
use deosil_base::Budget;
use question::Question;
use relaxation::Relaxation;
pub(crate) use targets::Targets;
use tree::Tree;

use crate::model::{Incumbent, Problem};

/// On a larger map, flows would take hours to prove more than a few edges.
const MAX_CELLS: usize = 1 << 16;
/// With more parts, one part's border gives a good bound much sooner than the whole question.
const FEW_PARTS: usize = 4;
/// The relaxations of all threads get one part in so many of the memory, and the waiting nodes as much again.
const MEMORY_DIVISOR: usize = 4;

/// Each part beyond one for each island needs an edge cut.
pub(crate) fn plain_bound(problem: &Problem<'_>) -> u64 {
    let cheapest = problem.graph.edges().map(|(_, _, cost)| cost).min().unwrap_or(0);
    cheapest * (problem.parts() - problem.islands.len()) as u64
}

/// What is known of the least cut, common to all threads.
pub(crate) struct Proof<'a> {
    /// The best division.
    pub(crate) best: Incumbent,
    parts: u64,
    plain_bound: u64,
    /// For each thread, a cut that no division in its share of an exhaustive search beats.
    shares: Vec<AtomicU64>,
    /// The search for the least border of a part, with the best that is known.
    one_part: Option<(Tree<'a>, Incumbent)>,
    whole: Option<Tree<'a>>,
}

/// One thread's means of raising the bound.
pub(crate) struct Prover<'a> {
    proof: &'a Proof<'a>,
    budget: &'a Budget,
    brancher: Option<Brancher<'a>>,
    is_on_whole: bool,
}

impl<'a> Proof<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, first: &[u32], budget: &Budget) -> Self {
        let graph = problem.graph;
        let best = Incumbent::default();
        best.offer(graph.cut(first), first);
        let plain_bound = plain_bound(problem);
        let is_small = graph.cells() <= MAX_CELLS;
        let fits = |question: &Question<'_>| {
            Relaxation::bytes(question) <= budget.memory() / MEMORY_DIVISOR / budget.threads()
        };
        let one_part = (is_small && problem.parts() > FEW_PARTS).then(|| Question::one_part(problem));
        let whole = is_small.then(|| Question::whole(problem)).flatten();
        Self {
            best,
            parts: problem.parts() as u64,
            plain_bound,
            shares: (0..budget.threads()).map(|_| 0.into()).collect(),
            one_part: one_part.filter(fits).map(|question| (Tree::new(question, 0), Incumbent::default())),
            whole: whole.filter(fits).map(|question| Tree::new(question, plain_bound)),
        }
    }

    /// No division cuts less.
    pub(crate) fn lower_bound(&self) -> u64 {
        let border = self.one_part.as_ref().map_or(0, |(tree, _)| tree.lower_bound());
        let by_borders = border.saturating_mul(self.parts).div_ceil(2);
        let exhausted = self.shares.iter().map(|share| share.load(Ordering::Relaxed)).min().unwrap_or(0);
        let by_flows = self.whole.as_ref().map_or(0, Tree::lower_bound);
        self.plain_bound.max(by_borders).max(exhausted).max(by_flows)
    }

    /// Notes that a thread has offered the best of its share's divisions that cut at most so much.
    pub(crate) fn exhaust_share(&self, thread: usize, most: u64) {
        self.shares[thread].fetch_max(most.saturating_add(1).min(self.best.cut()), Ordering::Relaxed);
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.lower_bound() >= self.best.cut()
    }
}

impl<'a> Prover<'a> {
    pub(crate) fn new(proof: &'a Proof<'a>, budget: &'a Budget) -> Self {
        Self { proof, budget, brancher: None, is_on_whole: false }
    }

    /// Does a little work and says about how many nanoseconds it took, unless there is none for this thread just now.
    pub(crate) fn round(&mut self) -> Option<f64> {
        let Proof { best, one_part, whole, .. } = self.proof;
        let unsettled = one_part.as_ref().filter(|(tree, best)| tree.lower_bound() < best.cut());
        if unsettled.is_none() && !self.is_on_whole {
            self.brancher = None;
            self.is_on_whole = true;
        }
        let (tree, best) = unsettled.map(|(tree, best)| (tree, best)).or(whole.as_ref().zip(Some(best)))?;
        let budget = self.budget;
        let new = || Brancher::new(tree, best, budget, budget.memory() / MEMORY_DIVISOR);
        self.brancher.get_or_insert_with(new).round().then(|| branching::round_work(&tree.question))
    }
}
