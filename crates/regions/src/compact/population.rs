//! Good divisions that differ. A child replaces the one most like it among those that are no better.

use std::sync::Arc;

use fastrand::Rng;
use parking_lot::Mutex;

use crate::model::Graph;

/// The members' cells in all. A large map has time for few generations, which are best spent on few members.
const CELLS_IN_ALL: usize = 30_000;
/// More members keep more variety, and each is improved less often.
const MOST_MEMBERS: usize = 24;
/// Two divisions are close if the edges that only one cuts cost at most the child's cut divided by this, and only the
/// better one stays. A larger value lets near copies crowd out the rest, and a smaller one drops useful variants.
const CLOSE_DIVISOR: u64 = 4;

struct Member {
    cut: u64,
    parts: Arc<[u32]>,
}

pub(super) struct Population {
    members: Mutex<Vec<Member>>,
    capacity: usize,
}

impl Population {
    pub(super) fn new(graph: &Graph, first: Vec<u32>) -> Self {
        let capacity = (CELLS_IN_ALL / graph.cells().max(1)).clamp(1, MOST_MEMBERS);
        let first = Member { cut: graph.cut(&first), parts: first.into() };
        Self { members: Mutex::new(vec![first]), capacity }
    }

    /// Whether it has room for only one member.
    pub(super) fn is_single(&self) -> bool {
        self.capacity == 1
    }

    /// The better of two random members: a tournament.
    pub(super) fn pick(&self, rng: &mut Rng) -> Arc<[u32]> {
        let members = self.members.lock();
        let a = &members[rng.usize(..members.len())];
        let b = &members[rng.usize(..members.len())];
        if a.cut <= b.cut { a.parts.clone() } else { b.parts.clone() }
    }

    pub(super) fn admit(&self, graph: &Graph, child: Vec<u32>, cut: u64) {
        let mut members = self.members.lock();
        let distances: Vec<u64> =
            members.iter().map(|member| distance(graph, &child, &member.parts)).collect();
        let is_close = |at: usize| distances[at] <= cut / CLOSE_DIVISOR;
        if (0..members.len()).any(|at| is_close(at) && members[at].cut < cut) {
            return;
        }
        let has_room = members.len() < self.capacity;
        let rival = (0..members.len()).filter(|&at| members[at].cut >= cut).min_by_key(|&at| distances[at]);
        if let Some(at) = rival
            && (is_close(at) || !has_room)
        {
            members[at] = Member { cut, parts: child.into() };
        } else if has_room {
            members.push(Member { cut, parts: child.into() });
        }
    }
}

/// The cost of the edges that just one of two divisions cuts.
fn distance(graph: &Graph, one: &[u32], other: &[u32]) -> u64 {
    let is_cut = |parts: &[u32], a: u32, b: u32| parts[a as usize] != parts[b as usize];
    graph.edges().filter(|&(a, b, _)| is_cut(one, a, b) != is_cut(other, a, b)).map(|(_, _, cost)| cost).sum()
}
