//! Good divisions that differ. A child replaces the one most like it among those that are no better.

use std::sync::{Arc, Mutex, PoisonError};

use fastrand::Rng;

use crate::model::Graph;

pub(crate) struct Population {
    members: Mutex<Vec<(u64, Arc<[u32]>)>>,
    capacity: usize,
}

impl Population {
    pub(super) fn new(graph: &Graph, first: Vec<u32>) -> Self {
        // A large map has time for few generations, which are best spent on one line.
        let capacity = (30_000 / graph.cells().max(1)).clamp(1, 24);
        Self { members: Mutex::new(vec![(graph.cut(&first), first.into())]), capacity }
    }

    pub(super) fn is_single(&self) -> bool {
        self.capacity == 1
    }

    /// The better of two members.
    pub(super) fn pick(&self, rng: &mut Rng) -> Arc<[u32]> {
        let members = self.members.lock().unwrap_or_else(PoisonError::into_inner);
        let [a, b] = [0; 2].map(|_| &members[rng.usize(..members.len())]);
        if a.0 <= b.0 { a.1.clone() } else { b.1.clone() }
    }

    pub(super) fn admit(&self, graph: &Graph, child: Vec<u32>, cut: u64) {
        let mut members = self.members.lock().unwrap_or_else(PoisonError::into_inner);
        let differences: Vec<u64> = members
            .iter()
            .map(|(_, other)| {
                let is_cut = |parts: &[u32], a: u32, b: u32| parts[a as usize] != parts[b as usize];
                graph
                    .edges()
                    .filter(|&(a, b, _)| is_cut(&child, a, b) != is_cut(other, a, b))
                    .map(|edge| edge.2)
                    .sum()
            })
            .collect();
        let is_kin = |at: usize| differences[at] <= cut / 4;
        if (0..members.len()).any(|at| is_kin(at) && members[at].0 < cut) {
            return;
        }
        match (0..members.len()).filter(|&at| members[at].0 >= cut).min_by_key(|&at| differences[at]) {
            Some(at) if is_kin(at) || members.len() == self.capacity => members[at] = (cut, child.into()),
            _ if members.len() < self.capacity => members.push((cut, child.into())),
            _ => {}
        }
    }
}
