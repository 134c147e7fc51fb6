//! Merges cells into clusters by heavy-edge matching, so that one move of the annealer shifts many.

use fastrand::Rng;

use crate::model::{Graph, NONE};

/// Cells are visited in random order within blocks of so many. Larger blocks are more random, and scatter a large map's
/// memory accesses.
const SHUFFLED_BLOCK: usize = 4096;

/// A map of clusters.
pub(super) struct Level {
    pub(super) graph: Graph,
    /// For each cluster, whether it holds a pin.
    pub(super) is_pinned: Vec<bool>,
    /// For each cell of the finer map, its cluster.
    clusters: Vec<u32>,
}

impl Level {
    /// Pairs cells that have much of their borders in common. Only cells for which `are_alike` holds are merged.
    pub(super) fn new(
        fine: &Graph,
        is_cell_pinned: &[bool],
        heaviest: u64,
        are_alike: impl Fn(usize, usize) -> bool,
        rng: &mut Rng,
    ) -> Self {
        let mut order: Vec<u32> = fine.all().collect();
        for block in order.chunks_mut(SHUFFLED_BLOCK) {
            rng.shuffle(block);
        }
        let borders: Vec<f32> =
            fine.all().map(|cell| fine.links(cell).map(|(_, cost)| cost as f32).sum()).collect();
        let mut clusters = vec![NONE; fine.cells()];
        let mut weights = Vec::new();
        for cell in order {
            if clusters[cell as usize] != NONE {
                continue;
            }
            let mut mate = None;
            let mut best_rating = 0;
            for (next, cost) in fine.links(cell) {
                if clusters[next as usize] == NONE
                    && fine.weight(cell) + fine.weight(next) <= heaviest
                    && are_alike(cell as usize, next as usize)
                {
                    // Noise of up to twofold gives each child other clusters. The bits order as the numbers do.
                    let rating =
                        ((cost as f32).powi(2) / borders[next as usize] * (1.0 + rng.f32())).to_bits();
                    if rating >= best_rating {
                        best_rating = rating;
                        mate = Some(next);
                    }
                }
            }
            let cluster = weights.len() as u32;
            let mut weight = fine.weight(cell);
            clusters[cell as usize] = cluster;
            if let Some(mate) = mate {
                clusters[mate as usize] = cluster;
                weight += fine.weight(mate);
            }
            weights.push(weight);
        }
        let mut is_pinned = vec![false; weights.len()];
        for (&cluster, &has_pin) in clusters.iter().zip(is_cell_pinned) {
            is_pinned[cluster as usize] |= has_pin;
        }
        let edges = fine.edges().map(|(a, b, cost)| (clusters[a as usize], clusters[b as usize], cost));
        let summed = |fine_weights: &Vec<u64>| {
            let mut sums = vec![0; weights.len()];
            for (&cluster, weight) in clusters.iter().zip(fine_weights) {
                sums[cluster as usize] += weight;
            }
            sums
        };
        let further = fine.further_weights().iter().map(summed).collect();
        let graph =
            Graph::from_edges(weights.len(), edges).with_weights(weights).with_further_weights(further);
        Self { graph, is_pinned, clusters }
    }

    /// The part of each cluster, from a division of the finer map that splits none.
    pub(super) fn coarsened(&self, fine: &[u32]) -> Vec<u32> {
        let mut coarse = vec![0; self.graph.cells()];
        for (&cluster, &part) in self.clusters.iter().zip(fine) {
            coarse[cluster as usize] = part;
        }
        coarse
    }

    /// The part of each cell of the finer map, from those of the clusters.
    pub(super) fn projected(&self, coarse: &[u32]) -> Vec<u32> {
        self.clusters.iter().map(|&cluster| coarse[cluster as usize]).collect()
    }
}
