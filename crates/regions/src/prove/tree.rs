//! The open nodes of a branch and bound, common to all threads, and what the closed ones prove.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use deosil_base::Budget;
use parking_lot::Mutex;

use super::certificate::Point;
use super::question::{Domain, Question};
use super::targets::Targets;
use crate::model::Incumbent;

/// With fewer nodes, a target's work says little about the next one's.
const LEAST_TELLING_NODES: u64 = 20;

pub(super) struct Node {
    pub(super) domains: Vec<Domain>,
    /// The labels that branching has given to a cell. The others are still like their twins.
    pub(super) used: Domain,
    /// Where its relaxation starts.
    pub(super) start: Arc<Point>,
}

pub(super) struct Tree<'a> {
    pub(super) question: Question<'a>,
    /// No answer cuts less.
    lower_bound: AtomicU64,
    state: Mutex<State>,
}

struct State {
    targets: Targets,
    /// The last is searched first.
    waiting: Vec<Node>,
    /// The nodes that threads have taken and not yet closed, and all that they took for this target.
    taken: usize,
    searched: u64,
}

impl<'a> Tree<'a> {
    pub(super) fn new(question: Question<'a>, lower_bound: u64) -> Self {
        let state = State {
            targets: Targets::new(lower_bound),
            waiting: vec![root(&question)],
            taken: 0,
            searched: 0,
        };
        Self { question, lower_bound: lower_bound.into(), state: Mutex::new(state) }
    }

    pub(super) fn lower_bound(&self) -> u64 {
        self.lower_bound.load(Ordering::Relaxed)
    }

    /// The greatest cut that is looked for. It only falls while any node is open.
    pub(super) fn limit(&self, best: &Incumbent) -> u64 {
        self.state.lock().targets.present().min(best.cut().saturating_sub(1))
    }

    pub(super) fn waiting(&self) -> usize {
        self.state.lock().waiting.len()
    }

    /// The caller must [`Tree::close`] it, or else the target is never ruled out.
    pub(super) fn take(&self) -> Option<Node> {
        let mut state = self.state.lock();
        let node = state.waiting.pop()?;
        state.taken += 1;
        state.searched += 1;
        Some(node)
    }

    /// Replaces a node that was taken. Each answer in it within the limit lies in one of `children`, or was offered to
    /// `best`.
    pub(super) fn close(&self, children: Vec<Node>, best: &Incumbent, budget: &Budget) {
        let mut state = self.state.lock();
        state.waiting.extend(children);
        state.taken -= 1;
        if state.taken > 0 || !state.waiting.is_empty() {
            return;
        }
        let lower_bound = state.targets.present().saturating_add(1).min(best.cut());
        self.lower_bound.fetch_max(lower_bound, Ordering::Relaxed);
        if lower_bound < best.cut() {
            let work = std::mem::take(&mut state.searched).max(LEAST_TELLING_NODES);
            state.targets.advance(work, lower_bound, best.cut(), budget);
            state.waiting.push(root(&self.question));
        }
    }
}

fn root(question: &Question<'_>) -> Node {
    Node { domains: question.domains.clone(), used: 0, start: Arc::new(Point::first(question)) }
}
