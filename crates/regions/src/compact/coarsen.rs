//! Merges cells into clusters, so that one move of the annealer shifts many.

use fastrand::Rng;

use crate::model::{Graph, NONE};

/// A map of clusters.
pub(super) struct Level {
    pub(super) graph: Graph,
    /// For each cell of the finer map, its cluster.
    pub(super) clusters: Vec<u32>,
}

impl Level {
    /// Pairs cells that share much of their borders. Only cells for which `are_alike` holds are merged.
    pub(super) fn new(
        fine: &Graph,
        heaviest: u64,
        are_alike: impl Fn(usize, usize) -> bool,
        rng: &mut Rng,
    ) -> Self {
        let mut order: Vec<u32> = fine.all().collect();
        // Shuffling within blocks keeps a large map's memory accesses close together.
        order.chunks_mut(4096).for_each(|block| rng.shuffle(block));
        let borders: Vec<f32> =
            fine.all().map(|cell| fine.links(cell).map(|link| link.1 as f32).sum()).collect();
        let (mut clusters, mut weights) = (vec![NONE; fine.cells()], Vec::new());
        for cell in order {
            if clusters[cell as usize] != NONE {
                continue;
            }
            let mates = fine.links(cell).filter(|&(next, _)| {
                clusters[next as usize] == NONE
                    && fine.weight(cell) + fine.weight(next) <= heaviest
                    && are_alike(cell as usize, next as usize)
            });
            let mate = mates.max_by_key(|&(next, cost)| {
                ((cost as f32).powi(2) / borders[next as usize] * (1.0 + rng.f32())).to_bits()
            });
            let members = [Some(cell), mate.map(|link| link.0)].into_iter().flatten();
            let weight = members
                .inspect(|&member| clusters[member as usize] = weights.len() as u32)
                .map(|member| fine.weight(member))
                .sum();
            weights.push(weight);
        }
        let edges = fine.edges().map(|(a, b, cost)| (clusters[a as usize], clusters[b as usize], cost));
        Self { graph: Graph::from_edges(weights.len(), edges).with_weights(weights), clusters }
    }

    /// For each cluster, the greatest value of its cells.
    pub(super) fn gather<T: Copy + Default + Ord>(&self, fine: &[T]) -> Vec<T> {
        let mut coarse = vec![T::default(); self.graph.cells()];
        for (&cluster, &value) in self.clusters.iter().zip(fine) {
            coarse[cluster as usize] = value.max(coarse[cluster as usize]);
        }
        coarse
    }

    pub(super) fn scatter(&self, coarse: &[u32]) -> Vec<u32> {
        self.clusters.iter().map(|&cluster| coarse[cluster as usize]).collect()
    }
}
